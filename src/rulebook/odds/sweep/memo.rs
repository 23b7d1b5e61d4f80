//! How a step has come out before.
//!
//! A step reads only a few columns of a position. Whatever else differs between two positions, the
//! same values there give the same chances of the same changes. Its slots are known beforehand, and
//! the spots of the campaign are noted as it touches them.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::layout::{Layout, column_of};
use super::rows::{Cell, RowList, Rows, Wave, cell, trimmed};
use crate::rulebook::program::Slot;
use crate::rulebook::run::{Spot, Touch};

/// An outcome is written as a row too: the address that it leads to, and then each column that it
/// changes, with its new cell.
#[derive(Default)]
pub struct Memo {
    /// It only grows, so what was remembered with fewer columns stays true.
    pub columns: Vec<usize>,
    is_column: FixedBitSet,
    touched: FxHashSet<Touch>,
    /// How many spots it had touched, and how many columns there were, when it last looked.
    seen: (usize, usize),
    keys: Rows,
    /// For each key, the numbers of its outcomes.
    ranges: Vec<Range<usize>>,
    outcomes: RowList,
    chances: Vec<f64>,
    key: Vec<Cell>,
}

impl Memo {
    pub fn new(slots: &[Slot]) -> Self {
        Self { columns: slots.iter().copied().map(column_of).collect(), ..Self::default() }
    }

    pub fn note(&mut self, touched: &[Touch]) {
        self.touched.extend(touched);
    }

    /// Takes in any columns that the spots which it has touched have gained, and gives the work.
    pub fn catch_up(&mut self, layout: &Layout) -> usize {
        let now = (self.touched.len(), layout.columns());
        if std::mem::replace(&mut self.seen, now) == now || self.touched.is_empty() {
            return 0;
        }
        self.is_column.grow(layout.columns());
        for (spot, column) in layout.spots() {
            if !self.is_column[column] && self.has_touched(spot) {
                self.is_column.insert(column);
                self.columns.push(column);
            }
        }
        layout.columns()
    }

    fn has_touched(&self, spot: Spot) -> bool {
        let is_of_roster = matches!(spot, Spot::Added | Spot::Removed(_));
        self.touched.contains(&Touch::Spot(spot))
            || self.touched.contains(&Touch::Everything)
            || is_of_roster && self.touched.contains(&Touch::Roster)
    }

    #[inline]
    fn read_key(&mut self, position: &[Cell]) {
        self.key.clear();
        self.key.extend(self.columns.iter().map(|column| cell(position, *column)));
    }

    #[inline]
    pub fn find(&mut self, position: &[Cell]) -> Option<Range<usize>> {
        self.read_key(position);
        self.keys.find(trimmed(&self.key)).map(|at| self.ranges[at].clone())
    }

    #[inline]
    pub fn outcome(&self, number: usize) -> (&[Cell], f64) {
        (self.outcomes.get(number), self.chances[number])
    }

    /// Adds an outcome of the position that is next to be [kept](Self::keep).
    #[inline]
    pub fn add(&mut self, outcome: &[Cell], chance: f64) {
        self.outcomes.push(outcome);
        self.chances.push(chance);
    }

    /// Gives the outcomes that have been added since the last, and the cells of memory they take.
    pub fn keep(&mut self, position: &[Cell]) -> (Range<usize>, usize) {
        let range = self.ranges.last().map_or(0, |last| last.end)..self.chances.len();
        self.read_key(position);
        self.keys.number(trimmed(&self.key));
        self.ranges.push(range.clone());
        let outcomes: usize = range.clone().map(|at| 3 + self.outcomes.get(at).len()).sum();
        (range, 12 + self.key.len() + outcomes)
    }

    /// Whether more than so many different keys among these positions are new to it.
    pub fn has_more_new_than(&mut self, most: usize, positions: &Wave) -> bool {
        let mut new = Rows::default();
        positions.iter().any(|(position, _)| {
            self.find(position).is_none() && new.number(trimmed(&self.key)) >= most
        })
    }
}
