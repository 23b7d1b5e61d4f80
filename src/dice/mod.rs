//! Throws, and where their dice come from.
//!
//! A [`Throw`] says how it is scored, so a rule sees a count, a sum or a band and never the faces.
//! That lets the odds branch on a handful of scores instead of on every face.

mod faces;
mod hand;
mod handful;
mod kept;
pub mod notation;
mod random;
mod real;
mod thrown;

use std::cmp::Ordering;
use std::fmt::Display;

pub use faces::{Bands, Faces, Need, Sides, Span};
pub use hand::{Given, Vocabulary, parse_given};
pub use kept::Kept;
pub use notation::Budget;
pub use random::Random;
pub use real::{Aim, Ask, Named, Picks, RealDice, Series, Used, Wanted, too_many_dice};
pub use thrown::{By, Thrown};

use crate::base::id::Id;

pub struct Throw<'a> {
    /// Formatted only if someone will read it.
    pub label: &'a dyn Display,
    pub count: u32,
    pub sides: u32,
    pub scoring: Scoring<'a>,
}

#[derive(Clone, Copy)]
pub enum Scoring<'a> {
    /// How many dice show one of these faces.
    Hits(Need),
    Sum,
    /// What one die's face comes to.
    Band(&'a dyn Fn(u32) -> u32),
}

/// One die each, multiplied; the higher wins.
pub struct Contest<'a> {
    pub sides: u32,
    /// Each thrower's label and multiplier.
    pub throwers: [(&'a dyn Display, u32); 2],
    /// The side that each throws for, where that is known.
    pub sides_of: [Option<Id>; 2],
    pub reroll_ties: bool,
}

impl Contest<'_> {
    pub fn compare(&self, first: u32, second: u32) -> Ordering {
        let score = |face, (_, multiplier)| u64::from(face) * u64::from(multiplier);
        score(first, self.throwers[0]).cmp(&score(second, self.throwers[1]))
    }

    /// Two scores that are always nothing would tie for ever.
    pub fn rerolls(&self) -> bool {
        self.reroll_ties && self.throwers.iter().any(|(_, multiplier)| *multiplier > 0)
    }
}
