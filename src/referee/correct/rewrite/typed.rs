//! The command that a `fix` or an `insert` puts into the story.

use std::collections::BTreeMap;

use super::Rewrite;
use crate::base::error::{Cause, Error, Result, error};
use crate::base::text::fold;
use crate::dice::{Given, Kept, Random, Thrown};
use crate::engine::Game;
use crate::engine::command::bind;
use crate::journal::Entry;
use crate::model::{Audience, Changes};
use crate::referee::correct::Correction;
use crate::referee::correct::drift::Drift;
use crate::referee::correct::replay::{Dice, Failure, Played, Replay, Setting};
use crate::referee::{Call, Mode, strip_prefixes};

impl Rewrite<'_, '_> {
    pub(super) fn insert(&mut self, line: &str, next: &Entry) -> Result<()> {
        if line.is_empty() {
            return Err(error!("what should come before entry {}?", next.number)
                .hint("add the command that was forgotten"));
        }
        let mut replay = self.understand(line)?;
        self.keep_ids(&mut replay, &Changes::new());
        let given = match replay.call.dice.clone() {
            Some(given) if given.contains(&Given::Same) => {
                return Err(error!("a new entry has no dice yet").hint("give them after ="));
            }
            given => given,
        };
        let mut played = self.play_typed(replay, next, None, None, given)?;
        played.entry.number = self.number();
        self.timelines.advance(Changes::new(), played.changes);
        self.aftermath.put(None, played.entry);
        Ok(())
    }

    /// An entry that does not stand was struck out, and is restored.
    pub(super) fn fix(&mut self, line: &str, old: Entry, stands: bool) -> Result<()> {
        let written = self.referee.journal.changes(&old)?;
        let (mut kept, mut rehearsed) = (Kept::of(&old.dice, old.is_stopped()), None);
        let mut replay = match line.strip_prefix('=') {
            None if line.is_empty() && stands => {
                return Err(error!("what should entry {} have been?", old.number)
                    .hint("add the right command, or = and the right dice"));
            }
            None if !line.is_empty() => {
                let mut replay = self.understand(line)?;
                replay.call.secret |= old.command.as_ref().is_some_and(|it| it.secret);
                kept.serve_any_purpose = true;
                replay
            }
            dice => {
                let period = self.old_period();
                if old.is_legacy() {
                    rehearsed = period.rehearse(&old, &written, &mut self.timelines.old);
                }
                kept = rehearsed.as_ref().map_or(kept, Played::dice);
                let own = rehearsed.as_ref().map_or(&old, |it| &it.entry);
                let mut replay = match own.command {
                    Some(_) => self.translate(period.recall(own)?, &mut kept)?,
                    None => period.reread(&old, &self.timelines.new)?,
                };
                replay.call = replay.call.with_dice(dice)?;
                replay
            }
        };
        self.keep_ids(&mut replay, &written);
        // `add wall curtain` in place of `add wall curtian` is the same wall. A town that another
        // command made by naming it may be wanted yet, under that name.
        if !line.is_empty() && !line.starts_with('=') && replay.call.form.verb != "add" {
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
        played.entry.number = old.number;
        if let Some(rehearsed) = &rehearsed {
            Drift::of(&old, &written, rehearsed, &self.timelines).spare_clocks(&mut played)?;
        }
        self.timelines.advance(if stands { written } else { Changes::new() }, played.changes);
        self.aftermath.put(stands.then_some(old), played.entry);
        Ok(())
    }

    /// Reads a command that has been typed for an earlier time. Things go by their present names.
    fn understand(&mut self, line: &str) -> Result<Replay> {
        let (period, state) = (self.new_period(), &self.timelines.new);
        let now = self.referee.game(Audience::Public);
        let then = Game::new(state, &period.rules, Audience::Public);
        let mut call = match Call::parse(line, &period.verbs, then.active()) {
            Ok(call) if then.active().name != now.active().name => call,
            written => match self.referee.parse(line) {
                Ok(call) => call.under(&period.verbs, &period.rules)?,
                Err(fault) => written.map_err(|_| fault)?,
            },
        };
        if call.mode != Mode::Play {
            return Err(error!("`odds` adds nothing to the story").hint("leave it out"));
        }
        call.force |= self.call.force;
        if self.call.secret && !call.secret {
            (call.secret, call.head) = (true, format!("secret {}", call.head));
        }
        self.aftermath.is_secret |= call.secret || call.form.is_confidential;
        self.aftermath.screen = self.referee.screen(call.secret);

        let mut renamed = Game::new(state, &period.rules, self.aftermath.screen);
        let (then, mut names) = (renamed.clone(), BTreeMap::new());
        for present in self.referee.journal.state.things() {
            if state.thing(present.id).is_some_and(|thing| thing.name != present.name) {
                renamed.update_thing(present.id, |thing| thing.name = present.name.clone());
                names.insert(fold(present.name.as_str()), present.id);
            }
        }
        let is_secret = now.is_secret_named_in(line);
        self.aftermath.is_secret |= is_secret;
        let read = |game: &Game| bind(&call.form, &call.arguments, game);
        let args = read(&renamed).or_else(|fault| read(&then).map_err(|_| fault));
        let args = args.map_err(|fault| self.at_that_point(fault))?;
        Ok(Replay { names, is_secret, ..Replay::new(call, args) })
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
        let (period, seed, own) = (self.new_period(), self.referee.seed, self.number());
        let random = Random::for_correction(seed, own, number.unwrap_or(0));
        let rolls = given.is_none() && self.rolls;
        self.rolls |= given.iter().flatten().any(|given| *given == Given::Roll);
        let asks = given.is_none() && !rolls;
        let keeps_its_dice = given.as_ref().is_some_and(Vec::is_empty);
        let asker = self.asker.as_deref_mut().filter(|_| !self.aftermath.is_withheld());
        let dice = match self.thrown.get(&number) {
            Some(kept) => {
                Dice { kept: Some(kept.clone()), given: Vec::new(), random, rolls, asker }
            }
            None => Dice { kept, given: given.unwrap_or_default(), random, rolls, asker },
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
            command.force = strip_prefixes(&played.entry.line).0.force;
        }
        self.has_asked = asks && played.entry.dice.iter().any(|throw| !throw.secret);
        self.thrown.insert(number, played.dice());
        Ok(played)
    }
}
