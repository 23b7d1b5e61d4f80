//! The tables of a Markdown page, each with the heading or caption above it.

use super::markup::without_links;
use super::sheet::{check_columns, check_rows};
use super::{Line, Remark, Sheet, omissions};
use crate::base::error::{Error, Result, error};
use crate::base::limits::PAGE_BYTES;
use crate::base::markdown::{self, Block, Row, SURPLUS_HINT};
use crate::base::text::{join, shorten, tidy};

/// A paragraph longer than this is prose, not a caption.
const CAPTION: usize = 60;

#[derive(Default)]
pub struct Tables {
    pub sheets: Vec<Sheet>,
    pub remarks: Vec<Remark>,
}

/// `None` if the text has no table and its file is not called Markdown, since it may then be CSV.
pub fn tables(text: &str, is_called_markdown: bool) -> Result<Option<Tables>> {
    let is_html = || text.trim_start().starts_with('<') && text.to_lowercase().contains("<table");
    let is_page = is_called_markdown || is_html();
    if !is_page && !text.lines().any(is_line_of_dashes) {
        return Ok(None);
    }
    let tables = read(text)?;
    let omissions = omissions(&tables.remarks);
    if tables.sheets.is_empty() && !is_page {
        return Ok(None);
    } else if tables.sheets.is_empty() && !omissions.is_empty() {
        return Err(error!("it has no table that can be read\n{}", omissions.join("\n"))
            .hint("write each row between bars, with a line like |---|---| under the headings"));
    }
    Ok(Some(tables))
}

/// A table that cannot be read refuses the page, unless there are others to take.
pub fn read(page: &str) -> Result<Tables> {
    if page.len() > PAGE_BYTES {
        return Err(error!("it is longer than the limit of {} MiB of Markdown", PAGE_BYTES >> 20)
            .hint("split it into several files"));
    }
    for dashes in page.lines().filter(|line| is_line_of_dashes(line)) {
        check_columns(dashes.split('|').filter(|part| part.contains('-')).count())?;
    }
    let (mut tables, mut outline) = (Tables::default(), Outline::default());
    let mut refusal = None;
    for (block, place) in markdown::blocks(page) {
        let written = &page[place];
        match block {
            Block::Heading { level, text } => outline.enter(level, without_links(&text)),
            Block::Paragraph(paragraph) if paragraph.is_broken_table() => {
                tables.leave_out(outline.table(), "its line of dashes is missing or does not fit");
            }
            Block::Paragraph(paragraph) if written.starts_with("**") => {
                let bold =
                    Some(without_links(&paragraph.text)).filter(|text| text.len() <= CAPTION);
                outline.caption = bold.or(outline.caption);
            }
            Block::Code { .. } if written.lines().any(is_line_of_dashes) => {
                tables.leave_out(outline.table(), "in a block of code");
            }
            Block::HtmlTable => tables.leave_out(outline.table(), "written in HTML"),
            // Obsidian's `^name` only marks the table, for links to it.
            Block::UnderTable(line) if !line.starts_with('^') => {
                tables.leave_out(line, "a line under a table that is no row of it");
            }
            Block::Table(rows) => {
                check_rows(rows.len())?;
                if let Some((number, fault)) = surplus(&rows, page) {
                    let table = format!("{} (row {number})", outline.table());
                    tables.leave_out(table, "a row has more cells than the header");
                    refusal = refusal.or(Some(fault));
                } else {
                    tables.take(&rows, &outline);
                }
            }
            _ => {}
        }
    }
    match refusal {
        Some(fault) if tables.sheets.is_empty() => Err(fault),
        _ => Ok(tables),
    }
}

/// As under a table's header: `|---|:-:|`.
fn is_line_of_dashes(line: &str) -> bool {
    line.chars().all(|letter| "|-:> \t".contains(letter))
        && line.contains('|')
        && line.contains('-')
}

/// The first row with more cells than the header, and its refusal.
fn surplus(rows: &[Row], page: &str) -> Option<(usize, Error)> {
    let mut standing = rows.iter().filter(|row| !row.is_struck_out());
    let (number, place) = standing.find_map(|row| Some((row.number, row.surplus.clone()?)))?;
    let extra = tidy(&page[place]);
    let fault = error!("row {number} has more cells than the header: {}", shorten(&extra, 40));
    Some((number, fault.hint(SURPLUS_HINT)))
}

impl Tables {
    fn leave_out(&mut self, what: impl AsRef<str>, why: &'static str) {
        self.remarks.push(Remark::left_out(what, why));
    }

    fn take(&mut self, rows: &[Row], outline: &Outline) {
        let mut lines = Vec::new();
        for (at, row) in rows.iter().enumerate() {
            let words = || row.cells.iter().map(|cell| &cell.words);
            if at > 0 && row.is_struck_out() {
                let written = tidy(&join(words().map(|words| words.or_struck()), " "));
                self.leave_out(
                    format!("row {} ({})", row.number, shorten(&written, 40)),
                    "struck out",
                );
                continue;
            }
            for words in words().filter(|words| !words.struck.is_empty()) {
                self.leave_out(
                    format!("{} in row {}", shorten(&words.struck, 40), row.number),
                    "struck out",
                );
            }
            let cells = words().map(|words| tidy(&without_links(&words.text)));
            lines.push(Line::new(row.number, cells.collect()));
        }
        let mut parents = outline.path();
        let sheet = Sheet::new(parents.pop(), lines);
        self.sheets.push(Sheet { parents, ..sheet });
    }
}

/// What is inside the code fence that text copied from a chat or a page comes in.
pub fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.and_then(|inside| Some(&inside[inside.find('\n')?..])).unwrap_or(text)
}

/// The headings that a place in the page comes under, and any bold caption since the last.
#[derive(Default)]
struct Outline {
    headings: Vec<(usize, String)>,
    caption: Option<String>,
}

impl Outline {
    fn enter(&mut self, level: usize, heading: String) {
        self.headings.retain(|(outer, _)| *outer < level);
        self.headings.push((level, heading));
        self.caption = None;
    }

    /// What to call a table here that is not taken.
    fn table(&self) -> String {
        let title = self.caption.as_ref().or(self.headings.last().map(|(_, heading)| heading));
        title.map_or("a table".into(), |title| format!("a table under {}", shorten(title, 32)))
    }

    fn path(&self) -> Vec<String> {
        let headings = self.headings.iter().map(|(_, heading)| heading);
        headings.chain(&self.caption).map(|title| caption(title)).collect()
    }
}

/// "Table 3: Morale" is "Morale".
fn caption(text: &str) -> String {
    let text = tidy(text);
    let after_number = text
        .strip_prefix("Table")
        .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || " :.-–—".contains(c)));
    let is_label = |rest: &&str| !rest.is_empty() && text.len() - rest.len() > "Table ".len();
    after_number.filter(is_label).unwrap_or(&text).to_owned()
}
