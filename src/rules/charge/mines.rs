//! Mines and countermines.

use super::order::{self, Step};
use super::{
    COUNTERMINE_JOB, Foothold, MINED_GUNS, MINED_WORKS, Table, front, losses, sappers, walls, works,
};
use crate::engine::prelude::*;
use crate::rules::common::{Regiment, Role};
use crate::rules::siege::{
    Battery, Condition, Gun, Job, Mine, MineState, Parallel, Sap, Sappers, Task, Wall, side_in,
};

arguments! {
    struct Countermine {
        /// the mine that is sought
        mine: Option<Tracked<Mine>> => target(),
        /// the group that digs
        sappers: Option<Tracked<Sappers>> => after("by").marked_by(&["with"]).otherwise("one that is free"),
    }
}
results! { struct Sprung { destroyed: bool } }

pub fn countermine_command() -> Command {
    Command::new("countermine", "undo a turn's mining", countermine)
        .done_by(&[])
        .about(
            "On {works.countermine}, a countermine undoes one turn's work on a mine. Against a \
            tracked mine, it is the turn's job of one of the other side's sapper groups.",
        )
        .examples(&["countermine = 4"])
        .until("Destroyed", "countermine")
}

fn countermine(play: &mut Play, args: Countermine) -> Result<Sprung> {
    let need = play.game.table::<Table>()?.works.countermine;
    let mine = args.mine.unwrap_or_else(|| Tracked::stand_in("a mine"));
    if matches!(mine.state, MineState::Exploded | MineState::Discovered) {
        play.refuse(error!("{} has been {} already", mine.name, mine.state))?;
    } else if !mine.is_tracked() {
        check_none_is_meant(play)?;
    }
    let role = works::owner(mine.id, &play.game).other();
    let side = side_in(role, &play.game);
    play.acts(side);
    let mut party = None;
    // The odds are those of the next countermine, whenever a group is free for it.
    if (mine.is_tracked() || args.sappers.is_some()) && !play.is_for_odds() {
        party = employ(play, side, args.sappers.as_ref())?;
        order::take(play, Step::Works);
    }

    play.thrown_by(side);
    let destroyed = play.test("countermine", need)?;
    attempt!(play, "The {role} springs a countermine against {}.", mine);
    match destroyed {
        true => lead!(play, "DESTROYED: one turn's work on the mine."),
        false => lead!(play, "NO HARM to the mine."),
    }
    if party.is_some() {
        say!(play, "That is the work of {} for this turn.", play.game.thing(party));
    }
    if destroyed && mine.is_tracked() {
        set_back(play, mine)?;
    }
    play.outcome.miss_if(!destroyed).won_if(destroyed);
    Ok(Sprung { destroyed })
}

/// A throw against no mine would set none back, so one that is tracked must be named.
fn check_none_is_meant(play: &mut Play) -> Result<()> {
    let is_live =
        |mine: &Tracked<Mine>| matches!(mine.state, MineState::Unfinished | MineState::Ready);
    let mines = play.game.select(is_live);
    if mines.is_empty() {
        return Ok(());
    }
    let names = list(mines.iter().map(|mine| &mine.name), "or");
    play.refuse_repeat(error!("no mine is named").hint(format!("name {names}")))
}

/// Spends a group's turn on a countermine, and gives the group if it is tracked.
fn employ(
    play: &mut Play,
    side: Option<Id>,
    chosen: Option<&Tracked<Sappers>>,
) -> Result<Option<Id>> {
    play.assumes(COUNTERMINE_JOB);
    let job = Job { task: Task::Countermine, left: Some(1), length: Some(1), ..Job::default() };
    let mut job = play.game.make("job-countermine", side, job);
    sappers::assign(play, &mut job, chosen)?;
    Ok(job.party)
}

/// Undoes one turn's work on a mine.
fn set_back(play: &mut Play, mut mine: Tracked<Mine>) -> Result<()> {
    sappers::endanger(play, mine.id);
    if let Some(mut job) = Job::at(mine.id, &play.game) {
        // The turn now being dug has yet to be counted off, so it too can be lost.
        let most = job.length.map(|length| length.saturating_add(job.worked.into()));
        job.left = job.left.map(|left| left.saturating_add(1)).min(most).max(job.left);
        play.game.put(&job);
    } else if mine.state == MineState::Ready {
        mine.state = MineState::Unfinished;
        play.game.put(&mine);
        let job = Job::begin(play, Task::Dig, mine.id, Some(1))?;
        play.game.update(job.id, |job: &mut Job| job.halted = true);
        say!(play, "{} needs another turn{}", mine, advice!(": `dig {}`.", mine.name.typed()));
    }
    Ok(())
}

choice! {
    pub enum Blast: "outcome" { Breach = "breach" }
}
arguments! {
    struct Explode {
        /// the mine that is fired
        mine: Option<Tracked<Mine>>,
        /// the wall or work above it
        target: Option<Id> [Wall | Sap | Parallel | Battery] => target().marked_by(&["under", "beneath"]).otherwise("what it was dug under"),
        /// those who stood there
        troops: Vec<Id> [Regiment | Foothold] => target(),
        /// how many of them did, if not all
        men: Option<u32>,
        /// the group that fires it
        sappers: Option<Tracked<Sappers>> => after("by").marked_by(&["with"]).otherwise("one that is free"),
    }
}
results! { struct Exploded { outcome: Blast, lost: u32 } }

pub fn explode_command() -> Command {
    Command::new("explode", "fire a mine", explode)
        .done_by(&[])
        .about(
            "A finished mine always works: it destroys {breach.width}\" of wall, or the siege \
            work above it, and all that stands there. Name the regiments or footholds that did, \
            with `N men` if only part of one. Firing it is a sapper group's job for the turn, and \
            ends any secrecy.",
        )
        .examples(&["add wall bastion", "dig mine deep under bastion", "next", "explode deep"])
}

fn explode(play: &mut Play, args: Explode) -> Result<Exploded> {
    let mut mine = Mine::to_fire(play, args.mine, args.target)?;
    mine.state = MineState::Exploded;
    play.game.put(&mine);
    if mine.is_tracked() {
        let mut job = Job::begin(play, Task::Fire, mine.id, Some(1))?;
        sappers::assign(play, &mut job, args.sappers.as_ref())?;
    }
    attempt!(play, "The sappers fire {}.", mine);
    let role = works::owner(mine.id, &play.game);
    let target = play.game.thing(args.target.or(mine.target())).map(|above| above.id);
    match play.game.get(target) {
        Some(wall) => blow_wall(play, wall)?,
        None if target.is_none() && role == Role::Besieger => {
            blow_wall(play, Tracked::stand_in("the wall"))?;
        }
        None => blow_work(play, target),
    }
    let lost = bury(play, &args.troops, args.men, target, role.other())?;
    if mine.is_tracked() || target.is_some() || !args.troops.is_empty() {
        order::take(play, Step::mines(role));
    }
    play.outcome.weight = Weight::Major;
    Ok(Exploded { outcome: Blast::Breach, lost })
}

fn blow_wall(play: &mut Play, mut wall: Tracked<Wall>) -> Result<()> {
    lead!(play, "BREACH in {}. All that stood on it is destroyed.", wall);
    dismount_guns(play, wall.id);
    walls::open(play, &mut wall)
}

fn blow_work(play: &mut Play, work: Option<Id>) {
    play.assumes(MINED_WORKS);
    let above = play.game.thing(work).map_or("the work above the mine".into(), Phrase::of);
    let part = play.game.get::<Sap>(work).map(|_| "one turn's digging of ");
    lead!(play, "BLOWN UP: {}{}, and all that stood there.", part, above);
    if let Some(work) = work {
        works::destroy(play, work, 1);
        dismount_guns(play, work);
    }
}

fn dismount_guns(play: &mut Play, place: Id) {
    let guns = play.game.select::<Gun>(|gun| {
        [gun.wall, gun.battery].contains(&Some(place)) && gun.condition == Condition::Ready
    });
    for gun in &guns {
        play.game.update(gun.id, |gun: &mut Gun| gun.put_out(Condition::Dismounted));
    }
    if !guns.is_empty() {
        play.assumes(MINED_GUNS);
        say!(play, "Dismounted: {}.", Phrase::list(guns, "and"));
    }
}

/// The men who stood over the mine, of whom only the referee can tell. Gives how many they were.
fn bury(
    play: &mut Play,
    troops: &[Id],
    men: Option<u32>,
    target: Option<Id>,
    victim: Role,
) -> Result<u32> {
    match (troops, men) {
        ([], Some(men)) => losses::inflict(play, target, victim, men).map(|()| men),
        ([], None) => {
            let holder = play.game.get::<Parallel>(target).and_then(|parallel| parallel.regiment);
            if let Some(holder) = play.game.get::<Regiment>(holder) {
                tip!(play, "For its men who stood there: `lose {} N`.", holder.name.typed());
            }
            Ok(0)
        }
        ([_, _, ..], Some(men)) => Err(error!("{} of which troops?", count(men, "man"))
            .hint("name one with its men, and `lose` the others' afterwards")),
        _ => troops
            .iter()
            .try_fold(0, |lost: u32, &id| Ok(lost.saturating_add(kill(play, id, men)?))),
    }
}

/// So many men of a regiment or a foothold, or else all of them. Gives how many there were.
fn kill(play: &mut Play, troops: Id, men: Option<u32>) -> Result<u32> {
    let foothold = play.game.get::<Foothold>(troops);
    let regiment = foothold.as_ref().map_or(Some(troops), |foothold| foothold.regiment);
    let regiment = play.game.get::<Regiment>(regiment);
    let present = foothold.map(|foothold| foothold.men).or_else(|| regiment.as_ref()?.men);
    let lost = men.into_iter().chain(present).min().ok_or_else(|| Error::missing("men"))?;
    play.game.update(troops, |foothold: &mut Foothold| foothold.men -= lost);
    say!(play, "{} loses {}.", play.game.thing(troops), count(lost, "man"));
    if let Some(mut regiment) = regiment {
        front::wound(play, &mut regiment, lost)?;
    }
    Ok(lost)
}
