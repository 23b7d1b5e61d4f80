//! What this game's players say.

use crate::engine::jargon::{Jargon, Voice, means};

pub fn jargon() -> Jargon {
    Jargon::default()
        .verbs([
            means("volley", "fire, shoot, open fire, fire volley, give fire, give … a volley, bombard, shell"),
            means("volley", "fire back, return fire, shoot back").voice(Voice::Retort),
            means("volley", "hit").voice(Voice::Question),
            means("charge-home", "charge, attack, assault, counterattack, counter-attack"),
            means("melee", "fight"),
            means("volley", "is fired on, is fired at, is shot at").only_with("by").voice(Voice::Passive),
            means("melee", "beat").voice(Voice::Question),
            means("response", "respond, roll on response chart, throw on response chart"),
            means("response", "react").voice(Voice::Sentence),
            means("response", "is charged").implying(&["charged"]).voice(Voice::Sentence),
            means("firefight", "exchange fire, trade fire, trade volleys, exchange volleys, start firefight, open firefight, have firefight"),
            means("activate", "activation, activate … brigades, roll for … activation"),
            means("activate", "how many brigades move, how many … brigades move, how many brigades can move, how many … brigades can move").voice(Voice::ThrowsName),
            means("react", "reaction, react … brigades, roll for … reaction"),
            means("react", "… brigades react, … brigades can react").voice(Voice::Command),
            means("activate", "… brigades activate").voice(Voice::Command),
            means("react", "how many brigades react, how many … brigades react").voice(Voice::ThrowsName),
            means("morale", "morale test, test morale, test one's morale, check morale"),
            means("morale", "pass, pass morale, pass morale test, pass morale check, pass test, pass one's morale test, pass one's morale check, pass one's test, pass one's morale")
                .implying(&["passed"]),
            means("morale", "fail, fail morale, fail morale test, fail morale check, fail test, fail one's morale test, fail one's morale check, fail one's test, fail one's morale")
                .implying(&["failed"]),
            means("gain", "take, suffer")
                .only_with("casualties, casualty, figures, figure, hits, hit")
                .with_words(&[("figures, hits", "casualties")])
                .voice(Voice::Sentence),
            means("response", "is fired on by infantry, was fired on by infantry")
                .implying(&["musketry"])
                .voice(Voice::Sentence),
            means("casualties", "casualty throw, casualty check, check casualties, check one's casualties, check for casualties, test for casualties"),
            means("withdraw", "leave battle, leave field, leave table, withdraw from battle, withdraw from field, retire from battle"),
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
            ("to charge, being charged", "charged"),
            ("enemy infantry", "infantry"),
            ("enemy cavalry", "cavalry"),
            ("long range", "far"),
            ("short range, close range, close", "near"),
        ])
        .word_of("response", "volley", "musketry")
        .word_of("melee", "uphill", "hill")
        .word_of("charge-home", "uphill, up hill", "hill")
        .units(&[("square", "range")])
        .prepositions(&[
            ("at, from, within", "range"),
            ("at", "far"),
            ("at", "near"),
            ("on", "hill"),
            ("in, in brigade, into", "brigade"),
            ("with", "brigades"),
            ("with", "figures"),
        ])
}
