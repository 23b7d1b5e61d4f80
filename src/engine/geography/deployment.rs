//! Where every force on the map is, at one moment.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Forces;
use crate::engine::prelude::*;
use crate::model::geography::{Position, Station};

pub struct Deployed<'a> {
    pub id: Id,
    pub side: Option<Id>,
    pub forces: &'a dyn Forces,
    pub station: Station,
    pub position: Position,
}

pub struct Deployment<'a> {
    pub all: Vec<Deployed<'a>>,
    /// The places in that list of those that are at each town, or on a road out of it.
    by_town: FxHashMap<Id, Vec<usize>>,
}

impl<'a> Deployment<'a> {
    pub fn of(game: &Game<'a>) -> Self {
        let deployed = game.living_forces().into_iter().filter_map(|(force, forces)| {
            let station = forces.station(force);
            let position = station.position(game)?;
            Some(Deployed { id: force.id, side: force.side, forces, station, position })
        });
        let (all, mut by_town) = (deployed.collect_vec(), FxHashMap::<_, Vec<_>>::default());
        for (place, force) in all.iter().enumerate() {
            for town in force.position.ends().into_iter().dedup() {
                by_town.entry(town).or_default().push(place);
            }
        }
        Self { all, by_town }
    }

    /// Those that are at a town, or on a road out of it.
    pub fn around(&self, town: Id) -> impl Iterator<Item = &Deployed<'a>> {
        self.by_town.get(&town).into_iter().flatten().map(|&place| &self.all[place])
    }

    /// The towns that have two enemies around them.
    fn contested_towns(&self, game: &Game) -> FxHashSet<Id> {
        let is_contested = |&town: &Id| {
            let sides = self.around(town).map(|force| force.side).unique().collect_vec();
            sides.iter().any(|&one| sides.iter().any(|&other| game.are_enemies(one, other)))
        };
        self.by_town.keys().copied().filter(is_contested).collect()
    }

    /// Those that are in one spot.
    pub fn at(&self, spot: Position) -> impl Iterator<Item = &Deployed<'a>> {
        self.around(spot.ends()[0]).filter(move |force| force.position.is_with(spot))
    }
}

impl Game<'_> {
    /// Lists who is on the way, who has met and is yet to fight or part, and whose orders are held.
    pub fn list_movements(&self, agenda: &mut Agenda) -> Result<()> {
        if !self.network().is_empty() {
            let deployment = Deployment::of(self);
            let contested = deployment.contested_towns(self);
            for force in &deployment.all {
                if force.station.marching().is_some() {
                    let whereabouts = self.whereabouts(force.id)?;
                    agenda.coming.push(phrase!("{} is {}", self.thing(force.id), whereabouts));
                } else if contested.contains(&force.position.ends()[0]) {
                    self.list_enemies_at_hand(force, &deployment, agenda);
                }
            }
        }
        self.list_held_orders(agenda);
        Ok(())
    }

    fn list_enemies_at_hand(&self, force: &Deployed, all: &Deployment, agenda: &mut Agenda) {
        let undecided = |force: &Deployed| {
            let thing = self.thing(force.id).filter(|_| force.station.marching().is_none())?;
            (!force.forces.is_engaged(thing, self)).then_some(thing)
        };
        let is_enemy =
            |other: &&Deployed| other.id > force.id && self.are_enemies(force.side, other.side);
        for enemy in all.at(force.position).filter(is_enemy) {
            let (Some(own), Some(enemy)) = (undecided(force), undecided(enemy)) else { continue };
            let (choices, commands) = force.forces.choices([own, enemy], self);
            let told = phrase!("{} faces {} {}: {choices}", own, enemy, force.position.told(self));
            agenda.owed.push(Owed::new(told, commands));
        }
    }
}
