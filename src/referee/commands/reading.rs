//! Reading the journal back.

use std::collections::VecDeque;

use super::prelude::*;
use crate::base::calendar::Date;
use crate::base::text::{capital, fold, shorten};
use crate::engine::kinds::Side;
use crate::view::Passage;
use crate::view::report::Block;

/// How many entries `journal` shows unless told, and how many matches `find` shows.
const LATEST: usize = 12;
const FOUND: usize = 100;
const ENTRIES: &str = "`entries`, each with `entry`, `at`, `date`, `text`, `line`, `weight`, \
    `secret`, `forced`, `dice`; from a page, `sent_by` and `thrown_by`";

pub fn commands() -> Commands {
    vec![
        Command::look("journal", "read the journal", journal)
            .about(
                "The story so far, by game night and campaign date: the latest entries, the latest \
                N, all, or those since a campaign date. It is told as corrected; `journal \
                undone` has what is undone, struck out or replaced. `for SIDE` is the story as that side knows it.",
            )
            .gives(ENTRIES)
            .examples(&[
                "date 5 Nov 1757",
                "note Rossbach",
                "journal",
                "journal since Nov 1757",
                "journal undone",
            ]),
        Command::look("find", "search the journal", find)
            .about(
                "The entries that have all these words, whatever their case and accents; the \
                latest hundred if there are more. Double quotes make a phrase.",
            )
            .gives("`entries`, as `journal` does, and `matches`, their number")
            .examples(&["note The ravelin fell", "find ravelin"]),
        Command::look("history", "one unit's whole story", history)
            .about("Every entry that names a tracked thing, under whatever name it had then.")
            .gives("`entries`, as `journal` does")
            .examples(&["add regiment 50th men 48", "lose 50th 4", "history 50th"]),
        Command::look("why", "the working of the last result", why)
            .about(
                "The last result's dice, modifiers and table row, and the rulings and assumptions \
                that it rested on. With a number, that entry's.",
            )
            .gives("`entry`, `working`")
            .examples(&["ladder = 3 4 2", "why"]),
    ]
}

arguments! {
    struct Which {
        /// how many of the latest
        entries: Option<u32> => alone().marked_by(&["last"]).otherwise("12"),
        /// the whole story
        all: bool,
        /// the campaign date to begin at
        since: Option<Date> => after("since"),
        /// what is undone, struck out or replaced
        undone: bool,
        /// the side whose story it is
        side: Option<Id> [Side] => after("for").viewpoint(),
    }
    struct Find {
        /// what the entries must have
        words: Vec<String> => called("word").required(),
    }
    struct History {
        /// the thing whose story it is
        name: Id => object().marked_by(&["of"]),
    }
    struct Why {
        /// its number
        entry: Option<u32> => measure().otherwise("the last"),
    }
}

fn journal(view: &View, _: &RuleSet, which: Which) -> Result<Answer> {
    let view = view.for_side(which.side);
    let latest = |most| -> Result<Vec<Passage>> {
        let mut passages = view.latest().take(most).collect::<Result<Vec<_>>>()?;
        passages.reverse();
        Ok(passages)
    };
    let passages = match (which.entries, which.all, which.since, which.undone) {
        (entries, false, None, false) => {
            latest(entries.map_or(LATEST, |entries| entries as usize))?
        }
        (None, true, None, false) => view.story().collect::<Result<_>>()?,
        (None, false, Some(since), false) => {
            matching(view.story(), usize::MAX, |passage| passage.date >= Some(since))?.0
        }
        (None, false, None, true) => view.undone()?,
        _ => {
            return Err(error!("that asks for two parts of the journal")
                .hint("give a number, `all`, `since DATE` or `undone`"));
        }
    };
    Ok(told(passages, "The journal has nothing like that yet."))
}

/// The last `most` passages that pass a test, and how many did in all.
fn matching(
    story: impl Iterator<Item = Result<Passage>>,
    most: usize,
    test: impl Fn(&Passage) -> bool,
) -> Result<(Vec<Passage>, usize)> {
    let (mut kept, mut matches) = (VecDeque::new(), 0);
    for passage in story {
        let passage = passage?;
        if test(&passage) {
            matches += 1;
            kept.push_back(passage);
            if kept.len() > most {
                kept.pop_front();
            }
        }
    }
    Ok((kept.into(), matches))
}

fn told(passages: Vec<Passage>, if_none: &str) -> Answer {
    let mut report = Report::default();
    let (mut night, mut date) = (None, None);
    let digits = passages.iter().map(|it| it.number.to_string().len()).max().unwrap_or(0);
    for passage in &passages {
        if night.replace(passage.at.night()) != Some(passage.at.night()) {
            report.push(Tone::Faint, format!("Played on {}", passage.at.night().spoken()));
            date = None;
        }
        if let Some(new) = passage.date.filter(|_| date != passage.date) {
            report.heading(new.spoken());
        }
        date = passage.date;
        let tone = match passage.weight {
            Weight::Major => Tone::Lead,
            Weight::Event | Weight::Note => Tone::Plain,
            Weight::Miss | Weight::Clerical | Weight::Clock => Tone::Faint,
        };
        let secret = if passage.secret { "(secret) " } else { "" };
        let label = format!("{:>digits$}  ", passage.number);
        let origin = passage.origin().map(|origin| format!(" ({origin})")).unwrap_or_default();
        report.blocks.push(Block::Item(
            tone,
            label,
            format!("{secret}{}{origin}", passage.prose()),
        ));
    }
    if passages.is_empty() {
        report.line(if_none);
    }
    Answer::new(report).with("entries", passages)
}

fn find(view: &View, _: &RuleSet, Find { words }: Find) -> Result<Answer> {
    let wanted = Vec::from_iter(words.iter().map(|word| fold(word)));
    let (passages, matches) = matching(view.story(), FOUND, |passage| {
        let (text, line) = (fold(&passage.text), fold(&passage.line));
        // Every note's line begins with `note`, which is not worth finding.
        wanted.iter().all(|word| {
            text.contains(word) || (passage.weight != Weight::Note && line.contains(word))
        })
    })?;
    let mut answer = told(passages, "No entry has that.").with("matches", matches);
    if matches > FOUND {
        answer.report.push(
            Tone::Warning,
            format!("These are the latest of {}; add a word.", count(matches, "match")),
        );
    }
    Ok(answer)
}

fn history(view: &View, _: &RuleSet, History { name: id }: History) -> Result<Answer> {
    let (passages, _) = matching(view.story(), usize::MAX, |passage| passage.about.contains(&id))?;
    Ok(told(passages, "Nothing has happened to it yet."))
}

fn why(view: &View, _: &RuleSet, Why { entry }: Why) -> Result<Answer> {
    let passage = match entry {
        Some(number) => view.passage(number)?,
        None => {
            let is_result = |passage: &Result<Passage>| {
                passage.as_ref().map_or(true, |passage| passage.weight != Weight::Note)
            };
            view.latest().find(is_result).transpose()?
        }
    };
    let Some(passage) = passage else { return Ok(Answer::says("There is no result to explain.")) };
    let mut report = Report::of(
        Tone::Faint,
        format!("Entry {}: {}", passage.number, shorten(&passage.line, 200)),
    );
    report.push(Tone::Lead, &passage.text);
    passage.dice.iter().for_each(|throw| report.line(format!("  {throw}")));
    if let Some(origin) = passage.origin() {
        report.line(format!("  {}.", capital(&origin)));
    }
    let working = passage.working();
    working.iter().for_each(|line| report.line(format!("  {line}")));
    let answer = Answer::new(report).with("entry", passage.number).with("working", working);
    Ok(Answer { dice: passage.dice, ..answer })
}
