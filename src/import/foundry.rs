//! Foundry VTT roll tables, old and new.

use serde::Deserialize;
use serde_json::Value;

use super::markup::plain;
use super::{Line, Sheet};
use crate::error::{Result, error};

#[derive(Deserialize)]
struct RollTable {
    name: Option<String>,
    formula: Option<String>,
    results: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    /// Converters write these numbers as `3`, `3.0` or `"3"`.
    range: Option<(Value, Value)>,
    weight: Option<Value>,
    /// Before version 13.
    text: Option<String>,
    name: Option<String>,
    description: Option<String>,
}

/// One table, a list of them, or one a line, as a compendium is kept.
pub fn sheets(json: &str) -> Result<Vec<Sheet>> {
    let tables: serde_json::Result<Vec<RollTable>> = match json.trim_start().starts_with('[') {
        true => serde_json::from_str(json),
        false => serde_json::Deserializer::from_str(json).into_iter().collect(),
    };
    let tables = tables.map_err(|fault| {
        error!("this is not a Foundry roll table: {fault}")
            .hint("in Foundry, right-click the table and choose Export Data")
    })?;
    Ok(tables.into_iter().map(sheet).collect())
}

fn sheet(table: RollTable) -> Sheet {
    let dice = table.formula.as_deref().map(plain).filter(|formula| !formula.is_empty());
    let header = Line { number: 0, cells: vec![dice.unwrap_or("roll".into()), "result".into()] };
    let mut reached = 0;
    let rows = (1..).zip(table.results).map(|(number, entry)| Line {
        number,
        cells: vec![entry.range(&mut reached), entry.text()],
    });
    Sheet::new(table.name.as_deref().map(plain), [header].into_iter().chain(rows).collect())
}

impl Entry {
    /// As a cell, to be judged like any other. With no range, its weight follows on from `reached`.
    fn range(&self, reached: &mut i64) -> String {
        let figure = |value: &Value| value.as_str().map_or_else(|| value.to_string(), plain);
        let whole = |value: &Value| figure(value).parse::<f64>().ok().map(|number| number as i64);
        match &self.range {
            Some((Value::Null, Value::Null)) | None => {
                let low = reached.saturating_add(1);
                let weight = self.weight.as_ref().and_then(whole).unwrap_or(1);
                *reached = reached.saturating_add(weight.max(1));
                format!("{low} to {reached}")
            }
            Some((low, high)) => {
                *reached = whole(high).unwrap_or(*reached);
                format!("{} to {}", figure(low), figure(high))
            }
        }
    }

    fn text(&self) -> String {
        let texts = [&self.text, &self.name, &self.description].into_iter().flatten();
        texts.map(|text| plain(text)).find(|text| !text.is_empty()).unwrap_or_default()
    }
}
