//! What armies and towns see of the enemy, in the fog.

use super::force::Force;
use super::{Army, Battle, SCOUTING, Table, army};
use crate::base::calendar::Date;
use crate::engine::geography::FogFalls;
use crate::engine::prelude::*;
use crate::model::geography::Position;
use crate::model::{Kind, Readers};

/// A small force is judged more finely, or a patrol would pass for an army.
pub fn judge(men: u32, game: &Game) -> Result<u32> {
    let coarse = game.table::<Table>()?.scouting.men.get();
    let step = if men < coarse { coarse.div_ceil(10) } else { coarse };
    Ok((men.saturating_add(step / 2) / step).max((men > 0).into()).saturating_mul(step))
}

/// The side of `watcher`, an army or a town, sees an army.
fn see(play: &mut Play, watcher: Id, army: Id, at: Position, on: Option<Date>) -> Result<()> {
    if !play.game.is_foggy() {
        return Ok(());
    }
    let Some(side) = play.as_referee(|game| Ok(game.thing(watcher).and_then(|it| it.side)))? else {
        return Ok(());
    };
    play.sight(side, army, at, on)?;
    play.only_for(Readers::REFEREE, |play| {
        play.assumes(SCOUTING);
        Ok(())
    })?;
    Ok(())
}

pub fn seen_from_town(play: &mut Play, army: Id, town: Id, on: Option<Date>) -> Result<()> {
    see(play, town, army, Position::At(town), on)
}

pub fn see_each_other(
    play: &mut Play,
    [one, other]: [Id; 2],
    at: Position,
    on: Option<Date>,
) -> Result<()> {
    see(play, one, other, at, on)?;
    see(play, other, one, at, on)
}

/// An army has been put somewhere without marching there.
pub fn look_around(play: &mut Play, army: Id) -> Result<()> {
    if !play.game.is_foggy() {
        return Ok(());
    }
    let today = play.game.date();
    let there = play.as_referee(|game| {
        let army = game.get::<Army>(army).filter(|army| !army.is_wiped_out(game));
        Ok(army.and_then(|army| Some((army.position(game)?, army.enemies_at_hand(game)))))
    })?;
    let Some((at, enemies)) = there else { return Ok(()) };
    at.town().into_iter().try_for_each(|town| seen_from_town(play, army, town, today))?;
    enemies.iter().try_for_each(|enemy| see_each_other(play, [army, enemy.id], at, today))
}

/// Those who are face to face do not lose sight of each other.
pub fn fog_falls(play: &mut Play, _: &FogFalls) -> Result<()> {
    play.game.ids_of(&Army::KIND).into_iter().try_for_each(|army| look_around(play, army))
}

/// A battle in the fog is known to both sides, and to no other.
pub fn share_battle(play: &mut Play, battle: &Tracked<Battle>) {
    let Some([attacker, defender]) = fogged_forces(play, battle) else { return };
    if !play.game.readers(attacker).and(&play.game.readers(defender)).is_everyone() {
        play.game.hide_with(battle.id, &[attacker, defender]);
    }
    let fighting = [attacker, defender].map(|force| with_garrison(force, &play.game));
    share_fight(play, fighting.concat());
}

/// The sides of those who fight in the fog read of them all, by name.
pub fn share_fight(play: &mut Play, fighting: impl IntoIterator<Item = Id>) {
    if !play.is_for_odds() && play.game.is_foggy() {
        let fighting = Vec::from_iter(fighting);
        let sides = fighting.iter().filter_map(|&id| play.game.thing(id)?.side).collect();
        play.disclose(fighting, sides);
    }
}

/// Who may know a force's own figures: its fresh units, its reserve, and how it regroups.
pub fn own_readers(force: &Force, game: &Game) -> Readers {
    force.armies.iter().fold(game.readers(force.id), |all, &army| all.and(&game.readers(army)))
}

/// Both players stand at the table, so its regiments are hidden only if there is a third side.
pub fn share_figures(play: &mut Play, battle: &Battle) {
    let Some(armies) = fogged_forces(play, battle) else { return };
    if play.game.of_kind(&Kind::SIDE).filter(|side| !side.is_secret()).count() <= armies.len() {
        play.story.in_the_open.extend(&battle.figures);
    } else {
        battle.figures.iter().for_each(|&id| play.game.hide_with(id, &armies));
    }
}

/// Each side sees what is left of the other, if anything is.
pub fn after_battle(play: &mut Play, battle: &Battle) -> Result<()> {
    let Some([attacker, defender]) = fogged_forces(play, battle) else { return Ok(()) };
    for (own, foe) in [(attacker, defender), (defender, attacker)] {
        let armies = with_garrison(own, &play.game).into_iter();
        for army in Vec::from_iter(armies.filter_map(|id| play.game.get::<Army>(id))) {
            if army.is_wiped_out(&play.game) {
                let side = play.game.thing(foe).and_then(|foe| foe.side);
                let belief = side.and_then(|it| play.game.belief(it, Some(army.id), &army.name));
                belief.into_iter().for_each(|belief| play.game.remove(belief.id));
            } else if let Some(at) = army.position(&play.game) {
                see(play, foe, army.id, at, play.game.date())?;
            }
        }
    }
    Ok(())
}

fn fogged_forces(play: &Play, battle: &Battle) -> Option<[Id; 2]> {
    let is_foggy = !play.is_for_odds() && play.game.is_foggy();
    Some([battle.attacker?, battle.defender?]).filter(|_| is_foggy)
}

fn with_garrison(force: Id, game: &Game) -> Vec<Id> {
    [force].into_iter().chain(army::within(force, game).iter().map(|army| army.id)).collect()
}
