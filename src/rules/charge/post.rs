//! Posting half of a side in the front, in whole regiments.

use std::collections::{BTreeMap, BTreeSet};

use super::front::{check_fit, is_fit};
use super::order::{self, Step};
use super::{Posting, Table};
use crate::engine::prelude::*;
use crate::rules::common::{Regiment, Side};

/// Totals tried in looking for the posting nearest to half.
const MOST_TOTALS: usize = 20_000;
/// How many regiments of a great side are picked by that search. The rest are taken in order.
const MOST_PICKED: u64 = 40;

/// One side's regiments, as far as posting goes.
pub struct Front {
    /// Those that are fit to post, each with its men.
    fit: Vec<(Tracked<Posting>, u64)>,
    posted: u64,
    /// How many men it should post.
    due: u64,
}

impl Front {
    pub fn of(side: Id, game: &Game) -> Result<Self> {
        let (mut fit, mut posted, mut present) = (Vec::new(), 0, Decimal::ZERO);
        for regiment in game.all::<Regiment>().filter(|regiment| regiment.side == Some(side)) {
            let (posting, men) = (game.also::<Posting, _>(&regiment), regiment.men.unwrap_or(0));
            present = present + men.into();
            posted += if posting.posted { men.into() } else { 0 };
            if is_fit(&regiment, game)? {
                fit.push((posting, men.into()));
            }
        }
        let due = present.times(game.table::<Table>()?.turn.posted_share).round_up().into();
        Ok(Self { fit, posted, due })
    }

    /// Whether adding or withdrawing one regiment would come nearer to the men due.
    pub fn could_be_nearer(&self) -> bool {
        let Self { posted, due, .. } = *self;
        self.fit.iter().any(|(regiment, men)| {
            let changed = if regiment.posted { posted - men } else { posted + men };
            changed > 0 && (posted == 0 || changed.abs_diff(due) < posted.abs_diff(due))
        })
    }

    /// The whole regiments that come nearest to the men due.
    fn nearest(&self) -> Vec<Id> {
        let men = || self.fit.iter().map(|(_, men)| men);
        let average = men().sum::<u64>() / self.fit.len().max(1) as u64;
        let (mut due, mut taken) = (self.due, 0);
        for men in men() {
            if due <= MOST_PICKED * average || *men >= due {
                break;
            }
            (due, taken) = (due - men, taken + 1);
        }
        let (taken, rest) = self.fit.split_at(taken);
        taken.iter().map(|(regiment, _)| regiment.id).chain(nearest_to(due, rest)).collect()
    }

    pub fn tally(&self) -> String {
        format!("{} posted, of {} due", count(self.posted, "man"), self.due)
    }
}

/// Of the choices that come nearest to a number of men, the one that is complete soonest.
fn nearest_to(due: u64, regiments: &[(Tracked<Posting>, u64)]) -> Vec<Id> {
    // Each total that can be made, with the last regiment of it and the total of the others.
    let mut totals = BTreeMap::from([(0, None)]);
    // Once a regiment of some size makes no new total, no other of that size will.
    let mut useless = BTreeSet::new();
    for (regiment, men) in regiments {
        if useless.contains(men) || (due > 0 && totals.contains_key(&due)) {
            continue;
        }
        let known = totals.len();
        let short = totals.range(..due.max(1)).rev().take(MOST_TOTALS.saturating_sub(known));
        for others in Vec::from_iter(short.map(|(&total, _)| total)) {
            totals.entry(others + men).or_insert(Some((regiment.id, others)));
        }
        useless.extend((totals.len() == known).then_some(*men));
    }
    let nearest = totals.iter().skip(1).min_by_key(|(total, _)| total.abs_diff(due));
    let last = nearest.and_then(|(_, last)| *last);
    let picked = std::iter::successors(last, |(_, others)| totals[others]).map(|(id, _)| id);
    Vec::from_iter(picked).into_iter().rev().collect()
}

arguments! {
    struct Post {
        /// the side whose regiments are picked for it
        side: Option<Id> [Side],
        /// the regiments that stand in the front
        regiment: Vec<Tracked<Regiment>> => object(),
    }
}
results! { struct Posted { men: u64, due: u64 } }

pub fn command() -> Command {
    Command::new("post", "post half a side in the front", post)
        .about(
            "Each turn a side posts {turn.posted-share} of its present men, in whole regiments \
            as nearly as it can. Name the regiments, or the side to have them picked; they stay \
            posted until changed. A regiment with less than {turn.fit-share} of its starting men \
            cannot be posted, and a side with none left to post has lost.",
        )
        .examples(&[
            "add regiment 4th side british men 48",
            "add regiment 23rd side british men 44",
            "post british",
        ])
}

fn post(play: &mut Play, Post { side, regiment: named }: Post) -> Result<Posted> {
    let side = side.or_else(|| named.first()?.side);
    let side = (play.game.get::<Side>(side))
        .filter(|_| named.iter().all(|regiment| regiment.side == side))
        .ok_or_else(|| {
            error!("post whom?").hint("name a side, or regiments that are all of one side")
        })?;
    named.iter().try_for_each(|regiment| check_fit(play, regiment))?;

    let chosen = match named.is_empty() {
        true => Front::of(side.id, &play.game)?.nearest(),
        false => named.iter().map(|regiment| regiment.id).collect(),
    };
    if chosen.is_empty() {
        return Err(error!("{} has no regiment with men enough to post", side.name)
            .hint("`show` gives their men"));
    }
    if !named.is_empty() {
        check_relieves(play, side.id, &chosen)?;
    }
    let is_chosen = BTreeSet::from_iter(&chosen);
    let mut relieved = Vec::new();
    for mut regiment in play.game.select::<Posting>(|regiment| regiment.side == Some(side.id)) {
        if regiment.posted && !is_chosen.contains(&regiment.id) {
            relieved.push(Phrase::of(&regiment));
        }
        regiment.posted = is_chosen.contains(&regiment.id);
        play.game.put(&regiment);
    }
    let front = Front::of(side.id, &play.game)?;
    if front.posted > front.due && front.could_be_nearer() {
        play.refuse(error!("that is {}", front.tally()).hint("leave a regiment out"))?;
    }
    let names = Phrase::list(chosen.iter().map(|&id| play.game.thing(id)), "and");
    lead!(play, "{} posts {}: {}.", side.capital(), names, front.tally());
    if !relieved.is_empty() {
        say!(play, "Relieved: {}.", Phrase::list(relieved, "and"));
    }
    order::take(play, Step::Posting);
    play.outcome.weight = Weight::Clerical;
    Ok(Posted { men: front.posted, due: front.due })
}

/// A front that is short of men may be meant to keep those that it has, as well as gain those named.
fn check_relieves(play: &mut Play, side: Id, named: &[Id]) -> Result<()> {
    let front = Front::of(side, &play.game)?;
    let (chosen, others): (Vec<_>, Vec<_>) =
        front.fit.iter().partition(|(regiment, _)| named.contains(&regiment.id));
    let standing = Vec::from_iter(others.into_iter().filter(|(regiment, _)| regiment.posted));
    let alone: u64 = chosen.iter().map(|(_, men)| men).sum();
    let together = alone + standing.iter().map(|(_, men)| men).sum::<u64>();
    let is_all_new = chosen.iter().all(|(regiment, _)| !regiment.posted);
    if is_all_new && together.abs_diff(front.due) < alone.abs_diff(front.due) {
        let standing = list(standing.iter().map(|(regiment, _)| &regiment.name), "and");
        let doubt = error!("is that beside {standing}, or in their place?");
        play.refuse(doubt.hint("name all who are to stand in the front"))?;
    }
    Ok(())
}
