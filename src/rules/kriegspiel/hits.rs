//! Hits on troops. What a hit costs is in the base game, so it is owed until the referee says.

use super::SET;
use crate::engine::prelude::*;
use crate::rules::common::Regiment;
use crate::rules::siege::Sappers;

fields! {
    pub struct HitRegiment: Regiment {
        /// hits from guns, whose losses have yet to be taken
        hits_owed: Option<u32>,
    }
}

fields! {
    pub struct HitSappers: Sappers {
        /// hits from guns, whose losses have yet to be taken
        hits_owed: Option<u32>,
    }
}

impl Behaviour for Tracked<HitRegiment> {
    fn summary(&self, _: &Game) -> Result<Phrase> {
        Ok(summary(self.hits_owed))
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        self.hits_owed = left_owing(self.id, self.hits_owed, edit, &play.game);
        Ok(())
    }
}

impl Behaviour for Tracked<HitSappers> {
    fn summary(&self, _: &Game) -> Result<Phrase> {
        Ok(summary(self.hits_owed))
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        self.hits_owed = left_owing(self.id, self.hits_owed, edit, &play.game);
        Ok(())
    }
}

fn summary(hits: Option<u32>) -> Phrase {
    Phrase::of(&hits.map(|hits| format!("losses owed for {}", count(hits, "hit"))))
}

fn men(troops: Id, game: &Game) -> Option<u32> {
    let of_regiment = game.get::<Regiment>(troops).and_then(|regiment| regiment.men);
    of_regiment.or_else(|| game.get::<Sappers>(troops)?.men)
}

/// Any loss settles the hits, even one of no men. A reinforcement does not.
fn left_owing(troops: Id, hits: Option<u32>, edit: &Edit, game: &Game) -> Option<u32> {
    let is_settled = edit.has("men") && men(troops, game) <= men(troops, &game.before());
    hits.filter(|&hits| hits > 0 && !is_settled)
}

/// What to type once the losses are known.
fn way_to_settle(troops: Id, game: &Game) -> String {
    let name = game.thing(troops).map(|troops| troops.name.typed()).unwrap_or_default();
    match men(troops, game) {
        Some(_) => format!("`lose {name} N`"),
        None => format!("`set {name} hits-owed 0`"),
    }
}

/// Keeps count of the hits on a target, if it is troops.
pub fn record(play: &mut Play, target: Id, hits: u32) {
    let game = &mut play.game;
    if game.get::<Regiment>(target).is_none() && game.get::<Sappers>(target).is_none() {
        return;
    }
    let add = |owed: &mut Option<u32>| *owed = Some(hits.saturating_add(owed.unwrap_or(0)));
    game.update(target, |regiment: &mut HitRegiment| add(&mut regiment.hits_owed));
    game.update(target, |sappers: &mut HitSappers| add(&mut sappers.hits_owed));
    tip!(play, "Take the losses by the base game: {}.", way_to_settle(target, &play.game));
}

pub fn owed(game: &Game) -> Vec<Owed> {
    let regiments = game.all::<HitRegiment>().map(|troops| (troops.id, troops.hits_owed));
    let sappers = game.all::<HitSappers>().map(|troops| (troops.id, troops.hits_owed));
    let line = |(troops, hits): (Id, Option<u32>)| {
        let (hits, way) = (count(hits?, "hit"), way_to_settle(troops, game));
        let told = phrase!("the losses of {} to {hits}{}", game.thing(troops), advice!(": {way}"));
        let lose = men(troops, game).map(|_| Invocation::bare(SET, "lose").with("name", troops));
        Some(Owed::new(told, lose))
    };
    regiments.chain(sappers).filter_map(line).collect()
}
