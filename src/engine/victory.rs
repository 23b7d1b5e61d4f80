//! Who has won, whatever is being played.

use serde::{Deserialize, Serialize};

use super::kinds::Side;
use super::prelude::*;
use crate::model::single;

single!(Victories = 7 "victories");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Victories {
    /// How many have been recorded, so that a side's second in a row is a change too.
    pub count: u32,
    /// The side that won the last.
    pub winner: Option<Id>,
}

/// Announced before a victory is recorded. A set that has its own way to end what is on the table
/// refuses it.
pub struct VictoryClaimed(pub Tracked<Side>);

impl Play<'_, '_> {
    /// Gives the words that tell of it.
    pub fn record_victory(&mut self, side: &Tracked<Side>) -> Result<Phrase> {
        self.announce(&VictoryClaimed(side.clone()))?;
        let count = self.game.single::<Victories>().count.saturating_add(1);
        self.game.put_single(Victories { count, winner: Some(side.id) });
        self.outcome.weight = Weight::Major;
        Ok(phrase!("VICTORY goes to {}.", side))
    }
}
