//! Steps that change a field.

use super::lists::with_those_out;
use super::{Checked, Checker, Noted, Typed};
use crate::rulebook::program::{
    Action, Arithmetic, Change, ChartId, Expr, Op, Origin, Target, Type, Value,
};
use crate::rulebook::syntax::{Formula, Node};

/// The one row that a step changes, of a number for each.
type Row = (ChartId, Expr);

impl Checker<'_> {
    pub(super) fn change(
        &mut self,
        target: &Formula,
        by: Option<Arithmetic>,
        value: &Formula,
    ) -> Checked<Action> {
        let checked = self
            .formula(target, None)
            .and_then(|read| Ok((self.target(target, read.expr.clone())?, read)));
        let Ok(((changed, row), Typed { expr: mut old, holds })) = checked else {
            // With nothing to fit, a bare word there would be taken for a mistake of its own.
            if value.as_name().is_none() {
                self.formula(value, None)?;
            }
            return Err(Noted);
        };
        let what = self.written(target.place);
        let is_a_number = matches!(value.node, Node::Number(_)) || !self.may_be_word(value);
        let ladder =
            self.ladder(&Typed { expr: old.clone(), holds: holds.clone() }).filter(|_| is_a_number);
        let (by, value) = match (&holds, by) {
            (_, Some(by)) if let Some(ladder) = ladder => {
                (None, self.climbed(ladder, old, by, value)?)
            }
            _ if matches!(old.op, Op::KeywordValue { .. }) => {
                self.without_dice(&old.parts[0])?;
                old.parts[1] = self.once(old.parts[1].clone());
                (None, self.with_value(old, by, value)?)
            }
            (Type::Word(words), Some(by)) if words.is_list => {
                self.without_dice(&old)?;
                (None, self.with_keyword(old, words, by, value)?)
            }
            (Type::List(item), _) if item.is_number() => {
                self.without_dice(&old)?;
                (None, self.with_numbers(old, by, value)?)
            }
            (Type::List(item), _) => {
                self.without_dice(&old)?;
                (None, self.with_things(with_those_out(old), item, by, value)?)
            }
            (Type::Whole | Type::Measure, _) | (_, None) => {
                (by, self.fitting(value, &holds, what)?)
            }
            _ => {
                let what = format!("{what} is {}, and cannot be added to", self.described(&holds));
                let way_out = match holds {
                    Type::Word(_) => {
                        "write = and its new value; or declare it as a `list of` words"
                    }
                    _ => "write = and its new value",
                };
                return Err(self.mistake(target.place, what, way_out));
            }
        };
        Ok(Action::Change(Change { target: changed, row, by, value }.into()))
    }

    /// A formula that may be read twice, though its dice are thrown once.
    fn once(&mut self, value: Expr) -> Expr {
        if !value.throws {
            return value;
        }
        let (slot, place) = (self.scope.hidden_slot("thrown", 0), value.place);
        self.scope.add(Action::Set { slot, value, shown: None }, place);
        Expr::new(Op::Slot(slot), [], place)
    }

    /// What `reset` gives a field.
    pub(super) fn start_of(&mut self, field: &Formula) -> Checked<Typed> {
        let Typed { expr, holds } = self.formula(field, None)?;
        if let Op::Field(id) = with_those_out(expr).op
            && let Origin::Start(start) = &self.program[id].origin
            && let Some(start) = start.as_constant()
        {
            return Ok(Typed { expr: Expr::constant(start.clone(), field.place), holds });
        }
        let what = format!("{} does not always start the same", self.written(field.place));
        Err(self.mistake(field.place, what, "give it its value with =, under `each`"))
    }

    /// A list of things with a thing, a list or `none` added to it, taken from it, or in its place.
    pub(super) fn with_things(
        &mut self,
        old: Expr,
        item: &Type,
        by: Option<Arithmetic>,
        value: &Formula,
    ) -> Checked<Expr> {
        let Typed { expr, holds } = self.plain(value, None)?;
        let formula = |op, parts: Vec<Expr>| Expr::new(op, parts, value.place);
        if by == Some(Arithmetic::Subtract) {
            // It is read again for each in the list, where neither dice nor an outer item can be.
            self.check_is_plain_to_read(&expr)?;
        }
        let each = || formula(Op::Item(0), vec![]);
        let among = |list| formula(Op::In { ignores_values: false }, vec![each(), list]);
        let without =
            |list, others| formula(Op::Where, vec![list, formula(Op::Not, vec![among(others)])]);
        let given = match holds.item() {
            Some(each) if each == *item => expr,
            None if holds == *item || holds == Type::None => {
                without(formula(Op::List, vec![expr]), Expr::constant(Value::None, value.place))
            }
            _ => {
                let what = format!("each in this list must be {}", self.described(item));
                return Err(self.mistake(value.place, what, "give one, a list of them, or `none`"));
            }
        };
        let lists = match by {
            Some(Arithmetic::Add) => vec![old, given],
            Some(_) => vec![without(old, given)],
            None => vec![given],
        };
        Ok(formula(Op::Unique, vec![formula(Op::Flatten, vec![formula(Op::List, lists)])]))
    }

    /// A list of numbers with the faces of some dice, a list or one number added to it or in its place.
    fn with_numbers(
        &mut self,
        old: Expr,
        by: Option<Arithmetic>,
        value: &Formula,
    ) -> Checked<Expr> {
        let Typed { expr, holds } =
            if self.are_dice(value) { self.each_face(value)? } else { self.plain(value, None)? };
        let formula = |op, parts: Vec<Expr>| Expr::new(op, parts, value.place);
        let given = match holds.item() {
            _ if by == Some(Arithmetic::Subtract) => {
                let way_out = "set it to those that stay, with `where`";
                return Err(self.mistake(
                    value.place,
                    "a number cannot be taken from a list",
                    way_out,
                ));
            }
            Some(Type::Whole) => expr,
            None if holds == Type::Whole => formula(Op::List, vec![expr]),
            None if holds == Type::None => formula(Op::List, vec![]),
            _ => return Err(self.misfit(value.place, &holds, &Type::Whole)),
        };
        Ok(match by {
            Some(_) => formula(Op::Flatten, vec![formula(Op::List, vec![old, given])]),
            None => given,
        })
    }

    fn check_is_plain_to_read(&mut self, things: &Expr) -> Checked<()> {
        if things.throws || !self.scope.items.is_empty() {
            let way_out = "give it a name in a step of its own, outside any `where`";
            return Err(self.mistake(
                things.place,
                "this cannot be taken from a list here",
                way_out,
            ));
        }
        Ok(())
    }

    /// `expr` is how the target would be read.
    fn target(&mut self, target: &Formula, mut expr: Expr) -> Checked<(Target, Option<Row>)> {
        let mut row = None;
        if matches!(expr.op, Op::Where) {
            expr = with_those_out(expr);
        }
        let is_keyword = matches!(expr.op, Op::KeywordValue { .. });
        if let Op::Row(chart) = expr.op {
            row = expr.parts.pop().map(|row| (chart, row));
        }
        if is_keyword || row.is_some() {
            expr = expr.parts.remove(0);
        }
        let way_out = match expr.op {
            Op::Slot(slot) if row.is_some() => return Ok((Target::Slot(slot), row)),
            Op::Field(field)
                if is_keyword
                    && !matches!(&self.program[field].holds, Type::Word(it) if it.is_list) =>
            {
                "declare that field as a `list of` words"
            }
            Op::Field(field) if self.program[field].can_be_set() => {
                self.scope.label = self.program[field].name.as_str().into();
                return Ok((Target::Field(expr.parts.remove(0), field), row));
            }
            Op::Field(field) => match self.program[field].origin {
                Origin::Parts { .. } => "`add` or `remove` a part, or change its count",
                Origin::Borrowed { is_derived: false, .. } => "a book may only read it",
                _ => "it is worked out from other fields: change those",
            },
            Op::Where | Op::Flatten => "`add` or `remove` a part, or change its count",
            Op::Map => {
                "only `=` can change a whole list; for any other change, take them in turn under `each NAME in LIST`"
            }
            Op::LookUp { .. } => "a chart stays as it is written; keep what changes in a field",
            _ if matches!(&target.node, Node::Field(_, name) if name.key == "out") => {
                "give its kind a line `out when TEST`, and change what that tests"
            }
            _ => "only a name of the rule's, or a thing's field, can be given a value",
        };
        let what = format!("{} cannot be changed", self.written(target.place));
        Err(self.mistake(target.place, what, way_out))
    }
}
