//! Lists that are always empty and debts that are never owed, since they are of things that are out.

use super::Checker;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Expr, FieldId, KindId, Op, Origin};

impl Checker<'_> {
    /// `test` narrows a list of the things of a kind that are in play.
    pub(super) fn warn_if_only_those_out(&mut self, kind: KindId, test: &Expr, place: Place) {
        let Some(out) = self.program[kind].out else { return };
        let Origin::Worked(when) = &self.program[out].origin else { return };
        let is_known = self.program.warnings.iter().any(|warning| warning.place == place);
        if !is_known && means_out(test, out, when) {
            let name = &self.program[kind].name;
            let what =
                format!("this list is always empty, since a {name} that passes its test is out");
            let way_out = format!("`all {name}` and `all of LIST` have those that are out too");
            self.program.warnings.push(Mistake::new(place, what, way_out));
        }
    }

    /// `test` is that of a rule which the thing itself comes to owe.
    pub(super) fn warn_if_owed_when_out(&mut self, kind: KindId, test: &Expr) {
        let Some(out) = self.program[kind].out else { return };
        if self.program[out].worked().is_some_and(|when| means_out(test, out, when)) {
            let what =
                format!("this is never owed, since the {} is then out", self.program[kind].name);
            let way_out = "write `do` in place of `owe`, to have it run by itself; or have its side owe it, \
                 as in `owe RULE(side) when …`";
            self.program.warnings.push(Mistake::new(test.place, what, way_out));
        }
    }
}

/// Whether an item that passes a test is sure to be out, which it is `when` that formula holds.
fn means_out(test: &Expr, out: FieldId, when: &Expr) -> bool {
    match test.op {
        _ if is_a_case_of(test, when) => true,
        Op::And => test.parts.iter().any(|part| means_out(part, out, when)),
        Op::Or => test.parts.iter().all(|part| means_out(part, out, when)),
        Op::Field(field) if field == out => matches!(test.parts[0].op, Op::Item(0) | Op::This),
        _ => false,
    }
}

fn is_a_case_of(test: &Expr, when: &Expr) -> bool {
    match when.op {
        Op::Or => when.parts.iter().any(|case| is_a_case_of(test, case)),
        _ => says_the_same(test, when),
    }
}

/// Whether one formula says of an item just what another says of `this`.
fn says_the_same(of_item: &Expr, of_this: &Expr) -> bool {
    let is_alike = match (&of_item.op, &of_this.op) {
        (Op::Item(0) | Op::This, Op::This) | (Op::Not, Op::Not) | (Op::And, Op::And) => true,
        (Op::Field(one), Op::Field(other)) => one == other,
        (Op::Constant(one), Op::Constant(other)) => one == other,
        (Op::Compare(one), Op::Compare(other)) => one == other,
        (Op::Arithmetic(one), Op::Arithmetic(other)) => one == other,
        _ => false,
    };
    is_alike
        && of_item.parts.len() == of_this.parts.len()
        && of_item.parts.iter().zip(&of_this.parts).all(|(one, other)| says_the_same(one, other))
}
