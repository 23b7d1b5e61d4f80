//! Guns that let their turn go by.

use super::{Battery, Gun};
use crate::engine::prelude::*;
use crate::rules::common::Side;

pub const HELD_FIRE: &str = "A gun may hold its fire until the next turn or move. That is no shot, \
    and the gun keeps its ranges and its last target.";

arguments! {
    struct HoldFire {
        /// the guns, batteries or sides that do not fire
        firer: Vec<Id> [Gun | Battery | Side] => required(),
    }
}
results! { struct Held { guns: usize } }

pub fn hold_fire_command() -> Command {
    Command::new("hold-fire", "guns do not fire this time", hold_fire)
        .about(
            "These guns do not fire this turn or move, and `due` stops listing them. Of a battery \
            or a side, it is those that have yet to fire. It is no shot, and lapses at `next`.",
        )
        .has_odds(false)
        .examples(&["add gun g1", "hold-fire g1"])
}

fn hold_fire(play: &mut Play, HoldFire { firer }: HoldFire) -> Result<Held> {
    let guns = guns_yet_to_fire(&firer, play)?;
    for gun in &guns {
        play.game.update(gun.id, |gun: &mut Gun| gun.held = true);
    }
    play.assumes(HELD_FIRE);
    let holds = if guns.len() == 1 { "holds its" } else { "hold their" };
    lead!(play, "{} {holds} fire.", Phrase::list(&guns, "and"));
    Ok(Held { guns: guns.len() })
}

/// Each gun, battery or side that is named must have one.
fn guns_yet_to_fire(named: &[Id], play: &mut Play) -> Result<Vec<Tracked<Gun>>> {
    let guns = play
        .members::<Gun>(|gun| gun.is_yet_to_fire() && named.iter().any(|&id| gun.answers_to(id)));
    for thing in named.iter().filter_map(|&id| play.game.thing(id)) {
        if !guns.iter().any(|gun| gun.answers_to(thing.id)) {
            return Err(error!("{} has no fire to hold", thing.name)
                .hint("`due` lists the guns that are yet to fire"));
        }
    }
    Ok(guns)
}
