//! The journal as its corrections leave it: each entry in its place, and in its latest version.

use std::collections::BTreeMap;
use std::io;
use std::ops::{ControlFlow, Range};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::entry::trimmed;
use super::index::Revision;
use super::search::Sieve;
use super::{Entry, Journal, Place, Standing};
use crate::base::ahead::map_ahead;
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

/// The JSON of one version of an entry.
struct Unparsed {
    whole: Vec<u8>,
    amendment: Option<Vec<u8>>,
}

impl Unparsed {
    fn parse(&self) -> io::Result<Entry> {
        let mut entry: Entry = parse(&self.whole)?;
        if let Some(amendment) = &self.amendment {
            entry.amend(parse(amendment)?);
        }
        Ok(entry)
    }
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

    /// The same, less most of those that do not have all these folded words.
    pub fn story_with(&self, words: &[String]) -> impl Iterator<Item = Result<Entry>> {
        let (mut cursor, mut sieve) = (self.cursor(), Sieve::new(words));
        self.places().iter().filter_map(move |&place| {
            let version = self.standing_version(place)?;
            // The words may be shared between an amendment and what it amends.
            let is_held_back = version.amendment.is_none()
                && cursor.line(&version.whole).is_ok_and(|line| !sieve.lets_through(line));
            (!is_held_back).then(|| cursor.told(place, &version))
        })
    }

    /// Reads what stands at each place from one on, other than errata, for as long as `read` says
    /// to go on. Entries are parsed while it is busy with those before them.
    pub fn read_from(
        &self,
        at: usize,
        mut read: impl FnMut(Option<&Entry>) -> Result<bool>,
    ) -> Result<()> {
        let mut cursor = self.cursor();
        let unparsed = self.places()[at..].iter().map(move |&place| {
            let version = self.standing_version(place).filter(|_| !self.is_erratum(place));
            version.map(|version| cursor.unparsed(&version)).transpose()
        });
        let parse = |json: &Result<Option<Unparsed>>| match json {
            Ok(json) => Ok(json.as_ref().map(Unparsed::parse).transpose()),
            Err(fault) => Err(fault.clone()),
        };
        let flow = map_ahead(unparsed, parse, |parsed| {
            let goes_on = match parsed {
                Ok(Ok(entry)) => read(entry.as_ref()),
                Ok(Err(fault)) => {
                    Err(self.store.fault("read")(io::Error::other(fault.to_string())))
                }
                Err(fault) => Err(fault.clone()),
            };
            match goes_on {
                Ok(true) => ControlFlow::Continue(()),
                end => ControlFlow::Break(end.map(drop)),
            }
        });
        flow.break_value().unwrap_or(Ok(()))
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
        let mut entry =
            self.unparsed(version)?.parse().map_err(self.journal.store.fault("read"))?;
        // In the story, it is the corrected entries that make a correction's changes.
        if self.journal.is_erratum(place) {
            entry.changes.clear();
        }
        Ok(entry)
    }

    fn unparsed(&mut self, version: &Version) -> Result<Unparsed> {
        let mut json = |extent| self.line(extent).map(<[u8]>::to_vec);
        let whole = json(&version.whole)?;
        Ok(Unparsed { whole, amendment: version.amendment.as_ref().map(json).transpose()? })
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
