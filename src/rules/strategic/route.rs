//! The article's rate of march, over the roads of the map.

use super::force::Force;
use super::{Army, Table, Town};
use crate::engine::command::AsStep;
use crate::engine::geography::{Route, Way};
use crate::engine::prelude::*;
use crate::model::geography::Terrain;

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

/// What the referee has said of a march.
#[derive(Clone, Copy, Default)]
pub struct Gait {
    /// Rough country is no hindrance.
    pub light: bool,
    /// All of the way is rough.
    pub rough: bool,
    pub slow: bool,
}

/// The quickest way on foot, from an army or a town.
pub fn quickest(traveller: Id, way: &Way, gait: Gait, game: &Game) -> Result<Route> {
    let force = game.get::<Army>(traveller).map(|army| Force::of(army.id, game)).transpose()?;
    let light = gait.light || force.is_some_and(|it| !it.members.is_empty() && it.is_all_light());
    let (pace, gait) = (Pace::of(game)?, Gait { light, ..gait });
    game.route(traveller, way, &|miles, terrain| pace.effort(miles, terrain, gait))
}

arguments! {
    struct Query {
        /// the town or army that it starts from
        from: Id [Town | Army] => called("town").object().marked_by(&["from", "between"]),
        /// the town that it ends at
        to: Id [Town] => called("town").bystander().marked_by(&["to"]),
        /// towns on its way
        via: Vec<Id> [Town] => called("town").after("via").bystander().marked_by(&["through", "by way of"]),
        /// a town that it keeps away from
        avoided: Option<Id> [Town] => called("town").after("avoiding").bystander(),
        /// enemy fortresses that an army goes by without halting
        past: Vec<Id> [Town] => called("town").after("past").bystander(),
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
        .step(AsStep::Never)
}

fn route(
    play: &mut Play,
    Query { from, to, via: mut stops, avoided, past, light }: Query,
) -> Result<Found> {
    stops.push(to);
    let route = quickest(
        from,
        &Way { stops, avoided, past },
        Gait { light, ..Gait::default() },
        &play.game,
    )?;
    let journey = &route.journey;
    let (miles, days) =
        (journey.miles_left().brief(), Pace::of(&play.game)?.days(journey.effort_left()));
    let (time, length) = (count(days, "day").to_uppercase(), count(miles, "mile"));
    lead!(play, "{time} for {length}{}.", journey.told_via(&play.game));
    play.warn_of_fortresses(from, &route);
    play.outcome.only_shows = true;
    let towns = journey.via().filter_map(|town| play.game.thing(town));
    Ok(Found { miles, days, via: towns.map(|town| town.name.to_string()).collect() })
}
