//! Digging, and the undoing of it.

use super::order::{self, Step};
use super::table::SapLine;
use super::{MINE_LENGTH, SET, Table, clock, sappers};
use crate::engine::prelude::*;
use crate::rules::common::{Regiment, Role, Side};
use crate::rules::siege::{
    Battery, Job, Mine, Parallel, Plan, Sap, Sappers, Stage, Task, Wall, Work, WorkType, role_of,
    side_in, starting_range,
};

/// Whose a mine or a siege work is: the besieger's, unless its side says otherwise.
pub fn owner(work: Id, game: &Game) -> Role {
    role_of(game.thing(work).and_then(|work| work.side), game).unwrap_or(Role::Besieger)
}

arguments! {
    struct Dig {
        /// what is dug, if it is new
        r#type: Option<WorkType>,
        /// its name
        work: Option<NameOrNew> [Sap | Parallel | Battery | Mine] => object().marked_by(&["called", "named"]).otherwise("the next number"),
        /// whose it is
        side: Option<Id> [Side] => marked_by(&["for"]).otherwise("the besieger's").seldom(),
        /// inches from the covered way
        range: Option<Decimal> => measure().rare(),
        /// the turns that a mine takes
        length: Option<Decimal> => measure().seldom(),
        /// what a mine runs under
        target: Option<Id> [Wall | Sap | Parallel | Battery] => after("under").bystander().marked_by(&["beneath"]),
        /// the group that digs
        sappers: Option<Tracked<Sappers>> => after("by").marked_by(&["with"]).otherwise("one that is free"),
        /// the work that it starts from
        start: Option<Id> [Sap | Parallel | Battery] => called("work").after("from").bystander().seldom(),
    }
}

pub fn dig_command() -> Command {
    Command::new("dig", "set sappers to work", dig)
        .about(
            "Sets a sapper group to work; each does one job a turn. A sap gains {works.sap}\" at \
            once and every turn after, until {works.sap-line}\" from the covered way, then \
            {works.slow-saps}. A parallel holds a regiment and a battery {works.battery-guns} \
            guns. A mine takes `length` turns, or {works.mine-turns}, and runs `under` a wall or a \
            siege work. `range` is the distance from the covered way; `from` a work takes that \
            work's. A new work needs its type, and is numbered if it has no name. Unless a side is \
            named it is the besieger's, but a mine under a siege work is that work's enemy's.",
        )
        .examples(&["dig sap north range 36", "dig battery grand range 24", "next"])
}

fn dig(play: &mut Play, args: Dig) -> Result<()> {
    let Dig { r#type, work, side, range, length, target: under, sappers: group, start } = args;
    let range = starting_range(range, start, &play.game)?;
    clock::check_siege_turn(play)?;
    let usual_side = group.as_ref().and_then(|group| group.side).or_else(|| {
        let enemy_work = under.filter(|&id| play.game.get::<Wall>(id).is_none());
        let role = enemy_work.map_or(Role::Besieger, |work| owner(work, &play.game).other());
        side_in(role, &play.game)
    });
    let work = Work::lay_out(play, Plan { r#type, work, side, range, length, under }, usual_side)?;
    let turns = turns_to_dig(play, &work)?;
    let mut job = Job::begin(play, Task::Dig, work.id, turns)?;
    let has_worked = job.worked;
    sappers::assign(play, &mut job, group.as_ref())?;

    let by = play.game.thing(job.party).map(|party| phrase!(" by {}", party));
    let ready = job.left.map(|turns| match turns {
        1 => ", and is finished at the end of this turn".into(),
        _ => format!(", and takes {turns} turns"),
    });
    lead!(play, "The {} is being dug{}{}.", work, by, ready);
    if let Some(mut sap) = play.game.get(work.id).filter(|_| !has_worked) {
        sap_on(play, &mut sap)?;
        tell_gain(play, &sap);
    }
    order::take(play, Step::Works);
    Ok(())
}

/// A sap has no set number, and goes on until it arrives.
fn turns_to_dig(play: &mut Play, work: &Work) -> Result<Option<u32>> {
    Ok(match work.r#type {
        WorkType::Sap => {
            let range = play.game.get::<Sap>(work.id).and_then(|sap| sap.range);
            range.map(|_| None).ok_or_else(|| Error::missing("range"))?
        }
        WorkType::Parallel | WorkType::Battery => Some(1),
        WorkType::Mine => match play.game.get::<Mine>(work.id).and_then(|mine| mine.length) {
            Some(turns) => Some(turns.round_up().max(1)),
            None => {
                play.assumes(MINE_LENGTH);
                Some(play.game.table::<Table>()?.works.mine_turns.get().into())
            }
        },
    })
}

/// What a new turn does for a job. A sap is dug at the start of its turn, and so is finished only
/// when the next begins.
pub fn work(play: &mut Play, job: Tracked<Job>) -> Result<()> {
    let Some(mut sap) = play.game.get::<Sap>(job.on) else { return job.tick(play) };
    if sap.has_arrived() {
        tell_gain(play, &sap);
        return job.finish(play);
    }
    sap_on(play, &mut sap)?;
    tell_gain(play, &sap);
    Ok(())
}

/// One turn's digging on a sap.
fn sap_on(play: &mut Play, sap: &mut Tracked<Sap>) -> Result<()> {
    let Table { works, rulings, .. } = play.game.table()?;
    let (range, before) = (sap.range.unwrap_or_default(), sap.slowed);
    let reach = if range > works.sap_line {
        sap.slowed = Some(0);
        if range - works.sap_line < works.sap {
            play.rests_on(SET, "sap-line");
        }
        match rulings.sap_line {
            SapLine::Stop => works.sap.min(range - works.sap_line),
            SapLine::Cross => works.sap,
        }
    } else {
        // A sap first met inside the line is taken to have slowed from the line.
        let gains = &works.slow_saps;
        let heads = gains.iter().scan(works.sap_line, |head, &gain| {
            *head = *head - gain;
            Some(*head)
        });
        let slowed =
            before.unwrap_or_else(|| heads.take_while(|&head| head >= range).count() as u32);
        sap.slowed = Some(slowed.saturating_add(1));
        gains.get(slowed as usize).or(gains.last()).copied().unwrap_or(works.sap)
    };
    let gain = sap.push(reach);
    sap.turns.push((gain, before));
    play.game.put(sap);
    Ok(())
}

/// All that a sap has gained in this command, however many turns that has run.
fn tell_gain(play: &mut Play, sap: &Tracked<Sap>) {
    let before = play.game.before().get::<Sap>(sap.id).map_or(Decimal::ZERO, |sap| sap.dug);
    let (gain, range) = (sap.dug - before, sap.range.unwrap_or_default());
    if gain > Decimal::ZERO {
        say!(play, "Lay {gain}\" more of {}: {range}\" to go.", sap);
    }
}

/// How many turns of digging there are to undo, up to `most`. A sap with none on record was laid out
/// by the referee, who alone knows its length.
pub fn turns_undone(work: Id, most: u32, game: &Game) -> u32 {
    match game.get::<Sap>(work) {
        Some(sap) if sap.turns.is_empty() => most,
        Some(sap) => most.min(sap.turns.len() as u32),
        None => 1,
    }
}

/// Destroys a battery or a parallel, or so many turns of a sap.
pub fn destroy(play: &mut Play, work: Id, turns: u32) {
    if let Some(sap) = play.game.get(work) {
        take_up(play, sap, turns);
        sappers::endanger(play, work);
    } else if Work::stage(work, &play.game).is_some() {
        Work::set_stage(work, Stage::Destroyed, &mut play.game);
        sappers::endanger(play, work);
        let job = Job::at(work, &play.game).map(|job| job.id);
        play.game.update(job, |job: &mut Job| job.halted = true);
    }
}

fn take_up(play: &mut Play, mut sap: Tracked<Sap>, turns: u32) {
    let kept = sap.turns.len().saturating_sub(turns as usize);
    let undone = sap.turns.split_off(kept);
    let lost = undone.iter().fold(Decimal::ZERO, |sum, (gain, _)| sum + *gain);
    sap.slowed = undone.first().map_or(sap.slowed, |(_, slowed)| *slowed);
    (sap.range, sap.dug) = (sap.range.map(|range| range + lost), sap.dug - lost);
    play.game.put(&sap);
    match sap.range.filter(|_| !undone.is_empty()) {
        Some(range) => say!(play, "{} loses {lost}\": {range}\" to go.", sap),
        None => {
            let advice = advice!(": `set {} range N` if need be.", sap.name.typed());
            say!(play, "No digging of {} is on record to take up{}", sap, advice);
        }
    }
}

arguments! {
    struct Wreck {
        /// the work that is undone
        work: Id [Sap | Parallel | Battery] => target(),
        /// how many work at it undisturbed
        men: Option<u32> => marked_by(&["with"]),
    }
}
results! { struct Wrecked { turns: u32 } }

pub fn wreck_command() -> Command {
    Command::new("wreck", "undo digging in a sortie", wreck)
        .done_by(&[Regiment::KIND])
        .about(
            "In a sortie, each {sortie.wreckers} men left undisturbed for one move undo a turn's \
            digging on a sap, a parallel or a battery.",
        )
        .examples(&["dig sap north range 36", "action sortie", "wreck north 20 men"])
}

fn wreck(play: &mut Play, Wreck { work, men }: Wreck) -> Result<Wrecked> {
    let needed = u32::from(play.game.table::<Table>()?.sortie.wreckers.get());
    let men = men.unwrap_or(needed);
    if !clock::is_action(&play.game) {
        let refusal = error!("works are wrecked in a sortie, and there is none");
        play.refuse(refusal.hint("`action sortie` begins one"))?;
    }
    if men < needed {
        play.refuse(error!("it takes {needed} men to undo a turn's digging"))?;
    }
    if Work::stage(work, &play.game) == Some(Stage::Destroyed) {
        play.refuse(error!("that work is destroyed already"))?;
    }
    let turns = turns_undone(work, (men / needed).max(1), &play.game);
    play.acts(side_in(owner(work, &play.game).other(), &play.game));
    attempt!(play, "The sortie sets {} on {}.", count(men, "man"), play.game.thing(work));
    lead!(play, "WRECKED: {} of digging on {}.", count(turns, "turn"), play.game.thing(work));
    destroy(play, work, turns);
    Ok(Wrecked { turns })
}
