//! Cover, and battering the houses that give it.

use super::shot::{Light, Shot, darkness, ready_guns};
use super::{GunType, House, Ordnance, SET, Table, WHOLE_UNIT};
use crate::engine::prelude::*;
use crate::rules::common::{Regiment, Side};
use crate::rules::siege::{Battery, Firer, Gun};

arguments! {
    struct Batter {
        /// the house that is fired at
        house: Option<Tracked<House>> => target(),
        /// the guns, batteries or sides that fire
        firer: Vec<Id> [Gun | Battery | Side],
        /// whether it is dark
        light: Option<Light> => otherwise("as the clock has it"),
        /// what an untracked house has taken so far
        hits: Option<u32> => measure().rare(),
        /// in polygons
        range: Option<Decimal> => measure().rare(),
    }
}
results! { struct Battered { hit: bool } }

pub fn house_command() -> Command {
    Command::new("house", "a gun at a house wall", house)
        .about(
            "A gun at a house wall in sight needs {house.hit}, and then {house.confirm}. \
            {house.hits} hits cut the house's cover from {cover.house} to {cover.battered-house}.",
        )
        .examples(&["add house mill", "house mill = 6 5"])
        .until("Battered", "shot")
}

fn house(play: &mut Play, args: Batter) -> Result<Battered> {
    let table @ Table { house: rule, .. } = play.game.table()?;
    let mut house = args.house.clone().unwrap_or_else(|| Tracked::stand_in("the house"));
    let firer = ready_guns(play, &args.firer, None)?;
    check_fires_shot(play, &firer, &house)?;
    // The throw is the same at any range that the guns and the light allow.
    let (firer, need) = match args.range {
        Some(_) => {
            let shot = Shot::aim(play, firer, Some(house.id), args.range, args.light)?;
            shot.check_guns_reach(play)?;
            let need = shot.need(rule.hit);
            (shot.firer, need)
        }
        None => (firer, darkness(play, args.light)?.unwrap_or(rule.hit.into())),
    };
    let hits = play.fold(0..firer.count(), 0, |play, hits, _| {
        *hits += u32::from(play.test("to hit", need)? && play.test("to confirm", rule.confirm)?);
        Ok(())
    })?;
    let before = args.hits.unwrap_or(house.hits);
    house.hits = before.saturating_add(hits);
    play.game.put(&house);
    firer.has_fired(play, Some(house.id), args.range);

    attempt!(play, "Fire from {} at {}.", firer.told(&play.game), house);
    match hits {
        0 => lead!(play, "MISS."),
        _ if house.is_tracked() => {
            lead!(play, "HIT. {} has taken {}.", house, count(house.hits, "hit"));
        }
        _ => lead!(play, "HIT. {} batter a house.", count(rule.hits, "hit")),
    }
    let is_battered = house.hits >= rule.hits;
    if is_battered && before < rule.hits {
        alert!(play, "It is battered: its cover falls to {}.", table.house_cover(house.hits));
    }
    play.outcome.miss_if(hits == 0).won_if(is_battered);
    play.outcome.repeat_with(&Batter { hits: Some(house.hits), ..args });
    Ok(Battered { hit: hits > 0 })
}

fn check_fires_shot(play: &mut Play, firer: &Firer, house: &Tracked<House>) -> Result<()> {
    for gun in firer.tracked() {
        if play.game.also::<Ordnance, _>(gun).r#type.is_some_and(GunType::throws_shells) {
            let at = if house.is_tracked() { house.name.typed() } else { "building".into() };
            let refusal =
                error!("{} throws shells, which burn a house and do not batter it", gun.name);
            play.refuse(refusal.hint(format!("say `fire {} {at}`", gun.name.typed())))?;
        }
    }
    Ok(())
}

choice! {
    pub enum Position: "position" {
        Escalade = "escalade", Breach = "breach", Fieldwork = "fieldwork", House = "house",
        BatteredHouse = "battered-house", Gorge = "gorge", Ramp = "ramp",
    }
}

arguments! {
    struct Cover {
        /// what the defender holds
        position: Option<Position> => marked_by(&["in", "behind", "on"]),
        /// the house that he holds
        house: Option<Tracked<House>> => object(),
        /// how many tactical units he has
        units: Option<Decimal> => marked_by(&["for"]),
        /// the regiments that he has
        regiments: Vec<Id> [Regiment] => called("regiment").rare().object(),
    }
}
results! { struct Points { points: Decimal } }

pub fn command() -> Command {
    Command::new("cover", "the defender's points in melee", cover)
        .about(
            "Points added to the defender in melee. For each tactical unit, and parts in \
            proportion: {rulings.escalade-points} against an escalade of a permanent fort, \
            {cover.breach} in the breach of a permanent work. Flat: a field work \
            {cover.fieldwork}, a house {cover.house} or {cover.battered-house} once battered, a \
            barrier across a gorge {cover.gorge}, the top of a ramp {cover.ramp}. A regiment that \
            is named counts for the share of its starting men that it still has.",
        )
        .examples(&["cover escalade 1.5 units", "cover fieldwork"])
}

fn cover(play: &mut Play, args: Cover) -> Result<Points> {
    let defenders = Defenders::of(play, args.units, &args.regiments)?;
    let points = match (args.house, args.position) {
        (Some(house), _) => play.game.table::<Table>()?.house_cover(house.hits).into(),
        (None, Some(position)) => points(play, position, &defenders)?,
        (None, None) => {
            return Err(
                error!("what cover?").hint(format!("it goes: {}", command().signature.usage()))
            );
        }
    };
    attempt!(play, "Cover is reckoned for a melee.");
    lead!(play, "{} POINTS to the defender.", points.brief());
    if !matches!(args.position, Some(Position::Gorge | Position::Ramp)) {
        say!(play, "Infantry fire does nothing to him there.");
    }
    play.outcome.weight = Weight::Clerical;
    Ok(Points { points })
}

/// Tactical units, each as what it has and what a whole one has.
pub struct Defenders(Vec<(Decimal, u32)>);

impl Defenders {
    /// So many units, or these regiments, or else one unit.
    pub fn of(play: &mut Play, units: Option<Decimal>, regiments: &[Id]) -> Result<Self> {
        if regiments.is_empty() {
            return Ok(Self(vec![(units.unwrap_or(1u32.into()), 1)]));
        } else if units.is_some() {
            return Err(
                error!("that has both a number of units and regiments").hint("give one of them")
            );
        }
        play.assumes(WHOLE_UNIT);
        let mut shares = Vec::new();
        for &id in regiments {
            let Some(regiment) = play.game.get::<Regiment>(id) else { continue };
            let (men, start) = regiment.men.zip(regiment.start).unwrap_or((1, 1));
            if let Some(heads) = regiment.head_count() {
                why!(play, "{} has {heads} men.", regiment);
            }
            shares.push((men.into(), start));
        }
        Ok(Self(shares))
    }

    /// So much for each whole unit, and for parts their due proportion.
    pub fn times(&self, each: u32) -> Decimal {
        self.0.iter().fold(Decimal::ZERO, |sum, &(has, whole)| sum + has.scaled(each, whole))
    }
}

pub fn points(play: &mut Play, position: Position, units: &Defenders) -> Result<Decimal> {
    let Table { cover, rulings, .. } = play.game.table()?;
    Ok(match position {
        Position::Escalade => {
            play.rests_on(SET, "escalade-points");
            units.times(rulings.escalade_points)
        }
        Position::Breach => units.times(cover.breach),
        Position::Fieldwork => cover.fieldwork.into(),
        Position::House => cover.house.into(),
        Position::BatteredHouse => cover.battered_house.into(),
        Position::Gorge => cover.gorge.into(),
        Position::Ramp => cover.ramp.into(),
    })
}
