//! A `where`, `by` or `best of` that runs a rule for each item: `best of every side by rank(d20, wip)`.
//!
//! Only a step can run a rule, so a loop before the step pairs each item with its score.

use std::cmp::Ordering;

use super::{Checked, Checker};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{
    Action, Address, Expr, Instruction, Op, Piece, Relation, Slot, Type,
};
use crate::rulebook::syntax::Formula;

/// A list, what each in it is and is called, and what is worked out for each.
pub struct Scoring<'a> {
    pub list: Expr,
    pub item: &'a Type,
    pub called: Option<&'a str>,
    pub score: &'a Formula,
    pub is_a_test: bool,
}

impl Checker<'_> {
    pub(super) fn needs_a_loop(&self, score: &Formula) -> bool {
        self.has_a_call(score) && !self.scope.is_within_a_list() && self.scope.faces.is_empty()
    }

    /// `op` is `Where` or `By`.
    pub(super) fn narrowed_by_a_rule(
        &mut self,
        op: Op,
        scoring: Scoring,
        place: Place,
    ) -> Checked<Expr> {
        let pairs =
            self.before_the_step(place, |checker| checker.pair_with_scores(scoring, place))?;
        Ok(items_of(Expr::new(op, [read(pairs, place), of_pair(1, place)], place)))
    }

    pub(super) fn best_by_a_rule(&mut self, scoring: Scoring, place: Place) -> Checked<Expr> {
        let [left, passes] =
            ["left in", "passes of"].map(|it| self.scope.hidden_slot(it, place.start));
        let formula = |op, parts: Vec<Expr>| Expr::new(op, parts, place);
        self.before_the_step(place, |checker| {
            checker.set_quietly(left, scoring.list.clone());
            checker.set_quietly(passes, Expr::constant(0i64, place));
            let count = formula(Op::Length, vec![read(left, place)]);
            let is_open =
                formula(Op::Compare(Relation::More), vec![count, Expr::constant(1i64, place)]);
            let top = checker.scope.add(Action::Unless(is_open, 0), place);
            checker.scope.add(Action::Pass(passes), place);
            let pairs =
                checker.pair_with_scores(Scoring { list: read(left, place), ..scoring }, place)?;
            let scores = formula(Op::Map, vec![read(pairs, place), of_pair(1, place)]);
            let best = formula(Op::Extreme(Ordering::Greater), vec![scores]);
            let is_best = formula(Op::Compare(Relation::Equal), vec![of_pair(1, place), best]);
            checker
                .set_quietly(left, items_of(formula(Op::Where, vec![read(pairs, place), is_best])));
            if checker.throws_since(top) {
                checker.scope.add(Action::Again(top), place);
            }
            checker.scope.land(top);
            Ok(formula(Op::Nth(0), vec![read(left, place)]))
        })
    }

    /// Gives the slot that has the pairs.
    fn pair_with_scores(&mut self, scoring: Scoring, place: Place) -> Checked<Slot> {
        let Scoring { list, item, called, score, is_a_test } = scoring;
        let [waiting, one, pairs] = ["waiting in", "one of", "pairs of"]
            .map(|it| self.scope.hidden_slot(it, score.place.start));
        let listed = |items: Vec<Expr>| Expr::new(Op::List, items, place);
        self.set_quietly(waiting, list);
        self.set_quietly(pairs, listed(Vec::new()));
        let top = self.scope.add(Action::Take { list: waiting, item: one, done: 0 }, place);
        self.scope.item_slots.push(one);
        let score = self.of_each(item, called, |checker| match is_a_test {
            true => checker.test(score),
            false => checker.number(score).map(|number| number.expr),
        });
        self.scope.item_slots.pop();
        let more = listed(vec![listed(vec![read(one, place), score?])]);
        self.set_quietly(
            pairs,
            Expr::new(Op::Flatten, [listed(vec![read(pairs, place), more])], place),
        );
        self.say_whose_dice(top, Piece::Value(read(one, place), item.clone()));
        self.scope.add(Action::Again(top), place);
        self.scope.land(top);
        Ok(pairs)
    }

    fn say_whose_dice(&mut self, start: Address, whose: Piece) {
        let throws = |step: &&mut Instruction| step.action.formulas().iter().any(|it| it.throws);
        for step in self.scope.code[start..].iter_mut().filter(throws) {
            step.label.get_or_insert_with(|| vec![whose.clone()]);
        }
    }

    fn set_quietly(&mut self, slot: Slot, value: Expr) {
        let place = value.place;
        self.scope.add(Action::Set { slot, value, shown: None }, place);
    }

    /// Whether the instructions from an address on can throw dice, or run a rule that can.
    fn throws_since(&self, start: Address) -> bool {
        let own = &self.scope.code[start..];
        let called = own.iter().flat_map(|step| match &step.action {
            Action::Call(call) => Vec::from_iter(self.program.reached_from(call.routine)),
            _ => Vec::new(),
        });
        let mut steps = own.iter().chain(called.flat_map(|rule| &self.program[rule].code));
        steps.any(|step| step.action.formulas().iter().any(|formula| formula.throws))
    }
}

fn read(slot: Slot, place: Place) -> Expr {
    Expr::new(Op::Slot(slot), [], place)
}

fn of_pair(at: usize, place: Place) -> Expr {
    Expr::new(Op::Nth(at), [Expr::new(Op::Item(0), [], place)], place)
}

fn items_of(pairs: Expr) -> Expr {
    let place = pairs.place;
    Expr::new(Op::Map, [pairs, of_pair(0, place)], place)
}
