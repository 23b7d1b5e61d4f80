//! A chronicle, a handout or a reference sheet, ready to be set as HTML or Markdown.

use std::collections::BTreeSet;

use askama::Template;

use super::luck::Luck;
use super::map::Map;
use super::plot::{Plot, Readings};
use super::story::{Chapter, Part, Story};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::base::grid::Grid;
use crate::base::phrase::{Phrase, phrase};
use crate::base::text::{Text, capital, count, join, tidy};
use crate::engine::{Game, charts};
use crate::model::geography::Place;
use crate::model::{Audience, Thing};
use crate::view::{View, roster, rulings};

#[derive(Template, Default)]
#[template(path = "page.html")]
pub struct Document {
    pub title: String,
    pub subtitle: String,
    /// Set small, to be printed.
    pub is_reference: bool,
    /// As HTML. It is empty if there is none.
    pub map: String,
    pub plots: Vec<Plot>,
    pub stories: Vec<Telling>,
    pub sections: Vec<Section>,
    pub credits: Vec<String>,
}

pub struct Telling {
    /// It may be empty.
    pub title: &'static str,
    pub chapters: Vec<Chapter>,
}

pub struct Section {
    pub title: &'static str,
    /// Its tables are narrow enough to stand side by side.
    pub in_columns: bool,
    /// Each with its caption.
    pub tables: Vec<(String, Grid)>,
}

/// All that is gathered in one pass through the journal.
#[derive(Default)]
struct History {
    story: Story,
    readings: Readings,
    luck: Luck,
    nights: BTreeSet<Date>,
    /// The rule sets that have been played.
    sets: Vec<Text>,
}

impl History {
    fn of(view: &View) -> Result<Self> {
        let (story, sets) = (Story::history(), vec![view.game.active().name.clone()]);
        let mut history = Self { story, sets, ..Self::default() };
        let mut was_play = false;
        View::replay(&[view], |_, mut passage, step| {
            // Readings begin with play, so that setting up is not drawn as reinforcement.
            if passage.is_play() && !was_play {
                history.readings.note(step.changed);
                history.readings.take(step.before)?;
            }
            history.readings.note(step.changed);
            if passage.is_play() {
                history.readings.take(step.after)?;
                let set = &step.before.active().name;
                history.sets.extend((!history.sets.contains(set)).then(|| set.clone()));
            }
            was_play = passage.is_play();
            passage.dice.iter().for_each(|throw| history.luck.count(throw));
            history.nights.insert(passage.at.night());
            history.story.follow(&mut passage, step, true)
        })?;
        history.readings.note(None);
        history.readings.take(&view.game)?;
        Ok(history)
    }
}

fn subtitle(game: &Game, nights: usize) -> String {
    let whose = match game.audience() {
        Audience::Public => "A chronicle".into(),
        Audience::Side(side) => {
            format!("The chronicle as {} knows it", Phrase::of(&game.thing(side)))
        }
        Audience::Referee => "The referee's chronicle, with every secret".into(),
    };
    let to = game.date().map(|date| format!("to {}", date.spoken()));
    join([Some(whose), to, Some(count(nights, "game night"))].into_iter().flatten(), " · ")
}

/// Of the things wanted. Those that have been destroyed are marked as lost.
pub fn orders_of_battle(
    game: &Game,
    is_wanted: impl Fn(&Thing) -> bool,
) -> Result<Vec<(String, Grid)>> {
    let is_listed = |it: &Thing| {
        is_wanted(it) && game.made_by(&it.kind).is_none() && roster::stands_alone(it, game)
    };
    let on_paper = |summary: &Phrase| summary.for_paper().to_string();
    let side = |mut side: roster::Section| {
        if matches!(game.audience(), Audience::Side(_)) {
            side.unmark_secrets();
        }
        for row in &mut side.rows {
            if game.thing(row.id).is_some_and(|thing| game.is_extinct(thing)) {
                row.state = "LOST".into();
            }
        }
        let caption = Phrase::join([phrase!("{}", side.title), side.summary.clone()], ": ");
        (on_paper(&caption), side.grid().map(on_paper))
    };
    Ok(roster::sections(game, is_listed)?.into_iter().map(side).collect())
}

fn for_the_page(mut grid: Grid) -> Grid {
    grid.header
        .iter_mut()
        .chain(grid.rows.iter_mut().flatten())
        .for_each(|cell| *cell = tidy(cell));
    grid
}

impl Document {
    pub fn chronicle(view: &View) -> Result<Self> {
        let game = &view.game;
        let History { story, readings, luck, nights, sets } = History::of(view)?;
        let mut document = Self {
            title: view.name.clone(),
            subtitle: subtitle(game, nights.len()),
            map: Map::known_in(game).to_html()?,
            plots: readings.plots(),
            ..Self::default()
        };
        document.add_story("", story.finish(game)?);
        // The map has the towns that nobody holds.
        let is_mapped = |it: &Thing| it.is::<Place>() && game.thing(it.side).is_none();
        let orders = orders_of_battle(game, |it| document.map.is_empty() || !is_mapped(it))?;
        document.add("Orders of battle", true, orders);
        document.add("How the dice ran", false, vec![(String::new(), luck.table(game))]);
        document.add_rulings(&sets, game)?;
        Ok(document)
    }

    pub fn add_story(&mut self, title: &'static str, chapters: Vec<Chapter>) {
        self.stories.extend((!chapters.is_empty()).then_some(Telling { title, chapters }));
    }

    /// A section with nothing in it is left out.
    pub fn add(&mut self, title: &'static str, in_columns: bool, tables: Vec<(String, Grid)>) {
        let tables = tables.into_iter().filter(|(_, table)| !table.rows.is_empty());
        let tables: Vec<_> =
            tables.map(|(caption, table)| (caption, for_the_page(table))).collect();
        if !tables.is_empty() {
            self.sections.push(Section { title, in_columns, tables });
        }
    }

    /// The active set's charts and the referee's own, as they are in force.
    pub fn reference(view: &View) -> Result<Self> {
        let game = &view.game;
        let set = game.active();
        let in_force = if set.is_book { "" } else { ", with house rules applied" };
        let subtitle = format!("Quick reference: {}{in_force}", set.title);
        let mut document =
            Self { title: view.name.clone(), subtitle, is_reference: true, ..Self::default() };
        let mut prose = Grid::default();
        set.prose.iter().for_each(|(heading, text)| prose.row([heading, text]));
        document.add("The rules", false, vec![(String::new(), prose)]);
        let built_in = set.charts().into_iter().map(|name| {
            let mut table = game.chart(set, &name)?;
            table
                .rows
                .iter_mut()
                .for_each(|row| row[0] = row[0].trim_start_matches(&format!("{name}.")).into());
            Ok((capital(&name), table))
        });
        document.add("Charts", true, built_in.collect::<Result<_>>()?);
        let own = charts::names(game).into_iter().map(|name| {
            charts::find(game, &name).map(|(name, chart)| {
                (format!("{name} ({})", chart.throw_and_modifiers()), chart.grid())
            })
        });
        document.add("Our own charts", true, own.collect::<Result<_>>()?);
        document.add_rulings(std::slice::from_ref(&set.name), game)?;
        Ok(document)
    }

    /// Those of the sets played, and of any other that has been changed.
    fn add_rulings(&mut self, played: &[Text], game: &Game) -> Result<()> {
        let mut tables = Vec::new();
        for set in game.rules.sets() {
            let is_changed =
                || game.rules.table_of(&set.name).is_ok_and(|it| !it.house_rules.is_empty());
            if played.contains(&set.name) || (!self.is_reference && is_changed()) {
                let in_force = rulings::in_force(set, game.rules)?;
                tables.push((capital(&set.title), rulings::rulings_grid(&in_force)));
                self.credits
                    .extend((!set.credit.is_empty()).then(|| format!("Rules: {}.", set.credit)));
            }
        }
        self.add("Rulings in force", false, tables);
        Ok(())
    }
}
