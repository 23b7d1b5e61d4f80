//! All the armies on the map, moved together a day at a time. It is worked out with the referee's
//! knowledge and tells nothing: who hears of what is for `movement` to say.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::meetings::Meetings;
use super::orders::Trodden;
use super::route::Pace;
use super::track::{self, Track};
use super::{Army, Table};
use crate::base::calendar::Date;
use crate::engine::prelude::*;
use crate::model::Calendar;
use crate::model::geography::{Leg, Position};

#[derive(Clone, Copy)]
pub enum Happening {
    /// On its way, or at the end of it.
    Reaches {
        army: Id,
        town: Id,
        is_last: bool,
    },
    FindsStripped {
        army: Id,
        road: Leg,
    },
    /// With whether each has been stopped short by the other.
    Meet {
        armies: [Id; 2],
        halted: [bool; 2],
        at: Position,
    },
}

pub struct Column {
    pub army: Tracked<Army>,
    /// `None` if it is off the map, or has been destroyed.
    position: Option<Position>,
}

impl Column {
    fn marches_on(&self, day: Date) -> bool {
        self.position.is_some() && self.army.marching().is_some_and(|orders| orders.as_of <= day)
    }
}

/// One column's day.
struct Plan {
    /// What it will spend, if it marches.
    effort: Option<Decimal>,
    track: Track,
    is_halted: bool,
}

/// The days on which each road was trodden, and by whom.
#[derive(Default)]
struct Trails(BTreeMap<(Id, Id), BTreeSet<(Date, Id)>>);

impl Trails {
    /// Follows the change of a column's trail from what it `was`.
    fn follow(&mut self, Column { army, .. }: &Column, was: &[Trodden]) {
        for &Trodden { from, to, on } in was {
            self.0.entry((from, to)).or_default().remove(&(on, army.id));
        }
        for &Trodden { from, to, on } in &army.trail {
            self.0.entry((from, to)).or_default().insert((on, army.id));
        }
    }

    /// The last day before this on which a road was trodden.
    fn last(&self, road: Leg, day: Date) -> Option<Date> {
        let days = self.0.get(&(road.from, road.to))?;
        days.range(..(day, Id::NONE)).next_back().map(|&(on, _)| on)
    }
}

pub struct Columns {
    pub all: Vec<Column>,
    trails: Trails,
    pace: Pace,
    calendar: Calendar,
    stripped_months: u32,
}

impl Columns {
    pub fn of(game: &Game) -> Result<Self> {
        let column = |army: Tracked<Army>| Column {
            position: army.position(game).filter(|_| !army.is_wiped_out(game)),
            army,
        };
        let (all, mut trails) = (game.all().map(column).collect_vec(), Trails::default());
        all.iter().for_each(|column| trails.follow(column, &[]));
        Ok(Self {
            all,
            trails,
            pace: Pace::of(game)?,
            calendar: game.single(),
            stripped_months: game.table::<Table>()?.supply.stripped_months,
        })
    }

    /// The next day on which any marches.
    pub fn next_day(&self) -> Option<Date> {
        let on_the_map = self.all.iter().filter(|column| column.position.is_some());
        on_the_map.filter_map(|column| Some(column.army.marching()?.as_of)).min()
    }

    /// Takes them from one day to the next.
    pub fn march(&mut self, day: Date, game: &Game) -> Result<Vec<Happening>> {
        let plan = |column: &Column| {
            let effort = column.marches_on(day).then_some(self.pace.daily);
            self.plan(column, effort)
        };
        let mut plans = self.all.iter().map(plan).collect_vec();
        let meetings = self.halt_where_enemies_meet(&mut plans);
        let mut happenings = Vec::new();
        for (index, plan) in plans.into_iter().enumerate() {
            if let Some(Plan { effort: Some(effort), is_halted, .. }) = plan {
                self.advance(index, effort, day, game, &mut happenings)?;
                if is_halted {
                    self.all[index].army.halt();
                }
            }
        }
        Ok([happenings, meetings].concat())
    }

    fn plan(&self, column: &Column, effort: Option<Decimal>) -> Option<Plan> {
        let track = match column.army.marching().zip(effort) {
            Some((orders, effort)) => Track::marching(&orders.journey, effort, self.pace.daily),
            None => Track::standing(column.position?),
        };
        Some(Plan { effort, track, is_halted: false })
    }

    /// The earliest meeting is settled first, since those who halt there miss any later one.
    fn halt_where_enemies_meet(&self, plans: &mut [Option<Plan>]) -> Vec<Happening> {
        let mut coming = Meetings::among(self.enemies_near(plans), |it| self.meeting(plans, it));
        let mut meetings = Vec::new();
        while let Some((moment, mut pair)) = coming.take_first() {
            // The one that came up is named first.
            if plans[pair[0]].as_ref().is_some_and(|plan| plan.effort.is_none()) {
                pair.reverse();
            }
            let Some(at) = plans[pair[0]].as_ref().and_then(|plan| plan.track.at(moment)) else {
                continue;
            };
            let mut replanned = Vec::new();
            let halted = pair.map(|own| {
                let (column, plan) = (&self.all[own], &mut plans[own]);
                let is_free = plan.as_ref().is_some_and(|it| it.effort.is_some() && !it.is_halted);
                let orders = column.army.marching().filter(|_| is_free);
                let Some(journey) = orders.map(|orders| &orders.journey) else { return false };
                let effort = track::effort_until(journey, moment, self.pace.daily);
                *plan =
                    self.plan(column, Some(effort)).map(|plan| Plan { is_halted: true, ..plan });
                replanned.push(own);
                effort < journey.effort_left()
            });
            replanned.into_iter().for_each(|own| coming.revise(own, |it| self.meeting(plans, it)));
            meetings.push(Happening::Meet {
                armies: pair.map(|it| self.all[it].army.id),
                halted,
                at,
            });
        }
        meetings
    }

    /// The pairs whose days take them to one town, or onto the roads out of it.
    fn enemies_near(&self, plans: &[Option<Plan>]) -> BTreeSet<[usize; 2]> {
        let tracks =
            plans.iter().enumerate().filter_map(|(at, it)| Some((at, &it.as_ref()?.track)));
        let sided = tracks.filter_map(|(at, track)| Some((self.all[at].army.side?, at, track)));
        let visits =
            sided.flat_map(|(side, at, track)| track.towns().map(move |town| (town, side, at)));
        let visits = visits.sorted_unstable().dedup().collect_vec();
        let towns = visits.chunk_by(|one, other| one.0 == other.0);
        let sides = towns
            .flat_map(|town| town.chunk_by(|one, other| one.1 == other.1).array_combinations());
        let pairs = sides.flat_map(|[own, enemy]| own.iter().cartesian_product(enemy));
        pairs.map(|(&(.., one), &(.., other))| [one.min(other), one.max(other)]).collect()
    }

    /// The moment at which two would meet, as their plans stand.
    fn meeting(&self, plans: &[Option<Plan>], [first, second]: [usize; 2]) -> Option<f64> {
        let (one, other) = (&self.all[first], &self.all[second]);
        let plans = [plans[first].as_ref()?, plans[second].as_ref()?];
        if plans.iter().all(|it| it.effort.is_none()) {
            return None;
        }
        // Those who begin the day together have met already, and meet again where one stops.
        let stops = plans.iter().zip([one, other]).filter_map(|(plan, column)| {
            let left = column.army.marching().map(|orders| orders.journey.effort_left());
            plan.track.stops().or_else(|| (left.is_some() && left == plan.effort).then_some(1.0))
        });
        let is_together = one.position?.is_with(other.position?);
        let not_before = if is_together { stops.min_by(f64::total_cmp)? } else { 0.0 };
        plans[0].track.meets(&plans[1].track, not_before)
    }

    fn advance(
        &mut self,
        index: usize,
        effort: Decimal,
        day: Date,
        game: &Game,
        happenings: &mut Vec<Happening>,
    ) -> Result<()> {
        let mut army = self.all[index].army.clone();
        let Some(mut orders) = army.orders.take() else { return Ok(()) };
        let was_in_a_town = !orders.is_on_a_road();
        let finished = orders.journey.travel(effort);
        let begun = orders.journey.legs.first().copied().filter(|_| orders.is_on_a_road());
        for (number, &road) in finished.iter().chain(&begun).enumerate() {
            if number > 0 || was_in_a_town {
                orders.is_road_stripped = !orders.is_slow && self.is_stripped(road, day);
                let stripped = Happening::FindsStripped { army: army.id, road };
                happenings.extend(orders.is_road_stripped.then_some(stripped));
                self.tread(&mut army, Trodden { from: road.from, to: road.to, on: day });
            }
            if orders.is_road_stripped {
                army.stripped_in = Some(self.calendar.month_of(day));
            }
            (army.terrain, army.outside) = (road.terrain, false);
            if number < finished.len() {
                self.tread(&mut army, Trodden { from: road.to, to: road.from, on: day });
                army.enter(road.to, game);
                let is_last = orders.journey.legs.is_empty() && number + 1 == finished.len();
                happenings.push(Happening::Reaches { army: army.id, town: road.to, is_last });
            }
        }
        (orders.as_of, orders.days_marched) = (day.plus_days(1)?, orders.days_marched + 1);
        let position = orders.journey.position().or(finished.last().map(|it| Position::At(it.to)));
        army.orders = Some(orders).filter(|orders| !orders.journey.legs.is_empty());
        let column = &mut self.all[index];
        let was = std::mem::replace(&mut column.army, army);
        column.position = position;
        if was.trail != column.army.trail {
            self.trails.follow(column, &was.trail);
        }
        Ok(())
    }

    fn has_regrown(&self, trodden: Date, day: Date) -> bool {
        day.months_since(trodden) >= self.stripped_months
    }

    /// Armies that take a road on the same day share what it has.
    fn is_stripped(&self, road: Leg, day: Date) -> bool {
        let last = self.trails.last(road, day);
        last.is_some_and(|trodden| !self.has_regrown(trodden, day))
    }

    fn tread(&self, army: &mut Army, new: Trodden) {
        let is_same = |old: &Trodden| (old.from, old.to) == (new.from, new.to);
        // An earlier date must stay, or one who follows today would take the road for fresh.
        let earlier = army.trail.iter().rfind(|old| is_same(old) && old.on < new.on).copied();
        army.trail.retain(|old| !is_same(old) && !self.has_regrown(old.on, new.on));
        army.trail.extend(earlier.into_iter().chain([new]));
    }
}
