//! A Markdown page as headings, paragraphs and tables of plain text, for charts and rulebooks alike.

mod inline;

use std::ops::Range;

pub use inline::{Words, of_html, of_markdown};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use self::inline::{Gatherer, with_times_hidden};
use crate::base::text::tidy;

/// What to do about a row's `surplus`.
pub const SURPLUS_HINT: &str = "give its column a heading; a | inside a cell is written \\|";

pub enum Block {
    Heading {
        level: usize,
        text: String,
    },
    Paragraph(Paragraph),
    /// What follows its opening fence.
    Code {
        label: String,
    },
    /// Its header is its first row.
    Table(Vec<Row>),
    /// A line straight under a table, as it is written. Markdown takes it for one more row.
    UnderTable(String),
    HtmlTable,
}

/// A paragraph, or an item of a list.
pub struct Paragraph {
    pub text: String,
    pub is_item: bool,
    /// If its last line begins in bold.
    pub bold: Option<Bold>,
}

pub struct Bold {
    /// The lines before it.
    pub before: String,
    pub text: String,
    pub after: String,
}

pub struct Row {
    /// Its line in the page.
    pub number: usize,
    /// As many as the header has.
    pub cells: Vec<Cell>,
    /// Whatever is written past those, which Markdown would drop.
    pub surplus: Option<Range<usize>>,
}

pub struct Cell {
    pub words: Words,
    pub place: Range<usize>,
}

impl Paragraph {
    /// Whether it looks meant for a table, but lacks the line of dashes or has a wrong one.
    pub fn is_broken_table(&self) -> bool {
        self.text.matches('|').count() > 3
    }
}

impl Row {
    /// It is enough to strike out what the row is called.
    pub fn is_struck_out(&self) -> bool {
        let mut words = self.cells.iter().map(|cell| &cell.words);
        words.find(|words| !words.or_struck().is_empty()).is_some_and(Words::are_all_struck)
    }
}

/// Each with its place in the page, in bytes.
pub fn blocks(page: &str) -> Vec<(Block, Range<usize>)> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut reader = Reader { page, ..Reader::default() };
    for (event, place) in Parser::new_ext(&with_times_hidden(page), options).into_offset_iter() {
        reader.read(event, place);
    }
    reader.blocks
}

#[derive(Default)]
struct Reader<'a> {
    page: &'a str,
    blocks: Vec<(Block, Range<usize>)>,
    /// The heading, paragraph or cell being read.
    gatherer: Gatherer,
    /// Where its present line starts among what is gathered.
    line_start: usize,
    /// The bold words that this line begins with. It is empty until they end.
    bold: Option<Range<usize>>,
    lists: usize,
    cells: Vec<Cell>,
    rows: Vec<Row>,
    /// How many bytes of the page have had their lines counted, and the count.
    counted: usize,
    lines: usize,
}

impl Reader<'_> {
    fn read(&mut self, event: Event, place: Range<usize>) {
        if let Event::Html(html) | Event::InlineHtml(html) = &event
            && html.to_ascii_lowercase().contains("<table")
        {
            self.blocks.push((Block::HtmlTable, place.clone()));
        }
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                self.paragraph(place.clone());
                if let CodeBlockKind::Fenced(label) = kind {
                    self.blocks.push((Block::Code { label: label.trim().into() }, place));
                }
            }
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => drop(self.take_words()),
            Event::Start(Tag::List(_)) => {
                self.paragraph(place);
                self.lists += 1;
            }
            Event::End(TagEnd::List(_)) => self.lists -= 1,
            Event::Start(Tag::Table(_) | Tag::Heading { .. })
            | Event::End(TagEnd::Paragraph | TagEnd::Item) => self.paragraph(place),
            Event::End(TagEnd::Heading(level)) => {
                let text = self.take_words().or_struck().into();
                self.blocks.push((Block::Heading { level: level as usize, text }, place));
            }
            Event::Start(Tag::Strong) if self.gatherer.length() == self.line_start => {
                self.bold = Some(self.line_start..self.line_start);
            }
            Event::End(TagEnd::Strong) => {
                if let Some(bold) = self.bold.as_mut().filter(|bold| bold.start == bold.end) {
                    bold.end = self.gatherer.length();
                }
            }
            Event::SoftBreak | Event::HardBreak => {
                self.gatherer.read(&event, "");
                (self.line_start, self.bold) = (self.gatherer.length(), None);
            }
            Event::End(TagEnd::TableCell) => {
                let cell = Cell { words: self.take_words(), place };
                self.cells.push(cell);
            }
            Event::End(TagEnd::TableHead) => self.row(place),
            Event::End(TagEnd::TableRow) if self.page[place.clone()].contains('|') => {
                self.row(place)
            }
            Event::End(TagEnd::TableRow) => {
                self.cells.clear();
                self.blocks.push((Block::UnderTable(tidy(&self.page[place.clone()])), place));
            }
            Event::End(TagEnd::Table) => {
                self.blocks.push((Block::Table(std::mem::take(&mut self.rows)), place));
            }
            inline => self.gatherer.read(&inline, &self.page[place]),
        }
    }

    fn take_words(&mut self) -> Words {
        (self.bold, self.line_start) = (None, 0);
        std::mem::take(&mut self.gatherer).finish()
    }

    fn paragraph(&mut self, place: Range<usize>) {
        let bold = self.bold.take().map(|bold| Bold {
            before: self.gatherer.part(0..bold.start),
            after: self.gatherer.part(bold.end..self.gatherer.length()),
            text: self.gatherer.part(bold),
        });
        let text = self.take_words().text;
        if !text.is_empty() {
            let paragraph = Paragraph { text, is_item: self.lists > 0, bold };
            self.blocks.push((Block::Paragraph(paragraph), place));
        }
    }

    fn row(&mut self, place: Range<usize>) {
        let passed = &self.page.as_bytes()[self.counted..place.start];
        self.lines += memchr::memchr_iter(b'\n', passed).count();
        self.counted = place.start;
        let mut cells = std::mem::take(&mut self.cells);
        let end = cells.last().map_or(place.end, |cell| cell.place.end);
        let surplus = trimmed(self.page, end..place.end, |c| c == '|' || c.is_whitespace());
        let written = self.page.get(surplus.clone()).unwrap_or_default();
        let is_comment = written.starts_with("<!--") && written.ends_with("-->");
        let surplus = Some(surplus).filter(|_| !written.is_empty() && !is_comment);
        for cell in &mut cells {
            cell.place = trimmed(self.page, cell.place.clone(), char::is_whitespace);
        }
        self.rows.push(Row { number: self.lines + 1, cells, surplus });
    }
}

fn trimmed(page: &str, place: Range<usize>, is_padding: fn(char) -> bool) -> Range<usize> {
    let written = page.get(place.clone()).unwrap_or_default();
    let start = place.start + written.len() - written.trim_start_matches(is_padding).len();
    start..start + written.trim_matches(is_padding).len()
}
