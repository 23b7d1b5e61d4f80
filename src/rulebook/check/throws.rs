//! Dice, and the counts and ranks that read their faces.

use std::cmp::Ordering;
use std::rc::Rc;

use super::scope::Counted;
use super::{Checked, Checker, Typed};
use crate::base::text::join;
use crate::dice::notation::Roll;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Dice, Expr, Handful, Op, Shape, Type, Words};
use crate::rulebook::syntax::{Bag, Formula, Name, Node};

/// More dice than this are seldom meant as a total.
const FEW: usize = 3;

/// `die NAME: …`. One whose faces are all numbers is an ordinary die.
pub fn die(bag: &Bag) -> Dice {
    let sides = bag.words.iter().flat_map(|(word, sides)| (0..*sides).map(move |_| word));
    let numbered =
        format!("d{{{}}}", join(sides, ",")).parse::<Roll>().ok().and_then(|it| it.bare());
    Dice::new(
        numbered.map_or_else(
            || Shape::Worded(bag.name.key.clone(), bag.words.clone()),
            Shape::Numbered,
        ),
    )
}

impl Checker<'_> {
    pub(super) fn throw(
        &mut self,
        count: Option<&Formula>,
        die: &Name,
        place: Place,
    ) -> Checked<Typed> {
        let count = count.map(|count| self.whole(count, "a number of dice"));
        let named =
            self.dice.iter().find(|(name, _)| *name == die.key).map(|(_, dice)| dice.clone());
        let dice = named.map_or_else(|| self.notation(die), Ok)?;
        let (written, words) = match &dice.shape {
            Shape::Numbered(bare) => (bare.count(), None),
            Shape::Worded(_, words) => {
                (1, Some(words.iter().map(|(it, _)| it.clone()).collect::<Words>()))
            }
        };
        let count = count.transpose()?.unwrap_or_else(|| Expr::constant(i64::from(written), place));
        let kept = |count: usize| match &dice.shape {
            Shape::Numbered(bare) => bare.kept(count).len(),
            Shape::Worded(..) => count,
        };
        let handful = match count.as_constant().map(|count| kept(count.index())) {
            Some(1) => Handful::One,
            Some(..=FEW) => Handful::Few,
            Some(_) => Handful::Many,
            None if kept(usize::MAX) <= FEW => Handful::Few,
            None => Handful::Varying,
        };
        let op = Op::Throw(dice, self.scope.label.clone());
        Ok(Typed::new(op, [count], place, Type::Throw(handful, words)))
    }

    fn notation(&mut self, die: &Name) -> Checked<Rc<Dice>> {
        let way_out = "write dice like d6, 2d6, 4d6kh3 or dAv";
        match die.key.parse::<Roll>().map(|roll| roll.bare()) {
            Ok(Some(bare)) => Ok(Dice::new(Shape::Numbered(bare)).into()),
            Ok(None) => Err(self.mistake(die.place, "these are not bare dice", way_out)),
            Err(fault) => {
                let what = fault.message.lines().next().unwrap_or_default().to_owned();
                Err(self.mistake(die.place, what, way_out))
            }
        }
    }

    /// Within a count, the dice that are counted stand for one face.
    pub(super) fn face(&self, formula: &Formula) -> Option<Typed> {
        let (counted, holds) = self.scope.face.as_ref()?;
        let is_face = match (counted, &formula.node) {
            (Counted::Thrown(place), Node::Dice { .. }) => *place == formula.place,
            (Counted::Named(counted), Node::Name(name)) => counted == name,
            _ => false,
        };
        is_face.then(|| Typed::new(Op::Face, [], formula.place, holds.clone()))
    }

    /// The first dice in a test, which are those that a count of it would count.
    pub(super) fn dice_in<'f>(&self, formula: &'f Formula) -> Option<&'f Formula> {
        match &formula.node {
            Node::Dice { .. } => Some(formula),
            Node::Name(name) => match self.scope.local(name) {
                Some((_, local)) => matches!(local.holds, Type::Throw(..)).then_some(formula),
                None => self.dice.iter().any(|(die, _)| die == name).then_some(formula),
            },
            Node::Compare(_, parts)
            | Node::Arithmetic(_, parts)
            | Node::And(parts)
            | Node::Or(parts) => parts.iter().find_map(|part| self.dice_in(part)),
            Node::In(value, _) | Node::Not(value) => self.dice_in(value),
            _ => None,
        }
    }

    /// Dice whose faces are to be read, and what one face is.
    fn faces(&mut self, formula: &Formula, count: Option<&str>) -> Checked<(Expr, Type)> {
        let named = formula.as_name().and_then(|name| self.scope.local(&name.key));
        let named = named.map(|(slot, local)| (slot, local.clone()));
        let Typed { expr, holds } = match named.filter(|(_, local)| local.is_sure) {
            Some((slot, local)) => {
                self.scope.read_dice(slot, |reads| match count {
                    Some(name) => reads.counts.push(name.into()),
                    None => reads.is_ranked = true,
                });
                Typed::new(Op::Faces(slot), [], formula.place, local.holds)
            }
            None => self.formula(formula, None)?,
        };
        match holds {
            Type::Throw(_, None) => Ok((expr, Type::Whole)),
            Type::Throw(_, Some(words)) if count.is_some() => Ok((expr, Type::Word(words))),
            Type::Unknown => Err(super::Noted),
            other => {
                let what = format!("{} is {}", self.written(formula.place), self.described(&other));
                let way_out = "this needs bare dice with numbers, like `throw = 3d6`; for numbers, \
                               write max(A, B) or min(A, B)";
                Err(self.mistake(formula.place, what, way_out))
            }
        }
    }

    /// `count(throw >= 4)`, where `dice` is the part of the test that is counted.
    pub(super) fn count_of(
        &mut self,
        dice: &Formula,
        test: &Formula,
        place: Place,
    ) -> Checked<Typed> {
        let name = self.scope.label.clone();
        let outer = self.scope.face.take();
        let checked = self.faces(dice, Some(&name)).and_then(|(faces, holds)| {
            let counted =
                dice.as_name().map_or(Counted::Thrown(dice.place), |it| Counted::Named(it.key));
            self.scope.face = Some((counted, holds));
            Ok((faces, self.face_test(dice, test)?))
        });
        self.scope.face = outer;
        let (faces, mut test) = checked?;
        let mut held = Vec::new();
        self.hold(&mut test, &mut held)?;
        let parts: Vec<Expr> = [faces, test].into_iter().chain(held).collect();
        Ok(Typed::new(Op::Count(name), parts, place, Type::Whole))
    }

    fn face_test(&mut self, dice: &Formula, test: &Formula) -> Checked<Expr> {
        match self.formula(test, None)? {
            Typed { expr, holds: Type::Flag } => Ok(expr),
            _ => {
                let way_out = format!("write it like count({} >= 4)", self.written(dice.place));
                Err(self.mistake(test.place, "this does not say which faces count", way_out))
            }
        }
    }

    /// Takes out the parts of a test that are the same for every face, to be worked out once.
    fn hold(&mut self, test: &mut Expr, held: &mut Vec<Expr>) -> Checked<()> {
        if matches!(test.op, Op::Face | Op::Constant(_)) {
            return Ok(());
        }
        if !test.any(&mut |op| matches!(op, Op::Face)) {
            let stand_in = Expr::new(Op::Held(held.len()), [], test.place);
            held.push(std::mem::replace(test, stand_in));
            return Ok(());
        }
        if self.has_dice_in_cells(test)
            || matches!(
                test.op,
                Op::Where | Op::By | Op::Map | Op::Count(_) | Op::Ranked(_) | Op::Throw(..)
            )
        {
            let way_out = "name the other values first, and compare the dice with those";
            return Err(self.mistake(test.place, "this is too much to ask of each die", way_out));
        }
        test.parts.iter_mut().try_for_each(|part| self.hold(part, held))
    }

    /// `highest(throw, 2)`.
    pub(super) fn ranked(
        &mut self,
        end: Ordering,
        parts: &[Formula],
        place: Place,
    ) -> Checked<Typed> {
        let faces = self.faces(&parts[0], None);
        let rank =
            parts.get(1).map_or(Ok(Expr::constant(1i64, place)), |it| self.whole(it, "a rank"));
        Ok(Typed::new(Op::Ranked(end), [faces?.0, rank?], place, Type::Whole))
    }
}
