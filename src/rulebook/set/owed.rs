//! Rules that are owed, and whatever else a book must notice after any command.

use itertools::Itertools;

use super::campaign::{Looking, Reader};
use super::inputs::to_args;
use super::records::{Clocks, Debt, Debts, track_game};
use super::{Book, signatures};
use crate::base::text::keyword;
use crate::engine::command::{Arg, Args, Style};
use crate::engine::prelude::*;
use crate::model::{Audience, Readers};
use crate::rulebook::limits;
use crate::rulebook::program::{Expr, Input, KindId, Origin, Period, RoutineId, Type, Value};
use crate::rulebook::run::Machine;

fn turn(book: &Book, game: &Game) -> usize {
    game.single::<Clocks>().0.get(&book.name).map_or(1, |clock| clock.turn.max(1))
}

pub fn debt(
    reader: &Reader,
    rule: RoutineId,
    inputs: &[Value],
    delay: Option<(usize, Period)>,
    turn: usize,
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
    match delay.filter(|(length, _)| *length > 0) {
        Some((turns, Period::Turns)) => debt.turn = Some(turn.saturating_add(turns)),
        Some((days, Period::Days)) => debt.date = Some(game.today()?.plus_days(days as u64)?),
        None => {}
    }
    Ok(debt)
}

impl Debt {
    fn is_due(&self, book: &Book, game: &Game) -> bool {
        self.turn.is_none_or(|due| due <= turn(book, game))
            && self.date.is_none_or(|due| game.date().is_some_and(|today| due <= today))
    }

    /// Whether the audience knows of it, and all its things are still in play.
    fn stands(&self, book: &Book, game: &Game) -> bool {
        self.book == book.name
            && (!self.secret || game.audience() == Audience::Referee)
            && self.args.ids().all(|id| game.thing(id).is_some() && !game.is_out(id))
    }

    fn rule(&self, book: &Book) -> Option<RoutineId> {
        book.program.rules().find(|rule| book.program[*rule].name == self.rule)
    }

    /// The command that pays it, less the flags that are as they would be anyway.
    fn command(&self, book: &Book, rule: RoutineId) -> Invocation {
        let routine = &book.program[rule];
        let is_as_ever = |(key, arg): &(_, Arg)| {
            let is_unset = |input: &Input| {
                input.name == *key && input.holds == Type::Flag && input.start == Some(false.into())
            };
            arg.text() == Some("no") && routine.inputs.iter().any(is_unset)
        };
        let args = self.args.0.iter().filter(|given| !is_as_ever(given)).cloned();
        Invocation::new(book.name.clone(), keyword(&routine.name), Args(args.collect()))
    }

    /// That command as it is typed, and when it is due.
    fn phrase(&self, book: &Book, game: &Game) -> Option<Phrase> {
        let rule = self.rule(book)?;
        let when = match (self.turn, self.date) {
            _ if self.is_due(book, game) => None,
            (Some(turn), _) => Some(format!(", in turn {turn}")),
            (None, date) => date.map(|date| format!(", on {}", date.spoken())),
        };
        let signature = signatures::bare(book, rule);
        let arguments = signature.written(&self.command(book, rule).args, Style::Plain, game);
        Some(phrase!("{}{}", Phrase::join([Phrase::of(&signature.verb), arguments], " "), when))
    }
}

/// Nothing is owed twice, nor by a type that only stood in for a thing.
pub fn add(book: &Book, debt: Debt, play: &mut Play) -> Result<()> {
    let mut debts: Debts = play.game.single();
    let is_new = |old: &Debt| {
        let is_as_soon = old.is_due(book, &play.game) && debt.is_due(book, &play.game)
            || (old.turn, old.date) == (debt.turn, debt.date);
        let is_as_open = !old.secret || debt.secret;
        (&old.book, &old.rule, &old.args) != (&debt.book, &debt.rule, &debt.args)
            || !is_as_soon
            || !is_as_open
    };
    let is_new = debts.0.iter().all(is_new);
    let is_hidden = debt.secret && play.game.audience() != Audience::Referee;
    let readers = if is_hidden { Readers::only([]) } else { Readers::EVERYONE };
    play.only_for(readers, |play| {
        if let Some(phrase) =
            debt.phrase(book, &play.game).filter(|_| debt.stands(book, &play.game))
        {
            alert!(play, "Owed: {}.", phrase);
        }
        Ok(())
    })?;
    if is_new && !has_stand_in(book, &debt) {
        debts.0.push(debt);
        play.game.put_single(debts);
    }
    Ok(())
}

fn has_stand_in(book: &Book, debt: &Debt) -> bool {
    let rule = debt.rule(book);
    let inputs = rule.iter().flat_map(|rule| &book.program[*rule].inputs);
    let mut things = inputs.filter(|it| matches!(it.holds, Type::Thing(_) | Type::Several(_)));
    things.any(|input| debt.args.all(&input.name).any(|arg| matches!(arg, Arg::Text(_))))
}

/// A command pays what it matches best: one that is due, and then one with the very same inputs.
pub fn pay(book: &Book, rule: RoutineId, args: &Args, game: &mut Game) {
    let mut debts: Debts = game.single();
    let is_given = |owed: &(_, Arg)| args.0.contains(owed);
    let matching = debts.0.iter().enumerate().filter(|(_, debt)| {
        let mut things = debt.args.0.iter().filter(|(_, arg)| matches!(arg, Arg::Thing { .. }));
        debt.rule == book.program[rule].name && debt.stands(book, game) && things.all(is_given)
    });
    let rank =
        |debt: &Debt| (!debt.is_due(book, game), !debt.args.0.iter().all(is_given), debt.secret);
    if let Some((at, _)) = matching.min_by_key(|(_, debt)| rank(debt)) {
        debts.0.remove(at);
        game.put_single(debts);
    }
}

pub fn list(book: &Book, game: &Game, agenda: &mut Agenda) -> Result<()> {
    for debt in game.single::<Debts>().0.iter().filter(|debt| debt.stands(book, game)) {
        let Some((told, rule)) = debt.phrase(book, game).zip(debt.rule(book)) else { continue };
        let owed = Owed::new(told, [debt.command(book, rule)]);
        if !debt.is_due(book, game) {
            agenda.coming.extend(Some(owed.told).filter(|told| !agenda.coming.contains(told)));
        } else if !agenda.owed.contains(&owed) {
            agenda.owed.push(owed);
        }
    }
    Ok(())
}

/// Tells of those that were put off until now.
pub fn announce_fallen_due(book: &Book, play: &mut Play) {
    let before = play.game.before();
    for debt in play.game.single::<Debts>().0 {
        let is_new = debt.stands(book, &play.game)
            && debt.is_due(book, &play.game)
            && !debt.is_due(book, &before);
        if let Some(phrase) = debt.phrase(book, &play.game).filter(|_| is_new) {
            alert!(play, "Owed: {}.", phrase);
        }
    }
}

/// Whichever rule set the command belonged to.
pub fn after_command(book: &Book, play: &mut Play) -> Result<()> {
    if play.game.is_active(&book.name) {
        track_game(book, &mut play.game);
    }
    if play.game.has_changed_the_date(play.game.before().date()) {
        announce_fallen_due(book, play);
    }
    for (kind, written) in book.program.kinds.iter().enumerate().map(|(at, it)| (KindId(at), it)) {
        // What is worked out for a whole side or the game, like `beaten`, is news to everyone.
        let verdicts = written.fields.iter().map(|&field| &book.program[field]);
        let verdicts = verdicts.filter_map(|field| match (&field.origin, &field.holds) {
            (Origin::Worked(test), Type::Flag) if kind <= KindId::GAME => Some((test, &field.name)),
            _ => None,
        });
        let verdicts = verdicts.collect_vec();
        if written.debts.is_empty() && verdicts.is_empty() {
            continue;
        }
        let tests =
            written.debts.iter().map(|(_, test)| test).chain(verdicts.iter().map(|it| it.0));
        let tests = tests.collect_vec();
        let notice = |play: &mut Play, ids: &[Id]| {
            for (id, test) in newly_true(book, kind, ids, &tests, &play.game) {
                match written.debts.get(test) {
                    Some(&(rule, _)) => owe(book, rule, id, play)?,
                    None => {
                        let verdict = verdicts[test - written.debts.len()].1.to_uppercase();
                        alert!(play, "{}: {verdict}.", Phrase::of(&play.game.thing(id)).capital());
                        play.outcome.weight = Weight::Major;
                    }
                }
            }
            Ok(())
        };
        let (open, hidden): (Vec<Id>, Vec<Id>) = play
            .game
            .ids_of(&book.kinds[kind.0])
            .into_iter()
            .partition(|id| play.game.readers(*id).is_everyone());
        notice(play, &open)?;
        hidden
            .into_iter()
            .try_for_each(|id| play.concerning(id, |play| notice(play, &[id])).map(drop))?;
    }
    Ok(())
}

fn owe(book: &Book, rule: RoutineId, id: Id, play: &mut Play) -> Result<()> {
    let first = book.program[rule].inputs.first();
    let args = Args(
        first.map(|input| (input.name.clone().into(), Arg::Thing { id })).into_iter().collect(),
    );
    // It follows from the thing's own fields, so whoever can see the thing can see that it is owed.
    let secret = first.is_none() && !play.game.readers(id).is_everyone();
    let (name, rule) = (book.name.clone(), book.program[rule].name.clone());
    add(book, Debt { book: name, rule, args, secret, ..Debt::default() }, play)
}

/// Each thing with each test that has become true of it. One that cannot be worked out is not true.
fn newly_true(
    book: &Book,
    kind: KindId,
    ids: &[Id],
    tests: &[&Expr],
    game: &Game,
) -> Vec<(Id, usize)> {
    let before = game.before();
    let [mut now, mut then] = [game, &before].map(|game| Looking::machine(book, game));
    (now.most_work, then.most_work) = (limits::WORK, limits::WORK);
    let pairs = ids.iter().copied().cartesian_product(0..tests.len());
    let has_become = |&(id, test): &(Id, usize)| {
        let holds = |machine: &mut Machine<Looking>| {
            let thing = machine.host.reader.of_kind(id, kind);
            machine.about(thing, tests[test]).is_ok_and(|value| value.is_yes())
        };
        holds(&mut now)
            && !((kind <= KindId::GAME || before.thing(id).is_some()) && holds(&mut then))
    };
    pairs.filter(has_become).collect()
}
