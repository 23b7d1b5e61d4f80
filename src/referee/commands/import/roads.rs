//! Laying the roads that a file lists.

use std::collections::BTreeMap;

use crate::base::choice::Choice;
use crate::base::interrupt;
use crate::engine::geography::RoadBuilder;
use crate::formats::import::{Road, Roads, Sheet};
use crate::model::geography::{Place, Terrain};
use crate::referee::commands::prelude::*;

/// Gives how many there were. With `leads`, they are all that the file adds.
pub fn lay(play: &mut Play, tables: &[(&Sheet, Roads)], leads: bool) -> Result<usize> {
    let (mut builder, mut laid) = (RoadBuilder::new(&play.game), BTreeMap::new());
    for (sheet, Roads { roads, .. }) in tables {
        for road in roads {
            interrupt::check()?;
            let in_row = |fault: Error| sheet.fault()(fault.at(format!("row {}", road.row)));
            lay_one(play, &mut builder, road, &mut laid).map_err(in_row)?;
        }
    }
    if laid.is_empty() {
        return Err(error!("it has no roads").hint("put one on each row under the header"));
    }
    let new = play.game.added().filter(|thing| thing.is::<Place>()).map(Phrase::of);
    let new = Vec::from_iter(new);
    let told = format!("Laid {}", count(laid.len(), "road"));
    match leads {
        true => lead!(play, "{told}."),
        false => say!(play, "{told}."),
    }
    if !new.is_empty() {
        say!(play, "New on the map: {}.", super::roster::some_of(new.into_iter()));
    }
    Ok(laid.len())
}

/// A road may be listed each way, if it is the same.
fn lay_one(
    play: &mut Play,
    builder: &mut RoadBuilder,
    Road { row, from, to, miles, terrain }: &Road,
    laid: &mut BTreeMap<Id, (usize, (Decimal, Terrain))>,
) -> Result<()> {
    let terrain = terrain.as_deref().map(Terrain::parse).transpose()?.unwrap_or_default();
    let ends = [RoadBuilder::town(play, from)?, RoadBuilder::town(play, to)?];
    let road = builder.lay(&mut play.game, ends, *miles, terrain)?;
    match *laid.entry(road.id).or_insert((*row, (*miles, terrain))) {
        (_, first) if first == (*miles, terrain) => Ok(()),
        (first, _) => Err(error!("the road from {from} to {to} is different in row {first}")
            .hint("make them agree; a second way needs a town of its own on it")),
    }
}
