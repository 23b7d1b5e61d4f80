//! The journal as its corrections leave it: each entry in its place, and in its latest version.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::entry::trimmed;
use super::index::Revision;
use super::{Entry, Journal, Place, Standing};
use crate::base::error::Result;
use crate::model::{State, StoredChanges};

/// How much of the file is read at a time.
const BLOCK: u64 = 64 << 10;

/// Reads entries in any order, and quickly when they are near each other.
pub struct Cursor<'a> {
    journal: &'a Journal,
    /// What was last read within each correction, and outside them all, with where it starts.
    blocks: BTreeMap<Option<u32>, (u64, Vec<u8>)>,
}

/// Where some JSON is, in a correction or outside them all.
struct Extent {
    correction: Option<u32>,
    bytes: Range<u64>,
}

/// Where one version of an entry is.
struct Version {
    whole: Extent,
    amendment: Option<Extent>,
}

impl Journal {
    /// Every entry's place, in the order of the story, whether it stands or not.
    pub fn places(&self) -> &[Place] {
        &self.index.places
    }

    /// Which of those places an entry's number stands for.
    pub fn position(&self, number: u32) -> Result<usize> {
        self.index.position(number).ok_or_else(|| super::no_entry(number))
    }

    /// The entry whose files hold at a place. One that was inserted has those of the next.
    pub fn written_at(&self, position: usize) -> u32 {
        let mut later = self.places().iter().skip(position);
        later.find(|place| !place.is_inserted).map_or(self.len(), |place| place.number)
    }

    /// Whether a place only tells of a correction.
    pub fn is_erratum(&self, place: Place) -> bool {
        self.index.is_erratum(place)
    }

    pub fn is_correction(&self, number: u32) -> bool {
        self.index.corrections.contains(&number)
    }

    pub fn is_corrected(&self, place: Place) -> bool {
        self.index.revisions(place).next().is_some()
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { journal: self, blocks: BTreeMap::new() }
    }

    /// The entries that stand, in the order of the story, each in its latest version.
    pub fn story(&self) -> impl DoubleEndedIterator<Item = Result<Entry>> {
        let mut cursor = self.cursor();
        self.places().iter().filter_map(move |&place| cursor.standing(place).transpose())
    }

    /// Reads what stands at each place from one on, other than errata, for as long as `read` says
    /// to go on.
    pub fn read_from(
        &self,
        at: usize,
        mut read: impl FnMut(Option<&Entry>) -> Result<bool>,
    ) -> Result<()> {
        let mut cursor = self.cursor();
        for &place in &self.places()[at..] {
            let entry = if self.is_erratum(place) { None } else { cursor.standing(place)? };
            if !read(entry.as_ref())? {
                break;
            }
        }
        Ok(())
    }

    /// The campaign as the story leaves it after so many places. Ids that were given out later
    /// are still not free in it.
    pub fn state_after(&self, places: usize) -> Result<State> {
        #[derive(Deserialize)]
        struct Written {
            #[serde(default)]
            changes: StoredChanges,
        }
        let (mut cursor, mut latest) = (self.cursor(), StoredChanges::new());
        for &place in self.places()[..places].iter().filter(|&&place| !self.is_erratum(place)) {
            if let Some(version) = self.standing_version(place) {
                let extent = version.amendment.unwrap_or(version.whole);
                latest.extend(cursor.read::<Written>(&extent)?.changes);
            }
        }
        let mut state = self.state.emptied();
        state.apply(self.read_changes(&latest)?);
        Ok(state)
    }

    fn as_written(&self, number: u32) -> Version {
        let start = |number| self.index.start(number).unwrap_or(self.end);
        let bytes = start(number)..start(number.saturating_add(1));
        Version { whole: Extent { correction: None, bytes }, amendment: None }
    }

    /// Oldest first, with `None` for each time that it was struck out.
    fn versions(&self, place: Place) -> impl DoubleEndedIterator<Item = Option<Version>> {
        let first = (!place.is_inserted).then(|| Some(self.as_written(place.number)));
        let extent =
            |it: &Revision| Some(Extent { correction: Some(it.by), bytes: it.bytes.clone()? });
        let revised = self.index.revisions(place).map(move |revision| {
            if !revision.is_amendment {
                return Some(Version { whole: extent(revision)?, amendment: None });
            }
            let earlier = self.index.revisions(place).filter(|it| it.by < revision.by);
            let whole = earlier.filter(|it| !it.is_amendment).filter_map(extent).next_back();
            let whole = whole.unwrap_or_else(|| self.as_written(place.number).whole);
            Some(Version { whole, amendment: extent(revision) })
        });
        first.into_iter().chain(revised)
    }

    fn standing_version(&self, place: Place) -> Option<Version> {
        let stands = self.standing(place.number) == Some(Standing::Stands);
        self.versions(place).next_back()?.filter(|_| stands)
    }
}

impl Cursor<'_> {
    /// An entry's own line.
    pub fn as_written(&mut self, number: u32) -> Result<Entry> {
        self.journal.standing(number).ok_or_else(|| super::no_entry(number))?;
        self.read(&self.journal.as_written(number).whole)
    }

    /// What the story has at a place, if anything.
    pub fn standing(&mut self, place: Place) -> Result<Option<Entry>> {
        let version = self.journal.standing_version(place);
        version.map(|version| self.told(place, &version)).transpose()
    }

    /// The same, unless its JSON shows at a glance that it is not wanted.
    pub fn standing_if(
        &mut self,
        place: Place,
        may_be_wanted: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Option<Entry>> {
        match self.journal.standing_version(place) {
            Some(version) if may_be_wanted(self.line(&version.whole)?) => {
                self.told(place, &version).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// What it had there before the corrections that came after an entry.
    pub fn as_of(&mut self, place: Place, number: u32) -> Result<Option<Entry>> {
        let revisions = self.journal.index.revisions(place);
        let later = revisions.filter(|revision| revision.by > number).count();
        let version = self.journal.versions(place).nth_back(later).flatten();
        version.map(|version| self.told(place, &version)).transpose()
    }

    /// What it has there, or last had before that was struck out or undone.
    pub fn latest(&mut self, place: Place) -> Result<Entry> {
        let version = self.journal.versions(place).flatten().next_back();
        self.told(place, &version.unwrap_or_else(|| self.journal.as_written(place.number)))
    }

    /// All that it has had there, oldest first, with `None` for each time that it was struck out.
    pub fn versions(&mut self, place: Place) -> Result<Vec<Option<Entry>>> {
        let versions = self.journal.versions(place);
        versions.map(|it| it.map(|version| self.told(place, &version)).transpose()).collect()
    }

    fn told(&mut self, place: Place, version: &Version) -> Result<Entry> {
        let mut entry: Entry = self.read(&version.whole)?;
        if let Some(amendment) = &version.amendment {
            entry.amend(self.read(amendment)?);
        }
        // In the story, it is the corrected entries that make a correction's changes.
        if self.journal.is_erratum(place) {
            entry.changes.clear();
        }
        Ok(entry)
    }

    fn read<T: DeserializeOwned>(&mut self, extent: &Extent) -> Result<T> {
        let fault = self.journal.store.fault("read");
        parse(self.line(extent)?).map_err(fault)
    }

    fn line(&mut self, extent: &Extent) -> Result<&[u8]> {
        let (store, Range { start, end }) = (&self.journal.store, extent.bytes.clone());
        let (from, block) = self.blocks.entry(extent.correction).or_default();
        if start < *from || end > *from + block.len() as u64 {
            let first = start - start % BLOCK;
            let last = end.next_multiple_of(BLOCK).min(self.journal.end);
            (*from, *block) = (first, store.read(first, last)?);
        }
        let bytes = block.get((start - *from) as usize..(end - *from) as usize);
        let lines = trimmed(bytes.unwrap_or_default());
        Ok(&lines[..memchr::memchr(b'\n', lines).unwrap_or(lines.len())])
    }
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> io::Result<T> {
    // Quicker than checking each string in it.
    Ok(serde_json::from_str(str::from_utf8(json).map_err(io::Error::other)?)?)
}
