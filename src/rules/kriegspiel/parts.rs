//! Houses, and what this game adds to the walls, guns and jobs of any siege.

use super::Table;
use crate::engine::prelude::*;
use crate::rules::siege::{Battering, BreachRepaired, Gun, Job, SiegeGame, Wall};

pub const SIEGE_GAME: SiegeGame = SiegeGame {
    distance: |length| count(length.brief(), "polygon"),
    step: "move",
    battering: |wall, game| game.also::<Masonry, _>(wall).battering(game),
    details,
};

fields! {
    pub struct Masonry: Wall {
        /// hits taken
        hits: u32,
        /// feet of masonry
        thickness: Option<Decimal>,
        /// the range of the untracked guns that batter it
        range: Option<Decimal>,
        /// it is an outwork that has been taken by storm
        carried: bool,
    }
}

impl Masonry {
    fn battering(&self, game: &Game) -> Result<Battering> {
        let needed = game.table_or_printed::<Table>()?.hits_to_breach(self.thickness);
        Ok(Battering { taken: self.hits, needed })
    }

    pub fn repaired(play: &mut Play, &BreachRepaired(wall): &BreachRepaired) -> Result<()> {
        play.game.update(wall, |masonry: &mut Self| masonry.hits = 0);
        Ok(())
    }
}

impl Behaviour for Tracked<Masonry> {
    const TALLIES: &'static [&'static str] = &["hits"];
    const VERDICTS: &'static [&'static str] = &["carried"];

    fn summary(&self, _: &Game) -> Result<Phrase> {
        Ok(Phrase::of(&self.carried.then_some("CARRIED")))
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        if !edit.has("breached") && (edit.has("hits") || (edit.has("thickness") && self.hits > 0)) {
            let Battering { taken, needed } = self.battering(&play.game)?;
            play.game.update(self.id, |wall: &mut Wall| wall.breached = taken >= needed);
        }
        Ok(())
    }
}

fields! {
    pub struct House: "house" {
        /// hits on its walls
        hits: u32,
        /// moves for which it will go on burning
        burning: u32,
        /// it cannot be set on fire
        bombproof: bool,
    }
}

impl Behaviour for Tracked<House> {
    const DERIVED: &'static [(&'static str, Derived)] = &[("cover", Derived::Whole)];
    const TALLIES: &'static [&'static str] = &["hits"];

    fn summary(&self, game: &Game) -> Result<Phrase> {
        let cover = game.table_or_printed::<Table>()?.house_cover(self.hits);
        let pieces = [
            Some(format!("{}, cover {cover}", count(self.hits, "hit"))),
            self.bombproof.then(|| "bombproof".into()),
            (self.burning > 0).then(|| format!("BURNING for {}", count(self.burning, "move"))),
        ];
        Ok(Phrase::join(pieces, ", "))
    }

    fn derived(&self, game: &Game) -> Result<Values> {
        let cover = game.table_or_printed::<Table>()?.house_cover(self.hits);
        Ok(Values::default().with("cover", cover))
    }
}

choice! {
    pub enum GunType: "type" {
        Field = "field", Siege = "siege", Swivel = "swivel", Howitzer = "howitzer",
        LightMortar = "light-mortar", Mortar = "mortar", HeavyHowitzer = "heavy-howitzer",
    }
}

impl GunType {
    pub fn throws_shells(self) -> bool {
        !matches!(self, Self::Field | Self::Siege | Self::Swivel)
    }
}

choice! {
    pub enum Mounting: "mounting" {
        Embrasure = "embrasure", Barbette = "barbette", Casemate = "casemate",
    }
}

fields! {
    pub struct Ordnance: Gun {
        /// its type
        r#type: Option<GunType>,
        /// the weight of its shot, in pounds
        pounder: Option<u32>,
        /// how it is mounted
        mounting: Option<Mounting>,
        /// traverses shield it from ricochet
        traverses: bool,
        /// hits on its crew
        crew_hits: u32,
    }
}

impl Behaviour for Tracked<Ordnance> {
    const TALLIES: &'static [&'static str] = &["crew_hits"];
}

fields! {
    pub struct Exposure: Job {
        /// the party is under fire
        under_fire: bool,
    }
}

impl Behaviour for Tracked<Exposure> {}

fn details(id: Id, game: &Game) -> Phrase {
    let Some(gun) = game.get::<Ordnance>(id) else {
        let is_under_fire = game.get::<Exposure>(id).is_some_and(|job| job.under_fire);
        return Phrase::of(&is_under_fire.then_some("under fire"));
    };
    let weight = gun.pounder.map(|pounds| format!("{pounds}-pounder"));
    let pieces = [
        gun.r#type.map(|own| own.to_string()).or(weight),
        gun.mounting.map(|own| own.to_string()),
        (gun.crew_hits > 0).then(|| count(gun.crew_hits, "crew hit")),
    ];
    Phrase::join(pieces, ", ")
}
