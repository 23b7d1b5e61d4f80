//! Putting right an entry that later ones have followed.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::prelude::*;
use crate::engine::command::{EntryRange, Inner};
use crate::referee::Replies;
use crate::referee::correct::Correction;

const GIVES: &str = "`changed`, the numbers of the entries that are now different, and `struck`, \
    those of them that are struck out";

pub fn commands() -> Commands {
    vec![
        Command::talk("fix", "correct an earlier entry", fix)
            .correction()
            .about(
                "Entry N becomes this command, in which things go by their present names; or the \
                same one with other dice. Without = it keeps its dice. Later entries that this \
                touches are played again with the dice they had. If one would be refused, or need \
                a new die, nothing changes; `force fix` strikes it out, or throws the die. One \
                `undo` takes it all back. `fix N` alone restores a struck entry.",
            )
            .gives(GIVES)
            .examples(&[
                "add wall curtain",
                "breach curtain 2 guns = 4 5",
                "next",
                "fix 2 = 4 3",
                "fix 2 breach curtain 1 gun",
            ])
            .verbatim(),
        Command::talk("strike", "take out earlier entries", strike)
            .correction()
            .about(
                "These entries never happened. What follows them is played again, as for `fix`. \
                `strike 4-7` takes all that `journal` shows from 4 to 7.",
            )
            .gives("`changed` and `struck`, as `fix` does")
            .examples(&[
                "add regiment 50th men 48",
                "lose 50th 4",
                "lose 50th 4",
                "strike 2 because it was entered twice",
            ])
            .verbatim(),
        Command::talk("insert", "add a forgotten entry", insert)
            .correction()
            .about(
                "Plays a command as if it had been typed just before entry N. It takes the next \
                number, and what follows it is played again, as for `fix`.",
            )
            .gives("`inserted`, its number; `changed` and `struck`, as `fix` does")
            .examples(&["add wall curtain", "next", "insert 2 breach curtain 2 guns = 4 5"])
            .verbatim(),
    ]
}

arguments! {
    struct Fix {
        /// the entry that is corrected
        entry: u32 => alone(),
        /// what it should have been
        command: Inner => called("command").otherwise("the same command"),
    }
    struct Insert {
        /// the entry that it comes just before
        entry: u32 => alone().marked_by(&["before"]),
        /// what was forgotten
        command: Inner => called("command"),
    }
    struct Strike {
        /// numbers like 12, or ranges like 4-7
        entries: Vec<EntryRange> => called("n").required(),
        /// why, for the erratum
        reason: Option<String> => text().after("because"),
    }
}

fn fix(
    referee: &mut Referee,
    call: &Call,
    Fix { entry, .. }: Fix,
    replies: Option<&mut Replies>,
) -> Result<Answer> {
    let (command, dice) = (call.inner.as_deref(), call.dice.as_deref());
    referee.correct(call, &Correction::Fix { entry, command, dice }, replies)
}

fn insert(
    referee: &mut Referee,
    call: &Call,
    Insert { entry, .. }: Insert,
    replies: Option<&mut Replies>,
) -> Result<Answer> {
    let missing = || {
        error!("what should come before entry {entry}?").hint("add the command that was forgotten")
    };
    let command = call.inner.as_deref().ok_or_else(missing)?;
    referee.correct(call, &Correction::Insert { before: entry, command }, replies)
}

fn strike(
    referee: &mut Referee,
    call: &Call,
    args: Strike,
    replies: Option<&mut Replies>,
) -> Result<Answer> {
    let entries = entries_among(&args.entries, &referee.view(referee.screen(call.secret)))?;
    referee.correct(call, &Correction::Strike { entries, reason: args.reason.as_deref() }, replies)
}

/// A range means the entries that `journal` shows in it, errata aside.
fn entries_among(ranges: &[EntryRange], view: &View) -> Result<BTreeSet<u32>> {
    let mut entries = BTreeSet::new();
    for &EntryRange { first, last } in ranges {
        if first == last {
            entries.insert(first);
            continue;
        }
        let within =
            view.story().filter_ok(|it| !it.is_erratum && (first..=last).contains(&it.number));
        let within: Vec<u32> = within.map_ok(|passage| passage.number).try_collect()?;
        if within.is_empty() {
            return Err(
                error!("no entry stands from {first} to {last}").hint("`journal` shows what does")
            );
        }
        entries.extend(within);
    }
    Ok(entries)
}
