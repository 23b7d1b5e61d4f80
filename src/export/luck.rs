//! How each side's dice have run against what was to be expected.

use std::collections::BTreeMap;

use crate::campaign::{Game, Id};
use crate::dice::{Need, Thrown};
use crate::report::Table;

/// Standard deviations from expectation that are worth remarking on.
const NOTABLE: f64 = 2.0;

#[derive(Default)]
pub struct Luck(BTreeMap<Option<Id>, Tally>);

#[derive(Default)]
struct Tally {
    /// Dice thrown for a hit or a save, those that came off, and the mean and variance of that.
    tries: u64,
    hits: u64,
    expected: f64,
    variance: f64,
    /// For each size of die, how many were thrown and their sum.
    faces: BTreeMap<u32, (u64, i64)>,
}

impl Luck {
    pub fn count(&mut self, throw: &Thrown) {
        let tally = self.0.entry(throw.side).or_default();
        if let Some((need, hits)) =
            throw.need.as_ref().and_then(|need| Need::parse(need, throw.sides).ok()).zip(throw.hits)
        {
            let expected = need.chance() * f64::from(throw.dice());
            tally.tries += u64::from(throw.dice());
            tally.hits += u64::from(hits);
            tally.expected += expected;
            tally.variance += expected * (1.0 - need.chance());
        }
        if throw.die.is_none() && !throw.faces.is_empty() {
            let (dice, sum) = tally.faces.entry(throw.sides).or_default();
            (*dice, *sum) =
                (*dice + throw.faces.len() as u64, *sum + throw.faces.iter().sum::<i64>());
        }
    }

    pub fn table(&self, game: &Game) -> Table {
        let mut table = Table::new(["Side", "Dice", "Came to", "Expected", "Verdict"]);
        for (side, tally) in self.0.iter().rev() {
            let name = game
                .seen(*side)
                .map_or("No side".into(), |name| crate::text::capital(name.as_str()));
            let verdict = |off: f64, variance: f64, [above, below]: [&'static str; 2]| match off
                / variance.sqrt()
            {
                NOTABLE.. => above,
                deviations if deviations <= -NOTABLE => below,
                _ => "as usual",
            };
            if tally.tries > 0 {
                let ran = verdict(
                    tally.hits as f64 - tally.expected,
                    tally.variance,
                    ["many hits", "few hits"],
                );
                let hits = crate::text::count(tally.hits, "hit");
                table.row([
                    &name,
                    &format!("{} for hits", tally.tries),
                    &hits,
                    &format!("{:.1}", tally.expected),
                    ran,
                ]);
            }
            for (&sides, &(dice, sum)) in &tally.faces {
                let (mean, fair) = (sum as f64 / dice as f64, f64::from(sides + 1) / 2.0);
                let ran = verdict(
                    mean - fair,
                    (f64::from(sides).powi(2) - 1.0) / 12.0 / dice as f64,
                    ["high", "low"],
                );
                table.row([
                    &name,
                    &format!("{dice}d{sides}"),
                    &format!("mean {mean:.1}"),
                    &format!("{fair:.1}"),
                    ran,
                ]);
            }
        }
        table
    }
}
