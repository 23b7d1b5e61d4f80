//! The command that a `fix` or an `insert` puts into the story.

use super::Rewrite;
use crate::base::error::{Cause, Error, Result, error};
use crate::dice::{Given, Kept, Random, Thrown};
use crate::engine::command::{Invocation, Mode};
use crate::journal::Entry;
use crate::language::{self, Context};
use crate::model::{Audience, Changes};
use crate::referee::Call;
use crate::referee::context::Standpoint;
use crate::referee::correct::Correction;
use crate::referee::correct::replay::{Dice, Failure, Played, Replay, Setting};

impl Rewrite<'_> {
    pub(super) fn insert(&mut self, command: &Invocation, next: &Entry) -> Result<()> {
        let mut replay = self.prepare(command, next.number)?;
        self.keep_ids(&mut replay, &Changes::new());
        let given = match replay.call.dice.clone() {
            Some(given) if given.contains(&Given::Same) => {
                return Err(error!("a new entry has no dice yet").hint("give them after ="));
            }
            given => given,
        };
        let mut played = self.play_typed(replay, next, None, None, given)?;
        played.entry.number = self.number();
        self.keep_order(&mut played, &Changes::new());
        self.timelines.advance(Changes::new(), played.changes);
        self.aftermath.put(None, played.entry);
        Ok(())
    }

    /// An entry that does not stand was struck out, and is restored.
    pub(super) fn fix(
        &mut self,
        command: Option<&Invocation>,
        dice: Option<&[Given]>,
        old: Entry,
        stands: bool,
    ) -> Result<()> {
        let written = self.referee.journal.changes(&old)?;
        let mut kept = Kept::of(&old.dice, old.is_stopped());
        let mut replay = match (command, dice) {
            (None, None) if stands => {
                return Err(error!("what should entry {} have been?", old.number)
                    .hint("add the right command, or = and the right dice"));
            }
            (Some(command), _) => {
                let mut replay = self.prepare(command, old.number)?;
                replay.call.secret |= old.command.as_ref().is_some_and(|command| command.secret);
                kept.serve_any_purpose = true;
                replay
            }
            (None, dice) => self.with_other_dice(&old, &written, dice, &mut kept)?,
        };
        self.keep_ids(&mut replay, &written);
        // `add wall curtain` in place of `add wall curtian` is the same wall. A town that another
        // command made by naming it may be wanted yet, under that name.
        if command.is_some_and(|command| command.verb != "add") {
            replay.renamable.clear();
        }
        replay.is_secret |= self.aftermath.is_hidden(&old);
        let with_same = |given: Given| match given {
            Given::Same => {
                old.dice.iter().filter(|it| !it.secret).flat_map(Thrown::given).collect()
            }
            given => vec![given],
        };
        let given = replay.call.dice.clone().map(|it| it.into_iter().flat_map(with_same).collect());
        if given.is_some() {
            // The referee never saw the dice that were rolled for hidden things.
            kept.throws.retain(|throw| throw.secret);
            kept.end_in_stop = false;
        }
        let had_dice = old.dice.iter().any(|throw| !throw.secret);
        let given = given.or_else(|| (had_dice && !self.call.force).then(Vec::new));
        let mut played = self.play_typed(replay, &old, Some(old.number), Some(kept), given)?;
        (played.entry.number, played.entry.sent) = (old.number, old.sent.clone());
        self.keep_order(&mut played, &written);
        self.timelines.advance(if stands { written } else { Changes::new() }, played.changes);
        self.aftermath.put(stands.then_some(old), played.entry);
        Ok(())
    }

    /// An entry's own command, to be played with these dice or with those that it had.
    fn with_other_dice(
        &mut self,
        old: &Entry,
        written: &Changes,
        dice: Option<&[Given]>,
        kept: &mut Kept,
    ) -> Result<Replay> {
        let period = self.old_period();
        let is_on_record =
            period.has_on_record(old, &self.timelines.old) && !period.has_other_files;
        let rehearsed = if is_on_record {
            None
        } else {
            period.rehearse(old, written, &mut self.timelines.old)
        };
        if !is_on_record && rehearsed.is_none() && old.command.is_some() {
            return Err(error!("entry {} cannot be played again as it is", old.number)
                .hint("give its command afresh"));
        }
        if let Some(rehearsed) = &rehearsed {
            *kept = rehearsed.dice();
        }
        let own = rehearsed.as_ref().map_or(old, |rehearsed| &rehearsed.entry);
        let mut replay = period.recall(own, &self.timelines.old)?;
        replay.call.dice = dice.map(Into::into);
        if dice.is_some() {
            let then =
                Standpoint { plays_every_set: false, ..period.standpoint(&self.timelines.old) };
            replay.call.line = language::canonical(&replay.call.invocation(), &then);
        }
        self.translate(replay, kept)
    }

    /// Makes ready a command that has been given for the time just before an entry.
    fn prepare(&mut self, command: &Invocation, entry: u32) -> Result<Replay> {
        if command.mode != Mode::Play {
            return Err(error!("`odds` adds nothing to the story").hint("leave it out"));
        }
        let command = Invocation { secret: command.secret || self.call.secret, ..command.clone() };
        let (period, then) = (self.new_period(), self.referee.before_entry(entry)?);
        let line = language::canonical(&command, &*then);
        let mut call = Call::of(command, &line, period.verbs, &period.rules)?;
        call.force |= self.call.force;
        let is_hidden_now = |id| !self.referee.game(Audience::Public).readers(id).is_everyone();
        let is_secret = call.args.ids().any(is_hidden_now)
            || self.referee.game(Audience::Public).is_secret_named_in(&line);
        self.aftermath.is_secret |= is_secret || call.secret || call.signature.is_confidential;
        self.aftermath.screen = self.referee.screen(call.secret);
        if let Some(param) = call.signature.missing(&call.args) {
            return Err(self.at_that_point(Error::missing(&param.noun)));
        }
        // Free text names things as they are called now.
        let renamed = self.referee.journal.state.things().iter().filter(|present| {
            self.timelines.new.thing(present.id).is_some_and(|thing| thing.name != present.name)
        });
        let names = renamed.map(|present| (present.name.key().to_owned(), present.id)).collect();
        Ok(Replay { names, is_secret, ..Replay::new(call) })
    }

    /// A refusal of the command that was typed. Nothing is asked for but dice.
    fn at_that_point(&self, fault: Error) -> Error {
        match fault.cause {
            Cause::Abandoned => fault,
            _ => fault.cause(Cause::Refused).at(match self.correction {
                Correction::Fix { entry, .. } => format!("at entry {entry}"),
                _ => format!(
                    "before entry {}",
                    self.referee.journal.places()[self.targets[0]].number
                ),
            }),
        }
    }

    /// Plays the command of a `fix` or an `insert`, at the time of the entry `beside`.
    fn play_typed(
        &mut self,
        replay: Replay,
        beside: &Entry,
        number: Option<u32>,
        kept: Option<Kept>,
        given: Option<Vec<Given>>,
    ) -> Result<Played> {
        let was_forced = self.call.inner.as_ref().is_some_and(|command| command.force);
        let (period, seed, own) = (self.new_period(), self.referee.seed, self.number());
        let random = Random::for_correction(seed, own, number.unwrap_or(0));
        let rolls = given.is_none() && self.rolls;
        self.rolls |= given.iter().flatten().any(|given| *given == Given::Roll);
        let asks = given.is_none() && !rolls;
        let keeps_its_dice = given.as_ref().is_some_and(Vec::is_empty);
        let replies = self.replies.as_deref_mut().filter(|_| !self.aftermath.is_withheld());
        let dice = match self.thrown.get(&number) {
            Some(kept) => {
                Dice { kept: Some(kept.clone()), given: Vec::new(), random, rolls, replies }
            }
            None => Dice { kept, given: given.unwrap_or_default(), random, rolls, replies },
        };
        let (state, screen) = (&mut self.timelines.new, self.aftermath.screen);
        let played =
            replay.play(&mut Setting { state, rules: &period.rules, at: beside.at, screen }, dice);
        let mut played = played.map_err(|failure| match failure {
            Failure::NoDice(fault) if keeps_its_dice && fault.cause == Cause::Refused => self
                .at_that_point(fault)
                .hint("give its dice after =, where `same` is those that it had; or put `force` first"),
            Failure::NoDice(fault) | Failure::Refused(fault) => self.at_that_point(fault),
        })?;
        // `force` may have been meant only for the later entries.
        let is_needless = self.call.force && !played.entry.forced;
        if let Some(command) = played.entry.command.as_mut().filter(|_| is_needless) {
            command.force = was_forced;
        }
        self.has_asked = asks && played.entry.dice.iter().any(|throw| !throw.secret);
        self.thrown.insert(number, played.dice());
        Ok(played)
    }
}
