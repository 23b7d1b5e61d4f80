//! Kinds that are parts of others, and the lists that say which a new thing brings.

use super::{Action, FieldId, KindId, Origin, Program, Target, Value, Word};
use crate::base::text::is_noun;

/// What makes a kind a part of another.
#[derive(Debug, Clone, Copy)]
pub struct Part {
    pub whole: KindId,
    /// Its own field that has the whole.
    pub link: FieldId,
    /// Its own field that says how many it stands for.
    pub count: FieldId,
    /// The whole's field that lists such parts.
    pub list: FieldId,
    /// Each stands for just one, so that four tanks are four things.
    pub is_one_by_one: bool,
    pub may_be_alone: bool,
}

impl Program {
    /// A kind's fields that list parts, each with the kind of those.
    pub fn parts_of(&self, kind: KindId) -> impl Iterator<Item = (FieldId, KindId)> {
        self[kind].fields.iter().filter_map(|&field| match self[field].origin {
            Origin::Parts { kind, .. } => Some((field, kind)),
            _ => None,
        })
    }

    /// What makes it a part, then what makes its whole one, and so on.
    pub fn wholes_of(&self, kind: KindId) -> impl Iterator<Item = Part> {
        std::iter::successors(self[kind].part, |part| self[part.whole].part)
    }

    /// Whether there is more to a new thing of a kind than its fields.
    pub fn has_a_making(&self, kind: KindId) -> bool {
        self[kind].when_added.is_some() || self.parts_of(kind).next().is_some()
    }

    /// Whether a step adds a thing, removes one, or gives a part to another whole.
    pub fn moves_things(&self, action: &Action) -> bool {
        match action {
            Action::Change(change) if let Target::Field(_, field) = change.target => {
                matches!(self[field].origin, Origin::Whole)
            }
            action => matches!(action, Action::Add(_) | Action::Remove(..)),
        }
    }

    /// The types and counts in a list like `Sergeant, 4 Troopers`; or the entry that is no row.
    pub fn brought(&self, kind: KindId, list: &Value) -> Result<Vec<(Word, usize)>, Word> {
        let entries: Vec<Word> = match list {
            Value::List(rows) => rows.iter().map(Value::word).collect(),
            list => list.word().parts().filter(|entry| !entry.is_none()).collect(),
        };
        let read = |entry: Word| {
            let counted = || {
                counted(entry.text())
                    .and_then(|(row, count)| Some((self.type_called(kind, row)?, count)))
            };
            self.type_called(kind, entry.text())
                .map(|row| (row, 1))
                .or_else(counted)
                .ok_or(entry.clone())
        };
        entries.into_iter().map(read).collect()
    }

    /// The row of a kind's chart that some words name, in the singular or the plural.
    pub fn type_called(&self, kind: KindId, text: &str) -> Option<Word> {
        let (rows, word) = (&self[self[kind].types?.0].rows, Word::new(text));
        let exact = rows.position(&word).map(|at| rows.cells[at].as_word());
        exact.or_else(|| rows.words().find(|row| is_noun(word.key(), row.key())))
    }
}

/// `4 Troopers`, `4x Trooper` or `Trooper ×4`.
fn counted(entry: &str) -> Option<(&str, usize)> {
    let number = |text: &str| text.parse::<u32>().ok().map(|count| count as usize);
    let before = entry.split_once(' ').and_then(|(count, row)| {
        Some((row.trim_start_matches("× "), number(count.trim_end_matches(['x', '×']))?))
    });
    before.or_else(|| {
        let (row, count) = entry.rsplit_once(' ')?;
        Some((row, number(count.strip_prefix(['x', '×'])?)?))
    })
}
