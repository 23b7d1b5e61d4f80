//! Cutting a rule down to the steps that bear on one of its gifts.
//!
//! Where a shot lands may be too much to follow, when whether it hits is one throw.

use fixedbitset::FixedBitSet;

use super::{Aims, Script, Step};
use crate::rulebook::odds::flow::{Effect, Slots, makes_changes, reads_changes, with_derived};
use crate::rulebook::program::{Action, Address, Target};

impl Script<'_> {
    /// Nothing, if that would leave out no dice.
    pub fn only_for(&self, gift: usize, aims: &Aims) -> Option<Self> {
        let needed = self.needed_for(gift, aims);
        let has_dice = |step: &Step| {
            matches!(step, Step::Enter(_)) || step.formulas().iter().any(|formula| formula.throws)
        };
        if !needed.zeroes().any(|at| has_dice(&self.steps[at])) {
            return None;
        }
        let mut cut = Self { counted: vec![gift], ..self.clone() };
        needed.zeroes().for_each(|at| cut.steps[at] = Step::Nothing);
        Some(cut)
    }

    fn needed_for(&self, gift: usize, aims: &Aims) -> FixedBitSet {
        let effects = Effect::of_each(&self.steps, self.slots);
        let alters: Vec<_> = self.steps.iter().map(|step| altered_by(step, aims)).collect();
        let mut live = vec![Slots::with_capacity(self.slots); effects.len() + 1];
        live[effects.len()].insert(self.routine.gives[gift].slot);
        let mut needed = FixedBitSet::with_capacity(effects.len());
        loop {
            let mut has_grown = false;
            for (at, effect) in effects.iter().enumerate().rev() {
                let mut slots = Slots::with_capacity(self.slots);
                effect.next.iter().for_each(|&next| slots.union_with(&live[next]));
                let is_seen = |fields: &FixedBitSet| {
                    let first = self.top_of_loops(at, self.steps.len());
                    let mut readers = needed.ones().filter(|&reader| reader >= first);
                    readers.any(|reader| reads_any(&self.steps[reader], fields))
                };
                if needed[at]
                    || !effect.writes.is_disjoint(&slots)
                    || effect.next.iter().any(|&to| self.passes_over(&needed, at, to))
                    || alters[at].as_ref().is_some_and(is_seen)
                {
                    has_grown |= !needed.put(at);
                    slots.difference_with(&effect.writes);
                    slots.union_with(&effect.reads);
                }
                has_grown |= slots != live[at];
                live[at] = slots;
            }
            if !has_grown {
                return needed;
            }
        }
    }

    /// Whether a jump decides if some of these steps are taken, or how often.
    fn passes_over(&self, steps: &FixedBitSet, from: Address, to: Address) -> bool {
        match to {
            _ if to == from + 1 => false,
            _ if to <= from => steps.contains_any_in_range(to..from),
            _ => steps.contains_any_in_range(self.top_of_loops(from, to)..to),
        }
    }

    /// The top of the outermost loop that is left by going from one address to another; or the
    /// first address, if none is.
    fn top_of_loops(&self, from: Address, to: Address) -> Address {
        let tops = self.steps[from..to].iter().filter_map(|step| match step {
            Step::Again(top) | Step::AgainUntil(top, _) => Some(*top),
            _ => None,
        });
        tops.fold(from, Address::min)
    }
}

/// The fields that a step may change, if it changes the campaign at all.
fn altered_by(step: &Step, aims: &Aims) -> Option<FixedBitSet> {
    match step.action() {
        _ if step.formulas().into_iter().any(makes_changes) => Some(aims.changing.clone()),
        Some(Action::Change(change)) if let Target::Field(_, field) = change.target => {
            let mut fields = FixedBitSet::with_capacity(aims.changing.len());
            fields.insert(field.0);
            Some(with_derived(aims.program, fields))
        }
        _ if stays_in_the_rule(step) => None,
        _ => Some(aims.changing.clone()),
    }
}

fn reads_any(step: &Step, fields: &FixedBitSet) -> bool {
    !stays_in_the_rule(step) || step.formulas().iter().any(|it| reads_changes(it, fields))
}

/// Apart from its formulas, it has nothing to do with the campaign.
fn stays_in_the_rule(step: &Step) -> bool {
    match step.action() {
        Some(Action::Change(change)) => matches!(change.target, Target::Slot(_)),
        Some(Action::Set { .. } | Action::Keep { .. } | Action::Bound(..)) => true,
        Some(Action::Unless(..) | Action::CountDown(..) | Action::Take { .. }) => true,
        Some(Action::Refuse(_) | Action::Owe { .. }) => true,
        Some(_) => false,
        None => !matches!(step, Step::Enter(_)),
    }
}
