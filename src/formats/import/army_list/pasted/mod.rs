//! Army lists as the text that an app puts on the clipboard.

mod app;
mod army_forge;
mod bullets;

use super::list::ArmyList;
use crate::base::error::{Result, error};
use crate::base::text::{grouped, tidy};

const MOST_LINES: usize = 100_000;
/// No app writes a longer line, and one line may stand for many units.
const MOST_LINE_BYTES: usize = 4_000;

/// A line that is not blank.
struct TextLine {
    number: usize,
    indent: usize,
    text: String,
}

/// `None` if it is in neither form.
pub fn read(text: &str) -> Option<Result<ArmyList>> {
    // A page of tables may quote a list.
    if text.lines().any(is_table_rule) {
        return None;
    }
    let read = if army_forge::is_one(text) {
        army_forge::read
    } else if app::is_one(text) {
        app::read
    } else {
        return None;
    };
    Some(lines(text).and_then(|lines| read(&lines)))
}

fn is_table_rule(line: &str) -> bool {
    line.chars().all(|c| "|-: ".contains(c)) && line.contains('|') && line.contains('-')
}

/// Without the fences that a chat puts round it.
fn lines(text: &str) -> Result<Vec<TextLine>> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if number > MOST_LINES {
            let limit = grouped(MOST_LINES as u64);
            return Err(error!("the army list has more than the limit of {limit} lines")
                .hint("paste one army at a time"));
        }
        if line.len() > MOST_LINE_BYTES {
            let limit = grouped(MOST_LINE_BYTES as u64);
            return Err(error!("line {number} is longer than the limit of {limit} bytes")
                .hint("paste the list again"));
        }
        let text = tidy(line);
        if !text.is_empty() && !text.starts_with("```") {
            let indent = line.chars().take_while(|c| c.is_whitespace()).count();
            lines.push(TextLine { number, indent, text });
        }
    }
    Ok(lines)
}

/// `200pts` or `2,000 Points`. Thousands are marked as the player's phone marks them.
fn points(text: &str) -> Option<u32> {
    let (figures, word) = text.trim().split_at(text.trim().find(char::is_alphabetic)?);
    if !["pts", "pt", "points", "point"].iter().any(|known| word.eq_ignore_ascii_case(known)) {
        return None;
    }
    let groups = || figures.trim().split(|c: char| c.is_whitespace() || ",.'’".contains(c));
    let is_whole = groups().skip(1).all(|group| group.len() == 3);
    if !is_whole || !figures.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    groups().collect::<String>().parse().ok()
}

/// `9x Pikeman`, as its number and the rest.
fn times(text: &str) -> Option<(u32, &str)> {
    let (number, rest) = text.split_once(['x', '×'])?;
    Some((number.trim_end().parse().ok()?, rest.strip_prefix(' ')?))
}
