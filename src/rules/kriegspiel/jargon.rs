//! What this game's players say.

use crate::engine::jargon::{Jargon, Voice, means};

pub fn jargon() -> Jargon {
    Jargon::default()
        .verbs([
            means("counter", "counter-battery, counter-fire, fire, shoot, bombard, shell, open fire"),
            means("counter", "fire back, return fire, shoot back").voice(Voice::Retort),
            means("counter", "hit, dismount").voice(Voice::Question),
            means("counter", "ricochet, enfilade, ricochet fire").implying(&["ricochet"]),
            means("house", "batter, fire at wall of, fire at walls of"),
            means("cover", "what cover does … give, how many points, how much cover").voice(Voice::Enquiry),
            means(
                "storm",
                "storm is carried, assault is carried, storm succeeds, assault succeeds, escalade is carried, escalade succeeds",
            )
            .implying(&["carried"])
            .voice(Voice::Command),
            means("storm", "storm is repulsed, assault is repulsed, storm fails, assault fails, escalade is repulsed, escalade fails, storm is thrown back, assault is thrown back, storm is beaten off, assault is beaten off, escalade is beaten off")
                .implying(&["repulsed"])
                .voice(Voice::Command),
            means("storm", "is carried").implying(&["carried"]).voice(Voice::Passive),
            means("storm", "assault"),
            means("storm", "storm breach, assault breach, storm breach in, assault breach in"),
            means("storm", "carry, carry breach").implying(&["carried"]).voice(Voice::Sentence),
            means("storm", "escalade").implying(&["escalade"]),
            means("repair", "mend"),
            means("halt", "halt work on, stop work on, stop repair on, halt repair on, halt repair of, interrupt work on").voice(Voice::Command),
            means("move", "move up, move back, move forward, advance, bring, bring up, go").only_with("to, into").with_words(&[("up to", "to"), ("up into", "into")]),
            means("next", "end move, end turn, end of move").voice(Voice::Command),
            means("next", "advance to dawn").implying(&["dawn"]).voice(Voice::Command),
            means("next", "advance to dusk").implying(&["dusk"]).voice(Voice::Command),
            means("next", "… pass, … passes").only_with("move, moves").voice(Voice::Command),
            means("next", "wait, skip, advance, go on, on, play on, run on")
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
            ("polygon, polygon to go, polygons to go", "range"),
            ("polygon, polygon long, polygons long", "length"),
            ("foot, ft", "thickness"),
        ])
        .prepositions(&[
            ("at, by", "night"),
            ("by", "day"),
            ("in, with, by", "ricochet"),
            ("in", "mounting"),
            ("from", "range"),
        ])
}
