//! Forgetting the dice that a rule has finished with.
//!
//! A rule that goes down two throws, `highest(x, i)` against `highest(y, i)`, never looks back. Once
//! the faces above are blurred, it matters only what is left, and the throws are never listed whole.

use std::cmp::Ordering;

use super::{Script, Usage};
use crate::rulebook::odds::flow::lifetime;
use crate::rulebook::program::{Action, Address, Arithmetic, Expr, Number, Op, Slot};

/// Blurs the dice that come before a rank.
#[derive(Clone)]
pub struct Blur {
    pub dice: Slot,
    pub end: Ordering,
    pub rank: Expr,
}

/// The least rank that is still to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Floor {
    Fixed(usize),
    /// That in a slot which only rises.
    Named(Slot),
}

impl Script<'_> {
    /// What may be blurred before each step.
    pub(super) fn blurs(&self, usage: &Usage) -> Vec<Vec<Blur>> {
        let mut blurs = vec![Vec::new(); self.steps.len()];
        for dice in self.kept.ones() {
            let mut done = None;
            for (at, effect) in usage.effects.iter().enumerate() {
                if effect.reads[dice]
                    && let Some((end, floor)) = self.floor(at, dice, usage)
                    && done.replace(floor) != Some(floor)
                {
                    let place = self.routine.code[at].place;
                    let rank = match floor {
                        Floor::Fixed(..=1) => continue,
                        Floor::Fixed(rank) => Expr::constant(rank, place),
                        Floor::Named(slot) => Expr::new(Op::Slot(slot), [], place),
                    };
                    blurs[at].push(Blur { dice, end, rank });
                }
                if effect.writes[dice]
                    || matches!(done, Some(Floor::Named(it)) if effect.writes[it])
                {
                    done = None;
                }
            }
        }
        blurs
    }

    /// Nothing, unless all that is read of the dice from here on is ranks from one end.
    fn floor(&self, from: Address, dice: Slot, usage: &Usage) -> Option<(Ordering, Floor)> {
        let mut ranks = Vec::new();
        let mut are_ranks = |at: Address| {
            let step = self.steps.get(at);
            step.is_some_and(|it| it.formulas().iter().all(|it| ranks_in(it, dice, &mut ranks)))
        };
        if !are_ranks(from) {
            return None;
        }
        let lifetime = lifetime(&usage.effects, &usage.live, from, dice);
        if !lifetime.ones().all(are_ranks) {
            return None;
        }
        let (end, floor) =
            ranks.iter().try_fold(*ranks.first()?, |least, &(end, floor)| {
                match (least.1, floor) {
                    _ if end != least.0 => None,
                    (Floor::Fixed(one), Floor::Fixed(two)) => {
                        Some((end, Floor::Fixed(one.min(two))))
                    }
                    _ => (floor == least.1).then_some(least),
                }
            })?;
        let may_fall = |at: Address| {
            matches!(floor, Floor::Named(slot)
                if usage.effects[at].writes[slot] && !self.raises(at, slot) || self.kept[slot])
        };
        (!lifetime.ones().any(may_fall)).then_some((end, floor))
    }

    fn raises(&self, at: Address, slot: Slot) -> bool {
        matches!(self.steps[at].action(), Some(Action::Set { value, .. })
            if floor_of(value) == Some(Floor::Named(slot)))
    }
}

/// Notes each rank that a formula reads of some dice, and says whether it reads no more of them.
fn ranks_in(formula: &Expr, dice: Slot, ranks: &mut Vec<(Ordering, Floor)>) -> bool {
    match (&formula.op, &formula.parts[..]) {
        (Op::Ranked(end), [source, rank]) if matches!(source.op, Op::Faces(it) if it == dice) => {
            floor_of(rank).map(|floor| ranks.push((*end, floor))).is_some()
        }
        (Op::Slot(slot) | Op::Faces(slot), _) => *slot != dice,
        (_, parts) => parts.iter().all(|part| ranks_in(part, dice, ranks)),
    }
}

/// What a formula is sure to be no less than.
fn floor_of(formula: &Expr) -> Option<Floor> {
    match (&formula.op, &formula.parts[..]) {
        (Op::Constant(value), _) => Some(Floor::Fixed(value.index())),
        (Op::Slot(slot), _) => Some(Floor::Named(*slot)),
        (Op::Arithmetic(Arithmetic::Add), [rank, more]) => floor_of(rank)
            .filter(|_| more.as_constant().is_some_and(|it| it.number() >= Number::ZERO)),
        _ => None,
    }
}
