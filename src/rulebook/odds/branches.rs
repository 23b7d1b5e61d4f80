//! Dice that give every score in turn: running a step once a branch visits all its outcomes.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::dice::Budget;
use crate::dice::notation::{Chances, Roll};
use crate::engine::odds::{Path, effort};
use crate::rulebook::program::{Dice, Faces, Shape, Value};
use crate::rulebook::run::{Campaign, Event, Host, Wanted};

pub struct Branches<'a> {
    campaign: &'a mut dyn Campaign,
    pub force: bool,
    /// Some branch left a rule owed.
    pub owes: bool,
    /// The first refusal that was overruled.
    pub overruled: Option<String>,
    pub path: Path,
    pub budget: Budget,
    binomials: FxHashMap<(u32, u64), Rc<Chances>>,
    /// By where the dice are, which no other dice can be while the program lasts.
    totals: FxHashMap<(*const Dice, u32), Rc<Chances>>,
    rolls: FxHashMap<Rc<Roll>, Rc<Chances>>,
}

impl<'a> Branches<'a> {
    pub fn new(campaign: &'a mut dyn Campaign, force: bool, budget: Budget) -> Self {
        Self {
            campaign,
            force,
            owes: false,
            overruled: None,
            path: Path::default(),
            budget,
            binomials: FxHashMap::default(),
            totals: FxHashMap::default(),
            rolls: FxHashMap::default(),
        }
    }

    /// The score that the present path gives its next throw.
    fn score(&mut self, scores: impl FnOnce(&mut Self) -> Result<Rc<Chances>>) -> Result<i64> {
        self.budget.spend(effort::CARRY)?;
        if self.path.is_at_end() {
            let scores = scores(self)?;
            self.path.fork(scores)?;
        }
        Ok(self.path.score())
    }

    fn worked_out(&mut self, roll: &Roll) -> Result<Rc<Chances>> {
        roll.chances(&mut self.budget).map(Rc::new)
    }
}

/// Each place in a bag, with its share of it.
fn shares(bag: impl Iterator<Item = u32> + Clone) -> Rc<Chances> {
    let whole: f64 = bag.clone().map(f64::from).sum();
    let shares = (0..).zip(bag).filter(|(_, some)| *some > 0);
    Chances(shares.map(|(at, some)| (at, f64::from(some) / whole)).collect()).into()
}

impl Host for Branches<'_> {
    fn campaign(&mut self) -> &mut dyn Campaign {
        self.campaign
    }

    fn roll(&mut self, _: &str, roll: &Rc<Roll>) -> Result<i64> {
        self.score(|this| {
            this.budget.spend(roll.letters() as u64 * effort::LETTER)?;
            if !this.rolls.contains_key(roll) {
                let chances = this.worked_out(roll)?;
                this.rolls.insert(roll.clone(), chances);
            }
            Ok(this.rolls[roll].clone())
        })
    }

    fn total(&mut self, &Wanted { dice, count, .. }: &Wanted) -> Result<i64> {
        self.score(|this| {
            let key = (Rc::as_ptr(dice), count);
            if !this.totals.contains_key(&key) {
                let chances = match &dice.shape {
                    Shape::Numbered(bare) => this.worked_out(&bare.roll(count)?)?,
                    Shape::Worded(_, words) => shares(words.iter().map(|(_, sides)| *sides)),
                };
                this.totals.insert(key, chances);
            }
            Ok(this.totals[&key].clone())
        })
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
        let score = self.score(|this| {
            let key = (dice, chance.to_bits());
            if !this.binomials.contains_key(&key) {
                this.budget.spend(u64::from(dice) * effort::SCORE)?;
                this.binomials.insert(key, Chances::binomial(dice, chance).into());
            }
            Ok(this.binomials[&key].clone())
        });
        Ok(score? as u32)
    }

    fn pick(&mut self, _: &str, bag: &[(Value, u32)]) -> Result<usize> {
        Ok(self.score(|_| Ok(shares(bag.iter().map(|(_, some)| *some))))? as usize)
    }

    fn refuse(&mut self, refusal: Error) -> Result<()> {
        if !self.force {
            return Err(refusal);
        }
        self.overruled.get_or_insert(refusal.message);
        Ok(())
    }

    fn tell(&mut self, event: Event) -> Result<()> {
        self.owes |= matches!(event, Event::Owed { .. });
        Ok(())
    }
}
