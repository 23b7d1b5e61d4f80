//! Cover, and battering the houses that give it.

use super::shot::{Light, Shot, darkness, ready_guns};
use super::{House, SET, Table};
use crate::engine::prelude::*;
use crate::rules::common::{Regiment, Side};
use crate::rules::siege::{Battery, Gun};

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
    // The throw is the same at any range, but the night limits it.
    let (firer, need) = match args.range {
        Some(_) => {
            let shot = Shot::aim(play, firer, Some(house.id), args.range, args.light)?;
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
            barrier across a gorge {cover.gorge}, the top of a ramp {cover.ramp}.",
        )
        .examples(&["cover escalade 1.5 units", "cover fieldwork"])
}

fn cover(play: &mut Play, args: Cover) -> Result<Points> {
    let units = args.units.unwrap_or((args.regiments.len().max(1) as u32).into());
    let points = match (args.house, args.position) {
        (Some(house), _) => play.game.table::<Table>()?.house_cover(house.hits).into(),
        (None, Some(position)) => points(play, position, units)?,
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

pub fn points(play: &mut Play, position: Position, units: Decimal) -> Result<Decimal> {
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
