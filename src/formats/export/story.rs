//! The journal's entries, gathered into days, battles and sieges, and made fit to be read as prose.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::engagement::{Account, Underway};
use super::holders::Holders;
use super::wording::{self, Tense};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::base::grid::Grid;
use crate::base::text::{capital, count, harmless, list, tidy};
use crate::engine::history::Step;
use crate::engine::story::{Line, Role};
use crate::engine::{Game, Weight};
use crate::model::Id;
use crate::view::report::Block;
use crate::view::{Passage, telling};

#[derive(Default)]
pub struct Story {
    chapters: Vec<Chapter>,
    underway: Vec<Underway>,
    holders: Holders,
    /// It is the whole campaign, so it is headed by game nights and its upkeep is folded away.
    is_history: bool,
    /// The game night of the last chapter.
    night: Option<Date>,
    /// Something has happened, or time has passed: it is no longer being set up.
    has_begun: bool,
}

pub enum Chapter {
    /// A heading: the real date on which what follows was played.
    Night(String),
    Day(Day),
    Engagement(Account),
}

/// What happened on one campaign date.
#[derive(Default)]
pub struct Day {
    pub date: Option<String>,
    pub items: Vec<Item>,
    /// Misses and bookkeeping, which are folded away under the rest.
    pub minor: Vec<Item>,
}

#[derive(Clone)]
pub struct Item {
    pub weight: Weight,
    pub secret: bool,
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub enum Part {
    Prose(String),
    Table(Grid),
}

impl Story {
    pub fn history() -> Self {
        Self { is_history: true, ..Self::default() }
    }

    fn tense(&self) -> Tense {
        if self.is_history { Tense::Past } else { Tense::AsTold }
    }

    /// Takes in the next passage, and leaves it retold if it `is_told`. One that is not still counts
    /// towards results.
    pub fn follow(&mut self, passage: &mut Passage, step: Step, is_told: bool) -> Result<()> {
        let alerted_on = last_alerts(passage);
        if is_told {
            wording::retell(passage, self.tense(), step);
        }
        let passage = &*passage;
        if passage.is_erratum {
            if is_told {
                self.tell(passage, Item::note(&passage.prose(), passage.secret));
            }
            return Ok(());
        }
        let is_play = passage.is_play();
        self.has_begun |= is_play || (step.before.date().is_some() && step.moves_the_date());
        let mut handovers = self.holders.look(step, self.tense());
        handovers.retain(|it| is_told && (self.has_begun || !it.was_open));
        let is_retold = handovers.iter().any(|it| passage.about.contains(&it.town));
        let item_of = |lines: Vec<&Line>| {
            // The date is in the margin.
            let is_told_of = |line: &&Line| {
                !line.is_the_clocks() && (line.role != Role::Lead || !step.moves_the_date())
            };
            let item = Item::of(passage, lines.into_iter().filter(is_told_of));
            // When time passes, each line is of a different matter.
            let item = if step.moves_the_date() { item } else { item.run_on() };
            Some(item).filter(|item| match item.weight {
                Weight::Clock => false,
                Weight::Clerical if is_retold => false,
                _ => is_told && !item.parts.is_empty(),
            })
        };

        let mut news = Vec::new();
        match self.engagement_of(step, is_play) {
            Some(at) => {
                if let Some(item) = item_of(passage.story.iter().collect()) {
                    let place = self.underway[at].place.unwrap_or_else(|| self.reserve(passage));
                    self.underway[at].place = Some(place);
                    self.underway[at].add(passage, item);
                }
            }
            None => {
                for (day, lines) in passage.days() {
                    let Some(mut item) = item_of(lines) else { continue };
                    let is_routine = step.moves_the_date() && item.weight == Weight::Event;
                    let upkeep = (self.is_history && is_routine).then(|| item.take_tables());
                    let items = [item].into_iter().chain(upkeep).filter(|it| !it.parts.is_empty());
                    news.extend(items.map(|item| (day, item)));
                }
            }
        }
        let day_of = |town| alerted_on.get(&town).copied().or(passage.date);
        news.extend(handovers.iter().map(|it| (day_of(it.town), Item::major(&it.told))));
        news.sort_by_key(|&(day, _)| day);
        news.into_iter().for_each(|(day, item)| self.tell_on(day, passage, item));
        for (engagement, date) in step.openings() {
            let place = is_told.then(|| self.reserve(passage));
            self.underway.push_mut(Underway::new(engagement, Some(date))).place = place;
        }
        for mut underway in std::mem::take(&mut self.underway) {
            if !underway.follow(step)? {
                self.underway.push(underway);
                continue;
            }
            // The end of a siege is news, even to a reader who has been told all the rest of it.
            if is_told && underway.engagement.spans_days {
                underway.place.get_or_insert_with(|| self.reserve(passage));
            }
            self.close(underway, step.after)?;
        }
        Ok(())
    }

    /// Which of those under way a step is part of. Only play begins one.
    fn engagement_of(&mut self, step: Step, is_play: bool) -> Option<usize> {
        let engagement = step.engagement()?;
        let known = self.underway.iter().position(|it| it.engagement.is(&engagement));
        known.or_else(|| {
            self.underway.extend(
                is_play
                    .then(|| Underway::new(engagement, step.before.date().or(step.after.date()))),
            );
            is_play.then(|| self.underway.len() - 1)
        })
    }

    /// Keeps a place for an account that has yet to be finished.
    fn reserve(&mut self, passage: &Passage) -> usize {
        self.head_the_night(passage);
        self.chapters.push(Chapter::Engagement(Account::default()));
        self.chapters.len() - 1
    }

    /// Adds an item to the day of a passage.
    pub fn tell(&mut self, passage: &Passage, item: Item) {
        self.tell_on(passage.date, passage, item);
    }

    /// The same for any of the days that it tells of.
    pub fn tell_on(&mut self, date: Option<Date>, passage: &Passage, item: Item) {
        self.head_the_night(passage);
        let date = date.map(Date::spoken);
        // Setting up, before there is a date, belongs to the first day that has one.
        let goes_on = |day: &Day| day.date == date || (day.date.is_none() && day.items.is_empty());
        if !matches!(self.chapters.last(), Some(Chapter::Day(day)) if goes_on(day)) {
            self.chapters.push(Chapter::Day(Day::default()));
        }
        let Some(Chapter::Day(day)) = self.chapters.last_mut() else { return };
        day.date = date;
        match item.weight {
            Weight::Miss | Weight::Clerical => day.minor.push(item),
            _ => day.items.push(item),
        }
    }

    fn head_the_night(&mut self, passage: &Passage) {
        let night = passage.at.night();
        if self.is_history && self.night.replace(night) != Some(night) {
            self.chapters.push(Chapter::Night(night.spoken()));
        }
    }

    fn close(&mut self, underway: Underway, game: &Game) -> Result<()> {
        if let Some(place) = underway.place {
            self.chapters[place] = Chapter::Engagement(underway.finish(game, self.tense())?);
        }
        Ok(())
    }

    /// Whatever is still being fought is told as it stands in `game`.
    pub fn finish(mut self, game: &Game) -> Result<Vec<Chapter>> {
        for mut underway in std::mem::take(&mut self.underway) {
            underway.follow(Step::still(game))?;
            self.close(underway, game)?;
        }
        Ok(self.chapters)
    }
}

impl Day {
    pub fn without_news() -> Self {
        let item = Item { weight: Weight::Event, ..Item::major("Nothing.") };
        Self { items: vec![item], ..Self::default() }
    }

    /// "3 throws to no effect and 1 entry of bookkeeping".
    pub fn folded(&self) -> String {
        let misses = self.minor.iter().filter(|item| item.weight == Weight::Miss).count();
        let others = self.minor.len() - misses;
        let counts = [(misses, "throw", "to no effect"), (others, "entry", "of bookkeeping")];
        let counts = counts.into_iter().filter(|(number, ..)| *number > 0);
        list(counts.map(|(number, noun, what)| format!("{} {what}", count(number, noun))), "and")
    }
}

impl Item {
    fn major(text: &str) -> Self {
        Self {
            weight: Weight::Major,
            secret: false,
            parts: vec![Part::Prose(capital(&tidy(text)))],
        }
    }

    pub fn note(text: &str, secret: bool) -> Self {
        Self { weight: Weight::Note, secret, parts: vec![Part::Prose(harmless(text))] }
    }

    /// One version of what has been corrected, after a word that says which.
    pub fn corrected(word: &str, passage: &Passage, lines: Vec<&Line>) -> Option<Self> {
        let mut parts = Self::of(passage, lines.into_iter()).run_on().parts;
        match parts.first_mut()? {
            Part::Prose(prose) => prose.insert_str(0, &format!("{word}: ")),
            Part::Table(_) => parts.insert(0, Part::Prose(format!("{word}:"))),
        }
        Some(Self { weight: Weight::Event, secret: false, parts })
    }

    /// What was tried and what came of it, without the particulars.
    pub fn headline(passage: &Passage) -> Self {
        let is_chief = |line: &&Line| matches!(line.role, Role::Attempt | Role::Lead | Role::Alert);
        Self::of(passage, passage.story.iter().filter(is_chief)).run_on()
    }

    /// Takes out its tables, as bookkeeping.
    fn take_tables(&mut self) -> Self {
        let parts = self.parts.extract_if(.., |part| matches!(part, Part::Table(_))).collect();
        Self { weight: Weight::Clerical, secret: self.secret, parts }
    }

    fn of<'a>(passage: &Passage, lines: impl Iterator<Item = &'a Line>) -> Self {
        let part = |block| match block {
            Block::Table(grid) => Some(Part::Table(grid.map(ToString::to_string))),
            Block::Line(_, text) if passage.weight == Weight::Note => {
                Some(Part::Prose(harmless(&text.to_string()).replace('\n', " ")))
            }
            Block::Line(_, text) => Some(Part::Prose(sentence(&text.to_string()))),
            Block::Item(..) | Block::Bars(_) | Block::Code(_) => None,
        };
        let blocks = telling::account(lines).blocks;
        let parts = blocks.into_iter().filter_map(part).collect();
        Self { weight: passage.weight, secret: passage.secret, parts }
    }

    /// Makes a paragraph of each run of lines.
    fn run_on(self) -> Self {
        let parts = self.parts.into_iter().coalesce(|first, next| match (first, next) {
            (Part::Prose(first), Part::Prose(next)) => Ok(Part::Prose(format!("{first} {next}"))),
            apart => Err(apart),
        });
        Self { parts: parts.collect(), ..self }
    }
}

/// The last day on which a passage has public news of each thing, such as a town's fall.
fn last_alerts(passage: &Passage) -> BTreeMap<Id, Date> {
    let alerts = passage.story.iter().filter(|line| line.role == Role::Alert && line.is_public());
    let dated = alerts.filter_map(|line| Some((line, line.on?)));
    dated.flat_map(|(line, day)| line.mentions().map(move |thing| (thing.id, day))).collect()
}

/// A line that stood alone on the screen needs a full stop when another follows it.
fn sentence(line: &str) -> String {
    let line = tidy(line);
    if line.ends_with(char::is_alphanumeric) { line + "." } else { line }
}
