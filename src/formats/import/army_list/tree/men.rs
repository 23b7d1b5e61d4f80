//! Counting a unit's men.
//!
//! Newer data lists them as models. Older data also has packs (`10 Spearmen`), troopers that are
//! called upgrades, and models within models. Where two readings are open, there is no count.

use indexmap::IndexMap;

use super::profiles::FighterTypes;
use super::selection::{Level, Profile, Selection};
use crate::base::text::fold;
use crate::formats::import::army_list::names::{are_alike, counted, has_word, stem, words};

/// Categories of units that are one model unless they say otherwise.
const LONE_WORDS: [&str; 9] =
    ["character", "hero", "leader", "lord", "hq", "monster", "behemoth", "vehicle", "transport"];
const MOUNT_WORDS: [&str; 7] = ["horse", "warhorse", "steed", "mount", "pony", "camel", "charger"];
/// Some games add these to a unit, and others promote one of its men.
const COMMAND_WORDS: [&str; 4] = ["champion", "musician", "standard", "bearer"];
/// After these, a number is a calibre or a price.
const MEASURE_WORDS: [&str; 10] =
    ["mm", "cm", "in", "inch", "pdr", "pounder", "lb", "ton", "pt", "point"];

/// Men of one sort.
pub struct Men<'a> {
    pub selection: &'a Selection,
    pub number: u64,
}

/// The list can be read in two ways that give different numbers.
pub struct Unclear;

type Count<'a> = Result<Vec<Men<'a>>, Unclear>;

pub fn sum(men: &[Men]) -> u64 {
    men.iter().map(|men| men.number).fold(0, u64::saturating_add)
}

/// Empty if the selection shows no men at all.
pub fn count<'a>(unit: &'a Selection, types: &FighterTypes) -> Count<'a> {
    Counter { unit, types, profiles: types.in_unit(unit) }.whole_unit()
}

/// Whether its categories say that it is one model.
pub fn is_lone(selection: &Selection) -> bool {
    selection.categories().any(|category| has_word(category, &LONE_WORDS))
}

/// The men that a name such as `10 Spearmen` or `1 Corporal and 9 Riflemen` stands for.
pub fn pack_size(name: &str) -> Option<u64> {
    let (_, rest) = counted(name)?;
    if MEASURE_WORDS.contains(&words(rest).first()?.as_str()) {
        return None;
    }
    let name = name.replace(" & ", " and ").replace(" + ", " and ");
    let men = name.split(" with ").next()?.split(" w/").next()?;
    Some(men.split(" and ").filter_map(counted).map(|(number, _)| u64::from(number)).sum())
}

struct Counter<'a, 't> {
    unit: &'a Selection,
    types: &'t FighterTypes,
    profiles: IndexMap<String, &'a Profile>,
}

impl<'a> Counter<'a, '_> {
    fn whole_unit(&self) -> Count<'a> {
        let unit = self.unit;
        let has_profile = self.types.profile(unit).is_some();
        if unit.level == Level::Model || (has_profile && is_lone(unit)) {
            return self.model(unit);
        }
        let men = self.within(unit)?;
        if men.is_empty() && (has_profile || unit.level == Level::Unit) {
            return if unit.number > 1 { self.model(unit) } else { Ok(men) };
        }
        if self.has_unlisted_men(&men) || self.is_reinforced(&men) {
            return Err(Unclear);
        }
        Ok(men)
    }

    /// Some lists select only the sergeant, and give the rest as a profile of the unit.
    fn has_unlisted_men(&self, men: &[Men]) -> bool {
        let [only] = men else { return false };
        let Some(usual) = self.types.profile(self.unit) else { return false };
        let own = self.types.profile(only.selection);
        only.number == 1 && own.is_some_and(|own| stem(&own.name) != stem(&usual.name))
    }

    /// A pack's name may or may not allow for its reinforcements.
    fn is_reinforced(&self, men: &[Men]) -> bool {
        self.unit
            .parts()
            .skip(1)
            .any(|part| has_word(&part.name, &["reinforced"]) && part.profiles.is_empty())
            && men.iter().any(|men| pack_size(&men.selection.name).is_some())
    }

    /// The men among the children of a unit, or of a mere grouping.
    fn within(&self, parent: &'a Selection) -> Count<'a> {
        let (mut men, mut troopers) = (Vec::new(), Vec::new());
        for child in &parent.children {
            if child.level == Level::Model {
                men.extend(self.model(child)?);
            } else if self.is_trooper(child) {
                troopers.extend(self.model(child)?);
            } else {
                men.extend(self.within(child)?);
            }
        }
        if men.is_empty() && troopers.iter().all(|trooper| is_mount(trooper.selection)) {
            return Ok(troopers);
        }
        men.retain(|men| men.number > 0);
        troopers.retain(|trooper| !is_mount(trooper.selection));
        let models = sum(&men);
        let is_bare = |trooper: &&Men| trooper.selection.children.is_empty();
        let is_doubtful = |trooper: &Men| {
            // One for each model may be what they ride.
            trooper.number == models || has_word(&trooper.selection.name, &COMMAND_WORDS)
        };
        if models > 0 && troopers.iter().filter(is_bare).any(is_doubtful) {
            return Err(Unclear);
        }
        men.extend(troopers);
        Ok(men)
    }

    /// Whether something that is not called a model is men all the same.
    fn is_trooper(&self, selection: &Selection) -> bool {
        if self.types.profile(selection).is_some() {
            return true;
        }
        if is_equipment(selection) {
            return false;
        }
        let is_pack = pack_size(&selection.name).is_some()
            && (are_alike(&selection.name, &self.unit.name)
                || has_word(&selection.name, &["model", "man", "figure"]));
        is_pack || self.profiles.contains_key(&stem(&selection.name))
    }

    /// A model's own number, with or in place of any men inside it.
    fn model(&self, outer: &'a Selection) -> Count<'a> {
        let mut inner = self.within(outer)?;
        inner.retain(|men| !is_mount(men.selection) && !is_equipment(men.selection));
        let (own, others) = (u64::from(outer.number), sum(&inner));
        let has_models = inner.iter().any(|men| men.selection.level == Level::Model);
        // An upgrade for each model is its mount, or only holds its profile.
        if inner.is_empty() || (others == own && !has_models) {
            return Ok(vec![Men { selection: outer, number: own * self.size(outer)? }]);
        }
        if others >= own && self.is_wrapper(outer, &inner) {
            return Ok(inner);
        }
        if others <= own || pack_size(&outer.name).is_some() {
            return Err(Unclear);
        }
        inner.insert(0, Men { selection: outer, number: own });
        Ok(inner)
    }

    /// Whether a model only stands for those inside it, having no profile that they do not share.
    fn is_wrapper(&self, outer: &Selection, inner: &[Men]) -> bool {
        let Some(profile) = self.types.profile(outer) else { return true };
        let name = stem(&profile.name);
        let shares_it =
            |men: &Men| self.types.profile(men.selection).is_none_or(|own| stem(&own.name) == name);
        inner.iter().any(shares_it)
    }

    /// How many men each of a selection's number is.
    fn size(&self, selection: &Selection) -> Result<u64, Unclear> {
        let name = &selection.name;
        let Some(size) = pack_size(name) else { return Ok(1) };
        let is_plural =
            fold(name).split(' ').any(|word| word.ends_with('s') || word.ends_with("men"));
        let names_the_unit = counted(&self.unit.name).is_none() && are_alike(name, &self.unit.name);
        let says_times = name.split(' ').take(2).any(|word| {
            ["x", "×"].contains(&word.trim_start_matches(|c: char| c.is_ascii_digit()))
        });
        // The 222 Armoured Car is one model.
        if size > u64::from(u32::MAX) || !(size == 1 || is_plural || says_times || names_the_unit) {
            return Err(Unclear);
        }
        Ok(size)
    }
}

/// `Warhorse` or `Elven Steed`, but not `Knight on Warhorse` or `Horse Archer`.
fn is_mount(selection: &Selection) -> bool {
    let words = words(&selection.name);
    let is_ridden = words.iter().any(|word| ["on", "with", "w"].contains(&word.as_str()));
    let is_called_one = words.last().is_some_and(|word| MOUNT_WORDS.contains(&word.as_str()));
    (is_called_one && !is_ridden)
        || (!selection.profiles.is_empty()
            && selection.profiles.iter().all(|profile| has_word(&profile.type_name, &["mount"])))
}

/// Whether it has only the profiles of equipment, and is named like one of them.
fn is_equipment(selection: &Selection) -> bool {
    let profiles = &selection.profiles;
    let name = stem(&selection.name);
    profiles.iter().all(Profile::is_equipment)
        && profiles.iter().any(|profile| stem(&profile.name) == name)
}
