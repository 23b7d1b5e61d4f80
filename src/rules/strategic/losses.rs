//! Losses that the referee has decided: so many units shattered, or so many men.

use super::force::Force;
use super::unit::{self, Condition, Unit, UnitType};
use super::{Army, Table, Town, siege};
use crate::engine::prelude::*;

pub const ODD_MEN: &str = "Men given to an army, or taken from it, are whole brigades of infantry \
    as far as may be. One unit is left under strength, and fights at its full value.";

arguments! {
    struct Shatter {
        /// the army or garrison whose brigades they are
        army: Id [Army | Town] => object().marked_by(&["of", "in"]),
        /// how many
        brigades: Option<u32> => otherwise("1"),
        /// which sort of unit
        r#type: Option<UnitType> => otherwise("spread down the list"),
    }
}
results! { struct Shattered { shattered: u32 } }

pub fn command() -> Command {
    Command::new("shatter", "shatter so many brigades", shatter)
        .about(
            "Shatters one fresh brigade or more, for any cause that the referee decides. Without \
            a type they are spread down the list.",
        )
        .examples(&["add army Gates infantry 8", "shatter Gates 3"])
        .has_odds(false)
}

fn shatter(play: &mut Play, Shatter { army, brigades, r#type }: Shatter) -> Result<Shattered> {
    let (mut force, wanted) = (Force::of(army, &play.game)?, brigades.unwrap_or(1));
    let fresh = r#type.map_or(force.fresh_brigades(), |it| force.fresh_of_type(it));
    if wanted > fresh || wanted == 0 {
        return Err(error!("{} has {fresh} of those fresh", force.name)
            .hint(format!("`show {}` lists its units", force.name.typed())));
    }
    match r#type {
        Some(r#type) => {
            let of_type =
                force.members.iter_mut().filter(|it| it.is_fresh() && it.r#type == r#type);
            of_type.take(wanted as usize).for_each(|member| member.hit());
        }
        None => force.wear_down(wanted),
    }
    force.save(&mut play.game);
    lead!(play, "{wanted} SHATTERED. {} has {}.", force, force.describe());
    if force.fresh_brigades() == 0 {
        siege::lift_all(play, army, "has no brigade left")?;
    }
    Ok(Shattered { shattered: wanted })
}

/// Raises, thins or disbands units until an army has so many fresh men.
pub fn set_men(play: &mut Play, army: Id, wanted: u32) -> Result<()> {
    let table = play.game.table::<Table>()?;
    let force = Force::of(army, &play.game)?;
    if wanted == force.men() {
        return Ok(());
    }
    play.assumes(ODD_MEN);
    let brigade = table.units[&UnitType::Infantry].men.max(1);
    let raised = wanted.saturating_sub(force.men()).div_ceil(brigade);
    let infantry = force.of_type(UnitType::Infantry).saturating_add(raised);
    unit::set_number(&mut play.game, army, UnitType::Infantry, infantry)?;

    let mut spare = Force::of(army, &play.game)?.men().saturating_sub(wanted);
    let mut units = Vec::from_iter(play.game.owned_by::<Unit>(army));
    units.retain(|unit| unit.state == Condition::Fresh);
    units.sort_by_key(|unit| unit.r#type == UnitType::Infantry);
    while let Some(mut unit) = units.pop().filter(|_| spare > 0) {
        let men = unit.men_in(table);
        if men <= spare {
            play.game.remove(unit.id);
        } else {
            unit.men = Some(men - spare);
            play.game.put(&unit);
        }
        spare = spare.saturating_sub(men);
    }
    Ok(())
}
