//! Going to the table, and what comes back from a month of a siege that is played out there.

use super::clock::{self, Check, Clock};
use super::{Army, SET, Town, figures, siege};
use crate::engine::VictoryClaimed;
use crate::engine::prelude::*;
use crate::rules::common::{SiegeBegins, SiegeEnds, TermsRefused};

choice! {
    enum Die: "die" { Instead = "instead", Also = "also" }
}

arguments! {
    struct Tabletop {
        /// the town whose siege is played
        town: Option<Tracked<Town>> => object(),
        /// whether that takes the place of the month's die
        die: Option<Die>,
        /// the army that attacks
        attacker: Option<Id> [Army] => called("army"),
        /// the army that it attacks
        defender: Option<Id> [Army] => called("army").target(),
        /// how many the larger army has on the table
        regiments: Option<u32> => marked_by(&["with"]),
    }
}

pub fn command() -> Command {
    Command::new("tabletop", "take a fight to the table", tabletop)
        .for_the_referee()
        .about(
            "With a town, plays this month of its siege on the table, in turns that move the same \
            calendar: `instead` of the month's die, or `also`. Terms accepted, or a side's defeat, \
            end the siege. Afterwards, `rules strategic` and `catch-up` do the month's upkeep. \
            With two armies, makes the regiments for their battle: {tabletop.regiments} for each \
            brigade in line, scaled down until the larger army has {tabletop.most}, or as many as \
            you say. `end-battle` brings it back.",
        )
        .examples(&[
            "date 1 June 1702",
            "besiege Mons",
            "tabletop Mons instead",
            "add army Eugene side allies infantry 4",
            "add army Villars side french infantry 3 cavalry 1",
            "tabletop Eugene Villars",
        ])
}

fn tabletop(play: &mut Play, args: Tabletop) -> Result<()> {
    match (args.town, args.die, args.attacker, args.defender) {
        (Some(town), Some(die), None, None) if args.regiments.is_none() => month(play, town, die),
        (None, None, Some(attacker), Some(defender)) => {
            figures::set_out(play, [attacker, defender], args.regiments)
        }
        (Some(_), None, None, None) => Err(error!("instead|also is missing")
            .hint("say whether it is played `instead` of the month's die, or `also`")),
        _ => Err(error!("that is neither a siege nor a battle")
            .hint("say `tabletop TOWN instead|also`, or `tabletop ARMY ARMY` until `end-battle`")),
    }
}

fn month(play: &mut Play, town: Tracked<Town>, die: Die) -> Result<()> {
    let month = play.game.today()?.month();
    if town.besieged.is_none() {
        play.refuse(error!("{} is not besieged", town.name))?;
    }
    if die == Die::Instead
        && clock::mark_done(&mut play.game, month, town.id, Check::Siege).is_none()
    {
        play.refuse(
            error!("{} has had its die for {}", town.name, month.spoken()).hint("say `also`"),
        )?;
    }
    set_town(&mut play.game, Some(town.id));
    play.announce(&SiegeBegins)?;
    let how = if die == Die::Instead { "in place of" } else { "as well as" };
    lead!(play, "The siege of {} goes to the table, {how} the die for {}.", town, month.name());
    tip!(play, "The {} rules are now active.", play.game.active().name);
    Ok(())
}

fn set_town(game: &mut Game, tabletop: Option<Id>) {
    let clock = Clock { tabletop, ..game.single() };
    game.put_single(clock);
}

/// Does something to the town whose siege is on the table, if there is one.
fn with_town(
    play: &mut Play,
    step: impl FnOnce(&mut Play, Tracked<Town>) -> Result<()>,
) -> Result<()> {
    let Some(id) = play.game.single::<Clock>().tabletop else { return Ok(()) };
    play.concerning(id, |play| match play.game.get::<Town>(id) {
        Some(town) if town.besieged.is_some() => step(play, town),
        _ => Ok(()),
    })?;
    Ok(())
}

pub fn siege_ends(play: &mut Play, &SiegeEnds(how): &SiegeEnds) -> Result<()> {
    with_town(play, |play, town| {
        set_town(&mut play.game, None);
        match how {
            Some(how) => siege::fall(play, &town, town.besieger, how),
            None => siege::lift(play, town, "is beaten on the table"),
        }
    })
}

pub fn terms_refused(play: &mut Play, _: &TermsRefused) -> Result<()> {
    with_town(play, |play, mut town| {
        town.refused = true;
        play.game.put(&town);
        say!(play, "If {} falls now, it may be sacked.", town);
        Ok(())
    })
}

/// What has gone to the table must come back by the command that tells the campaign its result.
pub fn check_victory(play: &mut Play, _: &VictoryClaimed) -> Result<()> {
    let game = &play.game;
    if let Some(battle) = figures::on_the_table(game) {
        return Err(error!("{} is still on the table", battle.name)
            .hint("`end-battle` ends it, and takes its losses back to the campaign"));
    }
    match game.get::<Town>(game.single::<Clock>().tabletop) {
        Some(town) if town.besieged.is_some() && !game.is_active(SET) => {
            Err(error!("the siege of {} is still on the table", town.name)
                .hint("end it first: `end-siege fallen`, `end-siege raised` or `terms accepted`"))
        }
        _ => Ok(()),
    }
}
