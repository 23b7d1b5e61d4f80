//! Taking back and restoring. Both append an entry; nothing is ever rubbed out.

use super::prelude::*;
use crate::base::text::{join, keyword, shorten, yes_or_no};
use crate::journal::{Entry, Journal, Standing};
use crate::model::{Audience, Revealed};
use crate::referee::Replies;

/// How many of the entries undone at once are named.
const NAMED: usize = 8;
/// How many commands are undone without a question.
const UNQUESTIONED: usize = 5;

pub fn commands() -> Commands {
    vec![
        Command::talk("undo", "take back the last command", undo)
            .about(
                "Takes back the last command, or the last N, to any depth and across restarts; at \
                a terminal it asks before taking more than five. To keep a command's dice for the \
                one you meant, end that with `= same`.",
            )
            .gives("`undone`, the entries' numbers")
            .examples(&["breach 2 guns = 4 5", "undo", "breach 2 guns damage 9 = same"]),
        Command::work("rewind", "go back to just after an entry", rewind)
            .about(
                "Undoes every command given since entry N, corrections too. `redo all` comes \
                forward again.",
            )
            .gives("`undone`, the entries' numbers")
            .examples(&["add wall curtain", "breach curtain 2 guns", "next", "rewind 1"]),
        Command::work("redo", "restore what was undone", redo)
            .about(
                "Restores the command last undone, with its dice; or N of them, or all. A new \
                command ends the chance.",
            )
            .gives("`restored`, the entries' numbers, and `redone`, the last of them")
            .examples(&["ladder", "ladder", "undo 2", "redo", "redo all"]),
        Command::taking::<()>("again", "repeat the last command", Action::Again)
            .repeating()
            .about(
                "Repeats the last command, notes aside, with new dice. It takes `=`, `force` and \
                `odds`. Only `secret again` repeats a secret one.",
            )
            .examples(&["breach 2 guns", "again", "again = 6 6"]),
    ]
}

arguments! {
    struct Undo {
        /// how many
        commands: Option<u32> => alone().marked_by(&["last"]).otherwise("1"),
    }
    struct Rewind {
        /// the last entry that is to stand
        entry: u32 => measure().alone().marked_by(&["to"]),
    }
    struct Redo {
        /// how many
        commands: Option<u32> => alone().otherwise("1"),
        /// every one that was undone
        all: bool,
    }
}

fn undo(
    referee: &mut Referee,
    call: &Call,
    Undo { commands }: Undo,
    replies: Option<&mut Replies>,
) -> Result<Answer> {
    let wanted = commands.unwrap_or(1) as usize;
    let latest = |journal: &Journal| {
        let numbers = Vec::from_iter(journal.latest(Standing::Stands).take(wanted));
        match numbers.len() {
            _ if wanted == 0 => {
                Err(error!("`undo 0` would take nothing back").hint("say `undo`, or `undo 2`"))
            }
            0 => Err(error!("there is nothing to undo").hint("`journal` shows what stands")),
            some if some < wanted => Err(error!("only {} can be undone", count(some, "command"))
                .hint(format!("say `undo {some}`; `strike N` takes out entry N alone"))),
            _ => Ok(numbers),
        }
    };
    let Some(replies) = replies.filter(|_| wanted > UNQUESTIONED) else {
        return take_back(referee, call, latest);
    };
    let agreed = latest(&referee.journal)?;
    confirm(&referee.view(referee.screen(call.secret)), &agreed, replies)?;
    take_back(referee, call, |journal| match latest(journal)? == agreed {
        true => Ok(agreed),
        false => Err(error!("another terminal has just changed the campaign")
            .hint("nothing was undone; `journal` shows what stands")),
    })
}

/// `undo 99` may have been meant for entry 99.
fn confirm(view: &View, numbers: &[u32], replies: &mut Replies) -> Result<()> {
    let commands = numbers.len();
    let mut oldest_first = numbers.iter().rev().filter_map(|&it| view.passage(it).transpose());
    let reach = oldest_first.next().transpose()?.map_or(String::new(), |first| {
        let date = first.date.map_or(String::new(), |date| format!(" of {}", date.spoken()));
        format!(", as far as entry {}{date}, played {}", first.number, first.at.ago(view.now))
    });
    let mut news = Report::of(Tone::Warning, format!("That undoes {commands} commands{reach}."));
    news.line(format!("To take out entry {commands} alone, say `strike {commands}`."));
    match yes_or_no(&keyword(&replies.consent(news, "Undo them all?", join(numbers, " "))?)) {
        Some(true) => Ok(()),
        _ => Err(Error::abandoned()),
    }
}

fn rewind(referee: &mut Referee, call: &Call, Rewind { entry }: Rewind) -> Result<Answer> {
    take_back(referee, call, |journal| {
        if entry > 0 {
            journal.position(entry)?;
        }
        if journal.standing(entry) == Some(Standing::Undone) {
            return Err(error!("entry {entry} is undone").hint("`redo` goes forward"));
        }
        let later = Vec::from_iter(journal.latest(Standing::Stands).take_while(|&it| it > entry));
        match later.is_empty() {
            true => {
                Err(error!("nothing stands after entry {entry}").hint("`journal` shows what does"))
            }
            false => Ok(later),
        }
    })
}

/// Undoes the entries that `choose` gives, which are the latest that stand.
fn take_back(
    referee: &mut Referee,
    call: &Call,
    choose: impl FnOnce(&Journal) -> Result<Vec<u32>>,
) -> Result<Answer> {
    let (answer, numbers) = reverse(referee, call, "Undid", |journal, entry| {
        entry.undoes = choose(journal)?;
        let undone = read(journal, &entry.undoes)?;
        entry.changes = journal.reversal(&undone)?;
        let accepted = undone.iter().rfind(|one| one.accepts);
        entry.hand_edits = accepted.and_then(|one| journal.hand_edits_at(one.number - 1)).cloned();
        Ok(undone)
    })?;
    Ok(answer.with("undone", numbers))
}

fn redo(referee: &mut Referee, call: &Call, Redo { commands, all }: Redo) -> Result<Answer> {
    let wanted = commands.map_or(if all { usize::MAX } else { 1 }, |commands| commands as usize);
    let (answer, numbers) = reverse(referee, call, "Restored", |journal, entry| {
        let numbers = Vec::from_iter(journal.just_undone().take(wanted));
        if numbers.is_empty() {
            return Err(error!("there is nothing to redo").hint("`redo` follows `undo`"));
        }
        if numbers.len() < wanted && !all {
            let some = count(numbers.len(), "command");
            return Err(error!("only {some} can be redone").hint("say `redo all`"));
        }
        let redone = read(journal, &numbers)?;
        entry.redoes = numbers.last().copied();
        let accepted = redone.iter().rfind(|one| one.accepts);
        entry.hand_edits = accepted.and_then(|one| one.hand_edits.clone());
        redone.iter().for_each(|one| entry.changes.extend(one.changes.clone()));
        Ok(redone)
    })?;
    Ok(answer.with("redone", numbers.last()).with("restored", numbers))
}

fn read(journal: &Journal, numbers: &[u32]) -> Result<Vec<Entry>> {
    let mut cursor = journal.cursor();
    numbers.iter().map(|&number| cursor.as_written(number)).collect()
}

/// Appends the entry that `fill` completes, and says which entries it reversed.
fn reverse(
    referee: &mut Referee,
    call: &Call,
    did: &str,
    fill: impl FnOnce(&Journal, &mut Entry) -> Result<Vec<Entry>>,
) -> Result<(Answer, Vec<u32>)> {
    let (now, screen, rules) = ((referee.now)(), referee.screen(call.secret), &referee.rules);
    referee.journal.append(|journal| {
        let mut entry = Entry::new(now, None, &call.line, String::new());
        let reversed = fill(journal, &mut entry)?;
        let after = Game::new(&journal.state, rules, Audience::Public)
            .with_changes(journal.changes(&entry)?);
        let revealed = after.single::<Revealed>().0;
        let is_public = |one: &Entry| {
            // Undoing `reveal` hides again what its line names.
            let named = one.command.as_ref().map_or(one.about.clone(), |it| it.named().collect());
            (!one.secret || revealed.contains(&one.number))
                && named.into_iter().all(|id| after.readers(id).is_everyone())
        };
        let tell = |audience| {
            let line = |one: &Entry| match audience == Audience::Referee || is_public(one) {
                true => format!("{did}: {}", shorten(&one.line, 100)),
                false => format!("{did} a secret entry."),
            };
            let more =
                (reversed.len() > NAMED).then(|| format!("And {} more.", reversed.len() - NAMED));
            join(reversed.iter().take(NAMED).map(line).chain(more), "\n")
        };
        (entry.text, entry.date) = (tell(Audience::Public), after.date());
        entry.weight = Weight::Clerical;
        let answer = Answer::says(tell(screen));
        Ok((Some(entry), (answer, reversed.iter().map(|one| one.number).collect())))
    })
}
