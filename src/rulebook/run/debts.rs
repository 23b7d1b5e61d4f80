//! Owing a rule. In play the campaign keeps the debt; the odds keep it in the position, to follow it.

use itertools::Itertools;

use super::{Delay, Event, Host, Machine, Spot, Touch};
use crate::base::error::Result;
use crate::rulebook::program::{KindId, RoutineId, Thing, Type, Value};

impl<H: Host> Machine<'_, H> {
    pub(super) fn owe(
        &mut self,
        rule: RoutineId,
        inputs: Vec<Value>,
        delay: Option<Delay>,
        is_automatic: bool,
    ) -> Result<()> {
        let is_now = delay.is_none() && self.host.campaign().follows_debts();
        match is_now.then(|| self.debt(rule, &inputs)).flatten() {
            Some(debt) => {
                let debts = self.stored(Spot::Debts)?;
                self.store(Spot::Debts, debts.items().iter().cloned().chain([debt]).collect())
            }
            None => self.host.tell(Event::Owed { rule, inputs, delay, is_automatic }),
        }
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
        for (thing, kind) in self.touched()? {
            self.notice_debts(thing, kind)?;
        }
        let (debts, mut next) = (self.stored(Spot::Debts)?, Value::None);
        let mut left = debts.items();
        while let (Value::None, [debt, rest @ ..]) = (&next, left) {
            left = rest;
            if self.stands(debt)? {
                self.host.campaign().note_followed(RoutineId(debt.items()[0].index()));
                next = debt.clone();
            }
        }
        let left = if left.is_empty() { Value::Unset } else { left.iter().cloned().collect() };
        self.store(Spot::Debts, left).map(|()| next)
    }

    fn stands(&mut self, debt: &Value) -> Result<bool> {
        let Some((rule, given)) = debt.items().split_first() else { return Ok(false) };
        for (input, given) in self.program[RoutineId(rule.index())].inputs.iter().zip(given) {
            let things = given.items().iter().chain([given]).filter_map(Value::thing);
            for (thing, kind) in things.cartesian_product(input.names()) {
                if self.is_out(thing, kind)? {
                    return Ok(false);
                }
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

    fn notice_debts(&mut self, thing: Thing, kind: KindId) -> Result<()> {
        for (at, (rule, _)) in self.program[kind].debts.iter().enumerate() {
            let (held, holds) = self.has_held_and_holds(thing, kind, at)?;
            if held != holds {
                self.store(Spot::Noticed(thing, at), holds.into())?;
            }
            let first = self.program[*rule].inputs.first().map(|input| match input.holds {
                Type::Several(_) => [Value::Thing(thing)].into_iter().collect(),
                _ => Value::Thing(thing),
            });
            let inputs = Vec::from_iter(first);
            // A step that has owed just the same means the one debt.
            let (debt, debts) = (self.debt(*rule, &inputs), self.stored(Spot::Debts)?);
            if holds && !held && debt.is_none_or(|debt| !debts.items().contains(&debt)) {
                self.owe(*rule, inputs, None, false)?;
            }
        }
        Ok(())
    }

    /// Of one `owe … when`, as it was last looked at and as it is now. One that cannot be worked
    /// out does not hold.
    fn has_held_and_holds(
        &mut self,
        thing: Thing,
        kind: KindId,
        at: usize,
    ) -> Result<(bool, bool)> {
        let test = &self.program[kind].debts[at].1;
        let holds = |machine: &mut Self| machine.about(thing, test).is_ok_and(|it| it.is_yes());
        let held = match self.stored(Spot::Noticed(thing, at))? {
            Value::Unset => !self.is_new(thing) && self.as_before(holds),
            held => held.is_yes(),
        };
        Ok((held, holds(self)))
    }

    /// Whether some `owe … when` has come true of a thing, and has not been followed.
    pub fn has_unnoticed_debt(&mut self, thing: Thing, kind: KindId) -> Result<bool> {
        for at in 0..self.program[kind].debts.len() {
            if self.has_held_and_holds(thing, kind, at)? == (false, true) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
