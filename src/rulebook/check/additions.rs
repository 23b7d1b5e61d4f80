//! Steps that add, remove or reveal a thing.

use super::{Checked, Checker, Noted, Typed, all};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Addition, Call, Expr, FieldId, KindId, Op, Origin, Type};
use crate::rulebook::syntax::{self, Formula, Name};

impl Checker<'_> {
    /// Gives the call of the kind's own steps, if it has any.
    pub(super) fn add(
        &mut self,
        result: Option<&Name>,
        written: &syntax::Addition,
        place: Place,
    ) -> Checked<Option<Action>> {
        let slot = match result {
            Some(name) => self.scope.slot(&name.key),
            None => self.scope.hidden_slot("added", 0),
        };
        let addition = self.addition(slot, written);
        self.scope
            .path
            .set(slot, addition.as_ref().map_or(Type::Unknown, |it| Type::Thing(it.kind)));
        let addition = addition?;
        let steps = self.program[addition.kind].when_added;
        self.scope.add(Action::Add(addition.into()), place);
        let inputs = vec![Expr::new(Op::Slot(slot), [], place)];
        Ok(steps.map(|routine| Action::Call(Call { routine, inputs, results: Vec::new() })))
    }

    fn addition(&mut self, slot: usize, written: &syntax::Addition) -> Checked<Addition> {
        let syntax::Addition { kind: called, name, given } = written;
        let kind = self.kind(called)?;
        self.check_is_own(kind, "add", called.place)?;
        let name = self.pieces(name.as_deref().unwrap_or_default());
        let mut fields: Vec<&str> = Vec::new();
        let given = all(given.iter().map(|(field, value)| {
            if fields.contains(&&*field.key) {
                return Err(self.mistake(
                    field.place,
                    format!("{} is given twice", field.key),
                    "take one out",
                ));
            }
            fields.push(&field.key);
            self.given_field(kind, field, value)
        }))?;
        if let Some(part) = self.program[kind].part
            && !part.may_be_alone
            && given.iter().all(|(field, _)| *field != part.link)
        {
            let (kind, whole) = (&called.key, &self.program[part.link].name);
            let way_out = format!("write `add {kind} with {whole} = …`");
            return Err(self.mistake(
                called.place,
                format!("this {kind} is a part of no {whole}"),
                way_out,
            ));
        }
        Ok(Addition { slot, kind, name: name?, given })
    }

    fn given_field(
        &mut self,
        kind: KindId,
        name: &Name,
        value: &Formula,
    ) -> Checked<(FieldId, Expr)> {
        let field = self.own_field(kind, name)?;
        let way_out = match self.program[field].origin {
            Origin::Parts { .. } => "`add` each part in a step of its own",
            Origin::Worked(_) => "it is worked out from other fields: give those",
            _ => {
                self.scope.label = name.key.as_str().into();
                let holds = self.program[field].holds.clone();
                return Ok((field, self.fitting(value, &holds, &name.key)?));
            }
        };
        Err(self.mistake(name.place, format!("{} cannot be given", name.key), way_out))
    }

    pub(super) fn remove(&mut self, thing: &Formula) -> Checked<Action> {
        let Typed { expr, holds } = self.plain(thing, None)?;
        let Type::Thing(kind) = holds else {
            let what = format!("{} is {}", self.written(thing.place), self.described(&holds));
            let way_out = "`remove` takes one thing; take several in turn, under `each`";
            return Err(self.mistake(thing.place, what, way_out));
        };
        self.check_is_own(kind, "remove", thing.place)?;
        self.program[kind].is_removed = true;
        Ok(Action::Remove(expr, kind))
    }

    pub(super) fn reveal(&mut self, thing: &Formula) -> Checked<Action> {
        match self.plain(thing, None)? {
            Typed { expr, holds: Type::Thing(_) } => Ok(Action::Reveal(expr)),
            Typed { holds, .. } => {
                let what = format!("{} is {}", self.written(thing.place), self.described(&holds));
                let way_out = "this step takes one thing; for a value, write `seen = reveal(…)`";
                Err(self.mistake(thing.place, what, way_out))
            }
        }
    }

    fn check_is_own(&mut self, kind: KindId, verb: &str, place: Place) -> Result<(), Noted> {
        if self.program[kind].is_own {
            return Ok(());
        }
        let what = format!("a step cannot {verb} {}", self.described(&Type::Thing(kind)));
        Err(self.mistake(place, what, format!("a book may {verb} only things of its own kinds")))
    }
}
