//! A book's values as they are typed, as they are stored and as they are shown.

use std::rc::Rc;

use serde_json::{Map, Value as Json, json};

use super::campaign::Reader;
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::matching;
use crate::base::text::{grouped, is_noun, shorten, yes_or_no};
use crate::base::value::{self, Fraction, Values};
use crate::engine::Game;
use crate::model::{self, HIDDEN, Id};
use crate::rulebook::mistake::some_of;
use crate::rulebook::program::{Field, Number, Program, Type, Value, Word, Words};
use crate::rulebook::read::{Cell, Content};

/// A number, of the sort that `holds` says, for the field or input that `what` names.
pub fn typed_number(text: &str, holds: &Type, what: &str) -> Result<Number> {
    let number = Number::read_exactly(text.strip_suffix('+').unwrap_or(text))
        .ok_or_else(|| error!("{what} cannot be {}", shorten(text, 40)).hint("give a number"))?;
    let most = Number::from(i64::from(limits::NUMBER));
    if number > most || number.negated().is_none_or(|size| size > most) {
        return Err(error!("{what} cannot be {text}")
            .hint(format!("it goes up to {}", grouped(limits::NUMBER))));
    }
    if *holds == Type::Whole && number.whole().is_none() {
        return Err(
            error!("{what} must be a whole number, not {text}").hint("round it as you see fit")
        );
    }
    Ok(number)
}

pub fn typed_word(text: &str, words: &Words, what: &str) -> Result<Word> {
    let typed = Word::new(text);
    let exact =
        words.get(&typed).or_else(|| words.iter().find(|it| is_noun(typed.key(), it.key())));
    if let Some(word) = exact.or(Some(&typed).filter(|_| words.is_open)) {
        return Ok(word.clone());
    }
    let texts: Vec<&str> = words.iter().map(Word::text).collect();
    // A number is never matched by its beginning.
    let named = words.iter().filter(|word| Number::read(word.text()).is_none());
    (matching::find(typed.key(), named.map(|word| (word.key(), word.clone()))).or_error(what, text))
        .map_err(|fault| fault.or_hint(format!("it can be {}", some_of(&texts, "or"))))
}

fn typed_text(text: &str, what: &str) -> Result<Value> {
    let most = crate::rulebook::limits::LETTERS;
    if text.chars().count() > most {
        return Err(
            error!("{what} has more than {} letters", grouped(most as u64)).hint("shorten it")
        );
    }
    let unquoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    Ok(Word::new(unquoted.filter(|inner| !inner.contains('"')).unwrap_or(text)).into())
}

/// A flag, a number or a word.
pub fn typed(text: &str, holds: &Type, what: &str) -> Result<Value> {
    match holds {
        Type::Flag => yes_or_no(text)
            .map(Value::from)
            .ok_or_else(|| error!("{what} cannot be {text}").hint("say yes or no")),
        Type::Word(words) if words.is_text => typed_text(text, what),
        Type::Word(words) => typed_word(text, words, what).map(Value::from),
        _ => typed_number(text, holds, what).map(Value::from),
    }
}

/// Dice in place of a number, as a cell would have them.
pub fn typed_dice(text: &str) -> Option<Value> {
    match Cell::new(text, Default::default()).content {
        Content::Dice(roll) => Some(Value::Roll(roll)),
        _ => None,
    }
}

pub fn unwrapped(stored: &Json) -> &Json {
    stored.get(HIDDEN).unwrap_or(stored)
}

impl Reader<'_> {
    /// Stores one of the book's own fields.
    pub fn put(&self, thing: &mut model::Thing, field: &Field, value: &Value) {
        let key = self.book.key(field);
        let stored = self.to_stored(value, &field.holds, thing.own.get(&key).map(unwrapped));
        let stored = if field.secrecy.is_some() { json!({ HIDDEN: stored }) } else { stored };
        Rc::make_mut(&mut thing.own).insert(key, stored);
    }

    /// `was` is what is stored now, of which any rows that the book no longer has are kept.
    fn to_stored(&self, value: &Value, holds: &Type, was: Option<&Json>) -> Json {
        match (value, holds) {
            (Value::Number(_), Type::Flag) => value.is_yes().into(),
            (Value::Number(it), _) => it.whole().map_or_else(|| it.exactly().into(), Json::from),
            (Value::Word(word), _) => word.text().into(),
            (Value::Roll(roll), _) => roll.to_string().into(),
            (Value::Thing(thing), _) => {
                self.id(*thing).map_or(Json::Null, |id| json!({ "id": id }))
            }
            (Value::List(numbers), Type::PerRow(chart, each)) => {
                let mut rows = was.and_then(Json::as_object).cloned().unwrap_or_else(Map::new);
                for (row, number) in self.book.program[*chart].rows.words().zip(numbers.iter()) {
                    rows.insert(row.key().into(), self.to_stored(number, each, None));
                }
                rows.into()
            }
            (Value::List(things), Type::List(each)) => {
                things.iter().map(|thing| self.to_stored(thing, each, None)).collect()
            }
            _ => Json::Null,
        }
    }

    /// Nothing, if the book has since made the field another sort. `start` has any new rows.
    pub fn of_stored(
        &mut self,
        json: &Json,
        holds: &Type,
        start: &[Value],
        game: &Game,
    ) -> Option<Value> {
        match (json, holds) {
            (Json::Null, Type::Flag | Type::PerRow(..) | Type::List(_)) => None,
            (Json::Null, _) => Some(Value::None),
            (Json::Bool(flag), Type::Flag) => Some((*flag).into()),
            (Json::Number(whole), Type::Whole) => Some(whole.as_i64()?.into()),
            (Json::Number(number), Type::Measure) => {
                Number::read(&number.to_string()).map(Value::from)
            }
            (Json::String(text), Type::Word(words)) => {
                let word = Word::new(text);
                Some(words.get(&word).unwrap_or(&word).clone().into())
            }
            (Json::String(text), Type::Measure) if let Some(it) = Number::read_exactly(text) => {
                Some(it.into())
            }
            // A roster may have been imported before the book, and its cells kept as they came.
            (Json::String(text), Type::Whole | Type::Measure | Type::Flag) => typed_dice(text)
                .filter(|_| *holds != Type::Flag)
                .or_else(|| typed(text, holds, "").ok()),
            (Json::Number(number), Type::Flag | Type::Word(_)) => {
                typed(&number.to_string(), holds, "").ok()
            }
            (Json::Object(link), Type::Thing(kind)) => {
                let id: Id = serde_json::from_value(link.get("id")?.clone()).ok()?;
                let thing = game.thing(id).filter(|it| it.kind == self.book.kinds[kind.0]);
                Some(thing.map_or(Value::None, |it| Value::Thing(self.tracked(it.id))))
            }
            (Json::Array(links), Type::List(each)) => {
                let things = links.iter().filter_map(|link| self.of_stored(link, each, &[], game));
                Some(things.filter(|thing| *thing != Value::None).collect())
            }
            (Json::Object(stored), Type::PerRow(chart, each)) => {
                let book = self.book;
                let rows = book.program[*chart].rows.words().enumerate().map(|(at, row)| {
                    let stored =
                        stored.get(row.key()).and_then(|it| self.of_stored(it, each, &[], game));
                    let stored = stored.filter(|it| !matches!(it, Value::Roll(_)));
                    stored.or(start.get(at).cloned()).unwrap_or(Number::ZERO.into())
                });
                Some(Value::List(Rc::new(rows.collect())))
            }
            _ => None,
        }
    }

    /// As a result or a field has it. A link to nothing is left out.
    pub fn shown(&self, value: &Value, holds: &Type, game: &Game) -> Option<value::Value> {
        let program: &Program = &self.book.program;
        Some(match (value, holds) {
            (Value::Unset, _) | (Value::None, Type::Thing(_)) => return None,
            (Value::Number(_), Type::Flag) => value.is_yes().into(),
            (Value::Number(number), Type::Whole | Type::Mixed)
                if let Some(whole) = number.whole() =>
            {
                whole.into()
            }
            (Value::Number(number), _) => value::Value::Fraction(Fraction(number.ratio()?)),
            (Value::List(numbers), Type::PerRow(chart, each)) => {
                let rows = program[*chart].rows.words().zip(numbers.iter());
                let row = |(row, number): (Word, &Value)| {
                    Some((row.key().replace('-', "_").into(), self.shown(number, each, game)?))
                };
                value::Value::Rows(Values(rows.filter_map(row).collect()))
            }
            (Value::List(items), _) => {
                let item = holds.item()?;
                value::Value::List(
                    items.iter().filter_map(|it| self.shown(it, &item, game)).collect(),
                )
            }
            _ => program.spoken(value, holds, &mut |thing| self.name(thing, game)).into(),
        })
    }
}
