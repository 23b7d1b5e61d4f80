//! Running one step by its own rule, so that it happens whole or not at all.

use std::cmp::Ordering;

use super::steps::StepCommand;
use super::{Begun, Hold, Step};
use crate::dice::notation::{Roll, Rolled};
use crate::dice::{Ask, Contest, RealDice, Throw};
use crate::engine::Outcome;
use crate::engine::command::{Arg, Args, Takes};
use crate::engine::prelude::*;
use crate::engine::source::{DiceSource, Moment};
use crate::engine::story::Story;
use crate::model::Thing;
use crate::model::geography::Position;

/// A step that has been begun, and may be over already.
pub struct Done {
    pub story: Story,
    pub outcome: Outcome,
    pub begun: Option<Begun>,
}

/// Why a step is being run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Forecast,
    /// Its day has come.
    Due,
    /// The same, in a game that is played only for its odds.
    DueForOdds,
}

pub enum Failure {
    Refused(Error),
    ForTheReferee,
}

impl From<Failure> for Hold {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(error) => Self::Refused(error.message),
            Failure::ForTheReferee => Self::ForTheReferee,
        }
    }
}

/// Nobody is at the table to throw for an order.
#[derive(Default)]
struct NoDice {
    were_wanted: bool,
}

impl NoDice {
    fn refuse<T>(&mut self) -> Result<T> {
        self.were_wanted = true;
        Err(error!("it needs dice"))
    }
}

impl DiceSource for NoDice {
    fn throw(&mut self, _: &Throw, _: Moment) -> Result<u32> {
        self.refuse()
    }

    fn contest(&mut self, _: &Contest, _: Moment) -> Result<Ordering> {
        self.refuse()
    }

    fn roll(&mut self, _: &str, _: &Roll, _: Moment) -> Result<Rolled> {
        self.refuse()
    }

    fn lend(&mut self, _: Moment, _: &mut dyn FnMut(&mut RealDice, Ask)) {
        self.were_wanted = true;
    }
}

impl Step {
    /// The town that it is a march to.
    pub(super) fn goal(&self, command: &StepCommand) -> Option<Id> {
        self.command.args.all(&command.destination()?.key).find_map(Arg::id)
    }
}

impl Game<'_> {
    /// The forces that a step names, other than the one that does it.
    pub(super) fn others_in(&self, force: Id, step: &Step) -> Vec<Id> {
        let others = step.command.args.ids().filter(|&id| id != force);
        let is_a_force = |thing: &Thing| self.mover_of(&thing.kind).is_some();
        others.filter(|&id| self.named_thing(id).is_some_and(is_a_force)).collect()
    }

    /// Those of them that are of another side.
    pub(super) fn foreigners_in(&self, force: Id, step: &Step) -> Vec<Id> {
        let side_of = |id| self.named_thing(id).and_then(|thing| thing.side);
        let mut others = self.others_in(force, step);
        others.retain(|&other| side_of(other) != side_of(force));
        others
    }

    /// Begins a step on the calendar's date.
    pub(super) fn try_step(
        &mut self,
        force: Id,
        step: &Step,
        occasion: Occasion,
    ) -> Result<Done, Failure> {
        let refused = |error| Failure::Refused(error);
        let command = self.step_command(force, &step.command.verb);
        let command = command.ok_or_else(|| refused(error!("there is no longer such a rule")))?;
        if self.has_nothing_to_do(force, step, &command) {
            return Ok(Done { story: Story::default(), outcome: Outcome::default(), begun: None });
        }
        let args = self.as_typed(step, &command).map_err(refused)?;
        // Even a refusal would say where the other force is. A letter tells its sender nothing.
        if !self.foreigners_in(force, step).is_empty() && !command.signature().is_confidential {
            return Err(Failure::ForTheReferee);
        }

        let (trial, mut dice) = (self.begin_trial(), NoDice::default());
        let game = std::mem::replace(self, self.before());
        let mut play = Play::new(game, command.set, step.command.force, &mut dice);
        play.is_for_odds = occasion == Occasion::DueForOdds;
        play.is_under_way = occasion != Occasion::Forecast;
        let results = (command.command.action)(&mut play, &args);
        let Play { game, story, outcome, .. } = play;
        *self = game;
        let done = match results {
            _ if dice.were_wanted => Err(Failure::ForTheReferee),
            Err(error) => Err(refused(error)),
            Ok(_) if outcome.only_shows => Err(refused(error!("that only shows something"))),
            Ok(_) => self.begun(force, &command, &outcome).map_err(refused),
        };
        self.end_trial(trial, done.is_ok());
        Ok(Done { story, outcome, begun: done? })
    }

    /// A halt for a force that stands, or a march to where it is.
    fn has_nothing_to_do(&self, force: Id, step: &Step, command: &StepCommand) -> bool {
        let is_there = || {
            step.goal(command).is_some_and(|goal| self.position(force) == Some(Position::At(goal)))
        };
        command.moves()
            && self.station(force).marching().is_none()
            && match command.destination() {
                Some(_) => is_there() && step.command.args.0.len() == 2,
                None => step.command.args.ids().all(|id| id == force),
            }
    }

    /// A town is kept by its id, in case it is renamed, but a label is given to its rule as a name.
    fn as_typed(&self, step: &Step, command: &StepCommand) -> Result<Args> {
        let mut args = step.command.args.clone();
        for (key, arg) in &mut args.0 {
            let Some(id) = arg.id() else { continue };
            let thing =
                self.named_thing(id).ok_or_else(|| error!("its {key} is no longer there"))?;
            if command.signature().param(key).is_some_and(|param| param.takes == Takes::Label) {
                *arg = thing.name.as_str().into();
            }
        }
        Ok(args)
    }

    fn begun(&self, force: Id, command: &StepCommand, outcome: &Outcome) -> Result<Option<Begun>> {
        let bound = self.station(force).marching().and_then(|march| march.bound());
        Ok(match bound.filter(|_| command.moves()) {
            Some(town) => Some(Begun::MarchingTo(town)),
            None if outcome.days == 0 => None,
            None => Some(Begun::Until(self.today()?.plus_days(outcome.days.into())?)),
        })
    }
}
