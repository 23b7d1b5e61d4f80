//! What becomes of each entry that comes after the one corrected.

use super::Rewrite;
use crate::base::error::Result;
use crate::base::text::shorten;
use crate::dice::{Kept, Random};
use crate::engine::Weight;
use crate::journal::Entry;
use crate::model::{Audience, Calendar, Changes, Schema};
use crate::referee::correct::replay::{Dice, Failure, Played, Replay, Setting};

enum Fate {
    Stays,
    /// It keeps its words, but writes this, and may have other working.
    Writes(Changes, Option<Vec<String>>),
    Played(Box<Played>),
}

impl Rewrite<'_> {
    /// Takes a later entry into the new timeline.
    pub(super) fn follow(&mut self, entry: &Entry) -> Result<()> {
        let written = self.referee.journal.changes(entry)?;
        let mut amended = None;
        match self.fate(entry, &written) {
            Ok(Fate::Stays) => self.timelines.advance(written.clone(), written),
            Ok(Fate::Writes(changes, why)) => {
                if changes != written || why.is_some() {
                    let amended = amended.insert(entry.clone());
                    amended.changes = Schema::write_all(&changes);
                    amended.why = why.unwrap_or_else(|| entry.why.clone());
                }
                self.timelines.advance(written, changes);
            }
            Ok(Fate::Played(played)) => {
                self.timelines.advance(written, played.changes);
                self.aftermath.revise(entry, played.entry, played.lacked);
                return Ok(());
            }
            Err(Failure::Refused(fault)) => {
                self.timelines.advance(written, Changes::new());
                self.aftermath.refuse(entry, &fault);
                return Ok(());
            }
            Err(Failure::NoDice(fault)) => {
                let hint = "give the correction at a terminal, or after `dice auto`";
                return Err(fault.at(format!("entry {}", entry.number)).hint(hint));
            }
        }
        let date = self.timelines.new.single::<Calendar>().date;
        if amended.is_some() || date != self.timelines.old.single::<Calendar>().date {
            let mut amended = amended.unwrap_or_else(|| entry.clone());
            amended.date = date;
            self.aftermath.amend(amended);
        }
        Ok(())
    }

    fn fate(&mut self, entry: &Entry, written: &Changes) -> Result<Fate, Failure> {
        let timelines = &self.timelines;
        let is_plain_note =
            entry.weight == Weight::Note && written.is_empty() && entry.command.is_none();
        let is_untouched = match &entry.command {
            _ if is_plain_note => entry.side.is_none_or(|side| timelines.new.thing(side).is_some()),
            Some(_) => !timelines.touch(entry, &entry.reads),
            None => timelines.are_one(),
        };
        if is_untouched {
            return Ok(Fate::Stays);
        }
        let period = self.old_period();
        let is_on_record = period.has_on_record(entry, &self.timelines.old);
        let replay = match period.recall(entry, &self.timelines.old) {
            _ if is_plain_note => period.recall(entry, &self.timelines.new)?,
            Ok(replay) if is_on_record && !period.may_read_another_file(&replay) => replay,
            _ => return self.fate_by_rehearsal(entry, written),
        };
        let kept = Kept::of(&entry.dice, entry.is_stopped());
        let played = self.play_again(replay, kept, entry, written)?;
        let is_the_same = played.entry.is_like(entry) && played.lacked.is_none();
        Ok(if is_the_same { Fate::Stays } else { Fate::Played(played.into()) })
    }

    /// For an entry that might not come out as it did even with no correction. It is played in
    /// both timelines, and only what differs between those is put down to the correction.
    fn fate_by_rehearsal(&mut self, entry: &Entry, written: &Changes) -> Result<Fate, Failure> {
        let period = self.old_period();
        let rehearsed = period.rehearse(entry, written, &mut self.timelines.old);
        let reads = rehearsed.as_ref().map_or(&entry.reads, |played| &played.entry.reads);
        let timelines = &self.timelines;
        let names_clash =
            timelines.made(written).any(|it| timelines.new.called(&it.name).is_some());
        if !timelines.touch(entry, reads) && !names_clash {
            return Ok(Fate::Stays);
        }
        let Some(rehearsed) = rehearsed else {
            let changes = timelines.carry_over(entry, written)?;
            self.aftermath.note_carried(entry);
            return Ok(Fate::Writes(changes, None));
        };
        let replay = period.recall(&rehearsed.entry, &self.timelines.old)?;
        let played = self.play_again(replay, rehearsed.dice(), entry, &rehearsed.changes)?;
        if !played.entry.tells_as(&rehearsed.entry) || played.lacked.is_some() {
            return Ok(Fate::Played(played.into()));
        }
        // It keeps its words, and what it wrote too wherever that still fits.
        let why = Some(played.entry.why).filter(|why| *why != rehearsed.entry.why);
        let is_as_written = rehearsed.changes == *written;
        let carried = self.timelines.carry_over(entry, written).ok().filter(|_| !is_as_written);
        Ok(Fate::Writes(carried.unwrap_or(played.changes), why))
    }

    /// Unless the correction is forced, new dice are only to see how the story might go on.
    fn play_again(
        &mut self,
        replay: Replay,
        mut kept: Kept,
        entry: &Entry,
        written: &Changes,
    ) -> Result<Played, Failure> {
        let mut replay = self.translate(replay, &mut kept)?;
        self.keep_ids(&mut replay, written);
        replay.is_secret = entry.secret;
        let (period, seed, number) = (self.new_period(), self.referee.seed, Some(entry.number));
        let screen = self.aftermath.screen;
        let is_unseen = screen == Audience::Public && (self.aftermath.is_secret || entry.secret);
        let random = match self.call.force || is_unseen {
            true => Random::for_correction(seed, self.number(), entry.number),
            false => Random::for_sampling(seed),
        };
        let rolls = self.rolls || is_unseen || !self.call.force;
        let mut replies = self.replies.as_deref_mut();
        if let Some(replies) = &mut replies {
            replies.heading = Some(format!(
                "Entry {} needs new dice: {}",
                entry.number,
                shorten(&entry.line, 100)
            ));
        }
        let kept = self.thrown.get(&number).cloned().unwrap_or(kept);
        let dice = Dice { kept: Some(kept), given: Vec::new(), random, rolls, replies };
        let state = &mut self.timelines.new;
        let mut played = replay
            .play(&mut Setting { state, rules: &period.rules, at: entry.at, screen }, dice)?;
        (played.entry.number, played.entry.sent) = (entry.number, entry.sent.clone());
        self.keep_order(&mut played, written);
        if played.lacked.is_some() {
            self.thrown.insert(number, played.dice());
        }
        Ok(played)
    }
}
