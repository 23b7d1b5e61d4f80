//! A charge: the response of the regiment that is charged, and then the melee.

use super::melee::{self, Fighter, Melee, Winner};
use super::response::{Response, Row, orders, respond};
use super::{COUNTERCHARGE, volley};
use crate::engine::prelude::*;

choice! {
    enum Victor: "winner" { Attacker = "attacker", Defender = "defender", Neither = "neither" }
}
results! { struct Charged { response: Response, winner: Victor } }

pub fn command() -> Command {
    Command::new("charge-home", "a charge, its response and the melee", charge)
        .about(
            "The regiment that is charged throws on the response chart first. `fire` is one last \
            volley, and unless it retreats there is a `melee`. This is what `50th charges \
            Prescott` means. If it has responded already, use `melee`.",
        )
        .one_against_one(melee::ONE_MELEE)
        .examples(&[
            "add regiment 50th",
            "add regiment Prescott",
            "charge-home 50th Prescott hill = 80 1 hit 2 hits 8 1",
        ])
}

fn charge(play: &mut Play, args: Melee) -> Result<Charged> {
    let [mut attacker, mut defender] = melee::fighters(play, args)?;
    // Even the odds need the figures of the last volley, since they tell in the melee.
    let response = play.apart(|play| receive(play, &mut attacker, &mut defender, "fires"))?;
    if response == Response::Retreat {
        lead!(play, "{} RETREATS, and there is no melee.", defender.regiment.loud());
        return Ok(Charged { response, winner: Victor::Neither });
    }
    let (winner, regiment) = match melee::fight(play, &mut attacker, &mut defender)?.winner {
        Winner::Attacker => (Victor::Attacker, attacker.regiment),
        Winner::Defender => (Victor::Defender, defender.regiment),
    };
    lead!(play, "{} WINS THE MELEE.", regiment.loud());
    Ok(Charged { response, winner })
}

/// What a regiment does as a charge comes at it. `fires` is the word for any volley.
pub fn receive(
    play: &mut Play,
    charger: &mut Fighter,
    charged: &mut Fighter,
    fires: &str,
) -> Result<Response> {
    let (enemy, regiment) = (&mut charger.regiment, &mut charged.regiment);
    let row = Row::for_charge(regiment.arm(&play.game), enemy.arm(&play.game));
    let response = respond(play, regiment, row)?;
    match response {
        Response::Retreat => {
            let orders = orders(play, regiment, response)?;
            say!(play, "{}", orders);
        }
        Response::Fire | Response::Advance => {
            volley::fire_in_chain(play, regiment, enemy, None, fires)?;
        }
        Response::Hold => say!(play, "{} stands to receive it.", regiment.capital()),
        Response::Charge => {
            play.assumes(COUNTERCHARGE);
            say!(play, "{} charges to meet it.", regiment.capital());
            charged.hill = false;
        }
    }
    Ok(response)
}
