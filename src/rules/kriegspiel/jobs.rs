//! Setting parties to work, and each move of that work.

use std::num::NonZeroU16;

use itertools::Itertools;

use super::clock::Clock;
use super::storm::is_carried;
use super::{Exposure, NIGHT_TRENCHES, Table};
use crate::engine::prelude::*;
use crate::rules::common::{Role, Side};
use crate::rules::siege::{
    Battery, Condition, Gun, Job, Mine, Parallel, Plan, Sap, Task, Wall, Work, WorkType, side_in,
    starting_range,
};

arguments! {
    struct Dig {
        /// what is dug, if it is new
        r#type: Option<WorkType>,
        /// its name
        work: Option<NameOrNew> [Sap | Parallel | Battery | Mine] => object().marked_by(&["called", "named"]).otherwise("the next number"),
        /// whose it is
        side: Option<Id> [Side] => marked_by(&["for"]).otherwise("the besieger's").seldom(),
        /// polygons from the wall
        range: Option<Decimal> => measure().rare(),
        /// of a mine or a parallel, in polygons
        length: Option<Decimal> => measure().seldom(),
        /// what a mine runs under
        wall: Option<Id> [Wall] => after("under").bystander().marked_by(&["beneath"]),
        /// the party works under fire
        under_fire: bool,
        /// the work that it starts from
        start: Option<Id> [Sap | Parallel | Battery] => called("work").after("from").bystander().seldom(),
    }
}

pub fn dig_command() -> Command {
    Command::new("dig", "set a party to dig", dig)
        .about(
            "Sets a party of {jobs.party} figures to work. A battery takes {jobs.battery} moves, \
            and a mine {jobs.mine} for each polygon of its `length`. A sap (with `range` to go) \
            or a parallel (of some `length`) gains {jobs.trench} polygons a night, or \
            {jobs.trench-under-fire} under fire. A new work needs its type, and may have a name. \
            Halted work resumes as it was; `dig` again brings its party under fire, or out of it, \
            as dawn does.",
        )
        .examples(&[
            "dig battery royal range 6",
            "dig sap north range 9",
            "dig mine deep length 1.5",
        ])
}

fn dig(play: &mut Play, args: Dig) -> Result<()> {
    let jobs = &play.game.table::<Table>()?.jobs;
    let Dig { r#type, work, side, range, length, wall: under, under_fire, start } = args;
    let range = starting_range(range, start, &play.game)?;
    let besieger = side_in(Role::Besieger, &play.game);
    let work = Work::lay_out(play, Plan { r#type, work, side, range, length, under }, besieger)?;
    let moves = moves_to_dig(&work, &play.game)?;
    // A party that is at work already may come under fire, or out of it.
    let is_otherwise = |job: &Tracked<Job>| {
        !job.halted && play.game.also::<Exposure, _>(job).under_fire != under_fire
    };
    let is_resumed_under_fire = Job::at(work.id, &play.game)
        .is_some_and(|job| job.halted && play.game.also::<Exposure, _>(&job).under_fire);
    let job = match Job::at(work.id, &play.game).filter(is_otherwise) {
        Some(job) => job,
        None => Job::begin(play, Task::Dig, work.id, moves)?,
    };
    play.game.update(job.id, |party: &mut Exposure| {
        party.under_fire = under_fire || is_resumed_under_fire;
    });
    if let Some(moves) = job.left {
        return tell_begun(play, phrase!("the {}", work), moves);
    }
    play.assumes(NIGHT_TRENCHES);
    let rate = count(nightly_gain(&job, &play.game)?, "polygon");
    lead!(play, "{} figures dig the {}: {rate} a night.", jobs.party, work);
    if !play.game.single::<Clock>().night {
        tip!(play, "They start at dusk: `next until dusk`.");
    }
    Ok(())
}

/// A trench has no set number: it goes on until it is long enough.
fn moves_to_dig(work: &Work, game: &Game) -> Result<Option<u32>> {
    let jobs = &game.table::<Table>()?.jobs;
    let mine = game.get::<Mine>(work.id).and_then(|mine| mine.length);
    let parallel = game.get::<Parallel>(work.id).and_then(|parallel| parallel.length);
    match (work.r#type, mine.or(parallel)) {
        (WorkType::Battery, _) => Ok(Some(jobs.battery.get().into())),
        (WorkType::Mine, Some(length)) => Ok(Some(length.times(jobs.mine.get()).round_up().max(1))),
        (WorkType::Sap, _) | (WorkType::Parallel, Some(_)) => Ok(None),
        (WorkType::Mine | WorkType::Parallel, None) => Err(Error::missing("length")),
    }
}

fn tell_begun(play: &mut Play, what: Phrase, moves: u32) -> Result<()> {
    let party = play.game.table::<Table>()?.jobs.party;
    lead!(play, "{party} figures set to work on {}: {}.", what, count(moves, "move"));
    Ok(())
}

fn nightly_gain(job: &Tracked<Job>, game: &Game) -> Result<Decimal> {
    let jobs = &game.table::<Table>()?.jobs;
    let is_under_fire = game.also::<Exposure, _>(job).under_fire;
    Ok(if is_under_fire { jobs.trench_under_fire } else { jobs.trench })
}

/// One move of work on a job.
pub fn work(play: &mut Play, job: Tracked<Job>, is_night: bool) -> Result<()> {
    if job.halted {
        return Ok(());
    } else if job.left.is_some() {
        return job.tick(play);
    }
    let moves = play.game.table::<Table>()?.night.moves.get();
    let gain = nightly_gain(&job, &play.game)?.scaled(u32::from(is_night), moves);
    let mut is_done = false;
    play.game.update(job.on, |sap: &mut Sap| {
        sap.push(gain);
        is_done = sap.has_arrived();
    });
    play.game.update(job.on, |parallel: &mut Parallel| {
        parallel.dug = parallel.dug + gain;
        is_done = Some(parallel.dug) >= parallel.length;
    });
    if is_done { job.finish(play) } else { Ok(()) }
}

choice! {
    pub enum Mend: "part" { Breach = "breach", Parapet = "parapet" }
}

arguments! {
    struct Remount {
        /// the gun that is dismounted
        gun: Tracked<Gun>,
    }
    struct Repair {
        /// a gun to remount
        gun: Option<Tracked<Gun>>,
        /// the wall that is mended
        wall: Option<Tracked<Wall>> => object().marked_by(&["in", "of"]),
        /// which part of it
        part: Option<Mend>,
    }
}
results! { struct Begun { moves: u32 } }

fn begin(play: &mut Play, task: Task, on: Id, moves: NonZeroU16, what: Phrase) -> Result<Begun> {
    let moves = Job::begin(play, task, on, Some(moves.get().into()))?.left.unwrap_or_default();
    tell_begun(play, what, moves)?;
    Ok(Begun { moves })
}

pub fn remount_command() -> Command {
    Command::new("remount", "start remounting a gun", remount)
        .done_by(&[])
        .about("A party of {jobs.party} figures remounts a gun in {jobs.remount} moves.")
        .examples(&["add gun g1 dismounted", "remount g1", "next 5"])
        .has_odds(false)
}

fn remount(play: &mut Play, Remount { gun }: Remount) -> Result<Begun> {
    let jobs = &play.game.table::<Table>()?.jobs;
    if gun.condition != Condition::Dismounted {
        play.refuse(error!("{} is {}, not dismounted", gun.name, gun.condition))?;
    }
    begin(play, Task::Remount, gun.id, jobs.remount, Phrase::of(&gun))
}

pub fn repair_command() -> Command {
    Command::new("repair", "start repairing a wall", repair)
        .done_by(&[])
        .about(
            "A party of {jobs.party} figures repairs a breach in {jobs.breach} moves, or a parapet \
            in {jobs.parapet}. Either starts over if it is interrupted: `halt` says that it was. \
            For a gun, this is `remount`.",
        )
        .examples(&["add wall scarp breached", "repair scarp", "halt scarp"])
        .has_odds(false)
}

fn repair(play: &mut Play, args: Repair) -> Result<Begun> {
    if let Some(gun) = args.gun {
        return remount(play, Remount { gun });
    }
    let jobs = &play.game.table::<Table>()?.jobs;
    let only_breached = || {
        let breached =
            play.game.all::<Wall>().filter(|wall| wall.breached && !is_carried(wall, &play.game));
        breached.exactly_one().ok().filter(|_| args.part == Some(Mend::Breach))
    };
    let wall = args.wall.or_else(only_breached);
    let wall = wall.ok_or_else(|| error!("repair what?").hint("name a wall or a gun"))?;
    if is_carried(&wall, &play.game) {
        let hint = format!("if it has been retaken, `set {} carried no`", wall.name.typed());
        play.refuse(error!("{} has been carried", wall.name).hint(hint))?;
    }
    if args.part == Some(Mend::Parapet) {
        return begin(
            play,
            Task::Parapet,
            wall.id,
            jobs.parapet,
            phrase!("the parapet of {}", wall),
        );
    }
    if !wall.breached {
        play.refuse(error!("{} has no breach", wall.name).hint("for its parapet, add `parapet`"))?;
    }
    begin(play, Task::Breach, wall.id, jobs.breach, phrase!("the breach in {}", wall))
}
