//! Where a rule's dice come from: real ones, or the odds' walk down every branch.

mod live;

use std::cmp::Ordering;

pub use live::{Live, Prompt};

use super::odds::Walk;
use super::story::Story;
use crate::base::error::Result;
use crate::dice::notation::{Roll, Rolled};
use crate::dice::{Ask, Contest, RealDice, Throw, Used};
use crate::model::Draft;

/// How far a rule has got when it throws.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub story: &'a Story,
    pub draft: &'a Draft<'a>,
}

pub trait DiceSource {
    fn throw(&mut self, throw: &Throw, moment: Moment) -> Result<u32>;

    fn contest(&mut self, contest: &Contest, moment: Moment) -> Result<Ordering>;

    fn roll(&mut self, label: &str, roll: &Roll, moment: Moment) -> Result<Rolled>;

    /// Lends real dice, for a throw that is none of those. The exact odds have none, and so sample.
    fn lend(&mut self, _moment: Moment, _cast: &mut dyn FnMut(&mut RealDice, Ask)) {}

    /// Itself, if it is the exact odds.
    fn walk(&mut self) -> Option<&mut Walk> {
        None
    }

    /// Begins another sample, and says what the last one took.
    fn restart(&mut self) -> Used {
        Used::default()
    }

    /// How many throws are on record so far. The odds keep none.
    fn throws(&self) -> usize {
        0
    }

    /// Whether the last throw failed because the referee said `stop`.
    fn has_stopped(&self) -> bool {
        false
    }
}
