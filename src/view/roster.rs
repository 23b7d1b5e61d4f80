//! The tracked things, side by side.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::grid::Grid;
use crate::base::phrase::{Phrase, phrase};
use crate::base::text::{capital, fold};
use crate::engine::Game;
use crate::model::{Id, Kind, Thing};

/// One side's things, or those of no side.
pub struct Section {
    pub side: Option<Id>,
    /// Empty if there are no sides.
    pub title: String,
    /// The side's state in a few words.
    pub summary: Phrase,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub id: Id,
    /// Left empty after its first row.
    pub group: String,
    name: Phrase,
    is_secret: bool,
    pub state: Phrase,
}

impl Section {
    /// For a page on which it goes without saying.
    pub fn unmark_secrets(&mut self) {
        self.rows.iter_mut().for_each(|row| row.is_secret = false);
    }

    pub fn grid(&self) -> Grid<Phrase> {
        let row = |Row { group, name, is_secret, state, .. }: &Row| {
            vec![
                group.into(),
                phrase!("{}{}", name, is_secret.then_some(" (secret)")),
                state.clone(),
            ]
        };
        Grid { rows: self.rows.iter().map(row).collect(), is_grouped: true, ..Grid::default() }
    }
}

/// Whether it is listed for itself, rather than under a thing that it is part of.
pub fn stands_alone(thing: &Thing, game: &Game) -> bool {
    game.thing(thing.owner()).is_none()
}

pub fn sections(game: &Game, is_wanted: impl Fn(&Thing) -> bool) -> Result<Vec<Section>> {
    let wanted = game.things().filter(|thing| !thing.is_side() && is_wanted(thing));
    let mut members = wanted.into_group_map_by(|thing| game.thing(thing.side).map(|side| side.id));
    let mut sections = Vec::new();
    for side in game.of_kind(&Kind::SIDE).map(Some).chain([None]) {
        let rows = rows(members.remove(&side.map(|side| side.id)).unwrap_or_default(), game)?;
        if rows.is_empty() && !side.is_some_and(&is_wanted) {
            continue;
        }
        let (title, summary) = match side {
            Some(side) => (capital(side.name.as_str()), game.summary(side)?),
            None if sections.is_empty() => Default::default(),
            None => ("Of no side".into(), Phrase::default()),
        };
        sections.push(Section { side: side.map(|side| side.id), title, summary, rows });
    }
    Ok(sections)
}

/// By kind, and then by group in the order that the groups first appear.
fn rows(mut things: Vec<&Thing>, game: &Game) -> Result<Vec<Row>> {
    let mut places = FxHashMap::default();
    things.sort_by_cached_key(|thing| {
        let next = places.len();
        let group = game.group(thing).map(|group| *places.entry(fold(&group)).or_insert(next));
        (game.rules.rank(&thing.kind), thing.kind.clone(), group)
    });
    let mut above = String::new();
    let row = |thing: &Thing| {
        let group = game.group(thing).unwrap_or_else(|| thing.kind.to_string());
        let is_repeated = std::mem::replace(&mut above, group.clone()) == group;
        let group = if is_repeated { String::new() } else { group };
        let (name, is_secret) = (Phrase::of(thing), thing.is_secret());
        Ok(Row { id: thing.id, group, name, is_secret, state: game.summary(thing)? })
    };
    things.into_iter().map(row).collect()
}
