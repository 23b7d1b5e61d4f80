//! Breaching a wall by a mine.

use super::table::{D6, MineDice};
use super::{SET, Table, breach};
use crate::dice::Need;
use crate::engine::prelude::*;
use crate::rules::common::Regiment;
use crate::rules::siege::{Mine, MineState, Wall};

choice! {
    pub enum Blast: "outcome" { Breach = "breach", Discovered = "discovered" }
}

arguments! {
    struct Explode {
        /// the mine that is fired
        mine: Option<Tracked<Mine>>,
        /// the wall above it
        wall: Option<Tracked<Wall>> => target().marked_by(&["under", "beneath"]).otherwise("what it was dug under"),
        /// a unit that stands there
        regiment: Option<Tracked<Regiment>> => target().marked_by(&["under", "beneath"]),
    }
}
results! { struct Exploded { outcome: Blast } }

pub fn command() -> Command {
    Command::new("explode", "fire a mine", explode)
        .done_by(&[])
        .about(
            "{mine.dice}d6 for a finished mine. {mine.breach} makes a breach (by the ruling \
            mine-dice: {rulings.mine-dice}), which costs a unit standing there {mine.figures} \
            figure and sends it back disordered. Otherwise the mine is discovered. Either way it \
            is no longer secret.",
        )
        .examples(&["explode = 1 6"])
}

fn explode(play: &mut Play, args: Explode) -> Result<Exploded> {
    let Table { mine: rule, rulings, .. } = play.game.table()?;
    let mut mine = Mine::to_fire(play, args.mine, args.wall.as_ref().map(|wall| wall.id))?;
    play.rests_on(SET, "mine-dice");
    let (dice, breaches) = (rule.dice.into(), |score| rule.breach.0.contains(score));
    let works = match rulings.mine_dice {
        MineDice::Either => play.hits("mine", dice, Need::when(D6, breaches))? > 0,
        MineDice::Total => breaches(play.sum("mine", dice, D6)?),
    };
    mine.state = if works { MineState::Exploded } else { MineState::Discovered };
    play.game.put(&mine);
    attempt!(play, "The engineers fire {}.", mine);
    if !works {
        lead!(play, "DISCOVERED. The mine does no harm.");
        return Ok(Exploded { outcome: Blast::Discovered });
    }

    let wall = args.wall.or_else(|| play.game.get(mine.wall));
    let wall = wall.unwrap_or_else(|| Tracked::stand_in("the wall"));
    lead!(play, "BREACH in {}.", wall);
    let mut unit = args.regiment.unwrap_or_else(|| Tracked::stand_in("Any unit standing there"));
    let lost = unit.men.unwrap_or(u32::MAX).min(rule.figures.into());
    unit.men = unit.men.map(|men| men - lost);
    play.game.put(&unit);
    say!(play, "{} loses {} and falls back disordered.", unit, count(lost, "figure"));
    breach::open(play, wall.id)?;
    play.outcome.weight = Weight::Major;
    Ok(Exploded { outcome: Blast::Breach })
}
