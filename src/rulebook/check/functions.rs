//! `if`, `min`, `count` and the rest.

use std::cmp::Ordering;

use super::formulas::as_a_list;
use super::{Checked, Checker, Noted, Typed, all};
use crate::rulebook::mistake::{Place, suggest};
use crate::rulebook::program::{
    Arithmetic, Expr, Handful, Number, Op, Rounding, Type, Value, Words,
};
use crate::rulebook::syntax::{Formula, Name, Node};

/// Each function, with the fewest and the most parts that it takes, and how it is written.
const FUNCTIONS: [(&str, usize, usize, &str); 19] = [
    ("if", 3, usize::MAX, "if(TEST, A, B), or if(TEST, A, TEST, B, C)"),
    ("min", 1, usize::MAX, "min(A, B)"),
    ("max", 1, usize::MAX, "max(A, B)"),
    ("sum", 1, usize::MAX, "sum(attackers.strength)"),
    ("abs", 1, 1, "abs(A)"),
    ("mod", 2, 2, "mod(A, B)"),
    ("round", 1, 2, "round(A)"),
    ("roundup", 1, 2, "roundup(A)"),
    ("rounddown", 1, 2, "rounddown(A)"),
    ("count", 1, 1, "count(3d6 >= 4)"),
    ("total", 1, 1, "total(5d6)"),
    ("highest", 1, 2, "highest(throw) or highest(throw, 2)"),
    ("lowest", 1, 2, "lowest(throw) or lowest(throw, 2)"),
    ("reroll", 1, 2, "reroll(5d6 < 4), or reroll(5d6 < 4, 2) for at most two dice"),
    ("change", 2, 3, "change(throw = focus, hit), or change(throw = 1, 6, 2) for at most two dice"),
    ("pairs", 1, 1, "pairs(ours > theirs)"),
    ("unique", 1, 1, "unique(firer.weapons.type)"),
    ("distance", 2, 2, "distance(army, town)"),
    ("reveal", 1, 1, "reveal(army.orders)"),
];

pub fn is_a_function(name: &str) -> bool {
    FUNCTIONS.iter().any(|(function, ..)| *function == name)
}

impl Checker<'_> {
    pub(super) fn function(
        &mut self,
        name: &Name,
        parts: &[Formula],
        words: Option<&Words>,
        place: Place,
    ) -> Checked<Typed> {
        let Some((_, fewest, most, form)) = FUNCTIONS.iter().find(|(it, ..)| *it == name.key)
        else {
            return match self.inline_rule(name) {
                Some(_) => self.inline_call(name, parts, None, place),
                None => Err(self.no_such_function(name)),
            };
        };
        let lacks_a_last_way = name.key == "if" && parts.len().is_multiple_of(2);
        if !(*fewest..=*most).contains(&parts.len()) || lacks_a_last_way {
            let amount = if parts.len() > *most { "many" } else { "few" };
            let what = format!("{} has too {amount} parts", name.key);
            return Err(self.mistake(place, what, format!("write it like {form}")));
        }
        match name.key.as_str() {
            "if" if let [test, yes, rest @ ..] = parts
                && rest.len() > 1 =>
            {
                let node = Node::Function(name.clone(), rest.into());
                let no = Formula { node, place: (rest[0].place.start..place.end).into() };
                self.either(&[test.clone(), yes.clone(), no], words, place)
            }
            "if" => self.either(parts, words, place),
            "min" => self.over(Op::Extreme(Ordering::Less), parts, place),
            "max" => self.over(Op::Extreme(Ordering::Greater), parts, place),
            "total" if parts.len() == 1 && self.worded_dice(&parts[0]).is_some() => {
                self.total_of_worded_dice(&parts[0], place)
            }
            "sum" | "total" => self.over(Op::Sum, parts, place),
            "abs" => {
                self.number(&parts[0]).map(|it| Typed::new(Op::Abs, [it.expr], place, it.holds))
            }
            "mod" => self.arithmetic(Arithmetic::Modulo, &parts[0], &parts[1], place),
            "round" => self.round(Rounding::Nearest, parts, place),
            "roundup" => self.round(Rounding::Up, parts, place),
            "rounddown" => self.round(Rounding::Down, parts, place),
            "highest" => self.ranked(Ordering::Greater, parts, place),
            "lowest" => self.ranked(Ordering::Less, parts, place),
            "reroll" => self.reroll(parts, place),
            "change" => self.turned(parts, place),
            "unique" => {
                let (list, item) = self.list(&parts[0], None)?;
                Ok(Typed::new(Op::Unique, [list], place, Type::List(item.into())))
            }
            "reveal" => {
                let Typed { expr, holds } = self.plain(&parts[0], words)?;
                Ok(Typed::new(Op::Reveal, [expr], place, holds))
            }
            "distance" => self.distance(parts, place),
            "pairs" => self.pairs(&parts[0], place),
            _ => self.count(&parts[0], place),
        }
    }

    fn no_such_function(&mut self, name: &Name) -> Noted {
        let (key, written) = (name.key.as_str(), self.written(name.place));
        let way_out = match key {
            _ if self.chart_called(key).is_some() => {
                format!("a chart is read with square brackets: {written}[…]")
            }
            _ if self.is_value(key) => format!("to multiply, write {written} * (…)"),
            "floor" | "int" | "trunc" => "write rounddown".into(),
            "ceil" | "ceiling" => "write roundup".into(),
            "and" | "or" => format!("put it between the tests: A {key} B"),
            "countif" => "write count(3d6 >= 4), or count(every unit where hits > 0)".into(),
            "vlookup" | "lookup" | "index" => "write CHART[ROW, COLUMN]".into(),
            "roll" | "random" | "rand" | "randbetween" | "dice" => {
                "write the dice alone: 2d6".into()
            }
            _ => suggest(key, FUNCTIONS.map(|(name, ..)| name)).unwrap_or_default(),
        };
        self.mistake(name.place, format!("there is no function called {written}"), way_out)
    }

    fn either(&mut self, parts: &[Formula], words: Option<&Words>, place: Place) -> Checked<Typed> {
        if let (Some(yes), Some(no)) = (self.worded_dice(&parts[1]), self.worded_dice(&parts[2]))
            && yes.max(no) > Handful::One
        {
            return self.either_pool(parts, place);
        }
        let test = self.test(&parts[0]).map(|test| self.settled_before(test, &parts[1..]));
        let yes = self.provided((&parts[0], &test), true, |it| it.branch(&parts[1], words));
        let no = self.provided((&parts[0], &test), false, |it| it.branch(&parts[2], words));
        let (test, mut yes, mut no) = (test?, yes?, no?);
        if yes.holds.item().or(no.holds.item()).is_some() {
            (yes, no) = (as_a_list(yes), as_a_list(no));
        }
        let holds = yes.holds.or(&no.holds);
        Ok(Typed::new(Op::If, [test, yes.expr, no.expr], place, holds))
    }

    /// Where none would not do, `if(spot <> none, spot, hull)` is not none.
    fn branch(&mut self, formula: &Formula, expected: Option<&Words>) -> Checked<Typed> {
        let mut typed = self.plain(formula, expected)?;
        if let (Type::Word(words), Some(expected)) = (&mut typed.holds, expected) {
            let left = self.guarded(words, formula.place);
            *words = words.without(|word| !left.can_be(word) && !expected.can_be(word));
        }
        Ok(typed)
    }

    /// Of numbers, or of lists of them.
    fn over(&mut self, op: Op, parts: &[Formula], place: Place) -> Checked<Typed> {
        if let ([dice], Op::Extreme(end)) = (parts, &op)
            && self.are_dice(dice)
        {
            let function = if end.is_lt() { "lowest" } else { "highest" };
            let way_out = format!("write {function}({})", self.written(dice.place));
            return Err(self.mistake(place, "this would be the total of the dice", way_out));
        }
        let is_alone = parts.len() == 1;
        let parts = all(parts.iter().map(|part| {
            let each = if is_alone { self.read_for_each_die(part) } else { None };
            let typed = each.unwrap_or_else(|| self.plain(part, None))?;
            match typed.holds.item() {
                Some(item) if item.is_number() => Ok(Typed { holds: item, ..typed }),
                Some(Type::Thing(_)) => {
                    let way_out = format!("name a field: ({}).FIELD", self.written(part.place));
                    Err(self.mistake(part.place, "these are things, and not numbers", way_out))
                }
                Some(item) => Err(self.misfit(part.place, &item, &Type::Whole)),
                None => self.as_number(typed),
            }
        }))?;
        let holds = Type::number(parts.iter().all(|part| part.holds != Type::Measure));
        Ok(Typed::new(
            op,
            parts.into_iter().map(|part| part.expr).collect::<Vec<_>>(),
            place,
            holds,
        ))
    }

    /// Faces that are not numbers, like a jam, add nothing.
    fn total_of_worded_dice(&mut self, dice: &Formula, place: Place) -> Checked<Typed> {
        let Typed { expr, holds } = self.each_face(dice)?;
        let faces =
            if let Some(Type::Word(words)) = holds.item() { words } else { Words::default() };
        let numbers = faces.without(|face| Number::read(face.text()).is_none());
        let Some(holds) = numbers.as_numbers().filter(|_| numbers.iter().len() > 0) else {
            return Err(self.mistake(place, "these dice have no numbers", "`count` their faces"));
        };
        let formula = |op, parts: Vec<Expr>| Expr::new(op, parts, place);
        let (face, wanted) =
            (formula(Op::Item(0), vec![]), numbers.iter().cloned().map(Value::from));
        let among = vec![face.clone(), Expr::constant(wanted.collect::<Value>(), place)];
        let numbered =
            formula(Op::Where, vec![expr, formula(Op::In { ignores_values: false }, among)]);
        let each = formula(Op::Map, vec![numbered, formula(Op::AsNumber, vec![face])]);
        Ok(Typed::new(Op::Sum, [each], place, holds))
    }

    fn round(&mut self, way: Rounding, parts: &[Formula], place: Place) -> Checked<Typed> {
        let number = self.number(&parts[0]);
        let places = parts.get(1).map(|places| self.whole(places, "a number of places"));
        let (number, places) = (number?, places.unwrap_or(Ok(Expr::constant(0i64, place)))?);
        let is_whole =
            number.holds == Type::Whole || places.as_constant().is_some_and(|it| it.index() == 0);
        Ok(Typed::new(Op::Round(way), [number.expr, places], place, Type::number(is_whole)))
    }

    fn count(&mut self, part: &Formula, place: Place) -> Checked<Typed> {
        if let Some(name) = part.as_name().filter(|name| !self.is_list(&name.key))
            && let Some(deck) = self.deck_called(&name.key)
        {
            return Ok(Typed::new(Op::CardsLeft(deck), [], place, Type::Whole));
        }
        if let Some(dice) = self.dice_in(part) {
            self.warn_if_meant_for_more_dice(part, dice);
            return self.count_of(dice, part, place);
        }
        if let Node::Compare(..) | Node::In(..) = part.node {
            self.formula(part, None)?;
            let way_out = "count bare dice, as in count(3d6 >= 4), or a list, as in \
                           count(every unit where hits > 0)";
            return Err(self.mistake(part.place, "there are no dice here to count", way_out));
        }
        Ok(Typed::new(Op::Length, [self.list(part, None)?.0], place, Type::Whole))
    }
}
