//! OpenDocument spreadsheets, as LibreOffice saves them.
//!
//! These are not left to calamine, which does not report their merged cells, and which lays out
//! up to a hundred million repeated cells before it refuses any.

use std::collections::BTreeSet;
use std::ops::Range;

use roxmltree::Node;

use super::{Area, Grid, Workbook};
use crate::base::error::{Result, error};
use crate::formats::import::{cell, xml};

pub fn read(document: Node, only: Option<&str>) -> Result<Workbook> {
    let Some(spreadsheet) = xml::descendants(document, "spreadsheet").next() else {
        return Err(error!("it is not a spreadsheet").hint("copy its table into one"));
    };
    let is_hiding = |style: &Node| xml::attribute(*style, "display") == Some("false");
    let hiding = xml::descendants(document, "table-properties").filter(is_hiding);
    let hiding = BTreeSet::from_iter(hiding.filter_map(|it| xml::attribute(it.parent()?, "name")));
    let is_striking = |style: &Node| {
        xml::attribute(*style, "text-line-through-style").is_some_and(|line| line != "none")
    };
    let striking = xml::descendants(document, "text-properties").filter(is_striking);
    let striking =
        BTreeSet::from_iter(striking.filter_map(|style| xml::attribute(style.parent()?, "name")));
    let mut workbook = Workbook::new(only);
    for table in xml::children(spreadsheet, "table") {
        let name = xml::attribute(table, "name").unwrap_or_default();
        let is_hidden = xml::attribute(table, "style-name").is_some_and(|it| hiding.contains(it));
        workbook.add_sheet(name, !is_hidden, |grid| read_table(table, &striking, grid))?;
    }
    workbook.finished()
}

/// `striking` has the names of the styles that strike a cell out.
fn read_table(table: Node, striking: &BTreeSet<&str>, grid: &mut Grid) -> Result<()> {
    let is_hidden =
        |node: Node| matches!(xml::attribute(node, "visibility"), Some("collapse" | "filter"));
    let mut columns = 0..0;
    for column in xml::descendants(table, "table-column") {
        columns = run(columns.end, column, "number-columns-repeated");
        grid.unseen.columns.extend(is_hidden(column).then(|| columns.start..=columns.end - 1));
    }
    let mut rows = 0..0;
    for row in xml::descendants(table, "table-row") {
        rows = run(rows.end, row, "number-rows-repeated");
        grid.unseen.rows.extend(is_hidden(row).then(|| rows.start..=rows.end - 1));
        let mut columns = 0..0;
        for cell in row.children().filter(Node::is_element) {
            columns = run(columns.end, cell, "number-columns-repeated");
            let text = text(cell);
            // A merged cell may cover others that still have something in them.
            if text.is_empty() || xml::is(cell, "covered-table-cell") {
                continue;
            }
            for place in rows.clone().flat_map(|row| columns.clone().map(move |at| (row, at))) {
                grid.put(place, &text)?;
                if xml::attribute(cell, "style-name").is_some_and(|style| striking.contains(style))
                {
                    grid.unseen.struck.insert(place);
                }
                let down = run(place.0, cell, "number-rows-spanned");
                let across = run(place.1, cell, "number-columns-spanned");
                if down.len() > 1 || across.len() > 1 {
                    let (rows, columns) = (place.0..=down.end - 1, place.1..=across.end - 1);
                    grid.merge(Area { rows, columns });
                }
            }
        }
    }
    Ok(())
}

/// As many places from `start` as an attribute says, and at least one.
fn run(start: u32, node: Node, attribute: &str) -> Range<u32> {
    let length = xml::attribute(node, attribute).and_then(|it| it.parse().ok()).unwrap_or(1);
    let start = start.min(u32::MAX - 1);
    start..start.saturating_add(length.max(1))
}

fn text(node: Node) -> String {
    let value = |name| xml::attribute(node, name);
    let number = value("value").and_then(|number| number.parse().ok());
    let stored = match value("value-type") {
        // What its format adds may be part of its meaning: `4+`, `12 km`, `1/3`.
        Some("float")
            if paragraphs(node)
                .contains(|letter: char| "+/\"".contains(letter) || letter.is_lowercase()) =>
        {
            None
        }
        Some("float" | "currency") => number.map(cell::of_number),
        Some("percentage") => number.map(cell::of_percentage),
        Some("boolean") => value("boolean-value").map(|flag| cell::of_flag(flag == "true")),
        Some("date") => value("date-value").map(cell::of_iso_date),
        Some("time") => value("time-value").and_then(minutes).map(cell::of_minutes),
        Some(_) => value("string-value").filter(|text| !text.is_empty()).map(cell::plain),
        // A formula that was never worked out is kept as it is, so as not to pass for a blank.
        None if !node.has_children() => {
            value("formula").map(|it| cell::plain(it.trim_start_matches("of:")))
        }
        None => None,
    };
    stored.unwrap_or_else(|| cell::plain(&paragraphs(node)))
}

/// What a cell shows. A comment's paragraphs lie deeper, and are left out.
fn paragraphs(cell: Node) -> String {
    let pieces = xml::children(cell, "p").flat_map(|paragraph| paragraph.descendants());
    let pieces = pieces.map(|piece| match piece.tag_name().name() {
        "" => piece.text().unwrap_or_default(),
        "p" | "s" | "tab" | "line-break" => " ",
        _ => "",
    });
    pieces.collect()
}

/// Of a duration like `PT01H30M00S`.
fn minutes(duration: &str) -> Option<u64> {
    let (hours, rest) = duration.strip_prefix("PT")?.split_once('H')?;
    let (hours, minutes): (u32, u32) = (hours.parse().ok()?, rest.split_once('M')?.0.parse().ok()?);
    Some(60 * u64::from(hours) + u64::from(minutes))
}
