//! An army list, whatever form it came in, and the sheet and the receipt that it makes.

use indexmap::IndexSet;

use super::costs::Costs;
use super::names::counted;
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::text::{fold, list, shorten};
use crate::formats::import::headings::OWN_MARK;
use crate::formats::import::{Contents, Kit, Line, Remark, Sheet, cell, sheet};

/// How many units are named as having no men. The rest are counted.
const NAMED: usize = 12;

#[derive(Default)]
pub struct ArmyList {
    /// What the file was taken for: "a BattleScribe army list".
    form: &'static str,
    units: Vec<Unit>,
    /// What the list says that it costs.
    pub total: Costs,
    /// The cost of each thing that is in no unit.
    other_costs: Vec<Costs>,
    remarks: Vec<Remark>,
}

#[derive(Clone, Default)]
pub struct Unit {
    pub name: String,
    /// `None` if the list does not tell.
    pub men: Option<u64>,
    pub faction: String,
    pub costs: Costs,
    /// Its category, profile and so on, each under its heading.
    pub details: Vec<(String, String)>,
    pub kit: Vec<Kit>,
}

impl ArmyList {
    pub fn new(form: &'static str) -> Self {
        Self { form, ..Self::default() }
    }

    pub fn add(&mut self, mut unit: Unit) -> Result<()> {
        unit.faction = shorten(&unit.faction, limits::NAME_LETTERS).into();
        unit.men = unit.men.filter(|&men| men > 0);
        self.units.push(unit);
        sheet::check_rows(self.units.len() + 1)
    }

    pub fn leave_out_entry(&mut self, name: &str, costs: Costs) {
        if costs.is_free() {
            return self.remarks.push(Remark::left_out(name, "no unit"));
        }
        let what = format!("{} ({costs})", shorten(name, 36));
        self.remarks.push(Remark::left_out(what, "priced but no unit"));
        self.other_costs.push(costs);
    }

    pub fn leave_out_equipment(&mut self, name: &str) {
        if !name.is_empty() {
            self.remarks.push(Remark::left_out(name, "equipment, rules or keywords"));
        }
    }

    /// Gives a line of equipment to each of the last few units.
    pub fn equip(&mut self, units: usize, line: &str) {
        self.units.iter_mut().rev().take(units).for_each(|unit| unit.take_kit(line));
        self.leave_out_equipment(line);
    }

    pub fn leave_out_profile(&mut self, name: &str) {
        self.remarks.push(Remark::left_out(name, "a unit keeps only one profile"));
    }

    pub fn into_contents(self) -> Result<Contents> {
        if self.units.is_empty() {
            return Err(error!("the army list has no units").hint("add some, and save it again"));
        }
        let sheet = self.sheet()?;
        let notes = [Some(self.account()), self.uncounted()].into_iter().flatten();
        let remarks = notes.map(Remark::Note).chain(self.remarks).collect();
        Ok(Contents { remarks, ..Contents::of_sheets([sheet]) })
    }

    /// All but the first three columns are marked as the units' own, since a game may call a
    /// characteristic anything: one has armour on its Side.
    fn sheet(&self) -> Result<Sheet> {
        let mut header = Vec::from(["Name", "Faction", "Models"].map(String::from));
        let first_own = header.len();
        let mut columns = IndexSet::new();
        let mut lines = Vec::new();
        for (number, unit) in (1..).zip(&self.units) {
            let men = unit.men.map(|men| men.to_string()).unwrap_or_default();
            let mut cells = vec![unit.name.clone(), unit.faction.clone(), men];
            for (heading, cell) in unit.own_cells() {
                // A cost and a characteristic may have one name, and then each has a column.
                for repeat in 0.. {
                    let column = first_own + columns.insert_full((fold(heading), repeat)).0;
                    sheet::check_columns(column + 1)?;
                    if column == header.len() {
                        header.push(format!("{heading}{OWN_MARK}"));
                    }
                    cells.resize(cells.len().max(column + 1), String::new());
                    if cells[column].is_empty() {
                        cells[column] = cell;
                        break;
                    }
                }
            }
            lines.push(Line::new(number, cells));
        }
        lines.insert(0, Line::new(0, header));
        let kit = (1..).zip(&self.units).map(|(number, unit)| (number, unit.kit()));
        Ok(Sheet { kit: kit.collect(), ..Sheet::new(None, lines) })
    }

    /// What the file was taken for, and how its points add up.
    fn account(&self) -> String {
        let units: Costs = self.units.iter().flat_map(|unit| unit.costs.iter()).collect();
        let others: Costs = self.other_costs.iter().flat_map(Costs::iter).collect();
        let all: Costs = units.iter().chain(others.iter()).collect();
        let Self { form, total, .. } = self;
        if all.is_free() && total.is_free() {
            return format!("Read as {form}, with no points.");
        }
        let mut sum = format!("Its units cost {units}");
        if !others.is_free() {
            sum += &format!(", and what is left out {others}");
        }
        let check = if total.is_free() {
            "; it states no total".into()
        } else if all.comes_to(total) {
            format!(", which agrees with its total of {total}")
        } else {
            format!(", which does not agree with its total of {total}")
        };
        format!("Read as {form}. {sum}{check}.")
    }

    fn uncounted(&self) -> Option<String> {
        let units = self.units.iter().filter(|unit| unit.men.is_none());
        let mut names = Vec::from_iter(units.map(|unit| unit.name.clone()));
        if names.is_empty() {
            return None;
        }
        if names.len() > NAMED {
            let more = names.split_off(NAMED).len();
            names.push(format!("{more} more"));
        }
        let names = list(names, "and");
        Some(format!("The men cannot be told from the list, and are not set, for {names}."))
    }
}

impl Unit {
    /// All of it is within the unit itself, which may be one model.
    fn kit(&self) -> Kit {
        let entry =
            self.details.iter().find(|(heading, cell)| heading == "Entry" && !cell.is_empty());
        let name = entry.map_or(&self.name, |(_, entry)| entry).clone();
        Kit { name, count: self.men.unwrap_or(1), within: self.kit.clone() }
    }

    /// Adds the things in a line like `10x Pike (A1), Banner`.
    pub fn take_kit(&mut self, line: &str) {
        let (mut depth, mut outside) = (0usize, String::new());
        for letter in line.chars() {
            depth += usize::from(letter == '(');
            outside.extend((depth == 0).then_some(letter));
            depth = depth.saturating_sub(usize::from(letter == ')'));
        }
        for item in outside.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (count, name) = counted(item).unwrap_or((1, item));
            self.kit.push(Kit { name: name.into(), count: count.into(), within: Vec::new() });
        }
    }

    fn own_cells(&self) -> impl Iterator<Item = (&str, String)> {
        let costs = self.costs.iter().map(|(currency, sum)| (currency, cell::of_number(sum)));
        let details = self.details.iter().map(|(heading, cell)| (heading.as_str(), cell.clone()));
        costs.chain(details).filter(|(_, cell)| !cell.is_empty())
    }
}
