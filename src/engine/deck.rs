//! Cards or chits that are drawn without putting back.

use super::Game;

type Drawn = Box<dyn Fn(&Game) -> Vec<usize>>;

/// A set [offers](super::RuleSet::offer) one for each of its decks.
pub struct Deck {
    pub name: String,
    /// Each sort, once.
    pub cards: Vec<String>,
    /// How many of each are out of it.
    pub drawn: Drawn,
}
