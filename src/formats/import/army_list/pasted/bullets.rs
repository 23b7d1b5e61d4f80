//! Telling the men from their equipment, among the bullets under a unit.

use itertools::Itertools;

use super::{TextLine, times};
use crate::formats::import::Kit;
use crate::formats::import::army_list::names::{are_alike, has_word};

pub const BULLETS: [char; 5] = ['•', '◦', '·', '-', '*'];
/// One model often has a pair of a weapon, and seldom more than four.
const USUAL_WEAPONS: u32 = 2;
const MOST_WEAPONS: u32 = 4;
const LEADER_WORDS: [&str; 6] =
    ["sergeant", "corporal", "officer", "captain", "leader", "champion"];

pub struct Item<'a> {
    pub name: &'a str,
    number: Option<u32>,
    /// `None` for a line that carries on from the bullet above it.
    depth: Option<usize>,
}

impl<'a> Item<'a> {
    pub fn of(line: &'a TextLine) -> Self {
        let rest = line.text.strip_prefix(BULLETS).map(str::trim_start);
        let text = rest.unwrap_or(&line.text);
        let (number, name) =
            times(text).map_or((None, text), |(number, name)| (Some(number), name));
        // A hollow bullet is an inner one, though a chat has taken away its indent.
        let depth = line.indent + usize::from(line.text.starts_with('◦'));
        Self { name, number, depth: rest.map(|_| depth) }
    }

    pub fn is_counted(&self) -> bool {
        self.number.is_some()
    }
}

/// What is known of a unit apart from its bullets.
pub struct Setting<'a> {
    pub unit: &'a str,
    pub is_character: bool,
    pub list_nests: bool,
}

pub struct Count<'a> {
    pub men: Option<u64>,
    /// The bullets that were not counted as men.
    pub equipment: Vec<&'a str>,
}

fn depths(items: &[Item]) -> impl Iterator<Item = usize> {
    items.iter().filter(|item| item.is_counted()).filter_map(|item| item.depth)
}

pub fn are_nested(items: &[Item]) -> bool {
    !depths(items).all_equal()
}

pub fn count<'a>(items: &[Item<'a>], setting: &Setting) -> Count<'a> {
    let outermost = depths(items).min();
    let is_outer = |item: &Item| item.is_counted() && item.depth == outermost;
    let numbers = items.iter().filter(|item| is_outer(item)).filter_map(|item| item.number);
    let reading = if are_nested(items) { nested(items, is_outer) } else { flat(items, setting) };
    let men = match reading {
        Reading::Men => Some(numbers.map(u64::from).sum()),
        Reading::OneModel => Some(1),
        Reading::Unclear => None,
    };
    let equipment = items.iter().filter(|item| reading != Reading::Men || !is_outer(item));
    Count { men, equipment: equipment.map(|item| item.name).collect() }
}

/// Each inner bullet is carried by the outer one above it.
pub fn kit(items: &[Item]) -> Vec<Kit> {
    let (outermost, is_nested, mut all) =
        (depths(items).min(), are_nested(items), Vec::<Kit>::new());
    for item in items {
        let kit = Kit {
            name: item.name.into(),
            count: item.number.unwrap_or(1).into(),
            within: Vec::new(),
        };
        match all.last_mut().filter(|_| is_nested && item.depth != outermost) {
            Some(outer) => outer.within.push(kit),
            None => all.push(kit),
        }
    }
    all
}

/// What the outermost bullets are.
#[derive(PartialEq, Eq)]
enum Reading {
    Men,
    /// The equipment of one model.
    OneModel,
    Unclear,
}

/// A single thing with nothing under it may be a man, or a banner.
fn nested(items: &[Item], is_outer: impl Fn(&Item) -> bool) -> Reading {
    let is_bare = |at: usize| {
        let mut below = items[at + 1..].iter().filter(|item| item.is_counted());
        below.next().is_none_or(&is_outer)
    };
    let mut singles = items.iter().positions(|item| is_outer(item) && item.number == Some(1));
    if singles.any(is_bare) { Reading::Unclear } else { Reading::Men }
}

fn flat(items: &[Item], setting: &Setting) -> Reading {
    let counted = items.iter().filter(|item| item.is_counted()).collect_vec();
    let numbers = counted.iter().filter_map(|item| item.number).collect_vec();
    let Some(&most) = numbers.iter().max() else {
        return if setting.is_character { Reading::OneModel } else { Reading::Unclear };
    };
    let names_the_unit = counted.iter().any(|item| {
        let noun = item.name.rsplit(' ').next().unwrap_or_default();
        item.number > Some(1) && are_alike(noun, setting.unit)
    });
    let is_one_model = (setting.is_character && most <= MOST_WEAPONS)
        || (setting.list_nests && most <= USUAL_WEAPONS);
    if numbers == [1] || (is_one_model && !names_the_unit) {
        return Reading::OneModel;
    }
    let has_leader = counted.iter().any(|item| has_word(item.name, &LEADER_WORDS));
    let is_many = most > MOST_WEAPONS
        || (!is_one_model && (names_the_unit || has_leader))
        || (!setting.list_nests && numbers.len() == 1 && most > USUAL_WEAPONS);
    let has_run_ons = counted.iter().any(|item| item.depth.is_none());
    if is_many && !has_run_ons && !could_hold_weapons(&numbers, most) {
        Reading::Men
    } else {
        Reading::Unclear
    }
}

/// Weapons come one for each man of a sort, or one for each man in the unit.
fn could_hold_weapons(numbers: &[u32], most: u32) -> bool {
    let sum: u64 = numbers.iter().copied().map(u64::from).sum();
    !numbers.iter().filter(|&&number| number > 1).all_unique()
        || sum == 2 * u64::from(most)
        || most == 1
}
