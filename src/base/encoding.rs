//! Bytes to text. A code page cannot be told from a short file, so none is ever guessed.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::error::{Result, error};
use crate::base::text::{shorten, tidy};

/// Why some bytes are not text in an encoding.
#[derive(Debug, PartialEq, Eq)]
pub enum Unread {
    NotText,
    /// With the number of the first line that is affected, and that line as Windows-1252 has it.
    OtherEncoding(usize, String),
}

/// UTF-8, or UTF-16 with its mark, with `\n` for every line end.
pub fn decode(bytes: &[u8]) -> Result<String, Unread> {
    decode_as(bytes, UTF_8)
}

/// A byte-order mark overrules the encoding.
pub fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> Result<String, Unread> {
    let (text, _, has_errors) = encoding.decode(bytes);
    let text = with_plain_lines(&text).ok_or(Unread::NotText)?;
    if !has_errors {
        return Ok(text);
    }
    let affected =
        text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0);
    let western = with_plain_lines(&WINDOWS_1252.decode(bytes).0).unwrap_or_default();
    let line = tidy(western.lines().nth(affected).unwrap_or_default());
    Err(Unread::OtherEncoding(affected + 1, shorten(&line, 80).into()))
}

/// For the files in `tables/`, which are stored data, and so open as release 0.1.0 opened them.
pub fn decode_stored(bytes: &[u8]) -> Option<String> {
    let encoding = match bytes {
        [1..=0xff, 0, ..] => UTF_16LE,
        [0, 1..=0xff, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    with_plain_lines(&encoding.decode(bytes).0)
}

/// `None` if it is not text.
fn with_plain_lines(text: &str) -> Option<String> {
    // Old DOS programs end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The encoding that a user means by `windows-1250`, `1250`, `latin2` or `mac`.
pub fn named(word: &str) -> Result<&'static Encoding> {
    let label = word.to_ascii_lowercase().replace(['-', ' '], "");
    let label = if label == "macroman" { "mac" } else { word };
    let labelled = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    labelled(label).or_else(|| labelled(&format!("windows-{label}"))).ok_or_else(|| {
        error!("no encoding called {word}")
            .hint("try 1252 (Western), 1250 (Central European), 1251 (Cyrillic), mac or utf-8")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(order: fn(u16) -> [u8; 2], text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    }

    #[test]
    fn unicode_reads_alike_with_any_line_end() {
        for bytes in [
            "Grêle\nhail".into(),
            "\u{feff}Grêle\r\nhail".into(),
            utf16(u16::to_le_bytes, "\u{feff}Grêle\r\nhail"),
            utf16(u16::to_be_bytes, "\u{feff}Grêle\rhail"),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "Grêle\nhail");
        }
    }

    #[test]
    fn anything_else_is_refused_with_its_first_affected_line() {
        assert_eq!(decode(b"hail\r\nGr\xeale"), Err(Unread::OtherEncoding(2, "Grêle".into())));
        assert_eq!(decode(b"PK\x03\x04\x14\0\x06\x01workbook.xml"), Err(Unread::NotText));
    }

    #[test]
    fn a_stored_table_opens_as_it_did() {
        for bytes in [
            b"Gr\xeale".to_vec(),
            utf16(u16::to_le_bytes, "Grêle"),
            utf16(u16::to_be_bytes, "Grêle"),
        ] {
            assert_eq!(decode_stored(&bytes).unwrap(), "Grêle");
        }
    }
}
