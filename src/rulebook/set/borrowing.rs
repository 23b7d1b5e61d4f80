//! The fields of the built-in kinds, as a book may read and set them.

use itertools::Itertools;

use super::campaign::Reader;
use crate::base::value;
use crate::engine::kinds::{Derived, FieldSet};
use crate::engine::{Game, Rules};
use crate::model::{self, Input, Kind};
use crate::rulebook::check::{Borrowed, Holds, WAS_OUT};
use crate::rulebook::program::{Field, Number, Type, Value, Word};

fn built_in<'a>(kind: &Kind, rules: &'a Rules) -> impl Iterator<Item = &'a dyn FieldSet> + use<'a> {
    rules.field_sets(kind).iter().map(AsRef::as_ref).filter(|fields| fields.shared_as().is_some())
}

/// The fields that the built-in sets keep in a kind.
pub fn built_in_fields<'a>(
    kind: &Kind,
    rules: &'a Rules,
) -> impl Iterator<Item = &'a model::Field> + use<'a> {
    built_in(kind, rules).flat_map(FieldSet::fields)
}

/// Every field that `show` prints for a built-in kind.
pub fn lend(kind: &str, rules: &Rules) -> Option<Vec<Borrowed>> {
    let kind = Kind::from(kind.to_owned());
    built_in(&kind, rules).next()?;
    let derived = built_in(&kind, rules).flat_map(FieldSet::derived_fields).collect_vec();
    let stored = built_in_fields(&kind, rules).map(|field| Borrowed {
        is_derived: derived.iter().any(|(key, _)| *key == field.key),
        ..of_stored(field, &kind)
    });
    let derived = derived.iter().map(|(key, sort)| Borrowed {
        name: key.replace('_', "-"),
        holds: match sort {
            Derived::Whole => Holds::Whole,
            Derived::Flag => Holds::Flag,
            Derived::Text => Holds::Text,
        },
        can_be_set: false,
        is_derived: true,
        may_be_negative: false,
    });
    Some(stored.chain(derived).unique_by(|field| field.name.clone()).collect())
}

fn of_stored(field: &model::Field, kind: &Kind) -> Borrowed {
    let holds = match (&field.input, &field.kinds[..]) {
        (Input::Number { .. }, _) if field.takes_fractions => Holds::Measure,
        (Input::Number { .. }, _) => Holds::Whole,
        (Input::Flag, _) => Holds::Flag,
        (Input::Choice(words), _) => Holds::Choice(words.iter().map(ToString::to_string).collect()),
        // Every book has sides, and their links must not bring another game's kinds into it.
        (Input::Link, [linked]) if *kind != Kind::SIDE => Holds::Link(linked.word().into()),
        _ => Holds::Text,
    };
    Borrowed {
        name: field.word(),
        can_be_set: field.input == Input::Text || !matches!(holds, Holds::Text),
        is_derived: false,
        may_be_negative: field.input == Input::Number { may_be_negative: true },
        holds,
    }
}

impl Reader<'_> {
    /// A built-in field as `show` has it.
    pub fn borrowed(&mut self, record: &model::Thing, field: &Field, game: &Game) -> Option<Value> {
        let key = match &*field.name {
            "side" => return Some(Value::Thing(self.tracked(game.thing(record.side)?.id))),
            WAS_OUT => return Some(game.is_out(record.id).into()),
            name => name.replace('-', "_"),
        };
        let mut derived =
            built_in(&record.kind, game.rules).filter_map(|part| part.derived(record, game).ok());
        let value = derived.find_map(|values| values.get(&key).cloned()).or_else(|| {
            let stored = built_in_fields(&record.kind, game.rules).find(|own| own.key == key)?;
            game.field_value(record, stored)
        })?;
        Some(match (value, &field.holds) {
            (value::Value::Flag(flag), _) => flag.into(),
            (name, Type::Thing(_)) => {
                Value::Thing(self.tracked(game.called(&name.to_string())?.id))
            }
            (words, Type::Word(_)) => Word::new(&words.spoken()).into(),
            (number, _) => Number::read(&number.to_string())?.into(),
        })
    }
}
