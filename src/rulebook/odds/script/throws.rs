//! Giving each throw of a line a step of its own.
//!
//! Three counts of nine dice can fall in 1,000 ways, but their sum in only 28. Taken one at a time,
//! with the sum so far, they merge as they go.

use fixedbitset::FixedBitSet;

use super::{Entry, Step, sure_parts};
use crate::rulebook::odds::flow::{Slots, slots_read};
use crate::rulebook::program::{Action, Expr, Instruction, Op, Slot};

/// The steps that do the work of one. They use the slots from `spare` on, and leave it past those.
pub fn apart(mut step: Step, kept: &Slots, throwing: &FixedBitSet, spare: &mut Slot) -> Vec<Step> {
    let mut parting = Parting { kept, spare, steps: Vec::new() };
    // These gain nothing from a name for the whole formula.
    let is_named = matches!(step.action(), Some(Action::Set { .. } | Action::Unless(..)));
    for formula in step.loose_formulas() {
        if is_named { parting.name_parts(formula) } else { parting.name_throws(formula) }
    }
    if let Some(Action::Call(call)) = step.action()
        && throwing[call.routine.0]
    {
        let inputs = call.inputs.iter().map(|input| parting.slot_for(input.clone())).collect();
        step = Step::Enter(Entry { routine: call.routine, inputs, results: call.results.clone() });
    }
    parting.steps.push(step);
    parting.steps
}

struct Parting<'a> {
    kept: &'a Slots,
    spare: &'a mut Slot,
    steps: Vec<Step>,
}

impl Parting<'_> {
    fn is_random(&self, formula: &Expr) -> bool {
        formula.throws || slots_read(formula).into_iter().any(|slot| self.kept.contains(slot))
    }

    /// Puts a name in place of a formula if it is a throw, or where the scores of several meet.
    fn name_throws(&mut self, formula: &mut Expr) {
        if !self.is_random(formula) {
            return;
        }
        let sure = &formula.parts[..sure_parts(formula)];
        let random = sure.iter().filter(|part| self.is_random(part)).count();
        self.name_parts(formula);
        if random > 1 || self.is_random(formula) {
            let slot = self.slot_for(formula.clone());
            *formula = Expr::new(Op::Slot(slot), [], formula.place);
        }
    }

    fn name_parts(&mut self, formula: &mut Expr) {
        let sure = sure_parts(formula);
        if sure == 0 {
            return;
        }
        formula.parts[..sure].iter_mut().for_each(|part| self.name_throws(part));
        let throws_itself = matches!(formula.op, Op::LookUp { has_dice: true, .. });
        formula.throws = throws_itself || formula.parts.iter().any(|part| part.throws);
    }

    /// A slot that will hold the value of a formula.
    fn slot_for(&mut self, value: Expr) -> Slot {
        if let Op::Slot(slot) = value.op
            && !self.kept.contains(slot)
        {
            return slot;
        }
        let (slot, place) = (*self.spare, value.place);
        *self.spare += 1;
        let action = Action::Set { slot, value, shown: None };
        self.steps.push(Step::Do(Instruction {
            action,
            place,
            label: None,
            repeats: None,
            score: None,
        }));
        slot
    }
}
