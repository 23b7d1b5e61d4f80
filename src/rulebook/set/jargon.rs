//! What players say, whatever the rulebook calls it.

use itertools::Itertools;

use crate::engine::RuleSet;

/// Verbs that mean much the same.
const FAMILIES: [&[&str]; 3] = [
    &["fire", "shoot", "volley", "musketry", "open-fire", "return-fire"],
    &["melee", "fight", "charge", "attack", "assault", "engage", "combat"],
    &["morale", "nerve"],
];
/// What may come of each family, and so is a way to ask its odds.
const OUTCOMES: [&str; 2] = ["hit kill", "beat defeat"];
const STRENGTH: [&str; 5] = ["men", "figure", "model", "casualty", "losses"];
const DISTANCES: [&str; 3] = ["range", "distance", "paces"];
const UNITS: [&str; 7] = ["inch", "cm", "hex", "hexes", "pace", "range", "away"];

/// The verbs of a family that a set lacks stand for those that it has.
pub fn add_to(set: &mut RuleSet) {
    for family in FAMILIES {
        let (own, others): (Vec<&str>, Vec<&str>) =
            family.iter().partition(|verb| set.command(verb).is_some());
        for (said, meaning) in others.into_iter().cartesian_product(own) {
            set.verb_jargon.add(said, meaning);
        }
    }
    for (outcomes, family) in OUTCOMES.iter().zip(FAMILIES) {
        for verb in family.iter().filter(|verb| set.command(verb).is_some()).collect_vec() {
            set.verb_jargon.add(outcomes, &format!("odds {verb}"));
        }
    }
    for field in set.field_sets.iter().filter_map(|fields| fields.loses()) {
        STRENGTH.iter().for_each(|word| set.jargon.add(word, field));
    }
    for distance in DISTANCES {
        UNITS.iter().for_each(|unit| set.jargon.add(unit, distance));
    }
}
