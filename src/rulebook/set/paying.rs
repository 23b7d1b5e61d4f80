//! Which debt a command pays, and what it takes from that.

use itertools::Itertools;

use super::Book;
use super::campaign::Reader;
use super::inputs::{Inputs, is_for};
use super::records::{Debt, Debts};
use crate::base::text::keyword;
use crate::engine::command::Args;
use crate::engine::prelude::*;
use crate::rulebook::program::{Action, Input, RoutineId, Type, Value};

pub struct Payment {
    /// The command's own, and those that it left to the debt.
    pub args: Args,
    /// The debt, in words, if the command took anything from it.
    pub as_owed: Option<Phrase>,
    /// A debt of the same rule and the same things, if the command disagrees with it and pays none.
    pub passed_over: Option<Phrase>,
    /// The places of the debts that it pays, in order.
    paid: Vec<usize>,
}

/// A debt that a command agrees with, in every input that they both have.
struct Match<'a> {
    at: usize,
    debt: &'a Debt,
    left_out: Args,
}

impl Payment {
    /// A debt that is due comes before one that is not, and then one that adds nothing.
    pub fn of(book: &Book, rule: RoutineId, args: &Args, game: &Game) -> Result<Self> {
        let debts = if may_be_owed(book, rule, game) { game.single() } else { Debts::default() };
        let standing = debts.0.iter().enumerate();
        let standing = standing.filter(|(_, debt)| {
            debt.rule == book.program[rule].name
                && !debt.automatic
                && debt.stands(book, game)
                && !debt.waits_for_its_phase(book, game)
        });
        let matches = standing.clone().filter_map(|(at, debt)| {
            Some(Match { at, debt, left_out: left_out(book, rule, debt, args, game)? })
        });
        let rank = |found: &Match| (!found.debt.is_due(book, game), !found.left_out.0.is_empty());
        let best = matches
            .sorted_by_key(|found| (found.debt.secret, found.debt.optional))
            .min_set_by_key(rank);
        let Some(first) = best.first() else {
            let mut owed = standing.map(|(_, debt)| debt).filter(|it| !it.secret && !it.optional);
            let alike = owed.find(|debt| debt.args.ids().eq(args.ids()));
            let passed_over = alike.and_then(|debt| debt.phrase(book, game));
            return Ok(Self { args: args.clone(), as_owed: None, passed_over, paid: Vec::new() });
        };
        if let Some(other) = best.iter().find(|other| other.left_out != first.left_out) {
            let [one, two] =
                [first, other].map(|found| found.debt.phrase(book, game).unwrap_or_default());
            return Err(error!("more than one `{}` could be meant", keyword(&first.debt.rule))
                .hint(format!("say which, as in `{one}` or `{two}`")));
        }
        // A rule that takes several things pays for each of them.
        let mut paid = vec![first];
        for found in &best {
            let is_paid_for = |id| paid.iter().any(|paid| paid.debt.args.ids().contains(&id));
            if !found.debt.args.ids().all(is_paid_for) {
                paid.push(found);
            }
        }
        Ok(Self {
            args: Args([&args.0[..], &first.left_out.0].concat()),
            as_owed: first.debt.phrase(book, game).filter(|_| !first.left_out.0.is_empty()),
            passed_over: None,
            paid: paid.iter().map(|found| found.at).sorted().collect(),
        })
    }

    pub fn make(&self, game: &mut Game) {
        if self.paid.is_empty() {
            return;
        }
        let mut debts: Debts = game.single();
        for &at in self.paid.iter().rev() {
            debts.0.remove(at);
        }
        game.put_single(debts);
    }
}

/// A rule that is never owed does not read the debts, so a correction to those need not play it
/// again. An earlier version of the book may have owed it, though.
fn may_be_owed(book: &Book, rule: RoutineId, game: &Game) -> bool {
    let (program, unnoted) = (&book.program, game.as_known_to(game.audience()));
    let mut debts = unnoted.glance_at_single::<Debts>().into_iter().flat_map(|debts| &debts.0);
    program.actions().any(|it| matches!(it, Action::Owe { rule: owed, .. } if *owed == rule))
        || program.kinds.iter().flat_map(|kind| &kind.debts).any(|trigger| trigger.rule == rule)
        || debts.any(|debt| debt.rule == program[rule].name)
}

/// The arguments of a debt that a command does not give; or nothing, if the two disagree.
fn left_out(book: &Book, rule: RoutineId, debt: &Debt, args: &Args, game: &Game) -> Option<Args> {
    let (mut reader, mut left_out) = (Reader::new(book), Args::default());
    let (needed, left) = (debt.command(book, rule, game).args, debt.args_left(book, game));
    for input in &book.program[rule].inputs {
        // The book may have changed since, so that what was owed is no longer one of its choices.
        let Some(owed) = given(&mut reader, input, &left) else { continue };
        if !args.0.iter().any(|(key, _)| is_for(input, key)) {
            left_out.0.extend(needed.0.iter().filter(|(key, _)| is_for(input, key)).cloned());
            continue;
        }
        let typed = given(&mut reader, input, args)?;
        let agrees = match input.holds {
            Type::Several(_) => owed.items().iter().all(|thing| typed.items().contains(thing)),
            _ => owed == typed,
        };
        if !agrees {
            return None;
        }
    }
    Some(left_out)
}

fn given(reader: &mut Reader, input: &Input, args: &Args) -> Option<Value> {
    if !args.0.iter().any(|(key, _)| is_for(input, key)) {
        return None;
    }
    Inputs::default().value(reader, input, args).ok()
}
