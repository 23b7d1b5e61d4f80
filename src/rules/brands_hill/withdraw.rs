//! Leaving the battle.

use itertools::Itertools;

use super::{Sheet, WITHDRAWAL, check_on_the_field};
use crate::engine::prelude::*;

arguments! {
    struct Withdraw {
        /// the regiments that leave the battle
        regiment: Vec<Tracked<Sheet>> => required(),
    }
}
results! { struct Withdrawn { regiments: usize } }

pub fn command() -> Command {
    Command::new("withdraw", "regiments leave the battle", withdraw)
        .about(
            "A regiment leaves the battle with the levels that it has, which count as survivors \
            at `end-battle`. It owes nothing more, and neither fires nor is fired on. \
            `set NAME withdrawn no` brings it back.",
        )
        .has_odds(false)
        .examples(&["add regiment 50th", "withdraw 50th", "set 50th withdrawn no"])
}

fn withdraw(play: &mut Play, Withdraw { regiment: named }: Withdraw) -> Result<Withdrawn> {
    let mut regiments = named.into_iter().unique_by(|regiment| regiment.id).collect_vec();
    for regiment in &mut regiments {
        check_on_the_field(play, regiment)?;
        if regiment.casualties > 0 {
            say!(play, "Clear {} from {}.", count(regiment.casualties, "figure"), regiment);
        }
        regiment.withdraw();
        play.game.put(regiment);
    }
    play.assumes(WITHDRAWAL);
    let withdraws = if regiments.len() == 1 { "WITHDRAWS" } else { "WITHDRAW" };
    lead!(play, "{} {withdraws} from the battle.", Phrase::list(&regiments, "and"));
    play.outcome.weight = Weight::Major;
    Ok(Withdrawn { regiments: regiments.len() })
}
