//! The journal: one line an entry, only ever appended, and all that the program stores.

mod entry;
mod index;
mod recover;
mod store;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

pub use entry::{Aside, Entry, Weight};
pub use index::Standing;

use crate::campaign::{Changes, Id, Record, State};
use crate::error::{Error, Result, error};
use crate::grammar::quote;
use entry::{Line, examine};
use index::Index;
use store::Store;

pub const FILE_NAME: &str = "journal.jsonl";

/// Whether a path is a journal, by its name or by what is in it.
pub fn is_journal(path: &Path) -> bool {
    // With room for a byte-order mark.
    let mut start = [0; entry::OPENING.len() + 3];
    let is_read =
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    crate::files::extension(path) == "jsonl"
        || (is_read && entry::trimmed(&start).starts_with(entry::OPENING))
}

pub struct Journal {
    store: Store,
    index: Index,
    pub state: State,
    /// How much has been read, in bytes and in lines.
    end: u64,
    lines: usize,
    /// The last line lacks its line end.
    is_open_ended: bool,
    /// What the referee should be told about the file.
    pub notices: Vec<String>,
}

/// Lines that are not entries: a torn tail, unless an entry turns out to follow.
struct Debris {
    start: u64,
    line: usize,
    /// How many entries ended in them. A crash tears only one.
    entries: usize,
}

impl Journal {
    fn on(store: Store) -> Self {
        let (index, state) = Default::default();
        Self { store, index, state, end: 0, lines: 0, is_open_ended: false, notices: Vec::new() }
    }

    pub fn scratch() -> Self {
        Self::on(Store::Memory(Vec::new()))
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let mut journal = Self::on(Store::open(&folder.join(FILE_NAME))?);
        journal.catch_up()?;
        Ok(journal)
    }

    pub fn path(&self) -> Option<&Path> {
        self.store.path()
    }

    /// The number of the last entry.
    pub fn len(&self) -> u32 {
        self.index.len()
    }

    /// Reads whatever another terminal has appended.
    pub fn catch_up(&mut self) -> Result<()> {
        self.follow_replacement()?;
        if self.store.len()? == self.end {
            return Ok(());
        }
        let _lock = self.store.lock()?;
        self.read_new()
    }

    /// Editors and folder-syncing programs save by putting a new file in the old one's place.
    fn follow_replacement(&mut self) -> Result<()> {
        if let Some(path) = self.path().filter(|path| self.store.is_deleted() && path.exists()) {
            self.store = Store::open(path)?;
            self.forget();
        }
        Ok(())
    }

    fn read_new(&mut self) -> Result<()> {
        let read = self.store.len().and_then(|length| {
            if length < self.end {
                self.forget();
            }
            self.read_to(length)
        });
        // Half an index is no use; forgetting it makes every later command meet the same fault.
        read.inspect_err(|_| self.forget())
    }

    fn forget(&mut self) {
        (self.index, self.state, self.end, self.lines, self.is_open_ended) = Default::default();
    }

    /// Notes where each entry is, then parses only the last version of each record.
    fn read_to(&mut self, length: u64) -> Result<()> {
        let mut reader = self.store.reader(self.end, length)?;
        let mut line = Vec::new();
        let mut latest: BTreeMap<Id, (usize, String)> = BTreeMap::new();
        let mut debris: Option<Debris> = None;
        let (mut at, mut number) = (self.end, self.lines - usize::from(self.is_open_ended));
        while reader.read_until(b'\n', &mut line).map_err(self.store.fault("read"))? > 0 {
            number += 1;
            match (examine(&line), &debris) {
                (Line::Newer(format), _) => return Err(self.newer(format)),
                (Line::Whole(_), Some(debris)) => {
                    return Err(self.damaged(debris.line, "it is not a whole entry"));
                }
                (Line::Whole(outline), None) => {
                    if outline.entry != self.len() + 1 {
                        return Err(self.damaged(
                            number,
                            &format!("entry {} should come here", self.len() + 1),
                        ));
                    }
                    self.index.push(
                        at,
                        &outline.undoes,
                        outline.redoes,
                        outline.changes.keys().copied(),
                    );
                    self.state.secret_entries.extend(
                        (outline.secret || outline.asides.is_some()).then_some(outline.entry),
                    );
                    latest.extend(
                        outline
                            .changes
                            .iter()
                            .map(|(id, record)| (*id, (number, record.get().into()))),
                    );
                }
                (Line::Broken, _) => {
                    let debris =
                        debris.get_or_insert(Debris { start: at, line: number, entries: 0 });
                    debris.entries += entry::endings(&line);
                }
                (Line::Blank, _) => {}
            }
            at += line.len() as u64;
            if debris.is_none() {
                (self.end, self.lines, self.is_open_ended) = (at, number, !line.ends_with(b"\n"));
            }
            line.clear();
        }
        drop(reader);
        let parse = |(id, (line, json)): (Id, (usize, String))| {
            let record: Option<Record> = serde_json::from_str(&json)
                .map_err(|fault| self.damaged(line, &fault.to_string()))?;
            Ok((id, record.map(Into::into)))
        };
        let changes = latest.into_iter().map(parse).collect::<Result<Changes>>()?;
        self.state.apply(changes);
        debris.map_or(Ok(()), |debris| self.mend(&debris))
    }

    fn mend(&mut self, debris: &Debris) -> Result<()> {
        if debris.entries > 1 || (self.len() == 0 && !self.begins_as_a_journal(debris.start)?) {
            return Err(self.damaged(debris.line, "it is not a whole entry"));
        }
        let aside = self.store.set_aside(debris.start)?;
        self.notices.push(format!(
            "The journal ended in a torn entry, which has been set aside in {}. All before it \
            is whole.",
            aside.display()
        ));
        Ok(())
    }

    fn begins_as_a_journal(&self, start: u64) -> Result<bool> {
        let mut reader = self.store.reader(start, start + entry::OPENING.len() as u64)?;
        let bytes = reader.fill_buf().map_err(self.store.fault("read"))?;
        Ok(bytes.iter().zip(entry::OPENING).all(|(byte, expected)| byte == expected || *byte == 0))
    }

    fn damaged(&self, line: usize, how: &str) -> Error {
        let path = self.path().unwrap_or(Path::new(FILE_NAME));
        let folder = quote(&path.parent().unwrap_or(path).to_string_lossy());
        error!("{} is damaged at line {line}: {how}", path.display()).hint(format!(
            "it has been left as it is; `tableside recover {folder}` copies all that can be \
            read into a new campaign"
        ))
    }

    fn newer(&self, format: u32) -> Error {
        let path = self.path().unwrap_or(Path::new(FILE_NAME)).display();
        error!(
            "{path} is in format {format}, from a newer Tableside; this one reads format {}",
            entry::FORMAT
        )
        .hint("it has been left as it is; upgrade to open it")
    }

    /// Appends the entry that `make` gives, if any, holding the lock so that `make` sees the
    /// journal as it really ends. The entry is on disk when this returns.
    pub fn append<T>(
        &mut self,
        make: impl FnOnce(&Self) -> Result<(Option<Entry>, T)>,
    ) -> Result<T> {
        let _lock = self.store.lock()?;
        self.read_new()?;
        let (entry, extra) = make(self)?;
        let Some(mut entry) = entry else { return Ok(extra) };
        entry.number = self.len() + 1;
        let mut bytes = entry.encode();
        if self.is_open_ended {
            bytes.insert(0, b'\n');
        }
        self.store.append(self.end, &bytes)?;
        self.index.push(self.end, &entry.undoes, entry.redoes, entry.changes.keys().copied());
        self.state
            .secret_entries
            .extend((entry.secret || !entry.asides.is_empty()).then_some(entry.number));
        self.state.apply(entry.changes);
        (self.end, self.lines, self.is_open_ended) =
            (self.end + bytes.len() as u64, self.lines + 1, false);
        Ok(extra)
    }

    pub fn entry(&self, number: u32) -> Result<Entry> {
        let entry = self.entries_from(number, number)?.next();
        entry.unwrap_or_else(|| {
            Err(error!("there is no entry {number}").hint("`journal` shows their numbers"))
        })
    }

    /// Every entry, oldest first, read as it is needed.
    pub fn entries(&self) -> Result<impl Iterator<Item = Result<Entry>>> {
        self.entries_from(1, self.len())
    }

    fn entries_from(&self, first: u32, last: u32) -> Result<impl Iterator<Item = Result<Entry>>> {
        let start = |number| self.index.start(number).unwrap_or(self.end);
        let lines = self.store.reader(start(first), start(last.saturating_add(1)))?.split(b'\n');
        Ok(lines.filter_map(|line| match line.as_deref().map(entry::trimmed) {
            Ok([]) => None,
            Ok(line) => Some(
                serde_json::from_slice(line)
                    .map_err(|fault| self.store.fault("read")(fault.into())),
            ),
            Err(_) => line.err().map(|fault| Err(self.store.fault("read")(fault))),
        }))
    }

    pub fn standing(&self, number: u32) -> Option<Standing> {
        self.index.standing(number)
    }

    /// The numbers of the entries of one standing, latest first.
    pub fn latest(&self, standing: Standing) -> impl Iterator<Item = u32> {
        (1..=self.len()).rev().filter(move |&number| self.standing(number) == Some(standing))
    }

    /// The entry that `redo` would restore.
    pub fn just_undone(&self) -> Option<u32> {
        self.index.undone.last().copied()
    }

    /// The changes that take back the latest standing entries: each record that they wrote,
    /// as it was before them. No command needs an inverse of its own.
    pub fn reversal(&self, entries: &[Entry]) -> Result<Changes> {
        let earliest = entries.iter().map(|entry| entry.number).min().unwrap_or(0);
        let ids: BTreeSet<Id> =
            entries.iter().flat_map(|entry| entry.changes.keys().copied()).collect();
        let mut sources: BTreeMap<Option<u32>, Vec<Id>> = BTreeMap::new();
        for id in ids {
            sources.entry(self.index.version_before(id, earliest)).or_default().push(id);
        }
        let mut changes = Changes::new();
        for (source, ids) in sources {
            let mut then = source
                .map(|number| self.entry(number))
                .transpose()?
                .map(|entry| entry.changes)
                .unwrap_or_default();
            changes.extend(ids.into_iter().map(|id| (id, then.remove(&id).flatten())));
        }
        Ok(changes)
    }
}
