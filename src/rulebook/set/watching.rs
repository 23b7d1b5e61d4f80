//! What a book must notice after any command: rules that are set off, new debts, verdicts and victories.

use itertools::Itertools;

use super::campaign::Looking;
use super::inputs::to_args;
use super::noticing::concerned;
use super::records::{Debt, Debts, track_game};
use super::{Book, later};
use crate::engine::prelude::*;
use crate::model::{Changes, Readers};
use crate::rulebook::limits;
use crate::rulebook::program::{Duty, Expr, KindId, Onset, Origin, Trigger, Type, Value};
use crate::rulebook::run::{Machine, Veil};

use super::owed::{add, announce_fallen_due, counted, pass_by};

/// What steps have owed since some changes were `seen`.
fn just_owed(seen: &Changes, game: &Game) -> Vec<Debt> {
    let earlier = game.with_changes(seen.clone()).single::<Debts>().0;
    let mut debts = game.single::<Debts>().0;
    let mut earlier = counted(earlier.iter());
    debts.retain(|debt| match earlier.get_mut(debt) {
        Some(times @ 1..) => {
            *times -= 1;
            false
        }
        _ => true,
    });
    debts
}

/// Whichever rule set the command belonged to.
pub fn after_command(book: &Book, play: &mut Play) -> Result<()> {
    if play.game.is_active(&book.name) {
        track_game(book, &mut play.game);
    }
    later::catch_up(book, play)?;
    if play.game.has_changed_the_date(play.game.before().date()) {
        announce_fallen_due(book, play);
    }
    pass_by(book, play);
    heed(book, play)?;
    notice_victory(book, play)
}

/// Notices what is new, and runs any rules that it sets off, until they set off no more.
pub fn heed(book: &Book, play: &mut Play) -> Result<()> {
    for _ in 0..limits::CHAIN {
        let seen = play.heeded.remove(&book.name).unwrap_or_default();
        notice_since(book, &seen, play)?;
        if !book.program.reacts() {
            return Ok(());
        }
        play.heeded.insert(book.name.clone(), play.game.changes().clone());
        if !later::catch_up(book, play)? {
            return Ok(());
        }
    }
    Err(error!("rules have set each other off more than {} times over", limits::CHAIN)
        .hint("see that no `do … when` makes its own test come true again"))
}

/// Looks at what this command has changed beyond what has been `seen`.
fn notice_since(book: &Book, seen: &Changes, play: &mut Play) -> Result<()> {
    for (kind, written) in book.program.kinds.iter().enumerate().map(|(at, it)| (KindId(at), it)) {
        // What is worked out for a whole side or the game, like `beaten`, is news to everyone.
        let verdicts = written.fields.iter().map(|&field| &book.program[field]);
        let verdicts = verdicts.filter_map(|field| match (&field.origin, &field.holds) {
            (Origin::Worked(test), Type::Flag)
                if kind <= KindId::GAME && field.secrecy.is_none() =>
            {
                Some((test, &field.name))
            }
            _ => None,
        });
        let verdicts = verdicts.collect_vec();
        if written.debts.is_empty() && verdicts.is_empty() {
            continue;
        }
        let watches = written.debts.iter().map(|trigger| (&trigger.watched, trigger.onset));
        let watches = watches.chain(verdicts.iter().map(|it| (it.0, Onset::Holds))).collect_vec();
        let tests = watches.iter().map(|(watched, _)| *watched).collect_vec();
        let notice = |play: &mut Play, ids: &[Id]| {
            let mut debts = Vec::new();
            for Noticed { id, test, readers, moved } in
                newly_true(book, kind, ids, &watches, seen, &play.game)
            {
                if let Some(trigger) = written.debts.get(test) {
                    let debt = owed_by(book, trigger, (id, kind), moved, &play.game);
                    let secret = debt.secret || !readers.is_everyone();
                    let side = match readers.sides() {
                        [side] if trigger.duty == Duty::Automatic && !debt.secret => Some(*side),
                        _ => None,
                    };
                    debts.push((Debt { secret, side, ..debt }, trigger.duty));
                    continue;
                }
                play.only_for(readers, |play| {
                    let verdict = verdicts[test - written.debts.len()].1.to_uppercase();
                    alert!(play, "{}: {verdict}.", Phrase::of(&play.game.thing(id)).capital());
                    play.outcome.weight = Weight::Major;
                    Ok(())
                })?;
            }
            if debts.is_empty() {
                return Ok(());
            }
            // A step and an `owe … when` that ask for the same thing at once mean one debt.
            for owed in just_owed(seen, &play.game) {
                let is_met = |(debt, duty): &(Debt, Duty)| {
                    *duty != Duty::Automatic && !owed.automatic && debt.is_met_by(&owed)
                };
                if let Some(at) = debts.iter().position(is_met) {
                    debts.remove(at);
                }
            }
            add(book, debts, play)
        };
        let (open, hidden): (Vec<Id>, Vec<Id>) = concerned(book, kind, &tests, seen, &play.game)
            .into_iter()
            .partition(|id| play.game.readers(*id).is_everyone());
        notice(play, &open)?;
        hidden
            .into_iter()
            .try_for_each(|id| play.concerning(id, |play| notice(play, &[id])).map(drop))?;
    }
    Ok(())
}

/// If two sides come to win at once, the referee must say which has.
fn notice_victory(book: &Book, play: &mut Play) -> Result<()> {
    let tests = book.program.victories.iter().collect_vec();
    if tests.is_empty() {
        return Ok(());
    }
    let seen = Changes::new();
    let mut sides = concerned(book, KindId::SIDE, &tests, &seen, &play.game);
    sides.retain(|side| play.game.before().thing(*side).is_some());
    let watches = tests.into_iter().map(|test| (test, Onset::Holds)).collect_vec();
    let winners = newly_true(book, KindId::SIDE, &sides, &watches, &seen, &play.game);
    let winners = winners.into_iter().map(|noticed| noticed.id).dedup();
    match &winners.filter_map(|side| play.game.get(side)).collect_vec()[..] {
        [] => {}
        [winner] => {
            let won = play.record_victory(winner)?;
            play.proclaim(|play| alert!(play, "{}", won));
        }
        all => alert!(play, "{} have all won at once.", Phrase::list(all, "and")),
    }
    Ok(())
}

fn owed_by(
    book: &Book,
    trigger: &Trigger,
    (id, kind): (Id, KindId),
    moved: Value,
    game: &Game,
) -> Debt {
    let mut machine = Looking::knowing_all(book, game);
    let thing = machine.host.reader.of_kind(id, kind);
    let inputs = machine.glimpse(|machine| Ok(machine.inputs_owed(thing, trigger, moved)));
    let (inputs, veil) = inputs.unwrap_or((Vec::new(), Veil::Open));
    let reader = &machine.host.reader;
    let args = to_args(reader, trigger.rule, &inputs, game);
    // It follows from the thing's own fields, so whoever can see the thing can see that it is owed.
    let tells_of_the_hidden = !args.ids().contains(&id) && !game.readers(id).is_everyone();
    let secret = tells_of_the_hidden || !reader.readers(veil).is_everyone();
    let (name, rule) = (book.name.clone(), book.program[trigger.rule].name.clone());
    let phase =
        trigger.phase.map(|at| book.program.phases[at].word.to_string()).unwrap_or_default();
    Debt { book: name, rule, args, phase, secret, ..Debt::default() }
}

/// A test has become true of a thing.
struct Noticed {
    id: Id,
    test: usize,
    /// Who may know that.
    readers: Readers,
    /// How far its number has moved, if it watches one.
    moved: Value,
}

/// A test that cannot be worked out is not true.
fn newly_true(
    book: &Book,
    kind: KindId,
    ids: &[Id],
    tests: &[(&Expr, Onset)],
    seen: &Changes,
    game: &Game,
) -> Vec<Noticed> {
    let before = game.with_changes(seen.clone());
    let [mut now, mut then] = [game, &before].map(|game| Looking::knowing_all(book, game));
    (now.most_work, then.most_work) = (limits::WORK, limits::WORK);
    let pairs = ids.iter().copied().cartesian_product(0..tests.len());
    let has_become = |(id, test): (Id, usize)| {
        let (watched, onset) = tests[test];
        let read = |machine: &mut Machine<Looking>| {
            let thing = machine.host.reader.of_kind(id, kind);
            machine.glimpse(|machine| machine.about(thing, watched))
        };
        let (is, veil) = read(&mut now).filter(|(is, _)| onset != Onset::Holds || is.is_yes())?;
        let was_there = kind <= KindId::GAME || before.thing(id).is_some();
        let was = was_there.then(|| read(&mut then)).flatten().map(|(was, _)| was);
        let noticed = |moved| Noticed { id, test, readers: now.host.reader.readers(veil), moved };
        Some(onset.between(&onset.reading(was), &is).into_iter().map(noticed).collect_vec())
    };
    pairs.filter_map(has_become).flatten().collect()
}
