//! A formula, as a tree.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{ChartId, DeckId, Dice, FieldId, KindId, Number, Piece, Rounding, RulingId, Slot};
use super::{Type, Value, Word};
use crate::rulebook::mistake::Place;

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
    /// A thing. Whether it stays in play for now, though it may be out.
    IsSpared,
    /// Two things on the map. With the field that has the place of each, unless it is a town.
    Distance([Option<FieldId>; 2]),
    /// Numbers by row; a word.
    Row(ChartId),
    /// A row; a column; perhaps a shift.
    LookUp {
        chart: ChartId,
        reading: Reading,
        has_dice: bool,
        is_percentage: bool,
    },

    /// A word. Its place among these.
    Rung(Rc<[Word]>),
    /// A place among these words, which stops at their ends.
    AtRung(Rc<[Word]>),
    /// The values in a text. It is that text, as a word.
    Text(Rc<[Piece]>),
    /// A total. It is the row that has it, in the chart's column of throws.
    RowThrown(ChartId),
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
    In {
        /// `tough` is in `fast, tough 3`.
        ignores_values: bool,
    },
    /// A word that lists keywords; one of them.
    KeywordValue {
        /// What a keyword that is not there comes to.
        is_score: bool,
        has_dice: bool,
    },
    /// A word that lists keywords.
    Keywords,
    /// A word that lists keywords; a keyword; perhaps its value.
    With,
    Without,
    /// A value that may be worked out from hidden ones, and may be told even so.
    Reveal,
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
    /// The item with the highest score. Any dice are thrown again by those that tie for that.
    Best,
    Length,
    /// A list of lists.
    Flatten,
    Unique,
    /// A list, of which this item is wanted. Past its end that is none.
    Nth(usize),
    /// A list that may not have more than one item, which is wanted.
    TheOne,
    /// A list; how many of its items come after the one that is wanted.
    FromEnd,
    /// A card, which is none unless it is a thing's.
    AsThing,
    /// Within a phase, gives the go to a side or a thing that can have it. Says whether there is one.
    HandOver {
        /// The side that has it now is the first to be tried, and not the last.
        may_stay: bool,
    },
    /// Takes the next debt that the odds follow: its rule's number, then its inputs. Or none.
    NextDebt,
    /// A list; perhaps the chances of each item. With what the pick is for.
    OneOf(Rc<str>),
    Draw(DeckId),
    /// A list; the side that picks from it, or none; the values in the text of the question.
    Ask(Rc<Question>),
    /// The first and the last of some whole numbers.
    Range,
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
    /// The same for dice that have been kept. With what the new throw is for.
    RerollKept(Rc<str>),
    /// Kept dice; a list of some of their faces, whose dice are thrown again.
    RerollListed(Rc<str>),
    /// Dice; a test of one face; how many that pass it are turned; the face that they are turned
    /// to; the values held.
    Turned,
    /// Dice with words, each perhaps under an `if`. With the die that has all their faces.
    Pool(Rc<Dice>),
    /// Dice. It is a value that holds them, with every face seen, to go from one rule to another.
    Packed,
    /// Such a value. It is those dice again.
    Unpacked,
    /// Dice. It is a list of their faces.
    EachFace,
    /// Dice; a test of two faces; the dice that they are paired with; the values held.
    Pairs,
    /// In the test of pairs, the face of the second die.
    PairedFace,
}

#[derive(Debug)]
pub struct Question {
    pub text: Vec<Piece>,
    /// What each answer is.
    pub holds: Type,
    /// He goes on answering until he says none.
    pub is_for_several: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Turn,
    Phase,
    Playing,
    Acting,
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

impl Op {
    /// Whether its second part is worked out for each item of its first.
    pub fn goes_through_a_list(&self) -> bool {
        matches!(self, Self::Where | Self::By | Self::Map | Self::Best)
    }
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

    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::More,
            Self::More => Self::AtMost,
            Self::AtLeast => Self::Less,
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
        let throws = matches!(op, Op::Throw(..) | Op::RerollKept(_) | Op::RerollListed(_))
            || matches!(op, Op::Draw(_) | Op::OneOf(_) | Op::Ask(_))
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
        matches!(self.op, Op::Throw(..) | Op::Reroll) || self.remakes_dice()
    }

    /// Whether it is dice that are made from others.
    pub fn remakes_dice(&self) -> bool {
        matches!(
            self.op,
            Op::RerollKept(_) | Op::RerollListed(_) | Op::Turned | Op::Pool(_) | Op::Unpacked
        )
    }

    /// Whether it, or any part of it, meets a test.
    pub fn any(&self, test: &mut impl FnMut(&Op) -> bool) -> bool {
        test(&self.op) || self.parts.iter().any(|part| part.any(test))
    }
}
