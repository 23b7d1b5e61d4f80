//! The headings that people give the columns of a roster.

use itertools::Itertools;

use super::Line;
use crate::base::text::{Text, is_noun, keyword};

/// In order of preference: beside a `name`, a `regiment` is a field.
const NAME_WORDS: [&str; 5] = ["name", "unit-name", "regiment-name", "unit", "regiment"];
/// These head a chart's results as often as a roster's names.
const OTHER_NAME_WORDS: [&str; 7] =
    ["designation", "title", "battalion", "squad", "ship", "town", "city"];
const TOWN_WORDS: [&str; 3] = ["town", "city", "place"];
/// The two columns that put a town on the map.
const AXES: [[&[&str]; 2]; 2] =
    [[&["x"], &["y"]], [&["latitude", "lat"], &["longitude", "long", "lon", "lng"]]];
/// What a row with no name is named from, in order of preference.
const TYPE_WORDS: [&str; 7] = ["type", "unit-type", "troop-type", "troops", "class", "arm", "kind"];
/// Headings, each with a field that it usually means. Earlier ones have the first claim.
const USUAL: [(&str, &str); 14] = [
    ("side", "side"),
    ("nation", "side"),
    ("nationality", "side"),
    ("country", "side"),
    ("faction", "side"),
    ("army", "side"),
    ("men", "men"),
    ("models", "men"),
    ("figures", "men"),
    ("figs", "men"),
    ("strength", "men"),
    ("unit-type", "type"),
    ("troop-type", "type"),
    ("type", "arm"),
];
/// Words for a choice. One that is the choice itself comes first, as in Horse Artillery.
const OTHER_WORDS: [(&str, &str); 3] = [
    ("infantry", "foot"),
    ("cavalry", "horse dragoons hussars lancers cuirassiers"),
    ("artillery", "guns battery arty"),
];
/// Beside any of these, Strength is a rating too.
const RATINGS: [&str; 8] =
    ["toughness", "wound", "dexterity", "agility", "skill", "initiative", "ws", "bs"];
/// After a heading, it keeps the column as a field of the things' own.
pub const OWN_MARK: &str = " (own)";

pub fn is(heading: &str, word: &str) -> bool {
    is_noun(&keyword(heading.trim_end_matches([':', '.'])), word)
}

fn column(header: &Line, words: &[&str]) -> Option<usize> {
    words.iter().find_map(|word| header.cells.iter().position(|cell| is(cell, word)))
}

pub fn names_column(header: &Line) -> Option<usize> {
    column(header, &NAME_WORDS).or(column(header, &TOWN_WORDS).filter(|_| has_coordinates(header)))
}

pub fn has_coordinates(header: &Line) -> bool {
    AXES.iter().any(|axes| axes.iter().all(|words| column(header, words).is_some()))
}

/// Troops have men, even where they have coordinates too.
pub fn heads_towns(header: &Line) -> bool {
    let has_men = usual_columns(header).any(|(_, field)| field == "men");
    let names = header.cell_in(names_column(header).or(other_names_column(header)));
    !has_men && (has_coordinates(header) || TOWN_WORDS.iter().any(|word| is(names, word)))
}

pub fn other_names_column(header: &Line) -> Option<usize> {
    column(header, &OTHER_NAME_WORDS)
}

pub fn types_column(header: &Line) -> Option<usize> {
    column(header, &TYPE_WORDS)
}

pub fn kinds_column(header: &Line) -> Option<usize> {
    column(header, &["kind"])
}

/// Each column that has a usual heading, with the field that it means, the best claims first.
pub fn usual_columns(header: &Line) -> impl Iterator<Item = (usize, &'static str)> {
    USUAL.into_iter().filter_map(|(word, field)| Some((column(header, &[word])?, field)))
}

/// Whether there is a column of sides or of men, as a chart seldom has.
pub fn has_troops(header: &Line) -> bool {
    usual_columns(header).any(|(_, field)| ["side", "men"].contains(&field))
}

pub fn heads_names(heading: &str) -> bool {
    NAME_WORDS.iter().any(|word| is(heading, word))
}

pub fn is_usual(heading: &str) -> bool {
    USUAL.iter().any(|(word, _)| is(heading, word))
}

/// Whether a line is plainly a roster's header, and not a row whose kind is `regiment`.
pub fn heads_roster(line: &Line) -> bool {
    let has_names = names_column(line).or(types_column(line)).is_some();
    heads_names(line.first()) || (has_names && has_troops(line))
}

pub fn counts_men(heading: &str) -> bool {
    USUAL.iter().any(|(word, field)| *field == "men" && is(heading, word))
}

pub fn has_ratings(header: &Line) -> bool {
    column(header, &RATINGS).is_some()
}

/// The one choice that a cell says: in full, cut short as `cav` is, or in another word.
pub fn choice_in<'a>(cell: &str, choices: &'a [Text]) -> Option<&'a Text> {
    let cell = keyword(cell);
    let words = || cell.split(['-', '.']);
    let is_said = |choice: &&Text| {
        words().any(|word| word == *choice || word.len() > 2 && choice.starts_with(word))
    };
    let is_meant = |choice: &&Text| {
        let others = OTHER_WORDS
            .iter()
            .filter(|(own, _)| own == *choice)
            .flat_map(|(_, others)| others.split(' '));
        others.into_iter().any(|other| words().any(|word| is_noun(word, other)))
    };
    let said = choices.iter().filter(is_said).at_most_one().ok()?;
    said.or_else(|| choices.iter().filter(is_meant).exactly_one().ok())
}
