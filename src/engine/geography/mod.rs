//! The map and the fog of war, for any rule set that has forces to move.

mod fog;
mod map;
mod roads;
mod sighting;
mod things;

pub use fog::FogFalls;
pub use map::{MapRoad, MapTown};
pub use roads::RoadBuilder;

use super::jargon::Jargon;
use super::{Game, RuleSet};
use crate::base::error::Result;
use crate::model::geography::{Fog, Place, Position, Road, Sighting};
use crate::model::{Id, Part, Thing, Tracked};

/// What a set's things are to the map.
pub struct Forces {
    /// The armies or fleets that a thing is, or belongs to. The fog hides whatever has any.
    pub behind: fn(&Thing, &Game) -> Vec<Id>,
    /// Where it is, if it is a force on the map.
    pub position: fn(&Thing, &Game) -> Option<Position>,
    /// The town that it is on its way to.
    pub bound: fn(&Thing) -> Option<Id>,
    pub men: fn(&Thing, &Game) -> Result<u32>,
    /// What the enemy takes so many men for.
    pub judge: fn(u32, &Game) -> Result<u32>,
    pub is_fortress: fn(&Thing, &Game) -> bool,
}

impl RuleSet {
    /// Gives it towns, roads and the fog of war.
    pub fn geography(self, forces: Forces) -> Self {
        self.part::<Place>()
            .part::<Road>()
            .part::<Sighting>()
            .single::<Fog>()
            .commands([roads::command(), fog::command(), sighting::command()])
            .headings(&[
                ("lat", "latitude"),
                ("long", "longitude"),
                ("lon", "longitude"),
                ("lng", "longitude"),
            ])
            .jargon(Jargon::default().words(&[("lat", "latitude"), ("long, lon", "longitude")]))
            .on(roads::remove_with_towns)
            .offer(forces)
    }
}

impl Game<'_> {
    /// The things of one kind that this command has changed or removed, as they were.
    pub fn changed<T: Part>(&self) -> Vec<Tracked<T>> {
        let before = self.before();
        self.changes().keys().filter_map(|&id| before.get(id)).collect()
    }

    /// Where a force or a town is.
    pub fn position(&self, id: Id) -> Option<Position> {
        let thing = self.thing(id)?;
        let of_force = || self.offered::<Forces>().find_map(|set| (set.position)(thing, self));
        if thing.is::<Place>() { Some(Position::At(id)) } else { of_force() }
    }
}
