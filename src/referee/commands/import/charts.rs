//! Keeping a file's charts, and saying how each was read.

use std::collections::BTreeSet;

use super::Receipt;
use crate::base::interrupt;
use crate::base::name::quote;
use crate::base::text::{capital, fold, join};
use crate::dice::notation::Roll;
use crate::engine::charts::{self, Chart, Column, Flaw, Row};
use crate::formats::import::{DiceSource, Found, Table};
use crate::model::Name;
use crate::referee::commands::prelude::*;

/// How many flaws of one chart are named.
const FLAWS_NAMED: usize = 6;
/// How many of its results with dice in them are named.
const CELLS_NAMED: usize = 20;

/// What the referee has said about the charts in a file.
pub struct Asked<'a> {
    pub name: Option<&'a str>,
    /// The file's name, for a chart that has no other.
    pub stem: String,
    pub dice: Option<Roll>,
    pub plain: bool,
}

/// A file's only table, which is taken or else refuses the file.
pub fn take_one(
    play: &mut Play,
    found: Found,
    title: Option<&str>,
    asked: &Asked,
    receipt: &mut Receipt,
) -> Result<()> {
    let id = keep(play, asked.name.or(title).unwrap_or(&asked.stem), found, asked, receipt)?;
    cut_dead_links(play, &[id]);
    receipt.charts.push(id);
    Ok(())
}

/// Takes the good charts of a file that has many tables, and says why the others are not taken.
pub fn take_many(
    play: &mut Play,
    charts: Vec<(&Table, Option<String>)>,
    asked: &Asked,
    receipt: &mut Receipt,
) -> Result<()> {
    let mut taken = Vec::new();
    for (number, (table, title)) in (1..).zip(charts) {
        interrupt::check()?;
        let is_taken =
            |title: &str| play.game.called(title).is_some_and(|it| taken.contains(&it.id));
        let name = match (asked.name, title) {
            (None, Some(title)) if !is_taken(&title) => title,
            (given, title) => {
                format!("{} {number}", given.or(title.as_deref()).unwrap_or(&asked.stem))
            }
        };
        let found = match table.chart(None) {
            // Among many tables, the dice given are for those that do not name their own.
            Ok(found) if found.source != DiceSource::Span => Ok(found),
            guessed if asked.dice.is_none() => guessed,
            _ => table.chart(asked.dice.as_ref()),
        };
        match found.and_then(|found| keep(play, &name, found, asked, receipt)) {
            Ok(id) => taken.push(id),
            Err(fault) => receipt.refused.push(fault.at(name)),
        }
    }
    cut_dead_links(play, &taken);
    receipt.charts = taken;
    Ok(())
}

/// A result of Foundry's may draw on a table that is not here, or that draws on it in turn.
fn cut_dead_links(play: &mut Play, ids: &[Id]) {
    let names: BTreeSet<String> = charts::names(&play.game).iter().map(|name| fold(name)).collect();
    for &id in ids {
        cut_links(play, id, "is not a chart here", |_, next| !names.contains(&fold(next)));
    }
    for &id in ids {
        cut_links(play, id, "leads round in a circle", |game, next| {
            charts::check_links(game, next).is_err()
        });
    }
}

fn cut_links(play: &mut Play, id: Id, why: &str, is_dead: impl Fn(&Game, &str) -> bool) {
    let Some(mut chart) = play.game.get::<Chart>(id) else { return };
    let mut dead: BTreeSet<String> = chart.links().map(Into::into).collect();
    dead.retain(|next| is_dead(&play.game, next));
    for next in &dead {
        alert!(play, "{} draws on {next}, which {why}; it will only be named.", chart);
    }
    for row in chart.columns.iter_mut().flat_map(|column| &mut column.rows) {
        row.then.take_if(|next| dead.contains(next));
    }
    play.game.put(&chart);
}

/// Says what was not taken, and what can be done with what was. Gives the charts' names.
pub fn report(play: &mut Play, Receipt { charts, refused, .. }: &Receipt) -> Vec<String> {
    let names = Vec::from_iter(
        charts.iter().filter_map(|&id| play.game.thing(id)).map(|chart| chart.name.to_string()),
    );
    for reason in refused {
        alert!(play, "Not taken: {reason}");
    }
    if let Some(hint) = refused.iter().find_map(|fault| fault.hint.as_ref()) {
        tip!(play, "{}.", capital(hint));
    }
    if let Some(first) = names.first() {
        tip!(play, "`roll {0}` throws on it, and `chart {0}` prints it.", quote(first));
    }
    names
}

/// Stores a chart, or refuses it before anything is changed.
fn keep(
    play: &mut Play,
    name: &str,
    mut found: Found,
    asked: &Asked,
    receipt: &mut Receipt,
) -> Result<Id> {
    let name = Name::new(name).map_err(|fault| fault.hint("give it another, with `as NAME`"))?;
    if !found.flaws.is_empty() && !play.force {
        let flaws = found.flaws.iter().take(FLAWS_NAMED).map(|flaw| placed(flaw, &found));
        return Err(error!("{}", join(flaws, "; "))
            .hint("mend it, or `force import` to give those totals to a neighbouring row"));
    }
    let id = place_for(play, &name)?;
    found.chart.plain |= asked.plain;
    describe(play, id, &found);
    receipt.remarks.append(&mut found.left_out);
    play.game.update(id, |chart: &mut Chart| *chart = found.chart);
    Ok(id)
}

fn placed(flaw: &Flaw, found: &Found) -> String {
    format!("{} {}: {}", found.unit, flaw.line, flaw.what)
}

/// A new record, or under `force` that of the chart to be replaced.
fn place_for(play: &mut Play, name: &Name) -> Result<Id> {
    const RENAME: &str = "import it `as` another name";
    if let Some(file) = play.game.rules.chart_files().find(|file| fold(&file.name) == name.key()) {
        let clash = error!("{} is a chart of that name", file.path.display())
            .hint(format!("{RENAME}, or delete that file"));
        // The campaign's own file would hide the import, so forcing would be no use.
        if file.is_own { return Err(clash) } else { play.refuse(clash)? }
    }
    let old = play.game.note_named(name.as_str(), &[Chart::KIND]);
    let Some(id) = old.map(|chart| chart.id) else {
        return play.game.add(Chart::KIND, name.as_str()).map_err(|fault| fault.hint(RENAME));
    };
    play.refuse(error!("there is a chart called {name} already").hint(RENAME))?;
    Ok(id)
}

/// Says how a chart has been read, so that a wrong guess is seen at once.
fn describe(play: &mut Play, id: Id, found: &Found) {
    let columns = list(found.chart.columns.iter().map(|column| &column.name), "and");
    let columns = if columns.is_empty() { columns } else { format!("; columns {columns}") };
    let across = if found.chart.is_read_across() { ", shown together" } else { "" };
    let source = match found.source {
        DiceSource::Given => "as you say",
        DiceSource::Header => "as its header says",
        DiceSource::Title => "as its heading says",
        DiceSource::Weights => "shared out by its weights",
        DiceSource::Span => "from the span of its rows",
    };
    let dice = &found.chart.dice;
    let rows =
        count(found.chart.columns.iter().map(|column| column.rows.len()).max().unwrap_or(0), "row");
    say!(play, "{}: {dice}, {source}; {rows}{columns}{across}.", play.game.thing(id));
    describe_dice(play, &found.chart);
    for note in &found.notes {
        say!(play, "{note}");
    }
    for flaw in found.flaws.iter().take(FLAWS_NAMED) {
        let (unit, read_as) = (found.unit, flaw.read_as);
        alert!(play, "Forced at {}; it takes the result of {unit} {read_as}.", placed(flaw, found));
    }
    if found.flaws.len() > FLAWS_NAMED {
        alert!(play, "And {} more, read likewise.", found.flaws.len() - FLAWS_NAMED);
    }
}

/// Says which results have dice that will be thrown.
fn describe_dice(play: &mut Play, chart: &Chart) {
    let dice_in = chart.dice_finder();
    let cell = |column: &Column, row: &Row| {
        let dice = join(dice_in(row).iter().map(|(_, dice)| dice), " and ");
        let under = if column.name.is_empty() { "" } else { " under " };
        (!dice.is_empty()).then(|| format!("{dice} at {}{under}{}", row.range, column.name))
    };
    let mut cells = Vec::new();
    for column in &chart.columns {
        cells.extend(column.rows.iter().filter_map(|row| cell(column, row)));
    }
    if cells.len() > CELLS_NAMED {
        let more = cells.split_off(CELLS_NAMED).len();
        cells.push(format!("{more} more"));
    }
    if !cells.is_empty() {
        say!(play, "Its results throw {}; with `plain` they would not.", list(cells, "and"));
    }
}
