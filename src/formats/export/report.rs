//! A side's news as plain text, to be pasted into an email or a chat.

use itertools::Itertools;

use super::handout::beliefs;
use super::wording::{self, Tense};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::base::text::{capital, count, join, list, places_of, tidy};
use crate::engine::Weight;
use crate::engine::history::Step;
use crate::engine::story::{Line, Role};
use crate::model::Thing;
use crate::model::geography::{Place, Sighting};
use crate::view::report::Block;
use crate::view::{News, Passage, View, roster, telling};

/// More towns than this are only counted.
const TOWNS_NAMED: usize = 20;

/// `view` is the side's own. There is no table in it, since mail would spoil the columns.
pub fn report(view: &View, side: &Thing, news: &News) -> Result<String> {
    let mut report = Report::new(view, side, news);
    for mut passage in view.passages(&news.entries)? {
        let letters = passage.take_letters();
        report.add(&letters, retold(passage, view));
    }
    report.finish()
}

pub struct Report<'a> {
    view: &'a View<'a>,
    side: &'a Thing,
    news: &'a News,
    letters: Vec<String>,
    events: Vec<String>,
    /// That of the last passage.
    date: Option<Date>,
    has_begun: bool,
}

impl<'a> Report<'a> {
    pub fn new(view: &'a View, side: &'a Thing, news: &'a News) -> Self {
        let (date, has_begun) = (news.since, news.since.is_some());
        Self { view, side, news, letters: Vec::new(), events: Vec::new(), date, has_begun }
    }

    /// Takes in the next passage of the news, retold, and the letters that it had.
    pub fn add(&mut self, letters: &[Line], mut passage: Passage) {
        self.letters.extend(letters.iter().map(Line::text));
        let earlier = std::mem::replace(&mut self.date, passage.date);
        let has_moved_on = earlier != self.date;
        self.has_begun |= has_moved_on && earlier.is_some();
        let is_routine = matches!(passage.weight, Weight::Clock | Weight::Clerical)
            && !(self.has_begun && raises_a_force(&passage, self.side, self.view));
        if passage.is_erratum || is_routine {
            return;
        }
        passage.story.retain(|line| line.role != Role::Lead || !has_moved_on);
        for (day, facts) in facts_by_day(&passage) {
            // When time passes, each line is of a different matter.
            let matters = if has_moved_on { facts } else { vec![facts.join(" ")] };
            self.events.extend(matters.into_iter().map(|told| dated(day, told)));
        }
    }

    pub fn finish(self) -> Result<String> {
        let Self { view, side, news, letters, mut events, .. } = self;
        let date = view.game.date().map(|date| format!(", {}", date.spoken()));
        let mut text = format!("Report to {}{}\n", side.name, date.unwrap_or_default());
        events.extend(events.is_empty().then(|| "Nothing.".into()));
        let since = news.since.map_or("News".into(), |it| format!("News since {}", it.spoken()));
        let seen = beliefs(view, side.id)?.rows.into_iter().map(|row| row.join(": "));
        for (heading, lines) in [
            ("Letters", letters),
            ("Corrections", corrections(view, news)),
            (&since, events),
            ("Your forces", forces(view, side)?),
            ("Sighted", seen.collect()),
        ] {
            if !lines.is_empty() {
                text.extend(["\n", heading, "\n"]);
                lines.iter().for_each(|line| text.extend(["- ", &tidy(line), "\n"]));
            }
        }
        Ok(text)
    }
}

fn corrections(view: &View, news: &News) -> Vec<String> {
    let versions = news.corrections.iter().flat_map(|correction| correction.versions());
    let told = versions.flat_map(|(word, passage)| {
        facts_by_day(&retold(passage.clone(), view)).into_iter().map(move |(day, facts)| {
            let on = day.map(|day| format!(", on {}", day.spoken())).unwrap_or_default();
            format!("{word}{on}: {}", facts.join(" "))
        })
    });
    told.collect()
}

fn retold(mut passage: Passage, view: &View) -> Passage {
    passage.drop_what_was_overruled();
    wording::retell(&mut passage, Tense::AsTold, Step::still(&view.game));
    passage
}

fn raises_a_force(passage: &Passage, side: &Thing, view: &View) -> bool {
    let mut forces = passage.about.iter().filter_map(|&id| view.game.force(id));
    passage.verb == "add" && forces.any(|(force, _)| force.side == Some(side.id))
}

/// Puts a date before some words that do not have it.
fn dated(date: Option<Date>, told: String) -> String {
    match date.map(Date::spoken) {
        Some(date) if places_of(&date, &told).next().is_none() => [date, told].join(": "),
        _ => told,
    }
}

/// The days of which a passage has anything to tell, in order.
fn facts_by_day(passage: &Passage) -> Vec<(Option<Date>, Vec<String>)> {
    let days = passage.days().into_iter().map(|(day, lines)| (day, facts(lines)));
    days.filter(|(_, facts)| !facts.is_empty()).collect()
}

/// Each line, and each row of a table, as a sentence.
fn facts(lines: Vec<&Line>) -> Vec<String> {
    let mut facts = Vec::new();
    for block in telling::account(lines).blocks {
        match block {
            Block::Line(_, text) => facts.push(text.to_string()),
            Block::Table(grid) => {
                let grid = grid.map(ToString::to_string);
                facts.extend(
                    grid.rows.iter().filter_map(|row| row_as_a_sentence(&grid.header, row)),
                );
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
