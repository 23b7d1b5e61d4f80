//! The machine's host for the exact odds, whose dice are a [`Walk`].

use std::rc::Rc;

use crate::base::error::{Error, Result};
use crate::dice::Budget;
use crate::dice::notation::{Chances, Roll};
use crate::engine::odds::{Walk, effort};
use crate::rulebook::program::{Duty, Faces, Shape, Value};
use crate::rulebook::run::{Campaign, Event, Host, Touch, Wanted};

pub struct Branches<'a> {
    campaign: &'a mut dyn Campaign,
    pub walk: Walk,
    pub force: bool,
    /// Some branch left a rule owed.
    pub owes: bool,
    /// The first refusal that was overruled.
    pub overruled: Option<String>,
    /// What has been read or changed since this was last cleared.
    pub touched: Vec<Touch>,
}

impl<'a> Branches<'a> {
    pub fn new(campaign: &'a mut dyn Campaign, force: bool, budget: Budget) -> Self {
        let walk = Walk::new(budget);
        Self { campaign, walk, force, owes: false, overruled: None, touched: Vec::new() }
    }

    fn score(&mut self, scores: impl FnOnce(&mut Walk) -> Result<Rc<Chances>>) -> Result<i64> {
        self.walk.budget.spend(effort::DIE)?;
        self.walk.score(scores)
    }

    /// A place in a bag, which holds each so many times.
    fn among<T>(&mut self, bag: &[(T, u32)]) -> Result<i64> {
        let places = (0..).zip(bag.iter().map(|(_, times)| *times));
        self.score(|walk| walk.shares(bag.len() as u64, places))
    }
}

impl Host for Branches<'_> {
    fn campaign(&mut self) -> &mut dyn Campaign {
        self.campaign
    }

    fn touch(&mut self, touch: Touch) {
        self.touched.push(touch);
    }

    fn roll(&mut self, _: &str, roll: &Rc<Roll>) -> Result<i64> {
        self.score(|walk| walk.notation(roll))
    }

    fn total(&mut self, &Wanted { dice, count, .. }: &Wanted) -> Result<i64> {
        match &dice.shape {
            Shape::Numbered(bare) => self.score(|walk| walk.notation(&bare.roll(count)?)),
            Shape::Worded(_, words) => self.among(words),
        }
    }

    fn throw(&mut self, &Wanted { dice, count, .. }: &Wanted) -> Result<Faces> {
        dice.faces().ok_or_else(Error::too_much_work)?;
        let mut exploded = 0;
        if count > 0 && matches!(&dice.shape, Shape::Numbered(bare) if bare.multiplies()) {
            let chance = dice.chance_of(dice.those(|face| face.explodes));
            exploded = self.score(|_| Ok(Chances::of_explosions(count, chance).into()))?;
        }
        Ok(Faces::unseen(dice.clone(), count, exploded as u32))
    }

    fn successes(&mut self, dice: u32, chance: f64) -> Result<u32> {
        Ok(self.score(|walk| walk.successes(dice, chance))? as u32)
    }

    fn pick(&mut self, _: &str, bag: &[(Value, u32)]) -> Result<usize> {
        Ok(self.among(bag)? as usize)
    }

    fn refuse(&mut self, refusal: Error) -> Result<()> {
        if !self.force {
            return Err(refusal);
        }
        self.overruled.get_or_insert(refusal.message);
        Ok(())
    }

    fn tell(&mut self, event: Event) -> Result<()> {
        self.owes |= matches!(event, Event::Owed { duty, .. } if duty != Duty::Offered);
        Ok(())
    }
}
