//! The article's rate of march, over the roads of the map.

use super::force::Force;
use super::{Army, Table, Town};
use crate::base::name::quote;
use crate::engine::prelude::*;
use crate::model::geography::{Journey, Position, Terrain};

const DAYS_IN_A_WEEK: u32 = 7;

/// A march is counted in sevenths of a mile of open country, so that a day is a whole number of
/// them, and legs add up with nothing lost to rounding.
#[derive(Clone, Copy)]
pub struct Pace {
    pub daily: Decimal,
    rough: Decimal,
    slow: Decimal,
}

impl Pace {
    pub fn of(game: &Game) -> Result<Self> {
        let rule = &game.table::<Table>()?.march;
        Ok(Self { daily: rule.miles.get().into(), rough: rule.rough, slow: rule.slow })
    }

    pub fn effort(self, miles: Decimal, terrain: Terrain, gait: Gait) -> Decimal {
        let is_hindered = (gait.rough || terrain.slows()) && !gait.light;
        let share = |applies: bool, share| if applies { share } else { Decimal::from(1u32) };
        miles.scaled(
            DAYS_IN_A_WEEK,
            share(is_hindered, self.rough).times(share(gait.slow, self.slow)),
        )
    }

    pub fn days(self, effort: Decimal) -> u32 {
        effort.scaled(1u32, self.daily).round_up()
    }
}

/// Where an army or a town is, for a rule that cannot do without that.
pub fn position_of(id: Id, game: &Game) -> Result<Position> {
    game.position(id).ok_or_else(|| {
        let name = Phrase::of(&game.thing(id)).to_string();
        error!("{name} is not on the map").hint(format!("`set {} place TOWN`", quote(&name)))
    })
}

/// The way from an army or a town that takes the least effort, through each stop in turn.
pub fn find(
    traveller: Id,
    stops: &[Id],
    avoided: Option<Id>,
    game: &Game,
    effort: impl Fn(Decimal, Terrain) -> Decimal,
) -> Result<Journey> {
    let start = position_of(traveller, game)?;
    let mut network = game.network_for(traveller);
    network.avoided = avoided;
    let found = network.quickest(start, stops, |it| effort(it.miles, it.terrain));
    found.map_err(|town| {
        let (town, start) = (Phrase::of(&game.thing(town)), start.told(game));
        let other = if avoided.is_some() { " other" } else { "" };
        error!("no{other} road leads to {town}, starting {start}")
            .hint("`road A B N miles` adds one")
    })
}

/// What the referee has said of a march.
#[derive(Clone, Copy, Default)]
pub struct Gait {
    /// Rough country is no hindrance.
    pub light: bool,
    /// All of the way is rough.
    pub rough: bool,
    pub slow: bool,
    /// A town to keep clear of.
    pub avoided: Option<Id>,
}

/// The same on foot.
pub fn quickest(traveller: Id, stops: &[Id], gait: Gait, game: &Game) -> Result<Journey> {
    let force = game.get::<Army>(traveller).map(|army| Force::of(army.id, game)).transpose()?;
    let light = gait.light || force.is_some_and(|it| !it.members.is_empty() && it.is_all_light());
    let (pace, gait) = (Pace::of(game)?, Gait { light, ..gait });
    find(traveller, stops, gait.avoided, game, |miles, terrain| pace.effort(miles, terrain, gait))
}

/// ", via Brill and Crewe", or nothing.
pub fn via(journey: &Journey, game: &Game) -> Option<Phrase> {
    let towns = Phrase::list(journey.via().filter_map(|town| game.thing(town)), "and");
    (!towns.is_empty()).then(|| phrase!(", via {}", towns))
}

arguments! {
    struct Route {
        /// the town or army that it starts from
        from: Id [Town | Army] => called("town").object().marked_by(&["from", "between"]),
        /// the town that it ends at
        to: Id [Town] => called("town").bystander().marked_by(&["to"]),
        /// towns on its way
        via: Vec<Id> [Town] => called("town").after("via").bystander().marked_by(&["through", "by way of"]),
        /// a town that it keeps away from
        avoided: Option<Id> [Town] => called("town").after("avoiding").bystander(),
        /// for light infantry, which rough country does not slow
        light: bool,
    }
}
results! { struct Found { miles: Decimal, days: u32, via: Vec<String> } }

pub fn command() -> Command {
    Command::new("route", "the quickest way by road", route)
        .about(
            "The quickest way from a town, or from where an army is, at the rate of `march`. Days \
            are summed over the legs, and then rounded up.",
        )
        .examples(&[
            "road Ashby Brill 50 miles",
            "road Brill Crewe 50 miles",
            "road Ashby Crewe 60 miles hills",
            "route Ashby Crewe",
            "route Ashby Crewe light",
        ])
        .has_odds(false)
}

fn route(
    play: &mut Play,
    Route { from, to, via: mut stops, avoided, light }: Route,
) -> Result<Found> {
    stops.push(to);
    let journey = quickest(from, &stops, Gait { light, avoided, ..Gait::default() }, &play.game)?;
    let (miles, days) =
        (journey.miles_left().brief(), Pace::of(&play.game)?.days(journey.effort_left()));
    let (time, length) = (count(days, "day").to_uppercase(), count(miles, "mile"));
    lead!(play, "{time} for {length}{}.", via(&journey, &play.game));
    play.outcome.only_shows = true;
    let towns = journey.via().filter_map(|town| play.game.thing(town));
    Ok(Found { miles, days, via: towns.map(|town| town.name.to_string()).collect() })
}
