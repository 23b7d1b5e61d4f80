//! Decks of cards.

use super::scope::Scope;
use super::{Checked, Checker, Noted, Typed};
use crate::rulebook::limits;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, DeckId, Expr, KindId, Op, Type};
use crate::rulebook::syntax::{Formula, Name};

impl Checker<'_> {
    pub(super) fn deck(&mut self, name: &Name) -> Checked<DeckId> {
        self.deck_called(&name.key).ok_or_else(|| {
            let what = format!("there is no deck called {}", self.written(name.place));
            let decks = self.tree.decks.iter().map(|deck| &deck.name.key);
            self.unknown(
                name,
                what,
                decks,
                &format!("write one like `deck {}: 6 blue, 5 red`", name.key),
            )
        })
    }

    pub(super) fn deck_called(&self, name: &str) -> Option<DeckId> {
        self.program.decks.iter().position(|deck| deck.name == name).map(DeckId)
    }

    /// `deck cards of every leader`.
    pub(super) fn decks_of_things(&mut self) {
        for (at, deck) in self.tree.decks.iter().enumerate() {
            let Some(things) = &deck.things else { continue };
            let checked = self.within(Scope::default(), |checker| checker.cards_of(things));
            self.program.decks[at].things = checked.ok();
        }
    }

    fn cards_of(&mut self, things: &Formula) -> Checked<(Expr, KindId)> {
        let (list, item) = self.list(things, None)?;
        self.without_dice(&list)?;
        let counts_cards = list.any(&mut |op| matches!(op, Op::CardsLeft(_)));
        match item {
            Type::Thing(kind) if !counts_cards => Ok((list, kind)),
            _ => {
                let way_out =
                    "write it like `deck cards of every leader`; for words, `deck bag: 6 blue`";
                Err(self.mistake(things.place, "these cannot be the things of a deck", way_out))
            }
        }
    }

    pub(super) fn draw(&mut self, name: &Name, place: Place) -> Checked<Typed> {
        let id = self.deck(name)?;
        let deck = &self.program[id];
        let cards = deck.words();
        let holds = match (&deck.things, &self.tree.decks[id.0].things) {
            (Some((_, kind)), _) if deck.cards.is_empty() => Type::Thing(*kind),
            (Some((_, kind)), _) => Type::Card(*kind, cards),
            (None, Some(_)) if self.scope.this.is_none() => return Err(Noted),
            (None, Some(_)) => {
                return Err(self.mistake(
                    place,
                    "a field cannot draw a thing",
                    "draw it in a rule",
                ));
            }
            (None, None) => Type::Word(cards),
        };
        Ok(Typed::new(Op::Draw(id), [], place, holds))
    }

    /// `deck pack: copies per Cards`.
    pub(super) fn decks_of_rows(&mut self) {
        for (at, deck) in self.tree.decks.iter().enumerate() {
            if let Some((column, chart)) = &deck.copies {
                let _ = self.within(Scope::default(), |it| it.fill_deck(DeckId(at), column, chart));
            }
        }
    }

    fn fill_deck(&mut self, deck: DeckId, name: &Name, chart: &Name) -> Checked<()> {
        let id = self.chart_of_rows(chart)?;
        let (column, chart) = (self.column_called(id, name)?, &self.program[id]);
        let copies =
            chart.column(column).map(|cell| u16::try_from(cell.content.number()?.whole()?).ok());
        let cards = chart.rows.words().zip(copies).map(|(row, copies)| Some((row, copies?.into())));
        let cards: Option<Vec<(_, u32)>> = cards.collect();
        match cards.filter(|all| all.iter().map(|it| it.1 as usize).sum::<usize>() <= limits::WORDS)
        {
            Some(cards) => {
                (self.program[deck].cards, self.program[deck].rows_of) = (cards, Some(id));
                Ok(())
            }
            None => {
                let way_out =
                    format!("give each row a whole number, with {} in all at most", limits::WORDS);
                Err(self.mistake(
                    name.place,
                    "this column does not say how many cards there are",
                    way_out,
                ))
            }
        }
    }

    pub(super) fn discard(&mut self, card: &Formula, name: &Name) -> Checked<Action> {
        let deck = self.deck(name)?;
        if self.tree.decks[deck.0].things.is_some() {
            let what = "a deck of things has no discards";
            return Err(self.mistake(name.place, what, "`shuffle` puts all its cards back"));
        }
        self.program[deck].has_discards = true;
        let cards = Type::Word(self.program[deck].words());
        Ok(Action::Discard(self.fitting(card, &cards, &format!("a card of {}", name.key))?, deck))
    }
}
