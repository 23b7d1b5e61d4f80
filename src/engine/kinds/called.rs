//! The kind or the field that a roster's cell or heading names.

use super::Assignment;
use crate::base::error::Result;
use crate::base::matching::{self, Match};
use crate::base::text::{is_noun, keyword, list};
use crate::engine::Game;
use crate::model::{Field, Kind};

/// The field that a word names exactly, by its own name or by a set's other word for it.
pub fn field_called(kind: &Kind, word: &str, game: &Game) -> Option<Field> {
    let (word, fields) = (keyword(word), game.fields(kind));
    let exactly = |word: &str| fields.iter().find(|field| is_noun(word, &keyword(&field.key)));
    let synonyms = game.sets().flat_map(|set| &set.headings);
    let mut meanings = synonyms.filter(|(other, _)| is_noun(&word, other));
    exactly(&word).or_else(|| meanings.find_map(|(_, field)| exactly(field))).cloned()
}

/// A kind, or a type of one: a frigate is a ship whose type is frigate.
pub fn find_kind(word: &str, game: &Game) -> Result<(Kind, Option<Assignment>)> {
    let word = keyword(word);
    let mut kinds = Vec::from_iter(game.rules.kinds());
    kinds.sort_by_key(|kind| !game.active().plays_with(kind));
    let named = |kind: &Kind| is_noun(&word, kind.word()).then(|| (kind.clone(), None));
    let typed = |kind: &Kind| {
        let field = field_called(kind, "type", game)?;
        let is_offered = field.choices().iter().any(|choice| *choice == word);
        is_offered.then(|| (kind.clone(), Some((field, word.clone()))))
    };
    // A rulebook's type of battery is meant before the kind of a siege that is not in play.
    let is_of_the_book = |kind: &&Kind| game.active().is_book && game.active().plays_with(kind);
    let of_book = || kinds.iter().copied().filter(is_of_the_book);
    let found =
        (game.kinds_in_play().into_iter().find_map(named).or_else(|| of_book().find_map(typed)))
            .or_else(|| kinds.iter().copied().find_map(named))
            .or_else(|| game.rules.kinds().find_map(typed));
    if let Some(found) = found {
        return Ok(found);
    }
    let usual = game.usual_kinds();
    let found = match matching::find(&word, kinds.iter().map(|&kind| (kind.word(), kind))) {
        Match::Near(near) if usual.iter().all(|kind| kind.word() != near) => Match::Nothing,
        found => found,
    };
    let hint = format!("it can be {}", list(usual, "or"));
    Ok((found.or_error("kind", &word).map_err(|fault| fault.or_hint(hint))?.clone(), None))
}
