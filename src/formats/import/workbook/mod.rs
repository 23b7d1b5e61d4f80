//! Workbooks: each visible sheet as the tables that it would give as CSV.

pub mod excel;
mod grid;
mod hidden;
pub mod ods;
mod shown;

use self::grid::{Area, Grid, Room};
use super::{Remark, Sheet, split};
use crate::base::error::{Result, error};
use crate::base::text::{fold, list, tidy};

/// What spreadsheets call a new sheet, before its number.
const UNNAMED: [&str; 12] = [
    "", "sheet", "table", "feuil", "feuille", "tabelle", "hoja", "foglio", "blad", "arkusz",
    "planilha", "лист",
];

#[derive(Default)]
pub struct Workbook {
    pub tables: Vec<Sheet>,
    pub remarks: Vec<Remark>,
    /// The one sheet that is asked for, hidden or not.
    only: Option<String>,
    names: Vec<String>,
    room: Room,
}

impl Workbook {
    fn new(only: Option<&str>) -> Self {
        Self { only: only.map(Into::into), ..Self::default() }
    }

    /// Adds the tables of the sheet that `read` fills in.
    fn add_sheet(
        &mut self,
        name: &str,
        is_visible: bool,
        read: impl FnOnce(&mut Grid) -> Result<()>,
    ) -> Result<()> {
        let name = tidy(name);
        self.names.push(name.clone());
        match &self.only {
            Some(only) if fold(only) != fold(&name) => return Ok(()),
            None if !is_visible => {
                self.remarks.push(Remark::left_out(name, "a hidden sheet"));
                return Ok(());
            }
            _ => {}
        }
        let mut grid = Grid::new(&mut self.room);
        let lines = read(&mut grid).and_then(|()| {
            self.remarks.extend(grid.take_unseen());
            grid.into_lines()
        });
        let mut tables = split::tables(lines.map_err(|fault| fault.at(format!("sheet {name}")))?);
        let is_named =
            !UNNAMED.contains(&fold(&name).trim_end_matches(|c: char| !c.is_alphabetic()));
        match &mut tables[..] {
            [only] if is_named => only.title = Some(name.clone()),
            several => several.iter_mut().for_each(|table| table.parents.insert(0, name.clone())),
        }
        self.tables.extend(tables.into_iter().map(|it| Sheet { tab: Some(name.clone()), ..it }));
        Ok(())
    }

    /// A lone table on a sheet with no name of its own is named for its file, as in CSV.
    fn finished(mut self) -> Result<Self> {
        if let Some(only) = &self.only
            && !self.names.iter().any(|name| fold(name) == fold(only))
        {
            return Err(error!("no sheet is called {only}")
                .hint(format!("it has {}", list(&self.names, "and"))));
        }
        if let [only] = &mut self.tables[..] {
            only.title.take_if(|title| Some(&*title) != only.tab.as_ref());
        }
        Ok(self)
    }
}
