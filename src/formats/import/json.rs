//! Telling what a file of JSON is, so that a refusal can speak of that.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::Remark;
use super::foundry::{self, RollTable};
use crate::base::error::{Error, Result, error};

const GEOJSON_TYPES: &str = "FeatureCollection Feature GeometryCollection Point MultiPoint \
    LineString MultiLineString Polygon MultiPolygon";
/// Foundry puts some of these on everything that it exports.
const FOUNDRY_KEYS: &str = "_stats ownership permission prototypeToken";

/// Whether a text is JSON, sound or not. A CSV file or a page may also begin with a bracket.
pub fn is_json(text: &str, extension: &str) -> bool {
    let start = String::from_iter(text.chars().filter(|letter| !letter.is_whitespace()).take(3));
    let is_sound = || Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|one| one.is_ok());
    ["json", "geojson"].contains(&extension)
        || ["{\"", "[{\""].iter().any(|opening| start.starts_with(opening))
        || (start.starts_with(['[', '{']) && is_sound())
}

/// The roll tables in a file: one, a list of them, or one a line, as a compendium is kept.
pub fn roll_tables(json: &str) -> Result<(Vec<RollTable>, Vec<Remark>)> {
    let (mut tables, mut remarks, mut first_other) = (Vec::new(), Vec::new(), None);
    let documents = documents(json).map_err(|fault| {
        error!("its JSON is damaged: {fault}").hint("mend it there, or export it again")
    })?;
    let has_tables = documents.iter().any(|json| Object::of(json).is_roll_table());
    for (number, json) in (1..).zip(documents) {
        let object = Object::of(json);
        let name = || object.text("name").unwrap_or_else(|| format!("item {number}"));
        if object.is_roll_table() {
            tables.push(RollTable::read(json.get()).map_err(|fault| fault.at(name()))?);
        } else if has_tables {
            remarks.push(Remark::left_out(name(), "no roll table"));
        } else {
            first_other = Some(object);
            break;
        }
    }
    if tables.is_empty() {
        return Err(first_other.unwrap_or_default().refusal());
    }
    foundry::link(&mut tables);
    Ok((tables, remarks))
}

fn documents(json: &str) -> serde_json::Result<Vec<&RawValue>> {
    if json.trim_start().starts_with('[') {
        return serde_json::from_str(json);
    }
    Deserializer::from_str(json).into_iter().collect()
}

/// The outermost keys of an object, with their values unread. Anything else has none.
#[derive(Default)]
struct Object<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Object<'a> {
    fn of(json: &'a RawValue) -> Self {
        if !json.get().starts_with('{') {
            return Self::default();
        }
        Self(serde_json::from_str(json.get()).unwrap_or_default())
    }

    fn has_any(&self, keys: &str) -> bool {
        keys.split(' ').any(|key| self.0.contains_key(key))
    }

    fn text(&self, key: &str) -> Option<String> {
        serde_json::from_str(self.0.get(key)?.get()).ok()
    }

    /// Much JSON has `results`, so they must look like a table's.
    fn is_roll_table(&self) -> bool {
        let Some(results) = self.0.get("results") else { return self.has_any("displayRoll") };
        let is_entry = |json: &&RawValue| Object::of(json).has_any("range weight text drawn");
        let has_entries = |all: Vec<&RawValue>| all.is_empty() || all.iter().any(is_entry);
        self.has_any("formula replacement displayRoll")
            || serde_json::from_str(results.get()).is_ok_and(has_entries)
    }

    fn refusal(&self) -> Error {
        let kind = self.text("type").unwrap_or_default();
        if GEOJSON_TYPES.split(' ').any(|own| own == kind) {
            return error!("it is a map in GeoJSON, which cannot be imported")
                .hint("save its towns as CSV headed name, x, y, and its roads as from, to, miles");
        }
        if self.has_any("catalogue gameSystem catalogueLinks sharedSelectionEntries") {
            return error!("it is a catalogue for BattleScribe or New Recruit, not an army list")
                .hint("build a list from it there, and export that");
        }
        match self.foundry_document() {
            Some(document) => error!("it is a Foundry {document}, not a roll table")
                .hint("in Foundry, right-click a roll table and choose Export Data"),
            None => error!("it is JSON of no kind that can be imported")
                .hint("save a chart, a roster or roads as CSV, with a row of headings"),
        }
    }

    fn foundry_document(&self) -> Option<&'static str> {
        let is_foundrys = self.has_any(FOUNDRY_KEYS)
            || (self.has_any("img flags") && self.has_any("system data _id"))
            || (self.has_any("system") && self.has_any("type") && self.has_any("items effects"));
        let documents = [
            ("prototypeToken token items", "actor"),
            ("walls tokens", "scene"),
            ("pages content", "journal entry"),
            ("command", "macro"),
            ("system data", "item"),
        ];
        let known = documents.into_iter().find(|(keys, _)| self.has_any(keys));
        is_foundrys.then(|| known.map_or("document", |(_, document)| document))
    }
}
