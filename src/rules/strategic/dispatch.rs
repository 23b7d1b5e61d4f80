//! Letters, which nobody reads until they arrive.

use super::courier::{self, Ride};
use super::{Army, COURIER, Table, Town};
use crate::base::calendar::Date;
use crate::base::matching;
use crate::base::text::{is_noun, join, keyword};
use crate::base::words::{Word, words};
use crate::engine::prelude::*;
use crate::model::{Audience, Readers, Thing};
use crate::rules::common::Side;

/// The most words in the name of a place or a side.
const LONGEST: usize = 4;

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

arguments! { struct Letter { letter: String => rest() } }
results! { struct Sent { weeks: Option<u32>, days: Option<u32>, arrives: Option<Date> } }

pub fn command() -> Command {
    Command::new("dispatch", "send a letter", dispatch)
        .about(
            "The weeks that a letter takes: `chart dispatch` lists the places, or give `N weeks`. \
            With a side and a text it sends one, which is secret, and which that side has in its \
            handout once the calendar reaches its arrival. Between armies or towns a courier rides by \
            road, at {courier.miles} miles a day.",
        )
        .written("PLACE|N weeks [SIDE TEXT] | ARMY to ARMY [TEXT]")
        .examples(&[
            "dispatch india",
            "date 1 May 1756",
            "add side british",
            "dispatch north america british War is declared",
        ])
        .verbatim()
        .confidential()
}

fn dispatch(play: &mut Play, Letter { letter }: Letter) -> Result<Sent> {
    if let Some(ride) = Ride::read(&letter, &play.game) {
        return by_courier(play, &ride);
    }
    let Address { weeks, place, side, text } = Address::read(&letter, &play.game)?;
    let Some(side) = side else {
        attempt!(play, "A letter to {place}:");
        lead!(play, "{}.", count(weeks, "week").to_uppercase());
        play.outcome.weight = Weight::Clerical;
        return Ok(Sent { weeks: Some(weeks), days: None, arrives: None });
    };
    let side = play.game.find(side.trim_end_matches(':'), &[Side::KIND])?.clone();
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

/// Where a letter goes and who it is for, as typed, and the text that follows.
struct Address<'a> {
    weeks: u32,
    place: String,
    side: Option<String>,
    text: &'a str,
}

impl<'a> Address<'a> {
    fn read(line: &'a str, game: &Game) -> Result<Self> {
        let all: Vec<Word> = words(line).take(2 * LONGEST + 3).map_while(Result::ok).collect();
        let (all, table) = (without_to(&all), game.table()?);
        // The side may come first, unless it is also the name of a place.
        let leading = side_at(all, game).filter(|_| weeks_to(all, table).is_err());
        let route = without_to(&all[leading.map_or(0, <[Word]>::len)..]);
        let (weeks, used) = weeks_to(route, table)?;
        let (place, rest) = (&route[..used], without_to(&route[used..]));
        let side = leading.or_else(|| side_at(rest, game)).or(rest.get(..1));
        let end = place.iter().chain(side.into_iter().flatten()).map(|word| word.end).max();
        let text = line[end.unwrap_or(0)..].trim();
        Ok(Self { weeks, place: joined(place), side: side.map(joined), text })
    }
}

fn joined(words: &[Word]) -> String {
    join(words.iter().map(|word| &word.text), " ")
}

fn without_to(words: &[Word]) -> &[Word] {
    &words
        [words.iter().take_while(|word| ["to", "the", "for"].contains(&&*word.keyword())).count()..]
}

/// The name of a side, if `words` begin with one.
fn side_at<'a>(words: &'a [Word], game: &Game) -> Option<&'a [Word]> {
    let mut beginnings = (1..=words.len().min(LONGEST)).rev().map(|length| &words[..length]);
    beginnings.find(|name| game.answering_to(&joined(name)).is_some_and(|it| it.is_side()))
}

/// The weeks to the place that `words` begin with, and how many words its name took.
fn weeks_to(words: &[Word], table: &Table) -> Result<(u32, usize)> {
    if let [number, noun, ..] = words
        && is_noun(&noun.keyword(), "weeks")
    {
        return Ok((number.text.parse::<Decimal>()?.count("weeks")?, 2));
    }
    let hint = "`chart dispatch` lists them; or say `dispatch 4 weeks`, or `dispatch ARMY to ARMY`";
    if words.is_empty() {
        return Err(error!("the letter needs a place to go to").hint(hint));
    }
    let key = |length: usize| keyword(&joined(&words[..length]).replace('.', ""));
    for length in (1..=words.len().min(LONGEST)).rev() {
        if let Some(&weeks) = table.dispatch.get(&key(length)) {
            return Ok((weeks.into(), length));
        }
    }
    let found = matching::find(&key(1), &table.dispatch).or_error("place", &key(1));
    found.map(|&weeks| (weeks.into(), 1)).map_err(|fault| fault.or_hint(hint))
}
