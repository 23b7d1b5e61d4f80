//! Understanding a sheet as a chart.

use super::layout::{Layout, Strand, dice_of, heads_ranges, is_blank, looks_like_date};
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
}

pub fn read_chart(sheet: &Sheet) -> Result<Found> {
    let upright = read(sheet, "row");
    let turned = sheet.turned();
    let fits_its_dice =
        upright.as_ref().is_ok_and(|found| found.dice_from_header && found.flaws.is_empty());
    if !fits_its_dice && turned.longest_climb() > sheet.longest_climb() {
        read(&turned, "column")
    } else {
        upright
    }
}

fn read(sheet: &Sheet, unit: &'static str) -> Result<Found> {
    let layout = Layout::of(sheet).ok_or_else(|| {
        error!("it has no column of ranges beside a column of results")
            .hint("a chart has rows like `1-3,Miss`; a roster has a column headed `name`")
    })?;
    let mut columns: Vec<(String, Vec<(usize, Row)>)> = Vec::new();
    for strand in &layout.strands {
        let mut rows = Vec::new();
        for line in &layout.body {
            let found = rows_of(line, strand, layout.strands.len())
                .map_err(|fault| fault.at(format!("{unit} {}", line.number)))?;
            rows.extend(found.into_iter().map(|row| (line.number, row)));
        }
        let is_block = |name: &String| {
            *name == strand.name
                && layout
                    .strands
                    .iter()
                    .any(|other| other.name == *name && other.from != strand.from)
        };
        match columns.iter().position(|(name, _)| *name == strand.name) {
            Some(at) if is_block(&columns[at].0) => columns[at].1.extend(rows),
            Some(_) => columns.push((format!("{} {}", strand.name, columns.len() + 1), rows)),
            None => columns.push((strand.name.clone(), rows)),
        }
    }
    columns.retain(|(_, rows)| !rows.is_empty());

    let header = layout.header.into_iter().flat_map(|header| header.cells.iter().enumerate());
    let of_ranges = header.filter(|(at, cell)| {
        layout.strands.iter().any(|strand| strand.from == *at) || heads_ranges(cell)
    });
    let named = of_ranges.into_iter().find_map(|(_, cell)| dice_of(cell));
    let spans: Vec<Span> =
        columns.iter().flat_map(|(_, rows)| rows).map(|(_, row)| row.range).collect();
    let dice = named.clone().map_or_else(|| dice_for(&spans), Ok)?;
    let mut found = Found {
        chart: Chart { dice, ..Chart::default() },
        dice_from_header: named.is_some(),
        flaws: Vec::new(),
        unit,
    };
    for (name, mut rows) in columns {
        count_nought_as_top(&mut rows, &found.chart.dice);
        let (column, flaws) = Column::arrange(name, rows, &found.chart.dice);
        let of_column = |flaw: Flaw| match column.name.as_str() {
            "" => flaw,
            name => Flaw { what: format!("{}, under {name}", flaw.what), ..flaw },
        };
        found.flaws.extend(flaws.into_iter().map(of_column));
        found.chart.columns.push(column);
    }
    Ok(found)
}

fn rows_of(line: &Line, strand: &Strand, strands: usize) -> Result<Vec<Row>> {
    let (from, text) = (line.cell(strand.from), line.cell(strand.result));
    let to = strand.to.map(|to| line.cell(to)).unwrap_or_default();
    if let Some(date) = [from, to].into_iter().find(|cell| looks_like_date(cell)) {
        return Err(error!("{date} is a date, which a spreadsheet has made of a range").hint(
            "format that column as text, or write its ranges like `1 to 3`, and save it again",
        ));
    }
    let ranges = match (from, to) {
        _ if is_blank(from) && is_blank(to) && strands > 1 => return Ok(Vec::new()),
        ("", "") => {
            return Err(error!("{} has no range", shorten(text, 40))
                .hint("give it one, or take the row out"));
        }
        ("", to) => Span::list(&format!("{to} or less"))?,
        (from, "") => Span::list(from)?,
        (from, to) => Span::list(&format!("{from} to {to}")).or_else(|fault| {
            Span::list(&format!("{from}+")).ok().filter(|_| to.ends_with('+')).ok_or(fault)
        })?,
    };
    if text.is_empty() && strands == 1 {
        return Err(error!("{from} has no result").hint("give it one, if only a dash"));
    }
    let text = if text.is_empty() { "-" } else { text };
    Ok(ranges.into_iter().map(|range| Row { range, text: text.into(), then: None }).collect())
}

/// On a chart that runs 00 to 99 or 0 to 9, the nought is the die's 100 or 10.
fn count_nought_as_top(rows: &mut Vec<(usize, Row)>, dice: &Roll) {
    let totals = dice.totals();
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
