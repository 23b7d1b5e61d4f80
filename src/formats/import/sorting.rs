//! What each table of a file is: roads, a roster or a chart. This is decided here, once.

use super::names::titles;
use super::roads::{Roads, roads};
use super::roster::Roster;
use super::{Contents, Sheet, Table, chart};
use crate::base::error::{Error, Result, error};
use crate::base::text::{count, is_noun, keyword, list, shorten};
use crate::engine::Game;
use crate::engine::kinds::field_called;
use crate::model::Kind;

/// How many of an unknown table's headings are quoted.
const HEADINGS_NAMED: usize = 6;

/// What the referee has said of a file.
#[derive(Default)]
pub struct Told<'a> {
    /// What follows `as`: a kind, if the file has a roster, and otherwise a chart's name.
    pub word: Option<&'a str>,
    /// He has given dice, so there is a chart in it.
    pub has_dice: bool,
}

#[derive(Default)]
pub struct Sorted<'a> {
    pub roads: Vec<(&'a Sheet, Roads)>,
    pub rosters: Vec<Roster<'a>>,
    /// Each with its title.
    pub charts: Vec<(&'a Table, Option<String>)>,
    /// Those that are none of these, each with its title and the reason.
    pub others: Vec<(Option<String>, Error)>,
    /// The word after `as` has said what a roster's rows are, and so is no name.
    pub has_used_the_word: bool,
}

enum Sort<'a> {
    Roads(&'a Sheet, Roads),
    Roster(Roster<'a>),
    Chart,
}

impl Contents {
    /// A fault in roads or a roster refuses the whole file, so that it can be mended and imported afresh.
    pub fn sorted(&self, told: &Told, game: &Game) -> Result<Sorted<'_>> {
        let word = told.word.map(keyword).unwrap_or_default();
        let kinds = game.kinds_in_play().into_iter().chain(game.rules.kinds());
        let kind = kinds
            .filter(|kind| game.made_by(kind).is_none())
            .find(|kind| is_noun(&word, kind.word()));
        let mut sorts = self
            .tables
            .iter()
            .map(|table| sort(table, kind, told, game))
            .collect::<Result<Vec<_>>>()?;
        let has_charts = sorts.iter().any(|sort| matches!(sort, Sort::Chart));
        if !has_charts && (told.has_dice || word == "chart") {
            sorts.fill_with(|| Sort::Chart);
        }
        let mut sorted = Sorted::default();
        for ((table, title), sort) in self.tables.iter().zip(titles(&self.tables)).zip(sorts) {
            match sort {
                Sort::Roads(sheet, roads) => sorted.roads.push((sheet, roads)),
                // In a page of rules, a table of names beside the charts is seldom an order of battle.
                Sort::Roster(_) if self.is_page && has_charts && kind.is_none() => {
                    let fault = error!("it is a roster, in a page of charts");
                    sorted.others.push((
                        title,
                        fault.hint("to add its rows too, end the line with `as KIND`"),
                    ));
                }
                Sort::Roster(roster) => sorted.rosters.push(roster),
                Sort::Chart
                    if !told.has_dice
                        && let Some(fault) = no_chart(table) =>
                {
                    sorted.others.push((title, fault))
                }
                Sort::Chart => sorted.charts.push((table, title)),
            }
        }
        sorted.has_used_the_word = kind.is_some() && !sorted.rosters.is_empty()
            || is_noun(&word, "road") && !sorted.roads.is_empty();
        Ok(sorted)
    }
}

fn sort<'a>(table: &'a Table, kind: Option<&Kind>, told: &Told, game: &Game) -> Result<Sort<'a>> {
    let Table::Sheet(sheet) = table else { return Ok(Sort::Chart) };
    let checked = || sheet.check_values().map_err(sheet.fault());
    if let Some(roads) = roads(sheet).filter(|_| !told.has_dice) {
        return Ok(Sort::Roads(sheet, checked().and(roads.map_err(sheet.fault()))?));
    }
    // `import guns.csv as guns` may only be naming a chart.
    let kind = kind.filter(|kind| {
        let mut headings = sheet.grid().take(1).flat_map(|header| &header.cells);
        Roster::of(sheet, None, game).is_some()
            || !chart::is_meant_as_one(sheet)
            || headings.any(|heading| field_called(kind, heading, game).is_some())
                && table.chart(None).is_err()
    });
    match Roster::of(sheet, kind, game) {
        Some(roster) => checked().map(|()| Sort::Roster(roster)),
        None => Ok(Sort::Chart),
    }
}

/// Says what a table seems to be, if it has nothing of a chart about it.
fn no_chart(table: &Table) -> Option<Error> {
    let Table::Sheet(sheet) = table else { return None };
    if chart::is_meant_as_one(sheet)
        || chart::is_meant_as_one(&sheet.turned()) && sheet.grid().count() < 8
        || table.chart(None).is_ok()
    {
        return None;
    }
    let Some(header) = sheet.grid().next() else {
        let fault = error!(
            "it seems to be {} of plain text, with no columns",
            count(sheet.lines.len(), "line")
        );
        return Some(fault.hint("a table has a comma, a tab or a bar between its columns; for a player's orders, add `for SIDE`"));
    };
    let headings = header
        .cells
        .iter()
        .filter(|cell| !cell.is_empty())
        .take(HEADINGS_NAMED)
        .map(|cell| shorten(cell, 20));
    let fault = error!(
        "it is a table headed {}, and none of those is a column of names, of throws or of a road's ends",
        list(headings, "and")
    );
    Some(fault.hint("if its first column names things, end the line with `as KIND`; if it is thrown on, with `dice D`"))
}
