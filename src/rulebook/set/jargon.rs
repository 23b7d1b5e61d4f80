//! What players say, whatever the rulebook calls it.

use itertools::Itertools;

use crate::engine::RuleSet;
use crate::engine::jargon::{Jargon, Voice, means};

/// Rules that are one thing under several names. The others are synonyms only in a book that has
/// just one of them, since one that has both `charge` and `melee` tells them apart.
const SHOOTING: [&str; 2] = ["fire", "shoot"];
const FIGHTING: [&str; 2] = ["melee", "fight"];
const DISTANCES: [&str; 2] = ["range", "distance"];

pub fn jargon(set: &RuleSet) -> Jargon {
    let only = |family: [&'static str; 2]| {
        family.into_iter().filter(|verb| set.command(verb).is_some()).exactly_one().ok()
    };
    let mut jargon = Jargon::default();
    if let Some(verb) = only(SHOOTING) {
        jargon = jargon.verbs([
            means(verb, "fire, shoot, open fire"),
            means(verb, "fire back, shoot back, return fire").voice(Voice::Retort),
            means(verb, "hit").voice(Voice::Question),
        ]);
    }
    if let Some(verb) = only(FIGHTING) {
        jargon =
            jargon.verbs([means(verb, "melee, fight"), means(verb, "beat").voice(Voice::Question)]);
    }
    for distance in DISTANCES {
        jargon = jargon.units(&[("inch", distance)]).prepositions(&[("at", distance)]);
    }
    jargon
}
