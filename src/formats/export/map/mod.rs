//! A campaign map, as inline SVG with its key.
//!
//! It draws all that it is given, so a [`Map`] must hold only what its reader may know. Where the
//! towns fall depends on the towns and roads alone: every side's map, every month, has one shape.

mod coordinates;
mod drawing;
mod geometry;
mod known;
mod labels;
mod layout;
mod network;
mod roads;
mod sheet;
mod space;
mod symbols;
#[cfg(test)]
mod tests;

use askama::Template;

use crate::base::error::{Result, error};
use drawing::Drawing;

/// Sides, towns and roads are referred to by their places in these lists.
#[derive(Debug, Clone, Default)]
pub struct Map {
    /// Their names. A side's place here picks its symbol and its colour.
    pub sides: Vec<String>,
    pub towns: Vec<Town>,
    pub roads: Vec<Road>,
    pub armies: Vec<Army>,
    /// Enemy armies, where they were last seen or are said to have been.
    pub ghosts: Vec<Army>,
}

#[derive(Debug, Clone, Default)]
pub struct Town {
    pub name: String,
    /// Without them, it is placed by its distances from other towns.
    pub coordinates: Option<Coordinates>,
    pub holder: Option<usize>,
    pub is_fortress: bool,
    pub is_besieged: bool,
    /// What a served page knows it by.
    pub handle: Option<String>,
}

/// If a map has both sorts, the commoner is used.
#[derive(Debug, Clone, Copy)]
pub enum Coordinates {
    /// In any unit, with `x` rising to the east and `y` to the north.
    Plane { x: f64, y: f64 },
    /// In degrees.
    Globe { latitude: f64, longitude: f64 },
}

#[derive(Debug, Clone, Copy)]
pub struct Road {
    pub towns: [usize; 2],
    pub miles: f64,
    pub is_rough: bool,
}

#[derive(Debug, Clone)]
pub struct Army {
    pub name: String,
    pub side: Option<usize>,
    pub position: Position,
    /// Written under its name: where it is going, or when it was seen.
    pub remark: Option<String>,
    /// It is a sighting so old that it is drawn faintly.
    pub is_faded: bool,
    /// What a served page knows it by.
    pub handle: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub enum Position {
    Town(usize),
    /// So many miles out from the town at one end of a road, and facing the other.
    Road {
        road: usize,
        from: usize,
        miles: f64,
    },
}

impl Map {
    /// A `<figure>` for a page that includes `map.css`; nothing, if there are no towns.
    pub fn to_html(&self) -> Result<String> {
        self.drawn(true)
    }

    pub fn drawn(&self, sets_its_width: bool) -> Result<String> {
        if self.towns.is_empty() {
            return Ok(String::new());
        }
        Drawing { sets_its_width, ..Drawing::of(self) }
            .render()
            .map_err(|fault| error!("cannot draw the map: {fault}"))
    }

    /// Every army and ghost, with whether it is a ghost.
    fn forces(&self) -> impl Iterator<Item = (&Army, bool)> {
        let ghosts = self.ghosts.iter().map(|ghost| (ghost, true));
        self.armies.iter().map(|army| (army, false)).chain(ghosts)
    }
}
