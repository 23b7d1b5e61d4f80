//! What players say, whatever the rulebook calls it.

use itertools::Itertools;

use crate::base::text::Text;
use crate::engine::RuleSet;
use crate::engine::command::Tie;
use crate::engine::jargon::{Jargon, Voice, means};
use crate::rulebook::program::Program;

/// Rules that are one thing under several names. The others are synonyms only in a book that has
/// just one of them, since one that has both `charge` and `melee` tells them apart.
const SHOOTING: [&str; 2] = ["fire", "shoot"];
const FIGHTING: [&str; 3] = ["melee", "fight", "assault"];
const FIGURES: [&str; 3] = ["men", "models", "figures"];
const CHARGING: &str = "charging";
const DISTANCES: [&str; 2] = ["range", "distance"];

pub fn jargon(set: &RuleSet, program: &Program) -> Jargon {
    let only = |family: &[&'static str]| {
        family.iter().copied().filter(|verb| set.command(verb).is_some()).exactly_one().ok()
    };
    let mut jargon = Jargon::default();
    if let Some(verb) = only(&SHOOTING) {
        jargon = jargon.verbs([
            means(verb, "fire, shoot, open fire, let fly, give fire, give … a volley, volley, fire volley, bombard, shell"),
            means(verb, "fire back, shoot back, return fire").voice(Voice::Retort),
            means(verb, "is fired on, is fired at, is shot at")
                .only_with("by")
                .voice(Voice::Passive),
            means(verb, "hit").voice(Voice::Question),
        ]);
    }
    if let Some(verb) = only(&FIGHTING) {
        jargon = jargon.verbs([
            means(verb, "melee, fight, attack, assault"),
            means(verb, "melee with, fight with").voice(Voice::Sentence),
            means(verb, "is attacked, is assaulted").only_with("by").voice(Voice::Passive),
            means(verb, "beat").voice(Voice::Question),
        ]);
        if has_charging(set, verb) {
            jargon = jargon.verbs([
                means(verb, "charge, charge home").implying(&[CHARGING]),
                means(verb, "is charged")
                    .implying(&[CHARGING])
                    .only_with("by")
                    .voice(Voice::Passive),
            ]);
        }
    }
    for noun in FIGURES {
        jargon =
            jargon.words(&[("men, models, figures", noun)]).word_of("lose", "casualties", noun);
    }
    if program.phases.len() <= 1 && program.phases.iter().all(|phase| phase.is_plain()) {
        jargon =
            jargon.verbs([means("next", "next turn, end turn, end of turn").voice(Voice::Command)]);
    }
    let inputs = program.commands().flat_map(|rule| &program[rule].inputs);
    let units = inputs.filter_map(|input| Some((input.unit?, Text::from(input.name.clone()))));
    jargon.units.extend(units.unique());
    for distance in DISTANCES {
        if jargon.units.iter().all(|(_, noun)| noun != distance) {
            jargon = jargon.units(&[("inch, inches away", distance)]);
        }
        jargon = jargon.prepositions(&[("at, from", distance)]);
    }
    jargon.verbs([
        means(
            "next",
            "next phase, end phase, end of phase, advance to next phase, on to next phase",
        )
        .voice(Voice::Command),
        means("lose", "take, suffer").only_with("casualties, casualty").voice(Voice::Sentence),
    ])
}

/// Two against one may be meant as one fight, and not as one after another.
pub fn is_a_fight(verb: &str) -> bool {
    FIGHTING.contains(&verb)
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
