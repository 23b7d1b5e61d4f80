//! How long a letter takes by road.

use super::{Army, Table, Town, route};
use crate::base::text::join;
use crate::base::words::Word;
use crate::engine::prelude::*;
use crate::model::Thing;
use crate::model::geography::Position;

/// The most words in a name.
const LONGEST: usize = 4;

/// From one army or town to another, and the text that follows them.
pub struct Ride<'a> {
    pub from: Thing,
    pub to: Thing,
    pub text: &'a str,
}

impl<'a> Ride<'a> {
    /// `None` unless the line begins `ARMY to ARMY`.
    pub fn read(line: &'a str, game: &Game) -> Option<Self> {
        let all = crate::base::words::words(line).take(2 * LONGEST + 2).map_while(Result::ok);
        let all = Vec::from_iter(all.skip_while(|word| word.keyword() == "from"));
        let (from, rest) = all.split_at(all.iter().position(|word| word.keyword() == "to")?);
        let name = |words: &[Word]| join(words.iter().map(|it| &it.text), " ").replace(':', "");
        let is_placed = |words: &[Word]| {
            let thing = game.answering_to(&name(words));
            thing.is_some_and(|it| [Army::KIND, Town::KIND].contains(&it.kind))
        };
        let mut names = (2..=rest.len()).rev().map(|end| &rest[1..end]);
        let to = names.find(|to| is_placed(to) && is_placed(from))?;
        let text = line[to.last()?.end..].trim();
        let [from, to] = [from, to].map(|words| game.note_named(&name(words), &[]).cloned());
        Some(Self { from: from?, to: to?, text })
    }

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
