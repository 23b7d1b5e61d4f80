//! The rule sets. They know nothing of the journal, the terminal, JSON or each other.
//!
//! `common` has what any of them may use, and `siege` what the two siege games share.

mod brands_hill;
mod charge;
mod common;
mod kriegspiel;
mod siege;
mod strategic;

use crate::engine::RuleSet;

/// In the order in which they are offered a verb. The first is active until another is picked.
pub fn built_in() -> Vec<RuleSet> {
    vec![charge::rules(), brands_hill::rules(), kriegspiel::rules(), strategic::rules()]
}
