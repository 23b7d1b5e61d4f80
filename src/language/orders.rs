//! An order: commands of one force, each without its name.
//!
//! ```text
//! order = "order" NAME [":" | "to"] step ([","] ["and"] "then" step)*
//! step  = "on" DATE verb clause | verb clause ["on" DATE]
//! ```

use std::rc::Rc;

use super::binder::Bound;
use super::english::is_idle;
use super::failure::{Attempt, Failure, keep_furthest};
use super::lexer::{Shape, Words};
use super::names::{Named, Namer};
use super::parser::Parser;
use super::verbs::{Verb, after_verb};
use crate::base::calendar::Date;
use crate::base::error::{Result, error};
use crate::base::matching;
use crate::base::text::{list, shorten};
use crate::engine::command::{Arg, Args, Invocation};
use crate::engine::jargon::Voice;
use crate::engine::orders::{Step, StepCommand, Steps};
use crate::model::geography::{Place, Position};
use crate::model::{Id, Part, Thing};

/// A date with no year that is no more days ago than this is taken for a slip, and not for next year.
const LATELY: u64 = 92;

/// Sayings that mean a verb only in an order, where it is plain which force acts.
const STEP_SYNONYMS: [(&str, &str); 2] = [("rest", "wait"), ("merge with", "merge")];
/// As in `10th of July 1757`.
const LONGEST_DATE: usize = 4;

/// Reads what follows the verb, up to any `;`.
pub fn order(parser: &Parser, words: Words, verb: &Verb, namer: &Namer) -> Attempt<Bound> {
    let force = force(words, verb, namer)?;
    let mut reader = Reader {
        town: parser.game.position(force.things[0].id).and_then(Position::town),
        parser,
        namer,
        commands: parser.game.step_commands(&force.things[0].kind),
        // A step's words are read apart from the rest, so its subject comes before the first of them.
        force: Named { start: 0, end: 0, is_inferred: false, ..force.clone() },
    };
    let has_link = words.shape(force.end) == Some(Shape::Colon) || words.key(force.end) == "to";
    let (mut at, mut steps) = (force.end + usize::from(has_link), Vec::<Step>::new());
    let mut is_inferred = force.is_inferred;
    loop {
        let after = steps.iter().rev().find_map(|step| step.on).or(parser.game.date());
        let (step, bound) = reader.step_after_any_date(words.from(at), after)?;
        reader.follow(&step);
        steps.push(step);
        (at, is_inferred) = (at + bound.end, is_inferred || bound.is_inferred);
        if words.key(at) != "then" {
            let steps = vec![Steps(steps).for_force(force.things[0].id)];
            return Ok(Bound { steps, end: at, is_inferred, ..bound });
        }
        at += 1;
    }
}

fn force<'n>(words: Words, verb: &Verb, namer: &Namer<'n>) -> Attempt<Named<'n>> {
    let param = &verb.signature.params[0];
    let (at, fits) = (words.after_idle(verb.end), &|thing: &Thing| param.accepts(&thing.kind));
    let Some(token) = words.get(at).or(words.get(verb.end)) else {
        let error = error!("{} is missing", param.bare_usage());
        return Err(Failure::at(
            words.line.len(),
            error.hint(format!("it goes: {}", verb.signature.usage())),
        ));
    };
    let exact = namer.exact(words, verb.end, fits).or_else(|| namer.with_kind(words, at, fits));
    if let Some(named) = exact.or_else(|| namer.exact(words, at, fits)) {
        return Ok(named);
    }
    let begun = namer.begun(words, at, fits).map_err(|error| Failure::in_word(token, error))?;
    begun.ok_or_else(|| {
        let kinds = param.names().map_or(&[][..], |names| &names.kinds);
        let unknown = namer.game.look_up(&token.text, kinds).err();
        unknown.map_or_else(|| Failure::spare(token), |error| Failure::in_word(token, error))
    })
}

struct Reader<'a, 'n> {
    parser: &'a Parser<'a>,
    namer: &'a Namer<'n>,
    commands: Vec<StepCommand<'a>>,
    force: Named<'n>,
    /// Where the force will be when the next step begins.
    town: Option<Id>,
}

impl<'a> Reader<'a, '_> {
    /// A step whose date may come first: `on 10 July march to Dresden`.
    fn step_after_any_date(&self, words: Words, after: Option<Date>) -> Attempt<(Step, Bound)> {
        let lengths = (1..=LONGEST_DATE).rev().filter(|_| words.key(0) == "on");
        let mut dates = lengths.filter(|&length| length < words.len()).filter_map(|length| {
            Some((date_after(words.typed(1, length), after).ok()?, length + 1))
        });
        let Some((on, end)) = dates.next() else { return self.step(words, after) };
        let start = end + usize::from(words.shape(end) == Some(Shape::Comma));
        let (step, bound) = self.step(words.from(start), after)?;
        if step.on.is_some() {
            let error = error!("that step has two dates").hint("leave one out");
            return Err(Failure::at(words.line.len(), error));
        }
        let bound = Bound { end: start + bound.end, is_inferred: true, ..bound };
        Ok((Step { on: Some(on), ..step }, bound))
    }

    /// The step that some words begin with. A date with no year is the first such `after` another.
    fn step(&self, words: Words, after: Option<Date>) -> Attempt<(Step, Bound)> {
        let ends_it =
            |token: &super::lexer::Token| token.key == "then" || token.shape == Shape::Semicolon;
        let end = words.iter().position(ends_it).unwrap_or(words.len());
        let is_spare = |at: &usize| words[*at].is_separator() && words.key(end) == "then";
        let own = words.until((0..end).rfind(|at| !is_spare(at)).map_or(0, |last| last + 1));
        let mut failure = None;
        for tier in self.verbs(own) {
            let mut readings = Vec::new();
            for verb in tier {
                // A letter's text runs to the end of the line, whatever is in it.
                let read = match verb.signature.is_verbatim {
                    true => self.check_hides_no_step(words).and_then(|()| {
                        self.bind(words, &self.past_its_sender(words, verb), None, words.len())
                    }),
                    false => self
                        .dated(own, after)
                        .and_then(|(own, on)| self.bind(cut_short(own), &verb, on, end)),
                };
                match read {
                    Ok(read) => readings.extend(read),
                    Err(fault) => keep_furthest(&mut failure, fault),
                }
            }
            readings.dedup_by(|one, other| one.0 == other.0);
            match readings.len() {
                0 => {}
                1 => return Ok(readings.remove(0)),
                _ => {
                    let error = error!("`{}` can be read in two ways", own.typed(0, own.len()));
                    return Err(Failure::at(
                        words.line.len(),
                        error.hint("put the names in quotes"),
                    ));
                }
            }
        }
        Err(failure.unwrap_or_else(|| self.no_step(words)))
    }

    /// In `dispatch to Wolfe Hold on then march to Cork`, who is to march? A colon settles it.
    fn check_hides_no_step(&self, letter: Words) -> Attempt<()> {
        let colon = letter.iter().position(|token| token.shape == Shape::Colon);
        let goes_on = |&at: &usize| match letter.shape(at) {
            Some(Shape::Semicolon) => letter.key(at + 1) == "order",
            _ => {
                letter.key(at) == "then"
                    && self.verbs(letter.from(at + 1)).iter().any(|tier| !tier.is_empty())
            }
        };
        if !(0..colon.unwrap_or(letter.len())).any(|at| goes_on(&at)) {
            return Ok(());
        }
        let error = error!("that can be read in two ways: the letter may end before the line does")
            .hint("make the letter the last step, and put a colon before its text");
        Err(Failure::at(letter.line.len(), error))
    }

    /// In `dispatch from Rex to Wolfe`, an order for Rex has said already who sends it.
    fn past_its_sender(&self, words: Words, mut verb: Verb<'a>) -> Verb<'a> {
        let is_the_force = |thing: &Thing| thing.id == self.force.things[0].id;
        if words.key(verb.end) == "from"
            && let Some(sender) = self.namer.exact(words, verb.end + 1, &is_the_force)
        {
            verb.end = sender.end;
        }
        verb
    }

    fn follow(&mut self, Step { command, .. }: &Step) {
        let game = self.parser.game;
        let step = game.step_command(self.force.things[0].id, &command.verb);
        if let Some(step) = step.filter(StepCommand::moves) {
            let goal = step.destination().and_then(|goal| command.args.all(&goal.key).next());
            let named = |goal: &Arg| Some(game.look_up(goal.text()?, &[Place::KIND]).ok()?.id);
            self.town = goal.and_then(|goal| goal.id().or_else(|| named(goal)));
        }
    }

    /// `besiege` or `besiege it`, with no town, is for the one that the force will be at.
    fn at_its_town(&self, words: Words, verb: &Verb) -> Option<Bound> {
        let step = self.parser.game.step_command(self.force.things[0].id, &verb.signature.verb)?;
        let mut needed = verb.signature.params.iter().filter(|param| param.required);
        let town = needed.find(|param| param.key != step.actor.key && param.accepts(&Place::KIND));
        let end = verb.end + usize::from(words.key(verb.end) == "it");
        let town = town.filter(|_| end == words.len() && !step.moves())?;
        Some(Bound {
            steps: vec![Args(vec![(town.key.clone(), self.town?.into())])],
            dice: None,
            end,
            has_text: false,
            is_as_owed: false,
            is_inferred: true,
        })
    }

    /// The steps that the first words may mean, in the tiers of [`Verbs::at`](super::verbs::Verbs::at).
    fn verbs(&self, words: Words) -> Vec<Vec<Verb<'a>>> {
        let (verbs, at) = (self.parser.verbs(), words.after_idle(0));
        let is_a_step = |verb: &Verb| {
            verb.voice() != Voice::Question
                && self
                    .commands
                    .iter()
                    .any(|step| Rc::ptr_eq(&step.command.signature, verb.signature))
        };
        let mut tiers =
            [Voice::Command, Voice::Sentence].map(|voice| verbs.at(words, at, voice)).concat();
        tiers.iter_mut().for_each(|tier| tier.retain(is_a_step));
        // These include the commands that are steps and nothing else.
        tiers.push(Vec::from_iter(self.commands.iter().filter_map(|step| {
            let verb = &*step.signature().verb;
            let synonyms = STEP_SYNONYMS.iter().filter(|(_, meant)| *meant == verb);
            let mut sayings = synonyms.map(|(said, _)| *said).chain([verb]);
            let end = sayings.find_map(|said| after_verb(words, at, said, true))?;
            Some(Verb::unsaid(
                (&step.command.signature, self.parser.game.rules.set(&step.set.name)?),
                end,
            ))
        })));
        tiers
    }

    /// Each reading of a step's words, as a step that ends at `end`.
    fn bind(
        &self,
        words: Words,
        verb: &Verb<'a>,
        on: Option<Date>,
        end: usize,
    ) -> Attempt<Vec<(Step, Bound)>> {
        let force = self.force.things[0].id;
        let actor =
            self.parser.game.step_command(force, &verb.signature.verb).map(|step| &step.actor.key);
        let step = |mut bound: Bound| {
            let (Some(mut args), true, None) =
                (bound.steps.pop(), bound.steps.is_empty(), &bound.dice)
            else {
                let error =
                    error!("a step is one command, with no dice").hint("put `then` between two");
                return Err(Failure::at(words.line.len(), error));
            };
            args.0.retain(|(key, _)| Some(key) != actor);
            let command =
                Invocation { verb: verb.signature.verb.clone(), args, ..Invocation::default() };
            let own_end = after_verb(words, words.after_idle(0), &command.verb, true);
            let is_inferred = bound.is_inferred || own_end != Some(verb.end);
            Ok((Step { command, on }, Bound { end, is_inferred, ..bound }))
        };
        let readings = match self.at_its_town(words, verb) {
            Some(bound) => vec![bound],
            None => self.parser.bind(words, verb, Some(&self.force))?,
        };
        readings.into_iter().map(step).collect()
    }

    /// A step's words without the date that ends them, and that date.
    fn dated<'w>(
        &self,
        words: Words<'w>,
        after: Option<Date>,
    ) -> Attempt<(Words<'w>, Option<Date>)> {
        let Some(on) = words.iter().rposition(|token| token.key == "on") else {
            return Ok((words, None));
        };
        let end = words.iter().rposition(|token| !is_idle(&token.key)).map_or(0, |last| last + 1);
        let said = words.until(end).from(on + 1);
        let is_a_name = self.namer.exact(said, 0, &|_| true).is_some();
        if said.is_empty() || is_a_name {
            return Ok((words, None));
        }
        let has_figures = said
            .iter()
            .take(2)
            .any(|token| token.text.starts_with(|first: char| first.is_ascii_digit()));
        match date_after(said.typed(0, said.len()), after) {
            Ok(date) => Ok((words.until(on), Some(date))),
            Err(error) if has_figures => Err(Failure::at(said[0].start, error)),
            Err(_) => Ok((words, None)),
        }
    }

    fn no_step(&self, words: Words) -> Box<Failure> {
        let verbs = || self.commands.iter().map(|step| step.signature().verb.as_ref());
        let hint = format!("a step is {}", list(verbs(), "or"));
        let name = &self.force.things[0].name;
        match words.get(words.after_idle(0)).filter(|token| token.key != "then") {
            Some(token) => {
                let error = error!("{name} cannot be ordered to {}", shorten(&token.text, 40));
                Failure::in_word(token, error.hint(hint))
                    .meaning(matching::nearest(&token.key, verbs()))
            }
            None => Failure::at(words.line.len(), error!("a step is missing").hint(hint)),
        }
    }
}

/// Ends the line where the words end, so that a step's text does not take in what follows.
fn cut_short(words: Words) -> Words {
    Words { line: &words.line[..words.last().map_or(words.line.len(), |last| last.end)], ..words }
}

/// A date with no year is the first such that is not long before another.
pub fn date_after(said: &str, after: Option<Date>) -> Result<Date> {
    let in_full = said.parse::<Date>();
    let Some(after) = after.filter(|_| in_full.is_err()) else { return in_full };
    let months = [after.month().previous_year(), after.month(), after.month().plus(12)];
    let dates = months
        .into_iter()
        .filter_map(|month| format!("{said} {}", month.spoken_year()).parse().ok());
    let mut dates = dates.filter(|&date| after.days_since(date) <= LATELY);
    dates.next().map_or(in_full, Ok)
}
