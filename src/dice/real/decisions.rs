//! A player's choice in the middle of a rule. It is given and kept as dice are, but never rolled.

use std::collections::VecDeque;

use itertools::Itertools;

use super::{Ask, Named, Picks, RealDice, Wanted};
use crate::base::error::{Result, error};
use crate::base::text::{fold, is_noun, list};
use crate::dice::{By, Given, Thrown};

/// Takes off the answers of `= roll yes 2`, which wait until they are asked for.
pub(super) fn after_roll(given: &mut Vec<Given>) -> VecDeque<Given> {
    let rolled = given.iter().position(|it| *it == Given::Roll).map_or(given.len(), |at| at + 1);
    given.split_off(rolled).into()
}

struct Question<'a> {
    text: &'a str,
    options: &'a [String],
    /// The same, as a bag has them.
    bag: Vec<(String, u32)>,
}

impl Question<'_> {
    fn named(&self) -> Named<'_> {
        Named { label: self.text, count: 1, die: "", words: &self.bag }
    }

    fn numbers(&self) -> Option<Vec<i64>> {
        self.options.iter().map(|option| option.parse().ok()).collect()
    }

    /// "yes or no", "0 to 6".
    fn offered(&self) -> String {
        match self.numbers().as_deref() {
            Some(all @ [first, _, .., last])
                if all
                    .iter()
                    .tuple_windows()
                    .all(|(one, next)| one.checked_add(1) == Some(*next)) =>
            {
                format!("{first} to {last}")
            }
            _ => list(self.options, "or"),
        }
    }

    /// The option that some given words begin with, and how many of them it takes.
    fn read(&self, given: &[Given]) -> Result<(usize, usize)> {
        let first = given.first().map(Given::to_string).unwrap_or_default();
        let found = match self.numbers() {
            Some(_) => self.options.iter().position(|it| *it == first).map(|at| (at, 1)),
            None => self.named().face(given).ok().or_else(|| self.by_last_word(&first)),
        };
        let way_out = || format!("a player must say {}", self.offered());
        found.ok_or_else(|| error!("{first} is no answer to: {}", self.text).hint(way_out()))
    }

    /// A part is called after its whole, which need not be said again.
    fn by_last_word(&self, word: &str) -> Option<(usize, usize)> {
        let ends_with_it =
            |option: &String| option.rsplit(' ').next().is_some_and(|it| is_noun(word, &fold(it)));
        self.options.iter().positions(ends_with_it).exactly_one().ok().map(|at| (at, 1))
    }

    fn asked(&self, ask: Ask) -> Result<usize> {
        let picks = Picks { faces: self.options.into(), count: None, is_a_decision: true };
        let mut wanted = Wanted::new(self.text, 1, self.offered(), picks);
        loop {
            let reply = ask(&wanted)?;
            // A page gives an option just as it is spelt, whatever is in it.
            let exact = self.options.iter().position(|option| *option == reply.trim());
            match exact.or_else(|| self.read_whole(&reply)) {
                Some(chosen) => return Ok(chosen),
                None => {
                    let way_out = format!("say {}", self.offered());
                    wanted.fault = Some(error!("that is a player's choice").hint(way_out));
                }
            }
        }
    }

    fn read_whole(&self, reply: &str) -> Option<usize> {
        let given = self.named().vocabulary(&[]).parse(reply).ok()?;
        self.read(&given).ok().filter(|(_, length)| *length == given.len()).map(|(at, _)| at)
    }
}

impl RealDice {
    /// What stood after `= roll`, and has answered no question.
    pub fn unused_answers(&self) -> Vec<String> {
        self.answers.iter().map(Given::to_string).collect()
    }

    /// Which of some options is taken. Nobody is asked unless there are several.
    pub fn decision(&mut self, text: &str, options: &[String], ask: Ask) -> Result<usize> {
        if self.is_secret && self.rolls_secrets {
            return Err(error!("a hidden step cannot ask in the open").hint("put `secret` first"));
        }
        if options.len() == 1 {
            self.has_taken_an_only_answer = true;
            return Ok(0);
        }
        let bag = options.iter().map(|option| (option.clone(), 1)).collect();
        let question = Question { text, options, bag };
        let kept = self.with_kept(text, |kept, purpose| {
            let answer = kept.take(purpose, |it| it.is_a_decision() && it.label == text)?;
            options.iter().position(|option| answer.words.first() == Some(option))
        });
        let chosen = match kept {
            Some(chosen) => chosen,
            None => self.given_answer(&question)?.map_or_else(|| question.asked(ask), Ok)?,
        };
        self.note(Thrown {
            label: text.into(),
            sides: options.len() as u32,
            by: By::Hand,
            die: Some(Thrown::DECISION.into()),
            words: vec![options[chosen].clone()],
            ..Thrown::default()
        });
        Ok(chosen)
    }

    fn given_answer(&mut self, question: &Question) -> Result<Option<usize>> {
        self.giver_is_wanted();
        self.given.pop_front_if(|next| matches!(next, Given::Earlier { .. }));
        let given = if self.given.is_empty() { &mut self.answers } else { &mut self.given };
        if given.is_empty() {
            return Ok(None);
        }
        let (chosen, length) = question.read(given.make_contiguous())?;
        given.drain(..length);
        Ok(Some(chosen))
    }
}
