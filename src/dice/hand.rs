//! What may follow `=`: dice thrown by hand, and the words that stand for them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::By;
use crate::base::error::{Error, Result, error};
use crate::base::number::spelt_number;
use crate::base::text::{count, fold, is_noun, shorten};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Given {
    Face(i64),
    /// `2 hits`: a whole throw, of which only the hits matter.
    Hits(u32),
    /// `total 17`: a whole throw, of which only the sum matters.
    Total(i64),
    /// `5 sixes`: the same, for a count that a rule has named.
    Count(String, u32),
    /// A face with a word on it, a card, or the name of a thing.
    Word(String),
    /// The tool rolls whatever is left.
    Roll,
    /// Ends a chain of throws.
    Stop,
    /// The dice of the command just undone.
    Same,
    /// What follows was thrown before, by this hand and on a die of so many sides.
    Earlier {
        by: By,
        sides: u32,
    },
}

/// As it is typed. What was thrown before is typed as any other die is.
impl fmt::Display for Given {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Face(face) => write!(out, "{face}"),
            Self::Hits(hits) => out.write_str(&count(hits, "hit")),
            Self::Total(total) => write!(out, "total {total}"),
            Self::Count(name, count) => write!(out, "{count} {name}"),
            Self::Word(word) => out.write_str(word),
            Self::Roll => out.write_str("roll"),
            Self::Stop => out.write_str("stop"),
            Self::Same => out.write_str("same"),
            Self::Earlier { .. } => Ok(()),
        }
    }
}

/// The words that a rule takes after `=`, beyond those that every rule does.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    pub faces: Vec<String>,
    pub counts: Vec<String>,
    /// It asks a player to choose, so answers may follow `roll`.
    pub has_questions: bool,
}

impl Vocabulary {
    /// A word that it does not know may yet be a name, and is left for the throw to judge.
    pub fn parse(&self, text: &str) -> Result<Vec<Given>> {
        // Within quotes, `and` is a part of a name.
        let pieces = text.split(['"', '“', '”']).zip([false, true].into_iter().cycle());
        let pieces = pieces.map(|(piece, is_quoted)| match is_quoted {
            true => fold(piece).replace(" and ", "-and-"),
            false => piece.into(),
        });
        parse(&Vec::from_iter(pieces).join(" "), Some(self))
    }

    fn has_face(&self, word: &str) -> bool {
        self.faces.iter().any(|face| face == word)
    }

    /// The count that a word names, in the singular too unless that is a face. `wounds` are `wounded`.
    fn count(&self, word: &str) -> Option<&String> {
        let is_a_noun_of = |name: &str| {
            name.strip_suffix("ed")
                .is_some_and(|stem| is_noun(word, stem) || is_noun(word, &format!("{stem}e")))
        };
        let is_singular = |name: &&String| {
            is_noun(word, name) || name.strip_suffix("es") == Some(word) || is_a_noun_of(name)
        };
        let exact = self.counts.iter().find(|name| *name == word);
        exact.or_else(|| self.counts.iter().find(is_singular).filter(|_| !self.has_face(word)))
    }

    /// What a word means to it, and whether that takes the next word too.
    fn read(&self, word: &str, next: &str) -> Option<(Given, bool)> {
        let count = |name: &String, number: &str| {
            let count = match number {
                "no" | "none" => 0,
                _ if self.has_face(number) => number.parse().ok()?,
                _ => number.parse().ok().or_else(|| spelt_number(number))?,
            };
            Some((
                if name == "hits" { Given::Hits(count) } else { Given::Count(name.clone(), count) },
                true,
            ))
        };
        let counted = self.count(next).and_then(|name| count(name, word));
        let is_own = ["roll", "stop", "same", "total", "hit", "hits", "+", "-", "and"]
            .contains(&word)
            || word == "no" && next == "hits";
        match word.parse() {
            _ if counted.is_some() => counted,
            Ok(face) => self.has_face(next).then_some((Given::Face(face), false)),
            Err(_) if self.has_face(word) => Some((Given::Word(word.into()), false)),
            Err(_) => (self.count(word).and_then(|name| count(name, next)))
                .or((!is_own).then(|| (Given::Word(word.into()), false))),
        }
    }
}

pub fn parse_given(text: &str) -> Result<Vec<Given>> {
    parse(text, None)
}

fn parse(text: &str, vocabulary: Option<&Vocabulary>) -> Result<Vec<Given>> {
    let text = fold(text);
    let mut words =
        text.split([' ', '\t', ',', '=', '/', ';']).filter(|word| !word.is_empty()).peekable();
    let mut given = Vec::new();
    while let Some(word) = words.next() {
        if let Some((own, takes_next)) =
            vocabulary.and_then(|it| it.read(word, words.peek().unwrap_or(&"")))
        {
            given.push(own);
            words.next_if(|_| takes_next);
            continue;
        }
        let is_between_faces = !given.is_empty() && words.peek().is_some();
        let mut operand = |what: &str| {
            let missing = || error!("`{word}` needs a number").hint(format!("say {what}"));
            words.next().ok_or_else(missing).and_then(number)
        };
        given.push(match word {
            "roll" | "rolled" => {
                words.next_if_eq(&"the");
                words.next_if_eq(&"rest");
                Given::Roll
            }
            "stop" => Given::Stop,
            "same" => Given::Same,
            "and" | "then" if is_between_faces => continue,
            "total" => Given::Total(operand("`total 17`")?),
            "hit" | "hits" => hits(operand("`2 hits`")?)?,
            _ => match words.next_if(|next| is_noun(next, "hits")) {
                Some(_) if word == "no" => Given::Hits(0),
                Some(_) => hits(number(word)?)?,
                None => Given::Face(number(word)?),
            },
        });
    }
    let is_an_end = |given: &Given| matches!(given, Given::Roll | Given::Stop);
    let mut rest = given.iter().skip_while(|given| !is_an_end(given));
    let may_have_answers =
        rest.next() == Some(&Given::Roll) && vocabulary.is_some_and(|it| it.has_questions);
    if rest.any(|later| !may_have_answers || !matches!(later, Given::Face(_) | Given::Word(_))) {
        return Err(error!("`roll` or `stop` must be the last word").hint("say `= 5 roll`"));
    }
    Ok(given)
}

fn hits(number: i64) -> Result<Given> {
    let hits = u32::try_from(number).map_err(|_| error!("there cannot be {number} hits"));
    hits.map(Given::Hits).map_err(|fault| fault.hint("count them again"))
}

fn number(word: &str) -> Result<i64> {
    match word {
        // The faces of a Fudge die.
        "+" => Ok(1),
        "-" => Ok(-1),
        _ if let Some(number) = spelt_number(word) => Ok(number.into()),
        _ => word.parse().map_err(|_| no_face(word)),
    }
}

pub fn no_face(word: &str) -> Error {
    error!("{} is not the face of a die", shorten(word, 30))
        .hint("after = come faces (4 5), or `2 hits`, `total 17`, `roll` or `same`")
}
