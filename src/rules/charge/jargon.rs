//! What this game's players say.

use crate::engine::jargon::{Jargon, Voice, means};

pub fn jargon() -> Jargon {
    Jargon::default()
        .verbs([
            means("action", "sortie, sally, call sortie, call for sortie, make sortie, launch sortie")
                .implying(&["sortie"]),
            means("action", "call action, call for action, call assault, launch assault"),
            means(
                "action",
                "end action, end sortie, stop action, stop sortie, sortie is over, action is over, sortie over, action over",
            )
            .implying(&["end"]),
            means("small-arms", "musketry, small arms done, musketry done, fire small arms"),
            means("spike", "engineer spikes").implying(&["engineer"]).voice(Voice::Command),
            means("spike", "gunner spikes").implying(&["gunner"]).voice(Voice::Command),
            means("survive", "save, make one's save").voice(Voice::Sentence),
            means("ladder", "raise ladder, put up ladder, climb ladder"),
            means("escalade", "go up ladders"),
            means("dig", "work on, take over, take over work on"),
            means("repair", "remount, mend"),
            means("survive", "saving throw, make saving throw, take saving throw, make one's saving throw, take one's saving throw"),
            means("halt", "halt work on, stop work on").voice(Voice::Command),
            means("countermine", "counter-mine"),
            means("next", "end turn, end of turn").voice(Voice::Command),
            means("next", "advance, wait, skip").only_with("turn, turns").voice(Voice::Command),
            means("lose", "take, suffer")
                .only_with("casualties, casualty, losses")
                .voice(Voice::Sentence),
        ])
        .words(&[("figures", "men"), ("infantry", "troops"), ("sapper", "engineer")])
        .word_of("lose", "casualties, losses", "men")
        .units(&[("inch, in, inches out", "range"), ("turn, turn long, turns long", "length"), ("point", "damage")])
        .prepositions(&[("within", "range")])
}
