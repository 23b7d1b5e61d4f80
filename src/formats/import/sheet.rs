//! A table of plain text, whatever format it came in.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Remark;
use super::cell::{heads_ranges, is_an_error, is_range};
use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::text::{grouped, join};

/// No chart or roster is wider.
pub const MOST_COLUMNS: usize = 256;
/// How far down a header may be, under titles and notes.
pub const HEADER_WITHIN: usize = 20;

/// `lines` may include a header.
pub fn check_rows(lines: usize) -> Result<()> {
    if lines > limits::SHEET_ROWS + 1 {
        let limit = grouped(limits::SHEET_ROWS as u64);
        return Err(
            error!("it has more than the limit of {limit} rows").hint("save only the table")
        );
    }
    Ok(())
}

pub fn check_columns(columns: usize) -> Result<()> {
    if columns > MOST_COLUMNS {
        return Err(error!("it has more than the limit of {MOST_COLUMNS} columns")
            .hint("save only the table"));
    }
    Ok(())
}

/// It has no blank rows or columns.
#[derive(Debug, Clone, Default)]
pub struct Sheet {
    pub title: Option<String>,
    /// The headings that its title comes under, the outermost first.
    pub parents: Vec<String>,
    /// The sheet of a workbook that it is on.
    pub tab: Option<String>,
    pub lines: Vec<Line>,
    /// In an army list: each unit with its models and equipment, by the number of its line.
    pub kit: BTreeMap<usize, Kit>,
}

/// Some models or weapons of one sort, with what they carry.
#[derive(Debug, Clone)]
pub struct Kit {
    pub name: String,
    /// In all, and not for each of those that carry it.
    pub count: u64,
    pub within: Vec<Kit>,
}

#[derive(Debug, Clone)]
pub struct Line {
    /// Its row in a spreadsheet, or its line in a file.
    pub number: usize,
    pub cells: Vec<String>,
    /// It begins with a cell that is merged across others.
    pub opens_merged: bool,
}

impl Line {
    pub fn new(number: usize, cells: Vec<String>) -> Self {
        Self { number, cells, opens_merged: false }
    }

    /// Its cells in these columns.
    pub fn part(&self, columns: Range<usize>) -> Self {
        Self { cells: columns.map(|column| self.cell(column).into()).collect(), ..*self }
    }

    /// Whether it is a title among the rows, like `First line`, and no row itself.
    pub fn is_banner(&self) -> bool {
        self.opens_merged && self.filled() == 1
    }

    /// Says that a fault lies in this row.
    pub fn fault(&self) -> impl Fn(Error) -> Error {
        |fault| fault.at(format!("row {}", self.number))
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Empty if there is no such column.
    pub fn cell_in(&self, column: Option<usize>) -> &str {
        column.map_or("", |column| self.cell(column))
    }

    /// The first cell with anything in it.
    pub fn first(&self) -> &str {
        self.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str)
    }

    pub fn text(&self) -> String {
        join(self.cells.iter().filter(|cell| !cell.is_empty()), " ")
    }

    /// How many empty cells it begins with.
    pub fn indent(&self) -> usize {
        self.cells.iter().take_while(|cell| cell.is_empty()).count()
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub fn has_range(&self) -> bool {
        self.cells.iter().any(|cell| is_range(cell))
    }

    /// Whether it is plainly a chart's header, like `2d6,Result`.
    pub fn heads_chart(&self) -> bool {
        self.filled() > 1 && heads_ranges(self.first())
    }
}

impl Sheet {
    pub(super) fn new(title: Option<String>, mut lines: Vec<Line>) -> Self {
        lines.retain(|line| line.filled() > 0);
        let mut is_used = vec![false; lines.iter().map(|line| line.cells.len()).max().unwrap_or(0)];
        for line in &lines {
            for (is_used, cell) in is_used.iter_mut().zip(&line.cells) {
                *is_used |= !cell.is_empty();
            }
        }
        for line in &mut lines {
            let mut is_used = is_used.iter();
            line.cells.retain(|_| is_used.next() == Some(&true));
        }
        Self { title, lines, ..Self::default() }
    }

    /// Refuses a cell that shows a formula's failure, and not a value.
    pub(super) fn check_values(&self) -> Result<()> {
        for line in &self.lines {
            if let Some(failure) = line.cells.iter().find(|cell| is_an_error(cell)) {
                let fault = error!("{failure} is a spreadsheet's error, and no value");
                return Err(line.fault()(fault.hint("mend that cell, and save it again")));
            }
        }
        Ok(())
    }

    /// Names each line that a reader has not used, other than the one that names the table.
    pub(super) fn unused(&self, is_used: impl Fn(&Line) -> bool) -> Vec<Remark> {
        let is_its_name =
            |line: &Line| line.filled() == 1 && self.title.as_deref() == Some(line.first());
        let unused = self.lines.iter().filter(|line| !is_used(line) && !is_its_name(line));
        unused.map(|line| Remark::left_out(line.text(), "a title, a note or a sum")).collect()
    }

    /// Says which sheet of a workbook a fault is on.
    pub fn fault(&self) -> impl Fn(Error) -> Error {
        |fault| match &self.tab {
            Some(tab) => fault.at(format!("sheet {tab}")),
            None => fault,
        }
    }

    pub(super) fn width(&self) -> usize {
        self.lines.iter().map(|line| line.cells.len()).max().unwrap_or(0)
    }

    /// The lines that are not titles or notes.
    pub(super) fn grid(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.filled() > 1)
    }

    /// Its title, and any lines of one cell above its rows.
    pub(super) fn titles(&self) -> impl Iterator<Item = &str> {
        let above = self.lines.iter().take_while(|line| line.filled() == 1);
        self.title.as_deref().into_iter().chain(above.map(Line::first))
    }

    /// Makes one line of a header of two, where Foot and Horse each span Short and Long.
    pub(super) fn with_one_header(mut self) -> Self {
        let Some(at) = self.lines.iter().position(Line::heads_chart) else { return self };
        let header = &self.lines[at];
        let repeats = |line: &Line, cell: &str| {
            !cell.is_empty() && line.cells.iter().filter(|other| *other == cell).count() > 1
        };
        let is_lower = |line: &Line| line.cells.iter().any(|cell| repeats(line, cell));
        let has_spans = is_lower(header) || header.filled() < self.width();
        let upper = match (at.checked_sub(1), self.lines.get(at + 1)) {
            _ if repeats(header, header.first()) => return self,
            (_, Some(next)) if has_spans && next.indent() > header.indent() && is_lower(next) => at,
            (Some(above), _) if is_lower(header) && self.lines[above].filled() > 1 => above,
            _ => return self,
        };
        let (width, spans) = (self.width(), self.lines.remove(upper));
        let lower = &self.lines[upper];
        let heading = |column: usize| {
            let parent = (0..=column).rev().map(|at| spans.cell(at)).find(|cell| !cell.is_empty());
            match (parent, lower.cell(column)) {
                (Some(parent), own) if repeats(lower, own) => format!("{parent} {own}"),
                (_, "") => spans.cell(column).into(),
                (_, own) => own.into(),
            }
        };
        self.lines[upper].cells = (0..width).map(heading).collect();
        self
    }

    /// Rows for columns, less any title. Each new row is numbered by the column it was.
    pub(super) fn turned(&self) -> Self {
        let lines: Vec<&Line> = self.grid().take(MOST_COLUMNS).collect();
        let column =
            |at: usize| Line::new(at + 1, lines.iter().map(|line| line.cell(at).into()).collect());
        Self::new(self.title.clone(), (0..self.width()).map(column).collect())
    }
}
