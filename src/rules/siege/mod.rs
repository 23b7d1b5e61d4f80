//! What both siege games have: walls, guns, works, and jobs with clocks.

mod dig;
mod end;
mod firer;
mod gun;
mod hold;
mod jargon;
mod job;
mod roles;
mod sappers;
mod wall;
mod works;

pub use dig::{Plan, Work, WorkType, starting_range};
pub use end::{ENDINGS, End, Siege, TermsAnswered, endings};
pub use firer::Firer;
pub use gun::{Condition, Gun, GunPlaced};
pub use hold::{HELD_FIRE, hold_fire_command};
pub use job::{Job, Task, halt_command};
pub use roles::{role_of, side_in};
pub use sappers::Sappers;
pub use wall::{Battering, BreachRepaired, Wall};
pub use works::{Battery, Mine, MineState, Parallel, Sap, Stage};

use super::common::Combatant;
use crate::engine::history::Engagements;
use crate::engine::prelude::*;

/// A game that counts moves has ended one, so what is done once a move may be done again.
pub struct MoveEnds;

/// What differs between the siege games, in the things that they share.
pub struct SiegeGame {
    /// A distance in its units.
    pub distance: fn(Decimal) -> String,
    /// What its clock counts: "turn".
    pub step: &'static str,
    /// How far it has battered a wall.
    pub battering: fn(&Tracked<Wall>, &Game) -> Result<Battering>,
    /// What its own part of a gun or a job adds, in the middle of that thing's summary.
    pub details: fn(Id, &Game) -> Phrase,
}

impl SiegeGame {
    /// Gives a set all that a siege game keeps, to which it may then add parts of its own.
    pub fn played_by(self, set: RuleSet) -> RuleSet {
        let name = set.name.clone();
        set.offer(self)
            .on(
                move |play, claim| {
                    if play.game.is_active(&name) {
                        end::check_victory(play, claim)
                    } else {
                        Ok(())
                    }
                },
            )
            .offer(Engagements(end::engagement))
            .part::<Combatant>()
            .part::<Wall>()
            .part::<Sap>()
            .part::<Parallel>()
            .part::<Battery>()
            .part::<Mine>()
            .part::<Gun>()
            .part::<Job>()
            .single::<Siege>()
            .headings(&[("distance", "range")])
            .jargon(jargon::jargon())
    }

    /// The one in whose units things are shown: the active one, or else the first.
    fn shown<'a>(game: &Game<'a>) -> &'a Self {
        game.offered().next().expect("a siege game's things come with the game")
    }
}

fn distance(length: Decimal, game: &Game) -> String {
    (SiegeGame::shown(game).distance)(length)
}

fn details(id: Id, game: &Game) -> Phrase {
    Phrase::join(game.offered::<SiegeGame>().map(|own| (own.details)(id, game)), ", ")
}

/// A thing's summary, from those of its pieces that say something.
macro_rules! summary {
    ($($piece:expr),+ $(,)?) => { Phrase::join([$(Phrase::of(&$piece)),+], ", ") };
}
use summary;
