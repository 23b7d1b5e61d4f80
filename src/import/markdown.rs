//! The tables of a Markdown page, each with the heading or caption above it.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{Line, Sheet, markup};
use crate::text::tidy;

/// A paragraph longer than this is prose, not a caption.
const CAPTION: usize = 60;

pub fn sheets(page: &str) -> Vec<Sheet> {
    if !page.contains('|') || !page.contains('-') {
        return Vec::new();
    }
    let mut sheets = Vec::new();
    let mut lines: Vec<Line> = Vec::new();
    let (mut title, mut text, mut is_bold) = (None, String::new(), false);
    let (mut counted, mut number) = (0, 1);
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    for (event, place) in Parser::new_ext(page, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::Paragraph | Tag::TableCell) => {
                text.clear();
                is_bold = page[place].starts_with("**");
            }
            Event::Text(piece) | Event::Code(piece) => text.push_str(&piece),
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            Event::InlineHtml(tag) if tag.to_ascii_lowercase().starts_with("<br") => text.push(' '),
            Event::End(TagEnd::Heading(_)) => title = Some(caption(&text)),
            Event::End(TagEnd::Paragraph) if is_bold && text.len() <= CAPTION => {
                title = Some(caption(&text))
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                number +=
                    memchr::memchr_iter(b'\n', &page.as_bytes()[counted..place.start]).count();
                counted = place.start;
                lines.push(Line { number, cells: Vec::new() });
            }
            Event::End(TagEnd::TableCell) => {
                if let Some(line) = lines.last_mut() {
                    line.cells.push(tidy(&markup::without_foundry(&text)));
                }
            }
            Event::End(TagEnd::Table) => {
                sheets.push(Sheet::new(title.clone(), std::mem::take(&mut lines)))
            }
            _ => {}
        }
    }
    sheets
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
