//! Lists of things.

use super::{Checked, Checker, Typed};
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Expr, KindId, Op, Type, name_of};
use crate::rulebook::syntax::{Formula, Name, Node};

impl Checker<'_> {
    pub(super) fn one_of(
        &mut self,
        list: &Formula,
        weight: Option<&Formula>,
        place: Place,
    ) -> Checked<Typed> {
        let (list, item) = self.list(list, None)?;
        let weight = weight.map(|weight| {
            let weight = self.of_each(&item, None, |checker| checker.whole(weight, "a weight"))?;
            self.without_dice(&weight).map(|()| weight)
        });
        let parts: Vec<Expr> = [list].into_iter().chain(weight.transpose()?).collect();
        Ok(Typed::new(Op::OneOf(self.scope.label.clone()), parts, place, item))
    }

    pub(super) fn first_of(&mut self, list: &Formula, place: Place) -> Checked<Typed> {
        let (list, item) = self.list(list, None)?;
        let holds = if let Type::Word(_) = item { item.or(&Type::None) } else { item };
        Ok(Typed::new(Op::Nth(0), [list], place, holds))
    }

    pub(super) fn all_of(&mut self, list: &Formula) -> Checked<Typed> {
        let (expr, item) = self.list(list, None)?;
        if !matches!(item, Type::Thing(_)) {
            let way_out = "put it straight before the things, as in `(all of unit.models).hurt`";
            return Err(self.mistake(list.place, "`all of` is for a list of things", way_out));
        }
        Ok(Typed { expr: with_those_out(expr), holds: Type::List(item.into()) })
    }

    pub(super) fn every(&mut self, kind: &Name, with_out: bool, place: Place) -> Checked<Typed> {
        let kind = self.kind(kind)?;
        self.program[kind].is_listed_when_out |= with_out;
        let all = Expr::new(Op::All(kind), [], place);
        let mut expr = if with_out { all } else { self.in_play(all, kind)? };
        // A part is out of play with its whole.
        let mut whole = Expr::new(Op::Item(0), [], place);
        for part in Vec::from_iter(self.program.wholes_of(kind).filter(|_| !with_out)) {
            whole = self.read_field(whole, part.link, place)?.expr;
            expr = self.unless_out(expr, whole.clone(), part.whole)?;
        }
        Ok(Typed { expr, holds: Type::List(Type::Thing(kind).into()) })
    }

    /// A list, less the things that are out.
    pub(super) fn in_play(&mut self, list: Expr, kind: KindId) -> Checked<Expr> {
        let item = Expr::new(Op::Item(0), [], list.place);
        self.unless_out(list, item, kind)
    }

    fn unless_out(&mut self, list: Expr, thing: Expr, kind: KindId) -> Checked<Expr> {
        let (Some(out), place) = (self.program[kind].out, list.place) else { return Ok(list) };
        let mut is_out = self.read_field(thing.clone(), out, place)?.expr;
        if self.program.spares {
            let is_not_spared =
                Expr::new(Op::Not, [Expr::new(Op::IsSpared, [thing], place)], place);
            is_out = Expr::new(Op::And, [is_out, is_not_spared], place);
        }
        Ok(Expr::new(Op::Where, [list, Expr::new(Op::Not, [is_out], place)], place))
    }

    /// Checks a formula that is worked out for each item of a list.
    fn of_each<T>(
        &mut self,
        item: &Type,
        called: Option<&str>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let own = match item {
            Type::Thing(kind) => Some(self.program[*kind].name.clone()),
            Type::Word(words) => {
                words.rows_of.map(|it| name_of(self.program[it].corner.word.text()))
            }
            _ => None,
        };
        // A book may have its own use for such a name.
        let is_free = |name: &String| matches!(item, Type::Thing(_)) || !self.is_value(name);
        let it = Some("it".into())
            .filter(|it: &String| !self.is_value(it) || !self.scope.items.is_empty());
        let names =
            called.map(String::from).into_iter().chain(own.filter(is_free)).chain(it).collect();
        self.scope.items.push((item.clone(), names));
        let checked = check(self);
        self.scope.items.pop();
        checked
    }

    /// In `every unit where unit.fired`, an input called `unit` would be tested for them all.
    fn warn_if_the_rules_own(&mut self, item: &Type, each: &Expr) {
        let Type::Thing(kind) = item else { return };
        let name = &self.program[*kind].name;
        let Some((own, _)) = self.scope.local(name) else { return };
        if each.any(&mut |op| matches!(op, Op::Slot(slot) if *slot == own))
            && !each.any(&mut |op| matches!(op, Op::Item(_)))
            && self.program.warnings.iter().all(|warning| warning.place != each.place)
        {
            let what =
                format!("here {name} is the rule's own, so this is the same for all in the list");
            let way_out = format!("for a field of each, leave out `{name}.`");
            self.program.warnings.push(Mistake::new(each.place, what, way_out));
        }
    }

    /// `LIST where F` or `LIST by F`.
    pub(super) fn narrowed(&mut self, formula: &Formula, called: Option<&str>) -> Checked<Typed> {
        let (Node::Where(parts) | Node::By(parts)) = &formula.node else {
            return self.formula(formula, None);
        };
        let (list, item) = self.list(&parts[0], called)?;
        let (op, each) = self.of_each(&item, called, |checker| match formula.node {
            Node::Where(_) => (Op::Where, checker.test(&parts[1])),
            _ => (Op::By, checker.number(&parts[1]).map(|key| key.expr)),
        });
        let each = each?;
        self.warn_if_the_rules_own(&item, &each);
        if let (Op::Where, Type::Thing(kind), true) = (&op, &item, is_in_play(&list)) {
            self.warn_if_only_those_out(*kind, &each, formula.place);
        }
        Ok(Typed::new(op, [list, each], formula.place, Type::List(item.into())))
    }
}

/// Whether a list is made by [`Checker::in_play`], whose test stands just where its list does.
fn is_in_play(list: &Expr) -> bool {
    matches!(list.op, Op::Where) && list.parts[1].place == list.parts[0].place
}

/// Undoes [`Checker::in_play`].
pub(super) fn with_those_out(mut list: Expr) -> Expr {
    match list.op {
        Op::Where if is_in_play(&list) => with_those_out(list.parts.remove(0)),
        Op::Flatten | Op::Map => {
            let parts: Vec<Expr> = list.parts.into_iter().map(with_those_out).collect();
            Expr { parts, ..list }
        }
        _ => list,
    }
}
