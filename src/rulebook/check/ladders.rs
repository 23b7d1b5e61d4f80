//! A choice of words as a ladder, in the order written: `state += 1`, and `state >= shaken`.

use std::rc::Rc;

use super::{Checked, Checker, Typed};
use crate::rulebook::program::{Arithmetic, Expr, Op, Origin, Type, Word};
use crate::rulebook::syntax::Formula;

/// The words of a field, in order.
pub struct Ladder(Rc<[Word]>);

impl Ladder {
    fn rung(&self, word: Expr) -> Expr {
        let place = word.place;
        Expr::new(Op::Rung(self.0.clone()), [word], place)
    }
}

impl Checker<'_> {
    /// Only a field that is declared with its words has them in an order that was meant.
    pub(super) fn ladder(&self, read: &Typed) -> Option<Ladder> {
        let (Op::Field(field), Type::Word(words)) = (&read.expr.op, &read.holds) else {
            return None;
        };
        let is_a_choice = matches!(self.program[*field].origin, Origin::Start(_))
            && !(words.is_list || words.is_open || words.as_numbers().is_some())
            && words.iter().len() > 1
            && words.iter().all(|word| !word.is_none());
        is_a_choice.then(|| Ladder(words.iter().cloned().collect()))
    }

    /// The places of a field's word, and of another that it may have.
    pub(super) fn rungs(
        &mut self,
        ladder: &Ladder,
        field: Typed,
        other: &Formula,
    ) -> Checked<[Expr; 2]> {
        let other = self.fitting(other, &field.holds, self.written(field.expr.place))?;
        Ok([ladder.rung(field.expr), ladder.rung(other)])
    }

    /// The word that is so many on from a field's, or so many back.
    pub(super) fn climbed(
        &mut self,
        ladder: Ladder,
        field: Expr,
        by: Arithmetic,
        steps: &Formula,
    ) -> Checked<Expr> {
        self.without_dice(&field)?;
        let place = steps.place;
        let parts = [ladder.rung(field), self.whole(steps, "a number of steps")?];
        Ok(Expr::new(Op::AtRung(ladder.0), [Expr::new(Op::Arithmetic(by), parts, place)], place))
    }
}
