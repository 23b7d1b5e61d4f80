//! Who may know of what a rule works out from hidden values.
//!
//! Reading a hidden field veils the step that reads it. The veil passes to the names that the step
//! sets, and to all the steps that depend on it if it is a test, whichever way that comes out.

use std::ops::Range;

use super::{Event, Host, Machine};
use crate::base::error::{Cause, Result, error};
use crate::rulebook::program::{Action, Address, Call, Expr, FieldId, KindId, Routine, Secrecy};
use crate::rulebook::program::{Slot, Thing, Value};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Veil {
    #[default]
    Open,
    /// The referee and this side.
    Side(Thing),
    Referee,
}

impl Veil {
    /// For what is worked out from both.
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Open, only) | (only, Self::Open) => only,
            _ if self == other => self,
            _ => Self::Referee,
        }
    }
}

#[derive(Default)]
pub struct Veils {
    /// Of the step that is being taken.
    now: Veil,
    /// Of the names of every rule that is running. It is empty if the book hides nothing.
    slots: Vec<Veil>,
    /// Of the inputs of a rule that is about to run.
    handed: Vec<Veil>,
    /// What is being worked out is public, whatever it is worked out from.
    is_lifted: bool,
}

/// One run of a routine, with the stretches of it that a veiled test has decided.
pub struct Course<'a> {
    routine: &'a Routine,
    stretches: Vec<(Range<Address>, Veil)>,
}

impl Course<'_> {
    fn veil_at(&self, at: Address) -> Veil {
        let within = self.stretches.iter().filter(|(steps, _)| steps.contains(&at));
        within.fold(Veil::Open, |all, (_, veil)| all.and(*veil))
    }

    /// The steps that are taken, or taken again, according to how a test comes out.
    fn decided_by(&self, test: Address, otherwise: Address) -> Range<Address> {
        let (mut steps, mut at) = (test + 1..otherwise, test + 1);
        while at < steps.end {
            if let Some(to) = self.routine.code[at].action.jumps_to() {
                steps = steps.start.min(to)..steps.end.max(to);
            }
            at += 1;
        }
        steps
    }
}

impl<'a, H: Host> Machine<'a, H> {
    /// Who may know a field of a thing.
    pub fn veil_of(&mut self, thing: Thing, id: FieldId) -> Result<Veil> {
        let field = &self.program[id];
        // A test that cannot be worked out gives nothing away.
        if let Some(test) = &field.hidden_while
            && self.openly(|machine| machine.about(thing, test)).is_ok_and(|holds| !holds.is_yes())
        {
            return Ok(Veil::Open);
        }
        Ok(match (field.secrecy, self.program.field_of(field.kind, "side")) {
            (None, _) => Veil::Open,
            (Some(Secrecy::Side), _) if field.kind == KindId::SIDE => Veil::Side(thing),
            (Some(Secrecy::Side), Some(side)) => {
                self.field(thing, side)?.thing().map_or(Veil::Referee, Veil::Side)
            }
            _ => Veil::Referee,
        })
    }

    /// Veils the step, which is about to use a hidden field. Says whether it may.
    pub(super) fn may_use(&mut self, thing: Thing, id: FieldId) -> Result<bool> {
        if self.program[id].secrecy.is_none() || self.veils.is_lifted {
            return Ok(true);
        }
        let veil = self.veil_of(thing, id)?;
        let is_known = self.host.campaign().knows(thing, veil);
        self.set_veil(self.veils.now.and(veil)).map(|()| is_known)
    }

    #[cold]
    pub(super) fn check_is_known(&mut self, thing: Thing, id: FieldId) -> Result<()> {
        if self.may_use(thing, id)? {
            return Ok(());
        }
        let (name, field) = (self.host.campaign().name(thing), &self.program[id].name);
        let refusal = error!("that depends on the {field} of {name}, which is secret");
        Err(refusal.hint("put `secret` first").cause(Cause::Secret))
    }

    pub(super) fn set_veil(&mut self, veil: Veil) -> Result<()> {
        if std::mem::replace(&mut self.veils.now, veil) == veil {
            return Ok(());
        }
        self.host.tell(Event::Veiled(veil))
    }

    /// Reads something apart from the step that is being taken, and says who may know it.
    pub fn with_its_veil<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Veil)> {
        let outer = self.veils.now;
        self.set_veil(Veil::Open)?;
        let (read, veil) = (read(self), self.veils.now);
        // A refusal is left under the veil that it was met behind.
        let read = read?;
        self.set_veil(outer).map(|()| (read, veil))
    }

    /// The same for something that need not be there: it is left out if it cannot be read.
    pub fn glimpse<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Option<(T, Veil)> {
        let (read, veil) = self.with_its_veil(|machine| Ok(read(machine).ok())).ok()?;
        Some((read?, veil))
    }

    /// Reads something that is public, whatever it is worked out from.
    pub fn openly<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let was_lifted = std::mem::replace(&mut self.veils.is_lifted, true);
        let read = read(self);
        self.veils.is_lifted = was_lifted;
        read
    }

    /// Does something whose veil is its own, and does not pass to the rest of the step.
    pub(super) fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.veils.now;
        let done = work(self)?;
        self.set_veil(outer).map(|()| done)
    }

    /// `reveal(F)`.
    pub(super) fn revealed(&mut self, formula: &Expr) -> Result<Value> {
        self.apart(|machine| machine.value(formula))
    }

    /// Of a name of the rule that is running.
    pub fn veil_of_slot(&self, slot: Slot) -> Veil {
        self.veils.slots.get(self.frame + slot).copied().unwrap_or_default()
    }

    /// Veils the step as a name that it reads is veiled.
    #[inline]
    pub(super) fn note_read(&mut self, slot: Slot) -> Result<()> {
        if self.veils.slots.is_empty() {
            return Ok(());
        }
        self.set_veil(self.veils.now.and(self.veil_of_slot(slot)))
    }

    /// The inputs of another rule. A hidden one veils only the steps there that read it.
    pub(super) fn handed_over(&mut self, call: &Call) -> Result<Vec<Value>> {
        if self.veils.slots.is_empty() {
            return self.values(&call.inputs);
        }
        let hidden = &self.program[call.routine].hidden_inputs;
        let read = |(slot, input)| {
            self.apart(|it| Ok((it.value_to_keep(input, hidden.contains(&slot))?, it.veils.now)))
        };
        let (values, veils) = call.inputs.iter().enumerate().map(read).collect::<Result<_>>()?;
        self.veils.handed = veils;
        Ok(values)
    }

    /// Dice and cards that go into something hidden are not seen.
    pub(super) fn value_to_keep(&mut self, formula: &Expr, is_hidden: bool) -> Result<Value> {
        if is_hidden && formula.throws && !self.veils.slots.is_empty() {
            self.set_veil(Veil::Referee)?;
        }
        self.value(formula)
    }

    /// All of a rule is as veiled as the step that runs it.
    pub(super) fn veiled_course(&mut self, routine: &'a Routine) -> Course<'a> {
        self.veils.slots.resize(self.frame, Veil::Open);
        self.veils.slots.append(&mut self.veils.handed);
        self.veils.slots.resize(self.frame + routine.slots, self.veils.now);
        Course { routine, stretches: vec![(0..routine.code.len(), self.veils.now)] }
    }

    pub(super) fn veil_before(&mut self, course: &mut Course, at: Address) -> Result<()> {
        course.stretches.retain(|(steps, _)| steps.contains(&at));
        self.set_veil(course.veil_at(at))?;
        match &course.routine.code[at].action {
            Action::Set { slot, .. } | Action::Keep { slot, .. }
                if course.routine.hidden_cards.contains(slot) =>
            {
                self.set_veil(Veil::Referee)
            }
            Action::CountDown(slot, _) | Action::Take { list: slot, .. } => self.note_read(*slot),
            Action::Change(_) => course.routine.code[at]
                .action
                .written()
                .into_iter()
                .try_for_each(|it| self.note_read(it)),
            _ => Ok(()),
        }
    }

    pub(super) fn veil_after(&mut self, course: &mut Course, at: Address) {
        let (veil, code) = (self.veils.now, &course.routine.code);
        let slots = &mut self.veils.slots[self.frame..];
        code[at].action.written().into_iter().for_each(|slot| slots[slot] = veil);
        if let Some(otherwise) = code[at].action.jumps_to().filter(|_| veil != course.veil_at(at)) {
            let steps = course.decided_by(at, otherwise);
            // A name that is left as it was tells how the test came out, as one that is set does.
            for slot in code[steps.clone()].iter().flat_map(|step| step.action.written()) {
                slots[slot] = slots[slot].and(veil);
            }
            course.stretches.push((steps, veil));
        }
    }

    pub(super) fn veil_results(&mut self, call: &Call, slots: usize) {
        for &(theirs, ours) in &call.results {
            let veil = self.veil_of_slot(slots + theirs);
            self.veils.slots.get_mut(self.frame + ours).into_iter().for_each(|it| *it = veil);
        }
    }
}
