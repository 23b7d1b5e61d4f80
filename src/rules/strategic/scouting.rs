//! What the sides see of each other in a battle in the fog.

use super::force::Force;
use super::{Army, Battle, Table, Town, army};
use crate::base::text::grouped;
use crate::engine::prelude::*;
use crate::model::{Audience, Kind, Readers};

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
                let sides = with_allies(play, side)?;
                forget(play, &army, &sides)?;
            } else if let Some(at) = army.position(&play.game) {
                play.sees(foe, army.id, at, play.game.date())?;
            }
        }
    }
    report_to_allies(play, battle, [attacker, defender], battle.attacker_casualties)?;
    report_to_allies(play, battle, [defender, attacker], battle.defender_casualties)
}

/// A side tells those of its allies that were not there how it has fared.
fn report_to_allies(play: &mut Play, battle: &Battle, forces: [Id; 2], lost: u32) -> Result<()> {
    let [Some(own), Some(foe)] = forces.map(|id| play.game.thing(id).cloned()) else {
        return Ok(());
    };
    let fighting = forces.into_iter().chain(battle.allies.concat());
    let present = Vec::from_iter(fighting.filter_map(|id| play.game.thing(id)?.side));
    let at = play.game.position(own.id).map(|at| phrase!(" {}", at.told(&play.game)));
    let lost = count(grouped(lost), "man");
    let news =
        phrase!("{} has fought {}{}, and lost {lost}", own.name.as_str(), foe.name.as_str(), at);
    for ally in with_allies(play, own.side)?.into_iter().filter(|side| !present.contains(side)) {
        report(play, ally, &news);
    }
    Ok(())
}

/// The side that has taken a town, and its allies, learn what army they have taken with it.
pub fn report_capture(play: &mut Play, army: &Tracked<Army>, town: &Tracked<Town>) -> Result<()> {
    let mut sides = with_allies(play, town.side)?;
    sides.retain(|&side| !play.game.readers(army.id).include(Audience::Side(side)));
    for &side in &sides {
        report(play, side, &phrase!("{} is taken with {}", army.name.as_str(), town));
    }
    forget(play, army, &sides)
}

/// Its forces are named in plain words, since the side may know them only by sight.
fn report(play: &mut Play, side: Id, news: &Phrase) {
    play.address(Readers::only([side]), |play| {
        say!(play, "Report to {}: {}.", play.game.thing(side), news);
    });
}

pub fn with_allies(play: &mut Play, side: Option<Id>) -> Result<Vec<Id>> {
    play.as_referee(|game| {
        Ok(side.map(|side| [vec![side], game.allies_of(side)].concat()).unwrap_or_default())
    })
}

/// Some sides know that an army is no more.
pub fn forget(play: &mut Play, army: &Tracked<Army>, sides: &[Id]) -> Result<()> {
    play.as_referee(|game| {
        for &side in sides {
            if let Some(belief) = game.belief(side, Some(army.id), &army.name) {
                game.remove(belief.id);
            }
        }
        Ok(())
    })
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
