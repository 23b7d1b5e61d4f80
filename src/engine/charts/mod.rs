//! A referee's own charts. They are data, and get thrown dice and odds from the one rule here.

mod arrange;
mod cell_dice;
mod columns;
mod file;
pub mod headings;
mod params;
mod quantity;
mod shelf;
#[cfg(test)]
mod tests;
mod throw;

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

pub use arrange::Flaw;
pub use cell_dice::{dice_in, is_code};
pub use params::{LONGEST_NAME, params};
pub use shelf::{Offered, check_links, exists, find, names};
pub use throw::{Thrown, roll};

use crate::base::error::Result;
use crate::base::grid::Grid;
use crate::base::is_default;
use crate::base::phrase::Phrase;
use crate::base::text::{count, join};
use crate::dice::Span;
use crate::dice::notation::Roll;
use crate::engine::Game;
use crate::engine::kinds::Behaviour;
use crate::model::{Kind, Part, Tracked};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Chart {
    pub dice: Roll,
    #[serde(default, skip_serializing_if = "is_default")]
    pub modifiers: Vec<(String, i64)>,
    pub columns: Vec<Column>,
    /// No dice in its results are thrown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plain: bool,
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
    /// A description, which is shown as written under the result.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: String,
}

impl Column {
    /// The row for a total. One past either end takes the end row.
    fn row(&self, total: i64) -> Option<&Row> {
        self.rows.get(self.rows.partition_point(|row| row.range.low <= total).saturating_sub(1))
    }
}

impl Row {
    pub fn new(range: Span, text: &str) -> Self {
        Self { range, text: text.into(), then: None, detail: String::new() }
    }

    fn is_blank(&self) -> bool {
        !self.text.contains(char::is_alphanumeric)
    }

    fn shown(&self) -> String {
        let detail = if self.detail.is_empty() { "" } else { ": " };
        let then = self.then.as_ref().map_or(String::new(), |next| format!(" (then {next})"));
        format!("{}{detail}{}{then}", self.text, self.detail)
    }
}

impl Chart {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.columns.iter().flat_map(|column| &column.rows)
    }

    /// Finds the dice that are thrown in one of its results.
    pub fn dice_finder(&self) -> impl Fn(&Row) -> Vec<cell_dice::Placed> {
        let has_codes = OnceCell::new();
        move |row| self.dice_in(row, &has_codes)
    }

    /// `has_codes` is remembered from row to row, since every row must be read to learn it.
    fn dice_in(&self, row: &Row, has_codes: &OnceCell<bool>) -> Vec<cell_dice::Placed> {
        if self.plain || dice_in(&row.text).next().is_none() {
            return Vec::new();
        }
        let has_codes = has_codes.get_or_init(|| self.rows().any(|row| is_code(&row.text)));
        cell_dice::numbers_in(&row.text, *has_codes)
    }

    /// "2d6; veteran +1, raw -1".
    pub fn throw_and_modifiers(&self) -> String {
        let modifiers =
            join(self.modifiers.iter().map(|(name, by)| format!("{name} {by:+}")), ", ");
        format!("{}{}{modifiers}", self.dice, if modifiers.is_empty() { "" } else { "; " })
    }

    /// The charts that its results lead to.
    pub fn links(&self) -> impl Iterator<Item = &str> {
        self.rows().filter_map(|row| row.then.as_deref())
    }

    /// A row for each stretch of totals over which no column's result changes.
    pub fn grid(&self) -> Grid {
        let mut grid = Grid::new([self.dice.to_string()]);
        grid.header.extend(self.columns.iter().map(|column| column.name.clone()));
        let mut starts: Vec<i64> = self.rows().map(|row| row.range.low).collect();
        starts.sort_unstable();
        starts.dedup();
        for (at, &low) in starts.iter().enumerate() {
            let rows: Vec<&Row> =
                self.columns.iter().filter_map(|column| column.row(low)).collect();
            let ends = rows.iter().map(|row| row.range.high).filter(|&high| high >= low);
            let high = ends.chain(starts.get(at + 1).map(|next| next - 1)).min().unwrap_or(low);
            grid.row(
                [Span { low, high }.to_string()]
                    .into_iter()
                    .chain(rows.into_iter().map(Row::shown)),
            );
        }
        grid
    }
}

/// A chart is changed in its file, not field by field.
impl Part for Chart {
    const KIND: Kind = Kind::new("chart");
    const MADE_BY: Option<&'static str> = Some("import");
    const STORED: &'static [&'static str] = &["dice", "modifiers", "columns", "plain"];
}

impl Behaviour for Tracked<Chart> {
    const IS_LISTED: bool = false;

    fn summary(&self, _: &Game) -> Result<Phrase> {
        let rows = self.columns.iter().map(|column| column.rows.len()).max().unwrap_or(0);
        Ok(format!("{}, {}", self.dice, count(rows, "row")).into())
    }
}
