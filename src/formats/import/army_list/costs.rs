//! What something costs, in each of a game's currencies.

use std::collections::BTreeMap;
use std::fmt;

use crate::base::text::{list, shorten};
use crate::formats::import::cell;

/// Sums of fractions of a point are not exact.
const TOLERANCE: f64 = 0.001;

#[derive(Clone, Default)]
pub struct Costs(BTreeMap<String, f64>);

impl Costs {
    pub fn points(points: u32) -> Self {
        Self::from_iter([("pts", f64::from(points))])
    }

    /// Those that are not nought.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        let all = self.0.iter().map(|(currency, amount)| (currency.as_str(), *amount));
        all.filter(|(_, amount)| amount.abs() > TOLERANCE)
    }

    pub fn is_free(&self) -> bool {
        self.iter().next().is_none()
    }

    /// A total need not count every currency.
    pub fn comes_to(&self, total: &Self) -> bool {
        let sum = |currency| self.0.get(currency).copied().unwrap_or_default();
        total.iter().all(|(currency, amount)| (sum(currency) - amount).abs() <= TOLERANCE)
    }
}

impl<S: Into<String>> FromIterator<(S, f64)> for Costs {
    fn from_iter<I: IntoIterator<Item = (S, f64)>>(costs: I) -> Self {
        let mut sums = BTreeMap::new();
        for (currency, amount) in costs {
            *sums.entry(currency.into()).or_default() += amount;
        }
        Self(sums)
    }
}

impl fmt::Display for Costs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_free() {
            return f.write_str("nothing");
        }
        let told = self.iter().map(|(currency, amount)| {
            format!("{} {}", cell::of_number(amount), shorten(currency, 20))
        });
        f.write_str(&list(told, "and"))
    }
}
