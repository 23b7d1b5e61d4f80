//! Finding all that a rule asks of two throws in pairs, so that it can be counted in one go.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Script, Usage, sure_parts};
use crate::rulebook::odds::flow::{lifetime, reads_changes, slots_read};
use crate::rulebook::program::{Address, Expr, Op, Slot};

/// Each test multiplies the room that the counts take. Wins, losses and ties are three.
const MOST_TESTS: usize = 3;

/// Two throws, of which nothing is read afterwards but these counts.
#[derive(Clone)]
pub struct Pairing {
    pub throws: [Expr; 2],
    pub counts: Vec<PairCount>,
}

#[derive(Clone)]
pub struct PairCount {
    pub test: Expr,
    pub held: Vec<Expr>,
    /// The test names the second throw first.
    pub is_turned: bool,
    pub slot: Slot,
}

impl Pairing {
    pub fn formulas(&self) -> impl Iterator<Item = &Expr> {
        self.throws.iter().chain(self.counts.iter().flat_map(|count| &count.held))
    }

    fn kept(&self) -> impl Iterator<Item = Slot> {
        self.throws.iter().filter_map(kept_in)
    }

    /// Takes every count of its throws out of a formula, and leaves a slot in its place.
    fn take_from(&mut self, formula: &mut Expr, first_slot: Slot) {
        let Op::Pairs = formula.op else {
            return open_parts(formula).for_each(|part| self.take_from(part, first_slot));
        };
        let is = |part: usize, throw: usize| {
            let (part, throw) = (&formula.parts[part], &self.throws[throw]);
            kept_in(throw).map_or(part.place == throw.place, |it| kept_in(part) == Some(it))
        };
        let is_turned = is(0, 1) && is(2, 0);
        if is_turned || is(0, 0) && is(2, 1) {
            let (test, held) = (formula.parts[1].clone(), formula.parts[3..].to_vec());
            let slot = first_slot + self.counts.len();
            self.counts.push(PairCount { test, held, is_turned, slot });
            *formula = Expr::new(Op::Slot(slot), [], formula.place);
        }
    }
}

fn kept_in(throw: &Expr) -> Option<Slot> {
    if let Op::Faces(slot) = throw.op { Some(slot) } else { None }
}

/// The parts that are worked out once at most.
fn open_parts(formula: &mut Expr) -> impl Iterator<Item = &mut Expr> {
    let is_open = sure_parts(formula) > 0;
    formula.parts.iter_mut().filter(move |_| is_open)
}

fn first_pairs(formula: &mut Expr) -> Option<[Expr; 2]> {
    match formula.op {
        Op::Pairs => Some([formula.parts[0].clone(), formula.parts[2].clone()]),
        _ => open_parts(formula).find_map(first_pairs),
    }
}

impl Script<'_> {
    /// What is counted before each step. Pairs that cannot be are left for the machine.
    pub(super) fn pairings(&mut self, usage: &Usage, changing: &FixedBitSet) -> Vec<Vec<Pairing>> {
        let at_each = |at| std::iter::from_fn(|| self.pairing(at, usage, changing)).collect();
        (0..usage.effects.len()).map(at_each).collect()
    }

    fn pairing(&mut self, at: Address, usage: &Usage, changing: &FixedBitSet) -> Option<Pairing> {
        let throws = self.steps[at].loose_formulas().into_iter().find_map(first_pairs)?;
        let mut counts_of_dice = throws.iter().flat_map(|throw| &throw.parts).flat_map(slots_read);
        if counts_of_dice.any(|slot| self.kept.contains(slot)) {
            return None;
        }
        let mut pairing = Pairing { throws, counts: Vec::new() };
        let mut span = FixedBitSet::with_capacity(usage.live.len());
        span.insert(at);
        for dice in pairing.kept() {
            span.union_with(&lifetime(&usage.effects, &usage.live, at, dice));
        }
        if span[self.steps.len()] || !is_entered_only_at(at, &span, &pairing, usage) {
            return None;
        }
        let mut rewritten: Vec<_> = span.ones().map(|at| (at, self.steps[at].clone())).collect();
        for formula in rewritten.iter_mut().flat_map(|(_, step)| step.loose_formulas()) {
            pairing.take_from(formula, self.slots);
        }
        let left = rewritten.iter().flat_map(|(_, step)| step.formulas());
        let is_read_again = left
            .chain(&pairing.throws)
            .flat_map(slots_read)
            .filter(|it| pairing.kept().contains(it));
        // What a later test holds is worked out early, so nothing on the way may change it.
        let is_written = |slot| span.ones().any(|at| usage.effects[at].writes.contains(slot));
        let is_steady = |held: &Expr| {
            let slots = slots_read(held);
            let may_change = reads_changes(held, changing) || slots.iter().copied().any(is_written);
            !held.throws
                && !slots.iter().any(|slot| self.kept.contains(*slot))
                && (span.count_ones(..) == 1 || !may_change)
        };
        if is_read_again.count() > pairing.kept().count()
            || pairing.counts.len() > MOST_TESTS
            || !pairing.counts.iter().flat_map(|count| &count.held).all(is_steady)
        {
            return None;
        }
        rewritten.into_iter().for_each(|(at, step)| self.steps[at] = step);
        self.slots += pairing.counts.len();
        Some(pairing)
    }
}

/// Whether every way to the steps of a span is through its first, and each time with fresh dice.
fn is_entered_only_at(at: Address, span: &FixedBitSet, pairing: &Pairing, usage: &Usage) -> bool {
    usage.effects.iter().enumerate().all(|(from, effect)| {
        let throws_anew = pairing.kept().any(|dice| effect.writes[dice]);
        effect.next.iter().all(|&to| match span[from] {
            true if to == at => pairing.kept().next().is_none(),
            true => !(throws_anew && span[to]),
            false => to == at || !span[to],
        })
    })
}
