//! A wall's damage, and what follows a breach, however it was made.

use super::{Clock, Table};
use crate::engine::prelude::*;
use crate::rules::siege::{Battering, BreachRepaired, TermsAnswered, Wall};

fields! {
    pub struct Damage: Wall {
        /// points of damage taken
        damage: u32,
    }
    bookkeeping {
        /// It has been breached since terms were last answered.
        terms_owed: bool,
    }
}

impl Damage {
    pub fn of(wall: &Tracked<Wall>, game: &Game) -> u32 {
        game.get::<Self>(wall.id).map_or(0, |own| own.damage)
    }

    /// It never falls, though a house rule may bring a breach below what the wall has taken.
    pub fn raise(wall: &Tracked<Wall>, damage: u32, game: &mut Game) {
        game.update(wall.id, |own: &mut Self| own.damage = own.damage.max(damage));
    }

    pub fn battering(&self, game: &Game) -> Result<Battering> {
        let needed = game.table_or_printed::<Table>()?.breach.points.get().into();
        Ok(Battering { taken: self.damage, needed })
    }
}

impl Behaviour for Tracked<Damage> {
    const TALLIES: &'static [&'static str] = &["damage"];

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        if edit.has("damage") && !edit.has("breached") {
            let Battering { taken, needed } = self.battering(&play.game)?;
            play.game.update(self.id, |wall: &mut Wall| wall.breached = taken >= needed);
        }
        Ok(())
    }
}

pub fn open(play: &mut Play, wall: &mut Tracked<Wall>) -> Result<()> {
    let width = play.game.table::<Table>()?.breach.width;
    wall.breached = true;
    play.game.put(wall);
    if wall.ravelin {
        say!(play, "Open a {width}\" breach in the ravelin.");
    } else {
        alert!(play, "Open a {width}\" breach. This is the moment to offer terms.");
        play.game.update(wall.id, |own: &mut Damage| own.terms_owed = true);
    }
    Ok(())
}

pub fn repaired(play: &mut Play, &BreachRepaired(wall): &BreachRepaired) -> Result<()> {
    play.game.update(wall, |own: &mut Damage| own.damage = 0);
    Ok(())
}

pub fn are_terms_owed(game: &Game) -> bool {
    game.single::<Clock>().terms_owed || game.all::<Damage>().any(|wall| wall.terms_owed)
}

pub fn terms_answered(play: &mut Play, _: &TermsAnswered) -> Result<()> {
    play.game.update_all(|wall: &mut Damage| wall.terms_owed = false);
    let clock = Clock { terms_owed: false, ..play.game.single() };
    play.game.put_single(clock);
    Ok(())
}
