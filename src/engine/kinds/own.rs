//! Fields that no rule set declares: a roster's other columns, and those made by `force set`.
//!
//! They are kept where a rulebook keeps its fields, so a book that declares one reads it.

use std::rc::Rc;

use itertools::Itertools;
use num_rational::Ratio;
use serde_json::Value as Stored;

use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::number::{Decimal, with_decimal_point};
use crate::base::text::{fold, shorten, tidy};
use crate::base::value::{Fraction, Value, Values};
use crate::engine::Game;
use crate::model::{Field, FieldValue, Id, Input, Kind, Thing};

/// Every thing has these, and not as fields of its own.
const RESERVED: [&str; 3] = ["name", "kind", "side"];

/// Comes before the name of an own field while the rules in play have a real one so called.
const ASIDE: &str = "own_";

impl Field {
    /// The field that a heading or a typed word makes: `Hit Points` is `hit_points`.
    pub fn own(name: &str) -> Result<Self> {
        let folded =
            fold(name).replace('%', " percent ").replace('#', " number ").replace('\'', "");
        let key =
            folded.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).join("_");
        if key.is_empty() || RESERVED.contains(&key.as_str()) {
            return Err(error!("a field cannot be called {name}").hint("choose another word"));
        }
        if key.chars().count() > limits::NAME_LETTERS {
            return Err(error!("{} is too long a name for a field", shorten(name, 40))
                .hint(format!("the limit is {} letters", limits::NAME_LETTERS)));
        }
        Ok(Self::own_keyed(&key))
    }

    fn own_keyed(key: &str) -> Self {
        let help = "a number or text, and `none` takes it away".into();
        Self {
            key: key.to_owned().into(),
            help,
            input: Input::Own,
            kinds: Vec::new(),
            takes_fractions: true,
        }
    }

    pub fn is_own(&self) -> bool {
        self.input == Input::Own
    }
}

impl Game<'_> {
    /// Whether a rulebook has declared a field, which is then the book's to check and to show.
    pub fn is_in_a_book(&self, kind: &Kind, key: &str) -> bool {
        let mut books = self.rules.field_sets(kind).iter().filter(|it| it.shared_as().is_none());
        books.any(|book| book.keeps(key))
    }

    /// Whether the rules in play have a field of this name.
    pub fn is_a_real_field(&self, kind: &Kind, key: &str) -> bool {
        self.field_sets_shown(kind, None).iter().any(|fields| {
            fields.works_out(key) || fields.fields().iter().any(|field| field.key == key)
        })
    }

    /// What an own field is called, so that it never hides a real one.
    fn shown_key(&self, kind: &Kind, stored: &str) -> String {
        format!("{}{stored}", if self.is_a_real_field(kind, stored) { ASIDE } else { "" })
    }

    fn stored_key<'k>(&self, kind: &Kind, shown: &'k str) -> &'k str {
        shown
            .strip_prefix(ASIDE)
            .filter(|stored| self.is_a_real_field(kind, stored))
            .unwrap_or(shown)
    }

    pub fn own_fields(&self, thing: &Thing) -> Vec<Field> {
        self.own_values(thing).0.iter().map(|(key, _)| Field::own_keyed(key)).collect()
    }

    pub(super) fn own_fields_of_kind(&self, kind: &Kind) -> Vec<Field> {
        let keys = self.of_kind(kind).flat_map(|thing| thing.own.keys()).unique();
        keys.filter(|key| !self.is_in_a_book(kind, key))
            .map(|key| Field::own_keyed(&self.shown_key(kind, key)))
            .collect()
    }

    pub fn own_values(&self, thing: &Thing) -> Values {
        let keys = thing.own.keys().filter(|key| !self.is_in_a_book(&thing.kind, key));
        Values(
            keys.filter_map(|key| {
                Some((self.shown_key(&thing.kind, key).into(), self.own_value(thing, key)?))
            })
            .collect(),
        )
    }

    pub(super) fn own_value(&self, thing: &Thing, key: &str) -> Option<Value> {
        match thing.own.get(key).or_else(|| thing.own.get(self.stored_key(&thing.kind, key)))? {
            Stored::Bool(flag) => Some((*flag).into()),
            Stored::String(text) => text.value(self),
            Stored::Number(number) => number.as_i64().map(Value::from).or_else(|| {
                let millionths = (number.as_f64()? * 1e6).round() as i64;
                let negative = Value::Fraction(Fraction(Ratio::new(millionths, 1_000_000)));
                Some(number.to_string().parse().map_or(negative, Value::Decimal))
            }),
            _ => None,
        }
    }

    pub(super) fn set_own(&mut self, id: Id, field: &Field, text: Option<&str>) {
        let stored = text.map(|text| {
            self.note_named(text, &[]);
            number(text).unwrap_or_else(|| tidy(text).into())
        });
        let key = self
            .named_thing(id)
            .map_or(&*field.key, |thing| self.stored_key(&thing.kind, &field.key));
        self.update_thing(id, |thing| {
            let own = Rc::make_mut(&mut thing.own);
            match stored {
                Some(stored) => own.insert(key.into(), stored),
                None => own.shift_remove(key),
            };
        });
    }
}

/// Only what is plainly a number: `3/5`, `4+` and `007` would lose something.
fn number(text: &str) -> Option<Stored> {
    let size = text.strip_prefix(['-', '−']);
    let digits = with_decimal_point(size.unwrap_or(text));
    let is_code = digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
    let number: Decimal = digits.parse().ok().filter(|_| !is_code && !digits.contains('/'))?;
    let sign = if size.is_some() { -1 } else { 1 };
    Some(match number.whole() {
        Some(whole) => (sign * whole.cast_signed()).into(),
        None => (sign as f64 * number.to_f64()).into(),
    })
}
