//! The parts of a book's page.

use std::ops::Range;

use super::{Cell, Chart};
use crate::base::limits::PAGE_BYTES;
use crate::base::markdown::{self, Block, Paragraph, Row, SURPLUS_HINT};
use crate::base::text::{fold, is_control, tidy};
use crate::rulebook::mistake::{Mistake, Place};

#[derive(Debug, Default)]
pub struct Page {
    pub sections: Vec<Section>,
    pub charts: Vec<Chart>,
    /// The lines of each `rules` block.
    pub blocks: Vec<Vec<Place>>,
    /// The lines of each `example` block.
    pub examples: Vec<Vec<Place>>,
    /// Prose that looks meant for a table, with the title that it would have had.
    pub broken_tables: Vec<(String, Place)>,
    /// Where each table that is written in HTML begins. None is read.
    pub html_tables: Vec<Place>,
    pub mistakes: Vec<Mistake>,
    /// Mistakes that keep a new book out, but do not stop one that a campaign has already.
    pub slips: Vec<Mistake>,
}

/// A heading, and what is under it up to the next.
#[derive(Debug, Default)]
pub struct Section {
    pub heading: String,
    pub start: usize,
    /// Its paragraphs, and the items of its lists.
    pub prose: Vec<String>,
}

/// The text with plain line ends and spaces, and nothing that could steer a terminal.
pub fn plain_text(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let letters = text.chars().filter_map(|letter| match letter {
        '\n' | '\r' => Some('\n'),
        '\t' => Some('\t'),
        '\u{ad}' | '\u{200b}' => None,
        _ if is_control(letter) => None,
        _ if letter.is_whitespace() => Some(' '),
        _ => Some(letter),
    });
    letters.collect()
}

/// Whether a text has a `rules` block.
pub fn is_book(text: &str) -> bool {
    (text.contains("```") || text.contains("~~~"))
        && (text.len() > PAGE_BYTES || !Page::read(&plain_text(text)).blocks.is_empty())
}

impl Page {
    pub fn read(text: &str) -> Self {
        let page = Self { sections: vec![Section::default()], ..Self::default() };
        let mut reader = Reader { text, page, ..Reader::default() };
        for (block, place) in markdown::blocks(text) {
            reader.read(block, place.into());
        }
        reader.page
    }

    /// The section that some words of the book are in.
    pub fn section_of(&self, place: Place) -> &Section {
        let after = self.sections.partition_point(|section| section.start <= place.start);
        &self.sections[after.saturating_sub(1)]
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    page: Page,
    caption: Option<String>,
}

impl Reader<'_> {
    fn read(&mut self, block: Block, place: Place) {
        match block {
            Block::Heading { text, .. } => self.section(&text, place),
            Block::Paragraph(paragraph) => self.paragraph(paragraph, place),
            Block::Code { label } => self.block(&fold(&label), place),
            Block::Table(rows) => self.table(&rows),
            Block::UnderTable(line) => self.add(line),
            Block::HtmlTable => self.page.html_tables.push(place),
        }
    }

    fn add(&mut self, passage: String) {
        if let Some(section) = self.page.sections.last_mut() {
            section.prose.push(passage);
        }
    }

    fn heading(&self) -> &str {
        self.page.sections.last().map_or("", |section| &section.heading)
    }

    fn section(&mut self, heading: &str, place: Place) {
        let section = Section { heading: title(heading), start: place.start, prose: Vec::new() };
        self.page.sections.push(section);
        self.caption = None;
    }

    fn paragraph(&mut self, mut paragraph: Paragraph, place: Place) {
        // A caption is a bold line, with at most a note in brackets after it.
        let caption = paragraph.bold.take().filter(|bold| {
            let rest = bold.after.trim_matches([' ', ':', '.']);
            rest.is_empty() || (rest.starts_with('(') && rest.ends_with(')'))
        });
        if let Some(bold) = caption {
            (paragraph.text, self.caption) = (bold.before, Some(title(&bold.text)));
        }
        let words = &paragraph.text;
        if words.starts_with('#') && !place.of(self.text).trim_end().contains('\n') {
            // A heading, but for the space that Markdown wants after its marks.
            self.section(words.trim_start_matches('#'), place);
        } else if paragraph.is_broken_table() {
            let title = self.caption.clone().unwrap_or_else(|| self.heading().into());
            self.page.broken_tables.push((title, place));
        } else if !words.is_empty() {
            self.add(if paragraph.is_item { format!("- {words}") } else { paragraph.text });
        }
    }

    fn row(&mut self, row: &Row) -> Vec<Cell> {
        let mut slip = |place: &Range<usize>, what, way_out| {
            self.page.slips.push(Mistake::new(place.clone().into(), what, way_out));
        };
        if let Some(place) = &row.surplus {
            slip(place, "this row has more cells than the header", SURPLUS_HINT);
        }
        if let Some(cell) = row.cells.iter().find(|cell| cell.words.are_all_struck()) {
            let way_out = "delete it, or write what takes its place beside it";
            slip(&cell.place, "this is struck out, but would still count", way_out);
        }
        let cell =
            |cell: &markdown::Cell| Cell::new(cell.words.or_struck(), cell.place.clone().into());
        row.cells.iter().map(cell).collect()
    }

    fn table(&mut self, rows: &[Row]) {
        let (caption, heading) = (self.caption.take(), self.heading().to_owned());
        match Chart::new(caption, heading, rows.iter().map(|row| self.row(row)).collect()) {
            Ok(chart) => self.page.charts.push(chart),
            Err(mistake) => self.page.mistakes.push(mistake),
        }
    }

    fn block(&mut self, label: &str, place: Place) {
        let mut lines = Vec::new();
        let mut start = place.start;
        for line in place.of(self.text).split('\n') {
            lines.push(Place::from(start..start + line.len()));
            start += line.len() + 1;
        }
        let is_fence = |line: &Place| {
            ["```", "~~~"].iter().any(|fence| line.of(self.text).trim_start().starts_with(fence))
        };
        let fence = lines.remove(0);
        let inner_fence = lines.iter().position(is_fence);
        let is_closed = inner_fence.is_some_and(|at| at + 1 == lines.len());
        lines.truncate(inner_fence.unwrap_or(lines.len()));
        let mut mistake = |what: &str, way_out: &str| {
            self.page.mistakes.push(Mistake::new(fence, what, way_out));
        };
        let first = lines.first().map_or(String::new(), |line| fold(line.of(self.text)));
        let blocks = match label.split_whitespace().next().unwrap_or_default() {
            "rules" => &mut self.page.blocks,
            "example" => &mut self.page.examples,
            "rule" | "ruels" => return mistake("this block would not run", "begin it ```rules"),
            "examples" => return mistake("this block would not run", "begin it ```example"),
            "" if ["rule ", "kind ", "phase "].iter().any(|word| first.starts_with(word))
                && lines.get(1).is_some_and(|line| line.of(self.text).starts_with([' ', '\t'])) =>
            {
                return mistake(
                    "these look like rules, but would not run",
                    "begin the block ```rules; or ```text if it is only to be read",
                );
            }
            _ => return,
        };
        // One left open at the very end of the page has swallowed nothing, and so is whole.
        let has_heading = || lines.iter().any(|line| line.of(self.text).starts_with("## "));
        if !is_closed && (inner_fence.is_some() || has_heading()) {
            mistake("this block is never closed", "put ``` on a line of its own at its end");
            lines.truncate(lines.iter().position(|it| it.start == it.end).unwrap_or(lines.len()));
        }
        blocks.push(lines);
    }
}

/// "Table 3: Morale", "4.2 Morale" and "Morale:" are all "Morale".
fn title(text: &str) -> String {
    let text = tidy(text);
    let numbered = text.strip_prefix("Table ").unwrap_or(&text);
    let (number, rest) = numbered.split_once(' ').unwrap_or_default();
    let is_number = number.starts_with(|c: char| c.is_ascii_digit())
        && number.chars().all(|c| c.is_ascii_digit() || ".:)".contains(c));
    let title =
        if is_number { rest.trim_start_matches([' ', '-', '–', '—', ':']) } else { &text };
    title.trim_end_matches([':', '.']).to_owned()
}
