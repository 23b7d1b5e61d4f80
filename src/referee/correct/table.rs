//! What the referee has to move, add or take away after a correction or an edit.

use itertools::Itertools;

use crate::base::text::{capital, join, list};
use crate::base::value::Value;
use crate::engine::{Deck, Game};
use crate::model::{Id, Thing};
use crate::view::report::{Block, Report, Tone};

/// How many changes are named.
pub const NAMED: usize = 12;

pub fn changes(before: &Game, after: &Game, with_decks: bool) -> Report {
    let ids = || after.changes().keys().copied();
    // A new name is told once, and not again for each thing that is linked to it.
    let mut renamed = before.clone();
    for new in ids().filter_map(|id| before.thing(id).and(after.thing(id))) {
        renamed.update_thing(new.id, |old| old.name = new.name.clone());
    }
    let names = ids().filter_map(|id| new_name(id, before, after));
    let things = ids().filter_map(|id| difference(id, &renamed, after));
    let decks = after.offered().filter(|_| with_decks).filter_map(|it| cards(it, before, after));
    let lines = times(before, after).chain(decks).chain(names).chain(things);
    report(lines.chain(debts(&renamed, after)).collect())
}

/// The same for one campaign under two versions of its rules.
pub fn after_an_edit(before: &Game, after: &Game) -> Report {
    let things = after.things().filter_map(|thing| difference(thing.id, before, after));
    report(times(before, after).chain(things).chain(debts(before, after)).collect())
}

fn report(mut lines: Vec<String>) -> Report {
    if lines.is_empty() {
        return Report::of(Tone::Plain, "Nothing changes on the table.");
    }
    if lines.len() > NAMED {
        let more = lines.split_off(NAMED).len();
        lines.push(format!("And {more} more: `show`."));
    }
    let mut report = Report::of(Tone::Heading, "On the table");
    report.blocks.extend(lines.into_iter().map(|line| Block::Item(Tone::Plain, "  ".into(), line)));
    report
}

fn times(before: &Game, after: &Game) -> impl Iterator<Item = String> {
    let date = after.date().filter(|&date| Some(date) != before.date());
    let clock =
        after.clock(after.active()).filter(|it| Some(it) != before.clock(before.active()).as_ref());
    date.map(|date| date.spoken()).into_iter().chain(clock).map(|it| format!("It is {it}."))
}

/// "bag: put back 1 blue; take out 1 red."
fn cards(deck: &Deck, before: &Game, after: &Game) -> Option<String> {
    let (was, is) = ((deck.drawn)(before), (deck.drawn)(after));
    let moved = |what: &str, more: &[usize], fewer: &[usize]| {
        let counts = more.iter().zip(fewer).map(|(more, fewer)| more.saturating_sub(*fewer));
        let cards = counts.zip(&deck.cards).filter(|(count, _)| *count > 0);
        let cards = list(cards.map(|(count, card)| format!("{count} {card}")), "and");
        (!cards.is_empty()).then(|| format!("{what} {cards}"))
    };
    let moves = [moved("put back", &was, &is), moved("take out", &is, &was)];
    let moves = join(moves.into_iter().flatten(), "; ");
    (!moves.is_empty()).then(|| format!("{}: {moves}.", deck.name))
}

/// Parts are called after their whole, so it speaks for them.
fn new_name(id: Id, before: &Game, after: &Game) -> Option<String> {
    let renaming = |id| before.thing(id).zip(after.thing(id)).filter(|(a, b)| a.name != b.name);
    let (old, new): (&Thing, &Thing) = renaming(id)?;
    let is_whole = new.owner().and_then(renaming).is_none();
    is_whole.then(|| format!("{} is now {}.", old.name, new.name))
}

/// "curtain: damage 9, not 11."
fn difference(id: Id, before: &Game, after: &Game) -> Option<String> {
    let (old, new) = match (before.thing(id), after.thing(id)) {
        (None, None) => return None,
        (Some(old), None) => return Some(format!("Take away {} {}.", old.kind, old.name)),
        (None, Some(new)) => return Some(format!("Add {} {}.", new.kind, new.name)),
        (Some(old), Some(new)) => (old, new),
    };
    let (was, is) = (before.values_shown(old).ok()?, after.values_shown(new).ok()?);
    let spoken = |value: Option<&Value>| value.map_or("none".into(), Value::spoken);
    let fields = is.0.iter().chain(&was.0).map(|(field, _)| field).unique();
    let fields =
        fields.filter(|field| spoken(was.get(field)) != spoken(is.get(field))).map(|field| {
            let word = field.replace('_', "-");
            match (is.get(field), was.get(field)) {
                (Some(Value::Flag(true)), _) => format!("now {word}"),
                (_, Some(Value::Flag(true))) => format!("no longer {word}"),
                (is, was) => format!("{word} {}, not {}", spoken(is), spoken(was)),
            }
        });
    let fields = join(fields, "; ");
    (!fields.is_empty()).then(|| format!("{}: {fields}.", new.name))
}

/// The throws and tests that `due` now lists, and did not.
fn debts(before: &Game, after: &Game) -> impl Iterator<Item = String> {
    let owed = |game: &Game| {
        let agenda = game.agenda(game.active()).unwrap_or_default();
        agenda.owed.iter().map(|owed| owed.told.to_string()).collect_vec()
    };
    let mut was = owed(before);
    let is_new = move |debt: &String| {
        was.iter().position(|old| old == debt).map(|at| was.swap_remove(at)).is_none()
    };
    owed(after).into_iter().filter(is_new).map(|debt| capital(&debt) + ".")
}
