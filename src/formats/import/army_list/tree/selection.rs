//! The tree as it was saved, before it is understood.

use itertools::Itertools;

use super::source::Source;
use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::text::shorten;
use crate::formats::import::army_list::costs::Costs;

/// Of forces within forces, and of selections within selections.
const MOST_DEPTH: usize = 32;
/// A unit's name is compared with that of each of its parts.
const MOST_NAME_BYTES: usize = 1000;

pub struct Tree {
    pub total: Costs,
    /// Each is followed by those within it.
    pub forces: Vec<Force>,
}

pub struct Force {
    pub faction: String,
    pub rules: Vec<String>,
    pub selections: Vec<Selection>,
}

/// What a selection says that it is. Older data is often wrong about it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Unit,
    Model,
    Upgrade,
}

pub struct Selection {
    pub name: String,
    pub custom_name: String,
    pub notes: String,
    pub level: Level,
    /// In all, and not for each of its parent's number.
    pub number: u32,
    /// For all of its number, and without those of its children.
    pub costs: Costs,
    /// Its primary category.
    pub category: String,
    /// Its other categories.
    pub keywords: Vec<String>,
    pub rules: Vec<String>,
    pub profiles: Vec<Profile>,
    pub children: Vec<Selection>,
}

pub struct Profile {
    pub name: String,
    /// Each game has its own: Unit, Operative, Ranged Weapons.
    pub type_name: String,
    pub characteristics: Vec<(String, String)>,
}

impl Tree {
    pub fn read(roster: impl Source) -> Result<Self> {
        let mut tree = Self { total: costs(roster)?, forces: Vec::new() };
        tree.read_forces(roster, 0)?;
        Ok(tree)
    }

    fn read_forces(&mut self, parent: impl Source, depth: usize) -> Result<()> {
        check_depth(depth)?;
        for force in parent.items("forces") {
            self.forces.push(Force {
                faction: shorten(&force.attribute("catalogueName"), limits::NAME_LETTERS).into(),
                rules: names(force.items("rules")),
                selections: selections(force, 0)?,
            });
            self.read_forces(force, depth + 1)?;
        }
        Ok(())
    }
}

impl Selection {
    fn read(source: impl Source, depth: usize) -> Result<Self> {
        let name = name(source)?;
        let in_selection = |fault: Error| fault.at(shorten(&name, 40));
        let mut categories = source.items("categories");
        let primary = categories.iter().position(|item| item.attribute("primary") == "true");
        Ok(Self {
            custom_name: source.attribute("customName"),
            notes: source.attribute("customNotes"),
            level: match source.attribute("type").as_str() {
                "unit" => Level::Unit,
                "model" => Level::Model,
                _ => Level::Upgrade,
            },
            number: number(source).map_err(in_selection)?,
            costs: costs(source).map_err(in_selection)?,
            category: primary.map(|at| categories.remove(at).attribute("name")).unwrap_or_default(),
            keywords: names(categories),
            rules: names(source.items("rules")),
            profiles: source.items("profiles").into_iter().map(Profile::read).try_collect()?,
            children: selections(source, depth + 1)?,
            name,
        })
    }

    /// It, and all within it at any depth, in the order of the file.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children.iter().rev());
            Some(next)
        })
    }

    pub fn whole_cost(&self) -> Costs {
        self.parts().flat_map(|part| part.costs.iter()).collect()
    }

    pub fn has_models(&self) -> bool {
        self.children.iter().any(|child| child.level == Level::Model)
    }

    pub fn categories(&self) -> impl Iterator<Item = &String> {
        self.keywords.iter().chain([&self.category])
    }
}

impl Profile {
    /// Before version 2.02, the type had another name and a value was an attribute.
    fn read(source: impl Source) -> Result<Self> {
        let characteristics = source.items("characteristics").into_iter();
        let characteristics = characteristics
            .map(|item| (item.attribute("name"), or(item.content(), item.attribute("value"))));
        Ok(Self {
            name: name(source)?,
            type_name: or(source.attribute("typeName"), source.attribute("profileTypeName")),
            characteristics: characteristics.collect(),
        })
    }
}

fn or(text: String, other: String) -> String {
    if text.is_empty() { other } else { text }
}

fn selections(parent: impl Source, depth: usize) -> Result<Vec<Selection>> {
    check_depth(depth)?;
    parent.items("selections").into_iter().map(|item| Selection::read(item, depth)).try_collect()
}

fn name(source: impl Source) -> Result<String> {
    let name = source.attribute("name");
    if name.len() > MOST_NAME_BYTES {
        return Err(error!("{} is too long a name", shorten(&name, 40))
            .hint(format!("the limit is {MOST_NAME_BYTES} bytes")));
    }
    Ok(name)
}

fn names(items: Vec<impl Source>) -> Vec<String> {
    items.into_iter().map(|item| item.attribute("name")).collect()
}

fn number(selection: impl Source) -> Result<u32> {
    let text = or(selection.attribute("number"), "1".into());
    text.trim_end_matches(".0")
        .parse()
        .map_err(|_| error!("{} is not a count", shorten(&text, 20)).hint("save the list again"))
}

fn costs(parent: impl Source) -> Result<Costs> {
    let cost = |item| {
        let text = or(Source::attribute(item, "value"), "0".into());
        match text.parse::<f64>() {
            Ok(amount) if amount.is_finite() => Ok((Source::attribute(item, "name"), amount)),
            _ => Err(error!("{} is not a cost", shorten(&text, 20)).hint("save the list again")),
        }
    };
    parent.items("costs").into_iter().map(cost).collect()
}

fn check_depth(depth: usize) -> Result<()> {
    if depth > MOST_DEPTH {
        return Err(error!("the army list is nested past the limit of {MOST_DEPTH} levels")
            .hint("save the list again"));
    }
    Ok(())
}
