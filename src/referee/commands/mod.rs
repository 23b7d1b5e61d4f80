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
mod jargon;
mod losses;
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
pub use help::{TOPICS, field_grid, param_grid};
pub use jargon::jargon;
pub use recap::recap;

use super::Action;
use crate::engine::command::Command;

/// In the order of the reference.
pub fn all() -> Vec<Command<Action>> {
    let lists = [
        dice::commands,
        things::commands,
        losses::commands,
        show::commands,
        calendar::commands,
        undo::commands,
        corrections::commands,
        notes::commands,
        victory::commands,
        secrets::commands,
        reading::commands,
        recap::commands,
        house::commands,
        tables::commands,
        import::commands,
        books::commands,
        export::commands,
        handouts::commands,
        campaigns::commands,
        help::commands,
    ];
    lists.into_iter().flat_map(|list| list()).collect()
}

/// What the files here have in common.
mod prelude {
    pub use crate::base::grid::Grid;
    pub use crate::engine::command::{Args, More, MoreParams, Param, Suggests, Takes};
    pub use crate::engine::prelude::*;
    pub use crate::referee::{Action, Call, Referee};
    pub use crate::view::View;
    pub use crate::view::answer::Answer;
    pub use crate::view::report::{Report, Tone};

    pub type Commands = Vec<Command<Action>>;
}
