//! Making an entry a command again, under the rules of its own time.

use std::rc::Rc;

use super::replay::{Dice, Played, Replay, Setting};
use crate::base::error::Result;
use crate::dice::Kept;
use crate::engine::Rules;
use crate::engine::tables::HandEdits;
use crate::journal::Entry;
use crate::model::{Audience, Changes, Record, State};
use crate::referee::context::Standpoint;
use crate::referee::{Call, RULE_RECORDS, Referee, Verbs, stored};

/// The rules over a stretch of the story in which they do not change.
pub struct Period<'a> {
    records: Vec<Option<Record>>,
    hand_edits: Option<&'a HandEdits>,
    pub rules: Rules,
    pub verbs: &'a Verbs,
    /// A chart or a book has been edited since, and an earlier release kept only its checksum.
    pub has_other_files: bool,
}

/// The periods that were last asked for: one for each timeline.
#[derive(Default)]
pub struct Periods<'a>(Vec<Rc<Period<'a>>>);

impl<'a> Periods<'a> {
    /// `number` is that of the entry which the story has reached.
    pub fn at(&mut self, referee: &'a Referee, state: &State, number: u32) -> Rc<Period<'a>> {
        let hand_edits = referee.journal.hand_edits_at(number);
        let records = || RULE_RECORDS.iter().map(|&id| state.record(id));
        let is_it = |period: &&Rc<Period<'a>>| {
            let mut pairs = period.records.iter().zip(records());
            period.hand_edits == hand_edits && pairs.all(|(own, other)| own.as_ref() == other)
        };
        if let Some(period) = self.0.iter().find(is_it) {
            return period.clone();
        }
        let is_lost = |sum| {
            !referee.journal.texts().contains_key(sum) && !referee.rules.texts().contains_key(sum)
        };
        let period = Rc::new(Period {
            records: records().map(|record| record.cloned()).collect(),
            hand_edits,
            verbs: &referee.verbs,
            rules: referee.rules_then(state, hand_edits),
            has_other_files: hand_edits.is_some_and(|then| then.sums().any(is_lost)),
        });
        self.0.insert(0, period.clone());
        self.0.truncate(2);
        period
    }
}

impl Period<'_> {
    pub fn standpoint<'s>(&'s self, state: &'s State) -> Standpoint<'s> {
        Standpoint {
            state,
            rules: &self.rules,
            verbs: self.verbs,
            is_private: false,
            plays_every_set: true,
        }
    }

    /// Whether an entry has its command on record, just as that is now given.
    pub fn has_on_record(&self, entry: &Entry, state: &State) -> bool {
        stored::as_recorded(entry, &self.standpoint(state)).is_some()
    }

    /// An entry's command, in the campaign as that was.
    pub fn recall(&self, entry: &Entry, state: &State) -> Result<Replay> {
        let invocation = stored::invocation(entry, &self.standpoint(state))?;
        let names = entry.command.as_ref().map(|command| command.names.clone()).unwrap_or_default();
        Ok(Replay {
            names,
            ..Replay::new(Call::of(invocation, &entry.line, self.verbs, &self.rules)?)
        })
    }

    /// Whether a command may read a file that is no longer what it was.
    pub fn may_read_another_file(&self, replay: &Replay) -> bool {
        self.has_other_files || replay.call.signature.names_a_file()
    }

    /// Plays an entry just as it was, in the campaign as that was. This tells what one from the
    /// first release looked at, and whether a file still holds what it did.
    pub fn rehearse(&self, entry: &Entry, written: &Changes, state: &mut State) -> Option<Played> {
        let mut play = |force: bool| {
            let mut replay = self.recall(entry, state).ok()?;
            replay.call.force |= force;
            let things = written.values().flatten().filter_map(Record::thing);
            let made = things.filter(|it| state.thing(it.id).is_none());
            replay.ids = made.clone().map(|it| (it.kind.clone(), it.name.clone(), it.id)).collect();
            replay.renamable = made.filter(|it| !it.is_side()).cloned().collect();
            let reads_a_file = self.may_read_another_file(&replay);
            let is_reread = entry.command.is_some() && !self.has_on_record(entry, state);
            // The first release may have had other words for a throw, and did not record a `stop`.
            let dice = Kept { serve_any_purpose: true, ..Kept::of(&entry.dice, true) };
            let (rules, screen) = (&self.rules, Audience::Referee);
            let mut setting = Setting { state, rules, at: entry.at, screen };
            let played = replay.play(&mut setting, Dice::only(dice)).ok();
            let played = played.map(|played| as_then_written(played, written));
            played.filter(|played| {
                let (does_the_same, says_the_same) =
                    (played.changes == *written, played.entry.text == entry.text);
                let is_the_same_command = does_the_same && (says_the_same || !written.is_empty());
                (!reads_a_file || does_the_same && says_the_same)
                    && (!is_reread || is_the_same_command)
            })
        };
        // The first release allowed some things that the rules now refuse.
        play(false).or_else(|| entry.command.is_none().then(|| play(true))?)
    }
}

/// A rehearsal knows nothing of a thing's order, and an earlier release kept no starts.
fn as_then_written(mut played: Played, written: &Changes) -> Played {
    for (id, record) in &mut played.changes {
        if let (Some(Record::Thing(thing)), Some(Some(Record::Thing(then)))) =
            (record, written.get(id))
        {
            let thing = Rc::make_mut(thing);
            (thing.order, thing.starts) = (then.order, then.starts.clone());
        }
    }
    played
}
