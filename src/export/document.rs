//! A chronicle or a reference sheet, ready to be set as HTML or Markdown.

use askama::Template;

use super::luck::Luck;
use super::plot::{Plot, Readings};
use crate::campaign::calendar::Date;
use crate::campaign::{Game, State, Viewer};
use crate::choice::Choice;
use crate::chronicle::{Passage, Reader};
use crate::error::Result;
use crate::journal::{Standing, Weight};
use crate::referee::Referee;
use crate::report::Table;
use crate::rules::{self, SetId};
use crate::text::{capital, count, harmless, join, list, tidy};
use crate::{charts, commands};

#[derive(Template, Default)]
#[template(path = "page.html")]
pub struct Document {
    pub title: String,
    pub subtitle: String,
    /// Set small, in columns, to be printed.
    pub is_reference: bool,
    pub days: Vec<Day>,
    pub plots: Vec<Plot>,
    pub sections: Vec<Section>,
    pub credits: Vec<String>,
}

/// What happened on one campaign date in one game night.
pub struct Day {
    /// The game night, on its first day only.
    pub night: Option<String>,
    pub date: Option<String>,
    pub runs: Vec<Run>,
}

/// One entry, or several in a row that are folded away.
pub struct Run {
    /// "3 misses", if they are.
    pub folded: Option<String>,
    pub items: Vec<Item>,
}

pub struct Item {
    pub weight: Weight,
    pub secret: bool,
    /// Prose, or with `true` a table that must keep its columns.
    pub parts: Vec<(bool, String)>,
}

pub struct Section {
    pub title: String,
    pub tables: Vec<(String, Table)>,
}

impl Item {
    fn of(passage: &Passage) -> Self {
        let text = harmless(&passage.text);
        let lines: Vec<&str> = text.lines().collect();
        let is_tabular =
            |line: &str| passage.weight != Weight::Note && lines.len() > 2 && line.contains("  ");
        let part = |lines: &[&str]| {
            if is_tabular(lines[0]) { (true, lines.join("\n")) } else { (false, lines.join(" ")) }
        };
        let parts = lines.chunk_by(|a, b| is_tabular(a) == is_tabular(b)).map(part).collect();
        Self { weight: passage.weight, secret: passage.secret, parts }
    }

    fn is_minor(&self) -> bool {
        matches!(self.weight, Weight::Miss | Weight::Clerical)
    }
}

impl Day {
    fn add(&mut self, item: Item) {
        match self.runs.last_mut().filter(|run| run.folded.is_some() && item.is_minor()) {
            Some(run) => run.items.push(item),
            None => {
                self.runs.push(Run { folded: item.is_minor().then(String::new), items: vec![item] })
            }
        }
        if let Some(Run { folded: Some(summary), items }) = self.runs.last_mut() {
            let misses = items.iter().filter(|item| item.weight == Weight::Miss).count();
            let counts = [
                (misses, "throw", "to no effect"),
                (items.len() - misses, "line", "of bookkeeping"),
            ];
            *summary = list(
                counts
                    .iter()
                    .filter(|(n, ..)| *n > 0)
                    .map(|(n, noun, what)| format!("{} {what}", count(n, noun))),
                "and",
            );
        }
    }
}

impl Section {
    fn new(title: &str, tables: impl IntoIterator<Item = (String, Table)>) -> Option<Self> {
        let clean = |cells: &Vec<String>| cells.iter().map(|cell| tidy(cell)).collect();
        let tables = tables.into_iter().filter(|(_, table)| !table.rows.is_empty());
        let tables: Vec<_> = tables
            .map(|(caption, table)| {
                (
                    caption,
                    Table {
                        header: clean(&table.header),
                        rows: table.rows.iter().map(clean).collect(),
                    },
                )
            })
            .collect();
        (!tables.is_empty()).then(|| Self { title: title.into(), tables })
    }
}

impl Document {
    pub fn chronicle(referee: &Referee, game: &Game) -> Result<Self> {
        let reader = Reader::new(game);
        let mut document = Self { title: referee.name(), ..Self::default() };
        let (mut state, mut readings, mut luck) =
            (State::default(), Readings::default(), Luck::default());
        let mut sets = vec![game.active()];
        let (mut nights, mut at): (usize, Option<(Date, Option<Date>)>) = (0, None);
        let mut is_unread = false;
        for entry in referee.journal.entries()? {
            let mut entry = entry?;
            if referee.journal.standing(entry.number) != Some(Standing::Stands) {
                continue;
            }
            let changes = std::mem::take(&mut entry.changes);
            let passage = reader.read(entry).filter(|passage| !passage.text.is_empty());
            let is_play = passage.as_ref().is_some_and(|passage| {
                matches!(passage.weight, Weight::Event | Weight::Major | Weight::Miss)
            });
            // A reading is taken before each event, so that setting up is not drawn as reinforcement.
            if is_play && std::mem::take(&mut is_unread) {
                readings.take(&Game::new(&state, game.tables, game.viewer))?;
            }
            is_unread |= !changes.is_empty();
            state.apply(changes);
            let Some(passage) = passage else { continue };
            sets.extend(
                Some(state.single::<crate::campaign::Settings>().rules)
                    .filter(|set| is_play && !sets.contains(set)),
            );
            passage.dice.iter().for_each(|throw| luck.count(throw));
            if passage.weight == Weight::Clock {
                continue;
            }
            let (night, date) = (passage.at.night(), passage.date);
            if at != Some((night, date)) {
                let night = Some(night).filter(|&night| at.is_none_or(|(last, _)| last != night));
                nights += usize::from(night.is_some());
                document.days.push(Day {
                    night: night.map(Date::spoken),
                    date: date.map(Date::spoken),
                    runs: Vec::new(),
                });
            }
            at = Some((night, date));
            document.days.last_mut().into_iter().for_each(|day| day.add(Item::of(&passage)));
        }
        readings.take(game)?;

        let whose = match game.viewer {
            Viewer::Public => "A chronicle".into(),
            Viewer::Side(side) => format!(
                "The chronicle as {} knows it",
                game.name(side).map(String::from).unwrap_or_default()
            ),
            Viewer::Referee => "The referee's chronicle, with every secret".to_owned(),
        };
        let to = game.date().map(|date| format!("to {}", date.spoken()));
        document.subtitle =
            join([Some(whose), to, Some(count(nights, "game night"))].into_iter().flatten(), " · ");
        document.plots = readings.plots();
        let orders = commands::roster(game, |thing| {
            thing.kind().made_by().is_none() && game.seen(thing.owner()).is_none()
        })?;
        let orders = orders
            .into_iter()
            .map(|(side, table)| (side.unwrap_or_default().replace("  ", ": "), table));
        document.sections.extend(Section::new("Orders of battle", orders));
        document
            .sections
            .extend(Section::new("How the dice ran", [(String::new(), luck.table(game))]));
        document.add_rulings(&sets, game)?;
        Ok(document)
    }

    /// The active set's charts and the referee's own, as they are in force.
    pub fn reference(referee: &Referee, game: &Game) -> Result<Self> {
        let set = game.active();
        let subtitle = format!("Quick reference: {}, with house rules applied", set.rules().title);
        let mut document =
            Self { title: referee.name(), subtitle, is_reference: true, ..Self::default() };
        let built_in = rules::charts_of(set).into_iter().map(|name| {
            let mut table = rules::chart(set, name, game)?;
            table
                .rows
                .iter_mut()
                .for_each(|row| row[0] = row[0].trim_start_matches(&format!("{name}.")).into());
            Ok((capital(name), table))
        });
        document.sections.extend(Section::new("Charts", built_in.collect::<Result<Vec<_>>>()?));
        let own = charts::names(game).into_iter().map(|name| {
            charts::find(game, &name)
                .map(|(name, chart)| (format!("{name} ({})", chart.summary()), chart.table()))
        });
        document.sections.extend(Section::new("Our own charts", own.collect::<Result<Vec<_>>>()?));
        document.add_rulings(&[set], game)?;
        Ok(document)
    }

    /// Those of the sets played, and of any other that has been changed.
    fn add_rulings(&mut self, played: &[SetId], game: &Game) -> Result<()> {
        let mut tables = Vec::new();
        for &set in SetId::ALL {
            if played.contains(&set)
                || (!self.is_reference && !game.tables.house_rules(set)?.is_empty())
            {
                tables.push((capital(set.rules().title), commands::rulings_in_force(set, game)?));
                self.credits.push(format!("Rules: {}.", set.rules().credit));
            }
        }
        self.sections.extend(Section::new("Rulings in force", tables));
        Ok(())
    }
}
