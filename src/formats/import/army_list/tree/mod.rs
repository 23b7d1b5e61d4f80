//! The tree of forces and selections that BattleScribe and New Recruit both save.

mod men;
mod profiles;
mod selection;
mod source;
mod units;

use serde_json::Value;

use super::list::ArmyList;
use crate::base::error::{Result, error};
use crate::base::text::grouped;
use selection::Tree;

/// Commas and opening brackets are counted before the JSON is built, which takes far more room.
const MOST_JSON_VALUES: usize = 500_000;

pub fn of_xml(roster: roxmltree::Node) -> Result<ArmyList> {
    units::list("a BattleScribe army list", Tree::read(roster)?)
}

/// `None` if it is JSON of some other kind.
pub fn of_json(text: &str) -> Option<Result<ArmyList>> {
    if !text.contains("\"roster\"") || !text.contains("\"forces\"") {
        return None;
    }
    let file = match parse_json(text) {
        Ok(file) => file,
        Err(fault) => return Some(Err(fault)),
    };
    let tree = Tree::read(file.get("roster")?);
    Some(tree.and_then(|tree| units::list("a New Recruit army list", tree)))
}

fn parse_json(text: &str) -> Result<Value> {
    if memchr::memchr3_iter(b',', b'[', b'{', text.as_bytes()).count() > MOST_JSON_VALUES {
        let limit = grouped(MOST_JSON_VALUES as u64);
        return Err(error!("the army list has more than the limit of {limit} values")
            .hint("export one army at a time"));
    }
    serde_json::from_str(text)
        .map_err(|fault| error!("the army list is damaged ({fault})").hint("export it again"))
}
