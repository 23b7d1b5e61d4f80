//! Odds that a rule works out for itself.

use super::{Odds, Question, Until};
use crate::base::error::Result;

/// For a rule that can see its own steps, and so do better than running once for every branch.
pub trait OwnOdds {
    fn odds(&self, question: &Question) -> Result<Remarked<Odds>>;
    fn until(&self, question: &Question) -> Result<Remarked<Until>>;
}

pub struct Remarked<T> {
    pub answer: T,
    /// The odds of what the rule does to the things that it acts on.
    pub changes: Option<Odds>,
    /// What the odds leave out.
    pub remarks: Vec<String>,
}
