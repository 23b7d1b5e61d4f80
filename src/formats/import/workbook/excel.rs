//! Excel's workbooks, `.xlsx` and the older `.xls`.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::panic;

use calamine::{
    Data, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions,
    Xlsx,
};

use super::grid::too_large;
use super::{Area, Grid, Workbook, hidden, shown};
use crate::base::error::Result;
use crate::base::limits;
use crate::formats::import::archive::{Archive, unreadable};
use crate::formats::import::{Remark, cell};

pub fn is_xls(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// calamine panics on some damaged files, which must not end the evening.
pub fn xls(bytes: &[u8], only: Option<&str>) -> Result<Workbook> {
    let report = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let read = panic::catch_unwind(|| read_xls(bytes, only));
    panic::set_hook(report);
    read.unwrap_or_else(|_| Err(unreadable("a record is cut short")))
}

fn read_xls(bytes: &[u8], only: Option<&str>) -> Result<Workbook> {
    let mut options = XlsOptions::default();
    // It counts a cell once for its value and once for its formula.
    options.max_cells = 2 * limits::WORKBOOK_CELLS;
    let mut file =
        Xls::new_with_options(Cursor::new(bytes), options).map_err(|fault| match fault {
            XlsError::CellLimitExceeded { .. } => too_large(),
            other => unreadable(other),
        })?;
    let mut workbook = each_sheet(file.sheets_metadata().to_vec(), only, |name, grid| {
        let range = file.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            grid.put((top + row as u32, left + column as u32), &text(value, ""))?;
        }
        merge(grid, file.merge_cells_by_sheet_name(name).map_err(unreadable)?);
        Ok(())
    })?;
    let limits = "An .xls file gives only plain values: rows that are hidden or struck out are taken \
        too, and a cell shown as 4+ is 4. Save it as .xlsx if that matters.";
    workbook.remarks.push(Remark::Note(limits.into()));
    Ok(workbook)
}

/// The bytes must be known to unpack within the limit.
pub fn xlsx(bytes: &[u8], archive: &mut Archive, only: Option<&str>) -> Result<Workbook> {
    let mut file = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let parts = hidden::parts(archive)?;
    each_sheet(file.sheets_metadata().to_vec(), only, |name, grid| {
        let filled = read_values(&mut file, name, grid)?;
        // A formula that was never worked out is kept as it is, so as not to pass for a blank.
        let mut formulas = file.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(formula) = formulas.next_formula().map_err(unreadable)? {
            if !formula.get_value().is_empty() && !filled.contains(&formula.get_position()) {
                grid.put(
                    formula.get_position(),
                    &cell::plain(&format!("={}", formula.get_value())),
                )?;
            }
        }
        drop(formulas);
        if let Some(part) = parts.get(name) {
            hidden::note(&archive.text(part)?, &mut grid.unseen)?;
        }
        merge(grid, file.merge_cells_by_sheet_name(name).map_err(unreadable)?);
        Ok(())
    })
}

/// Gives the places that have a value, if only an empty text.
fn read_values(
    file: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    grid: &mut Grid,
) -> Result<BTreeSet<(u32, u32)>> {
    let mut cells = file.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut filled = BTreeSet::new();
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
        let value = Data::from(cell.get_value().clone());
        if value != Data::Empty {
            let style = cells.styles().get(style);
            let format = style.and_then(|style| style.number_format.as_ref());
            if style
                .and_then(|style| style.font.as_ref())
                .is_some_and(|font| font.has_strikethrough())
            {
                grid.unseen.struck.insert(cell.get_position());
            }
            grid.put(cell.get_position(), &text(&value, format.map_or("", |it| &it.format_code)))?;
            filled.insert(cell.get_position());
        }
    }
    Ok(filled)
}

fn each_sheet(
    sheets: Vec<calamine::Sheet>,
    only: Option<&str>,
    mut read: impl FnMut(&str, &mut Grid) -> Result<()>,
) -> Result<Workbook> {
    let mut workbook = Workbook::new(only);
    for sheet in sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let is_visible = sheet.visible == SheetVisible::Visible;
        workbook.add_sheet(&sheet.name, is_visible, |grid| read(&sheet.name, grid))?;
    }
    workbook.finished()
}

fn merge(grid: &mut Grid, areas: Vec<Dimensions>) {
    for Dimensions { start, end } in areas {
        grid.merge(Area { rows: start.0..=end.0, columns: start.1..=end.1 });
    }
}

fn text(value: &Data, format: &str) -> String {
    match value {
        Data::Float(number) => shown::number(*number, format),
        Data::Int(number) => shown::number(*number as f64, format),
        Data::Bool(flag) => cell::of_flag(*flag),
        Data::DateTime(moment) => date_or_time(moment),
        Data::DateTimeIso(moment) => cell::of_iso_date(moment),
        other => cell::plain(&other.to_string()),
    }
}

fn date_or_time(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return cell::of_minutes((moment.as_f64() * 24.0 * 60.0).round() as u64);
    }
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    format!("{year:04}-{month:02}-{day:02}")
}
