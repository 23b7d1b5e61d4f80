//! Understanding a sheet as roads: a list of them, or a square table of distances.

use std::collections::{BTreeMap, BTreeSet};

use super::cell::{is_blank, is_range, is_struck_out, is_sum};
use super::distance::Unit;
use super::sheet::HEADER_WITHIN;
use super::{Line, Remark, Sheet, headings};
use crate::base::error::{Result, error};
use crate::base::number::Decimal;
use crate::base::text::{fold, join};

const FROM_WORDS: [&str; 4] = ["from", "start", "origin", "source"];
const TO_WORDS: [&str; 4] = ["to", "end", "destination", "target"];
const TERRAIN_WORDS: [&str; 4] = ["terrain", "ground", "going", "country"];

/// A sheet's roads, and how they were read.
pub struct Roads {
    pub roads: Vec<Road>,
    pub remarks: Vec<Remark>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Road {
    /// Where it stands in its sheet.
    pub row: usize,
    pub from: String,
    pub to: String,
    pub miles: Decimal,
    /// As it was written.
    pub terrain: Option<String>,
}

/// `None` if the sheet is something else.
pub fn roads(sheet: &Sheet) -> Option<Result<Roads>> {
    (0..sheet.lines.len().min(HEADER_WITHIN)).find_map(|at| {
        let (header, rows) = (&sheet.lines[at], &sheet.lines[at + 1..]);
        List::headed(header)
            .and_then(|list| list.read(sheet, header, rows))
            .or_else(|| square(sheet, header, rows))
    })
}

pub fn heads_roads(line: &Line) -> bool {
    List::headed(line).is_some_and(|list| list.distance.is_some())
}

/// The unit that a sheet states outside its rows: in a title, a note or its own name.
fn unit_stated(sheet: &Sheet, header: &Line) -> Result<Option<Unit>> {
    let notes = sheet.lines.iter().filter(|line| line.number < header.number || line.filled() == 1);
    let names = sheet.title.iter().chain(&sheet.tab).chain(&sheet.parents).cloned();
    Unit::in_title(&join(notes.map(Line::text).chain(names), " "))
}

/// The columns of a list of roads.
struct List {
    from: usize,
    to: usize,
    distance: Option<usize>,
    /// Each row's own unit.
    unit: Option<usize>,
    terrain: Option<usize>,
}

impl List {
    fn headed(header: &Line) -> Option<Self> {
        let column = |words: &[&str]| header.cells.iter().position(|cell| has_word(cell, words));
        let (from, to) = (column(&FROM_WORDS)?, column(&TO_WORDS)?);
        let distances = (0..header.cells.len())
            .filter(|at| ![from, to].contains(at) && Unit::is_headed(header.cell(*at)));
        let distance = distances.min_by_key(|&at| match Unit::in_heading(header.cell(at)) {
            Ok(Some(Unit::Miles)) => 0,
            Ok(Some(_)) => 1,
            Ok(None) => 2,
            Err(_) => 3,
        });
        let unit = header
            .cells
            .iter()
            .position(|cell| headings::is(cell, "unit"))
            .filter(|_| distance.is_some());
        let is_a_roster = distance.is_none()
            && (headings::names_column(header).is_some() || headings::has_troops(header));
        (from != to && !is_a_roster).then_some(Self {
            from,
            to,
            distance,
            unit,
            terrain: column(&TERRAIN_WORDS),
        })
    }

    fn read(&self, sheet: &Sheet, header: &Line, rows: &[Line]) -> Option<Result<Roads>> {
        let is_road = |row: &&Line| {
            row.filled() > 1
                && row.cells != header.cells
                && !row.cells.iter().any(|cell| is_sum(cell))
        };
        let rows = Vec::from_iter(rows.iter().filter(is_road));
        // From and To also head the ends of a chart's ranges.
        let is_a_chart = !rows.is_empty()
            && rows
                .iter()
                .all(|row| [self.from, self.to].into_iter().any(|at| is_range(row.cell(at))));
        (!is_a_chart && !header.heads_chart()).then(|| self.roads(sheet, header, &rows))
    }

    fn roads(&self, sheet: &Sheet, header: &Line, rows: &[&Line]) -> Result<Roads> {
        let distance = self.distance.ok_or_else(|| {
            error!("it seems to be a list of roads, but no column is headed as their lengths")
                .hint("head one miles, km, metres or leagues")
        })?;
        let stated = match Unit::in_heading(header.cell(distance)).map_err(header.fault())? {
            None => unit_stated(sheet, header)?,
            stated => stated,
        };
        let road = |row: &Line| {
            let cell = |column: usize| match row.cell(column) {
                blank if is_blank(blank) => Err(error!("nothing is under {}", header.cell(column))
                    .hint("fill it in, or take the row out")),
                filled => Ok(filled.to_owned()),
            };
            if let Some(stray) =
                row.cells.iter().skip(header.cells.len()).find(|cell| !cell.is_empty())
            {
                return Err(error!("{stray} is under no heading")
                    .hint("a name with a comma in it needs double quotes"));
            }
            let terrain = self.terrain.and_then(|column| cell(column).ok());
            let unit = Unit::in_heading(row.cell_in(self.unit))?.or(stated).unwrap_or(Unit::Miles);
            let miles = unit.miles(&cell(distance)?)?;
            Ok(Road { row: row.number, from: cell(self.from)?, to: cell(self.to)?, miles, terrain })
        };
        let roads = rows.iter().map(|row| road(row).map_err(row.fault())).collect::<Result<_>>()?;

        let has_own_units = self.unit.is_some()
            || rows.iter().all(|row| row.cell(distance).ends_with(char::is_alphabetic));
        let how = if has_own_units { "in each row's own unit" } else { Unit::told(stated) };
        let [from, to, length] = [self.from, self.to, distance].map(|column| header.cell(column));
        let terrain = self
            .terrain
            .map(|column| format!(", and {} the terrain", header.cell(column)))
            .unwrap_or_default();
        let mut remarks = vec![Remark::Note(format!(
            "{from} and {to} are the towns{terrain}. {length} is the length, {how}."
        ))];
        let read = [Some(self.from), Some(self.to), self.distance, self.unit, self.terrain];
        let unread = (0..header.cells.len())
            .filter(|&at| !read.contains(&Some(at)) && !header.cell(at).is_empty());
        remarks.extend(
            unread.map(|at| {
                Remark::left_out(header.cell(at), "a column that a road has no place for")
            }),
        );
        let used = BTreeSet::from_iter(rows.iter().map(|row| row.number));
        remarks
            .extend(sheet.unused(|line| line.cells == header.cells || used.contains(&line.number)));
        Ok(Roads { roads, remarks })
    }
}

/// The same places across and down, with nothing between a place and itself. Either half of the
/// table may be left empty, and so the first row and the last column may be missing.
fn square(sheet: &Sheet, header: &Line, rows: &[Line]) -> Option<Result<Roads>> {
    let across = header.cells.iter().enumerate().skip(1).filter(|(_, place)| !place.is_empty());
    let across: BTreeMap<String, usize> = across.map(|(at, place)| (fold(place), at)).collect();
    let rows = Vec::from_iter(rows.iter().filter(|row| row.filled() > 1));
    let down: BTreeSet<String> = rows.iter().map(|row| fold(row.cell(0))).collect();
    let shared = down.iter().filter(|place| across.contains_key(*place)).count();
    let is_row = |row: &&Line| {
        let to_itself = across.get(&fold(row.cell(0))).map_or("", |&column| row.cell(column));
        !is_range(row.cell(0)) && is_none(to_itself)
    };
    let is_square = shared > 0 && across.len() > 1 && shared + 1 >= across.len().max(down.len());
    let cells = || rows.iter().flat_map(|row| &row.cells[1..]).filter(|cell| !is_none(cell));
    let is_of_distances = || {
        // A table of modifiers, arm against arm, has signs.
        !cells().any(|cell| cell.starts_with(['+', '-', '−']))
            && 2 * cells()
                .filter(|cell| cell.starts_with(char::is_numeric) && !is_a_band(cell))
                .count()
                > cells().count()
    };
    if !(is_square && rows.iter().all(is_row) && is_of_distances()) {
        return None;
    }
    Some(roads_of_square(sheet, header, &rows))
}

/// `1-3` and `4+` are scores, and not distances.
fn is_a_band(cell: &str) -> bool {
    cell.contains(['-', '–', '+', ':'])
}

fn is_none(cell: &str) -> bool {
    is_struck_out(cell) || cell == "0"
}

fn roads_of_square(sheet: &Sheet, header: &Line, rows: &[&Line]) -> Result<Roads> {
    let stated = Unit::in_title(header.cell(0))?
        .map_or_else(|| unit_stated(sheet, header), |unit| Ok(Some(unit)))?;
    let unit = stated.unwrap_or(Unit::Miles);
    let mut roads: Vec<Road> = Vec::new();
    let mut known: BTreeMap<[String; 2], Decimal> = BTreeMap::new();
    let mut add = |row: &Line, column: usize| {
        let (from, to) = (row.cell(0), header.cell(column));
        let miles = unit.miles(row.cell(column))?;
        let mut ends = [from, to].map(fold);
        ends.sort();
        match known.insert(ends, miles) {
            None => roads.push(Road {
                row: row.number,
                from: from.into(),
                to: to.into(),
                miles,
                terrain: None,
            }),
            Some(back) if back == miles => {}
            Some(back) => {
                return Err(error!("{from} to {to} is {miles} miles, but {back} the other way")
                    .hint("make them agree, or empty one"));
            }
        }
        Ok(())
    };
    let mut add_row = |row: &&Line| {
        let mut columns = (1..row.cells.len()).filter(|&column| !is_none(row.cell(column)));
        columns.try_for_each(|column| add(row, column)).map_err(row.fault())
    };
    rows.iter().try_for_each(&mut add_row)?;
    let mut remarks =
        vec![Remark::Note(format!("It is a square table of distances, {}.", Unit::told(stated)))];
    remarks.extend(sheet.unused(|line| line.filled() > 1 && line.number >= header.number));
    Ok(Roads { roads, remarks })
}

fn has_word(heading: &str, words: &[&str]) -> bool {
    fold(heading).split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}
