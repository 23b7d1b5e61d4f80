//! What every kind of shot has: its guns, its range, and the light.

use super::clock::Clock;
use super::{GunType, Mounting, ONE_SHOT, Ordnance, Table};
use crate::dice::Need;
use crate::engine::prelude::*;
use crate::rules::siege::{Battery, Condition, Firer, Gun, Sap, Stage, Work};

choice! {
    pub enum Light: "light" { Night = "night", Day = "day" }
}

pub struct Shot {
    pub firer: Firer,
    pub target: Option<Id>,
    pub range: Decimal,
    /// The range, if the line gave it.
    given_range: Option<Decimal>,
    /// What a die needs, if it is night.
    dark: Option<Need>,
}

impl Shot {
    pub fn aim(
        play: &mut Play,
        firer: Firer,
        target: Option<Id>,
        given_range: Option<Decimal>,
        light: Option<Light>,
    ) -> Result<Self> {
        let night = &play.game.table::<Table>()?.night;
        let range = given_range.or_else(|| firer.range(target, &play.game));
        // The fortress is as far from a siege gun as that is from the fortress.
        let range = range.or_else(|| match play.game.get::<Gun>(target) {
            Some(gun) => gun.standing(&play.game),
            None if let Some(sap) = play.game.get::<Sap>(target) => sap.range,
            None => play.game.get::<Battery>(target)?.range,
        });
        let range = range.ok_or_else(|| Error::missing("range"))?;
        why!(play, "The range is {}.", count(range, "polygon"));
        let is_elsewhere = |gun: &Tracked<Gun>| {
            let own = gun.ranges.get(&target.unwrap_or(Id::NONE)).copied();
            own.or(gun.standing(&play.game)).is_some_and(|own| own != range)
        };
        if given_range.is_none() && firer.named.len() > 1 && firer.guns.iter().any(is_elsewhere) {
            let refusal = error!("those guns are not all at range {range}");
            play.refuse(refusal.hint("give each range a line of its own"))?;
        }
        let shot = Self { firer, target, range, given_range, dark: darkness(play, light)? };
        if shot.dark.is_some() {
            shot.check_reach(play, "at night a gun", night.range)?;
        }
        Ok(shot)
    }

    pub fn check_reach(&self, play: &mut Play, what: &str, most: Decimal) -> Result<()> {
        if self.range > most {
            play.refuse(error!("{what} reaches {most}, and the range is {}", self.range))?;
        }
        Ok(())
    }

    /// The first die of a shot. Confirming dice are the same by night as by day.
    pub fn need(&self, by_day: impl Into<Need>) -> Need {
        self.dark.unwrap_or(by_day.into())
    }

    /// ", range 4". The side fired on reads the attempt, so a secret shot leaves this out.
    pub fn told_range(&self, play: &Play) -> Option<String> {
        (!play.is_secret()).then(|| format!(", range {}", self.range))
    }

    pub fn fired(self, play: &mut Play) {
        self.firer.has_fired(play, self.target, self.given_range);
    }
}

/// What a die needs, if it is night: by the line's word, or else by the clock.
pub fn darkness(play: &mut Play, light: Option<Light>) -> Result<Option<Need>> {
    let need = play.game.table::<Table>()?.night.hit.0;
    let is_night = light.map_or(play.game.single::<Clock>().night, |light| light == Light::Night);
    if is_night {
        why!(play, "It is night, when only {need} counts.");
    }
    Ok(is_night.then_some(need))
}

/// The guns that fire, none of which may be a siege gun on the move or in an unfinished battery.
pub fn ready_guns(play: &mut Play, named: &[Id], wanted: Option<u32>) -> Result<Firer> {
    let firer = Firer::gather(play, named, wanted)?;
    for gun in firer.tracked() {
        play.assumes(ONE_SHOT);
        if gun.moved && is_siege_gun(gun, &play.game)? {
            let name = &gun.name;
            play.refuse_repeat(error!(
                "a siege gun fires or moves, not both, and {name} has moved"
            ))?;
        } else if gun.battery.and_then(|it| Work::stage(it, &play.game)) == Some(Stage::Begun) {
            play.refuse_repeat(error!("the battery of {} is not finished", gun.name))?;
        }
    }
    Ok(firer)
}

fn is_siege_gun(gun: &Tracked<Gun>, game: &Game) -> Result<bool> {
    Ok(game.table::<Table>()?.type_of(&game.also::<Ordnance, _>(gun)) == Some(GunType::Siege))
}

arguments! {
    struct Move {
        /// the gun that has moved
        gun: Tracked<Gun>,
        /// the battery that it goes into
        battery: Option<Id> [Battery] => bystander().marked_by(&["to", "into"]),
        /// its new distance from the wall, in polygons
        range: Option<Decimal> => measure().marked_by(&["to"]),
    }
}

pub fn move_command() -> Command {
    Command::new("move", "a gun moves", move_gun)
        .about(
            "Notes that a gun has moved: it forgets its ranges and its last target, and a siege \
            gun cannot fire this move. It goes into a battery, or to a new `range`.",
        )
        .examples(&["add siege g1", "move g1 range 3"])
}

fn move_gun(play: &mut Play, Move { mut gun, battery, range }: Move) -> Result<()> {
    let traverse = &play.game.table::<Table>()?.traverse;
    let is_siege = is_siege_gun(&gun, &play.game)?;
    if gun.condition != Condition::Ready {
        play.refuse(error!("{} is {}", gun.name, gun.condition))?;
    } else if is_siege && gun.fired {
        play.refuse(error!("a siege gun fires or moves, not both, and {} has fired", gun.name))?;
    }
    (gun.moved, gun.last_target, gun.battery, gun.range) = (true, None, battery, range);
    gun.ranges.clear();
    play.game.put(&gun);

    let slowly = is_siege.then_some(" at infantry speed, and cannot fire this move");
    lead!(play, "{} moves{}.", gun, slowly);
    let degrees = match play.game.also::<Ordnance, _>(&gun).mounting {
        Some(Mounting::Barbette) => traverse.barbette,
        _ => traverse.embrasure,
    };
    say!(play, "It may traverse {degrees}° a move.");
    play.outcome.weight = Weight::Clerical;
    Ok(())
}
