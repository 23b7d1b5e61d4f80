//! Puts a map on the page. A unit is a pixel on a phone; a wider screen enlarges the whole.

use askama::Template;

use super::geometry::{Point, Rect};
use super::labels::Label;
use super::network::Network;
use super::roads::Curve;
use super::sheet::Sheet;
use super::space::{Ink, Space, rings};
use super::symbols::{Handle, Mark, Sign, Symbol};
use super::{Army, Map, Position, coordinates, layout};
use crate::base::text::tidy;

/// The width of the towns on a phone, which leaves a margin for their names.
const NARROWEST: f64 = 320.0;
/// The side of the square that each town needs, when there are too many for that.
const ROOM_FOR_A_TOWN: f64 = 54.0;
/// How many times taller than that width the map may be.
const TALLEST: f64 = 1.5;
/// A handful of towns are not stretched to fill the page.
const LONGEST_TYPICAL_ROAD: f64 = 110.0;
/// The enlargements that are tried, until no more than one town in eight is short of room.
const ENLARGEMENTS: [f64; 5] = [1.0, 1.15, 1.35, 1.6, 2.0];
/// Towns that would be nearer than twice this are moved apart.
const ELBOW_ROOM: f64 = 9.5;
/// No more roads than this to a town can be drawn without crossing.
const ROADS_TO_A_TOWN: usize = 3;

#[derive(Template)]
#[template(path = "map/map.html")]
pub struct Drawing {
    pub bounds: Rect,
    /// A served page allows no style of the map's own, and sizes it for itself.
    pub sets_its_width: bool,
    /// Each with whether it is rough.
    pub roads: Vec<(Curve, bool)>,
    /// The towns in order, and then the armies on the roads.
    pub symbols: Vec<Symbol>,
    pub labels: Vec<Label>,
    pub key: Vec<Symbol>,
    pub notes: Vec<&'static str>,
}

impl Drawing {
    pub fn of(map: &Map) -> Self {
        let network = Network::of(map);
        let given = coordinates::project(&map.towns);
        let points = to_page(map, &network, &layout::lay_out(&network, &given));
        let mut sheet = Sheet::with_towns(map, &points);
        let roads = sheet.add_roads(map, &shown_roads(map, &network));
        for (army, is_ghost) in map.forces() {
            sheet.add_army(map, army, is_ghost, &roads);
        }
        let mut labels = sheet.place_labels();
        let miles = map.roads.iter().zip(&roads);
        labels
            .extend(miles.filter_map(|(road, curve)| sheet.add_miles(road.miles, curve.as_ref()?)));

        let notes = [
            (!map.roads.is_empty(), "Figures are miles by road."),
            (map.roads.iter().any(|road| road.is_rough), "Broken lines cross rough country."),
            (roads.contains(&None), "Roads that go much the same way as others are left out."),
            (given.iter().all(Option::is_none), "A sketch: directions are not true."),
            (
                given.contains(&None) && given.iter().any(Option::is_some),
                "Towns without coordinates may not lie in their true direction.",
            ),
        ];
        Self {
            sets_its_width: true,
            bounds: sheet.space.bounds().padded(5.0),
            roads: roads
                .iter()
                .zip(&map.roads)
                .filter_map(|(it, road)| Some(((*it)?, road.is_rough)))
                .collect(),
            symbols: sheet.symbols,
            labels,
            key: key(map),
            notes: notes
                .into_iter()
                .filter_map(|(applies, note)| applies.then_some(note))
                .collect(),
        }
    }
}

/// Scales a layout to the smallest size at which the towns and their names have room.
fn to_page(map: &Map, network: &Network, layout: &[Point]) -> Vec<Point> {
    let size = Rect::around(layout.iter().copied()).size();
    let width = NARROWEST.max(ROOM_FOR_A_TOWN * (layout.len() as f64).sqrt());
    let scale = (width / size.x).min(width * TALLEST / size.y).min(LONGEST_TYPICAL_ROAD);
    let mut points = Vec::new();
    for enlargement in ENLARGEMENTS {
        let exact: Vec<Point> = layout.iter().map(|&at| at * (scale * enlargement)).collect();
        points = moved_apart(&exact);
        let shifts = exact.iter().zip(&points).map(|(&exact, &point)| (point - exact).length());
        let moved = shifts.filter(|&shift| shift > 2.0 * ELBOW_ROOM).count();
        let mut trial = Sheet::with_towns(map, &points);
        trial.add_roads(map, &main_roads(map, network));
        let labels = trial.place_labels();
        let far_off = labels.iter().filter(|label| label.pointer.is_some()).count();
        if (moved + far_off) * 8 <= points.len() {
            break;
        }
    }
    points
}

fn moved_apart(points: &[Point]) -> Vec<Point> {
    let mut space = Space::default();
    let place = |&point: &Point| {
        let mut tries = rings().flat_map(|(gap, ways)| ways.map(move |way| point + way * gap));
        let free = tries.find(|&at| space.is_free(Rect::square(at, ELBOW_ROOM))).unwrap_or(point);
        space.add(Rect::square(free, ELBOW_ROOM), Ink::Symbol);
        free
    };
    points.iter().map(place).collect()
}

/// Which roads are worth drawing. A table of distances joins every town to every other, and the
/// whole of that would be a blot.
fn main_roads(map: &Map, network: &Network) -> Vec<bool> {
    let is_crowded = map.roads.len() > ROADS_TO_A_TOWN * map.towns.len();
    map.roads.iter().map(|road| !(is_crowded && network.has_way_round(road))).collect()
}

/// Those, and any other that has an army on it.
fn shown_roads(map: &Map, network: &Network) -> Vec<bool> {
    let mut shown = main_roads(map, network);
    for (army, _) in map.forces() {
        if let Position::Road { road, .. } = army.position {
            shown[road] = true;
        }
    }
    shown
}

/// What the signs mean, for those that this map uses.
fn key(map: &Map) -> Vec<Symbol> {
    let entry = |sign, side, title: &str| Symbol {
        handle: None,
        sign,
        side,
        mark: None,
        at: Point::default(),
        title: tidy(title),
    };
    let is_present = |side: Option<usize>| {
        map.towns.iter().any(|town| town.holder == side)
            || (side.is_some() && map.forces().any(|(army, _)| army.side == side))
    };
    let is_marching = |(army, _): (&Army, _)| matches!(army.position, Position::Road { .. });
    let sides = map.sides.iter().enumerate().map(|(side, name)| (Some(side), name.as_str()));
    let sides = sides.chain([(None, "Held by no side")]).filter(|(side, _)| is_present(*side));
    let signs = [
        (map.towns.iter().any(|town| town.is_fortress), Sign::Fortress, "Fortress"),
        (!map.armies.is_empty(), Sign::Army, "Army"),
        (!map.ghosts.is_empty(), Sign::Ghost, "Enemy, when last seen"),
        (
            map.forces().any(is_marching),
            Sign::Marching { heading: 0.0, is_ghost: false },
            "On the march",
        ),
    ];
    let signs = signs.into_iter().filter(|(is_used, ..)| *is_used);
    let marked = |sign, mark, name| Symbol { mark: Some(mark), ..entry(sign, None, name) };
    let marks = [
        map.ghosts
            .iter()
            .any(|ghost| ghost.is_faded)
            .then(|| marked(Sign::Ghost, Mark::Faded, "Not seen for over a month")),
        map.towns
            .iter()
            .any(|town| town.is_besieged)
            .then(|| marked(Sign::Town, Mark::Besieged, "Besieged")),
    ];
    (sides.map(|(side, name)| entry(Sign::Town, side, name)))
        .chain(signs.map(|(_, sign, name)| entry(sign, None, name)))
        .chain(marks.into_iter().flatten())
        .collect()
}
