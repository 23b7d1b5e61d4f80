//! The field of battle: what favours each side, and its fire.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::army::Quality;
use super::attack::{self, Modifiers};
use super::force::Force;
use super::unit::UnitType;
use super::{Army, Battle, FORTIFIED, Nation, Table, Town};
use crate::engine::prelude::*;
use crate::model::geography::{Place, Terrain};

/// How two forces stand towards each other.
pub struct Field {
    pub attacker: Standing,
    pub defender: Standing,
    /// Why the defender has free fire, if he has.
    pub free_fire: Option<&'static str>,
}

/// What changes the values of one side's units.
pub struct Standing {
    modifiers: Modifiers,
    /// Its guards have no bonus.
    is_at_peace: bool,
    /// All its units count as guards.
    is_enraged: bool,
}

#[derive(Default, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hits {
    pub by_brigades: u32,
    pub by_regiments: u32,
}

/// An army, or the first army within a town, whose quality and trenches are then the town's.
fn army_of(force: &Force, game: &Game) -> Option<Tracked<Army>> {
    game.get(force.id).or_else(|| game.get(force.armies.first().copied()))
}

impl Field {
    pub fn of(play: &mut Play, battle: &Battle, [attacker, defender]: &[Force; 2]) -> Result<Self> {
        let (game, table) = (&play.game, play.game.table::<Table>()?);
        let rule = &table.battle;
        let siege = game.get::<Town>(defender.id).and_then(|town| town.besieged).zip(game.date());
        let is_sapped = attacker.fresh_of_type(UnitType::Engineers) > 0
            && siege.is_some_and(|(opened, now)| {
                now.months_since(opened) >= table.surrender.engineer_months
            });
        let is_fort = defender.fresh_of_type(UnitType::Fort) > 0 && !is_sapped;
        let held = army_of(defender, game);
        let ground = held.as_ref().map(|army| army.terrain);
        let ground = ground.or_else(|| game.get::<Place>(defender.id)?.terrain);
        let is_rough = battle.rough || is_fort || ground.is_some_and(Terrain::is_rough);

        let mut attack = Standing::of(attacker, defender, battle, game)?;
        let defence = Standing::of(defender, attacker, battle, game)?;
        let (attacker_tl, defender_tl) = (attack.modifiers.tl, defence.modifiers.tl);
        attack.modifiers.rough = is_rough && defender_tl >= rule.full_tl;
        let outclasses = (defender_tl >= rule.full_tl && attacker_tl <= rule.middle_tl)
            || (defender_tl >= rule.middle_tl && attacker_tl <= rule.low_tl);
        let free_fire = match held {
            _ if battle.rounds > 0 => None,
            _ if is_fort => Some("a fort"),
            Some(army) if army.entrenched => Some("entrenched"),
            _ => outclasses.then_some("higher tech"),
        };
        if is_sapped {
            why!(play, "After so long a siege, the engineers make the fort a field unit.");
        } else if free_fire.is_some() {
            play.assumes(FORTIFIED);
        }
        Ok(Self { attacker: attack, defender: defence, free_fire })
    }
}

impl Standing {
    fn of(own: &Force, foe: &Force, battle: &Battle, game: &Game) -> Result<Self> {
        let quality = |force| army_of(force, game).map(|army| army.quality).unwrap_or_default();
        let nation = game.get::<Nation>(own.side).map(|side| side.shared()).unwrap_or_default();
        let modifiers = Modifiers {
            better: match battle.better {
                Some(better) => own.includes(better),
                None => quality(own) == Quality::Better && quality(foe) != Quality::Better,
            },
            poor: quality(own) == Quality::Poor,
            guards: false,
            rough: false,
            tl: nation.tl.unwrap_or(game.table::<Table>()?.battle.full_tl),
        };
        let is_enraged = foe.side.is_some_and(|foe| nation.enraged_by.contains(&foe));
        Ok(Self { modifiers, is_at_peace: nation.peace, is_enraged })
    }

    /// Its brigades throw and then its regiments, each from the highest value down.
    pub fn fire(&self, play: &mut Play, force: &Force, label: &str) -> Result<Hits> {
        let table = play.game.table::<Table>()?;
        let mut groups = BTreeMap::new();
        for member in force.members.iter().filter(|member| member.is_engaged()) {
            let guards = !self.is_at_peace && (member.guards || self.is_enraged);
            let value = Modifiers { guards, ..self.modifiers }.applied_to(member.value, table);
            if value > 0 {
                *groups.entry((member.r#type.is_regiment(), Reverse(value))).or_insert(0) += 1;
            }
        }
        why!(play, "{}: {}.", force, self.modifiers.describe());
        play.thrown_by(force.side);
        play.game.note_passing(4 * force.members.len());
        play.fold(groups, Hits::default(), |play, hits, ((is_regiment, Reverse(value)), units)| {
            let (class, total) = match is_regiment {
                false => ("brigades", &mut hits.by_brigades),
                true => ("regiments", &mut hits.by_regiments),
            };
            let need = attack::need(play, value)?;
            *total += play.hits(format_args!("{label} of {}, {class}", force.name), units, need)?;
            Ok(())
        })
    }
}
