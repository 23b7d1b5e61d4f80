//! What a step puts off: letters to one side, and rules that run by themselves.

use super::campaign::Reader;
use super::inputs::Inputs;
use super::playing::Playing;
use super::records::{Debt, Debts, Letter, Letters};
use super::rule::{carry_out, conclude};
use super::{Book, owed, watching};
use crate::base::text::grouped;
use crate::engine::letters::Dispatch;
use crate::engine::prelude::*;
use crate::engine::story::letter;
use crate::model::{Audience, Readers};
use crate::rulebook::limits;
use crate::rulebook::program::{Action, Duty, Period, Program};
use crate::rulebook::run::{Delay, Machine};

pub fn has_letters_by_the_day(program: &Program) -> bool {
    program.actions().any(|it| matches!(it, Action::Tell { delay: Some((_, Period::Days)), .. }))
}

pub fn puts_anything_off(program: &Program) -> bool {
    let is_put_off = |action: &Action| {
        matches!(
            action,
            Action::Tell { delay: Some(_), .. } | Action::Owe { duty: Duty::Automatic, .. }
        )
    };
    program.reacts() || program.actions().any(is_put_off)
}

pub fn send(
    book: &Book,
    side: Id,
    text: String,
    delay: Option<Delay>,
    play: &mut Play,
) -> Result<()> {
    match delay.filter(|delay| delay.length > 0) {
        None => hand_over(side, &text, play),
        Some(Delay { length, period: Period::Days, .. }) => {
            let arrives = Some(play.game.today()?.plus_days(length as u64)?);
            play.send(Dispatch { to: Some(side), text, arrives, ..Dispatch::default() })?;
            play.story.sealed.extend(play.game.inserted().last());
            Ok(())
        }
        Some(Delay { length, turn, .. }) => {
            let (mut letters, turn) = (play.game.single::<Letters>(), turn.saturating_add(length));
            letters.0.push(Letter { book: book.name.clone(), side, turn, text });
            play.game.put_single(letters);
            Ok(())
        }
    }
}

/// The side reads it, whoever else may know what has led to it.
fn hand_over(side: Id, text: &str, play: &mut Play) -> Result<()> {
    let scope = std::mem::replace(&mut play.story.scope, Readers::EVERYONE);
    play.only_for(Readers::only([side]), |play| {
        letter!(play, "For {}: {text}", play.game.thing(side));
        Ok(())
    })?;
    play.story.scope = scope;
    Ok(())
}

pub fn list(book: &Book, game: &Game, agenda: &mut Agenda) {
    if book.puts_anything_off && game.audience() == Audience::Referee {
        for Letter { side, turn, text, .. } in
            game.single::<Letters>().0.iter().filter(|it| it.book == book.name)
        {
            let turn = owed::in_this_game(*turn, book, game);
            agenda.coming.push(phrase!("for {}, in turn {turn}: {text}", game.thing(*side)));
        }
    }
}

/// Delivers the letters, and runs the rules, whose time has come.
pub fn catch_up(book: &Book, play: &mut Play) -> Result<()> {
    if !book.puts_anything_off {
        return Ok(());
    }
    let reacts = book.program.reacts();
    for _ in 0..limits::SAID {
        if reacts {
            watching::notice_what_is_set_off(book, play)?;
        }
        let mut debts: Debts = play.game.single();
        let is_ripe =
            |it: &Debt| it.automatic && it.book == book.name && it.is_due(book, &play.game);
        let Some(at) = debts.0.iter().position(is_ripe) else {
            return deliver(book, play);
        };
        let debt = debts.0.remove(at);
        play.game.put_single(debts);
        let mut readers = if debt.secret { Readers::only(debt.side) } else { Readers::EVERYONE };
        readers = debt.args.ids().fold(readers, |all, id| all.and(&play.game.readers(id)));
        play.only_for(readers, |play| run(book, &debt, play))?;
    }
    Err(error!("more than {} rules fall due at once", grouped(limits::SAID as u64))
        .hint("see that no rule puts itself off by 0 turns, or sets itself off with `when`"))
}

fn deliver(book: &Book, play: &mut Play) -> Result<()> {
    let (letters, now) = (play.game.single::<Letters>(), owed::turn(book, &play.game));
    let (arrived, waiting): (Vec<_>, Vec<_>) =
        letters.0.into_iter().partition(|letter| letter.book == book.name && letter.turn <= now);
    if !arrived.is_empty() {
        play.game.put_single(Letters(waiting));
    }
    arrived.iter().try_for_each(|letter| hand_over(letter.side, &letter.text, play))
}

fn run(book: &Book, debt: &Debt, play: &mut Play) -> Result<()> {
    let Some(rule) = debt.rule(book).filter(|_| !debt.has_lapsed(book, &play.game)) else {
        return Ok(());
    };
    let mut reader = Reader::new(book);
    let inputs = Inputs::of(&mut reader, rule, &debt.args_left(book, &play.game))?;
    why!(play, "{}.", inputs.attempt(&reader, rule, &play.game));
    // The rest of a `secret` command tells no more in the open than its own steps have.
    let is_the_same_secret =
        play.is_secret() && play.story.kept_for.is_none() && !debt.is_put_off();
    let mut machine = Machine::new(&book.program, Playing::new(reader, play));
    machine.host.secret_of = (debt.secret && !is_the_same_secret).then_some(debt.side);
    carry_out(&mut machine, rule, &inputs.values)?;
    conclude(&mut machine, false)
}
