//! `each unit where F`, when F reads something hidden.
//!
//! A list is as secret as the most secret thing that has gone into it. So the loop goes through
//! them all, and each pass is under a test that is only as secret as that one thing's.

use super::Checker;
use crate::rulebook::program::{Action, Expr, Op, Origin, Relation, Slot};

pub struct HiddenTest {
    test: Expr,
    /// Has how it came out for each in the list, before the first pass.
    verdicts: Slot,
}

impl HiddenTest {
    /// The test of one pass. It is worked out again only so that the pass is veiled as it is.
    pub fn of(self, item: Slot, waiting: Slot) -> Expr {
        let place = self.test.place;
        let formula = |op, parts: Vec<Expr>| Expr::new(op, parts, place);
        let read = |slot| formula(Op::Slot(slot), vec![]);
        let again = formula(Op::Map, vec![formula(Op::List, vec![read(item)]), self.test]);
        let one = Expr::constant(1i64, place);
        let always =
            formula(Op::Compare(Relation::Equal), vec![formula(Op::Length, vec![again]), one]);
        let left = formula(Op::Length, vec![read(waiting)]);
        formula(Op::And, vec![always, formula(Op::FromEnd, vec![read(self.verdicts), left])])
    }
}

impl Checker<'_> {
    pub(super) fn take_off_hidden_test(
        &mut self,
        list: &mut Expr,
        depth: usize,
    ) -> Option<HiddenTest> {
        let (Op::Where, [all, test], false) = (&list.op, &list.parts[..], list.throws) else {
            return None;
        };
        if !self.reads_the_hidden(test) {
            return None;
        }
        let (all, test, place) = (all.clone(), test.clone(), list.place);
        let each = Expr::new(Op::Map, [all.clone(), test.clone()], place);
        let (verdicts, value) =
            (self.scope.hidden_slot("verdicts", depth), Expr::new(Op::Reveal, [each], place));
        self.scope.add(Action::Set { slot: verdicts, value, shown: None }, place);
        *list = all;
        Some(HiddenTest { test, verdicts })
    }

    /// A column is as hidden as the type that it comes from.
    fn reads_the_hidden(&self, test: &Expr) -> bool {
        let program = &self.program;
        program.fields_behind(test).into_iter().map(|id| &program[id]).any(|field| {
            let types =
                program[field.kind].types.filter(|_| matches!(field.origin, Origin::Column { .. }));
            field.secrecy.or(types.and_then(|(_, its_type)| program[its_type].secrecy)).is_some()
        })
    }
}
