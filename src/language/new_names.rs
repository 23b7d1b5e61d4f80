//! Where a name ends, when nothing has it yet.

use super::english::{Numbered, is_a_usual_side, is_grammar, is_idle};
use super::failure::{Attempt, Failure};
use super::lexer::{Shape, Token, Words};
use super::names::Namer;
use super::terms::Terms;
use crate::base::error::{Result, error};
use crate::base::matching;
use crate::base::name::quoted;
use crate::base::text::{fold, tidy};
use crate::engine::command::WordRole;
use crate::model::{Kind, Thing};

/// Small words that may stand inside a name, before a capitalised one: `Gulf of Finland`.
const PARTICLES: [&str; 2] = ["of", "the"];

/// How far a name may run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Each word is a name, as in `add guns g1 g2`.
    OneWord,
    /// Over capitalised words only, since in a rule any other is more likely a stray one.
    Capitals,
    /// Over words in small letters too, if it begins with one: `add wall left face`.
    Words,
}

pub struct NewNames<'a> {
    pub words: Words<'a>,
    pub terms: &'a Terms,
    pub namer: &'a Namer<'a>,
}

impl NewNames<'_> {
    /// Whether a word could begin a name. A keyword can, where nothing else could stand.
    pub fn may_begin(&self, at: usize) -> bool {
        self.words.get(at).is_some_and(|token| match token.shape {
            Shape::Quoted => true,
            Shape::Word if token.begins_with_a_dash() => false,
            Shape::Word if token.text == "A" || token.key == "v" && !self.is_keyword(at) => true,
            Shape::Word if ["secret", "hidden"].contains(&token.key.as_str()) => false,
            Shape::Word if is_grammar(&token.key) => token.is_capitalised() && !is_idle(&token.key),
            Shape::Word => !self.is_number(at),
            _ => false,
        })
    }

    /// A number, or one with a unit of the command's joined to it.
    fn is_number(&self, at: usize) -> bool {
        let numeral = self.words.numeral(at);
        numeral.is_some_and(|numeral| {
            numeral.unit.is_none_or(|unit| unit == "inch" || !self.terms.keyed(&unit).is_empty())
        })
    }

    pub fn is_keyword(&self, at: usize) -> bool {
        self.terms.at(self.words, at).is_some()
    }

    pub fn is_side(&self, at: usize) -> bool {
        self.namer.exact(self.words, at, &Thing::is_side).is_some()
    }

    /// In `add brig Mouche Brest`, the last word may be its fleet.
    fn is_a_link(&self, at: usize) -> bool {
        let is_for_a_field = |thing: &Thing| {
            self.terms
                .params
                .iter()
                .any(|param| param.role == WordRole::Field && param.accepts(&thing.kind))
        };
        self.namer.exact(self.words, at, &is_for_a_field).is_some()
    }

    /// In `add regiment Royal Frnech`, the last word is a slip and not part of the name.
    fn is_nearly_a_side(&self, at: usize) -> bool {
        let kind = Kind::SIDE;
        let sides = self.namer.game.of_kind(&kind).map(|side| &side.name);
        let is_last = self.words.get(at + 1).is_none_or(|after| !after.is_capitalised());
        is_last
            && self.words[at].text.len() > 4
            && matching::nearest(&self.words[at].text, sides).is_some()
    }

    /// The name that begins at a place, and the place after it.
    pub fn at(&self, at: usize, extent: Extent) -> Attempt<(String, usize)> {
        let first = &self.words[at];
        let mut end = at + 1;
        if first.shape == Shape::Quoted || extent == Extent::OneWord {
            return Ok((tidy(&first.text), end));
        }
        let is_ordinal = Numbered::of(&first.text).is_some_and(|name| name.is_ordinal());
        let takes_small_words =
            extent == Extent::Words && (is_ordinal || is_in_small_letters(first));
        for next in at + 1..self.words.len() {
            let token = &self.words[next];
            if !token.is_word()
                || token.is_separator()
                || self.is_number(next)
                || self.is_side(next)
            {
                break;
            }
            let is_capitalised = token.is_capitalised();
            if (self.is_keyword(next) || self.is_a_link(next))
                && is_capitalised
                && end == next
                && !is_all_capitals(self.words.line)
            {
                return Err(self.two_readings(at, next));
            }
            let is_inside =
                PARTICLES.contains(&token.key.as_str()) && (next == end || is_idle(&token.key));
            if !is_inside && (self.is_keyword(next) || is_grammar(&token.key) && !is_capitalised) {
                break;
            }
            // In `23rd mne 40`, the word before the number is a slip and not part of the name.
            let is_a_slip = || {
                self.is_number(next + 1)
                    && matching::nearest(&token.key, self.terms.own_words()).is_some()
            };
            let is_stray = !is_capitalised && !is_inside && (!takes_small_words || is_a_slip());
            let is_another =
                Numbered::of(&first.text).is_some() && Numbered::of(&token.text).is_some();
            if is_stray || is_another || self.is_nearly_a_side(next) {
                break;
            }
            if !is_inside && (is_capitalised || takes_small_words) {
                end = next + 1;
            }
        }
        Ok((tidy(self.words.typed(at, end - at)), end))
    }

    /// In `add town Lille French`, the last word may be a side that has not been added yet.
    pub fn check_ends_in_no_side(&self, name: &str) -> Result<()> {
        let is_quoted = self
            .words
            .iter()
            .any(|token| token.shape == Shape::Quoted && tidy(&token.text) == name);
        let Some((rest, last)) = name.rsplit_once(' ').filter(|_| !is_quoted) else {
            return Ok(());
        };
        let stands_apart =
            rest.starts_with(char::is_lowercase) && last.starts_with(char::is_uppercase);
        if !stands_apart && !is_a_usual_side(&fold(last)) {
            return Ok(());
        }
        Err(error!("that can be read in two ways: {last} may be a new side, or part of the name")
            .hint(format!("say `side {last}`, or put {} in quotes", quoted(name))))
    }

    /// For a keyword with a capital, which may be the last word of the name.
    pub fn two_readings(&self, at: usize, keyword: usize) -> Box<Failure> {
        let (name, token) = (self.words.typed(at, keyword - at + 1), &self.words[keyword]);
        let in_small_letters = (token.is_capitalised() && self.is_keyword(keyword))
            .then(|| format!(", or write {} in small letters", token.key));
        let error =
            error!("that can be read in two ways: {} may be a name, or say what it is", token.text)
                .hint(format!(
                    "put {} in quotes{}",
                    quoted(name),
                    in_small_letters.unwrap_or_default()
                ));
        let word = Some(self.words[at].start..token.end);
        Box::new(Failure { word, meant: Some(quoted(name)), ..*Failure::at(token.end, error) })
    }
}

fn is_in_small_letters(token: &Token) -> bool {
    !token.text.contains(|letter: char| letter.is_uppercase() || letter.is_numeric())
}

/// Then capitals say nothing of what is a name.
fn is_all_capitals(line: &str) -> bool {
    !line.contains(char::is_lowercase)
}
