//! Moves, nights and days.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{DAY_LENGTH, Exposure, House, SET, Table, hits, jobs, shot, storm};
use crate::base::limits;
use crate::base::text::capital;
use crate::engine::clock::{run_on, steps};
use crate::engine::prelude::*;
use crate::model::Calendar;
use crate::rules::siege::{Condition, Gun, Job, Mine, MoveEnds, Wall};

single!(Clock = 12 "kriegspiel-clock");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Clock {
    /// Days finished, each with the night after it.
    pub days: u32,
    pub night: bool,
    /// Moves finished of this day or night.
    pub moves: u32,
    /// The wall at which a storm is being fought.
    pub storm: Option<Id>,
    /// The same for a storm that was begun in secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_storm: Option<Id>,
}

impl Clock {
    /// The moves in this day or night.
    fn length(self, table: &Table) -> u32 {
        if self.night { table.night.moves } else { table.night.day_moves }.get().into()
    }

    /// Dusk or dawn, if it has only just come.
    fn turning(self) -> Option<Until> {
        (self.moves == 0).then_some(if self.night { Until::Dusk } else { Until::Dawn })
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let light = if self.night { "night" } else { "day" };
        write!(f, "{light} {}, move {}", self.days.saturating_add(1), self.moves.saturating_add(1))
    }
}

choice! {
    pub enum Until: "until" { Dawn = "dawn", Dusk = "dusk", Done = "done" }
}

arguments! {
    struct Next {
        /// the most to run on
        moves: Option<u32> => otherwise("1"),
        /// when to stop
        until: Option<Until> => after("until").marked_by(&["till", "to", "for"]),
    }
}
results! { struct Moved { steps: u32, day: u32, night: bool, r#move: u32 } }

pub fn command() -> Command {
    Command::new("next", "the next move", next)
        .about(
            "The next move: jobs go forward and fires burn down. A night is {night.moves} moves \
            and a day {night.day-moves}, and dawn moves the date. With a number, or until dawn, \
            dusk or the next job is done, it runs on, and stops when something needs the referee.",
        )
        .examples(&["next", "next until dusk", "next 5"])
}

fn next(play: &mut Play, Next { moves, until }: Next) -> Result<Moved> {
    if until == Some(Until::Done) && play.game.all::<Job>().all(|job| job.halted) {
        return Err(error!("no job is under way").hint("`dig`, `remount` and `repair` start them"));
    }
    let most = steps(moves, "moves")?.unwrap_or(if until.is_some() { limits::TURNS } else { 1 });
    let (began, jobs) = (play.game.single::<Clock>(), play.game.all::<Job>().count());
    let steps = run_on(play, most, "move", |play| {
        let clock = next_move(play, until.is_some())?;
        Ok(until.is_some() && until == clock.turning())
    })?;

    let clock = play.game.single::<Clock>();
    let turning = clock.turning().map(|turning| phrase!("{turning}. ").loud());
    lead!(play, "{}{}.", turning, capital(&clock.to_string()));
    if let Some(until) = until.filter(|&until| steps < most && Some(until) != clock.turning()) {
        tell_why_early(play, until, play.game.all::<Job>().count() < jobs);
    }
    // Only the last move is told, so a dawn before it has not said where the trenches stand.
    if clock.days > began.days && clock.turning() != Some(Until::Dawn) {
        tell_trenches(play)?;
    }
    match storm::over(&play.game) {
        Some(over) => tip!(play, "{}.", capital(&over)),
        None => owed(&play.game).into_iter().for_each(|owed| tip!(play, "Owed: {}", owed.told)),
    }
    let (day, r#move) = (clock.days.saturating_add(1), clock.moves.saturating_add(1));
    Ok(Moved { steps, day, night: clock.night, r#move })
}

/// Only two things stop a clock that is waiting.
fn tell_why_early(play: &mut Play, until: Until, is_job_done: bool) {
    if until != Until::Done || !is_job_done {
        let reason = if is_job_done { "a job is done" } else { "a fire has burnt out" };
        tip!(play, "It stopped early because {reason}: `next until {until}` goes on.");
    }
}

/// The change of light stops a counted run, but not one that `is_waiting` for something.
fn next_move(play: &mut Play, is_waiting: bool) -> Result<Clock> {
    let table = play.game.table::<Table>()?;
    let mut clock = play.game.single::<Clock>();
    play.each(|play, job| jobs::work(play, job, clock.night))?;
    play.each(burn_down)?;
    play.game.update_all(Gun::new_turn);
    play.announce(&MoveEnds)?;

    clock.moves = clock.moves.saturating_add(1);
    if clock.moves >= clock.length(table) {
        play.assumes(DAY_LENGTH);
        clock.days = clock.days.saturating_add(clock.night.into());
        (clock.night, clock.moves) = (!clock.night, 0);
        let news = if clock.night {
            format!("Guns reach {}, and only {} counts.", table.night.range, table.night.hit.0)
        } else {
            dawn(play)?;
            "Guns have their full range again.".into()
        };
        if is_waiting { say!(play, "{news}") } else { alert!(play, "{news}") }
    }
    play.game.put_single(clock);
    Ok(clock)
}

fn burn_down(play: &mut Play, mut house: Tracked<House>) -> Result<()> {
    if house.burning == 1 {
        alert!(play, "The fire in {} has burnt out.", house);
    }
    house.burning = house.burning.saturating_sub(1);
    play.game.put(&house);
    Ok(())
}

fn dawn(play: &mut Play) -> Result<()> {
    play.game.update_all(|party: &mut Exposure| party.under_fire = false);
    if play.game.date().is_some() {
        let tomorrow = play.game.single::<Calendar>().plus_days(1)?;
        play.game.put_single(tomorrow);
    }
    tell_trenches(play)
}

fn tell_trenches(play: &mut Play) -> Result<()> {
    play.each(|play, job: Tracked<Job>| {
        if let Some(trench) = play.game.thing(job.on).filter(|_| !job.halted && job.left.is_none())
        {
            say!(play, "{}: {}.", trench, play.game.summary(trench)?);
        }
        Ok(())
    })?;
    Ok(())
}

fn owed(game: &Game) -> Vec<Owed> {
    let storm = storm::under_way(game).map(|wall| {
        let ends =
            ["carried", "repulsed"].map(|end| Invocation::bare(SET, "storm").with("outcome", end));
        Owed::new(phrase!("the storm of {}: `storm carried` or `storm repulsed`", wall), ends)
    });
    let is_idle = |gun: &Tracked<Gun>| {
        gun.condition == Condition::Dismounted && Job::at(gun.id, game).is_none_or(|job| job.halted)
    };
    let guns = game.all().filter(is_idle).map(|gun| {
        let told =
            phrase!("nobody is remounting {}{}", gun, advice!(": `remount {}`", gun.name.typed()));
        Owed::new(told, [Invocation::bare(SET, "remount").with("gun", gun.id)])
    });
    storm.into_iter().chain(hits::owed(game)).chain(guns).chain(Mine::agenda(SET, game)).collect()
}

pub fn agenda(game: &Game, agenda: &mut Agenda) -> Result<()> {
    if let Some(over) = storm::over(game) {
        agenda.order = format!("{}.", capital(&over));
        return Ok(());
    }
    agenda.owed.extend(owed(game));
    let unfired = shot::yet_to_fire(game);
    if !unfired.is_empty() {
        let each =
            |verb| unfired.iter().map(move |gun| Invocation::bare(SET, verb).with("firer", gun.id));
        agenda.owed.push(Owed::new(
            phrase!("yet to fire: {}", Phrase::list(&unfired, "and")),
            each("fire"),
        ));
        agenda.open.extend(each("hold-fire"));
    }

    agenda.coming.extend(Job::agenda(game)?);
    let stormed = storm::under_way(game).map(|wall| wall.id);
    let is_open = |wall: &Tracked<Wall>| {
        wall.breached && Some(wall.id) != stormed && !storm::is_carried(wall, game)
    };
    for wall in game.all().filter(is_open) {
        let storm = advice!(": `storm {}`", wall.name.typed());
        agenda.coming.push(phrase!("{} is breached{}", wall, storm));
    }
    for house in game.all::<House>().filter(|house| house.burning > 0) {
        agenda.coming.push(phrase!("{} burns for {}", house, count(house.burning, "move")));
    }
    let clock = game.single::<Clock>();
    let left = clock.length(game.table()?).saturating_sub(clock.moves);
    let turning = if clock.night { Until::Dawn } else { Until::Dusk };
    agenda.coming.push(phrase!("{turning} in {}", count(left, "move")));
    agenda.order =
        "A move follows the base game's order; work is counted at its end, by `next`.".into();
    Ok(())
}
