//! Lists of things.

use std::slice;

use super::scoring::Scoring;
use super::{Checked, Checker, Typed, all};
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Expr, FieldId, KindId, Op, Relation, Type, Value, Words, name_of};
use crate::rulebook::syntax::{Formula, Listed, Name, Node};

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

    pub(super) fn best_of(&mut self, [list, score]: &[Formula; 2], place: Place) -> Checked<Typed> {
        if let Node::By(_) = list.node {
            let way_out =
                "add what settles a tie to the score; or take the `first of` a sorted list";
            return Err(self.mistake(place, "`best of` goes by one score", way_out));
        }
        let (called, (list, item)) = (name_after_as(list), self.list(list, None)?);
        let holds = if let Type::Word(_) = item { item.or(&Type::None) } else { item.clone() };
        if self.needs_a_loop(score) {
            let scoring = Scoring { list, item: &item, called, score, is_a_test: false };
            return Ok(Typed { expr: self.best_by_a_rule(scoring, place)?, holds });
        }
        let score = self.of_each(&item, called, |checker| checker.number(score))?.expr;
        self.warn_if_the_same_for_all(&item, &score);
        Ok(Typed::new(Op::Best, [list, score], place, holds))
    }

    /// `(A, B if TEST, C)`.
    pub(super) fn written_out(
        &mut self,
        listed: &[Listed],
        words: Option<&Words>,
        place: Place,
    ) -> Checked<Typed> {
        let items = all(listed.iter().map(|Listed { item, test }| {
            let Some(written) = test else { return Ok((self.plain(item, words)?, None)) };
            let test = self.test(written).map(|it| self.settled_before(it, slice::from_ref(item)));
            let item = self.provided((written, &test), true, |it| it.plain(item, words));
            Ok((item?, Some(test?)))
        }))?;
        let holds = items.iter().fold(items[0].0.holds.clone(), |all, (it, _)| all.or(&it.holds));
        if holds == Type::Mixed || holds.item().is_some() {
            let way_out = "list all numbers, all words, or all things of one kind";
            return Err(self.mistake(place, "these are not all of one sort", way_out));
        }
        let list = |items| Expr::new(Op::List, items, place);
        let expr = if items.iter().all(|(_, test)| test.is_none()) {
            list(items.into_iter().map(|(item, _)| item.expr).collect())
        } else {
            let lists = items.into_iter().map(|(item, test)| match test {
                Some(test) => Expr::new(Op::If, [test, list(vec![item.expr]), list(vec![])], place),
                None => list(vec![item.expr]),
            });
            Expr::new(Op::Flatten, [list(lists.collect::<Vec<_>>())], place)
        };
        Ok(Typed { expr, holds: Type::List(holds.into()) })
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
        let (mut whole, mut may_lack) = (Expr::new(Op::Item(0), [], place), false);
        for part in Vec::from_iter(self.program.wholes_of(kind).filter(|_| !with_out)) {
            let link = self.read_field(whole.clone(), part.link, place)?.expr;
            whole = if may_lack { unless_none(whole, link, Value::None) } else { link };
            may_lack |= part.may_be_alone;
            expr = self.unless_out(expr, whole.clone(), part.whole, may_lack)?;
        }
        Ok(Typed { expr, holds: Type::List(Type::Thing(kind).into()) })
    }

    /// A list, less the things that are out.
    pub(super) fn in_play(&mut self, list: Expr, kind: KindId) -> Checked<Expr> {
        let item = Expr::new(Op::Item(0), [], list.place);
        self.unless_out(list, item, kind, false)
    }

    fn unless_out(
        &mut self,
        list: Expr,
        thing: Expr,
        kind: KindId,
        may_be_none: bool,
    ) -> Checked<Expr> {
        let (Some(out), place) = (self.program[kind].out, list.place) else { return Ok(list) };
        let mut is_out = self.read_field(thing.clone(), out, place)?.expr;
        if self.program.spares {
            let is_not_spared =
                Expr::new(Op::Not, [Expr::new(Op::IsSpared, [thing.clone()], place)], place);
            is_out = Expr::new(Op::And, [is_out, is_not_spared], place);
        }
        if may_be_none {
            is_out = unless_none(thing, is_out, false.into());
        }
        Ok(Expr::new(Op::Where, [list, Expr::new(Op::Not, [is_out], place)], place))
    }

    /// Checks a formula that is worked out for each item of a list.
    pub(super) fn of_each<T>(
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
            .filter(|it: &String| !self.is_value(it) || !self.scope.items.is_empty())
            // Once `as` has named this item, `it` is left to the list further out.
            .filter(|_| called.is_none() || self.scope.items.is_empty());
        let names =
            called.map(String::from).into_iter().chain(own.filter(is_free)).chain(it).collect();
        self.scope.items.push((item.clone(), names));
        let checked = check(self);
        self.scope.items.pop();
        checked
    }

    /// A name that is meant for each item may be taken for something else: an input called `unit`,
    /// or the `side` of each thing in an inner list.
    fn warn_if_the_same_for_all(&mut self, item: &Type, each: &Expr) {
        let Type::Thing(kind) = item else { return };
        let (program, name) = (&self.program, &self.program[*kind].name);
        if reads_item(each, 0) || program.warnings.iter().any(|it| it.place == each.place) {
            return;
        }
        let own = self.scope.local(name).map(|(slot, _)| slot);
        let (taken_for, way_out) =
            if each.any(&mut |op| matches!(op, Op::Slot(it) if Some(*it) == own)) {
                ("the rule's own", format!("for a field of each, leave out `{name}.`"))
            } else if reads_inner_field(each, &|field| program[field].name == *name) {
                (
                    "a field of each in the inner list",
                    format!("give the outer one a name: `every {name} as outer where …`"),
                )
            } else {
                return;
            };
        let what = format!("here {name} is {taken_for}, so this is the same for all in the list");
        self.program.warnings.push(Mistake::new(each.place, what, way_out));
    }

    /// `LIST where F` or `LIST by F`.
    pub(super) fn narrowed(&mut self, formula: &Formula, called: Option<&str>) -> Checked<Typed> {
        let parts = match &formula.node {
            Node::Where(parts) | Node::By(parts) => parts,
            Node::As(list, _) => {
                let (expr, item) = self.list(list, called)?;
                return Ok(Typed { expr, holds: Type::List(item.into()) });
            }
            _ => return self.formula(formula, None),
        };
        let called = name_after_as(formula).or(called);
        let (list, item) = self.list(&parts[0], called)?;
        if self.needs_a_loop(&parts[1]) {
            let is_a_test = matches!(formula.node, Node::Where(_));
            let scoring = Scoring { list, item: &item, called, score: &parts[1], is_a_test };
            let op = if is_a_test { Op::Where } else { Op::By };
            let place = (formula.place.start..parts[1].place.end).into();
            let expr = self.narrowed_by_a_rule(op, scoring, place)?;
            return Ok(Typed { expr, holds: Type::List(item.into()) });
        }
        let (op, each) = self.of_each(&item, called, |checker| match formula.node {
            Node::Where(_) => (Op::Where, checker.test(&parts[1])),
            _ => (Op::By, checker.number(&parts[1]).map(|key| key.expr)),
        });
        let each = each?;
        if let (Op::By, [_, later], true) = (&list.op, &list.parts[..], each.throws)
            && later.throws
            && later.place.start > each.place.start
        {
            let way_out = "to throw again for ties, write `best of LIST by d6`";
            return Err(self.mistake(
                later.place,
                "only one of these keys can throw dice",
                way_out,
            ));
        }
        self.warn_if_the_same_for_all(&item, &each);
        if let (Op::Where, Type::Thing(kind), true) = (&op, &item, is_in_play(&list)) {
            self.warn_if_only_those_out(*kind, &each, formula.place);
        }
        Ok(Typed::new(op, [list, each], formula.place, Type::List(item.into())))
    }
}

fn name_after_as(list: &Formula) -> Option<&str> {
    match &list.node {
        Node::As(_, name) => Some(&name.key),
        Node::Where(parts) | Node::By(parts) => name_after_as(&parts[0]),
        _ => None,
    }
}

/// Something that is read of a thing; or if that is none, another value.
fn unless_none(thing: Expr, read: Expr, otherwise: Value) -> Expr {
    let place = read.place;
    let is_none =
        Expr::new(Op::Compare(Relation::Equal), [thing, Expr::constant(Value::None, place)], place);
    Expr::new(Op::If, [is_none, Expr::constant(otherwise, place), read], place)
}

/// Whether a formula reads the item of the list that is so many further out.
fn reads_item(formula: &Expr, out: usize) -> bool {
    let is_for_items = formula.op.goes_through_a_list() || matches!(formula.op, Op::OneOf(_));
    let mut parts = formula.parts.iter().enumerate();
    matches!(formula.op, Op::Item(it) if it == out)
        || parts.any(|(at, part)| reads_item(part, out + usize::from(at == 1 && is_for_items)))
}

fn reads_inner_field(formula: &Expr, is_it: &impl Fn(FieldId) -> bool) -> bool {
    matches!(formula.op, Op::Field(field) if is_it(field) && matches!(formula.parts[0].op, Op::Item(0)))
        || formula.parts.iter().any(|part| reads_inner_field(part, is_it))
}

/// Whether a list is made by [`Checker::in_play`], whose test stands just where its list does.
pub(super) fn is_in_play(list: &Expr) -> bool {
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
