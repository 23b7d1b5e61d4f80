//! Towns, the roads between them, journeys along those, and what a side believes of the enemy.

mod belief;
mod journey;
mod location;
mod march;
mod network;

pub use belief::{Fog, Sighting};
pub use journey::{Journey, Leg, Position};
pub use location::Location;
pub use march::{March, Station};
pub(super) use network::Graph;
pub use network::Network;

use super::{Id, fields};
use crate::base::choice::choice;
use crate::base::coordinate::Coordinate;
use crate::base::number::Decimal;

choice! {
    pub enum Terrain: "terrain" {
        Open = "open", Hills = "hills", Swamp = "swamp", Urban = "urban", Steppe = "steppe",
        Wilderness = "wilderness", Desert = "desert", Arctic = "arctic", Mountains = "mountains",
    }
}

fields! {
    /// A town as a point on the map. Its side is the side that holds it.
    pub struct Place: "town" {
        /// how far across the map it lies
        x: Option<Coordinate>,
        /// how far up the map it lies
        y: Option<Coordinate>,
        /// in degrees north
        latitude: Option<Coordinate>,
        /// in degrees east
        longitude: Option<Coordinate>,
        /// the ground around it, if it is not open
        terrain: Option<Terrain>,
    }
}

fields! {
    /// It runs both ways.
    pub struct Road: "road", made by "road" {
        /// the town at one end
        from: Option<Id> [Place],
        /// the town at the other
        to: Option<Id> [Place],
        /// its length
        miles: Decimal,
        /// the country that it crosses
        terrain: Terrain,
    }
}
