//! Asking a referee for real dice: saying what they are for, and asking no more than is needed.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{Event, Flow, Host, Machine};
use crate::base::error::Result;
use crate::base::text::{join, shorten, tidy};
use crate::dice::{Aim, Series};
use crate::rulebook::program::{Address, Arithmetic, Dice, Expr, Instruction, Number, Op, Repeats};
use crate::rulebook::program::{CountAhead, FaceSet, Routine, Slot, Uncounted, Value};

/// The most letters in what a throw is for.
const LONGEST_LABEL: usize = 120;

impl<'a, H: Host> Machine<'a, H> {
    /// `site` tells this step of this run of its routine from any other.
    pub(super) fn step_with_real_dice(
        &mut self,
        routine: &Routine,
        instruction: &'a Instruction,
        site: (u64, Address),
    ) -> Result<Flow<'a>> {
        if let Some(label) = &instruction.label {
            let label = self.hushed(|machine| machine.text(label))?;
            self.label = Some(shorten(&tidy(&label), LONGEST_LABEL).into());
        }
        if let Some(Repeats { passes, may_vary }) = instruction.repeats {
            let times = 1 + self.passes_in_sight(passes) as u32;
            self.host.tell(Event::Repeating(Some(Series { site, times, may_vary })))?;
        }
        let flow = self.step(routine, instruction)?;
        self.label = None;
        if instruction.repeats.is_some() {
            self.host.tell(Event::Repeating(None))?;
        }
        Ok(flow)
    }

    /// Those that a loop has left. The tool throws for hidden things, and nobody must count them.
    fn passes_in_sight(&mut self, passes: Slot) -> usize {
        match self.slot(passes).clone() {
            Value::List(items) => items.iter().filter(|item| !self.is_hidden(item)).count(),
            left => left.index(),
        }
    }

    pub(super) fn hushed<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.host.tell(Event::Hushed(true))?;
        let read = read(self);
        self.host.tell(Event::Hushed(false))?;
        read
    }

    /// What some dice need, from the counts that will be made of them. One that cannot be worked
    /// out is left to fail in its own step. The need is that of any count that is `offered` for them.
    pub(super) fn aim_of(
        &mut self,
        dice: &Dice,
        counts: &[CountAhead],
        offered: Option<&String>,
    ) -> Aim {
        let (mut needs, mut modifiers) = (IndexMap::<&str, FaceSet>::new(), None);
        for CountAhead { count, provided, .. } in counts {
            let (Op::Count(name), [_, test, held @ ..]) = (&count.op, &count.parts[..]) else {
                continue;
            };
            let looked_ahead = self.hushed(|machine| {
                for (test, holds) in provided {
                    if machine.test(test)? != *holds {
                        return Ok(None);
                    }
                }
                let (held, aim) = machine.hold_aiming(held, test)?;
                Ok(machine.holding(held, |machine| machine.need(dice, test))?.zip(aim))
            });
            let Ok(looked_ahead) = looked_ahead else { break };
            if let Some((faces, aim)) = looked_ahead {
                *needs.entry(name).or_default() |= faces;
                modifiers.get_or_insert(aim.modifiers);
            }
        }
        let mut needs =
            needs.into_iter().map(|(name, faces)| (name, dice.spoken(faces))).peekable();
        let is_all = counts.iter().all(|count| !count.has_others);
        let need = needs.next_if(|(name, _)| offered.map_or(is_all, |it| it == name));
        let need = need.map(|(_, faces)| faces);
        let others = needs.map(|(name, faces)| format!("{name} on {faces}"));
        let told = modifiers.into_iter().filter(|it| !it.is_empty()).chain(others);
        Aim { need, modifiers: join(told, "; ") }
    }

    /// A further count of real dice whose faces were not given, if that would be another question.
    pub(super) fn put_off(&mut self, count: &Expr) -> Result<Option<Value>> {
        let (Op::Count(name), [dice, test, held @ ..]) = (&count.op, &count.parts[..]) else {
            return Ok(None);
        };
        let Op::Faces(slot) = dice.op else { return Ok(None) };
        let Value::Faces(faces) = self.slot(slot).clone() else { return Ok(None) };
        let is_told = faces.told.as_ref().is_some_and(|(of, _)| of.is_empty() || **of == **name);
        if faces.as_seen().is_some() || is_told || count.throws || !self.host.would_ask_for(name) {
            return Ok(None);
        }
        self.note_read(slot)?;
        let held = self.hold(held)?;
        let need =
            self.holding(held, |machine| machine.need(&faces.dice, test))?.unwrap_or_default();
        let (name, slot, faces) = (name.clone(), self.frame + slot, (*faces).clone());
        self.has_put_off_a_count = true;
        Ok(Some(Value::Uncounted(Uncounted { name, need, slot, faces }.into())))
    }

    /// Asks for a count that was put off, now that it is read.
    #[cold]
    pub(super) fn count_at_last(&mut self, into: Slot, count: &Uncounted) -> Result<Value> {
        let mut copy = count.faces.clone();
        let faces = match &mut self.position.slots[count.slot] {
            Value::Faces(faces) if faces.serial == copy.serial => Rc::make_mut(faces),
            _ => &mut copy,
        };
        let counted = Value::from(i64::from(self.host.counted(&count.name, faces, count.need)?));
        *self.slot(into) = counted.clone();
        Ok(counted)
    }

    /// A product with a count that was put off, which is not read if the other number is 0.
    #[cold]
    pub(super) fn product_unread(&mut self, product: &Expr) -> Result<Option<Value>> {
        let is_put_off = |factor: &&Expr| matches!(factor.op, Op::Slot(slot) if matches!(self.position.slots[self.frame + slot], Value::Uncounted(_)));
        let (left, right) = (&product.parts[0], &product.parts[1]);
        let found = [(left, right), (right, left)].into_iter().find(|(count, _)| is_put_off(count));
        let Some((count, other)) = found.filter(|_| !product.throws) else { return Ok(None) };
        let other = self.number(other)?;
        let count = if other == Number::ZERO { other } else { self.number(count)? };
        Ok(Some(self.arithmetic(Arithmetic::Multiply, count, other, product.place)?.into()))
    }
}
