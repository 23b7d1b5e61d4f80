//! A form as it has been filled in, and the invocation that it stands for.

use std::rc::Rc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::steps::StepDraft;
use crate::base::error::{Error, Result, error};
use crate::base::text::tidy;
use crate::engine::command::{
    Arg, Args, Bare, Invocation, Names, Param, Reach, Signature, Stance, Takes,
};
use crate::engine::orders::Steps;
use crate::engine::{Game, RuleSet, charts};
use crate::language;
use crate::model::geography::Sighting;
use crate::model::{Audience, Id, Kind, Thing};
use crate::referee::Referee;
use crate::referee::club::acts;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Draft {
    /// It is left out for a command of no rule set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<String>,
    pub verb: String,
    /// Each parameter's key, with one of its values.
    pub fields: Vec<(String, String)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub force: bool,
    /// The proposal that it is to be played in place of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposal: Option<u32>,
}

/// A command that is in play, with the set that it is given to.
#[derive(Clone)]
pub struct Offered {
    pub set: Rc<RuleSet>,
    pub signature: Rc<Signature>,
}

pub struct Filled {
    pub command: Offered,
    /// Those that its reader is offered, given what he has chosen so far.
    pub params: Vec<Param>,
    pub invocation: Invocation,
    /// What is wrong with the first value that could not be taken.
    pub fault: Option<Error>,
    /// Those of an order.
    pub steps: Vec<(StepDraft, Filled)>,
}

/// One value that can be picked for a parameter.
pub struct Pick {
    pub value: String,
    pub label: String,
    pub arg: Arg,
}

/// What a page knows a thing by. Its id would tell how many hidden things came before it.
pub fn handle(thing: &Thing, game: &Game) -> String {
    let side = game.thing(thing.side).map_or("", |side| side.name.as_str());
    format!("@{}/{side}/{}", thing.kind, thing.name)
}

pub fn with_handle<'a>(wanted: &str, game: &'a Game) -> Result<&'a Thing> {
    let found = game
        .things()
        .filter(|thing| wanted.ends_with(thing.name.as_str()) && handle(thing, game) == wanted);
    found.exactly_one().map_err(|_| error!("that is no longer there").hint("choose again"))
}

impl Offered {
    /// Those that a game's audience may give from a page.
    pub fn all(referee: &Referee, game: &Game) -> Vec<Self> {
        let least =
            if game.audience() == Audience::Referee { Reach::Referee } else { Reach::Players };
        let commands = language::commands_in_play(game, &referee.verbs.common).into_iter();
        let commands = commands.filter(|(_, signature)| signature.reach >= least);
        commands.map(|(set, signature)| Self { set, signature }).collect()
    }

    pub fn is_of_its_set(&self) -> bool {
        self.set.command(&self.signature.verb).is_some()
    }

    pub fn draft(&self) -> Draft {
        let set = self.is_of_its_set().then(|| self.set.name.to_string());
        Draft { set, verb: self.signature.verb.to_string(), ..Draft::default() }
    }
}

impl Draft {
    /// For a command of no rule set.
    pub fn common(verb: &str) -> Self {
        Self { verb: verb.into(), ..Self::default() }
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.fields.push((key.into(), value.to_string()));
        self
    }

    /// `None` if it is several commands, or names something that the game's audience does not know.
    pub fn of(invocation: &Invocation, game: &Game) -> Option<Self> {
        let Invocation { set, verb, args, secret, .. } = invocation;
        let steps = Steps::of(args).ok().filter(|_| !args.is_several())?.0;
        // An order's first argument is its force, and the rest are its steps.
        let own = if steps.is_empty() { &args.0[..] } else { &args.0[..1] };
        let fields = own.iter().map(|(key, arg)| Some((key.to_string(), field_value(arg, game)?)));
        let fields = fields.collect::<Option<_>>()?;
        let set = game.rules.set(set).and_then(|set| set.command(verb)).map(|_| set.to_string());
        let draft =
            Self { set, verb: verb.to_string(), fields, secret: *secret, ..Self::default() };
        let steps = steps.iter().map(|step| StepDraft::of(args.ids().next()?, step, game));
        Some(draft.with_steps(steps.collect::<Option<Vec<_>>>()?))
    }

    pub fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let given =
            self.fields.iter().filter(move |(own, value)| own == key && !value.trim().is_empty());
        given.map(|(_, value)| value.as_str())
    }

    pub fn fill(&self, referee: &Referee, game: &Game) -> Result<Filled> {
        let is_meant = |offered: &Offered| {
            let Draft { set, verb, .. } = offered.draft();
            (&set, &verb) == (&self.set, &self.verb)
        };
        let command = Offered::all(referee, game).into_iter().find(is_meant);
        let command = command
            .ok_or_else(|| error!("that cannot be done from this page").hint("ask the referee"))?;
        let signature = command.signature.clone();
        // What else it takes may depend on the thing or the kind that has been chosen.
        let (first, _) = self.args(&offered_params(signature.params.clone(), game), game);
        let params = offered_params(signature.params_for(&first, game)?, game);
        if !signature.takes_steps() {
            return Ok(self.filled(command, params, game));
        }
        let mut filled = self.parted().0.filled(command, params, game);
        filled.take_steps(self, game)?;
        Ok(filled)
    }

    pub(super) fn filled(&self, command: Offered, params: Vec<Param>, game: &Game) -> Filled {
        let (args, fault) = self.args(&params, game);
        let has_strays = self.among(&params).fields.len() < self.fields.len();
        let changed = || error!("the form has changed").hint("look it over, and send it again");
        let fault = fault.or(has_strays.then(changed));
        let invocation =
            Invocation::new(command.set.name.clone(), command.signature.verb.clone(), args);
        let invocation = Invocation { secret: self.secret, force: self.force, ..invocation };
        Filled { command, params, invocation, fault, steps: Vec::new() }
    }

    /// Without any field that the last choice has made needless.
    pub fn tidied(&self, referee: &Referee, game: &Game) -> Result<Self> {
        let Filled { params, steps, .. } = self.fill(referee, game)?;
        let tidy = |(step, filled): (StepDraft, Filled)| StepDraft {
            draft: step.draft.among(&filled.params),
            ..step
        };
        Ok(self.among(&params).with_steps(steps.into_iter().map(tidy)))
    }

    fn among(&self, params: &[Param]) -> Self {
        let mut draft = self.clone();
        draft.fields.retain(|(key, _)| params.iter().any(|param| param.key == *key));
        draft
    }

    fn args(&self, params: &[Param], game: &Game) -> (Args, Option<Error>) {
        let (mut args, mut faults) = (Args::default(), Vec::new());
        for param in params {
            let values = self.values(&param.key).unique().collect_vec();
            if values.len() > 1 && !param.many {
                faults.push(error!("that takes only one {}", param.noun).hint("take one away"));
                continue;
            }
            for value in values {
                match argument(value, param, game) {
                    Ok(arg) => args.push(param.key.clone(), arg),
                    Err(fault) => faults.push(fault),
                }
            }
        }
        (args, faults.into_iter().next())
    }
}

pub(super) fn field_value(arg: &Arg, game: &Game) -> Option<String> {
    match arg {
        Arg::Thing { id } => Some(handle(game.thing(*id)?, game)),
        Arg::Number(number) => Some(number.to_string()),
        Arg::Text(text) => Some(text.to_string()),
    }
}

/// A side plays with the things that are tracked, and cannot make up figures for others.
pub(super) fn offered_params(mut params: Vec<Param>, game: &Game) -> Vec<Param> {
    params.retain(|param| !matches!(param.takes, Takes::Command | Takes::Steps));
    if game.audience() == Audience::Referee {
        return params;
    }
    params.retain(|param| param.bare != Bare::IfUntracked);
    for param in &mut params {
        let may_be_made = acts(param) && !param.accepts(&Kind::SIDE);
        if let Takes::Name(names) = &mut param.takes {
            (names.stand_ins, names.or_new) = (Vec::new(), names.or_new && may_be_made);
        }
    }
    params
}

fn argument(value: &str, param: &Param, game: &Game) -> Result<Arg> {
    if value.starts_with('@') && param.names().is_some() {
        let thing = with_handle(value, game)?;
        return match param.accepts(&thing.kind) {
            true => Ok(thing.id.into()),
            false => {
                Err(error!("{} cannot be the {}", thing.name, param.noun).hint("choose again"))
            }
        };
    }
    let picks = words(param, game);
    if let Some(pick) = picks.iter().find(|pick| pick.value == value) {
        return Ok(pick.arg.clone());
    }
    let unfit =
        || error!("{} will not do for the {}", tidy(value), param.noun).hint("choose again");
    match &param.takes {
        Takes::Flag => Ok(Arg::Text(param.noun.clone())),
        Takes::Name(Names { or_new: false, .. })
        | Takes::Choice(_)
        | Takes::YesNo
        | Takes::Kind
        | Takes::Chart => Err(unfit()),
        Takes::Tally => value
            .trim()
            .parse::<u8>()
            .map(|times| (&*times.to_string()).into())
            .map_err(|_| unfit()),
        Takes::Adjustment => {
            value.trim().parse::<i16>().map(|by| (&*format!("{by:+}")).into()).map_err(|_| unfit())
        }
        _ => language::value(value, param),
    }
}

/// The words that can be picked for a parameter.
pub fn words(param: &Param, game: &Game) -> Vec<Pick> {
    let plain =
        |word: &str| Pick { value: word.into(), label: word.replace('-', " "), arg: word.into() };
    let named = |name: &str| Pick { label: name.into(), ..plain(name) };
    match &param.takes {
        Takes::Name(names) => names.stand_ins.iter().map(|word| plain(word)).collect(),
        Takes::Choice(words) => words.iter().map(|word| plain(word)).collect(),
        Takes::YesNo => vec![plain("yes"), plain("no")],
        Takes::Chart => charts::names(game).iter().map(|name| plain(name)).collect(),
        Takes::Label => {
            game.names_on_the_map(param.suggests).iter().map(|name| named(name)).collect()
        }
        Takes::Kind => {
            let kinds =
                game.kinds_in_play().into_iter().filter(|kind| game.made_by(kind).is_none());
            kinds
                .map(|kind| Pick { label: kind.word().into(), ..plain(kind.stored_as()) })
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The things that can be picked for a parameter, the likelier first. `doer` is the side that acts.
pub fn things<'a>(param: &Param, doer: Option<Id>, game: &'a Game) -> Vec<(&'a Thing, bool)> {
    let is_foreign =
        |thing: &Thing| doer.is_some() && thing.party().is_some() && thing.party() != doer;
    let is_barred =
        |thing: &Thing| game.audience() != Audience::Referee && acts(param) && is_foreign(thing);
    let is_likely = |thing: &Thing| match param.stance {
        _ if game.is_out(thing.id) => false,
        Stance::Target => doer.is_none() || thing.party() != doer,
        _ => !(acts(param) && is_foreign(thing)),
    };
    let fitting = game
        .things()
        .filter(|thing| param.accepts(&thing.kind) && !thing.is::<Sighting>() && !is_barred(thing));
    fitting.map(|thing| (thing, is_likely(thing))).collect()
}
