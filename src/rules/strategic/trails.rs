//! The roads that armies have stripped, and what that costs those who follow.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Army, STRIPPED, Table};
use crate::base::calendar::Date;
use crate::engine::Stops;
use crate::engine::geography::{Marched, Stride};
use crate::engine::prelude::*;
use crate::model::Calendar;
use crate::model::geography::{Leg, March};

/// A road that an army has stripped for any that takes it in the same direction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trodden {
    pub from: Id,
    pub to: Id,
    pub on: Date,
}

/// Some roads, each with the armies that have stripped it before some day.
struct Trails {
    day: Date,
    months_to_regrow: u32,
    stripped: FxHashMap<(Id, Id), Vec<Id>>,
}

impl Trails {
    /// Armies that take a road on the same day share what it has.
    fn of<'r>(roads: impl Iterator<Item = &'r Leg>, day: Date, game: &Game) -> Result<Self> {
        let months_to_regrow = game.table::<Table>()?.supply.stripped_months;
        let stripped = roads.map(|road| ((road.from, road.to), Vec::new())).collect();
        let mut trails = Self { day, months_to_regrow, stripped };
        if trails.stripped.is_empty() {
            return Ok(trails);
        }
        for (id, army) in game.glance_at_all::<Army>() {
            for trodden in army.trail.iter().filter(|trodden| trodden.on < day) {
                if let Some(by) = trails.stripped.get_mut(&(trodden.from, trodden.to))
                    && day.months_since(trodden.on) < months_to_regrow
                {
                    by.push(id);
                }
            }
        }
        Ok(trails)
    }

    fn strippers(&self, road: &Leg) -> &[Id] {
        self.stripped.get(&(road.from, road.to)).map_or(&[], Vec::as_slice)
    }

    fn tread(&self, army: &mut Army, from: Id, to: Id) {
        let is_same = |old: &Trodden| (old.from, old.to) == (from, to);
        let has_regrown = |old: &Trodden| self.day.months_since(old.on) >= self.months_to_regrow;
        // An earlier date must stay, or one who follows today would take the road for fresh.
        let earlier = army.trail.iter().rfind(|old| is_same(old) && old.on < self.day).copied();
        army.trail.retain(|old| !is_same(old) && !has_regrown(old));
        army.trail.extend(earlier.into_iter().chain([Trodden { from, to, on: self.day }]));
    }

    /// Leaves an army's mark on the day's roads. Gives those that it has found stripped.
    fn follow(&self, army: &mut Army, stride: &Stride, calendar: Calendar) -> Vec<Leg> {
        let (mut found, mut is_stripped) = (Vec::new(), stride.was.is_road_stripped);
        let mut goes_hungry = false;
        for (number, road) in stride.roads().enumerate() {
            if number > 0 || stride.has_set_out() {
                is_stripped = !stride.was.is_slow && !self.strippers(road).is_empty();
                found.extend(is_stripped.then_some(*road));
                self.tread(army, road.from, road.to);
            }
            goes_hungry |= is_stripped;
            if number < stride.finished.len() {
                self.tread(army, road.to, road.from);
            }
        }
        army.orders.iter_mut().for_each(|march| march.is_road_stripped = is_stripped);
        if goes_hungry {
            let month = Some(calendar.month_of(self.day));
            let earlier = if army.stripped_in == month { army.stripped_days } else { 0 };
            (army.stripped_in, army.stripped_days) = (month, earlier + 1);
        }
        found
    }
}

pub fn marched(play: &mut Play, Marched { day, strides }: &Marched) -> Result<()> {
    let found = play.as_referee(|game| {
        let is_marked = |stride: &&Stride| {
            let has_a_new_road = stride.has_set_out() || !stride.finished.is_empty();
            (has_a_new_road || stride.was.is_road_stripped)
                && game.get::<Army>(stride.force).is_some()
        };
        let strides = Vec::from_iter(strides.iter().filter(is_marked));
        if strides.is_empty() {
            return Ok(Vec::new());
        }
        let trails = Trails::of(strides.iter().flat_map(|stride| stride.roads()), *day, game)?;
        let (calendar, mut found) = (game.single(), Vec::new());
        for stride in strides {
            game.update(stride.force, |army: &mut Army| {
                let roads = trails.follow(army, stride, calendar);
                found.extend(roads.into_iter().map(|road| (stride.force, road)));
            });
        }
        Ok(found)
    })?;
    let on = day.plus_days(1)?.spoken();
    for (army, road) in found {
        play.concerning(army, |play| {
            play.assumes(STRIPPED);
            let [army, from, to] = [army, road.from, road.to].map(|id| play.game.thing(id));
            let unless = advice!(
                ": it is out of supply while it is on it, unless you `march` it on `slow`."
            );
            alert!(
                play,
                "{} finds the road from {} to {} stripped on {on}{}",
                army,
                from,
                to,
                unless
            );
            Ok(())
        })?;
        play.call_for(Stops::ForNews, &play.game.readers(army));
    }
    Ok(())
}

/// Tells of the stripped roads on a march, but only those who know of an army that stripped them.
pub fn warn(play: &mut Play, army: Id, march: &March) -> Result<()> {
    if march.is_slow || play.is_for_odds() || play.is_under_way {
        return Ok(());
    }
    let ahead =
        &march.journey.legs[usize::from(march.is_on_a_road()).min(march.journey.legs.len())..];
    let stripped = play.as_referee(|game| {
        let trails = Trails::of(ahead.iter(), march.as_of, game)?;
        let knowing = |road: &Leg| {
            let all = trails.strippers(road).iter().map(|&stripper| game.readers(stripper));
            all.reduce(|all, more| if more.is_everyone() { more } else { all.with(more.sides()) })
        };
        Ok(Vec::from_iter(ahead.iter().filter_map(|road| Some((*road, knowing(road)?)))))
    })?;
    let (own, pace) = (play.game.readers(army), play.game.pace(army)?);
    for roads in
        stripped.chunk_by(|(one, known), (next, also)| one.to == next.from && known == also)
    {
        let ((first, readers), (last, _)) = (&roads[0], &roads[roads.len() - 1]);
        let effort = roads.iter().fold(Decimal::ZERO, |sum, (road, _)| sum + road.effort);
        let days = count(effort.scaled(1u32, pace).round_up(), "day");
        // The warning is as secret as the march, unless fewer know of the trail.
        let is_as_known = readers.and(&own) == own;
        let readers = if is_as_known { Default::default() } else { readers.and(&own) };
        play.only_for(readers, |play| {
            play.assumes(STRIPPED);
            let [army, from, to] = [army, first.from, last.to].map(|id| play.game.thing(id));
            let unless = advice!(", unless it goes `slow`.");
            warn_of!(
                play,
                "The road from {} to {} is stripped: {} will be out of supply for {days}{}",
                from,
                to,
                army,
                unless
            );
            Ok(())
        })?;
    }
    Ok(())
}
