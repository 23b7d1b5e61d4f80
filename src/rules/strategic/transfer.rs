//! Moving units between two armies, or between an army and a garrison.

use super::force::Force;
use super::unit::UnitType;
use super::{Army, Battle, Service, Town, Unit, map, siege};
use crate::engine::prelude::*;
use crate::model::{Name, Thing};

arguments! {
    struct Transfer {
        /// an army that takes the place of whichever of the last two is left out
        army: Option<Id> [Army],
        /// brigades of infantry
        infantry: Option<u32> => rare(),
        /// brigades of light infantry
        light: Option<u32> => rare(),
        /// brigades of cavalry
        cavalry: Option<u32> => rare(),
        /// brigades of engineers
        engineers: Option<u32> => rare(),
        /// regiments of light infantry
        light_regiments: Option<u32> => rare(),
        /// regiments of cavalry
        cavalry_regiments: Option<u32> => rare(),
        /// the army or town that they leave
        from: Option<Id> [Army | Town] => called("army").object().after("from"),
        /// the army or town that they join
        to: Option<Id> [Army | Town] => called("army").object().after("to").marked_by(&["into"]),
    }
}
results! { struct Transferred { units: u32, men: u32 } }

pub fn command() -> Command {
    Command::new("transfer", "move units to another army", transfer)
        .about(
            "Moves the last fresh units of each type between two armies, or between an army and a \
            town's garrison. Both must be in one place, and of one side.",
        )
        .examples(&[
            "add town Lille side French",
            "add army Villars side French infantry 6 place Lille",
            "transfer 2 infantry from Villars to Lille",
        ])
        .has_odds(false)
}

impl Transfer {
    fn ends(&self) -> Result<[Id; 2]> {
        match (self.army, self.from, self.to) {
            (None, Some(from), Some(to))
            | (Some(from), None, Some(to))
            | (Some(to), Some(from), None) => {
                if from == to {
                    return Err(error!("they would stay where they are").hint("name two"));
                }
                Ok([from, to])
            }
            (Some(army), Some(from), Some(to)) if army == from || army == to => {
                Self { army: None, ..*self }.ends()
            }
            _ => {
                Err(error!("from whom, and to whom?").hint("say `transfer 2 infantry from A to B`"))
            }
        }
    }

    fn wanted(&self) -> [(UnitType, Option<u32>); 6] {
        [
            (UnitType::Infantry, self.infantry),
            (UnitType::Light, self.light),
            (UnitType::Cavalry, self.cavalry),
            (UnitType::Engineers, self.engineers),
            (UnitType::LightRegiment, self.light_regiments),
            (UnitType::CavalryRegiment, self.cavalry_regiments),
        ]
    }
}

fn transfer(play: &mut Play, args: Transfer) -> Result<Transferred> {
    let [from, to] = args.ends()?;
    let (giver, taker) = (Force::of(from, &play.game)?, Force::of(to, &play.game)?);
    let leaving = giver.spare(args.wanted(), &[])?;
    if leaving.is_empty() {
        return Err(error!("transfer what?").hint("say how many of each type, like `2 infantry`"));
    }
    check(play, &giver, &taker, leaving.len())?;
    let mut moved = giver.clone();
    moved.members.retain(|member| leaving.contains(&member.id));
    for &unit in &leaving {
        hand_over(unit, &giver, &taker, &mut play.game);
    }
    let (giver, taker) = (Force::of(from, &play.game)?, Force::of(to, &play.game)?);
    play.acts(giver.side);
    lead!(play, "{} transfers {} to {}.", giver, moved.describe(), taker);
    let whose = |force: &Force| match play.game.get::<Town>(force.id) {
        Some(town) => phrase!("The garrison of {}", town),
        None => Phrase::of(force),
    };
    say!(
        play,
        "{} now has {}. {} has {}.",
        whose(&giver),
        giver.describe(),
        whose(&taker),
        taker.describe()
    );
    if giver.fresh_of_type(UnitType::Infantry) == 0 {
        siege::lift_all(play, from, "has no infantry left")?;
    }
    Ok(Transferred { units: leaving.len() as u32, men: moved.men() })
}

fn check(play: &mut Play, giver: &Force, taker: &Force, leaving: usize) -> Result<()> {
    let ends = [giver, taker];
    let [armies, towns] = [true, false].map(|is_an_army| {
        Vec::from_iter(
            ends.iter().filter(|end| play.game.get::<Army>(end.id).is_some() == is_an_army),
        )
    });
    let is_fighting = |end: &&&Force| Battle::is_fought_by(end.id, &play.game);
    if armies.is_empty() {
        return Err(error!("{} and {} are both towns", giver.name, taker.name)
            .hint("an army must take them there"));
    } else if let Some(end) = ends.iter().find(is_fighting) {
        return Err(error!("{} is in a battle", end.name).hint("`break-off` ends it"));
    } else if giver.side != taker.side {
        play.refuse(error!("{} and {} are not of one side", giver.name, taker.name))?;
    }
    map::check_together(play, giver.id, taker.id)?;
    let army = play.game.get::<Army>(armies[0].id);
    let town = towns.first().and_then(|town| play.game.get::<Town>(town.id));
    if let Some((army, town)) =
        army.zip(town).filter(|(army, town)| army.outside && town.besieged.is_some())
    {
        play.refuse(error!("{} is outside the siege lines of {}", army.name, town.name))?;
    }
    if play.game.get::<Army>(giver.id).is_some() && leaving == giver.members.len() {
        let refusal = error!("that would leave {} with nothing", giver.name);
        play.refuse(refusal.hint("`merge` joins a whole army to another"))?;
    }
    Ok(())
}

/// A unit that was named for its army is named afresh, or a garrison would tell of a hidden army.
fn hand_over(unit: Id, giver: &Force, taker: &Force, game: &mut Game) {
    let r#type = game.get::<Unit>(unit).map(|unit| unit.r#type);
    let is_named_for_it = |unit: &Thing| unit.name.as_str().ends_with(&format!("-{}", giver.name));
    let stem = r#type.filter(|_| game.thing(unit).is_some_and(is_named_for_it)).map(UnitType::stem);
    let name = stem.and_then(|stem| {
        let mut names = (1..).map(|number| format!("{stem}{number}-{}", taker.name));
        names.find(|name| game.answering_to(name).is_none())
    });
    game.update(unit, |unit: &mut Unit| unit.army = Some(taker.id));
    game.update(unit, |regiment: &mut Service| regiment.army = Some(taker.id));
    game.update_thing(unit, |unit| {
        unit.side = taker.side;
        unit.name = name.map_or_else(|| unit.name.clone(), Name::from);
    });
    match [giver, taker].map(|force| game.readers(force.id).is_everyone()) {
        [_, false] => game.conceal(unit),
        [false, true] => game.reveal_alone(unit),
        [true, true] => {}
    }
}
