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

use super::owed::{add, announce_fallen_due, counted, drop_lapsed, pass_by};

/// What the steps of this command have owed.
fn just_owed(game: &Game) -> Vec<Debt> {
    let (mut debts, earlier) = (game.single::<Debts>().0, game.before().single::<Debts>().0);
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
    drop_lapsed(book, play);
    later::catch_up(book, play)?;
    if play.game.has_changed_the_date(play.game.before().date()) {
        announce_fallen_due(book, play);
    }
    pass_by(book, play);
    for kind in (0..book.program.kinds.len()).map(KindId) {
        notice_debts_and_verdicts(book, kind, play)?;
    }
    notice_victory(book, play)
}

/// Puts any rules that have been set off since it last looked before all that are waiting.
pub fn notice_what_is_set_off(book: &Book, play: &mut Play) -> Result<()> {
    let seen = play.heeded.remove(&book.name).unwrap_or_default();
    let waiting = play.game.single::<Debts>().0.len();
    for (kind, written) in book.program.kinds.iter().enumerate().map(|(at, it)| (KindId(at), it)) {
        let triggers = written.debts.iter().filter(|it| it.is_automatic()).collect_vec();
        let watches = triggers.iter().map(|it| (&it.watched, it.onset)).collect_vec();
        watch(book, kind, &watches, &seen, play, |play, noticed| {
            let debt = |it: Noticed| debt_of(book, triggers[it.test], kind, it, &play.game);
            add(book, noticed.into_iter().map(debt).collect(), play)
        })?;
    }
    let mut debts: Debts = play.game.single();
    if debts.0.len() > waiting {
        debts.0.rotate_left(waiting);
        play.game.put_single(debts);
    }
    play.heeded.insert(book.name.clone(), play.game.changes().clone());
    Ok(())
}

fn notice_debts_and_verdicts(book: &Book, kind: KindId, play: &mut Play) -> Result<()> {
    let written = &book.program[kind];
    // What is worked out for a whole side or the game, like `beaten`, is news to everyone.
    let verdicts = written.fields.iter().map(|&field| &book.program[field]);
    let verdicts = verdicts.filter_map(|field| match (&field.origin, &field.holds) {
        (Origin::Worked(test), Type::Flag) if kind <= KindId::GAME && field.secrecy.is_none() => {
            Some((test, &field.name))
        }
        _ => None,
    });
    let verdicts = verdicts.collect_vec();
    let triggers = written.debts.iter().filter(|it| !it.is_automatic()).collect_vec();
    let watches = triggers.iter().map(|trigger| (&trigger.watched, trigger.onset));
    let watches = watches.chain(verdicts.iter().map(|it| (it.0, Onset::Holds))).collect_vec();
    watch(book, kind, &watches, &Changes::new(), play, |play, noticed| {
        let mut debts = Vec::new();
        for noticed in noticed {
            if let Some(trigger) = triggers.get(noticed.test) {
                debts.push(debt_of(book, trigger, kind, noticed, &play.game));
                continue;
            }
            let Noticed { id, test, readers, .. } = noticed;
            play.only_for(readers, |play| {
                let verdict = verdicts[test - triggers.len()].1.to_uppercase();
                alert!(play, "{}: {verdict}.", Phrase::of(&play.game.thing(id)).capital());
                play.outcome.weight = Weight::Major;
                Ok(())
            })?;
        }
        if debts.is_empty() {
            return Ok(());
        }
        // A step and an `owe … when` that ask for the same thing at once mean one debt.
        for owed in just_owed(&play.game).into_iter().filter(|owed| !owed.automatic) {
            if let Some(at) = debts.iter().position(|(debt, _)| debt.is_met_by(&owed)) {
                debts.remove(at);
            }
        }
        add(book, debts, play)
    })
}

/// Acts on what has come true since some of the command's changes were `seen`: first for all the
/// things in the open, and then for each hidden one.
fn watch(
    book: &Book,
    kind: KindId,
    watches: &[(&Expr, Onset)],
    seen: &Changes,
    play: &mut Play,
    act: impl Fn(&mut Play, Vec<Noticed>) -> Result<()>,
) -> Result<()> {
    if watches.is_empty() {
        return Ok(());
    }
    let tests = watches.iter().map(|(watched, _)| *watched).collect_vec();
    let notice = |play: &mut Play, ids: &[Id]| {
        act(play, newly_true(book, kind, ids, watches, seen, &play.game))
    };
    let (open, hidden): (Vec<Id>, Vec<Id>) = concerned(book, kind, &tests, seen, &play.game)
        .into_iter()
        .partition(|id| play.game.readers(*id).is_everyone());
    notice(play, &open)?;
    hidden.into_iter().try_for_each(|id| play.concerning(id, |play| notice(play, &[id])).map(drop))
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

fn debt_of(
    book: &Book,
    trigger: &Trigger,
    kind: KindId,
    Noticed { id, readers, moved, .. }: Noticed,
    game: &Game,
) -> (Debt, Duty) {
    let mut machine = Looking::knowing_all(book, game);
    let thing = machine.host.reader.of_kind(id, kind);
    let inputs = machine.glimpse(|machine| Ok(machine.inputs_owed(thing, trigger, moved)));
    let (inputs, veil) = inputs.unwrap_or((Vec::new(), Veil::Open));
    let reader = &machine.host.reader;
    let args = to_args(reader, trigger.rule, &inputs, game);
    let readers = readers.and(&reader.readers(veil));
    // It follows from the thing's own fields, so whoever can see the thing can see that it is owed.
    let tells_of_the_hidden = !args.ids().contains(&id) && !game.readers(id).is_everyone();
    let secret = tells_of_the_hidden || !readers.is_everyone();
    let side = match readers.sides() {
        [side] if trigger.is_automatic() && !tells_of_the_hidden => Some(*side),
        _ => None,
    };
    let (name, rule) = (book.name.clone(), book.program[trigger.rule].name.clone());
    let phase =
        trigger.phase.map(|at| book.program.phases[at].word.to_string()).unwrap_or_default();
    (Debt { book: name, rule, args, phase, secret, side, ..Debt::default() }, trigger.duty)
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
