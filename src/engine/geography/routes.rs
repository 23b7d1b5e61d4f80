//! The way that a force takes, which keeps clear of enemy fortresses if it reasonably can.

use super::{Forces, Matter};
use crate::engine::prelude::*;
use crate::model::geography::{Journey, Road, Terrain};

/// What has been said of the way.
#[derive(Default)]
pub struct Way {
    /// The towns that it goes to, in turn.
    pub stops: Vec<Id>,
    pub avoided: Option<Id>,
    /// Fortresses that are neither to halt it nor to be gone round.
    pub past: Vec<Id>,
}

pub struct Route {
    pub journey: Journey,
    /// The fortresses on the direct way that it goes round.
    rounded: Vec<Id>,
    /// The first fortress that will halt it, and whether it was told to go there.
    barred: Option<(Id, bool)>,
}

impl Game<'_> {
    /// Whether a town halts the forces of a side. One that is besieged has other cares.
    pub(super) fn bars(&self, town: Id, side: Option<Id>, forces: &dyn Forces) -> bool {
        self.thing(town).is_some_and(|town| {
            self.are_enemies(side, town.side)
                && !forces.is_besieged(town)
                && forces.is_fortress(town, self)
        })
    }

    /// `past` does not choose the road, and must not seem to have.
    fn check_goes_past(&self, way: &Way, journey: &Journey) -> Result<()> {
        let is_off_it =
            |town: &&Id| !way.stops.contains(town) && journey.via().all(|it| it != **town);
        let Some(town) = way.past.iter().find(is_off_it).and_then(|&town| self.thing(town)) else {
            return Ok(());
        };
        Err(error!("the quickest road does not go by {}", town.name)
            .hint(format!("to take the road that does, add `via {}`", town.name.typed())))
    }

    /// The way of least effort from a force or a town.
    pub fn route(
        &self,
        traveller: Id,
        way: &Way,
        effort: &dyn Fn(Decimal, Terrain) -> Decimal,
    ) -> Result<Route> {
        let start = self.known_position(traveller)?;
        let mut network = self.network_for(traveller);
        network.avoided = way.avoided;
        let effort = |road: &Road| effort(road.miles, road.terrain);
        let direct = network.quickest(start, &way.stops, &effort, &|_| Decimal::ZERO);
        let direct = direct.map_err(|town| {
            let (town, start) = (Phrase::of(&self.thing(town)), start.told(self));
            let other = if way.avoided.is_some() { " other" } else { "" };
            error!("no{other} road leads to {town}, starting {start}")
                .hint("`road A B N miles` adds one")
        })?;
        let Some((force, forces)) = self.force(traveller) else {
            self.check_goes_past(way, &direct)?;
            return Ok(Route { journey: direct, rounded: Vec::new(), barred: None });
        };

        let bars = |town: &Id| !way.past.contains(town) && self.bars(*town, force.side, forces);
        let is_to_be_rounded = |town: &Id| !way.stops.contains(town) && bars(town);
        let mut rounded = Vec::from_iter(direct.via().filter(is_to_be_rounded));
        let mut journey = direct;
        if !rounded.is_empty() {
            let longest = journey.effort_left().times(forces.detour(self)?);
            // With this toll, the longest way allowed just beats the direct one.
            let toll = longest - journey.effort_left() + Decimal::from(1u32).share(1e-6);
            let toll = |town| if is_to_be_rounded(&town) { toll } else { Decimal::ZERO };
            let round = network.quickest(start, &way.stops, &effort, &toll);
            journey = round.ok().filter(|round| round.effort_left() <= longest).unwrap_or(journey);
            rounded.retain(|&fortress| journey.via().all(|town| town != fortress));
        }
        self.check_goes_past(way, &journey)?;
        let barred = journey.via().find(bars).map(|town| (town, way.stops.contains(&town)));
        Ok(Route { journey, rounded, barred })
    }
}

impl Journey {
    /// ", via Brill and Crewe", or nothing.
    pub fn told_via(&self, game: &Game) -> Option<Phrase> {
        let towns = Phrase::list(self.via().filter_map(|town| game.thing(town)), "and");
        (!towns.is_empty()).then(|| phrase!(", via {}", towns))
    }
}

impl Play<'_, '_> {
    /// Says which fortresses a force's route goes round, and which will halt it.
    pub fn warn_of_fortresses(&mut self, force: Id, route: &Route) {
        if !route.rounded.is_empty() || route.barred.is_some() {
            self.assumes_of(force, Matter::Fortress);
        }
        if !route.rounded.is_empty() {
            let towns = route.rounded.iter().filter_map(|&town| self.game.thing(town));
            let what = if route.rounded.len() == 1 { "fortress" } else { "fortresses" };
            let (force, towns) = (self.game.thing(force), Phrase::list(towns, "and"));
            warn_of!(self, "{} goes round the {what} of {}.", force, towns);
        }
        if let Some((town, is_chosen)) = route.barred
            && let Some(town) = self.game.thing(town)
        {
            let why = if is_chosen { "" } else { ", and there is no reasonable way round" };
            let unless = advice!(". To go by without stopping, add `past {}`.", town.name.typed());
            let force = self.game.thing(force);
            warn_of!(self, "The fortress of {} will halt {}{why}{}", town, force, unless);
        }
    }
}
