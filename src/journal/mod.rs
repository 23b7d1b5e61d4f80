//! The journal: one line an entry, only ever appended, and all that the program stores.

mod amendment;
mod corrected;
mod entry;
mod histories;
mod index;
mod legacy;
mod recover;
mod store;
mod watch;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use amendment::Amendment;
pub use entry::{Aside, Entry, Sent, Understood};
pub use index::{Place, Standing};
pub use recover::Recovered;

use crate::base::error::{Error, Result, error};
use crate::base::name::quote;
use crate::engine::tables::{HandEdits, Texts};
use crate::model::{Changes, Id, Schema, State, StoredChanges};
use entry::{Line, examine};
use index::Index;
use store::{Stamp, Store};
use watch::{REMEMBERED_BYTES, Remembered};

pub const FILE_NAME: &str = "journal.jsonl";

/// Whether a path is a journal, by its name or by what is in it.
pub fn is_journal(path: &Path) -> bool {
    // With room for a byte-order mark.
    let mut start = [0; entry::OPENING.len() + 3];
    let is_read =
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    crate::base::files::extension(path) == "jsonl"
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
    /// How often the file has had to be read from its start again.
    rereadings: u32,
    remembered: Remembered,
    /// What was remembered before the file changed, until it is known to be safe.
    former: Remembered,
    /// There is no file at its path.
    is_gone: bool,
    /// The files made for entries that another program took out of the journal.
    pub kept: Vec<PathBuf>,
    /// What the referee should be told about the file.
    pub notices: Vec<String>,
    /// The page whose request is being carried out, which any entry is marked with.
    pub sender: Option<Sent>,
}

/// Lines that are not entries: a torn tail, unless an entry turns out to follow.
struct Debris {
    start: u64,
    line: usize,
    /// How many entries ended in them. A crash tears only one.
    entries: usize,
    has_conflict_mark: bool,
}

impl Debris {
    fn fault(&self) -> &'static str {
        match self.has_conflict_mark {
            true => "a merge has left two histories in it",
            false => "it is not a whole entry",
        }
    }
}

fn no_entry(number: u32) -> Error {
    error!("there is no entry {number}").hint("`journal` shows their numbers")
}

fn newer(path: &Path, format: u32) -> Error {
    error!(
        "{} is in format {format}, from a newer Tableside; this one reads format {}",
        path.display(),
        entry::FORMAT
    )
    .hint("it has been left as it is; upgrade to open it")
}

impl Journal {
    fn on(store: Store, schema: Rc<Schema>) -> Self {
        Self {
            store,
            index: Index::default(),
            state: State::new(schema),
            end: 0,
            lines: 0,
            is_open_ended: false,
            rereadings: 0,
            remembered: Remembered::default(),
            former: Remembered::default(),
            is_gone: false,
            kept: Vec::new(),
            notices: Vec::new(),
            sender: None,
        }
    }

    pub fn scratch(schema: Rc<Schema>) -> Self {
        Self::on(Store::Memory(Vec::new()), schema)
    }

    pub fn open(folder: &Path, schema: Rc<Schema>) -> Result<Self> {
        let mut journal = Self::on(Store::open(&folder.join(FILE_NAME))?, schema);
        journal.catch_up()?;
        journal.report_copies(folder);
        Ok(journal)
    }

    pub fn path(&self) -> Option<&Path> {
        self.store.path()
    }

    /// The number of the last entry.
    pub fn len(&self) -> u32 {
        self.index.len()
    }

    /// Differs whenever the entries may.
    pub fn revision(&self) -> (u32, u32) {
        (self.rereadings, self.len())
    }

    /// Refuses if there is no file at the journal's path.
    pub fn expect_saved(&self) -> Result<()> {
        if self.is_gone { self.store.expect_in_place(self.end) } else { Ok(()) }
    }

    /// Reads whatever another terminal has appended, or another program has changed.
    pub fn catch_up(&mut self) -> Result<()> {
        self.lock_and_read().map(drop)
    }

    fn forget(&mut self) {
        (self.index, self.end, self.lines, self.is_open_ended) = Default::default();
        self.state = State::new(self.state.schema.clone());
        self.rereadings += 1;
        let remembered = std::mem::take(&mut self.remembered);
        if self.former.is_empty() {
            self.former = remembered;
        }
    }

    fn remember(&mut self, lines: Vec<u8>, stamp: Option<Stamp>) {
        // No other program can change a scratch table.
        if self.path().is_some() {
            self.remembered.extend(lines, self.end, stamp);
        }
    }

    /// Notes where each entry is, then parses only the last version of each record.
    fn read_new(&mut self) -> Result<()> {
        let stamp @ (length, _) = self.store.stamp()?;
        let is_first_reading = self.end == 0;
        let remembered_from =
            if is_first_reading { length.saturating_sub(REMEMBERED_BYTES) } else { 0 };
        let mut last_lines = Vec::new();
        let mut reader = self.store.reader(self.end, length);
        let mut line = Vec::new();
        let mut latest: BTreeMap<Id, (usize, String)> = BTreeMap::new();
        let mut debris: Option<Debris> = None;
        let (mut at, mut number) = (self.end, self.lines - usize::from(self.is_open_ended));
        while reader.read_until(b'\n', &mut line).map_err(self.store.fault("read"))? > 0 {
            number += 1;
            match (examine(&line), &debris) {
                (Line::Newer(format), _) => {
                    return Err(newer(self.path().unwrap_or(Path::new(FILE_NAME)), format));
                }
                (Line::Whole(_), Some(debris)) => {
                    return Err(self.damaged(debris.line, debris.fault()));
                }
                (Line::Whole(outline), None) => {
                    if outline.entry != self.len() + 1 {
                        return Err(self.damaged(
                            number,
                            &format!("entry {} should come here", self.len() + 1),
                        ));
                    }
                    self.index.push(at, &line, &outline);
                    self.state.secret_entries.extend(outline.secret_entries());
                    latest.extend(
                        outline
                            .changes
                            .iter()
                            .map(|(id, record)| (*id, (number, record.get().into()))),
                    );
                }
                (Line::Broken, _) => {
                    let debris = debris.get_or_insert(Debris {
                        start: at,
                        line: number,
                        entries: 0,
                        has_conflict_mark: false,
                    });
                    debris.has_conflict_mark |= histories::is_conflict_mark(&line);
                    debris.entries += entry::endings(&line);
                }
                (Line::Blank, _) => {}
            }
            at += line.len() as u64;
            if debris.is_none() {
                (self.end, self.lines, self.is_open_ended) = (at, number, !line.ends_with(b"\n"));
                if at > remembered_from {
                    last_lines.extend(&line);
                }
            }
            line.clear();
        }
        drop(reader);
        self.remember(last_lines, Some(stamp));
        let parse = |(id, (line, json)): (Id, (usize, String))| {
            let record = self.state.schema.read(id, &json);
            Ok((id, record.map_err(|fault| self.damaged(line, &fault.to_string()))?))
        };
        let changes = latest.into_iter().map(parse).collect::<Result<Changes>>()?;
        self.state.apply(changes);
        match debris {
            Some(debris) if !self.is_torn_tail(&debris)? => {
                Err(self.damaged(debris.line, debris.fault()))
            }
            Some(_) if self.store.is_read_only() => {
                let notice = "The journal ends in a torn entry. All before it is whole.";
                self.notices.extend(is_first_reading.then(|| notice.into()));
                Ok(())
            }
            Some(debris) => self.mend(&debris, length),
            None => Ok(()),
        }
    }

    fn is_torn_tail(&self, debris: &Debris) -> Result<bool> {
        Ok(debris.entries <= 1 && (self.len() > 0 || self.begins_as_a_journal(debris.start)?))
    }

    fn mend(&mut self, debris: &Debris, length: u64) -> Result<()> {
        let aside = self.store.set_aside(debris.start, length)?;
        self.notices.push(format!(
            "The journal ended in a torn entry, which has been set aside in {}. All before it \
            is whole.",
            aside.display()
        ));
        Ok(())
    }

    fn begins_as_a_journal(&self, start: u64) -> Result<bool> {
        let bytes = self.store.read(start, start + entry::OPENING.len() as u64)?;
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

    /// Appends the entry that `make` gives, if any, holding the lock so that `make` sees the
    /// journal as it really ends. The entry is on disk when this returns.
    pub fn append<T>(
        &mut self,
        make: impl FnOnce(&Self) -> Result<(Option<Entry>, T)>,
    ) -> Result<T> {
        let _lock = self.lock_and_read()?;
        let (entry, extra) = make(self)?;
        let Some(mut entry) = entry else { return Ok(extra) };
        (entry.number, entry.sent) = (self.len() + 1, self.sender.clone());
        if let Some(edits) = entry.hand_edits.as_mut().filter(|edits| edits.has_mistake) {
            let last = self.hand_edits().last().map(|(_, last)| last.rules.clone());
            (edits.rules, edits.has_mistake) = (last.unwrap_or_default(), false);
        }
        entry.hand_edits.take_if(|edits| self.index.has_on_record(edits));
        entry.texts.retain(|sum, _| !self.index.texts.contains_key(sum));
        let changes = self.changes(&entry)?;
        let mut bytes = entry.encode();
        if self.is_open_ended {
            bytes.insert(0, b'\n');
        }
        let Line::Whole(outline) = examine(&bytes) else {
            return Err(error!("that entry could not be read back, so it was not written"));
        };
        self.store.append(self.end, &bytes)?;
        self.index.push(self.end, &bytes, &outline);
        self.state.secret_entries.extend(outline.secret_entries());
        self.state.apply(changes);
        (self.end, self.lines, self.is_open_ended) =
            (self.end + bytes.len() as u64, self.lines + 1, false);
        self.remember(bytes, self.store.stamp().ok());
        Ok(extra)
    }

    /// An entry as it was written, whatever has corrected it since.
    pub fn entry(&self, number: u32) -> Result<Entry> {
        self.cursor().as_written(number)
    }

    /// Every entry as it was written, oldest first, read as it is needed.
    pub fn entries(&self) -> impl Iterator<Item = Result<Entry>> {
        let mut cursor = self.cursor();
        (1..=self.len()).map(move |number| cursor.as_written(number))
    }

    /// The records that an entry wrote.
    pub fn changes(&self, entry: &Entry) -> Result<Changes> {
        self.read_changes(&entry.changes)
    }

    fn read_changes(&self, stored: &StoredChanges) -> Result<Changes> {
        self.state.schema.read_all(stored).map_err(|fault| self.store.fault("read")(fault.into()))
    }

    pub fn standing(&self, number: u32) -> Option<Standing> {
        self.index.standing(number)
    }

    /// The numbers of the entries of one standing, latest first.
    pub fn latest(&self, standing: Standing) -> impl Iterator<Item = u32> {
        (1..=self.len()).rev().filter(move |&number| self.standing(number) == Some(standing))
    }

    /// Whether an entry wrote a record.
    pub fn wrote(&self, number: u32, id: Id) -> bool {
        self.index.version_before(id, number.saturating_add(1)) == Some(number)
    }

    /// What the files in `tables/` held, from each entry at which that was new, oldest first.
    pub fn hand_edits(&self) -> &[(u32, HandEdits)] {
        &self.index.hand_edits
    }

    /// What they held when an entry was written.
    pub fn hand_edits_at(&self, number: u32) -> Option<&HandEdits> {
        let recorded = self.hand_edits();
        let (_, edits) =
            recorded[..recorded.partition_point(|(from, _)| *from <= number)].last()?;
        Some(edits)
    }

    /// The text of every chart and book that those files have held.
    pub fn texts(&self) -> &Texts {
        &self.index.texts
    }

    /// The entries that `redo` would restore, in turn.
    pub fn just_undone(&self) -> impl Iterator<Item = u32> {
        self.index.undone.iter().rev().copied()
    }

    /// The changes that take back the latest standing entries: each record that they wrote,
    /// as it was before them. No command needs an inverse of its own.
    pub fn reversal(&self, entries: &[Entry]) -> Result<StoredChanges> {
        let earliest = entries.iter().map(|entry| entry.number).min().unwrap_or(0);
        let ids: BTreeSet<Id> =
            entries.iter().flat_map(|entry| entry.changes.keys().copied()).collect();
        let mut sources: BTreeMap<Option<u32>, Vec<Id>> = BTreeMap::new();
        for id in ids {
            sources.entry(self.index.version_before(id, earliest)).or_default().push(id);
        }
        let (mut changes, mut cursor) = (StoredChanges::new(), self.cursor());
        for (source, ids) in sources {
            let mut then = source
                .map(|number| cursor.as_written(number))
                .transpose()?
                .map(|entry| entry.changes)
                .unwrap_or_default();
            changes.extend(ids.into_iter().map(|id| (id, then.remove(&id).unwrap_or_default())));
        }
        Ok(changes)
    }
}
