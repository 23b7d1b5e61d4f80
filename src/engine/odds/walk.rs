//! Dice that give every score in turn: running something once a branch visits all its outcomes.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Path, effort};
use crate::base::error::{Error, Result};
use crate::dice::Budget;
use crate::dice::notation::{Chances, Roll};

/// The chances of each throw are remembered, or a great pool would be worked out afresh on every
/// path that leads to it.
pub struct Walk {
    pub budget: Budget,
    pub path: Path,
    binomials: FxHashMap<(u32, u64), Rc<Chances>>,
    sums: FxHashMap<(u32, u32), Rc<Chances>>,
    rolls: FxHashMap<Roll, Rc<Chances>>,
}

impl Walk {
    pub fn new(budget: Budget) -> Self {
        let (path, binomials, sums, rolls) = Default::default();
        Self { budget, path, binomials, sums, rolls }
    }

    /// The score that the present path gives its next throw.
    pub fn score(&mut self, scores: impl FnOnce(&mut Self) -> Result<Rc<Chances>>) -> Result<i64> {
        if self.path.is_at_end() {
            let scores = scores(self)?;
            // There is no use in starting on more branches than can be paid for.
            if scores.0.len() as u64 * effort::RUN > self.budget.left() {
                return Err(Error::too_much_work());
            }
            self.path.fork(scores)?;
        }
        Ok(self.path.score())
    }

    /// How many of so many dice succeed, when each has this chance.
    pub fn successes(&mut self, dice: u32, chance: f64) -> Result<Rc<Chances>> {
        let key = (dice, chance.to_bits());
        if !self.binomials.contains_key(&key) {
            self.budget.spend(u64::from(dice) * effort::SCORE)?;
            self.binomials.insert(key, Chances::binomial(dice, chance).into());
        }
        Ok(self.binomials[&key].clone())
    }

    pub(super) fn sum(&mut self, dice: u32, sides: u32) -> Result<Rc<Chances>> {
        if let Some(known) = self.sums.get(&(dice, sides)) {
            return Ok(known.clone());
        }
        let chances = Rc::new(Chances::sum_of(dice, sides, &mut self.budget)?);
        self.sums.insert((dice, sides), chances.clone());
        Ok(chances)
    }

    pub fn notation(&mut self, roll: &Roll) -> Result<Rc<Chances>> {
        self.budget.spend(roll.letters() as u64 * effort::LETTER)?;
        if let Some(known) = self.rolls.get(roll) {
            return Ok(known.clone());
        }
        let chances = Rc::new(roll.chances(&mut self.budget)?);
        self.rolls.insert(roll.clone(), chances.clone());
        Ok(chances)
    }

    /// The chances of at most so many scores, each of which is in a bag so many times.
    pub fn shares(
        &mut self,
        most: u64,
        bag: impl Iterator<Item = (i64, u32)>,
    ) -> Result<Rc<Chances>> {
        self.budget.spend(most.saturating_mul(effort::SCORE))?;
        let Chances(counts) = bag.map(|(score, times)| (score, times.into())).collect();
        let whole: f64 = counts.iter().map(|(_, count)| count).sum();
        Ok(Chances(counts.into_iter().map(|(score, count)| (score, count / whole)).collect())
            .into())
    }
}
