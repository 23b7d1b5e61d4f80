//! Throwing on a chart.

use std::ops::Range;

use super::shelf::{check_links, find, name_in};
use super::{Chart, Column};
use crate::dice::notation::{Roll, looks_like_dice};
use crate::error::{Cause, Result, error};
use crate::grammar::{Word, words};
use crate::matching::{self, Match};
use crate::play::{Outcome, Play, deed, lead, say, why};
use crate::text::{capital, fold, join, list};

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
    check_links(&game, &name)?;
    let asked = Asked::read(chart, rest)?;
    let leads_on = chart.links().next().is_some();
    if asked.column.is_some() && !leads_on && chart.columns.iter().all(|it| it.name.is_empty()) {
        return Err(error!("{name} has only one column").hint("leave `column` out"));
    }
    let label = label.or(asked.label).map_or(String::new(), |label| format!(" for {label}"));
    deed!(play, "On the chart {name}{label}:");

    let column = column(&name, chart, asked.column.as_deref())?;
    let (total, text, mut then) = throw(play, &name, chart, column, asked.modifier)?;
    lead!(play, "{}", capital(&text));
    let mut outcome = Outcome::new().with("total", total).with("outcome", text);
    let mut sequel = Vec::new();
    while let Some(next) = then {
        let (name, chart) = find(&game, next)?;
        let column = self::column(&name, chart, asked.column.as_deref())?;
        let text;
        (_, text, then) = throw(play, &name, chart, column, 0)?;
        say!(play, "Then {name}: {text}");
        sequel.push(text);
    }
    if leads_on {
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
        let mut asked = Self::default();
        let mut rest = &all[..];
        while let [word, after @ ..] = rest {
            let used = match (word.keyword().as_str(), after) {
                ("for", _) => return Ok(Self { label: Some(text[word.end..].trim()), ..asked }),
                ("column", [_, ..]) => {
                    let length = column_words(chart, after).unwrap_or(1);
                    asked.column = Some(phrase(&after[..length]));
                    1 + length
                }
                ("+" | "-", [number, ..]) => {
                    asked.add_number(&format!("{}{}", word.text, number.text)).map(|()| 2)?
                }
                (signed, _) if signed.starts_with(['+', '-']) => {
                    asked.add_number(&word.text).map(|()| 1)?
                }
                _ => asked.add_name(chart, rest)?,
            };
            rest = &rest[used..];
        }
        Ok(asked)
    }

    fn add(&mut self, by: Option<i64>, typed: &str) -> Result<()> {
        self.modifier = by.and_then(|by| self.modifier.checked_add(by)).ok_or_else(|| {
            error!("{typed} is not a modifier that fits in 64 bits").hint("say +2 or -1")
        })?;
        Ok(())
    }

    fn add_number(&mut self, typed: &str) -> Result<()> {
        self.add(fold(typed).parse().ok(), typed)
    }

    /// Takes the modifier, or else the column, that `words` begin with. Gives how many it used.
    fn add_name(&mut self, chart: &Chart, words: &[Word]) -> Result<usize> {
        let length = words_naming(chart.modifiers.iter().map(|(name, _)| name), words).unwrap_or(1);
        let typed = phrase(&words[..length]);
        match matching::find(&typed, chart.modifiers.iter().map(|(name, by)| (name, *by))) {
            Match::Nothing if chart.columns.len() > 1 && self.column.is_none() => {
                let length = column_words(chart, words).unwrap_or(1);
                self.column = Some(phrase(&words[..length]));
                Ok(length)
            }
            found => {
                let hint =
                    format!("the chart is {}; a number needs its sign, like +2", chart.summary());
                let by = found.or_error("modifier", &typed).map_err(|fault| fault.or_hint(hint))?;
                self.add(Some(by), &typed).map(|()| length)
            }
        }
    }
}

fn phrase(words: &[Word]) -> String {
    join(words.iter().map(|word| &word.text), " ")
}

/// How many of the first words spell out one of the names, so that `long range` needs no quotes.
fn words_naming<'a>(names: impl Iterator<Item = &'a String>, words: &[Word]) -> Option<usize> {
    let names: Vec<String> = names.map(|name| fold(name)).collect();
    (1..=words.len().min(6)).rev().find(|&length| names.contains(&fold(&phrase(&words[..length]))))
}

fn column_words(chart: &Chart, words: &[Word]) -> Option<usize> {
    words_naming(chart.columns.iter().map(|column| &column.name), words)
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
    while let Some((place, dice)) = dice_in(rest) {
        let thrown = play.roll(&format!("{dice} in the result"), &dice)?.total;
        text.extend([&rest[..place.start], &thrown.to_string()]);
        rest = &rest[place.end..];
    }
    Ok((total, text + rest, row.then.as_deref()))
}

/// The first dice in a cell, with as much arithmetic after them as makes sense: `1d6 x 100`.
pub fn dice_in(text: &str) -> Option<(Range<usize>, Roll)> {
    let begins_word = |at: usize| !text[..at].ends_with(char::is_alphanumeric);
    let starts = text.match_indices(|c: char| c.is_ascii_digit() || "dD".contains(c));
    starts.filter(|&(at, _)| begins_word(at)).find_map(|(start, _)| {
        dice_at(&text[start..]).map(|(length, dice)| (start..start + length, dice))
    })
}

/// The longest notation that a text begins with, and its length.
fn dice_at(text: &str) -> Option<(usize, Roll)> {
    const LONGEST: usize = 40;
    // An exclamation mark in a sentence is not an explosion.
    let is_of_word = |letter: char| letter.is_alphanumeric() || letter == '%';
    let ahead = &text[..text.floor_char_boundary(LONGEST)];
    if !looks_like_dice(ahead.split(|letter| !is_of_word(letter)).next()?) {
        return None;
    }
    let ends = ahead.rmatch_indices(is_of_word).map(|(at, last)| at + last.len());
    ends.filter(|&end| !text[end..].starts_with(char::is_alphanumeric))
        .find_map(|end| Some((end, text[..end].parse().ok()?)))
}
