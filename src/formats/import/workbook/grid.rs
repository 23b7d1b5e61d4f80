//! One sheet's filled cells. They are kept sparse, so that a cell in a far corner costs no more
//! than any other.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::base::error::{Error, Result, error};
use crate::base::text::{grouped, join};
use crate::base::{interrupt, limits};
use crate::formats::import::cell::is_range;
use crate::formats::import::{Line, Remark, sheet};

/// A row and a column, counted from 0.
type Place = (u32, u32);
type Row = BTreeMap<u32, String>;

/// Merged cells.
pub struct Area {
    pub rows: RangeInclusive<u32>,
    pub columns: RangeInclusive<u32>,
}

impl Area {
    fn corner(&self) -> Place {
        (*self.rows.start(), *self.columns.start())
    }

    fn is_wide(&self) -> bool {
        self.columns.start() < self.columns.end()
    }

    fn is_tall(&self) -> bool {
        self.rows.start() < self.rows.end()
    }
}

/// How much a workbook has come to so far. A small file can repeat one cell without end.
#[derive(Default)]
pub struct Room {
    cells: usize,
    bytes: u64,
}

impl Room {
    fn take(&mut self, cells: usize, text: &str) -> Result<()> {
        self.cells += cells;
        self.bytes += text.len() as u64;
        if self.cells > limits::WORKBOOK_CELLS || self.bytes > limits::FILE_BYTES {
            return Err(too_large());
        }
        interrupt::check()
    }
}

pub fn too_large() -> Error {
    let (cells, text) = (grouped(limits::WORKBOOK_CELLS as u64), limits::FILE_BYTES >> 20);
    error!("the workbook is past the limit of {cells} cells or {text} MiB of text")
        .hint("save only the sheets that you need, and clear any cells far from their tables")
}

pub struct Grid<'a> {
    rows: BTreeMap<u32, Row>,
    columns: BTreeSet<u32>,
    merged: Vec<Area>,
    pub unseen: Unseen,
    room: &'a mut Room,
}

/// What a sheet holds, but does not show as standing.
#[derive(Default)]
pub struct Unseen {
    pub rows: Vec<RangeInclusive<u32>>,
    pub columns: Vec<RangeInclusive<u32>>,
    pub struck: BTreeSet<Place>,
}

impl<'a> Grid<'a> {
    pub fn new(room: &'a mut Room) -> Self {
        Self {
            rows: BTreeMap::new(),
            columns: BTreeSet::new(),
            merged: Vec::new(),
            unseen: Unseen::default(),
            room,
        }
    }

    pub fn put(&mut self, (row, column): Place, text: &str) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        self.room.take(1, text)?;
        self.rows.entry(row).or_default().insert(column, text.into());
        self.columns.insert(column);
        sheet::check_rows(self.rows.len())?;
        sheet::check_columns(self.columns.len())
    }

    pub fn merge(&mut self, area: Area) {
        if !area.rows.is_empty() && !area.columns.is_empty() {
            self.merged.push(area);
        }
    }

    /// Takes out what is hidden or struck out, and names it. A struck first cell strikes its row.
    pub fn take_unseen(&mut self) -> Vec<Remark> {
        let (Unseen { rows, columns, struck }, mut remarks) =
            (std::mem::take(&mut self.unseen), Vec::new());
        for hidden in rows {
            let gone = self.rows.extract_if(hidden, |_, _| true);
            remarks.extend(
                gone.map(|(_, row)| Remark::left_out(join(row.values(), " "), "a hidden row")),
            );
        }
        for column in columns
            .into_iter()
            .flat_map(|hidden| self.columns.extract_if(hidden, |_| true).collect_vec())
        {
            let cells = self.rows.values_mut().filter_map(|row| row.remove(&column)).collect_vec();
            remarks
                .extend(cells.first().map(|heading| Remark::left_out(heading, "a hidden column")));
        }
        for (number, column) in struck {
            let Some(row) = self.rows.get_mut(&number) else { continue };
            let gone = match row.keys().next() == Some(&column) {
                true => Some(join(std::mem::take(row).values(), " ")),
                false => row.remove(&column),
            };
            remarks.extend(gone.map(|text| Remark::left_out(text, "struck out")));
        }
        remarks
    }

    pub fn into_lines(mut self) -> Result<Vec<Line>> {
        let merged = std::mem::take(&mut self.merged);
        let wide = merged.iter().filter(|area| area.is_wide()).map(|area| (area.corner(), area));
        let wide: BTreeMap<Place, &Area> = wide.collect();
        for area in merged.iter().filter(|area| area.is_tall()) {
            self.room.take(1, "")?;
            self.join_header(area.corner(), &wide);
        }
        self.rows.retain(|_, row| !row.is_empty());
        // Titles and totals begin with merged cells, and are said only once.
        let mut titles = BTreeSet::new();
        for (&number, row) in &self.rows {
            let opens_wide = |column: u32| {
                row.range(self.run_around(column))
                    .next()
                    .is_some_and(|(&first, _)| wide.contains_key(&(number, first)))
            };
            let corners = wide.range((number, 0)..=(number, u32::MAX)).map(|(&place, _)| place);
            titles.extend(corners.filter(|&(_, column)| opens_wide(column)));
        }
        for area in &merged {
            self.fill(area, !titles.contains(&area.corner()))?;
        }

        // A run of empty columns is kept as one, since it may part two tables.
        let gaps = self.columns.iter().filter_map(|column| column.checked_sub(1));
        let columns = BTreeSet::from_iter(gaps.chain(self.columns.iter().copied()));
        let mut lines = Vec::new();
        for (number, mut row) in self.rows {
            let last = row.keys().next_back().copied().unwrap_or(0);
            let filled = row.len();
            let cells = columns.range(..=last).map(|at| row.remove(at).unwrap_or_default());
            let line = Line::new(number as usize + 1, cells.collect());
            self.room.take(line.cells.len() - filled, "")?;
            let opens_merged = titles.range((number, 0)..=(number, u32::MAX)).next().is_some();
            lines.push(Line { opens_merged, ..line });
        }
        Ok(lines)
    }

    /// Repeats a merged cell in the rows, and perhaps columns, that have anything of their own.
    fn fill(&mut self, area: &Area, across: bool) -> Result<()> {
        let (top, left) = area.corner();
        let Some(text) = self.rows.get(&top).and_then(|row| row.get(&left)).cloned() else {
            return Ok(());
        };
        let columns = self.columns.range(area.columns.clone());
        let columns = Vec::from_iter(columns.take(if across { usize::MAX } else { 1 }));
        for (_, row) in self.rows.range_mut(area.rows.clone()) {
            for &&column in &columns {
                self.room.take(1, &text)?;
                row.insert(column, text.clone());
            }
        }
        Ok(())
    }

    /// The columns with anything in them on either side of one, as far as an empty column.
    fn run_around(&self, column: u32) -> RangeInclusive<u32> {
        let is_used = |column: &u32| self.columns.contains(column);
        let left = (0..column).rev().take_while(is_used).last();
        let right = (column..u32::MAX).take_while(is_used).last();
        left.unwrap_or(column)..=right.unwrap_or(column)
    }

    /// Makes one row of a header of two, in which each upper cell either stands alone or spans
    /// headings below. One of those that is repeated takes the upper: Foot Short, Horse Short.
    fn join_header(&mut self, (top, column): Place, wide: &BTreeMap<Place, &Area>) -> Option<()> {
        let run = self.run_around(column);
        let (upper, lower) = (self.rows.get(&top)?, self.rows.get(&top.checked_add(1)?)?);
        let is_repeated =
            |own: &String| lower.range(run.clone()).filter(|(_, it)| *it == own).count() > 1;
        let mut joined = Row::new();
        let mut has_spans = false;
        for (&column, heading) in upper.range(run.clone()) {
            let span = wide.get(&(top, column)).map_or(column..=column, |it| it.columns.clone());
            match lower.range(span.clone()).count() {
                _ if is_range(heading) => return None,
                0 => joined.extend([(column, heading.clone())]),
                1 => return None,
                _ => has_spans = true,
            }
            let repeated = lower.range(span).filter(|(_, own)| is_repeated(own));
            joined.extend(repeated.map(|(&column, own)| (column, format!("{heading} {own}"))));
        }
        has_spans.then_some(())?;
        self.rows.get_mut(&top)?.retain(|column, _| !run.contains(column));
        self.rows.get_mut(&(top + 1))?.extend(joined);
        Some(())
    }
}
