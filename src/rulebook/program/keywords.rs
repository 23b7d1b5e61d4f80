//! A word that lists keywords, each perhaps with a value: `Assault, Melta 2, Tough(3)`.

use super::{Arithmetic, Number, Word};
use crate::base::text::join;
use crate::rulebook::read::{Cell, Content};

pub struct Keyword {
    pub word: Word,
    pub value: Option<Content>,
    /// Both together, as they were written.
    pub entry: Word,
}

impl Keyword {
    pub fn of(entry: Word) -> Self {
        let text = entry.text();
        let bracketed = text.strip_suffix(')').and_then(|text| text.rsplit_once('('));
        let split = bracketed.or_else(|| text.rsplit_once(' ')).and_then(|(word, value)| {
            let value = Cell::new(value, Default::default()).content;
            let is_a_value =
                matches!(value, Content::Number(_) | Content::Score(_) | Content::Dice(_));
            (is_a_value && !word.trim().is_empty()).then(|| (Word::new(word), Some(value)))
        });
        let (word, value) = split.unwrap_or((entry.clone(), None));
        Self { word, value, entry }
    }
}

pub fn in_list(list: &Word) -> impl Iterator<Item = Keyword> {
    list.parts().filter(|entry| !entry.is_none()).map(Keyword::of)
}

/// The entry of a list that is for a keyword.
pub fn find(list: &Word, word: &Word) -> Option<Keyword> {
    // Most lists do not have it, and this says so without taking them apart.
    list.key().contains(word.key()).then(|| in_list(list).find(|it| it.word == *word))?
}

/// A value of 0 takes the keyword away.
pub fn with_value(list: &Word, word: &Word, value: Number) -> Word {
    let is_there = value != Number::ZERO && !word.is_none();
    replaced(list, word, is_there.then(|| Word::new(&format!("{word} {value}"))))
}

/// The list with a keyword added or taken away. Values that are plain numbers add up, the lower
/// of two scores is kept, and any other that is there already stays as it is.
pub fn changed(list: &Word, by: Arithmetic, keyword: Keyword) -> Word {
    match (find(list, &keyword.word).map(|old| old.value), &keyword.value, by) {
        (Some(Some(Content::Number(old))), Some(Content::Number(more)), _) => {
            let sum = by.apply(old, *more).unwrap_or(old);
            with_value(
                list,
                &keyword.word,
                if by == Arithmetic::Add { sum } else { sum.max(Number::ZERO) },
            )
        }
        (Some(Some(Content::Score(old))), Some(Content::Score(new)), Arithmetic::Add)
            if *new < old =>
        {
            replaced(list, &keyword.word, Some(keyword.entry))
        }
        (Some(None) | None, _, Arithmetic::Add) => {
            replaced(list, &keyword.word, Some(keyword.entry))
        }
        (_, _, Arithmetic::Add) => list.clone(),
        _ => replaced(list, &keyword.word, None),
    }
}

/// The list with another entry in the place of a keyword's, or with none for it.
fn replaced(list: &Word, word: &Word, mut entry: Option<Word>) -> Word {
    let kept =
        in_list(list).filter_map(|it| if it.word == *word { entry.take() } else { Some(it.entry) });
    let mut entries = Vec::from_iter(kept);
    entries.extend(entry);
    if entries.is_empty() { Word::none() } else { Word::new(&join(entries, ", ")) }
}
