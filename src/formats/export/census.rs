//! The measures of every thing, kept up to date as a chronicle goes through the entries.
//!
//! A thing is measured again only when something that its last measuring read has changed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::engine::Game;
use crate::engine::history::Changed;
use crate::engine::kinds::Scale;
use crate::model::{Id, Kind, Reads, Thing};

type Measures = Vec<(Scale, u64)>;

#[derive(Default)]
pub struct Census {
    /// What each thing adds to the strength of its side.
    counted: FxHashMap<Id, (Id, Measures)>,
    strengths: BTreeMap<Id, BTreeMap<Scale, u128>>,
    /// The things that must be measured again if a record changes, or any thing of a kind.
    by_record: FxHashMap<Id, BTreeSet<Id>>,
    by_kind: BTreeMap<Kind, BTreeSet<Id>>,
    /// Those that must be after any change.
    restless: BTreeSet<Id>,
    stale: BTreeSet<Id>,
    /// Otherwise every thing is stale.
    is_begun: bool,
}

impl Census {
    pub fn note(&mut self, changed: &Changed) {
        for id in &changed.records {
            self.stale.insert(*id);
            self.stale.extend(self.by_record.remove(id).into_iter().flatten());
        }
        for kind in &changed.kinds {
            self.stale.extend(self.by_kind.remove(kind).into_iter().flatten());
        }
        self.stale.extend(std::mem::take(&mut self.restless));
    }

    pub fn forget(&mut self) {
        self.stale.extend(self.counted.keys());
        self.is_begun = false;
    }

    /// Gives the things that it has measured again, with the measures that are no part of a side's
    /// strength, like the damage to a wall.
    pub fn update<'g>(&mut self, game: &'g Game) -> Result<Vec<(&'g Thing, Measures)>> {
        if !std::mem::replace(&mut self.is_begun, true) {
            self.stale.extend(game.things().map(|thing| thing.id));
        }
        let (mut watched, mut measured) = (game.clone(), Vec::new());
        for id in std::mem::take(&mut self.stale) {
            self.uncount(id);
            let Some(thing) = game.thing(id).filter(|thing| !thing.is_side()) else { continue };
            watched.note_reads();
            let measures = watched.measures(thing)?.into_iter();
            let (counts, others) = measures.partition(|(scale, _)| scale.noun.is_some());
            if let Some(side) = thing.side.filter(|_| watched.fate(thing).is_none()) {
                self.count(id, side, counts);
            }
            self.watch(id, watched.take_reads());
            measured.push((thing, others));
        }
        Ok(measured)
    }

    /// It has a nought for whatever the side used to have.
    pub fn strength(&self, side: Id) -> Measures {
        let sums = self.strengths.get(&side).into_iter().flatten();
        sums.map(|(scale, sum)| (scale.clone(), u64::try_from(*sum).unwrap_or(u64::MAX))).collect()
    }

    fn count(&mut self, id: Id, side: Id, counts: Measures) {
        for (scale, amount) in &counts {
            let sum = self.strengths.entry(side).or_default().entry(scale.clone()).or_default();
            *sum += u128::from(*amount);
        }
        self.counted.insert(id, (side, counts));
    }

    fn uncount(&mut self, id: Id) {
        let Some((side, counts)) = self.counted.remove(&id) else { return };
        for (scale, amount) in counts {
            *self.strengths.entry(side).or_default().entry(scale).or_default() -=
                u128::from(amount);
        }
    }

    fn watch(&mut self, id: Id, Reads { records, kinds, parts_of, names, everything }: Reads) {
        for record in records.into_iter().chain(parts_of) {
            self.by_record.entry(record).or_default().insert(id);
        }
        for kind in kinds {
            self.by_kind.entry(kind).or_default().insert(id);
        }
        if everything || !names.is_empty() {
            self.restless.insert(id);
        }
    }
}
