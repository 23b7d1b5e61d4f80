//! How many brigades move, and how many react.

use itertools::Itertools;

use super::sheet::has_withdrawn;
use super::{SET, Table, bound};
use crate::base::text::fold;
use crate::engine::prelude::*;
use crate::rules::common::{Regiment, Side};

arguments! {
    struct Brigades {
        /// how many there are
        brigades: Option<u32> => otherwise("those of the side"),
        /// whose they are
        side: Option<Id> [Side] => marked_by(&["for"]).otherwise("for `activate`, the side whose half it is"),
    }
}
results! { struct Acting { brigades: u32 } }

pub fn activate_command() -> Command {
    Command::new("activate", "how many brigades move", activate)
        .about(
            "How many brigades move: d100 for how many are left out \
            ({rulings.activation-bands}), but one always moves. With no number it counts the \
            brigades of the side named, or of the side whose half it is.",
        )
        .examples(&["activate 5 brigades = 45"])
}

fn activate(play: &mut Play, args: Brigades) -> Result<Acting> {
    let side = args.side.or_else(|| Some(bound::moving_side(&play.game)?.id));
    how_many(play, args.brigades.or_else(|| brigades_of(side, &play.game)), side, "move")
}

/// Those that are still on the field, if any are tracked.
fn brigades_of(side: Option<Id>, game: &Game) -> Option<u32> {
    let can_move = |id| !game.is_out(id) && !has_withdrawn(id, game);
    let standing = game.all::<Regiment>().filter(|own| own.side == side && can_move(own.id));
    let tracked = standing.filter_map(|own| own.brigade.as_deref().map(fold)).unique().count();
    (tracked > 0).then_some(tracked as u32)
}

pub fn react_command() -> Command {
    Command::new("react", "how many brigades react", react)
        .about(
            "How many of the brigades that have been triggered go to the response chart: the \
            same throw as `activate`. Given only a side, it takes all of its brigades to have \
            been triggered.",
        )
        .examples(&["react 5 brigades = 68"])
}

fn react(play: &mut Play, args: Brigades) -> Result<Acting> {
    let counted = || brigades_of(Some(args.side?), &play.game);
    how_many(play, args.brigades.or_else(counted), args.side, "react")
}

fn how_many(
    play: &mut Play,
    brigades: Option<u32>,
    side: Option<Id>,
    verb: &str,
) -> Result<Acting> {
    let brigades = brigades.ok_or_else(|| Error::missing("brigades"))?;
    if brigades == 0 {
        return Err(error!("there must be a brigade to {verb}").hint("say 1 or more"));
    }
    let tracked = brigades_of(side, &play.game).filter(|_| side.is_some());
    if let Some(tracked) = tracked.filter(|&tracked| brigades > tracked) {
        let refusal = error!("that side has only {}", count(tracked, "brigade"));
        play.refuse(refusal.hint("a throw goes after ="))?;
    }
    let bands = &play.game.table::<Table>()?.rulings.activation_bands;
    play.rests_on(SET, "activation-bands");
    play.acts(side);
    play.thrown_by(side);
    let acting = brigades.saturating_sub(play.band("brigades left out", bands, 0)?.into()).max(1);

    attempt!(
        play,
        "A throw for {}.",
        play.game.thing(side).map_or("the brigades".into(), Phrase::of)
    );
    let some = if acting == brigades { "ALL".into() } else { acting.to_string() };
    lead!(play, "{some} of {} may {verb}.", count(brigades, "brigade"));
    Ok(Acting { brigades: acting })
}
