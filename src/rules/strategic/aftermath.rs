//! What the referee may decide between rounds, other than to go on.

use super::force::{Force, Member};
use super::round::opponents;
use super::unit::{Condition, UnitType};
use super::{Army, Battle, Service, Town, Unit, army, figures};
use crate::engine::prelude::*;
use crate::rules::common::Regiment;

arguments! {
    struct Reserve {
        /// the army or garrison that holds them back
        army: Id [Army | Town],
        /// how many
        brigades: Option<u32> => otherwise("all of that type"),
        /// which sort of unit
        r#type: UnitType => marked_by(&["of"]),
    }
    struct Commit {
        /// the army or garrison whose whole reserve comes up
        army: Option<Id> [Army | Town],
        /// the units that come up
        units: Vec<Id> [Unit | Regiment] => called("unit").object(),
    }
    struct BreakOff {
        /// an army in the battle
        army: Option<Id> [Army | Town] => otherwise("the only battle"),
    }
    struct Pursue {
        /// the army whose cavalry pursues
        winner: Id [Army | Town],
        /// the army that has nothing fresh
        loser: Id [Army] => target(),
    }
}
results! { struct Pursued { destroyed: u32 } }

pub fn commands() -> [Command; 4] {
    [
        Command::new("reserve", "hold units back", reserve)
            .about(
                "Holds an army's last fresh units of a type out of line until you `commit` them: \
                all of that type, or so many. `set UNIT reserve` holds back a particular one.",
            )
            .examples(&["add army Eugene infantry 4 cavalry 3", "reserve Eugene 2 cavalry"]),
        Command::new("commit", "commit reserves", commit)
            .about("Brings an army's reserve into line, or just the units named.")
            .examples(&["add army Eugene infantry 4", "set inf4-Eugene reserve", "commit Eugene"]),
        Command::new("break-off", "end a battle, and regroup", break_off)
            .about(
                "Ends a battle. Each side's casualties are {battle.casualties} of a unit's men for \
                shattering it and as many again for destroying it, {battle.prisoners} of them \
                prisoners. Both regroup.",
            )
            .examples(&[
                "add army Eugene infantry 4",
                "add army Villars infantry 4",
                "battle Eugene Villars",
                "break-off",
            ]),
        Command::new("pursue", "ride down a beaten army", pursue)
            .about(
                "Only against an army with nothing fresh left, reserve included: each fresh \
                cavalry unit destroys one unit, with no throw. It ends the battle, and both \
                regroup.",
            )
            .one_against_one("the same horse cannot ride down two armies: `merge` them first")
            .examples(&[
                "add army Eugene cavalry 2",
                "add army Villars infantry 1",
                "set inf1-Villars shattered",
                "pursue Eugene Villars",
            ]),
    ]
}

fn reserve(play: &mut Play, Reserve { army, brigades, r#type }: Reserve) -> Result<()> {
    let mut force = Force::of(army, &play.game)?;
    let is_in_line = |member: &Member| member.r#type == r#type && member.is_engaged();
    let in_line = force.count(is_in_line);
    let wanted = brigades.unwrap_or(in_line);
    if wanted > in_line || wanted == 0 {
        return Err(error!("{} has {in_line} of those fresh in line", force.name)
            .hint(format!("`show {}` lists its units", force.name.typed())));
    }
    let last = force.members.iter_mut().rev().filter(|member| is_in_line(member));
    last.take(wanted as usize).for_each(|member| member.reserve = true);
    force.save(&mut play.game);
    let held = force.fresh() - force.count(Member::is_engaged);
    lead!(play, "{} holds {} in reserve.", force, count(held, "unit"));
    play.outcome.weight = Weight::Clerical;
    Ok(())
}

fn commit(play: &mut Play, Commit { army, units }: Commit) -> Result<()> {
    let game = &play.game;
    let army_of = |&id: &Id| game.thing(id)?.owner().or_else(|| game.get::<Service>(id)?.army);
    let army = game.thing(army.or_else(|| army_of(units.first()?)));
    let army = army.ok_or_else(|| error!("commit what?").hint("name an army, or its units"))?;
    let mut force = Force::in_battle(army.id, None, game)?;
    let is_called =
        |member: &Member| member.reserve && (units.is_empty() || units.contains(&member.id));
    let committed = force.count(is_called);
    if committed == 0 {
        return Err(error!("{} has no such reserve", force.name).hint("`reserve` holds units back"));
    }
    let is_held = |id: &Id| force.members.iter().any(|member| member.id == *id && member.reserve);
    if let Some(stray) = game.thing(units.iter().copied().find(|id| !is_held(id))) {
        return Err(error!("{} is not in the reserve of {}", stray.name, force.name)
            .hint("leave it out, or `commit` it on a line of its own"));
    }
    force.members.iter_mut().for_each(|member| member.reserve &= !is_called(member));
    force.save(&mut play.game);
    let in_line = force.count(Member::is_engaged);
    lead!(play, "{} commits {}: {in_line} fresh in line.", force, count(committed, "unit"));
    Ok(())
}

/// An army within a fortress is in any battle for that fortress.
fn is_in(battle: &Battle, army: Id, game: &Game) -> bool {
    battle.involves(army) || army::within(battle.defender, game).iter().any(|it| it.id == army)
}

fn break_off(play: &mut Play, BreakOff { army }: BreakOff) -> Result<()> {
    let game = &play.game;
    let mut battles =
        game.select::<Battle>(|battle| army.is_none_or(|army| is_in(battle, army, game)));
    let Some(battle) = battles.pop() else {
        return Err(error!("no such battle is being fought").hint("`battle` begins one"));
    };
    if !battles.is_empty() {
        return Err(error!("more than one battle is being fought").hint("name an army"));
    }
    if battle.is_on_the_table() {
        return figures::propose_losses(play);
    }
    play.acts(game.thing(army.or(battle.attacker)).and_then(|army| army.side));
    lead!(play, "{} is broken off, after {}.", battle, count(battle.rounds, "round"));
    battle.close(play)
}

fn pursue(play: &mut Play, args: Pursue) -> Result<Pursued> {
    let mut forces = opponents(play, args.winner, args.loser)?;
    let is_their_assault = |battle: &Tracked<Battle>| {
        battle.attacker == Some(args.loser)
            && !battle.involves(args.winner)
            && is_in(battle, args.winner, &play.game)
    };
    let assault = play.game.all::<Battle>().find(is_their_assault);
    let mut battle = assault.unwrap_or_else(|| Battle::between(&forces, play));
    let [winner, loser] = &mut forces;
    let horse = winner.count(|member| member.is_fresh() && member.r#type.is_horse());
    if loser.fresh() > 0 {
        let fresh = count(loser.fresh(), "fresh unit");
        play.refuse(error!("{} still has {fresh}, and cannot be pursued", loser.name))?;
    } else if horse == 0 {
        return Err(
            error!("{} has no fresh cavalry", winner.name).hint("`break-off` ends the battle")
        );
    }
    let remnants = loser.members.iter_mut().filter(|member| !member.is_fresh());
    remnants.take(horse as usize).for_each(Member::hit);
    loser.save(&mut play.game);
    let destroyed = loser.newly(Condition::Destroyed);
    let units = count(destroyed, "unit");
    lead!(play, "PURSUIT. The horse of {} destroy {units} of {}.", winner, loser);
    battle.count_losses(loser, play.game.table()?);
    battle.close(play)?;
    play.outcome.weight = Weight::Major;
    Ok(Pursued { destroyed })
}
