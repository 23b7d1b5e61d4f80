//! Throwing on a chart.

use super::{Chart, Column, check_links, find, name_in};
use crate::dice::notation::{Roll, looks_like_dice};
use crate::error::{Cause, Result, error};
use crate::grammar::{Word, words};
use crate::matching::{self, Match};
use crate::play::{Outcome, Play, deed, lead, say, why};
use crate::text::{capital, join, list};

/// `CHART [column C] [MODIFIER…] [+N]`. A chart that it leads to is thrown on too.
pub fn roll(play: &mut Play, line: &str, label: Option<&str>) -> Result<Outcome> {
    let game = play.game.clone();
    let (word, rest) = match (name_in(&game, line), words(line).next().transpose()?) {
        (Some(end), _) => (line[..end].to_owned(), &line[end..]),
        (None, first) => {
            first.map_or((String::new(), ""), |first| (first.text, &line[first.end..]))
        }
    };
    let (name, chart) = find(&game, &word)?;
    check_links(&game, &mut Vec::new(), &mut Vec::new(), &name)?;
    let asked = Asked::read(chart, rest)?;
    let label = label.or(asked.label).map_or(String::new(), |label| format!(" for {label}"));
    deed!(play, "On the chart {name}{label}:");

    let column = column(&name, chart, asked.column.as_deref())?;
    let (total, text, mut then) = throw(play, &name, chart, column, asked.modifier)?;
    lead!(play, "{}", capital(&text));
    let mut outcome = Outcome::new().with("total", total).with("outcome", text);
    let mut sequel = Vec::new();
    while let Some(next) = then {
        let (name, chart) = find(&game, next)?;
        let column = self::column(&name, chart, Some(&column.name))?;
        let text;
        (_, text, then) = throw(play, &name, chart, column, 0)?;
        say!(play, "Then {name}: {text}");
        sequel.push(text);
    }
    if chart.columns.iter().flat_map(|column| &column.rows).any(|row| row.then.is_some()) {
        outcome = outcome
            .with("then", if sequel.is_empty() { "nothing".into() } else { sequel.join("; ") });
    }
    Ok(outcome)
}

/// What follows a chart's name.
#[derive(Default)]
struct Asked<'a> {
    column: Option<String>,
    modifier: i64,
    label: Option<&'a str>,
}

impl<'a> Asked<'a> {
    fn read(chart: &Chart, text: &'a str) -> Result<Self> {
        let all: Vec<Word> = words(text).collect::<Result<_>>()?;
        let phrase = |words: &[Word]| join(words.iter().map(|word| &word.text), " ");
        let mut asked = Self::default();
        let mut rest = &all[..];
        while let [word, after @ ..] = rest {
            rest = after;
            let signed = word.text.replace('−', "-");
            let by = match (word.keyword().as_str(), after) {
                ("for", _) => return Ok(Self { label: Some(text[word.end..].trim()), ..asked }),
                ("column", [_, ..]) => {
                    let is_column = |length: &usize| {
                        chart
                            .columns
                            .iter()
                            .any(|own| own.name.eq_ignore_ascii_case(&phrase(&after[..*length])))
                    };
                    let length = (1..=after.len().min(6)).rev().find(is_column).unwrap_or(1);
                    (asked.column, rest) = (Some(phrase(&after[..length])), &after[length..]);
                    continue;
                }
                ("+" | "-", [number, later @ ..]) => {
                    rest = later;
                    format!("{signed}{}", number.text).parse().ok()
                }
                _ if signed.starts_with(['+', '-']) => signed.parse().ok(),
                _ => match matching::find(
                    &word.text,
                    chart.modifiers.iter().map(|(name, by)| (name, *by)),
                ) {
                    Match::Nothing if chart.columns.len() > 1 && asked.column.is_none() => {
                        asked.column = Some(word.text.clone());
                        continue;
                    }
                    found => Some(found.or_error("modifier", &word.text).map_err(|fault| {
                        fault.or_hint(format!(
                            "the chart is {}; a number needs its sign, like +2",
                            chart.summary()
                        ))
                    })?),
                },
            };
            let sum = by.and_then(|by: i64| asked.modifier.checked_add(by));
            asked.modifier = sum.ok_or_else(|| {
                error!("{} is not a modifier that fits in 64 bits", word.text).hint("say +2 or -1")
            })?;
        }
        Ok(asked)
    }
}

fn column<'a>(name: &str, chart: &'a Chart, word: Option<&str>) -> Result<&'a Column> {
    let offer = || {
        format!(
            "add `column` and one of: {}",
            list(chart.columns.iter().map(|column| &column.name), "or")
        )
    };
    match (&chart.columns[..], word.filter(|word| !word.is_empty())) {
        ([only], _) => Ok(only),
        (_, None) => {
            Err(error!("{name} has several columns").hint(offer()).cause(Cause::Wants("column")))
        }
        (columns, Some(word)) => {
            matching::find(word, columns.iter().map(|column| (&column.name, column)))
                .or_error(&format!("column of {name}"), word)
                .map_err(|fault| fault.or_hint(offer()))
        }
    }
}

/// The total, the cell with its own dice thrown, and the chart that it leads to.
fn throw<'a>(
    play: &mut Play,
    name: &str,
    chart: &Chart,
    column: &'a Column,
    modifier: i64,
) -> Result<(i64, String, Option<&'a str>)> {
    let rolled = play.roll(name, &chart.dice)?.total;
    let total = rolled.checked_add(modifier).ok_or_else(|| {
        error!("the total does not fit in 64 bits").hint("use a smaller modifier")
    })?;
    let row =
        column.row(total).ok_or_else(|| error!("{name} has no rows").hint("import it again"))?;
    why!(play, "{name}: {rolled} {modifier:+} is {total}, in the row {}.", row.range);
    if !row.range.contains(total) {
        say!(play, "{total} is off the chart, so it takes the row {}.", row.range);
    } else if modifier != 0 {
        say!(play, "{rolled} {modifier:+} is {total}.");
    }
    let mut text = String::new();
    let mut rest = row.text.as_str();
    while let Some((start, end, dice)) = dice_in(rest) {
        text.extend([
            &rest[..start],
            &play.roll(&format!("{dice} in the result"), &dice)?.total.to_string(),
        ]);
        rest = &rest[end..];
    }
    Ok((total, text + rest, row.then.as_deref()))
}

/// The first dice in a cell, with as much arithmetic after them as makes sense: `1d6 x 100`.
fn dice_in(text: &str) -> Option<(usize, usize, Roll)> {
    const LONGEST: usize = 40;
    let is_inside_word = |before: &str| before.ends_with(char::is_alphanumeric);
    let starts = text.char_indices().filter(|&(at, letter)| {
        (letter.is_ascii_digit() || "dD".contains(letter)) && !is_inside_word(&text[..at])
    });
    starts.map(|(at, _)| at).find_map(|start| {
        let ahead = &text[start..];
        let ahead = &ahead[..ahead.floor_char_boundary(LONGEST)];
        let first_word =
            ahead.split(|letter: char| !letter.is_alphanumeric() && letter != '%').next()?;
        let ends =
            ahead.char_indices().rev().map(|(at, last)| (start + at + last.len_utf8(), last));
        // An exclamation mark in a sentence is not an explosion.
        let mut ends = ends.filter(|&(end, last)| {
            (last.is_alphanumeric() || last == '%')
                && !text[end..].starts_with(char::is_alphanumeric)
        });
        looks_like_dice(first_word)
            .then(|| ends.find_map(|(end, _)| Some((start, end, text[start..end].parse().ok()?))))?
    })
}
