//! Answering `needs`: what a command's first throw is for, and the score that it needs.

use itertools::Itertools;
use serde_json::json;

use super::Call;
use crate::base::error::{Error, Result, error};
use crate::base::text::{capital, join};
use crate::base::value::Values;
use crate::dice::{Given, Random, RealDice, Wanted};
use crate::engine::command::{Args, Rule};
use crate::engine::source::{Live, Moment, Prompt};
use crate::engine::story::Role;
use crate::engine::{Game, Play};
use crate::view::answer::Answer;
use crate::view::report::{Report, Tone};

/// Stops a rule at its first throw.
#[derive(Default)]
pub struct FirstThrow(pub Option<(Wanted, Vec<String>)>);

impl Prompt for FirstThrow {
    fn ask(&mut self, wanted: &Wanted, Moment { story, draft }: Moment) -> Result<String> {
        let lines = story
            .lines
            .iter()
            .filter(|line| line.role == Role::Why && line.readers.include(draft.audience()));
        self.0 = Some((wanted.clone(), lines.map(|line| line.text()).collect()));
        Err(Error::abandoned())
    }
}

/// The most sides of a die whose faces are each tried.
const MOST_FACES: u32 = 100;

/// One step of a command, which can be run as often as is needed.
struct Trial<'a> {
    game: &'a Game<'a>,
    call: &'a Call,
    rule: &'a Rule,
    step: &'a Args,
}

impl Trial<'_> {
    /// Runs it as far as the answers on its line go, and then these dice.
    fn run(&self, dice: Vec<Given>) -> (Result<Values>, FirstThrow) {
        let mut first = FirstThrow::default();
        let dice = self.call.dice.iter().flatten().cloned().chain(dice).collect();
        let dice = RealDice::new(Random::for_sampling(0), dice, false);
        let mut live = Live { dice, prompt: Some(&mut first) };
        let mut play = Play::new(self.game.clone(), &self.call.set, self.call.force, &mut live);
        let ran = (self.rule)(&mut play, self.step);
        play.game.named().into_iter().for_each(|(word, id)| self.game.note_found(&word, id));
        drop(play);
        (ran, first)
    }

    /// What each face of one die leads to, like `1 destroyed, 2-4 failed, 5-6 repaired`.
    fn by_face(&self, sides: u32) -> Option<String> {
        let leads_to = |face: u32| match self.run(vec![Given::Face(face.into())]) {
            // A question's words may differ with every face.
            (_, FirstThrow(Some((next, _)))) if next.picks.is_a_decision => {
                Some("then a choice".into())
            }
            (_, FirstThrow(Some((next, _)))) => Some(format!("then {}", next.label)),
            (ran, _) => Some(ran.ok()?.get("outcome")?.spoken().to_string()),
        };
        let results: Vec<String> = (1..=sides).map(leads_to).collect::<Option<_>>()?;
        let mut next = 1;
        let bands = results.iter().dedup_with_count().map(|(count, result)| {
            let (first, last) = (next, next + count - 1);
            next += count;
            if count == 1 {
                format!("{first} {result}")
            } else {
                format!("{first}-{last} {result}")
            }
        });
        Some(join(bands, ", ")).filter(|_| !results.iter().all_equal())
    }
}

/// A line with several steps has a first throw for each.
pub fn answer(game: &Game, call: &Call, rule: &Rule) -> Result<Answer> {
    let (mut report, mut throws) = (Report::default(), Vec::new());
    for step in &call.args.steps() {
        let trial = Trial { game, call, rule, step };
        let (ran, FirstThrow(first)) = trial.run(Vec::new());
        let Some((wanted, working)) = first else {
            ran?;
            continue;
        };
        let (in_full, is_a_choice) = (wanted.in_full(), wanted.picks.is_a_decision);
        let Wanted { label, count, dice, need, faces, modifiers, is_a_series, .. } = wanted;
        let whose =
            step.ids().next().and_then(|id| game.thing(id)).filter(|_| call.args.is_several());
        let whose = whose.map(|thing| format!(" ({})", thing.name)).unwrap_or_default();
        report.push(Tone::Lead, format!("{}{whose}: {in_full}.", capital(&label)));
        if is_a_series {
            report.push(
                Tone::Faint,
                "After =, give all the dice of one pass before those of the next.",
            );
        }
        if is_a_choice {
            report.push(Tone::Faint, "For the throw that follows, put the answer after =.");
        }
        let faces =
            faces.filter(|&sides| sides <= MOST_FACES).and_then(|sides| trial.by_face(sides));
        faces.iter().chain(&working).for_each(|line| report.line(format!("  {line}")));
        let need = need.or(faces);
        throws.push(
            json!({ "for": label, "count": count, "dice": dice, "need": need, "modifiers": modifiers, "working": working }),
        );
    }
    if throws.is_empty() {
        return Err(error!("that throws no dice").hint("put `needs` before a rule that does"));
    }
    call.name_the_set(&mut report, game);
    Ok(Answer::new(report).with("throws", throws))
}
