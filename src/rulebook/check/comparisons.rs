//! `=`, `<` and `in`.

use super::{Checked, Checker, Typed, all};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{
    Arithmetic, Expr, Field, Handful, Kind, KindId, Op, Origin, Relation, Type, Word, Words,
};
use crate::rulebook::syntax::{Formula, Node};

impl Checker<'_> {
    pub(super) fn compare(
        &mut self,
        relation: Relation,
        parts: &[Formula; 2],
        place: Place,
    ) -> Checked<Typed> {
        let is_ordered = !matches!(relation, Relation::Equal | Relation::Unequal);
        // A bare word takes its meaning from the other side, which must then be checked first.
        let is_turned = !is_ordered && self.may_be_word(&parts[0]) && !self.may_be_word(&parts[1]);
        let (first, second) =
            if is_turned { (&parts[1], &parts[0]) } else { (&parts[0], &parts[1]) };
        let first = self.compared(first, None, place);
        if first.is_err() && self.may_be_word(second) {
            return first;
        }
        if let (Ok(field), true) = (&first, is_ordered)
            && !matches!(second.node, Node::Number(_))
            && let Some(ladder) = self.ladder(field)
        {
            let rungs = self.rungs(&ladder, field.clone(), second)?;
            return Ok(Typed::new(Op::Compare(relation), rungs, place, Type::Flag));
        }
        let words = first.as_ref().ok().and_then(words_of).filter(|_| !is_ordered);
        let second = self.compared(second, words.as_ref(), place);
        let (first, second) = (first?, second?);
        if is_ordered
            && matches!(first.holds, Type::Word(_))
            && let Some(ladder) = self.ladder(&second)
        {
            let [field, other] = self.rungs(&ladder, second, &parts[0])?;
            return Ok(Typed::new(Op::Compare(relation), [other, field], place, Type::Flag));
        }
        self.in_one_unit(&first.expr, &second.expr)?;
        self.in_one_unit(&second.expr, &first.expr)?;
        let mut pair = match is_ordered {
            true => {
                let (first, second) = (self.as_number(first), self.as_number(second));
                [first?.expr, second?.expr]
            }
            false => self.alike(first, second, false)?,
        };
        if is_turned {
            pair.reverse();
        }
        Ok(Typed::new(Op::Compare(relation), pair, place, Type::Flag))
    }

    pub(super) fn among(
        &mut self,
        value: &Formula,
        among: &[Formula],
        place: Place,
    ) -> Checked<Typed> {
        if let ([list], true) = (among, self.may_be_word(value))
            && !self.may_be_word(list)
        {
            let list = self.plain(list, None)?;
            let (op, words) = (self.membership(&list), words_of(&list).map(|it| self.listed(&it)));
            let value = self.compared(value, words.as_ref(), place)?;
            if let (Some(words), Op::In { ignores_values: true }) = (&words, &op) {
                self.warn_of_unspaced_values(words, &value.expr);
            }
            let [list, value] = self.alike(list, value, true)?;
            return Ok(Typed::new(op, [value, list], place, Type::Flag));
        }
        let value = self.compared(value, None, place)?;
        let (words, mut op) = (words_of(&value), Op::In { ignores_values: false });
        let pairs = all(among.iter().map(|part| {
            let part = self.plain(part, words.as_ref())?;
            if among.len() == 1 && part.expr.as_constant().is_none() {
                op = self.membership(&part);
            }
            self.alike(part, value.clone(), true)
        }))?;
        // Words that read as numbers are compared as numbers with all of these, or with none.
        let is_same = |pair: &[Expr]| {
            std::mem::discriminant(&pair[1].op) == std::mem::discriminant(&pairs[0][1].op)
        };
        if pairs.is_empty() || !pairs.iter().all(|pair| is_same(pair)) {
            let way_out = "list all numbers or all words: `score in (5, 6)`";
            return Err(self.mistake(place, "these are not all of one sort", way_out));
        }
        let parts =
            [pairs[0][1].clone()].into_iter().chain(pairs.into_iter().map(|[part, _]| part));
        Ok(Typed::new(op, parts.collect::<Vec<_>>(), place, Type::Flag))
    }

    fn membership(&self, list: &Typed) -> Op {
        Op::In { ignores_values: words_of(list).is_some_and(|words| self.has_values(&words)) }
    }

    /// `d100 <= 30%` would never be true, since 30% is 0.3.
    fn in_one_unit(&mut self, dice: &Expr, chance: &Expr) -> Checked<()> {
        let is_dice = |it: &Expr| match it.op {
            Op::Slot(slot) => {
                self.scope.path.get(slot).is_some_and(|it| matches!(it.holds, Type::Throw(..)))
            }
            _ => it.is_throw(),
        };
        if !(has_term(dice, &is_dice) && has_term(chance, &|it| self.is_percentage(it))) {
            return Ok(());
        }
        let (dice, written) = (self.written(dice.place), self.written(chance.place));
        let written = if chance.parts.len() > 1 { format!("({written})") } else { written.into() };
        let what = format!("{written} is a part of 1, and {dice} is a whole number");
        Err(self.mistake(chance.place, what, format!("for a d100, write {written} * 100")))
    }

    fn is_percentage(&self, value: &Expr) -> bool {
        match value.op {
            Op::Constant(_) => self.written(value.place).ends_with('%'),
            Op::LookUp { is_percentage, .. } => is_percentage,
            Op::Field(field) => {
                match (&self.program[field], &self.program[self.program[field].kind]) {
                    (
                        &Field { origin: Origin::Column { column, .. }, .. },
                        &Kind { types: Some((chart, _)), .. },
                    ) => self.column(chart, column).are_percentages,
                    _ => false,
                }
            }
            _ => false,
        }
    }

    pub(super) fn may_be_word(&self, formula: &Formula) -> bool {
        match &formula.node {
            Node::Name(name) => !self.is_value(name),
            Node::Quoted(_) | Node::Number(_) => true,
            _ => false,
        }
    }

    /// One side of a comparison, which must not be a bucket of dice taken for its total.
    fn compared(
        &mut self,
        formula: &Formula,
        words: Option<&Words>,
        whole: Place,
    ) -> Checked<Typed> {
        let Typed { expr, holds } = self.formula(formula, words)?;
        let mut dice = &expr;
        while let Op::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) = dice.op {
            dice = &dice.parts[0];
        }
        let varies = matches!(dice.op, Op::Throw(..)) && dice.parts[0].as_constant().is_none();
        if matches!(holds, Type::Throw(Handful::Many | Handful::Varying, None)) || varies {
            let (whole, dice) = (self.written(whole), self.written(dice.place));
            return Err(self.mistake(
                formula.place,
                "this could test each die, or their total",
                format!(
                    "write count({whole}) for how many dice pass, or total({dice}) for their sum"
                ),
            ));
        }
        Ok(Typed { expr, holds: self.as_one_value(holds, formula.place)? })
    }

    /// Makes two values fit to be tested for equality. With `lists`, the first may hold many.
    fn alike(&mut self, one: Typed, two: Typed, lists: bool) -> Checked<[Expr; 2]> {
        let holds = one.holds.item().filter(|_| lists).unwrap_or_else(|| one.holds.clone());
        let is_list = holds != one.holds;
        let named = |side: Typed| Expr::new(Op::NameOf, [side.expr.clone()], side.expr.place);
        let none = Words::only(Word::none());
        match (&holds, &two.holds) {
            (Type::Word(these), Type::Word(_) | Type::None) => {
                let those = if let Type::Word(those) = &two.holds { those } else { &none };
                let (these, those) =
                    (if lists { self.listed(these) } else { these.clone() }, those);
                self.can_meet((&these, one.expr.place), (those, two.expr.place));
            }
            (Type::None, Type::Word(words)) => {
                self.can_meet((&none, one.expr.place), (words, two.expr.place));
            }
            (Type::Card(_, these), Type::Word(those))
            | (Type::Word(those), Type::Card(_, these)) => {
                self.can_meet((these, one.expr.place), (those, two.expr.place));
            }
            (Type::Thing(kind) | Type::Card(kind, _), Type::Thing(same) | Type::Card(same, _))
                if kind == same => {}
            (Type::Card(..), Type::None) | (Type::None, Type::Card(..)) => {}
            (Type::Thing(_) | Type::None, Type::None) | (Type::None, Type::Thing(_)) => {}
            (Type::Thing(KindId::SIDE), Type::Word(_)) if !is_list => {
                return Ok([named(one), two.expr]);
            }
            (Type::Word(_), Type::Thing(KindId::SIDE)) => return Ok([one.expr, named(two)]),
            (Type::Flag, Type::Word(_)) | (Type::Word(_), Type::Flag) => {
                return Err(self.misfit(two.expr.place, &two.holds, &holds));
            }
            (ours, _) if is_list && ours.is_number() => {
                return Ok([one.expr, self.as_number(two)?.expr]);
            }
            (ours, theirs) if !is_list && (ours.is_number() || theirs.is_number()) => {
                if let (Type::Word(words), None, Some(number)) =
                    (ours, words_of(&one).and_then(|it| it.as_numbers()), two.expr.as_constant())
                    && !matches!(one.expr.op, Op::Clock(_))
                {
                    let number = Words::only(Word::new(&number.number().to_string()));
                    self.can_meet((words, one.expr.place), (&number, two.expr.place));
                }
                let (one, two) = (self.as_number(one), self.as_number(two));
                return Ok([one?.expr, two?.expr]);
            }
            _ => return Err(self.misfit(two.expr.place, &two.holds, &holds)),
        }
        Ok([one.expr, two.expr])
    }

    /// The check goes on regardless, since in a loop more words may yet turn up.
    fn can_meet(&mut self, one: (&Words, Place), two: (&Words, Place)) {
        if one.0.is_open || two.0.is_open || one.0.iter().any(|word| two.0.can_be(word)) {
            return;
        }
        let is_turned = one.0.iter().len() == 1 && two.0.iter().len() > 1;
        let ((words, varying), (strangers, place)) =
            if is_turned { (two, one) } else { (one, two) };
        let stranger = strangers.iter().next().cloned().unwrap_or_else(Word::none);
        let what = format!("{} is never {}", self.written(varying), self.written(place));
        if self.tree.doubtful.is_empty() || words.iter().len() > 1 {
            self.mistake(place, what, self.choices(&stranger, words));
        }
    }
}

/// Whether a value is such a one, or a sum with such a one in it.
fn has_term(value: &Expr, is_such: &dyn Fn(&Expr) -> bool) -> bool {
    match value.op {
        Op::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => {
            value.parts.iter().any(|part| has_term(part, is_such))
        }
        _ => is_such(value),
    }
}

fn words_of(typed: &Typed) -> Option<Words> {
    match typed.holds.item().as_ref().unwrap_or(&typed.holds) {
        Type::Word(words) | Type::Card(_, words) => Some(words.clone()),
        _ => None,
    }
}
