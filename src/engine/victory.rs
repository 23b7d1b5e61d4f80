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
    /// The side that won the last, unless that was drawn.
    pub winner: Option<Id>,
}

/// Announced before a victory is recorded. A set that has its own way to end what is on the table
/// refuses it.
pub struct VictoryClaimed(pub Tracked<Side>);

impl Play<'_, '_> {
    /// Gives the words that tell of it.
    pub fn record_victory(&mut self, side: &Tracked<Side>) -> Result<Phrase> {
        self.announce(&VictoryClaimed(side.clone()))?;
        self.record_result(Some(side.id));
        Ok(phrase!("VICTORY goes to {}.", side))
    }

    pub fn record_draw(&mut self) -> Phrase {
        self.record_result(None);
        "The game is a DRAW.".into()
    }

    fn record_result(&mut self, winner: Option<Id>) {
        let count = self.game.single::<Victories>().count.saturating_add(1);
        self.game.put_single(Victories { count, winner });
        self.outcome.weight = Weight::Major;
    }
}
