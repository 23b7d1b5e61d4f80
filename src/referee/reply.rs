//! What goes in to the referee, and what comes out.
//!
//! Nothing waits for an answer. A command that lacks something stops, and its draft is dropped.
//! The request is then sent again with what was lacking, and runs from its start with the same dice.

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::dice::Wanted;
use crate::engine::command::{Invocation, Param};
use crate::engine::story::Line;
use crate::language::Reading;
use crate::model::Id;
use crate::view::answer::Answer;
use crate::view::report::Report;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    pub invocation: Invocation,
    /// What the journal is to say was typed.
    pub line: String,
    /// Someone can be asked for what it leaves out. Otherwise that is a refusal.
    pub is_attended: bool,
    /// The questions that have been answered, in order.
    pub(super) answered: Vec<Answered>,
    /// The entry whose dice the tool began to roll, which another terminal may since have written.
    pub(super) rolled_for: Option<u32>,
    /// For dice of its own, where several requests may be under way for the same entry.
    pub(super) seed: Option<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Answered {
    pub key: String,
    pub typed: String,
}

#[derive(Debug)]
pub enum Reply {
    Done(Answer),
    NeedsDice(Question, Box<Wanted>),
    NeedsValue(Question, Lacking),
    Refused(Error),
}

#[derive(Debug, Clone, Default)]
pub struct Question {
    /// What has happened since the last question, or what was wrong with its answer.
    pub news: Report,
    /// An answer stands only for a question with the same key.
    pub(super) key: String,
    pub(super) entry: u32,
    /// The side whose throw it is.
    pub(super) thrower: Option<Id>,
    /// The news with its readers, or none if something hidden has gone into it.
    pub(super) lines: Vec<Line>,
}

#[derive(Debug, Clone)]
pub enum Lacking {
    Argument(Box<Param>),
    /// The campaign's.
    Date,
    /// A yes or a no, to this question.
    Consent(&'static str),
}

impl Request {
    pub fn new(invocation: Invocation, line: &str) -> Self {
        Self {
            invocation,
            line: line.trim().into(),
            is_attended: false,
            answered: Vec::new(),
            rolled_for: None,
            seed: None,
        }
    }

    pub fn of(reading: &Reading, line: &str) -> Self {
        Self::new(reading.invocation.clone(), line)
    }

    pub fn attended(self) -> Self {
        Self { is_attended: true, ..self }
    }

    /// Adds the answer to a question for dice, or for consent.
    pub fn answer(&mut self, question: &Question, typed: &str) {
        self.answered.push(Answered { key: question.key.clone(), typed: typed.into() });
        self.rolled_for.get_or_insert(question.entry);
    }
}
