//! A chart as it is pasted from a PDF, with nothing but spaces between its columns.

use itertools::Itertools;

use super::Line;
use super::cell::{heads_ranges, plain};
use super::sheet::{check_columns, check_rows};
use crate::base::error::{Result, error};
use crate::dice::Span;
use crate::engine::charts::headings::Scale;

/// `10 or more` is as long as a range gets.
const RANGE_WORDS: usize = 3;
/// `NE`, `D1`, `1/2`: nobody writes a result of two such words.
const CODE_LETTERS: usize = 3;
const LINES_SAMPLED: usize = 200;

/// `None` unless most of the text's lines are a range, a space and a result.
pub fn lines(text: &str) -> Option<Result<Vec<Line>>> {
    let filled = || (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let rows = filled().take(LINES_SAMPLED).filter(|(_, line)| parted(line).is_some()).count();
    let is_delimited = [',', ';', '|', '\t']
        .iter()
        .any(|&mark| filled().take(LINES_SAMPLED).all(|(_, line)| line.contains(mark)));
    (rows > 1 && 2 * rows >= filled().take(LINES_SAMPLED).count() && !is_delimited)
        .then(|| read(filled()))
}

fn read<'a>(text: impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<Line>> {
    let mut lines: Vec<Line> = Vec::new();
    for (number, line) in text {
        check_rows(lines.len())?;
        let header = line.split_once(' ').filter(|(dice, _)| heads_ranges(dice));
        match (header.or_else(|| parted(line)), lines.last_mut()) {
            (Some((first, rest)), _) => {
                lines.push(Line::new(number, vec![first.into(), rest.trim().into()]))
            }
            // A long result runs on to the next line.
            (None, Some(last))
                if last.has_range()
                    && last.filled() == 2
                    && line.starts_with(char::is_lowercase) =>
            {
                last.cells[1] += &format!(" {line}");
            }
            (None, _) => lines.push(Line::new(number, vec![line.into()])),
        }
    }
    for table in lines.chunk_by_mut(|_, next| !next.heads_chart()) {
        part_results(table)?;
    }
    lines.iter_mut().flat_map(|line| &mut line.cells).for_each(|cell| *cell = plain(cell));
    Ok(lines)
}

/// A line's range, and all that follows it.
fn parted(line: &str) -> Option<(&str, &str)> {
    let ends = line.match_indices(' ').map(|(at, _)| at).filter(|&at| !line[..at].ends_with(' '));
    let is_a_range = |&end: &usize| {
        let (range, rest) = line.split_at(end);
        // In `5 2 hits` and `5 -1 morale`, the second number is a result.
        let is_whole = range.split_whitespace().count() != 2
            || !range.starts_with(|first: char| first.is_ascii_digit())
            || range.contains(',');
        is_whole
            && !range.ends_with(',')
            && !rest.trim_start().starts_with([',', ';', '|', '\t'])
            && Span::list(range).is_ok()
    };
    ends.take(RANGE_WORDS).filter(is_a_range).last().map(|end| line.split_at(end))
}

/// Parts a table's results into columns, where its spacing or its headings leave no doubt of them.
fn part_results(table: &mut [Line]) -> Result<()> {
    let by = |gap: &str, line: &Line| {
        line.cell(1)
            .split(gap)
            .map(str::trim)
            .filter(|cell| !cell.is_empty())
            .map(String::from)
            .collect_vec()
    };
    let rows = || table.iter().filter(|line| line.filled() == 2);
    let agrees = |gap: &str| {
        rows().map(|line| by(gap, line).len()).all_equal_value().is_ok_and(|cells| cells > 1)
    };
    let header = table
        .first()
        .filter(|line| line.heads_chart())
        .map(|line| by(" ", line))
        .unwrap_or_default();
    let are_measures =
        header.len() > 1 && header.iter().all(|heading| Scale::of(&[heading], false).is_some());
    let are_codes = rows()
        .skip(1)
        .flat_map(|line| by(" ", line))
        .all(|cell| cell.chars().count() <= CODE_LETTERS);
    let could_be_columns = header.len() > 1 && agrees(" ");
    let gap = if agrees("  ") {
        "  "
    } else if could_be_columns && (are_measures || are_codes) {
        " "
    } else if could_be_columns || are_measures {
        return Err(error!(
            "row {}: spaces alone do not show where its columns part",
            table[0].number
        )
        .hint("put a comma, a tab or two spaces between the columns"));
    } else {
        return Ok(());
    };
    for line in table.iter_mut().filter(|line| line.filled() == 2) {
        let cells = by(gap, line);
        check_columns(cells.len())?;
        line.cells.splice(1.., cells);
    }
    Ok(())
}
