//! What `due` says of a campaign.

use itertools::Itertools;

use super::clock::{Check, Clock, Due};
use super::force::Force;
use super::map::fight;
use super::supply::{self, Supply};
use super::{Army, Battle, SET, Ship, Table, Town, upkeep, voyage};
use crate::base::calendar::Month;
use crate::engine::letters::Dispatch;
use crate::engine::prelude::*;
use crate::model::Calendar;

pub fn agenda(game: &Game, agenda: &mut Agenda) -> Result<()> {
    agenda.order =
        "The month: marches, battles, sieges and sacks, in any order; then `next`.".into();
    skipped(game, agenda)?;
    game.all::<Battle>().try_for_each(|battle| decision(&battle, game, agenda))?;
    game.list_movements(agenda)?;

    let Ok(month) = game.single::<Calendar>().month() else { return Ok(()) };
    let (mut checks, mut warnings) = (Vec::new(), Vec::new());
    for id in upkeep::subjects(game) {
        checks.extend(upkeep::checks(id, month, game)?);
        warnings.extend(warning(id, month, game)?);
    }
    agenda.open.extend(checks.iter().map(Due::command));
    let coming = &mut agenda.coming;
    coming.extend(listed(checks, game).map(|checks| phrase!("at `next`: {}", checks)));
    coming.extend(warnings);
    let miles = game.table::<Table>()?.supply.spread;
    for army in game.all::<Army>().filter(|army| army.encamped && !army.spread) {
        coming.push(phrase!("{} would escape attrition if spread over {miles} miles apart", army));
    }
    coming.extend(game.all::<Town>().filter_map(|town| {
        Some(phrase!("the income of {} returns on {}", town, town.income?.spoken()))
    }));
    for letter in game.all::<Dispatch>() {
        coming.push(phrase!("{} {}", letter, letter.summary(game)?));
    }
    Ok(())
}

/// What an open battle is waiting for.
fn decision(battle: &Tracked<Battle>, game: &Game, agenda: &mut Agenda) -> Result<()> {
    if battle.is_on_the_table() {
        let told = phrase!("the end of {}, which is on the table (`end-battle`)", battle);
        agenda.owed.push(Owed::new(told, [Invocation::bare(SET, "end-battle")]));
        return Ok(());
    }
    let mut ways = Vec::new();
    if let Some((attacker, defender)) = game.thing(battle.attacker).zip(game.thing(battle.defender))
    {
        ways.push(fight(attacker.id, defender.id));
        ways.push(Invocation::bare(SET, "break-off").with("army", attacker.id));
        for (winner, loser) in [(attacker, defender), (defender, attacker)] {
            if loser.is::<Army>() && battle.force(loser.id, game)?.fresh() == 0 {
                ways.push(
                    Invocation::bare(SET, "pursue")
                        .with("winner", winner.id)
                        .with("loser", loser.id),
                );
            }
        }
    }
    let told = phrase!("a decision in {}, after {}", battle, count(battle.rounds, "round"));
    agenda.owed.push(Owed::new(told, ways));
    Ok(())
}

impl Due {
    /// The command that makes this check ahead of `next`.
    fn command(&self) -> Invocation {
        let (verb, key) = match self.check {
            Check::Siege => ("surrender", "town"),
            Check::Attrition => ("attrition", "army"),
            Check::Scurvy => ("scurvy", "ship"),
            Check::Wear => ("wear", "ship"),
            Check::Regrouping => ("regroup", "army"),
        };
        Invocation::bare(SET, verb).with(key, self.id)
    }
}

/// A line for each month passed over. The calendar runs beneath every game, and so do these.
pub fn skipped(game: &Game, agenda: &mut Agenda) -> Result<()> {
    for (month, checks) in &game.single::<Clock>().skipped.into_iter().chunk_by(|due| due.month) {
        let line = |checks| {
            let told = phrase!("skipped in {}: {} (`catch-up`)", month.spoken(), checks);
            Owed::new(told, [Invocation::bare(SET, "catch-up")])
        };
        agenda.owed.extend(listed(checks, game).map(line));
    }
    Ok(())
}

/// "siege of Mons and attrition of Eugene", unless there are none.
fn listed(checks: impl IntoIterator<Item = Due>, game: &Game) -> Option<Phrase> {
    let told = |due: Due| Some(phrase!("{} of {}", due.check, game.thing(due.id)?));
    Some(Phrase::list(checks.into_iter().filter_map(told), "and")).filter(|all| !all.is_empty())
}

/// An army's or a ship's supply that fails this month or the next, while it can still be mended.
pub fn warning(id: Id, month: Month, game: &Game) -> Result<Option<Phrase>> {
    let next = month.plus(1);
    if let Some(ship) = game.get::<Ship>(id) {
        let begins =
            !voyage::risks_scurvy(&ship, month, game)? && voyage::risks_scurvy(&ship, next, game)?;
        return Ok(begins.then(|| phrase!("{} will risk scurvy in {}", ship, next.name())));
    }
    let Some(army) = game.get::<Army>(id) else { return Ok(None) };
    let miles = game.table::<Table>()?.supply.magazine;
    let supply = |month| supply::of(&army, month, game);
    Ok(match (supply(month)?, supply(next)?) {
        (Supply::Short(_), _) | (_, Supply::Short(_)) if Force::of(id, game)?.fresh() == 0 => None,
        (Supply::Short(reason), _)
            if !matches!(supply::now(&army, game.today()?, game)?, Supply::Short(_)) =>
        {
            Some(phrase!("{} will run out of supply in {} ({reason})", army, month.name()))
        }
        (Supply::Short(reason), _) => Some(phrase!("{} is out of supply ({reason})", army)),
        (_, Supply::Short(reason)) => Some(phrase!(
            "{} will run out of supply in {} ({reason}), with no magazine in {miles} miles",
            army,
            next.name()
        )),
        _ => None,
    })
}

/// Whether a battle or a siege has been handed to the table, and is to come back.
pub fn is_waiting(game: &Game) -> bool {
    game.single::<Clock>().tabletop.is_some() || !game.ids_of(&Battle::KIND).is_empty()
}
