//! Copying a journal, or what can be read of a damaged one.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::entry::{Line, OPENING, examine, trimmed};
use super::{Entry, FILE_NAME, Journal, Weight};
use crate::error::{Error, Result, error};

pub struct Recovered {
    pub kept: u32,
    /// The numbers of the entries that are missing.
    pub lost: Vec<u32>,
}

impl Journal {
    /// Fills this journal, which is empty, from the one in `folder`, which is only read.
    /// A note stands in for each lost entry, so that numbers and undos keep their meaning.
    pub fn recover(&mut self, folder: &Path) -> Result<Recovered> {
        let path = folder.join(FILE_NAME);
        let unreadable = |fault| Error::file("read", &path, &fault);
        let mut recovered = Recovered { kept: 0, lost: Vec::new() };
        let mut copy = Vec::new();
        let mut next = 1;
        for line in BufReader::new(File::open(&path).map_err(unreadable)?).split(b'\n') {
            let line = line.map_err(unreadable)?;
            // Damage to a line end leaves whole entries fused with their neighbours.
            for start in memchr::memmem::find_iter(&line, OPENING) {
                let json = serde_json::Deserializer::from_slice(&line[start..]);
                let mut values = json.into_iter::<serde::de::IgnoredAny>();
                values.next();
                let piece = trimmed(&line[start..start + values.byte_offset()]);
                let entry: Entry = match (examine(piece), serde_json::from_slice(piece)) {
                    (Line::Newer(format), _) => return Err(self.newer(format)),
                    (Line::Whole(outline), Ok(entry)) if outline.entry >= next => entry,
                    _ => continue,
                };
                for number in next..entry.number {
                    let mut gap = Entry::new(
                        entry.at,
                        entry.date,
                        "recover",
                        "An entry was lost here.".into(),
                    );
                    (gap.number, gap.weight) = (number, Weight::Note);
                    copy.extend(gap.encode());
                    recovered.lost.push(number);
                }
                copy.extend(entry.encode());
                recovered.kept += 1;
                next = entry.number.saturating_add(1);
            }
        }
        self.store.append(0, &copy)?;
        self.catch_up()?;
        Ok(recovered)
    }

    /// Writes this journal into a new folder all at once.
    pub fn save_as(&self, folder: &Path) -> Result<Self> {
        self.copied_to(Self::open(folder)?).inspect_err(|_| {
            // An empty journal left behind would hold the name against another try.
            let path = folder.join(FILE_NAME);
            if path.metadata().is_ok_and(|about| about.len() == 0) {
                let _ = fs::remove_file(path).and_then(|()| fs::remove_dir(folder));
            }
        })
    }

    #[cfg(test)]
    pub fn in_memory(&self) -> Result<Self> {
        self.copied_to(Self::scratch())
    }

    fn copied_to(&self, mut saved: Self) -> Result<Self> {
        let mut bytes = Vec::new();
        self.store
            .reader(0, self.end)?
            .read_to_end(&mut bytes)
            .map_err(self.store.fault("read"))?;
        let lock = saved.store.lock()?;
        if saved.store.len()? > 0 {
            return Err(error!("another terminal has just started a campaign of that name")
                .hint("choose another name"));
        }
        saved.store.append(0, &bytes)?;
        drop(lock);
        saved.catch_up()?;
        Ok(saved)
    }
}
