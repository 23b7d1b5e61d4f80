//! Which of a table's headings takes a number. Imported charts and a rulebook's both ask here.

use itertools::Itertools;

use super::quantity::{self, Band, Quantity};
use crate::base::fraction::Number;
use crate::base::text::fold;
use crate::dice::Span;

/// Which heading a value takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    At(usize),
    /// A throw past either end, which takes that end.
    End(usize),
    /// No heading takes it, and this one is nearest.
    Outside(usize),
}

impl Found {
    pub fn at(self) -> usize {
        let (Self::At(at) | Self::End(at) | Self::Outside(at)) = self;
        at
    }
}

/// The headings that are numbers, ranges or odds.
#[derive(Debug)]
pub struct Scale {
    /// Rising, and never empty.
    bands: Vec<Band>,
    reading: Reading,
    /// What a heading's 1 stands for, which among percentages is a hundredth.
    unit: Number,
    /// The heading called `any`.
    any: Option<usize>,
    are_throws: bool,
    has_overlaps: bool,
    has_units: bool,
    /// The first heading that is neither on the scale nor `any`.
    odd_one_out: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// A value takes the range that holds it.
    Ranges,
    /// A value takes the greatest that is not above it.
    Steps,
    /// Likewise.
    Odds,
    /// Likewise, though `1, 2, 4, 8+` could also be ranges with some missing.
    OpenSteps,
}

/// Two neighbouring headings that do not meet as they should.
pub struct Misfit {
    pub lower: usize,
    pub upper: usize,
    /// What neither holds. With nothing missing, they overlap.
    pub missing: Option<Span>,
}

impl Scale {
    /// `None` if no heading is a quantity. `are_throws` is whether they are totals of dice.
    pub fn of(headings: &[&str], are_throws: bool) -> Option<Self> {
        let any = position(headings, "any");
        let in_percent = !are_throws && headings.iter().any(|heading| heading.contains('%'));
        let unit = if in_percent { Number::read("1%")? } else { Number::ONE };
        let quantities = Quantity::all(headings);
        let (reading, mut bands) = best_reading(&quantities, unit);
        let mut is_read = vec![false; headings.len()];
        bands.iter().map(|band| band.at).chain(any).for_each(|at| is_read[at] = true);
        bands.sort_by_key(|band| (band.low, band.starts_after));
        let mut scale = Self {
            has_overlaps: bands.windows(2).any(|pair| pair[1].begins_by(pair[0].high)),
            has_units: quantities.iter().any(Quantity::has_unit),
            odd_one_out: is_read.iter().position(|is_read| !is_read),
            bands,
            reading,
            unit,
            any,
            are_throws,
        };
        if reading == Reading::Ranges && scale.is_better_as_steps(&quantities) {
            scale.reading = Reading::OpenSteps;
        }
        Some(scale).filter(|scale| !scale.bands.is_empty())
    }

    fn is_better_as_steps(&self, quantities: &[Quantity]) -> bool {
        let is_step = |band: &Band| quantities[band.at].step(self.unit).is_some();
        !self.are_throws
            && self.bands.iter().all(is_step)
            && self.bands.iter().map(|band| band.low).all_unique()
            && self.misfits().next().is_some()
    }

    pub fn odd_one_out(&self) -> Option<usize> {
        self.odd_one_out
    }

    /// Whether a heading has a word after its number, as `6 pdr` has, and so may be only a name.
    pub fn has_units(&self) -> bool {
        self.has_units
    }

    /// The number that a referee means by `8"`, `1,500` or, among odds, `14:5`.
    pub fn value_of(&self, typed: &str) -> Option<Number> {
        if self.reading == Reading::Odds {
            return quantity::typed_odds(typed).or_else(|| quantity::typed_number(typed));
        }
        quantity::typed_number(typed)?.times(self.unit)
    }

    pub fn find(&self, value: Number) -> Found {
        let begun = self.bands.partition_point(|band| band.begins_by(value));
        let (below, above) = (self.bands[..begun].last(), self.bands.get(begun));
        let holding = match self.reading {
            // Of `0-6` and `6-12`, or `up to 6` and `up to 12`, the first that is written.
            Reading::Ranges if self.has_overlaps => {
                let holding = self.bands[..begun].iter().filter(|band| band.reaches(value));
                holding.min_by_key(|band| band.at)
            }
            Reading::Ranges => below.filter(|band| band.reaches(value)),
            _ => below,
        };
        // A fraction between two ranges takes the higher.
        let is_just_above = |band: &&Band| {
            below.is_some() && value.plus(self.unit).is_some_and(|next| next > band.low)
        };
        if let Some(at) = holding.or(above.filter(is_just_above)).map(|band| band.at).or(self.any) {
            return Found::At(at);
        }
        match (below, above) {
            // A modifier can carry a d66 between 16 and 21.
            (Some(_), Some(above)) if self.are_throws => Found::At(above.at),
            _ if self.are_throws => Found::End(self.nearest(value, begun)),
            _ => Found::Outside(self.nearest(value, begun)),
        }
    }

    /// For a value that is past the first `begun` bands, and short of the rest.
    fn nearest(&self, value: Number, begun: usize) -> usize {
        let below = self.bands[..begun].iter().max_by_key(|band| band.high);
        match (below, self.bands.get(begun)) {
            (Some(below), Some(above)) if above.low.minus(value) < value.minus(below.high) => {
                above.at
            }
            (below, above) => below.or(above).map_or(0, |band| band.at),
        }
    }

    pub fn misfits(&self) -> impl Iterator<Item = Misfit> {
        self.bands.windows(2).filter_map(|pair| self.misfit(pair[0], pair[1]))
    }

    fn misfit(&self, lower: Band, upper: Band) -> Option<Misfit> {
        let misfit = |missing| Misfit { lower: lower.at, upper: upper.at, missing };
        if upper.begins_by(lower.high) {
            return Some(misfit(None));
        }
        let in_units = |end: Number| end.divided_by(self.unit)?.whole();
        let low = in_units(lower.high)?.checked_add(1)?;
        let high = in_units(upper.low)?.checked_sub(1)?;
        let may_skip = matches!(self.reading, Reading::Steps | Reading::Odds);
        (low <= high && !may_skip).then(|| misfit(Some(Span { low, high })))
    }
}

/// The reading that makes sense of the most headings.
fn best_reading(quantities: &[Quantity], unit: Number) -> (Reading, Vec<Band>) {
    let steps = quantities.iter().filter_map(|heading| heading.step(unit)).collect_vec();
    let odds = quantities.iter().filter_map(Quantity::odds).collect_vec();
    let ranges = quantities.iter().filter_map(|heading| heading.ranges(unit)).collect_vec();
    // Old board games write odds as 1-2, 1-1 and 2-1, which could also be ranges.
    let has_evens = quantities.iter().any(Quantity::is_evens);
    let beats_ranges = odds.len() > ranges.len() || (odds.len() == ranges.len() && has_evens);
    let are_single = steps.iter().all(Band::is_single);
    if beats_ranges && odds.len() >= steps.len() {
        (Reading::Odds, odds)
    } else if steps.len() > ranges.len() || (steps.len() == ranges.len() && are_single) {
        (Reading::Steps, steps.into_iter().map(Band::as_step).collect())
    } else {
        (Reading::Ranges, ranges.concat())
    }
}

fn position(headings: &[&str], name: &str) -> Option<usize> {
    headings.iter().position(|heading| fold(heading) == name)
}

/// The heading of that name; else the one that holds that quantity; else one called `any`.
pub fn find_typed(headings: &[&str], typed: &str) -> Option<Found> {
    let measured = || {
        let scale = Scale::of(headings, false)?;
        Some(scale.find(scale.value_of(typed)?))
    };
    let called = |name: &str| position(headings, name).map(Found::At);
    called(&fold(typed)).or_else(measured).or_else(|| called("any"))
}

/// Moves `by` places to the right among so many, and says whether an end stopped it short.
pub fn shift(from: usize, by: i64, places: usize) -> (usize, bool) {
    let wanted = (from as i64).saturating_add(by);
    let reached = wanted.clamp(0, places.saturating_sub(1) as i64);
    (reached as usize, reached != wanted)
}

#[cfg(test)]
mod tests {
    use super::Found::{At, Outside};
    use super::*;

    fn found(headings: &str, value: &str) -> Option<Found> {
        find_typed(&headings.split('|').collect_vec(), value)
    }

    #[test]
    fn a_value_takes_the_heading_that_holds_it() {
        for (headings, value, place) in [
            ("0-100|101-200|201-300", "20", At(0)),
            ("0-100|101-200|201-300", "100.5", At(1)),
            ("0-100|101-200|201-300", "301", Outside(2)),
            ("1-2|5-6", "3", Outside(0)),
            ("1-2|5-6", "4", Outside(1)),
            ("1-2|5-6|any", "3", At(2)),
            ("1-2|3-3|4-6", "5", At(2)),
            ("0-6|6-12", "6", At(0)),
            ("Up to 6|Up to 12|Up to 18", "7", At(1)),
            ("<6|<12|12+", "3", At(0)),
            ("under 6|6-12", "5.5", At(0)),
            ("Melee|0-6\"|7-12\"|13+", "8\"", At(2)),
            ("0-6 yds|7-12 yds.|13+ yds", "6.5 yds", At(1)),
            ("6 cm or less|7cm-12cm|13 or more cm", "12", At(1)),
            ("Up to 999 men|1,000-1,999 men|2,000+", "1,500", At(1)),
            ("0-25%|26-50%|51%+", "30", At(1)),
            ("0-25%|26-50%|51%+", "25%", At(0)),
            ("1|2|4|8|12+", "7", At(2)),
            ("1|2|4|8|12+", "40", At(4)),
            ("1|2|4|8|12+", "0", Outside(0)),
            ("1+|3+|5+", "4", At(1)),
            ("6|12|over 12", "12.5", At(2)),
            ("<0.5|0.5|2.5|over 2.5", "2.6", At(3)),
            ("½|1|1½|2", "1.7", At(2)),
            ("-2 or less|-1|0|+1", "-5", At(0)),
            ("5 or less|6 or more", "5.5", At(1)),
            ("-2/-1|0|+1/+2|+3/+4", "2", At(2)),
            ("-2/-1|0|+1/+2|+3/+4", "-1", At(0)),
            ("−1/−2|0/1|2/3", "1", At(1)),
            ("-1/0|+1/+2/+3|+4 or more", "3", At(1)),
            ("-4 to -3|-2 to -2|-1 to -1", "-2", At(1)),
            ("1:2|1:1|3:2|2:1|3:1", "14:5", At(3)),
            ("1:2|1:1|3:2|2:1|3:1", "9:6", At(2)),
            ("1:2|1:1|3:2|2:1|3:1", "1.4", At(1)),
            ("1:2|1:1|3:2|2:1|3:1", "5:11", Outside(0)),
            ("1:2|1:1|3:2|2:1|3:1", "5:0", At(4)),
            ("1:3 or less|1:2|1:1|2:1+", "1:9", At(0)),
            ("1-3|1-2|1-1|2-1", "5:9", At(1)),
            ("1/2|1/1|2/1", "5:4", At(1)),
            ("1 to 2|1 to 1", "5 to 4", At(1)),
            ("01:01:00|02:01:00", "5:2", At(1)),
            ("Foot|Horse", "HORSE", At(1)),
            ("Foot|Any", "guns", At(1)),
        ] {
            assert_eq!(found(headings, value), Some(place), "{value} among {headings}");
        }
    }

    #[test]
    fn a_value_of_another_sort_takes_none() {
        for (headings, value) in [("0-100|101-200", "2:1"), ("1:2|1:1", "0:0"), ("Foot|Horse", "2")]
        {
            assert_eq!(found(headings, value), None, "{value} among {headings}");
        }
    }

    #[test]
    fn a_shift_stops_at_the_ends() {
        let shifted = [-2, -1, 2, i64::MAX].map(|by| shift(1, by, 4));
        assert_eq!(shifted, [(0, true), (0, false), (3, false), (3, true)]);
    }
}
