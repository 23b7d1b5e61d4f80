//! A month's checks: which fall due, and making them.

use super::attrition::{self, Hardship};
use super::clock::{Check, Due};
use super::force::Force;
use super::surrender::{self, Verdict};
use super::voyage::{self, Wear};
use super::{Army, Battle, Ship, Town, Unit, backlog, siege};
use crate::base::calendar::Month;
use crate::engine::prelude::*;
use crate::model::Calendar;

/// All that may have checks, hidden or not, in the order that their dice are thrown.
pub fn subjects(game: &Game) -> Vec<Id> {
    [Town::KIND, Army::KIND, Ship::KIND].iter().flat_map(|kind| game.ids_of(kind)).collect()
}

/// The checks that one thing has in a month, less those that are done.
pub fn checks(id: Id, month: Month, game: &Game) -> Result<Vec<Due>> {
    let (due, mut checks) = (|check| Due { month, check, id }, Vec::new());
    if is_besieged_in(id, month, game) {
        checks.push(Check::Siege);
    } else if let Some(army) = game.get::<Army>(id)
        && !due(Check::Attrition).is_done(game)
    {
        let suffers = has_fresh_brigade(id, game)
            && Hardship::of(&army, month, game)?.is_due(&army, month, game.table()?);
        checks.extend(suffers.then_some(Check::Attrition));
    } else if let Some(ship) = game.get::<Ship>(id) {
        checks.extend(voyage::risks_scurvy(&ship, month, game)?.then_some(Check::Scurvy));
        checks.extend(voyage::risks_wear(&ship, month, game).then_some(Check::Wear));
    }
    Ok(checks.into_iter().map(due).filter(|due| !due.is_done(game)).collect())
}

pub fn is_besieged_in(town: Id, month: Month, game: &Game) -> bool {
    let opened = game.get::<Town>(town).and_then(|town| town.besieged);
    opened.is_some_and(|opened| game.single::<Calendar>().month_of(opened) <= month)
}

pub fn has_fresh_brigade(army: Id, game: &Game) -> bool {
    game.glance_at_owned::<Unit>(army).any(|(_, unit)| unit.is_a_fresh_brigade())
}

/// Gathers up whatever has been shattered other than by attrition, once any battle is over.
pub fn regroup(play: &mut Play, army: Tracked<Army>) -> Result<()> {
    let mut force = Force::of(army.id, &play.game)?;
    if force.has_remnants() && !Battle::is_fought_by(army.id, &play.game) {
        force.regroup(play)?;
        say!(play, "{} regroups as {}.", army, force.describe());
    }
    Ok(())
}

/// The checks of a month that are still to make, those of hidden things among them.
pub fn outstanding(play: &mut Play, month: Month) -> Result<Vec<Due>> {
    let mut all = Vec::new();
    for id in subjects(&play.game) {
        play.concerning(id, |play| {
            all.extend(checks(id, month, &play.game)?);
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
    /// Any check has been made, whatever came of it.
    is_checked: bool,
    has_had_attrition: bool,
}

impl Harm {
    /// Says how much the checks matter, once they have all been made.
    pub fn weigh(&self, play: &mut Play) -> Result<()> {
        if self.has_had_attrition {
            attrition::name_the_ruling(play)?;
        }
        play.outcome.weight = if self.is_checked { Weight::Event } else { Weight::Clock };
        play.outcome.major_if(self.surrendered > 0);
        Ok(())
    }
}

impl std::ops::AddAssign for Harm {
    fn add_assign(&mut self, more: Self) {
        self.surrendered += more.surrendered;
        self.shattered += more.shattered;
        self.ships_harmed += more.ships_harmed;
        self.is_checked |= more.is_checked;
        self.has_had_attrition |= more.has_had_attrition;
    }
}

/// Makes the checks, and tells each as a row of a table.
pub fn make(play: &mut Play, checks: &[Due], names_the_month: bool) -> Result<Harm> {
    play.fold(checks, Harm::default(), |play, harm, &due| {
        let made = play.concerning(due.id, |play| {
            let Some((amount, result)) = make_one(play, due)? else { return Ok(None) };
            let month = if names_the_month { due.month.name() } else { "" };
            row!(play, [month, play.game.thing(due.id), due.check, result]);
            Ok(Some(amount))
        })?;
        if let Some(amount) = made.flatten() {
            *match due.check {
                Check::Siege => &mut harm.surrendered,
                Check::Attrition | Check::Regrouping => &mut harm.shattered,
                Check::Scurvy | Check::Wear => &mut harm.ships_harmed,
            } += amount;
            harm.is_checked = true;
            harm.has_had_attrition |= due.check == Check::Attrition;
        }
        Ok(())
    })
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
        let hardship = backlog::hardship(&army, month, game)?;
        let shattered = attrition::suffer(play, &army, &mut force, hardship)?;
        if Battle::is_fought_by(id, &play.game) {
            force.save(&mut play.game);
        } else {
            force.regroup(play)?;
        }
        siege::lift_if_spent(play, &force)?;
        let left = count(force.fresh(), "unit");
        let disease = if hardship.disease { ", disease" } else { "" };
        let result = phrase!("{shattered} shattered; {left} left; {hardship}{disease}");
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
