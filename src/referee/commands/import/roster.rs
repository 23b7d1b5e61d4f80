//! Saying how a file's rosters were read, so that a wrong guess is seen at once.

use itertools::Itertools;

use crate::formats::import::{Added, Remark};
use crate::referee::commands::prelude::*;

/// How many things, or names, are listed.
const LISTED: usize = 12;

/// Tells what was added, and gives the notes for the receipt.
pub fn describe(play: &mut Play, added: &Added) -> Vec<Remark> {
    let things = added.ids.iter().map(|&id| Phrase::of(&play.game.thing(id)));
    let is_any_old = added.ids.iter().any(|&id| play.game.before().thing(id).is_some());
    let verb = if is_any_old { "Added or filled in" } else { "Added" };
    lead!(play, "{verb} {}: {}.", added.ids.len(), some_of(things));
    let kinds = added
        .ids
        .iter()
        .filter_map(|&id| play.game.named_thing(id))
        .map(|thing| thing.kind.word().to_owned());
    let kinds =
        kinds.sorted().dedup_with_count().map(|(rows, kind)| count(rows, &kind)).collect_vec();
    let mut notes = vec![format!("Taken for a roster of {}.", list(kinds, "and"))];
    let reading = |(heading, field): &(String, String)| match heading.eq_ignore_ascii_case(field) {
        true => heading.clone(),
        false => format!("{heading} (as {field})"),
    };
    notes.push(format!(
        "Columns read: {}.",
        list(added.read_as.iter().map(reading).unique(), "and")
    ));
    if added.parts > 0 {
        notes.push(format!("Their models and equipment make {}.", count(added.parts, "part")));
    }
    if !added.own.is_empty() {
        notes.push(format!(
            "Kept as fields of their own: {}.",
            list(added.own.iter().unique(), "and")
        ));
    }
    if !added.numbered.is_empty() {
        let things = added.numbered.iter().map(|&id| Phrase::of(&play.game.thing(id)));
        tip!(play, "Numbered, as the name was taken: {}.", some_of(things));
    }
    notes.into_iter().map(Remark::Note).collect()
}

pub fn some_of(all: impl ExactSizeIterator<Item = Phrase>) -> Phrase {
    let more = (all.len() > LISTED).then(|| phrase!("{} more", all.len() - LISTED));
    Phrase::list(all.take(LISTED).chain(more), "and")
}
