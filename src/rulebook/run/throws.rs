//! Throwing, counting, drawing and picking.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Host, Machine, Spot, Wanted};
use crate::base::error::Result;
use crate::base::limits;
use crate::dice::too_many_dice;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{DeckId, Dice, Expr, FaceSet, Faces, Op, Shape, Slot, Value};

/// Dice that a formula names, before they are thrown.
struct Handful<'a> {
    dice: &'a Rc<Dice>,
    label: &'a str,
    count: u32,
}

impl Handful<'_> {
    fn wanted<'a>(&'a self, counts: &'a [String], need: Option<FaceSet>) -> Wanted<'a> {
        let counts =
            if self.dice.are_simple() && self.dice.faces().is_some() { counts } else { &[] };
        Wanted { label: self.label, dice: self.dice, count: self.count, counts, need }
    }
}

impl<H: Host> Machine<'_, H> {
    /// Fewer than one die is none.
    fn handful<'a>(&mut self, throw: &'a Expr) -> Result<Handful<'a>> {
        let Op::Throw(dice, label) = &throw.op else {
            return Err(self.fault(throw.place, "these are not dice", "name a throw of bare dice"));
        };
        let count = u32::try_from(self.whole(&throw.parts[0])?.max(0)).ok();
        let count = count.filter(|&count| count <= limits::DICE).ok_or_else(too_many_dice)?;
        Ok(Handful { dice, label, count })
    }

    pub(super) fn total(&mut self, throw: &Expr) -> Result<Value> {
        let handful = self.handful(throw)?;
        if handful.count == 0 {
            return Ok(0i64.into());
        }
        Ok(handful.dice.value(self.host.total(&handful.wanted(&[], None))?))
    }

    pub(super) fn keep(&mut self, throw: &Expr, counts: &[String]) -> Result<Faces> {
        let handful = self.handful(throw)?;
        self.host.throw(&handful.wanted(counts, None))
    }

    /// Lends the dice of a count or a rank, and keeps what is learnt of any that have a name.
    fn with_faces<T>(
        &mut self,
        source: &Expr,
        read: impl FnOnce(&mut Self, &mut Faces) -> Result<T>,
    ) -> Result<T> {
        if let Op::Faces(slot) = source.op
            && let Value::Faces(mut faces) = std::mem::take(self.slot(slot))
        {
            self.spend(faces.size())?;
            let value = read(self, Rc::make_mut(&mut faces));
            *self.slot(slot) = Value::Faces(faces);
            return value;
        }
        let mut faces = self.keep(source, &[])?;
        read(self, &mut faces)
    }

    pub(super) fn total_kept(&mut self, slot: Slot, place: Place) -> Result<Value> {
        self.with_faces(&Expr::new(Op::Faces(slot), [], place), |machine, faces| {
            let dice = faces.dice.clone();
            machine.spend(faces.sorting())?;
            let seen = faces.see(&mut |dice, chance| machine.host.successes(dice, chance))?;
            let total = seen.iter().try_fold(0i64, |total, face| total.checked_add(*face));
            Ok(match (&dice.shape, seen) {
                (Shape::Worded(..), [] | [_, _, ..]) => Value::None,
                _ => dice.value(total.ok_or_else(|| machine.too_large(place))?),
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

    pub(super) fn count(&mut self, name: &str, parts: &[Expr]) -> Result<Value> {
        let (source, test, held) = (&parts[0], &parts[1], &parts[2..]);
        if let Op::Faces(_) = source.op {
            let held = self.hold(held)?;
            return self.with_faces(source, |machine, faces| {
                machine.holding(held, |machine| machine.count_faces(name, faces, test, None))
            });
        }
        let handful = self.handful(source)?;
        let counts = if self.host.is_real() { vec![name.to_owned()] } else { Vec::new() };
        // The referee is told what the dice need, unless that waits on a later throw.
        let thrown = held.iter().any(|part| part.throws).then(|| handful.wanted(&counts, None));
        let thrown = thrown.map(|wanted| self.host.throw(&wanted)).transpose()?;
        let (held, aim) = self.hold_aiming(held, test)?;
        self.holding(held, |machine| {
            let need = machine.need(handful.dice, test)?;
            let throw = |this: &mut Self| this.host.throw(&handful.wanted(&counts, need));
            let mut faces = match (thrown, aim) {
                (Some(faces), _) => faces,
                (None, Some(aim)) => machine.aiming(aim, throw)?,
                (None, None) => throw(machine)?,
            };
            machine.count_faces(name, &mut faces, test, need)
        })
    }

    pub(super) fn hold(&mut self, parts: &[Expr]) -> Result<Vec<Value>> {
        parts.iter().map(|part| self.value(part)).collect()
    }

    fn holding<T>(&mut self, held: Vec<Value>, run: impl FnOnce(&mut Self) -> T) -> T {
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
    fn need(&mut self, dice: &Dice, test: &Expr) -> Result<Option<FaceSet>> {
        let Some(faces) = dice.faces() else { return Ok(None) };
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

    pub(super) fn one_of(&mut self, label: &str, list: &Expr) -> Result<Value> {
        let mut bag = indexmap::IndexMap::<_, u32, rustc_hash::FxBuildHasher>::default();
        for item in self.value(list)?.items() {
            *bag.entry(item.clone()).or_default() += 1;
        }
        self.spend(bag.len())?;
        if bag.is_empty() {
            let what = format!("{} has nothing to pick from", self.written(list.place));
            return Err(self.fault(list.place, what, "have the rule test its count first"));
        }
        let mut bag = Vec::from_iter(bag);
        Ok(bag.swap_remove(self.host.pick(label, &bag)?).0)
    }

    /// Of each card.
    pub fn cards_left(&mut self, deck: DeckId) -> Result<Vec<u32>> {
        let (cards, drawn) = (&self.program[deck].cards, self.stored(Spot::Deck(deck))?);
        self.spend(cards.len())?;
        let drawn = |at| drawn.items().get(at).map_or(0, |drawn: &Value| drawn.index() as u32);
        Ok(cards.iter().enumerate().map(|(at, (_, all))| all.saturating_sub(drawn(at))).collect())
    }

    pub(super) fn draw(&mut self, id: DeckId, place: Place) -> Result<Value> {
        let (deck, mut left) = (&self.program[id], self.cards_left(id)?);
        if left.iter().all(|&left| left == 0) {
            let way_out = format!("have a rule `shuffle {}` first", deck.name);
            return Err(self.fault(place, format!("the {} is empty", deck.name), &way_out));
        }
        let bag =
            deck.cards.iter().zip(&left).map(|((card, _), left)| (card.clone().into(), *left));
        let at = self.host.pick(&deck.name, &bag.collect::<Vec<_>>())?;
        left[at] -= 1;
        let drawn =
            deck.cards.iter().zip(left).map(|((_, all), left)| i64::from(all - left).into());
        self.store(Spot::Deck(id), drawn.collect())?;
        Ok(deck.cards[at].0.clone().into())
    }
}
