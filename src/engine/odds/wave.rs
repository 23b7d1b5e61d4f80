//! All the positions that play can have reached, each with its chance.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// An endless tail is dropped once it is this unlikely.
pub const TAIL: f64 = 1e-12;
/// All the positions that there is room for, if this unlikely, would not show in a sum of doubles.
pub const UNFELT: f64 = 1e-24;

/// Equal positions are one, however many ways lead to it. They keep the order in which they came:
/// sums of doubles depend on their order, and the same question should get the same digits.
pub struct Wave<P>(IndexMap<P, f64, FxBuildHasher>);

impl<P: Eq + Hash> Wave<P> {
    pub fn only(position: P) -> Self {
        Self(IndexMap::from_iter([(position, 1.0)]))
    }

    /// Says whether the position is a new one.
    pub fn add(&mut self, position: P, chance: f64) -> bool {
        let known = self.0.len();
        *self.0.entry(position).or_insert(0.0) += chance;
        self.0.len() > known
    }

    /// Whether what is left is too unlikely to follow.
    pub fn is_negligible(&self) -> bool {
        self.0.values().sum::<f64>() <= TAIL
    }
}

impl<P> Default for Wave<P> {
    fn default() -> Self {
        Self(IndexMap::default())
    }
}

impl<P> IntoIterator for Wave<P> {
    type Item = (P, f64);
    type IntoIter = indexmap::map::IntoIter<P, f64>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
