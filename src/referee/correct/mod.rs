//! Correcting the past.
//!
//! The story is gone through from the first entry that is corrected, beside the campaign as it was
//! and as it now would have been. An entry that looked at nothing in which those differ is left as
//! it is; any other is played again. All that comes of this is appended as one entry.

mod aftermath;
mod erratum;
mod merge;
mod order;
mod recall;
mod replay;
mod rewrite;
pub(super) mod table;
#[cfg(test)]
mod tests;
mod timelines;

use std::collections::{BTreeMap, BTreeSet};

use super::{Call, Referee, Replies};
use crate::base::error::Result;
use crate::dice::Given;
use crate::engine::command::{EntryRange, Invocation, Takes};
use crate::language;
use crate::model::Audience;
use crate::view::answer::Answer;
use rewrite::Rewrite;

pub enum Correction<'a> {
    /// With neither a command nor dice, it restores a struck entry.
    Fix {
        entry: u32,
        command: Option<&'a Invocation>,
        dice: Option<&'a [Given]>,
    },
    Strike {
        entries: BTreeSet<u32>,
        reason: Option<&'a str>,
    },
    Insert {
        before: u32,
        command: &'a Invocation,
    },
}

impl Referee {
    /// Whether a command names an entry that the screen may not see.
    pub(super) fn corrects_a_secret(&self, call: &Call) -> bool {
        let corrected = language::entry_of(&call.args).filter(|_| call.signature.takes_a_command());
        let listed = call.signature.params.iter().filter(|param| param.takes == Takes::Entries);
        let listed = listed.flat_map(|param| call.args.all(&param.key));
        let ranges = listed.filter_map(|arg| EntryRange::stored(arg.text()?));
        let struck = ranges.flat_map(|range| range.first..=range.last.min(self.journal.len()));
        let view = self.view(Audience::Public);
        let is_hidden = |entry| view.passage(entry).is_ok_and(|passage| passage.is_none());
        corrected.into_iter().chain(struck).any(is_hidden)
    }

    /// It is worked out unlocked. If another terminal has written
    /// meanwhile, it is worked out again under the lock, with the same dice.
    pub(super) fn correct(
        &mut self,
        call: &Call,
        correction: &Correction,
        replies: Option<&mut Replies>,
    ) -> Result<Answer> {
        let (seen, mut thrown) = (self.journal.revision(), BTreeMap::new());
        let mut work_out = |referee: &Self, replies: Option<&mut Replies>| {
            let rewrite = Rewrite::new(referee, call, correction, replies, &mut thrown)?;
            let (aftermath, timelines) = rewrite.run()?;
            erratum::write_up(aftermath, &timelines, referee, call, correction)
        };
        let (mut entry, mut answer) = work_out(self, replies)?;
        let _lock = self.journal.lock_and_read()?;
        if self.journal.revision() != seen {
            self.refresh()?;
            (entry, answer) = work_out(self, None)
                .map_err(|fault| fault.at("another terminal has just changed the campaign"))?;
        }
        self.journal.append(|_| Ok((Some(entry), answer)))
    }
}
