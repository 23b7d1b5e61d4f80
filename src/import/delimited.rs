//! CSV and TSV, with a spreadsheet's own habits.

use std::collections::BTreeMap;

use super::{Line, MOST_COLUMNS, Sheet, markup};
use crate::error::{Result, error};
use crate::limits;
use crate::text::grouped;

/// The least likely in ordinary text comes last, and so wins a tie.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The separator that splits the most rows into one number of cells.
fn separator(text: &str) -> u8 {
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

/// `a, "b, c"`, as people type it: a quote counts only at the very start of a cell.
fn close_up(text: &str, separator: char) -> String {
    let mut closed = String::with_capacity(text.len());
    let mut is_quoted = false;
    for letter in text.chars() {
        let kept = closed.trim_end_matches(' ').len();
        let begins_cell = closed[..kept].ends_with([separator, '\n']) || kept == 0;
        if letter == '"' && !is_quoted && begins_cell {
            closed.truncate(kept);
        }
        if letter == '"' && (is_quoted || begins_cell || closed.ends_with('"')) {
            is_quoted ^= true;
        }
        // A long run of spaces is one space in the end, and would be slow to look back over.
        if letter != ' ' || !closed.ends_with("  ") {
            closed.push(letter);
        }
    }
    closed
}

pub fn sheet(text: &str) -> Result<Sheet> {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let declared = first
        .trim_matches([' ', '"'])
        .to_ascii_lowercase()
        .strip_prefix("sep=")
        .and_then(|rest| rest.bytes().next());
    let (body, separator) = declared
        .filter(u8::is_ascii)
        .map_or_else(|| (text, separator(text)), |declared| (rest, declared));
    let body = close_up(body, separator.into());

    let mut lines = Vec::new();
    let (mut counted, mut number) = (0, 1);
    for record in reader(&body, separator).into_records() {
        let record = record.map_err(|fault| error!("{fault}").hint("save it again as CSV"))?;
        // The reader's own count leaves out blank lines, which a spreadsheet shows as rows.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = body.len() - body[start..].trim_start_matches('\n').len();
        number += memchr::memchr_iter(b'\n', &body.as_bytes()[counted..start]).count();
        counted = start;
        let line = Line { number, cells: record.iter().take(MOST_COLUMNS).map(cell).collect() };
        if line.filled() > 0 {
            lines.push(line);
        }
        if lines.len() > limits::SHEET_ROWS {
            return Err(error!("it has more than {} rows", grouped(limits::SHEET_ROWS as u64))
                .hint("save only the table"));
        }
    }
    Ok(Sheet::new(None, lines))
}

/// Takes off what keeps a spreadsheet from reading a cell as a date or a formula.
fn cell(text: &str) -> String {
    let text = text.trim();
    let guarded = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let is_guarded = |rest: &&str| {
        rest.starts_with(['=', '+', '-', '@', '\'']) || crate::dice::Span::list(rest).is_ok()
    };
    markup::plain(guarded.or(text.strip_prefix('\'').filter(is_guarded)).unwrap_or(text))
}
