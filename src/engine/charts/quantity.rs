//! The numbers that one heading may stand for: `0-6 yds`, `12+`, `3:2`, `-2/-1`.

use itertools::Itertools;

use crate::base::fraction::{Number, is_fraction};
use crate::base::text::fold;
use crate::dice::Span;

const UNDER: [&str; 4] = ["<", "under", "below", "less than"];
const OVER: [&str; 4] = [">", "over", "above", "more than"];
/// Words after a number that are no unit.
const JOINING: [&str; 5] = ["to", "through", "thru", "or", "and"];

/// Numbers that a heading holds.
#[derive(Debug, Clone, Copy)]
pub struct Band {
    pub low: Number,
    pub high: Number,
    /// As in `over 12`, which holds 12½.
    pub starts_after: Option<Number>,
    /// As in `under 6`, which holds 5½.
    stops_short_of: Option<Number>,
    /// The heading's place among them all.
    pub at: usize,
}

impl Band {
    pub fn begins_by(&self, value: Number) -> bool {
        self.starts_after.map_or(self.low <= value, |limit| limit < value)
    }

    pub fn reaches(&self, value: Number) -> bool {
        self.stops_short_of.map_or(value <= self.high, |limit| value < limit)
    }

    pub fn is_single(&self) -> bool {
        self.low == self.high
    }

    /// A step holds everything up to the next, so only its start counts.
    pub fn as_step(self) -> Self {
        Self { high: self.low, ..self }
    }
}

/// A heading, made ready to be read in each of the ways that headings can be.
pub struct Quantity {
    /// As it stands, and then less whatever may be a unit.
    forms: Vec<String>,
    at: usize,
}

impl Quantity {
    pub fn all(headings: &[&str]) -> Vec<Self> {
        let texts = headings.iter().map(|heading| simplified(heading)).collect_vec();
        // Beside `-2/-1`, even `0/1` is two numbers.
        let has_pairs = texts.iter().any(|text| is_signed_pair(text));
        let quantity = |(at, text): (usize, String)| {
            Self::new(if has_pairs { text.replace('/', ",") } else { text }, at)
        };
        texts.into_iter().enumerate().map(quantity).collect()
    }

    fn new(text: String, at: usize) -> Self {
        let less_last_word = text.trim_end_matches(is_of_unit).trim_end().to_owned();
        let less_units = without_units(&text);
        Self { forms: [text, less_units, less_last_word].into_iter().dedup().collect(), at }
    }

    fn read<T>(&self, reader: impl Fn(&str) -> Option<T>) -> Option<T> {
        self.forms.iter().find_map(|form| reader(form))
    }

    pub fn has_unit(&self) -> bool {
        self.forms.len() > 1 && Span::list(&self.forms[0]).is_err()
    }

    pub fn is_evens(&self) -> bool {
        self.forms.iter().any(|form| ["1-1", "1 - 1", "1 to 1"].contains(&form.as_str()))
    }

    /// `4`, `1½`, `12+` or `under 2.5`.
    pub fn step(&self, unit: Number) -> Option<Band> {
        self.read(|text| self.open_ended(text, |figure| number(figure)?.times(unit)))
    }

    /// `3:2`, `6:1+` or `1:3 or less`.
    pub fn odds(&self) -> Option<Band> {
        let ratio = |text: &str| sides(text).and_then(|(ours, theirs)| ours.divided_by(theirs));
        self.read(|text| self.open_ended(text, ratio)).map(Band::as_step)
    }

    /// `1-3`, `7+` or `2, 4-6`, in whole ones of `unit`.
    pub fn ranges(&self, unit: Number) -> Option<Vec<Band>> {
        let end = |end: i64| match end {
            i64::MAX => Some(Number::ENDLESS),
            i64::MIN => Some(Number::LEAST),
            _ => Number::from(end).times(unit),
        };
        let band = |text: &str, Span { low, high }| {
            let is_marked =
                |marks| after_any(text, marks).is_some_and(|rest| !rest.starts_with('='));
            Some(Band {
                low: end(low)?,
                high: end(high)?,
                starts_after: end(low.saturating_sub(1))
                    .filter(|_| high == i64::MAX && is_marked(&OVER)),
                stops_short_of: end(high.saturating_add(1))
                    .filter(|_| low == i64::MIN && is_marked(&UNDER)),
                at: self.at,
            })
        };
        self.read(|text| Span::list(text).ok()?.into_iter().map(|span| band(text, span)).collect())
    }

    /// One figure, with any words that leave it open above or below.
    fn open_ended(&self, text: &str, figure: impl Fn(&str) -> Option<Number>) -> Option<Band> {
        let band =
            |low, high| Band { low, high, starts_after: None, stops_short_of: None, at: self.at };
        let before_any = |marks: &[&str]| marks.iter().find_map(|mark| text.strip_suffix(mark));
        let at_most = after_any(text, &["<=", "≤"])
            .or(after_any(text, &UNDER))
            .or(before_any(&["or less", "or worse", "or lower"]));
        let at_least = after_any(text, &[">=", "≥"]).or(before_any(&[
            "+",
            "or more",
            "or better",
            "or higher",
        ]));
        if let Some(high) = at_most {
            Some(band(Number::LEAST, figure(high)?))
        } else if let Some(low) = at_least {
            Some(band(figure(low)?, Number::ENDLESS))
        } else if let Some(low) = after_any(text, &OVER) {
            figure(low).map(|low| Band { starts_after: Some(low), ..band(low, Number::ENDLESS) })
        } else {
            figure(text).map(|only| band(only, only))
        }
    }
}

pub fn typed_number(typed: &str) -> Option<Number> {
    Quantity::new(simplified(typed), 0).read(number)
}

/// Odds against nothing at all are the best that there are.
pub fn typed_odds(typed: &str) -> Option<Number> {
    let (ours, theirs) = sides(&simplified(typed))?;
    if theirs == Number::ZERO { ours.times(Number::ENDLESS) } else { ours.divided_by(theirs) }
}

fn after_any<'a>(text: &'a str, marks: &[&str]) -> Option<&'a str> {
    marks.iter().find_map(|mark| text.strip_prefix(mark))
}

fn number(text: &str) -> Option<Number> {
    if text == "00" { Some(100i64.into()) } else { Number::read_exactly(text) }
}

fn sides(odds: &str) -> Option<(Number, Number)> {
    // A spreadsheet takes 2:1 for a time of day, and saves it as 02:01:00.
    let odds = odds.strip_suffix(":00").filter(|rest| rest.contains(':')).unwrap_or(odds);
    let (ours, theirs) = [":", "/", "-", " to "].iter().find_map(|sign| odds.split_once(sign))?;
    let side = |text| Number::read(text).filter(|side| *side >= Number::ZERO);
    side(ours).zip(side(theirs))
}

/// `-2/-1`, `+1/+2` and `-1/0` can be neither fractions nor odds.
fn is_signed_pair(text: &str) -> bool {
    let Some((first, second)) = text.split_once('/') else { return false };
    let is_signed = |part: &str| part.trim().starts_with(['+', '-']);
    Span::list(&text.replace('/', ",")).is_ok()
        && (is_signed(second) || (is_signed(first) && second.trim() == "0"))
}

/// In small letters, without inch marks, per cent signs or the commas of thousands.
fn simplified(heading: &str) -> String {
    let mut text = String::new();
    for letter in heading.chars().filter(|letter| !"\"”″%".contains(*letter)) {
        match letter {
            '⁄' => text.push('/'),
            // Folding would make 11/2 of 1½.
            _ if is_fraction(letter) => text.push(letter),
            _ => text += &fold(letter.encode_utf8(&mut [0; 4])),
        }
    }
    // `1,000` is a thousand, but `9,10` is a list.
    let mut pieces = text.trim().split(',');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |whole, piece| {
        let is_thousands = piece.bytes().take_while(u8::is_ascii_digit).count() == 3;
        whole + if is_thousands { "" } else { "," } + piece
    })
}

fn is_of_unit(letter: char) -> bool {
    letter.is_alphabetic() || "′'.".contains(letter)
}

/// Less the word after each number: `6 cm or less` is `6 or less`, and `2d6` stays as it is.
fn without_units(text: &str) -> String {
    let mut bare = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(|letter| letter != '.' && is_of_unit(letter)) {
        let (before, from) = rest.split_at(start);
        let after = from.trim_start_matches(is_of_unit);
        let word = &from[..from.len() - after.len()];
        let is_unit = before.trim_end_matches([' ', '+']).ends_with(char::is_numeric)
            && !JOINING.contains(&word)
            && !after.trim_start().starts_with(char::is_numeric);
        bare.extend(if is_unit { [before.trim_end(), ""] } else { [before, word] });
        rest = after;
    }
    bare + rest
}
