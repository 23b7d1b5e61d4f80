//! Letters, which nobody reads until they arrive.

use super::courier::{self, Ride};
use super::{Army, COURIER, Table, Town};
use crate::base::calendar::Date;
use crate::engine::command::{Args, More, MoreParams, Param, Takes};
use crate::engine::prelude::*;
use crate::model::{Audience, Readers, Thing};
use crate::rules::common::Side;

/// The key of the place that a letter goes to, which is one of the table's.
const PLACE: &str = "table.place";

fields! {
    /// It is of no side while it travels, so that no side's handout has it.
    pub struct Dispatch: "dispatch", made by "dispatch" {
        /// the side that it is for
        to: Option<Id> [Side],
        /// the date on which it arrives
        arrives: Option<Date>,
        /// what it says
        text: String,
        /// the army or town that sent it by courier
        sender: Option<Id> [Army | Town],
        /// the army or town that he rides to
        army: Option<Id> [Army | Town],
    }
}

impl Behaviour for Tracked<Dispatch> {
    fn summary(&self, game: &Game) -> Result<Phrase> {
        let (to, on) = (game.thing(self.to), self.arrives.map(Date::brief));
        Ok(phrase!("reaches {} on {}: {}", to, on, self.text))
    }
}

arguments! {
    struct Letter {
        place: More,
        /// how long it takes, if no place is given
        weeks: Option<u32>,
        /// the army or town that sends a courier
        sender: Option<Id> [Army | Town] => called("army").bystander().actor().marked_by(&["from"]),
        /// the army or town that he rides to
        army: Option<Id> [Army | Town] => after("to").bystander(),
        /// the side that it is for
        side: Option<Tracked<Side>> => bystander().marked_by(&["to", "for"]),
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
            handout once the calendar reaches its arrival. Between armies or towns a courier rides by \
            road, at {courier.miles} miles a day.",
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
    match (place.zip(listed), letter.weeks, letter.sender.or(letter.army)) {
        (Some((place, &weeks)), None, None) => Ok((weeks.into(), place.replace('-', " "))),
        (None, Some(weeks), None) => Ok((weeks, count(weeks, "week"))),
        _ => Err(error!("the letter needs one place to go to").hint(
            "`chart dispatch` lists them; or say `dispatch 4 weeks`, or `dispatch ARMY to ARMY`",
        )),
    }
}

fn dispatch(play: &mut Play, letter: Letter) -> Result<Sent> {
    let text = letter.text.as_deref().unwrap_or_default();
    let ends = play.game.thing(letter.sender).zip(play.game.thing(letter.army));
    if let Some((from, to)) = ends.filter(|_| letter.weeks.is_none() && letter.place.0.0.is_empty())
    {
        if let Some(side) = letter.side.as_ref().filter(|side| Some(side.id) != to.side) {
            return Err(error!(
                "a courier's letter is for the side of {}, not {}",
                to.name, side.name
            )
            .hint("leave out the side; if it begins the text, put a colon before it"));
        }
        let ride = Ride { from: from.clone(), to: to.clone(), text };
        return by_courier(play, &ride);
    }
    let (weeks, place) = address(&letter, &play.game)?;
    let Some(side) = &letter.side else {
        if !text.is_empty() {
            return Err(error!("the letter is for nobody").hint("name a side before its text"));
        }
        attempt!(play, "A letter to {place}:");
        lead!(play, "{}.", count(weeks, "week").to_uppercase());
        play.outcome.weight = Weight::Clerical;
        return Ok(Sent { weeks: Some(weeks), days: None, arrives: None });
    };
    if text.is_empty() {
        return Err(error!("the letter says nothing").hint("put its text after the side"));
    }
    let arrives = play.game.today()?.plus_days(u64::from(weeks) * 7)?;
    let letter = Dispatch {
        to: Some(side.id),
        arrives: Some(arrives),
        text: text.into(),
        ..Dispatch::default()
    };
    play.game.make("dispatch-1", None, letter);
    play.keep_for([]);
    let on = arrives.spoken();
    attempt!(play, "A dispatch leaves for {} ({place}), to arrive on {on}: {text}", side);
    lead!(play, "Sent. It takes {}.", count(weeks, "week"));
    play.outcome.weight = Weight::Note;
    Ok(Sent { weeks: Some(weeks), days: None, arrives: Some(arrives) })
}

fn by_courier(play: &mut Play, ride: &Ride) -> Result<Sent> {
    let (Ride { from, to, text }, miles) = (ride, ride.miles(&play.game)?);
    let days = courier::days(miles, &play.game)?;
    let (time, length) = (count(days, "day"), count(miles.brief(), "mile"));
    play.assumes(COURIER);
    if text.is_empty() {
        lead!(play, "{} for {length}.", time.to_uppercase());
        play.outcome.only_shows = true;
        return Ok(Sent { weeks: None, days: Some(days), arrives: None });
    } else if to.side.is_none() {
        let hint = format!("`set {} side NAME`", to.name.typed());
        return Err(error!("{} has no side to read it", to.name).hint(hint));
    }
    let arrives = Some(play.game.today()?.plus_days(days.into())?);
    let (sender, army) = (Some(from.id), Some(to.id));
    play.game.make(
        "dispatch-1",
        None,
        Dispatch { to: to.side, arrives, text: (*text).into(), sender, army },
    );
    play.keep_for([]);
    attempt!(
        play,
        "A courier leaves {} for {}, to arrive on {}: {text}",
        from,
        to,
        arrives.map(Date::spoken)
    );
    lead!(play, "Sent. It takes {time}, for {length}.");
    play.outcome.weight = Weight::Note;
    Ok(Sent { weeks: None, days: Some(days), arrives })
}

/// Hands over every letter whose day has come, for its side's eyes alone.
pub fn deliver(play: &mut Play, today: Date) -> Result<()> {
    let mut arrived = Vec::new();
    play.each(|_, letter: Tracked<Dispatch>| {
        arrived.extend(Some(letter).filter(|letter| letter.arrives <= Some(today)));
        Ok(())
    })?;
    for letter in arrived {
        play.game.remove(letter.id);
        play.only_for(Readers::only(letter.to), |play| {
            let (on, text) = (letter.arrives.unwrap_or(today).spoken(), &letter.text);
            // A name that the side does not know would keep the whole letter from it.
            let known = |id| {
                let knows = |it: &&Thing| {
                    letter.to.is_some_and(|to| it.readers().include(Audience::Side(to)))
                };
                play.game.thing(id).filter(knows)
            };
            let from = known(letter.sender).map(|sender| phrase!(" from {}", sender));
            let to = Phrase::of(&known(letter.army).or(play.game.thing(letter.to)));
            letter!(play, "A dispatch{} reaches {} on {on}: {text}", from, to);
            Ok(())
        })?;
    }
    Ok(())
}
