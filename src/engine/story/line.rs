//! One line of what a command has to say, and who may read it.

use serde::{Deserialize, Serialize};

use crate::base::calendar::Date;
use crate::base::choice::choice;
use crate::base::is_default;
use crate::base::phrase::{Mention, Phrase, Piece};
use crate::model::Readers;

const UNSEEN: &str = "an unseen enemy";
const USUAL_LENGTH: usize = 80;

choice! {
    /// What a line is for.
    pub enum Role: "role" {
        Plain = "plain",
        /// What was attempted. The journal needs it; the referee has just typed it.
        Attempt = "attempt",
        /// The result, which comes first in the answer whenever it is told.
        Lead = "lead",
        /// It must not be missed.
        Alert = "alert",
        /// A letter that has reached its reader, which must not be missed either.
        Letter = "letter",
        /// About using the tool, and so left out of the journal.
        Tip = "tip",
        /// Begins a table. It may have no cells.
        Header = "header",
        /// Of the last table begun, whatever lines have come between.
        Row = "row",
        /// A refusal that `force` overruled.
        Forced = "forced",
        /// The arithmetic, which waits behind `why`.
        Why = "why",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
    /// One, except in a table.
    pub cells: Vec<Phrase>,
    #[serde(rename = "for", default, skip_serializing_if = "Readers::is_everyone")]
    pub readers: Readers,
    /// The day that it tells of, if its command let the days go by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Option<Date>,
    /// Counts the lines of one command as they are told.
    #[serde(skip)]
    pub number: u32,
}

impl Line {
    pub fn new(role: Role, text: impl Into<Phrase>, readers: Readers) -> Self {
        Self { role, cells: vec![text.into()], readers, on: None, number: 0 }
    }

    /// It only says what date the clock has come to.
    pub fn is_the_clocks(&self) -> bool {
        self.role == Role::Lead && self.on.is_some()
    }

    pub fn text(&self) -> String {
        let mut text = String::with_capacity(USUAL_LENGTH);
        for (at, cell) in self.cells.iter().filter(|cell| !cell.is_empty()).enumerate() {
            text.extend((at > 0).then_some(' '));
            cell.write_to(&mut text);
        }
        text
    }

    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.cells.iter().flat_map(Phrase::mentions)
    }

    pub fn is_public(&self) -> bool {
        self.readers.is_everyone() && self.mentions().all(|thing| thing.readers.is_everyone())
    }

    /// What is left of it for someone who knows only some things. The attempt is told without
    /// the names of the others. Any other line about one is dropped, since its figures would tell.
    pub fn without_unknown(self, knows: impl Fn(&Mention) -> bool) -> Option<Self> {
        if self.mentions().all(&knows) {
            return Some(self);
        }
        let hide = |piece: &Piece| match piece {
            Piece::Thing(thing) if !knows(thing) => Some(Piece::Words(UNSEEN.into())),
            known => Some(known.clone()),
        };
        let cells = self.cells.iter().map(|cell| cell.map(hide).capital()).collect();
        (self.role == Role::Attempt).then_some(Self { cells, ..self })
    }
}
