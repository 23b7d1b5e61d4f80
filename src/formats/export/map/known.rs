//! Filling a map with what a game's audience knows.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Army, Coordinates, Map, Position, Road, Town};
use crate::base::calendar::Date;
use crate::engine::Game;
use crate::engine::geography::{MapRoad, MapTown};
use crate::model::geography::Terrain;
use crate::model::{Audience, Id, Kind, Name, geography};

/// A sighting that is older than this is faded.
const FRESH_DAYS: u64 = 30;

impl Map {
    /// It is empty unless there are roads or coordinates to place the towns by. The referee's has
    /// the armies themselves, and so no ghosts.
    pub fn known_in(game: &Game) -> Self {
        Self::with_handles(game, &|_| None)
    }

    /// The same, with its towns and forces marked so that they can be tapped.
    pub fn with_handles(game: &Game, handle: &dyn Fn(Id) -> Option<String>) -> Self {
        let known = game.map();
        if known.roads.is_empty() && known.towns.iter().all(|it| coordinates(it).is_none()) {
            return Self::default();
        }
        let sides = game.of_kind(const { &Kind::SIDE }).collect_vec();
        let side = |id: Option<Id>| sides.iter().position(|side| Some(side.id) == id);
        let places: FxHashMap<Id, usize> = known.towns.iter().map(|it| it.id).zip(0..).collect();
        let ends = |from, to| Some([*places.get(&from)?, *places.get(&to)?]);
        let road = |it: &MapRoad| {
            let is_rough = it.terrain != Terrain::Open;
            Some(Road { towns: ends(it.from, it.to)?, miles: it.miles.to_f64(), is_rough })
        };
        let roads = known.roads.iter().filter_map(road).collect_vec();
        let position = |position| match position {
            geography::Position::At(town) => places.get(&town).copied().map(Position::Town),
            geography::Position::Between { from, to, share } => {
                let [from, to] = ends(from, to)?;
                let joins = |road: &&Road| road.towns == [from, to] || road.towns == [to, from];
                let on_road =
                    roads.iter().find_position(joins).map(|(road, Road { miles, .. })| {
                        Position::Road { road, from, miles: miles * share }
                    });
                on_road.or(Some(Position::Town(from)))
            }
        };
        let army = |name: &Name, own, at, remark| {
            Some(Army {
                name: name.to_string(),
                side: side(own),
                position: position(at)?,
                remark,
                is_faded: false,
                handle: None,
            })
        };
        let town = |town: &MapTown| Town {
            name: town.name.to_string(),
            coordinates: coordinates(town),
            holder: side(town.holder),
            is_fortress: town.is_fortress,
            is_besieged: town.is_besieged,
            handle: handle(town.id),
        };
        let armies = known.forces.iter().filter_map(|it| {
            let bound = game.thing(it.bound).map(|town| format!("to {}", town.name));
            Some(Army { handle: handle(it.id), ..army(&it.name, it.side, it.position, bound)? })
        });
        let sightings = known.sightings.iter().filter(|_| game.audience() != Audience::Referee);
        let ghosts = sightings.filter_map(|sighting| {
            let ghost = army(
                &sighting.name,
                sighting.side,
                sighting.position,
                sighting.seen.map(Date::brief),
            )?;
            let age =
                game.date().zip(sighting.seen).map_or(0, |(today, seen)| today.days_since(seen));
            Some(Army { is_faded: age > FRESH_DAYS, ..ghost })
        });
        Self {
            sides: sides.iter().map(|side| side.name.to_string()).collect(),
            towns: known.towns.iter().map(town).collect(),
            armies: armies.collect(),
            ghosts: ghosts.collect(),
            roads,
        }
    }
}

fn coordinates(town: &MapTown) -> Option<Coordinates> {
    let globe = |(latitude, longitude)| Coordinates::Globe { latitude, longitude };
    let plane = |(x, y)| Coordinates::Plane { x, y };
    town.latitude_and_longitude.map(globe).or(town.x_and_y.map(plane))
}
