//! Which row or column of a chart a value takes.

use rustc_hash::FxHashMap;

use super::Cell;
use crate::dice::Span;
use crate::dice::notation::Roll;
use crate::engine::charts::headings::{Found, Misfit, Scale};
use crate::rulebook::mistake::Mistake;
use crate::rulebook::program::{Number, Word, name_of};

#[derive(Debug)]
pub struct Headings {
    pub cells: Vec<Cell>,
    by_word: FxHashMap<Word, usize>,
    /// The one called `any`.
    any: Option<usize>,
    /// Of those that are numbers, ratios or ranges.
    scale: Option<Scale>,
    /// The dice that they are totals of.
    dice: Option<Roll>,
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
        let texts: Vec<&str> = cells.iter().map(|cell| cell.word.text()).collect();
        let scale = Scale::of(&texts, dice.is_some());
        Self { cells, by_word, any, scale, dice }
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

    /// A rule may read them by number only if all are on the scale, apart from `any`.
    fn whole_scale(&self) -> Option<&Scale> {
        self.scale.as_ref().filter(|scale| scale.odd_one_out().is_none())
    }

    pub fn are_throws(&self) -> bool {
        self.dice.is_some() && self.are_numbers()
    }

    /// How many dice they are totals of, if they are headed by plain dice.
    pub fn dice_thrown(&self) -> Option<u32> {
        Some(self.dice.as_ref()?.bare()?.count())
    }

    pub fn are_numbers(&self) -> bool {
        self.whole_scale().is_some()
    }

    /// Whether they can be nothing else, as `6 pdr` and `1/95` can be names.
    pub fn are_bare_numbers(&self) -> bool {
        self.whole_scale().is_some_and(|scale| !scale.has_units())
            && !self.cells.iter().any(|cell| cell.word.text().contains('/'))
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
        self.scale.as_ref().map_or(Found::Outside(0), |scale| scale.find(value))
    }

    /// The heading that stops these from being read by number, when others would do.
    pub fn odd_one_out(&self) -> Option<&Cell> {
        self.cells.get(self.scale.as_ref()?.odd_one_out()?)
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
        let misfits = self.whole_scale().into_iter().flat_map(Scale::misfits);
        misfits.filter_map(|misfit| self.mistake(misfit, line)).collect()
    }

    fn mistake(&self, misfit: Misfit, line: &str) -> Option<Mistake> {
        let (this, that) = (self.text(misfit.lower), self.text(misfit.upper));
        let place = self.cells[misfit.upper].place;
        let Some(missing) = misfit.missing else {
            let what = format!("the {line}s {this} and {that} overlap");
            let way_out = format!("let each number be in one {line} only, as in 0-6 and 7-12");
            return Some(Mistake::new(place, what, way_out));
        };
        if self.any.is_some() || self.is_never_thrown(missing) {
            return None;
        }
        let what = format!("no {line} has {missing}");
        let way_out = match misfit.lower == misfit.upper {
            true => format!("{this} is those numbers alone; for a range, put `to` between them"),
            false => format!("widen {this} or {that}, or add a {line} between"),
        };
        Some(Mistake::new(place, what, way_out))
    }

    /// Nothing between 16 and 21 comes up on a d66, so nothing there is missing.
    fn is_never_thrown(&self, totals: Span) -> bool {
        let digits = self.dice.as_ref().filter(|dice| dice.to_string().contains("66"));
        digits.is_some_and(|dice| !dice.totals().iter().any(|&total| totals.contains(total)))
    }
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
            ("", "1-2|5-6|any", "3", At(2)),
            ("", "0-6 yds|7-12 yds", "6.5", At(1)),
            ("", "-2/-1|0|+1/+2", "2", At(2)),
            ("d66", "11-16|21-66", "17", At(1)),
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
        assert_eq!(flaws("", "1|2|4+"), ["no row has 3"]);
        assert!(flaws("", "1|5|10").is_empty() && flaws("d66", "11-16|21-66").is_empty());
    }
}
