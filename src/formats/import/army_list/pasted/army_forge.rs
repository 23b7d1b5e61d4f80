//! The text that One Page Rules' Army Forge shares.
//!
//! ```text
//! ++ Border Host - Northmark (v3.4) [GF 400pts] ++
//!
//! 2x Pikemen [10] Q4+ D5+ | 200pts | Phalanx
//! 10x Pike (A1)
//! ```

use itertools::Itertools;

use super::{TextLine, points, times};
use crate::base::error::{Result, error};
use crate::formats::import::army_list::costs::Costs;
use crate::formats::import::army_list::list::{ArmyList, Unit};

pub fn is_one(text: &str) -> bool {
    text.lines().any(|line| line.contains("] Q") && units(line.trim()).is_some())
}

pub fn read(lines: &[TextLine]) -> Result<ArmyList> {
    let mut list = ArmyList::new("an Army Forge list");
    let mut faction = "";
    let mut last_units = 0;
    for TextLine { number, text, .. } in lines {
        if let Some(title) = text.strip_prefix("++") {
            faction = faction_in(title);
            list.total = list.total.iter().chain(total_in(title).iter()).collect();
        } else if let Some((copies, unit)) = units(text) {
            last_units = copies as usize;
            (0..copies)
                .try_for_each(|_| list.add(Unit { faction: faction.into(), ..unit.clone() }))?;
        } else if text.contains("] Q") || text.split('|').any(|part| points(part).is_some()) {
            return Err(error!("line {number} seems to be a unit, but cannot be read")
                .hint("write it like Pikemen [10] Q4+ D5+ | 200pts"));
        } else if last_units > 0 {
            list.equip(last_units, text.trim_matches(['|', '#', ':', ' ']));
        } else {
            list.leave_out_entry(text, Costs::default());
        }
    }
    Ok(list)
}

/// The army book, which has a version after it; or else the list's name.
fn faction_in(title: &str) -> &str {
    let name = title.split('[').next().unwrap_or_default().trim_matches(['+', ' ']);
    match name.split_once(" (v") {
        Some((books, _)) => books.rsplit(" - ").next().unwrap_or(books),
        None => name,
    }
}

fn total_in(title: &str) -> Costs {
    let mut words = title.split([' ', '[', ']']);
    words.find_map(points).map(Costs::points).unwrap_or_default()
}

/// A unit, and how many there are like it. Its points are for each.
fn units(line: &str) -> Option<(u32, Unit)> {
    let mut parts = line.trim_start_matches(['|', '#', ' ']).split('|').map(str::trim);
    let (name, stats) = parts.next()?.rsplit_once('[')?;
    let (men, stats) = stats.split_once(']')?;
    let (quality, defence) = stats.split_whitespace().collect_tuple()?;
    let (copies, name) = times(name).unwrap_or((1, name));
    let costs = Costs::points(points(parts.next()?)?);
    let details = [
        ("Quality", quality.strip_prefix('Q')?.to_owned()),
        ("Defense", defence.strip_prefix('D')?.to_owned()),
        ("Special Rules", parts.filter(|part| !part.is_empty()).join(", ")),
    ];
    let unit = Unit {
        name: name.trim().into(),
        men: Some(men.parse().ok()?),
        faction: String::new(),
        costs,
        details: details.map(|(heading, cell)| (heading.into(), cell)).into(),
        kit: Vec::new(),
    };
    (copies > 0).then_some((copies, unit))
}
