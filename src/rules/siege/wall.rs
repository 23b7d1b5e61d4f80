//! Walls. Each game keeps its own count of what a wall has taken.

use super::{Job, Siege, SiegeGame, summary};
use crate::engine::prelude::*;

fields! {
    /// One section of the fortress.
    pub struct Wall: "wall" {
        /// it has a breach
        breached: bool,
        /// it is an outwork, not the main wall
        ravelin: bool,
    }
}

/// What a wall has taken, and what makes a breach in it.
#[derive(Clone, Copy, Default)]
pub struct Battering {
    pub taken: u32,
    pub needed: u32,
}

/// Announced so that each game can clear its count.
pub struct BreachRepaired(pub Id);

impl Wall {
    /// The wall that a `breach` names, or else a stand-in. Only a stand-in can be told what it has
    /// `taken` so far, which is counted in `noun`.
    pub fn to_batter(
        play: &mut Play,
        named: Option<&Tracked<Self>>,
        noun: &str,
        taken: Option<u32>,
    ) -> Result<Tracked<Self>> {
        let Some(wall) = named else { return Ok(Tracked::stand_in("wall")) };
        if taken.is_some() {
            return Err(error!("{} keeps its own count of {noun}", wall.name)
                .hint(format!("to correct it, `set {} {noun} N`", wall.name.typed())));
        }
        if wall.breached && Job::at(wall.id, &play.game).is_none() {
            play.refuse(error!("{} is breached already", wall.name))?;
        }
        Ok(wall.clone())
    }

    /// "23/30  ███████████████░░░░░". It is full at any breach, since a mine's has no count.
    pub fn gauge(&self, taken: u32, needed: u32) -> Phrase {
        Phrase::gauge(if self.breached { taken.max(needed) } else { taken }, needed)
    }

    /// " BREACHED", if it is.
    pub fn verdict(&self) -> &'static str {
        if self.breached { " BREACHED" } else { "" }
    }
}

impl Tracked<Wall> {
    /// By the count of the game that has been battering it, or else of the one being played.
    fn battering(&self, game: &Game) -> Result<Battering> {
        let counts = game.offered::<SiegeGame>().map(|own| (own.battering)(self, game));
        let counts: Vec<_> = counts.collect::<Result<_>>()?;
        let begun = counts.iter().find(|count| count.taken > 0);
        Ok(begun.or(counts.first()).copied().unwrap_or_default())
    }
}

impl Behaviour for Tracked<Wall> {
    fn summary(&self, game: &Game) -> Result<Phrase> {
        let Battering { taken, needed } = self.battering(game)?;
        let state = phrase!("{}{}", self.gauge(taken, needed), self.verdict());
        Ok(summary![state, Job::progress_at(self.id, game)])
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        if edit.is_new {
            Siege::resume(&mut play.game);
        }
        if edit.is_new && !edit.has("ravelin") {
            self.ravelin = self.name.key().contains("ravelin");
        }
        Ok(())
    }

    fn measures(&self, game: &Game) -> Result<Vec<Measure>> {
        let Battering { taken, needed } = self.battering(game)?;
        let percent = (100 * u64::from(taken) / u64::from(needed.max(1))).min(100);
        let scale = Scale::percent(4, "Walls: percent of a breach");
        Ok(vec![(scale, if self.breached { 100 } else { percent })])
    }
}
