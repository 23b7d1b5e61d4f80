//! The strength that a thing took from its type, kept so that an edit to the chart cannot move it.

use std::rc::Rc;

use serde_json::Value as Json;

use super::Book;
use super::summary::is_strength;
use crate::engine::Game;
use crate::model::{self, Id};
use crate::rulebook::program::{FieldId, KindId, Number, Origin, Type, Value, Word};
use crate::rulebook::run::cell_value;

/// Keeps whatever is not yet kept. A thing that has become another type starts afresh.
pub fn keep(book: &Book, kind: KindId, id: Id, game: &mut Game) {
    let program = &book.program;
    let Some(((chart, type_field), thing)) = program[kind].types.zip(game.thing(id)) else {
        return;
    };
    let (chart, type_key) = (&program[chart], book.key(&program[type_field]));
    let Some(word) = thing.own.get(&type_key).and_then(Json::as_str).map(Word::new) else { return };
    let Some(row) = chart.rows.position(&word) else { return };
    let mut starts = (*thing.starts).clone();
    if began_as(book, thing, kind).is_some_and(|earlier| earlier != word) {
        starts.clear();
    }
    for &field in program[kind].fields.iter().filter(|&&field| is_strength(program, field)) {
        if let Origin::Column { column, reading, .. } = program[field].origin
            && let Value::Number(number) = cell_value(chart.cell(row, column), reading)
        {
            let stored = number.whole().map_or_else(|| number.exactly().into(), Json::from);
            starts.entry(&type_key).or_insert_with(|| word.text().into());
            starts.entry(book.key(&program[field])).or_insert(stored);
        }
    }
    if starts != *thing.starts {
        game.update_thing(id, |thing| thing.starts = Rc::new(starts));
    }
}

/// The type that it began as, and the number that this gave it.
pub fn read(book: &Book, thing: &model::Thing, id: FieldId) -> Option<Value> {
    let field = &book.program[id];
    let number = match thing.starts.get(&book.key(field))? {
        Json::String(text) => Number::read_exactly(text)?,
        whole => whole.as_i64()?.into(),
    };
    let fits =
        field.holds == Type::Measure || field.holds == Type::Whole && number.whole().is_some();
    let began_as = began_as(book, thing, field.kind).filter(|_| fits)?;
    Some([began_as.into(), number.into()].into_iter().collect())
}

fn began_as(book: &Book, thing: &model::Thing, kind: KindId) -> Option<Word> {
    let (_, type_field) = book.program[kind].types?;
    Some(Word::new(thing.starts.get(&book.key(&book.program[type_field]))?.as_str()?))
}
