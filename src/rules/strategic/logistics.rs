//! Feeding, foraging and shipping an army.

use super::force::Force;
use super::{Army, Fleet, Table, Town, map};
use crate::base::calendar::Date;
use crate::base::text::grouped;
use crate::engine::command::AsStep;
use crate::engine::prelude::*;

arguments! {
    struct Supply {
        /// how many eat
        men: Option<u32> => untracked().marked_by(&["for"]),
        /// the army that eats
        army: Option<Tracked<Army>> => marked_by(&["for"]),
    }
    struct Forage {
        /// how many forage
        men: Option<u32> => untracked().marked_by(&["with"]),
        /// the army that forages
        army: Option<Tracked<Army>>,
        /// the town whose land it is
        town: Option<Tracked<Town>> => target().marked_by(&["around", "near", "in"]),
        /// the land is laid waste
        scorched: bool,
        /// the year's taxes are voided instead
        taxes: bool,
    }
    struct Transport {
        /// how many are carried
        brigades: Option<u32> => untracked().marked_by(&["for"]),
        /// the army that is carried
        army: Option<Id> [Army] => marked_by(&["for"]),
        /// warships that might carry it
        fleet: Option<Tracked<Fleet>>,
    }
}
results! {
    struct Eaten { food: Decimal, fodder: Decimal, acres: Decimal }
    struct Foraged { points: Decimal }
    struct Shipping { flotillas: Option<u32>, cost: Option<Decimal>, regiments: Option<u32> }
}

pub fn supply_commands() -> [Command; 2] {
    [
        Command::new("supply", "what an army eats", supply)
            .step(AsStep::Never)
            .about(
                "Each day {supply.men} men eat {supply.food} tons of food, and their animals \
                {supply.fodder} tons of fodder or {supply.acres} acres of grazing; others in \
                proportion. A season is {supply.season} days. `help supply-lines` says who is in \
                supply.",
            )
            .examples(&["supply 50,000 men"])
            .gives("`food`, `fodder`, `acres`, each for a day"),
        Command::new("forage", "what foraging costs the land", forage)
            .about(
                "The land loses {forage.points} resource points for each {forage.men} men, once a \
                year; `scorched`, {forage.scorched-points} for each {forage.scorched-men}, every \
                season. {forage.taxes-men} men may instead void the year's `taxes` of up to a \
                million people, a tenth of whom die that winter unless their government pays a \
                point a million: a European hex in a season, an Asian hex in two. A tracked army \
                is left foraging, and the land of a town that it is at keeps the mark.",
            )
            .examples(&["forage 20,000 men", "forage 50,000 men scorched"]),
    ]
}

pub fn transport_command() -> Command {
    Command::new("transport", "shipping for an army", transport)
        .step(AsStep::Never)
        .about(
            "In wartime a flotilla carries {transport.brigades} brigades, at a cost of \
            {transport.cost}. Warships carry a light regiment for each {transport.sailors} \
            sailors: name a fleet to be told how many.",
        )
        .examples(&["transport 5 brigades"])
        .gives("`flotillas`, `cost`; for a fleet, `regiments`")
}

/// The men given, or else those of the army named.
pub fn men(given: Option<u32>, army: Option<&Tracked<Army>>, game: &Game) -> Result<Option<u32>> {
    let force = army.map(|army| Force::of(army.id, game)).transpose()?;
    Ok(given.or(force.map(|force| force.men())))
}

/// Refuses a number that is only for an untracked army, beside a tracked one.
pub fn refuse_own_number(given: Option<u32>, what: &str, army: &Force) -> Result<()> {
    if given.is_none() {
        return Ok(());
    }
    Err(error!("{} is tracked, so its {what} are counted already", army.name)
        .hint("leave out the number; for a part of the army, `detach` it first"))
}

fn supply(play: &mut Play, args: Supply) -> Result<Eaten> {
    if let Some(army) = &args.army {
        refuse_own_number(args.men, "men", &Force::of(army.id, &play.game)?)?;
    }
    let rule = &play.game.table::<Table>()?.supply;
    let men =
        men(args.men, args.army.as_ref(), &play.game)?.ok_or_else(|| Error::missing("men"))?;
    let daily = [rule.food, rule.fodder, rule.acres].map(|it| it.scaled(men, rule.men.get()));
    attempt!(play, "{} need:", count(grouped(men), "man"));
    let [food, fodder, acres] = daily.map(Decimal::brief);
    lead!(play, "A day: {food} tons of food; {fodder} tons of fodder or {acres} acres.");
    let [food, fodder, acres] = daily.map(|amount| grouped(amount.times(rule.season).round_up()));
    say!(play, "A season: {food} tons of food; {fodder} tons of fodder or {acres} acres.");
    play.outcome.weight = Weight::Clerical;
    let [food, fodder, acres] = daily;
    Ok(Eaten { food, fodder, acres })
}

fn forage(play: &mut Play, args: Forage) -> Result<Foraged> {
    let rule = &play.game.table::<Table>()?.forage;
    let Forage { scorched, taxes, .. } = args;
    let men =
        men(args.men, args.army.as_ref(), &play.game)?.ok_or_else(|| Error::missing("men"))?;
    if taxes && scorched {
        return Err(error!("voiding the taxes takes the place of scorching the land")
            .hint("say `taxes` or `scorched`"));
    } else if taxes && men < rule.taxes_men {
        play.refuse(error!("it takes {} men to void a land's taxes", grouped(rule.taxes_men)))?;
    }
    let points = match (taxes, scorched) {
        (true, _) => Decimal::ZERO,
        (_, true) => rule.scorched_points.scaled(men, rule.scorched_men.get()),
        _ => rule.points.scaled(men, rule.men.get()),
    };
    if let Some(mut army) = args.army {
        if army.terrain.is_barren(play.game.date().map(Date::season)) {
            play.refuse(error!("{} is in {}, where nobody can forage", army.name, army.terrain))?;
        }
        let town = args.town.as_ref();
        if let Some(refusal) = town.and_then(|town| map::apart(army.id, town.id, &play.game)) {
            play.refuse(refusal)?;
        }
        army.foraging = true;
        play.game.put(&army);
        let to_stop = advice!(" (`set {} foraging no` ends that).", army.name.typed());
        say!(play, "{} now forages, at the higher attrition{}", army, to_stop);
    }
    let mut land = phrase!("the land");
    if let Some(mut town) = args.town {
        let month = play.game.today()?.month();
        if scorched
            && town.scorched.replace(month).is_some_and(|then| month.seasons_since(then) == 0)
        {
            play.refuse(error!("the land of {} has been scorched this season", town.name))?;
        } else if !scorched
            && town.foraged.replace(month).is_some_and(|then| then.year() == month.year())
        {
            play.refuse(error!("foraging costs the land once a year, and {} has paid", town.name))?;
        }
        town.ravaged = town.ravaged + if taxes { town.worth(&play.game)? } else { points };
        play.game.put(&town);
        land = phrase!("the land of {}", town);
    }
    attempt!(play, "{} forage.", count(grouped(men), "man"));
    if taxes {
        lead!(play, "NO TAXES this year from {}. A tenth die in winter, unless paid for.", land);
    } else {
        let when = if scorched { "each season" } else { "this year" };
        lead!(play, "{} lost to {}, {when}.", count(points.brief(), "point").to_uppercase(), land);
    }
    Ok(Foraged { points })
}

fn transport(play: &mut Play, args: Transport) -> Result<Shipping> {
    let rule = &play.game.table::<Table>()?.transport;
    play.outcome.weight = Weight::Clerical;
    if let Some(fleet) = args.fleet {
        if args.army.is_some() || args.brigades.is_some() {
            return Err(error!("warships carry only light regiments, and brigades need flotillas")
                .hint("ask about the fleet alone, or about the army alone"));
        }
        let sailors = fleet.sailors(&play.game);
        let regiments = sailors / rule.sailors;
        let carried = count(regiments, "light regiment");
        lead!(play, "{} has {} sailors, and carries {carried}.", fleet, grouped(sailors));
        return Ok(Shipping { flotillas: None, cost: None, regiments: Some(regiments) });
    }
    let brigades = match args.army {
        Some(army) => {
            let force = Force::of(army, &play.game)?;
            refuse_own_number(args.brigades, "brigades", &force)?;
            force.brigades()
        }
        None => args.brigades.ok_or_else(|| Error::missing("brigades"))?,
    };
    let flotillas = brigades.div_ceil(rule.brigades.get().into());
    let (cost, needed) = (rule.cost.times(flotillas), count(flotillas, "flotilla").to_uppercase());
    lead!(play, "{needed} for {}, at a cost of {cost}.", count(brigades, "brigade"));
    Ok(Shipping { flotillas: Some(flotillas), cost: Some(cost), regiments: None })
}
