//! A referee's own charts. They are data, and get thrown dice and odds from the one rule here.

mod file;
mod throw;

use serde::{Deserialize, Serialize};

pub use throw::roll;

use crate::campaign::field::{Fields, Spec, is_default};
use crate::campaign::{Behaviour, Game, Tracked};
use crate::dice::Span;
use crate::dice::notation::Roll;
use crate::error::{Result, error};
use crate::matching;
use crate::report::Table;
use crate::text::{count, fold, join};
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

/// Something wrong with a column's ranges, and how it will be read if it is forced through.
pub struct Flaw {
    /// The row's place in its file.
    pub line: usize,
    pub what: String,
    pub reading: &'static str,
}

impl Column {
    /// Puts rows, each with its place in a file, in order, and mends their gaps and overlaps.
    pub fn arrange(name: String, mut lines: Vec<(usize, Row)>, dice: &Roll) -> (Self, Vec<Flaw>) {
        let totals = dice.totals();
        let (least, most) = (totals.first().copied(), totals.last().copied());
        // Nothing between 16 and 21 comes up on a d66, so nothing there is missing.
        let is_hole = |gap: Span| {
            let next = totals.get(totals.partition_point(|&total| total < gap.low));
            least < Some(gap.low) && next.is_some_and(|&next| next > gap.high)
        };
        let gap =
            |line, gap: Span, reading| Flaw { line, what: format!("no row has {gap}"), reading };
        lines.sort_by_key(|(line, row)| (row.range.low, *line));
        let mut flaws = Vec::new();
        let mut rows: Vec<Row> = Vec::new();
        let mut last_line = 0;
        for (line, mut row) in lines {
            let Span { low, high } = row.range;
            match rows.last_mut().map(|last| &mut last.range) {
                None => flaws.extend(least.filter(|&least| least < low).map(|least| {
                    gap(line, Span { low: least, high: low - 1 }, "it reads as the first row")
                })),
                Some(last) if low <= last.high => {
                    let both = Span { low, high: high.min(last.high) };
                    flaws.push(Flaw {
                        line,
                        what: format!("{both} is in two rows"),
                        reading: "the lower row has it",
                    });
                    if high <= last.high {
                        continue;
                    }
                    row.range.low = last.high + 1;
                }
                Some(last) if low - 1 > last.high => {
                    let missing = Span { low: last.high + 1, high: low - 1 };
                    if !is_hole(missing) {
                        flaws.push(gap(line, missing, "it reads as the row below it"));
                        last.high = missing.high;
                    }
                }
                Some(_) => {}
            }
            rows.push(row);
            last_line = line;
        }
        let top = rows.last().map(|last| last.range.high);
        let short = top.zip(most).filter(|(top, most)| top < most);
        flaws.extend(short.map(|(top, most)| {
            gap(last_line, Span { low: top + 1, high: most }, "it reads as the last row")
        }));
        (Self { name, rows }, flaws)
    }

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

    pub fn table(&self) -> Table {
        let mut table = Table::new([self.dice.to_string()]);
        table.header.extend(self.columns.iter().map(|column| column.name.clone()));
        let mut ranges: Vec<Span> =
            self.columns.iter().flat_map(|column| &column.rows).map(|row| row.range).collect();
        ranges.sort();
        let mut starts: Vec<i64> = ranges.iter().map(|range| range.low).collect();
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

#[derive(Clone, Copy)]
enum Source<'a> {
    Journal(&'a Tracked<Chart>),
    File(&'a crate::tables::TableFile),
}

/// The campaign's files, then its imports, then the files of all campaigns; the first of a name wins.
fn sources<'a>(game: &'a Game) -> Vec<(&'a str, Source<'a>)> {
    let files = |is_own| {
        let files = game.tables.chart_files().filter(move |file| file.is_own == is_own);
        files.map(|file| (file.name.as_str(), Source::File(file)))
    };
    let imported = game
        .all::<Chart>()
        .filter(|chart| game.sees(*chart))
        .map(|chart| (chart.name.as_str(), Source::Journal(chart)));
    let mut seen = std::collections::HashSet::new();
    files(true)
        .chain(imported)
        .chain(files(false))
        .filter(|(name, _)| seen.insert(fold(name)))
        .collect()
}

pub fn names(game: &Game) -> Vec<String> {
    sources(game).into_iter().map(|(name, _)| name.into()).collect()
}

/// The length of the longest chart's name that a text begins with.
fn name_in(game: &Game, text: &str) -> Option<usize> {
    let sources = sources(game);
    let ends = text.match_indices(' ').map(|(at, _)| at).take(12).chain([text.len()]);
    ends.filter(|&end| sources.iter().any(|(name, _)| fold(name) == fold(&text[..end]))).last()
}

/// Whether a text begins with the full name of a chart.
pub fn is_named(game: &Game, text: &str) -> bool {
    name_in(game, text).is_some()
}

pub fn find<'a>(game: &'a Game, word: &str) -> Result<(String, &'a Chart)> {
    let found = matching::find(
        word,
        sources(game).into_iter().map(|(name, source)| (name, (name, source))),
    );
    let missing = |fault: crate::error::Error| {
        fault.or_hint("`chart` lists them; dice are written like 2d6+1")
    };
    match found.or_error("chart", word).map_err(missing)? {
        (name, Source::Journal(chart)) => Ok((name.into(), &chart.fields)),
        (name, Source::File(file)) => Ok((name.into(), file.chart()?)),
    }
}

/// Refuses a chart that leads, by any way, to itself or to one that is not there.
fn check_links(
    game: &Game,
    path: &mut Vec<String>,
    sound: &mut Vec<String>,
    name: &str,
) -> Result<()> {
    let (name, chart) = find(game, name).map_err(|fault| match path.last() {
        Some(from) => fault.at(format!("{from} leads on")),
        None => fault,
    })?;
    if path.contains(&name) {
        return Err(error!("these charts lead round in a circle: {}, {name}", path.join(", "))
            .hint("take out one `then`"));
    }
    if !sound.contains(&name) {
        path.push(name);
        let mut links = chart
            .columns
            .iter()
            .flat_map(|column| &column.rows)
            .filter_map(|row| row.then.as_deref());
        links.try_for_each(|next| check_links(game, path, sound, next))?;
        sound.extend(path.pop());
    }
    Ok(())
}
