//! Reading and writing the files that people keep outside the journal.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf, is_separator};

use crate::base::encoding;
use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::text::fold;

/// A path as typed, with a leading `~` for the home folder.
pub fn path(typed: &str) -> PathBuf {
    let in_home = typed.strip_prefix('~').and_then(|rest| rest.strip_prefix(is_separator));
    match (in_home, etcetera::home_dir()) {
        (Some(rest), Ok(home)) => home.join(rest),
        _ => typed.into(),
    }
}

/// Whether every platform can have a file or folder so called. Windows is the strictest.
pub fn is_portable_name(name: &str) -> bool {
    let folded = fold(name);
    let stem = folded.split('.').next().unwrap_or_default().trim_end();
    let is_device = matches!(stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || matches!(
            stem.as_bytes(),
            [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
    !(stem.is_empty()
        || is_device
        || name.ends_with('.')
        || name.contains([':', '*', '?', '"', '<', '>', '|']))
}

/// A file in the data folder, with `\n` for every line end.
pub fn read_stored(path: &Path) -> Result<String> {
    let not_text = || error!("{} is not a text file", path.display()).hint("save it as UTF-8 text");
    encoding::decode_stored(&read_bytes(path)?).ok_or_else(not_text)
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|fault| Error::file("read", path, &fault))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(error!("{} is larger than the limit of 16 MiB", path.display())
            .hint("save only the sheet or table that you need"));
    }
    Ok(bytes)
}

/// Writes a whole file. One that is there already is replaced only if `replace`, and
/// only once its successor is complete.
pub fn write(path: &Path, text: &str, replace: bool) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // Windows would take it for a device, or for a hidden part of another file.
    if cfg!(windows) && !is_portable_name(name.trim_start_matches('.')) {
        return Err(error!("\"{name}\" cannot be a file's name on Windows").hint(
            "use letters, figures, spaces and dashes, and no device's name like CON or AUX",
        ));
    }
    if !replace && path.symlink_metadata().is_ok() {
        return Err(error!("{} is there already", path.display())
            .hint("choose another name, or put `force` first to replace it"));
    }
    replace_whole(&link_target(path), text).map_err(|fault| Error::file("write", path, &fault))
}

/// Where a chain of symbolic links ends, whether or not there is a file there yet.
fn link_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    // A chain that goes round in a circle ends on a link, which is then refused.
    std::iter::successors(Some(path.into()), follow).take(40).last().unwrap_or_default()
}

fn replace_whole(path: &Path, text: &str) -> io::Result<()> {
    let old = path.symlink_metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let folder = path.parent().unwrap_or(path);
    // A temporary file's own mode would be too private for a new export.
    let mut draft =
        tempfile::Builder::new().suffix(".part").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only some users may give a file away, or to another group.
            let _ = fchown(draft.as_file(), None, Some(old.gid()));
            let _ = fchown(draft.as_file(), Some(old.uid()), None);
        }
        if draft.as_file().metadata()?.permissions() != old.permissions() {
            unless_unsupported(draft.as_file().set_permissions(old.permissions()))?;
        }
    }
    draft.as_file_mut().write_all(text.as_bytes())?;
    sync(draft.as_file())?;
    draft.persist(path)?;
    Ok(())
}

fn is_unsupported(fault: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = {
        use nix::libc::{EINVAL, ENOLCK, ENOTSUP, ENOTTY};
        [EINVAL, ENOLCK, ENOTSUP, ENOTTY]
    };
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    let codes = [1, 50];
    fault.kind() == io::ErrorKind::Unsupported
        || fault.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Some network and virtual disks can neither sync nor lock, and must still be usable.
pub fn unless_unsupported(done: io::Result<()>) -> io::Result<()> {
    done.or_else(|fault| if is_unsupported(&fault) { Ok(()) } else { Err(fault) })
}

/// Waits until a file is on the disk, as far as the disk can say.
pub fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_data();
    // On macOS that asks for more than a network disk can do, where a plain sync works.
    #[cfg(unix)]
    let synced = synced.or_else(|fault| match is_unsupported(&fault) {
        true => Ok(nix::unistd::fsync(file)?),
        false => Err(fault),
    });
    unless_unsupported(synced)
}

/// Makes a folder's new files survive a power cut. Windows cannot, and does not need to.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder) {
        Ok(folder) if cfg!(unix) => unless_unsupported(folder.sync_all()),
        _ => Ok(()),
    }
}

/// Whether a sync service has named a file as the loser of a conflict.
pub fn is_conflicted_copy(path: &Path) -> bool {
    let name = stem(path).to_lowercase();
    ["conflicted copy", ".sync-conflict-", "_conflict-", "(case conflict"]
        .iter()
        .any(|mark| name.contains(mark))
}

/// The files in a folder, in order; none if it cannot be read.
pub fn in_folder(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|file| file.path());
    let mut files: Vec<PathBuf> = paths.filter(|path| path.is_file()).collect();
    files.sort();
    files
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|fault| Error::file("make the folder", path, &fault))
}

/// The extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Replaces a whole file with one that only its owner can read.
pub fn write_private(path: &Path, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        // That is how a temporary file is made.
        let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        draft.write_all(text.as_bytes())?;
        sync(draft.as_file())?;
        Ok(draft.persist(path).map(drop)?)
    };
    write().map_err(|fault| Error::file("write", path, &fault))
}
