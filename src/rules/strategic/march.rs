//! How long a march takes, and what it does to an army.

use super::force::Force;
use super::route::{self, Gait, Pace};
use super::{Army, Battle, STRIPPED, Table, Town, WITHIN, logistics, trails};
use crate::base::calendar::Date;
use crate::base::text::grouped;
use crate::engine::command::{AsStep, Suggests};
use crate::engine::geography::Way;
use crate::engine::prelude::*;
use crate::model::geography::{Location, Terrain};

arguments! {
    struct March {
        /// the army that marches
        army: Option<Tracked<Army>>,
        /// how far, if it does not go by the roads
        miles: Option<Decimal> => usual().seldom(),
        /// where it goes
        place: Option<String> => after("to").label().marked_by(&["on"]).suggests(Suggests::Places),
        /// towns on its way
        via: Vec<Id> [Town] => called("town").after("via").bystander().marked_by(&["through", "by way of"]),
        /// a town that it keeps away from
        avoided: Option<Id> [Town] => called("town").after("avoiding").bystander(),
        /// enemy fortresses that it goes by without halting
        past: Vec<Id> [Town] => called("town").after("past").bystander(),
        /// it goes slowly, and can live on a stripped road
        slow: bool,
        /// the country is rough
        rough: bool => seldom(),
        /// what the country is
        terrain: Option<Terrain> => seldom(),
        /// light infantry, which rough country does not slow
        light: bool => seldom(),
        /// how many an untracked army has
        men: Option<u32> => untracked().marked_by(&["with"]),
    }
}
results! { struct Marched { days: u32, arrives: Option<Date> } }

pub fn command() -> Command {
    Command::new("march", "order or time a march", march)
        .about(
            "{march.miles} miles a week, or {march.rough} of that in `rough` country (wilderness, \
            hills, mountains, swamp), which `light` infantry ignores. Days round up. Each \
            {march.column} men cover half a day's march. A tracked army must be free to move. \
            With no miles, it sets out by the quickest roads and moves as the date does; a new \
            march replaces the last. An enemy fortress halts it, unless it is to go `past`, so it \
            goes round one if that is at most {march.detour} times as long. Going `slow`, at {march.slow} of the pace, it can live on a \
            stripped road; with no town, that slows the march that it is on. With miles, it is put \
            at the place at once, which for an army on a map needs `force`.",
        )
        .examples(&[
            "march 310 miles rough",
            "date 1 May 1706",
            "road Verona Turin 180 miles",
            "add army Eugene infantry 8 place Verona",
            "march Eugene to Turin",
        ])
        .step(AsStep::Move)
}

pub fn halt_command() -> Command {
    Command::halt(&[Army::KIND]).examples(&[
        "date 1 May 1706",
        "road Verona Turin 180 miles",
        "add army Eugene infantry 8 place Verona",
        "march Eugene to Turin",
        "advance 1 week",
        "halt Eugene",
    ])
}

fn march(play: &mut Play, args: March) -> Result<Marched> {
    if let Some(army) = &args.army {
        logistics::refuse_own_number(args.men, "men", &Force::of(army.id, &play.game)?)?;
    }
    match (args.miles, args.army.clone(), args.place.clone()) {
        (Some(_), ..)
            if !args.via.is_empty() || !args.past.is_empty() || args.avoided.is_some() =>
        {
            Err(error!("a march by road has its own miles")
                .hint("leave them out, or the `via`, `past` or `avoiding`"))
        }
        (_, None, Some(place)) => Err(error!("no army is named to march to {place}")
            .hint("name one; or leave out the place, for the time alone")),
        (Some(miles), ..) => across_country(play, miles, args),
        (None, Some(army), Some(place)) if !play.game.network().is_empty() => {
            by_road(play, army, &place, args)
        }
        // `march Gates slow` changes only the pace.
        (None, Some(ref army), None)
            if let Some(orders) = army.marching().filter(|_| args.slow)
                && let Some(town) = play.game.thing(orders.bound()) =>
        {
            let keeps_its_way = args.via.is_empty() && args.avoided.is_none();
            let via = if keeps_its_way { orders.journey.via().collect() } else { args.via.clone() };
            let to = town.name.to_string();
            let is_ahead = |town: &Id| orders.journey.via().any(|it| it == *town);
            let past =
                orders.past.iter().copied().filter(is_ahead).chain(args.past.clone()).collect();
            by_road(play, army.clone(), &to, March { via, past, ..args })
        }
        (None, ..) => Err(Error::missing("miles")),
    }
}

fn by_road(play: &mut Play, mut army: Tracked<Army>, to: &str, args: March) -> Result<Marched> {
    play.game.today()?;
    let town = play.game.find(to, &[Town::KIND])?.id;
    if let Some(terrain) = args.terrain.filter(|terrain| !terrain.slows()) {
        return Err(error!(
            "each road has its own ground, so the march cannot be through {terrain}"
        )
        .hint("leave that out; `set` changes a road's `terrain`"));
    }
    let rough = args.rough || args.terrain.is_some_and(Terrain::slows);
    let gait = Gait { light: args.light, rough, slow: args.slow };
    let way =
        Way { stops: [args.via, vec![town]].concat(), avoided: args.avoided, past: args.past };
    let route = route::quickest(army.id, &way, gait, &play.game)?;
    let mut march = play.game.march_by(army.id, &route, way)?;
    break_camp(play, &mut army)?;
    play.game.put(&army);

    march.is_slow = args.slow;
    if args.slow {
        play.assumes(STRIPPED);
    } else {
        march.is_road_stripped = army.orders.as_ref().is_some_and(|old| old.is_road_stripped);
    }
    let (days, arrives) = play.set_out(army.id, march.clone(), &route)?;
    trails::warn(play, army.id, &march)?;
    break_off_battles(play, army.id)?;
    Ok(Marched { days, arrives: Some(arrives) })
}

fn break_off_battles(play: &mut Play, army: Id) -> Result<()> {
    play.each(|play, battle: Tracked<Battle>| {
        if battle.involves(army) || battle.allies.concat().contains(&army) {
            say!(play, "{} is broken off.", battle);
            battle.close(play)?;
        }
        Ok(())
    })?;
    Ok(())
}

fn across_country(play: &mut Play, miles: Decimal, args: March) -> Result<Marched> {
    let rule = &play.game.table::<Table>()?.march;
    let mut light = args.light;
    let terrain = args.terrain.or(args.army.as_ref().map(|army| army.terrain)).unwrap_or_default();
    match &args.army {
        Some(army) => {
            put_at(play, army.clone(), args.place.as_deref(), terrain)?;
            light |= Force::of(army.id, &play.game)?.is_all_light();
        }
        None => play.outcome.weight = Weight::Clerical,
    }
    let gait = Gait { light, rough: args.rough, slow: args.slow };
    let pace = Pace::of(&play.game)?;
    let days = pace.days(pace.effort(miles, terrain, gait));
    play.outcome.days = days;
    let arrives = play.game.date().and_then(|today| today.plus_days(days.into()).ok());
    let arrival = arrives.map(|date| format!(", to {}", date.spoken()));
    lead!(play, "{} for {miles} miles{}.", count(days, "day").to_uppercase(), arrival);
    if let Some(men) = logistics::men(args.men, args.army.as_ref(), &play.game)? {
        let length = Decimal::from(men).scaled(1u32, Decimal::from(rule.column.get()).times(2u32));
        let (men, length) = (count(grouped(men), "man"), count(length.brief(), "day"));
        say!(play, "The column of {men} is {length} long.");
    }
    Ok(Marched { days, arrives })
}

/// Frees an army to move.
fn break_camp(play: &mut Play, army: &mut Tracked<Army>) -> Result<()> {
    let name = army.name.typed();
    if army.is_wiped_out(&play.game) {
        return Err(error!("{} has been destroyed", army.name).hint("`set` gives it new units"));
    }
    let is_shut_in =
        |town: &Tracked<Town>| town.besieged.is_some() && army.is_within(town, &play.game);
    if let Some(town) = army.town(&play.game).filter(is_shut_in) {
        play.refuse(error!("{} is shut in at {}", army.name, town.name))?;
    }
    if army.encamped {
        let refusal = error!("{} is encamped, and cannot march", army.name);
        play.refuse(refusal.hint(format!("`decamp {name}` first")))?;
    }
    army.leave_trenches(play)?;
    if army.magazine {
        let another = advice!(": `set {name} magazine` if another is near.");
        say!(play, "It leaves its magazine{}", another);
    }
    (army.encamped, army.magazine) = (false, false);
    Ok(())
}

fn put_at(
    play: &mut Play,
    mut army: Tracked<Army>,
    place: Option<&str>,
    terrain: Terrain,
) -> Result<()> {
    if let Some(place) = place {
        play.game.note_named(place, &[]);
    }
    let (name, place) = (army.name.typed(), place.map(|it| Location::typed(it, &play.game)));
    if army.position(&play.game).is_some() && !play.game.network().is_empty() {
        let refusal = error!("{} is on the map, where a march takes time", army.name);
        play.refuse(refusal.hint("leave out the miles, and it goes by road"))?;
    }
    break_camp(play, &mut army)?;
    army.terrain = terrain;
    army.move_to(place, &mut play.game);
    army.outside = army.friendly_town(&play.game).is_some_and(|town| town.besieged.is_some());
    if army.outside {
        play.assumes(WITHIN);
        let way_in = advice!(": `set {name} outside no` lets it in.");
        say!(play, "It halts outside the siege lines{}", way_in);
    }
    play.game.put(&army);
    let to = army.place.as_ref().and_then(|place| place.told(&play.game));
    attempt!(play, "{} marches{}.", army, to.map(|place| phrase!(" to {}", place)));
    break_off_battles(play, army.id)?;
    play.look_around(army.id)
}
