//! What this game's players say.

use crate::engine::jargon::{Jargon, Voice, means};

pub fn jargon() -> Jargon {
    Jargon::default()
        .verbs([
            means("volley", "fire, shoot, open fire, fire volley, bombard, shell"),
            means("volley", "fire back, return fire, shoot back").voice(Voice::Retort),
            means("volley", "hit").voice(Voice::Question),
            means("charge-home", "charge, attack, assault, counterattack, counter-attack"),
            means("melee", "fight, countercharge, counter-charge"),
            means("melee", "beat").voice(Voice::Question),
            means("response", "respond, roll on response chart, throw on response chart"),
            means("response", "react").voice(Voice::Sentence),
            means("response", "is charged").implying(&["charged"]).voice(Voice::Sentence),
            means("firefight", "exchange fire, trade volleys, start firefight, open firefight"),
            means(
                "activate",
                "activation, activate … brigades, how many brigades move, how many … brigades move",
            ),
            means("react", "reaction, how many brigades react, how many … brigades react"),
            means("morale", "morale test, test morale, take morale test, check morale"),
            means("morale", "pass morale, pass its morale test, pass his morale test, pass their morale test, pass morale test, pass its morale check, pass his morale check, pass their morale check, pass morale check")
                .implying(&["passed"]),
            means("morale", "fail morale, fail its morale test, fail his morale test, fail their morale test, fail morale test, fail its morale check, fail his morale check, fail their morale check, fail morale check")
                .implying(&["failed"]),
            means("gain", "take, suffer")
                .only_with("casualties, casualty, figures, figure, hits, hit")
                .voice(Voice::Sentence),
            means("response", "is fired on by infantry, was fired on by infantry")
                .implying(&["musketry"])
                .voice(Voice::Sentence),
            means("casualties", "casualty throw, casualty check"),
            means("withdraw", "leave battle, leave field, leave table"),
            means("set", "put")
                .only_params(|param| param.noun == "brigade")
                .only_with("in, into")
                .voice(Voice::Command),
            means("first", "go first, move first").voice(Voice::Sentence),
            means(
                "next",
                "end half-bound, end half, next half-bound, next half, end turn, next turn, end of half-bound, end of turn",
            )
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
            ("casualty figures, casualty figure", "casualties"),
            ("casualty figures", "figures"),
            ("high ground", "hill"),
            ("ok", "passed"),
            ("horse", "cavalry"),
            ("artillery, cannon fire, artillery fire", "cannon"),
            ("musket fire", "musketry"),
            ("charge, being charged", "charged"),
            ("enemy infantry", "infantry"),
            ("enemy cavalry", "cavalry"),
            ("long range", "far"),
            ("short range, close range, close", "near"),
        ])
        .word_of("response", "volley", "musketry")
        .word_of("gain", "figures, hits", "casualties")
        .word_of("melee", "uphill", "hill")
        .word_of("charge-home", "uphill", "hill")
        .units(&[("square", "range")])
        .prepositions(&[
            ("at, from, within", "range"),
            ("at", "far"),
            ("at", "near"),
            ("on", "hill"),
            ("in, in brigade, into", "brigade"),
            ("with", "figures"),
        ])
}
