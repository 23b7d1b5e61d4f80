//! The exact odds of a built-in rule, which is run from its start for every branch.

use std::cmp::Ordering;

use super::{Walk, effort};
use crate::base::error::Result;
use crate::dice::notation::{Roll, Rolled};
use crate::dice::{Contest, Scoring, Throw};
use crate::engine::Play;
use crate::engine::source::{DiceSource, Moment};
use crate::model::Changes;

impl DiceSource for Walk {
    fn throw(&mut self, throw: &Throw, _: Moment) -> Result<u32> {
        let score = self.score(|walk| match throw.scoring {
            Scoring::Hits(need) => walk.successes(throw.count, need.chance()),
            Scoring::Sum => walk.sum(throw.count, throw.sides),
            Scoring::Band(band) => walk
                .shares(throw.sides.into(), (1..=throw.sides).map(|face| (band(face).into(), 1))),
        });
        Ok(score? as u32)
    }

    fn contest(&mut self, contest: &Contest, _: Moment) -> Result<Ordering> {
        let score = self.score(|walk| {
            let faces = || 1..=contest.sides;
            let orders =
                faces().flat_map(|first| faces().map(move |second| contest.compare(first, second)));
            let orders = orders.filter(|order| order.is_ne() || !contest.rerolls());
            walk.shares(u64::from(contest.sides).pow(2), orders.map(|order| (order as i64, 1)))
        });
        Ok(score?.cmp(&0))
    }

    fn roll(&mut self, _: &str, roll: &Roll, _: Moment) -> Result<Rolled> {
        let total = self.score(|walk| walk.notation(roll))?;
        Ok(Rolled { total, repeats: Vec::new() })
    }

    fn walk(&mut self) -> Option<&mut Walk> {
        Some(self)
    }
}

impl Play<'_, '_> {
    fn walk(&mut self) -> &mut Walk {
        self.dice.walk().expect("only the exact odds follow branches")
    }

    pub(super) fn spend(&mut self, effort: u64) -> Result<()> {
        self.walk().budget.spend(effort)
    }

    /// Runs `step` once for every way that its throws can score, each time from the same changes,
    /// and visits what it gives, with the chance of that.
    pub(super) fn every_branch<T>(
        &mut self,
        from: &Changes,
        step: impl Fn(&mut Self) -> Result<T>,
        mut visit: impl FnMut(&mut Self, T, f64) -> Result<()>,
    ) -> Result<()> {
        let outer = std::mem::take(&mut self.walk().path);
        loop {
            self.game.replace_changes(from.clone());
            let given = step(self)?;
            let path = &self.walk().path;
            let (chance, throws) = (path.chance(), path.throws());
            let effort = self.take_effort() + effort::DIE * throws as u64;
            self.spend(effort)?;
            visit(self, given, chance)?;
            if !self.walk().path.advance() {
                self.walk().path = outer;
                return Ok(());
            }
        }
    }

    /// Takes a stretch of a rule as one throw: its `ends` are found once, and each path takes one.
    pub(super) fn one_of<E: Clone + 'static>(
        &mut self,
        ends: impl FnOnce(&mut Self) -> Result<Vec<(E, f64)>>,
    ) -> Result<E> {
        if self.walk().path.is_at_end() {
            let ends = ends(self)?;
            self.walk().path.fork_on(ends)?;
        }
        Ok(self.walk().path.end::<E>().clone())
    }
}
