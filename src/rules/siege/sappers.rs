//! Sapper groups, which do the jobs where a game counts them, and can be fired at in any.

use super::{Job, Task};
use crate::engine::prelude::*;

fields! {
    /// One group of engineers and sappers.
    pub struct Sappers: "sappers" {
        /// its men, if you count them
        men: Option<u32>,
        /// the group has been lost
        lost: bool,
        /// it owes a throw to survive
        in_danger: bool,
    }
}

impl Behaviour for Tracked<Sappers> {
    fn summary(&self, game: &Game) -> Result<Phrase> {
        let job = game.all::<Job>().find(|job| job.party == Some(self.id) && !job.halted);
        Ok(match job.as_ref().and_then(|job| game.thing(job.on)) {
            _ if self.lost => "LOST".into(),
            _ if self.in_danger => "must throw to survive".into(),
            _ if job.is_some_and(|job| job.task == Task::Countermine) => "countermining".into(),
            Some(work) => phrase!("at work on {}", work),
            None => "free".into(),
        })
    }
}
