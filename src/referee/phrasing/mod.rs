//! Finding the verb of a line that does not begin with one: `Anna fires at left`, `small arms`.
//! What follows the verb is then for [`crate::engine::phrasing`] to read.

mod amending;
mod frame;
mod prompted;
mod sayings;
mod spoken;

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Call, Referee, strip_prefixes};
use crate::base::error::{Cause, Result, error};
use crate::engine::Game;
use crate::engine::command::{Args, Stance, Takes, bind, bind_exactly};
use crate::engine::phrasing::{names_in, two_readings};
use frame::Frame;
use spoken::{Attempt, Spoken};

impl Referee {
    /// Reads a line as it is written if that will do, and otherwise as it was meant.
    pub fn parse(&self, line: &str) -> Result<Call> {
        let game = self.game(self.screen(strip_prefixes(line).0.secret));
        let written = Call::parse(line, &self.verbs, game.active());
        if written.as_ref().is_ok_and(|it| bind_exactly(&it.form, &it.arguments, &game).is_ok()) {
            return written;
        }
        let frame = Frame::of(line);
        let spoken = Spoken::new(&frame, &self.verbs, &game);
        let attempts = spoken.attempts();
        let meant = (self.amendment(line, &game))
            .or_else(|| self.for_all(&attempts.first()?.call, &game))
            .or_else(|| self.only_throw(&frame, &game))
            .or_else(|| {
                Some(self.only_reading(&attempts, &game)?.and_then(|it| self.in_reply(it, &game)))
            })
            .or_else(|| self.ending_in_dice(&frame, written.is_ok(), &game))
            .or_else(|| amending::unclear_apology(line).map(Err));
        if let Some(meant) = meant {
            return meant;
        }
        let likely = likeliest_first(attempts, written.as_ref().ok(), frame.text, &game);
        let mut plain = likely.iter().filter(|attempt| !attempt.is_faint);
        plain.find_map(|attempt| self.as_prompted(&attempt.call, &game)).unwrap_or_else(|| {
            // None will do, so the refusal is to be that of the likeliest.
            let call = likely.into_iter().next().map(|attempt| Ok(attempt.call));
            call.unwrap_or_else(|| written.map_err(|fault| spoken.without_a_verb(fault)))
        })
    }

    /// The likeliest attempt whose arguments will do; or a refusal, if two are as likely.
    fn only_reading(&self, attempts: &[Attempt], game: &Game) -> Option<Result<Call>> {
        attempts.chunk_by(|one, next| one.rank == next.rank).find_map(|rivals| {
            let bound = |attempt: &Attempt| bind(&attempt.call.form, &attempt.call.arguments, game);
            let (read, faults): (Vec<_>, Vec<_>) = (rivals.iter())
                .map(|it| bound(it).map(|args| (it, args)).map_err(|fault| (it, fault)))
                .partition_result();
            let read = read.into_iter().filter(|(it, args)| it.call.form.passes(args, game));
            // A sap called North is meant before the North Bastion.
            let read = read.max_set_by_key(|(it, args)| {
                let named = names_in(&it.call.arguments, game);
                args.ids().all(|id| named.iter().any(|thing| thing.id == id))
            });
            // In `s1 fires at d1`, d1 is a target if any verb will have it so.
            let read = read.into_iter().max_set_by_key(|(it, args)| {
                args.named(&it.call.form).any(|(stance, _)| stance == Stance::Target)
            });
            let read = read
                .into_iter()
                .max_set_by_key(|(it, args)| check_who_acts(it, args, game).is_ok());
            let read = read.into_iter().unique_by(|(it, args)| (it.call.full_verb(), args.clone()));
            match &read.collect_vec()[..] {
                [] => {
                    let doubt = faults.iter().find(|it| it.1.cause == Cause::TwoReadings);
                    doubt.map(|(attempt, _)| Ok(attempt.call.clone()))
                }
                [(only, args)] => {
                    Some(check_who_acts(only, args, game).map(|()| only.call.clone()))
                }
                // `Gates withdraws` from a battle, if he is in one.
                all @ [(one, _), (other, _), ..] => {
                    let allowed = all.iter().map(|it| &it.0.call).filter(|call| self.allows(call));
                    let doubt = |_| two_readings([one.call.plainly(), other.call.plainly()]);
                    Some(allowed.exactly_one().cloned().map_err(doubt))
                }
            }
        })
    }

    /// `Lights fire back`, at whoever has just fired at them.
    fn in_reply(&self, call: Call, game: &Game) -> Result<Call> {
        let is_reply = names_in(&call.arguments, game).len() == 1;
        let whole = (is_reply && !self.allows(&call)).then(|| self.as_prompted(&call, game));
        whole.flatten().unwrap_or(Ok(call))
    }

    /// The numbers that end a line are dice if they are marked off, or if they can be nothing else
    /// and the line is not written as a command: `a4 repair 6`.
    fn ending_in_dice(&self, frame: &Frame, is_written: bool, game: &Game) -> Option<Result<Call>> {
        let (line, is_marked) = frame.with_dice()?;
        let frame = Frame::of(&line);
        let attempts = Spoken::new(&frame, &self.verbs, game).attempts();
        let call = self.only_reading(&attempts, game)?.ok()?;
        let takes_a_number =
            call.form.params.iter().any(|it| matches!(it.takes, Takes::Number { .. }));
        (call.form.has_odds && (is_marked || !is_written && !takes_a_number)).then_some(Ok(call))
    }
}

/// Names are matched by their kinds, so `King fires at Royal` could have the battery fire at the wall.
fn check_who_acts(attempt: &Attempt, args: &Args, game: &Game) -> Result<()> {
    let named = || args.named(&attempt.call.form);
    let is_acted_on = named().any(|it| it.0 == Stance::Target && Some(it.1) == attempt.actor);
    let other = named().find(|it| it.0 == Stance::Acts && Some(it.1) != attempt.actor);
    match game.thing(attempt.actor).filter(|_| is_acted_on && other.is_some()) {
        Some(actor) => {
            Err(error!("{} is a {}, and can only be the target", actor.name, actor.kind)
                .hint(format!("name who acts first; it goes: {}", attempt.call.form.usage())))
        }
        None => Ok(()),
    }
}

/// Those of the games in play: first the verb that was typed, then those that could use most of
/// the names.
fn likeliest_first(
    all: Vec<Attempt>,
    written: Option<&Call>,
    text: &str,
    game: &Game,
) -> Vec<Attempt> {
    let is_written = |call: &Call| written.is_some_and(|it| it.full_verb() == call.full_verb());
    let is_in_play = |call: &Call| {
        !call.is_of_a_set || game.is_active(&call.set.name) || !game.has_picked_rules()
    };
    let named = names_in(text, game);
    let rank = |Attempt { call, is_faint, .. }: &Attempt| {
        let taken =
            named.iter().filter(|it| call.form.params.iter().any(|own| own.accepts(&it.kind)));
        (*is_faint, !is_in_play(call), !is_written(call), Reverse(taken.count()))
    };
    let offered = all.into_iter().filter(|it| is_in_play(&it.call) || is_written(&it.call));
    offered.sorted_by_key(rank).collect()
}
