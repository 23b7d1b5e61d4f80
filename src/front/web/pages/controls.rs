//! A command's parameters as the controls of a form. They follow from its signature alone.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::base::number::Decimal;
use crate::base::text::capital;
use crate::engine::Game;
use crate::engine::command::{Bare, Param, Stance, Suggests, Takes, WordRole};
use crate::front::web::draft::{self, Draft, Filled, handle};
use crate::model::{Audience, Id, Thing};
use crate::referee::club::acts;

/// The numbers that are one tap each. Others are a few.
const AT_HAND: u32 = 48;

pub struct Control {
    /// It stands before each of its keys, if it belongs to a step of an order.
    pub prefix: String,
    pub label: String,
    pub help: String,
    /// The command cannot go on without it.
    pub is_lacking: bool,
    pub input: Input,
}

pub enum Input {
    Chips {
        /// Those that are likely, and the others.
        chips: [Vec<Chip>; 2],
        /// The key and the value of a box for a new name.
        new: Option<(String, String)>,
    },
    Number {
        key: String,
        value: String,
        at_hand: RangeInclusive<i64>,
    },
    Text {
        key: String,
        value: String,
    },
}

pub struct Chip {
    pub key: String,
    pub value: String,
    pub label: String,
    pub is_chosen: bool,
    /// Choosing it takes away any other of its key.
    pub is_alone: bool,
}

struct Maker<'a> {
    draft: &'a Draft,
    filled: &'a Filled,
    game: &'a Game<'a>,
    /// The side that acts.
    doer: Option<Id>,
}

/// Those that are shown at once, and those that are folded away.
pub fn all(
    draft: &Draft,
    filled: &Filled,
    lacking: Option<&str>,
    game: &Game,
) -> [Vec<Control>; 2] {
    let acting = filled
        .params
        .iter()
        .filter(|param| acts(param))
        .flat_map(|param| filled.invocation.args.all(&param.key));
    let doer = match game.audience() {
        Audience::Side(side) => Some(side),
        _ => acting.filter_map(|arg| game.thing(arg.id()?)?.party()).next(),
    };
    let maker = Maker { draft, filled, game, doer };
    let is_lacking =
        |param: &Param| lacking == Some(&*param.noun) && draft.values(&param.key).next().is_none();
    let (usual, others) = filled
        .params
        .iter()
        .partition::<Vec<_>, _>(|param| is_lacking(param) || maker.is_usual(param));
    [usual, others].map(|params| {
        let (switches, rest) =
            params.into_iter().partition::<Vec<_>, _>(|param| maker.is_a_switch(param));
        // Who and where are chosen before how far and how many.
        let is_a_figure = |param: &&Param| matches!(param.takes, Takes::Number(_));
        let controls = rest.into_iter().sorted_by_key(is_a_figure).filter_map(|param| {
            Some(Control { is_lacking: is_lacking(param), ..maker.control(param)? })
        });
        let groups = switches.into_iter().chunk_by(|param| param.group.clone());
        let groups =
            groups.into_iter().map(|(group, params)| maker.switches(group.as_deref(), params));
        controls.chain(groups).collect()
    })
}

impl Maker<'_> {
    fn is_usual(&self, param: &Param) -> bool {
        let has_things = self.filled.invocation.args.ids().next().is_some();
        match param.bare {
            _ if param.required => true,
            _ if param.is_seldom => self.value(param).is_some(),
            // What the things themselves would say, or another way of saying who acts.
            Bare::IfUntracked => !has_things,
            Bare::Rare if param.names().is_some() => self.value(param).is_some(),
            _ => {
                param.stance != Stance::Bystander
                    || param.is_marked()
                    || param.role == WordRole::Field
                    || self.value(param).is_some()
            }
        }
    }

    /// A field can be denied, so it needs a yes and a no.
    fn is_a_switch(&self, param: &Param) -> bool {
        match param.takes {
            Takes::Flag => true,
            Takes::YesNo => {
                param.role != WordRole::Field
                    && self.value(param).is_none_or(|value| value == "yes")
            }
            Takes::Tally => self.value(param).is_none(),
            _ => false,
        }
    }

    fn value<'a>(&'a self, param: &'a Param) -> Option<&'a str> {
        self.draft.values(&param.key).next()
    }

    fn switches<'a>(
        &self,
        group: Option<&str>,
        params: impl Iterator<Item = &'a Param>,
    ) -> Control {
        let chip = |param: &Param| {
            let (value, worth) = match param.takes {
                Takes::Tally => ("1", format!(" ({})", param.help)),
                _ => ("yes", String::new()),
            };
            Chip {
                key: param.key.to_string(),
                value: value.into(),
                label: param.noun.replace('-', " ") + &worth,
                is_chosen: self.value(param).is_some(),
                is_alone: false,
            }
        };
        let input = Input::Chips { chips: [params.map(chip).collect(), Vec::new()], new: None };
        Control {
            prefix: String::new(),
            label: capital(group.unwrap_or("if it applies")),
            help: String::new(),
            is_lacking: false,
            input,
        }
    }

    /// `None` if there is nothing to choose from.
    fn control(&self, param: &Param) -> Option<Control> {
        let (key, value) =
            (param.key.to_string(), self.value(param).unwrap_or_default().to_owned());
        let input = match &param.takes {
            Takes::Name(_) | Takes::Choice(_) | Takes::YesNo | Takes::Kind | Takes::Chart => {
                self.chips(param)?
            }
            Takes::Label if param.required || param.suggests != Suggests::Nothing => {
                self.chips(param)?
            }
            Takes::Number(numbers) => {
                let whole = |number: Decimal| number.round_up().into();
                let (least, most) =
                    (numbers.least.map_or(0, whole), numbers.most.map_or(i64::MAX, whole));
                Input::Number { key, value, at_hand: least..=most.min(least + i64::from(AT_HAND)) }
            }
            Takes::Tally => Input::Number { key, value, at_hand: 1..=9 },
            Takes::Adjustment => Input::Number { key, value, at_hand: -3..=3 },
            _ => Input::Text { key, value },
        };
        let marker = param.markers.first().filter(|_| param.is_marked()).unwrap_or(&param.noun);
        let otherwise = param
            .default
            .as_ref()
            .map(|default| format!("; if not, {default}"))
            .unwrap_or_default();
        let group = param.group.as_ref().map(|group| format!("{group}: ")).unwrap_or_default();
        let label = capital(&format!("{group}{}", marker.replace(['-', '_'], " ")));
        Some(Control {
            prefix: String::new(),
            label,
            help: format!("{}{otherwise}", param.help),
            is_lacking: false,
            input,
        })
    }

    /// Once the form names a thing, only its own parts are offered. Those that come `with` it are
    /// the first thing's, and wait for it to be chosen.
    fn is_at_hand(&self, thing: &Thing, param: &Param) -> bool {
        let is_chosen =
            self.filled.invocation.args.all(&param.key).any(|it| it.id() == Some(thing.id));
        if !thing.is_component() || is_chosen {
            return true;
        }
        let others = self.filled.invocation.args.0.iter().filter(|(key, _)| *key != param.key);
        let others = others.filter_map(|(_, arg)| self.game.thing(arg.id()?));
        let mut wholes =
            others.filter(|other| !other.is_component() && !other.is_side()).peekable();
        let is_its_whole = |whole: &Thing| whole.id == self.game.top_of(thing).id;
        if param.is_marked() {
            return wholes.next().is_some_and(is_its_whole);
        }
        wholes.peek().is_none() || param.is_actor() || wholes.any(is_its_whole)
    }

    /// Once a choice is made the others are folded away, which brings the odds into sight.
    fn chips(&self, param: &Param) -> Option<Input> {
        let chosen = self.draft.values(&param.key).collect_vec();
        let chip = |value: String, label: String| Chip {
            key: param.key.to_string(),
            is_chosen: chosen.contains(&value.as_str()),
            is_alone: !param.many,
            value,
            label,
        };
        let is_named_elsewhere = |thing: &Thing| {
            self.filled
                .invocation
                .args
                .0
                .iter()
                .any(|(key, arg)| *key != param.key && arg.id() == Some(thing.id))
        };
        let things = draft::things(param, self.doer, self.game)
            .into_iter()
            .filter(|(thing, _)| !is_named_elsewhere(thing) && self.is_at_hand(thing, param));
        let mut all = things
            .map(|(thing, is_likely)| {
                (chip(handle(thing, self.game), thing.name.to_string()), is_likely)
            })
            .collect_vec();
        let is_all_words = all.is_empty();
        all.extend(
            draft::words(param, self.game)
                .into_iter()
                .map(|pick| (chip(pick.value, pick.label), is_all_words)),
        );
        let may_be_new =
            param.takes == Takes::Label || param.names().is_some_and(|names| names.or_new);
        if may_be_new && param.required && (all.is_empty() || param.stance != Stance::Target) {
            let name = self.free_name(param);
            all.push((chip(name.clone(), format!("new: {name}")), true));
        }
        let typed = chosen.iter().find(|value| {
            all.iter().all(|(chip, _)| chip.value != **value) && !value.starts_with('@')
        });
        let new = may_be_new
            .then(|| (param.key.to_string(), typed.copied().unwrap_or_default().to_owned()));
        let is_settled = !chosen.is_empty()
            && all.len() > 4
            && !(param.many && param.stance == Stance::Bystander);
        let has_likely = all.iter().any(|(_, is_likely)| *is_likely);
        let (shown, folded): (Vec<_>, Vec<_>) = all.into_iter().partition(|(chip, is_likely)| {
            chip.is_chosen || !is_settled && (*is_likely || !has_likely)
        });
        let chips =
            [shown, folded].map(|chips| chips.into_iter().map(|(chip, _)| chip).collect_vec());
        (new.is_some() || chips.iter().any(|chips| !chips.is_empty()))
            .then_some(Input::Chips { chips, new })
    }

    /// So that something new can be named without typing.
    fn free_name(&self, param: &Param) -> String {
        let kinds = self.filled.params.iter().filter(|param| param.takes == Takes::Kind);
        let chosen_kind = kinds.filter_map(|param| self.value(param)?.rsplit(':').next()).next();
        let own_kind = param
            .names()
            .and_then(|names| names.kinds.iter().exactly_one().ok())
            .map(|kind| kind.word());
        let stem = chosen_kind.or(own_kind).unwrap_or(&self.filled.invocation.verb);
        (1..)
            .map(|number| format!("{stem}{number}"))
            .find(|name| self.game.called(name).is_none())
            .unwrap_or_default()
    }
}
