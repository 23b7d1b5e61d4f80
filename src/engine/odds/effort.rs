//! What a question may cost, and what is done when it would cost more.
//!
//! Work is counted, not timed, so that a question gets the same answer on every machine. The unit
//! is the [`Budget`]'s, about half a nanosecond; `cargo bench -- odds` holds the prices to that.

use crate::base::error::{Cause, Result, error};
use crate::dice::{Budget, Used};

pub const EXACT: u64 = 700_000_000;
/// For those results of a rule that can be exact though the whole is not.
pub const EXACT_PARTS: u64 = 150_000_000;
const SAMPLING: u64 = 500_000_000;
/// More, which is spent only while there are fewer tries than [`FAIR_SAMPLES`].
const RESERVE: u64 = 400_000_000;
/// More, for finishing the sample in hand: to drop it would favour the short ones.
const GRACE: u64 = 200_000_000;
const MOST_SAMPLES: u32 = 100_000;
/// These are good to five points either way.
const FAIR_SAMPLES: u32 = 400;
/// Fewer than this could mistake a likely thing for an unlikely one, so they give no answer.
const FEWEST_SAMPLES: u32 = 25;

/// Running a rule or a step, apart from what its draft counts.
pub const RUN: u64 = 500;
pub const DIE: u64 = 60;
/// Making ready one throw, of however many dice.
pub const THROW: u64 = 280;
/// Spelling out one card, or one face of a die with words.
pub const WORD: u64 = 120;
/// Working out one score of a throw.
pub const SCORE: u64 = 40;
/// Going through one letter of notation, as it is thrown.
pub const LETTER: u64 = 40;
/// Reading one letter of a line or of a chart.
pub const READING: u64 = 200;
/// Finding one lot of dice among the words of a chart.
pub const FINDING: u64 = 40_000;
/// Copying one changed record.
pub const COPY: u64 = 60;
/// Hashing and comparing one.
pub const MERGE: u64 = 280;
/// Holding one. Charging for room keeps memory, too, within bounds.
const KEEP: u64 = 400;
/// Carrying a chance from one known position to the next.
pub const CARRY: u64 = 5;
/// Holding that chance.
pub const LINK: u64 = 100;
/// Looking for one of a rulebook's positions among others, apart from its cells.
pub const ROW: u64 = 50;
pub const CELL: u64 = 2;
/// Working out one part of a rulebook's formula, or copying one of its values.
pub const PART: u64 = 42;
/// Counting one field of the results.
pub const FIELD: u64 = 80;
/// Holding and reporting one value that a field can have.
pub const VALUE: u64 = 3_000;

pub fn of_throwing(Used { dice, throws }: Used) -> u64 {
    DIE * u64::from(dice) + THROW * u64::from(throws)
}

/// Looking for a position with so many changed records among those known, and holding a new one.
pub fn of_merging(records: usize, is_new: bool) -> u64 {
    (1 + records as u64) * (MERGE + if is_new { KEEP } else { 0 })
}

/// Works something out exactly, if so much effort is enough. A part-finished count is biased, and
/// so is dropped.
pub fn within<T>(effort: u64, exact: impl FnOnce(Budget) -> Result<T>) -> Result<Option<T>> {
    match exact(Budget::of(effort)) {
        Err(fault) if fault.cause == Cause::TooMuchWork => Ok(None),
        exact => exact.map(Some),
    }
}

/// Takes samples while the budget lasts, and says how many it took. Each pays for its work before
/// it is counted.
pub fn sample(mut one: impl FnMut(&mut Budget) -> Result<()>) -> Result<u32> {
    let (mut budget, mut samples) = (Budget::of(SAMPLING + RESERVE + GRACE), 0);
    let kept_back = |samples| if samples < FAIR_SAMPLES { GRACE } else { RESERVE + GRACE };
    while samples < MOST_SAMPLES && budget.left() > kept_back(samples) {
        match one(&mut budget) {
            Err(fault) if fault.cause == Cause::TooMuchWork => break,
            taken => taken?,
        }
        samples += 1;
    }
    if samples < FEWEST_SAMPLES {
        return Err(error!("enough tries of that to trust would keep the table waiting")
            .hint("ask about a smaller part of it, or about one turn"));
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dear_tries_have_the_reserve_and_too_few_give_no_answer() {
        let tries = |each: u64| sample(|budget| budget.spend(each));
        assert_eq!(tries(SAMPLING / 1_000).unwrap(), 1_000);
        assert_eq!(tries(SAMPLING / 100).unwrap(), 180);
        assert!(tries(SAMPLING / 10).is_err());
    }
}
