//! How a position is written as a row.
//!
//! The first cell says who called the rule that is running. Its slots come next, and then a column
//! for each spot of the campaign that any position has changed. Nought is a slot that is not set,
//! or a spot that is as it was.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::rows::{Cell, cell};
use crate::rulebook::program::{Slot, Value};
use crate::rulebook::run::Spot;

pub const CALLER: usize = 0;
/// The whole numbers below this stand for themselves, plus one. Other values are numbered after.
const PLAIN: Cell = 1 << 24;

pub fn column_of(slot: Slot) -> usize {
    1 + slot
}

pub struct Layout {
    /// The column after the last slot's.
    pub first_spot: usize,
    spots: BTreeMap<Spot, usize>,
    /// Each with its spelling, or one name's word might be shown as another's is written.
    values: IndexSet<(Value, u64), FxBuildHasher>,
    /// How many cells of memory those take.
    pub size: usize,
}

impl Layout {
    pub fn new(slots: usize) -> Self {
        let (spots, values) = Default::default();
        Self { first_spot: column_of(slots), spots, values, size: 0 }
    }

    pub fn columns(&self) -> usize {
        self.first_spot + self.spots.len()
    }

    /// Each spot with its column, in order of spot.
    pub fn spots(&self) -> impl Iterator<Item = (Spot, usize)> {
        self.spots.iter().map(|(spot, column)| (*spot, *column))
    }

    pub fn column(&self, spot: Spot) -> Option<usize> {
        self.spots.get(&spot).copied()
    }

    pub fn add_column(&mut self, spot: Spot) -> usize {
        let next = self.columns();
        *self.spots.entry(spot).or_insert(next)
    }

    pub fn slot_cell(&mut self, value: &Value) -> Cell {
        if let Value::Unset = value { 0 } else { self.cell(value) }
    }

    pub fn cell(&mut self, value: &Value) -> Cell {
        if let Value::Number(number) = value
            && let Some(whole) = number.whole().filter(|whole| (0..PLAIN.into()).contains(whole))
        {
            return whole as Cell + 1;
        }
        let (at, is_new) = self.values.insert_full((value.clone(), spelling(value)));
        self.size += if is_new { size_of_value(value) } else { 0 };
        PLAIN + 1 + at as Cell
    }

    pub fn value(&self, cell: Cell) -> Value {
        match cell {
            0 => Value::Unset,
            1..=PLAIN => i64::from(cell - 1).into(),
            _ => self.values[(cell - PLAIN - 1) as usize].0.clone(),
        }
    }

    pub fn slot(&self, row: &[Cell], slot: Slot) -> Value {
        self.value(cell(row, column_of(slot)))
    }

    /// What a row has changed in the campaign, as the machine keeps it.
    pub fn read_changes(&self, row: &[Cell], changes: &mut Vec<(Spot, Value)>) {
        let cells = self.spots().map(|(spot, column)| (spot, cell(row, column)));
        changes.clear();
        changes
            .extend(cells.filter(|(_, cell)| *cell != 0).map(|(spot, it)| (spot, self.value(it))));
    }
}

fn spelling(value: &Value) -> u64 {
    match value {
        Value::Word(word) => FxBuildHasher.hash_one(word.text()),
        _ => value.items().iter().fold(0, |all, item| all.rotate_left(5) ^ spelling(item)),
    }
}

fn size_of_value(value: &Value) -> usize {
    match value {
        Value::Faces(faces) => 64 + 8 * faces.size(),
        other => 24 + 6 * other.items().len(),
    }
}
