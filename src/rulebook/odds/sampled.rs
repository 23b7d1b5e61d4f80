//! Odds by trying the rule many times, where there are too many positions to follow.

use super::{Odds, Progress, Question, Turn, Until};
use crate::base::error::Result;
use crate::base::limits;
use crate::dice::Budget;
use crate::engine::odds::effort;
use crate::rulebook::limits::WORK;
use crate::rulebook::run::{Host, Machine, Position};

/// Dice for trying a rule many times.
pub trait Sampler: Host {
    /// Whether the goes that follow overrule refusals.
    fn force(&mut self, force: bool);

    /// Ends a go, and gives its effort apart from the machine's.
    fn take_effort(&mut self) -> u64;

    /// Whether any go has left a rule owed.
    fn owes(&self) -> bool;
}

impl Question<'_> {
    pub fn sampled<S: Sampler>(&self, sampler: S) -> Result<(Odds, S)> {
        let (mut machine, mut odds) = (Machine::new(self.program, sampler), Odds::new(self));
        let samples = sample(&mut machine, |machine, budget| {
            budget.spend(odds.take_effort())?;
            self.go(machine, self.force, budget)?;
            for (at, gift) in self.program[self.rule].gives.iter().enumerate() {
                odds.count_gift(at, machine.position.slots[gift.slot].clone(), 1.0);
            }
            odds.count_changes(self, machine, 1.0)
        })?;
        (odds.samples, odds.owes) = (Some(samples), odds.owes || machine.host.owes());
        Ok((odds.finished(&mut machine, samples.into())?, machine.host))
    }

    pub fn sampled_until<S: Sampler>(&self, sampler: S) -> Result<(Until, S)> {
        let (mut machine, mut turns) = (Machine::new(self.program, sampler), Vec::new());
        machine.seeks_goal = true;
        let samples = sample(&mut machine, |machine, budget| {
            for at in 0..limits::TURNS as usize {
                self.go(machine, self.force || at > 0, budget)?;
                turns.resize(turns.len().max(at + 1), Turn::default());
                match self.progress(machine)? {
                    Progress::Won => turns[at].won += 1.0,
                    Progress::Lost => turns[at].lost += 1.0,
                    Progress::Open => continue,
                }
                break;
            }
            Ok(())
        })?;
        for turn in &mut turns {
            (turn.won, turn.lost) = (turn.won / f64::from(samples), turn.lost / f64::from(samples));
        }
        let owes = machine.host.owes();
        Ok((
            Until { turns, has_tail: true, owes, overruled: None, samples: Some(samples) },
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

/// Takes each sample from a fresh position, and says how many it took.
fn sample<S: Sampler>(
    machine: &mut Machine<S>,
    mut one: impl FnMut(&mut Machine<S>, &mut Budget) -> Result<()>,
) -> Result<u32> {
    effort::sample(|budget| {
        machine.position = Position::default();
        one(machine, budget)
    })
}
