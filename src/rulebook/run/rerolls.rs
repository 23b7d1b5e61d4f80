//! Throwing some dice again, or turning them to another face.

use std::rc::Rc;

use super::throws::Handful;
use super::{Host, Machine, Wanted};
use crate::base::error::Result;
use crate::base::limits;
use crate::dice::Aim;
use crate::rulebook::program::{Expr, FaceSet, Faces, Op, Type};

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
        Reroll { faces: again, most }: Reroll,
        label: &str,
        need: Option<FaceSet>,
    ) -> Result<()> {
        self.spend(faces.sorting())?;
        let count =
            faces.take_out(again, most, &mut |dice, chance| self.host.successes(dice, chance))?;
        let dice = &faces.dice;
        let throw =
            |it: &mut Self| it.host.throw(&Wanted { label, dice, count, counts: &[], need: None });
        let mut more = match need.filter(|_| self.host.listens()) {
            Some(need) => {
                self.aiming(Aim { need: Some(dice.spoken(need)), modifiers: String::new() }, throw)?
            }
            None => throw(self)?,
        };
        if faces.as_seen().is_some() {
            more.see(&mut |dice, chance| self.host.successes(dice, chance))?;
        }
        faces.put_in(more);
        Ok(())
    }

    /// Some kept dice, with those that pass a test thrown again. The kept ones stay as they were.
    pub(super) fn with_kept_rerolled(&mut self, label: &Rc<str>, parts: &[Expr]) -> Result<Faces> {
        let (mut faces, picked) = self.picked_out(parts, &parts[3..])?;
        let label = self.label.clone().unwrap_or(label.clone());
        self.throw_again(&mut faces, picked, &label, None).map(|()| faces)
    }

    pub(super) fn turned(&mut self, parts: &[Expr]) -> Result<Faces> {
        let (mut faces, Reroll { faces: picked, most }) = self.picked_out(parts, &parts[4..])?;
        let (dice, wanted) = (faces.dice.clone(), self.value(&parts[3])?);
        let Some(at) =
            dice.faces().into_iter().flatten().position(|it| dice.value(it.value) == wanted)
        else {
            let what = format!("these dice have no {}", self.spoken(&wanted, &Type::Mixed));
            return Err(self.fault(parts[3].place, what, "change them to a face that they have"));
        };
        let count =
            faces.take_out(picked, most, &mut |dice, chance| self.host.successes(dice, chance))?;
        faces.put_in_showing(at, count);
        Ok(faces)
    }

    /// A copy of some dice, and which of them pass a test. `parts` begin with those and a limit.
    fn picked_out(&mut self, parts: &[Expr], held: &[Expr]) -> Result<(Faces, Reroll)> {
        // The test and the limit may read these very dice, so they cannot wait until those are lent.
        let is_kept = matches!(parts[0].op, Op::Faces(_));
        let read = |it: &mut Self| Ok((it.hold(held)?, it.whole(&parts[2])?));
        let early = is_kept.then(|| read(self)).transpose()?;
        self.with_faces(&parts[0], |machine, faces| {
            let (held, most) = early.map_or_else(|| read(machine), Ok)?;
            let passing = machine.holding(held, |machine| machine.need(&faces.dice, &parts[1]))?;
            let picked = Reroll {
                faces: passing.unwrap_or_default(),
                most: most.clamp(0, limits::DICE.into()) as u32,
            };
            // Whatever is learnt of them now must hold for the kept ones too.
            machine.spend(faces.sorting())?;
            let split = &mut |dice, chance| machine.host.successes(dice, chance);
            faces.make_plain(split)?;
            faces.tell_apart(picked.faces, split)?;
            let mut copy = faces.clone();
            copy.serial = machine.work;
            Ok((copy, picked))
        })
    }
}
