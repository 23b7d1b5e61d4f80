//! What this game's players say.

use crate::engine::jargon::{Jargon, Voice, means};

pub fn jargon() -> Jargon {
    Jargon::default()
        .verbs([
            means("battle", "attack, assault, storm, fight, engage, give battle, give battle to, sally, sally out"),
            means("battle", "another round, next round, fight another round").voice(Voice::Command),
            means("battle", "is attacked").only_with("by").voice(Voice::Passive),
            means("battle", "beat").voice(Voice::Question),
            means("engage", "attack, fight, battle"),
            means("broadside", "fire, shoot, open fire, fire broadside"),
            means("broadside", "fire back, return fire").voice(Voice::Retort),
            means("broadside", "sink").voice(Voice::Question),
            means("besiege", "invest, lay siege to"),
            means("besiege", "is besieged, is invested").only_with("by").voice(Voice::Passive),
            means("lift-siege", "raise siege"),
            means("surrender", "siege check, siege roll, surrender check"),
            means("capitulate", "surrender, give itself up").voice(Voice::Sentence),
            means("march", "move, go, ride, advance, retreat, retire, withdraw, fall back, return, march back, go back, turn back, head, set out, set off")
                .only_with("to, on"),
            means("march", "march, set out, set off, head, make, leave")
                .only_with("for")
                .with_words(&[("for", "to")])
                .voice(Voice::Sentence),
            means("transfer", "leave")
                .only_with("in, at")
                .with_words(&[("in, at", "to")])
                .voice(Voice::Sentence),
            means("surrender", "surrender, fall").voice(Voice::Question),
            means("supply", "how much does … eat, what does … eat").voice(Voice::Enquiry),
            means("transport", "how many transports").voice(Voice::Enquiry),
            means("forage", "lay waste, lay waste to, scorch earth").implying(&["scorched"]),
            means("march", "send").only_with("to").voice(Voice::Command),
            means("halt", "stop"),
            means("break-off", "break off battle, disengage"),
            means("fog", "turn fog").voice(Voice::Command),
            means("fog", "lift fog").implying(&["off"]).voice(Voice::Command),
            means("entrench", "dig in"),
            means("encamp", "camp, make camp, go into camp, go into winter quarters"),
            means("decamp", "break camp, leave camp, leave winter quarters"),
            means("march", "slow down, go slow").implying(&["slow"]),
            means("merge", "join, rejoin").implying(&["into"]).voice(Voice::Sentence),
            means("transfer", "give, hand over").only_with("to").voice(Voice::Sentence),
            means("detach", "split off"),
            means("attrition", "suffer attrition, take attrition"),
            means("merge", "absorb").voice(Voice::Sentence),
            means(
                "commit",
                "commit reserve, commit reserves, commit one's reserve, commit one's reserves, commit all reserves",
            ),
            means("reserve", "hold back, put … in reserve, hold … in reserve, keep … in reserve, hold his … in reserve, keep his … in reserve"),
            means("route", "distance, how far, how far is, how far is it").voice(Voice::Enquiry),
            means("gain", "reinforce").voice(Voice::Command),
            means("sack", "plunder, pillage"),
            means("sack", "is sacked, is plundered").only_with("by").voice(Voice::Passive),
            means("gain", "is reinforced by, is reinforced with").voice(Voice::Sentence),
            means("sack", "raze").implying(&["raze"]),
            means("refit", "repair, go into dock"),
            means("pursue", "ride down, chase"),
            means("resupply", "revictual, take on supplies, take on water, take on fresh water"),
            means("mobilise", "mobilize"),
            means("dispatch", "despatch, send letter, send dispatch, send courier"),
            means("sighting", "sight").voice(Voice::Sentence),
            // Only here is the date the game's own clock.
        means("advance", "skip, skip ahead, next, … pass, … passes, … go by, … goes by, … later")
            .only_with("day, days, week, weeks")
            .voice(Voice::Command),
            means("fog", "fog of war").voice(Voice::Command),
            means("next", "end month, end of month, go on to next").voice(Voice::Command),
        ])
        .kinds(&[
            ("nation", "side", ""),
            ("city", "town", ""),
            ("capital", "town", "capital"),
            ("corps", "army", ""),
            ("squadron", "fleet", ""),
        ])
        .words(&[
            ("foot, infantry brigades, brigades of infantry, brigade of infantry", "infantry"),
            ("horse, cavalry brigades, brigades of cavalry, brigade of cavalry", "cavalry"),
            ("light infantry", "light"),
            ("tech level", "tl"),
            ("make passage", "passage"),
            ("better generals", "better"),
            ("shattered brigades", "shattered"),
            ("class", "type"),
            ("dug in", "entrenched"),
            ("spread out", "spread"),
            ("out of supply", "out"),
            ("in supply", "in"),
            ("out of supply", "unsupplied"),
            ("rough ground, rough country, rough terrain", "rough"),
            ("marsh, marshy, swampy", "swamp"),
            ("at peace", "peace"),
            ("point of prestige, points of prestige", "prestige"),
            ("scorched earth", "scorched"),
            ("deliberately", "deliberate"),
            ("open sea", "open"),
            ("coastal waters", "coastal"),
            ("slowly", "slow"),
("something happens", "event"),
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
