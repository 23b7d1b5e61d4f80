//! `ask`: a choice that a player makes in the middle of a rule.

use super::{Checked, Checker, Typed, all};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Expr, Op, Piece, Question, Type, Value};
use crate::rulebook::syntax::{self, Formula, Options};

impl Checker<'_> {
    pub(super) fn question(&mut self, asked: &syntax::Question, place: Place) -> Checked<Typed> {
        let side = asked.side.as_ref().map(|side| self.side_of(side));
        let (text, options) = (self.label(&asked.text), self.options(&asked.options, place));
        let (side, text, (options, holds)) = (side.transpose()?, text?, options?);
        if !matches!(holds, Type::Whole | Type::Flag | Type::Word(_) | Type::Thing(_)) {
            let way_out = "offer all whole numbers, all words, or all things of one kind";
            return Err(self.mistake(place, "a player cannot choose among these", way_out));
        }
        let mut parts = vec![options, side.unwrap_or(Expr::constant(Value::None, place))];
        parts.extend(Piece::formulas(&text).cloned());
        let question = Question { text, holds: holds.clone() };
        Ok(Typed::new(Op::Ask(question.into()), parts, place, holds))
    }

    /// A list, and what each in it is.
    fn options(&mut self, options: &Options, place: Place) -> Checked<(Expr, Type)> {
        Ok(match options {
            Options::YesOrNo => {
                (Expr::constant(Value::from_iter([true.into(), false.into()]), place), Type::Flag)
            }
            Options::Range(ends) => {
                let ends = all(ends.iter().map(|end| self.whole(end, "the end of a range")))?;
                (Expr::new(Op::Range, ends, place), Type::Whole)
            }
            Options::Listed(options) => {
                let options = all(options.iter().map(|option| self.plain(option, None)))?;
                let holds =
                    options.iter().fold(options[0].holds.clone(), |all, it| all.or(&it.holds));
                let options = Vec::from_iter(options.into_iter().map(|option| option.expr));
                (Expr::new(Op::List, options, place), holds)
            }
            Options::List { list, or_none } => self.options_in(list, *or_none)?,
        })
    }

    fn options_in(&mut self, written: &Formula, or_none: bool) -> Checked<(Expr, Type)> {
        let ((list, item), place) = (self.list(written, None)?, written.place);
        if !or_none {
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
