//! The zip files that workbooks and army lists are packed in.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use crate::base::error::{Error, Result, error};
use crate::base::text::{shorten, tidy};
use crate::base::{encoding, limits};

/// A zip file that is known to unpack within the limit.
pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04")
    }

    /// Unpacks every part to nowhere first, since the sizes that a file declares may be false.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        let mut room = limits::UNPACKED_BYTES;
        for index in 0..zip.len() {
            let part = zip.by_index(index).map_err(unreadable)?;
            let size = match part.size() {
                declared if declared > room => declared,
                _ => io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(unreadable)?,
            };
            room = room.checked_sub(size).ok_or_else(|| {
                error!("it unpacks to more than the limit of {} MiB", limits::UNPACKED_BYTES >> 20)
                    .hint("save only the sheets that you need")
            })?;
        }
        Ok(Self(zip))
    }

    /// The name of the first part whose name, in lower case, is as wanted.
    pub fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        self.0.file_names().flatten().find(|name| is_wanted(&name.to_lowercase())).map(Into::into)
    }

    pub fn text(&mut self, part: &str) -> Result<String> {
        let mut bytes = Vec::new();
        self.0.by_name(part).map_err(unreadable)?.read_to_end(&mut bytes).map_err(unreadable)?;
        encoding::decode(&bytes).map_err(|_| unreadable(format!("{part} is not Unicode text")))
    }
}

/// What a library has found wrong with a file.
pub fn unreadable(fault: impl ToString) -> Error {
    let fault = tidy(&fault.to_string());
    error!("it is damaged or locked ({})", shorten(&fault, 80))
        .hint("open it in the program that made it, and save it again with no password")
}
