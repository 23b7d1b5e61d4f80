//! How long a letter takes by road.

use super::{Table, route};
use crate::engine::prelude::*;
use crate::model::Thing;
use crate::model::geography::Position;

/// From one army or town to another, and the text that follows them.
pub struct Ride<'a> {
    pub from: Thing,
    pub to: Thing,
    pub text: &'a str,
}

impl Ride<'_> {
    /// He rides to where the army is today, by the shortest roads.
    pub fn miles(&self, game: &Game) -> Result<Decimal> {
        let ride_to = |town| {
            Ok(route::find(self.from.id, &[town], None, game, |miles, _| miles)?.miles_left())
        };
        let Position::Between { from, to, share } = route::position_of(self.to.id, game)? else {
            return route::position_of(self.to.id, game)?.town().map_or(Ok(Decimal::ZERO), ride_to);
        };
        let length = game.network().road(from, to).map_or(Decimal::ZERO, |road| road.miles);
        if let Some(along) = route::position_of(self.from.id, game)?.along(from, to) {
            return Ok(length.share((share - along).abs()));
        }
        let by_one_end = ride_to(from)? + length.share(share);
        Ok(by_one_end.min(ride_to(to)? + length.share(1.0 - share)))
    }
}

/// Even the shortest ride is read the next day.
pub fn days(miles: Decimal, game: &Game) -> Result<u32> {
    Ok(miles.scaled(1u32, game.table::<Table>()?.courier.miles.get()).round_up().max(1))
}
