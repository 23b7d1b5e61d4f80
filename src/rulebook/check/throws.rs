//! Dice, as a formula names them.

use std::rc::Rc;

use super::{Checked, Checker, Typed};
use crate::base::text::join;
use crate::dice::notation::Roll;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Dice, Expr, Handful, Op, Shape, Type, Words};
use crate::rulebook::syntax::{Bag, Formula, Name};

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
}
