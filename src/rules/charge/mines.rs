//! Mines and countermines.

use super::{MINED_GUNS, Table, breach, sappers};
use crate::campaign::{Kind, Tracked};
use crate::error::{Result, error};
use crate::grammar::{Args, Command, Param};
use crate::journal::Weight;
use crate::play::{Outcome, Play, deed, lead, say};
use crate::rules::Role;
use crate::rules::siege;
use crate::rules::siege::{Condition, Gun, Job, Mine, MineState, Task, Wall};
use crate::text::list;

const MINE: Param = Param::name("mine", &[Kind::Mine]);

pub const COUNTERMINE: Command = Command {
    about: "On {works.countermine}, a countermine undoes one turn's work on a mine.",
    params: &[MINE],
    gives: "`destroyed`",
    examples: &["countermine = 4"],
    goal: Some(("Destroyed", "countermine")),
    ..Command::rule("countermine", "undo a turn's mining", countermine)
};

fn countermine(play: &mut Play, args: &Args) -> Result<Outcome> {
    let need = play.game.table::<Table>()?.works.countermine;
    let mut mine =
        args.get::<Mine>("mine", &play.game).unwrap_or_else(|| Tracked::stand_in("a mine"));
    if matches!(mine.state, MineState::Exploded | MineState::Discovered) {
        play.refuse(error!("{} has been {} already", mine.name, mine.state))?;
    }
    let role = siege::role_of(mine.side, &play.game).map_or(Role::Defender, Role::other);
    play.thrown_by(siege::side_in(role, &play.game));
    let destroyed = play.test("countermine", need)?;
    deed!(play, "A countermine is sprung against {}.", mine.name);
    lead!(
        play,
        "{}",
        if destroyed { "DESTROYED: one turn's work on the mine." } else { "NO HARM to the mine." }
    );
    if destroyed && mine.is_tracked() {
        sappers::endanger(play, mine.id);
        if let Some(mut job) = Job::at(mine.id, &play.game).cloned() {
            // The turn now being dug has yet to be counted off, so it too can be lost.
            let most = job.length.map(|length| length.saturating_add(job.worked.into()));
            job.left = job.left.map(|left| left.saturating_add(1)).min(most);
            play.game.put(&job);
        } else if mine.state == MineState::Ready {
            mine.state = MineState::Unfinished;
            play.game.put(&mine);
            let job = Job::begin(play, Task::Dig, mine.id, Some(1))?;
            play.game.update(job.id, |job: &mut Job| job.halted = true);
            say!(play, "It needs another turn: `dig {}`.", mine.name.typed());
        }
    }
    Ok(Outcome::new().with("destroyed", destroyed).miss_if(!destroyed).won_if(destroyed))
}

pub const EXPLODE: Command = Command {
    about: "A finished mine always works: it destroys {breach.width}\" of wall and all that \
        stands on it. Firing it is a sapper group's job for the turn, and ends any secrecy.",
    params: &[MINE, Param::name("wall", &[Kind::Wall])],
    gives: "`outcome` (breach)",
    examples: &["add wall bastion", "dig mine deep under bastion", "next", "explode deep"],
    ..Command::rule("explode", "fire a mine", explode)
};

fn explode(play: &mut Play, args: &Args) -> Result<Outcome> {
    let mut mine = Tracked::<Mine>::to_fire(play, args)?;
    mine.state = MineState::Exploded;
    play.game.put(&mine);
    if mine.is_tracked() {
        let mut job = Job::begin(play, Task::Fire, mine.id, Some(1))?;
        sappers::assign(play, &mut job, None)?;
    }
    let wall = play.game.get::<Wall>(args.id("wall").or(mine.wall)).cloned();
    let mut wall = wall.unwrap_or_else(|| Tracked::stand_in("the wall"));
    wall.breached = true;
    play.game.put(&wall);
    deed!(play, "The sappers fire {}.", mine.name);
    lead!(play, "BREACH in {}. All that stood on it is destroyed.", wall.name);

    let guns = play
        .game
        .select::<Gun>(|gun| gun.wall == Some(wall.id) && gun.condition == Condition::Ready);
    if !guns.is_empty() {
        play.assumes(MINED_GUNS);
        guns.iter().for_each(|gun| {
            play.game.update(gun.id, |gun: &mut Gun| gun.put_out(Condition::Dismounted))
        });
        say!(play, "Dismounted: {}.", list(guns.iter().map(|gun| &gun.name), "and"));
    }
    breach::opened(play, &wall)?;
    Ok(Outcome::new().with("outcome", "breach").weight(Weight::Major))
}
