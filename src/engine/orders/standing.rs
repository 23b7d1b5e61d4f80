//! A standing order, which outlasts any other: to fall back before a stronger enemy.

use serde::{Deserialize, Serialize};

use super::Step;
use crate::base::calendar::Date;
use crate::base::is_default;
use crate::engine::geography::{Deployment, Matter};
use crate::engine::prelude::*;
use crate::model::Annex;
use crate::model::geography::Position;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    pub(super) falls_back: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) is_secret: bool,
}

impl Annex for Standing {
    const KEY: &'static str = "standing";
}

impl Play<'_, '_> {
    /// A step may have changed it from what it `was`.
    pub(super) fn keep_as_secret_as_the_order(
        &mut self,
        force: Id,
        was: &Standing,
        is_secret: bool,
    ) -> Result<()> {
        self.as_referee(|game| {
            let standing: Standing = game.annex(force);
            if standing != *was && standing.falls_back {
                game.put_annex(force, Standing { is_secret, ..standing });
            }
            Ok(())
        })
    }

    /// For a force that has just met an enemy. `came_from` has the town that each was marching from.
    pub(in crate::engine) fn fall_back_if_weaker(
        &mut self,
        [force, enemy]: [Id; 2],
        came_from: [Option<Id>; 2],
        day: Date,
    ) -> Result<()> {
        let retreat = self.as_referee(|game| {
            if !game.annex::<Standing>(force).falls_back || !game.is_outnumbered(force, enemy)? {
                return Ok(None);
            }
            Ok(game.way_back(force, came_from).and_then(|town| game.march_to(force, town)))
        })?;
        let Some(retreat) = retreat else { return Ok(()) };
        self.on_date(day, |play| {
            let begun = play.carry_out(force, &retreat, day)?;
            play.concerning(force, |play| {
                play.assumes_of(force, Matter::FallingBack);
                let how = if begun.is_ok() { "falls back" } else { "is unable to fall back" };
                say!(play, "{} is outnumbered, and {how}.", play.game.thing(force));
                Ok(())
            })?;
            Ok(())
        })
    }
}

impl Game<'_> {
    /// Each counts the friends that it has at hand. One that is within walls stays there, and one
    /// that is on the march has fallen back from another already.
    fn is_outnumbered(&self, force: Id, enemy: Id) -> Result<bool> {
        let (Some((own, forces)), Some(here)) = (self.force(force), self.position(force)) else {
            return Ok(false);
        };
        if forces.is_sheltered(own, self) || forces.station(own).marching().is_some() {
            return Ok(false);
        }
        let (deployment, enemy_side) =
            (Deployment::of(self), self.thing(enemy).and_then(|enemy| enemy.side));
        let (mut friends, mut enemies) = (0u64, 0u64);
        for other in deployment.at(here) {
            let Some(thing) = self.thing(other.id) else { continue };
            let men = u64::from(other.forces.strength(thing, self)?);
            if self.are_friends(other.side, own.side) {
                friends += men;
            } else if self.are_friends(other.side, enemy_side) {
                enemies += men;
            }
        }
        Ok(enemies > friends)
    }

    /// Away from the enemy, and if it can be, to a town that he neither holds nor besieges: the one
    /// that it came from, or else the nearest, a friendly one first.
    fn way_back(&self, force: Id, [own_way, enemys_way]: [Option<Id>; 2]) -> Option<Id> {
        let (own, forces) = self.force(force)?;
        let (network, side) = (self.network_for(force), own.side);
        let mut ways = match self.position(force)? {
            Position::At(town) => {
                network.roads_from(town).map(|(to, road)| (road.miles, to)).collect()
            }
            on_a_road => Vec::from(network.miles_to_ends(on_a_road)),
        };
        let is_friendly =
            |town| self.are_friends(side, self.thing(town).and_then(|town| town.side));
        let is_unsafe = |town: Id| {
            let town = self.thing(town);
            town.is_some_and(|town| self.are_enemies(side, town.side) || forces.is_besieged(town))
        };
        ways.sort_by_key(|&(miles, town)| {
            (
                Some(town) == enemys_way,
                is_unsafe(town),
                Some(town) != own_way,
                !is_friendly(town),
                miles,
                town,
            )
        });
        ways.first().map(|&(_, town)| town)
    }

    /// The step that takes a force to a town.
    pub fn march_to(&self, force: Id, town: Id) -> Option<Step> {
        let steps = self.step_commands(&self.thing(force)?.kind);
        let (march, place) = steps.iter().find_map(|step| Some((step, step.destination()?)))?;
        let mut command = Invocation::new(
            march.set.name.clone(),
            march.signature().verb.clone(),
            Default::default(),
        );
        command.args.push(march.actor.key.clone(), force.into());
        command.args.push(place.key.clone(), town.into());
        Some(Step { command, on: None })
    }
}
