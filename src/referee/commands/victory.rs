//! Saying who has won.

use super::prelude::*;
use crate::engine::kinds::Side;

pub fn commands() -> Commands {
    vec![
        Command::new("victory", "record who has won", victory)
            .about(
                "Records who has won, in any game, and ends the chronicle's account of the \
                battle. A siege on the table is ended first, by `end-siege` or `terms`, and a \
                campaign's battle on the table by `end-battle`.",
            )
            .examples(&["add side British", "victory British"])
            .yielding_to_books()
            .without_steps()
            .into(),
    ]
}

arguments! {
    struct Victory {
        /// the side that has won
        side: Tracked<Side> => marked_by(&["for", "to"]),
    }
}

fn victory(play: &mut Play, Victory { side }: Victory) -> Result<()> {
    let won = play.record_victory(&side)?;
    lead!(play, "{}", won);
    Ok(())
}
