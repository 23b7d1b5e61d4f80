//! What every kind of shot has: its guns, its range, and the light.

use itertools::Itertools;

use super::clock::Clock;
use super::{GunType, LOST_BATTERY, Mounting, ONE_SHOT, Ordnance, Table, storm};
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
        let game = &play.game;
        // The fortress is as far from a siege gun as that is from the fortress.
        let of_target = match game.get::<Gun>(target) {
            Some(gun) => gun.standing(game),
            None if let Some(sap) = game.get::<Sap>(target) => sap.range,
            None => game.get::<Battery>(target).and_then(|battery| battery.range),
        };
        let ranges = firer
            .ranges(|gun| given_range.or_else(|| firer.range(gun, target, game)).or(of_target))?;
        let range = ranges.iter().copied().all_equal_value().map_err(|_| {
            error!("those guns are at ranges {}", list(ranges.iter().unique(), "and"))
                .hint("give each range a line of its own")
        })?;
        why!(play, "The range is {}.", count(range, "polygon"));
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

    /// Each tracked gun must reach, as far as its type is known.
    pub fn check_guns_reach(&self, play: &mut Play) -> Result<()> {
        let table = play.game.table::<Table>()?;
        for gun in self.firer.tracked() {
            if let Some(r#type) = table.type_of(&play.game.also::<Ordnance, _>(gun)) {
                self.check_reach(play, gun.name.as_str(), table.guns[&r#type].most)?;
            }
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

/// The guns that fire, none of which may be a siege gun on the move, or in a battery that does not
/// stand. Of a side, those that are hindered so are left out.
pub fn ready_guns(play: &mut Play, named: &[Id], wanted: Option<u32>) -> Result<Firer> {
    if let Some(end) = storm::over(&play.game) {
        play.refuse_repeat(error!("{end}"))?;
    }
    let mut firer = Firer::gather(play, named, wanted)?;
    let mut hindered = Vec::new();
    for gun in firer.tracked() {
        play.assumes(ONE_SHOT);
        hindered.extend(hindrance(gun, &play.game)?.map(|reason| (gun.clone(), reason)));
    }
    let has_others = hindered.len() < firer.guns.len() && wanted.is_none();
    for (gun, reason) in hindered {
        if battery_stage(&gun, &play.game) == Some(Stage::Destroyed) {
            play.assumes(LOST_BATTERY);
        }
        if has_others && !named.contains(&gun.id) && !play.force && !play.is_for_odds() {
            firer.guns.retain(|other| other.id != gun.id);
        } else {
            play.refuse_repeat(reason)?;
        }
    }
    Ok(firer)
}

/// Why a gun that is ready cannot fire, if it cannot.
fn hindrance(gun: &Tracked<Gun>, game: &Game) -> Result<Option<Error>> {
    let name = &gun.name;
    if gun.moved && is_siege_gun(gun, game)? {
        return Ok(Some(error!("a siege gun fires or moves, not both, and {name} has moved")));
    }
    Ok(match battery_stage(gun, game) {
        Some(Stage::Begun) => Some(error!("the battery of {name} is not finished")),
        Some(Stage::Destroyed) => Some(
            error!("the battery of {name} is destroyed")
                .hint(format!("`move {} range N` takes it out", name.typed())),
        ),
        Some(Stage::Built) | None => None,
    })
}

fn battery_stage(gun: &Gun, game: &Game) -> Option<Stage> {
    Work::stage(gun.battery?, game)
}

pub fn yet_to_fire(game: &Game) -> Vec<Tracked<Gun>> {
    let has_a_place =
        |gun: &Gun| battery_stage(gun, game).is_none_or(|stage| stage == Stage::Built);
    game.select::<Gun>(|gun| gun.is_yet_to_fire() && !gun.moved && has_a_place(gun))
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
        range: Option<Decimal> => measure().never_bare().marked_by(&["to"]),
    }
}

pub fn move_command() -> Command {
    Command::new("move", "a gun moves", move_gun)
        .about(
            "Notes that a gun has moved: it forgets its ranges and its last target, and a siege \
            gun cannot fire this move. It goes into a battery, or to a new `range`, which is its \
            distance from the wall and not how far it has moved.",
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

    let into = play.game.thing(battery).map(|battery| phrase!(" into {}", battery));
    match gun.standing(&play.game) {
        Some(range) => lead!(play, "{} moves{}, and is now at range {range}.", gun, into),
        None => lead!(play, "{} moves{}. Give its new range with its next shot.", gun, into),
    }
    if is_siege {
        say!(play, "It goes at infantry speed, and cannot fire this move.");
    }
    let degrees = match play.game.also::<Ordnance, _>(&gun).mounting {
        Some(Mounting::Barbette) => traverse.barbette,
        _ => traverse.embrasure,
    };
    say!(play, "It may traverse {degrees}° a move.");
    play.outcome.weight = Weight::Clerical;
    Ok(())
}
