//! Throwing dice, and reading their faces.

use std::cmp::Ordering;
use std::rc::Rc;

use super::rerolls::Reroll;
use super::{Host, Machine, Wanted};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::text::join;
use crate::dice::{Aim, too_many_dice};
use crate::rulebook::program::{CountAhead, Dice, Expr, FaceSet, Faces, Op, Shape, Value};

/// Dice that a formula names, before they are thrown.
pub(super) struct Handful {
    pub dice: Rc<Dice>,
    pub label: Rc<str>,
    pub count: u32,
    pub reroll: Option<Reroll>,
}

impl Handful {
    /// The same, saying what is rerolled.
    fn aim(&self, mut aim: Aim) -> Aim {
        if let Some(Reroll { faces, most }) = self.reroll {
            let some = if most < self.count { format!(" on up to {most}") } else { String::new() };
            let reroll = format!("reroll {}{some}", self.dice.spoken(faces));
            aim.modifiers = join([aim.modifiers, reroll].iter().filter(|it| !it.is_empty()), "; ");
        }
        aim
    }

    fn wanted<'a>(&'a self, counts: &'a [String], need: Option<FaceSet>) -> Wanted<'a> {
        let counts =
            if self.dice.are_simple() && self.dice.faces().is_some() { counts } else { &[] };
        Wanted { label: &self.label, dice: &self.dice, count: self.count, counts, need }
    }
}

impl<H: Host> Machine<'_, H> {
    /// Fewer than one die is none.
    pub(super) fn handful(&mut self, throw: &Expr) -> Result<Handful> {
        if let Op::Reroll = throw.op {
            return self.with_reroll(&throw.parts);
        }
        let Op::Throw(dice, label) = &throw.op else {
            return Err(self.fault(throw.place, "these are not dice", "name a throw of bare dice"));
        };
        let count = u32::try_from(self.whole(&throw.parts[0])?.max(0)).ok();
        let count = count.filter(|&count| count <= limits::DICE).ok_or_else(too_many_dice)?;
        let label = self.label.as_ref().unwrap_or(label).clone();
        Ok(Handful { dice: dice.clone(), label, count, reroll: None })
    }

    /// Throws them, and throws again any that are rerolled.
    fn thrown(
        &mut self,
        handful: &Handful,
        counts: &[String],
        need: Option<FaceSet>,
    ) -> Result<Faces> {
        let mut faces = self.host.throw(&handful.wanted(counts, need))?;
        let Some(Reroll { faces: again, most }) = handful.reroll else { return Ok(faces) };
        // A referee counts the dice as they lie in the end; and if all may be rerolled, unseen
        // dice have that in their chances.
        if faces.told.is_some() || faces.as_seen().is_none() && most == handful.count {
            return Ok(faces);
        }
        let label = format!("{} rerolled", handful.label);
        self.throw_again(&mut faces, &[Reroll { faces: again, most }], &label, need)?;
        Ok(faces)
    }

    pub(super) fn total(&mut self, throw: &Expr) -> Result<Value> {
        let handful = self.handful(throw)?;
        if handful.count == 0 {
            return Ok(0i64.into());
        }
        Ok(handful.dice.value(self.host.total(&handful.wanted(&[], None))?))
    }

    /// `aims` are the counts that will be made of them.
    pub(super) fn keep(
        &mut self,
        throw: &Expr,
        counts: &[String],
        aims: &[CountAhead],
    ) -> Result<Faces> {
        match &throw.op {
            Op::RerollKept(label) => return self.with_kept_rerolled(label, &throw.parts),
            Op::RerollListed(label) => return self.with_listed_rerolled(label, &throw.parts),
            Op::Unpacked => return self.unpacked(&throw.parts[0]),
            Op::Turned => return self.turned(&throw.parts),
            Op::Pool(pool) => return self.pooled(pool, &throw.parts),
            _ => {}
        }
        let handful = self.handful(throw)?;
        if !self.host.listens() {
            return self.thrown(&handful, counts, None);
        }
        let aim = handful.aim(self.aim_of(&handful.dice, aims, counts.first()));
        let mut faces = self.aiming(aim, |machine| machine.thrown(&handful, counts, None))?;
        faces.serial = self.work;
        Ok(faces)
    }

    /// Lends the dice of a count or a rank, and keeps what is learnt of any that have a name.
    pub(super) fn with_faces<T>(
        &mut self,
        source: &Expr,
        read: impl FnOnce(&mut Self, &mut Faces) -> Result<T>,
    ) -> Result<T> {
        if let Op::Faces(slot) = source.op
            && let Value::Faces(mut faces) = std::mem::take(self.slot(slot))
        {
            self.spend(faces.size())?;
            self.note_read(slot)?;
            let value = read(self, Rc::make_mut(&mut faces));
            *self.slot(slot) = Value::Faces(faces);
            return value;
        }
        let mut faces = self.keep(source, &[], &[])?;
        read(self, &mut faces)
    }

    pub(super) fn total_of_faces(&mut self, source: &Expr) -> Result<Value> {
        self.with_faces(source, |machine, faces| {
            let dice = faces.dice.clone();
            machine.spend(faces.sorting())?;
            let seen = faces.see(&mut |dice, chance| machine.host.successes(dice, chance))?;
            let total = seen.iter().try_fold(0i64, |total, face| total.checked_add(*face));
            Ok(match (&dice.shape, seen) {
                (Shape::Worded(..), [] | [_, _, ..]) => Value::None,
                _ => dice.value(total.ok_or_else(|| machine.too_large(source.place))?),
            })
        })
    }

    pub(super) fn ranked(&mut self, end: Ordering, parts: &[Expr]) -> Result<Value> {
        // The rank may read these very dice, so it cannot wait until they are lent.
        let is_kept = matches!(parts[0].op, Op::Faces(_));
        let early = is_kept.then(|| self.whole(&parts[1])).transpose()?;
        self.with_faces(&parts[0], |machine, faces| {
            let rank = early.map_or_else(|| machine.whole(&parts[1]), Ok)?;
            let Ok(before) = usize::try_from(rank.saturating_sub(1)) else {
                return Ok(0i64.into());
            };
            machine.spend(faces.sorting())?;
            let split = &mut |dice, chance| machine.host.successes(dice, chance);
            Ok(faces.ranked(end, before, split)?.unwrap_or(0).into())
        })
    }

    pub(super) fn ranked_among(&mut self, end: Ordering, parts: &[Expr]) -> Result<Value> {
        let (test, rank) = (&parts[1], self.whole(&parts[2])?);
        let held = self.hold(&parts[3..])?;
        self.with_faces(&parts[0], |machine, faces| {
            let Ok(before) = usize::try_from(rank.saturating_sub(1)) else {
                return Ok(0i64.into());
            };
            machine.spend(faces.sorting())?;
            let face = machine.holding(held, |it| it.rank_passing(faces, test, end, before))?;
            Ok(face.unwrap_or(0).into())
        })
    }

    fn rank_passing(
        &mut self,
        faces: &mut Faces,
        test: &Expr,
        end: Ordering,
        before: usize,
    ) -> Result<Option<i64>> {
        faces.settle_drops(&mut |dice, chance| self.host.successes(dice, chance))?;
        let Some(seen) = faces.as_seen() else {
            let need = self.need(&faces.dice, test)?.unwrap_or_default();
            let split = &mut |dice, chance| self.host.successes(dice, chance);
            return faces.ranked_among(need, end, before, split);
        };
        let mut passing = Vec::new();
        for &face in seen {
            passing.extend(self.meets(&faces.dice, face, test)?.then_some(face));
        }
        Ok(if end.is_lt() {
            passing.into_iter().nth_back(before)
        } else {
            passing.get(before).copied()
        })
    }

    /// Two throws are paired from their highest dice down. A die with no partner is left out.
    pub(super) fn pairs(&mut self, parts: &[Expr]) -> Result<Value> {
        let (ours, theirs) = (self.every_face(&parts[0])?, self.every_face(&parts[2])?);
        let held = self.hold(&parts[3..])?;
        self.holding(held, |machine| {
            let mut passing = 0usize;
            for (face, paired) in ours.into_iter().zip(theirs) {
                (machine.face, machine.paired_face) = (face.into(), paired.into());
                passing += usize::from(machine.test(&parts[1])?);
            }
            Ok(passing.into())
        })
    }

    /// As much as is known of some dice, which are thrown if they are not kept ones.
    pub fn faces_of(&mut self, source: &Expr) -> Result<Faces> {
        self.with_faces(source, |_, faces| Ok(faces.clone()))
    }

    /// Whether two faces pass a test of pairs that holds these values.
    pub fn pair_passes(&mut self, faces: [i64; 2], test: &Expr, held: &[Value]) -> Result<bool> {
        [self.face, self.paired_face] = faces.map(Value::from);
        self.holding(held.to_vec(), |machine| machine.test(test))
    }

    /// Numbers from the highest down, or words in the order that their die has them.
    pub(super) fn each_face(&mut self, source: &Expr) -> Result<Value> {
        self.with_faces(source, |machine, faces| {
            machine.spend(faces.sorting() + faces.size())?;
            let dice = faces.dice.clone();
            let seen = faces.see(&mut |dice, chance| machine.host.successes(dice, chance))?;
            let values = seen.iter().map(|&face| dice.value(face));
            Ok(if let Shape::Worded(..) = dice.shape {
                values.rev().collect()
            } else {
                values.collect()
            })
        })
    }

    /// From the highest down.
    fn every_face(&mut self, source: &Expr) -> Result<Vec<i64>> {
        self.with_faces(source, |machine, faces| {
            machine.spend(faces.sorting())?;
            Ok(faces.see(&mut |dice, chance| machine.host.successes(dice, chance))?.to_vec())
        })
    }

    pub(super) fn count(&mut self, name: &str, parts: &[Expr]) -> Result<Value> {
        let (source, test, held) = (&parts[0], &parts[1], &parts[2..]);
        if !matches!(source.op, Op::Throw(..) | Op::Reroll) {
            let held = self.hold(held)?;
            return self.with_faces(source, |machine, faces| {
                machine.holding(held, |machine| machine.count_faces(name, faces, test, None))
            });
        }
        let handful = self.handful(source)?;
        let counts = if self.host.is_real() { vec![name.to_owned()] } else { Vec::new() };
        // The referee is told what the dice need, unless that waits on a later throw.
        let is_early = held.iter().any(|part| part.throws);
        let thrown = is_early.then(|| self.thrown(&handful, &counts, None)).transpose()?;
        let (held, aim) = self.hold_aiming(held, test)?;
        self.holding(held, |machine| {
            let need = machine.need(&handful.dice, test)?;
            if need == Some(0)
                && handful.count > 0
                && thrown.is_none()
                && machine.host.has_no_dice_for(&handful.label, name)?
            {
                return Ok(0i64.into());
            }
            let throw = |this: &mut Self| this.thrown(&handful, &counts, need);
            let mut faces = match (thrown, aim) {
                (Some(faces), _) => faces,
                (None, Some(aim)) => {
                    // Numbered dice say for themselves what they need.
                    let words = need.filter(|_| matches!(handful.dice.shape, Shape::Worded(..)));
                    let need = words.map(|faces| handful.dice.spoken(faces));
                    machine.aiming(handful.aim(Aim { need, ..aim }), throw)?
                }
                (None, None) => throw(machine)?,
            };
            machine.count_faces(name, &mut faces, test, need)
        })
    }

    pub fn hold(&mut self, parts: &[Expr]) -> Result<Vec<Value>> {
        parts.iter().map(|part| self.value(part)).collect()
    }

    pub(super) fn holding<T>(&mut self, held: Vec<Value>, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.held, held);
        let value = run(self);
        self.held = outer;
        value
    }

    fn meets(&mut self, dice: &Dice, face: i64, test: &Expr) -> Result<bool> {
        self.face = dice.value(face);
        self.test(test)
    }

    /// The faces that meet a test, if the die has few enough to try them all.
    pub(super) fn need(&mut self, dice: &Dice, test: &Expr) -> Result<Option<FaceSet>> {
        let Some(faces) = dice.faces() else { return Ok(None) };
        // Nearly every test is of this shape, and the odds ask it again for every branch.
        if let (Op::Compare(relation), [left, right]) = (&test.op, &test.parts[..])
            && let (Op::Face, Op::Held(_) | Op::Constant(_)) = (&left.op, &right.op)
        {
            self.spend(faces.len() / 2)?;
            let score = self.value(right)?;
            let meets = |face| self.compare(*relation, &dice.value(face), &score, test.place);
            return Ok(Some(dice.those(|face| meets(face.value))));
        }
        let mut need = 0;
        for (at, face) in faces.iter().enumerate() {
            need |= FaceSet::from(self.meets(dice, face.value, test)?) << at;
        }
        Ok(Some(need))
    }

    fn count_faces(
        &mut self,
        name: &str,
        faces: &mut Faces,
        test: &Expr,
        need: Option<FaceSet>,
    ) -> Result<Value> {
        self.spend(if faces.dice.are_simple() { 0 } else { faces.sorting() })?;
        faces.settle_drops(&mut |dice, chance| self.host.successes(dice, chance))?;
        if let Some(seen) = faces.as_seen() {
            let mut count = 0;
            for alike in seen.chunk_by(i64::eq) {
                count += if self.meets(&faces.dice, alike[0], test)? { alike.len() } else { 0 };
            }
            return Ok(count.into());
        }
        let need = need.map_or_else(|| self.need(&faces.dice, test), |it| Ok(Some(it)))?;
        let need = need.unwrap_or_default();
        Ok(i64::from(self.host.counted(name, faces, need)?).into())
    }
}
