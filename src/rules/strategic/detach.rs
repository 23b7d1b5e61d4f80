//! Splitting armies, and joining them.

use super::force::Force;
use super::unit::UnitType;
use super::{Army, Battle, Service, Town, Unit, map, scouting};
use crate::engine::letters::Dispatch;
use crate::engine::prelude::*;
use crate::model::geography::{Fog, March};
use crate::rules::common::Regiment;

arguments! {
    struct Detach {
        /// the new army's
        name: String => label().marked_by(&["as", "called"]),
        /// the army that it comes from
        army: Tracked<Army> => after("from"),
        /// brigades of infantry
        infantry: Option<u32> => usual(),
        /// brigades of light infantry
        light: Option<u32>,
        /// brigades of cavalry
        cavalry: Option<u32>,
        /// brigades of engineers
        engineers: Option<u32>,
        /// regiments of light infantry
        light_regiments: Option<u32>,
        /// regiments of cavalry
        cavalry_regiments: Option<u32>,
        /// particular units that go
        units: Vec<Id> [Unit | Regiment] => called("unit").object().marked_by(&["with"]),
    }
    struct Merge {
        /// the army that keeps its name
        army: Tracked<Army>,
        /// the first joins the second instead
        into: bool,
        /// the army that joins it
        other: Tracked<Army> => called("army").object(),
    }
}
results! { struct Formed { men: u32 } }

pub fn commands() -> [Command; 2] {
    [
        Command::new("detach", "split an army", detach)
            .about(
                "Makes a new army of the last fresh units of each type, and of any named. It \
                stands where the other is, with no orders.",
            )
            .examples(&[
                "add army Cornwallis infantry 6 cavalry 2",
                "detach Tarleton from Cornwallis 1 infantry 2 cavalry",
            ])
            .has_odds(false),
        Command::new("merge", "join two armies", merge)
            .about(
                "The second joins the first, which keeps its name and its orders. With `into`, the \
                first joins the second.",
            )
            .examples(&[
                "add army Cornwallis infantry 6",
                "add army Tarleton cavalry 2",
                "merge Cornwallis Tarleton",
            ])
            .has_odds(false),
    ]
}

fn detach(play: &mut Play, args: Detach) -> Result<Formed> {
    let (parent, game) = (&args.army, &play.game);
    let (force, mut leaving) = (Force::of(parent.id, game)?, args.units.clone());
    if let Some(stranger) = leaving.iter().find(|&&id| force.members.iter().all(|it| it.id != id)) {
        let stranger = Phrase::of(&game.thing(*stranger));
        return Err(
            error!("{stranger} is not with {}", parent.name).hint("`show` it to see its units")
        );
    }
    let wanted = [
        (UnitType::Infantry, args.infantry),
        (UnitType::Light, args.light),
        (UnitType::Cavalry, args.cavalry),
        (UnitType::Engineers, args.engineers),
        (UnitType::LightRegiment, args.light_regiments),
        (UnitType::CavalryRegiment, args.cavalry_regiments),
    ];
    leaving.extend(force.spare(wanted, &args.units)?);
    if leaving.is_empty() {
        return Err(error!("detach what?").hint("say how many of each type, like `2 infantry`"));
    } else if force.members.iter().all(|member| leaving.contains(&member.id)) {
        play.refuse(error!("that would leave {} with nothing", parent.name).hint("`rename` it"))?;
    }

    let id = play.game.add(Army::KIND, &args.name)?;
    play.game.update_thing(id, |thing| thing.side = parent.side);
    play.game.update(id, |army: &mut Army| {
        let orders = parent.orders.clone().and_then(March::halted);
        *army = Army { orders, trail: Vec::new(), ..Army::clone(parent) };
    });
    if play.is_secret() {
        play.game.conceal(id);
    }
    let mut fog = play.game.single::<Fog>();
    if fog.kept.contains(&parent.id) {
        fog.kept.insert(id);
        play.game.put_single(fog);
    }
    for unit in leaving {
        play.game.update(unit, |unit: &mut Unit| unit.army = Some(id));
        play.game.update(unit, |regiment: &mut Service| regiment.army = Some(id));
    }
    let (new, left) = (Force::of(id, &play.game)?, Force::of(parent.id, &play.game)?);
    lead!(play, "{} is detached from {}, with {}.", new, left, new.describe());
    say!(play, "{} keeps {}.", left, left.describe());
    play.look_around(id)?;
    Ok(Formed { men: new.men() })
}

fn merge(play: &mut Play, Merge { army, other, into }: Merge) -> Result<Formed> {
    let (mut army, other) = if into { (other, army) } else { (army, other) };
    let (name, other_name) = (&army.name, &other.name);
    if army.id == other.id {
        return Err(error!("{name} cannot join itself").hint("name two armies"));
    } else if play.game.all::<Battle>().any(|battle| battle.involves(other.id)) {
        return Err(error!("{other_name} is in a battle").hint("`break-off` ends it"));
    } else if army.side != other.side {
        play.refuse(error!("{name} and {other_name} are not of one side"))?;
    }
    map::check_together(play, army.id, other.id)?;

    if !army.has_fared_as(&other) {
        let refusal = error!("{name} and {other_name} have fared differently in skipped months");
        play.refuse(refusal.hint("`catch-up` first"))?;
    }

    let (from, into) = (Some(other.id), Some(army.id));
    let hand_over = |link: &mut Option<Id>| *link = if *link == from { into } else { *link };
    play.game.update_all(|unit: &mut Unit| hand_over(&mut unit.army));
    play.game.update_all(|regiment: &mut Service| hand_over(&mut regiment.army));
    play.game.update_all(|town: &mut Town| hand_over(&mut town.besieger));
    play.game.update_all(|letter: &mut Dispatch| hand_over(&mut letter.army));
    if play.game.linked_to::<Town>(&army.id).iter().any(|town| town.besieged.is_some()) {
        army.dig_in(&play.game);
    }
    army.trail.extend(&other.trail);
    play.game.put(&army);
    let friends = scouting::with_allies(play, other.side)?;
    scouting::forget(play, &other, &friends)?;
    play.game.remove(other.id);
    super::unit::follow_side(&mut play.game, army.id, army.side);
    let force = Force::of(army.id, &play.game)?;
    lead!(play, "{} joins {}, which now has {}.", other, army, force.describe());
    Ok(Formed { men: force.men() })
}
