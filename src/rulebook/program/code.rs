//! A rule as a list of instructions.

use super::{
    Arithmetic, Bounds, ChartId, DeckId, Expr, FieldId, KindId, Relation, RoutineId, Type,
};
use crate::rulebook::mistake::Place;

/// Where a rule keeps one of its names.
pub type Slot = usize;
/// The number of an instruction.
pub type Address = usize;

#[derive(Debug, Clone)]
pub struct Instruction {
    pub action: Action,
    pub place: Place,
    /// What its dice are `for`.
    pub label: Option<Vec<Piece>>,
    pub repeats: Option<Repeats>,
    /// It names a throw, which a later step compares with this score and no other.
    pub score: Option<(Relation, Expr)>,
}

/// An instruction makes one throw, and makes it again in every pass of a loop.
#[derive(Debug, Clone, Copy)]
pub struct Repeats {
    /// It has the passes, or the items, that are left.
    pub passes: Slot,
    /// What the throw needs is not sure to be the same each time.
    pub may_vary: bool,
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
        /// The counts that come next, as far as they can be worked out before the throw.
        aims: Vec<CountAhead>,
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
        duty: Duty,
    },
    Tell {
        side: Expr,
        pieces: Vec<Piece>,
        delay: Option<(Expr, Period)>,
    },
    /// Takes back the debts of a rule that begin with these inputs.
    Cancel {
        rule: RoutineId,
        inputs: Vec<Expr>,
    },
    /// Records that a side has won; or with `none`, that the game is drawn.
    Victory(Expr),
    Add(Box<Addition>),
    Remove(Expr, KindId),
    /// Makes a hidden thing public.
    Reveal(Expr),
    Shuffle(DeckId),
    Discard(Expr, DeckId),
    /// Moves the clock on by one phase.
    Advance,
    /// Passes over some phases without their steps, for the `next` that follows.
    Skip(Skip),
    /// Moves the date on, once the other steps are over.
    PassTime {
        length: Expr,
        is_months: bool,
    },
    /// `playing = SIDE`.
    GiveTurn(Expr),
    /// `acting = THING`.
    GiveGo(Expr),
    Goal(Slot, Expr),
}

/// A count that will be made of a throw, if some tests come out so.
#[derive(Debug, Clone)]
pub struct CountAhead {
    pub count: Expr,
    pub provided: Vec<(Expr, bool)>,
    /// The throw may be counted in other ways too, so this is not all that it needs.
    pub has_others: bool,
}

/// How a rule that is left for later comes to be played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    Owed,
    /// It is owed, unless just the same is owed already.
    OwedOnce,
    /// A player may have it played, until the clock moves on.
    Offered,
    /// Nobody need type it: it runs when it falls due.
    Automatic,
}

/// A change to a field, or to one row of a field or an input.
#[derive(Debug, Clone)]
pub struct Change {
    pub target: Target,
    pub row: Option<(ChartId, Expr)>,
    pub by: Option<Arithmetic>,
    pub value: Expr,
}

/// A new thing, which is left in a slot.
#[derive(Debug, Clone)]
pub struct Addition {
    pub slot: Slot,
    pub kind: KindId,
    /// If this is empty, it is called after its type.
    pub name: Vec<Piece>,
    pub given: Vec<(FieldId, Expr)>,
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
    /// It lasts until the phase at this place in the turn. Its formula is the side whose phase that
    /// must be, or none.
    Phase(usize),
}

impl Piece {
    pub fn formulas(pieces: &[Self]) -> impl Iterator<Item = &Expr> {
        pieces.iter().filter_map(|piece| match piece {
            Self::Value(value, _) => Some(value),
            Self::Words(_) => None,
        })
    }
}

impl Action {
    /// The slots that it gives a value to.
    pub fn written(&self) -> Vec<Slot> {
        match self {
            Self::Set { slot, .. } | Self::Keep { slot, .. } | Self::Goal(slot, _) => vec![*slot],
            Self::Take { item, .. } => vec![*item],
            Self::Add(addition) => vec![addition.slot],
            Self::Call(call) => call.results.iter().map(|(_, ours)| *ours).collect(),
            Self::Change(change) if let Target::Slot(slot) = change.target => vec![slot],
            _ => Vec::new(),
        }
    }

    /// Where it may go other than to the next instruction.
    pub fn jumps_to(&self) -> Option<Address> {
        match self {
            Self::Unless(_, to) | Self::Jump(to) | Self::Again(to) => Some(*to),
            Self::CountDown(_, to) | Self::Take { done: to, .. } => Some(*to),
            _ => None,
        }
    }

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
            Self::Refuse(pieces) | Self::Say(pieces) => Piece::formulas(pieces).collect(),
            Self::Tell { side, pieces, delay } => {
                let delay = delay.as_ref().map(|(delay, _)| delay);
                [side].into_iter().chain(Piece::formulas(pieces)).chain(delay).collect()
            }
            Self::Add(addition) => {
                let given = addition.given.iter().map(|(_, value)| value);
                Piece::formulas(&addition.name).chain(given).collect()
            }
            Self::Remove(one, _) | Self::Victory(one) | Self::PassTime { length: one, .. } => {
                vec![one]
            }
            Self::Discard(one, _) | Self::GiveGo(one) | Self::Reveal(one) => vec![one],
            Self::Cancel { inputs, .. } => inputs.iter().collect(),
            Self::Owe { inputs, delay, .. } => {
                inputs.iter().chain(delay.as_ref().map(|(delay, _)| delay)).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// What `next side`, `next turn` and `next game` pass over the rest of, or where `next phase` goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Side,
    Turn,
    Game,
    /// By its place in the turn.
    To(usize),
}
