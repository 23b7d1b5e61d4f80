//! Which selections are units, and what is kept of each.

use std::collections::BTreeSet;

use super::men::{self, Men};
use super::profiles::{self, FighterTypes};
use super::selection::{Level, Profile, Selection, Tree};
use crate::base::error::Result;
use crate::formats::import::Kit;
use crate::formats::import::army_list::list::{ArmyList, Unit};
use crate::formats::import::army_list::names::{are_alike, counted, has_word};

pub fn list(form: &'static str, tree: Tree) -> Result<ArmyList> {
    let mut reader = Reader { types: FighterTypes::of(&tree), list: ArmyList::new(form) };
    for force in tree.forces {
        for entry in force.selections {
            reader.take(entry, &force.faction)?;
        }
        force.rules.iter().for_each(|rule| reader.list.leave_out_equipment(rule));
    }
    reader.list.total = tree.total;
    Ok(reader.list)
}

struct Reader {
    types: FighterTypes,
    list: ArmyList,
}

impl Reader {
    /// Adds a selection and the units within it, as a platoon has squads.
    fn take(&mut self, mut entry: Selection, faction: &str) -> Result<()> {
        let is_grouping = entry.level == Level::Upgrade;
        let inner = self.detach_units(&mut entry, is_grouping);
        let count = men::count(&entry, &self.types);
        // Lists also select such things as the size of the battle.
        let takes_the_field = !count.as_ref().is_ok_and(Vec::is_empty)
            || self.types.profile(&entry).is_some()
            || (entry.level == Level::Unit && inner.is_empty());
        if takes_the_field {
            self.add(&entry, &count.unwrap_or_default(), faction)?;
        } else {
            self.list.leave_out_entry(&entry.name, entry.whole_cost());
        }
        inner.into_iter().try_for_each(|unit| self.take(unit, faction))
    }

    fn detach_units(&self, parent: &mut Selection, in_grouping: bool) -> Vec<Selection> {
        let has_models = parent.has_models();
        let mut units = Vec::new();
        for mut child in std::mem::take(&mut parent.children) {
            let is_apart = match child.level {
                Level::Unit => !self.is_men(&child, has_models),
                Level::Model => is_transport(&child) && !are_alike(&child.name, &parent.name),
                // The troops of a hero's warband.
                Level::Upgrade => {
                    in_grouping && child.has_models() && self.types.profile(&child).is_some()
                }
            };
            if is_apart {
                units.push(child);
            } else {
                units.extend(self.detach_units(&mut child, in_grouping));
                parent.children.push(child);
            }
        }
        units
    }

    /// Whether what is called a unit is only some of the men of the unit that it is in.
    fn is_men(&self, selection: &Selection, is_beside_models: bool) -> bool {
        if selection.has_models() || men::is_lone(selection) {
            return false;
        }
        match self.types.profile(selection) {
            Some(_) => selection.number > 1 || is_beside_models,
            None => men::pack_size(&selection.name).is_some(),
        }
    }

    fn add(&mut self, entry: &Selection, men: &[Men], faction: &str) -> Result<()> {
        let profile = self.types.commonest(entry, men);
        let kept = profile.map(|profile| profiles::whole(profile, entry)).unwrap_or_default();
        self.leave_out_the_rest(entry, men, &kept);
        let (name, catalogue_name) = match entry.custom_name.as_str() {
            "" => (entry.name.as_str(), ""),
            custom => (custom, entry.name.as_str()),
        };
        let details =
            [("Entry", catalogue_name), ("Category", &entry.category), ("Notes", &entry.notes)];
        let details = details.into_iter().map(|(heading, cell)| (heading.into(), cell.into()));
        let stats = kept.iter().flat_map(|profile| profile.characteristics.clone());
        self.list.add(Unit {
            name: name.into(),
            men: Some(men::sum(men)),
            faction: faction.into(),
            costs: entry.whole_cost(),
            details: details.chain(stats).collect(),
            kit: kit_of(entry),
        })
    }

    fn leave_out_the_rest(&mut self, entry: &Selection, men: &[Men], kept: &[&Profile]) {
        let kept = BTreeSet::from_iter(kept.iter().map(|profile| &profile.name));
        let counted = BTreeSet::from_iter(men.iter().map(|men| &men.selection.name));
        for part in entry.parts().skip(1).filter(|part| part.level == Level::Upgrade) {
            if !counted.contains(&part.name) {
                self.list.leave_out_equipment(&part.name);
            }
        }
        for profile in entry.parts().flat_map(|part| &part.profiles) {
            if kept.contains(&profile.name) {
                continue;
            }
            if self.types.includes(profile) {
                self.list.leave_out_profile(&profile.name);
            } else {
                self.list.leave_out_equipment(&profile.name);
            }
        }
        for name in entry.parts().flat_map(|part| part.rules.iter().chain(&part.keywords)) {
            self.list.leave_out_equipment(name);
        }
    }
}

fn kit_of(selection: &Selection) -> Vec<Kit> {
    let kit = |child: &Selection| {
        let (each, name) = counted(&child.name)
            .filter(|_| men::pack_size(&child.name).is_some())
            .unwrap_or((1, &child.name));
        Kit {
            name: name.into(),
            count: u64::from(child.number) * u64::from(each),
            within: kit_of(child),
        }
    };
    selection.children.iter().map(kit).collect()
}

fn is_transport(selection: &Selection) -> bool {
    selection.categories().any(|category| has_word(category, &["transport"]))
}
