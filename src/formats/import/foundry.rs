//! Foundry VTT roll tables, old and new.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use super::chart::{Found, Rows};
use super::dice::{self, DiceSource};
use super::markup::{foreign_rolls, plain, struck};
use super::names::usable;
use super::{Remark, formula, omissions};
use crate::base::error::{Result, error};
use crate::base::text::{fold, join, list, shorten, tidy};
use crate::dice::Span;
use crate::dice::notation::Roll;
use crate::engine::charts::Row;

/// How many results one total may give.
const MOST_MATCHES: usize = 30;
/// How many things one note names.
const NAMED: usize = 6;

#[derive(Deserialize)]
pub struct RollTable {
    #[serde(default, rename = "_id")]
    id: Box<Value>,
    /// An export drops the id, but tells in one of these where the table came from.
    #[serde(default)]
    flags: Box<Value>,
    #[serde(default, rename = "_stats")]
    stats: Box<Value>,
    name: Option<String>,
    #[serde(default)]
    description: Box<Value>,
    formula: Option<String>,
    /// Whether a result that has been drawn can come up again.
    replacement: Option<bool>,
    results: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    /// Converters write these numbers as `3`, `3.0` or `"3"`.
    range: Option<(Value, Value)>,
    weight: Option<Value>,
    /// Before version 13.
    text: Option<String>,
    name: Option<String>,
    description: Option<String>,
    /// What the result refers to, as versions in turn have written it.
    collection: Option<String>,
    document_collection: Option<String>,
    document_uuid: Option<String>,
    #[serde(default)]
    result_id: Value,
    #[serde(default)]
    document_id: Value,
    /// It has come up, and Foundry will not give it again until the table is reset.
    #[serde(default)]
    drawn: Value,
    /// The name of the table in the same file that it refers to.
    #[serde(skip)]
    linked: Option<String>,
}

/// Finds the tables that results refer to by id. A chart is known by its name, so each table
/// gets one of its own first.
pub fn link(tables: &mut [RollTable]) {
    let (mut taken, mut names) = (HashSet::new(), HashMap::new());
    for (number, table) in (1..).zip(tables.iter_mut()) {
        let Some(mut name) = table.title().as_deref().and_then(usable) else { continue };
        if !taken.insert(fold(&name)) {
            name = format!("{} {number}", shorten(&name, 50));
            table.name = Some(name.clone());
        }
        names.extend(table.ids().map(|id| (id.to_owned(), name.clone())));
    }
    for entry in tables.iter_mut().flat_map(|table| &mut table.results) {
        if entry.refers_to_table() != Some(false) {
            entry.linked = entry.target().and_then(|id| names.get(id)).cloned();
        }
    }
}

/// The id at the end of `Compendium.pack.RollTable.ID`.
fn id_in(uuid: &str) -> Option<&str> {
    uuid.rsplit('.').next().filter(|id| !id.is_empty())
}

/// A sentence that ends by naming things, if there are any.
fn naming(opening: &str, things: impl Iterator<Item = String>) -> Option<String> {
    let things = things.map(|thing| shorten(thing.trim_end_matches('.'), 40).into_owned());
    let mut things = things.unique().collect_vec();
    if things.len() > NAMED {
        let more = things.split_off(NAMED).len();
        things.push(format!("{more} more"));
    }
    (!things.is_empty()).then(|| format!("{opening}: {}.", list(things, "and")))
}

impl RollTable {
    pub fn read(json: &str) -> Result<Self> {
        serde_json::from_str(json).map_err(|fault| {
            // Its line would be counted from the table's start, and not the file's.
            let fault = fault.to_string();
            let what = fault.rsplit_once(" at line ").map_or(fault.as_str(), |(what, _)| what);
            error!("this Foundry roll table cannot be read: {}", shorten(what, 100))
                .hint("in Foundry, right-click the table and choose Export Data")
        })
    }

    fn ids(&self) -> impl Iterator<Item = &str> {
        let (core, stats) = (&self.flags["core"], &self.stats);
        [&*self.id, &core["sourceId"], &stats["compendiumSource"], &stats["exportSource"]["uuid"]]
            .into_iter()
            .filter_map(|uuid| id_in(uuid.as_str()?))
    }

    pub fn title(&self) -> Option<String> {
        self.name.as_deref().map(plain)
    }

    fn formula(&self) -> Option<String> {
        self.formula.as_deref().map(tidy).filter(|formula| !formula.is_empty())
    }

    pub fn chart(&self, given: Option<&Roll>) -> Result<Found> {
        let (rows, shared) = with_every_match(self.rows()?)?;
        let mut notes = Vec::new();
        let (dice, source) = match (given, self.formula()) {
            (Some(given), _) => (given.clone(), DiceSource::Given),
            // Rows that begin at 11 were written for digits, whatever Foundry makes of them.
            (_, Some(d66)) if d66.ends_with("d66") && rows[0].1.range.low >= 11 => {
                (d66.parse()?, DiceSource::Header)
            }
            (_, Some(theirs)) => {
                let ours = formula::translate(&theirs)?;
                if !ours.to_string().eq_ignore_ascii_case(&theirs) {
                    notes.push(format!("Foundry's {theirs} is written {ours} here."));
                }
                (ours, DiceSource::Header)
            }
            // Foundry itself throws one die that reaches the last row.
            (_, None) => (dice::numbered_to(rows[rows.len() - 1].1.range.high)?, DiceSource::Span),
        };
        if !shared.is_empty() {
            let totals = list(shared.iter().take(NAMED), "and");
            let more = if shared.len() > NAMED { ", among others" } else { "" };
            notes.push(format!("Rows overlap at {totals}{more}; as in Foundry, all are given."));
        }
        notes.extend(self.differences());
        Ok(Found { notes, ..Found::arranged(dice, source, vec![(String::new(), rows)]) })
    }

    /// What it does in Foundry and will not do here, as sentences.
    fn differences(&self) -> Vec<String> {
        let called = |is_wanted: fn(&Entry) -> bool| {
            let wanted = self.results.iter().filter(move |entry| is_wanted(entry));
            wanted.filter_map(|entry| entry.texts().into_iter().next())
        };
        let written = || self.results.iter().flat_map(Entry::written);
        let rolls = written().flat_map(|text| foreign_rolls(text));
        let once = "Foundry draws each result only once; here it can come up again.";
        let notes = [
            (self.replacement == Some(false)).then(|| once.to_owned()),
            naming(
                "Marked as drawn in Foundry, but able to come up here",
                called(|entry| entry.drawn == true),
            ),
            naming("Only named, as the file does not hold them", called(Entry::is_unfollowed)),
            naming("Left for you to throw, as we have no dice like them", rolls),
        ];
        let description = self.description.as_str().map(plain).filter(|text| !text.is_empty());
        let description = description.map(|text| Remark::left_out(text, "the table's description"));
        let struck = written().map(|text| struck(text)).filter(|words| !words.is_empty());
        let left_out = struck.map(|words| Remark::left_out(words, "struck out")).chain(description);
        notes.into_iter().flatten().chain(omissions(&left_out.collect_vec())).collect()
    }

    fn rows(&self) -> Result<Rows> {
        if self.results.is_empty() {
            return Err(error!("it has no results").hint("add some in Foundry, and export it"));
        }
        let mut reached = 0;
        let row = |(number, entry): (usize, &Entry)| {
            let row = entry.row(reached).map_err(|fault| fault.at(format!("row {number}")))?;
            reached = row.range.high;
            Ok((number, row))
        };
        (1..).zip(&self.results).map(row).collect()
    }
}

impl Entry {
    /// With no range, its weight follows on from `reached`.
    fn range(&self, reached: i64) -> Result<Span> {
        let figure = |value: &Value| value.as_str().map_or_else(|| value.to_string(), plain);
        match &self.range {
            Some((Value::Null, Value::Null)) | None => {
                let weight = self.weight.as_ref().and_then(|it| figure(it).parse::<f64>().ok());
                let weight = weight.map_or(1, |weight| (weight as i64).max(1));
                Ok(Span { low: reached.saturating_add(1), high: reached.saturating_add(weight) })
            }
            Some((low, high)) => format!("{} to {}", figure(low), figure(high)).parse(),
        }
    }

    fn written(&self) -> impl Iterator<Item = &String> {
        [&self.text, &self.name, &self.description].into_iter().flatten()
    }

    /// Its result, and then any details.
    fn texts(&self) -> Vec<String> {
        let texts = self.written().map(|text| plain(text)).filter(|text| !text.is_empty());
        let texts = texts.dedup().collect_vec();
        if texts.is_empty() { Vec::from_iter(self.linked.clone()) } else { texts }
    }

    /// The id of the document that it refers to.
    fn target(&self) -> Option<&str> {
        let ids =
            [self.document_uuid.as_deref(), self.document_id.as_str(), self.result_id.as_str()];
        ids.into_iter().flatten().find_map(id_in)
    }

    /// `None` if it does not say, as a result from a compendium did not before version 13.
    fn refers_to_table(&self) -> Option<bool> {
        const OTHERS: [&str; 7] =
            ["Actor", "Item", "JournalEntry", "Scene", "Macro", "Cards", "Playlist"];
        let mut parts = self.places().flat_map(|place| place.split('.'));
        let sort = parts.find(|part| *part == "RollTable" || OTHERS.contains(part))?;
        Some(sort == "RollTable")
    }

    fn places(&self) -> impl Iterator<Item = &String> {
        [&self.document_uuid, &self.document_collection, &self.collection].into_iter().flatten()
    }

    /// Whether it draws on a table that can be found only by the result's own name.
    fn names_table(&self) -> bool {
        let is_of_tables = |place: &String| place.to_lowercase().contains("table");
        self.refers_to_table().unwrap_or_else(|| self.places().any(is_of_tables))
    }

    fn is_unfollowed(&self) -> bool {
        self.target().is_some() && self.linked.is_none() && !self.names_table()
    }

    fn row(&self, reached: i64) -> Result<Row> {
        let (range, texts) = (self.range(reached)?, self.texts());
        let Some((text, details)) = texts.split_first() else {
            return Err(error!("{range} has no result").hint("give it one, if only a dash"));
        };
        let then = self.linked.clone().or_else(|| self.names_table().then(|| text.clone()));
        Ok(Row { range, text: text.clone(), detail: details.join(" "), then })
    }
}

/// Foundry gives every result whose range holds the total. Gives rows in rising order that do
/// the same without overlapping, and the ranges that have several results.
fn with_every_match(mut rows: Rows) -> Result<(Rows, Vec<Span>)> {
    rows.sort_by_key(|(number, row)| (row.range.low, *number));
    let ends = rows.iter().filter_map(|(_, row)| row.range.high.checked_add(1));
    let mut starts: Vec<i64> = rows.iter().map(|(_, row)| row.range.low).chain(ends).collect();
    starts.sort_unstable();
    starts.dedup();
    let mut waiting = rows.iter().peekable();
    let (mut open, mut parted, mut shared) = (Vec::new(), Vec::new(), Vec::new());
    for (at, &low) in starts.iter().enumerate() {
        let range = Span { low, high: starts.get(at + 1).map_or(i64::MAX, |next| next - 1) };
        open.extend(std::iter::from_fn(|| waiting.next_if(|(_, row)| row.range.low <= low)));
        open.retain(|(_, row)| row.range.high >= low);
        let Some((number, _)) = open.last() else { continue };
        if open.len() > MOST_MATCHES {
            return Err(error!("row {number}: {range} has more than {MOST_MATCHES} results")
                .hint("in Foundry, normalise the table's ranges"));
        }
        shared.extend((open.len() > 1).then_some(range));
        let matches = || open.iter().map(|(_, row)| row);
        let text = join(matches().map(|row| &row.text), "; ");
        let detail = tidy(&join(matches().map(|row| &row.detail), " "));
        let mut tables = matches().filter_map(|row| row.then.clone());
        let then = tables.next();
        let others = tables.map(|table| format!(" Roll on {table} too."));
        let detail = tidy(&[detail].into_iter().chain(others).collect::<String>());
        parted.push((*number, Row { range, text, detail, then }));
    }
    Ok((parted, shared))
}
