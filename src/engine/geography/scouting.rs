//! What forces and towns see of other sides, in the fog.

use itertools::Itertools;

use super::Matter;
use super::deployment::{Deployed, Deployment};
use super::sighting::Sight;
use crate::base::calendar::Date;
use crate::engine::prelude::*;
use crate::model::Readers;
use crate::model::geography::{Network, Position};

/// A side that has a force in sight.
struct Watch {
    side: Id,
    force: Id,
    at: Position,
}

impl Play<'_, '_> {
    /// The side of `watcher`, a force or a town, comes upon a force.
    pub fn sees(&mut self, watcher: Id, force: Id, at: Position, on: Option<Date>) -> Result<()> {
        if !self.game.is_foggy() {
            return Ok(());
        }
        let side =
            self.as_referee(|game| Ok(game.thing(watcher).and_then(|watcher| watcher.side)))?;
        side.into_iter().try_for_each(|side| self.watch(&Watch { side, force, at }, on, Sight::New))
    }

    pub(super) fn see_each_other(
        &mut self,
        [one, other]: [Id; 2],
        at: Position,
        on: Option<Date>,
    ) -> Result<()> {
        self.sees(one, other, at, on)?;
        self.sees(other, one, at, on)
    }

    /// A force has been put somewhere without marching there.
    pub fn look_around(&mut self, force: Id) -> Result<()> {
        self.scout(self.game.date(), Some(force))
    }

    /// The scouts' work on a day of marching. Where they keep to their own spot they have none,
    /// since those who come there are seen as they come.
    pub(super) fn scout_afar(&mut self, on: Date) -> Result<()> {
        let game = &self.game;
        let goes_afar = |forces: &dyn super::Forces| {
            forces.scouting_miles(game).is_ok_and(|miles| miles > Decimal::ZERO)
        };
        if game.is_foggy() && game.all_forces().any(goes_afar) {
            self.scout(Some(on), None)
        } else {
            Ok(())
        }
    }

    /// Has each side sight whatever is within its reach; or only what one force sees and is seen by.
    pub(in crate::engine) fn scout(&mut self, on: Option<Date>, only: Option<Id>) -> Result<()> {
        if !self.game.is_foggy() || self.is_for_odds() {
            return Ok(());
        }
        let watches = self.as_referee(|game| watches(only, game))?;
        watches.iter().try_for_each(|watch| self.watch(watch, on, Sight::Kept))
    }

    fn watch(
        &mut self,
        &Watch { side, force, at }: &Watch,
        on: Option<Date>,
        sight: Sight,
    ) -> Result<()> {
        if self.sight(side, force, at, on, sight)? {
            self.only_for(Readers::REFEREE, |play| {
                play.assumes_of(force, Matter::Scouting);
                Ok(())
            })?;
        }
        Ok(())
    }
}

fn watches(only: Option<Id>, game: &Game) -> Result<Vec<Watch>> {
    let (deployment, network, mut watches) = (Deployment::of(game), game.network(), Vec::new());
    for force in deployment.all.iter().filter(|force| only.is_none_or(|only| only == force.id)) {
        let reach = force.forces.scouting_miles(game)?;
        let towns = network.within(force.position, reach);
        let near = forces_near(force, &towns, reach, &deployment, &network);
        let holders = towns.iter().map(|&(_, town)| game.thing(town).and_then(|town| town.side));
        let sides = holders.chain(near.iter().map(|other| other.side)).flatten().unique();
        let others = sides.filter(|&side| Some(side) != force.side);
        watches.extend(others.map(|side| Watch { side, force: force.id, at: force.position }));
        if let Some(side) = force.side.filter(|_| only.is_some()) {
            watches.extend(near.iter().map(|other| Watch {
                side,
                force: other.id,
                at: other.position,
            }));
        }
    }
    Ok(watches)
}

/// The forces of other sides within reach of one, given the towns that are.
fn forces_near<'d, 'a>(
    force: &Deployed,
    towns: &[(Decimal, Id)],
    reach: Decimal,
    deployment: &'d Deployment<'a>,
    network: &Network,
) -> Vec<&'d Deployed<'a>> {
    let on_its_road = deployment.around(force.position.ends()[0]).filter(|other| {
        let miles = network.miles_along(force.position, other.position);
        other.position.is_with(force.position) || miles.is_some_and(|miles| miles <= reach)
    });
    let beyond_towns = towns.iter().flat_map(|&(miles, town)| {
        deployment.around(town).filter(move |other| {
            let ends = network.miles_to_ends(other.position);
            ends.iter().any(|&(further, end)| end == town && miles + further <= reach)
        })
    });
    let near = on_its_road.chain(beyond_towns).filter(|other| other.side != force.side);
    near.unique_by(|other| other.id).collect()
}
