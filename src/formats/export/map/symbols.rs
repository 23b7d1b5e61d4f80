//! The signs on the map. Sides differ in shape and shading, for a black and white printer.

use super::geometry::Point;

const DISC: &str = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
const SQUARE: &str = "M-3.2-3.2h6.4v6.4h-6.4z";
const TRIANGLE: &str = "M0-4.4L4.2 3.2h-8.4z";
const DIAMOND: &str = "M0-4.4L4.4 0 0 4.4-4.4 0z";
const DOT: &str = "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0";
/// Each with whether it is solid. The first two, which most campaigns use, differ the most.
const BADGES: [(&str, bool); 8] = [
    (DISC, true),
    (SQUARE, false),
    (TRIANGLE, true),
    (DIAMOND, false),
    (SQUARE, true),
    (DISC, false),
    (DIAMOND, true),
    (TRIANGLE, false),
];
/// As many as `page.css` has.
const COLOURS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sign {
    Town,
    Fortress,
    Army,
    Ghost,
    /// An army or a ghost on a road, facing so many degrees clockwise from the east.
    Marching {
        heading: f64,
        is_ghost: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// A ring of trenches.
    Besieged,
    Faded,
}

/// What a served page knows a sign or a name by.
#[derive(Debug, Clone)]
pub enum Handle {
    Place(String),
    Force(String),
}

#[derive(Debug, Clone)]
pub struct Symbol {
    pub handle: Option<Handle>,
    pub sign: Sign,
    pub side: Option<usize>,
    pub mark: Option<Mark>,
    pub at: Point,
    /// Shown when it is pointed at.
    pub title: String,
}

impl Symbol {
    pub fn radius(&self) -> f64 {
        match self.sign {
            _ if self.is_besieged() => 14.0,
            Sign::Fortress => 9.0,
            Sign::Town => 5.0,
            Sign::Army | Sign::Ghost | Sign::Marching { .. } => 6.5,
        }
    }

    pub fn is_besieged(&self) -> bool {
        self.mark == Some(Mark::Besieged)
    }

    /// The side's own mark, as an SVG path.
    pub fn badge(&self) -> &'static str {
        self.side.map_or(DOT, |side| BADGES[side % BADGES.len()].0)
    }

    pub fn classes(&self) -> String {
        let faded = if self.mark == Some(Mark::Faded) { " faded" } else { "" };
        let Some(side) = self.side else { return format!("solid{faded}") };
        let shading = if BADGES[side % BADGES.len()].1 { "solid" } else { "open" };
        format!("side{} {shading}{faded}", side % COLOURS)
    }
}
