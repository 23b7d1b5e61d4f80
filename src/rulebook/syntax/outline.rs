//! Lines, nested by their indentation.

use super::tokens::{Sort, Token, tokens};
use crate::base::text::grouped;
use crate::rulebook::limits;
use crate::rulebook::mistake::{Mistake, Place};

pub const DECLARATIONS: [&str; 8] =
    ["kind", "part", "extend", "rule", "phase", "ruling", "die", "deck"];
const TAB: usize = 4;

#[derive(Debug)]
pub struct Line {
    /// Never empty.
    pub tokens: Vec<Token>,
    pub place: Place,
    pub under: Vec<Line>,
    indent: usize,
}

impl Line {
    /// Its first word, unless that is a name being given a value or a form.
    pub fn keyword(&self) -> Option<&str> {
        match (&self.tokens[0].sort, self.tokens.get(1).map(|token| &token.sort)) {
            (_, Some(Sort::Sign("=" | ":" | "+=" | "-=" | "." | "[" | ","))) => None,
            (Sort::Name(word), _) => Some(word),
            _ => None,
        }
    }

    /// Its word at some place, if that is a name.
    pub fn name(&self, at: usize) -> Option<&str> {
        if let Sort::Name(name) = &self.tokens.get(at)?.sort { Some(name) } else { None }
    }

    /// Whether it begins with names, and then a colon.
    pub fn has_colon(&self) -> bool {
        let mut sorts = self.tokens.iter().map(|token| &token.sort);
        sorts.find(|sort| !matches!(sort, Sort::Name(_) | Sort::Sign(",")))
            == Some(&Sort::Sign(":"))
    }

    pub fn is_declaration(&self) -> bool {
        self.keyword().is_some_and(|word| DECLARATIONS.contains(&word))
    }
}

/// All the blocks, read as one.
pub fn outline(text: &str, blocks: &[Vec<Place>], mistakes: &mut Vec<Mistake>) -> Vec<Line> {
    let mut top = Vec::new();
    let mut left = limits::LINES;
    for block in blocks {
        for &place in block {
            let Some(line) = read(text, place, mistakes) else { continue };
            let Some(fewer) = left.checked_sub(1) else {
                let way_out =
                    format!("a book may have {} lines of rules", grouped(limits::LINES as u64));
                mistakes.push(Mistake::new(line.place, "this book is too long", way_out));
                return Vec::new();
            };
            left = fewer;
            if line.is_declaration() {
                top.push(line);
            } else {
                nest(line, &mut top, 0, mistakes);
            }
        }
    }
    top
}

fn read(text: &str, place: Place, mistakes: &mut Vec<Mistake>) -> Option<Line> {
    let tokens = tokens(text, place).map_err(|mistake| mistakes.push(mistake)).ok()?;
    let spaces = place.of(text).chars().take_while(|letter| letter.is_whitespace());
    let indent = spaces.fold(0, |at, it| if it == '\t' { at / TAB * TAB + TAB } else { at + 1 });
    let place = tokens.first()?.place.to(tokens.last()?.place);
    Some(Line { tokens, place, under: Vec::new(), indent })
}

fn nest(line: Line, among: &mut Vec<Line>, depth: usize, mistakes: &mut Vec<Mistake>) {
    match among.last_mut() {
        Some(_) if depth > limits::NESTING => {
            let way_out =
                format!("blocks may go {} deep; make part a rule of its own", limits::NESTING);
            mistakes.push(Mistake::new(line.place, "this line is indented too deeply", way_out));
        }
        Some(last) if line.indent > last.indent => nest(line, &mut last.under, depth + 1, mistakes),
        Some(last) if line.indent < last.indent && depth > 0 => {
            mistakes.push(Mistake::new(
                line.place,
                "this line is not level with any line above it",
                "indent it exactly as far as the others of its block",
            ));
            let indent = last.indent;
            among.push(Line { indent, ..line });
        }
        _ => among.push(line),
    }
}
