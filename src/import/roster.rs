//! Understanding a sheet as a roster.

use super::layout::{heads_ranges, is_blank, is_range};
use super::{Line, Sheet};
use crate::campaign::field::{Input, Spec};
use crate::campaign::{Id, Kind};
use crate::choice::Choice;
use crate::commands::{assign, kind_called, spec_called};
use crate::error::{Result, error};
use crate::matching::nearest;
use crate::play::Play;
use crate::text::{is_noun, keyword};

/// In order of preference: beside a `name`, a `regiment` is a field.
const NAME_WORDS: [&str; 5] = ["name", "unit-name", "regiment-name", "unit", "regiment"];

pub struct Roster<'a> {
    header: &'a Line,
    names: usize,
    rows: Vec<&'a Line>,
}

fn is_field(title: &str) -> bool {
    keyword(title) == "kind" || Kind::ALL.iter().any(|&kind| spec_called(kind, title).is_some())
}

impl<'a> Roster<'a> {
    /// A sheet with a column of names is a roster, unless it also has one of throws.
    pub fn of(sheet: &'a Sheet) -> Option<Self> {
        let names_in = |line: &Line| {
            NAME_WORDS
                .iter()
                .find_map(|word| line.cells.iter().position(|cell| is_noun(&keyword(cell), word)))
        };
        let top = || {
            sheet
                .lines
                .iter()
                .enumerate()
                .take(20)
                .filter_map(|(at, line)| Some((at, names_in(line)?)))
        };
        let (at, names) =
            top().find(|(at, _)| sheet.lines[*at].filled() > 1).or_else(|| top().next())?;
        let header = &sheet.lines[at];
        let rows: Vec<&Line> =
            sheet.lines[at + 1..].iter().filter(|line| line.cells != header.cells).collect();
        let others = || header.cells.iter().enumerate().filter(|(column, _)| *column != names);
        let has_fields = others().any(|(_, title)| is_field(title) && !heads_ranges(title));
        let has_throws = others().any(|(column, title)| {
            (heads_ranges(title) && !is_field(title))
                || (!has_fields && rows.iter().all(|row| is_range(row.cell(column))))
        });
        (!has_throws).then_some(Self { header, names, rows })
    }

    fn columns(&self) -> impl Iterator<Item = (usize, &str)> {
        self.header
            .cells
            .iter()
            .map(String::as_str)
            .enumerate()
            .filter(|(at, title)| *at != self.names && !title.is_empty())
    }

    /// The headers of the columns that are left out.
    pub fn ignored(&self) -> Vec<&str> {
        self.columns().map(|(_, title)| title).filter(|title| !is_field(title)).collect()
    }

    /// Adds every row, and then fills them in, so that one may name another that comes after it.
    pub fn add_to(&self, play: &mut Play) -> Result<Vec<Id>> {
        let fields = || Kind::ALL.iter().flat_map(|kind| kind.specs()).map(Spec::word);
        if let Some((title, near)) = self.ignored().into_iter().find_map(|title| {
            Some((
                title,
                nearest(
                    title,
                    fields().filter(|field| {
                        field.starts_with(&keyword(title)[..keyword(title).ceil_char_boundary(1)])
                    }),
                )?,
            ))
        }) {
            play.refuse(
                error!("row {}: no field is called {title}", self.header.number)
                    .hint(format!("did you mean {near}?")),
            )?;
        }
        let mut added = Vec::new();
        for row in self.rows.iter().filter(|row| !self.is_aside(row)) {
            added.push((
                row,
                self.add_row(play, row).map_err(|fault| fault.at(format!("row {}", row.number)))?,
            ));
        }
        added.sort_by_key(|(_, (id, _))| play.game.thing(*id).map(|thing| thing.kind()));
        for (row, (id, assignments)) in &added {
            assign(play, *id, assignments, true)
                .map_err(|fault| fault.at(format!("row {}", row.number)))?;
        }
        Ok(added.into_iter().map(|(_, (id, _))| id).collect())
    }

    /// A comment, or the sum at the foot of a column.
    fn is_aside(&self, row: &Line) -> bool {
        let first = row.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
        first.starts_with("# ")
            || ["total", "totals", "sum"].contains(&keyword(first.trim_end_matches(':')).as_str())
    }

    fn add_row(&self, play: &mut Play, row: &Line) -> Result<(Id, Vec<(&'static Spec, String)>)> {
        if let Some(stray) =
            row.cells.iter().skip(self.header.cells.len()).find(|cell| !cell.is_empty())
        {
            return Err(error!("{stray} is under no heading")
                .hint("a name with a comma in it needs double quotes"));
        }
        let cells = || {
            self.columns()
                .map(|(at, title)| (title, row.cell(at)))
                .filter(|(title, cell)| is_field(title) && !cell.is_empty())
        };
        let kind = cells()
            .find(|(title, _)| keyword(title) == "kind")
            .map(|(_, cell)| kind_called(cell))
            .transpose()?;
        let (kind, typed) = kind.unwrap_or((Kind::Regiment, None));
        if kind.made_by().is_some() {
            return Err(error!("a {kind} cannot be in a roster").hint("take the row out"));
        }
        let mut assignments: Vec<_> = typed.into_iter().collect();
        for (title, cell) in cells().filter(|(title, _)| keyword(title) != "kind") {
            let is_arm = kind == Kind::Regiment && keyword(title) == "type";
            match spec_called(kind, if is_arm { "arm" } else { title }) {
                Some(spec) if spec.input == Input::Flag && cell.eq_ignore_ascii_case("x") => {
                    assignments.push((spec, cell.into()))
                }
                _ if is_blank(cell) => {}
                Some(spec) if spec.input == Input::Number => {
                    assignments.push((spec, figure(cell)?))
                }
                Some(spec) => assignments.push((spec, cell.into())),
                None => {
                    return Err(error!("a {kind} has no {title}, so {cell} has no place")
                        .hint("empty the cell, or give the row its `kind`"));
                }
            }
        }
        let name = row.cell(self.names);
        let existing = play
            .game
            .called(name)
            .filter(|thing| kind == Kind::Side && thing.kind() == kind)
            .map(|side| side.id());
        Ok((existing.map_or_else(|| play.game.add(kind, name), Ok)?, assignments))
    }
}

/// A number as a spreadsheet abroad writes it: `640,0` or `2,5`. `1.200` could be either of two.
fn figure(cell: &str) -> Result<String> {
    let has_three_places = |mark| {
        cell.rsplit_once(mark).is_some_and(|(whole, places)| places.len() == 3 && whole != "0")
    };
    if has_three_places('.') && !cell.contains(',') && cell.parse::<f64>().is_ok() {
        return Err(error!("{cell} could be a fraction or thousands")
            .hint("write it without the point, or with fewer places"));
    }
    let is_decimal_comma = cell.rfind(',') > cell.rfind('.') && !has_three_places(',');
    Ok(if is_decimal_comma { cell.replace('.', "").replace(',', ".") } else { cell.into() })
}
