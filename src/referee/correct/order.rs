//! Where the things that a correction adds come among the others.
//!
//! Things are listed by their ids, and a new one has the highest, wherever in the story it is added.

use std::rc::Rc;

use super::replay::Played;
use crate::model::{Changes, Id, Record, Schema, State, Thing};

/// The campaign around an entry that has been played again.
pub struct Neighbours<'a> {
    /// Just before it, in the corrected story.
    pub before: &'a State,
    /// The things that it made before the correction.
    pub made: Vec<&'a Rc<Thing>>,
    pub present: &'a State,
}

impl Neighbours<'_> {
    /// Puts each thing that the entry makes after all that is there, and before all that is to come.
    pub fn place(&self, played: &mut Played) {
        let last = self.before.things().last().map_or((0, Id::NONE), |thing| thing.rank());
        let kept = self.made.iter().filter(|thing| thing.rank() > last);
        let kept = Vec::from_iter(kept.filter(|thing| played.changes.contains_key(&thing.id)));
        let new = self.gap_after(kept.iter().map(|thing| thing.rank().0).fold(last.0, u64::max));
        let mut has_moved = false;
        for thing in made(&mut played.changes, self.before) {
            let order =
                kept.iter().find(|kept| kept.id == thing.id).map_or(Some(new), |kept| kept.order);
            if thing.order != order {
                Rc::make_mut(thing).order = order;
                has_moved = true;
            }
        }
        if has_moved {
            played.entry.changes = Schema::write_all(&played.changes);
        }
    }

    /// Half way to the next place that any thing has, or that an id could give it.
    fn gap_after(&self, order: u64) -> u64 {
        let things = self.present.things();
        let next = things.get(things.partition_point(|thing| thing.rank().0 <= order));
        let next_id = (order - order % Id::ROOM).saturating_add(Id::ROOM);
        order.midpoint(next.map_or(next_id, |thing| thing.rank().0.min(next_id)))
    }
}

fn made<'a>(
    changes: &'a mut Changes,
    before: &'a State,
) -> impl Iterator<Item = &'a mut Rc<Thing>> {
    changes.values_mut().filter_map(|record| match record {
        Some(Record::Thing(thing)) if before.thing(thing.id).is_none() => Some(thing),
        _ => None,
    })
}
