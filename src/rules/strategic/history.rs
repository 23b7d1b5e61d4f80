//! The campaign's battles, sieges and actions at sea, as its chronicle tells them.

use itertools::Itertools;

use super::clock::Clock;
use super::force::Member;
use super::unit::Condition;
use super::{Army, Battle, Fleet, SET, Service, Ship, Town, Unit, army};
use crate::base::calendar::Date;
use crate::engine::history::{Engagement, Situation, Step, Unseen};
use crate::engine::prelude::*;
use crate::model::Thing;
use crate::model::geography::{Position, Sighting};
use crate::rules::common::Fall;

pub fn engagement(step: Step) -> Option<Engagement> {
    if let Some(battle) = battle_of(step) {
        return match step.thing(battle.defender).filter(|defender| defender.is::<Town>()) {
            Some(town) => siege(town.id, step),
            None => Some(field_battle(&battle, step)),
        };
    }
    town_of(step).and_then(|town| siege(town, step)).or_else(|| action_at_sea(step))
}

pub fn openings(step: Step) -> Vec<(Engagement, Date)> {
    let opened = |game: &Game, town| game.get::<Town>(town)?.besieged;
    let towns =
        step.about.iter().copied().unique().filter(|&town| opened(step.before, town).is_none());
    towns
        .filter_map(|town| Some((opened(step.after, town)?, town)))
        .filter_map(|(date, town)| Some((siege(town, step)?, date)))
        .collect()
}

/// Whether a step is about some things or their parts, and about no others.
fn is_only_about(step: Step, things: &[Option<Id>]) -> bool {
    let whole = |thing: &Thing| thing.owner().unwrap_or(thing.id);
    step.subjects().next().is_some() && step.subjects().all(|it| things.contains(&Some(whole(it))))
}

/// The turn of the month does something to everything, and is part of nothing.
fn battle_of(step: Step) -> Option<Tracked<Battle>> {
    let Step { before, after, .. } = step;
    let is_part = |battle: &Tracked<Battle>| {
        before.get::<Battle>(battle.id) != after.get(battle.id)
            || (battle.is_on_the_table() && step.is_within_the_game() && !before.is_active(SET))
            || is_only_about(step, &[battle.attacker, battle.defender])
    };
    after.all().chain(before.all()).find(is_part).filter(|_| !step.moves_the_date())
}

fn town_of(step: Step) -> Option<Id> {
    let Step { before, after, .. } = step;
    let on_the_table = before.get::<Town>(before.single::<Clock>().tabletop);
    let is_played = |town: &Tracked<Town>| {
        town.besieged.is_some() && !before.is_active(SET) && step.is_within_the_game()
    };
    let is_at_stake = |town: &Tracked<Town>| {
        let was = before.get::<Town>(town.id).map(|was| was.shared()).unwrap_or_default();
        (was.besieged, was.fall, was.taken_from) != (town.besieged, town.fall, town.taken_from)
            || (town.besieged.is_some() && is_only_about(step, &[Some(town.id), town.besieger]))
    };
    let named = || step.about.iter().filter_map(|&id| after.get(id)).find(is_at_stake);
    let town =
        on_the_table.filter(is_played).or_else(|| named().filter(|_| !step.moves_the_date()));
    town.map(|town| town.id)
}

/// An army or a garrison, with all that serve in it.
fn with_troops(force: Id, game: &Game) -> (Id, Vec<Id>) {
    let serving = game.linked_to::<Service>(&force).into_iter();
    let regiments = serving.filter(|regiment| !regiment.is_figures).map(|regiment| regiment.id);
    (force, game.parts_of(force).map(|unit| unit.id).chain(regiments).collect())
}

fn field_battle(battle: &Tracked<Battle>, step: Step) -> Engagement {
    // A side that cannot see the defender knows where its own army is.
    let (game, armies) = (step.after, [battle.defender, battle.attacker]);
    let army = armies.into_iter().find_map(|id| game.get::<Army>(id));
    let title = match army.as_ref().and_then(|army| game.position(army.id)) {
        Some(road @ Position::Between { .. }) => format!("The battle {}", road.told(game)),
        _ => match army.and_then(|army| army.place.as_ref()?.told(game)) {
            Some(place) => format!("The battle of {place}"),
            None => format!("The battle of {}", battle.name),
        },
    };
    Engagement { title, parties: vec![battle.id], spans_days: false, follow: follow_battle }
}

fn follow_battle(parties: &[Id], step: Step) -> Result<Situation> {
    // The armies regroup as it ends, so who was beaten shows only while it lasts.
    let is_over = step.after.thing(parties[0]).is_none();
    let game = if is_over { step.before } else { step.after };
    let mut situation = Situation { is_over, ..Situation::default() };
    let Some(battle) = game.get::<Battle>(parties[0]) else { return Ok(situation) };
    let (mut spent, mut standing) = (Vec::new(), Vec::new());
    for (id, casualties) in [
        (battle.attacker, battle.attacker_casualties),
        (battle.defender, battle.defender_casualties),
    ] {
        let Some(id) = id else { continue };
        let (name, is_spent) = if game.thing(id).is_some() {
            let army = battle.force(id, game)?;
            let fighting = [id].into_iter().chain(army.armies.iter().copied());
            situation.forces.extend(fighting.map(|army| with_troops(army, game)));
            (army.name.to_string(), army.count(Member::is_engaged) == 0)
        } else {
            let seen_in = |game: &Game| game.all::<Sighting>().find(|seen| seen.force == Some(id));
            // The sighting of an army that is wiped out goes with it.
            let (name, men) = match (seen_in(step.after), seen_in(step.before)) {
                (Some(seen), _) => (seen.name.to_string(), Some(seen.men)),
                (None, Some(seen)) => (seen.name.to_string(), Some(0)),
                (None, None) => ("the enemy".into(), None),
            };
            situation.unseen.push(Unseen { id, name: name.clone(), men, casualties });
            (name, battle.spent.contains(&id))
        };
        if is_spent { &mut spent } else { &mut standing }.push(name);
    }
    let rounds = count(battle.rounds, "round");
    situation.result = match (&spent[..], &standing[..]) {
        ([loser], [winner]) => format!("{winner} defeats {loser}."),
        ([_, _], _) => format!("Both armies are spent, after {rounds}."),
        _ if battle.is_on_the_table() && is_over => {
            "It is fought out, and neither army breaks.".into()
        }
        _ if battle.is_on_the_table() => "It is being fought on the table.".into(),
        _ if is_over => format!("It is broken off after {rounds}."),
        _ => format!("It is undecided after {rounds}."),
    };
    Ok(situation)
}

fn siege(town: Id, step: Step) -> Option<Engagement> {
    let is_besieged = |game: &Game| game.get::<Town>(town).is_some_and(|it| it.besieged.is_some());
    let is_assaulted = |game: &Game| game.all::<Battle>().any(|it| it.defender == Some(town));
    let what = match step.after.get::<Town>(town).and_then(|town| town.fall) {
        _ if is_besieged(step.before) || is_besieged(step.after) => "siege of",
        Some(Fall::Surrendered) if !is_assaulted(step.before) && !is_assaulted(step.after) => {
            "occupation of"
        }
        _ => "assault on",
    };
    let title = format!("The {what} {}", step.name(town)?);
    Some(Engagement { title, parties: vec![town], spans_days: true, follow: follow_siege })
}

fn follow_siege(parties: &[Id], step: Step) -> Result<Situation> {
    let (id, Step { before, after, .. }) = (parties[0], step);
    let town = after.get::<Town>(id).unwrap_or_else(|| Tracked::stand_in("The town"));
    let assault = |game: &Game| game.all::<Battle>().find(|battle| battle.defender == Some(id));
    let is_repulsed = assault(before).is_some() && before.get(id).as_ref() == Some(&town);
    let (name, captor) = (&town.name, step.name(town.besieger));
    let (result, is_over) = match (town.fall, captor) {
        _ if town.besieged.is_some() || assault(after).is_some() => ("It holds out.".into(), false),
        _ if is_repulsed => ("The assault is beaten off.".into(), true),
        (Some(Fall::Surrendered), Some(army)) => (format!("{name} surrenders to {army}."), true),
        (Some(Fall::Surrendered), None) => (format!("{name} surrenders."), true),
        (Some(Fall::Stormed), Some(army)) => (format!("{army} takes {name} by storm."), true),
        (Some(Fall::Stormed), None) => (format!("{name} is taken by storm."), true),
        (None, _) => ("The siege is lifted.".into(), true),
    };
    let attackers = [town.besieger, assault(after).and_then(|battle| battle.attacker)];
    let within = army::within(id, before).into_iter().map(|army| army.id);
    let forces = attackers.into_iter().flatten().chain([id]).chain(within).unique();
    let forces = forces.filter(|&force| after.thing(force).is_some());
    Ok(Situation {
        forces: forces.map(|it| with_troops(it, after)).collect(),
        result,
        is_over,
        ..Situation::default()
    })
}

/// Whatever passes in one day between the ships of two fleets, or between two lone ships.
fn action_at_sea(step: Step) -> Option<Engagement> {
    let ships = step.subjects().filter_map(Thing::part::<Ship>);
    let fleets = ships.map(|ship| step.thing(ship.fleet).map_or(ship.id, |fleet| fleet.id));
    let [first, second] = fleets.sorted().dedup().collect_array()?;
    let title = format!("The action between {} and {}", step.name(first)?, step.name(second)?);
    let action = Engagement {
        title,
        parties: vec![first, second],
        spans_days: false,
        follow: follow_action,
    };
    (!step.moves_the_date()).then_some(action)
}

fn follow_action(parties: &[Id], step: Step) -> Result<Situation> {
    let ships_of =
        |party: Id| step.after.select::<Ship>(|it| [Some(it.id), it.fleet].contains(&Some(party)));
    let (afloat, gone): (Vec<Id>, Vec<Id>) =
        parties.iter().partition(|&&party| ships_of(party).iter().any(|ship| ship.is_afloat()));
    let is_over = !gone.is_empty() || step.moves_the_date();
    let result = match [&afloat, &gone].map(|parties| step.name(parties.first().copied())) {
        [Some(winner), Some(loser)] => format!("{winner} destroys {loser}."),
        [None, _] => "Every ship is lost.".into(),
        _ => {
            let ships = parties.iter().flat_map(|&party| ships_of(party));
            let damaged = ships.filter(|it| it.is_afloat() && it.defence < it.full_defence);
            match list(damaged.map(|ship| ship.name), "and") {
                none if none.is_empty() => "It is undecided.".into(),
                ships => format!("It is undecided, and leaves {ships} damaged."),
            }
        }
    };
    let with_ships = |&party: &Id| (party, ships_of(party).iter().map(|ship| ship.id).collect());
    Ok(Situation {
        forces: parties.iter().map(with_ships).collect(),
        result,
        is_over,
        ..Situation::default()
    })
}

/// A ship that is gone; or an army or a fleet that has lost all it had.
pub fn is_extinct(thing: &Thing, game: &Game) -> bool {
    let is_lost = |&id: &Id| match (game.get::<Unit>(id), game.get::<Ship>(id)) {
        (Some(unit), _) => unit.state == Condition::Destroyed,
        (_, Some(ship)) => !ship.is_afloat(),
        _ => game.is_out(id),
    };
    // It is asked of every army on every day of marching.
    if game.glance_at_owned::<Unit>(thing.id).any(|(_, unit)| unit.is_alive()) {
        return false;
    }
    let members = if thing.is::<Army>() {
        with_troops(thing.id, game).1
    } else if thing.is::<Fleet>() {
        game.all::<Ship>().filter(|it| it.fleet == Some(thing.id)).map(|it| it.id).collect()
    } else {
        vec![thing.id]
    };
    !members.is_empty() && members.iter().all(is_lost)
}
