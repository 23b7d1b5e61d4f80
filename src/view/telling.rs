//! The lines of a story, put in order for the screen or for the journal.

use super::report::{Block, Report, Tone};
use crate::base::grid::Grid;
use crate::base::phrase::{Phrase, phrase};
use crate::engine::story::{Line, Role};

/// The result, then what to do about it, then what was overruled.
pub fn report(lines: &[Line]) -> Report {
    in_order(lines.iter().map(|line| (line.role, line)).collect())
}

/// Each line comes with the role that it is to have.
fn in_order(mut lines: Vec<(Role, &Line)>) -> Report {
    lines.sort_by_key(|&(role, _)| (role != Role::Lead, role == Role::Forced));
    let (mut blocks, mut last_table) = (Vec::new(), None);
    for (role, line) in lines {
        let cells = || line.cells.clone();
        let tone = match role {
            Role::Lead => Tone::Lead,
            Role::Plain => Tone::Plain,
            Role::Alert | Role::Letter | Role::Forced => Tone::Warning,
            Role::Tip => Tone::Faint,
            Role::Attempt | Role::Why => continue,
            Role::Header => {
                last_table = Some(blocks.len());
                blocks.push(Block::Table(Grid { header: cells(), ..Grid::default() }));
                continue;
            }
            Role::Row => {
                let at = *last_table.get_or_insert(blocks.len());
                match blocks.get_mut(at) {
                    Some(Block::Table(grid)) => grid.rows.push(cells()),
                    _ => blocks.push(Block::Table(Grid { rows: vec![cells()], ..Grid::default() })),
                }
                continue;
            }
        };
        blocks.push(Block::Line(tone, Phrase::join(&line.cells, " ")));
    }
    blocks.retain(|block| !matches!(block, Block::Table(grid) if grid.rows.is_empty()));
    Report { blocks }
}

/// The same for a reader who did not type the command, and so begins with what was attempted.
pub fn account<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Report {
    // A command that did several things has an attempt for each.
    let mut lines = Vec::from_iter(lines.into_iter().map(|line| (line.role, line)));
    let mut attempts = lines.iter_mut().filter(|(role, _)| *role == Role::Attempt);
    let first = attempts.next().map(|(_, line)| Phrase::join(&line.cells, " "));
    attempts.for_each(|(later, _)| *later = Role::Plain);
    let mut report = in_order(lines);
    if let Some(attempt) = first {
        match report.blocks.first_mut() {
            Some(Block::Line(_, first)) => *first = phrase!("{} {}", attempt, first),
            _ => report.blocks.insert(0, Block::Line(Tone::Plain, attempt)),
        }
    }
    report
}

/// That account as the journal's text.
pub fn text<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    let told = account(lines).blocks.into_iter().map(|block| match block {
        Block::Line(_, text) => text.to_string(),
        table => Report { blocks: vec![table] }.plain(),
    });
    told.reduce(|text, next| text + "\n" + &next).unwrap_or_default()
}
