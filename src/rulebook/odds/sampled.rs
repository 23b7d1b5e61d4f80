//! Odds by trying the rule many times, where there are too many positions to follow.

use super::{Caveats, Question, Tally};
use crate::base::error::Result;
use crate::dice::Budget;
use crate::engine::odds::{Method, Until, effort};
use crate::rulebook::limits::WORK;
use crate::rulebook::run::{Host, Machine};

/// Dice for trying a rule many times.
pub trait Sampler: Host {
    /// Whether the goes that follow overrule refusals.
    fn force(&mut self, force: bool);

    /// Ends a go, and gives its effort apart from the machine's.
    fn take_effort(&mut self) -> u64;

    /// Whether any go has left a rule owed.
    fn owes(&self) -> bool;

    /// The first refusal that any go has overruled.
    fn overruled(&self) -> Option<String>;
}

impl Question<'_> {
    pub fn sampled<S: Sampler>(&self, sampler: S) -> Result<(Tally, S)> {
        let (mut machine, mut tally) = (Machine::new(self.program, sampler), Tally::new(self));
        let samples = effort::sample(|budget| {
            budget.spend(tally.take_effort())?;
            machine.position.changes.clear();
            self.go(&mut machine, self.force, budget)?;
            for (at, gift) in self.program[self.rule].gives.iter().enumerate() {
                tally.count_gift(at, machine.position.slots[gift.slot].clone(), 1.0);
            }
            tally.count_changes(self, &mut machine, 1.0)
        })?;
        (tally.method, tally.owes) = (Method::Sampled(samples), tally.owes || machine.host.owes());
        Ok((tally.finished(&mut machine, samples.into())?, machine.host))
    }

    pub fn sampled_until<S: Sampler>(&self, sampler: S) -> Result<((Until, Caveats), S)> {
        let mut machine = Machine::new(self.program, sampler);
        machine.seeks_goal = true;
        let until = Until::sampled(|turns_before, budget| {
            if turns_before == 0 {
                machine.position.changes.clear();
            }
            self.go(&mut machine, self.force || turns_before > 0, budget)?;
            Ok((self.progress(&mut machine)?, None))
        })?;
        Ok((
            (
                until,
                Caveats {
                    owes: machine.host.owes(),
                    overruled: machine.host.overruled().filter(|_| !self.force),
                },
            ),
            machine.host,
        ))
    }

    /// Runs the rule once, and pays for that.
    fn go<S: Sampler>(
        &self,
        machine: &mut Machine<S>,
        force: bool,
        budget: &mut Budget,
    ) -> Result<()> {
        machine.host.force(force);
        machine.most_work = machine.work + WORK;
        machine.run(self.rule, self.inputs)?;
        let parts = std::mem::take(&mut machine.work) + machine.position.slots.len() as u64;
        budget.spend(parts * effort::PART + machine.host.take_effort())
    }
}
