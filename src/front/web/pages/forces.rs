//! The things on the table, as cards.

use askama::Template;
use itertools::Itertools;

use super::markup::Told;
use crate::base::error::Result;
use crate::base::text::capital;
use crate::engine::Game;
use crate::front::web::draft::handle;
use crate::model::geography::{Place, Sighting};
use crate::model::{Id, Kind, Thing};
use crate::view::roster::{self, Row};

#[derive(Template)]
#[template(path = "forces.html")]
pub struct Forces {
    sides: Vec<Force>,
    can_be_tapped: bool,
}

struct Force {
    title: String,
    summary: Told,
    /// Which of the chronicle's colours it has.
    colour: usize,
    handle: Option<String>,
    cards: Vec<Card>,
}

struct Card {
    /// Left empty after its first card.
    group: String,
    handle: String,
    name: String,
    /// Only where a side has several, and there is no room for headings.
    kind: Option<String>,
    state: Told,
    is_out: bool,
    is_secret: bool,
}

/// The same as on the map.
pub fn colour(side: Option<Id>, game: &Game) -> usize {
    game.of_kind(&Kind::SIDE).position(|thing| Some(thing.id) == side).map_or(5, |place| place % 6)
}

impl Forces {
    /// Those of the things wanted that the roster lists.
    pub fn listed(game: &Game, is_wanted: impl Fn(&Thing) -> bool) -> Result<Self> {
        Self::of(game, |thing| {
            is_wanted(thing) && roster::stands_alone(thing, game) && game.is_listed(thing)
        })
    }

    pub fn of(game: &Game, is_wanted: impl Fn(&Thing) -> bool) -> Result<Self> {
        let card = |Row { id, group, state, .. }| {
            let thing = game.thing(id)?;
            Some(Card {
                group: capital(&group),
                handle: handle(thing, game),
                name: thing.name.to_string(),
                kind: Some(thing.kind.to_string()),
                state: Told(state),
                is_out: game.is_out(id),
                is_secret: thing.is_secret() && !thing.is::<Sighting>(),
            })
        };
        // Towns are many, and it is the armies that are looked for.
        let is_a_place = |row: &Row| game.thing(row.id).is_some_and(|thing| thing.is::<Place>());
        let force = |section: roster::Section| Force {
            title: section.title,
            summary: Told(section.summary),
            colour: colour(section.side, game),
            handle: game.thing(section.side).map(|side| handle(side, game)),
            cards: section.rows.into_iter().sorted_by_key(is_a_place).filter_map(card).collect(),
        };
        let sides = roster::sections(game, is_wanted)?.into_iter().map(force).collect();
        Ok(Self { sides, can_be_tapped: true })
    }

    pub fn only_shown(mut self) -> Self {
        for side in &mut self.sides {
            if side.cards.iter().map(|card| &card.kind).all_equal() {
                side.cards.iter_mut().for_each(|card| card.kind = None);
            }
        }
        Self { can_be_tapped: false, ..self }
    }

    /// Without the line for each side.
    pub fn headless(mut self) -> Self {
        self.sides.iter_mut().for_each(|side| side.title.clear());
        self
    }

    pub fn is_empty(&self) -> bool {
        self.sides.is_empty()
    }
}
