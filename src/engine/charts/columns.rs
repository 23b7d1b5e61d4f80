//! Which of a chart's columns a throw reads.

use std::collections::HashMap;
use std::ops::Range;

use super::headings::{self, Found, Scale};
use super::{Chart, Column};
use crate::base::error::{Cause, Result, error};
use crate::base::matching;
use crate::base::text::{fold, is_noun, list};
use crate::engine::Play;
use crate::engine::story::say;

/// A column so headed says more about the one before it.
const DESCRIBING: [&str; 6] =
    ["effect", "description", "detail", "meaning", "consequence", "explanation"];

impl Chart {
    fn headings(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    /// Whether its columns are parts of one result, like Wound and Effect. Cases to choose
    /// between, like Short and Long, show themselves by having results in common.
    pub fn is_read_across(&self) -> bool {
        let [first, others @ ..] = &self.columns[..] else { return false };
        let ranges = |column: &Column| Vec::from_iter(column.rows.iter().map(|row| row.range));
        let describes =
            |column: &Column| DESCRIBING.iter().any(|word| is_noun(&fold(&column.name), word));
        !others.is_empty()
            && others.iter().all(|other| ranges(other) == ranges(first))
            && Scale::of(&self.headings(), false).is_none()
            && (others.iter().any(describes) || !self.columns_share_a_result())
    }

    fn columns_share_a_result(&self) -> bool {
        let mut first_seen = HashMap::new();
        self.columns.iter().enumerate().any(|(at, column)| {
            let rows = column.rows.iter().filter(|row| !row.is_blank());
            rows.into_iter().any(|row| *first_seen.entry(&row.text).or_insert(at) != at)
        })
    }
}

/// The column that `word` picks, moved `shift` to the right; or all those of one result.
pub fn choose(
    play: &mut Play,
    name: &str,
    chart: &Chart,
    word: Option<&str>,
    shift: i64,
) -> Result<Range<usize>> {
    let headings = chart.headings();
    let offer = || format!("add `column` and one of: {}", list(&headings, "or"));
    let word = match word.filter(|word| !word.is_empty()) {
        _ if headings.len() == 1 => return Ok(0..headings.len()),
        Some(word) => word,
        None if shift == 0 && chart.is_read_across() => return Ok(0..headings.len()),
        None => {
            let several = error!("{name} has several columns");
            let choices = Some(list(&headings, "or"));
            return Err(several.hint(offer()).cause(Cause::Missing {
                noun: "column".into(),
                choices: choices.map(Into::into),
            }));
        }
    };
    let by_beginning = matching::find(word, headings.iter().zip(0..));
    let found = match (headings::find_typed(&headings, word), by_beginning) {
        // `an` and `foo` are beginnings, before they are anything else.
        (_, matching::Match::One(at)) if word.starts_with(char::is_alphabetic) => at,
        (None, _) if shift == 0 && fold(word) == "all" => return Ok(0..headings.len()),
        (Some(Found::At(at) | Found::End(at)), _) => at,
        (Some(Found::Outside(nearest)), _) => {
            let heading = headings[nearest];
            play.refuse(error!("no column of {name} holds {word}; the nearest is {heading}"))?;
            nearest
        }
        (None, begun) => {
            let begun = begun.or_error(&format!("column of {name}"), word);
            begun.map_err(|fault| fault.or_hint(offer()))?
        }
    };
    let (at, is_stopped) = headings::shift(found, shift, headings.len());
    let (heading, from) = (headings[at], headings[found]);
    match (shift, is_stopped) {
        (0, _) => say!(play, "Column {heading}."),
        (_, false) => say!(play, "Column {heading}, shifted {shift:+} from {from}."),
        (_, true) => {
            say!(play, "Column {heading}: the shift of {shift:+} from {from} stops there.")
        }
    }
    Ok(at..at + 1)
}
