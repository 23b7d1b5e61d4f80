//! What the players of either siege game say.

use crate::engine::jargon::{Jargon, Voice, means};

pub fn jargon() -> Jargon {
    Jargon::default()
        .verbs([
            means("dig", "build, construct, lay out, extend, push, continue, resume, rebuild, redig, start, begin, resume digging, resume work on, continue work on, start work on"),
            means("dig", "open").only_with("sap, parallel").voice(Voice::Sentence),
            means("victory", "win siege").voice(Voice::Sentence),
            means("breach", "batter, pound, fire, shoot, bombard, open fire"),
            means("fire", "shoot, bombard, shell, cannonade, open fire, drop bomb, drop shell, lob bomb, lob shell"),
            means("fire", "fire back, return fire, shoot back").voice(Voice::Retort),
            means("fire", "is fired on, is fired at, is shot at").only_with("by").voice(Voice::Passive),
            means("fire", "hit").voice(Voice::Question),
            means("hold-fire", "hold one's fire, do not fire, cease fire"),
            means("explode", "blow, blow up, spring, detonate, set off, fire"),
            means("halt", "stop, stop work, stop digging, interrupt, interrupt repair of, stop repair of, stop repairing, stop remounting"),
            means("terms", "accept terms, terms are accepted, governor accepts terms, garrison surrenders, fortress surrenders").implying(&["accepted"]),
            means("terms", "surrender, capitulate").implying(&["accepted"]).voice(Voice::Sentence),
            means("terms", "refuse terms, refuse to surrender, reject terms, terms are refused, governor refuses terms, governor rejects terms").implying(&["refused"]),
            means(
                "end-siege",
                "raise siege, lift siege, abandon siege, siege is raised, siege is lifted",
            )
            .implying(&["raised"]),
            means("gain", "get, receive").only_with("reinforcements").voice(Voice::Sentence),
            means("end-siege", "fortress falls, fortress has fallen").implying(&["fallen"]),
        ])
        .kinds(&[
            ("bastion, curtain, rampart", "wall", ""),
            ("ravelin, demi-lune, outwork, hornwork, lunette", "wall", "ravelin"),
            ("cannon", "gun", ""),
            ("besieger", "side", "besieger"),
            ("defender", "side", "defender"),
            ("battalion", "regiment", ""),
            ("sapper group", "sappers", ""),
        ])
        .words(&[
            ("outwork", "ravelin"),
            ("attacker, attacking, besieging", "besieger"),
("defending, besieged", "defender"),
            ("distance", "range"),
            ("in open", "exposed"),
            ("cannon", "guns"),
            ("rejected", "refused"),
            ("lifted", "raised"),
        ])
        .word_of("gain", "reinforcements", "men")
        .prepositions(&[
            ("at", "range"),
            ("with", "guns"),
            ("of", "men"),
            ("as", "role"),
            ("under", "wall"),
            ("under", "work"),
        ])
}
