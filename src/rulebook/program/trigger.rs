//! `owe RULE when …` and `do RULE when …`: what a thing sets off, whichever command brings that about.

use super::{Duty, Expr, Program, RoutineId, Thing, Type, Value};
use crate::rulebook::limits;

#[derive(Debug)]
pub struct Trigger {
    pub rule: RoutineId,
    pub duty: Duty,
    /// The phase that it waits for, by its place in the turn.
    pub phase: Option<usize>,
    /// If the book gives none, the rule is owed by the thing itself. They may read how far a number
    /// has moved, as if that were the item of a list.
    pub inputs: Vec<Expr>,
    pub watched: Expr,
    pub onset: Onset,
}

impl Trigger {
    /// It is a `do … when`.
    pub fn is_automatic(&self) -> bool {
        self.duty == Duty::Automatic
    }
}

/// What must become of a formula that is watched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Onset {
    Holds,
    /// A number rises, or else falls.
    Moves {
        rises: bool,
        counts_points: bool,
    },
}

impl Onset {
    /// As much of a value as matters. There is none for a thing that is not there, or for a
    /// formula that cannot be worked out.
    pub fn reading(self, value: Option<Value>) -> Value {
        match self {
            Self::Holds => value.is_some_and(|value| value.is_yes()).into(),
            Self::Moves { .. } => value.unwrap_or(Value::None),
        }
    }

    /// Each time that it has come about between two readings, with how far it has then moved.
    pub fn between(self, was: &Value, is: &Value) -> Vec<Value> {
        let once = |has_come: bool, by: Value| Vec::from_iter(has_come.then_some(by));
        match (self, was, is) {
            (Self::Holds, ..) => once(is.is_yes() && !was.is_yes(), Value::None),
            (Self::Moves { rises, counts_points }, Value::Number(was), Value::Number(is)) => {
                let (low, high) = if rises { (was, is) } else { (is, was) };
                match high.minus(*low).map(Value::from) {
                    Some(by) if counts_points => vec![1i64.into(); by.index().min(limits::PASSES)],
                    by => once(high > low, by.unwrap_or(Value::None)),
                }
            }
            _ => Vec::new(),
        }
    }
}

impl Program {
    /// Whether some kind has a `do RULE when …`.
    pub fn reacts(&self) -> bool {
        self.set_off().next().is_some()
    }

    /// The rules of those.
    pub fn set_off(&self) -> impl Iterator<Item = RoutineId> {
        let triggers = self.kinds.iter().flat_map(|kind| &kind.debts);
        triggers.filter(|trigger| trigger.is_automatic()).map(|trigger| trigger.rule)
    }

    /// The inputs of a rule that is owed by a thing, with nothing more said.
    pub fn owed_by(&self, rule: RoutineId, thing: Thing) -> Vec<Value> {
        Vec::from_iter(self[rule].inputs.first().map(|input| match input.holds {
            Type::Several(_) => [Value::Thing(thing)].into_iter().collect(),
            _ => Value::Thing(thing),
        }))
    }
}
