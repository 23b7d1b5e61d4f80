//! Correcting the past.
//!
//! The story is gone through from the first entry that is corrected, beside the campaign as it was
//! and as it now would have been. An entry that looked at nothing in which those differ is left as
//! it is; any other is played again. All that comes of this is appended as one entry.

mod aftermath;
mod drift;
mod erratum;
mod merge;
mod recall;
mod replay;
mod rewrite;
mod table;
#[cfg(test)]
mod tests;
mod timelines;

use std::collections::{BTreeMap, BTreeSet};

use super::{Action, Asker, Call, Referee, strip_prefixes};
use crate::base::error::Result;
use crate::model::Audience;
use crate::view::answer::Answer;
use rewrite::Rewrite;

pub enum Correction<'a> {
    /// `line` is a command, dice after `=`, or both. With neither, it restores a struck entry.
    Fix {
        entry: u32,
        line: &'a str,
    },
    Strike {
        entries: BTreeSet<u32>,
        reason: Option<&'a str>,
    },
    Insert {
        before: u32,
        line: &'a str,
    },
}

/// Splits the number of an entry off a text: `12`, `#12`, `entry 12:` or `before 12`.
pub fn split_number(text: &str) -> Option<(u32, &str)> {
    let mut rest = text.trim_start();
    for idle in ["before", "entries", "entry", "#"] {
        if rest.get(..idle.len()).is_some_and(|start| start.eq_ignore_ascii_case(idle)) {
            rest = rest[idle.len()..].trim_start();
        }
    }
    let (digits, rest) =
        rest.split_at(rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len()));
    let rest = rest.strip_prefix(':').unwrap_or(rest);
    let is_whole = rest.chars().next().is_none_or(|next| next.is_whitespace() || next == '=');
    let number = digits.parse().ok().filter(|_| is_whole);
    number.map(|number| (number, rest.trim()))
}

impl Referee {
    /// Whether a line is a correction that holds a secret command, or is of a secret entry.
    pub(super) fn corrects_in_secret(&self, call: &Call) -> bool {
        let is_correction = call.form.is_verbatim && matches!(call.action, Action::Talk(_));
        let Some((number, line)) = split_number(&call.arguments).filter(|_| is_correction) else {
            return false;
        };
        let is_hidden = self.view(Audience::Public).passage(number).is_ok_and(|it| it.is_none());
        let is_confidential = self.parse(line).is_ok_and(|call| call.form.is_confidential);
        is_hidden || is_confidential || strip_prefixes(line).0.secret
    }

    /// It is worked out unlocked, since it may wait for dice. If another terminal has written
    /// meanwhile, it is worked out again under the lock, with the same dice.
    pub(super) fn correct(
        &mut self,
        call: &Call,
        correction: &Correction,
        asker: Option<&mut (dyn Asker + '_)>,
    ) -> Result<Answer> {
        let (seen, mut thrown) = (self.journal.revision(), BTreeMap::new());
        let mut work_out = |referee: &Self, asker: Option<&mut (dyn Asker + '_)>| {
            let rewrite = Rewrite::new(referee, call, correction, asker, &mut thrown)?;
            let (aftermath, timelines) = rewrite.run()?;
            erratum::write_up(aftermath, &timelines, referee, call, correction)
        };
        let (mut entry, mut answer) = work_out(self, asker)?;
        let _lock = self.journal.lock_and_read()?;
        if self.journal.revision() != seen {
            self.refresh()?;
            (entry, answer) = work_out(self, None)
                .map_err(|fault| fault.at("another terminal has just changed the campaign"))?;
        }
        self.journal.append(|_| Ok((Some(entry), answer)))
    }
}
