//! Months that the date has passed over: what is noted as each ends, and making them up.
//!
//! `advance` and then `catch-up` must end as `next` does, so a month is judged by where each army
//! stood at its end, and by what the checks of the months before it have brought.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::attrition::Hardship;
use super::clock::{self, Check, Clock, Due};
use super::force::Force;
use super::upkeep::{self, Harm};
use super::{Army, Battle, Ship, Town, army};
use crate::base::calendar::Month;
use crate::engine::prelude::*;
use crate::model::Calendar;

/// Of a long leap of the calendar, only so many months are remembered as skipped.
pub const MONTHS_REMEMBERED: u32 = 24;

/// An army as it was at the end of a skipped month.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stood {
    month: Month,
    army: Army,
    hardship: Hardship,
}

impl Army {
    fn stood_in(&self, month: Month) -> Option<&Stood> {
        self.skipped.iter().find(|stood| stood.month == month)
    }

    /// Whether the two have had the same to bear in the months that are still to be made up.
    pub fn has_fared_as(&self, other: &Self) -> bool {
        let fare = |stood: &Stood| (stood.month, stood.hardship);
        self.skipped.iter().map(fare).eq(other.skipped.iter().map(fare))
    }
}

/// Notes all that `next` would now do to end a month. A second call for that month adds nothing.
pub fn pass_over(play: &mut Play, month: Month) -> Result<()> {
    let mut clock = play.game.single::<Clock>();
    clock.skipped.extend(upkeep::outstanding(play, month)?);
    play.game.update_all(|battle: &mut Battle| battle.outlasted = battle.outlasted.or(Some(month)));
    let mut owing = BTreeSet::from_iter(clock.skipped.iter().map(|due| due.id));
    play.each(|play, mut army: Tracked<Army>| {
        if !owing.contains(&army.id) && has_to_regroup(army.id, &play.game)? {
            owing.insert(army.id);
            clock.skipped.insert(Due { month, check: Check::Regrouping, id: army.id });
        }
        let attrition = Due { month, check: Check::Attrition, id: army.id };
        if !attrition.is_done(&play.game) {
            clock.done.insert(attrition);
            let hardship = Hardship::of(&army, month, &play.game)?;
            let then = army.without_its_past();
            army.skipped.retain(|stood| month.since(stood.month) < MONTHS_REMEMBERED);
            army.skipped.push(Stood { month, army: then, hardship });
            play.game.put(&army);
        }
        Ok(())
    })?;
    if clock != play.game.single() {
        play.game.put_single(clock);
    }
    Ok(())
}

fn has_to_regroup(army: Id, game: &Game) -> Result<bool> {
    Ok(Battle::is_fought_by(army, game) || Force::of(army, game)?.has_remnants())
}

/// Drops what is noted of months that are no longer owed, or that the date has gone back into.
pub fn tidy(game: &mut Game, running: Month) {
    let first = game.single::<Clock>().skipped.first().map(|due| due.month);
    let is_owed = |month: Month| first.is_some_and(|first| (first..running).contains(&month));
    game.update_all(|army: &mut Army| army.skipped.retain(|stood| is_owed(stood.month)));
    game.update_all(|battle: &mut Battle| {
        battle.outlasted.take_if(|month| !is_owed(*month));
    });
}

/// Whether an army keeps up a siege whose checks have been skipped.
pub fn is_owed_a_siege(army: Id, game: &Game) -> bool {
    let sieges = game.linked_to::<Town>(&army);
    sieges.iter().any(|town| town.besieged.is_some() && has_skipped_siege(town.id, game))
}

fn has_skipped_siege(town: Id, game: &Game) -> bool {
    game.single::<Clock>().skipped.iter().any(|due| due.id == town && due.check == Check::Siege)
}

/// A town on an army's way, at which the skipped checks decide whether an enemy bars the road.
pub fn town_in_doubt(game: &Game) -> Option<Tracked<Town>> {
    let may_be_gone = |town: &Tracked<Town>| {
        let warriors = game.get::<Army>(town.besieger).filter(|army| army.native.is_some());
        army::within(town.id, game).into_iter().chain(warriors)
    };
    game.all::<Army>().find_map(|marcher| {
        let mut towns = marcher.marching()?.journey.via().filter_map(|town| game.get::<Town>(town));
        towns.find(|town| {
            town.besieged.is_some()
                && may_be_gone(town).any(|army| game.are_enemies(army.side, marcher.side))
                && has_skipped_siege(town.id, game)
        })
    })
}

/// What an army has to bear in a month. One that was skipped is as it was noted, unless a check
/// that has just been made bears on it, as the fall of a fortress does.
pub fn hardship(army: &Tracked<Army>, month: Month, game: &Game) -> Result<Hardship> {
    let Some(stood) = army.stood_in(month) else { return Hardship::of(army, month, game) };
    let mut then = army.clone();
    *then = stood.army.clone();
    let now = Hardship::of(&then, month, game)?;
    Ok(if now == Hardship::of(&then, month, &game.before())? { stood.hardship } else { now })
}

/// Ends each skipped month as `next` would have, oldest first.
pub fn make_up(play: &mut Play, skipped: &BTreeSet<Due>) -> Result<Harm> {
    let in_sight = skipped.iter().filter(|due| due.is_in_sight(&play.game));
    let names_the_month = BTreeSet::from_iter(in_sight.map(|due| due.month)).len() > 1;
    let mut months = BTreeSet::from_iter(skipped.iter().map(|due| due.month));
    play.each(|_, army: Tracked<Army>| {
        months.extend(army.skipped.iter().map(|stood| stood.month));
        Ok(())
    })?;
    play.each(|_, battle: Tracked<Battle>| {
        months.extend(battle.outlasted);
        Ok(())
    })?;
    play.fold(months, Harm::default(), |play, harm, month| {
        play.each(
            |play, battle: Tracked<Battle>| {
                if battle.outlasted == Some(month) { battle.close(play) } else { Ok(()) }
            },
        )?;
        play.each(upkeep::regroup)?;
        let checks = checks_of(play, month, skipped)?;
        *harm += upkeep::make(play, &checks, names_the_month)?;
        play.each(upkeep::regroup)?;
        let ends = play.game.single::<Calendar>().first_day(month.plus(1))?;
        clock::send_warriors_home(play, ends)
    })
}

/// In the order that `next` makes them.
fn checks_of(play: &mut Play, month: Month, skipped: &BTreeSet<Due>) -> Result<Vec<Due>> {
    let mut all = Vec::new();
    for id in upkeep::subjects(&play.game) {
        play.concerning(id, |Play { game, .. }| {
            let checks = [Check::Siege, Check::Attrition, Check::Scurvy, Check::Wear];
            for due in checks.map(|check| Due { month, check, id }) {
                if is_still_due(due, skipped.contains(&due), game)? {
                    all.push(due);
                }
            }
            Ok(())
        })?;
    }
    Ok(all)
}

/// The months before may have ended a siege, disabled a ship, or changed an army's supply.
fn is_still_due(Due { month, check, id }: Due, was_skipped: bool, game: &Game) -> Result<bool> {
    if check == Check::Attrition
        && let Some(army) = game.get::<Army>(id)
    {
        let is_due = match army.stood_in(month) {
            Some(stood) => hardship(&army, month, game)?.is_due(&stood.army, month, game.table()?),
            // Its check has been made, or was skipped before armies' places were noted.
            None => was_skipped,
        };
        return Ok(is_due && upkeep::has_fresh_brigade(id, game));
    }
    Ok(was_skipped
        && match check {
            Check::Siege => upkeep::is_besieged_in(id, month, game),
            Check::Wear => game.get::<Ship>(id).is_some_and(|ship| ship.is_seaworthy()),
            _ => true,
        })
}
