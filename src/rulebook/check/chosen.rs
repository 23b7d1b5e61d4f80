//! A field that a word chooses: `fighter[injury.stat] -= 1`.

use super::{Checked, Checker, Noted, Typed, all};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Arithmetic, Expr, KindId, Op, Relation, Type, Word, name_of};
use crate::rulebook::syntax::{Action, Formula, Name, Node, Step};

impl Checker<'_> {
    /// The key, and each word that it can be with the name of that word's field.
    fn fields_named(&mut self, kind: KindId, key: &Formula) -> Checked<(Expr, Vec<(Word, Name)>)> {
        let (Typed { expr, holds }, place) = (self.plain(key, None)?, key.place);
        let words = match holds {
            Type::Word(words) if !words.is_open && !words.is_list => self.guarded(&words, place),
            other => {
                let what = format!("{} is {}", self.written(place), self.described(&other));
                return Err(self.mistake(place, what, "give a word that is the name of a field"));
            }
        };
        self.spend(place, 20 * words.iter().len())?;
        let name = |word: &Word| Name { key: name_of(word.text()), place };
        if let Some(word) =
            words.iter().find(|it| self.program.field_of(kind, &name(it).key).is_none())
        {
            let (written, kind) = (self.written(place), &self.program[kind].name);
            let what = format!("{written} can be {word}, and a {kind} has no such field");
            return Err(self.mistake(
                place,
                what,
                format!("test `{written} <> {}` first", name(word).key),
            ));
        }
        Ok((expr, words.iter().map(|word| (word.clone(), name(word))).collect()))
    }

    pub(super) fn chosen_field(
        &mut self,
        thing: Expr,
        kind: KindId,
        key: &Formula,
        place: Place,
    ) -> Checked<Typed> {
        let (key, fields) = self.fields_named(kind, key)?;
        if key.throws || thing.throws {
            let way_out = "give what they choose a name, in a step above";
            return Err(self.mistake(place, "dice cannot be thrown here", way_out));
        }
        let thing = Typed { expr: thing, holds: Type::Thing(kind) };
        let read = all(fields
            .iter()
            .map(|(word, name)| Ok((word, self.part(thing.clone(), name, place)?))))?;
        let chosen = read.into_iter().reduce(|(_, rest), (word, field)| {
            let parts = [key.clone(), Expr::constant(word.clone(), place)];
            let is_it = Expr::new(Op::Compare(Relation::Equal), parts, place);
            let holds = rest.holds.or(&field.holds);
            (word, Typed::new(Op::If, [is_it, field.expr, rest.expr], place, holds))
        });
        chosen.map(|(_, field)| field).ok_or(Noted)
    }

    /// The steps that set such a field, if that is what the target is. The value is worked out
    /// first, and then each word has a branch of its own.
    pub(super) fn setting_chosen_field(
        &mut self,
        step: &Step,
        (target, change, value): (&Formula, Option<Arithmetic>, &Formula),
    ) -> Checked<Option<[Step; 2]>> {
        let Node::Index(thing, keys) = &target.node else { return Ok(None) };
        let is_no_thing = |name: Name| !self.holds_a_thing(&name.key) && name.key != "this";
        let ([key], false) = (&keys[..], thing.as_name().is_some_and(is_no_thing)) else {
            return Ok(None);
        };
        let Type::Thing(kind) = self.formula(thing, None)?.holds else { return Ok(None) };
        self.formula(target, None)?;
        let at = |node| Formula { node, place: target.place };
        let amount = Formula { node: Node::Name("the change".into()), place: value.place };
        let set = |target, change, value: &Formula, label| {
            Step::new(Action::Set { target, change, value: value.clone() }, step.place, label)
        };
        let branches = self.fields_named(kind, key)?.1.into_iter().map(|(word, name)| {
            let is_it =
                Node::Compare(Relation::Equal, [key.clone(), at(Node::Quoted(word))].into());
            let field = at(Node::Field(thing.clone(), name));
            (at(is_it), vec![set(field, change, &amount, None)])
        });
        let branches = Step::new(Action::If(branches.collect(), Vec::new()), step.place, None);
        Ok(Some([set(amount.clone(), None, value, step.label.clone()), branches]))
    }
}
