//! Answering `odds` and `odds until`.

use super::Call;
use crate::base::error::{Error, Result, error};
use crate::dice::Given;
use crate::engine::command::{Args, Mode, Rule};
use crate::engine::odds::{Odds, Question};
use crate::engine::source::Live;
use crate::engine::{Game, Play};
use crate::view::answer::Answer;

impl Call {
    /// Whether it is a question, with what a player would say if he were asked.
    pub(super) fn supposes_answers(&self) -> bool {
        self.signature.dice_words.as_ref().is_some_and(|words| words.has_questions)
            && (self.mode == Mode::Needs || self.declines())
    }

    /// Whether it is `odds … = no`, which answers every question so.
    fn declines(&self) -> bool {
        matches!(self.mode, Mode::Odds | Mode::Until)
            && matches!(self.dice.as_deref(), Some([Given::Word(word)]) if word == "no")
    }
}

pub fn answer(game: &Game, call: &Call, rule: &Rule, seed: u64) -> Result<Answer> {
    let Call { signature, set, force, args, .. } = call;
    if signature.has_odds && game.has_secrets() {
        note_named_in_text(game, call, rule, args);
    }
    let question = Question {
        game: game.clone(),
        rule,
        args,
        set,
        force: *force,
        declines: call.declines(),
        seed,
    };
    let mut answer = match (call.mode, &signature.goal) {
        (Mode::Until, _) if args.is_several() => {
            return Err(error!("`until` follows one thing at a time").hint("name just one"));
        }
        (Mode::Until, Some((goal, each_try))) if let Some(own) = &signature.own_odds => {
            own.until(&question)?.answer(|until| until.answer(goal, each_try))
        }
        (Mode::Odds, _)
            if let Some(own) = signature.own_odds.as_ref().filter(|_| !args.is_several()) =>
        {
            own.odds(&question)?.answer(Odds::answer)
        }
        (Mode::Until, Some((goal, each_try))) => question.until()?.answer(goal, each_try),
        (Mode::Until, None) => {
            let verb = &signature.verb;
            return Err(error!("`{verb}` is not something to keep trying until it is settled")
                .hint("leave out `until`"));
        }
        _ if !signature.has_odds => return Err(none(call)),
        _ => {
            let odds = question.odds()?;
            if odds.fields.is_empty() {
                return Err(none(call));
            }
            let mut answer = odds.answer();
            if let Some(chart) = &signature.chart {
                answer.report.table(game.chart(set, chart)?);
            }
            answer
        }
    };
    call.name_the_set(&mut answer.report, game);
    Ok(answer)
}

/// A rule finds some things for itself, like a chart. One trial shows whether any is hidden.
fn note_named_in_text(game: &Game, call: &Call, rule: &Rule, args: &Args) {
    let mut dice = Live::for_sampling(0);
    let mut play = Play::new(game.clone(), &call.set, call.force, &mut dice);
    let _ = rule(&mut play, args);
    play.game.named().into_iter().for_each(|(word, id)| game.note_found(&word, id));
}

pub fn none(call: &Call) -> Error {
    error!("`{}` throws no dice, so it has no odds", call.signature.verb)
        .hint("put `odds` before a rule that does, or before dice: `odds 2d6`")
}
