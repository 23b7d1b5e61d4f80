//! A side's news as plain text, to be pasted into an email or a chat.

use itertools::Itertools;

use super::handout::beliefs;
use super::wording::{self, Tense};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::base::text::{capital, count, harmless, join, list, tidy};
use crate::engine::Weight;
use crate::engine::history::Step;
use crate::engine::story::Role;
use crate::model::Thing;
use crate::model::geography::{Place, Sighting};
use crate::view::report::Block;
use crate::view::{News, Passage, View, roster, telling};

/// More towns than this are only counted.
const TOWNS_NAMED: usize = 20;

/// `view` is the side's own. There is no table in it, since mail would spoil the columns.
pub fn report(view: &View, side: &Thing, news: &News) -> Result<String> {
    let date = view.game.date().map(|date| format!(", {}", date.spoken()));
    let mut text = format!("Report to {}{}\n", side.name, date.unwrap_or_default());
    let (letters, mut events) = letters_and_events(view, news)?;
    events.extend(events.is_empty().then(|| "Nothing.".into()));
    let corrections = news.corrections.iter().flat_map(|correction| correction.versions());
    let corrections = corrections.map(|(word, passage)| {
        let on = passage.date.map(|date| format!(", on {}", date.spoken())).unwrap_or_default();
        format!("{word}{on}: {}", facts(passage.clone(), None, view).join(" "))
    });
    let since = news.since.map_or("News".into(), |date| format!("News since {}", date.spoken()));
    let seen = beliefs(view, side.id)?.rows.into_iter().map(|row| row.join(": "));
    for (heading, lines) in [
        ("Letters", letters),
        ("Corrections", corrections.collect()),
        (&since, events),
        ("Your forces", forces(view, side)?),
        ("Sighted", seen.collect()),
    ] {
        if !lines.is_empty() {
            let lines = lines.iter().map(|line| format!("- {}\n", tidy(&harmless(line))));
            text += &format!("\n{heading}\n{}", join(lines, ""));
        }
    }
    Ok(text)
}

fn letters_and_events(view: &View, news: &News) -> Result<(Vec<String>, Vec<String>)> {
    let (mut letters, mut events, mut date) = (Vec::new(), Vec::new(), news.since);
    for mut passage in view.passages(&news.entries)? {
        letters.extend(passage.take_letters().iter().map(|letter| letter.text()));
        let has_moved_on = std::mem::replace(&mut date, passage.date) != passage.date;
        if passage.is_erratum || matches!(passage.weight, Weight::Clock | Weight::Clerical) {
            continue;
        }
        // When time passes, each line is of a different matter, and has its own date.
        if has_moved_on {
            passage.story.retain(|line| line.role != Role::Lead);
            events.extend(facts(passage, date, view));
        } else {
            let told = Some(facts(passage, None, view).join(" ")).filter(|told| !told.is_empty());
            events.extend(told.map(|told| dated(date, told)));
        }
    }
    Ok((letters, events))
}

fn dated(date: Option<Date>, told: String) -> String {
    join(date.map(Date::spoken).into_iter().chain([told]), ": ")
}

/// Each line of a passage, and each row of its tables, as a sentence.
fn facts(mut passage: Passage, date_of_rows: Option<Date>, view: &View) -> Vec<String> {
    wording::retell(&mut passage, Tense::AsTold, Step::still(&view.game));
    let mut facts = Vec::new();
    for block in telling::account(&passage.story).blocks {
        match block {
            Block::Line(_, text) => facts.push(text.to_string()),
            Block::Table(grid) => {
                let grid = grid.map(ToString::to_string);
                let rows = grid.rows.iter().filter_map(|row| row_as_a_sentence(&grid.header, row));
                facts.extend(rows.map(|row| dated(date_of_rows, row)));
            }
            Block::Item(..) | Block::Bars(_) | Block::Code(_) => {}
        }
    }
    facts
}

/// "Rex: hits 3, shattered 2."
fn row_as_a_sentence(header: &[String], row: &[String]) -> Option<String> {
    let headings = header.iter().map(String::as_str).pad_using(row.len(), |_| "");
    let mut cells = headings.zip(row).filter(|(_, cell)| !cell.is_empty());
    let (_, subject) = cells.next()?;
    Some(format!(
        "{subject}: {}.",
        join(cells.map(|(heading, cell)| tidy(&format!("{heading} {cell}"))), ", ")
    ))
}

fn forces(view: &View, side: &Thing) -> Result<Vec<String>> {
    let (game, book) = (&view.game, view.game.order_book()?);
    let own = game.things().filter(|thing| thing.side == Some(side.id) && !thing.is::<Sighting>());
    let own = own
        .filter(|thing| game.made_by(&thing.kind).is_none() && roster::stands_alone(thing, game));
    let (towns, forces): (Vec<&Thing>, Vec<&Thing>) = own.partition(|thing| thing.is::<Place>());
    let mut lines = Vec::new();
    for force in forces {
        let state = if game.is_extinct(force) {
            "lost".into()
        } else {
            game.summary(force)?.for_paper().to_string()
        };
        let mut sentences = vec![join(
            [force.name.to_string(), state].iter().filter(|words| !words.is_empty()),
            ": ",
        )];
        if let Some(sheet) = book.iter().find(|sheet| sheet.force == force.id) {
            let steps =
                join(sheet.rows().iter().map(|(when, what)| format!("{when}, {what}")), "; ");
            sentences.push(if steps.is_empty() {
                "No orders".into()
            } else {
                format!("Orders: {steps}")
            });
            sentences.extend(sheet.held.as_ref().map(|(why, _)| capital(why)));
        }
        lines.push(sentences.join(". ") + ".");
    }
    match towns.len() {
        0 => {}
        1..=TOWNS_NAMED => {
            lines.push(format!("You hold {}.", list(towns.iter().map(|town| &town.name), "and")))
        }
        many => lines.push(format!("You hold {}.", count(many, "town"))),
    }
    Ok(lines)
}
