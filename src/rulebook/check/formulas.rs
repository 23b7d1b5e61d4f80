//! Formulas: sums and tests.

use super::scope::Share;
use super::{Checked, Checker, Typed, all};
use crate::rulebook::limits;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Arithmetic, Expr, Number, Op, Type, Word, Words};
use crate::rulebook::syntax::{Formula, Name, Node};

impl Checker<'_> {
    /// `words` are those that would make sense here, and so need no quotes.
    pub(super) fn formula(&mut self, formula: &Formula, words: Option<&Words>) -> Checked<Typed> {
        self.spend(formula.place, 10)?;
        self.depth += 1;
        let typed = (self.depth <= limits::DEPTH).then(|| self.node(formula, words));
        self.depth -= 1;
        match typed.transpose()? {
            Some(typed) if typed.expr.depth <= limits::DEPTH => Ok(typed),
            _ => {
                let what = "this needs too many other formulas, one within another";
                Err(self.mistake(formula.place, what, "work some of it out in a rule's steps"))
            }
        }
    }

    fn node(&mut self, formula: &Formula, words: Option<&Words>) -> Checked<Typed> {
        let place = formula.place;
        if let Some(literal) = self.face(formula).or_else(|| self.literal(formula, words)) {
            return Ok(literal);
        }
        match &formula.node {
            Node::Number(number) => Ok(number_at(*number, place)),
            Node::Quoted(word) => Ok(word_at(word, words, place)),
            Node::Name(key) => self.name(&Name { key: key.clone(), place }, words),
            Node::Dice { count, die } => self.throw(count.as_deref(), die, place),
            Node::Field(of, name) => self.field_of(of, name, place),
            Node::Index(of, keys) => self.index(of, keys, place),
            Node::Function(name, parts) => self.function(name, parts, words, place),
            Node::Negative(size) => {
                let nought = Formula { node: Node::Number(Number::ZERO), place };
                self.arithmetic(Arithmetic::Subtract, &nought, size, place)
            }
            Node::Arithmetic(sign, parts) => self.arithmetic(*sign, &parts[0], &parts[1], place),
            Node::Compare(relation, parts) => self.compare(*relation, parts, place),
            Node::In(value, among) => self.among(value, among, place),
            Node::Not(test) => Ok(Typed::new(Op::Not, [self.test(test)?], place, Type::Flag)),
            Node::And(parts) => self.joined(Op::And, parts, place),
            Node::Or(parts) => self.joined(Op::Or, parts, place),
            Node::Every { kind, with_out } => self.every(kind, *with_out, place),
            Node::Where(_) | Node::By(_) | Node::As(..) => self.narrowed(formula, None),
            _ => self.rarer_node(formula, words),
        }
    }

    /// Kept apart so that fields which are worked out from one another need little stack.
    #[inline(never)]
    fn rarer_node(&mut self, formula: &Formula, words: Option<&Words>) -> Checked<Typed> {
        let place = formula.place;
        match &formula.node {
            Node::OneOf(list, weight) => self.one_of(list, weight.as_deref(), place),
            Node::FirstOf(list) => self.first_of(list, place),
            Node::BestOf(parts) => self.best_of(parts, place),
            Node::List(items) => self.written_out(items, words, place),
            Node::Text(pieces, written) => Ok(self.text_with_values(pieces, written, words, place)),
            Node::Range(ends) => {
                let ends = all(ends.iter().map(|end| self.whole(end, "the end of a range")))?;
                Ok(Typed::new(Op::Range, ends, place, Type::List(Type::Whole.into())))
            }
            Node::AllOf(list) => self.all_of(list),
            Node::Ask(question) => self.question(question, place),
            Node::AsList(things) => self.plain(things, None).map(as_a_list),
            Node::StartOf(field) => self.start_of(field),
            Node::Draw(deck) => self.draw(deck, place),
            _ => self.node(formula, words),
        }
    }

    /// A word that is written like a number or like dice: `2`, `D2`.
    fn literal(&self, formula: &Formula, words: Option<&Words>) -> Option<Typed> {
        let is_literal = matches!(formula.node, Node::Number(_) | Node::Dice { count: None, .. });
        let word = words.filter(|_| is_literal)?.get(&Word::new(self.written(formula.place)))?;
        Some(word_at(word, words, formula.place))
    }

    fn joined(&mut self, op: Op, parts: &[Formula; 2], place: Place) -> Checked<Typed> {
        let left = self.test(&parts[0]).map(|test| self.settled_before(test, &parts[1..]));
        let right =
            self.provided((&parts[0], &left), matches!(op, Op::And), |it| it.test(&parts[1]));
        Ok(Typed::new(op, [left?, right?], place, Type::Flag))
    }

    pub(super) fn arithmetic(
        &mut self,
        sign: Arithmetic,
        left: &Formula,
        right: &Formula,
        place: Place,
    ) -> Checked<Typed> {
        if sign == Arithmetic::Add && self.worded_dice(left).and(self.worded_dice(right)).is_some()
        {
            return self.pool(&[left, right], place);
        }
        let left = match self.as_share(Share::Part, |checker| checker.plain(left, None)) {
            Ok(Typed { expr, holds })
                if let Some(item @ Type::Thing(_)) = holds.item()
                    && matches!(sign, Arithmetic::Add | Arithmetic::Subtract) =>
            {
                let expr = self.with_things(expr, &item, Some(sign), right)?;
                return Ok(Typed { expr, holds: Type::List(item.into()) });
            }
            left => left.and_then(|left| self.as_number(left)),
        };
        let share = if sign == Arithmetic::Subtract { Share::TakenAway } else { Share::Part };
        let right = self.as_share(share, |checker| checker.number(right));
        self.of_numbers(sign, left?, right?, place)
    }

    pub(super) fn as_share<T>(&mut self, share: Share, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.share;
        self.scope.share = share.max(outer);
        let checked = check(self);
        self.scope.share = outer;
        checked
    }

    fn of_numbers(
        &mut self,
        sign: Arithmetic,
        left: Typed,
        right: Typed,
        place: Place,
    ) -> Checked<Typed> {
        let constant = |typed: &Typed| typed.expr.as_constant().map(|value| value.number());
        let divides = matches!(sign, Arithmetic::Divide | Arithmetic::Modulo);
        if divides && constant(&right) == Some(Number::ZERO) {
            return Err(self.mistake(place, "this divides by nothing", "divide by another number"));
        }
        if let Some(number) =
            constant(&left).zip(constant(&right)).and_then(|(a, b)| sign.apply(a, b))
        {
            return Ok(number_at(number, place));
        }
        for (cell, times) in [(&left, &right), (&right, &left)] {
            if sign == Arithmetic::Multiply
                && self.has_dice_in_cells(&cell.expr)
                && constant(times).is_none()
            {
                let (cell, times) = (self.written(cell.expr.place), self.written(times.expr.place));
                return Err(self.mistake(
                    place,
                    format!("{cell} can be dice, which would be thrown once for them all"),
                    format!("write `repeat {times} times`, and under it add {cell} each time"),
                ));
            }
        }
        let is_whole_divisor = || {
            let inverse = constant(&right).and_then(|right| Number::ONE.divided_by(right));
            inverse.and_then(Number::whole).is_some()
        };
        let is_whole = left.holds == Type::Whole
            && if sign == Arithmetic::Divide {
                is_whole_divisor()
            } else {
                right.holds == Type::Whole
            };
        Ok(Typed::new(Op::Arithmetic(sign), [left.expr, right.expr], place, Type::number(is_whole)))
    }
}

pub fn as_a_list(things: Typed) -> Typed {
    match things.holds {
        Type::Thing(_) => {
            let place = things.expr.place;
            Typed::new(Op::List, [things.expr], place, Type::List(things.holds.into()))
        }
        _ => things,
    }
}

fn number_at(number: Number, place: Place) -> Typed {
    Typed { expr: Expr::constant(number, place), holds: Type::of_number(number) }
}

/// It is spelt as the words that are expected spell it, and is a row if they are.
pub fn word_at(word: &Word, expected: Option<&Words>, place: Place) -> Typed {
    let known = expected.and_then(|words| Some((words.get(word)?, words.rows_of)));
    let (word, rows_of) = known.unwrap_or((word, None));
    let mut words = Words::only(word.clone());
    words.rows_of = rows_of;
    Typed { expr: Expr::constant(word.clone(), place), holds: Type::Word(words) }
}
