//! The army lists that players have, each read as a roster with a row for each unit.

mod costs;
mod list;
mod names;
mod pasted;
#[cfg(test)]
mod tests;
mod tree;

use super::Contents;
use crate::base::error::Result;
use list::ArmyList;

/// New Recruit's JSON, or text pasted from an app. `None` if the text is neither.
pub fn read(text: &str) -> Option<Result<Contents>> {
    let list = match text.trim_start().chars().next()? {
        '{' => tree::of_json(text),
        '<' => None,
        _ => pasted::read(text),
    };
    Some(list?.and_then(ArmyList::into_contents))
}

/// The `roster` of a `.ros` file.
pub fn of_xml(roster: roxmltree::Node) -> Result<Contents> {
    tree::of_xml(roster)?.into_contents()
}
