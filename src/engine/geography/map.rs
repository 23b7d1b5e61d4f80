//! The map as a game's audience knows it, ready to be drawn.

use super::Deployment;
use crate::base::calendar::Date;
use crate::base::coordinate::Coordinate;
use crate::base::number::Decimal;
use crate::engine::Game;
use crate::engine::command::Suggests;
use crate::model::geography::{March, Place, Position, Sighting, Terrain};
use crate::model::{Id, Name, Thing};

/// Each list is in the order that its things were added. Every town that a road, a force or a
/// sighting refers to is among `towns`.
pub struct Map {
    pub towns: Vec<MapTown>,
    pub roads: Vec<MapRoad>,
    pub forces: Vec<MapForce>,
    pub sightings: Vec<MapSighting>,
}

pub struct MapTown {
    pub id: Id,
    pub name: Name,
    pub holder: Option<Id>,
    pub is_fortress: bool,
    pub is_besieged: bool,
    /// `y` grows towards the top.
    pub x_and_y: Option<(f64, f64)>,
    pub latitude_and_longitude: Option<(f64, f64)>,
}

pub struct MapRoad {
    pub from: Id,
    pub to: Id,
    pub miles: Decimal,
    pub terrain: Terrain,
}

pub struct MapForce {
    pub id: Id,
    pub name: Name,
    pub side: Option<Id>,
    pub position: Position,
    /// The town that it is on its way to.
    pub bound: Option<Id>,
}

pub struct MapSighting {
    /// What the force was called when it was seen.
    pub name: Name,
    /// The side that it was seen to be of.
    pub side: Option<Id>,
    /// One that was seen on a road is put half way along it.
    pub position: Position,
    pub seen: Option<Date>,
}

impl Game<'_> {
    pub fn map(&self) -> Map {
        let pair = |first: Option<Coordinate>, second: Option<Coordinate>| {
            Some((first?.to_f64(), second?.to_f64()))
        };
        let is_fortress =
            |town: &Thing| self.all_forces().any(|forces| forces.is_fortress(town, self));
        let is_besieged = |town: &Thing| self.all_forces().any(|forces| forces.is_besieged(town));
        let towns = self.all::<Place>().map(|town| MapTown {
            id: town.id,
            holder: self.thing(town.side).map(|side| side.id),
            is_fortress: self.thing(town.id).is_some_and(is_fortress),
            is_besieged: self.thing(town.id).is_some_and(is_besieged),
            x_and_y: pair(town.x, town.y),
            latitude_and_longitude: pair(town.latitude, town.longitude),
            name: town.name,
        });
        let network = self.network();
        let roads = network.roads().filter_map(|road| {
            Some(MapRoad {
                from: road.from?,
                to: road.to?,
                miles: road.miles,
                terrain: road.terrain,
            })
        });
        let sightings = self.all::<Sighting>().filter_map(|sighting| {
            Some(MapSighting {
                side: self.thing(sighting.enemy).map(|side| side.id),
                position: sighting.position(self)?,
                seen: sighting.seen,
                name: sighting.name,
            })
        });
        Map {
            towns: towns.collect(),
            roads: roads.collect(),
            forces: self.forces_on_the_map(),
            sightings: sightings.collect(),
        }
    }

    fn forces_on_the_map(&self) -> Vec<MapForce> {
        let mut on_the_map = Vec::new();
        for force in Deployment::of(self).all {
            let Some(thing) = self.thing(force.id) else { continue };
            on_the_map.push(MapForce {
                id: thing.id,
                name: thing.name.clone(),
                side: self.thing(thing.side).map(|side| side.id),
                position: force.position,
                bound: self
                    .thing(force.station.marching().and_then(March::bound))
                    .map(|town| town.id),
            });
        }
        on_the_map
    }
}

impl Game<'_> {
    /// The names on the map that a parameter suggests, as far as they are known.
    pub fn names_on_the_map(&self, suggests: Suggests) -> Vec<String> {
        match suggests {
            Suggests::Places => self.all::<Place>().map(|town| town.name.to_string()).collect(),
            Suggests::Forces => {
                self.forces_on_the_map().iter().map(|force| force.name.to_string()).collect()
            }
            _ => Vec::new(),
        }
    }
}
