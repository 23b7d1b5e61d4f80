//! Carrying out one instruction.

use std::rc::Rc;

use super::{Delay, Event, Host, Machine, Said, Spot};
use crate::base::error::{Error, Result, error};
use crate::base::text::grouped;
use crate::rulebook::limits;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{
    Action, Address, Bounds, Call, Clock, Expr, Input, Instruction, Number,
};
use crate::rulebook::program::{Duty, Op, Period, Piece, Routine, Slot, Thing, Type, Value};

/// Where a rule goes after an instruction.
pub enum Flow<'a> {
    On,
    To(Address),
    /// Its inputs are in place, in a new frame.
    Into(&'a Call),
}

impl<'a, H: Host> Machine<'a, H> {
    pub fn step(&mut self, routine: &Routine, instruction: &'a Instruction) -> Result<Flow<'a>> {
        let place = instruction.place;
        self.spend(1)?;
        match &instruction.action {
            Action::Set { slot, value, shown }
                if self.host.is_real()
                    && routine.gives.iter().all(|gift| gift.slot != *slot)
                    && shown.is_some()
                    && let Some(count) = self.put_off(value)? =>
            {
                *self.slot(*slot) = count;
            }
            Action::Set { slot, value, shown } => {
                let value = match instruction.score.as_ref().filter(|_| self.host.listens()) {
                    Some((relation, score)) => self.aimed_ahead(value, *relation, score)?,
                    None => self.value(value)?,
                };
                if let Some(holds) = shown.as_ref().filter(|_| self.host.listens()) {
                    self.host.tell(Event::Worked(place, &value, holds, None))?;
                }
                *self.slot(*slot) = value;
            }
            Action::Keep { slot, throw, counts, aims } => {
                self.replaced = Some(*slot);
                let faces = self.keep(throw, counts, aims);
                self.replaced = None;
                *self.slot(*slot) = Value::Faces(faces?.into());
            }
            Action::Change(change) => self.change(change, place)?,
            Action::Bound(slot, bounds) => self.bound(*slot, &routine.inputs[*slot], bounds)?,
            Action::Unless(test, to) if !self.passes(test)? => return Ok(Flow::To(*to)),
            Action::Jump(to) | Action::Again(to) => return Ok(Flow::To(*to)),
            Action::CountDown(slot, done) => match self.slot(*slot).number() {
                left if left < Number::ONE => return Ok(Flow::To(*done)),
                left if left > limits::PASSES.into() => return Err(self.too_many_passes(place)),
                _ => *self.slot(*slot) = (self.slot(*slot).index() - 1).into(),
            },
            Action::Pass(slot) => match self.slot(*slot).index() {
                limits::PASSES.. => return Err(self.too_many_passes(place)),
                passes => *self.slot(*slot) = (passes + 1).into(),
            },
            Action::Take { list, item, done } => match self.slot(*list) {
                Value::List(items) if !items.is_empty() => {
                    *self.slot(*item) = Rc::make_mut(items).remove(0);
                }
                _ => return Ok(Flow::To(*done)),
            },
            Action::Call(call) => {
                let inputs = self.handed_over(call)?;
                let slots = self.program[call.routine].slots;
                self.spend(slots)?;
                let end = self.position.slots.len() + slots;
                self.position.slots.extend(inputs);
                self.position.slots.resize(end, Value::Unset);
                return Ok(Flow::Into(call));
            }
            Action::Refuse(pieces) => {
                let refusal = Error::new(self.text(pieces)?.trim_end_matches('.'));
                self.host.refuse(refusal)?;
            }
            Action::Say(pieces) if self.host.listens() => {
                let said = self.said(pieces)?;
                self.host.tell(Event::Said(said, self.callers == 0))?;
            }
            Action::Owe { rule, inputs, delay, duty } => {
                let (inputs, delay) = (self.values(inputs)?, self.delay(delay.as_ref())?);
                let delay = delay.map(|delay| self.past_this_phase(delay, *duty)).transpose()?;
                self.owe(*rule, inputs, delay, *duty)?;
            }
            Action::Cancel { rule, inputs } => {
                let inputs = self.values(inputs)?;
                self.cancel(*rule, inputs)?;
            }
            Action::Tell { side, pieces, delay } if self.host.listens() => {
                let (side, text) = (self.thing(side)?, self.text(pieces)?);
                let delay = self.delay(delay.as_ref())?;
                self.host.tell(Event::Letter { side, text, delay })?;
            }
            Action::Victory(winner) if self.host.listens() => {
                let winner = self.winner(winner)?;
                self.host.tell(Event::Victory(winner))?;
            }
            Action::Add(addition) => {
                let name = self.text(&addition.name)?;
                *self.slot(addition.slot) = Value::Thing(self.add(addition, name)?);
            }
            Action::Remove(thing, kind) => {
                let thing = self.thing(thing)?;
                self.remove(thing, *kind)?;
            }
            Action::Reveal(thing) => {
                let thing = self.thing(thing)?;
                self.host.tell(Event::Revealed(thing))?;
            }
            Action::Shuffle(deck) => self.shuffle(*deck)?,
            Action::Discard(card, deck) => self.discard(card, *deck)?,
            Action::PassTime { length, is_months } => self.pass_time(length, *is_months)?,
            Action::Advance => self.advance()?,
            Action::Skip(skip) => self.skip(*skip)?,
            Action::GiveTurn(side) => {
                let side = self.thing(side)?;
                self.give_turn(side)?;
            }
            Action::GiveGo(thing) => self.give_go(thing)?,
            Action::Goal(slot, goal) if self.seeks_goal && self.callers == 0 => {
                *self.slot(*slot) = self.value(goal)?;
            }
            Action::Unless(..) | Action::Say(_) | Action::Tell { .. } | Action::Goal(..) => {}
            Action::Victory(_) => {}
        }
        Ok(Flow::On)
    }

    pub(super) fn slot(&mut self, slot: Slot) -> &mut Value {
        &mut self.position.slots[self.frame + slot]
    }

    /// A test is told of when it has thrown dice, since no step names what they decided.
    fn passes(&mut self, test: &Expr) -> Result<bool> {
        if let (Op::Not, true) = (&test.op, test.throws && self.host.listens()) {
            return Ok(!self.passes(&test.parts[0])?);
        }
        let value = self.value(test)?;
        if test.throws && self.host.listens() {
            self.host.tell(Event::Worked(test.place, &value, &Type::Flag, None))?;
        }
        Ok(value.is_yes())
    }

    /// Only a `none` that the book has written is a draw. A thing that is missing is a fault.
    fn winner(&mut self, formula: &Expr) -> Result<Option<Thing>> {
        match (&formula.op, &formula.parts[..]) {
            (Op::Constant(_), _) => Ok(None),
            (Op::If, [test, yes, no]) => {
                let way = if self.value(test)?.is_yes() { yes } else { no };
                self.winner(way)
            }
            _ => self.thing(formula).map(Some),
        }
    }

    fn delay(&mut self, delay: Option<&(Expr, Period)>) -> Result<Option<Delay>> {
        let Some(&(ref formula, period)) = delay else { return Ok(None) };
        let (value, turn) = (self.value(formula)?, self.turn_of_the_campaign()?);
        Ok(Some(match period {
            Period::Phase(_) => Delay { length: 0, period, turn, side: value.thing() },
            _ => Delay { length: value.index(), period, turn, side: None },
        }))
    }

    /// A rule that is to run when a phase comes waits for the next turn's, if it is that phase now.
    fn past_this_phase(&mut self, delay: Delay, duty: Duty) -> Result<Delay> {
        let Period::Phase(phase) = delay.period else { return Ok(delay) };
        let has_come = duty == Duty::Automatic
            && self.stored(Spot::Phase)?.index() == phase
            && (delay.side.is_none() || delay.side == self.clock(Clock::Playing)?.thing());
        Ok(Delay { turn: if has_come { delay.turn.saturating_add(1) } else { 0 }, ..delay })
    }

    pub(super) fn values(&mut self, formulas: &[Expr]) -> Result<Vec<Value>> {
        formulas.iter().map(|formula| self.value(formula)).collect()
    }

    /// What another rule gives stops at the bounds, and what is typed outside them is refused.
    fn bound(&mut self, slot: Slot, input: &Input, bounds: &Bounds) -> Result<()> {
        let (given, [least, most]) = (self.slot(slot).number(), self.ends(bounds)?);
        if self.callers > 0 {
            *self.slot(slot) = given.clamp(least, most).into();
        } else if !(least..=most).contains(&given) {
            return Err(error!("{} cannot be {given}", input.name)
                .hint(format!("it goes from {least} to {most}")));
        }
        Ok(())
    }

    pub fn too_many_passes(&self, place: Place) -> Error {
        let what = format!("this loop goes on past {} passes", grouped(limits::PASSES as u64));
        self.fault(place, what, "see that its steps bring it to an end")
    }

    fn said<'p>(&mut self, pieces: &'p [Piece]) -> Result<Vec<Said<'p>>> {
        let said = |piece: &'p Piece| match piece {
            Piece::Words(words) => self.spend(words.len()).map(|()| Said::Words(words)),
            Piece::Value(value, holds) => Ok(Said::Value(self.value(value)?, holds)),
        };
        pieces.iter().map(said).collect()
    }

    pub(super) fn text(&mut self, pieces: &[Piece]) -> Result<String> {
        let said = self.said(pieces)?.into_iter().map(|said| match said {
            Said::Words(words) => words.to_owned(),
            Said::Value(value, holds) => self.spoken(&value, holds),
        });
        let text: String = said.collect();
        if text.chars().count() > limits::LETTERS {
            let most = grouped(limits::LETTERS as u64);
            return Err(error!("that text has more than {most} letters").hint("shorten it"));
        }
        Ok(text)
    }

    /// A value as it is said at the table.
    pub fn spoken(&mut self, value: &Value, holds: &Type) -> String {
        let program = self.program;
        program.spoken(value, holds, &mut |thing| self.host.campaign().name(thing))
    }
}
