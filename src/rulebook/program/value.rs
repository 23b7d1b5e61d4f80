//! What a name or a field holds while a rule runs.

use std::rc::Rc;

use super::{Faces, Number, Program, Type, Uncounted, Word};
use crate::base::text::list;
use crate::dice::notation::Roll;

/// A thing of the campaign, by a number that only the campaign understands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Thing(pub usize);

impl Thing {
    /// The one thing of the kind `game`.
    pub const GAME: Self = Self(usize::MAX);
}

/// The check has made sure that each is of the sort that is asked of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Unset,
    /// No thing, no word, or the score that no throw reaches.
    None,
    /// A flag, too, is 1 or 0.
    Number(Number),
    Word(Word),
    Thing(Thing),
    List(Rc<Vec<Value>>),
    /// Dice that have been thrown.
    Faces(Rc<Faces>),
    /// A count of real dice, which the referee is asked for only when it is read.
    Uncounted(Rc<Uncounted>),
    /// Dice in a field, which are thrown whenever it is read.
    Roll(Rc<Roll>),
}

impl Value {
    pub fn number(&self) -> Number {
        match self {
            Self::Number(number) => *number,
            _ => Number::ENDLESS,
        }
    }

    pub fn is_yes(&self) -> bool {
        matches!(self, Self::Number(number) if *number != Number::ZERO)
    }

    pub fn word(&self) -> Word {
        match self {
            Self::Word(word) => word.clone(),
            _ => Word::none(),
        }
    }

    pub fn thing(&self) -> Option<Thing> {
        match self {
            Self::Thing(thing) => Some(*thing),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// A count or a place in a list; 0 if it is neither.
    pub fn index(&self) -> usize {
        self.number().whole().and_then(|whole| whole.try_into().ok()).unwrap_or(0)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        if number == Number::ENDLESS { Self::None } else { Self::Number(number) }
    }
}

impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        Self::Number(whole.into())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count.into())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        i64::from(flag).into()
    }
}

impl From<Word> for Value {
    fn from(word: Word) -> Self {
        if word.is_none() { Self::None } else { Self::Word(word) }
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::List(Rc::new(items.into_iter().collect()))
    }
}

impl Program {
    /// A value as it is said at the table.
    pub fn spoken(
        &self,
        value: &Value,
        holds: &Type,
        name: &mut dyn FnMut(Thing) -> String,
    ) -> String {
        match (value, holds) {
            (Value::Number(_), Type::Flag) => Word::of_flag(value.is_yes()).to_string(),
            (Value::Number(number), _) => number.to_string(),
            (Value::Word(word), _) => word.to_string(),
            (Value::Thing(thing), _) => name(*thing),
            (Value::Roll(roll), _) => roll.to_string(),
            (Value::List(rows), Type::PerRow(chart, _)) => {
                let rows = rows.iter().zip(self[*chart].rows.words());
                let rows = rows.map(|(number, row)| format!("{row} {}", number.number()));
                rows.collect::<Vec<_>>().join(", ")
            }
            (Value::List(items), _) if !items.is_empty() => {
                let item = holds.item().unwrap_or(Type::Mixed);
                list(items.iter().map(|it| self.spoken(it, &item, name)), "and")
            }
            _ => "none".into(),
        }
    }
}
