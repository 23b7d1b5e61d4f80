//! The odds of a book's rule, with no help from its author.
//!
//! The rule is rewritten as a `script`, and a `sweep` carries all the positions that it can be in
//! through that together, one step at a time. After each step a position forgets whatever will not
//! be read again, and those that are then equal become one. If that outgrows a counted budget, the
//! rule is sampled instead.

mod branches;
mod flow;
mod plan;
mod sampled;
mod script;
mod sweep;
mod tally;
#[cfg(test)]
mod tests;

pub use sampled::Sampler;
pub use tally::{Chances, Tally};

use self::branches::Branches;
use self::script::{Aims, Scripts};
use self::sweep::Sweep;
use super::limits::WORK;
use super::program::{KindId, Program, RoutineId, Thing, Value};
use super::run::{Campaign, Host, Machine};
use crate::base::error::Result;
use crate::dice::Budget;
use crate::engine::Progress;
use crate::engine::odds::{Until, effort};

pub struct Question<'a> {
    pub program: &'a Program,
    pub rule: RoutineId,
    pub inputs: &'a [Value],
    /// The things that the command names, in order.
    pub named: &'a [(Thing, KindId)],
    pub force: bool,
}

/// What the odds of a repeated rule leave out.
pub struct Caveats {
    /// It may leave a rule owed.
    pub owes: bool,
    /// A refusal that a later go was let through.
    pub overruled: Option<String>,
}

impl<'a> Question<'a> {
    /// Fails with `Cause::TooMuchWork` if there are too many positions.
    pub fn exactly(&self, campaign: &mut dyn Campaign, budget: Budget) -> Result<Tally> {
        let scripts = Scripts::new(&self.aims(campaign, false));
        Sweep::new(self, &scripts, Branches::new(campaign, self.force, budget)).odds()
    }

    /// For a rule that is too much as a whole, the exact odds of each gift that does not depend on
    /// its hard parts.
    pub fn easy_gifts(&self, campaign: &mut dyn Campaign) -> Result<Vec<Option<Chances>>> {
        let aims = self.aims(campaign, false);
        let mut scripts = Scripts::new(&aims);
        let (whole, gifts) = (scripts.0[&self.rule].clone(), self.program[self.rule].gives.len());
        let exactly = |gift| {
            let found = effort::within(effort::EXACT_PARTS / gifts as u64, |mut budget| {
                budget.spend((whole.steps.len() as u64).pow(2) * effort::PART)?;
                let Some(cut) = whole.only_for(gift, &aims) else { return Ok(None) };
                scripts.0.insert(self.rule, cut);
                let host = Branches::new(campaign, self.force, budget);
                Ok(Some(Sweep::new(self, &scripts, host).odds()?.gifts.swap_remove(gift)))
            });
            found.map(Option::flatten)
        };
        (0..gifts).map(exactly).collect()
    }

    /// Repeats the rule until its goal is reached. It fails as [`Self::exactly`] does.
    pub fn exactly_until(
        &self,
        campaign: &mut dyn Campaign,
        budget: Budget,
    ) -> Result<(Until, Caveats)> {
        let scripts = Scripts::new(&self.aims(campaign, true));
        let mut sweep = Sweep::new(self, &scripts, Branches::new(campaign, self.force, budget));
        let until = sweep.until()?;
        let Branches { owes, overruled, .. } = sweep.machine.host;
        Ok((until, Caveats { owes, overruled }))
    }

    fn aims(&self, campaign: &mut dyn Campaign, seeks_goal: bool) -> Aims<'a> {
        let (program, rule) = (self.program, self.rule);
        let mut machine = Machine::new(program, Branches::new(campaign, false, Budget::of(0)));
        machine.position.begin(self.inputs, program[rule].slots);
        let changing = flow::changing(program, rule);
        // A test that fails here is left to fail when it is reached, if it ever is.
        let decided = flow::fixed_tests(&program[rule], &changing)
            .filter_map(|(at, test)| Some((at, machine.value(test).ok()?.is_yes())))
            .collect();
        Aims { program, rule, changing, decided, seeks_goal }
    }

    /// Whether `odds until` has anything to wait for.
    pub fn has_goal(&self) -> bool {
        let can_go_out = |(_, kind): &(Thing, KindId)| self.program[*kind].out.is_some();
        self.program[self.rule].goal.is_some() || self.named.last().is_some_and(can_go_out)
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
