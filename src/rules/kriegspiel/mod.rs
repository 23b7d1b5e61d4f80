//! Sieges for *Le Kriegspiel*. Melee belongs to the base game; these rules add the points of cover.

mod breach;
mod clock;
mod counter;
mod cover;
mod fire;
mod hits;
mod jargon;
mod jobs;
mod mine;
mod parts;
mod shot;
mod storm;
mod table;

use parts::{Exposure, GunType, House, Masonry, Mounting, Ordnance, SIEGE_GAME};
use table::Table;

use super::common::Regiment;
use super::siege::{self, Sappers};
use crate::engine::prelude::*;

const SET: &str = "kriegspiel";

const DAY_LENGTH: &str =
    "A day is as long as a night, since the article gives no length; the game opens at dawn.";
const NIGHT_TRENCHES: &str =
    "Saps and parallels go forward only at night, as their rate is given by the night.";
const UNDER_FIRE: &str = "A trench that is fired at, hit or not, is under fire until dawn.";
const INTERRUPTION: &str = "A hit on a wall interrupts its repair.";
const ONE_SHOT: &str = "Every gun fires once a move, as the article says of siege guns.";
const UNTYPED_GUNS: &str =
    "A tracked gun of no type or weight fires as a field gun, and breaches as a siege gun.";
const TYPED_GUNS: &str = "A gun given a type fires as that type, whatever its weight.";
const WHOLE_UNIT: &str = "A regiment at its starting strength is one tactical unit.";
const LOST_BATTERY: &str = "A gun cannot fire from a destroyed battery, until it moves out of it.";

const TOPICS: &[(&str, &str)] = &[
    (
        "artillery",
        "Siege guns move at infantry speed, and either fire or move in a turn. A gun \
        traverses {traverse.embrasure}° a move in the open or in an embrasure, and \
        {traverse.barbette}° en barbette. Less than a battalion may support guns.",
    ),
    (
        "infantry",
        "Infantry fire does nothing to the defenders of houses, field works or permanent \
        works. Part of a skirmishing unit may stay formed, with its bases touching. Two \
        units in column may share a polygon.",
    ),
    (
        "garrison",
        "A garrison may divide its units and shape them to the works, and may merge \
        companies into new units until the enemy is inside. It traces its base to the \
        fortress itself.",
    ),
];

pub fn rules() -> RuleSet {
    let credit = "\"Siege Warfare and Fortifications\", a supplement to Le Kriegspiel (our copy \
        does not name its author)";
    SIEGE_GAME
        .played_by(RuleSet::new(SET, "sieges for Le Kriegspiel", credit))
        .table::<Table>(include_str!("../../../tables/kriegspiel.toml"))
        .part::<Masonry>()
        .part::<House>()
        .part::<Ordnance>()
        .part::<Sappers>()
        .part::<Regiment>()
        .part::<hits::HitRegiment>()
        .part::<hits::HitSappers>()
        .part::<Exposure>()
        .single::<clock::Clock>()
        .troops::<Regiment>()
        .on(Masonry::repaired)
        .on(assume_endings)
        .commands([
            fire::command(),
            breach::command(),
            counter::command(),
            siege::hold_fire_command(),
            cover::house_command(),
            mine::command(),
            cover::command(),
            storm::command(),
        ])
        .commands(siege::endings())
        .commands([
            jobs::dig_command(),
            jobs::remount_command(),
            jobs::repair_command(),
            siege::halt_command(),
            shot::move_command(),
            clock::command(),
        ])
        .topics(TOPICS)
        .assumptions(&[
            DAY_LENGTH,
            NIGHT_TRENCHES,
            UNDER_FIRE,
            INTERRUPTION,
            ONE_SHOT,
            UNTYPED_GUNS,
            TYPED_GUNS,
            WHOLE_UNIT,
            LOST_BATTERY,
            siege::HELD_FIRE,
            siege::ENDINGS,
        ])
        .headings(&[("figures", "men")])
        .jargon(jargon::jargon())
        .layout("guns", fire::gun_chart)
        .clock(|game| Some(game.single::<clock::Clock>().to_string()))
        .agenda(clock::agenda)
}

/// The article has no terms of surrender.
fn assume_endings(play: &mut Play, _: &siege::TermsAnswered) -> Result<()> {
    if play.is_under(SET) {
        play.assumes(siege::ENDINGS);
    }
    Ok(())
}
