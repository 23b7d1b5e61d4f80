//! Whether an army is fed, and whether it is in an unhealthy place.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::army::Supplied;
use super::force::Force;
use super::unit::UnitType;
use super::{Army, Nation, Table, Town, map};
use crate::base::calendar::{Date, Month, Season};
use crate::engine::prelude::*;
use crate::model::Calendar;

choice! {
    /// What a side's troops are used to.
    pub enum Climate: "climate" {
        Temperate = "temperate", Tropical = "tropical", Desert = "desert",
    }
}

choice! {
    /// Where they are serving.
    pub enum Region: "region" {
        Temperate = "temperate", AmericanTropics = "american-tropics", Monsoon = "monsoon",
    }
}

choice! {
    /// Why an army is out of supply.
    pub enum Shortage: "shortage" {
        Ruled = "by the referee's word", NoForage = "no forage", NoWaterRoute = "no water route",
        Stripped = "stripped route", Siege = "siege", Winter = "winter",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Supply {
    Supplied,
    Foraging,
    Short(Shortage),
}

impl fmt::Display for Supply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Supplied => f.write_str("supplied"),
            Self::Foraging => f.write_str("foraging"),
            Self::Short(reason) => write!(f, "OUT OF SUPPLY ({reason})"),
        }
    }
}

/// For the greater part of one of the campaign's months.
pub fn of(army: &Tracked<Army>, month: Month, game: &Game) -> Result<Supply> {
    on(army, game.single::<Calendar>().middle_of(month)?, game)
}

/// As it stands today, when it may be on a stripped road.
pub fn now(army: &Tracked<Army>, today: Date, game: &Game) -> Result<Supply> {
    let is_hungry =
        army.marching().is_some_and(|march| march.is_road_stripped && march.is_on_a_road());
    Ok(match on(army, today, game)? {
        Supply::Supplied | Supply::Foraging if is_hungry && army.supply.is_none() => {
            Supply::Short(Shortage::Stripped)
        }
        supply => supply,
    })
}

fn on(army: &Tracked<Army>, day: Date, game: &Game) -> Result<Supply> {
    let month = game.single::<Calendar>().month_of(day);
    let grace = game.table::<Table>()?.supply.grace;
    let fed = if army.foraging { Supply::Foraging } else { Supply::Supplied };
    let is_barren = army.terrain.is_barren(Some(month.season()));
    let is_shut_in = || {
        let is_own = |town: &Tracked<Town>| {
            (town.side == army.side || game.are_allies(town.side, army.side))
                && town.besieger != Some(army.id)
        };
        army.stays_inside()
            && army.town(game).filter(is_own).is_some_and(|town| town.besieged.is_some())
    };
    let is_long_at_siege = || {
        let sieges = game.linked_to::<Town>(&army.id).into_iter();
        sieges.filter_map(|town| town.besieged).any(|opened| day.months_since(opened) >= grace)
    };
    let is_deep_winter = month.season() == Season::Winter && month.of_season() >= grace;
    Ok(match army.supply {
        Some(Supplied::In) => fed,
        Some(Supplied::Out) => Supply::Short(Shortage::Ruled),
        None if is_barren && !Force::of(army.id, game)?.is_all_light() => {
            Supply::Short(Shortage::NoForage)
        }
        None if is_barren && (!army.water_route || is_shut_in()) => {
            Supply::Short(Shortage::NoWaterRoute)
        }
        None if is_barren => Supply::Supplied,
        None if army.stripped || army.stripped_in == Some(month) && army.stripped_days == 0 => {
            Supply::Short(Shortage::Stripped)
        }
        None if army.encamped || army.magazine || army.foraging => fed,
        None if !(is_deep_winter || is_long_at_siege()) => fed,
        None if depot(army, game)?.is_some() => fed,
        None if is_long_at_siege() => Supply::Short(Shortage::Siege),
        None => Supply::Short(Shortage::Winter),
    })
}

/// The nearest friendly fortress or magazine within reach by road. One that is besieged feeds only
/// those who are shut in.
pub fn depot(army: &Tracked<Army>, game: &Game) -> Result<Option<Tracked<Town>>> {
    let Some(position) = army.position(game).filter(|_| army.side.is_some()) else {
        return Ok(None);
    };
    let reach = game.table::<Table>()?.supply.magazine;
    let near = game.network_for(army.id).within(position, reach.into());
    Ok(near.into_iter().filter_map(|(_, town)| game.get::<Town>(town)).find(|town| {
        game.are_friends(town.side, army.side)
            && (town.besieged.is_none() || army.is_within(town, game))
            && (town.magazine || map::is_fortress(town.id, game))
    }))
}

pub fn is_fed_by_fortress(army: &Tracked<Army>, game: &Game) -> Result<bool> {
    let town =
        army.friendly_town(game).filter(|town| army.stays_inside() || town.besieged.is_none());
    let Some(town) = town else { return Ok(false) };
    Ok(Force::of(town.id, game)?.of_type(UnitType::Fort) > 0)
}

/// Whether a side's men are in a climate, at a season, that they are not used to.
pub fn is_sickly(side: Option<Id>, region: Region, month: Month, game: &Game) -> Result<bool> {
    let seasons = &game.table::<Table>()?.supply;
    let is_temperate =
        game.get::<Nation>(side).is_none_or(|side| side.climate == Climate::Temperate);
    Ok(match region {
        Region::Temperate => !is_temperate && month.season() == Season::Winter,
        Region::AmericanTropics => is_temperate && seasons.americas.contains(&month.season()),
        Region::Monsoon => is_temperate && seasons.monsoon.contains(&month.season()),
    })
}
