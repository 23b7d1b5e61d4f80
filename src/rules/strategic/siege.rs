//! How a siege is opened, and how it ends.

use super::force::Force;
use super::unit::{Condition, UnitType};
use super::{
    Army, Battle, GARRISON, OCCUPIED, Service, Town, Unit, WITHIN, army, map, scouting, unit,
};
use crate::engine::geography::Allied;
use crate::engine::prelude::*;
use crate::model::Readers;
use crate::model::geography::Location;
use crate::rules::common::Fall;

arguments! {
    struct Besiege {
        /// the town, which is added if it is new
        town: NameOrNew [Town] => target(),
        /// the army that sits before it
        army: Option<Tracked<Army>> => after("with").marked_by(&["by"]),
    }
    struct Lift {
        /// the town that is besieged
        town: Tracked<Town> => target().marked_by(&["of", "at"]),
        /// its besieger
        army: Option<Tracked<Army>> => after("with").marked_by(&["by"]),
    }
    struct Occupy {
        /// the town that is taken
        town: Tracked<Town> => target(),
        /// the army that takes it
        army: Tracked<Army> => after("with").marked_by(&["by"]),
    }
}

pub fn command() -> Command {
    Command::new("besiege", "open a siege", besiege)
        .about(
            "Opens a siege on the campaign's date, adding the town if it is new. An army needs a \
            brigade of infantry, not light or horse, and entrenches; the siege is lifted if it is \
            all shattered or leaves its trenches. An army of the town's side whose `place` it is \
            is shut in, and is lost if it falls, unless it has orders to march already.",
        )
        .examples(&[
            "date 20 June 1702",
            "besiege Mons",
            "add army Eugene infantry 4",
            "besiege Lille with Eugene",
        ])
}

fn besiege(play: &mut Play, args: Besiege) -> Result<()> {
    let today = play.game.today()?;
    let is_tracked = matches!(args.town, NameOrNew::Tracked(_));
    let id = match args.town {
        NameOrNew::Tracked(id) => id,
        NameOrNew::New(name) => play.game.add(Town::KIND, &name)?,
    };
    let mut town = play.game.get::<Town>(id).ok_or_else(|| error!("that is not a town"))?;
    if let Some(opened) = town.besieged {
        let hint = format!("to change its army, `set {} besieger NAME`", town.name.typed());
        play.refuse(
            error!("{} has been besieged since {}", town.name, opened.spoken()).hint(hint),
        )?;
    }
    (town.besieged, town.fall, town.refused) = (Some(today), None, false);
    town.besieger = args.army.as_ref().map(|army| army.id);
    play.game.put(&town);
    play.openly(town.id, |play| {
        lead!(play, "{} IS BESIEGED, from {}.", town.loud(), today.spoken())
    });
    if let Some(mut army) = args.army {
        if Force::of(army.id, &play.game)?.fresh_of_type(UnitType::Infantry) == 0 {
            play.refuse(error!(
                "a siege needs a brigade of infantry, not light or horse, and {} has none",
                army.name
            ))?;
        } else if army.side.is_some() && army.side == town.side {
            play.refuse(error!("{} is of the same side as {}", town.name, army.name))?;
        } else if play.game.are_allies(army.side, town.side) {
            refuse_between_allies(play, army.side, town.side)?;
        }
        match (map::apart(army.id, town.id, &play.game), is_tracked) {
            (Some(refusal), true) => play.refuse(refusal)?,
            (Some(_), false) => leave_the_map(play, &army, &town)?,
            (None, _) => {}
        }
        let has_moved = !army.is_at(&town);
        army.dig_in(&play.game);
        army.move_to(Some(Location::Town(town.id)), &mut play.game);
        play.game.put(&army);
        say!(play, "{} entrenches.", army);
        if has_moved {
            play.look_around(army.id)?;
        }
    }
    for army in army::within(town.id, &play.game) {
        play.assumes(WITHIN);
        let unless = advice!(": `set {} outside` if it is not.", army.name.typed());
        play.address(knowing_both(army.id, town.id, &play.game), |play| {
            say!(play, "{} is shut in, and will share its fate{}", army, unless);
        });
    }
    tip!(play, "Check it once a month, starting with this one: `surrender {}`.", town.name.typed());
    play.outcome.weight = Weight::Major;
    Ok(())
}

/// A new town has no roads, so its besieger is simply put there. One that has a siege in hand may
/// have meant a part of that, like its citadel.
fn leave_the_map(play: &mut Play, army: &Tracked<Army>, town: &Tracked<Town>) -> Result<()> {
    let sieges = play.game.linked_to::<Town>(&army.id);
    if let Some(other) = sieges.iter().find(|other| other.id != town.id && other.besieged.is_some())
    {
        let refusal = error!(
            "{} is besieging {}, and {} is not on the map",
            army.name, other.name, town.name
        );
        play.refuse(refusal.hint(format!("`lift-siege {}` first", other.name.typed())))?;
    }
    say!(play, "{} is a new town with no road, and {} is now there.", town, army);
    Ok(())
}

fn knowing_both(army: Id, town: Id, game: &Game) -> Readers {
    game.readers(army).and(&game.readers(town))
}

pub fn refuse_between_allies(play: &mut Play, one: Option<Id>, other: Option<Id>) -> Result<()> {
    let Some((one, other)) = play.game.thing(one).zip(play.game.thing(other)) else {
        return Ok(());
    };
    let hint = format!("`end-alliance {} {}` first", one.name.typed(), other.name.typed());
    play.refuse(error!("{} and {} are allies", one.name, other.name).hint(hint))
}

pub fn lift_command() -> Command {
    Command::new("lift-siege", "give up a siege", give_up)
        .about(
            "Ends a siege by the besieger's choice. His army stays in its trenches, and is still \
            pinned if it dug them this season.",
        )
        .examples(&["date 20 June 1702", "besiege Mons", "lift-siege Mons"])
        .has_odds(false)
}

fn give_up(play: &mut Play, Lift { mut town, army }: Lift) -> Result<()> {
    if town.besieged.is_none() {
        return Err(error!("{} is not besieged", town.name).hint("`show` says how it stands"));
    } else if let Some(army) = army.filter(|army| town.besieger != Some(army.id)) {
        return Err(
            error!("{} is not besieging {}", army.name, town.name).hint("name the town alone")
        );
    }
    play.openly(town.id, |play| lead!(play, "The siege of {} is LIFTED.", town));
    play.outcome.weight = Weight::Major;
    end(play, &mut town)
}

pub fn occupy_command() -> Command {
    Command::new("occupy", "take an undefended town", occupy)
        .about(
            "An army takes the town that it is at, if that has no fort or garrison and no enemy \
            army is there. The town fares as if it had surrendered.",
        )
        .examples(&[
            "add town Ghent side French",
            "add army Eugene side Allies infantry 4 place Ghent",
            "occupy Ghent with Eugene",
        ])
}

fn occupy(play: &mut Play, Occupy { town, army }: Occupy) -> Result<()> {
    let (name, town_name) = (army.name.typed(), town.name.typed());
    let is_enemy = |other: &Tracked<Army>| play.game.are_enemies(army.side, other.side);
    if army.side.is_none() || army.side == town.side {
        return Err(
            error!("{} would not change hands", town.name).hint("`show` says whose each is")
        );
    } else if army.is_wiped_out(&play.game) {
        return Err(error!("{} has been destroyed", army.name).hint("name another army"));
    } else if !army.is_at(&town) {
        return Err(error!("{} is not at {}", army.name, town.name).hint("`march` there first"));
    } else if !Force::of(town.id, &play.game)?.members.is_empty() {
        let hint = format!(
            "`besiege {town_name} with {name}`, or `battle {name} {town_name}` to assault it"
        );
        return Err(error!("{} is defended", town.name).hint(hint));
    } else if army
        .others_at_hand(&play.game)
        .iter()
        .any(|other| is_enemy(other) && other.marching().is_none())
    {
        return Err(error!("an enemy army is at {}", town.name).hint("`battle` may drive it off"));
    } else if play.game.are_allies(army.side, town.side) {
        refuse_between_allies(play, army.side, town.side)?;
    }
    play.assumes(OCCUPIED);
    lead!(play, "{} occupies {}.", army, town);
    play.outcome.weight = Weight::Major;
    fall(play, &town, Some(army.id), Fall::Surrendered)
}

/// New allies give up their sieges of each other's towns, and their battles.
pub fn end_between_allies(play: &mut Play, _: &Allied) -> Result<()> {
    let (towns, battles) = play.as_referee(|game| {
        let side = |id| game.thing(id).and_then(|force| force.side);
        let towns = game.select::<Town>(|town| {
            town.besieged.is_some() && game.are_allies(town.side, side(town.besieger))
        });
        let battles = game.select::<Battle>(|battle| {
            game.are_allies(side(battle.attacker), side(battle.defender))
        });
        Ok((towns, battles))
    })?;
    for battle in battles {
        play.concerning(battle.id, |play| {
            say!(play, "{} is broken off.", battle);
            battle.close(play)
        })?;
    }
    towns.into_iter().try_for_each(|town| lift(play, town, "is now of an allied side"))
}

/// Ends a siege, and lets in any relief that was waiting outside.
pub fn end(play: &mut Play, town: &mut Tracked<Town>) -> Result<()> {
    (town.besieged, town.besieger) = (None, None);
    play.game.put(town);
    open_the_lines(play, town)
}

fn open_the_lines(play: &mut Play, town: &Tracked<Town>) -> Result<()> {
    play.each_of(town.armies(&play.game), |play, relief: Tracked<Army>| {
        if relief.outside && relief.holds(town, &play.game) {
            play.game.update(relief.id, |army: &mut Army| army.outside = false);
        }
        Ok(())
    })?;
    Ok(())
}

/// The same, because its besieger cannot keep it up.
pub fn lift(play: &mut Play, mut town: Tracked<Town>, because: &str) -> Result<()> {
    let army = play.game.thing(town.besieger).map_or("the besieger".into(), Phrase::of);
    match town.besieger.filter(|&army| !play.game.readers(army).is_everyone()) {
        Some(hidden) => {
            play.openly(town.id, |play| alert!(play, "The siege of {} is LIFTED.", town));
            play.concerning(hidden, |play| {
                say!(play, "{} {because}.", play.game.thing(hidden));
                Ok(())
            })?;
        }
        None => play.openly(town.id, |play| {
            alert!(play, "The siege of {} is LIFTED: {} {because}.", town, army);
        }),
    }
    end(play, &mut town)
}

/// An army that goes over to a town's side besieges it no longer.
pub fn end_if_joined(play: &mut Play, army: &Tracked<Army>) -> Result<()> {
    play.each_linked_to(&army.id, |play, town: Tracked<Town>| {
        if town.besieged.is_some() && play.game.are_friends(town.side, army.side) {
            return lift(play, town, "is now of its side");
        }
        Ok(())
    })?;
    Ok(())
}

/// Lifts every siege that an army is keeping up.
pub fn lift_all(play: &mut Play, army: Id, because: &str) -> Result<()> {
    play.each_linked_to(&army, |play, town: Tracked<Town>| match town.besieged {
        Some(_) => lift(play, town, because),
        None => Ok(()),
    })?;
    Ok(())
}

/// The same, if it has nothing fresh left.
pub fn lift_if_spent(play: &mut Play, army: &Force) -> Result<()> {
    if army.fresh() == 0 { lift_all(play, army.id, "is all shattered") } else { Ok(()) }
}

/// The town passes to its captor's side, and all within it are lost.
pub fn fall(play: &mut Play, held: &Tracked<Town>, captor: Option<Id>, how: Fall) -> Result<()> {
    let garrison = Force::in_battle(held.id, captor, &play.game)?;
    let mut town = held.clone();
    (town.besieged, town.besieger, town.fall, town.taken_from) =
        (None, captor, Some(how), held.side);
    if town.besieging_side(&play.game).is_some() || !garrison.members.is_empty() {
        play.assumes(GARRISON);
    }
    // The town changes hands even if its captor is hidden.
    play.only_for(Readers::REFEREE, |play| {
        town.side = town.besieging_side(&play.game).or(held.side);
        Ok(())
    })?;
    play.game.put(&town);
    destroy_units(play, town.id, |unit| how == Fall::Surrendered && unit.r#type == UnitType::Fort)?;
    if how == Fall::Surrendered {
        unit::hand_over_forts(&mut play.game, town.id, town.side);
    }
    let sack = if town.may_be_sacked() { "may be sacked" } else { "may not be sacked" };
    let holder = play.game.thing(town.side).filter(|it| town.side != held.side && !it.is_secret());
    let to = holder.map(|side| format!(" to {}", side.name)).unwrap_or_default();
    play.openly(town.id, |play| alert!(play, "{} has fallen{to}, and {sack}.", town));
    play.each_of(held.armies(&play.game), |play, army: Tracked<Army>| {
        let is_shut_in = army.is_within(held, &play.game) && captor != Some(army.id);
        if is_shut_in && !Force::of(army.id, &play.game)?.members.is_empty() {
            destroy_units(play, army.id, |_| false)?;
            play.assumes(WITHIN);
            play.address(knowing_both(army.id, town.id, &play.game), |play| {
                alert!(play, "{} is lost with {}.", army, town);
            });
            scouting::report_capture(play, &army, &town)?;
        }
        Ok(())
    })?;
    open_the_lines(play, held)
}

/// Destroys all that serve with an army or a town, hidden or not, but for those that are spared.
fn destroy_units(play: &mut Play, owner: Id, is_spared: impl Fn(&Unit) -> bool) -> Result<()> {
    play.only_for(Readers::REFEREE, |Play { game, .. }| {
        for unit in Vec::from_iter(game.owned_by::<Unit>(owner).filter(|unit| !is_spared(unit))) {
            game.update(unit.id, |unit: &mut Unit| unit.state = Condition::Destroyed);
        }
        for regiment in game.linked_to::<Service>(&owner) {
            game.update(regiment.id, |regiment: &mut Service| {
                regiment.state = Condition::Destroyed
            });
        }
        Ok(())
    })?;
    Ok(())
}
