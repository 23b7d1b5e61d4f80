//! Taking in charts and rosters as people have saved them.
//!
//! Each format is first read as sheets of plain cells; only then is a sheet understood.

mod chart;
mod delimited;
mod foundry;
mod layout;
mod markdown;
mod markup;
pub mod roster;

use std::path::Path;

pub use chart::{Found, read_chart};

use crate::error::Result;
use crate::files;

/// A table of plain text, with no blank rows or columns.
#[derive(Debug, Clone, Default)]
pub struct Sheet {
    pub title: Option<String>,
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone)]
pub struct Line {
    /// Its row in a spreadsheet, or its line in a file.
    pub number: usize,
    pub cells: Vec<String>,
}

impl Line {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// A spreadsheet has no more.
const MOST_COLUMNS: usize = 256;

impl Sheet {
    fn new(title: Option<String>, mut lines: Vec<Line>) -> Self {
        lines.retain(|line| line.filled() > 0);
        let mut is_used = [false; MOST_COLUMNS];
        for line in &lines {
            is_used
                .iter_mut()
                .zip(&line.cells)
                .for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
        }
        for line in &mut lines {
            let mut is_used = is_used.iter();
            line.cells.retain(|_| is_used.next() == Some(&true));
        }
        Self { title, lines }
    }

    fn width(&self) -> usize {
        self.lines.iter().map(|line| line.cells.len()).max().unwrap_or(0)
    }
}

/// The format is told from the text, since files are not always named for it.
pub fn read(path: &Path) -> Result<Vec<Sheet>> {
    let text = files::read_text(path)?;
    let is_json = files::extension(path) == "json" || text.trim_start().starts_with('{');
    if is_json {
        return foundry::sheets(&text).map_err(|fault| fault.at(path.display()));
    }
    let tables = markdown::sheets(&text);
    if !tables.is_empty() || ["md", "markdown"].contains(&files::extension(path).as_str()) {
        return Ok(tables);
    }
    Ok(layout::split(delimited::sheet(&text).map_err(|fault| fault.at(path.display()))?))
}
