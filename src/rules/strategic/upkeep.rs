//! A month's checks: which fall due, and making them.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::attrition::{self, Hardship};
use super::clock::{Check, Clock, Due};
use super::force::Force;
use super::surrender::{self, Verdict};
use super::voyage::{self, Wear};
use super::{Army, Ship, Town, Unit, siege};
use crate::base::calendar::Month;
use crate::engine::prelude::*;
use crate::model::Calendar;

/// All that may have checks, hidden or not, in the order that their dice are thrown.
pub fn subjects(game: &Game) -> Vec<Id> {
    [Town::KIND, Army::KIND, Ship::KIND].iter().flat_map(|kind| game.ids_of(kind)).collect()
}

/// The checks that one thing has in a month, less those that are `done`.
pub fn checks(id: Id, month: Month, done: &BTreeSet<Due>, game: &Game) -> Result<Vec<Due>> {
    let (due, mut checks) = (|check| Due { month, check, id }, Vec::new());
    if let Some(opened) = game.get::<Town>(id).and_then(|town| town.besieged) {
        let has_opened = game.single::<Calendar>().month_of(opened) <= month;
        checks.extend(has_opened.then_some(Check::Siege));
    } else if let Some(army) = game.get::<Army>(id)
        && !done.contains(&due(Check::Attrition))
    {
        let suffers = game.glance_at_owned::<Unit>(id).any(|(_, unit)| unit.is_a_fresh_brigade())
            && Hardship::of(&army, month, game)?.is_due(&army, month, game.table()?);
        checks.extend(suffers.then_some(Check::Attrition));
    } else if let Some(ship) = game.get::<Ship>(id) {
        checks.extend(voyage::risks_scurvy(&ship, month, game)?.then_some(Check::Scurvy));
        checks.extend(voyage::risks_wear(&ship, month, game).then_some(Check::Wear));
    }
    Ok(checks.into_iter().map(due).filter(|due| !done.contains(due)).collect())
}

/// The checks of a month that are still to make, those of hidden things among them.
pub fn outstanding(play: &mut Play, month: Month) -> Result<Vec<Due>> {
    let (done, mut all) = (play.game.single::<Clock>().done, Vec::new());
    for id in subjects(&play.game) {
        play.concerning(id, |play| {
            all.extend(checks(id, month, &done, &play.game)?);
            Ok(())
        })?;
    }
    Ok(all)
}

/// What the checks came to, among the things that are in sight.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Harm {
    pub surrendered: u32,
    pub shattered: u32,
    pub ships_harmed: u32,
}

impl std::ops::AddAssign for Harm {
    fn add_assign(&mut self, more: Self) {
        self.surrendered += more.surrendered;
        self.shattered += more.shattered;
        self.ships_harmed += more.ships_harmed;
    }
}

/// Makes the checks, and tells each as a row of a table.
pub fn make(play: &mut Play, checks: &[Due]) -> Result<Harm> {
    let in_sight = checks.iter().filter(|due| due.is_in_sight(&play.game));
    let only_month = in_sight.map(|due| due.month).all_equal_value().ok();
    let running = play.game.single::<Calendar>().month().ok();
    play.outcome.weight = Weight::Clock;
    let start = (Harm::default(), false);
    let (harm, has_had_attrition) =
        play.fold(checks, start, |play, (harm, had_attrition), &due| {
            let made = play.concerning(due.id, |play| {
                let Some((amount, result)) = make_one(play, due)? else { return Ok(None) };
                let is_plain = [only_month, running].contains(&Some(due.month));
                let month = if is_plain { "" } else { due.month.name() };
                row!(play, [month, play.game.thing(due.id), due.check, result]);
                Ok(Some(amount))
            })?;
            if let Some(amount) = made.flatten() {
                *match due.check {
                    Check::Siege => &mut harm.surrendered,
                    Check::Attrition => &mut harm.shattered,
                    Check::Scurvy | Check::Wear => &mut harm.ships_harmed,
                } += amount;
                *had_attrition |= due.check == Check::Attrition;
                play.outcome.weight = Weight::Event;
            }
            Ok(())
        })?;
    if has_had_attrition {
        attrition::name_the_ruling(play)?;
    }
    play.outcome.major_if(harm.surrendered > 0);
    Ok(harm)
}

/// The harm done and its telling, or nothing if there is no longer anything to check.
fn make_one(play: &mut Play, Due { month, check, id }: Due) -> Result<Option<(u32, Phrase)>> {
    let game = &play.game;
    if let Some(town) = game.get::<Town>(id) {
        let Some(seasons) = town.seasons_besieged(month) else { return Ok(None) };
        return Ok(Some(match surrender::check(play, &town, seasons)? {
            Verdict::Surrenders => (1, "SURRENDERS".into()),
            Verdict::Holds => (0, "holds".into()),
            Verdict::BesiegerHit => (0, "holds; the besieger takes a hit".into()),
        }));
    }
    if let Some(army) = game.get::<Army>(id) {
        let mut force = Force::of(id, game)?;
        let hardship = Hardship::of(&army, month, game)?;
        let shattered = attrition::suffer(play, &army, &mut force, hardship)?;
        force.regroup(play)?;
        siege::lift_if_spent(play, &force)?;
        let (left, supply) = (count(force.fresh(), "unit"), hardship.supply);
        let disease = if hardship.disease { ", disease" } else { "" };
        let result = phrase!("{shattered} shattered; {left} left; {supply}{disease}");
        return Ok(Some((shattered, result)));
    }
    let Some(mut ship) = game.get::<Ship>(id).filter(|ship| ship.is_afloat()) else {
        return Ok(None);
    };
    let is_harmed = match check {
        Check::Scurvy => voyage::check_scurvy(play, &mut ship)?,
        _ => voyage::check_wear(play, &mut ship)? != Wear::Sound,
    };
    Ok(Some((is_harmed.into(), if is_harmed { ship.summary(&play.game)? } else { "sound".into() })))
}
