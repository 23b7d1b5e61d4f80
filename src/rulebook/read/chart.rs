//! A table of a book.

use itertools::Itertools;

use super::{Cell, Content, Headings};
use crate::dice::notation::{Roll, looks_like_dice};
use crate::rulebook::limits;
use crate::rulebook::mistake::Mistake;
use crate::rulebook::program::name_of;

#[derive(Debug)]
pub struct Chart {
    /// Its caption, or else the heading above it.
    pub title: String,
    /// What formulas call it.
    pub name: String,
    /// The name of the heading above it, which will do if no other chart has a better claim.
    pub heading_name: String,
    /// The heading of the first column.
    pub corner: Cell,
    pub rows: Headings,
    /// Those after the first.
    pub columns: Headings,
    /// The cells of a column that is headed by dice, if the rows have names.
    pub throws: Option<Headings>,
    cells: Vec<Vec<Cell>>,
}

impl Chart {
    pub fn new(
        caption: Option<String>,
        heading: String,
        mut lines: Vec<Vec<Cell>>,
    ) -> Result<Self, Mistake> {
        let mut header = if lines.is_empty() { Vec::new() } else { lines.remove(0) };
        lines.retain(|line| line.iter().any(|cell| !cell.word.text().is_empty()));
        let corner =
            if header.is_empty() { Cell::new("", Default::default()) } else { header.remove(0) };
        if lines.len().max(header.len()) > limits::WORDS {
            let way_out = format!("a chart may have {} rows and as many columns", limits::WORDS);
            return Err(Mistake::new(corner.place, "this chart is too large", way_out));
        }
        let firsts = lines.iter_mut().map(|line| line.remove(0)).collect();
        let dice = dice_of(corner.word.text());
        let rows = Headings::new(firsts, dice.clone());
        // A chart on its side has its throws along the top.
        let columns = Headings::new(header, dice.filter(|_| !rows.are_bare_numbers()));
        let heading_name = name_of(&heading);
        let title = caption.unwrap_or(heading);
        let throws = throws_in(&columns, &lines).filter(|_| !rows.are_numbers());
        let name = name_of(&title);
        Ok(Self { name, title, heading_name, corner, rows, columns, throws, cells: lines })
    }

    pub fn cell(&self, row: usize, column: usize) -> &Cell {
        &self.cells[row][column]
    }

    pub fn cell_mut(&mut self, row: usize, column: usize) -> &mut Cell {
        &mut self.cells[row][column]
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.cells.iter().map(move |row| &row[column])
    }

    /// All of them, headings too.
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().flatten().chain(&self.rows.cells).chain(&self.columns.cells)
    }

    /// Whether a column has scores like `4+`, among which a blank is `none`.
    pub fn has_scores(&self, column: usize) -> bool {
        self.column(column).any(|cell| matches!(cell.content, Content::Score(_)))
    }

    /// As it was written, with its header first.
    pub fn lines(&self) -> Vec<Vec<String>> {
        let header = (&self.corner, &self.columns.cells);
        let lines = [header].into_iter().chain(self.rows.cells.iter().zip(&self.cells));
        let texts = |(first, rest): (&Cell, &Vec<Cell>)| {
            [first].into_iter().chain(rest).map(|cell| cell.word.to_string()).collect()
        };
        lines.map(texts).collect()
    }
}

fn throws_in(columns: &Headings, cells: &[Vec<Cell>]) -> Option<Headings> {
    let dice = columns.cells.iter().map(|heading| dice_of(heading.word.text())).enumerate();
    let (column, dice) = dice.filter(|(_, dice)| dice.is_some()).exactly_one().ok()?;
    let throws = Headings::new(cells.iter().map(|row| row[column].clone()).collect(), dice);
    throws.are_numbers().then_some(throws)
}

/// The dice of a heading like `2d6`, `D6 + bonus` or `Roll (d100)`.
fn dice_of(heading: &str) -> Option<Roll> {
    let mut words = heading.split([' ', '(', ')', '+', ':', '/', '\\']);
    words.find_map(|word| looks_like_dice(word).then(|| word.parse().ok())?)
}
