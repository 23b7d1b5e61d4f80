//! Dice with words that are thrown together: `2 red + 3 black`.

use std::rc::Rc;

use super::{Checked, Checker, Typed, all};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Arithmetic, Dice, Expr, Handful, Number, Op, Shape, Type};
use crate::rulebook::syntax::{Formula, Node};

impl Checker<'_> {
    /// How many dice with words a formula is, if it is such dice.
    pub(super) fn worded_dice(&self, formula: &Formula) -> Option<Handful> {
        let is_a_die = |name: &str| {
            self.dice.iter().any(|(die, it)| *die == name && matches!(it.shape, Shape::Worded(..)))
        };
        let both = |one, two| Some(self.worded_dice(one)?.max(self.worded_dice(two)?));
        match &formula.node {
            Node::Dice { count, die } => {
                let is_one =
                    count.as_ref().is_none_or(|it| matches!(it.node, Node::Number(Number::ONE)));
                is_a_die(&die.key).then_some(if is_one { Handful::One } else { Handful::Varying })
            }
            Node::Name(name) => match self.scope.local(name).map(|(_, local)| &local.holds) {
                Some(Type::Throw(handful, Some(_))) => Some(*handful),
                _ => (is_a_die(name) && !self.is_value(name)).then_some(Handful::One),
            },
            Node::Arithmetic(Arithmetic::Add, parts) => {
                both(&parts[0], &parts[1]).map(|_| Handful::Varying)
            }
            Node::Function(name, parts) => match (&*name.key, &parts[..]) {
                // One die or another is a word.
                ("if", [_, yes, no]) => both(yes, no).filter(|handful| *handful > Handful::One),
                ("reroll" | "change", [test, ..]) => self.worded_dice_in(test),
                _ => match self.dice_given_by(formula)? {
                    Type::Throw(handful, Some(_)) => Some(*handful),
                    _ => None,
                },
            },
            _ => None,
        }
    }

    fn worded_dice_in(&self, test: &Formula) -> Option<Handful> {
        match &test.node {
            Node::Compare(_, parts) | Node::And(parts) | Node::Or(parts) => {
                parts.iter().find_map(|part| self.worded_dice_in(part))
            }
            Node::Where(parts) => self.worded_dice(&parts[0]),
            Node::In(value, _) | Node::Not(value) => self.worded_dice_in(value),
            _ => self.worded_dice(test),
        }
    }

    pub(super) fn pool(&mut self, parts: &[&Formula], place: Place) -> Checked<Typed> {
        let parts = all(parts.iter().map(|dice| self.every_face(dice)))?;
        let holds = parts
            .iter()
            .fold(Type::Throw(Handful::Varying, Some(Default::default())), |all, it| {
                all.or(&it.holds)
            });
        let parts = Vec::from_iter(parts.into_iter().map(|part| part.expr));
        Ok(Typed::new(Op::Pool(self.pooled_die(place)?), parts, place, holds))
    }

    /// `if(TEST, 2 red, 2 white)`.
    pub(super) fn either_pool(&mut self, parts: &[Formula], place: Place) -> Checked<Typed> {
        if let Some(call) = parts[1..].iter().find(|it| self.has_a_call(it)) {
            let way_out = "write `if` and `else` on lines of their own";
            return Err(self.mistake(call.place, "a rule cannot be run here", way_out));
        }
        let test = self.test(&parts[0]);
        let mut pool = self.pool(&[&parts[1], &parts[2]], place)?;
        pool.expr.parts.insert(0, test?);
        let either = Expr::new(Op::If, pool.expr.parts, place);
        Ok(Typed::new(pool.expr.op, [either], place, pool.holds))
    }

    /// There is one for the whole book, so that any two pools can be put together.
    fn pooled_die(&mut self, place: Place) -> Checked<Rc<Dice>> {
        let worded = self.dice.iter().filter(|(_, it)| matches!(it.shape, Shape::Worded(..)));
        let new = || Dice::pool(worded.map(|(_, dice)| dice.clone()).collect()).into();
        let pool = self.pooled_die.get_or_init(new).clone();
        if pool.faces().is_none() {
            let way_out = "a book that pools its dice may have 128 words on them in all";
            return Err(self.mistake(place, "there are too many faces to pool", way_out));
        }
        Ok(pool)
    }
}
