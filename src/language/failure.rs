//! Why a line could not be read, and where.

use std::ops::Range;

use super::lexer::{Shape, Token};
use crate::base::error::{Error, error};
use crate::base::text::shorten;
use crate::engine::command::Invocation;

pub type Attempt<T> = Result<T, Box<Failure>>;

#[derive(Debug, Clone)]
pub struct Failure {
    /// How far the line was understood, in bytes. Of several failures, the furthest is told.
    pub reached: usize,
    pub error: Error,
    /// The word that has no place.
    pub word: Option<Range<usize>>,
    /// What that word may be a slip for.
    pub meant: Option<String>,
    /// What the line may mean, if it may mean two things.
    pub readings: Vec<Invocation>,
    pub unknown: Option<Unknown>,
    /// Reading it came upon something that the screen may not know.
    pub names_a_secret: bool,
}

/// What a line has that is not in play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unknown {
    Verb,
    /// A verb or a kind that another game may have.
    Elsewhere,
    /// A word that stands where no name is wanted.
    Word,
}

impl Failure {
    pub fn at(reached: usize, error: Error) -> Box<Self> {
        Box::new(Self {
            reached,
            error,
            word: None,
            meant: None,
            readings: Vec::new(),
            unknown: None,
            names_a_secret: false,
        })
    }

    /// A fault in one word.
    pub fn in_word(token: &Token, error: Error) -> Box<Self> {
        Box::new(Self { word: Some(token.start..token.end), ..*Self::at(token.start, error) })
    }

    /// A word that has no place in its line.
    pub fn spare(token: &Token) -> Box<Self> {
        let error = match token.shape {
            Shape::Unclosed => {
                error!("a quotation mark is not closed").hint("end the name with another \"")
            }
            _ => error!("{} has no meaning here", shorten(&token.text, 40)),
        };
        Box::new(Self { unknown: Some(Unknown::Word), ..*Self::in_word(token, error) })
    }

    pub fn meaning(mut self: Box<Self>, meant: Option<String>) -> Box<Self> {
        if let Some(meant) = &meant {
            self.error.hint = Some(format!("did you mean {meant}?"));
        }
        self.meant = meant;
        self
    }

    pub fn or_hint(mut self: Box<Self>, hint: impl Into<String>) -> Box<Self> {
        self.error = self.error.or_hint(hint);
        self
    }
}

/// Keeps the failure that understood the most; or of equals, the first.
pub fn keep_furthest(kept: &mut Option<Box<Failure>>, failure: Box<Failure>) {
    if kept.as_ref().is_none_or(|kept| failure.reached > kept.reached) {
        *kept = Some(failure);
    }
}
