//! Where a journal's bytes are: an append-only file, or memory for a scratch table.

use std::cell::Cell;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use same_file::Handle;

use crate::base::error::{Error, Result, error};
use crate::base::files::{self, unless_unsupported};

const NOT_APPLIED: &str = "the command was not applied";

pub enum Store {
    File(OpenFile),
    Memory(Vec<u8>),
}

pub struct OpenFile {
    handle: Handle,
    path: PathBuf,
    /// Why it could be opened only for reading.
    unwritable: Option<io::Error>,
    is_locked: Rc<Cell<bool>>,
}

/// A file's length, and when it was last written.
pub type Stamp = (u64, Option<SystemTime>);

/// Holds the journal against other processes until it is dropped.
pub struct Lock(Option<(File, Rc<Cell<bool>>)>);

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((file, is_locked)) = &self.0 {
            // Should this fail, the lock goes when the process does.
            let _ = file.unlock();
            is_locked.set(false);
        }
    }
}

impl OpenFile {
    fn open(path: &Path, create: bool) -> Result<Self> {
        // Not in append mode: Windows could then neither lock nor truncate it.
        let opened =
            OpenOptions::new().read(true).write(true).create(create).truncate(false).open(path);
        let failed = |fault: &io::Error| Error::file("open", path, fault);
        let (file, unwritable) = match opened {
            Ok(file) => (file, None),
            Err(fault) => (File::open(path).map_err(|_| failed(&fault))?, Some(fault)),
        };
        let handle = Handle::from_file(file).map_err(|fault| failed(&fault))?;
        Ok(Self { handle, path: path.into(), unwritable, is_locked: Rc::default() })
    }

    fn is_at_path(&self) -> bool {
        Handle::from_path(&self.path).is_ok_and(|there| there == self.handle)
    }

    /// Does nothing if this process has the lock already.
    fn lock(&self, take: fn(&File) -> io::Result<()>) -> io::Result<Lock> {
        if self.is_locked.get() {
            return Ok(Lock(None));
        }
        let file = self.handle.as_file().try_clone()?;
        unless_unsupported(take(&file))?;
        self.is_locked.set(true);
        Ok(Lock(Some((file, self.is_locked.clone()))))
    }

    /// On any failure the file is cut back, or the next entry would fuse with the fragment.
    /// A failed sync is never tried again.
    fn write(&self, end: u64, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.handle.as_file();
        (file.seek(SeekFrom::Start(end)))
            .and_then(|_| file.write_all(bytes))
            .and_then(|()| files::sync(file))
            .inspect_err(|_| drop(file.set_len(end)))
    }
}

impl Store {
    /// Makes the file if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        let is_new = !path.exists();
        let store = Self::File(OpenFile::open(path, true)?);
        if is_new {
            let mut folders = path.ancestors().skip(1).take(2);
            folders.try_for_each(files::sync_folder).map_err(store.fault("create"))?;
        }
        Ok(store)
    }

    pub fn existing(path: &Path) -> Result<Self> {
        OpenFile::open(path, false).map(Self::File)
    }

    fn file(&self) -> Option<&OpenFile> {
        match self {
            Self::File(file) => Some(file),
            Self::Memory(_) => None,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.file().map(|file| file.path.as_path())
    }

    pub fn is_read_only(&self) -> bool {
        self.file().is_some_and(|file| file.unwritable.is_some())
    }

    /// Whether the path leads to another file or to none, so that what is written would not
    /// be found again.
    pub fn has_moved(&self) -> bool {
        self.file().is_some_and(|file| !file.is_at_path())
    }

    /// Opens whatever is at the path now, and says whether that is another file. A read-only
    /// one is opened again too, since it may have been made writable.
    pub fn follow_path(&mut self) -> Result<bool> {
        let Self::File(file) = self else { return Ok(false) };
        let has_moved = !file.is_at_path();
        if !(has_moved || file.unwritable.is_some()) || !file.path.exists() {
            return Ok(false);
        }
        *file = OpenFile::open(&file.path, false)?;
        Ok(has_moved)
    }

    pub fn fault(&self, act: &'static str) -> impl Fn(io::Error) -> Error {
        move |fault| Error::file(act, self.path().unwrap_or(Path::new("the journal")), &fault)
    }

    pub fn lock(&self) -> Result<Lock> {
        let Some(file) = self.file() else { return Ok(Lock(None)) };
        // Network disks give the exclusive lock only to a writer.
        let take = if self.is_read_only() { File::lock_shared } else { File::lock };
        file.lock(take).map_err(self.fault("lock"))
    }

    pub fn stamp(&self) -> Result<Stamp> {
        match self {
            Self::File(file) => (file.handle.as_file().metadata())
                .map(|about| (about.len(), about.modified().ok()))
                .map_err(self.fault("read")),
            Self::Memory(bytes) => Ok((bytes.len() as u64, None)),
        }
    }

    pub fn len(&self) -> Result<u64> {
        Ok(self.stamp()?.0)
    }

    /// A reader of the bytes from `start` up to `end`.
    pub fn reader(&self, start: u64, end: u64) -> Box<dyn BufRead + '_> {
        let length = end.saturating_sub(start);
        match self {
            Self::File(file) => {
                let part = Part { file, at: start }.take(length);
                Box::new(BufReader::with_capacity(length.min(1 << 18) as usize, part))
            }
            Self::Memory(bytes) => {
                Box::new(bytes.get(start as usize..end as usize).unwrap_or_default())
            }
        }
    }

    pub fn read(&self, start: u64, end: u64) -> Result<Vec<u8>> {
        // `read_to_end` would feel its way with small reads, and take the lock for each.
        let mut reader = self.reader(start, end);
        let mut bytes = Vec::with_capacity(end.saturating_sub(start) as usize);
        while let block @ [_, ..] = reader.fill_buf().map_err(self.fault("read"))? {
            bytes.extend_from_slice(block);
            let length = block.len();
            reader.consume(length);
        }
        Ok(bytes)
    }

    /// Refuses unless the journal is at its path and of this length. Other programs take no
    /// notice of the lock.
    pub fn expect_in_place(&self, length: u64) -> Result<()> {
        let Some(path) = self.path() else { return Ok(()) };
        if !self.has_moved() && self.len()? == length {
            Ok(())
        } else if path.exists() {
            Err(error!("another program is changing {}", path.display())
                .hint("let it finish, then try again"))
        } else {
            Err(error!("{} has been deleted or moved", path.display())
                .hint("put it back and try again; or `export` what it held, and `open` a campaign"))
        }
    }

    /// Writes at the end and waits for the disk.
    pub fn append(&mut self, end: u64, bytes: &[u8]) -> Result<()> {
        let written = match self {
            Self::Memory(all) => {
                all.extend(bytes);
                Ok(())
            }
            Self::File(OpenFile { path, unwritable: Some(fault), .. }) if !is_barred(fault) => {
                Err(Error::file("write", path, fault))
            }
            Self::File(OpenFile { path, unwritable: Some(fault), .. }) => {
                Err(error!("{} is read-only: {fault}", path.display())
                    .hint("make it writable, or copy the campaign's folder and open the copy"))
            }
            Self::File(_) => self.expect_in_place(end).and_then(|()| {
                let written = self.file().map_or(Ok(()), |file| file.write(end, bytes));
                written.map_err(self.fault("write"))
            }),
        };
        written.map_err(|fault| fault.at(NOT_APPLIED))
    }

    /// Moves the last of `length` bytes, from `start` on, into a file of their own.
    pub fn set_aside(&self, start: u64, length: u64) -> Result<PathBuf> {
        let aside = self.write_beside("torn", self.reader(start, length))?;
        self.expect_in_place(length).inspect_err(|_| drop(fs::remove_file(&aside)))?;
        if let Some(file) = self.file().map(|file| file.handle.as_file()) {
            file.set_len(start).and_then(|()| files::sync(file)).map_err(self.fault("mend"))?;
        }
        Ok(aside)
    }

    /// Writes `journal.KIND-N`, with the first number that is free, and gives its path.
    pub fn write_beside(&self, kind: &str, mut contents: impl Read) -> Result<PathBuf> {
        let journal = self.path().unwrap_or(Path::new("journal"));
        let mut names = (1..).map(|number| journal.with_extension(format!("{kind}-{number}")));
        let path = names.find(|name| !name.exists()).unwrap_or_default();
        let saved = File::create_new(&path).and_then(|mut file| {
            // It may hold secrets, so it is as private as the journal, where the disk allows.
            if let Some(Ok(about)) = self.file().map(|own| own.handle.as_file().metadata()) {
                let _ = file.set_permissions(about.permissions());
            }
            io::copy(&mut contents, &mut file)
                .and_then(|_| files::sync(&file))
                .and_then(|()| path.parent().map_or(Ok(()), files::sync_folder))
                .inspect_err(|_| drop(fs::remove_file(&path)))
        });
        saved.map_err(|fault| Error::file("write", &path, &fault))?;
        Ok(path)
    }
}

/// Whether a file is read-only by its permissions or its disk, rather than for the moment.
fn is_barred(fault: &io::Error) -> bool {
    matches!(fault.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem)
}

/// Reads from a place of its own, so that two readers of one file do not disturb each other.
struct Part<'a> {
    file: &'a OpenFile,
    at: u64,
}

impl Read for Part<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        // On Windows a read fails while another process has the lock, so wait for it.
        let _lock = self.file.lock(File::lock_shared)?;
        let mut file = self.file.handle.as_file();
        file.seek(SeekFrom::Start(self.at))?;
        let read = file.read(into)?;
        self.at += read as u64;
        Ok(read)
    }
}
