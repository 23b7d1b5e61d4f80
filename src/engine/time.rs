//! Moving the date on a day at a time, while letters travel, orders are carried out and forces march.

use std::cell::Cell;

use super::geography::Deployment;
use super::story::tip;
use super::{DateMoved, Play, Weight};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::base::interrupt;
use crate::model::{Calendar, Id, Kind, Readers};

/// What may stop the days short.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stops {
    /// The date has been set, or moved by another game's clock.
    Never,
    /// Something that the referee must decide, like a meeting.
    ForDecisions,
    /// That, or an arrival.
    ForNews,
}

/// Announced before a clock moves the date on, for a set that has something to do on the way.
/// [`DateMoved`] follows.
pub struct TimePasses {
    /// A set brings it forward to the day of something that cannot wait.
    pub until: Cell<Date>,
    pub stops: Stops,
}

/// How far one command has taken the days.
#[derive(Default)]
pub(super) struct Days {
    reached: Option<Date>,
    /// The forces that have met an enemy on the last of them. The referee has yet to hear of it.
    pub met: Vec<Id>,
    /// An order has been carried out for all to see.
    pub has_open_news: bool,
    /// What would stop them, if it has happened.
    calls_for: Option<Stops>,
    /// The referee must decide something that the screen is not told of.
    has_hidden_decision: bool,
    has_hidden_news: bool,
    has_pointed_to_secrets: bool,
}

impl Play<'_, '_> {
    /// Lets the days go by towards a later calendar. If something stops them short, this gives the
    /// calendar of that day. It changes neither.
    pub fn pass_time(&mut self, to: Calendar, stops: Stops) -> Result<Option<Calendar>> {
        if self.is_secret() && self.game.is_foggy() {
            // Only the referee's screen is kept from the players: each side still has its news.
            self.keep_for(self.game.ids_of(&Kind::SIDE));
        }
        self.recall_held_orders();
        let passing = TimePasses { until: to.today()?.into(), stops };
        self.announce(&passing)?;
        let until = passing.until.get();
        let reached = self.pass_days(until, stops)?.unwrap_or(until);
        Ok((reached < to.today()?).then(|| self.game.single::<Calendar>().turned_to(reached)))
    }

    /// Goes on from wherever this command has got to. Gives the day on which something stopped it,
    /// if anything did.
    pub fn pass_days(&mut self, until: Date, stops: Stops) -> Result<Option<Date>> {
        let Some(mut day) = self.days.reached.or(self.game.before().date()) else {
            return Ok(None);
        };
        let mut is_stopped = false;
        while day < until && !is_stopped {
            interrupt::check()?;
            self.days.met.clear();
            self.begin_day(day)?;
            is_stopped = self.has_to_stop(stops);
            if !is_stopped {
                day = if self.march_for_a_day(day)? {
                    day.plus_days(1)?
                } else {
                    self.next_busy_day(day)?.map_or(until, |next| next.min(until))
                };
                is_stopped = self.has_to_stop(stops);
            }
        }
        (self.days.reached, self.story.day) = (Some(day), Some(day.min(until)));
        Ok(is_stopped.then_some(day))
    }

    fn begin_day(&mut self, day: Date) -> Result<()> {
        self.story.day = Some(day);
        self.deliver_letters(day)?;
        self.follow_orders(day)
    }

    fn next_busy_day(&mut self, after: Date) -> Result<Option<Date>> {
        self.as_referee(|game| {
            let days = game.arrivals_of_letters().into_iter().chain(game.days_of_orders());
            Ok(days.filter(|&day| day > after).min())
        })
    }

    /// Notes that something has happened, known to some readers, that may stop the days.
    pub fn call_for(&mut self, stop: Stops, readers: &Readers) {
        self.days.calls_for = Some(self.days.calls_for.map_or(stop, |other| other.min(stop)));
        if !readers.include(self.game.audience()) {
            self.days.has_hidden_decision |= stop == Stops::ForDecisions;
            self.days.has_hidden_news |= stop == Stops::ForNews;
        }
    }

    fn has_to_stop(&mut self, stops: Stops) -> bool {
        let has_to = self.days.calls_for.take().is_some_and(|call| call <= stops);
        let is_for_news = std::mem::take(&mut self.days.has_hidden_news) && stops == Stops::ForNews;
        let is_hidden = std::mem::take(&mut self.days.has_hidden_decision) || is_for_news;
        if has_to && is_hidden && !self.days.has_pointed_to_secrets {
            // A hidden alert is not counted, and a run of months must not go on past this.
            self.story.alerts += 1;
            self.days.has_pointed_to_secrets = true;
            // A private screen has just been told why.
            if !self.is_private {
                tip!(self, "The date has stopped for the referee: see `secret due`.");
            }
        }
        has_to
    }

    /// Whatever has moved the date, what was waiting for it happens.
    pub fn follow_the_date(&mut self, from: Option<Date>) -> Result<()> {
        self.announce(&DateMoved { from })?;
        let today = self.game.today()?;
        self.pass_days(today, Stops::Never)?;
        // If it has gone back, the forces march on from where they are.
        self.as_referee(|game| {
            for mut force in Deployment::of(game).all {
                if let Some(march) = &mut force.station.march
                    && !march.is_halted
                    && march.as_of != today
                {
                    march.as_of = today;
                    force.forces.put_station(force.id, force.station, game);
                }
            }
            Ok(())
        })?;
        self.begin_day(today)?;
        self.scout(Some(today), None)?;
        self.has_to_stop(Stops::ForDecisions);
        if self.days.has_open_news && self.outcome.weight == Weight::Clock {
            self.outcome.weight = Weight::Event;
        }
        Ok(())
    }
}

impl super::Game<'_> {
    /// Whether any force is on the march, or has orders that it can go on with.
    pub fn is_any_force_astir(&self) -> bool {
        Deployment::of(self).all.iter().any(|force| force.station.marching().is_some())
            || self.has_orders_to_follow()
    }
}
