//! What this game's players say.

use crate::engine::jargon::{Jargon, Voice, means};

pub fn jargon() -> Jargon {
    Jargon::default()
        .verbs([
            means("battle", "attack, assault, storm, fight, engage, give battle"),
            means("battle", "another round, next round").voice(Voice::Command),
            means("battle", "beat").voice(Voice::Question),
            means("engage", "attack, fight, battle"),
            means("broadside", "fire, shoot, open fire, fire broadside"),
            means("broadside", "fire back, return fire").voice(Voice::Retort),
            means("broadside", "sink").voice(Voice::Question),
            means("besiege", "invest, lay siege to"),
            means("lift-siege", "raise siege"),
            means("surrender", "siege check, siege roll, surrender check"),
            means("capitulate", "surrender, give itself up").voice(Voice::Sentence),
            means("march", "move, go, advance, retreat, retire, withdraw, fall back")
                .only_with("to, on"),
            means("march", "send").only_with("to").voice(Voice::Command),
            means("halt", "stop"),
            means("break-off", "break off battle"),
            means("fog", "turn fog").voice(Voice::Command),
            means("fog", "lift fog").implying(&["off"]).voice(Voice::Command),
            means("entrench", "dig in"),
            means("encamp", "camp, make camp, go into camp, go into winter quarters"),
            means("decamp", "break camp, leave camp, leave winter quarters"),
            means("march", "slow down").implying(&["slow"]),
            means("merge", "join, rejoin").implying(&["into"]).voice(Voice::Sentence),
            means("merge", "absorb").voice(Voice::Sentence),
            means(
                "commit",
                "commit reserve, commit reserves, commit its reserve, commit his reserve",
            ),
            means("reserve", "hold back, hold … in reserve, keep … in reserve"),
            means("route", "distance, how far, how far is, how far is it").voice(Voice::Enquiry),
            means("gain", "reinforce").voice(Voice::Command),
            means("sack", "plunder, pillage"),
            means("sack", "raze").implying(&["raze"]),
            means("refit", "repair"),
            means("resupply", "revictual"),
            means("mobilise", "mobilize"),
            means("dispatch", "despatch, send letter, send dispatch, send courier"),
            means("sighting", "sight").voice(Voice::Sentence),
            means("fog", "fog of war").voice(Voice::Command),
            means("next", "end month, end of month").voice(Voice::Command),
        ])
        .kinds(&[
            ("nation", "side", ""),
            ("city", "town", ""),
            ("capital", "town", "capital"),
            ("corps", "army", ""),
            ("squadron", "fleet", ""),
        ])
        .words(&[
            ("foot, infantry brigades, brigades of infantry", "infantry"),
            ("horse, cavalry brigades, brigades of cavalry", "cavalry"),
            ("light infantry", "light"),
            ("tech level", "tl"),
            ("class", "type"),
            ("dug in", "entrenched"),
            ("spread out", "spread"),
            ("out of supply", "out"),
            ("in supply", "in"),
            ("out of supply", "unsupplied"),
            ("rough ground, rough country, rough terrain", "rough"),
            ("marsh", "swamp"),
            ("scorched earth", "scorched"),
            ("deliberately", "deliberate"),
            ("open sea", "open"),
            ("coastal waters", "coastal"),
            ("slowly", "slow"),
        ])
        .prepositions(&[
            ("at, in", "place"),
            ("in", "zone"),
            ("in, on, over, through", "rough"),
            ("in, over, through, across", "terrain"),
            ("in", "reserve"),
            ("on", "mission"),
            ("with", "infantry"),
            ("with", "cavalry"),
            ("with", "light"),
            ("with", "engineers"),
            ("back into", "into"),
        ])
}
