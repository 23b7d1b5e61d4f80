//! A rule as a list of instructions, and its formulas as trees.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Bounds, ChartId, DeckId, Dice, FieldId, KindId, Number, Rounding};
use super::{RoutineId, RulingId, Type, Value};
use crate::rulebook::mistake::Place;

/// Where a rule keeps one of its names.
pub type Slot = usize;
/// The number of an instruction.
pub type Address = usize;

#[derive(Debug, Clone)]
pub struct Instruction {
    pub action: Action,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub enum Action {
    /// With what `why` is to show the value as, unless the step is not one that was written.
    Set {
        slot: Slot,
        value: Expr,
        shown: Option<Type>,
    },
    /// Throws dice and keeps their faces. If counts alone will be read of them, these are the
    /// names of those counts.
    Keep {
        slot: Slot,
        throw: Expr,
        counts: Vec<String>,
    },
    Change(Box<Change>),
    /// Holds an input to its bounds.
    Bound(Slot, Bounds),
    Unless(Expr, Address),
    Jump(Address),
    /// The top of `repeat N times`, with the passes that are left and the way out.
    CountDown(Slot, Address),
    /// A pass of `repeat until`, with the passes so far.
    Pass(Slot),
    /// The top of `each`.
    Take {
        list: Slot,
        item: Slot,
        done: Address,
    },
    /// The bottom of a loop.
    Again(Address),
    Call(Call),
    Refuse(Vec<Piece>),
    Say(Vec<Piece>),
    Owe {
        rule: RoutineId,
        inputs: Vec<Expr>,
        delay: Option<(Expr, Period)>,
    },
    Shuffle(DeckId),
    /// Moves the clock on by one phase.
    Advance,
    /// `playing = SIDE`.
    GiveTurn(Expr),
    Goal(Slot, Expr),
}

/// A change to a field, or to one row of a field or an input.
#[derive(Debug, Clone)]
pub struct Change {
    pub target: Target,
    pub row: Option<(ChartId, Expr)>,
    pub by: Option<Arithmetic>,
    pub value: Expr,
}

#[derive(Debug, Clone)]
pub enum Target {
    Slot(Slot),
    Field(Expr, FieldId),
}

#[derive(Debug, Clone)]
pub struct Call {
    pub routine: RoutineId,
    pub inputs: Vec<Expr>,
    /// Each slot of the routine's that is wanted, and the caller's slot for it.
    pub results: Vec<(Slot, Slot)>,
}

#[derive(Debug, Clone)]
pub enum Piece {
    Words(String),
    Value(Expr, Type),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Period {
    Turns,
    Days,
}

#[derive(Debug, Clone)]
pub struct Expr {
    pub op: Op,
    pub parts: Vec<Expr>,
    pub place: Place,
    /// It, or some part of it, throws dice, draws or picks.
    pub throws: bool,
    /// How deep its parts go, counting the formulas of the fields that it reads.
    pub depth: usize,
}

/// What a formula does with its parts, which each comment names in order.
#[derive(Debug, Clone)]
pub enum Op {
    Constant(Value),
    /// Kept dice are read as their total.
    Slot(Slot),
    IsUnset(Slot),
    /// The thing whose field is being worked out.
    This,
    /// The item that a list is at, or that of the list so many further out.
    Item(usize),
    Ruling(RulingId),
    Clock(Clock),
    /// A thing.
    Field(FieldId),
    /// A thing.
    NameOf,
    /// Numbers by row; a word.
    Row(ChartId),
    /// A row; a column; perhaps a shift.
    LookUp {
        chart: ChartId,
        reading: Reading,
        has_dice: bool,
        is_percentage: bool,
    },

    /// A word that reads as a number.
    AsNumber,
    /// A flag.
    AsWord,
    Arithmetic(Arithmetic),
    /// A number; its decimal places.
    Round(Rounding),
    Abs,
    Compare(Relation),
    /// A value; then values, lists, or words that list words.
    In,
    Not,
    And,
    Or,
    If,
    /// Numbers, or lists of them.
    Sum,
    /// Numbers, or lists of them: the least or the greatest.
    Extreme(Ordering),

    /// All of a kind, out or not.
    All(KindId),
    /// The same for `each`, which in a phase reaches the hidden ones too.
    Each(KindId),
    /// Its items.
    List,
    /// A list; a formula of each item.
    Where,
    By,
    Map,
    Length,
    /// A list. With what the pick is for.
    OneOf(Rc<str>),
    Draw(DeckId),
    CardsLeft(DeckId),

    /// How many dice. As a value it is their total, or the word on the one die.
    Throw(Rc<Dice>, Rc<str>),
    /// Kept dice, as the first part of a count or a rank.
    Faces(Slot),
    /// Dice; a test of one face; the values that the test holds. With the count's name.
    Count(Rc<str>),
    /// In the test of a count, the face.
    Face,
    /// In the test of a count, a value worked out once for all the faces.
    Held(usize),
    /// Dice; a rank, from the lowest or from the greatest.
    Ranked(Ordering),
    /// Dice; a test of one face; a rank among the dice that pass it; the values that the test holds.
    RankedAmong(Ordering),
    /// A throw; a test of one face; how many that pass it may be thrown again; the values held.
    Reroll,
    /// Dice; a test of two faces; the dice that they are paired with; the values held.
    Pairs,
    /// In the test of pairs, the face of the second die.
    PairedFace,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Turn,
    Phase,
    Playing,
    Month,
    MonthNumber,
    Season,
}

/// How a chart's cells are taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Words,
    /// A blank is 0.
    Numbers,
    /// A blank is `none`.
    Scores,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    More,
    AtLeast,
}

impl Arithmetic {
    pub fn apply(self, left: Number, right: Number) -> Option<Number> {
        match self {
            Self::Add => left.plus(right),
            Self::Subtract => left.minus(right),
            Self::Multiply => left.times(right),
            Self::Divide => left.divided_by(right),
            Self::Modulo => left.modulo(right),
        }
    }
}

impl Relation {
    /// The same test, with its sides changed over.
    pub fn turned(self) -> Self {
        match self {
            Self::Less => Self::More,
            Self::AtMost => Self::AtLeast,
            Self::More => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }

    pub fn holds(self, left: &Value, right: &Value) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => left.number() < right.number(),
            Self::AtMost => left.number() <= right.number(),
            Self::More => left.number() > right.number(),
            Self::AtLeast => left.number() >= right.number(),
        }
    }
}

impl Expr {
    pub fn new(op: Op, parts: impl Into<Vec<Self>>, place: Place) -> Self {
        let parts = parts.into();
        let throws = matches!(op, Op::Throw(..) | Op::Draw(_) | Op::OneOf(_))
            || parts.iter().any(|part| part.throws);
        let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
        Self { op, parts, place, throws, depth }
    }

    pub fn constant(value: impl Into<Value>, place: Place) -> Self {
        Self::new(Op::Constant(value.into()), [], place)
    }

    pub fn as_constant(&self) -> Option<&Value> {
        match &self.op {
            Op::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Whether it is dice that are about to be thrown.
    pub fn is_throw(&self) -> bool {
        matches!(self.op, Op::Throw(..) | Op::Reroll)
    }

    /// Whether it, or any part of it, meets a test.
    pub fn any(&self, test: &mut impl FnMut(&Op) -> bool) -> bool {
        test(&self.op) || self.parts.iter().any(|part| part.any(test))
    }
}

impl Action {
    pub fn formulas(&self) -> Vec<&Expr> {
        match self {
            Self::Set { value: one, .. } | Self::Keep { throw: one, .. } => vec![one],
            Self::Unless(one, _) | Self::Goal(_, one) | Self::GiveTurn(one) => vec![one],
            Self::Change(change) => {
                let thing = match &change.target {
                    Target::Field(thing, _) => Some(thing),
                    Target::Slot(_) => None,
                };
                let row = change.row.as_ref().map(|(_, row)| row);
                thing.into_iter().chain(row).chain([&change.value]).collect()
            }
            Self::Bound(_, Bounds::Between(ends)) => ends.iter().collect(),
            Self::Call(call) => call.inputs.iter().collect(),
            Self::Refuse(pieces) | Self::Say(pieces) => (pieces.iter())
                .filter_map(|piece| match piece {
                    Piece::Value(value, _) => Some(value),
                    Piece::Words(_) => None,
                })
                .collect(),
            Self::Owe { inputs, delay, .. } => {
                inputs.iter().chain(delay.as_ref().map(|(delay, _)| delay)).collect()
            }
            _ => Vec::new(),
        }
    }
}
