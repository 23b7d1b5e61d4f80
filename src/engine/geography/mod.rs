//! The map, marches and the fog of war, for any rule set that has forces to move.

mod alliances;
mod columns;
mod deployment;
mod fog;
mod forces;
mod map;
mod marches;
mod meetings;
mod movement;
mod placed;
mod roads;
mod routes;
mod scouting;
mod sighting;
mod things;
mod track;

use std::rc::Rc;

pub use alliances::Allied;
pub use columns::Stride;
pub use deployment::Deployment;
pub use forces::{Forces, Matter};
pub use map::{MapRoad, MapTown};
pub use movement::{Arrived, Marched};
pub use roads::RoadBuilder;
pub use routes::{Route, Way};

use super::jargon::{Jargon, Voice, means};
use super::{Game, RuleSet};
use crate::model::geography::{Fog, Place, Road, Sighting};
use crate::model::{Part, Tracked};

impl RuleSet {
    /// Gives it towns and roads, the fog of war, alliances, letters and an order book, for forces
    /// that have a `place` and a command to march of its own making.
    pub fn geography(self, forces: impl Forces + 'static) -> Self {
        let commands = [roads::command(), fog::command(), sighting::command()];
        self.letters()
            .part::<Place>()
            .part::<Road>()
            .part::<Sighting>()
            .single::<Fog>()
            .commands_unless_it_has_them(
                commands.into_iter().chain(alliances::commands()).collect(),
            )
            .order_book(forces.kinds())
            .headings(&[
                ("lat", "latitude"),
                ("long", "longitude"),
                ("lon", "longitude"),
                ("lng", "longitude"),
            ])
            .jargon(jargon())
            .on(roads::remove_with_towns)
            .on(marches::stop_short_of_lost_roads)
            .offer::<Box<dyn Forces>>(Box::new(forces))
    }

    /// The same, and with the `place`, `march` and `halt` that its forces need.
    pub fn on_the_map(mut self, forces: impl Forces + 'static) -> Self {
        for kind in forces.kinds() {
            self.field_sets.push(Rc::new(placed::Placed::new(kind.clone())));
        }
        self.commands_unless_it_has_them(marches::commands(forces.kinds())).geography(forces)
    }
}

fn jargon() -> Jargon {
    Jargon::default().words(&[("lat", "latitude"), ("long, lon", "longitude")]).verbs([means(
        "end-alliance",
        "unally, break alliance",
    )
    .voice(Voice::Command)])
}

impl Game<'_> {
    /// The things of one kind that this command has changed or removed, as they were.
    pub fn changed<T: Part>(&self) -> Vec<Tracked<T>> {
        let before = self.before();
        self.changes().keys().filter_map(|&id| before.get(id)).collect()
    }
}
