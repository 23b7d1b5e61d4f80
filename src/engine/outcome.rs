//! What a rule came to, beside its results.

use super::command::{Args, Arguments};
use crate::base::calendar::Month;
use crate::base::choice::choice;

choice! {
    /// How much an entry matters to the story.
    pub enum Weight: "weight" {
        Event = "event",
        /// A breach, a surrender, a regiment destroyed.
        Major = "major",
        /// A throw that changed nothing.
        Miss = "miss",
        /// Setting up, correcting, or looking up a figure.
        Clerical = "clerical",
        /// The clock moving, with nothing to report.
        Clock = "clock",
        Note = "note",
    }
}

/// Where a repeated command stands, for `odds until`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Progress {
    #[default]
    Open,
    Won,
    Lost,
}

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub weight: Weight,
    /// It only showed something, so it leaves no entry.
    pub only_shows: bool,
    pub progress: Progress,
    /// The arguments of the next try, if they are not the same.
    pub next_args: Option<Args>,
    /// The month that this try stands for, if tries are months.
    pub month: Option<Month>,
    /// The days that it takes, for which the next step of an order must wait.
    pub days: u32,
}

impl Outcome {
    pub fn major_if(&mut self, is_major: bool) -> &mut Self {
        self.weight = if is_major { Weight::Major } else { self.weight };
        self
    }

    pub fn miss_if(&mut self, has_missed: bool) -> &mut Self {
        self.weight = if has_missed { Weight::Miss } else { self.weight };
        self
    }

    pub fn won_if(&mut self, is_won: bool) -> &mut Self {
        self.progress = if is_won { Progress::Won } else { self.progress };
        self
    }

    pub fn lost_if(&mut self, is_lost: bool) -> &mut Self {
        self.progress = if is_lost { Progress::Lost } else { self.progress };
        self
    }

    /// How a bare look-up remembers its damage from one try to the next.
    pub fn repeat_with(&mut self, arguments: &impl Arguments) -> &mut Self {
        self.next_args = Some(arguments.to_args());
        self
    }
}
