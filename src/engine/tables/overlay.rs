//! Laying house rules over a built-in table, key by key.

use std::any::Any;
use std::path::Path;

use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::{Printed, Setting, TableFile};
use crate::base::error::{Error, Result, error};
use crate::base::matching::nearest;
use crate::base::number::Decimal;
use crate::base::text::{fold, join, shorten, yes_or_no};
use crate::engine::RuleSet;
use crate::model::Rulings;

/// A set's numbers as they stand.
pub struct InForce {
    tree: Table,
    typed: Box<dyn Any>,
    /// The keys that differ from the printed table, with their values.
    pub house_rules: Vec<(String, String)>,
}

impl InForce {
    pub fn read<'a>(
        set: &RuleSet,
        files: impl Iterator<Item = &'a TableFile>,
        rulings: &Rulings,
    ) -> Result<Self> {
        match &set.table {
            Some(printed) => load(&set.name, printed, files, rulings),
            None => Ok(Self { tree: Table::new(), typed: Box::new(()), house_rules: Vec::new() }),
        }
    }

    pub fn typed<T: Any>(&self) -> Result<&T> {
        self.typed.downcast_ref().ok_or_else(|| error!("that is another set's table"))
    }

    /// The value for a key like `ladder.tip`.
    pub fn value(&self, key: &str) -> Option<String> {
        at(&self.tree, key).map(show_value)
    }

    /// Every key with its value, in the table's order.
    pub fn values(&self) -> Vec<(String, String)> {
        leaves(&self.tree).into_iter().map(|(key, value)| (key, show_value(value))).collect()
    }

    /// The house rules, other than rulings.
    pub fn changed_numbers(&self) -> impl Iterator<Item = &(String, String)> {
        self.house_rules.iter().filter(|(key, _)| key.split('.').next() != Some(Setting::RULINGS))
    }

    /// The printed file with its comments, holding these values.
    pub fn commented_copy(&self, printed: &Printed) -> String {
        let keys = self.house_rules.iter().map(|(key, _)| key.as_str());
        printed.with_values(keys.filter_map(|key| Some((key, at(&self.tree, key)?))))
    }
}

fn load<'a>(
    set: &str,
    printed: &Printed,
    files: impl Iterator<Item = &'a TableFile>,
    rulings: &Rulings,
) -> Result<InForce> {
    let builtin: Table = printed.toml.parse().expect("a set's own table is valid TOML");
    let mut tree = builtin.clone();
    for file in files.filter(|file| file.set.as_deref() == Some(set)) {
        let text = file.text()?;
        let house: Table = text.parse().map_err(|fault| file_fault(&file.path, text, &fault))?;
        let changes = leaves(&house).into_iter().map(|(key, value)| (key, value.clone()));
        lay(set, printed, &mut tree, changes.collect()).map_err(|(key, fault)| {
            let line = line_of(text, place_of(text, &key).unwrap_or(0));
            fault
                .at(format!("{}, line {line}", file.path.display()))
                .or_hint("mend that line, or remove it")
        })?;
    }
    let own = rulings
        .0
        .iter()
        .filter_map(|(key, typed)| Some((key.strip_prefix(&format!("{set}."))?, typed)));
    let changes =
        own.map(|(key, typed)| (key.to_owned(), typed_value(typed, at(&builtin, key)))).collect();
    lay(set, printed, &mut tree, changes).map_err(|(_, fault)| fault)?;

    let differs = |(key, value): &(String, &Value)| {
        at(&builtin, key).map(show_value) != Some(show_value(value))
    };
    let house_rules = match tree == builtin {
        true => Vec::new(),
        false => leaves(&tree)
            .into_iter()
            .filter(differs)
            .map(|(key, value)| (key, show_value(value)))
            .collect(),
    };
    let typed = (printed.read)(tree.clone()).map_err(|fault| error!("{set}: {fault}"))?;
    Ok(InForce { tree, typed, house_rules })
}

/// Makes the changes, or says which of them the rule set cannot take.
fn lay(
    set: &str,
    printed: &Printed,
    tree: &mut Table,
    changes: Vec<(String, Value)>,
) -> Result<(), (Box<str>, Error)> {
    let read = &printed.read;
    let with = |changes: &[(String, Value)]| {
        let mut changed = tree.clone();
        changes.iter().for_each(|(key, value)| put(&mut changed, key, value.clone()));
        changed
    };
    if changes.is_empty() {
        return Ok(());
    }
    let changed = with(&changes);
    let Err(fault) = read(changed.clone()) else {
        *tree = changed;
        return Ok(());
    };
    // The reader knows what is wrong but not where, so each change is tried alone.
    let alone =
        changes.chunks(1).find_map(|change| Some((change[0].0.clone(), read(with(change)).err()?)));
    let (key, fault) = alone.unwrap_or((changes[0].0.clone(), fault));
    let known = leaves(tree).into_iter().map(|(key, _)| key);
    let fault = match at(tree, &key) {
        None if fault.message().starts_with("unknown field") => {
            let hint = nearest(&key, known).map(|near| format!("did you mean {near}?"));
            Error { hint, ..error!("{set} has no key {key}") }
        }
        _ => error!("{key}: {}", plain_english(fault.message())),
    };
    Err((key.into(), fault))
}

/// serde's complaints, without the names of Rust's types.
fn plain_english(message: &str) -> String {
    [
        ("a nonzero u16", "a whole number from 1 to 65535"),
        ("a nonzero u32", "a whole number, 1 or more"),
        ("u8", "a whole number up to 255"),
        ("u16", "a whole number up to 65535"),
        ("u32", "a whole number"),
        ("f64", "a number"),
        ("a string", "text in double quotes"),
        ("unknown variant", "it cannot be"),
        ("invalid type:", "it cannot be the"),
        ("invalid value:", "it cannot be the"),
    ]
    .iter()
    .fold(shorten(message, 300).into_owned(), |message, (rust, english)| {
        message.replace(rust, english)
    })
}

/// A value typed after `rule KEY`, read as the sort of thing that it replaces.
fn typed_value(typed: &str, like: Option<&Value>) -> Value {
    let typed = typed.trim_matches(['"', '“', '”']);
    match (like, typed.parse::<Decimal>()) {
        (Some(Value::String(_)), _) => Value::String(fold(typed)),
        (Some(Value::Array(items)), _) => {
            let parts = typed.split([',', ' ']).filter(|part| !part.is_empty());
            Value::Array(parts.map(|part| typed_value(part, items.first())).collect())
        }
        (_, Ok(number)) => number
            .whole()
            .map_or(Value::Float(number.to_f64()), |whole| Value::Integer(whole.cast_signed())),
        (Some(Value::Boolean(_)), _) if let Some(flag) = yes_or_no(typed) => Value::Boolean(flag),
        _ => typed.parse().unwrap_or_else(|_| Value::String(typed.into())),
    }
}

fn show_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => join(items.iter().map(show_value), ", "),
        other => other.to_string(),
    }
}

/// Every value that is not itself a table, under its dotted key.
fn leaves(tree: &Table) -> Vec<(String, &Value)> {
    let mut all = Vec::new();
    for (key, value) in tree {
        match value {
            Value::Table(inner) => all.extend(
                leaves(inner).into_iter().map(|(rest, leaf)| (format!("{key}.{rest}"), leaf)),
            ),
            leaf => all.push((key.clone(), leaf)),
        }
    }
    all
}

fn at<'a>(tree: &'a Table, key: &str) -> Option<&'a Value> {
    match key.split_once('.') {
        Some((section, rest)) => at(tree.get(section)?.as_table()?, rest),
        None => tree.get(key),
    }
}

fn put(mut tree: &mut Table, key: &str, value: Value) {
    // No table goes deeper than this; the reader refuses whatever is left in the last key.
    let mut sections: Vec<&str> = key.splitn(5, '.').collect();
    let name = sections.pop().unwrap_or(key);
    for section in sections {
        let inner = tree.entry(section).or_insert(Value::Boolean(false));
        if !inner.is_table() {
            *inner = Table::new().into();
        }
        let Value::Table(inner) = inner else { return };
        tree = inner;
    }
    tree.insert(name.into(), value);
}

/// Where a dotted key is written in a file, in bytes.
fn place_of(text: &str, key: &str) -> Option<usize> {
    let root = DeTable::parse(text).ok()?;
    let (mut table, mut place) = (root.get_ref(), None);
    for part in key.split('.') {
        let Some((name, value)) = table.iter().find(|(name, _)| name.get_ref() == part) else {
            break;
        };
        place = Some(name.span().start);
        if let DeValue::Table(inner) = value.get_ref() {
            table = inner;
        }
    }
    place
}

pub fn line_of(text: &str, place: usize) -> usize {
    text.bytes().take(place).filter(|&byte| byte == b'\n').count() + 1
}

/// A TOML error with its file and line, and the start of that line.
pub fn file_fault(path: &Path, text: &str, fault: &toml::de::Error) -> Error {
    let line = line_of(text, fault.span().map_or(0, |span| span.start));
    let quoted = shorten(text.lines().nth(line - 1).unwrap_or_default().trim(), 60);
    error!("{}, line {line}: {}\n  {quoted}", path.display(), plain_english(fault.message()))
        .hint("mend that line; text and ranges go in straight double quotes, like tip = \"4-6\"")
}
