//! The short form of a corrected entry. A correction may have thousands of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Entry;
use crate::base::calendar::Date;
use crate::base::is_default;
use crate::engine::story::Line;
use crate::model::StoredChanges;

/// What an entry now comes to, when the rest of it is as it was.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Amendment {
    #[serde(default, skip_serializing_if = "is_default")]
    date: Option<Date>,
    text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    why: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    story: Vec<Line>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    changes: StoredChanges,
}

impl From<Entry> for Amendment {
    fn from(Entry { date, text, why, story, changes, .. }: Entry) -> Self {
        Self { date, text, why, story, changes }
    }
}

impl Entry {
    pub(super) fn amend(&mut self, Amendment { date, text, why, story, changes }: Amendment) {
        (self.date, self.text, self.why, self.story, self.changes) =
            (date, text, why, story, changes);
    }

    /// Whether another version of it differs in nothing but what an amendment holds.
    pub fn can_be_amended_to(&self, new: &Self) -> bool {
        (&self.line, &self.command, &self.dice) == (&new.line, &new.command, &new.dice)
            && (&self.reads, &self.about, &self.asides) == (&new.reads, &new.about, &new.asides)
            && (self.weight, self.forced) == (new.weight, new.forced)
            && (self.secret, self.side) == (new.secret, new.side)
    }
}
