//! What is owed, and what is coming.

use super::command::Invocation;
use crate::base::phrase::Phrase;

#[derive(Debug, Default)]
pub struct Agenda {
    pub owed: Vec<Owed>,
    pub coming: Vec<Phrase>,
    /// Moves that are open though nobody owes them, from which a line that leaves out its names
    /// can be filled: a pursuit, this month's siege check.
    pub open: Vec<Invocation>,
    /// The order of the turn.
    pub order: String,
}

/// One line of `due`.
#[derive(Debug, Clone, PartialEq)]
pub struct Owed {
    pub told: Phrase,
    /// The commands that settle it: one for each thing, or one for each way. A command may still
    /// lack what only the referee can say, like a gun's target.
    pub commands: Vec<Invocation>,
}

impl Owed {
    pub fn new(told: impl Into<Phrase>, commands: impl IntoIterator<Item = Invocation>) -> Self {
        Self { told: told.into(), commands: commands.into_iter().collect() }
    }
}

impl Agenda {
    /// Everything that is owed or open.
    pub fn into_commands(self) -> Vec<Invocation> {
        self.owed.into_iter().flat_map(|owed| owed.commands).chain(self.open).collect()
    }
}
