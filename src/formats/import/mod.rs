//! Taking in charts, rosters and roads as people have saved them.
//!
//! A spreadsheet or a page is first read as sheets of plain cells; only then is one understood.

mod archive;
mod army_list;
mod blocks;
mod cell;
mod chart;
mod delimited;
mod dice;
mod distance;
mod formula;
mod foundry;
mod headings;
mod json;
mod layout;
mod markdown;
mod markup;
mod names;
mod remark;
mod roads;
mod roster;
mod sheet;
mod sorting;
mod spaced;
mod split;
#[cfg(test)]
mod tests;
mod weights;
mod workbook;
mod xml;

use archive::Archive;
pub use cell::{guarded, unambiguous};
pub use chart::Found;
pub use dice::DiceSource;
use foundry::RollTable;
pub use remark::{Remark, notes, omissions};
pub use roads::{Road, Roads};
pub use roster::{Added, add_rosters, own_heading};
pub use sheet::Sheet;
use sheet::{Kit, Line};
pub use sorting::{Sorted, Told};
use workbook::{Workbook, excel, ods};

use crate::base::error::{Error, Result, error};
use crate::dice::notation::Roll;

/// One of the tables in a file.
pub enum Table {
    Sheet(Sheet),
    Foundry(RollTable),
}

impl Table {
    /// `dice` overrule whatever the table says of its own.
    pub fn chart(&self, dice: Option<&Roll>) -> Result<Found> {
        match self {
            Self::Sheet(sheet) => {
                sheet.check_values().and_then(|()| chart::read_chart(sheet, dice))
            }
            Self::Foundry(table) => table.chart(dice),
        }
    }

    pub fn is_in_a_workbook(&self) -> bool {
        matches!(self, Self::Sheet(Sheet { tab: Some(_), .. }))
    }

    fn title(&self) -> Option<String> {
        match self {
            Self::Sheet(sheet) => sheet.title.clone(),
            Self::Foundry(table) => table.title(),
        }
    }

    fn parents(&self) -> &[String] {
        match self {
            Self::Sheet(sheet) => &sheet.parents,
            Self::Foundry(_) => &[],
        }
    }
}

/// What a file holds.
#[derive(Default)]
pub struct Contents {
    pub tables: Vec<Table>,
    /// It is a page of prose, where a table of names beside charts is seldom meant as a roster.
    pub is_page: bool,
    /// Of the file as a whole, or of something in it that is in no table.
    pub remarks: Vec<Remark>,
}

impl Contents {
    /// A workbook or a packed army list, whatever its file is called. `None` if it is neither.
    /// `only` names the one sheet to read.
    pub fn unpack(bytes: &[u8], only: Option<&str>) -> Result<Option<Self>> {
        if excel::is_xls(bytes) {
            return Ok(Some(excel::xls(bytes, only)?.into()));
        }
        if !Archive::is_one(bytes) {
            return Ok(None);
        }
        let mut archive = Archive::open(bytes)?;
        if archive.find(|part| part.ends_with("workbook.xml")).is_some() {
            return Ok(Some(excel::xlsx(bytes, &mut archive, only)?.into()));
        }
        match archive.find(|part| part == "content.xml" || part.ends_with(".ros")) {
            Some(part) => Self::of_xml(&archive.text(&part)?, only).map(Some),
            None => Err(unknown_format()),
        }
    }

    /// The text has a say in the format, since files are not always named for it.
    pub fn of_text(text: &str, extension: &str) -> Result<Self> {
        let text = markup::without_escapes(text);
        if let Some(list) = army_list::read(&text) {
            return list;
        }
        let begins = |start| text.trim_start().starts_with(start);
        let is_markdown = ["md", "markdown"].contains(&extension);
        if json::is_json(&text, extension) {
            let (tables, remarks) = json::roll_tables(&text)?;
            let tables = tables.into_iter().map(Table::Foundry).collect();
            return Ok(Self { tables, remarks, ..Self::default() });
        }
        if !is_markdown && (begins("<?xml") || begins("<roster")) {
            return Self::of_xml(&text, None);
        }
        if let Some(markdown::Tables { sheets, remarks }) = markdown::tables(&text, is_markdown)? {
            let sheets = sheets.into_iter().flat_map(split::side_by_side);
            return Ok(Self { is_page: true, remarks, ..Self::of_sheets(sheets) });
        }
        let text = markdown::unfenced(&text);
        if text.trim_start().starts_with('<') && text.contains("</") {
            return Err(error!("it seems to be a web page, or other markup")
                .hint("copy its table into a spreadsheet, and save that"));
        }
        let mut sheets =
            split::tables(spaced::lines(text).unwrap_or_else(|| delimited::lines(text))?);
        // A lone table is named for its file; its title is as often the club's name or a date.
        if let [only] = &mut sheets[..] {
            only.title = None;
        }
        Ok(Self::of_sheets(sheets))
    }

    fn of_xml(text: &str, only: Option<&str>) -> Result<Self> {
        let document = xml::parse(text)?;
        let root = document.root_element();
        match root.tag_name().name() {
            "roster" => army_list::of_xml(root),
            "document" | "document-content" => Ok(ods::read(root, only)?.into()),
            _ => Err(unknown_format()),
        }
    }

    fn of_sheets(sheets: impl IntoIterator<Item = Sheet>) -> Self {
        let sheets = sheets.into_iter().filter(|sheet| !sheet.lines.is_empty());
        Self { tables: sheets.map(Table::Sheet).collect(), ..Self::default() }
    }
}

impl From<Workbook> for Contents {
    fn from(workbook: Workbook) -> Self {
        Self { remarks: workbook.remarks, ..Self::of_sheets(workbook.tables) }
    }
}

fn unknown_format() -> Error {
    error!("it is not a workbook or an army list of a kind that can be read")
        .hint("save a workbook as .xlsx, .xls, .ods or CSV, and an army list as .ros or .rosz")
}

/// A table that has been taken apart already, with its header first.
pub fn chart_of_lines(title: &str, lines: Vec<Vec<String>>) -> Result<Found> {
    let lines = (1..).zip(lines).map(|(number, cells)| Line { number, cells, opens_merged: false });
    chart::read_chart(&Sheet::new(Some(title.into()), lines.collect()), None)
}
