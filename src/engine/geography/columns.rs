//! All the forces on the map, moved together for a day. It is worked out with the referee's
//! knowledge and tells nothing: who hears of what is for `movement` to say.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::deployment::{Deployed, Deployment};
use super::meetings::Meetings;
use super::track::{self, Track};
use crate::base::calendar::Date;
use crate::engine::prelude::*;
use crate::model::geography::{Leg, March, Position};

/// What one force has done in a day.
pub struct Stride {
    pub force: Id,
    /// Its march as the day began.
    pub was: March,
    pub finished: Vec<Leg>,
    /// The road that it ends the day on.
    pub begun: Option<Leg>,
    /// It has come to the end of its march.
    pub has_arrived: bool,
    /// The last town that it came to is an enemy fortress, which has halted it.
    pub is_barred: bool,
}

impl Stride {
    /// It began the day in a town, and so has only now come to the first of its roads.
    pub fn has_set_out(&self) -> bool {
        !self.was.is_on_a_road()
    }

    pub fn roads(&self) -> impl Iterator<Item = &Leg> {
        self.finished.iter().chain(&self.begun)
    }
}

pub struct Meeting {
    /// The one that came up is first.
    pub parties: [Party; 2],
    pub at: Position,
}

#[derive(Clone, Copy)]
pub struct Party {
    pub force: Id,
    /// It has been stopped short by the other.
    pub is_halted: bool,
    /// The town that it was coming from, if it was on the march.
    pub came_from: Option<Id>,
}

/// One force's day.
struct Plan {
    /// What it will spend, if it marches.
    effort: Option<Decimal>,
    pace: Decimal,
    track: Track,
    has_met: bool,
    is_barred: bool,
}

struct Columns<'a, 'g> {
    all: &'a [Deployed<'g>],
    game: &'a Game<'g>,
}

/// Takes the forces from one day to the next.
pub fn march(day: Date, game: &mut Game) -> Result<(Vec<Stride>, Vec<Meeting>)> {
    let all = Deployment::of(game).all;
    if all.iter().all(|force| force.station.marching().is_none()) {
        return Ok(Default::default());
    }
    let columns = Columns { all: &all, game };
    let mut plans: Vec<Plan> = all.iter().map(|force| columns.plan(force, day)).try_collect()?;
    let meetings = columns.halt_where_enemies_meet(&mut plans);
    let mut strides = Vec::new();
    for (force, plan) in all.into_iter().zip(plans) {
        strides.extend(advance(force, &plan, day.plus_days(1)?, game));
    }
    Ok((strides, meetings))
}

fn advance(force: Deployed, plan: &Plan, date: Date, game: &mut Game) -> Option<Stride> {
    let Deployed { id, forces, mut station, .. } = force;
    let was = plan.effort.and_then(|_| station.march.clone())?;
    let finished = station.travel(plan.effort?, date);
    let on_a_road = station.march.as_ref().filter(|march| march.is_on_a_road());
    let stride = Stride {
        force: id,
        was,
        finished,
        begun: on_a_road.and_then(|march| march.journey.legs.first().copied()),
        has_arrived: station.march.is_none(),
        is_barred: plan.is_barred,
    };
    if plan.has_met || plan.is_barred {
        station.halt();
    }
    forces.put_station(id, station, game);
    Some(stride)
}

impl Columns<'_, '_> {
    fn plan(&self, force: &Deployed, day: Date) -> Result<Plan> {
        let march = force.station.marching().filter(|march| march.as_of <= day);
        let pace = match march.and(self.game.thing(force.id)) {
            Some(thing) => force.forces.pace(thing, self.game)?,
            None => Decimal::ZERO,
        };
        let Some(march) = march.filter(|_| pace > Decimal::ZERO) else {
            let track = Track::standing(force.position);
            return Ok(Plan { effort: None, pace, track, has_met: false, is_barred: false });
        };
        let to_fortress = self.effort_to_a_fortress(force, march, pace);
        let effort = to_fortress.unwrap_or(pace);
        let track = Track::marching(&march.journey, effort, pace);
        Ok(Plan {
            effort: Some(effort),
            pace,
            track,
            has_met: false,
            is_barred: to_fortress.is_some(),
        })
    }

    /// What it takes to reach a fortress that bars the way, if that can be done today.
    fn effort_to_a_fortress(
        &self,
        force: &Deployed,
        march: &March,
        pace: Decimal,
    ) -> Option<Decimal> {
        let (_, on_the_way) = march.journey.legs.split_last()?;
        let mut whole = Decimal::ZERO;
        for leg in on_the_way {
            whole = whole + leg.effort;
            let effort = whole - march.journey.spent;
            if effort > pace {
                break;
            } else if !march.past.contains(&leg.to)
                && self.game.bars(leg.to, force.side, force.forces)
            {
                return Some(effort);
            }
        }
        None
    }

    /// The earliest meeting is settled first, since those who halt there miss any later one.
    fn halt_where_enemies_meet(&self, plans: &mut [Plan]) -> Vec<Meeting> {
        let mut coming =
            Meetings::among(self.enemies_near(plans), |pair| self.meeting(plans, pair));
        let mut meetings = Vec::new();
        while let Some((moment, mut pair)) = coming.take_first() {
            if plans[pair[0]].effort.is_none() {
                pair.reverse();
            }
            let Some(at) = plans[pair[0]].track.at(moment) else { continue };
            let is_free = pair.map(|own| plans[own].effort.is_some() && !plans[own].has_met);
            let parties = pair.map(|own| Party {
                force: self.all[own].id,
                came_from: plans[own].track.came_from(moment),
                is_halted: plans[own].halt_at(moment, &self.all[own]),
            });
            for (own, _) in pair.into_iter().zip(is_free).filter(|(_, is_free)| *is_free) {
                coming.revise(own, |pair| self.meeting(plans, pair));
            }
            meetings.push(Meeting { parties, at });
        }
        meetings
    }

    /// The pairs whose days take them to one town, or onto the roads out of it.
    fn enemies_near(&self, plans: &[Plan]) -> BTreeSet<[usize; 2]> {
        let sided =
            plans.iter().enumerate().filter_map(|(at, plan)| Some((self.all[at].side?, at, plan)));
        let visits =
            sided.flat_map(|(side, at, plan)| plan.track.towns().map(move |town| (town, side, at)));
        let visits = visits.sorted_unstable().dedup().collect_vec();
        let towns = visits.chunk_by(|one, other| one.0 == other.0);
        let sides = towns
            .flat_map(|town| town.chunk_by(|one, other| one.1 == other.1).array_combinations());
        let enemies =
            sides.filter(|[own, other]| !self.game.are_allies(Some(own[0].1), Some(other[0].1)));
        let pairs = enemies.flat_map(|[own, enemy]| own.iter().cartesian_product(enemy));
        pairs.map(|(&(.., one), &(.., other))| [one.min(other), one.max(other)]).collect()
    }

    /// The moment at which two would meet, as their plans stand.
    fn meeting(&self, plans: &[Plan], [first, second]: [usize; 2]) -> Option<f64> {
        let (one, other) = (&self.all[first], &self.all[second]);
        let plans = [&plans[first], &plans[second]];
        if plans.iter().all(|plan| plan.effort.is_none()) {
            return None;
        }
        // Those who begin the day together have met already, and meet again where one stops.
        let stops = plans.iter().zip([one, other]).filter_map(|(plan, force)| {
            let left = force.station.marching().map(|march| march.journey.effort_left());
            let ends_its_march = plan.is_barred || left.is_some() && left == plan.effort;
            plan.track.stops().or_else(|| ends_its_march.then_some(1.0))
        });
        let is_together = one.position.is_with(other.position);
        let not_before = if is_together { stops.min_by(f64::total_cmp)? } else { 0.0 };
        plans[0].track.meets(&plans[1].track, not_before)
    }
}

impl Plan {
    /// Says whether that stops it short of where it would have gone.
    fn halt_at(&mut self, moment: f64, force: &Deployed) -> bool {
        let (Some(planned), Some(march), false) =
            (self.effort, force.station.marching(), self.has_met)
        else {
            return false;
        };
        let effort = track::effort_until(&march.journey, moment, self.pace).min(planned);
        self.track = Track::marching(&march.journey, effort, self.pace);
        (self.effort, self.has_met) = (Some(effort), true);
        self.is_barred &= effort == planned;
        effort < march.journey.effort_left() && !self.is_barred
    }
}
