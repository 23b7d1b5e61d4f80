//! `owe RULE when …`: a debt that a thing comes to owe, whichever command brings that about.

use super::{Duty, Expr, Program, RoutineId, Thing, Type, Value};

#[derive(Debug)]
pub struct Trigger {
    pub rule: RoutineId,
    pub duty: Duty,
    /// If the book gives none, the rule is owed by the thing itself.
    pub inputs: Vec<Expr>,
    pub watched: Expr,
    pub onset: Onset,
}

/// What must become of a formula that is watched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Onset {
    Holds,
    Falls,
    Rises,
}

impl Onset {
    /// As much of a value as matters. There is none for a thing that is not there, or for a
    /// formula that cannot be worked out.
    pub fn reading(self, value: Option<Value>) -> Value {
        match self {
            Self::Holds => value.is_some_and(|value| value.is_yes()).into(),
            Self::Falls | Self::Rises => value.unwrap_or(Value::None),
        }
    }

    /// Whether it has come about between two readings.
    pub fn is_between(self, was: &Value, is: &Value) -> bool {
        match (self, was, is) {
            (Self::Holds, ..) => is.is_yes() && !was.is_yes(),
            (Self::Falls, Value::Number(was), Value::Number(is)) => is < was,
            (Self::Rises, Value::Number(was), Value::Number(is)) => is > was,
            _ => false,
        }
    }
}

impl Program {
    /// The inputs of a rule that is owed by a thing, with nothing more said.
    pub fn owed_by(&self, rule: RoutineId, thing: Thing) -> Vec<Value> {
        Vec::from_iter(self[rule].inputs.first().map(|input| match input.holds {
            Type::Several(_) => [Value::Thing(thing)].into_iter().collect(),
            _ => Value::Thing(thing),
        }))
    }
}
