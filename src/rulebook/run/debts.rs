//! Owing a rule. In play the campaign keeps the debt; the odds keep it in the position, to follow it.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Delay, Event, Host, Machine, Spot, Touch};
use crate::base::error::Result;
use crate::rulebook::program::{Duty, Input, KindId, RoutineId, Thing, Trigger, Type, Value};

impl<'a, H: Host> Machine<'a, H> {
    pub(super) fn owe(
        &mut self,
        rule: RoutineId,
        inputs: Vec<Value>,
        delay: Option<Delay>,
        duty: Duty,
    ) -> Result<()> {
        let is_of_nobody = |(input, given): (&Input, &Value)| {
            input.is_needed && matches!(input.holds, Type::Several(_)) && given.items().is_empty()
        };
        if self.program[rule].inputs.iter().zip(&inputs).any(is_of_nobody) {
            return Ok(());
        }
        let is_now = delay.is_none() && duty != Duty::Offered && self.followed().is_some();
        match is_now.then(|| self.debt(rule, &inputs)).flatten() {
            Some(debt) => {
                let spot = if duty == Duty::Automatic { Spot::Afterwards } else { Spot::Debts };
                let (debts, earlier) = (self.stored(spot)?, self.stored(Spot::EarlierDebts)?);
                if duty == Duty::OwedOnce
                    && debts.items().iter().chain(earlier.items()).contains(&debt)
                {
                    return Ok(());
                }
                self.store(spot, debts.items().iter().cloned().chain([debt]).collect())
            }
            None => self.host.tell(Event::Owed { rule, inputs, delay, duty }),
        }
    }

    pub(super) fn cancel(&mut self, rule: RoutineId, inputs: Vec<Value>) -> Result<()> {
        if self.followed().is_some() {
            let begins = Vec::from_iter([rule.0.into()].into_iter().chain(inputs.iter().cloned()));
            for spot in [Spot::Debts, Spot::EarlierDebts, Spot::Afterwards] {
                let mut left = self.stored(spot)?.items().to_vec();
                left.retain(|debt| !debt.items().starts_with(&begins));
                self.leave_owed(spot, &left)?;
            }
        }
        self.host.tell(Event::Cancelled { rule, inputs })
    }

    /// The rules that the odds have paid, if they go on to pay what is owed.
    fn followed(&mut self) -> Option<&mut IndexSet<RoutineId, FxBuildHasher>> {
        self.host.campaign().policy()?.followed.as_mut()
    }

    /// The rule's number and all its inputs, if it leaves the referee nothing to choose.
    fn debt(&self, rule: RoutineId, given: &[Value]) -> Option<Value> {
        let inputs = self.program[rule].inputs.iter().enumerate().map(|(at, input)| {
            match given.get(at).filter(|given| input.names().is_none() || **given != Value::None) {
                Some(given) => Some(given.clone()),
                None => (!input.is_needed).then_some(Value::Unset),
            }
        });
        let debt = [Some(rule.0.into())].into_iter().chain(inputs).collect::<Option<Value>>();
        debt.filter(|_| self.program.can_be_followed(rule))
    }

    /// The first debt that has not lapsed, once any `owe … when` that has come true is among them.
    pub(super) fn next_debt(&mut self) -> Result<Value> {
        if self.program.reacts() {
            self.notice_what_is_set_off()?;
        }
        if let Some(next) = self.next_for_afterwards()? {
            return Ok(next);
        }
        let mut by_steps = self.stored(Spot::Debts)?.items().to_vec();
        for (trigger, inputs) in self.come_true(|trigger| !trigger.is_automatic())? {
            // A step that has owed just the same means the one debt.
            let debt = self.debt(trigger.rule, &inputs);
            match by_steps.iter().position(|owed| Some(owed) == debt.as_ref()) {
                Some(same) => drop(by_steps.remove(same)),
                None => self.owe_for(trigger, inputs)?,
            }
        }
        let (earlier, new) = (self.stored(Spot::EarlierDebts)?, self.stored(Spot::Debts)?);
        self.leave_owed(Spot::Debts, &[])?;
        let (debts, mut next) = ([earlier.items(), new.items()].concat(), Value::None);
        let mut left = &debts[..];
        while let (Value::None, [debt, rest @ ..]) = (&next, left) {
            left = rest;
            if self.stands(debt)? {
                let rule = RoutineId(debt.items()[0].index());
                self.followed().map(|followed| followed.insert(rule));
                next = debt.clone();
            }
        }
        self.leave_owed(Spot::EarlierDebts, left).map(|()| next)
    }

    fn leave_owed(&mut self, spot: Spot, left: &[Value]) -> Result<()> {
        self.store(
            spot,
            if left.is_empty() { Value::Unset } else { left.iter().cloned().collect() },
        )
    }

    /// It does not lapse when its things are out, but only when one has been removed.
    fn next_for_afterwards(&mut self) -> Result<Option<Value>> {
        while let [next, rest @ ..] = self.stored(Spot::Afterwards)?.items() {
            self.leave_owed(Spot::Afterwards, rest)?;
            if !next.items().iter().filter_map(Value::thing).any(|it| self.is_removed(it)) {
                return Ok(Some(next.clone()));
            }
        }
        Ok(None)
    }

    /// One that is owed by several things stands while any of them does.
    fn stands(&mut self, debt: &Value) -> Result<bool> {
        let Some((rule, given)) = debt.items().split_first() else { return Ok(false) };
        for (input, given) in self.program[RoutineId(rule.index())].inputs.iter().zip(given) {
            let Some(kind) = input.names().filter(|_| input.is_missed()) else { continue };
            let things = given.items().iter().chain([given]).filter_map(Value::thing);
            let outs: Vec<bool> =
                things.map(|thing| self.has_left_play(thing, kind)).try_collect()?;
            if !outs.is_empty() && !outs.contains(&false) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The things that have changed, those that they are parts of or linked to, and the game.
    fn touched(&mut self) -> Result<Vec<(Thing, KindId)>> {
        let program = self.program;
        self.host.touch(Touch::Everything);
        let changed = self.position.changes.iter().filter_map(|(spot, _)| match *spot {
            Spot::Field(thing, field) | Spot::Parts(thing, field) => {
                Some((thing, program[field].kind))
            }
            _ => None,
        });
        let mut touched = changed.unique().collect_vec();
        for (thing, kind) in touched.clone() {
            touched.extend(self.wholes_of(thing, kind)?);
        }
        for (thing, kind) in touched.clone() {
            for &link in &program[kind].fields {
                if let Type::Thing(linked) = program[link].holds
                    && !program[linked].debts.is_empty()
                {
                    let value = self.openly(|machine| machine.field(thing, link))?;
                    touched.extend(value.thing().map(|thing| (thing, linked)));
                }
            }
        }
        Ok(touched.into_iter().chain([(Thing::GAME, KindId::GAME)]).unique().collect())
    }

    /// Those rules go before any that are waiting.
    fn notice_what_is_set_off(&mut self) -> Result<()> {
        let waiting = self.stored(Spot::Afterwards)?.items().len();
        for (trigger, inputs) in self.come_true(Trigger::is_automatic)? {
            self.owe_for(trigger, inputs)?;
        }
        let mut all = self.stored(Spot::Afterwards)?.items().to_vec();
        all.rotate_left(waiting);
        self.leave_owed(Spot::Afterwards, &all)
    }

    fn owe_for(&mut self, trigger: &Trigger, inputs: Vec<Value>) -> Result<()> {
        self.owe(trigger.rule, inputs, trigger.phase.map(Delay::until), trigger.duty)
    }

    /// Each time that one of some triggers has come true since it was last looked at, with its inputs.
    fn come_true(
        &mut self,
        is_wanted: fn(&Trigger) -> bool,
    ) -> Result<Vec<(&'a Trigger, Vec<Value>)>> {
        let (program, mut found) = (self.program, Vec::new());
        for (thing, kind) in self.touched()? {
            let triggers = program[kind].debts.iter().enumerate();
            for (at, trigger) in triggers.filter(|(_, trigger)| is_wanted(trigger)) {
                let (was, is) = self.was_and_is(thing, kind, at)?;
                for moved in trigger.onset.between(&was, &is) {
                    found.push((trigger, self.inputs_owed(thing, trigger, moved)));
                }
                if was != is {
                    self.store(Spot::Noticed(thing, at), is)?;
                }
            }
        }
        Ok(found)
    }

    /// An input that cannot be worked out is left to be typed, with those after it.
    pub fn inputs_owed(&mut self, thing: Thing, trigger: &Trigger, moved: Value) -> Vec<Value> {
        if trigger.inputs.is_empty() {
            return self.program.owed_by(trigger.rule, thing);
        }
        self.items.push(moved);
        let inputs = trigger.inputs.iter().map_while(|it| self.about(thing, it).ok()).collect();
        self.items.pop();
        inputs
    }

    /// What one `owe … when` watches, as it was last looked at and as it is now.
    fn was_and_is(&mut self, thing: Thing, kind: KindId, at: usize) -> Result<(Value, Value)> {
        let Trigger { watched, onset, .. } = &self.program[kind].debts[at];
        let read = |machine: &mut Self| onset.reading(machine.about(thing, watched).ok());
        let was = match self.stored(Spot::Noticed(thing, at))? {
            Value::Unset if self.is_new(thing) => onset.reading(None),
            Value::Unset => self.as_before(read),
            was => was,
        };
        Ok((was, read(self)))
    }

    /// Whether some `owe … when` has come true of a thing, and has not been followed.
    pub fn has_unnoticed_debt(&mut self, thing: Thing, kind: KindId) -> Result<bool> {
        for (at, trigger) in self.program[kind].debts.iter().enumerate() {
            let (was, is) = self.was_and_is(thing, kind, at)?;
            if !trigger.onset.between(&was, &is).is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
