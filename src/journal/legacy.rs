//! Entries that have only text, as lines. The first release wrote no others, and kept a table as
//! it was shown on the screen.

use super::Entry;
use crate::base::phrase::Phrase;
use crate::base::text::tidy;
use crate::engine::Weight;
use crate::engine::story::{Line, Role};
use crate::model::Readers;

impl Entry {
    /// What it has to say. Unless `with_working`, what is behind `why` may be left out.
    pub fn lines(&self, with_working: bool) -> Vec<Line> {
        if !self.story.is_empty() {
            return self.story.clone();
        }
        let readers = if self.secret { Readers::only(self.side) } else { Readers::EVERYONE };
        let line = |role, text: &str| Line::new(role, text, readers.clone());
        let mut story = match self.text.as_str() {
            "" => Vec::new(),
            text if self.weight == Weight::Note => vec![line(Role::Plain, text)],
            text if self.command.is_none() => with_tables(text, &readers),
            text => text.lines().map(|text| line(Role::Plain, text)).collect(),
        };
        story.extend(self.why.iter().filter(|_| with_working).map(|text| line(Role::Why, text)));
        let asides = self.asides.iter();
        story.extend(asides.map(|it| Line::new(Role::Plain, &*it.text, Readers::only(it.side))));
        story
    }
}

/// A table is lines in a row with wide spaces.
fn with_tables(text: &str, readers: &Readers) -> Vec<Line> {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let is_spaced = |line: &str| line.trim().contains("  ");
    let line = |role, cells| Line { role, cells, readers: readers.clone(), on: None, number: 0 };
    let mut story = Vec::new();
    for run in lines.chunk_by(|a, b| is_spaced(a) == is_spaced(b)) {
        if run.len() == 1 || !is_spaced(run[0]) {
            story.extend(run.iter().map(|&text| line(Role::Plain, vec![text.into()])));
            continue;
        }
        let mut rows = rows_of(run);
        // A blank corner marks a header.
        let header = if rows[0][0].is_empty() { rows.remove(0) } else { Vec::new() };
        story.push(line(Role::Header, header));
        story.extend(rows.into_iter().map(|cells| line(Role::Row, cells)));
    }
    story
}

/// A column begins wherever every line has had two spaces.
fn rows_of(lines: &[&str]) -> Vec<Vec<Phrase>> {
    let lines: Vec<Vec<char>> = lines.iter().map(|line| line.chars().collect()).collect();
    let width = lines.iter().map(Vec::len).max().unwrap_or(0);
    let is_clear = |at: usize| lines.iter().all(|line| line.get(at).is_none_or(|&c| c == ' '));
    let margin = (0..width).find(|&at| !is_clear(at)).unwrap_or(0);
    let starts =
        (margin + 2..width).filter(|&at| is_clear(at - 2) && is_clear(at - 1) && !is_clear(at));
    let edges: Vec<usize> = [0].into_iter().chain(starts).chain([width]).collect();
    let row = |line: &Vec<char>| {
        let cell = |edges: &[usize]| String::from_iter(line.iter().take(edges[1]).skip(edges[0]));
        edges.windows(2).map(|edges| tidy(&cell(edges)).into()).collect()
    };
    lines.iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_answer_becomes_lines_and_a_table() {
        let answer = "It stands.\n         hits  left\nOld Fox  13    5\nSaxe     2     10";
        let story = with_tables(answer, &Readers::EVERYONE);
        let cells = |line: &Line| Vec::from_iter(line.cells.iter().map(Phrase::to_string));
        let roles = Vec::from_iter(story.iter().map(|line| line.role));
        assert_eq!(roles, [Role::Plain, Role::Header, Role::Row, Role::Row]);
        assert_eq!(cells(&story[1]), ["", "hits", "left"]);
        assert_eq!(cells(&story[2]), ["Old Fox", "13", "5"]);
    }
}
