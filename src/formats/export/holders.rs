//! Towns changing hands, however it came about.

use std::collections::BTreeMap;

use super::wording::Tense;
use crate::engine::history::Step;
use crate::model::geography::Place;
use crate::model::{Id, Kind, Part, Thing};

/// The side that held each town when it was last looked at.
#[derive(Default)]
pub struct Holders(BTreeMap<Id, Option<Id>>);

pub struct Handover {
    pub town: Id,
    /// Nobody held it, so until play has begun this is only setting up.
    pub was_open: bool,
    pub told: String,
}

impl Holders {
    /// The towns that have changed hands since the last look.
    pub fn look(&mut self, step: Step, tense: Tense) -> Vec<Handover> {
        let (game, towns) = (step.after, const { &Place::KIND });
        let matters = |kind: &Kind| kind == towns || *kind == Kind::SIDE;
        if step.changed.is_some_and(|changed| !changed.kinds.iter().any(matters)) {
            return Vec::new();
        }
        let (passes, is) = if tense == Tense::Past { ("passed", "was") } else { ("passes", "is") };
        let handover = |town: &Thing| {
            let holder = game.thing(town.side);
            let now = holder.map(|side| side.id);
            let was = self.0.insert(town.id, now).filter(|was| *was != now)?;
            let (name, loser) = (&town.name, game.thing(was));
            let told = match (loser, holder) {
                (Some(from), Some(to)) => {
                    format!("{name} {passes} from {} to {}.", from.name, to.name)
                }
                (None, Some(to)) => format!("{name} {passes} to {}.", to.name),
                (Some(from), None) => format!("{name} {is} given up by {}.", from.name),
                (None, None) => return None,
            };
            Some(Handover { town: town.id, was_open: loser.is_none(), told })
        };
        game.of_kind(towns).filter_map(handover).collect()
    }
}
