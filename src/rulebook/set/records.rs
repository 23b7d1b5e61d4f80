//! What books keep in a campaign, beside the fields of its things.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Book;
use crate::base::calendar::Date;
use crate::base::is_default;
use crate::engine::Game;
use crate::engine::command::Args;
use crate::model::{Audience, Id, Part, Schema, fields, single};
use crate::rulebook::program::{Deck, KindId};

single!(Imported = 20 "rulebooks");
single!(Clocks = 21 "rulebook-clocks");
single!(Decks = 22 "rulebook-decks");
single!(Debts = 23 "rulebook-debts");
single!(Letters = 24 "rulebook-letters");
single!(DrawnThings = 25 "rulebook-drawn");

/// The text of each book, by its name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Imported(pub BTreeMap<String, Rc<str>>);

/// By the book's name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Clocks(pub BTreeMap<String, Clock>);

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Clock {
    /// Counted through all the games of the campaign.
    pub turn: usize,
    /// How many of those belong to earlier games.
    #[serde(skip_serializing_if = "is_default")]
    pub earlier_turns: usize,
    /// By name, so that it stays itself when the book gains another.
    #[serde(skip_serializing_if = "is_default")]
    pub phase: String,
    #[serde(skip_serializing_if = "is_default")]
    pub playing: Option<Id>,
    /// The side that a rule has chosen to begin each of the sides' phases that come in a row.
    #[serde(skip_serializing_if = "is_default")]
    pub first: Option<Id>,
    /// The sides that have had their turn, if a rule has changed the order.
    #[serde(skip_serializing_if = "is_default")]
    pub played: Option<Vec<Id>>,
    /// The things that have had their go in this phase. The last has it now.
    #[serde(skip_serializing_if = "is_default")]
    pub acted: Vec<Id>,
    /// In a simultaneous phase, the things that were out before it began.
    #[serde(skip_serializing_if = "is_default")]
    pub fallen: Vec<Id>,
    /// If the days have stopped short: where, and the date that they were to reach.
    #[serde(skip_serializing_if = "is_default")]
    pub days_left: Option<(Date, Date)>,
}

/// By `BOOK:DECK`, the things whose cards have been drawn.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DrawnThings(pub BTreeMap<String, Vec<Id>>);

/// Those that wait for a turn, in the order sent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Letters(pub Vec<Letter>);

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Letter {
    pub book: String,
    pub side: Id,
    pub turn: usize,
    pub text: String,
}

/// By `BOOK:DECK`, how many of each card have been drawn.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Decks(pub BTreeMap<String, BTreeMap<String, usize>>);

/// In the order that they came to be owed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Debts(pub Vec<Debt>);

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Debt {
    pub book: String,
    pub rule: String,
    pub args: Args,
    /// When it falls due, if that is not at once.
    #[serde(skip_serializing_if = "is_default")]
    pub turn: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub date: Option<Date>,
    /// It falls due when the turn is at this phase.
    #[serde(skip_serializing_if = "is_default")]
    pub phase: String,
    /// That phase must be this side's.
    #[serde(skip_serializing_if = "is_default")]
    pub playing: Option<Id>,
    /// It came of something done in secret.
    #[serde(skip_serializing_if = "is_default")]
    pub secret: bool,
    /// It runs by itself when it falls due.
    #[serde(skip_serializing_if = "is_default")]
    pub automatic: bool,
    /// It need not be paid, and lapses when the clock moves on.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
    /// The side that is then told of it, though it is secret.
    #[serde(skip_serializing_if = "is_default")]
    pub side: Option<Id>,
}

fields! {
    /// The one thing that holds the fields of `extend game`, for every book.
    pub struct WholeGame: "game", made by "import" {}
}

/// A journal must be able to read these before it is known which books it has.
pub fn add_records(schema: &mut Schema) {
    schema.add_single::<Imported>();
    schema.add_single::<Clocks>();
    schema.add_single::<Decks>();
    schema.add_single::<Debts>();
    schema.add_single::<Letters>();
    schema.add_single::<DrawnThings>();
    schema.add_part::<WholeGame>();
}

/// How many of each of a deck's cards are out of it.
pub fn pile(key: &str, deck: &Deck, game: &Game) -> Vec<usize> {
    let drawn = game.single::<Decks>().0.remove(key).unwrap_or_default();
    let cards = deck.cards.iter();
    cards
        .map(|(card, all)| drawn.get(card.key()).map_or(0, |it| *it.min(&(*all as usize))))
        .collect()
}

pub fn things_drawn(book: &Book, deck: &Deck, game: &Game) -> Vec<Id> {
    game.single::<DrawnThings>().0.remove(&deck_key(book, deck)).unwrap_or_default()
}

pub fn deck_key(book: &Book, deck: &Deck) -> String {
    format!("{}:{}", book.name, deck.name)
}

pub fn discards_key(book: &Book, deck: &Deck) -> String {
    format!("{} discards", deck_key(book, deck))
}

/// Changes one book's clock.
pub fn update_clock(book: &Book, game: &mut Game, change: impl FnOnce(&mut Clock)) {
    let mut clocks: Clocks = game.single();
    change(clocks.0.entry(book.name.clone()).or_default());
    game.put_single(clocks);
}

pub fn the_game(game: &Game) -> Option<Id> {
    game.ids_of(&WholeGame::KIND).first().copied()
}

/// Tracks `game`, if the book has fields for it. A secret command would hide it, and so leaves it.
pub fn track_game(book: &Book, game: &mut Game) {
    if book.keeps_fields_in(KindId::GAME) && game.audience() == Audience::Public {
        game_to_write(game);
    }
}

pub fn game_to_write(game: &mut Game) -> Id {
    the_game(game).unwrap_or_else(|| game.make("game", None, WholeGame {}).id)
}
