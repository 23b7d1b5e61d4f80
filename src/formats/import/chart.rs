//! Understanding a sheet as a chart.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::cell::{dice_of, is_a_spreadsheets_date, is_struck_out, looks_like_date};
use super::dice::{self, DiceSource};
use super::layout::{Layout, Strand, has_corner};
use super::sheet::HEADER_WITHIN;
use super::{Line, Remark, Sheet, weights};
use crate::base::error::{Result, error};
use crate::base::text::shorten;
use crate::dice::Span;
use crate::dice::notation::Roll;
use crate::engine::charts::{Chart, Column, Flaw, Row};

pub struct Found {
    pub chart: Chart,
    pub source: DiceSource,
    /// Gaps and overlaps, which are mended in `chart` and need `force`.
    pub flaws: Vec<Flaw>,
    /// What a flaw's number counts: "row", or "column" for a table on its side.
    pub unit: &'static str,
    /// What was changed on the way, as sentences.
    pub notes: Vec<String>,
    pub left_out: Vec<Remark>,
}

/// Each with its place in the file.
pub type Rows = Vec<(usize, Row)>;

impl From<Chart> for Found {
    fn from(chart: Chart) -> Self {
        Self {
            chart,
            source: DiceSource::Header,
            flaws: Vec::new(),
            unit: "row",
            notes: Vec::new(),
            left_out: Vec::new(),
        }
    }
}

impl Found {
    pub(super) fn arranged(dice: Roll, source: DiceSource, columns: Vec<(String, Rows)>) -> Self {
        let (chart, flaws) = arrange(dice, columns);
        Self { source, flaws, ..chart.into() }
    }
}

/// `given` overrules whatever the sheet says of its dice.
pub fn read_chart(sheet: &Sheet, given: Option<&Roll>) -> Result<Found> {
    let sheet = &sheet.clone().with_one_header();
    let given = given.map(|dice| (dice.clone(), DiceSource::Given));
    if let Some(weighted) = weights::as_ranges(sheet) {
        let (ranged, die) = weighted?;
        return read(&ranged, sheet, "row", given.or(Some((die, DiceSource::Weights))));
    }
    let upright = read(sheet, sheet, "row", given.clone());
    let layout = Layout::of(sheet);
    let is_marked = layout.is_some_and(|layout| layout.dice().is_some() || layout.is_folded());
    if (is_marked && upright.as_ref().is_ok_and(|it| it.flaws.is_empty())) || has_corner(sheet) {
        return upright;
    }
    let turned = sheet.turned();
    let is_on_its_side = longest_climb(&turned) > longest_climb(sheet);
    if is_on_its_side { read(&turned, sheet, "column", given) } else { upright }
}

/// Whether a sheet has any sign of being meant for a chart, however faulty.
pub fn is_meant_as_one(sheet: &Sheet) -> bool {
    let rows = sheet.grid().count();
    let has_bands = |column: usize| {
        let spans = sheet
            .grid()
            .filter_map(|line| Span::list(line.cell(column)).ok())
            .flatten()
            .collect_vec();
        2 * spans.len() >= rows
            && spans.first().is_some_and(|span| span.low <= 11)
            && (sheet.width() <= 3 || spans.iter().any(|span| span.low < span.high))
    };
    sheet
        .lines
        .iter()
        .take(HEADER_WITHIN)
        .flat_map(|line| &line.cells)
        .any(|cell| dice_of(cell).is_some())
        || sheet.lines.iter().take(HEADER_WITHIN).any(Line::heads_chart)
        || (0..sheet.width()).any(has_bands)
        || weights::as_ranges(sheet).is_some()
}

/// The most ranges in one column that each begin after the last one ends, or once did.
fn longest_climb(sheet: &Sheet) -> usize {
    let climb = |column: usize| {
        let cells = || sheet.lines.iter().map(|line| line.cell(column));
        let spans: Vec<Span> =
            cells().filter_map(|cell| Span::list(cell).ok()?.first().copied()).collect();
        usize::from(!spans.is_empty())
            + spans.windows(2).filter(|pair| pair[1].low > pair[0].high).count()
            + cells().filter(|cell| looks_like_date(cell)).count()
    };
    (0..sheet.width()).map(climb).max().unwrap_or(0)
}

/// `sheet` has the cells to read, and `original` the titles that they came under.
fn read(
    sheet: &Sheet,
    original: &Sheet,
    unit: &'static str,
    known: Option<(Roll, DiceSource)>,
) -> Result<Found> {
    let no_chart = || {
        error!("it has no column of ranges beside a column of results")
            .hint("a chart has rows like `1-3,Miss`; a roster has a column headed `name`")
    };
    let layout = Layout::of(sheet).ok_or_else(no_chart)?;
    let columns = columns_of(&layout, unit)?;
    if let Some((line, cell)) = layout.stray() {
        return Err(error!("{unit} {}: {} is under no heading", line.number, shorten(cell, 40))
            .hint("give its column one; a cell with a comma in it needs double quotes"));
    }
    let spans: Vec<Span> =
        columns.iter().flat_map(|(_, rows)| rows).map(|(_, row)| row.range).collect();
    if spans.is_empty() {
        return Err(no_chart());
    }
    let (dice, source) = known.map_or_else(|| dice_for(&layout, original, &spans), Ok)?;
    let found = Found::arranged(dice, source, columns);
    // Prices or distances may happen to run from 1 to 100.
    if source == DiceSource::Span
        && 2 * found.flaws.len() > layout.body.len() * found.chart.columns.len()
    {
        return Err(dice::unknown("its numbers do not follow on like throws of dice".into()));
    }
    // A table on its side, or of weights, has been made afresh from all its rows.
    let is_remade = !std::ptr::eq(sheet, original);
    let used = BTreeSet::from_iter(layout.lines().map(|line| line.number));
    let unused = original
        .unused(|line| if is_remade { line.filled() > 1 } else { used.contains(&line.number) });
    Ok(Found { unit, left_out: [unused, left_out(&layout)].concat(), ..found })
}

fn dice_for(layout: &Layout, sheet: &Sheet, spans: &[Span]) -> Result<(Roll, DiceSource)> {
    if let Some(dice) = layout.dice() {
        return Ok((dice, DiceSource::Header));
    }
    let mut headings = sheet.titles().chain(sheet.parents.iter().rev().map(String::as_str));
    let titled = (sheet.titles().find_map(dice::stated_in))
        .or_else(|| headings.find_map(|heading| dice::fitting_in(heading, spans)));
    match titled {
        Some(dice) => Ok((dice, DiceSource::Title)),
        None => Ok((dice::guess(layout.heading(), spans)?, DiceSource::Span)),
    }
}

fn left_out(layout: &Layout) -> Vec<Remark> {
    let is_never_thrown = |line: &&&Line| {
        let cells = |it: &Strand| [Some(it.from), it.to].into_iter().flatten();
        layout.strands.iter().flat_map(cells).all(|column| is_struck_out(line.cell(column)))
    };
    let unthrown = layout.body.iter().filter(is_never_thrown);
    let unthrown = unthrown
        .map(|line| Remark::left_out(line.cell(layout.strands[0].result), "no throw gives it"));
    let asides = layout
        .ignored()
        .into_iter()
        .map(|heading| Remark::left_out(heading, "notes rather than results"));
    asides.chain(unthrown).collect()
}

/// Joins the blocks of a folded table, and numbers columns that merely share a heading.
fn columns_of(layout: &Layout, unit: &str) -> Result<Vec<(String, Rows)>> {
    let mut columns: Vec<(String, Rows)> = Vec::new();
    for strand in &layout.strands {
        let mut rows = Vec::new();
        for line in &layout.body {
            let found = rows_of(line, strand, &layout.strands)
                .map_err(|fault| fault.at(format!("{unit} {}", line.number)))?;
            rows.extend(found.into_iter().map(|row| (line.number, row)));
        }
        let is_other_block = |other: &Strand| {
            other.name == strand.name && other.from != strand.from && other.result != strand.result
        };
        match columns.iter().position(|(name, _)| *name == strand.name) {
            Some(at) if layout.strands.iter().any(is_other_block) => columns[at].1.extend(rows),
            Some(_) => columns.push((format!("{} {}", strand.name, columns.len() + 1), rows)),
            None => columns.push((strand.name.clone(), rows)),
        }
    }
    columns.retain(|(_, rows)| !rows.is_empty());
    Ok(columns)
}

fn arrange(dice: Roll, columns: Vec<(String, Rows)>) -> (Chart, Vec<Flaw>) {
    let totals = dice.totals();
    let mut chart = Chart { dice, ..Chart::default() };
    let mut flaws: Vec<Flaw> = Vec::new();
    let mut arranged = Vec::new();
    for (name, mut rows) in columns {
        count_nought_as_top(&mut rows, &totals);
        arranged.push(Column::arrange(name, rows, &totals));
    }
    // Columns that share their ranges share their flaws, which are then told once.
    let is_shared = arranged.windows(2).all(|two| Flaw::are_alike(&two[0].1, &two[1].1));
    for (column, own) in arranged {
        let under =
            |flaw: Flaw| Flaw { what: format!("{}, under {}", flaw.what, column.name), ..flaw };
        match is_shared {
            true => flaws = own,
            false => flaws.extend(own.into_iter().map(under)),
        }
        chart.columns.push(column);
    }
    (chart, flaws)
}

fn rows_of(line: &Line, strand: &Strand, strands: &[Strand]) -> Result<Vec<Row>> {
    let (from, text) = (line.cell(strand.from), line.cell(strand.result));
    let to = strand.to.map(|to| line.cell(to)).unwrap_or_default();
    if is_struck_out(from) && is_struck_out(to) {
        // A result may be out of one column's reach, and the last block may be short.
        let has_other_range = |other: &Strand| {
            other.from != strand.from && (text.is_empty() || other.result == strand.result)
        };
        // A dash says that no throw gives it, where an empty cell may be a slip.
        if !from.is_empty() || strands.iter().any(has_other_range) {
            return Ok(Vec::new());
        }
        return Err(error!("{} has no range", shorten(line.first(), 40))
            .hint("give it one, or take the row out"));
    }
    let ranges = ranges_of(from, to)?;
    if text.is_empty() && strand.name.is_empty() {
        return Err(error!("{from} has no result").hint("give it one, if only a dash"));
    }
    if is_a_spreadsheets_date(text) {
        return Err(error!("{text} is a date, which a spreadsheet may have made of a result like 1/2")
            .hint("format that column as text and type it again; or if it is a date, write it like 1 February"));
    }
    let text = if text.is_empty() { "-" } else { text };
    Ok(ranges.into_iter().map(|range| Row::new(range, text)).collect())
}

fn ranges_of(from: &str, to: &str) -> Result<Vec<Span>> {
    if let Some(date) = [from, to].into_iter().find(|cell| looks_like_date(cell)) {
        return Err(error!("{date} is a date, which a spreadsheet has made of a range").hint(
            "format that column as text, or write its ranges like `1 to 3`, and save it again",
        ));
    }
    match (is_struck_out(from), is_struck_out(to)) {
        (true, _) => Span::list(&format!("{to} or less")),
        (_, true) => Span::list(from),
        _ if from == to => Span::list(from),
        _ if to.ends_with('+') => Span::list(&format!("{from}+")),
        _ => Span::list(&format!("{from} to {to}")),
    }
}

/// On a chart that runs 00 to 99 or 0 to 9, the nought is the die's 100 or 10.
fn count_nought_as_top(rows: &mut Rows, totals: &[i64]) {
    let top = totals.len() as i64;
    let is_marked_so = [10, 100].contains(&top)
        && totals.last() == Some(&top)
        && rows.iter().all(|(_, row)| row.range.high < top);
    let Some(at) = rows.iter().position(|(_, row)| row.range.low == 0).filter(|_| is_marked_so)
    else {
        return;
    };
    let (line, row) = rows.remove(at);
    let parts = [Span { low: 1, high: row.range.high }, Span { low: top, high: top }];
    rows.extend(
        parts
            .into_iter()
            .filter(|range| range.low <= range.high)
            .map(|range| (line, Row { range, ..row.clone() })),
    );
}
