//! Dice notation: its syntax tree, and how that is read, thrown and weighed.

mod bare;
mod budget;
mod chances;
mod number;
mod odds;
mod parse;
mod pool;
#[cfg(test)]
mod tests;
mod throw;

use std::fmt;
use std::ops::Range;

pub use bare::{Bare, Face};
pub use budget::Budget;
pub use chances::Chances;
pub use parse::looks_like_dice;

use super::{Random, too_many_dice};
use crate::base::choice::{choice, stored_as_text};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::text::join;

/// A whole line of notation. It displays as it was typed.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Roll {
    text: String,
    times: u32,
    expr: Expr,
    /// The test of the total that was probably meant, if it has a count that every die meets.
    meant: Option<String>,
}
stored_as_text!(Roll);

impl Default for Roll {
    fn default() -> Self {
        Self { text: "0".into(), times: 1, expr: Expr::Number(0), meant: None }
    }
}

impl Roll {
    /// Refuses a count that every die meets. It is still read, since a stored chart may have one.
    pub fn check_is_meant(&self) -> Result<()> {
        match &self.meant {
            Some(test) => Err(error!("this counts dice, and every one of them meets it")
                .hint(format!("to test the total, say `{test}`"))),
            None => Ok(()),
        }
    }

    /// How long it is as written, which is a measure of the work of going through it.
    pub fn letters(&self) -> usize {
        self.text.len()
    }

    /// Whether it is one d66 and nothing more.
    pub fn is_d66(&self) -> bool {
        let is_one = |pool: &Pool| pool.count == 1 && pool.die == Die::Digits;
        self.times == 1 && matches!(&self.expr, Expr::Pool(pool) if is_one(pool))
    }
}

#[derive(Debug, Default)]
pub struct Rolled {
    pub total: i64,
    /// Each repeat's total and dice; empty when nobody will read them.
    pub repeats: Vec<(i64, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Expr {
    Number(i64),
    Pool(Box<Pool>),
    Bracket(Box<Expr>),
    /// Signs of one rank, worked from left to right. A list, so that a long sum is not a deep tree.
    Chain(Box<Expr>, Vec<(Op, Expr)>),
    /// `(1d4)d6`: as many dice as the first part comes to, whatever the pool's own count.
    Counted(Box<Expr>, Box<Pool>),
    /// `min(…)` or `max(…)`, with its first argument and the others.
    Extreme(Extreme, Box<Expr>, Vec<Expr>),
    /// Division inside it is exact.
    Rounded(Rounding, Box<Expr>),
}

choice! {
    enum Extreme: "function" { Min = "min", Max = "max" }
}

choice! {
    /// As in a spreadsheet: up and halves go away from 0, and down goes towards it.
    enum Rounding: "function" { Nearest = "round", Up = "roundup", Down = "rounddown" }
}

impl Extreme {
    fn of<N: Ord>(self, left: N, right: N) -> N {
        if self == Self::Min { left.min(right) } else { left.max(right) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Test(Relation),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    Less,
    AtMost,
    Equal,
    AtLeast,
    More,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Condition(Relation, i64);

/// Dice of one kind. They are rerolled, exploded, clamped, kept and counted, in that order.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Pool {
    count: u32,
    die: Die,
    reroll: Option<Reroll>,
    explode: Option<Condition>,
    /// `!!`: an explosion adds to the die that exploded, instead of being a die of its own.
    compounds: bool,
    floor: Option<i64>,
    ceiling: Option<i64>,
    keep: Vec<Keep>,
    counts: Option<Condition>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Reroll {
    when: Condition,
    once: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Keep {
    Highest(usize),
    Lowest(usize),
    NotHighest(usize),
    NotLowest(usize),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Die {
    Plain(u32),
    /// `d66`: two d6 read as tens and units.
    Digits,
    Fudge,
    Average,
    Listed(Vec<i64>),
}

impl Die {
    fn listed(&self) -> &[i64] {
        match self {
            Self::Fudge => &[-1, 0, 1],
            Self::Average => &[2, 3, 3, 4, 4, 5],
            Self::Listed(faces) => faces,
            Self::Plain(_) | Self::Digits => &[],
        }
    }

    pub fn sides(&self) -> u32 {
        match self {
            Self::Plain(sides) => *sides,
            Self::Digits => 36,
            _ => self.listed().len() as u32,
        }
    }

    /// The face on a side, counting sides from 0.
    fn face(&self, side: u32) -> i64 {
        match self {
            Self::Plain(_) => i64::from(side) + 1,
            Self::Digits => i64::from(side / 6 * 10 + side % 6 + 11),
            _ => self.listed()[side as usize],
        }
    }

    pub fn faces(&self) -> impl Iterator<Item = i64> {
        (0..self.sides()).map(|side| self.face(side))
    }

    /// The lowest face and the highest.
    pub fn ends(&self) -> (i64, i64) {
        match self {
            Self::Plain(sides) => (1, (*sides).into()),
            _ => (self.faces().min().unwrap_or(0), self.faces().max().unwrap_or(0)),
        }
    }

    pub fn roll(&self, random: &mut Random) -> i64 {
        self.face(random.face(self.sides()) - 1)
    }

    /// A face as read from a real die, on which 10 and 100 are marked 0.
    pub fn check(&self, face: i64) -> Result<i64> {
        let faces = match self {
            Self::Plain(sides @ (10 | 100)) if face == 0 => return Ok((*sides).into()),
            Self::Plain(sides) if (1..=i64::from(*sides)).contains(&face) => return Ok(face),
            Self::Plain(sides) => format!("1 to {sides}"),
            _ if self.faces().any(|own| own == face) => return Ok(face),
            _ => join(self.faces().take(20), " "),
        };
        Err(error!("a {self} has no {face}").hint(format!("its faces are {faces}")))
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(sides) => write!(f, "d{sides}"),
            Self::Digits => f.write_str("d66"),
            Self::Fudge => f.write_str("dF"),
            Self::Average => f.write_str("dAv"),
            Self::Listed(faces) => write!(f, "d{{{}}}", join(faces, ",")),
        }
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Op {
    fn apply(self, left: i64, right: i64) -> Result<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide if right == 0 => return Err(number::division_by_zero()),
            Self::Divide => left.checked_div(right).map(|quotient| {
                quotient - i64::from(left % right != 0 && (left < 0) != (right < 0))
            }),
            Self::Test(relation) => Some(relation.holds(left, right).into()),
        }
        .ok_or_else(number::overflow)
    }

    fn sign(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "×",
            Self::Divide => "/",
            Self::Test(Relation::Less) => "<",
            Self::Test(Relation::AtMost) => "<=",
            Self::Test(Relation::Equal) => "=",
            Self::Test(Relation::AtLeast) => ">=",
            Self::Test(Relation::More) => ">",
        }
    }
}

impl Relation {
    fn holds<N: Ord>(self, left: N, right: N) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::AtLeast => left >= right,
            Self::More => left > right,
        }
    }
}

impl Condition {
    fn holds(self, value: i64) -> bool {
        self.0.holds(value, self.1)
    }
}

impl Pool {
    fn with_count(&self, count: i64) -> Result<Self> {
        match u32::try_from(count) {
            Ok(count) if count <= limits::DICE => Ok(Self { count, ..self.clone() }),
            _ if count > 0 => Err(too_many_dice()),
            _ => Err(error!("the number of dice comes to {count}")
                .hint("keep it from going below 0, like `max(0, d4-2)d6`")),
        }
    }

    fn clamp(&self, face: i64) -> i64 {
        face.max(self.floor.unwrap_or(i64::MIN)).min(self.ceiling.unwrap_or(i64::MAX))
    }

    /// What a die that is kept adds to the total.
    fn score(&self, value: i64) -> i64 {
        self.counts.map_or(value, |condition| condition.holds(value).into())
    }

    fn explodes(&self, face: i64) -> bool {
        self.explode.is_some_and(|condition| condition.holds(face))
    }

    /// Which of so many dice are kept, when they are ranked from the highest down.
    fn kept(&self, dice: usize) -> Range<usize> {
        self.keep.iter().fold(0..dice, |Range { start, end }, keep| match *keep {
            Keep::Highest(n) => start..start + n.min(end - start),
            Keep::Lowest(n) => end - n.min(end - start)..end,
            Keep::NotHighest(n) => start + n.min(end - start)..end,
            Keep::NotLowest(n) => start..end - n.min(end - start),
        })
    }
}
