//! What a rule set is, and what runs one: commands, narration, charts, tables and odds.

mod agenda;
pub mod charts;
pub mod clock;
pub mod command;
mod deck;
mod game;
pub mod geography;
pub mod history;
mod in_play;
pub mod jargon;
pub mod kinds;
pub mod letters;
pub mod odds;
pub mod orders;
mod outcome;
mod play;
mod rule_set;
mod rules;
pub mod source;
pub mod story;
pub mod tables;
mod throws;
mod time;
mod victory;

pub use agenda::{Agenda, Owed};
pub use deck::Deck;
pub use game::Game;
pub use outcome::{Outcome, Progress, Weight};
pub use play::{Changed, DateMoved, Play};
pub use rule_set::RuleSet;
pub use rules::Rules;
pub use time::{Stops, TimePasses};
pub use victory::{Victories, VictoryClaimed};

/// What nearly every rule needs.
pub mod prelude {
    pub use super::command::{Command, Invocation, NameOrNew};
    pub(crate) use super::command::{arguments, results};
    pub use super::kinds::{Behaviour, Derived, Edit, Measure, Scale};
    pub(crate) use super::story::{alert, attempt, lead, row, say, tip, warn_of, why};
    pub(crate) use super::tables::table;
    pub use super::{Agenda, Game, Owed, Play, RuleSet, Weight};
    pub(crate) use crate::base::choice::choice;
    pub(crate) use crate::base::error::error;
    pub use crate::base::error::{Error, Result};
    pub use crate::base::number::Decimal;
    pub use crate::base::phrase::Phrase;
    pub(crate) use crate::base::phrase::{advice, phrase};
    pub use crate::base::text::{count, list};
    pub use crate::base::value::Values;
    pub use crate::model::{Id, Part, Tracked};
    pub(crate) use crate::model::{fields, single};
}
