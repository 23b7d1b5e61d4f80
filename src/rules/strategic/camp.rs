//! An army that stays where it is: in trenches, or in camp for the winter.

use super::{Army, Town};
use crate::engine::prelude::*;

arguments! {
    struct Stay {
        /// the army that stays
        army: Tracked<Army>,
        /// the town where it must be already
        town: Option<Tracked<Town>> => after("at").marked_by(&["in", "near", "outside"]).bystander(),
    }
}

pub fn commands() -> [Command; 3] {
    [
        Command::new("entrench", "dig an army in", entrench)
            .about(
                "The army halts and digs in where it stands, which pins it for the rest of the \
                season. `set ARMY entrenched no` has it leave its trenches.",
            )
            .examples(&["add army Villars infantry 8", "entrench Villars"])
            .has_odds(false),
        Command::new("encamp", "put an army into camp", encamp)
            .about(
                "The army halts and goes into camp where it stands. It is then in supply through \
                the winter, but cannot march or attack until `decamp`.",
            )
            .examples(&["add army Villars infantry 8", "encamp Villars"])
            .has_odds(false),
        Command::new("decamp", "bring an army out of camp", decamp)
            .about("The army leaves its camp, and can march and attack again.")
            .examples(&["add army Villars infantry 8", "encamp Villars", "decamp Villars"])
            .has_odds(false),
    ]
}

fn entrench(play: &mut Play, stay: Stay) -> Result<()> {
    let mut army = in_place(stay, &play.game)?;
    if army.entrenched {
        return Err(error!("{} is entrenched already", army.name).hint("`show` says how it stands"));
    }
    army.dig_in(&play.game);
    play.game.put(&army);
    play.acts(army.side);
    lead!(play, "{} entrenches, and is pinned until the next season.", army);
    Ok(())
}

fn encamp(play: &mut Play, stay: Stay) -> Result<()> {
    let mut army = in_place(stay, &play.game)?;
    if army.encamped {
        return Err(error!("{} is encamped already", army.name).hint("`show` says how it stands"));
    }
    army.encamped = true;
    army.halt();
    play.game.put(&army);
    play.acts(army.side);
    lead!(play, "{} goes into camp.", army);
    Ok(())
}

fn decamp(play: &mut Play, stay: Stay) -> Result<()> {
    let mut army = in_place(stay, &play.game)?;
    if !army.encamped {
        return Err(error!("{} is not in camp", army.name).hint("`show` says how it stands"));
    }
    army.encamped = false;
    play.game.put(&army);
    play.acts(army.side);
    lead!(play, "{} leaves its camp.", army);
    Ok(())
}

/// None of these moves an army, so a town that is named must be its own.
fn in_place(Stay { army, town }: Stay, game: &Game) -> Result<Tracked<Army>> {
    match town.filter(|town| army.town(game).is_none_or(|own| own.id != town.id)) {
        Some(town) => Err(error!("{} is not at {}", army.name, town.name).hint(format!(
            "`march {} to {}` first",
            army.name.typed(),
            town.name.typed()
        ))),
        None => Ok(army),
    }
}
