//! Guns, howitzers and mortars firing at men and buildings.

use super::shot::{Light, Shot, ready_guns};
use super::table::{D6, HeavyHowitzer, SecondSalvo};
use super::{
    Exposure, GunType, House, Ordnance, SET, TYPED_GUNS, Table, UNDER_FIRE, UNTYPED_GUNS, hits,
};
use crate::base::grid::Grid;
use crate::dice::Need;
use crate::engine::prelude::*;
use crate::rules::common::{Arm, Regiment, Side};
use crate::rules::siege::{Battery, Firer, Gun, Job, Parallel, Sap, Sappers};

arguments! {
    struct Fire {
        /// the guns, batteries or sides that fire
        firer: Vec<Id> [Gun | Battery | Side],
        /// what they fire at
        target: Option<Id> [Regiment | House | Sap | Parallel | Battery | Sappers] => target().marked_by(&["into"]),
        /// what an untracked gun is
        r#type: Option<GunType> => seldom(),
        /// in polygons
        range: Option<Decimal> => measure().otherwise("as last given"),
        /// an untracked gun's second salvo at this target
        second: bool => seldom(),
        /// the target is moving fast
        fast: bool => beside("target"),
        /// it fires canister
        canister: bool => marked_by(&["with"]),
        /// whether it is dark
        light: Option<Light> => otherwise("as the clock has it").seldom(),
        /// an untracked target is a building
        building: bool => marked_by(&["at"]).seldom(),
        /// how many fire
        guns: Option<u32> => rare().otherwise("all that are named, or one").seldom(),
    }
}
results! { struct Hits { hits: u32 } }

pub fn command() -> Command {
    Command::new("fire", "guns at men or buildings", fire)
        .about(
            "A gun hits on {fire.short} under {fire.long-range} polygons and on {fire.long} from \
            there; a second salvo at the same target, unless it is `fast`, on {fire.short-second} \
            and {fire.long-second}. A howitzer hits on {fire.howitzer-near} to \
            {fire.howitzer-near-range}, then {fire.howitzer-far}; a mortar on {fire.mortar} and \
            then {fire.mortar-confirm}; either sets a building burning. Canister reaches \
            {fire.canister-range}. At night nothing reaches past {night.range} and only \
            {night.hit} counts. `chart guns` has the ranges. Tracked guns remember their type, \
            their ranges and their last target; one of no type is a siege gun from \
            {breach.heavy-pounder} pounds. What a hit costs is the base game's, so tracked troops \
            owe their losses until you `lose` them. For a gun at a tracked house, use `house`.",
        )
        .examples(&[
            "fire range 4 = 5",
            "fire siege range 3 canister",
            "fire mortar range 7 building = 6 2 4",
        ])
        .until("A hit", "move")
}

fn fire(play: &mut Play, args: Fire) -> Result<Hits> {
    let table = play.game.table::<Table>()?;
    let firer = ready_guns(play, &args.firer, args.guns)?;
    check_can_harm_house(play, &args, &firer)?;
    let shot = Shot::aim(play, firer, args.target, args.range, args.light)?;
    let is_building = play.game.get::<House>(args.target).map_or(args.building, |it| !it.bombproof);
    let can_burn = is_building && !args.canister;

    let is_second = |gun: &Tracked<Gun>| {
        args.second || (args.target.is_some() && gun.last_target == args.target)
    };
    let (hits, burning) = play.fold(&shot.firer.guns, (0, 0), |play, (hits, burning), gun| {
        let ordnance = play.game.get(gun.id);
        let r#type = type_of(play, args.r#type, ordnance)?;
        check_range(play, &shot, r#type, args.canister)?;
        let scored = score(play, &args, &shot, r#type, is_second(gun))?;
        *hits += scored;
        if scored > 0 && can_burn && r#type.throws_shells() {
            let dice = table.fire.burn_dice.into();
            *burning = play.sum("moves that the building burns", dice, D6)?.max(*burning);
        }
        Ok(())
    })?;
    let is_second = shot.firer.guns.iter().any(is_second);

    let at = play.game.thing(args.target).map(|target| phrase!(" at {}", target));
    attempt!(play, "Fire from {}{}{}.", shot.firer.told(&play.game), at, shot.told_range(play));
    let verdict = if hits == 0 { "MISS".into() } else { count(hits, "hit").to_uppercase() };
    lead!(play, "{verdict}{}{}.", at, is_second.then_some(" (second salvo)"));
    if let Some(target) = args.target.filter(|_| hits > 0) {
        hits::record(play, target, hits);
    }
    if burning > 0 {
        alert!(play, "The building is ON FIRE for {}.", count(burning, "move"));
        play.game.update(args.target, |it: &mut House| it.burning = it.burning.max(burning));
    }
    let job = args.target.and_then(|target| Job::at(target, &play.game));
    if let Some(trench) = job.filter(|job| job.left.is_none()) {
        play.assumes(UNDER_FIRE);
        play.game.update(trench.id, |party: &mut Exposure| party.under_fire = true);
        let gain = count(table.jobs.trench_under_fire, "polygon");
        say!(play, "Under fire, it gains only {gain} tonight.");
    }
    shot.fired(play);
    play.outcome.miss_if(hits == 0).won_if(hits > 0).repeat_with(&Fire { second: true, ..args });
    Ok(Hits { hits })
}

/// Only a shell does anything to a house by this rule. Round shot has a throw of its own.
fn check_can_harm_house(play: &mut Play, args: &Fire, firer: &Firer) -> Result<()> {
    let Some(house) = play.game.get::<House>(args.target) else { return Ok(()) };
    for gun in &firer.guns {
        let r#type = type_of(play, args.r#type, play.game.get(gun.id))?;
        if args.canister || !r#type.throws_shells() {
            let name = if gun.is_tracked() { format!(" {}", gun.name.typed()) } else { "".into() };
            return Err(error!(
                "`fire` harms a house only with the shell of a howitzer or a mortar"
            )
            .hint(format!("a gun batters it with `house {}{name}`", house.name.typed())));
        }
    }
    Ok(())
}

/// The type that the line gives, or else the gun's own.
fn type_of(
    play: &mut Play,
    said: Option<GunType>,
    gun: Option<Tracked<Ordnance>>,
) -> Result<GunType> {
    let Some(gun) = gun else { return Ok(said.unwrap_or(GunType::Field)) };
    let table = play.game.table::<Table>()?;
    let known = said.or(table.type_of(&gun));
    if known.is_none() {
        play.assumes(UNTYPED_GUNS);
    } else if known == Some(GunType::Field) && gun.pounder >= Some(table.breach.heavy_pounder) {
        play.assumes(TYPED_GUNS);
    }
    Ok(known.unwrap_or(GunType::Field))
}

fn check_range(play: &mut Play, shot: &Shot, gun: GunType, is_canister: bool) -> Result<()> {
    let Table { fire, guns, .. } = play.game.table()?;
    let (reach, range) = (&guns[&gun], shot.range);
    if is_canister && reach.canister == 0 {
        play.refuse(error!("a {gun} cannot fire canister"))
    } else if is_canister {
        shot.check_reach(play, "canister", fire.canister_range)
    } else if range < reach.least {
        let least = reach.least;
        play.refuse(error!("a {gun} cannot fire nearer than {least}, and the range is {range}"))
    } else {
        let noun = if gun.throws_shells() { "" } else { " gun" };
        shot.check_reach(play, &format!("a {gun}{noun}"), reach.most)
    }
}

/// One gun's hits.
fn score(play: &mut Play, args: &Fire, shot: &Shot, gun: GunType, second: bool) -> Result<u32> {
    let Table { fire, guns, rulings, .. } = play.game.table()?;
    if args.canister || !gun.throws_shells() {
        let dice = if args.canister { guns[&gun].canister.max(1) } else { 1 };
        let need = salvo(play, args, shot, second)?;
        return play.hits("to hit", dice.into(), need);
    }
    let is_howitzer = match gun {
        GunType::HeavyHowitzer => {
            play.rests_on(SET, "heavy-howitzer");
            rulings.heavy_howitzer == HeavyHowitzer::AsHowitzer
        }
        other => other == GunType::Howitzer,
    };
    if is_howitzer {
        let is_near = shot.range <= fire.howitzer_near_range;
        let need = if is_near { fire.howitzer_near } else { fire.howitzer_far };
        return play.hits("to hit", 1, shot.need(need));
    }
    let is_hit = play.test("to hit", shot.need(fire.mortar))?
        && play.test("to confirm", fire.mortar_confirm)?;
    Ok(is_hit.into())
}

/// What a gun's die needs.
fn salvo(play: &mut Play, args: &Fire, shot: &Shot, second: bool) -> Result<Need> {
    let Table { fire, rulings, .. } = play.game.table()?;
    let is_fast = args.fast
        || play.game.get::<Regiment>(shot.target).is_some_and(|target| target.arm == Arm::Cavalry);
    if second && is_fast {
        why!(play, "A second salvo is no better against a target faster than infantry.");
    }
    Ok(shot.need(match (shot.range < fire.long_range, second && !is_fast) {
        (true, false) => fire.short,
        (false, false) => fire.long,
        (false, true) => fire.long_second,
        (true, true) => {
            play.rests_on(SET, "second-salvo");
            if rulings.second_salvo == SecondSalvo::Printed {
                fire.short_second_printed
            } else {
                fire.short_second
            }
        }
    }))
}

pub fn gun_chart(game: &Game) -> Result<Grid> {
    let mut chart = Grid::new(["type", "range", "canister dice"]);
    for (gun, reach) in &game.table::<Table>()?.guns {
        let least =
            if reach.least == Decimal::ZERO { String::new() } else { format!("{} ", reach.least) };
        let canister = if reach.canister == 0 { "none".into() } else { reach.canister.to_string() };
        chart.row([gun.to_string(), format!("{least}to {}", reach.most), canister]);
    }
    Ok(chart)
}
