//! Noticing what other programs do to a journal. Sync services, version control and editors
//! overwrite it, rename it and copy it, and take no notice of its lock.

use std::collections::HashSet;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use super::entry::trimmed;
use super::store::{Lock, Stamp, Store};
use super::{Entry, Journal};
use crate::base::error::Result;
use crate::base::files;
use crate::base::name::quote;
use crate::base::text::{count, join, shorten, tidy};

/// How much of a journal's end is remembered on opening it: some ten thousand entries.
pub const REMEMBERED_BYTES: u64 = 4 << 20;
/// How much of that is compared even when the file's length and time are as they were.
const ALWAYS_COMPARED: usize = 16 << 10;
/// How many missing entries are named.
const NAMED: usize = 8;

/// The journal's last lines, as this process read or wrote them.
#[derive(Default)]
pub struct Remembered {
    start: u64,
    bytes: Vec<u8>,
    /// The file's stamp when it was last known to hold them.
    stamp: Option<Stamp>,
}

impl Remembered {
    /// Adds lines that end at `end`.
    pub fn extend(&mut self, lines: Vec<u8>, end: u64, stamp: Option<Stamp>) {
        // The first lines come to megabytes, which are not worth holding twice.
        match self.is_empty() {
            true => self.bytes = lines,
            false => self.bytes.extend(lines),
        }
        (self.start, self.stamp) = (end - self.bytes.len() as u64, stamp);
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.split(|&byte| byte == b'\n').map(trimmed).filter(|line| !line.is_empty())
    }

    fn is_in_place(&self, store: &Store) -> Result<bool> {
        let from = match self.stamp == Some(store.stamp()?) {
            true => self.bytes.len().saturating_sub(ALWAYS_COMPARED),
            false => 0,
        };
        let end = self.start + self.bytes.len() as u64;
        Ok(store.read(self.start + from as u64, end)? == self.bytes[from..])
    }

    /// The entries that are now nowhere in the file.
    fn missing_from(&self, store: &Store) -> Result<Vec<Entry>> {
        let mut missing: HashSet<&[u8]> = self.lines().collect();
        for line in store.reader(0, store.len()?).split(b'\n') {
            missing.remove(trimmed(&line.map_err(store.fault("read"))?));
        }
        let lines = self.lines().filter(|line| missing.contains(line));
        Ok(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    /// Writes the journal as it was into a file beside it.
    fn keep(&self, store: &Store) -> Result<PathBuf> {
        // What came before these lines is in the file still, if the first of them is.
        let first = self.bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_shared = store.read(self.start, self.start + first.len() as u64)? == first;
        let earlier = store.reader(0, if is_shared { self.start } else { 0 });
        store.write_beside("kept", earlier.chain(self.bytes.as_slice()))
    }
}

impl Journal {
    /// Locks the file that is at the journal's path now, and reads what is new in it.
    pub fn lock_and_read(&mut self) -> Result<Lock> {
        let is_replaced = self.store.follow_path()?;
        if is_replaced {
            self.start_afresh();
        }
        let lock = self.store.lock()?;
        if self.path().is_some_and(|path| !path.exists()) {
            self.report_gone();
            return Ok(lock);
        }
        self.is_gone = false;
        if !self.remembered.is_in_place(&self.store)? {
            self.start_afresh();
        }
        self.keep_missing()?;
        // Half an index is no use; forgetting it makes every later command meet the same fault.
        self.read_new().inspect_err(|_| self.forget())?;
        self.former = Remembered::default();
        Ok(lock)
    }

    fn start_afresh(&mut self) {
        self.forget();
        self.notices.push("Another program has changed the journal, so it is read afresh.".into());
    }

    /// The file may come back, so what it held can still be read.
    fn report_gone(&mut self) {
        if std::mem::replace(&mut self.is_gone, true) {
            return;
        }
        let mut notice = "The journal has been deleted or moved, and takes no entries.".to_owned();
        let held = if self.remembered.is_empty() { &self.former } else { &self.remembered };
        // This fails if the whole folder has gone, and the journal with it.
        if let Some(Ok(kept)) = (!held.is_empty()).then(|| held.keep(&self.store)) {
            notice += &format!(" {}", way_back(&kept));
        }
        self.notices.push(notice);
    }

    fn keep_missing(&mut self) -> Result<()> {
        if self.former.is_empty() {
            return Ok(());
        }
        let missing = self.former.missing_from(&self.store)?;
        if missing.is_empty() {
            return Ok(());
        }
        let lost = format!("The journal no longer has {}", count(missing.len(), "entry"));
        let kept = self.former.keep(&self.store).map_err(|fault| fault.at(&lost))?;
        let name = |entry: &Entry| match entry.secret {
            true => format!("  {}: a secret entry", entry.number),
            false => format!("  {}: {}", entry.number, shorten(&tidy(&entry.line), 60)),
        };
        let more = missing.len().saturating_sub(NAMED);
        let earlier = (more > 0).then(|| format!("  {more} earlier, and then"));
        let names = join(earlier.into_iter().chain(missing[more..].iter().map(name)), "\n");
        self.notices.push(format!("{lost} that it had here:\n{names}\n{}", way_back(&kept)));
        self.kept.push(kept);
        self.former = Remembered::default();
        Ok(())
    }

    /// Names each file beside the journal that a sync service may have made of a rival version.
    pub(super) fn report_copies(&mut self, folder: &Path) {
        let is_copy = |path: &PathBuf| {
            let stem = files::stem(path).to_lowercase();
            let is_namesake = stem.starts_with("journal") && Some(path.as_path()) != self.path();
            // Some services add only a number or a computer's name, as people do for a backup.
            is_namesake
                && (files::is_conflicted_copy(path)
                    || files::extension(path) == "jsonl" && !self.continues(path))
        };
        let notice = |path: PathBuf| {
            format!(
                "There is a conflicted copy of the journal, which has not been read. \
                `recover {}` makes a campaign of it; then move it away.",
                quote(&path.to_string_lossy())
            )
        };
        let notices: Vec<String> =
            files::in_folder(folder).into_iter().filter(is_copy).map(notice).collect();
        self.notices.extend(notices);
    }

    /// Whether the journal ends, or once ended, as another file does.
    fn continues(&self, path: &Path) -> bool {
        let compare = |other: Store| -> Result<bool> {
            let end = other.len()?;
            let start = end.saturating_sub(REMEMBERED_BYTES);
            Ok(other.read(start, end)? == self.store.read(start, end)?)
        };
        Store::existing(path).and_then(compare).unwrap_or(false)
    }
}

fn way_back(kept: &Path) -> String {
    let path = quote(&kept.to_string_lossy());
    format!("It has been kept as it was, and `recover {path}` makes a campaign of that.")
}
