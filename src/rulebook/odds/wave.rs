//! Positions with their chances, and a count of the memory that they take.

use crate::engine::odds;
use crate::rulebook::run::Position;

#[derive(Default)]
pub struct Wave {
    positions: odds::Wave<Position>,
    size: usize,
}

impl Wave {
    pub fn only(position: Position) -> Self {
        let mut wave = Self::default();
        wave.add(position, 1.0);
        wave
    }

    pub fn add(&mut self, position: Position, chance: f64) {
        let size = position.size();
        self.size += if self.positions.add(position, chance) { size } else { 0 };
    }

    /// Copies the position only if it is new.
    pub fn add_copy(&mut self, position: &Position, chance: f64) {
        self.size += if self.positions.add_copy(position, chance) { position.size() } else { 0 };
    }

    pub fn positions(&self) -> impl ExactSizeIterator<Item = &Position> {
        self.positions.positions()
    }

    /// How many values they hold.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn chance(&self) -> f64 {
        self.positions.chance()
    }

    pub fn is_negligible(&self) -> bool {
        self.positions.is_negligible()
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }
}

impl IntoIterator for Wave {
    type Item = (Position, f64);
    type IntoIter = indexmap::map::IntoIter<Position, f64>;

    fn into_iter(self) -> Self::IntoIter {
        self.positions.into_iter()
    }
}
