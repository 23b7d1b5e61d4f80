//! Drawing cards, and picking from a list.

use super::{Host, Machine, Spot};
use crate::base::error::Result;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{DeckId, Expr, Value};

impl<H: Host> Machine<'_, H> {
    pub(super) fn one_of(&mut self, label: &str, list: &Expr) -> Result<Value> {
        let mut bag = indexmap::IndexMap::<_, u32, rustc_hash::FxBuildHasher>::default();
        for item in self.value(list)?.items() {
            *bag.entry(item.clone()).or_default() += 1;
        }
        self.spend(bag.len())?;
        if bag.is_empty() {
            let what = format!("{} has nothing to pick from", self.written(list.place));
            return Err(self.fault(list.place, what, "have the rule test its count first"));
        }
        let mut bag = Vec::from_iter(bag);
        Ok(bag.swap_remove(self.host.pick(label, &bag)?).0)
    }

    /// Of each card.
    pub fn cards_left(&mut self, deck: DeckId) -> Result<Vec<u32>> {
        let (cards, drawn) = (&self.program[deck].cards, self.stored(Spot::Deck(deck))?);
        self.spend(cards.len())?;
        let drawn = |at| drawn.items().get(at).map_or(0, |drawn: &Value| drawn.index() as u32);
        Ok(cards.iter().enumerate().map(|(at, (_, all))| all.saturating_sub(drawn(at))).collect())
    }

    pub(super) fn draw(&mut self, id: DeckId, place: Place) -> Result<Value> {
        let (deck, mut left) = (&self.program[id], self.cards_left(id)?);
        if left.iter().all(|&left| left == 0) {
            let way_out = format!("have a rule `shuffle {}` first", deck.name);
            return Err(self.fault(place, format!("the {} is empty", deck.name), &way_out));
        }
        let bag =
            deck.cards.iter().zip(&left).map(|((card, _), left)| (card.clone().into(), *left));
        let at = self.host.pick(&deck.name, &bag.collect::<Vec<_>>())?;
        left[at] -= 1;
        let drawn =
            deck.cards.iter().zip(left).map(|((_, all), left)| i64::from(all - left).into());
        self.store(Spot::Deck(id), drawn.collect())?;
        Ok(deck.cards[at].0.clone().into())
    }
}
