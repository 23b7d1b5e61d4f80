//! Dice that are wanted, and what may be given for them.

use std::fmt::Display;

use super::hand::no_face;
use super::notation::Die;
use super::{Given, Need};
use crate::base::error::{Error, Result, error};

/// So many dice of a kind, wanted at once.
pub struct Handful<'a> {
    pub label: &'a dyn Display,
    pub count: u32,
    pub die: &'a Die,
    pub brief: Brief,
}

/// What may be given for a whole handful in place of its faces.
#[derive(Clone, Copy)]
pub enum Brief {
    Nothing,
    Hits(Option<Need>),
    Total,
    /// They are read in pairs as tens and units, so `23` will do for `2 3`.
    Digits,
}

#[derive(Clone)]
pub enum Cast {
    Faces(Vec<i64>),
    Score(i64),
}

impl Handful<'_> {
    pub fn describe(&self, dice: u32) -> String {
        format!("{}, {}", self.label, self.notation(dice))
    }

    pub fn notation(&self, dice: u32) -> String {
        let more = if dice < self.count { " more" } else { "" };
        let need = match self.brief {
            Brief::Hits(Some(need)) => format!(" for {need}"),
            _ => String::new(),
        };
        format!("{dice}{}{more}{need}", self.die)
    }

    /// The two faces that `23` stands for, if a pair of digits is wanted after `had` dice.
    pub fn digits(&self, given: &Given, had: u32) -> Option<[i64; 2]> {
        let (Given::Face(pair @ 11..=66) | Given::Total(pair @ 11..=66)) = *given else {
            return None;
        };
        (matches!(self.brief, Brief::Digits) && had.is_multiple_of(2))
            .then_some([pair / 10, pair % 10])
    }

    /// Checks one die. A number that no die shows may have been meant as their total.
    pub fn check(&self, face: i64) -> Result<i64> {
        self.die.check(face).map_err(|fault| match self.whole(&Given::Total(face)) {
            Ok(_) => fault.hint(format!("give each die, or say `total {face}`")),
            Err(_) => fault,
        })
    }

    /// Checks `2 hits` or `total 17` against what these dice can show.
    pub fn whole(&self, given: &Given) -> Result<i64> {
        let dice = i64::from(self.count);
        let (score, possible) = match (given.clone(), self.brief) {
            (Given::Hits(hits), Brief::Hits(need)) => {
                let all_or_none =
                    |faces| if need.is_some_and(|need| need.count() == faces) { dice } else { 0 };
                (hits.into(), all_or_none(self.die.sides())..=dice - all_or_none(0))
            }
            (Given::Total(total), Brief::Total) => {
                let (low, high) = self.die.ends();
                (total, low.saturating_mul(dice)..=high.saturating_mul(dice))
            }
            (Given::Total(face), Brief::Nothing) if dice == 1 => return self.die.check(face),
            _ => {
                let what = match given {
                    Given::Hits(_) => "hits",
                    Given::Count(name, _) => name,
                    _ => "a total",
                };
                return Err(error!("{what} cannot stand for {}", self.describe(self.count))
                    .hint("give its faces"));
            }
        };
        if possible.contains(&score) {
            return Ok(score);
        }
        Err(error!("{} cannot come to {score}", self.describe(self.count)).hint(format!(
            "it can be {} to {}",
            possible.start(),
            possible.end()
        )))
    }
}

/// Checks an answer to a question about one handful.
pub fn fitting(given: Vec<Given>, handful: &Handful, had: u32) -> Result<Vec<Given>> {
    let wanted = handful.count - had;
    let mut dice = 0;
    for given in &given {
        dice += match given {
            _ if let Some([_, units]) = handful.digits(given, had + dice) => {
                handful.die.check(units).map(|_| 2)?
            }
            Given::Face(face) => handful.check(*face).map(|_| 1)?,
            Given::Word(word) => return Err(no_face(word)),
            Given::Hits(_) | Given::Total(_) | Given::Count(..) => {
                handful.whole(given).map(|_| handful.count)?
            }
            _ => 0,
        };
    }
    if dice > wanted {
        return Err(error!("too many dice")
            .hint(format!("give {wanted}; the next throw is asked for next")));
    }
    Ok(given)
}

pub fn too_few(next: &str) -> Error {
    error!("too few dice: next comes {next}")
        .hint("give every die after =, or end with `roll` to have the rest rolled")
}
