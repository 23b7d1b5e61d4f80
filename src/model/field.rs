//! The fields of tracked things, declared once for `add`, `set`, `show`, rosters and help.

use super::{Draft, Id, Kind};
use crate::base::calendar::Date;
use crate::base::choice::Choice;
use crate::base::coordinate::Coordinate;
use crate::base::error::{Result, error};
use crate::base::number::Decimal;
use crate::base::text::{Text, fold, tidy, yes_or_no};
use crate::base::value::Value;

/// What a field takes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    Number {
        may_be_negative: bool,
    },
    Flag,
    Choice(Vec<Text>),
    /// A number for each of these: `2 foot 1 tanks`.
    Rows(Vec<Text>),
    Text,
    Date,
    /// The name of another tracked thing.
    Link,
    /// A number or text, in a field that no rule set declares.
    Own,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Field {
    /// As in JSON: `full_attack`.
    pub key: Text,
    pub help: Text,
    pub input: Input,
    /// What a link may point at, or what text may be the name of.
    pub kinds: Vec<Kind>,
    /// It is a number that need not be whole.
    pub takes_fractions: bool,
}

impl Field {
    /// As typed: `full-attack`.
    pub fn word(&self) -> String {
        self.key.replace('_', "-")
    }

    pub fn is_number(&self) -> bool {
        matches!(self.input, Input::Number { .. })
    }

    /// Text that names a hidden thing of the field's kinds shows as nothing, as a link would.
    pub fn shown(&self, value: Value, draft: &Draft) -> Option<Value> {
        let may_name = self.input == Input::Text && !self.kinds.is_empty();
        (!(may_name && draft.is_hidden_name(&value.to_string()))).then_some(value)
    }

    /// The words that it can be, if it is a choice.
    pub fn choices(&self) -> &[Text] {
        if let Input::Choice(words) = &self.input { words } else { &[] }
    }
}

/// A type that a field can have.
pub trait FieldValue: Sized {
    const TAKES_FRACTIONS: bool = false;

    fn input() -> Input;
    fn read(text: &str, field: &Field, draft: &mut Draft) -> Result<Self>;
    fn value(&self, draft: &Draft) -> Option<Value>;
}

/// For a type whose value does not depend on the rest of the game.
macro_rules! plain {
    ($type:ty, $input:expr, |$text:ident, $field:pat_param| $read:expr $(, $constant:item)?) => {
        impl FieldValue for $type {
            $($constant)?

            fn input() -> Input {
                $input
            }

            fn read($text: &str, $field: &Field, _: &mut Draft) -> Result<Self> {
                $read
            }

            fn value(&self, _: &Draft) -> Option<Value> {
                Some((*self).into())
            }
        }
    };
}

const AMOUNT: Input = Input::Number { may_be_negative: false };

plain!(u32, AMOUNT, |text, field| text.parse::<Decimal>()?.count(&field.word()));
plain!(Decimal, AMOUNT, |text, _| text.parse(), const TAKES_FRACTIONS: bool = true;);
plain!(Date, Input::Date, |text, _| text.parse());
plain!(i32, Input::Number { may_be_negative: true }, |text, field| signed(text, field));
plain!(
    Coordinate,
    Input::Number { may_be_negative: true },
    |text, _| text.parse(),
    const TAKES_FRACTIONS: bool = true;
);
plain!(bool, Input::Flag, |text, field| flag(text, field));

fn signed(text: &str, field: &Field) -> Result<i32> {
    let size = text.strip_prefix(['-', '−']);
    let number = size.unwrap_or(text).parse::<Decimal>()?.count(&field.word())?.cast_signed();
    Ok(if size.is_some() { -number } else { number })
}

fn flag(text: &str, field: &Field) -> Result<bool> {
    yes_or_no(text).ok_or_else(|| error!("{} cannot be {text}", field.word()).hint("say yes or no"))
}

impl FieldValue for String {
    fn input() -> Input {
        Input::Text
    }

    fn read(text: &str, field: &Field, draft: &mut Draft) -> Result<Self> {
        if !field.kinds.is_empty() {
            draft.note_named(text, &field.kinds);
        }
        Ok(tidy(text))
    }

    fn value(&self, _: &Draft) -> Option<Value> {
        Some(self.clone().into())
    }
}

impl<T: Choice + Into<Value>> FieldValue for T {
    fn input() -> Input {
        Input::Choice(T::WORDS.iter().map(|&word| word.into()).collect())
    }

    fn read(text: &str, _: &Field, _: &mut Draft) -> Result<Self> {
        T::parse(text)
    }

    fn value(&self, _: &Draft) -> Option<Value> {
        Some((*self).into())
    }
}

impl FieldValue for Id {
    fn input() -> Input {
        Input::Link
    }

    fn read(text: &str, field: &Field, draft: &mut Draft) -> Result<Self> {
        if field.kinds == [Kind::SIDE] {
            return draft.side_called(text);
        }
        Ok(draft.find(text, &field.kinds)?.id)
    }

    fn value(&self, draft: &Draft) -> Option<Value> {
        draft.thing(*self).map(|thing| thing.name.to_string().into())
    }
}

impl<T: FieldValue> FieldValue for Option<T> {
    const TAKES_FRACTIONS: bool = T::TAKES_FRACTIONS;

    fn input() -> Input {
        T::input()
    }

    fn read(text: &str, field: &Field, draft: &mut Draft) -> Result<Self> {
        if fold(text) == "none" { Ok(None) } else { T::read(text, field, draft).map(Some) }
    }

    fn value(&self, draft: &Draft) -> Option<Value> {
        self.as_ref()?.value(draft)
    }
}
