//! `parse(print(x)) == x`, for seeded random invocations of every command.

use itertools::Itertools;

use crate::dice::{Given, Random};
use crate::engine::command::{Arg, Args, Invocation, Mode, Param, Signature, Takes, Tie, WordRole};
use crate::engine::orders::{Step, Steps};
use crate::engine::{Game, charts};
use crate::language::verbs::Verbs;
use crate::language::{Context, canonical, invocation_in};
use crate::referee::commands::EXAMPLES;
use crate::tests::Table;
use crate::tests::properties::share_of;

const TRIES: u32 = 24;
/// Names that are also keywords, or that hold what would part them.
const AWKWARD: [&str; 8] =
    ["hill", "Range", "King's Own", "the", "St. Pol, Upper", "cover", "sap", "and"];
const TEXTS: [&str; 4] = ["Rain all day", "and Blue: 3 = 4?", "for the \"King", "next"];

struct Maker<'a> {
    random: Random,
    game: &'a Game<'a>,
    has_ended_in_a_letter: bool,
}

impl Maker<'_> {
    fn one_in(&mut self, chances: u32) -> bool {
        self.random.face(chances) == 1
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> Option<T> {
        among.get(self.random.face(among.len().max(1) as u32) as usize - 1).cloned()
    }

    fn text(&mut self, among: &[&str]) -> Option<Arg> {
        self.pick(among).map(Into::into)
    }

    fn value(&mut self, param: &Param, signature: &Signature) -> Option<Arg> {
        match &param.takes {
            Takes::Name(names) if names.or_new && self.one_in(3) => {
                self.text(&["Quux", "Upper Quux", "length"])
            }
            Takes::Name(names) if !names.stand_ins.is_empty() && self.one_in(4) => {
                self.pick(&names.stand_ins).map(Arg::Text)
            }
            Takes::Name(_) => {
                let things = self.game.things().filter(|thing| param.accepts(&thing.kind));
                self.pick(&things.map(|thing| thing.id).collect_vec()).map(Into::into)
            }
            Takes::Choice(words) => self.pick(words).map(Arg::Text),
            Takes::Number(numbers) if numbers.as_written => self.text(&["1", "3", "12"]),
            Takes::Number(numbers) if numbers.fractions && self.one_in(3) => {
                Some(Arg::Number("2.5".parse().unwrap()))
            }
            Takes::Number(_) => self.pick(&[1u32, 2, 12]).map(Into::into),
            Takes::Flag => Some(Arg::Text(param.noun.clone())),
            Takes::YesNo => self.text(&["yes", "no"]),
            Takes::Tally => self.text(&["1", "2"]),
            Takes::Adjustment => self.text(&["+1", "-2"]),
            Takes::Date => self.text(&["17 June 1775", "2 August 216 BC"]),
            Takes::Dice => self.text(&["2d6+1", "d6"]),
            Takes::Chart => self.pick(&charts::names(self.game)).map(|name| name.as_str().into()),
            Takes::Kind => {
                self.pick(&self.game.kinds_in_play()).map(|kind| kind.stored_as().into())
            }
            Takes::Entries => self.text(&["3", "4-7"]),
            Takes::Word => self.text(&["war.html", "my file, 2.csv"]),
            Takes::Label | Takes::Title | Takes::Value => {
                self.text(&["Quux", "Fort St Quux", "from"])
            }
            Takes::Cause => self.text(&["fever", "bad water"]),
            Takes::Text { .. } if signature.is_verbatim => self.text(&TEXTS),
            Takes::Text { .. } => self.text(&TEXTS[..1]),
            Takes::Command | Takes::Steps => None,
        }
    }

    /// Whether a parameter can be given beside the arguments so far.
    fn may_give(param: &Param, args: &Args) -> bool {
        let has_its_place = match (&param.takes, &param.tie) {
            (Takes::Text { follows }, _) => {
                follows.is_empty() || follows.iter().any(|key| args.has(key))
            }
            (_, Tie::After(owner)) => args.has(owner),
            (Takes::Chart, _) => args.0.is_empty(),
            _ => true,
        };
        has_its_place && !args.has(&param.key)
    }

    fn order(&mut self, order: &Signature) -> Option<Args> {
        let force = self.value(&order.params[0], order)?.id()?;
        let commands = self.game.step_commands(&self.game.thing(force)?.kind);
        let mut steps = Vec::new();
        for _ in 0..self.random.face(3) {
            let step = self.pick(&commands)?;
            let (verb, mut args) = (step.signature().verb.clone(), self.args(step.signature())?);
            args.0.retain(|(key, _)| *key != step.actor.key);
            // A letter's text runs to the end of the line.
            let is_last = step.signature().is_verbatim;
            let on = (!is_last && self.one_in(3)).then(|| "17 June 1775".parse().unwrap());
            steps.push(Step { command: Invocation { verb, args, ..Invocation::default() }, on });
            if is_last {
                self.has_ended_in_a_letter = true;
                break;
            }
        }
        Some(Steps(steps).for_force(force))
    }

    fn args(&mut self, signature: &Signature) -> Option<Args> {
        if signature.takes_steps() {
            return self.order(signature);
        }
        let mut args = Args::default();
        for round in 0..2 {
            let params = signature.params_for(&args, self.game).ok()?;
            for param in
                params.iter().filter(|param| (round == 0) == signature.param(&param.key).is_some())
            {
                let chances =
                    if param.role == WordRole::Field || param.group.is_some() { 5 } else { 2 };
                if !Self::may_give(param, &args) || !param.required && !self.one_in(chances) {
                    continue;
                }
                let count = if param.many && self.one_in(2) { 2 } else { 1 };
                let values =
                    (0..count).filter_map(|_| self.value(param, signature)).unique().collect_vec();
                args.0.extend(values.into_iter().map(|value| (param.key.clone(), value)));
            }
            args.0.sort_by_key(|(key, _)| params.iter().position(|param| param.key == *key));
        }
        let has_more = args.0.iter().any(|(key, _)| signature.param(key).is_none());
        let is_whole = signature.missing(&args).is_none()
            && (has_more || signature.more.is_none_or(|more| !more.required));
        is_whole.then_some(args)
    }

    fn invocation(&mut self, signature: &Signature, set: &str) -> Option<Invocation> {
        self.has_ended_in_a_letter = false;
        let mut steps = vec![self.args(signature)?];
        if signature.has_steps && !self.has_ended_in_a_letter && self.one_in(4) {
            steps.push(self.args(signature)?);
        }
        let may_have_dice = !signature.is_verbatim && !self.has_ended_in_a_letter;
        let dice = vec![Given::Face(4), Given::Hits(2), Given::Roll];
        Some(Invocation {
            dice: (may_have_dice && self.one_in(3)).then_some(dice),
            secret: self.one_in(5),
            force: self.one_in(5),
            mode: self.pick(&[Mode::Play, Mode::Play, Mode::Odds, Mode::Until, Mode::Needs])?,
            ..Invocation::new(set.to_owned(), signature.verb.clone(), Args::of_steps(steps))
        })
    }
}

/// An example campaign, with one thing of each of several kinds under an awkward name.
fn scene(script: &str) -> Table {
    let mut table = Table::scratch();
    table.play(script);
    table.line("import weather.csv");
    let game = table.referee.game(crate::model::Audience::Public);
    let things = game
        .things()
        .unique_by(|thing| &thing.kind)
        .chain(game.things().skip(3).step_by(4))
        .unique_by(|thing| thing.id);
    let lines = things
        .zip(AWKWARD)
        .map(|(thing, name)| format!("rename \"{}\" \"{name}\"", thing.name))
        .collect_vec();
    // The last first, since renaming a whole renames its parts.
    lines.iter().rev().for_each(|line| drop(table.line(line)));
    table.referee.refresh().unwrap();
    table
}

#[test]
fn every_invocation_reads_back_as_itself() {
    let (mut faults, mut verbs_tried) = (Vec::new(), std::collections::BTreeSet::new());
    for (seed, example) in (0..).zip(EXAMPLES) {
        let table = scene(example.script);
        let context: &dyn Context = &table.referee;
        let game = context.game(false);
        let mut maker =
            Maker { random: Random::for_sampling(seed), game: &game, has_ended_in_a_letter: false };
        let verbs = Verbs::new(&game, context.common());
        for (signature, set) in verbs.all() {
            let is_common = set.command(&signature.verb).is_none();
            let tries =
                share_of(if is_common && signature.more.is_none() { TRIES / 2 } else { TRIES });
            for mut invocation in
                (0..tries).filter_map(|_| maker.invocation(signature, &set.name)).collect_vec()
            {
                if signature.takes_a_command() {
                    let note = Invocation::bare(set.name.clone(), "note").with("text", TEXTS[1]);
                    (invocation.inner, invocation.dice) = (Some(note.into()), None);
                    invocation.args.0[0].1 = 2u32.into();
                }
                let line = canonical(&invocation, context);
                let owner = if is_common { "" } else { &set.name };
                verbs_tried.insert(format!("{owner}{}", signature.verb));
                match invocation_in(&line, context) {
                    Ok(read) if read == invocation => {}
                    other => faults.push(format!(
                        "{}: {line}: {:?}\n  {invocation:?}",
                        example.name,
                        other.map(|read| canonical(&read, context)).map_err(|fault| fault.message)
                    )),
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let table = Table::scratch();
    let untried = table.referee.commands().map(|(set, signature)| {
        set.map(|set| set.name.to_string()).unwrap_or_default() + &signature.verb
    });
    assert_eq!(untried.filter(|verb| !verbs_tried.contains(verb)).collect_vec(), [""; 0]);
}
