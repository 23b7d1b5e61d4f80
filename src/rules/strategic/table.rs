//! The shape of `tables/strategic.toml`.

use std::collections::BTreeMap;
use std::num::{NonZeroU16, NonZeroU32};

use super::ship::Class;
use super::unit::UnitType;
use crate::base::calendar::Season;
use crate::dice::{Faces, Sides};
use crate::engine::prelude::*;

pub const D6: u32 = 6;
type Percent = Faces<100>;

table! {
    pub struct Table {
        surrender: Surrender,
        units: BTreeMap<UnitType, UnitPreset>,
        ships: BTreeMap<Class, ShipPreset>,
        battle: Battle,
        tabletop: Tabletop,
        attrition: Attrition,
        march: March,
        courier: Courier,
        scouting: Scouting,
        supply: Supply,
        forage: Forage,
        sack: Sack,
        cities: BTreeMap<String, Decimal>,
        sea: Sea,
        transport: Transport,
        dispatch: BTreeMap<String, u16>,
        rulings: Rulings,
    }

    pub struct Surrender { needs: Vec<Faces<D6>>, besieger_hit: Faces<D6>, engineer_months: u32 }

    pub struct UnitPreset { men: u32, value: u32 }

    pub struct ShipPreset { value: u32, speed: u32, crew: u32 }

    pub struct Battle {
        better: i16,
        poor: i16,
        guards: i16,
        rough: i16,
        full_tl: Decimal,
        middle_tl: Decimal,
        low_tl: Decimal,
        low_tl_value: u32,
        casualties: Decimal,
        prisoners: Decimal,
        regroup: NonZeroU16,
    }

    pub struct Tabletop { regiments: NonZeroU16, most: NonZeroU16, losses: Decimal }

    pub struct Attrition { out_of: Sides, usual: u8, foraging: u8, multiplier: u8 }

    pub struct March { miles: NonZeroU16, rough: Decimal, column: NonZeroU32, slow: Decimal, detour: Decimal }

    pub struct Courier { miles: NonZeroU16 }

    pub struct Scouting { men: NonZeroU32, miles: u32 }

    pub struct Supply {
        men: NonZeroU32,
        food: Decimal,
        fodder: Decimal,
        acres: Decimal,
        season: u16,
        grace: u32,
        magazine: u32,
        spread: u32,
        stripped_months: u32,
        native_months: u32,
        americas: Vec<Season>,
        monsoon: Vec<Season>,
    }

    pub struct Forage {
        men: NonZeroU32,
        points: Decimal,
        scorched_men: NonZeroU32,
        scorched_points: Decimal,
        taxes_men: u32,
    }

    pub struct Sack {
        city: Decimal,
        capital: Decimal,
        recovery: Decimal,
        collapse: Percent,
        enraged: Percent,
        plain: SackTerms,
        deliberate: SackTerms,
        raze: SackTerms,
    }

    /// `losses` and `replacements` are brigades out of `attrition.out-of`.
    pub struct SackTerms {
        loot: Decimal,
        prestige: i16,
        losses: u8,
        years: u8,
        days: u16,
        replacements: u8,
    }

    pub struct Sea {
        hit: Faces<D6>,
        explode: Faces<D6>,
        penalty: u16,
        evade: Percent,
        fresh_months: u32,
        scurvy: Percent,
        defence_per_disruption: NonZeroU16,
        wear: Percent,
        wear_lost: Percent,
        mobilise_months: u32,
    }

    pub struct Transport { brigades: NonZeroU16, cost: Decimal, sailors: NonZeroU32 }

    pub struct Rulings {
        attrition_period: AttritionPeriod,
        attrition_dice: AttritionDice,
        odd_remnant: OddRemnant,
        ship_penalty: ShipPenalty,
        land_die: Sides,
        regiments_per_hit: NonZeroU16,
    }
}

choice! { pub enum AttritionPeriod: "ruling" { Monthly = "monthly", Seasonal = "seasonal" } }
choice! { pub enum AttritionDice: "ruling" { Share = "share", Each = "each" } }
choice! { pub enum OddRemnant: "ruling" { WrittenOff = "written-off", Regiment = "regiment" } }
choice! { pub enum ShipPenalty: "ruling" { AtHalf = "at-half", OverHalf = "over-half" } }
