//! Understanding a sheet as a chart.

use super::cell::{is_struck_out, looks_like_date};
use super::layout::{Layout, Strand, has_corner};
use super::{Line, Sheet};
use crate::charts::{Chart, Column, Flaw, Row};
use crate::dice::Span;
use crate::dice::notation::Roll;
use crate::error::{Result, error};
use crate::text::shorten;

pub struct Found {
    pub chart: Chart,
    pub dice_from_header: bool,
    /// Gaps and overlaps, which are mended in `chart` and need `force`.
    pub flaws: Vec<Flaw>,
    /// What a flaw's number counts: "row", or "column" for a table on its side.
    pub unit: &'static str,
    /// The headings of columns of notes, which are left out.
    pub ignored: Vec<String>,
}

/// Each with its place in the file.
type Rows = Vec<(usize, Row)>;

impl From<Chart> for Found {
    fn from(chart: Chart) -> Self {
        Self { chart, dice_from_header: true, flaws: Vec::new(), unit: "row", ignored: Vec::new() }
    }
}

pub fn read_chart(sheet: &Sheet) -> Result<Found> {
    let upright = read(sheet, "row");
    let fits_its_dice =
        upright.as_ref().is_ok_and(|found| found.dice_from_header && found.flaws.is_empty());
    if fits_its_dice || has_corner(sheet) {
        return upright;
    }
    let turned = sheet.turned();
    if longest_climb(&turned) > longest_climb(sheet) { read(&turned, "column") } else { upright }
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

fn read(sheet: &Sheet, unit: &'static str) -> Result<Found> {
    let layout = Layout::of(sheet).ok_or_else(|| {
        error!("it has no column of ranges beside a column of results")
            .hint("a chart has rows like `1-3,Miss`; a roster has a column headed `name`")
    })?;
    let columns = columns_of(&layout, unit)?;
    if let Some((line, cell)) = layout.stray() {
        return Err(error!("{unit} {}: {} is under no heading", line.number, shorten(cell, 40))
            .hint("give its column one; a cell with a comma in it needs double quotes"));
    }
    let named = layout.dice();
    let spans: Vec<Span> =
        columns.iter().flat_map(|(_, rows)| rows).map(|(_, row)| row.range).collect();
    let dice = named.clone().map_or_else(|| dice_for(&spans), Ok)?;
    let (chart, flaws) = arrange(dice, columns);
    Ok(Found { chart, dice_from_header: named.is_some(), flaws, unit, ignored: layout.ignored() })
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
        if strands.iter().any(has_other_range) {
            return Ok(Vec::new());
        }
        return Err(error!("{} has no range", shorten(line.first(), 40))
            .hint("give it one, or take the row out"));
    }
    let ranges = ranges_of(from, to)?;
    if text.is_empty() && strand.name.is_empty() {
        return Err(error!("{from} has no result").hint("give it one, if only a dash"));
    }
    let text = if text.is_empty() { "-" } else { text };
    Ok(ranges.into_iter().map(|range| Row { range, text: text.into(), then: None }).collect())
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

/// The likeliest dice for rows that span so much.
fn dice_for(spans: &[Span]) -> Result<Roll> {
    const USUAL: [i64; 7] = [4, 6, 8, 10, 12, 20, 100];
    let ends = || {
        spans
            .iter()
            .flat_map(|span| [span.low, span.high])
            .filter(|end| ![i64::MIN, i64::MAX].contains(end))
    };
    let (low, high) = (ends().min().unwrap_or(1), ends().max().unwrap_or(1));
    let low = if spans.iter().any(|span| span.low == i64::MIN) { low.min(1) } else { low };
    let is_open = spans.iter().any(|span| span.high == i64::MAX);
    let reaches = |dice: i64, sides: &i64| {
        dice.checked_mul(*sides).is_some_and(|top| top == high || (is_open && top > high))
    };
    let sides = USUAL.into_iter().find(|sides| reaches(low, sides));
    let text = match (low, sides) {
        (11, _) if high == 66 => "d66".into(),
        (1, sides) => format!("d{}", sides.unwrap_or(high)),
        (0, _) if [9, 99].contains(&high) => format!("d{}", high + 1),
        (2..=10, Some(sides)) => format!("{low}d{sides}"),
        _ => format!("d{}{:+}", high.abs_diff(low).saturating_add(1), low.saturating_sub(1)),
    };
    text.parse().map_err(|_| {
        error!("no dice span {low} to {high}").hint("name the dice in the header, like 2d6")
    })
}
