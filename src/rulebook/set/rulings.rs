//! A book's rulings, as the table that `rule` and `rulings` work on.

use std::rc::Rc;

use serde::de::Error as _;

use super::Book;
use super::values::typed;
use crate::base::error::{Result, error};
use crate::base::text::{list, tidy};
use crate::engine::Game;
use crate::engine::tables::{Printed, Setting};
use crate::rulebook::program::{Ruling, RulingId, Type, Value};

pub fn table(book: &Rc<Book>) -> Option<Printed> {
    let program = &book.program;
    let line = |ruling: &Ruling| {
        let value = match (&ruling.start, &ruling.holds) {
            (Value::Number(number), Type::Measure) if number.to_string().len() > 4 => {
                number.exactly()
            }
            (value, holds) => program.spoken(value, holds, &mut |_| String::new()),
        };
        let rest = program.text[ruling.place.end..].lines().next().unwrap_or_default();
        let meaning = match (rest.split_once('#'), &ruling.holds) {
            (Some((_, remark)), _) => tidy(remark),
            (None, Type::Word(words)) => {
                format!("It can be {}.", list(words.iter().map(|it| format!("\"{it}\"")), "or"))
            }
            (None, _) => {
                format!("See {}, line {}.", program.file, ruling.place.line(&program.text))
            }
        };
        let [name, value] =
            [&ruling.name, &value].map(|text| serde_json::Value::from(text.as_str()));
        format!("{name} = {value} # {}\n", tidy(&meaning))
    };
    let lines: String = program.rulings.iter().map(line).collect();
    let book = book.clone();
    // A ruling that the book no longer has is passed over, and comes back with it.
    let read = move |tree: toml::Table| {
        let each = book.program.rulings.iter().map(|ruling| {
            let text =
                match tree.get(Setting::RULINGS).and_then(|rulings| rulings.get(&ruling.name)) {
                    Some(toml::Value::String(text)) => text.clone(),
                    Some(other) => other.to_string(),
                    None => return Ok(ruling.start.clone()),
                };
            read(ruling, &text).map_err(|it| {
                toml::de::Error::custom(format!("{it}; {}", it.hint.clone().unwrap_or_default()))
            })
        });
        each.collect::<Result<Vec<Value>, _>>()
    };
    (!lines.is_empty())
        .then(|| Printed::read_by(format!("[{}]\n{lines}", Setting::RULINGS).into(), read))
}

fn read(ruling: &Ruling, text: &str) -> Result<Value> {
    let value = typed(text, &ruling.holds, "it")?;
    match ruling.bounds {
        Some([least, most]) if !(least..=most).contains(&value.number()) => {
            Err(error!("it cannot be {text}").hint(format!("it goes from {least} to {most}")))
        }
        _ => Ok(value),
    }
}

pub fn in_force(book: &Book, ruling: RulingId, game: &Game) -> Result<Value> {
    let values: &Vec<Value> = game.rules.table_of(&book.name)?.typed()?;
    Ok(values.get(ruling.0).unwrap_or(&book.program[ruling].start).clone())
}
