//! When each step of an order should begin, found by carrying it all out on a copy of the campaign.

use super::trial::{Done, Failure, Occasion};
use super::{Begun, Hold, Orders, Step};
use crate::base::calendar::Date;
use crate::engine::command::Style;
use crate::engine::prelude::*;
use crate::engine::story::Line;
use crate::model::geography::Position;
use crate::model::{Audience, Calendar};

pub struct Expected {
    /// "march to Cork".
    pub step: String,
    /// `None` if it has begun, or if a step before it cannot be done.
    pub begins: Option<Date>,
    /// ", via Bute, arriving 24 May 1758".
    pub remarks: String,
    pub warnings: Vec<Line>,
    /// Why it could not be done, as things stand.
    pub refusal: Option<Error>,
}

struct Rehearsal<'a> {
    game: Game<'a>,
    force: Id,
    /// The real date.
    today: Date,
    /// The date that has been reached.
    day: Date,
    /// The referee has had a step to play, and nobody knows how it came out.
    is_past_a_decision: bool,
}

impl Game<'_> {
    /// It goes by what the force's side knows, and takes no account of what the months will bring.
    pub(super) fn forecast(&self, force: Id, orders: &Orders) -> Result<Vec<Expected>> {
        // The copy would otherwise work out the roads for itself.
        self.network();
        let today = self.today()?;
        let game = self.as_its_side_knows_it(force, orders);
        let mut rehearsal = Rehearsal { game, force, today, day: today, is_past_a_decision: false };
        let (mut all, mut goes_on) = (Vec::<Expected>::new(), true);
        for step in &orders.steps {
            let mut expected = Expected {
                step: self.step_written(force, &step.command, Style::Plain).to_string(),
                begins: None,
                remarks: String::new(),
                warnings: Vec::new(),
                refusal: None,
            };
            match (all.is_empty(), orders.begun, &orders.hold) {
                (true, _, Some(Hold::Interrupted | Hold::ForTheReferee | Hold::Refused(_))) => {
                    goes_on = false
                }
                (true, Some(begun), None) => expected.remarks = rehearsal.finish(begun)?,
                _ if goes_on => rehearsal.play(step, &mut expected)?,
                _ => {}
            }
            goes_on &= expected.refusal.is_none();
            all.push(expected);
        }
        Ok(all)
    }

    /// A side knows of the towns that it is ordered to, and of those that it is to write to.
    fn as_its_side_knows_it(&self, force: Id, orders: &Orders) -> Self {
        let mut game = self.clone();
        let Some(side) = self.thing(force).and_then(|force| force.side) else { return game };
        for step in &orders.steps {
            let command = self.step_command(force, &step.command.verb);
            let is_a_letter = command.is_some_and(|command| command.signature().is_confidential);
            let foreigners = self.foreigners_in(force, step);
            let known =
                step.command.args.ids().filter(|id| is_a_letter || !foreigners.contains(id));
            known.for_each(|id| game.make_known(id, side));
        }
        game.confine_to(match self.audience() {
            Audience::Public if self.readers(force).is_everyone() => Audience::Public,
            _ => Audience::Side(side),
        });
        game
    }
}

impl Rehearsal<'_> {
    fn play(&mut self, step: &Step, expected: &mut Expected) -> Result<()> {
        let command = self.game.step_command(self.force, &step.command.verb);
        if !command.is_some_and(|command| command.moves()) {
            self.march_on(None)?;
        }
        let begins = step.on.map_or(self.day, |on| on.max(self.day));
        self.march_on(Some(begins))?;
        self.day = begins;
        let calendar = self.game.single::<Calendar>().turned_to(begins);
        self.game.put_single(calendar);
        expected.begins = Some(begins);
        let awaited = self.gather(step);
        match self.game.try_step(self.force, step, Occasion::Forecast) {
            Ok(Done { story, begun, .. }) => {
                let warnings = story.lines.into_iter();
                expected.warnings =
                    warnings.filter(|line| story.warnings.contains(&line.number)).collect();
                let lasts = begun.map(|begun| self.finish(begun)).transpose()?;
                expected.remarks = lasts.unwrap_or_default() + &awaited;
            }
            Err(Failure::ForTheReferee) => {
                self.is_past_a_decision = true;
                expected.remarks = ", which the referee will play".into()
            }
            Err(Failure::Refused(refusal)) if self.may_go_otherwise(step) => {
                expected.remarks = format!(", if it can: at present {}", refusal.message)
            }
            Err(Failure::Refused(refusal)) => expected.refusal = Some(refusal),
        }
        Ok(())
    }

    /// Who holds another side's town, and with what, may have changed when the force gets to it.
    fn may_go_otherwise(&self, step: &Step) -> bool {
        let game = &self.game;
        let side = game.thing(self.force).and_then(|force| force.side);
        let town = game.thing(game.position(self.force).and_then(Position::town));
        (self.day > self.today || self.is_past_a_decision)
            && town.is_some_and(|town| {
                !game.are_friends(side, town.side)
                    && step.command.args.ids().any(|id| id == town.id)
            })
    }

    /// Friends that a later step needs may be brought by orders of their own, so they are taken to
    /// be there. Says which are not yet.
    fn gather(&mut self, step: &Step) -> String {
        let (game, force) = (&mut self.game, self.force);
        let is_a_letter = game
            .step_command(force, &step.command.verb)
            .is_some_and(|step| step.signature().is_confidential);
        let Some(here) = game.position(force).filter(|_| self.day > self.today && !is_a_letter)
        else {
            return String::new();
        };
        let side_of = |id| game.thing(id).and_then(|thing| thing.side);
        let mut absent = game.others_in(force, step);
        absent.retain(|&other| {
            side_of(other) == side_of(force)
                && game.position(other).is_some_and(|there| !there.is_with(here))
        });
        for &other in &absent {
            game.put_station(other, game.station(force));
        }
        let names = list(absent.iter().filter_map(|&id| Some(&game.thing(id)?.name)), "and");
        match absent.len() {
            0 => String::new(),
            1 => format!(", if {names} is there"),
            _ => format!(", if {names} are there"),
        }
    }

    /// Goes on to the end of a step that has begun, and says what that is.
    fn finish(&mut self, begun: Begun) -> Result<String> {
        if let Begun::Until(date) = begun {
            self.day = self.day.max(date);
            return Ok(format!(", until {}", date.spoken()));
        }
        let station = self.game.station(self.force);
        let via = station.marching().and_then(|march| march.journey.told_via(&self.game));
        self.march_on(None)?;
        Ok(format!("{}, arriving {}", via.unwrap_or_default(), self.day.spoken()))
    }

    /// Takes any march to its end, or as far as it gets by some date.
    fn march_on(&mut self, until: Option<Date>) -> Result<()> {
        let mut station = self.game.station(self.force);
        let Some(march) = station.marching() else { return Ok(()) };
        let pace = self.game.pace(self.force)?;
        let arrival = march.arrival(pace)?;
        let until = until.map_or(arrival, |until| until.min(arrival));
        let days = u32::try_from(until.days_since(march.as_of)).unwrap_or(u32::MAX);
        station.travel(pace.times(days), until);
        self.game.put_station(self.force, station);
        self.day = self.day.max(until);
        Ok(())
    }
}
