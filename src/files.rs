//! Reading and writing the files that people keep outside the journal.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result, error};
use crate::limits;

/// A path as typed, with a leading `~` for the home folder.
pub fn path(typed: &str) -> PathBuf {
    match (typed.strip_prefix("~/"), etcetera::home_dir()) {
        (Some(rest), Ok(home)) => home.join(rest),
        _ => typed.into(),
    }
}

/// A text file in whatever encoding it was saved, with `\n` for every line end.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|fault| Error::file("read", path, &fault))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(error!("{} is larger than the limit of 16 MiB", path.display())
            .hint("save only the sheet or table that you need"));
    }
    decode(&bytes).ok_or_else(|| {
        error!("{} is not a text file", path.display()).hint("in a spreadsheet, use Save As, CSV")
    })
}

pub fn decode(bytes: &[u8]) -> Option<String> {
    let zeros_from = |start| bytes.iter().skip(start).step_by(2).filter(|&&b| b == 0).count();
    let encoding = match Encoding::for_bom(bytes) {
        Some((marked, _)) => marked,
        // Without a mark, UTF-16 shows in the empty half of each Latin letter.
        None if zeros_from(1) > bytes.len() / 4 => UTF_16LE,
        None if zeros_from(0) > bytes.len() / 4 => UTF_16BE,
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        None => WINDOWS_1252,
    };
    let text = encoding.decode(bytes).0;
    // Old DOS programs end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Writes a whole file. One that is there already is replaced only if `replace`, and
/// only once its successor is complete.
pub fn write(path: &Path, text: &str, replace: bool) -> Result<()> {
    if !replace && path.symlink_metadata().is_ok() {
        return Err(error!("{} is there already", path.display())
            .hint("choose another name, or put `force` first to replace it"));
    }
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.part", std::process::id()));
    let written = File::create_new(&draft).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(&draft, path)
    });
    written.map_err(|fault| {
        let _ = fs::remove_file(&draft);
        Error::file("write", path, &fault)
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_reads_alike() {
        let utf16 = |order: fn(u16) -> [u8; 2], text: &str| -> Vec<u8> {
            text.encode_utf16().flat_map(order).collect()
        };
        for bytes in [
            "Grêle\nhail".into(),
            "\u{feff}Grêle\r\nhail".into(),
            b"Gr\xeale\rhail".to_vec(),
            utf16(u16::to_le_bytes, "\u{feff}Grêle\r\nhail"),
            utf16(u16::to_le_bytes, "Grêle\nhail"),
            utf16(u16::to_be_bytes, "Grêle\nhail"),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "Grêle\nhail");
        }
        assert_eq!(decode(b"PK\x03\x04\x14\0\x06\x01workbook.xml"), None);
    }
}
