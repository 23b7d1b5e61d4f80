//! What this game's players say.

use crate::engine::jargon::{Jargon, Voice, means};

pub fn jargon() -> Jargon {
    Jargon::default()
        .verbs([
            means("action", "sortie, sally, call sortie, make sortie, launch sortie")
                .implying(&["sortie"]),
            means("action", "call action, call for action"),
            means("action", "end action, end sortie").implying(&["end"]),
            means("small-arms", "musketry"),
            means("ladder", "raise ladder, put up ladder, climb ladder"),
            means("repair", "remount, mend"),
            means("survive", "saving throw"),
            means("countermine", "counter-mine"),
            means("next", "end turn").voice(Voice::Command),
            means("lose", "take, suffer")
                .only_with("casualties, casualty, losses")
                .voice(Voice::Sentence),
        ])
        .words(&[("figures", "men"), ("infantry", "troops"), ("sapper", "engineer")])
        .word_of("lose", "casualties, losses", "men")
        .units(&[("inch, in", "range"), ("turn", "length"), ("point", "damage")])
        .prepositions(&[("within", "range")])
}
