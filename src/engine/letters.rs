//! Letters, which nobody reads until they arrive.

use serde::{Deserialize, Serialize};

use super::Stops;
use super::kinds::Side;
use super::prelude::*;
use super::story::letter;
use crate::base::calendar::Date;
use crate::base::is_default;
use crate::model::geography::Position;
use crate::model::{Audience, Readers, Thing};

fields! {
    /// It is of no side while it travels, so that no side's handout has it.
    pub struct Dispatch: "dispatch", made by "dispatch" {
        /// the side that it is for
        to: Option<Id> [Side],
        /// the date on which it arrives
        arrives: Option<Date>,
        /// what it says
        text: String,
        /// the army, town or side that sent it
        sender: Option<Id>,
        /// the army or town that a courier takes it to
        army: Option<Id>,
    }
    bookkeeping {
        /// The sender's name, which the reader may know from nothing else.
        signed: Option<String>,
        ride: Option<Ride>,
    }
}

/// Where and when a courier set out, so that he can follow an army that moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ride {
    sent: Date,
    /// Miles a day.
    pace: Decimal,
    from: Id,
    /// If he began on a road: the town at its other end, and the share of it that lay behind him.
    #[serde(default, skip_serializing_if = "is_default")]
    towards: Option<(Id, Decimal)>,
}

impl Ride {
    pub fn new(start: Position, sent: Date, pace: Decimal) -> Self {
        let towards = match start {
            Position::At(_) => None,
            Position::Between { to, share, .. } => Some((to, Decimal::from(1u32).share(share))),
        };
        Self { sent, pace, from: start.ends()[0], towards }
    }

    fn start(&self) -> Position {
        self.towards.map_or(Position::At(self.from), |(to, share)| Position::Between {
            from: self.from,
            to,
            share: share.to_f64(),
        })
    }

    /// Even the shortest ride is read the next day.
    pub fn days(miles: Decimal, pace: Decimal) -> u32 {
        miles.scaled(1u32, pace).round_up().max(1)
    }
}

impl Behaviour for Tracked<Dispatch> {
    fn summary(&self, game: &Game) -> Result<Phrase> {
        let (to, on) = (game.thing(self.to), self.arrives.map(Date::brief));
        Ok(phrase!("reaches {} on {}: {}", to, on, self.text))
    }
}

impl Dispatch {
    /// The day by which its courier could have come to where the army now is.
    fn could_arrive(&self, game: &Game) -> Option<Date> {
        let (ride, army) = (self.ride?, game.position(self.army?)?);
        let miles = game.network().miles_between(ride.start(), army)?;
        ride.sent.plus_days(Ride::days(miles, ride.pace).into()).ok()
    }
}

impl RuleSet {
    /// Lets its rules [send letters](Play::send).
    pub fn letters(self) -> Self {
        self.part::<Dispatch>()
    }
}

impl Game<'_> {
    pub fn arrivals_of_letters(&self) -> Vec<Date> {
        self.all::<Dispatch>().filter_map(|letter| letter.arrives).collect()
    }
}

impl Play<'_, '_> {
    /// Has a letter read by its side on the date that it arrives; or at once, if it has none.
    pub fn send(&mut self, letter: Dispatch) -> Result<()> {
        if letter.arrives.is_none() {
            return self.hand_over(&letter);
        }
        let letter = self.game.make("dispatch-1", None, letter);
        self.game.conceal(letter.id);
        Ok(())
    }

    /// Hands over every letter whose day has come. A courier who has missed his army rides on.
    pub(super) fn deliver_letters(&mut self, today: Date) -> Result<()> {
        let arrived = self.as_referee(|game| {
            let mut arrived = Vec::new();
            for mut letter in game.select::<Dispatch>(|letter| letter.arrives <= Some(today)) {
                if let Some(later) = letter.could_arrive(game).filter(|&day| day > today) {
                    letter.arrives = Some(later);
                    game.put(&letter);
                } else {
                    game.remove(letter.id);
                    arrived.push(letter);
                }
            }
            Ok(arrived)
        })?;
        for letter in arrived {
            self.hand_over(&letter)?;
            self.call_for(Stops::ForNews, &Readers::EVERYONE);
        }
        Ok(())
    }

    fn hand_over(&mut self, letter: &Dispatch) -> Result<()> {
        self.only_for(Readers::only(letter.to), |play| {
            // A thing that the side does not know of would keep the whole letter from it.
            let known = |id| {
                let knows = |thing: &&Thing| {
                    letter.to.is_some_and(|to| thing.readers().include(Audience::Side(to)))
                };
                play.game.thing(id).filter(knows).map(Phrase::of)
            };
            let from = known(letter.sender).or_else(|| letter.signed.as_ref().map(Phrase::of));
            let from = from.map(|sender| phrase!(" from {}", sender));
            let to = known(letter.army).or_else(|| known(letter.to));
            let on = letter.arrives.map(|date| format!(" on {}", date.spoken()));
            letter!(play, "A dispatch{} reaches {}{}: {}", from, to, on, letter.text);
            Ok(())
        })?;
        Ok(())
    }
}
