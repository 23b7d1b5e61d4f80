//! The referee's own words, for the journal or for one side.

use super::prelude::*;
use crate::engine::kinds::Side;

pub fn commands() -> Commands {
    vec![
        Command::new("note", "write in the journal", note)
            .about(
                "Writes in the journal, exactly as typed. `secret note` is for the referee alone.",
            )
            .examples(&["note Rain all day; the trenches are flooded"])
            .verbatim()
            .into(),
        Command::new("tell", "a secret note for some sides", tell)
            .about("A secret note for a side, a list of them or `all`, which appears in `export FILE for SIDE`. Once the campaign has sides, it adds no more.")
            .examples(&["tell french A deserter says that the cistern is dry"])
            .verbatim()
            .confidential()
            .into(),
    ]
}

arguments! {
    struct Note {
        /// what is written
        text: String => text(),
    }
    struct Letter {
        /// the sides that are told, or `all`
        side: Vec<NameOrNew> [Side] => required().object(),
        /// what they are told
        text: String => text_after(&["side"]),
    }
}

fn note(play: &mut Play, Note { text }: Note) -> Result<()> {
    play.free_text(&text);
    attempt!(play, "{text}");
    play.outcome.weight = Weight::Note;
    Ok(())
}

fn tell(play: &mut Play, Letter { side, text }: Letter) -> Result<()> {
    let mut sides = Vec::new();
    for side in side {
        sides.push(match side {
            NameOrNew::Tracked(side) => side,
            NameOrNew::New(name) if play.game.all::<Side>().next().is_none() => {
                play.game.add(Side::KIND, &name)?
            }
            NameOrNew::New(name) => {
                return Err(error!("no side called {name}")
                    .hint("`show sides` lists them, and `add side NAME` adds one"));
            }
        });
    }
    let told = Phrase::list(sides.iter().map(|&side| play.game.thing(side)), "and");
    play.keep_for(sides);
    play.free_text(&text);
    attempt!(play, "For {}: {text}", told);
    lead!(play, "Noted, for {} alone.", told);
    play.outcome.weight = Weight::Note;
    Ok(())
}
