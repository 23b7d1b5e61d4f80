//! Making new dice of others: throwing some again, turning some over, or putting them together.

use std::rc::Rc;

use super::throws::Handful;
use super::{Host, Machine, Wanted};
use crate::base::error::Result;
use crate::base::limits;
use crate::dice::Aim;
use crate::rulebook::program::{Dice, Expr, FaceSet, Faces, Member, Op, Type, Value};

#[derive(Clone, Copy)]
pub(super) struct Reroll {
    pub faces: FaceSet,
    /// How many dice may be thrown again.
    pub most: u32,
}

impl<H: Host> Machine<'_, H> {
    pub(super) fn with_reroll(&mut self, parts: &[Expr]) -> Result<Handful> {
        let mut handful = self.handful(&parts[0])?;
        let held = self.hold(&parts[3..])?;
        let faces = self.holding(held, |machine| machine.need(&handful.dice, &parts[1]))?;
        let most = self.whole(&parts[2])?.clamp(0, handful.count.into()) as u32;
        let Some(faces) = faces.filter(|&faces| faces != 0 && most > 0) else { return Ok(handful) };
        if most == handful.count {
            handful.dice = handful.dice.rerolling(faces);
        }
        Ok(Handful { reroll: Some(Reroll { faces, most }), ..handful })
    }

    pub(super) fn throw_again(
        &mut self,
        faces: &mut Faces,
        picked: &[Reroll],
        label: &str,
        need: Option<FaceSet>,
    ) -> Result<()> {
        let (pool, mut picked, mut thrown) = (faces.dice.clone(), picked.to_vec(), Vec::new());
        self.spend(faces.sorting() + picked.len())?;
        for Member { dice, faces: own, .. } in pool.members() {
            let mut count = 0;
            for Reroll { faces: again, most } in &mut picked {
                let split = &mut |dice, chance| self.host.successes(dice, chance);
                let taken = faces.take_out(*again & own, *most, split)?;
                (count, *most) = (count + taken, *most - taken);
            }
            let wanted = Wanted { label, dice: &dice, count, counts: &[], need: None };
            thrown.push(match need.filter(|_| self.host.listens()) {
                _ if count == 0 => continue,
                Some(need) => {
                    let aim = Aim { need: Some(dice.spoken(need)), modifiers: String::new() };
                    self.aiming(aim, |machine| machine.host.throw(&wanted))?
                }
                None => self.host.throw(&wanted)?,
            });
        }
        let split = &mut |dice, chance| self.host.successes(dice, chance);
        thrown.into_iter().try_for_each(|more| faces.join(more.in_pool(&pool), split))
    }

    /// Some kept dice, with one thrown again for each face in a list.
    pub(super) fn with_listed_rerolled(
        &mut self,
        label: &Rc<str>,
        parts: &[Expr],
    ) -> Result<Faces> {
        let listed = self.value(&parts[1])?;
        let mut faces = self.with_faces(&parts[0], |machine, faces| {
            faces.make_plain(&mut |dice, chance| machine.host.successes(dice, chance))?;
            Ok(faces.clone())
        })?;
        let dice = faces.dice.clone();
        let one = |value: &Value| Reroll {
            faces: dice.those(|it| dice.value(it.value) == *value),
            most: 1,
        };
        let label = self.label.clone().unwrap_or(label.clone());
        self.throw_again(
            &mut faces,
            &Vec::from_iter(listed.items().iter().map(one)),
            &label,
            None,
        )?;
        faces.serial = self.work;
        Ok(faces)
    }

    /// They are put in a list, since a name that holds bare dice is read as their total.
    pub(super) fn packed(&mut self, dice: &Expr) -> Result<Value> {
        self.with_faces(dice, |machine, faces| {
            machine.spend(faces.sorting())?;
            let split = &mut |dice, chance| machine.host.successes(dice, chance);
            faces.see(split)?;
            faces.make_plain(split)?;
            Ok([Value::Faces(faces.clone().into())].into_iter().collect())
        })
    }

    pub(super) fn unpacked(&mut self, packed: &Expr) -> Result<Faces> {
        match self.value(packed)?.items() {
            [Value::Faces(faces)] => Ok(Faces::clone(faces)),
            _ => Err(self.fault(packed.place, "these are not dice", "hand the rule a throw")),
        }
    }

    pub(super) fn pooled(&mut self, pool: &Rc<Dice>, parts: &[Expr]) -> Result<Faces> {
        let mut all = Faces::unseen(pool.clone(), 0, 0);
        for mut part in parts {
            if let Op::If = part.op {
                part = &part.parts[if self.test(&part.parts[0])? { 1 } else { 2 }];
            }
            let to_settle = self.to_settle_in(part);
            let faces = self.with_faces(part, |machine, faces| {
                machine.spend(faces.sorting())?;
                let split = &mut |dice, chance| machine.host.successes(dice, chance);
                faces.tell_apart(to_settle, split)?;
                faces.make_plain(split).map(|()| faces.clone())
            })?;
            all.join(faces.in_pool(pool), &mut |dice, chance| self.host.successes(dice, chance))?;
        }
        all.serial = self.work;
        Ok(all)
    }

    /// Some kept dice, with those that pass a test thrown again. The kept ones stay as they were.
    pub(super) fn with_kept_rerolled(&mut self, label: &Rc<str>, parts: &[Expr]) -> Result<Faces> {
        let (mut faces, picked) = self.picked_out(parts, &parts[3..])?;
        let label = self.label.clone().unwrap_or(label.clone());
        self.throw_again(&mut faces, &[picked], &label, None).map(|()| faces)
    }

    pub(super) fn turned(&mut self, parts: &[Expr]) -> Result<Faces> {
        let (mut faces, Reroll { faces: picked, most }) = self.picked_out(parts, &parts[4..])?;
        let (dice, wanted) = (faces.dice.clone(), self.value(&parts[3])?);
        let showing = dice.those(|face| dice.value(face.value) == wanted);
        if showing == 0 {
            let what = format!("these dice have no {}", self.spoken(&wanted, &Type::Mixed));
            return Err(self.fault(parts[3].place, what, "change them to a face that they have"));
        }
        let (mut left, mut turned) = (most, Vec::new());
        for Member { faces: own, .. } in dice.members() {
            let count = faces.take_out(picked & own, left, &mut |dice, chance| {
                self.host.successes(dice, chance)
            })?;
            left -= count;
            let face = if showing & own == 0 { showing } else { showing & own };
            turned.push((face.trailing_zeros() as usize, count));
        }
        turned.into_iter().for_each(|(face, count)| faces.put_in_showing(face, count));
        Ok(faces)
    }

    /// Kept dice that may be read again must agree with their copy, so nothing is left in doubt.
    fn to_settle_in(&self, dice: &Expr) -> FaceSet {
        let is_replaced = |slot| self.replaced == Some(slot);
        if matches!(dice.op, Op::Faces(slot) if !is_replaced(slot)) { FaceSet::MAX } else { 0 }
    }

    /// A copy of some dice, and which of them pass a test. `parts` begin with those and a limit.
    fn picked_out(&mut self, parts: &[Expr], held: &[Expr]) -> Result<(Faces, Reroll)> {
        // The test and the limit may read these very dice, so they cannot wait until those are lent.
        let is_kept = matches!(parts[0].op, Op::Faces(_));
        let read = |it: &mut Self| Ok((it.hold(held)?, it.whole(&parts[2])?));
        let to_settle = self.to_settle_in(&parts[0]);
        let early = is_kept.then(|| read(self)).transpose()?;
        self.with_faces(&parts[0], |machine, faces| {
            let (held, most) = early.map_or_else(|| read(machine), Ok)?;
            let passing = machine.holding(held, |machine| machine.need(&faces.dice, &parts[1]))?;
            let picked = Reroll {
                faces: passing.unwrap_or_default(),
                most: most.clamp(0, limits::DICE.into()) as u32,
            };
            machine.spend(faces.sorting())?;
            let split = &mut |dice, chance| machine.host.successes(dice, chance);
            faces.make_plain(split)?;
            faces.tell_apart(to_settle | picked.faces, split)?;
            let mut copy = faces.clone();
            copy.serial = machine.work;
            Ok((copy, picked))
        })
    }
}
