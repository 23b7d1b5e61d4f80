//! The functions that read dice one by one: counts, ranks, rerolls and pairs.
//!
//! Each takes a test in which the dice stand for one face, as in `count(throw >= 4)`.

use std::cmp::Ordering;

use itertools::Itertools;

use super::scope::{Counted, Share};
use super::{Checked, Checker, Noted, Typed};
use crate::base::limits;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Expr, Op, Type};
use crate::rulebook::syntax::{Formula, Node};

/// A test of each die, taken apart.
struct Tested {
    dice: Vec<Typed>,
    test: Expr,
    held: Vec<Expr>,
}

impl Tested {
    /// Its parts as the machine has them, with one more after the test.
    fn parts(self, more: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        let mut dice = self.dice.into_iter().map(|dice| dice.expr);
        let first = dice.next().into_iter().chain([self.test]);
        first.chain(dice).chain(more).chain(self.held).collect()
    }
}

fn face_of(dice: &Type) -> Type {
    if let Type::Throw(_, Some(words)) = dice { Type::Word(words.clone()) } else { Type::Whole }
}

fn counted(dice: &Formula) -> Counted {
    dice.as_name().map_or(Counted::Thrown(dice.place), |name| Counted::Named(name.key))
}

/// Whether a test reads the die that it is asked of. A test within it has a die of its own.
pub(super) fn reads_the_face(test: &Expr) -> bool {
    let has_its_own = matches!(test.op, Op::Count(_) | Op::RankedAmong(_) | Op::Pairs)
        || matches!(test.op, Op::Reroll | Op::RerollKept(_) | Op::Turned);
    let mut parts = test.parts.iter().enumerate().filter(|(at, _)| !(has_its_own && *at == 1));
    matches!(test.op, Op::Face | Op::PairedFace) || parts.any(|(_, part)| reads_the_face(part))
}

impl Checker<'_> {
    /// Within a test of each die, the dice stand for one face.
    pub(super) fn face(&self, formula: &Formula) -> Option<Typed> {
        let is_these = |(dice, _): &(Counted, Type)| match (dice, &formula.node) {
            (
                Counted::Thrown(place),
                Node::Dice { .. } | Node::Function(..) | Node::Arithmetic(..),
            ) => *place == formula.place,
            (Counted::Named(dice), Node::Name(name)) => dice == name,
            _ => false,
        };
        let at = self.scope.faces.iter().position(is_these)?;
        let op = if at == 0 { Op::Face } else { Op::PairedFace };
        Some(Typed::new(op, [], formula.place, self.scope.faces[at].1.clone()))
    }

    /// The first dice in a test, which are those that a count of it would count.
    pub(super) fn dice_in<'f>(&self, formula: &'f Formula) -> Option<&'f Formula> {
        self.all_dice_in(formula).first().copied()
    }

    pub(super) fn are_dice(&self, formula: &Formula) -> bool {
        self.dice_in(formula).is_some_and(|dice| std::ptr::eq(dice, formula))
    }

    /// Dice as a list.
    pub(super) fn each_face(&mut self, written: &Formula) -> Checked<Typed> {
        let Typed { expr, holds } = self.every_face(written)?;
        Ok(Typed::new(Op::EachFace, [expr], written.place, Type::List(face_of(&holds).into())))
    }

    pub(super) fn every_face(&mut self, dice: &Formula) -> Checked<Typed> {
        self.faces(dice, Some("faces")).inspect(|dice| self.needs_every_face(&dice.expr))
    }

    /// A count cannot stand for these dice.
    fn needs_every_face(&mut self, dice: &Expr) {
        if let Op::Faces(slot) = dice.op {
            self.scope.read_dice(slot, |reads| reads.is_ranked = true);
        }
    }

    fn all_dice_in<'f>(&self, formula: &'f Formula) -> Vec<&'f Formula> {
        let are_dice = match &formula.node {
            Node::Dice { .. } => true,
            Node::Arithmetic(..) | Node::Function(..) if self.worded_dice(formula).is_some() => {
                true
            }
            Node::Function(name, _) => {
                matches!(&*name.key, "reroll" | "change") || self.dice_given_by(formula).is_some()
            }
            Node::Name(name) => match self.scope.local(name) {
                Some((_, local)) => matches!(local.holds, Type::Throw(..)),
                None => self.dice.iter().any(|(die, _)| die == name),
            },
            Node::Compare(_, parts)
            | Node::Arithmetic(_, parts)
            | Node::And(parts)
            | Node::Or(parts) => {
                return parts.iter().flat_map(|part| self.all_dice_in(part)).collect();
            }
            Node::In(value, _) | Node::Not(value) => return self.all_dice_in(value),
            _ => false,
        };
        if are_dice { vec![formula] } else { Vec::new() }
    }

    /// Dice whose faces are to be read. Only a count, which has a name, can read words.
    fn faces(&mut self, formula: &Formula, count: Option<&str>) -> Checked<Typed> {
        let named = formula.as_name().and_then(|name| self.scope.local(&name.key));
        let named = named.map(|(slot, local)| (slot, local.clone()));
        let dice = match named.filter(|(_, local)| local.is_sure) {
            Some((slot, local)) => {
                self.scope.read_dice(slot, |reads| match count {
                    Some(name) => reads.counts.push(name.into()),
                    None => reads.is_ranked = true,
                });
                Typed::new(Op::Faces(slot), [], formula.place, local.holds)
            }
            None => self.formula(formula, None)?,
        };
        match &dice.holds {
            Type::Throw(_, words) if words.is_none() || count.is_some() => Ok(dice),
            Type::Unknown => Err(Noted),
            other => {
                let what = format!("{} is {}", self.written(formula.place), self.described(other));
                let way_out = "this needs bare dice with numbers, like `throw = 3d6`; for numbers, \
                               write max(A, B) or min(A, B)";
                Err(self.mistake(formula.place, what, way_out))
            }
        }
    }

    /// `function` is what takes the test.
    fn tested(
        &mut self,
        function: &str,
        dice: &[&Formula],
        test: &Formula,
        count: Option<&str>,
    ) -> Checked<Tested> {
        let outer = std::mem::take(&mut self.scope.faces);
        let thrown = super::all(dice.iter().map(|dice| self.faces(dice, count)));
        let checked = thrown.and_then(|thrown| {
            let face =
                |(written, dice): (&&Formula, &Typed)| (counted(written), face_of(&dice.holds));
            self.scope.faces = dice.iter().zip(&thrown).map(face).collect();
            Ok((thrown, self.formula(test, None)?))
        });
        self.scope.faces = outer;
        let (thrown, Typed { expr: mut face_test, holds }) = checked?;
        if holds != Type::Flag {
            let way_out = format!("write it like {function}({} >= 4)", self.written(dice[0].place));
            return Err(self.mistake(test.place, "this does not say which faces count", way_out));
        }
        let mut held = Vec::new();
        self.hold(&mut face_test, &mut held)?;
        Ok(Tested { dice: thrown, test: face_test, held })
    }

    /// Takes out the parts of a test that are the same for every face, to be worked out once.
    fn hold(&mut self, test: &mut Expr, held: &mut Vec<Expr>) -> Checked<()> {
        if matches!(test.op, Op::Face | Op::PairedFace | Op::Constant(_)) {
            return Ok(());
        }
        if !reads_the_face(test) {
            let stand_in = Expr::new(Op::Held(held.len()), [], test.place);
            held.push(std::mem::replace(test, stand_in));
            return Ok(());
        }
        let goes_through_a_list = test.op.goes_through_a_list();
        let reads_dice = test.is_throw()
            || matches!(test.op, Op::Count(_) | Op::Ranked(_) | Op::RankedAmong(_) | Op::Pairs);
        if self.has_dice_in_cells(test) || goes_through_a_list || reads_dice {
            let way_out = "name the other values first, and compare the dice with those";
            return Err(self.mistake(test.place, "this is too much to ask of each die", way_out));
        }
        test.parts.iter_mut().try_for_each(|part| self.hold(part, held))
    }

    /// `count(throw >= 4)`, where `dice` is the part of the test that is counted.
    pub(super) fn count_of(
        &mut self,
        dice: &Formula,
        test: &Formula,
        place: Place,
    ) -> Checked<Typed> {
        let name = match self.scope.share {
            Share::Whole | Share::Labelled => self.scope.label.clone(),
            // Any count answers to `hits`, which says no more than how many dice have hit.
            Share::Part if &*self.scope.label == "hits" => self.scope.label.clone(),
            Share::Part | Share::TakenAway => "successes".into(),
        };
        let parts = self.tested("count", &[dice], test, Some(&name))?.parts(None);
        Ok(Typed::new(Op::Count(name), parts, place, Type::Whole))
    }

    /// `highest(throw, 2)`, or `highest(throw <= skill)`.
    pub(super) fn ranked(
        &mut self,
        end: Ordering,
        parts: &[Formula],
        place: Place,
    ) -> Checked<Typed> {
        let rank =
            parts.get(1).map_or(Ok(Expr::constant(1i64, place)), |it| self.whole(it, "a rank"));
        let is_a_test = !matches!(parts[0].node, Node::Arithmetic(..));
        let tested = self.dice_in(&parts[0]).filter(|dice| dice.place != parts[0].place);
        let (op, parts) = match tested.filter(|_| is_a_test) {
            Some(dice) => {
                let tested = self.tested("highest", &[dice], &parts[0], None)?;
                (Op::RankedAmong(end), tested.parts(Some(rank?)))
            }
            None => (Op::Ranked(end), vec![self.faces(&parts[0], None)?.expr, rank?]),
        };
        Ok(Typed::new(op, parts, place, Type::Whole))
    }

    /// `reroll(shots d6 < need)` or `reroll(throw = 1)`, or with the most that may be thrown again.
    pub(super) fn reroll(&mut self, parts: &[Formula], place: Place) -> Checked<Typed> {
        if let [list @ Formula { node: Node::Where(narrowed), .. }] = parts {
            return self.reroll_listed(&narrowed[0], list, place);
        }
        let example = "put the dice themselves in it, as in `throw = reroll(shots d6 < need)`";
        let Some(dice) = self.dice_in(&parts[0]) else {
            return Err(self.mistake(parts[0].place, "there are no dice here to reroll", example));
        };
        let most = parts.get(1).map(|most| self.whole(most, "a number of dice"));
        let tested = self.tested("reroll", &[dice], &parts[0], Some("reroll"))?;
        let Typed { expr, holds } = &tested.dice[0];
        if self.may_be_unusual(expr) {
            let way_out =
                "use dice of up to 128 faces that neither explode nor are dropped; or write d6ro1";
            return Err(self.mistake(
                dice.place,
                "these dice cannot be rerolled by a formula",
                way_out,
            ));
        }
        let op = match expr.op {
            Op::Throw(..) => Op::Reroll,
            Op::Faces(_) => Op::RerollKept(format!("{} rerolled", self.written(dice.place)).into()),
            Op::Pool(_) | Op::Unpacked => {
                Op::RerollKept(format!("{} rerolled", self.scope.label).into())
            }
            _ => {
                let way_out = "join the two tests with `or`; or first give the dice a name";
                return Err(self.mistake(dice.place, "a die is rerolled only once", way_out));
            }
        };
        self.needs_every_face(expr);
        let every_die = Expr::constant(i64::from(limits::DICE), place);
        let (holds, most) = (holds.clone(), most.unwrap_or(Ok(every_die))?);
        Ok(Typed::new(op, tested.parts(Some(most)), place, holds))
    }

    /// `reroll(throw where ask "This {it}?")`, which looks at each die in turn.
    fn reroll_listed(&mut self, dice: &Formula, list: &Formula, place: Place) -> Checked<Typed> {
        let Typed { expr, holds } = self.every_face(dice)?;
        if !matches!(expr.op, Op::Faces(_)) || self.may_be_unusual(&expr) {
            let way_out = "first give a name to dice that neither explode nor are dropped";
            return Err(self.mistake(dice.place, "these dice cannot be picked from", way_out));
        }
        let (label, (list, _)) =
            (format!("{} rerolled", self.written(dice.place)), self.list(list, None)?);
        Ok(Typed::new(Op::RerollListed(label.into()), [expr, list], place, holds))
    }

    /// `change(throw = focus, hit)`, or with the most that are changed.
    pub(super) fn turned(&mut self, parts: &[Formula], place: Place) -> Checked<Typed> {
        let Some(dice) = self.dice_in(&parts[0]) else {
            let way_out = "put the dice in it, as in `throw = change(throw = 1, 6)`";
            return Err(self.mistake(parts[0].place, "there are no dice here to change", way_out));
        };
        let most = parts.get(2).map(|most| self.whole(most, "a number of dice"));
        let tested = self.tested("change", &[dice], &parts[0], Some("change"))?;
        let Typed { expr, holds } = &tested.dice[0];
        if self.may_be_unusual(expr) {
            let way_out = "use dice of up to 128 faces that neither explode nor are dropped";
            return Err(self.mistake(dice.place, "these dice cannot be changed", way_out));
        }
        self.needs_every_face(expr);
        let face = self.fitting(&parts[1], &face_of(holds), "the new face")?;
        let every_die = Expr::constant(i64::from(limits::DICE), place);
        let (holds, most) = (holds.clone(), most.unwrap_or(Ok(every_die))?);
        Ok(Typed::new(Op::Turned, tested.parts([most, face]), place, holds))
    }

    /// Whether some dice may explode, be dropped or have very many faces.
    pub(super) fn may_be_unusual(&self, dice: &Expr) -> bool {
        let is_unusual = |dice: &Expr| matches!(&dice.op, Op::Throw(it, _) if !it.are_simple() || it.faces().is_none());
        let Op::Faces(kept) = dice.op else { return is_unusual(dice) };
        self.scope.code.iter().any(|step| {
            matches!(&step.action, Action::Keep { slot, throw, .. } if *slot == kept && is_unusual(throw))
        })
    }

    /// `pairs(ours > theirs)`.
    pub(super) fn pairs(&mut self, test: &Formula, place: Place) -> Checked<Typed> {
        let dice = self.all_dice_in(test).into_iter().unique_by(|dice| counted(dice)).collect_vec();
        if dice.len() != 2 {
            let way_out = "compare two throws of bare dice, as in pairs(ours > theirs)";
            return Err(self.mistake(test.place, "pairs are made from two throws", way_out));
        }
        let parts = self.tested("pairs", &dice, test, None)?.parts(None);
        Ok(Typed::new(Op::Pairs, parts, place, Type::Whole))
    }
}
