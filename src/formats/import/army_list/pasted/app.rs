//! The text that the Warhammer 40,000 app exports, and that other builders copy.
//!
//! ```text
//! Border Host (200 Points)
//! Northmark
//!
//! BATTLELINE
//!
//! Pike Block (200 Points)
//!   • 1x Sergeant
//!      ◦ 1x Halberd
//!   • 9x Pikeman
//!      ◦ 9x Pike
//! ```

use itertools::Itertools;

use super::bullets::{self, BULLETS, Item, Setting};
use super::{TextLine, points, times};
use crate::base::error::{Result, error};
use crate::base::text::fold;
use crate::formats::import::army_list::costs::Costs;
use crate::formats::import::army_list::list::{ArmyList, Unit};
use crate::formats::import::army_list::names::has_word;

/// These have points after them, as a unit does.
const BATTLE_SIZES: [&str; 4] = ["combat patrol", "incursion", "strike force", "onslaught"];

/// It has a priced line with a counted bullet under it; or a priced title, and a priced line under
/// a heading.
pub fn is_one(text: &str) -> bool {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let has_title = lines().next().and_then(Priced::of).is_some();
    let is_counted = |line: &str| {
        line.strip_prefix(BULLETS)
            .is_some_and(|rest| line.starts_with('•') || times(rest.trim_start()).is_some())
    };
    lines().tuple_windows().any(|(line, next)| {
        (is_counted(next) && Priced::of(line).is_some())
            || (has_title && is_heading(line) && Priced::of(next).is_some())
    })
}

pub fn read(lines: &[TextLine]) -> Result<ArmyList> {
    let blocks = blocks(lines);
    let is_exported = |block: &Block| {
        block.line.text.starts_with("Exported with") && lines.iter().any(|line| line.indent > 0)
    };
    let mut reader = Reader {
        list: ArmyList::new("an army list pasted from an app"),
        nests: blocks.iter().any(|block| bullets::are_nested(&block.items) || is_exported(block)),
        ..Reader::default()
    };
    for (at, block) in blocks.iter().enumerate() {
        reader.take(block, at == 0, blocks.get(at + 1))?;
    }
    reader.list.total = Costs::points(reader.total.unwrap_or(0));
    Ok(reader.list)
}

/// A line, with the bullets under it.
struct Block<'a> {
    line: &'a TextLine,
    items: Vec<Item<'a>>,
}

impl Block<'_> {
    fn goes_on_to(&self, line: &TextLine) -> bool {
        let text = &line.text;
        let is_detail = (line.indent > self.line.indent && !self.items.is_empty())
            || times(text).is_some()
            || text.starts_with("Enhancement");
        text.starts_with(BULLETS) || (is_detail && Priced::of(text).is_none())
    }
}

fn blocks(lines: &[TextLine]) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block> = Vec::new();
    for line in lines {
        match blocks.last_mut() {
            Some(block) if block.goes_on_to(line) => block.items.push(Item::of(line)),
            _ => blocks.push(Block { line, items: Vec::new() }),
        }
    }
    blocks
}

/// `Pike Block (200 Points)`, or in the tournament form `Char1: 1x Marshal (100 pts): Sabre`.
struct Priced<'a> {
    name: &'a str,
    men: Option<u32>,
    points: u32,
    equipment: &'a str,
}

impl<'a> Priced<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let (start, equipment) = match line.split_once("): ") {
            Some(parts) => parts,
            None => (line.trim_end_matches(':').strip_suffix(')')?, ""),
        };
        let (name, price) = start.rsplit_once('(')?;
        let slot = name.split_once(": ").filter(|(slot, _)| slot.starts_with("Char"));
        let name = slot.map_or(name, |(_, name)| name).trim();
        let (men, name) = times(name).map_or((None, name), |(men, name)| (Some(men), name));
        Some(Self { name, men, points: points(price)?, equipment })
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with(char::is_uppercase) && line.chars().all(|c| c.is_uppercase() || c == ' ')
}

#[derive(Default)]
struct Reader<'a> {
    list: ArmyList,
    /// The list puts each model's equipment under it, unless the unit is one model.
    nests: bool,
    total: Option<u32>,
    faction: Option<&'a str>,
    heading: &'a str,
    has_units: bool,
}

impl<'a> Reader<'a> {
    fn take(&mut self, block: &Block<'a>, is_first: bool, next: Option<&Block>) -> Result<()> {
        let text = block.line.text.as_str();
        match Priced::of(text) {
            Some(title) if is_first && block.items.is_empty() && title.men.is_none() => {
                self.total = Some(title.points);
            }
            Some(size) if block.items.is_empty() && self.is_battle_size(&size) => {
                self.list.leave_out_entry(text, Costs::default());
            }
            Some(unit) => self.add(&unit, &block.items)?,
            None if self.has_units && block.items.iter().any(Item::is_counted) => {
                return Err(error!(
                    "line {} seems to be a unit, but has no points",
                    block.line.number
                )
                .hint("write it like Pike Block (200 Points)"));
            }
            None => {
                self.take_words(
                    text,
                    next.is_some_and(|next| Priced::of(&next.line.text).is_some()),
                );
                block.items.iter().for_each(|item| self.list.leave_out_equipment(item.name));
            }
        }
        Ok(())
    }

    fn is_battle_size(&self, line: &Priced) -> bool {
        !self.has_units
            && self.heading.is_empty()
            && (BATTLE_SIZES.contains(&fold(line.name).as_str())
                || self.total.is_some_and(|total| line.points >= total))
    }

    fn take_words(&mut self, text: &'a str, is_above_prices: bool) {
        let could_be_faction = self.total.is_some() && self.faction.is_none() && !self.has_units;
        if let Some(faction) = text.strip_prefix("+ FACTION KEYWORD: ") {
            self.faction = Some(faction);
        } else if let Some(total) = text.strip_prefix("+ TOTAL ARMY POINTS:").and_then(points) {
            self.total = Some(total);
        } else if is_heading(text) && (is_above_prices || !could_be_faction) {
            self.heading = text;
        } else if could_be_faction && text.starts_with(char::is_alphabetic) {
            self.faction = Some(text);
        } else if text.contains(char::is_alphanumeric) {
            self.list.leave_out_entry(text, Costs::default());
        }
    }

    fn add(&mut self, unit: &Priced, items: &[Item]) -> Result<()> {
        self.has_units = true;
        let setting = Setting {
            unit: unit.name,
            is_character: has_word(self.heading, &["character", "hero"]),
            list_nests: self.nests,
        };
        let count = bullets::count(items, &setting);
        self.list.add(Unit {
            name: unit.name.into(),
            men: unit.men.map(u64::from).or(count.men),
            faction: self.faction.unwrap_or_default().into(),
            costs: Costs::points(unit.points),
            details: vec![("Category".into(), self.heading.into())],
            kit: bullets::kit(items),
        })?;
        self.list.equip(1, unit.equipment);
        count.equipment.iter().for_each(|name| self.list.leave_out_equipment(name));
        Ok(())
    }
}
