//! CSV and TSV, with a spreadsheet's own habits.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::sheet::{check_columns, check_rows};
use super::{Line, cell};
use crate::base::error::{Result, error};
use crate::base::interrupt;

/// The least likely in ordinary text comes last, and so wins a tie.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
/// The start of a file is enough to tell its separator.
const SAMPLE_BYTES: usize = 1 << 17;
/// A spreadsheet may pad a row with empty cells, but has no more columns than this.
const MOST_CELLS: usize = 16_384;

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The separator that splits the most rows into one number of cells.
fn separator(text: &str) -> u8 {
    let text = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let agreement = |&separator: &u8| {
        let mut widths: BTreeMap<usize, usize> = BTreeMap::new();
        for record in reader(text, separator)
            .into_records()
            .take(200)
            .flatten()
            .filter(|record| record.len() > 1)
        {
            *widths.entry(record.len()).or_default() += 1;
        }
        widths.into_values().max().unwrap_or(0)
    };
    SEPARATORS
        .into_iter()
        .filter(|separator| agreement(separator) > 0)
        .max_by_key(agreement)
        .unwrap_or(b',')
}

/// The text less any first line like `sep=;`, and its separator.
fn body_and_separator(text: &str) -> (&str, u8) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let first = first.trim_matches([' ', '"']).to_ascii_lowercase();
    match first.strip_prefix("sep=").and_then(|rest| rest.bytes().next()).filter(u8::is_ascii) {
        Some(declared) => (rest, declared),
        None => (text, separator(text)),
    }
}

/// Drops the spaces that people type before a cell, as in `a, "b, c"`, which would hide its quotes.
/// Refuses a quote that is out of place, which would swallow the cells or the rows after it.
fn close_up(text: &str, separator: char) -> Result<String> {
    #[derive(Clone, Copy, PartialEq)]
    enum Place {
        Start,
        Bare,
        Quoted,
        AfterQuote,
    }
    let mut closed = String::with_capacity(text.len());
    let (mut place, mut row) = (Place::Start, 1);
    let mut cells = 0;
    for letter in text.chars() {
        if place != Place::Quoted && letter == '\n' {
            (row, cells) = (row + 1, 0);
        }
        cells += usize::from(place != Place::Quoted && letter == separator);
        if cells > MOST_CELLS {
            check_columns(cells)?;
        }
        place = match (place, letter) {
            (Place::Quoted, '"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::Start | Place::AfterQuote, '"') => Place::Quoted,
            _ if letter == separator || letter == '\n' => Place::Start,
            (Place::Start | Place::AfterQuote, ' ') => continue,
            (Place::AfterQuote, _) => {
                return Err(error!("row {row}: a double quote is out of place").hint(
                    "put quotes round a whole cell or not at all, and double any inside it",
                ));
            }
            _ => Place::Bare,
        };
        closed.push(letter);
    }
    if place == Place::Quoted {
        return Err(
            error!("row {row}: a double quote is never closed").hint("close it, or take it out")
        );
    }
    Ok(closed)
}

pub fn lines(text: &str) -> Result<Vec<Line>> {
    let (body, separator) = body_and_separator(text);
    let body = close_up(body, separator.into())?;
    let mut lines = Vec::new();
    let mut number = 0;
    for record in reader(&body, separator).into_records() {
        let record = record.map_err(|fault| error!("{fault}").hint("save it again as CSV"))?;
        // The reader skips blank lines, which a spreadsheet shows as rows.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        number += 1 + body.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        let width = record
            .iter()
            .positions(|cell| !cell.trim().is_empty())
            .last()
            .map_or(0, |last| last + 1);
        check_columns(width).map_err(|fault| fault.at(format!("row {number}")))?;
        let line = Line::new(number, record.iter().take(width).map(cell::plain).collect());
        if line.filled() > 0 {
            lines.push(line);
        }
        check_rows(lines.len())?;
        interrupt::check()?;
    }
    Ok(lines)
}
