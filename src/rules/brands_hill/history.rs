//! A game on the table, as the chronicle tells it.

use super::{SET, Sheet};
use crate::engine::history::{Engagement, Situation, Step};
use crate::engine::prelude::*;
use crate::rules::common::Regiment;

/// All that is played in one day is one battle.
pub fn engagement(step: Step) -> Option<Engagement> {
    let is_played = step.before.is_active(SET) && step.before.all::<Regiment>().next().is_some();
    (is_played && step.is_within_the_game() && !step.moves_the_date()).then(|| Engagement {
        title: "The battle".into(),
        parties: Vec::new(),
        spans_days: false,
        follow,
    })
}

fn follow(_: &[Id], step: Step) -> Result<Situation> {
    let is_over = step.moves_the_date() || !step.after.is_active(SET);
    let step = if is_over { step.in_full() } else { step };
    let (game, mut forces) = (step.after, step.sides());
    forces.iter_mut().for_each(|(_, own)| own.retain(|&id| game.get::<Regiment>(id).is_some()));
    forces.retain(|(_, regiments)| !regiments.is_empty());
    if step.changed.is_some() {
        return Ok(Situation { forces, ..Situation::default() });
    }
    let standing = forces.iter().filter_map(|(side, regiments)| {
        let left = regiments.iter().filter(|&&id| !game.is_out(id)).count();
        Some(format!("{} {left} of {}", step.name(*side)?, regiments.len()))
    });
    let result = match list(standing, "and") {
        none if none.is_empty() => String::new(),
        sides => format!("Regiments still standing: {sides}.{}", withdrawals(game)),
    };
    Ok(Situation { forces, result, is_over, ..Situation::default() })
}

/// A sentence to follow another, if any regiment has left the battle.
fn withdrawals(game: &Game) -> String {
    let withdrawn = game.select::<Sheet>(|sheet| sheet.withdrawn && !game.is_out(sheet.id));
    if withdrawn.is_empty() {
        return String::new();
    }
    format!(" Withdrawn: {}.", list(withdrawn.iter().map(|regiment| &regiment.name), "and"))
}
