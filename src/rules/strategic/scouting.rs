//! What the sides see of each other in a battle in the fog.

use super::force::Force;
use super::{Army, Battle, Table, army};
use crate::engine::prelude::*;
use crate::model::{Kind, Readers};

/// A small force is judged more finely, or a patrol would pass for an army.
pub fn judge(men: u32, game: &Game) -> Result<u32> {
    let coarse = game.table::<Table>()?.scouting.men.get();
    let step = if men < coarse { coarse.div_ceil(10) } else { coarse };
    Ok((men.saturating_add(step / 2) / step).max((men > 0).into()).saturating_mul(step))
}

/// A battle in the fog is known to both sides, and to no other.
pub fn share_battle(play: &mut Play, battle: &Tracked<Battle>) {
    let Some([attacker, defender]) = fogged_forces(play, battle) else { return };
    if !play.game.readers(attacker).and(&play.game.readers(defender)).is_everyone() {
        play.game
            .hide_with(battle.id, &[&[attacker, defender][..], &battle.allies.concat()].concat());
    }
    let fighting = [attacker, defender].map(|force| with_friends(force, battle, &play.game));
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
        let armies = with_friends(own, battle, &play.game).into_iter();
        for army in Vec::from_iter(armies.filter_map(|id| play.game.get::<Army>(id))) {
            if army.is_wiped_out(&play.game) {
                let side = play.game.thing(foe).and_then(|foe| foe.side);
                let sides = side
                    .into_iter()
                    .flat_map(|side| [vec![side], play.game.allies_of(side)].concat());
                let beliefs =
                    sides.filter_map(|side| play.game.belief(side, Some(army.id), &army.name));
                Vec::from_iter(beliefs).iter().for_each(|belief| play.game.remove(belief.id));
            } else if let Some(at) = army.position(&play.game) {
                play.sees(foe, army.id, at, play.game.date())?;
            }
        }
    }
    Ok(())
}

fn fogged_forces(play: &Play, battle: &Battle) -> Option<[Id; 2]> {
    let is_foggy = !play.is_for_odds() && play.game.is_foggy();
    Some([battle.attacker?, battle.defender?]).filter(|_| is_foggy)
}

/// One of a battle's two forces, with the armies that are within it or beside it.
fn with_friends(force: Id, battle: &Battle, game: &Game) -> Vec<Id> {
    let within = army::within(force, game).into_iter().map(|army| army.id);
    [force].into_iter().chain(within).chain(battle.allies_of(force).iter().copied()).collect()
}
