//! Answering `needs`: what a command's first throw is for, and the score that it needs.

use serde_json::json;

use super::Call;
use crate::base::error::{Error, Result, error};
use crate::base::text::capital;
use crate::dice::{Random, RealDice, Wanted};
use crate::engine::command::Rule;
use crate::engine::source::{Live, Moment, Prompt};
use crate::engine::story::Role;
use crate::engine::{Game, Play};
use crate::view::answer::Answer;
use crate::view::report::{Report, Tone};

/// Stops a rule at its first throw.
#[derive(Default)]
struct FirstThrow(Option<(Wanted, Vec<String>)>);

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

/// A line with several steps has a first throw for each.
pub fn answer(game: &Game, call: &Call, rule: &Rule) -> Result<Answer> {
    let (mut report, mut throws) = (Report::default(), Vec::new());
    for step in call.args.steps() {
        let mut first = FirstThrow::default();
        let dice = RealDice::new(Random::for_sampling(0), Vec::new(), false);
        let mut live = Live { dice, prompt: Some(&mut first) };
        let mut play = Play::new(game.clone(), &call.set, call.force, &mut live);
        let ran = rule(&mut play, &step);
        play.game.named().into_iter().for_each(|(word, id)| game.note_found(&word, id));
        drop(play);
        let Some((wanted, working)) = first.0 else {
            ran?;
            continue;
        };
        report.push(Tone::Lead, format!("{}: {}.", capital(&wanted.label), wanted.dice));
        working.iter().for_each(|line| report.line(format!("  {line}")));
        let Wanted { label, count, dice, need, .. } = wanted;
        throws.push(
            json!({ "for": label, "count": count, "dice": dice, "need": need, "working": working }),
        );
    }
    if throws.is_empty() {
        return Err(error!("that throws no dice").hint("put `needs` before a rule that does"));
    }
    call.name_the_set(&mut report, game);
    Ok(Answer::new(report).with("throws", throws))
}
