//! Working out which way up a sheet is, and which of its cells are ranges.

use super::{Line, Sheet};
use crate::campaign::calendar::Month;
use crate::dice::Span;
use crate::dice::notation::{Roll, looks_like_dice};
use crate::text::{fold, keyword};

const ROLL_WORDS: [&str; 10] =
    ["roll", "die", "dice", "throw", "score", "range", "total", "%", "die-roll", "dice-roll"];
const FROM_WORDS: [&str; 6] = ["from", "min", "low", "minimum", "start", "lower"];
const TO_WORDS: [&str; 6] = ["to", "max", "high", "maximum", "end", "upper"];

/// The dice that a header names: `2d6`, `Roll (d100)`, `D6 roll`. Of `d6/d12`, the rows must tell.
pub fn dice_of(header: &str) -> Option<Roll> {
    let is_choice = header.split('/').filter(|part| looks_like_dice(part.trim())).count() > 1;
    let words = header.split([' ', '(', ')', '[', ']', ':']).filter(|word| looks_like_dice(word));
    let whole = looks_like_dice(header).then(|| header.parse().ok()).flatten();
    whole.or_else(|| words.into_iter().find_map(|word| word.parse().ok())).filter(|_| !is_choice)
}

/// Whether a header is that of a column of throws. `Effect (lasts 1d10 minutes)` is not.
pub fn heads_ranges(header: &str) -> bool {
    let is_rolling =
        |word: &str| looks_like_dice(word) || ROLL_WORDS.contains(&fold(word).as_str());
    let mut words = header
        .split([' ', '(', ')', ':'])
        .filter(|word| word.contains(|c: char| c.is_alphabetic() || c == '%'))
        .peekable();
    words.peek().is_some()
        && words.all(|word| is_rolling(word) || ["on", "result"].contains(&fold(word).as_str()))
        && header.split([' ', '(', ')', ':']).any(is_rolling)
}

/// What a spreadsheet makes of `1-3`: `01-Mar`, `3 Jan`, `1/3/2026`, `2026-03-01`, `46082`.
pub fn looks_like_date(cell: &str) -> bool {
    let parts: Vec<&str> =
        cell.split(['-', '/', '.', ' ', ':']).filter(|part| !part.is_empty()).collect();
    let numbers = parts.iter().filter(|part| part.parse::<u32>().is_ok()).count();
    let is_month = |part: &&str| {
        Month::named(part).is_some()
            || ["mrz", "mai", "okt", "dez", "janv", "fevr", "mars", "avr", "juin"]
                .contains(&fold(part).as_str())
    };
    match parts.len() {
        1 => cell.parse::<u32>().is_ok_and(|serial| (36_000..60_000).contains(&serial)),
        2 if numbers == 2 => cell.contains('/'),
        2 | 3 if parts.iter().any(is_month) => numbers + 1 == parts.len(),
        length => numbers == length && length > 2 && Span::list(cell).is_err(),
    }
}

pub fn is_range(cell: &str) -> bool {
    cell.len() < 60 && (Span::list(cell).is_ok() || looks_like_date(cell))
}

/// Parts a spreadsheet where a new header begins another table beneath the first.
pub fn split(sheet: Sheet) -> Vec<Sheet> {
    let mut tables: Vec<Vec<Line>> = vec![Vec::new()];
    let mut has_rows = false;
    for line in sheet.lines {
        let has_range = line.cells.iter().any(|cell| is_range(cell));
        let is_header = !has_range
            && line.filled() > 1
            && line
                .cells
                .iter()
                .find(|cell| !cell.is_empty())
                .is_some_and(|cell| heads_ranges(cell));
        // A header repeated at the top of a printed page does not begin anything.
        let repeats = |table: &Vec<Line>| {
            table.last().is_some_and(|last| last.filled() > 1)
                && table.iter().any(|earlier| earlier.cells == line.cells)
        };
        if is_header
            && has_rows
            && tables.last().is_some_and(repeats)
            && line.number
                == tables.last().and_then(|table| table.last()).map_or(0, |last| last.number + 1)
        {
            continue;
        } else if is_header && has_rows {
            let title = tables.last_mut().and_then(|table| table.pop_if(|last| last.filled() == 1));
            tables.push(title.into_iter().collect());
            has_rows = false;
        }
        has_rows |= has_range;
        tables.last_mut().into_iter().for_each(|table| table.push(line.clone()));
    }
    let is_alone = tables.len() == 1;
    let title = |lines: &[Line]| {
        lines
            .first()
            .filter(|first| first.filled() == 1 && !is_alone)
            .map(|first| first.cells.concat())
    };
    tables.into_iter().map(|lines| Sheet::new(title(&lines), lines)).collect()
}

impl Sheet {
    /// Rows for columns, less any title. Each new row is numbered by the column it was.
    pub(super) fn turned(&self) -> Self {
        let lines: Vec<&Line> =
            self.lines.iter().filter(|line| line.filled() > 1).take(super::MOST_COLUMNS).collect();
        let column = |at: usize| Line {
            number: at + 1,
            cells: lines.iter().map(|line| line.cell(at).into()).collect(),
        };
        Self::new(self.title.clone(), (0..self.width()).map(column).collect())
    }

    /// The most ranges in one column that each begin after the last one ends.
    pub(super) fn longest_climb(&self) -> usize {
        let climb = |column: usize| {
            let spans: Vec<Span> = self
                .lines
                .iter()
                .filter_map(|line| Span::list(line.cell(column)).ok()?.first().copied())
                .collect();
            usize::from(!spans.is_empty())
                + spans.windows(2).filter(|pair| pair[1].low > pair[0].high).count()
        };
        (0..self.width()).map(climb).max().unwrap_or(0)
    }
}

/// Where one column of a chart gets its cells.
pub struct Strand {
    pub name: String,
    pub from: usize,
    /// The column of the ranges' upper ends, if they have their own.
    pub to: Option<usize>,
    pub result: usize,
}

pub struct Layout<'a> {
    pub header: Option<&'a Line>,
    pub body: Vec<&'a Line>,
    /// Strands of one name are one column, printed in several blocks side by side.
    pub strands: Vec<Strand>,
}

impl<'a> Layout<'a> {
    pub fn of(sheet: &'a Sheet) -> Option<Self> {
        let has_range = |line: &Line| line.cells.iter().any(|cell| is_range(cell));
        let first = sheet.lines.iter().position(|line| line.filled() > 1 && has_range(line))?;
        let is_headed = |line: &Line| {
            line.filled() > 1
                && line
                    .cells
                    .iter()
                    .find(|cell| !cell.is_empty())
                    .is_some_and(|cell| heads_ranges(cell))
        };
        // Columns may be headed by numbers, as in a fire table, and a title may be a date.
        let header = (sheet.lines.iter().take(12).position(is_headed))
            .or_else(|| sheet.lines[..first].iter().rposition(|line| line.filled() > 1));
        let below = &sheet.lines[header.map_or(first, |header| header + 1)..];
        let header = header.map(|at| &sheet.lines[at]);
        // A line of one cell is a note, unless it is a range that has lost its result.
        let body: Vec<&Line> =
            below.iter().filter(|line| line.filled() > 1 || has_range(line)).collect();

        let title = |column: usize| header.map_or("", |header| header.cell(column));
        let cells = |column: usize| {
            body.iter().map(move |line| line.cell(column)).filter(|cell| !is_blank(cell))
        };
        let is_ranges = |column: &usize| {
            2 * cells(*column).filter(|cell| is_range(cell)).count() > cells(*column).count()
        };
        let columns: Vec<usize> = (0..sheet.width())
            .filter(|&column| body.iter().any(|line| !line.cell(column).is_empty()))
            .collect();
        let titled = |words: &[&str]| {
            columns.iter().copied().find(|&column| {
                keyword(title(column)).split('-').any(|word| words.contains(&word))
                    && is_ranges(&column)
            })
        };
        let headed: Vec<usize> = columns
            .iter()
            .copied()
            .filter(|&column| heads_ranges(title(column)) && cells(column).any(is_range))
            .collect();
        let ranged: Vec<usize> = columns.iter().copied().filter(is_ranges).collect();
        let spans =
            |column: usize| cells(column).filter_map(|cell| Span::list(cell).ok()).flatten();
        let is_pair = |low: usize, high: usize| {
            let pairs: Vec<(Span, Span)> = spans(low).zip(spans(high)).collect();
            pairs.iter().all(|(low, high)| low.low == low.high && low.low <= high.low)
                && pairs.iter().any(|(low, high)| low != high)
                && pairs.windows(2).all(|two| two[0].1.high.checked_add(1) == Some(two[1].0.low))
        };
        let results_of = |from: usize, to: Option<usize>, among: &[usize]| -> Vec<Strand> {
            let results: Vec<usize> = among
                .iter()
                .copied()
                .filter(|&column| column != from && Some(column) != to)
                .collect();
            let name = |at: usize, column: usize| match title(column) {
                _ if results.len() == 1 => String::new(),
                "" => (at + 1).to_string(),
                title => title.into(),
            };
            results
                .iter()
                .enumerate()
                .map(|(at, &result)| Strand { name: name(at, result), from, to, result })
                .collect()
        };
        let texts: Vec<usize> =
            columns.iter().copied().filter(|column| !ranged.contains(column)).collect();
        let strands = match (
            titled(&FROM_WORDS).zip(titled(&TO_WORDS)),
            &headed[..],
            &ranged[..],
            &texts[..],
        ) {
            (Some((from, to)), ..) if from != to => results_of(from, Some(to), &columns),
            (_, &[first, second, ..], ..)
                if title(first) == title(second) && second > first + 1 =>
            {
                let block = |&from: &usize| {
                    results_of(from, None, &(from..from + second - first).collect::<Vec<_>>())
                };
                headed.iter().flat_map(block).collect()
            }
            (_, _, &[from, to, ..], [_, ..]) if title(to).is_empty() && is_pair(from, to) => {
                results_of(from, Some(to), &columns)
            }
            (_, &[from, ..], ..) => results_of(from, None, &columns),
            (_, _, [_, _, ..], &[result])
                if header.is_some()
                    && ranged
                        .iter()
                        .all(|&column| spans(column).any(|span| span.low < span.high)) =>
            {
                ranged
                    .iter()
                    .map(|&from| Strand { name: title(from).into(), from, to: None, result })
                    .collect()
            }
            (_, _, &[from, ..], _) => results_of(from, None, &columns),
            _ => Vec::new(),
        };
        (!strands.is_empty()).then_some(Self { header, body, strands })
    }
}

/// A cell that says there is nothing here.
pub fn is_blank(cell: &str) -> bool {
    ["", "-", "--", "x", "n/a"].contains(&fold(cell).as_str())
}
