//! Drawing cards, and picking from a list.

use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Event, Host, Machine, Spot};
use crate::base::error::Result;
use crate::rulebook::limits;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{DeckId, Expr, Type, Value};

/// Each value, with how many chances it has.
type Bag = IndexMap<Value, u32, FxBuildHasher>;

/// The most chances that one item may have in a pick.
const MOST_WEIGHT: usize = 10_000;

impl<H: Host> Machine<'_, H> {
    pub(super) fn one_of(&mut self, label: &str, parts: &[Expr]) -> Result<Value> {
        let (list, mut bag) = (&parts[0], Bag::default());
        for item in self.value(list)?.items() {
            let weight =
                parts.get(1).map_or(Ok(1), |it| self.of_item(item, it).map(|it| it.index()))?;
            if weight > MOST_WEIGHT {
                let what = format!("a weight cannot be more than {MOST_WEIGHT}");
                return Err(self.fault(parts[1].place, what, "divide them all by the same number"));
            } else if weight > 0 {
                *bag.entry(item.clone()).or_default() += weight as u32;
            }
        }
        self.spend(bag.len())?;
        if bag.is_empty() {
            let what = format!("{} has nothing to pick from", self.written(list.place));
            return Err(self.fault(list.place, what, "have the rule test its count first"));
        }
        let mut bag = Vec::from_iter(bag);
        Ok(bag.swap_remove(self.host.pick(self.label.as_deref().unwrap_or(label), &bag)?).0)
    }

    /// Each throw is asked for in the name of its item.
    pub(super) fn best(&mut self, parts: &[Expr], place: Place) -> Result<Value> {
        let (mut best, score, label) =
            (self.value(&parts[0])?.items().to_vec(), &parts[1], self.label.clone());
        for pass in 0.. {
            if best.len() < 2 || pass > 0 && !score.throws {
                break;
            } else if pass == limits::PASSES {
                return Err(self.too_many_passes(place));
            }
            let mut scored = Vec::new();
            for item in best {
                if score.throws && self.host.is_real() {
                    let whose = self.spoken(&item, &Type::Mixed);
                    self.label = Some(
                        label.as_ref().map_or(whose.clone(), |it| format!("{it}, {whose}")).into(),
                    );
                }
                scored.push((self.of_item(&item, score)?.number(), item));
            }
            best = scored
                .into_iter()
                .max_set_by_key(|(score, _)| *score)
                .into_iter()
                .map(|(_, item)| item)
                .collect();
        }
        self.label = label;
        Ok(best.into_iter().next().unwrap_or(Value::None))
    }

    /// How many there are of each card: those with words, and then those of things.
    pub(super) fn cards_left(&mut self, id: DeckId) -> Result<Vec<(Value, u32)>> {
        let (deck, drawn) = (&self.program[id], self.stored(Spot::Deck(id))?);
        let drawn = |at| drawn.items().get(at).map_or(0, |drawn: &Value| drawn.index() as u32);
        let words = deck.cards.iter().enumerate();
        let words =
            words.map(|(at, (card, all))| (card.clone().into(), all.saturating_sub(drawn(at))));
        let (mut left, mut things) = (Vec::from_iter(words), Bag::default());
        if let Some((list, _)) = &deck.things {
            for thing in self.value(list)?.items().iter().filter(|it| it.thing().is_some()) {
                *things.entry(thing.clone()).or_default() += 1;
            }
            for thing in self.stored(Spot::Drawn(id))?.items() {
                things.get_mut(thing).into_iter().for_each(|left| *left = left.saturating_sub(1));
            }
        }
        left.extend(things);
        self.spend(left.len()).map(|()| left)
    }

    /// How many of each of a deck's words are drawn, or discarded.
    fn counts(&mut self, spot: Spot, id: DeckId) -> Result<Vec<usize>> {
        let counts = self.stored(spot)?;
        let of_card = |at| counts.items().get(at).map_or(0, Value::index);
        Ok((0..self.program[id].cards.len()).map(of_card).collect())
    }

    pub(super) fn discard(&mut self, card: &Expr, id: DeckId) -> Result<()> {
        let (deck, word) = (&self.program[id], self.value(card)?.word());
        let (drawn, mut discards) =
            (self.counts(Spot::Deck(id), id)?, self.counts(Spot::Discards(id), id)?);
        let at = deck.cards.iter().position(|(card, _)| *card == word);
        let Some(at) = at.filter(|&at| discards[at] < drawn[at]) else {
            let what = format!("no {word} is out of the {}", deck.name);
            return Err(self.fault(card.place, what, "discard only a card that has been drawn"));
        };
        discards[at] += 1;
        self.store(Spot::Discards(id), discards.into_iter().map(Value::from).collect())
    }

    pub(super) fn shuffle(&mut self, id: DeckId) -> Result<()> {
        let (deck, mut held) = (&self.program[id], vec![0; self.program[id].cards.len()]);
        if deck.has_discards {
            let (drawn, discards) =
                (self.counts(Spot::Deck(id), id)?, self.counts(Spot::Discards(id), id)?);
            self.store(Spot::Discards(id), held.iter().copied().map(Value::from).collect())?;
            held = drawn
                .iter()
                .zip(discards)
                .map(|(drawn, back)| drawn.saturating_sub(back))
                .collect();
        }
        self.store(Spot::Deck(id), held.into_iter().map(Value::from).collect())?;
        if deck.things.is_some() {
            self.store(Spot::Drawn(id), Value::List(Rc::default()))?;
        }
        self.host.tell(Event::Shuffled(id))
    }

    pub(super) fn draw(&mut self, id: DeckId, place: Place) -> Result<Value> {
        let (deck, mut left) = (&self.program[id], self.cards_left(id)?);
        if left.iter().all(|&(_, left)| left == 0) {
            let way_out = format!("have a rule `shuffle {}` first", deck.name);
            return Err(self.fault(place, format!("the {} is empty", deck.name), &way_out));
        }
        let at = self.host.pick(self.label.as_deref().unwrap_or(&deck.name), &left)?;
        left[at].1 -= 1;
        if at < deck.cards.len() {
            let drawn = deck.cards.iter().zip(&left);
            let drawn = drawn.map(|((_, all), (_, left))| i64::from(all - left).into());
            self.store(Spot::Deck(id), drawn.collect())?;
        } else {
            let mut drawn = [self.stored(Spot::Drawn(id))?.items(), &[left[at].0.clone()]].concat();
            drawn.sort_by_key(Value::thing);
            self.store(Spot::Drawn(id), Value::List(drawn.into()))?;
        }
        Ok(left.swap_remove(at).0)
    }
}
