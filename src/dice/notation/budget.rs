//! How much work some odds may take. It is counted and not timed, so that a question gets the same
//! answer on every machine. The unit is one multiplication in an array: about half a nanosecond.

use crate::base::error::{Error, Result};
use crate::base::interrupt;

/// About a fifth of a second, for a roll that is weighed on its own.
const FULL: u64 = 400_000_000;
/// Passing over one value.
pub const PASSING: u64 = 20;
/// Holding one value. Charging for room keeps memory, too, within bounds.
pub const KEEPING: u64 = 100;
/// Sorting one value into its place, and holding it.
pub const SORTING: u64 = 190;
/// The same for a fraction, which must also be reduced.
pub const REDUCING: u64 = 6 * SORTING;

pub struct Budget(u64);

impl Budget {
    pub fn full() -> Self {
        Self(FULL)
    }

    pub fn of(work: u64) -> Self {
        Self(work)
    }

    pub fn left(&self) -> u64 {
        self.0
    }

    /// Fails with [`Error::too_much_work`] once it is all spent.
    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<()> {
        interrupt::check()?;
        self.0 = self.0.checked_sub(work).ok_or_else(Error::too_much_work)?;
        Ok(())
    }
}
