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
pub(super) mod import;
mod jargon;
mod losses;
mod notes;
mod proposals;
mod reading;
mod recap;
mod seats;
mod secrets;
mod serving;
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
use crate::engine::command::{Command, Reach};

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
        serving::commands,
        seats::commands,
        proposals::commands,
        campaigns::commands,
        help::commands,
    ];
    lists.into_iter().flat_map(|list| list()).map(with_its_reach).collect()
}

/// A command that is handed the whole referee stays at the prompt unless it is listed here.
const ON_THE_REFEREES_PAGE: [&str; 17] = [
    "due",
    "report",
    "undo",
    "rewind",
    "redo",
    "again",
    "fix",
    "strike",
    "insert",
    "help",
    "seats",
    "admit",
    "dismiss",
    "trust",
    "proposals",
    "accept",
    "decline",
];
/// What a player does to his own things in any game.
const FOR_PLAYERS: [&str; 1] = ["lose"];

fn with_its_reach(command: Command<Action>) -> Command<Action> {
    let verb = command.signature.verb.as_ref();
    let reach = match command.action {
        _ if command.signature.names_a_file() => Reach::Prompt,
        Action::Rule(_) if FOR_PLAYERS.contains(&verb) => Reach::Players,
        Action::Rule(_) | Action::Look(_) => Reach::Referee,
        _ if ON_THE_REFEREES_PAGE.contains(&verb) => Reach::Referee,
        _ => Reach::Prompt,
    };
    command.reaching(reach)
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
