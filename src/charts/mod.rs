//! A referee's own charts. They are data, and get thrown dice and odds from the one rule here.

mod arrange;
mod file;
mod shelf;
#[cfg(test)]
mod tests;
mod throw;

use serde::{Deserialize, Serialize};

pub use arrange::Flaw;
pub use shelf::{find, is_named, names};
pub use throw::{dice_in, roll};

use crate::campaign::field::{Fields, Spec, is_default};
use crate::campaign::{Behaviour, Game, Tracked};
use crate::dice::Span;
use crate::dice::notation::Roll;
use crate::error::Result;
use crate::report::Table;
use crate::text::{count, join};
use crate::value::Value;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Chart {
    pub dice: Roll,
    #[serde(default, skip_serializing_if = "is_default")]
    pub modifiers: Vec<(String, i64)>,
    pub columns: Vec<Column>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Column {
    /// Empty if it is the only one.
    pub name: String,
    /// In rising order, with no overlap.
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Row {
    pub range: Span,
    pub text: String,
    /// The chart that this result leads to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: Option<String>,
}

impl Column {
    /// The row for a total. One past either end takes the end row.
    fn row(&self, total: i64) -> Option<&Row> {
        self.rows.get(self.rows.partition_point(|row| row.range.low <= total).saturating_sub(1))
    }
}

impl Row {
    fn shown(&self) -> String {
        self.then.as_ref().map_or(self.text.clone(), |next| format!("{} (then {next})", self.text))
    }
}

impl Chart {
    /// "2d6; veteran +1, raw -1".
    pub fn summary(&self) -> String {
        let modifiers =
            join(self.modifiers.iter().map(|(name, by)| format!("{name} {by:+}")), ", ");
        format!("{}{}{modifiers}", self.dice, if modifiers.is_empty() { "" } else { "; " })
    }

    /// The charts that its results lead to.
    fn links(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().flat_map(|column| &column.rows).filter_map(|row| row.then.as_deref())
    }

    /// A row for each stretch of totals over which no column's result changes.
    pub fn table(&self) -> Table {
        let mut table = Table::new([self.dice.to_string()]);
        table.header.extend(self.columns.iter().map(|column| column.name.clone()));
        let rows = self.columns.iter().flat_map(|column| &column.rows);
        let mut starts: Vec<i64> = rows.map(|row| row.range.low).collect();
        starts.sort_unstable();
        starts.dedup();
        for (at, &low) in starts.iter().enumerate() {
            let rows: Vec<&Row> =
                self.columns.iter().filter_map(|column| column.row(low)).collect();
            let ends = rows.iter().map(|row| row.range.high).filter(|&high| high >= low);
            let high = ends.chain(starts.get(at + 1).map(|next| next - 1)).min().unwrap_or(low);
            table.row(
                [Span { low, high }.to_string()]
                    .into_iter()
                    .chain(rows.into_iter().map(Row::shown)),
            );
        }
        table
    }
}

/// A chart is changed in its file, not field by field.
impl Fields for Chart {
    const SPECS: &'static [Spec] = &[];

    fn get(&self, _: &Spec, _: &Game) -> Option<Value> {
        None
    }

    fn set(&mut self, _: &Spec, _: &str, _: &mut Game) -> Result<()> {
        Ok(())
    }
}

impl Behaviour for Tracked<Chart> {
    fn glance(&self, _: &Game) -> Result<String> {
        let rows = self.columns.iter().map(|column| column.rows.len()).max().unwrap_or(0);
        Ok(format!("{}, {}", self.dice, count(rows, "row")))
    }
}
