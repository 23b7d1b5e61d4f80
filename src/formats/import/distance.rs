//! Distances, in whichever unit a sheet says that they are.

use super::cell::figure;
use crate::base::error::{Error, Result, error};
use crate::base::number::Decimal;
use crate::base::text::fold;

const MILLIMETRES_IN_A_MILE: u32 = 1_609_344;

/// What a heading for distances may say besides their unit.
const PLAIN_WORDS: &str =
    "distance dist length in by road roads total approx about the of way route";
/// What a title may say that distances are in, and that cannot be made miles.
const OTHER_UNITS: &str = "day days hour hours hrs week weeks turn turns move moves marches hex hexes \
    squares inch inches cm mm feet ft yards yds paces versts stadia li points minutes";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Miles,
    Kilometres,
    Metres,
    /// Of three miles.
    Leagues,
}

fn words(text: &str) -> Vec<String> {
    let text = fold(text);
    text.split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|own| own == word)
}

fn unknown(word: &str) -> Error {
    error!("distances in {word} cannot be made into miles")
        .hint("give them in miles, km, metres or leagues, and say which in the heading")
}

impl Unit {
    fn called(word: &str) -> Option<Self> {
        Some(match word.strip_suffix('s').unwrap_or(word) {
            "mile" | "mi" | "mileage" => Self::Miles,
            "km" | "kilometre" | "kilometer" => Self::Kilometres,
            "metre" | "meter" => Self::Metres,
            "league" | "lieue" => Self::Leagues,
            _ => return None,
        })
    }

    /// The one unit that some words name.
    fn among(words: &[String]) -> Result<Option<Self>> {
        let mut units = words.iter().filter_map(|word| Self::called(word));
        let first = units.next();
        match units.find(|unit| Some(*unit) != first) {
            Some(_) => Err(error!("it names two units of distance")
                .hint("leave only the one that its figures are in")),
            None => Ok(first),
        }
    }

    /// Every word of a heading counts, since any that is not known may be a unit.
    pub fn in_heading(heading: &str) -> Result<Option<Self>> {
        let words = words(heading);
        match (Self::among(&words)?, words.iter().find(|word| !is_among(PLAIN_WORDS, word))) {
            (None, Some(other)) => Err(unknown(other)),
            (unit, _) => Ok(unit),
        }
    }

    /// A title is prose, so only a word that is surely a unit counts.
    pub fn in_title(title: &str) -> Result<Option<Self>> {
        let words = words(title);
        let is_stated =
            |at: usize| words.len() == 1 || title.contains('(') || at > 0 && words[at - 1] == "in";
        let other = words
            .iter()
            .enumerate()
            .find(|(at, word)| is_among(OTHER_UNITS, word) && is_stated(*at));
        match (Self::among(&words)?, other) {
            (None, Some((_, other))) => Err(unknown(other)),
            (unit, _) => Ok(unit),
        }
    }

    /// Whether a heading is for distances, in a unit that is known or not.
    pub fn is_headed(heading: &str) -> bool {
        let is_of_distance = |word: &String| {
            Self::called(word).is_some()
                || is_among("distance dist length", word)
                || is_among(OTHER_UNITS, word)
        };
        words(heading).iter().any(is_of_distance)
    }

    /// A cell may name a unit of its own: `14 km`.
    pub fn miles(self, cell: &str) -> Result<Decimal> {
        let number = cell.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '.');
        let (number, unit) = match fold(cell[number.len()..].trim_end_matches('.')).as_str() {
            word if word.is_empty() || number.is_empty() => (cell, self),
            word => (number, Self::called(word).ok_or_else(|| unknown(word))?),
        };
        let distance: Decimal = figure(number.trim())?.parse()?;
        Ok(match unit {
            Self::Miles => distance,
            Self::Kilometres => distance.scaled(1_000_000u32, MILLIMETRES_IN_A_MILE).brief(),
            Self::Metres => distance.scaled(1_000u32, MILLIMETRES_IN_A_MILE).brief(),
            Self::Leagues => distance.times(3u32),
        })
    }

    /// How a sheet's distances were read, for its receipt.
    pub fn told(stated: Option<Self>) -> &'static str {
        match stated {
            None => "taken for miles, as no unit is stated",
            Some(Self::Miles) => "in miles",
            Some(Self::Kilometres) => "in kilometres, made into miles",
            Some(Self::Metres) => "in metres, made into miles",
            Some(Self::Leagues) => "in leagues, at three miles each",
        }
    }
}
