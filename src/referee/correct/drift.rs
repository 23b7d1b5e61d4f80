//! Keeping changes in the rules out of a correction.
//!
//! An entry of an earlier release may not come out today as it did then. Were that passed on, to
//! strike out a gun could move a date.

use std::collections::BTreeSet;

use super::merge::merge;
use super::replay::Played;
use super::timelines::Timelines;
use crate::base::error::Result;
use crate::journal::Entry;
use crate::model::{Changes, Id, Record, Schema, State};

/// How what an entry wrote differs from what it would write today, with no correction.
pub struct Drift<'a> {
    written: &'a Changes,
    today: &'a Changes,
    moves_the_date: bool,
    /// As they are just before it.
    timelines: &'a Timelines,
}

impl<'a> Drift<'a> {
    pub fn of(
        entry: &Entry,
        written: &'a Changes,
        rehearsed: &'a Played,
        timelines: &'a Timelines,
    ) -> Self {
        let moves_the_date = entry.date != rehearsed.entry.date;
        Self { written, today: &rehearsed.changes, moves_the_date, timelines }
    }

    /// What the entry has come to in the new timeline, less the drift in some records.
    pub fn taken_out_of(&self, played: &Changes, among: impl Fn(Id) -> bool) -> Result<Changes> {
        let Timelines { old, new, .. } = self.timelines;
        let ids = self.written.keys().chain(self.today.keys()).copied().filter(|&id| among(id));
        let mut changes = played.clone();
        for id in BTreeSet::from_iter(ids) {
            let [today, written] = [self.today, self.written].map(|it| after(it, old, id));
            let merged = merge(id, today, written, after(played, new, id), &new.schema)?.record;
            match merged.as_ref() == new.record(id) {
                true => changes.remove(&id),
                false => changes.insert(id, merged),
            };
        }
        Ok(changes)
    }

    /// For an entry that is told afresh. Things must be as its new words say, but the clocks are
    /// kept as the later entries knew them.
    pub fn spare_clocks(&self, played: &mut Played) -> Result<()> {
        let is_clock = |id| id < Id::NONE.next() && !self.moves_the_date;
        let changes = self.taken_out_of(&played.changes, is_clock)?;
        if let Some(command) = played.entry.command.as_mut().filter(|_| changes != played.changes) {
            command.legacy = true;
            (played.entry.changes, played.changes) = (Schema::write_all(&changes), changes);
        }
        Ok(())
    }
}

fn after<'a>(changes: &'a Changes, before: &'a State, id: Id) -> Option<&'a Record> {
    changes.get(&id).map_or_else(|| before.record(id), Option::as_ref)
}
