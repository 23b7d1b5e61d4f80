//! What players say, whatever the rulebook calls it.

use itertools::Itertools;

use crate::engine::RuleSet;
use crate::engine::command::Tie;
use crate::engine::jargon::{Jargon, Voice, means};

/// Rules that are one thing under several names. The others are synonyms only in a book that has
/// just one of them, since one that has both `charge` and `melee` tells them apart.
const SHOOTING: [&str; 2] = ["fire", "shoot"];
const FIGHTING: [&str; 3] = ["melee", "fight", "assault"];
const FIGURES: [&str; 3] = ["men", "models", "figures"];
const CHARGING: &str = "charging";
const DISTANCES: [&str; 2] = ["range", "distance"];

pub fn jargon(set: &RuleSet) -> Jargon {
    let only = |family: &[&'static str]| {
        family.iter().copied().filter(|verb| set.command(verb).is_some()).exactly_one().ok()
    };
    let mut jargon = Jargon::default();
    if let Some(verb) = only(&SHOOTING) {
        jargon = jargon.verbs([
            means(verb, "fire, shoot, open fire, volley, fire volley, bombard, shell"),
            means(verb, "fire back, shoot back, return fire").voice(Voice::Retort),
            means(verb, "hit").voice(Voice::Question),
        ]);
    }
    if let Some(verb) = only(&FIGHTING) {
        jargon = jargon.verbs([
            means(verb, "melee, fight, attack, assault"),
            means(verb, "melee with, fight with").voice(Voice::Sentence),
            means(verb, "beat").voice(Voice::Question),
        ]);
        if has_charging(set, verb) {
            jargon = jargon.verbs([
                means(verb, "charge, countercharge, counter-charge").implying(&[CHARGING])
            ]);
        }
    }
    for noun in FIGURES {
        jargon =
            jargon.words(&[("men, models, figures", noun)]).word_of("lose", "casualties", noun);
    }
    for distance in DISTANCES {
        jargon = jargon
            .units(&[("inch, inches away", distance)])
            .prepositions(&[("at, from", distance)]);
    }
    jargon.verbs([
        means("next", "next phase, end phase").voice(Voice::Command),
        means("lose", "take, suffer").only_with("casualties, casualty").voice(Voice::Sentence),
    ])
}

/// Whether the first `charging` of a rule is plainly its actor's.
fn has_charging(set: &RuleSet, verb: &str) -> bool {
    let params = set.command(verb).map_or(&[][..], |command| &command.signature.params);
    let actor = params.iter().find(|param| param.is_actor());
    let charging = params.iter().find(|param| param.noun == CHARGING);
    charging
        .zip(actor)
        .is_some_and(|(charging, actor)| charging.tie == Tie::After(actor.key.clone()))
}
