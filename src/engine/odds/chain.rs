//! Doing something again and again until it ends: `odds until`, and a book's `repeat until`.
//!
//! It is done from each position only once. A 30-point breach has 30 positions, however many ways
//! lead to each and in whichever turn, so every later turn is only a sum over what is known.

use super::{TAIL, UNFELT, effort};
use crate::base::error::Result;
use crate::dice::Budget;

/// Something that is done again and again. It numbers its positions as it finds them.
pub trait Repeated {
    /// The ways in which one go can end it, with their chances.
    type Ends;

    fn go_from(&mut self, position: usize) -> Result<Go<Self::Ends>>;

    fn budget(&mut self) -> &mut Budget;
}

/// What one go from a position can come to.
pub struct Go<E> {
    pub ends: E,
    /// The positions that it can leave to go on from, with their chances.
    pub open: Vec<(usize, f64)>,
}

pub struct Chain<E> {
    known: Vec<Option<Go<E>>>,
    /// The positions that the next go may start from, with their chances.
    open: Vec<(usize, f64)>,
    /// For adding those up, by position. Between goes it is all noughts.
    sums: Vec<f64>,
    has_dropped: bool,
}

impl<E> Default for Chain<E> {
    fn default() -> Self {
        Self { known: Vec::new(), open: Vec::new(), sums: Vec::new(), has_dropped: false }
    }
}

impl<E> Chain<E> {
    /// Begins again, and keeps what it knows of each position.
    pub fn start(&mut self, open: Vec<(usize, f64)>) {
        self.open = open;
    }

    /// The chance that it has not yet ended.
    pub fn open_chance(&self) -> f64 {
        self.open.iter().map(|(_, chance)| chance).sum()
    }

    pub fn is_negligible(&self) -> bool {
        self.open_chance() <= TAIL
    }

    /// Whether any case has not been followed to its end.
    pub fn has_tail(&self) -> bool {
        self.has_dropped || !self.open.is_empty()
    }

    /// Has one more go. `ended` is told how it can end from each position, and the chance of that
    /// position.
    pub fn advance(
        &mut self,
        repeated: &mut dyn Repeated<Ends = E>,
        mut ended: impl FnMut(&E, f64),
    ) -> Result<()> {
        for (position, reached) in std::mem::take(&mut self.open) {
            if reached < UNFELT {
                self.has_dropped = true;
                continue;
            }
            self.learn(position, repeated)?;
            let Some(go) = &self.known[position] else { continue };
            repeated.budget().spend(effort::FIELD + go.open.len() as u64 * effort::CARRY)?;
            ended(&go.ends, reached);
            for &(next, chance) in &go.open {
                if self.sums[next] == 0.0 {
                    self.open.push((next, 0.0));
                }
                self.sums[next] += reached * chance;
            }
        }
        for (position, chance) in &mut self.open {
            *chance = std::mem::take(&mut self.sums[*position]);
        }
        Ok(())
    }

    fn learn(&mut self, position: usize, repeated: &mut dyn Repeated<Ends = E>) -> Result<()> {
        if self.known.len() <= position {
            self.known.resize_with(position + 1, || None);
        }
        if self.known[position].is_none() {
            let go = repeated.go_from(position)?;
            repeated.budget().spend(go.open.len() as u64 * effort::LINK)?;
            let found = go.open.iter().map(|(next, _)| next + 1).max().unwrap_or(0);
            self.sums.resize(found.max(self.sums.len()), 0.0);
            self.known[position] = Some(go);
        }
        Ok(())
    }
}
