//! Going through the story from a correction on.

mod later;
mod typed;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Correction;
use super::aftermath::Aftermath;
use super::order::Neighbours;
use super::recall::{Period, Periods};
use super::replay::{Played, Replay};
use super::timelines::Timelines;
use crate::base::error::{Result, error};
use crate::dice::Kept;
use crate::engine::Play;
use crate::journal::{Place, Standing};
use crate::model::{Changes, DiceMode, Settings, Thing};
use crate::referee::{Call, Referee, Replies};

/// The dice that each entry has been given, by its number. The one that is being inserted has none.
pub type ThrownFor = BTreeMap<Option<u32>, Kept>;

pub struct Rewrite<'a> {
    referee: &'a Referee,
    call: &'a Call,
    correction: &'a Correction<'a>,
    replies: Option<&'a mut Replies>,
    thrown: &'a mut ThrownFor,
    /// The places of the entries that the correction names, in order.
    targets: Vec<usize>,
    timelines: Timelines,
    periods: Periods<'a>,
    /// The number of the last entry reached, other than an inserted one.
    reached: u32,
    /// The entry whose files hold at the place that has been reached.
    written_at: u32,
    /// Whether the tool rolls the dice that are wanted and not given.
    rolls: bool,
    /// Whether all the dice of the typed command have been asked for.
    has_asked: bool,
    aftermath: Aftermath<'a>,
}

impl<'a> Rewrite<'a> {
    pub fn new(
        referee: &'a Referee,
        call: &'a Call,
        correction: &'a Correction,
        replies: Option<&'a mut Replies>,
        thrown: &'a mut ThrownFor,
    ) -> Result<Self> {
        let journal = &referee.journal;
        let mut targets = match correction {
            Correction::Fix { entry, .. } => vec![correctable(*entry, referee)?],
            Correction::Strike { entries, .. } => {
                entries.iter().map(|&entry| correctable(entry, referee)).collect::<Result<_>>()?
            }
            Correction::Insert { before, .. } => vec![journal.position(*before)?],
        };
        targets.sort_unstable();
        let (earlier, _) = journal.places().split_at(targets[0]);
        let reached = earlier.iter().rfind(|place| !place.is_inserted).map_or(0, |it| it.number);
        let mut state = journal.state_after(earlier.len())?;
        state.secret_entries.extend(journal.state.secret_entries.range(..=reached));
        Ok(Self {
            referee,
            call,
            correction,
            replies,
            thrown,
            targets,
            timelines: Timelines::parting_at(state),
            periods: Periods::default(),
            reached,
            written_at: reached,
            rolls: journal.state.single::<Settings>().dice == DiceMode::Auto,
            has_asked: false,
            aftermath: Aftermath::new(referee, call),
        })
    }

    pub fn run(mut self) -> Result<(Aftermath<'a>, Timelines)> {
        match self.go_through() {
            Ok(()) => Ok((self.aftermath, self.timelines)),
            Err(fault) if self.aftermath.is_withheld() => Err(Play::secret_refusal(fault)),
            Err(fault) => Err(fault),
        }
    }

    fn go_through(&mut self) -> Result<()> {
        let journal = &self.referee.journal;
        let mut cursor = journal.cursor();
        for &at in
            self.targets.iter().filter(|_| !matches!(self.correction, Correction::Insert { .. }))
        {
            self.aftermath.note_target(cursor.latest(journal.places()[at])?);
        }
        let mut places = journal.places().iter().enumerate().skip(self.targets[0]);
        journal.read_from(self.targets[0], |mut entry| {
            let Some((at, &place)) = places.next() else { return Ok(false) };
            self.reach(place);
            self.written_at = journal.written_at(at);
            match *self.correction {
                _ if self.targets.binary_search(&at).is_err() => {}
                Correction::Insert { command, .. } => {
                    self.insert(command, &cursor.latest(place)?)?
                }
                Correction::Fix { command, dice, .. } => {
                    self.fix(command, dice, cursor.latest(place)?, entry.take().is_some())?
                }
                Correction::Strike { .. } => {
                    let struck = error!("entry {} is struck out already", place.number);
                    let entry = entry.take().ok_or(struck.hint("`fix N` would restore it"))?;
                    self.timelines.advance(journal.changes(entry)?, Changes::new());
                    self.aftermath.strike(entry.clone());
                }
            }
            entry.map_or(Ok(()), |entry| self.follow(entry))?;
            Ok(!self.timelines.are_one() || Some(&at) < self.targets.last())
        })?;
        if self.call.force { Ok(()) } else { self.aftermath.check(self.has_asked) }
    }

    /// `reveal` must know of the secret entries before it, and of no others.
    fn reach(&mut self, place: Place) {
        if !place.is_inserted {
            let passed =
                self.referee.journal.state.secret_entries.range(self.reached..place.number);
            self.timelines.old.secret_entries.extend(passed.clone());
            self.timelines.new.secret_entries.extend(passed);
            self.reached = place.number;
        }
    }

    fn old_period(&mut self) -> Rc<Period<'a>> {
        self.periods.at(self.referee, &self.timelines.old, self.written_at)
    }

    fn new_period(&mut self) -> Rc<Period<'a>> {
        self.periods.at(self.referee, &self.timelines.new, self.written_at)
    }

    /// The number that the correction will have.
    fn number(&self) -> u32 {
        self.referee.journal.len() + 1
    }

    /// Makes a command of the old timeline, and its dice, fit for the new one.
    fn translate(&mut self, mut replay: Replay, kept: &mut Kept) -> Result<Replay> {
        if self.timelines.differ_in_rules() {
            let period = self.new_period();
            replay.call = replay.call.under(period.verbs, &period.rules)?;
        }
        self.timelines.translate(&mut replay.call.args, &replay.call.signature)?;
        replay.names.retain(|_, id| self.timelines.counterpart(*id).map(|new| *id = new).is_some());
        for (old, new) in self.timelines.renamed() {
            kept.rename(old.as_str(), new.as_str());
        }
        Ok(replay)
    }

    /// `written` is what the entry wrote before the correction, if it stood.
    fn keep_order(&self, played: &mut Played, written: &Changes) {
        let (before, made) = (&self.timelines.new, self.timelines.made(written).collect());
        Neighbours { before, made, present: &self.referee.journal.state }.place(played);
    }

    /// Has a command make things under the ids that later entries know them by.
    fn keep_ids(&self, replay: &mut Replay, written: &Changes) {
        let made = Vec::from_iter(self.timelines.made(written));
        let is_of_another_kind = |lost: &&Rc<Thing>| made.iter().all(|it| it.kind != lost.kind);
        let lost = self.timelines.lost().filter(|it| it.is_side() || is_of_another_kind(it));
        // A side is made by whichever entry names it first.
        let known = made.iter().copied().chain(lost).chain(self.referee.journal.state.sides());
        replay.ids = known.map(|it| (it.kind.clone(), it.name.clone(), it.id)).collect();
        let is_meant =
            |thing: &&&Rc<Thing>| !thing.is_side() || (made.len() == 1 && written.len() == 1);
        replay.renamable = made.iter().filter(is_meant).map(|&thing| thing.clone()).collect();
    }
}

/// The place of an entry that `fix` or `strike` may be given.
fn correctable(number: u32, referee: &Referee) -> Result<usize> {
    let journal = &referee.journal;
    let at = journal.position(number)?;
    let (what, hint) = match journal.standing(number) {
        Some(Standing::Undone) => ("undone", "`journal` shows what stands"),
        Some(Standing::Reversal) => ("an undo or a redo", "`journal` shows what stands"),
        _ if journal.is_erratum(journal.places()[at]) => {
            ("a correction", "correct the entry that it speaks of; `fix N` restores a struck one")
        }
        _ if journal.entry(number)?.accepts => ("the acceptance of an edit", "edit the book back"),
        _ => return Ok(at),
    };
    Err(error!("entry {number} is {what}").hint(hint))
}
