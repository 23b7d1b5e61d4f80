//! The commands of no rule set.

mod books;
mod calendar;
mod campaigns;
mod corrections;
mod dice;
mod export;
mod handouts;
mod help;
mod house;
mod import;
mod notes;
mod reading;
mod recap;
mod secrets;
mod show;
mod tables;
mod things;
mod undo;
mod victory;

pub use campaigns::EXAMPLES;
pub use help::help_topics;
#[cfg(test)]
pub use help::{TOPICS, field_grid};
pub use recap::recap;

use super::Action;
use crate::base::batches::Batches;
use crate::engine::command::Command;

/// In the order of the reference.
pub fn all() -> Batches<Command<Action>> {
    Batches::default()
        .and(dice::commands)
        .and(things::commands)
        .and(show::commands)
        .and(calendar::commands)
        .and(undo::commands)
        .and(corrections::commands)
        .and(notes::commands)
        .and(victory::commands)
        .and(secrets::commands)
        .and(reading::commands)
        .and(recap::commands)
        .and(house::commands)
        .and(tables::commands)
        .and(import::commands)
        .and(books::commands)
        .and(export::commands)
        .and(handouts::commands)
        .and(campaigns::commands)
        .and(help::commands)
}

/// What the files here have in common.
mod prelude {
    pub use crate::base::grid::Grid;
    pub use crate::engine::command::{Args, Arguments, Suggests};
    pub use crate::engine::prelude::*;
    pub use crate::referee::{Action, Call, Referee};
    pub use crate::view::View;
    pub use crate::view::answer::Answer;
    pub use crate::view::report::{Report, Tone};

    pub type Commands = Vec<Command<Action>>;

    /// A name at the end of a line needs no quotes, but may have them.
    pub fn unquoted(text: &str) -> &str {
        text.trim_matches(['"', '“', '”'])
    }
}
