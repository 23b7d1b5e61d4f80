//! Numbers as referees write them: `12,500`, `12"`, `1½`, `0.25`.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::text::{grouped, shorten};

/// A quantity that is never negative, held in exact millionths so that states compare equal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decimal(u64);

const UNIT: u64 = 1_000_000;

impl Decimal {
    pub const ZERO: Self = Self(0);

    /// `self × over ÷ under`, rounded up at the sixth place so that parts add up to the whole.
    pub fn scaled(self, over: impl Into<Self>, under: impl Into<Self>) -> Self {
        let product = u128::from(self.0) * u128::from(over.into().0);
        Self(u64::try_from(product.div_ceil(u128::from(under.into().0.max(1)))).unwrap_or(u64::MAX))
    }

    pub fn times(self, factor: impl Into<Self>) -> Self {
        self.scaled(factor, 1u32)
    }

    /// The nearest to a share of it, which is between 0 and 1.
    pub fn share(self, share: f64) -> Self {
        Self((self.0 as f64 * share).round() as u64)
    }

    pub fn round_up(self) -> u32 {
        u32::try_from(self.0.div_ceil(UNIT)).unwrap_or(u32::MAX)
    }

    pub fn whole(self) -> Option<u64> {
        self.0.is_multiple_of(UNIT).then_some(self.0 / UNIT)
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / UNIT as f64
    }

    /// The nearest hundredth, for answers that are read aloud.
    pub fn brief(self) -> Self {
        const STEP: u64 = UNIT / 100;
        Self(self.0.saturating_add(STEP / 2) / STEP * STEP)
    }

    fn from_f64(number: f64) -> Option<Self> {
        (0.0..=1e13).contains(&number).then(|| Self((number * UNIT as f64).round() as u64))
    }

    /// The number as a count of `noun`.
    pub fn count(self, noun: &str) -> Result<u32> {
        self.whole().and_then(|whole| u32::try_from(whole).ok()).ok_or_else(|| {
            error!("{noun} must be a whole number, not {self}").hint("round it as you see fit")
        })
    }
}

impl From<u32> for Decimal {
    fn from(whole: u32) -> Self {
        Self(u64::from(whole) * UNIT)
    }
}

impl From<u16> for Decimal {
    fn from(whole: u16) -> Self {
        u32::from(whole).into()
    }
}

impl Add for Decimal {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Stops at zero.
impl Sub for Decimal {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:06}", self.0 / UNIT, self.0 % UNIT);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// Whether a word is meant as a number, though it may be too large or negative.
pub fn is_number(word: &str) -> bool {
    read(word.strip_prefix(['-', '−']).unwrap_or(word)).is_some()
}

/// A decimal comma made a point: `2,5` and `1.200,5`, but not `1,200`.
pub fn with_decimal_point(word: &str) -> String {
    let is_grouped = word.rsplit_once(',').is_some_and(|(whole, it)| it.len() == 3 && whole != "0");
    match word.rfind(',') > word.rfind('.') && !is_grouped {
        true => word.replace('.', "").replace(',', "."),
        false => word.into(),
    }
}

fn read(word: &str) -> Option<f64> {
    let word = word.trim_start_matches('+').trim_end_matches(['"', '”', '″']);
    for (sign, part) in [('½', 0.5), ('¼', 0.25), ('¾', 0.75)] {
        match word.strip_suffix(sign) {
            Some("") => return Some(part),
            Some(whole) => return Some(digits(whole)? + part),
            None => {}
        }
    }
    if let Some((over, under)) = word.split_once('/') {
        return Some(digits(over)? / digits(under).filter(|&under| under > 0.0)?);
    }
    match word.split_once('.') {
        Some((whole, part)) if !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit()) => {
            let whole = if whole.is_empty() { 0.0 } else { digits(whole)? };
            Some(whole + format!("0.{part}").parse::<f64>().ok()?)
        }
        Some(_) => None,
        None => digits(word),
    }
}

/// Plain digits, or digits in groups of three.
fn digits(word: &str) -> Option<f64> {
    let mut groups = word.split([',', ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let is_digits = |group: &str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    let first = groups.next()?;
    let leads = first.len() <= 3 && !first.starts_with('0');
    let valid = is_digits(first) && groups.all(|next| leads && next.len() == 3 && is_digits(next));
    valid.then(|| word.replace(|c: char| !c.is_ascii_digit(), "").parse().ok())?
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let shown = shorten(word, 40);
        let Some(number) = read(word) else {
            return Err(if is_number(word) {
                error!("{shown} is less than nothing").hint("give 0 or more")
            } else {
                error!("{shown} is not a number").hint("write it in figures: 48, 1.5 or 12,500")
            });
        };
        Self::from_f64(number).filter(|&number| number <= limits::NUMBER.into()).ok_or_else(|| {
            error!("{shown} is too large").hint(format!("the limit is {}", grouped(limits::NUMBER)))
        })
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.whole() {
            Some(whole) => out.serialize_u64(whole),
            None => out.serialize_f64(self.to_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(from)?;
        Self::from_f64(number)
            .ok_or_else(|| de::Error::custom(format!("{number} is negative or too large")))
    }
}

/// 2, for "two". With a capital it may be part of a name, like Ninety Six.
pub fn spelt_number(word: &str) -> Option<u32> {
    const NUMBERS: &str = "one two three four five six seven eight nine ten eleven twelve";
    NUMBERS.split(' ').zip(1..).find(|(spelt, _)| *spelt == word).map(|(_, number)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let forms = ["12,500", "12\"", "1½", "1/4", ".5", "640.0", "1 200", "007"];
        let read = forms.map(|form| form.parse::<Decimal>().unwrap().to_string());
        assert_eq!(read, ["12500", "12", "1.5", "0.25", "0.5", "640", "1200", "7"]);
    }

    #[test]
    fn other_words_are_not_numbers() {
        for word in ["50th", "1,5", "0,500", "1.2.3", "1/0", "", "1e9", "NaN", "4,"] {
            assert!(!is_number(word), "{word}");
        }
        assert!("-1".parse::<Decimal>().is_err());
        assert!("99999999999999999999".parse::<Decimal>().is_err());
    }
}
