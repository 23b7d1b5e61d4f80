//! Understanding a sheet as a roster.

mod add;
mod columns;
mod kind;
mod naming;
mod parts;

pub use add::{Added, add_rosters};
pub use columns::own_heading;

use std::collections::BTreeSet;

use itertools::Itertools;

use super::cell::{heads_ranges, is_range, is_sum};
use super::sheet::HEADER_WITHIN;
use super::weights::heads_chances;
use super::{Line, Remark, Sheet, chart, headings};
use crate::base::text::keyword;
use crate::dice::Span;
use crate::engine::Game;
use crate::engine::kinds::field_called;
use crate::model::Kind;

pub struct Roster<'a> {
    sheet: &'a Sheet,
    header: &'a Line,
    names: Option<usize>,
    /// The column that a row with no name is named from.
    types: Option<usize>,
    kinds: Option<usize>,
    sides: Option<usize>,
    rows: Vec<&'a Line>,
    /// What the referee has said that its rows are.
    told: Option<Kind>,
}

impl<'a> Roster<'a> {
    /// A sheet with a column of names or of types is a roster, unless it also has one of throws.
    /// If he has `told` its kind, its first column will do for the names.
    pub fn of(sheet: &'a Sheet, told: Option<&Kind>, game: &Game) -> Option<Self> {
        let top = || sheet.lines.iter().enumerate().take(HEADER_WITHIN);
        let named = top().filter(|(_, line)| headings::names_column(line).is_some());
        let other = top().find(|(_, line)| {
            let has_names = headings::other_names_column(line).or(headings::types_column(line));
            line.filled() > 1 && (has_names.is_some() || kind::headed(line, game).is_some())
        });
        let other = other.or_else(|| top().find(|(_, line)| told.is_some() && line.filled() > 1));
        // A lone "Regiments" is a title, if there is a fuller header to be had.
        let named = named.min_by_key(|(_, line)| line.filled() == 1);
        let (at, header) = match (named, other) {
            (Some((at, line)), Some(other))
                if line.filled() == 1 || (other.0 < at && headings::has_troops(other.1)) =>
            {
                other
            }
            _ => named.or(other)?,
        };
        let (names, types) = (headings::names_column(header), headings::types_column(header));
        // Beside a column of types, Army is whose they are.
        let is_a_side = |at: usize| types.is_some() && headings::is_usual(header.cell(at));
        let of_kind = kind::headed(header, game).map(|(at, _)| at).filter(|&at| !is_a_side(at));
        let other_names = of_kind.or(headings::other_names_column(header));
        let roster = Self {
            sheet,
            header,
            told: told.cloned(),
            names: names
                .or(other_names)
                .or(told.filter(|_| types.is_none()).map(|_| header.indent())),
            types,
            kinds: headings::kinds_column(header),
            sides: headings::usual_columns(header)
                .find(|&(at, field)| field == "side" && Some(at) != names.or(other_names))
                .map(|(at, _)| at),
            rows: sheet.lines[at + 1..].iter().filter(|line| line.cells != header.cells).collect(),
        };
        let is_plain = names.is_some() || told.is_some() || headings::has_troops(header);
        (!roster.has_throws(game) && (is_plain || chart::read_chart(sheet, None).is_err()))
            .then_some(roster)
    }

    fn has_throws(&self, game: &Game) -> bool {
        let is_field = |title: &str| {
            headings::is(title, "kind")
                || headings::is_usual(title)
                || game.rules.kinds().any(|kind| field_called(kind, title, game).is_some())
        };
        let has_fields = self.columns().any(|(_, title)| is_field(title) && !heads_ranges(title));
        let has_troops = headings::has_troops(self.header) || self.kinds.is_some();
        self.columns().any(|(column, title)| {
            // After the names and beside their men, Dice are what each unit throws.
            let is_a_stat = has_troops && Some(column) > self.names.or(self.types);
            (heads_ranges(title) && !is_a_stat && !is_field(title) && self.is_die(column, title))
                || (!has_fields && (self.runs_like_a_die(column, title) || heads_chances(title)))
        })
    }

    /// `Score` and `Total` head throws in a chart, but other things in a roster.
    fn is_die(&self, column: usize, title: &str) -> bool {
        !["score", "total", "%"].contains(&keyword(title).as_str())
            || self.runs_like_a_die(column, title)
    }

    /// Whether a column is all ranges, from about 1, and none twice: not like `48`, `40`, nor like
    /// the attacks or the saves that follow a unit's name.
    fn runs_like_a_die(&self, column: usize, title: &str) -> bool {
        let cells = || self.rows.iter().map(|row| row.cell(column));
        let spans = cells().filter_map(|cell| Span::list(cell).ok()).flatten();
        let spans = spans.sorted_by_key(|span| span.low).collect_vec();
        let is_index = ["#", "no", "id"].iter().any(|word| headings::is(title, word));
        let could_be = match Some(column) < self.names {
            true => (!is_index || self.header.filled() == 2) && spans.iter().all_unique(),
            false => {
                (heads_ranges(title) || spans.iter().rev().skip(1).any(|span| span.low < span.high))
                    && spans.iter().tuple_windows().all(|(one, next)| one.high < next.low)
            }
        };
        could_be && cells().all(is_range) && spans.first().is_none_or(|span| span.low <= 3)
    }

    /// Those with a heading, other than the names.
    fn columns(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let titles = self.header.cells.iter().map(String::as_str).enumerate();
        titles.filter(|(at, title)| Some(*at) != self.names && !title.is_empty())
    }

    /// What is in its sheet, and in none of its things.
    fn left_out(&self) -> Vec<Remark> {
        let used = BTreeSet::from_iter(self.things().map(|row| row.number));
        let mut remarks = self
            .sheet
            .unused(|line| line.cells == self.header.cells || used.contains(&line.number));
        for column in self.header.cells.iter().positions(String::is_empty) {
            let cells = self.things().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
            remarks.extend(cells.map(|cell| Remark::left_out(cell, "under no heading")));
        }
        remarks
    }

    /// The rows less titles, comments and sums.
    fn things(&self) -> impl Iterator<Item = &'a Line> {
        let is_aside = |row: &Line| {
            is_sum(row.first()) || is_sum(row.cell_in(self.names)) || row.first().starts_with("# ")
        };
        let is_thing = move |row: &&Line| {
            !row.is_banner() && (!is_aside(row) || !row.cell_in(self.kinds).is_empty())
        };
        self.rows.iter().copied().filter(is_thing)
    }
}
