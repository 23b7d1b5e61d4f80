//! What several rule sets have in common, and the events by which they hear of each other.

mod events;
mod regiment;
mod role;

pub use events::{
    BattleBegins, Fall, Mauled, Mauling, RegimentDestroyed, SiegeBegins, SiegeEnds, TermsRefused,
};
pub use regiment::{Arm, CountedElsewhere, Regiment, check_exists};
pub use role::{Combatant, Role};

pub use crate::engine::kinds::Side;
