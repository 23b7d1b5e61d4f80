//! Which monthly checks have been made or passed over, and what waits for a date.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::fleet::FleetType;
use super::force::Force;
use super::unit::Condition;
use super::{Army, Fleet, Table, Town, backlog, siege, upkeep};
use crate::base::calendar::{Date, Month};
use crate::base::is_default;
use crate::engine::prelude::*;
use crate::engine::{DateMoved, Stops, TimePasses};
use crate::model::{Annex, Calendar};

choice! {
    pub enum Check: "check" {
        Siege = "siege", Attrition = "attrition", Scurvy = "scurvy", Wear = "wear",
        Regrouping = "regrouping",
    }
}

/// One thing's check for one month.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Due {
    pub month: Month,
    pub check: Check,
    pub id: Id,
}

impl Due {
    /// Whether its thing is still tracked, and is not hidden.
    pub fn is_in_sight(&self, game: &Game) -> bool {
        game.thing(self.id).is_some()
    }

    pub fn is_done(&self, game: &Game) -> bool {
        game.glance_at_single::<Clock>().is_some_and(|clock| clock.done.contains(self))
            || game.annex::<Checked>(self.id).done.contains(&(self.month, self.check))
    }

    fn was_done_late(&self, game: &Game) -> bool {
        game.glance_at_single::<Clock>().is_some_and(|clock| clock.late.contains(self))
            || game.annex::<Checked>(self.id).late.contains(&(self.month, self.check))
    }
}

single!(Clock = 13 "strategic-clock");

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Clock {
    /// Checks that are settled for a whole month at once. Those made singly are [`Checked`].
    pub done: BTreeSet<Due>,
    /// Checks of months that the date has left without them.
    pub skipped: BTreeSet<Due>,
    /// The town whose siege is being played on the table.
    pub tabletop: Option<Id>,
    /// As in [`Checked`]. It is only read, from journals that have it here.
    #[serde(skip_serializing_if = "is_default")]
    pub late: BTreeSet<Due>,
    /// The referee has been told of the doubt over how often attrition falls.
    #[serde(skip_serializing_if = "is_default")]
    pub has_had_attrition: bool,
}

/// The checks that one thing has had ahead of `next`. In the clock, each would rewrite them all.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Checked {
    done: BTreeSet<(Month, Check)>,
    /// Those of them that were made after the calendar's month had changed.
    #[serde(skip_serializing_if = "is_default")]
    late: BTreeSet<(Month, Check)>,
}

impl Annex for Checked {
    const KEY: &'static str = "checked";
}

/// Notes that a check has been made, and gives the month that it counts for, unless it was made
/// already.
/// In a month that began on 20 June, a check on 5 July is June's, unless June has had one.
pub fn mark_done(game: &mut Game, month: Month, id: Id, check: Check) -> Option<Month> {
    let due = Due { month, check, id };
    // Wear is checked by the season, and `month` is the season's last.
    let running = game.single::<Calendar>().month().ok().filter(|_| check != Check::Wear);
    let owed = running.map(|month| Due { month, ..due }).filter(|owed| *owed < due);
    let counted = match owed {
        Some(owed) if owed.was_done_late(game) => return None,
        Some(owed) if !owed.is_done(game) => owed,
        _ if due.is_done(game) => return None,
        _ => due,
    };
    let mut checked = game.annex::<Checked>(id);
    checked.done.insert((counted.month, check));
    checked.late.extend((counted != due).then_some((counted.month, check)));
    game.put_annex(id, checked);
    Some(counted.month)
}

/// Forgets the checks of the months before one.
fn forget_checks(game: &mut Game, running: Month) {
    for id in upkeep::subjects(game) {
        let mut checked = game.annex::<Checked>(id);
        if checked.done.first().is_some_and(|(month, _)| *month < running) {
            checked.done.retain(|(month, _)| *month >= running);
            checked.late.retain(|(month, _)| *month >= running);
            game.put_annex(id, checked);
        }
    }
}

/// Notes where the armies stand at each month's end on the way.
pub fn time_passes(play: &mut Play, TimePasses { until, stops }: &TimePasses) -> Result<()> {
    let calendar = play.game.single::<Calendar>();
    let mut month = calendar.month()?;
    while let Some(ends) = calendar.first_day(month.plus(1)).ok().filter(|&ends| ends < until.get())
        && play.as_referee(|game| Ok(game.is_any_force_astir()))?
    {
        if let Some(stopped) = play.pass_days(ends, *stops)? {
            until.set(stopped);
            break;
        }
        backlog::pass_over(play, month)?;
        send_warriors_home(play, ends)?;
        if let Some(town) = backlog::town_in_doubt(&play.game) {
            tip!(play, "`catch-up` first: the siege of {} decides who bars the road there.", town);
            until.set(ends);
            break;
        }
        month = month.plus(1);
    }
    Ok(())
}

/// Whatever moved the date, what was passed over is noted, and what was waiting for it happens.
pub fn date_moved(play: &mut Play, &DateMoved { from }: &DateMoved) -> Result<()> {
    let today = play.game.today()?;
    pass_over_months(play, from)?;
    play.pass_days(today, Stops::Never)?;
    if from.is_some_and(|from| today.month().year() > from.month().year()) {
        play.game.update_all(|town: &mut Town| town.ravaged = Decimal::ZERO);
    }
    play.each(|play, mut town: Tracked<Town>| {
        if town.income.is_some_and(|date| date <= today) {
            town.income = None;
            play.game.put(&town);
            alert!(play, "The income of {} returns.", town);
        }
        Ok(())
    })?;
    play.each(|play, mut fleet: Tracked<Fleet>| {
        if fleet.mobilised.is_some_and(|date| date <= today) {
            (fleet.r#type, fleet.mobilised) = (FleetType::Fleet, None);
            play.game.put(&fleet);
            alert!(play, "{} has mobilised, and is a fleet.", fleet);
        }
        Ok(())
    })?;
    send_warriors_home(play, today)
}

/// Takes the armies through each month that the date has left, and notes what it still owes.
fn pass_over_months(play: &mut Play, from: Option<Date>) -> Result<()> {
    let (today, running) = (play.game.today()?, play.game.single::<Calendar>().month()?);
    let (calendar, before) = (play.game.before().single::<Calendar>(), play.game.before().single());
    let left = from.map_or(running, |date| calendar.month_of(date));
    let passed = running.since(left);
    let forgotten = passed.saturating_sub(backlog::MONTHS_REMEMBERED);
    for month in (forgotten..passed).map(|step| left.plus(step)) {
        let ends = calendar.first_day(month.plus(1))?.min(today);
        play.pass_days(ends, Stops::Never)?;
        backlog::pass_over(play, month)?;
        send_warriors_home(play, ends)?;
    }

    let (mut clock, Clock { skipped: earlier, .. }) = (play.game.single::<Clock>(), before);
    clock.done.retain(|due| due.month >= running);
    clock.late.retain(|due| due.month >= running);
    let is_remembered = |due: &Due| earlier.contains(due) || due.month >= left.plus(forgotten);
    clock.skipped.retain(|due| due.month < running && is_remembered(due));
    if clock.skipped.difference(&earlier).any(|due| due.is_in_sight(&play.game)) {
        tip!(play, "Monthly checks were passed over: see `due`.");
        if forgotten > 0 {
            tip!(play, "Only the last {} months are owed.", backlog::MONTHS_REMEMBERED);
        }
    }
    if clock != play.game.single() {
        play.game.put_single(clock);
    }
    if passed > 0 {
        forget_checks(&mut play.game, running);
    }
    backlog::tidy(&mut play.game, running);
    Ok(())
}

/// Those whose siege has skipped checks wait for them, since the town may have fallen first.
pub fn send_warriors_home(play: &mut Play, day: Date) -> Result<()> {
    play.each(|play, army: Tracked<Army>| {
        let Some(raised) = army.native else { return Ok(()) };
        let mut force = Force::of(army.id, &play.game)?;
        let has_served =
            day.months_since(raised) >= play.game.table::<Table>()?.supply.native_months;
        if force.members.is_empty() || !has_served || backlog::is_owed_a_siege(army.id, &play.game)
        {
            return Ok(());
        }
        force.members.iter_mut().for_each(|member| member.state = Condition::Destroyed);
        force.save(&mut play.game);
        alert!(play, "The warriors of {} go home.", army);
        siege::lift_if_spent(play, &force)
    })?;
    Ok(())
}
