//! Marches as the days go by, and who is told what of them.

use super::columns::{Columns, Happening};
use super::{Army, Dispatch, MEETING, STRIPPED, Town, WITHIN, backlog, clock, scouting};
use crate::base::calendar::Date;
use crate::base::interrupt;
use crate::engine::TimePasses;
use crate::engine::prelude::*;
use crate::model::geography::Position;
use crate::model::{Calendar, Readers};

pub fn time_passes(play: &mut Play, time: &TimePasses) -> Result<()> {
    let mut until = time.until.get();
    if time.stops_for_news {
        let today = play.game.date();
        let letters = play.as_referee(|game| Ok(arrivals_of_letters(game)))?;
        until = letters.into_iter().filter(|&date| Some(date) > today).fold(until, Date::min);
    }
    let stops = |happening: &Happening| match happening {
        Happening::Meet { .. } => true,
        Happening::Reaches { is_last, .. } => *is_last && time.stops_for_news,
        Happening::FindsStripped { .. } => time.stops_for_news,
    };
    time.until.set(march_by_months(play, until, stops)?);
    Ok(())
}

/// Notes where the armies stand at each month's end on the way, and gives the day reached.
fn march_by_months(
    play: &mut Play,
    until: Date,
    stops: impl Fn(&Happening) -> bool,
) -> Result<Date> {
    let calendar = play.game.single::<Calendar>();
    let mut month = calendar.month()?;
    while let Some(ends) = calendar.first_day(month.plus(1)).ok().filter(|&ends| ends < until)
        && play.as_referee(|game| Ok(game.all().any(|army| is_on_the_march(&army, game))))?
    {
        if let Some(stopped) = march_until(play, ends, &stops)? {
            return Ok(stopped);
        }
        backlog::pass_over(play, month)?;
        clock::send_warriors_home(play, ends)?;
        if let Some(town) = backlog::town_in_doubt(&play.game) {
            tip!(play, "`catch-up` first: the siege of {} decides who bars the road there.", town);
            return Ok(ends);
        }
        month = month.plus(1);
    }
    Ok(march_until(play, until, stops)?.unwrap_or(until))
}

fn is_on_the_march(army: &Tracked<Army>, game: &Game) -> bool {
    army.marching().is_some() && !army.is_wiped_out(game)
}

fn arrivals_of_letters(game: &Game) -> Vec<Date> {
    game.all::<Dispatch>().filter_map(|letter| letter.arrives).collect()
}

/// Whether an army or a letter has still to arrive, and no letter does today.
pub fn is_any_on_its_way(today: Date, game: &Game) -> bool {
    let arrivals = arrivals_of_letters(game);
    !arrivals.contains(&today)
        && (game.all().any(|army| is_on_the_march(&army, game))
            || arrivals.iter().any(|&day| day > today))
}

/// The date has been set, or moved by another game's clock, so there is no stopping short of it.
/// If it has gone back, the armies march on from where they are.
pub fn catch_up(play: &mut Play, today: Date) -> Result<()> {
    march_to(play, today)?;
    play.as_referee(|game| {
        for mut army in game.select::<Army>(|it| it.marching().is_some_and(|it| it.as_of != today))
        {
            army.orders.iter_mut().for_each(|orders| orders.as_of = today);
            game.put(&army);
        }
        Ok(())
    })
}

/// Whatever they meet on the way.
pub fn march_to(play: &mut Play, day: Date) -> Result<()> {
    march_until(play, day, |_| false).map(drop)
}

/// Gives the day on which something stopped it, if anything did.
fn march_until(
    play: &mut Play,
    mut until: Date,
    stops: impl Fn(&Happening) -> bool,
) -> Result<Option<Date>> {
    let (mut story, mut stopped) = (Vec::new(), None);
    play.as_referee(|game| {
        if game.all::<Army>().all(|army| army.marching().is_none_or(|it| it.as_of >= until)) {
            return Ok(());
        }
        let mut columns = Columns::of(game)?;
        while let Some(day) = columns.next_day().filter(|&day| day < until) {
            interrupt::check()?;
            let date = day.plus_days(1)?;
            for happening in columns.march(day, game)? {
                if stops(&happening) {
                    (until, stopped) = (date, Some(date));
                }
                story.push((date, happening));
            }
        }
        columns.all.iter().for_each(|column| game.put(&column.army));
        Ok(())
    })?;
    for &(date, happening) in &story {
        tell(play, date, happening)?;
    }
    let is_a_hidden_stop = |(_, happening): &(Date, Happening)| {
        stops(happening) && !happening.readers(&play.game).include(play.game.audience())
    };
    if story.iter().any(is_a_hidden_stop) {
        // A hidden alert is not counted, and a run of months must not go on past this.
        play.story.alerts += 1;
        tip!(play, "The date has stopped for the referee: see `secret due`.");
    }
    Ok(stopped)
}

impl Happening {
    fn readers(&self, game: &Game) -> Readers {
        match *self {
            Self::Reaches { army, .. } | Self::FindsStripped { army, .. } => game.readers(army),
            Self::Meet { armies: [one, other], .. } => game.readers(one).and(&game.readers(other)),
        }
    }
}

fn tell(play: &mut Play, date: Date, happening: Happening) -> Result<()> {
    let on = date.spoken();
    // A side learns of a hidden town that its army comes to.
    if let Happening::Reaches { army, town, .. } = happening
        && let Some(side) = play.as_referee(|game| Ok(game.thing(army).and_then(|it| it.side)))?
    {
        play.game.make_known(town, side);
    }
    play.only_for(happening.readers(&play.game), |play| match happening {
        Happening::Reaches { army, town, is_last: true } => arrives(play, army, town, &on),
        Happening::Reaches { army, town, .. } => {
            if let Some(holder) = enemy_holder(army, town, &play.game) {
                let [army, town] = [army, town].map(|id| play.game.thing(id));
                say!(play, "{} comes to {} on {on}. It is held by {}.", army, town, holder);
            }
            Ok(())
        }
        Happening::FindsStripped { army, road } => {
            play.assumes(STRIPPED);
            let [army, from, to] =
                [army, road.from, road.to].map(|id| play.game.thing(id).cloned());
            let unless = advice!(": `march` it on `slow`, or it is out of supply this month.");
            alert!(
                play,
                "{} finds the road from {} to {} stripped on {on}{}",
                army,
                from,
                to,
                unless
            );
            Ok(())
        }
        Happening::Meet { armies, at, .. } => meet(play, armies, at, &on),
    })?;
    match happening {
        Happening::Reaches { army, town, .. } => {
            scouting::seen_from_town(play, army, town, Some(date))
        }
        Happening::FindsStripped { .. } => Ok(()),
        Happening::Meet { armies, halted, at } => {
            let both = happening.readers(&play.game);
            for (army, _) in armies.into_iter().zip(halted).filter(|(_, halted)| *halted) {
                // Its own side cannot read of the meeting, which names the enemy.
                if play.game.readers(army) != both {
                    play.concerning(army, |play| {
                        let (army, at) = (play.game.thing(army), at.told(&play.game));
                        say!(play, "{} halts {} on {on}, before the enemy.", army, at);
                        Ok(())
                    })?;
                }
            }
            scouting::see_each_other(play, armies, at, Some(date))
        }
    }
}

fn enemy_holder(army: Id, town: Id, game: &Game) -> Option<Phrase> {
    let holder = game.thing(game.thing(town)?.side)?;
    (Some(holder.id) != game.thing(army)?.side).then(|| Phrase::of(holder))
}

fn arrives(play: &mut Play, army: Id, town: Id, on: &str) -> Result<()> {
    let (Some(army), Some(town)) = (play.game.get::<Army>(army), play.game.get::<Town>(town))
    else {
        return Ok(());
    };
    match enemy_holder(army.id, town.id, &play.game) {
        Some(holder) => {
            let (army_name, town_name) = (army.name.typed(), town.name.typed());
            let choice = advice!(": `besiege {town_name} with {army_name}`, or `set` its side.");
            alert!(play, "{} reaches {} on {on}. It is held by {}{}", army, town, holder, choice);
        }
        None => alert!(play, "{} reaches {} on {on}.", army, town),
    }
    if army.outside {
        play.assumes(WITHIN);
        let way_in = advice!(": `set {} outside no` lets it in.", army.name.typed());
        say!(play, "{} halts outside the siege lines{}", army, way_in);
    }
    Ok(())
}

fn meet(play: &mut Play, armies: [Id; 2], at: Position, on: &str) -> Result<()> {
    let [Some(one), Some(other)] = armies.map(|army| play.game.get::<Army>(army)) else {
        return Ok(());
    };
    play.assumes(MEETING);
    let choice = advice!(". Decide: {}.", decision(&one, &other, &play.game));
    alert!(play, "{} MEETS {} {} on {on}{}", one, other, at.told(&play.game), choice);
    Ok(())
}

/// What the referee may do about two enemies in one spot.
pub fn decision(one: &Tracked<Army>, other: &Tracked<Army>, game: &Game) -> String {
    let sheltered = [(one, other), (other, one)].into_iter().find_map(|(outside, within)| {
        Some((outside.name.typed(), within.name.typed(), within.fortress(game)?))
    });
    let Some((outside, within, fortress)) = sheltered else {
        let (one, other) = (one.name.typed(), other.name.typed());
        return format!("`battle {one} {other}`, attacker first, or `march` one away");
    };
    let town = fortress.name.typed();
    let siege = match fortress.besieged {
        None => format!("`besiege {town} with {outside}`, "),
        Some(_) => String::new(),
    };
    format!(
        "{siege}`battle {outside} {town}` to assault it, `battle {within} {outside}` to sally \
        out, or `march` one away"
    )
}
