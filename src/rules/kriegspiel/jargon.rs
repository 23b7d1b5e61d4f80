//! What this game's players say.

use crate::engine::jargon::{Jargon, Voice, means};

pub fn jargon() -> Jargon {
    Jargon::default()
        .verbs([
            means("counter", "counter-battery, fire, shoot, bombard, shell, open fire"),
            means("counter", "fire back, return fire, shoot back").voice(Voice::Retort),
            means("counter", "hit, dismount").voice(Voice::Question),
            means("counter", "ricochet, enfilade").implying(&["ricochet"]),
            means("house", "batter, fire at wall of, fire at walls of"),
            means("cover", "what cover does … give").voice(Voice::Enquiry),
            means("storm", "storm is carried, assault is carried")
                .implying(&["carried"])
                .voice(Voice::Command),
            means("storm", "storm is repulsed, assault is repulsed")
                .implying(&["repulsed"])
                .voice(Voice::Command),
            means("storm", "is carried").implying(&["carried"]).voice(Voice::Passive),
            means("storm", "assault"),
            means("storm", "escalade").implying(&["escalade"]),
            means("repair", "mend, start repairing"),
            means("halt", "halt work on, stop work on, stop repair on").voice(Voice::Command),
            means("move", "move up, move back, move forward, advance").only_with("to"),
            means("next", "end move, end turn, end of move").voice(Voice::Command),
            means("next", "wait, skip")
                .only_with("until, till, to, for, move, moves")
                .voice(Voice::Command),
            means("lose", "take, suffer")
                .only_with("casualties, casualty, losses, loss")
                .voice(Voice::Sentence),
        ])
        .words(&[
            ("figures", "men"),
            ("pdr", "pounder"),
            ("thick, feet thick", "thickness"),
            ("siege gun", "siege"),
            ("field gun, field piece", "field"),
            ("grape, grapeshot, case shot", "canister"),
            ("enfilade", "ricochet"),
            ("moving fast", "fast"),
            ("en barbette", "barbette"),
            ("second salvo", "second"),
            ("tactical units", "units"),
            ("field work", "fieldwork"),
            ("nightfall", "dusk"),
            ("barrier, gorge barrier", "gorge"),
        ])
        .word_of("lose", "casualties, losses", "men")
        .word_of("next", "turns", "moves")
        .units(&[
            ("polygon", "range"),
            ("polygon, polygons long", "length"),
            ("foot, ft", "thickness"),
        ])
        .prepositions(&[("at, by", "night"), ("by", "day"), ("in", "ricochet"), ("in", "mounting")])
}
