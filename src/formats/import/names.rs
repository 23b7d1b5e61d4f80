//! What the tables of a file are called.

use super::Table;
use crate::base::text::{fold, shorten};
use crate::model::Name;

/// Each table's title, if it will do for a name. One that is repeated takes the heading above
/// it that sets it apart: Spring Weather, Autumn Weather.
pub fn titles(tables: &[Table]) -> Vec<Option<String>> {
    let keys: Vec<Option<String>> =
        tables.iter().map(|it| it.title().map(|it| fold(&it))).collect();
    let title = |(table, key): (&Table, &Option<String>)| {
        let title = usable(&table.title()?)?;
        let namesakes = || tables.iter().zip(&keys).filter(|(_, other)| *other == key);
        let sets_apart = |(depth, parent): &(usize, &String)| {
            namesakes().any(|(other, _)| other.parents().iter().rev().nth(*depth) != Some(parent))
        };
        let parent = table.parents().iter().rev().enumerate().find(sets_apart);
        Some(match parent.and_then(|(_, parent)| usable(&format!("{parent} {title}"))) {
            Some(full) => full,
            None => title,
        })
    };
    tables.iter().zip(&keys).map(title).collect()
}

pub fn usable(title: &str) -> Option<String> {
    let title = title.trim_end_matches(['?', ':', '.']);
    Some(shorten(title, 60).replace('"', "")).filter(|title| Name::new(title).is_ok())
}
