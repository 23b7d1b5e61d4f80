//! Foundry VTT roll tables, old and new.

use serde::Deserialize;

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
    range: Option<(Option<i64>, Option<i64>)>,
    weight: Option<u32>,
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
    let dice = table.formula.filter(|formula| !formula.trim().is_empty()).unwrap_or("roll".into());
    let mut lines = vec![Line { number: 0, cells: vec![dice, "result".into()] }];
    let mut reached = 0i64;
    for (number, entry) in (1..).zip(table.results) {
        let (low, high) = match entry.range {
            Some((Some(low), Some(high))) => (low, high),
            _ => (
                reached.saturating_add(1),
                reached.saturating_add(entry.weight.unwrap_or(1).max(1).into()),
            ),
        };
        reached = high;
        let texts = [entry.text, entry.name, entry.description]
            .into_iter()
            .flatten()
            .map(|text| plain(&text));
        let text = texts.into_iter().find(|text| !text.is_empty()).unwrap_or_default();
        lines.push(Line { number, cells: vec![format!("{low} to {high}"), text] });
    }
    Sheet::new(table.name.as_deref().map(plain), lines)
}
