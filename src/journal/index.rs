//! What is kept in memory of each entry: where it is, whether it stands, and what has corrected it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::entry::Outline;
use crate::engine::tables::{HandEdits, Texts};
use crate::model::Id;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Stands,
    Undone,
    /// An `undo` or a `redo`, which is no part of the story.
    Reversal,
}

/// Where an entry comes in the story. An `insert` has two places under its one number: that of
/// what it inserted, and that of its erratum.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub number: u32,
    pub is_inserted: bool,
}

/// An entry as a correction left it.
pub struct Revision {
    /// The correction's number.
    pub by: u32,
    /// Where it is, within that correction's line. There is nothing if it was struck out.
    pub bytes: Option<Range<u64>>,
    /// It is laid over the last whole version before it.
    pub is_amendment: bool,
}

#[derive(Default)]
pub struct Index {
    /// Entry 1 comes first.
    starts: Vec<u64>,
    standings: Vec<Standing>,
    /// The entries that wrote each record, oldest first.
    versions: BTreeMap<Id, Vec<u32>>,
    /// Of every entry, whether it stands or not.
    pub places: Vec<Place>,
    pub corrections: BTreeSet<u32>,
    /// Of each entry that has been corrected, oldest first.
    revisions: BTreeMap<u32, Vec<Revision>>,
    /// What `redo` would restore, next last.
    pub undone: Vec<u32>,
    pub hand_edits: Vec<(u32, HandEdits)>,
    pub texts: Texts,
}

impl Index {
    pub fn len(&self) -> u32 {
        self.starts.len() as u32
    }

    /// Takes in the outline of a `line` that begins at `start` in the file.
    pub fn push(&mut self, start: u64, line: &[u8], outline: &Outline) {
        for &number in &outline.undoes {
            self.mark(number, Standing::Undone);
            self.undone.push(number);
        }
        if let Some(last) = outline.redoes {
            let first = self.undone.iter().rposition(|&number| number == last);
            let restored = first.map_or(vec![last], |first| self.undone.split_off(first));
            restored.into_iter().for_each(|number| self.mark(number, Standing::Stands));
        }
        let is_command = outline.undoes.is_empty() && outline.redoes.is_none();
        if is_command {
            self.undone.clear();
        }
        self.starts.push(start);
        self.standings.push(if is_command { Standing::Stands } else { Standing::Reversal });
        let number = self.len();
        outline.changes.keys().for_each(|&id| self.versions.entry(id).or_default().push(number));
        if let Some(edits) = outline.hand_edits.as_ref().filter(|it| !self.has_on_record(it)) {
            self.hand_edits.push((number, edits.clone()));
        }
        self.texts.extend(outline.texts.clone());

        let whole = outline.corrects.iter().map(|(&number, &json)| (number, json, false));
        let amended = outline.amends.iter().map(|(&number, &json)| (number, Some(json), true));
        for (corrected, json, is_amendment) in whole.chain(amended) {
            let bytes = json.map(|json| {
                let from = start + (json.get().as_ptr().addr() - line.as_ptr().addr()) as u64;
                from..from + json.get().len() as u64
            });
            let revision = Revision { by: number, bytes, is_amendment };
            self.revisions.entry(corrected).or_default().push(revision);
            self.corrections.insert(number);
        }
        if let Some(at) = outline.before.and_then(|later| self.position(later)) {
            self.places.insert(at, Place { number, is_inserted: true });
        }
        self.places.push(Place { number, is_inserted: false });
    }

    /// Whether these are just what the files last held.
    pub fn has_on_record(&self, edits: &HandEdits) -> bool {
        self.hand_edits.last().is_some_and(|(_, last)| last == edits)
    }

    fn mark(&mut self, number: u32, standing: Standing) {
        if let Some(own) = self.standings.get_mut((number as usize).wrapping_sub(1)) {
            *own = standing;
        }
    }

    pub fn start(&self, number: u32) -> Option<u64> {
        self.starts.get((number as usize).wrapping_sub(1)).copied()
    }

    pub fn standing(&self, number: u32) -> Option<Standing> {
        self.standings.get((number as usize).wrapping_sub(1)).copied()
    }

    /// Which of the places an entry's number stands for: the first.
    pub fn position(&self, number: u32) -> Option<usize> {
        self.places.iter().position(|place| place.number == number)
    }

    pub fn is_erratum(&self, place: Place) -> bool {
        !place.is_inserted && self.corrections.contains(&place.number)
    }

    /// What the corrections that stand have made of an entry, oldest first.
    pub fn revisions(&self, place: Place) -> impl DoubleEndedIterator<Item = &Revision> {
        let all = self.revisions.get(&place.number).filter(|_| !self.is_erratum(place));
        all.into_iter().flatten().filter(|it| self.standing(it.by) == Some(Standing::Stands))
    }

    /// The last entry before `number` that wrote a record.
    pub fn version_before(&self, id: Id, number: u32) -> Option<u32> {
        let versions = self.versions.get(&id)?;
        versions[..versions.partition_point(|&version| version < number)].last().copied()
    }
}
