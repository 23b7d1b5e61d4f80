//! A table of plain text, whatever format it came in.

use super::cell::{heads_ranges, is_range};

/// No chart or roster is wider.
pub const MOST_COLUMNS: usize = 256;

/// It has no blank rows or columns.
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
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The first cell with anything in it.
    pub fn first(&self) -> &str {
        self.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str)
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
        let mut is_used = [false; MOST_COLUMNS];
        for line in &lines {
            for (is_used, cell) in is_used.iter_mut().zip(&line.cells) {
                *is_used |= !cell.is_empty();
            }
        }
        for line in &mut lines {
            let mut is_used = is_used.iter();
            line.cells.retain(|_| is_used.next() == Some(&true));
        }
        Self { title, lines }
    }

    pub(super) fn width(&self) -> usize {
        self.lines.iter().map(|line| line.cells.len()).max().unwrap_or(0)
    }

    /// The lines that are not titles or notes.
    pub(super) fn grid(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.filled() > 1)
    }

    /// Rows for columns, less any title. Each new row is numbered by the column it was.
    pub(super) fn turned(&self) -> Self {
        let lines: Vec<&Line> = self.grid().take(MOST_COLUMNS).collect();
        let column = |at: usize| Line {
            number: at + 1,
            cells: lines.iter().map(|line| line.cell(at).into()).collect(),
        };
        Self::new(self.title.clone(), (0..self.width()).map(column).collect())
    }
}
