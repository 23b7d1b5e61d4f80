//! The throws that a rule can make.

use std::cmp::Ordering;
use std::fmt::Display;

use super::Play;
use super::odds::effort;
use super::source::{DiceSource, Moment};
use super::story::why;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::capital;
use crate::dice::notation::{Roll, Rolled};
use crate::dice::{Ask, Bands, Contest, Need, RealDice, Scoring, Throw, too_many_dice};
use crate::model::Id;

impl Play<'_, '_> {
    /// Credits the throws that follow to a side.
    pub fn thrown_by(&mut self, side: Option<Id>) {
        self.story.thrower = side;
    }

    /// The dice, and the moment at which they are wanted.
    pub fn source(&mut self) -> (&mut dyn DiceSource, Moment<'_>) {
        (self.dice, Moment { story: &self.story, draft: &self.game })
    }

    fn throw(
        &mut self,
        label: &dyn Display,
        count: u32,
        sides: u32,
        scoring: Scoring,
    ) -> Result<u32> {
        let (dice, moment) = self.source();
        match count {
            0 => Ok(0),
            1..=limits::DICE => dice.throw(&Throw { label, count, sides, scoring }, moment),
            _ => Err(too_many_dice()),
        }
    }

    /// How many of `count` dice succeed.
    pub fn hits(&mut self, label: impl Display, count: u32, need: impl Into<Need>) -> Result<u32> {
        let need = need.into();
        self.throw(&label, count, need.sides, Scoring::Hits(need))
    }

    /// Whether one die succeeds.
    pub fn test(&mut self, label: impl Display, need: impl Into<Need>) -> Result<bool> {
        Ok(self.hits(label, 1, need)? == 1)
    }

    pub fn sum(&mut self, label: impl Display, count: u32, sides: u32) -> Result<u32> {
        self.throw(&label, count, sides, Scoring::Sum)
    }

    /// One die, read by `meaning`: the result is the one of `results` that it picks.
    pub fn read<T: Copy + PartialEq>(
        &mut self,
        label: impl Display,
        sides: u32,
        results: &[T],
        meaning: impl Fn(u32) -> T,
    ) -> Result<T> {
        let index =
            |face| results.iter().position(|result| *result == meaning(face)).unwrap_or(0) as u32;
        Ok(results[self.throw(&label, 1, sides, Scoring::Band(&index))? as usize])
    }

    /// One die plus `bonus`, looked up in bands that cover it.
    pub fn band<T: Copy + Display, const SIDES: i64>(
        &mut self,
        label: impl Display,
        bands: &Bands<T, SIDES>,
        bonus: u32,
    ) -> Result<T> {
        let index = |face: u32| bands.index(face.saturating_add(bonus));
        let (span, result) =
            bands.at(self.throw(&label, 1, SIDES as u32, Scoring::Band(&index))?);
        why!(self, "{}: {span} gives {result}.", capital(&label.to_string()));
        Ok(result)
    }

    /// How the first thrower's score compares with the second's.
    pub fn contest(&mut self, contest: &Contest) -> Result<Ordering> {
        let (dice, moment) = self.source();
        dice.contest(contest, moment)
    }

    pub fn roll(&mut self, label: &str, roll: &Roll) -> Result<Rolled> {
        roll.check_is_meant()?;
        if self.dice.walk().is_none() {
            self.game.note_effort(roll.letters() as u64 * effort::LETTER);
        }
        let (dice, moment) = self.source();
        dice.roll(label, roll, moment)
    }

    /// For words, cards and named counts.
    pub fn with_real_dice<T>(
        &mut self,
        cast: impl FnOnce(&mut RealDice, Ask) -> Result<T>,
    ) -> Result<T> {
        let ((dice, moment), mut cast, mut thrown) = (self.source(), Some(cast), None);
        dice.lend(moment, &mut |dice, ask| thrown = cast.take().map(|cast| cast(dice, ask)));
        thrown.unwrap_or_else(|| Err(Error::too_much_work()))
    }

    /// A chain of throws, which gives `None` if the referee says `stop` in place of one.
    pub fn until_stopped<T>(
        &mut self,
        chain: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        match chain(self) {
            Err(_) if self.dice.has_stopped() => Ok(None),
            ended => ended.map(Some),
        }
    }
}
