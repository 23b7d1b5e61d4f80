//! Laying roads, by hand or from a sheet.

use rustc_hash::FxHashMap;

use crate::engine::Changed;
use crate::engine::kinds::assign;
use crate::engine::prelude::*;
use crate::model::geography::{Place, Road, Terrain};

arguments! {
    struct NewRoad {
        /// the town at one end
        from: NameOrNew [Place] => called("town").bystander().marked_by(&["from", "between"]),
        /// the town at the other
        to: NameOrNew [Place] => called("town").bystander().marked_by(&["to"]),
        /// its length
        miles: Decimal,
        /// the country that it crosses
        terrain: Option<Terrain> => marked_by(&["through", "over", "across"]).otherwise("open"),
    }
}
results! { struct Laid { miles: Decimal, terrain: Terrain } }

pub fn command() -> Command {
    Command::new("road", "join two towns", road)
        .for_the_referee()
        .about(
            "A two-way road, adding the towns if they are new. Given again, it changes that road. \
            `import` takes a sheet headed from, to, miles, or a square table of distances; `show \
            roads` lists them.",
        )
        .examples(&["road Ashby Brill 50 miles", "road Ashby Crewe 60 miles hills"])
        .has_odds(false)
}

fn road(play: &mut Play, NewRoad { from, to, miles, terrain }: NewRoad) -> Result<Laid> {
    let terrain = terrain.unwrap_or_default();
    let mut town = |name| match name {
        NameOrNew::Tracked(id) => Ok(id),
        NameOrNew::New(name) => RoadBuilder::town(play, &name),
    };
    let ends = [town(from)?, town(to)?];
    let road = RoadBuilder::new(&play.game).lay(&mut play.game, ends, miles, terrain)?;
    let verb = if play.game.before().thing(road.id).is_some() { "Changed" } else { "Added" };
    lead!(play, "{verb} a road: {}.", road.summary(&play.game)?);
    let new = Phrase::list(play.game.added().filter(|thing| thing.is::<Place>()), "and");
    if !new.is_empty() {
        say!(play, "New on the map: {}.", new);
    }
    play.outcome.weight = Weight::Clerical;
    Ok(Laid { miles, terrain })
}

/// Remembers which towns are joined, so that a long sheet is not searched once for each row.
pub struct RoadBuilder(FxHashMap<[Option<Id>; 2], Id>);

fn either_way(road: &Road) -> [Option<Id>; 2] {
    [road.from.min(road.to), road.from.max(road.to)]
}

impl RoadBuilder {
    pub fn new(game: &Game) -> Self {
        Self(game.all::<Road>().map(|road| (either_way(&road), road.id)).collect())
    }

    /// The town with this whole name, added if it is new.
    pub fn town(play: &mut Play, name: &str) -> Result<Id> {
        if let Some(town) = play.game.note_named(name, &[Place::KIND]) {
            return Ok(town.id);
        }
        let id = play.game.add(Place::KIND, name)?;
        assign(play, id, &[], true).map(|()| id)
    }

    /// The road takes the place of any between the same two towns.
    pub fn lay(
        &mut self,
        game: &mut Game,
        [from, to]: [Id; 2],
        miles: Decimal,
        terrain: Terrain,
    ) -> Result<Tracked<Road>> {
        let fields = Road { from: Some(from), to: Some(to), miles, terrain };
        fields.check()?;
        let road = match game.get::<Road>(self.0.get(&either_way(&fields)).copied()) {
            Some(mut road) => {
                (road.miles, road.terrain) = (miles, terrain);
                game.put(&road);
                road
            }
            None => {
                let [from, to] = [from, to].map(|town| Phrase::of(&game.thing(town)));
                game.make(&format!("road-{from}-{to}"), None, fields)
            }
        };
        self.0.insert(either_way(&road), road.id);
        Ok(road)
    }
}

/// A town that is removed takes its roads with it.
pub fn remove_with_towns(play: &mut Play, _: &Changed) -> Result<()> {
    if play.game.changes().values().all(Option::is_some) {
        return Ok(());
    }
    play.as_referee(|game| {
        let is_gone = |town: &Tracked<Place>| game.thing(town.id).is_none();
        for town in Vec::from_iter(game.changed().into_iter().filter(is_gone)) {
            let roads = game.select::<Road>(|road| [road.from, road.to].contains(&Some(town.id)));
            roads.iter().for_each(|road| game.remove(road.id));
        }
        Ok(())
    })
}
