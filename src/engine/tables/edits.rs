//! What the files in `tables/` hold, in a form that the journal can keep and a recap compare.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{InForce, TableFile};
use crate::base::is_default;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HandEdits {
    /// Each key that differs from the built-in table, like `charge.breach.points`, and its value.
    #[serde(skip_serializing_if = "is_default")]
    pub rules: BTreeMap<String, String>,
    /// The checksum of each chart's text, by its name.
    #[serde(skip_serializing_if = "is_default")]
    pub charts: BTreeMap<String, u32>,
    /// The same for rulebooks.
    #[serde(skip_serializing_if = "is_default")]
    pub books: BTreeMap<String, u32>,
    /// The checksums of those that are for all campaigns, and so give way to an import.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: BTreeSet<u32>,
    /// A file of house rules has a mistake, so `rules` says nothing.
    #[serde(skip)]
    pub has_mistake: bool,
}

/// The text of charts and books, by checksum.
pub type Texts = BTreeMap<u32, Rc<str>>;

impl HandEdits {
    /// `table` gives a set's numbers under these files alone, unless one has a mistake in it.
    pub fn of<'a>(files: &[Rc<TableFile>], table: impl Fn(&str) -> Option<&'a InForce>) -> Self {
        let mut edits = Self::default();
        for file in files {
            if let Some(set) = &file.set {
                let table = table(set);
                edits.has_mistake |= table.is_none();
                let rules = table.iter().flat_map(|table| &table.house_rules);
                edits.rules.extend(rules.map(|(key, to)| (format!("{set}.{key}"), to.clone())));
            } else if let Some(sum) = file.checksum() {
                let sums = if file.is_book() { &mut edits.books } else { &mut edits.charts };
                sums.insert(file.name.clone(), sum);
                if file.is_own {
                    edits.shared.remove(&sum);
                } else {
                    edits.shared.insert(sum);
                }
            }
        }
        edits
    }

    /// The charts and books that it stands for, as far as their texts were kept.
    pub fn files(&self, texts: &Texts) -> Vec<Rc<TableFile>> {
        let charts = self.charts.iter().map(|chart| (chart, "toml"));
        let all = charts.chain(self.books.iter().map(|book| (book, "md")));
        let file = |((name, sum), extension): ((&String, &u32), &str)| {
            Some(Rc::new(TableFile {
                path: format!("tables/{name}.{extension}").into(),
                name: name.clone(),
                set: None,
                is_own: !self.shared.contains(sum),
                text: Ok(texts.get(sum)?.clone()),
                parsed: OnceCell::new(),
            }))
        };
        all.filter_map(file).collect()
    }

    pub fn sums(&self) -> impl Iterator<Item = &u32> {
        self.charts.values().chain(self.books.values())
    }

    /// A phrase for each difference.
    pub fn changes_from(&self, before: &Self) -> Vec<String> {
        let rules = differences(&before.rules, &self.rules).filter(|_| !self.has_mistake);
        let rules = rules.map(|(key, now)| match now {
            Some(value) => format!("{key} is {value}"),
            None => format!("{key} is as built in"),
        });
        let sums = [("chart", &before.charts, &self.charts), ("book", &before.books, &self.books)];
        let files = sums.into_iter().flat_map(|(sort, before, now)| {
            differences(before, now).map(move |(name, now)| match now {
                Some(_) if before.contains_key(name) => format!("{sort} {name} has changed"),
                Some(_) => format!("{sort} {name} is added"),
                None => format!("{sort} {name} is gone"),
            })
        });
        rules.chain(files).collect()
    }
}

/// Each key whose value differs, with the later value.
fn differences<'a, T: PartialEq>(
    before: &'a BTreeMap<String, T>,
    now: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = (&'a String, Option<&'a T>)> {
    let keys: BTreeSet<&String> = before.keys().chain(now.keys()).collect();
    keys.into_iter().map(|key| (key, now.get(key))).filter(|(key, now)| before.get(*key) != *now)
}
