//! Real dice as a rule's source, with someone to ask for those that are missing.

use std::cmp::Ordering;

use super::{DiceSource, Moment};
use crate::base::error::Result;
use crate::dice::notation::{Roll, Rolled};
use crate::dice::{Ask, Contest, RealDice, Throw, Used, Wanted};

/// Someone who can be asked for dice, and shown the story so far.
pub trait Prompt {
    fn ask(&mut self, wanted: &Wanted, moment: Moment) -> Result<String>;
}

pub struct Live<'a> {
    pub dice: RealDice,
    pub prompt: Option<&'a mut dyn Prompt>,
}

impl Live<'_> {
    pub fn for_sampling(seed: u64) -> Self {
        Self { dice: RealDice::for_sampling(seed), prompt: None }
    }

    fn cast<T>(&mut self, moment: Moment, cast: impl FnOnce(&mut RealDice, Ask) -> T) -> T {
        (self.dice.side, self.dice.is_secret) = (moment.story.thrower, moment.story.is_hidden);
        self.dice.series = moment.story.series;
        let mut is_unanswered = false;
        let cast = cast(&mut self.dice, &mut |wanted| {
            let aimed = moment.story.aim.clone().map(|aim| wanted.aimed(aim));
            let wanted = aimed.as_ref().unwrap_or(wanted);
            let reply = match &mut self.prompt {
                Some(prompt) => prompt.ask(wanted, moment),
                None => Err(wanted.refusal()),
            };
            reply.inspect_err(|_| is_unanswered = true)
        });
        self.dice.has_run_out |= is_unanswered;
        cast
    }
}

impl DiceSource for Live<'_> {
    fn throw(&mut self, throw: &Throw, moment: Moment) -> Result<u32> {
        self.cast(moment, |dice, ask| dice.throw(throw, ask))
    }

    fn contest(&mut self, contest: &Contest, moment: Moment) -> Result<Ordering> {
        self.cast(moment, |dice, ask| dice.contest(contest, ask))
    }

    fn roll(&mut self, label: &str, roll: &Roll, moment: Moment) -> Result<Rolled> {
        self.cast(moment, |dice, ask| dice.roll(label, roll, ask))
    }

    fn lend(&mut self, moment: Moment, cast: &mut dyn FnMut(&mut RealDice, Ask)) {
        self.cast(moment, cast);
    }

    fn restart(&mut self) -> Used {
        self.dice.restart()
    }

    fn throws(&self) -> usize {
        self.dice.throws()
    }

    fn has_stopped(&self) -> bool {
        self.dice.has_stopped()
    }
}
