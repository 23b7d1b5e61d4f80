//! Rules that are owed.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::campaign::Reader;
use super::inputs::to_args;
use super::records::{Clocks, Debt, Debts};
use super::{Book, later, signatures};
use crate::base::text::{Text, keyword};
use crate::engine::command::{Arg, Args, Style};
use crate::engine::prelude::*;
use crate::model::{Audience, Kind, Readers};
use crate::rulebook::program::{Duty, Input, Period, RoutineId, Type, Value, Word};
use crate::rulebook::run::Delay;

/// How many unpaid debts a clock names as it passes them.
const REMINDERS: usize = 6;

/// Counted through all the games of the campaign.
pub fn turn(book: &Book, game: &Game) -> usize {
    game.single::<Clocks>().0.get(&book.name).map_or(1, |clock| clock.turn.max(1))
}

/// What such a turn is called at the table.
pub fn in_this_game(turn: usize, book: &Book, game: &Game) -> usize {
    turn.saturating_sub(game.single::<Clocks>().0.get(&book.name).map_or(0, |it| it.earlier_turns))
}

pub fn debt(
    reader: &Reader,
    rule: RoutineId,
    inputs: &[Value],
    delay: Option<Delay>,
    game: &Game,
) -> Result<Debt> {
    let book = reader.book;
    let mut debt = Debt {
        book: book.name.clone(),
        rule: book.program[rule].name.clone(),
        args: to_args(reader, rule, inputs, game),
        secret: game.audience() != Audience::Public,
        ..Debt::default()
    };
    match delay.filter(|delay| delay.length > 0 || matches!(delay.period, Period::Phase(_))) {
        Some(Delay { period: Period::Phase(phase), turn, side, .. }) => {
            debt.phase = book.program.phases[phase].word.to_string();
            debt.playing = side.and_then(|side| reader.id(side));
            debt.turn = Some(turn).filter(|turn| *turn > 0);
        }
        Some(Delay { length, period: Period::Turns, turn, .. }) => {
            debt.turn = Some(turn.saturating_add(length))
        }
        Some(Delay { length, .. }) => debt.date = Some(game.today()?.plus_days(length as u64)?),
        None => {}
    }
    Ok(debt)
}

impl Debt {
    pub(super) fn is_due(&self, book: &Book, game: &Game) -> bool {
        !self.waits_for_its_phase(book, game)
            && self.turn.is_none_or(|due| due <= turn(book, game))
            && self.date.is_none_or(|due| game.date().is_some_and(|today| due <= today))
    }

    /// It does not wait for one that the book no longer has.
    pub(super) fn waits_for_its_phase(&self, book: &Book, game: &Game) -> bool {
        if self.phase.is_empty() {
            return false;
        }
        let place_of =
            |name: &str| book.program.phases.iter().position(|it| it.word == Word::new(name));
        let Some(awaited) = place_of(&self.phase) else {
            return false;
        };
        let clock = game.single::<Clocks>().0.remove(&book.name).unwrap_or_default();
        let playing = || clock.playing.or_else(|| game.ids_of(&Kind::SIDE).first().copied());
        awaited != place_of(&clock.phase).unwrap_or(0)
            || self.playing.is_some() && self.playing != playing()
    }

    /// Once its time has come, it is like any other.
    fn as_it_stands(&self, book: &Book, game: &Game) -> Self {
        match self.is_due(book, game) {
            true => {
                Self { turn: None, date: None, phase: String::new(), playing: None, ..self.clone() }
            }
            false => self.clone(),
        }
    }

    pub(super) fn is_put_off(&self) -> bool {
        self.turn.is_some() || self.date.is_some() || !self.phase.is_empty()
    }

    /// Whether it may be looked at, and has not lapsed.
    pub(super) fn stands(&self, book: &Book, game: &Game) -> bool {
        self.book == book.name
            && (!self.secret || game.audience() == Audience::Referee || game.peeks())
            && !self.has_lapsed(book, game)
    }

    /// Whether none is left in play of those that one of its inputs names.
    pub(super) fn has_lapsed(&self, book: &Book, game: &Game) -> bool {
        let (left, rule) = (self.args_left(book, game), self.rule(book));
        let mut inputs = rule.iter().flat_map(|rule| &book.program[*rule].inputs);
        let has_any = |args: &Args, input: &Input| args.all(&input.name).next().is_some();
        inputs.any(|it| {
            (it.is_missed() || it.takes_those_out) && has_any(&self.args, it) && !has_any(&left, it)
        })
    }

    /// Its arguments, less the things that are out or gone.
    pub(super) fn args_left(&self, book: &Book, game: &Game) -> Args {
        let inputs = self.rule(book).map_or(&[][..], |rule| &book.program[rule].inputs);
        let is_left = |(key, arg): &&(Text, Arg)| {
            let is_for_afterwards = self.automatic && !self.is_put_off();
            let may_be_out = || {
                is_for_afterwards || inputs.iter().any(|it| it.takes_those_out && it.name == *key)
            };
            arg.id().is_none_or(|id| game.thing(id).is_some() && (!game.is_out(id) || may_be_out()))
        };
        Args(self.args.0.iter().filter(is_left).cloned().collect())
    }

    /// Whether a `cancel` names its rule, and agrees with it in every input that is given.
    pub(super) fn is_cancelled_by(&self, other: &Self) -> bool {
        (&self.book, &self.rule) == (&other.book, &other.rule)
            && other.args.0.iter().all(|given| self.args.0.contains(given))
    }

    /// Whether another is for the same command, is due at once, and is no more secret.
    pub(super) fn is_met_by(&self, other: &Self) -> bool {
        (&self.book, &self.rule) == (&other.book, &other.rule)
            && self.args == other.args
            && (other.turn, other.date, &other.phase, other.optional)
                == (None, None, &self.phase, false)
            && self.playing == other.playing
            && (self.secret || !other.secret)
    }

    pub(super) fn rule(&self, book: &Book) -> Option<RoutineId> {
        book.program.rules().find(|rule| book.program[*rule].name == self.rule)
    }

    /// The command that pays it, less the flags that are as they would be anyway.
    pub(super) fn command(&self, book: &Book, rule: RoutineId, game: &Game) -> Invocation {
        let routine = &book.program[rule];
        let is_as_ever = |(key, arg): &(_, Arg)| {
            let is_unset = |input: &Input| {
                input.name == *key && input.holds == Type::Flag && input.start == Some(false.into())
            };
            arg.text() == Some("no") && routine.inputs.iter().any(is_unset)
        };
        let args = self.args_left(book, game).0.into_iter().filter(|given| !is_as_ever(given));
        Invocation::new(book.name.clone(), keyword(&routine.name), Args(args.collect()))
    }

    /// That command as it is typed, and when it is due.
    pub(super) fn phrase(&self, book: &Book, game: &Game) -> Option<Phrase> {
        let rule = self.rule(book)?;
        let when = match (self.turn, self.date) {
            _ if self.is_due(book, game) => None,
            _ if let Some(side) = game.thing(self.playing) => {
                Some(phrase!(" (in {}, {})", self.phase.as_str(), side))
            }
            _ if !self.phase.is_empty() => Some(phrase!(" (in {})", self.phase.as_str())),
            (Some(turn), _) => Some(phrase!(", in turn {}", in_this_game(turn, book, game))),
            (None, date) => date.map(|date| phrase!(", on {}", date.spoken())),
        };
        let signature = signatures::bare(book, rule);
        let arguments = signature.written(&self.command(book, rule, game).args, Style::Plain, game);
        Some(phrase!("{}{}", Phrase::join([Phrase::of(&signature.verb), arguments], " "), when))
    }
}

/// Each is a debt of its own, though it is like another, unless it is owed `once`. A type that stood
/// in for a thing owes none.
pub fn add(book: &Book, owed: Vec<(Debt, Duty)>, play: &mut Play) -> Result<()> {
    let mut new: Vec<Debt> = Vec::new();
    for (debt, duty) in owed {
        let debt =
            Debt { automatic: duty == Duty::Automatic, optional: duty == Duty::Offered, ..debt };
        let is_owed = || {
            let (earlier, debt) =
                (play.game.single::<Debts>().0, debt.as_it_stands(book, &play.game));
            new.iter().chain(&earlier).any(|other| other.as_it_stands(book, &play.game) == debt)
        };
        if !(duty == Duty::OwedOnce && is_owed()) {
            new.push(debt);
        }
    }
    for (debt, times) in counted(new.iter().filter(|debt| !debt.automatic)) {
        let is_hidden = debt.secret && play.game.audience() != Audience::Referee;
        let readers = if is_hidden { Readers::only([]) } else { Readers::EVERYONE };
        play.only_for(readers, |play| {
            match told(book, (debt, times), &play.game) {
                Some(phrase) if debt.optional => tip!(play, "If wanted: {}.", phrase),
                Some(phrase) => alert!(play, "Owed: {}.", phrase),
                None => {}
            }
            Ok(())
        })?;
    }
    let kept = new.into_iter().filter(|debt| !has_stand_in(book, debt)).collect_vec();
    if !kept.is_empty() {
        let mut debts: Debts = play.game.single();
        debts.0.extend(kept);
        play.game.put_single(debts);
    }
    Ok(())
}

/// Takes back debts, whether they are due or not.
pub fn cancel(book: &Book, cancelled: &[Debt], play: &mut Play) -> Result<()> {
    if cancelled.is_empty() {
        return Ok(());
    }
    let is_cancelled = |debt: &Debt| cancelled.iter().any(|it| debt.is_cancelled_by(it));
    let (gone, left): (Vec<_>, _) =
        play.game.single::<Debts>().0.into_iter().partition(is_cancelled);
    let is_news = |debt: &&Debt| !debt.secret && !debt.automatic && !debt.optional;
    for debt in counted(gone.iter().filter(is_news)) {
        if let Some(phrase) = told(book, debt, &play.game) {
            tip!(play, "No longer owed: {}.", phrase);
        }
    }
    play.game.put_single(Debts(left));
    Ok(())
}

/// Each different debt, with how many times it is there.
pub fn counted<'a>(debts: impl Iterator<Item = &'a Debt>) -> IndexMap<&'a Debt, usize> {
    let mut counted = IndexMap::new();
    debts.for_each(|debt| *counted.entry(debt).or_default() += 1);
    counted
}

/// "wound Karl (3 times)", if the debt stands.
fn told(book: &Book, (debt, times): (&Debt, usize), game: &Game) -> Option<Phrase> {
    let phrase = debt.phrase(book, game).filter(|_| debt.stands(book, game))?;
    Some(if times > 1 { phrase!("{} ({times} times)", phrase) } else { phrase })
}

fn has_stand_in(book: &Book, debt: &Debt) -> bool {
    let rule = debt.rule(book);
    let inputs = rule.iter().flat_map(|rule| &book.program[*rule].inputs);
    let mut things = inputs.filter(|it| matches!(it.holds, Type::Thing(_) | Type::Several(_)));
    things.any(|input| debt.args.all(&input.name).any(|arg| matches!(arg, Arg::Text(_))))
}

pub fn list(book: &Book, game: &Game, agenda: &mut Agenda) -> Result<()> {
    for debt in game.single::<Debts>().0.iter().filter(|debt| debt.stands(book, game)) {
        let Some((told, rule)) = debt.phrase(book, game).zip(debt.rule(book)) else { continue };
        if debt.is_due(book, game) && !debt.automatic {
            let told = if debt.optional { phrase!("{}, if wanted", told) } else { told };
            agenda.owed.push(Owed::new(told, [debt.command(book, rule, game)]));
        } else {
            agenda.coming.push(told);
        }
    }
    later::list(book, game, agenda);
    Ok(())
}

/// Whether this command has offered something that everyone may know of.
pub fn has_a_new_offer(book: &Book, game: &Game) -> bool {
    let offers = |game: &Game| {
        let is_one =
            |it: &&Debt| it.optional && it.book == book.name && !it.secret && it.is_due(book, game);
        let is_open = |it: &&Debt| it.args.ids().all(|id| game.readers(id).is_everyone());
        game.single::<Debts>().0.iter().filter(is_one).filter(is_open).count()
    };
    offers(game) > offers(&game.before())
}

/// Tells of those that were put off until now.
pub fn announce_fallen_due(book: &Book, play: &mut Play) {
    let (before, debts) = (play.game.before(), play.game.single::<Debts>());
    let is_new = |debt: &&Debt| debt.is_due(book, &play.game) && !debt.is_due(book, &before);
    for debt in counted(debts.0.iter().filter(is_new)) {
        match told(book, debt, &play.game) {
            Some(phrase) if debt.0.optional => tip!(play, "If wanted: {}.", phrase),
            Some(phrase) => alert!(play, "Owed: {}.", phrase),
            None => {}
        }
    }
}

/// What is owed never stops a clock, so the referee is told when one has gone past it. What was only
/// offered lapses.
pub fn pass_by(book: &Book, play: &mut Play) {
    let (game, before) = (&play.game, play.game.before());
    let may_have_moved = game.changes().values().flatten().any(|record| record.thing().is_none());
    if !may_have_moved {
        return;
    }
    let (mut earlier, mut debts) = (before.single::<Debts>(), game.single::<Debts>());
    // One that was not paid in its phase may be paid late.
    let was_due =
        FxHashSet::from_iter(earlier.0.iter().filter(|it| it.is_due(book, &before)).cloned());
    let is_late = |debt: &&mut Debt| {
        debt.book == book.name
            && !debt.optional
            && debt.waits_for_its_phase(book, game)
            && was_due.contains(&**debt)
    };
    let late = earlier.0.iter_mut().chain(&mut debts.0).filter(is_late);
    let has_late_ones =
        late.map(|debt| (debt.phase, debt.playing) = Default::default()).count() > 0;
    let earlier = earlier.0.iter().filter(|it| it.book == book.name && it.is_due(book, &before));
    let (offers, earlier): (Vec<&Debt>, Vec<&Debt>) = earlier.partition(|debt| debt.optional);
    let earlier = counted(earlier.into_iter());
    let still = counted(debts.0.iter())
        .into_iter()
        .filter_map(|(debt, times)| told(book, (debt, times.min(*earlier.get(debt)?)), game));
    let still = still.collect_vec();
    let has_moved =
        || game.clock(play.set) != before.clock(play.set) || game.date() != before.date();
    if still.is_empty() && offers.is_empty() && !has_late_ones || !has_moved() {
        return;
    }
    if !still.is_empty() {
        let more = (still.len() > REMINDERS).then(|| "more, which `due` lists".into());
        let still = Phrase::list(still.into_iter().take(REMINDERS).chain(more), "and");
        tip!(play, "Still owed: {}.", still);
    }
    if !offers.is_empty() || has_late_ones {
        for offer in offers {
            debts.0.iter().position(|debt| debt == offer).map(|at| debts.0.remove(at));
        }
        play.game.put_single(debts);
    }
}

/// For a phase that begins again, which [`pass_by`] cannot tell from one that goes on.
pub fn withdraw_offers(book: &Book, play: &mut Play) {
    let mut debts: Debts = play.game.single();
    let standing = debts.0.len();
    debts
        .0
        .retain(|debt| !(debt.optional && debt.book == book.name && debt.is_due(book, &play.game)));
    if debts.0.len() < standing {
        play.game.put_single(debts);
    }
}

/// A debt that has lapsed does not come back when its thing does.
pub fn drop_lapsed(book: &Book, play: &mut Play) {
    let (game, before) = (&play.game, play.game.before());
    let is_revived = |debt: &Debt| {
        debt.book == book.name && debt.has_lapsed(book, &before) && !debt.has_lapsed(book, game)
    };
    let revived = before.single::<Debts>().0.into_iter().filter(is_revived).collect_vec();
    if revived.is_empty() {
        return;
    }
    let mut debts: Debts = game.single();
    for debt in revived {
        debts.0.iter().position(|other| *other == debt).map(|at| debts.0.remove(at));
    }
    play.game.put_single(debts);
}
