//! Letters, which nobody reads until they arrive.

use super::{Army, COURIER, Table, Town};
use crate::base::calendar::Date;
use crate::engine::command::{Args, More, MoreParams, Param, Takes};
use crate::engine::letters::{Dispatch, Ride};
use crate::engine::prelude::*;
use crate::model::Thing;
use crate::rules::common::Side;

/// The key of the place that a letter goes to, which is one of the table's.
const PLACE: &str = "table.place";

arguments! {
    struct Letter {
        place: More,
        /// how long it takes, if no place is given
        weeks: Option<u32>,
        /// the army or town that sends it
        sender: Option<Id> [Army | Town] => called("army").bystander().actor().marked_by(&["from"]),
        /// the side that sends it, if it does not go by courier
        author: Option<Id> [Side] => called("side").after("from").bystander(),
        /// the armies or towns that couriers ride to
        army: Vec<Id> [Army | Town] => after("to").bystander(),
        /// the sides that it is for
        side: Vec<Tracked<Side>> => bystander().marked_by(&["to", "for"]),
        /// what it says
        text: Option<String> => text_after(&["army", "side"]),
    }
}
results! { struct Sent { weeks: Option<u32>, days: Option<u32>, arrives: Option<Date> } }

pub fn command() -> Command {
    Command::new("dispatch", "send a letter", dispatch)
        .about(
            "The weeks that a letter takes: `chart dispatch` lists the places, or give `N weeks`. \
            With a side and a text it sends one, which is secret, and which that side has in its \
            handout once the calendar reaches its arrival. It names its sender, and may go to \
            several. Between armies or towns a courier rides by road, at {courier.miles} miles a \
            day, and follows an army that has moved.",
        )
        .examples(&[
            "dispatch india",
            "date 1 May 1756",
            "add side british",
            "dispatch north america british War is declared",
        ])
        .more(MoreParams::new("PLACE", &[], places))
        .verbatim()
        .confidential()
}

fn places(_: &Args, game: &Game) -> Result<Vec<Param>> {
    let places = game.table::<Table>()?.dispatch.keys().map(|place| place.clone().into());
    Ok(vec![Param::new(PLACE, Takes::Choice(places.collect())).called("place").marked_by(&["to"])])
}

/// The weeks that a letter takes, and what to call its way.
fn address(letter: &Letter, game: &Game) -> Result<(u32, String)> {
    let place = letter.place.0.all(PLACE).find_map(|arg| arg.text());
    let listed = place.and_then(|place| game.table::<Table>().ok()?.dispatch.get(place));
    match (place.zip(listed), letter.weeks, &letter.army[..]) {
        (Some((place, &weeks)), None, []) => Ok((weeks.into(), place.replace('-', " "))),
        (None, Some(weeks), []) => Ok((weeks, count(weeks, "week"))),
        _ => Err(error!("the letter needs one place to go to").hint(
            "`chart dispatch` lists them; or say `dispatch 4 weeks`, or `dispatch ARMY to ARMY`",
        )),
    }
}

fn dispatch(play: &mut Play, letter: Letter) -> Result<Sent> {
    if letter.sender.is_some() && letter.author.is_some() {
        return Err(error!("the letter has two senders").hint("name one"));
    }
    let sender = play.game.thing(letter.sender.or(letter.author)).cloned();
    let signed = Dispatch {
        text: letter.text.clone().unwrap_or_default(),
        sender: sender.as_ref().map(|sender| sender.id),
        signed: sender.as_ref().map(|sender| sender.name.to_string()),
        ..Dispatch::default()
    };
    let goes_by_road =
        !letter.army.is_empty() && letter.weeks.is_none() && letter.place.0.0.is_empty();
    match sender.filter(|sender| goes_by_road && !sender.is_side()) {
        Some(sender) => by_courier(play, &sender, &letter, &signed),
        None => by_post(play, &letter, &signed),
    }
}

fn by_post(play: &mut Play, letter: &Letter, signed: &Dispatch) -> Result<Sent> {
    let ((weeks, place), text) = (address(letter, &play.game)?, &signed.text);
    if letter.side.is_empty() {
        if !text.is_empty() || signed.sender.is_some() {
            return Err(error!("the letter is for nobody").hint("name a side before its text"));
        }
        attempt!(play, "A letter to {place}:");
        lead!(play, "{}.", count(weeks, "week").to_uppercase());
        play.outcome.weight = Weight::Clerical;
        return Ok(Sent { weeks: Some(weeks), days: None, arrives: None });
    } else if text.is_empty() {
        return Err(error!("the letter says nothing").hint("put its text after the side"));
    }
    let arrives = play.game.today()?.plus_days(u64::from(weeks) * 7)?;
    for side in &letter.side {
        play.send(Dispatch { to: Some(side.id), arrives: Some(arrives), ..signed.clone() })?;
    }
    play.keep_for([]);
    let (sides, on) = (Phrase::list(&letter.side, "and"), arrives.spoken());
    attempt!(play, "A dispatch leaves for {} ({place}), to arrive on {on}: {text}", sides);
    lead!(play, "Sent. It takes {}.", count(weeks, "week"));
    play.outcome.weight = Weight::Note;
    Ok(Sent { weeks: Some(weeks), days: None, arrives: Some(arrives) })
}

/// A courier for each army, who rides to where it is today. The result is that of the longest ride.
fn by_courier(play: &mut Play, from: &Thing, letter: &Letter, signed: &Dispatch) -> Result<Sent> {
    let pace = Decimal::from(play.game.table::<Table>()?.courier.miles.get());
    let start = play.game.known_position(from.id)?;
    let mut rides = Vec::new();
    for to in letter.army.iter().filter_map(|&id| play.game.thing(id)) {
        if let Some(side) = letter.side.iter().find(|side| Some(side.id) != to.side) {
            return Err(error!(
                "a courier's letter is for the side of {}, not {}",
                to.name, side.name
            )
            .hint("leave out the side; if it begins the text, put a colon before it"));
        }
        let end = play.game.known_position(to.id)?;
        let miles = play.game.network_for(from.id).miles_between(start, end).ok_or_else(|| {
            error!("no road leads to {}, starting {}", to.name, start.told(&play.game))
                .hint("`road A B N miles` adds one")
        })?;
        rides.push((to.clone(), miles, Ride::days(miles, pace)));
    }
    let told = Phrase::list(
        rides.iter().map(|(to, miles, days)| {
            let to = (rides.len() > 1).then(|| phrase!(" to {}", to));
            let (time, length) = (count(days, "day"), count(miles.brief(), "mile"));
            if signed.text.is_empty() {
                phrase!("{} for {length}{}", time.to_uppercase(), to)
            } else {
                phrase!("{time}, for {length}{}", to)
            }
        }),
        "and",
    );
    let days = rides.iter().map(|&(.., days)| days).max();
    play.assumes(COURIER);
    if signed.text.is_empty() {
        lead!(play, "{}.", told);
        play.outcome.only_shows = true;
        return Ok(Sent { weeks: None, days, arrives: None });
    }

    let today = play.game.today()?;
    for (to, _, days) in &rides {
        if to.side.is_none() {
            let hint = format!("`set {} side NAME`", to.name.typed());
            return Err(error!("{} has no side to read it", to.name).hint(hint));
        }
        let (arrives, ride) =
            (Some(today.plus_days((*days).into())?), Some(Ride::new(start, today, pace)));
        play.send(Dispatch { to: to.side, arrives, army: Some(to.id), ride, ..signed.clone() })?;
    }
    let arrives = days.map(|days| today.plus_days(days.into())).transpose()?;
    play.keep_for([]);
    let (to, on) =
        (Phrase::list(rides.iter().map(|(to, ..)| to), "and"), arrives.map(Date::spoken));
    attempt!(play, "A courier leaves {} for {}, to arrive on {}: {}", from, to, on, signed.text);
    lead!(play, "Sent. It takes {}.", told);
    play.outcome.weight = Weight::Note;
    Ok(Sent { weeks: None, days, arrives })
}
