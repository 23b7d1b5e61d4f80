//! The meetings that one day may still bring, earliest first.

use std::collections::{BTreeMap, BTreeSet};

/// Two columns, by their places in the list, the earlier first.
type Pair = [usize; 2];

#[derive(Default)]
pub struct Meetings {
    /// Those that each column is near to.
    near: BTreeMap<usize, Vec<usize>>,
    /// The pairs that have not met today, and when they would. A moment is never below 0, so its
    /// bits are in the same order as it is.
    moments: BTreeMap<Pair, Option<u64>>,
    queue: BTreeSet<(u64, Pair)>,
}

impl Meetings {
    pub fn among(pairs: BTreeSet<Pair>, moment: impl Fn(Pair) -> Option<f64>) -> Self {
        let mut meetings = Self::default();
        for pair @ [one, other] in pairs {
            meetings.near.entry(one).or_default().push(other);
            meetings.near.entry(other).or_default().push(one);
            meetings.expect(pair, moment(pair));
        }
        meetings
    }

    /// A pair meets only once in a day.
    pub fn take_first(&mut self) -> Option<(f64, Pair)> {
        let (bits, pair) = self.queue.pop_first()?;
        self.moments.remove(&pair);
        Some((f64::from_bits(bits), pair))
    }

    /// A column has changed its plan, as it does once at most.
    pub fn revise(&mut self, column: usize, moment: impl Fn(Pair) -> Option<f64>) {
        for other in self.near.remove(&column).unwrap_or_default() {
            let pair = [column.min(other), column.max(other)];
            if self.moments.contains_key(&pair) {
                self.expect(pair, moment(pair));
            }
        }
    }

    fn expect(&mut self, pair: Pair, moment: Option<f64>) {
        let bits = moment.map(f64::to_bits);
        if let Some(Some(former)) = self.moments.insert(pair, bits) {
            self.queue.remove(&(former, pair));
        }
        self.queue.extend(bits.map(|bits| (bits, pair)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_that_halts_meets_the_others_as_its_new_plan_has_it() {
        let planned = |pair| [([0, 1], 0.5), ([1, 2], 0.25)].into_iter().find(|it| it.0 == pair);
        let pairs = BTreeSet::from([[0, 1], [1, 2], [1, 3]]);
        let mut meetings = Meetings::among(pairs, |pair| planned(pair).map(|it| it.1));
        assert_eq!(meetings.take_first(), Some((0.25, [1, 2])));
        meetings.revise(1, |pair| (pair != [0, 1]).then_some(0.75));
        assert_eq!([meetings.take_first(), meetings.take_first()], [Some((0.75, [1, 3])), None]);
    }
}
