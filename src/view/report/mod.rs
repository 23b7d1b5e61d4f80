//! An answer as meaning (a result, a warning, a table), laid out and coloured only at the edge.
//! Its lines and cells keep their things and gauges until a front renders them.

mod code;
mod layout;
mod screen;

pub use code::QrCode;
pub use screen::Screen;

use crate::base::error::Error;
use crate::base::grid::Grid;
use crate::base::phrase::{Phrase, Tell};
use crate::base::text::{join, shorten};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// The result, to be read at arm's length.
    Lead,
    Plain,
    Heading,
    Warning,
    Faint,
    Error,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Line(Tone, Phrase),
    /// A label, and text that hangs beside it.
    Item(Tone, String, String),
    Table(Grid<Phrase>),
    Bars(Vec<Bar>),
    Code(QrCode),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Bar {
    pub label: String,
    pub figure: String,
    /// How much of the width the bar takes, from 0 to 1.
    pub length: f64,
    pub note: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    pub blocks: Vec<Block>,
}

impl Report {
    pub fn of(tone: Tone, text: impl Into<Phrase>) -> Self {
        Self { blocks: vec![Block::Line(tone, text.into())] }
    }

    pub fn push(&mut self, tone: Tone, text: impl Into<Phrase>) {
        self.blocks.push(Block::Line(tone, text.into()));
    }

    pub fn line(&mut self, text: impl Into<Phrase>) {
        self.push(Tone::Plain, text);
    }

    pub fn heading(&mut self, text: impl Into<Phrase>) {
        self.push(Tone::Heading, text);
    }

    pub fn table(&mut self, table: Grid<impl Tell>) {
        if !table.rows.is_empty() {
            self.blocks.push(Block::Table(table.map(Phrase::of)));
        }
    }

    /// Adds to the end of the first line.
    pub fn tag(&mut self, tag: &str) {
        match self.blocks.first_mut() {
            Some(Block::Line(_, line)) => line.add_words(&format!("  {tag}")),
            _ => self.push(Tone::Faint, tag),
        }
    }

    pub fn append(&mut self, other: Self) {
        self.blocks.extend(other.blocks);
    }

    /// Without colour or wrapping, for JSON and the journal.
    pub fn plain(&self) -> String {
        Screen::PLAIN.render(self).trim_end().to_owned()
    }
}

impl From<&Error> for Report {
    fn from(fault: &Error) -> Self {
        // An error quotes what was typed, which may be a whole pasted page.
        let message = join(fault.message.split('\n').map(|line| shorten(line, 1200)), "\n");
        let mut report = Self::of(Tone::Error, format!("error: {message}"));
        if let Some(hint) = &fault.hint {
            report.line(format!("hint: {}", shorten(hint, 600)));
        }
        if let Some(line) = &fault.suggestion {
            report.line(format!("try: {line}"));
        }
        report
    }
}
