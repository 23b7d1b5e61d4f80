//! How a rule tells its story. Each of these takes what [`phrase!`](crate::base::phrase::phrase)
//! takes, and does no work at all while the odds are being worked out.

macro_rules! narrate {
    ($play:expr, $role:ident, $cells:expr) => {
        if !$play.is_for_odds() {
            let cells = $cells;
            $play.story.tell($crate::engine::story::Role::$role, cells);
        }
    };
}

/// What was attempted, as a sentence for the journal. A side that is acted upon in secret reads
/// this too, with hidden things as "an unseen enemy", so it should hold no more than it could see.
macro_rules! attempt {
    ($play:expr, $($phrase:tt)*) => {
        $crate::engine::story::narrate!($play, Attempt, vec![$crate::base::phrase::phrase!($($phrase)*)])
    };
}

/// The result, which comes first in the answer whenever it is told.
macro_rules! lead {
    ($play:expr, $($phrase:tt)*) => {
        $crate::engine::story::narrate!($play, Lead, vec![$crate::base::phrase::phrase!($($phrase)*)])
    };
}

/// A line of the answer. A referee who is asked for dice has seen every one so far.
macro_rules! say {
    ($play:expr, $($phrase:tt)*) => {
        $crate::engine::story::narrate!($play, Plain, vec![$crate::base::phrase::phrase!($($phrase)*)])
    };
}

/// A line of the answer that must not be missed, and for which a running clock stops.
macro_rules! alert {
    ($play:expr, $($phrase:tt)*) => {{
        $play.story.alerts += 1;
        $crate::engine::story::narrate!($play, Alert, vec![$crate::base::phrase::phrase!($($phrase)*)])
    }};
}

/// The same for a letter that arrives, which its side's handout sets apart.
macro_rules! letter {
    ($play:expr, $($phrase:tt)*) => {{
        $play.story.alerts += 1;
        $crate::engine::story::narrate!($play, Letter, vec![$crate::base::phrase::phrase!($($phrase)*)])
    }};
}

/// A line about what is to come. If the command is a step of an order, it is told when that is given.
macro_rules! warn_of {
    ($play:expr, $($phrase:tt)*) => {{
        $crate::engine::story::narrate!($play, Plain, vec![$crate::base::phrase::phrase!($($phrase)*)]);
        $play.story.mark_as_warning();
    }};
}

/// A line of the answer that is about using the tool, and so is left out of the journal.
macro_rules! tip {
    ($play:expr, $($phrase:tt)*) => {
        $crate::engine::story::narrate!($play, Tip, vec![$crate::base::phrase::phrase!($($phrase)*)])
    };
}

/// A line of working for `why`.
macro_rules! why {
    ($play:expr, $($phrase:tt)*) => {
        $crate::engine::story::narrate!($play, Why, vec![$crate::base::phrase::phrase!($($phrase)*)])
    };
}

/// A row of a table, cell by cell: `row!(play, [regiment, hits])`. `row!(play, header [...])`
/// begins another table, which stands where its header was told.
macro_rules! row {
    ($play:expr, header [$($cell:expr),* $(,)?]) => {
        $crate::engine::story::narrate!($play, Header, vec![$($crate::base::phrase::Phrase::of(&$cell)),*])
    };
    ($play:expr, [$($cell:expr),* $(,)?]) => {
        $crate::engine::story::narrate!($play, Row, vec![$($crate::base::phrase::Phrase::of(&$cell)),*])
    };
}

pub(crate) use {alert, attempt, lead, letter, narrate, row, say, tip, warn_of, why};
