//! A side, whichever rules it plays under.

use super::{Behaviour, Derived, Scale};
use crate::base::error::Result;
use crate::base::phrase::{Phrase, phrase};
use crate::base::text::{count, grouped};
use crate::base::value::Values;
use crate::engine::Game;
use crate::model::{Tracked, fields};

fields! {
    pub struct Side: "side" {}
}

impl Behaviour for Tracked<Side> {
    const DERIVED: &'static [(&'static str, Derived)] = &[("men", Derived::Whole)];

    fn summary(&self, game: &Game) -> Result<Phrase> {
        let strength = game.strength(self.id)?.into_iter().filter(|(_, amount)| *amount > 0);
        let counts =
            strength.filter_map(|(scale, amount)| Some(count(grouped(amount), &scale.noun?)));
        let allies = game.allies_of(self.id).into_iter().filter_map(|ally| game.thing(ally));
        let allies = Some(Phrase::list(allies, "and")).filter(|allies| !allies.is_empty());
        let allied = allies.map(|allies| phrase!("allied with {}", allies));
        Ok(Phrase::join(counts.map(Phrase::from).chain(allied), ", "))
    }

    fn derived(&self, game: &Game) -> Result<Values> {
        let men = game.strength(self.id)?.remove(&Scale::MEN).unwrap_or(0);
        Ok(Values::default().with("men", men))
    }
}
