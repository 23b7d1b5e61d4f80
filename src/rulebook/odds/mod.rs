//! The odds of a book's rule, with no help from its author.
//!
//! All the positions that a rule can be in are carried through it together, one step at a time.
//! After each step a position forgets whatever will not be read again, and those that are then
//! equal become one. If that outgrows a counted budget, the rule is sampled instead.

mod branches;
mod plan;
mod sampled;
mod sweep;
mod tally;
#[cfg(test)]
mod tests;
mod wave;

pub use sampled::Sampler;
pub use tally::{Chances, Odds, Turn, Until};

use self::branches::Branches;
use self::sweep::Sweep;
use self::wave::Wave;
use super::limits::WORK;
use super::program::{KindId, Program, RoutineId, Thing, Value};
use super::run::{Campaign, Host, Machine, Position};
use crate::base::error::Result;
use crate::base::limits;
use crate::dice::Budget;

pub struct Question<'a> {
    pub program: &'a Program,
    pub rule: RoutineId,
    pub inputs: &'a [Value],
    /// The things that the command names, in order.
    pub named: &'a [(Thing, KindId)],
    pub force: bool,
}

/// How one go of a repeated rule has left things.
enum Progress {
    Won,
    Lost,
    Open,
}

impl Question<'_> {
    /// Fails with `Cause::TooMuchWork` if there are too many positions.
    pub fn exactly(&self, campaign: &mut dyn Campaign, budget: Budget) -> Result<Odds> {
        let mut sweep = Sweep::new(self, campaign, false, budget);
        let ends = sweep.rule(Wave::only(self.start(Position::default())))?;
        let Sweep { mut machine, mut odds, .. } = sweep;
        for (position, chance) in ends {
            machine.position = position;
            odds.count_changes(self, &mut machine, chance)?;
            machine.host.budget.spend(odds.take_effort())?;
        }
        odds.owes |= machine.host.owes;
        odds.finished(&mut machine, 1.0)
    }

    /// Repeats the rule until its goal is reached. It fails as [`Self::exactly`] does.
    pub fn exactly_until(&self, campaign: &mut dyn Campaign, budget: Budget) -> Result<Until> {
        let mut sweep = Sweep::new(self, campaign, true, budget);
        let mut open = Wave::only(self.start(Position::default()));
        let mut until = Until::default();
        while until.turns.len() < limits::TURNS as usize && !open.is_negligible() {
            let mut turn = Turn::default();
            for (position, chance) in sweep.rule(std::mem::take(&mut open))? {
                let machine = &mut sweep.machine;
                machine.position = position;
                match self.progress(machine)? {
                    Progress::Won => turn.won += chance,
                    Progress::Lost => turn.lost += chance,
                    Progress::Open => {
                        open.add(self.start(std::mem::take(&mut machine.position)), chance)
                    }
                }
                sweep.spend(0)?;
            }
            until.turns.push(turn);
            // What a rule refuses twice in one turn must not stop the next turn's go.
            sweep.machine.host.force = true;
        }
        let Branches { owes, overruled, .. } = sweep.machine.host;
        Ok(Until { has_tail: !open.is_empty(), owes, overruled, ..until })
    }

    /// Whether `odds until` has anything to wait for.
    pub fn has_goal(&self) -> bool {
        let can_go_out = |(_, kind): &(Thing, KindId)| self.program[*kind].out.is_some();
        self.program[self.rule].goal.is_some() || self.named.last().is_some_and(can_go_out)
    }

    fn start(&self, mut position: Position) -> Position {
        position.begin(self.inputs, self.program[self.rule].slots);
        position
    }

    /// It is lost once the command could no longer be typed.
    fn progress<H: Host>(&self, machine: &mut Machine<H>) -> Result<Progress> {
        machine.most_work = machine.work + WORK;
        let is_won = match (self.program[self.rule].goal, self.named.last()) {
            (Some(goal), _) => machine.position.slots[goal].is_yes(),
            (None, Some(&(thing, kind))) => machine.is_out(thing, kind)?,
            (None, None) => false,
        };
        if is_won {
            return Ok(Progress::Won);
        }
        for given in self.inputs {
            let has = |thing| {
                *given == Value::Thing(thing) || given.items().contains(&Value::Thing(thing))
            };
            let mut are_out = None;
            for &(thing, kind) in self.named.iter().filter(|(thing, _)| has(*thing)) {
                are_out = Some(are_out.unwrap_or(true) && machine.is_out(thing, kind)?);
            }
            if are_out == Some(true) {
                return Ok(Progress::Lost);
            }
        }
        Ok(Progress::Open)
    }
}
