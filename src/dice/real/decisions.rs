//! A player's yes or no in the middle of a rule. It is given and kept as dice are, but never rolled.

use std::collections::VecDeque;

use super::{Ask, Picks, RealDice, Wanted};
use crate::base::error::{Result, error};
use crate::base::text::yes_or_no;
use crate::dice::{By, Given, Thrown};

/// In the journal, it stands where the name of a die would.
const DECISION: &str = "decision";
pub const ANSWERS: [&str; 2] = ["yes", "no"];

/// Takes off the answers of `= roll yes no`, which wait until they are asked for.
pub(super) fn after_roll(given: &mut Vec<Given>) -> VecDeque<bool> {
    let rolled = given.iter().position(|it| *it == Given::Roll).map_or(given.len(), |at| at + 1);
    given.split_off(rolled).iter().filter_map(Given::as_an_answer).collect()
}

impl Given {
    pub(in crate::dice) fn as_an_answer(&self) -> Option<bool> {
        let Self::Word(word) = self else { return None };
        ANSWERS.contains(&word.as_str()).then(|| word == ANSWERS[0])
    }
}

impl RealDice {
    pub fn decision(&mut self, question: &str, ask: Ask) -> Result<bool> {
        if self.is_secret && self.rolls_secrets {
            return Err(error!("a hidden step cannot ask in the open").hint("put `secret` first"));
        }
        let kept = self.with_kept(question, |kept, purpose| {
            let is_it = |it: &Thrown| it.die.as_deref() == Some(DECISION) && it.label == question;
            yes_or_no(kept.take(purpose, is_it)?.words.first()?)
        });
        let answer = match kept {
            Some(answer) => answer,
            None => self.given_answer(question)?.map_or_else(|| asked(question, ask), Ok)?,
        };
        self.note(Thrown {
            label: question.into(),
            sides: ANSWERS.len() as u32,
            by: By::Hand,
            die: Some(DECISION.into()),
            words: vec![ANSWERS[usize::from(!answer)].into()],
            ..Thrown::default()
        });
        Ok(answer)
    }

    fn given_answer(&mut self, question: &str) -> Result<Option<bool>> {
        self.giver_is_wanted();
        self.given.pop_front_if(|next| matches!(next, Given::Earlier { .. }));
        let Some(next) = self.given.pop_front() else { return Ok(self.answers.pop_front()) };
        let misplaced = || error!("{next} is no answer to: {question}").hint("say yes or no there");
        next.as_an_answer().ok_or_else(misplaced).map(Some)
    }
}

fn asked(question: &str, ask: Ask) -> Result<bool> {
    let picks = Picks { faces: ANSWERS.map(Into::into).into(), count: None, is_a_decision: true };
    let mut wanted = Wanted::new(question, 1, "yes or no".into(), picks);
    loop {
        match yes_or_no(ask(&wanted)?.trim()) {
            Some(answer) => return Ok(answer),
            None => wanted.fault = Some(error!("that is a player's choice").hint("say yes or no")),
        }
    }
}
