//! Throwing some dice again.

use std::rc::Rc;

use super::throws::Handful;
use super::{Host, Machine, Wanted};
use crate::base::error::Result;
use crate::base::limits;
use crate::dice::Aim;
use crate::rulebook::program::{Expr, FaceSet, Faces};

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
        let (held, most) = (self.hold(&parts[3..])?, self.whole(&parts[2])?);
        let most = most.clamp(0, limits::DICE.into()) as u32;
        let (mut faces, again) = self.with_faces(&parts[0], |machine, faces| {
            let again = machine.holding(held, |machine| machine.need(&faces.dice, &parts[1]))?;
            // Whatever is learnt of them now must hold for the kept ones too.
            machine.spend(faces.sorting())?;
            let (again, split) = (again.unwrap_or_default(), &mut |dice, chance| {
                machine.host.successes(dice, chance)
            });
            faces.make_plain(split)?;
            faces.tell_apart(again, split).map(|()| (faces.clone(), again))
        })?;
        let label = self.label.clone().unwrap_or(label.clone());
        self.throw_again(&mut faces, Reroll { faces: again, most }, &label, None)?;
        faces.serial = self.work;
        Ok(faces)
    }
}
