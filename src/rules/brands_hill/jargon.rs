//! What this game's players say.

use crate::engine::jargon::{Jargon, Voice, means};

pub fn jargon() -> Jargon {
    Jargon::default()
        .verbs([
            means("volley", "fire, shoot, open fire, fire volley"),
            means("volley", "fire back, return fire, shoot back").voice(Voice::Retort),
            means("volley", "hit").voice(Voice::Question),
            means("melee", "charge, attack, fight, assault, countercharge, counter-charge"),
            means("melee", "beat").voice(Voice::Question),
            means("response", "respond"),
            means("response", "is charged").implying(&["charged"]).voice(Voice::Sentence),
            means("firefight", "exchange fire, trade volleys"),
            means("activate", "activation, how many brigades move"),
            means("react", "reaction, how many brigades react"),
            means("morale", "morale test, test morale, take morale test, check morale"),
            means("morale", "pass morale, pass its morale test, pass morale test")
                .implying(&["passed"]),
            means("morale", "fail morale, fail its morale test, fail morale test")
                .implying(&["failed"]),
            means("gain", "take, suffer")
                .only_with("casualties, casualty, figures, figure")
                .voice(Voice::Sentence),
            means("withdraw", "leave battle, leave field, leave table"),
            means("first", "go first, move first").voice(Voice::Sentence),
            means("next", "end half-bound, end half, next half-bound, next half")
                .voice(Voice::Command),
        ])
        .kinds(&[
            ("battalion", "regiment", ""),
            ("battery, artillery", "regiment", "artillery"),
            ("infantry", "regiment", "infantry"),
            ("cavalry", "regiment", "cavalry"),
        ])
        .words(&[
            ("level, efficiency level", "el"),
            ("casualty figures", "casualties"),
            ("casualty figures", "figures"),
            ("high ground", "hill"),
            ("horse", "cavalry"),
            ("artillery, cannon fire, artillery fire", "cannon"),
            ("musket fire", "musketry"),
        ])
        .word_of("gain", "figures", "casualties")
        .units(&[("square", "range")])
        .prepositions(&[("at", "range"), ("on", "hill"), ("in", "brigade"), ("with", "figures")])
}
