//! The record of a throw.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::Given;
use super::notation::looks_like_dice;
use crate::base::choice::choice;
use crate::base::id::Id;
use crate::base::text::{capital, count, join};

choice! {
    pub enum By: "thrower" { Tool = "tool", Hand = "hand" }
}

/// A throw as the journal and the JSON answer keep it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Thrown {
    #[serde(rename = "for")]
    pub label: String,
    pub sides: u32,
    /// Empty if only `hits` or `total` was given.
    pub faces: Vec<i64>,
    pub by: By,
    /// The die's notation, if its faces are not 1 to `sides`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub die: Option<String>,
    /// How many dice there were, if their faces were not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub need: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hits: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Id>,
    /// What came up, if the faces have words, or it was a pick from a bag.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
    /// What a rule calls its `hits`, if it calls them anything else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counted: Option<String>,
    /// It was thrown for a secret thing, in an entry that is otherwise public.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
}

impl Thrown {
    /// For a player's choice, it stands where the name of a die would.
    pub(super) const DECISION: &str = "decision";

    pub fn is_a_decision(&self) -> bool {
        self.die.as_deref() == Some(Self::DECISION)
    }

    pub fn dice(&self) -> u32 {
        self.count.unwrap_or((self.faces.len() + self.words.len()) as u32)
    }

    /// The throw as it could be typed after `=`.
    pub fn typed(&self) -> String {
        match (self.count, self.hits, self.total) {
            (Some(_), Some(hits), _) if let Some(name) = &self.counted => format!("{hits} {name}"),
            _ if !self.words.is_empty() => self.words.join(" "),
            (Some(_), Some(hits), _) => count(hits, "hit"),
            (Some(_), _, Some(total)) => format!("total {total}"),
            _ => join(&self.faces, " "),
        }
    }

    /// Its hits or its total, if its faces were not given.
    pub(super) fn whole(&self) -> Option<Given> {
        let counted =
            |hits| self.counted.clone().map_or(Given::Hits(hits), |it| Given::Count(it, hits));
        self.count.and(self.hits.map(counted).or(self.total.map(Given::Total)))
    }

    /// The throw, to be used again.
    pub fn given(&self) -> impl Iterator<Item = Given> {
        let earlier = Given::Earlier { by: self.by, sides: self.sides };
        self.faces
            .iter()
            .copied()
            .map(Given::Face)
            .chain(self.words.iter().cloned().map(Given::Word))
            .chain(self.whole())
            .flat_map(move |given| [earlier.clone(), given])
    }
}

impl Display for Thrown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let die = self.die.clone().unwrap_or_else(|| format!("d{}", self.sides));
        f.write_str(&capital(&self.label))?;
        if self.is_a_decision() {
            let colon = if self.label.ends_with(['?', ':']) { "" } else { ":" };
            return write!(f, "{colon} {}", self.typed());
        }
        // A pick from a bag has no die, nor has a second count of dice already told of.
        if !die.is_empty() && self.sides > 0 {
            write!(f, ", {}{}{die}", self.dice(), if looks_like_dice(&die) { "" } else { " " })?;
        }
        if let Some(need) = &self.need {
            write!(f, " for {need}")?;
        }
        write!(f, ": {}{}", self.typed(), if self.by == By::Hand { " (by hand)" } else { "" })
    }
}
