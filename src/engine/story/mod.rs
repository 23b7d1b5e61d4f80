//! What a command has to say, gathered while it runs.

mod line;
mod narrate;

pub use line::{Line, Role};
pub(crate) use narrate::{alert, attempt, lead, letter, narrate, row, say, tip, warn_of, why};

use crate::base::calendar::Date;
use crate::base::phrase::{Phrase, phrase};
use crate::base::text::Text;
use crate::dice::{Aim, Series};
use crate::model::{Draft, Id, Readers, Thing};

#[derive(Debug, Default)]
pub struct Story {
    pub lines: Vec<Line>,
    /// How many alerts have been raised, which is known even when nobody reads them.
    pub alerts: u32,
    /// The set and the key of each ruling that the result rests on.
    pub rulings: Vec<(Text, Text)>,
    /// Each assumption that has been told, and to whom.
    pub assumed: Vec<(String, Readers)>,
    /// Who may read the lines that are being told now.
    pub scope: Readers,
    /// The day that the clock has come to, once it has begun to run.
    pub day: Option<Date>,
    /// What is happening now is hidden from whoever is at the screen.
    pub is_hidden: bool,
    /// The side whose dice are being thrown.
    pub thrower: Option<Id>,
    /// What the dice that are being thrown need.
    pub aim: Option<Aim>,
    /// They are one of several like throws.
    pub series: Option<Series>,
    /// The side that is acting, if that is not the first one named.
    pub actor: Option<Id>,
    /// Who may read the entry, if it is secret though its answer is not.
    pub kept_for: Option<Readers>,
    /// A private screen has let hidden things take part, as only `secret` would on any other.
    pub is_as_if_secret: bool,
    pub disclosures: Vec<Disclosure>,
    /// What it has added for all to see, though the entry is secret.
    pub in_the_open: Vec<Id>,
    /// What it has added for the referee alone, though a side may read the entry.
    pub sealed: Vec<Id>,
    /// It has words of the referee's own.
    pub has_free_text: bool,
    /// The numbers of the lines that everyone may read, though the entry is secret.
    pub public_results: Vec<u32>,
    /// Those among them that are told even if something hidden has brought them about.
    pub proclaimed: Vec<u32>,
    /// The numbers of the lines that are for their own readers, whoever's doing they tell of.
    pub addressed: Vec<u32>,
    /// The numbers of the lines that warn of what is to come.
    pub warnings: Vec<u32>,
    /// The things that the referee's own words name.
    pub in_free_text: Vec<Id>,
    /// Where each step ended, in a command that had several.
    pub step_ends: Vec<StepEnd>,
    /// How many lines have been told.
    pub(super) told: u32,
}

/// How many lines had been told, and how many throws made, by the end of a step.
#[derive(Debug, Clone, Copy, Default)]
pub struct StepEnd {
    pub lines: u32,
    pub throws: usize,
}

/// Hidden things that some sides have before their eyes, as armies do in a battle.
#[derive(Debug)]
pub struct Disclosure {
    pub things: Vec<Id>,
    pub sides: Vec<Id>,
    /// It holds only for the lines that are told for these readers.
    pub scope: Readers,
}

impl Story {
    pub fn tell(&mut self, role: Role, cells: Vec<Phrase>) {
        let role = match role {
            Role::Attempt | Role::Lead if !self.scope.is_everyone() => Role::Plain,
            Role::Attempt | Role::Lead => {
                self.lines.retain(|line| line.role != role);
                role
            }
            _ => role,
        };
        self.told += 1;
        let readers = self.scope.clone();
        self.lines.push(Line { role, cells, readers, on: self.day, number: self.told });
    }

    /// Marks the last line as a warning.
    pub fn mark_as_warning(&mut self) {
        self.warnings.push(self.told);
    }

    /// Puts the lines of one step of a command after those of its earlier steps. Only the first
    /// result leads the answer, and each says whose it is.
    pub fn follow(&mut self, earlier: Vec<Line>, subject: Option<&Thing>, throws: usize) {
        self.step_ends.push(StepEnd { lines: self.told, throws });
        let mut step = std::mem::replace(&mut self.lines, earlier);
        step.sort_by_key(|line| (line.role != Role::Attempt, line.role != Role::Lead));
        let is_first = self.lines.is_empty();
        for line in step.iter_mut().filter(|line| line.role == Role::Lead) {
            if let Some(subject) = subject.filter(|it| line.mentions().all(|own| own.id != it.id)) {
                line.cells[0] = phrase!("{}: {}", subject, line.cells[0]);
            }
            line.role = if is_first { Role::Lead } else { Role::Plain };
        }
        self.lines.extend(step);
    }

    pub fn has_secret_in_free_text(&self, draft: &Draft) -> bool {
        self.in_free_text.iter().any(|&id| draft.is_secret_in_text(id))
    }

    /// Drops the routine of the steps so far, so that a long run of a clock tells only its last.
    pub fn forget_routine(&mut self) {
        self.lines.retain(|line| {
            !matches!(line.role, Role::Plain | Role::Tip | Role::Header | Role::Row)
        });
    }
}
