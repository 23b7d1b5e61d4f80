//! A book's `example` blocks: commands, and what their results must have.

use serde_json::{Map, Value};

use super::limits;
use super::mistake::{Mistake, Place, all_at_once, suggest};
use super::program::{Number, Program, Word};
use crate::base::error::{Cause, Result, error};
use crate::base::text::{join, keyword, yes_or_no};

/// An empty table with the book on it.
pub trait Example {
    /// Runs a line, and gives its result.
    fn answer(&mut self, line: &str) -> Result<Map<String, Value>>;
}

/// Runs each example on a table of its own, and says how many there were.
pub fn run<E: Example>(program: &Program, mut table: impl FnMut() -> Result<E>) -> Result<usize> {
    let (text, examples) = (&program.text, &program.page.examples);
    let commands = || examples.iter().flatten().filter_map(|line| command(line.of(text)));
    let odds = commands().filter(|line| line.split_whitespace().any(|it| keyword(it) == "odds"));
    if commands().count().max(examples.len()) > limits::EXAMPLE_LINES
        || odds.count() > limits::EXAMPLE_ODDS
    {
        let (lines, odds) = (limits::EXAMPLE_LINES, limits::EXAMPLE_ODDS);
        return Err(error!("{} has too many examples", program.file).hint(format!(
            "they may have {lines} commands in all, of which {odds} may be `odds`"
        )));
    }
    let mut mistakes = Vec::new();
    for lines in examples {
        one(text, lines, table()?, &mut mistakes)?;
    }
    if mistakes.is_empty() {
        Ok(examples.len())
    } else {
        Err(all_at_once(mistakes, &program.file, text))
    }
}

fn command(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('>').map(str::trim)
}

fn one(
    text: &str,
    lines: &[Place],
    mut table: impl Example,
    mistakes: &mut Vec<Mistake>,
) -> Result<()> {
    let mut result = None;
    for &place in lines {
        let line = place.of(text).trim();
        match (command(line), &result) {
            _ if line.is_empty() || line.starts_with('#') => {}
            (Some(command), _) => match table.answer(command) {
                Ok(answer) => result = Some(answer),
                Err(fault) if fault.cause == Cause::Abandoned => return Err(fault),
                Err(fault) => {
                    let way_out = fault.hint.unwrap_or("mend the example, or the rule".into());
                    mistakes.push(Mistake::new(
                        place,
                        format!("this is refused: {}", fault.message),
                        way_out,
                    ));
                    break;
                }
            },
            (None, Some(result)) => {
                let faults =
                    pairs(line, result).into_iter().filter_map(|pair| differs(&pair, result));
                let (whats, ways_out): (Vec<_>, Vec<_>) = faults.unzip();
                let way_out = ways_out.into_iter().next();
                mistakes.extend(way_out.map(|it| Mistake::new(place, join(whats, "; "), it)));
            }
            (None, None) => {
                mistakes.push(Mistake::new(
                    place,
                    "no command comes before this",
                    "begin one with >",
                ));
            }
        }
    }
    Ok(())
}

fn key_of(pair: &str) -> String {
    keyword(pair.split_whitespace().next().unwrap_or_default()).replace('-', "_")
}

fn field<'a>(pair: &str, result: &'a Map<String, Value>) -> Option<&'a Value> {
    result.iter().find(|(key, _)| key_of(key) == key_of(pair)).map(|(_, value)| value)
}

/// A comma begins another pair, unless it is within the value of the one before: `traits a, b`.
fn pairs(line: &str, result: &Map<String, Value>) -> Vec<String> {
    let mut pairs: Vec<String> = Vec::new();
    for piece in line.split(',').map(str::trim).filter(|piece| !piece.is_empty()) {
        let has_commas =
            |pair: &&mut String| field(pair, result).is_some_and(|it| spoken(it).contains(','));
        match pairs.last_mut().filter(has_commas) {
            Some(pair) if field(piece, result).is_none() => *pair += &format!(", {piece}"),
            _ => pairs.push(piece.into()),
        }
    }
    pairs
}

/// What is wrong with `NAME VALUE`, and the way out.
fn differs(pair: &str, result: &Map<String, Value>) -> Option<(String, String)> {
    let (name, wanted) = pair.split_once(char::is_whitespace).unwrap_or((pair, "yes"));
    let wanted = wanted.trim().trim_matches(['"', '“', '”']);
    let Some(got) = field(pair, result) else {
        let way_out =
            suggest(name, result.keys()).unwrap_or(format!("have the rule `give {name}`"));
        return (!Word::new(wanted).is_none())
            .then(|| (format!("the result has no {name}"), way_out));
    };
    let is_same = match got {
        Value::Bool(flag) => yes_or_no(wanted) == Some(*flag),
        Value::Number(number) => (Number::read_exactly(wanted).zip(number.as_f64()))
            .is_some_and(|(wanted, got)| (wanted.to_f64() - got).abs() < 5e-4),
        other => Word::new(&spoken(other)) == Word::new(wanted),
    };
    let what = format!("{name} is {}, not {wanted}", spoken(got));
    (!is_same).then(|| (what, "mend the example, or the rule".into()))
}

fn spoken(value: &Value) -> String {
    match value {
        Value::Bool(flag) => Word::of_flag(*flag).to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => join(items.iter().map(spoken), ", "),
        Value::Object(rows) => {
            join(rows.iter().map(|(row, it)| format!("{row} {}", spoken(it))), ", ")
        }
        other => other.to_string(),
    }
}
