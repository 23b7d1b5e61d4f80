//! The exact distribution of one pool of dice.
//!
//! An exploding pool ends with exactly as many dice that did not explode as it began with, and
//! some number that did. Given that number all its dice are independent, so it is a mixture of
//! ordinary pools with two sorts of dice in them. A compounding pool is an ordinary one, of dice
//! that are each a whole chain of explosions.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use super::budget::{Budget, KEEPING, PASSING, SORTING};
use super::chances::{NEGLIGIBLE, add_scaled, binomial};
use super::{Chances, Op, Pool};
use crate::base::error::{Error, Result};

/// The endless tail of explosions is cut where less than this is left.
const TAIL: f64 = 1e-13;

impl Pool {
    pub(super) fn chances(&self, budget: &mut Budget) -> Result<Chances> {
        budget.spend(u64::from(self.die.sides()) * SORTING + self.keep.len() as u64 * PASSING)?;
        let [(calm, calm_share), (wild, wild_share)] = {
            let faces = self.faces_after_rerolls();
            [false, true].map(|exploded| self.sort_of_die(&faces, exploded))
        };
        let clamped = |die: Chances| die.map(|value| self.clamp(value));
        let scores = |die: Chances| die.map(|value| self.score(value));
        let count = self.count as usize;

        if self.compounds {
            let die = clamped(chain((calm, calm_share), (wild, wild_share), budget)?);
            if self.keep.is_empty() {
                return scores(die).times(self.count, budget);
            }
            return self.ranked([(&die, count), (&die, 0)], self.kept(count), budget);
        }
        let (calm, wild) = (clamped(calm), clamped(wild));
        if self.keep.is_empty() {
            let die = chain((scores(calm), calm_share), (scores(wild), wild_share), budget)?;
            return die.times(self.count, budget);
        }
        let mut mixture = Vec::new();
        for (extra, share) in explosions(count, calm_share, wild_share).enumerate() {
            budget.spend(SORTING + self.keep.len() as u64 * PASSING)?;
            if share > NEGLIGIBLE {
                let kept = self.kept(count + extra);
                let totals = self.ranked([(&calm, count), (&wild, extra)], kept, budget)?;
                budget.spend((calm.0.len() + wild.0.len() + totals.0.len()) as u64 * SORTING)?;
                mixture.extend(totals.scaled(share));
            }
        }
        Ok(mixture.into_iter().collect())
    }

    pub(super) fn faces_after_rerolls(&self) -> Vec<(i64, f64)> {
        let each = 1.0 / f64::from(self.die.sides());
        let is_rerolled = |face| self.reroll.is_some_and(|reroll| reroll.when.holds(face));
        let again = each * self.die.faces().filter(|&face| is_rerolled(face)).count() as f64;
        let once = self.reroll.is_some_and(|reroll| reroll.once);
        let chance = |face| match (is_rerolled(face), once) {
            (true, true) => each * again,
            (false, true) => each * (1.0 + again),
            (true, false) => 0.0,
            (false, false) => each / (1.0 - again),
        };
        self.die.faces().map(|face| (face, chance(face))).collect()
    }

    /// The faces of a die known to have exploded, or not to have, and the chance of being one.
    fn sort_of_die(&self, faces: &[(i64, f64)], exploded: bool) -> (Chances, f64) {
        let faces =
            faces.iter().filter(|(face, chance)| self.explodes(*face) == exploded && *chance > 0.0);
        let share: f64 = faces.clone().map(|(_, chance)| chance).sum();
        (faces.map(|&(face, chance)| (face, chance / share)).collect(), share)
    }

    /// The total of the `kept` ranks. Values are dealt out from the highest down, keeping for each
    /// number of dice not yet dealt the chances of the total so far.
    fn ranked(
        &self,
        sorts: [(&Chances, usize); 2],
        kept: Range<usize>,
        budget: &mut Budget,
    ) -> Result<Chances> {
        let dice = sorts[0].1 + sorts[1].1;
        let mut deals = deals(sorts, false);
        let mut kept = kept;
        // Dealing stops with the last kept die, so it starts from whichever end is nearer.
        if kept.start > dice - kept.end {
            (deals, kept) = (self::deals(sorts, true), dice - kept.end..dice - kept.start);
        }
        let scores = deals.iter().map(|deal| self.score(deal.value));
        let (least, most) = (scores.clone().min().unwrap_or(0), scores.max().unwrap_or(0));
        let step = most.abs_diff(least);
        let width = step
            .checked_mul(kept.len() as u64)
            .filter(|&width| width < 1_000_000)
            .ok_or_else(Error::too_much_work)?;
        let start = Op::Multiply.apply(least, kept.len() as i64)?;
        Op::Add.apply(start, width as i64)?;

        budget.spend(width * KEEPING)?;

        let kept_among = |dealt: usize| dealt.clamp(kept.start, kept.end) - kept.start;
        let mut done = vec![0.0; width as usize + 1];
        let mut open = BTreeMap::from([([sorts[0].1, sorts[1].1], vec![1.0])]);
        for deal in deals {
            let above_least = self.score(deal.value).abs_diff(least) as usize;
            for (left, totals) in std::mem::take(&mut open) {
                let dealt = dice - left[0] - left[1];
                let mut shares = binomial(left[deal.sort], deal.chance);
                // However many more show this value than are wanted, the total is the same.
                let enough = kept.end.saturating_sub(dealt);
                if shares.len() > enough {
                    let rest = shares.drain(enough..).sum();
                    shares.push(rest);
                }
                budget.spend(
                    shares.len() as u64 * (totals.len() as u64 * 3 + SORTING)
                        + left[deal.sort] as u64 * 2 * PASSING,
                )?;
                for (showing, share) in
                    shares.into_iter().enumerate().filter(|(_, share)| *share > NEGLIGIBLE)
                {
                    let now_kept = kept_among(dealt + showing);
                    let mut left = left;
                    left[deal.sort] -= showing;
                    let into = match open.entry(left) {
                        _ if showing == enough => &mut done,
                        Entry::Occupied(totals) => totals.into_mut(),
                        Entry::Vacant(place) => {
                            let length = now_kept * step as usize + 1;
                            budget.spend(length as u64 * KEEPING / 2)?;
                            place.insert(vec![0.0; length])
                        }
                    };
                    add_scaled(
                        &mut into[(now_kept - kept_among(dealt)) * above_least..],
                        &totals,
                        share,
                    );
                }
            }
        }
        Ok(if dice == 0 { Chances::certain(0) } else { Chances::from_run(start, done) })
    }
}

/// The sum of one die and all that it brings, given each sort of die and its share.
fn chain(
    (calm, calm_share): (Chances, f64),
    (wild, wild_share): (Chances, f64),
    budget: &mut Budget,
) -> Result<Chances> {
    if wild_share == 0.0 {
        return Ok(calm);
    }
    let mut sum = calm;
    let mut mixture = Vec::new();
    for share in explosions(1, calm_share, wild_share) {
        budget.spend(sum.0.len() as u64 * SORTING)?;
        mixture.extend(sum.scaled(share));
        sum = wild.plus(&sum, budget)?;
    }
    Ok(mixture.into_iter().collect())
}

/// One value of one sort of die, with the chance that a die not yet dealt shows it.
struct Deal {
    value: i64,
    sort: usize,
    chance: f64,
}

fn deals(sorts: [(&Chances, usize); 2], rising: bool) -> Vec<Deal> {
    let mut deals = Vec::new();
    for (sort, (die, _)) in sorts.into_iter().enumerate().filter(|(_, (_, dice))| *dice > 0) {
        let mut last_first = die.0.clone();
        if rising {
            last_first.reverse();
        }
        let mut undealt = 0.0;
        for (value, chance) in last_first {
            undealt += chance;
            deals.push(Deal { value, sort, chance: chance / undealt });
        }
    }
    deals.sort_by(|a, b| if rising { a.value.cmp(&b.value) } else { b.value.cmp(&a.value) });
    deals
}

/// The chance that `dice` explode 0, 1, 2… times in all: the negative binomial.
pub(super) fn explosions(dice: usize, calm: f64, wild: f64) -> impl Iterator<Item = f64> {
    // In logarithms, because a great many dice have next to no chance of no explosion.
    let mut log_share = dice as f64 * libm::log(calm);
    let mut is_over = false;
    (0usize..).map_while(move |extra| {
        let share = (!is_over).then(|| libm::exp(log_share))?;
        let ratio = wild * (dice + extra) as f64 / (extra + 1) as f64;
        is_over = ratio < 1.0 && share * ratio / (1.0 - ratio) < TAIL / 10_000.0;
        log_share += libm::log(ratio);
        Some(share)
    })
}
