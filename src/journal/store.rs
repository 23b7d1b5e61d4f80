//! Where a journal's bytes are: an append-only file, or memory for a scratch table.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, error};

const NOT_APPLIED: &str = "the command was not applied";

pub enum Store {
    File { file: File, path: PathBuf },
    Memory(Vec<u8>),
}

/// Holds the journal against other processes until it is dropped.
pub struct Lock(Option<File>);

impl Drop for Lock {
    fn drop(&mut self) {
        // Should this fail, the lock goes when the process does.
        let _ = self.0.as_ref().map(File::unlock);
    }
}

/// Makes a folder's new files survive a power cut. Windows cannot, and does not need to.
fn sync_folder(folder: Option<&Path>) -> io::Result<()> {
    match folder.filter(|folder| cfg!(unix) && folder.is_dir()) {
        Some(folder) => File::open(folder)?.sync_all(),
        None => Ok(()),
    }
}

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        let is_new = !path.exists();
        // Not in append mode: Windows could then neither lock nor truncate it.
        let opened =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path);
        let file = (opened.or_else(|fault| File::open(path).map_err(|_| fault)))
            .map_err(|fault| Error::file("open", path, &fault))?;
        let store = Self::File { file, path: path.into() };
        if is_new {
            let mut folders = path.ancestors().skip(1).take(2);
            folders
                .try_for_each(|folder| sync_folder(Some(folder)))
                .map_err(store.fault("create"))?;
        }
        Ok(store)
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File { path, .. } => Some(path),
            Self::Memory(_) => None,
        }
    }

    /// Whether the file has lost its name, so that nothing written to it could be read again.
    pub fn is_deleted(&self) -> bool {
        match self {
            #[cfg(unix)]
            Self::File { file, .. } => {
                use std::os::unix::fs::MetadataExt;
                file.metadata().is_ok_and(|about| about.nlink() == 0)
            }
            _ => false,
        }
    }

    pub fn fault(&self, act: &'static str) -> impl Fn(io::Error) -> Error {
        move |fault| Error::file(act, self.path().unwrap_or(Path::new("the journal")), &fault)
    }

    pub fn lock(&self) -> Result<Lock> {
        let Self::File { file, .. } = self else { return Ok(Lock(None)) };
        let held = file.try_clone().and_then(|held| held.lock().map(|()| held));
        held.map(|held| Lock(Some(held))).map_err(self.fault("lock"))
    }

    pub fn len(&self) -> Result<u64> {
        match self {
            Self::File { file, .. } => {
                file.metadata().map(|about| about.len()).map_err(self.fault("read"))
            }
            Self::Memory(bytes) => Ok(bytes.len() as u64),
        }
    }

    /// A reader of the bytes from `start` up to `end`.
    pub fn reader(&self, start: u64, end: u64) -> Result<Box<dyn BufRead + '_>> {
        let length = end.saturating_sub(start);
        Ok(match self {
            Self::File { file, .. } => {
                let part = Part { file, at: start }.take(length);
                Box::new(BufReader::with_capacity(length.min(1 << 18) as usize, part))
            }
            Self::Memory(bytes) => {
                Box::new(bytes.get(start as usize..end as usize).unwrap_or_default())
            }
        })
    }

    /// Writes at the end and waits for the disk. On any failure the file is cut back, or the
    /// next entry would fuse with the fragment; a failed sync is never tried again.
    pub fn append(&mut self, end: u64, bytes: &[u8]) -> Result<()> {
        if let Some(path) = self.path().filter(|_| self.is_deleted()) {
            return Err(error!("{} has been deleted or replaced", path.display())
                .at(NOT_APPLIED)
                .hint(
                    "put it back and try again; or `export` what it held, and `open` a campaign",
                ));
        }
        let written = match self {
            Self::Memory(all) => all.write_all(bytes),
            Self::File { file, .. } => (file.seek(SeekFrom::Start(end)))
                .and_then(|_| file.write_all(bytes))
                .and_then(|()| file.sync_data())
                .inspect_err(|_| drop(file.set_len(end))),
        };
        written.map_err(self.fault("write")).map_err(|fault| fault.at(NOT_APPLIED))
    }

    /// Moves everything from `start` on into a file of its own, and gives that file's path.
    pub fn set_aside(&mut self, start: u64) -> Result<PathBuf> {
        let path = self.path().unwrap_or(Path::new("journal"));
        let names = (1..).map(|number| path.with_extension(format!("torn-{number}")));
        let aside = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
        let mut tail = self.reader(start, self.len()?)?;
        let saved = File::create_new(&aside).and_then(|mut file| {
            io::copy(&mut tail, &mut file)
                .and_then(|_| file.sync_all())
                .and_then(|()| sync_folder(aside.parent()))
                .inspect_err(|_| drop(fs::remove_file(&aside)))
        });
        saved.map_err(|fault| Error::file("write", &aside, &fault))?;
        if let Self::File { file, .. } = &*self {
            file.set_len(start).and_then(|()| file.sync_data()).map_err(self.fault("mend"))?;
        }
        Ok(aside)
    }
}

/// Reads from a place of its own, so that two readers of one file do not disturb each other.
struct Part<'a> {
    file: &'a File,
    at: u64,
}

impl Read for Part<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.at))?;
        let read = self.file.read(into)?;
        self.at += read as u64;
        Ok(read)
    }
}
