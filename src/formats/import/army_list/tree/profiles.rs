//! Telling a fighter's profile from a weapon's, whatever the game calls them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use itertools::Itertools;

use super::men::Men;
use super::selection::{Level, Profile, Selection, Tree};
use crate::base::text::fold;
use crate::formats::import::army_list::names::{are_alike, has_word, stem};

/// A profile with fewer characteristics describes an ability.
const SHORTEST_STAT_LINE: usize = 3;
/// In the name of a type of profile that is no fighter's.
const EQUIPMENT_WORDS: [&str; 19] = [
    "weapon",
    "ranged",
    "melee",
    "wargear",
    "equipment",
    "item",
    "upgrade",
    "ability",
    "rule",
    "trait",
    "spell",
    "prayer",
    "power",
    "psyker",
    "psychic",
    "damage",
    "wound",
    "explosion",
    "mount",
];
const MOVE_WORDS: [&str; 7] = ["m", "mv", "move", "movement", "speed", "spd", "adv"];

/// The types of profile that a list's fighters have.
pub struct FighterTypes(BTreeSet<String>);

impl FighterTypes {
    /// Most games say Unit or Model. Any other type is learnt from the troops that bear it.
    pub fn of(tree: &Tree) -> Self {
        let mut types = Self(["unit", "model"].map(String::from).into());
        for entry in tree.forces.iter().flat_map(|force| &force.selections) {
            let is_priced = !entry.costs.is_free();
            if !types.learn(entry, is_priced) && entry.level != Level::Upgrade {
                types.learn_from_upgrades(entry);
            }
        }
        types
    }

    /// Says whether the selection, or one within it, has a fighter's profile.
    fn learn(&mut self, selection: &Selection, is_priced_entry: bool) -> bool {
        let mut is_found = false;
        for child in &selection.children {
            is_found |= self.learn(child, false);
        }
        if self.profile(selection).is_some() {
            return true;
        }
        if selection.level == Level::Upgrade && !is_priced_entry && !selection.has_models() {
            return is_found;
        }
        let name = stem(&selection.name);
        let is_named = |profile: &Profile| stem(&profile.name) == name;
        let likely = selection.profiles.iter().filter(|profile| {
            profile.is_stat_line() && !profile.only_shoots() && (!is_found || is_named(profile))
        });
        let best = likely.min_by_key(|profile| Reverse((is_named(profile), profile.moves())));
        self.0.extend(best.map(|profile| fold(&profile.type_name)));
        is_found || best.is_some()
    }

    /// Where the troopers are all upgrades, they are known by having a move.
    fn learn_from_upgrades(&mut self, unit: &Selection) {
        let mut profiles = unit.parts().flat_map(|part| &part.profiles);
        let moving = profiles.find(|profile| profile.is_stat_line() && profile.moves());
        self.0.extend(moving.map(|profile| fold(&profile.type_name)));
    }

    pub fn includes(&self, profile: &Profile) -> bool {
        self.0.contains(&fold(&profile.type_name))
    }

    /// A selection's own profile as a fighter: for choice, the one that is named for it.
    pub fn profile<'a>(&self, selection: &'a Selection) -> Option<&'a Profile> {
        let name = stem(&selection.name);
        let profiles = selection.profiles.iter().filter(|profile| self.includes(profile));
        profiles.min_by_key(|profile| stem(&profile.name) != name)
    }

    /// Every fighter's profile in a unit, by the stem of its name.
    pub fn in_unit<'a>(&self, unit: &'a Selection) -> IndexMap<String, &'a Profile> {
        let mut profiles = IndexMap::new();
        for profile in unit.parts().flat_map(|part| &part.profiles) {
            if self.includes(profile) {
                profiles.entry(stem(&profile.name)).or_insert(profile);
            }
        }
        profiles
    }

    /// The profile that most of a unit's men have: not its leader's, nor a weapon's. A lord with
    /// two pages keeps his own.
    pub fn commonest<'a>(&self, unit: &'a Selection, men: &[Men<'a>]) -> Option<&'a Profile> {
        if men.first().is_some_and(|men| std::ptr::eq(men.selection, unit))
            && let Some(own) = self.profile(unit)
        {
            return Some(own);
        }
        let profiles = self.in_unit(unit);
        let known = |men: &Men<'a>| {
            self.profile(men.selection).or(profiles.get(&stem(&men.selection.name)).copied())
        };
        let claimed = BTreeSet::from_iter(men.iter().filter_map(known).map(|known| &known.name));
        let unclaimed = || profiles.values().find(|profile| !claimed.contains(&profile.name));
        let usual = profiles.get(&stem(&unit.name)).or_else(unclaimed).copied();

        let borne =
            Vec::from_iter(men.iter().filter_map(|men| Some((known(men).or(usual)?, men.number))));
        let mut bearers = BTreeMap::<&str, u64>::new();
        for (profile, number) in &borne {
            let sum = bearers.entry(&profile.name).or_default();
            *sum = sum.saturating_add(*number);
        }
        let commonest = borne.iter().min_by_key(|(profile, _)| Reverse(bearers[&*profile.name]));
        commonest.map(|(profile, _)| *profile).or(usual).or_else(|| named_stat_line(unit))
    }
}

/// A profile with its other parts, as some games split one into Global, Defensive and Offensive.
pub fn whole<'a>(profile: &'a Profile, unit: &'a Selection) -> Vec<&'a Profile> {
    let is_it = |other: &Profile| std::ptr::eq(other, profile);
    let bearer = unit.parts().find(|part| part.profiles.iter().any(is_it));
    let others = bearer.into_iter().flat_map(|bearer| &bearer.profiles).filter(|other| {
        other.is_stat_line() && !other.only_shoots() && are_alike(&other.name, &profile.name)
    });
    [profile].into_iter().chain(others).unique_by(|part| &part.type_name).collect()
}

/// In some games a unit's own profile has a range and no move, as a weapon's does.
fn named_stat_line(unit: &Selection) -> Option<&Profile> {
    unit.parts().filter(|part| part.level != Level::Upgrade).find_map(|part| {
        let name = stem(&part.name);
        part.profiles.iter().find(|profile| profile.is_stat_line() && stem(&profile.name) == name)
    })
}

impl Profile {
    fn is_stat_line(&self) -> bool {
        self.characteristics.len() >= SHORTEST_STAT_LINE && !self.is_equipment()
    }

    pub fn is_equipment(&self) -> bool {
        has_word(&self.type_name, &EQUIPMENT_WORDS)
    }

    fn moves(&self) -> bool {
        self.has_any(&MOVE_WORDS)
    }

    fn only_shoots(&self) -> bool {
        self.has_any(&["range", "rng"]) && !self.moves()
    }

    fn has_any(&self, names: &[&str]) -> bool {
        self.characteristics.iter().any(|(name, _)| names.contains(&fold(name).as_str()))
    }
}
