//! What a rule set says of the things that it has on the map.

use crate::base::calendar::Date;
use crate::engine::prelude::*;
use crate::model::geography::{March, Place, Position, Station, Terrain};
use crate::model::{Kind, Thing};

/// Something that the core does for every set, and that a set may list among its assumptions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Matter {
    Meeting,
    Fortress,
    Scouting,
    Alliance,
    FallingBack,
}

/// A force is a thing that marches, is met and sighted, and takes orders. A set need say only
/// which kinds those are, and their pace.
pub trait Forces {
    fn kinds(&self) -> &[Kind];

    /// The [effort](Self::effort) of one day's march.
    fn pace(&self, force: &Thing, game: &Game) -> Result<Decimal>;

    /// What a road takes to travel, for the core's own `march`.
    fn effort(&self, _force: &Thing, miles: Decimal, _terrain: Terrain, _game: &Game) -> Decimal {
        miles
    }

    /// In men. With none, a sighting gives no number, and no enemy is the stronger.
    fn strength(&self, _force: &Thing, _game: &Game) -> Result<u32> {
        Ok(0)
    }

    /// What the enemy takes so many men for.
    fn judge(&self, men: u32, _game: &Game) -> Result<u32> {
        Ok(men)
    }

    /// How many miles off, by road, its forces are sighted.
    fn scouting_miles(&self, _game: &Game) -> Result<Decimal> {
        Ok(Decimal::ZERO)
    }

    /// The forces that a thing is, or belongs to. The fog hides whatever has any.
    fn behind(&self, thing: &Thing, game: &Game) -> Vec<Id> {
        let own = [Some(thing), game.thing(thing.owner())].into_iter().flatten();
        let own = own.map(|own| game.top_of(own));
        own.filter(|own| self.kinds().contains(&own.kind)).map(|force| force.id).collect()
    }

    /// A set that has fields of its own for this says so here and in the next.
    fn station(&self, force: &Thing) -> Station {
        force.annex().cloned().unwrap_or_default()
    }

    fn put_station(&self, force: Id, station: Station, game: &mut Game) {
        game.put_annex(force, station);
    }

    /// It has nothing left to march or to fight with.
    fn is_lost(&self, force: &Thing, game: &Game) -> bool {
        game.is_extinct(force)
    }

    fn is_fortress(&self, _town: &Thing, _game: &Game) -> bool {
        false
    }

    fn is_besieged(&self, _town: &Thing) -> bool {
        false
    }

    /// How many times as long as the direct way a route may be, to keep clear of fortresses.
    fn detour(&self, _game: &Game) -> Result<Decimal> {
        Ok(2u32.into())
    }

    /// It is within walls, so an enemy that comes up is not face to face with it.
    fn is_sheltered(&self, _force: &Thing, _game: &Game) -> bool {
        false
    }

    /// It is fighting or shut in, so an enemy at hand calls for no decision.
    fn is_engaged(&self, _force: &Thing, _game: &Game) -> bool {
        false
    }

    /// What the referee may do about two enemies in one spot: in words, and as commands.
    fn choices(&self, _enemies: [&Thing; 2], _game: &Game) -> (String, Vec<Invocation>) {
        ("fight, or `march` one away".into(), Vec::new())
    }

    /// What the referee may do with a force that has come to an enemy's town.
    fn choices_at(&self, _force: &Thing, _town: &Thing, _game: &Game) -> Option<String> {
        None
    }

    fn assumption(&self, _matter: Matter) -> Option<&'static str> {
        None
    }
}

impl<'a> Game<'a> {
    /// What every set says of its forces, the active set's first.
    pub(in crate::engine) fn all_forces(&self) -> impl Iterator<Item = &'a dyn Forces> + use<'a> {
        self.offered::<Box<dyn Forces>>().map(|forces| &**forces)
    }

    /// The set that moves things of a kind, with what it says of them.
    pub fn mover_of(&self, kind: &Kind) -> Option<(&'a RuleSet, &'a dyn Forces)> {
        self.sets().find_map(|set| {
            let mut own = set.offered::<Box<dyn Forces>>();
            Some((set, own.find(|forces| forces.kinds().contains(kind))?.as_ref()))
        })
    }

    /// A thing with what its set says of it, if it is a force.
    pub fn force(&self, id: impl Into<Option<Id>>) -> Option<(&Thing, &'a dyn Forces)> {
        let thing = self.thing(id)?;
        Some((thing, self.mover_of(&thing.kind)?.1))
    }

    /// Every force that is not lost, on the map or off it.
    pub fn living_forces(&self) -> Vec<(&Thing, &'a dyn Forces)> {
        let (mut kinds, mut living) = (Vec::new(), Vec::new());
        for forces in self.all_forces() {
            for kind in forces.kinds() {
                if !kinds.contains(&kind) {
                    kinds.push(kind);
                    let things = self.of_kind(kind).filter(|force| !forces.is_lost(force, self));
                    living.extend(things.map(|force| (force, forces)));
                }
            }
        }
        living
    }

    pub fn station(&self, force: Id) -> Station {
        self.force(force).map(|(force, forces)| forces.station(force)).unwrap_or_default()
    }

    pub fn put_station(&mut self, force: Id, station: Station) {
        if let Some((_, forces)) = self.force(force) {
            forces.put_station(force, station, self);
        }
    }

    /// Where a force or a town is.
    pub fn position(&self, id: Id) -> Option<Position> {
        if self.thing(id)?.is::<Place>() {
            return Some(Position::At(id));
        }
        self.station(id).position(self)
    }

    /// The same, for a rule that cannot do without that.
    pub fn known_position(&self, id: Id) -> Result<Position> {
        self.position(id).ok_or_else(|| {
            let name = self.thing(id).map(|thing| thing.name.typed()).unwrap_or_default();
            error!("{} is not on the map", Phrase::of(&self.thing(id)))
                .hint(format!("`set {name} place TOWN`"))
        })
    }

    pub fn pace(&self, force: Id) -> Result<Decimal> {
        let Some((force, forces)) = self.force(force) else {
            return Err(error!("that cannot march").hint("`show` lists what is tracked"));
        };
        match forces.pace(force, self)? {
            Decimal::ZERO => Err(error!("{} has no pace, and cannot march", force.name)),
            pace => Ok(pace),
        }
    }

    pub fn arrival(&self, force: Id, march: &March) -> Result<Date> {
        march.arrival(self.pace(force)?)
    }
}

impl Play<'_, '_> {
    /// Notes that the result rests on what a force's set assumes of a matter, if it does.
    pub(in crate::engine) fn assumes_of(&mut self, force: Id, matter: Matter) {
        let assumption = self.game.force(force).and_then(|(_, forces)| forces.assumption(matter));
        assumption.into_iter().for_each(|assumption| self.assumes(assumption));
    }
}
