//! Exact arithmetic: `7 / 2` is three and a half.

use std::cmp::Ordering;
use std::fmt;

use num_rational::Ratio;

use crate::base::text::fold;

/// A fraction in its lowest terms. With nothing under the line it is endless, as the score `none`
/// is, which no throw reaches whatever is added to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Number {
    over: i64,
    under: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    Up,
    Down,
}

impl From<i64> for Number {
    fn from(whole: i64) -> Self {
        Self { over: whole, under: 1 }
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        i64::try_from(count).unwrap_or(i64::MAX).into()
    }
}

/// Each operation gives nothing if its result has no meaning, or does not fit in 64 bits.
impl Number {
    pub const ZERO: Self = Self { over: 0, under: 1 };
    pub const ONE: Self = Self { over: 1, under: 1 };
    pub const ENDLESS: Self = Self { over: 1, under: 0 };
    pub const LEAST: Self = Self { over: -1, under: 0 };

    pub fn whole(self) -> Option<i64> {
        (self.under == 1).then_some(self.over)
    }

    pub fn is_endless(self) -> bool {
        self.under == 0
    }

    pub fn to_f64(self) -> f64 {
        self.over as f64 / self.under as f64
    }

    /// Nothing, if it is endless.
    pub fn ratio(self) -> Option<Ratio<i64>> {
        (!self.is_endless()).then(|| Ratio::new_raw(self.over, self.under))
    }

    /// Twice as wide, so that no one operation can overflow.
    fn wide(self) -> Ratio<i128> {
        Ratio::new_raw(self.over.into(), self.under.into())
    }

    fn narrow(ratio: Ratio<i128>) -> Option<Self> {
        let (over, under) = ratio.into_raw();
        Some(Self { over: over.try_into().ok()?, under: under.try_into().ok()? })
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        match (self.under, other.under) {
            (1, 1) => self.over.checked_add(other.over).map(Self::from),
            (0, 0) => (self == other).then_some(self),
            (0, _) => Some(self),
            (_, 0) => Some(other),
            _ => Self::narrow(self.wide() + other.wide()),
        }
    }

    pub fn negated(self) -> Option<Self> {
        Some(Self { over: self.over.checked_neg()?, ..self })
    }

    pub fn minus(self, other: Self) -> Option<Self> {
        self.plus(other.negated()?)
    }

    pub fn times(self, other: Self) -> Option<Self> {
        match (self.under, other.under) {
            (1, 1) => self.over.checked_mul(other.over).map(Self::from),
            (0, _) | (_, 0) => {
                let over = self.over.signum() * other.over.signum();
                (over != 0).then_some(Self { over, under: 0 })
            }
            _ => Self::narrow(self.wide() * other.wide()),
        }
    }

    pub fn divided_by(self, other: Self) -> Option<Self> {
        let under = other.over.checked_abs().filter(|&under| under != 0)?;
        let over = other.under * other.over.signum();
        self.times(if over == 0 { Self::ZERO } else { Self { over, under } })
    }

    /// It has the sign of the divisor, as in a spreadsheet.
    pub fn modulo(self, other: Self) -> Option<Self> {
        let times = self.divided_by(other).filter(|times| !times.is_endless())?;
        self.minus(other.times(Self::narrow(times.wide().floor())?)?)
    }

    /// Up is away from nought and down is towards it, as in a spreadsheet.
    pub fn rounded(self, way: Rounding, places: i64) -> Option<Self> {
        if self.is_endless() {
            return Some(self);
        }
        let power = Self::from(10i64.checked_pow(places.unsigned_abs().try_into().ok()?)?);
        let scale = if places < 0 { Self::ONE.divided_by(power)? } else { power };
        let scaled = self.times(scale)?.wide();
        let whole = match way {
            Rounding::Nearest => scaled.round(),
            Rounding::Down => scaled.trunc(),
            Rounding::Up if self.over < 0 => scaled.floor(),
            Rounding::Up => scaled.ceil(),
        };
        Self::narrow(whole)?.divided_by(scale)
    }

    /// Reads `2`, `-1.5`, `+1`, `1,200`, `1½`, `25%` or `12"`.
    pub fn read(text: &str) -> Option<Self> {
        let text = text.trim().trim_end_matches(['"', '”', '″']);
        if let Some(hundredths) = text.strip_suffix('%') {
            return Self::signed(hundredths.trim_end())?.divided_by(100i64.into());
        }
        Self::signed(text)
    }

    fn signed(text: &str) -> Option<Self> {
        match text.strip_prefix(['-', '−', '–']) {
            Some(size) => Self::unsigned(size.trim_start())?.negated(),
            None => Self::unsigned(text.strip_prefix('+').unwrap_or(text).trim_start()),
        }
    }

    fn unsigned(text: &str) -> Option<Self> {
        if let Some((at, sign)) = text.char_indices().last().filter(|(_, it)| is_fraction(*it)) {
            let spelt = fold(&sign.to_string());
            let (over, under) = spelt.split_once('⁄')?;
            let whole = if at == 0 { Self::ZERO } else { digits(text[..at].trim_end())? };
            return whole.plus(digits(over)?.divided_by(digits(under)?)?);
        }
        let Some((whole, part)) = text.split_once('.') else { return digits(text) };
        let scale = 10i64.checked_pow(part.len().try_into().ok()?)?;
        let whole = if whole.is_empty() { Self::ZERO } else { digits(whole)? };
        whole.plus(digits(part)?.divided_by(scale.into())?)
    }

    /// As `7/3`, which loses nothing.
    pub fn exactly(self) -> String {
        self.whole().map_or_else(|| format!("{}/{}", self.over, self.under), |it| it.to_string())
    }

    /// Reads what [`Self::read`] does, and `7/3`.
    pub fn read_exactly(text: &str) -> Option<Self> {
        match text.split_once('/') {
            Some((over, under)) => Self::read(over)?.divided_by(Self::read(under)?),
            None => Self::read(text),
        }
    }
}

/// `½`, `⅓` and their like.
pub fn is_fraction(letter: char) -> bool {
    matches!(letter, '¼'..='¾' | '⅐'..='⅞')
}

/// Plain digits, or digits in groups of three.
fn digits(text: &str) -> Option<Number> {
    let mut groups = text.split(',');
    let first = groups.next()?;
    let is_grouped = groups.all(|group| group.len() == 3 && (1..=3).contains(&first.len()));
    let text = text.replace(',', "");
    let is_plain = is_grouped && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse::<i64>().ok().filter(|_| is_plain).map(Number::from)
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.under == other.under {
            return self.over.cmp(&other.over);
        }
        let across = |one: &Self, two: &Self| i128::from(one.over) * i128::from(two.under);
        across(self, other).cmp(&across(other, self))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.under {
            0 => f.write_str("none"),
            1 => self.over.fmt(f),
            _ => {
                let places = format!("{:.3}", self.to_f64());
                f.write_str(places.trim_end_matches('0').trim_end_matches('.'))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::read_exactly(text).unwrap()
    }

    #[test]
    fn numbers_are_read_as_charts_write_them() {
        let read = ["+1", "−2", "12\"", "½", "1⅓", "25%", "1,200", ".5", "0.10"].map(number);
        assert_eq!(read, ["1", "-2", "12", "1/2", "4/3", "1/4", "1200", "1/2", "1/10"].map(number));
        for word in ["1/2", "", "-", "1,2", "4+", "1.", "1e3", "99999999999999999999"] {
            assert_eq!(Number::read(word), None, "{word}");
        }
    }

    #[test]
    fn rounding_and_remainders_are_a_spreadsheets() {
        let ways = [Rounding::Nearest, Rounding::Up, Rounding::Down];
        let rounded = |text, places| ways.map(|way| number(text).rounded(way, places).unwrap());
        assert_eq!(rounded("2.5", 0), ["3", "3", "2"].map(number));
        assert_eq!(rounded("-2.4", 0), ["-2", "-3", "-2"].map(number));
        assert_eq!(rounded("1/3", 1), ["0.3", "0.4", "0.3"].map(number));
        assert_eq!(rounded("149", -2), ["100", "200", "100"].map(number));
        assert_eq!(number("-7").modulo(number("3")), Some(number("2")));
        assert_eq!(number("7").modulo(number("-3")), Some(number("-2")));
        assert_eq!(number("7").modulo(Number::ZERO), None);
    }

    #[test]
    fn nothing_reaches_an_endless_score() {
        let need = Number::ENDLESS.minus(number("1000")).unwrap();
        assert!(Number::from(i64::MAX) < need);
        assert!(number("6").minus(need).unwrap() < Number::from(i64::MIN));
    }
}
