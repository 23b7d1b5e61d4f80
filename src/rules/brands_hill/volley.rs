//! One volley.

use super::response::Row;
use super::table::{RespondTo, VolleyFigures};
use super::{SET, Sheet, Table, opponents};
use crate::engine::prelude::*;
use crate::rules::common::Arm;

arguments! {
    struct Volley {
        /// the regiment or battery that fires
        firer: Option<Tracked<Sheet>>,
        /// the regiment that it fires at
        target: Option<Tracked<Sheet>> => target().marked_by(&["into"]),
        /// in squares
        range: Option<Decimal> => measure().otherwise("within musket range, or as last given"),
    }
}
results! { struct Hits { hits: u32 } }

pub fn command() -> Command {
    Command::new("volley", "one regiment fires", volley)
        .about(
            "{volley.dice} d10, hitting on {volley.hit}. The target takes a casualty figure for \
            each hit and, if hit, owes a morale test. Hit or not, it may respond. Muskets reach \
            {squares.musket}; a battery (`add regiment NAME artillery`) needs its range once.",
        )
        .examples(&[
            "volley = 1 10 3 10",
            "add regiment 50th",
            "add regiment Prescott",
            "volley Prescott 50th = 2 hits",
        ])
        .until("A hit", "volley")
        .once_each("a volley cannot be split; for two whole ones, give each a line")
}

fn volley(play: &mut Play, args: Volley) -> Result<Hits> {
    let [mut firer, mut target] = opponents(play, [args.firer, args.target], ["firer", "target"])?;
    check_reach(play, &firer, args.range)?;
    let row = response_row(&play.game, &firer, &mut target, args.range)?;
    let Effect { hits, figures } = fire(play, &mut firer, &mut target, Some(row))?;

    attempt!(play, "{} fires on {}.", firer.capital(), target);
    match hits {
        0 => lead!(play, "NO HITS."),
        _ => lead!(
            play,
            "{}. Give {} {}; it owes a morale test.",
            count(hits, "hit").to_uppercase(),
            target,
            count(figures, "casualty figure")
        ),
    }
    if target.provoked.is_some() {
        let how = if target.is_tracked() { target.name.typed() } else { row.spoken() };
        tip!(play, "It may respond: `response {how}`.");
    }
    play.outcome.miss_if(hits == 0).won_if(hits > 0);
    Ok(Hits { hits })
}

pub fn check_reach(play: &mut Play, firer: &Tracked<Sheet>, range: Option<Decimal>) -> Result<()> {
    let musket = play.game.table::<Table>()?.squares.musket;
    match range {
        Some(range) if range > musket && firer.arm(&play.game) != Arm::Artillery => {
            play.refuse(error!("muskets reach {musket} squares, and the range is {range}"))
        }
        _ => Ok(()),
    }
}

/// The row on which the target answers this firer. It remembers the range of the guns.
pub fn response_row(
    game: &Game,
    firer: &Tracked<Sheet>,
    target: &mut Sheet,
    range: Option<Decimal>,
) -> Result<Row> {
    if firer.arm(game) != Arm::Artillery {
        return Ok(Row::Musketry);
    }
    let range = range.or(target.cannon_range).ok_or_else(|| Error::missing("range"))?;
    target.cannon_range = Some(range);
    let is_near = range <= game.table::<Table>()?.squares.near;
    Ok(if is_near { Row::CannonNear } else { Row::CannonFar })
}

/// A volley that is one line of a longer story, with `fires` for its verb.
pub fn fire_in_chain(
    play: &mut Play,
    firer: &mut Tracked<Sheet>,
    target: &mut Tracked<Sheet>,
    row: Option<Row>,
    fires: &str,
) -> Result<()> {
    match fire(play, firer, target, row)?.figures {
        0 => say!(play, "{} {fires}, and misses.", firer.capital()),
        figures => {
            say!(play, "{} {fires}: {} on {}.", firer.capital(), count(figures, "figure"), target);
        }
    }
    Ok(())
}

struct Effect {
    hits: u32,
    figures: u32,
}

/// Fires, and leaves the target provoked to throw on `row` if the rulings let it.
fn fire(
    play: &mut Play,
    firer: &mut Tracked<Sheet>,
    target: &mut Tracked<Sheet>,
    row: Option<Row>,
) -> Result<Effect> {
    let Table { volley, rulings, .. } = play.game.table()?;
    let dice = if firer.arm(&play.game) == Arm::Artillery {
        play.rests_on(SET, "cannon-dice");
        rulings.cannon_dice
    } else {
        volley.dice
    };
    play.thrown_by(firer.side);
    let hits = play.hits(format_args!("{} fires", firer.name), dice.into(), volley.hit)?;
    match hits {
        0 => play.rests_on(SET, "respond-to"),
        1 => {}
        _ => play.rests_on(SET, "volley-figures"),
    }
    let figures = if rulings.volley_figures == VolleyFigures::PerHit { hits } else { hits.min(1) };
    // Figures change no volley and no response, and would keep equal firefights apart.
    if !play.wants_only_results() {
        target.casualties = target.casualties.saturating_add(figures);
        target.morale |= hits > 0;
    }
    target.provoked = row.filter(|_| hits > 0 || rulings.respond_to == RespondTo::AnyFire);
    firer.provoked = None;
    play.game.put(firer);
    play.game.put(target);
    Ok(Effect { hits, figures })
}
