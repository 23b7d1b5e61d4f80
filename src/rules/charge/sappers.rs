//! Sapper groups: how many, who is free, and who survives.

use super::{Clock, Table, UNTRACKED_GROUPS};
use crate::engine::prelude::*;
use crate::rules::common::{Regiment, Role, Side};
use crate::rules::siege::{Job, Sappers, Task, role_of, side_in};

fn most_groups(role: Role, table: &Table) -> u32 {
    u32::from(if role == Role::Besieger { table.sappers.besieger } else { table.sappers.defender })
}

/// Whose job it is. One of no side is the besieger's, unless it is an untracked defender's
/// countermine.
fn role_at(job: &Tracked<Job>, game: &Game) -> Role {
    let is_defending = || job.task == Task::Countermine && side_in(Role::Defender, game).is_none();
    role_of(job.side, game)
        .unwrap_or_else(|| if is_defending() { Role::Defender } else { Role::Besieger })
}

/// Sappers work only for their own side.
fn check_side(play: &mut Play, job: &Tracked<Job>, group: &Tracked<Sappers>) -> Result<()> {
    match [group.side, job.side].map(|side| play.game.get::<Side>(side).map(|side| side.name)) {
        [Some(own), Some(other)] if own != other => play.refuse(
            error!("{} is on the {own} side, and this is work for the {other}", group.name)
                .hint("name a group of that side, or none"),
        ),
        _ => Ok(()),
    }
}

/// Finds a group for a job that has just begun, refusing if all have had theirs this turn.
pub fn assign(
    play: &mut Play,
    job: &mut Tracked<Job>,
    chosen: Option<&Tracked<Sappers>>,
) -> Result<()> {
    let table = play.game.table::<Table>()?;
    chosen.iter().try_for_each(|group| check_side(play, job, group))?;
    let role = role_at(job, &play.game);
    // Groups of no side are the besieger's, as its jobs are.
    let has_groups = job.side.is_some() || role == Role::Besieger;
    let groups = play.game.select::<Sappers>(|group| has_groups && group.side == job.side);
    let allowed = match groups.iter().filter(|group| !group.lost).count() {
        _ if groups.is_empty() => {
            play.assumes(UNTRACKED_GROUPS);
            most_groups(role, table) as usize
        }
        0 => table.sappers.jobs_with_none.into(),
        living => living,
    };
    // A sap halted after this turn's digging has still had its group for the turn.
    let busy =
        play.game.select::<Job>(|other| other.id != job.id && (!other.halted || other.worked));
    let is_free = |group: &&Tracked<Sappers>| {
        !group.lost && busy.iter().all(|other| other.party != Some(group.id))
    };
    let is_own =
        |other: &&Tracked<Job>| other.side == job.side && role_at(other, &play.game) == role;
    // A group that is lost is not among those allowed, so neither is its job.
    let is_of_the_lost = |other: &&Tracked<Job>| {
        groups.iter().any(|it| !it.lost)
            && groups.iter().any(|it| it.lost && other.party == Some(it.id))
    };
    let others = Vec::from_iter(busy.iter().filter(is_own).filter(|it| !is_of_the_lost(it)));
    if others.len() >= allowed {
        let limit =
            error!("each sapper group does one job a turn, and this side has had its {allowed}");
        play.refuse(limit.hint(if others.iter().any(|other| other.task == Task::Dig) {
            "`halt` a job to free its group for the next turn"
        } else {
            "`next` begins another"
        }))?;
    } else if let Some(group) = chosen.filter(|group| !is_free(group)) {
        play.refuse(error!("{} is not free this turn", group.name))?;
    }
    job.party = chosen.or_else(|| groups.iter().find(is_free)).map(|group| group.id);
    job.worked = true;
    play.game.put(job);
    Ok(())
}

/// Whoever is at work on something that has been destroyed must throw to survive.
pub fn endanger(play: &mut Play, work: Id) {
    let Some(job) = Job::at(work, &play.game).filter(|job| !job.halted || job.worked) else {
        return;
    };
    if let Some(mut group) = play.game.get::<Sappers>(job.party) {
        if group.lost {
            return;
        }
        group.in_danger = true;
        play.game.put(&group);
        let advice = advice!(": `survive {}`.", group.name.typed());
        alert!(play, "{} was at work on {}{}", group, job.subject(&play.game), advice);
    } else {
        Clock::note(play, |clock| clock.saves_owed = clock.saves_owed.saturating_add(1));
        alert!(play, "The sappers at work there must throw to `survive`.");
    }
}

arguments! {
    struct Survive {
        /// the group that was at work
        sappers: Option<Tracked<Sappers>> => marked_by(&["for"]),
    }
}
results! { struct Saved { saved: bool } }

pub fn survive_command() -> Command {
    Command::new("survive", "the sappers' saving throw", survive)
        .about(
            "Sappers at work on something that is destroyed survive on {sappers.survive}, and \
            are otherwise lost. A tracked group throws only when it owes the throw.",
        )
        .examples(&["survive = 5"])
        .named_for_its_outcome()
}

fn survive(play: &mut Play, args: Survive) -> Result<Saved> {
    let need = play.game.table::<Table>()?.sappers.survive;
    let saves_owed = play.game.single::<Clock>().saves_owed;
    let mut group = match args.sappers {
        Some(named) => named,
        None if saves_owed > 0 || play.is_for_odds() => Tracked::stand_in("the sappers"),
        None => obvious_group(&play.game)?,
    };
    if group.lost {
        play.refuse(error!("{} is lost already", group.name))?;
    } else if group.is_tracked() && !group.in_danger {
        let refusal = error!("{} owes no saving throw", group.name);
        play.refuse_repeat(refusal.hint("sappers throw when their work is destroyed"))?;
    } else if !group.is_tracked() && saves_owed > 0 {
        Clock::note(play, |clock| clock.saves_owed -= 1);
    }

    play.acts(group.side);
    play.thrown_by(group.side);
    let saved = play.test("saving throw", need)?;
    (group.lost, group.in_danger) = (!saved, false);
    play.game.put(&group);
    attempt!(play, "The work falls in on {}.", group);
    if saved {
        lead!(play, "SAVED. The group lives.");
    } else {
        lead!(play, "LOST. Take the group off the table.");
        stop_work(play, group.id)?;
    }
    Ok(Saved { saved })
}

/// The only group that owes the throw, or a stand-in if none does.
fn obvious_group(game: &Game) -> Result<Tracked<Sappers>> {
    match &game.select::<Sappers>(|group| group.in_danger)[..] {
        [] => Ok(Tracked::stand_in("the sappers")),
        [only] => Ok(only.clone()),
        several => {
            let names = list(several.iter().map(|group| &group.name), "or");
            Err(error!("whose saving throw?").hint(format!("name {names}")))
        }
    }
}

/// Halts the job of a group that is lost, though that may be a secret one.
fn stop_work(play: &mut Play, group: Id) -> Result<()> {
    play.each(|play, mut job: Tracked<Job>| {
        if job.party == Some(group) && !job.halted {
            job.halted = true;
            play.game.put(&job);
            say!(play, "Work on {} stops until another group is sent.", job.subject(&play.game));
        }
        Ok(())
    })?;
    Ok(())
}

arguments! {
    struct Count {
        /// the whole force
        men: Option<u32> => untracked().marked_by(&["for"]).otherwise("the side's"),
        /// whose it is
        role: Option<Role> => marked_by(&["for"]),
        /// the side whose groups are to be tracked
        side: Option<Id> [Side] => marked_by(&["for"]),
    }
}
results! { struct Counted { groups: u32 } }

pub fn command() -> Command {
    Command::new("sappers", "how many sapper groups", sappers)
        .about(
            "One group for each full {sappers.men} men of the whole force: at most \
            {sappers.besieger} for the besieger and {sappers.defender} for the defender. Given a \
            side, it counts the men and tracks the groups.",
        )
        .examples(&["sappers 450 men besieger"])
}

fn sappers(play: &mut Play, Count { men, role, side }: Count) -> Result<Counted> {
    let table = play.game.table::<Table>()?;
    let role = role.or_else(|| role_of(side, &play.game));
    let role = role.ok_or_else(|| error!("whose sappers?").hint("add `besieger` or `defender`"))?;
    let regiments = play.game.all::<Regiment>().filter(|regiment| regiment.side == side);
    let present = regiments.filter_map(|regiment| regiment.men).fold(0, u32::saturating_add);
    let men = men.or(side.map(|_| present)).ok_or_else(|| Error::missing("men"))?;
    let groups = (men / u32::from(table.sappers.men.get())).min(most_groups(role, table));
    attempt!(play, "The {role} counts his sappers.");
    lead!(play, "{} of sappers.", count(groups, "group").to_uppercase());

    let had = play.game.all::<Sappers>().filter(|group| group.side == side).count() as u32;
    if side.is_some() && had < groups {
        let stem = if role == Role::Besieger { "sappers" } else { "miners" };
        let track = |number| play.game.make(&format!("{stem}{number}"), side, Sappers::default());
        let made = Vec::from_iter((had + 1..=groups).map(track));
        say!(play, "Tracked as {}.", Phrase::list(made, "and"));
    }
    play.outcome.weight = Weight::Clerical;
    Ok(Counted { groups })
}
