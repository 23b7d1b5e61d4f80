//! `ask`: a choice that a player makes in the middle of a rule.

use super::{Checked, Checker, Typed};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Expr, Op, Piece, Question, Type, Value};
use crate::rulebook::syntax;

impl Checker<'_> {
    pub(super) fn question(&mut self, asked: &syntax::Question, place: Place) -> Checked<Typed> {
        let side = asked.side.as_ref().map(|side| self.side_of(side));
        let (text, options) = (self.label(&asked.text, true), self.options(asked, place));
        let (side, text, (options, holds)) = (side.transpose()?, text?, options?);
        if !matches!(holds, Type::Whole | Type::Flag | Type::Word(_) | Type::Thing(_)) {
            let way_out = "offer all whole numbers, all words, or all things of one kind";
            return Err(self.mistake(place, "a player cannot choose among these", way_out));
        }
        let mut parts = vec![options, side.unwrap_or(Expr::constant(Value::None, place))];
        parts.extend(Piece::formulas(&text).cloned());
        let is_for_several = asked.is_for_several;
        let question = Question { text, holds: holds.clone(), is_for_several };
        let holds = if is_for_several { Type::List(holds.into()) } else { holds };
        Ok(Typed::new(Op::Ask(question.into()), parts, place, holds))
    }

    /// A list, and what each in it is.
    fn options(&mut self, asked: &syntax::Question, place: Place) -> Checked<(Expr, Type)> {
        let Some(written) = &asked.options else {
            let both = Value::from_iter([true.into(), false.into()]);
            return Ok((Expr::constant(both, place), Type::Flag));
        };
        if written
            .as_name()
            .is_some_and(|it| ["measure", "number"].contains(&&*it.key) && !self.is_value(&it.key))
        {
            let way_out = "write `from 0 to 48`, and have a distance rounded up";
            return Err(self.mistake(
                written.place,
                "a player chooses among whole numbers",
                way_out,
            ));
        }
        let ((list, item), place) = (self.list(written, None)?, written.place);
        if asked.is_for_several && item.is_number() {
            return Err(self.mistake(
                place,
                "several numbers cannot be chosen",
                "ask for each in a loop",
            ));
        }
        if !asked.or_none || asked.is_for_several {
            return Ok((list, item));
        }
        if item.is_number() {
            return Err(self.mistake(place, "none is not a number", "leave out `or none`"));
        }
        let none = Expr::constant(Value::from_iter([Value::None]), place);
        let lists = Expr::new(Op::List, [list, none], place);
        Ok((Expr::new(Op::Flatten, [lists], place), item.or(&Type::None)))
    }
}
