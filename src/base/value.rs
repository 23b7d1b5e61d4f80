//! The values that answers and records are made of.

use std::fmt;

use num_rational::Ratio;
use serde::{Serialize, Serializer};

use crate::base::calendar::Date;
use crate::base::coordinate::Coordinate;
use crate::base::number::Decimal;
use crate::base::text::{Text, join};

/// More rows than this that are 0 are not worth reading out.
const FEW_NOUGHTS: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Whole(i64),
    Decimal(Decimal),
    Coordinate(Coordinate),
    /// A rulebook's number that need not be whole. It may be negative, and is exact.
    Fraction(Fraction),
    Text(Text),
    Date(Date),
    List(Vec<Value>),
    /// A value for each row of some chart.
    Rows(Values),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(pub Ratio<i64>);

impl Fraction {
    pub fn to_f64(self) -> f64 {
        *self.0.numer() as f64 / *self.0.denom() as f64
    }
}

impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0.is_integer() {
            out.serialize_i64(*self.0.numer())
        } else {
            out.serialize_f64(self.to_f64())
        }
    }
}

/// Named values, in the order they are shown.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Values(pub Vec<(Text, Value)>);

impl Values {
    pub fn with(mut self, name: impl Into<Text>, value: impl Into<Value>) -> Self {
        self.0.push((name.into(), value.into()));
        self
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    /// Adds more, each in the place of any that has its name.
    pub fn overlay(&mut self, more: Self) {
        self.0.retain(|(name, _)| more.get(name).is_none());
        self.0.extend(more.0);
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Whole(whole) => Some(*whole as f64),
            Self::Decimal(decimal) => Some(decimal.to_f64()),
            Self::Coordinate(coordinate) => Some(coordinate.to_f64()),
            Self::Fraction(fraction) => Some(fraction.to_f64()),
            _ => None,
        }
    }

    /// The value as it is said at the table, rather than in JSON.
    pub fn spoken(&self) -> String {
        match self {
            Self::Flag(true) => "yes".into(),
            Self::Flag(false) => "no".into(),
            Self::Date(date) => date.spoken(),
            // A third is neither 0.333 nor worth sixteen places.
            Self::Fraction(Fraction(exact)) if 10_000 % exact.denom() != 0 => {
                format!("{}/{}", exact.numer(), exact.denom())
            }
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Whole(whole) => whole.fmt(f),
            Self::Decimal(decimal) => decimal.fmt(f),
            Self::Coordinate(coordinate) => coordinate.fmt(f),
            Self::Fraction(fraction) => fraction.to_f64().fmt(f),
            Self::Rows(rows) => {
                let row = |(row, value): &(Text, Value)| {
                    format!("{} {}", row.replace('_', "-"), value.spoken())
                };
                let is_nought = |(_, value): &&(Text, Value)| *value == Value::from(0i64);
                if rows.0.iter().filter(is_nought).count() <= FEW_NOUGHTS {
                    return join(rows.0.iter().map(row), ", ").fmt(f);
                }
                let others = Vec::from_iter(rows.0.iter().filter(|it| !is_nought(it)).map(row));
                let rest = if others.is_empty() { "all 0" } else { "the rest 0" };
                join(others.into_iter().chain([rest.into()]), ", ").fmt(f)
            }
            Self::Text(text) => text.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::List(values) if values.is_empty() => "none".fmt(f),
            Self::List(values) => join(values, ", ").fmt(f),
        }
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
value_from!(bool => Flag, i64 => Whole, i32 => Whole, u32 => Whole, Decimal => Decimal);
value_from!(&'static str => Text, String => Text, Text => Text, Date => Date, Coordinate => Coordinate);

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Whole(i64::try_from(count).unwrap_or(i64::MAX))
    }
}

impl From<u64> for Value {
    fn from(count: u64) -> Self {
        Self::Whole(i64::try_from(count).unwrap_or(i64::MAX))
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(values: Vec<T>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }
}
