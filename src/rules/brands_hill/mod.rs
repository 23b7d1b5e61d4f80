//! Wally Simon's response-chart game of the American War of Independence.

mod bound;
mod brigades;
mod casualties;
mod charge;
mod firefight;
mod history;
mod jargon;
mod melee;
mod response;
mod sheet;
mod table;
mod volley;
mod withdraw;

use sheet::Sheet;
use table::Table;

use super::common::{Mauling, Regiment, check_exists};
use crate::engine::history::Engagements;
use crate::engine::prelude::*;

const SET: &str = "brands-hill";

const RETREAT: &str =
    "A unit that retreats on the chart goes back one move; the article gives no distance.";
const COUNTERCHARGE: &str =
    "A charged unit that charges back is still the defender, but has left any high ground.";
const WITHDRAWAL: &str = "A regiment may leave the battle at any time. It keeps its levels, and \
    makes no casualty throw, morale test or response that it still owed.";
const FIRST_SIDE: &str = "The same side takes the first half of every bound: the one that the \
    referee names, or else the one added first.";

pub fn rules() -> RuleSet {
    let credit = "Wally Simon's account of Brand's Hill, PW Review, October 2000, after Don \
        Bailey's STURM";
    RuleSet::new(SET, "the response chart game", credit)
        .table::<Table>(include_str!("../../../tables/brands-hill.toml"))
        .part::<Regiment>()
        .part::<Sheet>()
        .single::<bound::Clock>()
        .troops::<Regiment>()
        .commands([
            response::command(),
            volley::command(),
            firefight::command(),
            charge::command(),
            melee::command(),
            casualties::command(),
            casualties::morale_command(),
            brigades::activate_command(),
            brigades::react_command(),
            withdraw::command(),
            bound::first_command(),
            bound::command(),
        ])
        .topics(&[(
            "bound",
            "A bound is two half-bounds, one for each side, each ending with the casualty throws. \
            Infantry moves and charges {squares.infantry} squares and cavalry {squares.cavalry}; \
            muskets reach {squares.musket}. A stand fills a square, two stands make a regiment or \
            a battery, and two or three regiments a brigade.",
        )])
        .assumptions(&[RETREAT, COUNTERCHARGE, WITHDRAWAL, FIRST_SIDE])
        .headings(&[("levels", "el"), ("figures", "casualties")])
        .jargon(jargon::jargon())
        .layout("response", response::chart)
        .clock(|game| Some(bound::reading(game).to_string()))
        .agenda(bound::agenda)
        .on(bound::battle_begins)
        .offer(Engagements(history::engagement))
        .offer(Mauling(sheet::mauled))
}

/// Refuses a regiment that is destroyed or has withdrawn.
fn check_on_the_field(play: &mut Play, regiment: &Tracked<Sheet>) -> Result<()> {
    check_exists(play, regiment)?;
    if regiment.withdrawn {
        let hint = format!("`set {} withdrawn no` brings it back", regiment.name.typed());
        play.refuse(error!("{} has withdrawn", regiment.name).hint(hint))?;
    }
    Ok(())
}

/// The two regiments that a command names, actor first, or two fresh stand-ins called by `roles`.
fn opponents(
    play: &mut Play,
    named: [Option<Tracked<Sheet>>; 2],
    roles: [&str; 2],
) -> Result<[Tracked<Sheet>; 2]> {
    match named {
        [Some(first), Some(second)] if first.id == second.id => {
            Err(error!("{} cannot fight itself", first.name).hint("name two regiments"))
        }
        [Some(first), Some(second)] => {
            check_on_the_field(play, &first)?;
            check_on_the_field(play, &second)?;
            if first.side.is_some() && first.side == second.side {
                play.refuse(error!("{} and {} are on the same side", first.name, second.name))?;
            }
            Ok([first, second])
        }
        [None, None] => {
            let mut pair = roles.map(Tracked::<Sheet>::stand_in);
            pair.iter_mut().try_for_each(|regiment| regiment.start(&play.game))?;
            Ok(pair)
        }
        _ => Err(error!("that names one regiment")
            .hint(format!("name the {} and the {}, or neither", roles[0], roles[1]))),
    }
}
