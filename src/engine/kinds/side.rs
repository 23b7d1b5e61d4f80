//! A side, whichever rules it plays under.

use super::{Behaviour, Derived, Scale};
use crate::base::error::Result;
use crate::base::phrase::Phrase;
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
        Ok(Phrase::join(counts, ", "))
    }

    fn derived(&self, game: &Game) -> Result<Values> {
        let men = game.strength(self.id)?.remove(&Scale::MEN).unwrap_or(0);
        Ok(Values::default().with("men", men))
    }
}
