//! What a roster's rows are, where they do not say. Its headings decide, against the kinds in play.

use itertools::Itertools;

use super::Roster;
use crate::base::error::{Result, error};
use crate::base::text::{list, plural};
use crate::engine::Game;
use crate::engine::kinds::field_called;
use crate::formats::import::{Line, headings};
use crate::model::geography::Place;
use crate::model::{Kind, Part};

/// So many columns that only another kind has are no coincidence.
const TELLING: usize = 2;

/// The kinds that a row can be.
fn addable<'a>(kinds: Vec<&'a Kind>, game: &Game) -> impl Iterator<Item = &'a Kind> {
    kinds.into_iter().filter(|kind| **kind != Kind::SIDE && game.made_by(kind).is_none())
}

/// The column that is headed with a kind in play, like Army. Of Ship and Fleet it is Ship, whose
/// field the other is.
pub fn headed(header: &Line, game: &Game) -> Option<(usize, Kind)> {
    let kinds = addable(game.kinds_in_play(), game).collect_vec();
    let named = header.cells.iter().enumerate().filter_map(|(at, heading)| {
        Some((at, *kinds.iter().find(|kind| headings::is(heading, kind.word()))?))
    });
    let fields = |kind: &Kind| {
        header.cells.iter().filter(|heading| field_called(kind, heading, game).is_some()).count()
    };
    named
        .min_by_key(|(_, kind)| std::cmp::Reverse(fields(kind)))
        .map(|(at, kind)| (at, kind.clone()))
}

impl Roster<'_> {
    /// Refuses a sheet that two kinds fit alike.
    pub(super) fn usual_kind(&self, game: &Game) -> Result<Kind> {
        let troops =
            game.sets().find_map(|set| set.troops.as_ref()).unwrap_or(const { &Kind::SIDE });
        let chosen =
            if game.has_picked_rules() { game.kinds_in_play() } else { game.usual_kinds() };
        let heading = self.header.cell_in(self.names);
        let named =
            addable(game.kinds_in_play(), game).find(|kind| headings::is(heading, kind.word()));
        // Unit is anyone's word for a regiment.
        if let Some(kind) = self
            .told
            .as_ref()
            .or(named.filter(|_| game.active().is_book || !headings::heads_names(heading)))
        {
            return Ok(kind.clone());
        } else if headings::heads_towns(self.header) {
            return Ok(Place::KIND);
        }
        let fits = |kind: &Kind, heading: &str| field_called(kind, heading, game).is_some();
        let suits_troops = |heading: &str| fits(troops, heading) || headings::is_usual(heading);
        let telling = |kind: &Kind| {
            self.columns()
                .filter(|(_, heading)| fits(kind, heading) && !suits_troops(heading))
                .count()
        };
        let best = addable(chosen, game)
            .filter(|kind| *kind != troops && telling(kind) > 0)
            .max_set_by_key(|kind| telling(kind));
        let Some(first) = best.first() else { return Ok(troops.clone()) };
        let is_only_of_troops = |(_, heading): (usize, &str)| {
            !fits(first, heading) && (fits(troops, heading) || headings::counts_men(heading))
        };
        let has_troops_columns = self.columns().any(is_only_of_troops);
        let fits_whole = self.columns().all(|(_, heading)| fits(first, heading));
        let is_telling = telling(first) >= TELLING || fits_whole && game.active().is_book;
        match (is_telling, has_troops_columns, &best[..]) {
            (true, false, [only]) => Ok((*only).clone()),
            (true, false, _) => Err(two_things(best)),
            (false, _, _) if !fits_whole || !game.has_picked_rules() => Ok(troops.clone()),
            _ => Err(two_things([troops].into_iter().chain(best).collect())),
        }
    }
}

fn two_things(kinds: Vec<&Kind>) -> crate::base::error::Error {
    let kinds = kinds.iter().map(|kind| plural(kind.word())).collect_vec();
    error!("its headings would do for {}", list(&kinds, "or")).hint(format!(
        "end the line with {}",
        list(kinds.iter().map(|kind| format!("`as {kind}`")), "or")
    ))
}
