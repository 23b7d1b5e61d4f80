//! Which row or column of a chart a value takes.

use rustc_hash::FxHashMap;

use super::Cell;
use crate::base::text::fold;
use crate::dice::Span;
use crate::dice::notation::Roll;
use crate::rulebook::mistake::Mistake;
use crate::rulebook::program::{Number, Word, name_of};

#[derive(Debug)]
pub struct Headings {
    pub cells: Vec<Cell>,
    by_word: FxHashMap<Word, usize>,
    /// The one called `any`.
    any: Option<usize>,
    /// Rising. Empty unless every heading, apart from `any`, is a number, a ratio or a range.
    bands: Vec<Band>,
    /// Each is a single number or a ratio, and holds everything up to the next.
    are_steps: bool,
    /// The dice that they are totals of.
    dice: Option<Roll>,
}

/// The numbers that one heading holds.
#[derive(Debug, Clone, Copy)]
struct Band {
    low: Number,
    high: Number,
    /// As in `under 6`, which holds 5½.
    stops_short_of: Option<Number>,
    /// A range is written in whole ones of these.
    unit: Number,
    at: usize,
}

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

impl Headings {
    pub fn new(cells: Vec<Cell>, dice: Option<Roll>) -> Self {
        let mut by_word = FxHashMap::default();
        for (at, cell) in cells.iter().enumerate() {
            by_word.entry(cell.as_word()).or_insert(at);
        }
        // A heading like "Spears, Pikes" is that of each.
        for (at, cell) in cells.iter().enumerate().filter(|(_, it)| it.word.key().contains(',')) {
            for part in cell.word.parts() {
                by_word.entry(part).or_insert(at);
            }
        }
        let any = by_word.get(&Word::new("any")).copied();
        let texts = || {
            let others = cells.iter().enumerate().filter(|(at, _)| Some(*at) != any);
            others.map(|(at, cell)| (at, cell.word.text()))
        };
        let in_percent = dice.is_none() && texts().any(|(_, text)| text.contains('%'));
        let texts = || texts().map(|(at, text)| (at, measure(text)));
        let unit = if in_percent { Number::read("1%") } else { None }.unwrap_or(Number::ONE);
        let are_odds = texts().any(|(_, text)| text.contains(':') || text == "1-1");
        let steps: Option<Vec<Band>> = (texts())
            .map(|(at, text)| {
                let low = if are_odds { odds(&text)? } else { single(&text)?.times(unit)? };
                Some(Band { low, high: low, stops_short_of: None, unit, at })
            })
            .collect();
        let are_steps = steps.is_some();
        let ranges = || -> Option<Vec<Band>> {
            let each = texts().map(|(at, text)| ranges(&text, unit, at));
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        };
        let mut bands = steps.or_else(ranges).unwrap_or_default();
        bands.sort_by_key(|band| band.low);
        Self { cells, by_word, any, bands, are_steps, dice }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn text(&self, at: usize) -> &str {
        self.cells[at].word.text()
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.cells.iter().map(Cell::as_word)
    }

    pub fn are_numbers(&self) -> bool {
        !self.bands.is_empty()
    }

    /// The one that a formula calls by this name.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| name_of(cell.word.text()) == name)
    }

    /// The one that is this very word.
    pub fn position(&self, word: &Word) -> Option<usize> {
        self.by_word.get(word).copied()
    }

    pub fn of_word(&self, word: &Word) -> Option<usize> {
        self.position(word).or(self.any)
    }

    /// There must be numbers among them.
    pub fn of_number(&self, value: Number) -> Found {
        let (first, last) = (self.bands[0], self.bands[self.bands.len() - 1]);
        let band = if self.are_steps {
            self.bands[..self.bands.partition_point(|band| band.low <= value)].last()
        } else {
            let is_below = |band: &Band| match band.stops_short_of {
                Some(limit) => limit <= value,
                None => band.high < value,
            };
            self.bands.get(self.bands.partition_point(is_below)).filter(|_| value >= first.low)
        };
        let end = if value < first.low { first.at } else { last.at };
        match (band.map(|band| band.at).or(self.any), &self.dice) {
            (Some(at), _) => Found::At(at),
            (None, Some(_)) => Found::End(end),
            (None, None) => Found::Outside(end),
        }
    }

    /// The heading that stops these from being read by number, when others would do.
    pub fn odd_one_out(&self) -> Option<&Cell> {
        let is_number = |cell: &&Cell| {
            let text = measure(cell.word.text());
            single(&text).or_else(|| odds(&text)).is_some() || Span::list(&text).is_ok()
        };
        let odd = self.cells.iter().find(|cell| !is_number(cell));
        odd.filter(|_| self.cells.iter().any(|cell| is_number(&cell)))
    }

    /// Headings that are the same word.
    pub fn repeats(&self, line: &str) -> Vec<Mistake> {
        let again = self.cells.iter().enumerate();
        // Columns with no heading are only remarks.
        let again = again.filter(|(_, cell)| !cell.word.text().is_empty());
        let again = again.filter(|(at, cell)| self.position(&cell.as_word()) != Some(*at));
        let mistake = |(_, cell): (usize, &Cell)| {
            let what = format!("there are two {line}s called {}", cell.as_word());
            Mistake::new(cell.place, what, "take one out, or give it another name")
        };
        again.map(mistake).collect()
    }

    pub fn gaps_and_overlaps(&self, line: &str) -> Vec<Mistake> {
        let pairs = self.bands.windows(2);
        pairs.filter_map(|pair| self.between(pair[0], pair[1], line)).collect()
    }

    fn between(&self, lower: Band, upper: Band, line: &str) -> Option<Mistake> {
        let (this, that) = (self.text(lower.at), self.text(upper.at));
        let place = self.cells[upper.at].place;
        if upper.low <= lower.high {
            let what = format!("the {line}s {this} and {that} overlap");
            let way_out = format!("let each number be in one {line} only, as in 0-6 and 7-12");
            return Some(Mistake::new(place, what, way_out));
        }
        let in_units = |end: Number| end.divided_by(upper.unit)?.whole();
        let (low, high) = (in_units(lower.high)? + 1, in_units(upper.low)? - 1);
        // Nothing between 16 and 21 comes up on a d66, so nothing there is missing.
        let is_hole = || {
            let totals = self.dice.iter().find(|dice| dice.to_string().contains("66"));
            totals.is_some_and(|dice| !dice.totals().iter().any(|it| (low..=high).contains(it)))
        };
        if self.are_steps || self.any.is_some() || low > high || is_hole() {
            return None;
        }
        let what = format!("no {line} has {}", Span { low, high });
        Some(Mistake::new(place, what, format!("widen {this} or {that}, or add a {line} between")))
    }
}

/// A heading less its units: `0-6"` and `0-6 cm` are `0-6`.
fn measure(heading: &str) -> String {
    const UNITS: [&str; 10] =
        ["inches", "inch", "in", "cm", "mm", "hexes", "hex", "yards", "paces", "miles"];
    let text = fold(&heading.replace(['"', '”', '″', '%'], ""));
    let bare = UNITS.iter().find_map(|unit| text.strip_suffix(unit));
    let text = bare.unwrap_or(&text).trim();
    // `1,000` is a thousand, but `9,10` is a list.
    let mut pieces = text.split(',');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |whole, piece| {
        let is_thousands = piece.bytes().take_while(u8::is_ascii_digit).count() == 3;
        whole + if is_thousands { "" } else { "," } + piece
    })
}

fn single(text: &str) -> Option<Number> {
    if text == "00" { Some(100i64.into()) } else { Number::read_exactly(&text.replace('⁄', "/")) }
}

/// The least that a heading like `3:2`, `6:1+` or `1:3 or less` takes.
fn odds(text: &str) -> Option<Number> {
    let marked = |before: &[&str], after: &[&str]| {
        let begun = before.iter().find_map(|mark| text.strip_prefix(mark));
        begun.or_else(|| after.iter().find_map(|mark| text.strip_suffix(mark)))
    };
    let lowest = marked(&["<=", "<", "≤"], &["or less", "or worse", "or lower"]);
    let highest = marked(&[">=", "≥"], &["+", "or more", "or better", "or higher"]);
    let (ours, theirs) = lowest.or(highest).unwrap_or(text).split_once([':', '-'])?;
    let ratio = Number::read(ours)?.divided_by(Number::read(theirs)?)?;
    Some(if lowest.is_some() { Number::LEAST } else { ratio })
}

fn ranges(text: &str, unit: Number, at: usize) -> Option<Vec<Band>> {
    let end = |end: i64| match end {
        i64::MAX => Some(Number::ENDLESS),
        i64::MIN => Some(Number::LEAST),
        _ => Number::from(end).times(unit),
    };
    let stops_short = ["under", "below", "less than", "<"].iter().any(|it| text.starts_with(it))
        && !text.starts_with("<=");
    let band = |Span { low, high }| {
        let stops_short_of = if stops_short { end(high.saturating_add(1)) } else { None };
        Some(Band { low: end(low)?, high: end(high)?, stops_short_of, unit, at })
    };
    Span::list(text).ok()?.into_iter().map(band).collect()
}

#[cfg(test)]
mod tests {
    use super::Found::{At, End, Outside};
    use super::*;

    fn headings(dice: &str, texts: &str) -> Headings {
        let cells = texts.split('|').map(|text| Cell::new(text, Default::default()));
        Headings::new(cells.collect(), dice.parse().ok())
    }

    #[test]
    fn a_number_takes_the_heading_that_holds_it() {
        for (dice, texts, value, found) in [
            ("", "0-6\"|7-12\"", "6.5", At(1)),
            ("", "0-6|7-12", "12.5", Outside(1)),
            ("", "1-6|7-12", "0.5", Outside(0)),
            ("", "under 6|6-12|over 12", "5.5", At(0)),
            ("", "under 6|6-12|over 12", "12.5", At(2)),
            ("", "-1 or less|0|1 or more", "0.5", At(2)),
            ("", "10|5|20", "19", At(0)),
            ("", "10|5|20", "99", At(2)),
            ("", "10|5|20", "4", Outside(1)),
            ("", "1:3|1:2|3:2|2:1+", "1/3", At(0)),
            ("", "1:3|1:2|3:2|2:1+", "1.99", At(2)),
            ("", "1:3 or less|1:2", "1/9", At(0)),
            ("", "1-2|1-1|2-1", "1.5", At(1)),
            ("", "0-25%|26-50%|51%+", "1/3", At(1)),
            ("", "1-2|any", "7", At(1)),
            ("d100", "01-25%|26-00", "25", At(0)),
            ("d6", "1-3|4-6", "7", End(1)),
            ("d6", "1|2|3", "0", End(0)),
        ] {
            let value = Number::read_exactly(value).unwrap();
            assert_eq!(headings(dice, texts).of_number(value), found, "{value} among {texts}");
        }
    }

    #[test]
    fn gaps_and_overlaps_are_found() {
        let flaws = |dice, texts| -> Vec<String> {
            headings(dice, texts).gaps_and_overlaps("row").into_iter().map(|it| it.what).collect()
        };
        assert_eq!(flaws("", "1-3|5-6"), ["no row has 4"]);
        assert_eq!(flaws("", "0-6|6-12"), ["the rows 0-6 and 6-12 overlap"]);
        assert_eq!(flaws("", "1|2|2"), ["the rows 2 and 2 overlap"]);
        assert!(flaws("", "1|5|10").is_empty() && flaws("d66", "11-16|21-66").is_empty());
    }
}
