//! Taking in a file of charts and rosters.

mod roads;
mod roster;

use std::collections::BTreeSet;
use std::path::Path;

use super::prelude::*;
use crate::base::name::quote;
use crate::base::text::{capital, fold, join, shorten, tidy};
use crate::base::{encoding, files, interrupt};
use crate::dice::notation::Roll;
use crate::engine::charts::{self, Chart, Column, Flaw, Row};
use crate::formats::import::{self, Contents, DiceSource, Found, Table};
use crate::model::Name;
use crate::rulebook::is_book;

/// How many flaws of one chart are named.
const FLAWS_NAMED: usize = 6;
/// How many of its results with dice in them are named.
const CELLS_NAMED: usize = 20;

pub fn commands() -> Commands {
    vec![
        Command::new("import", "take in charts, a roster, roads or a rulebook", import)
            .about(
                "Takes in charts and rosters from a workbook (xlsx, xls, ods), CSV, TSV or Markdown, \
                charts from Foundry VTT JSON, and army lists from BattleScribe. A roster has a \
                column of names or of types; columns that are no field are kept as its things' own. \
                Roads are a sheet headed from, to, miles, or a square table of distances. \
                A gap, an overlap or a bad cell is refused, naming its row. `force import` accepts \
                gaps and overlaps, replaces a chart of the same name, and adds a roster again. Of \
                many charts in a file, the good ones are taken. `sheet` takes one sheet of a \
                workbook, `dice` says what is thrown on a chart, `plain` that no dice in its results \
                are, and `encoding` which code page the file is in. Markdown with `rules` blocks is a \
                rulebook, which becomes the active set. One `undo` takes it all back.",
            )
            .examples(&["import weather.csv", "roll weather = 21"])
            .has_odds(false)
.without_steps()
            .into(),
    ]
}

arguments! {
    struct Import {
        /// the file to take in
        file: String => suggests(Suggests::Files),
        /// what to call the chart or the book
        name: Option<String> => after("as").otherwise("as the file is called"),
        /// what is thrown on a chart
        dice: Option<String> => after("dice"),
        /// the file's code page
        encoding: Option<String> => after("encoding"),
        /// no dice in the results are thrown
        plain: bool,
        /// the one sheet of a workbook to take
        sheet: Option<String> => after("sheet"),
    }
}

results! {
    #[derive(Default)]
    struct Imported { added: Option<usize>, charts: Option<Vec<String>>, refused: Option<Vec<String>>, book: Option<String> }
}

/// What the referee has said about the charts in a file.
struct Asked<'a> {
    name: Option<&'a str>,
    /// The file's name, for a chart that has no other.
    stem: String,
    dice: Option<Roll>,
    plain: bool,
}

fn import(play: &mut Play, args: Import) -> Result<Imported> {
    play.outcome.weight = Weight::Clerical;
    let path = files::path(&args.file);
    let asked = Asked {
        name: args.name.as_deref(),
        stem: files::stem(&path),
        dice: args.dice.as_deref().map(str::parse).transpose()?,
        plain: args.plain,
    };
    let in_file = |fault: Error| fault.at(path.display());
    let bytes = files::read_bytes(&path)?;
    let contents = match Contents::unpack(&bytes, args.sheet.as_deref()).map_err(in_file)? {
        Some(contents) => contents,
        None => {
            let text = decode(play, &bytes, &path, args.encoding.as_deref())?;
            match files::extension(&path).as_str() {
                "toml" => return take_toml(play, Chart::from_toml(&text, &path)?, &asked),
                _ if is_book(&text) => {
                    let book = Some(super::books::import(play, &path, &text, asked.name)?);
                    return Ok(Imported { book, ..Imported::default() });
                }
                extension => Contents::of_text(&text, extension).map_err(in_file)?,
            }
        }
    };
    if args.sheet.is_some() && contents.tables.iter().any(|table| !table.is_in_a_workbook()) {
        return Err(in_file(error!("it has no sheets").hint("leave out `sheet`")));
    }
    let imported = take(play, &contents, &asked).map_err(in_file)?;
    import::notes(&contents.remarks).for_each(|note| say!(play, "{note}"));
    import::omissions(&contents.remarks).iter().for_each(|omission| alert!(play, "{omission}"));
    Ok(imported)
}

/// A file's text. A code page can only be guessed, so a word is shown to judge the guess by.
fn decode(play: &mut Play, bytes: &[u8], path: &Path, named: Option<&str>) -> Result<String> {
    let named = named.map(encoding::named).transpose()?;
    let Some(code_page) = named.or_else(|| encoding::guess(bytes)) else {
        return encoding::decode(bytes).ok_or_else(|| files::not_text(path));
    };
    let text = encoding::decode_as(bytes, code_page).ok_or_else(|| files::not_text(path))?;
    if named.is_none() {
        let words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
        let sample = words.filter(|word| !word.is_ascii()).take(3).map(|word| shorten(word, 30));
        alert!(
            play,
            "Its encoding is guessed to be {}: {}.",
            code_page.name(),
            tidy(&join(sample, ", "))
        );
        tip!(play, "If that is garbled, `undo`, and add `encoding` with 1252, 1250, 1251 or mac.");
    }
    Ok(text)
}

fn take_toml(play: &mut Play, chart: Chart, asked: &Asked) -> Result<Imported> {
    if asked.dice.is_some() {
        return Err(error!("a TOML chart names its own dice").hint("change `dice` in the file"));
    }
    let id = keep(play, asked.name.unwrap_or(&asked.stem), chart.into(), asked)?;
    Ok(announce(play, &[id], &[]))
}

/// A fault in a roster refuses the whole file, so that it can be mended and imported afresh.
fn take(play: &mut Play, contents: &Contents, asked: &Asked) -> Result<Imported> {
    if contents.tables.is_empty() {
        return Err(error!("there is no table in it").hint("`help import` says what can be read"));
    }
    let import::Sorted { roads, rosters, charts } =
        contents.sorted(asked.dice.is_some(), &play.game);
    if let ([(only, title)], [], []) = (&charts[..], &rosters[..], &roads[..]) {
        let name = asked.name.or(title.as_deref()).unwrap_or(&asked.stem);
        let id = keep(play, name, only.chart(asked.dice.as_ref())?, asked)?;
        cut_dead_links(play, &[id]);
        return Ok(announce(play, &[id], &[]));
    }
    // Roads come first, so that a roster's armies find their towns.
    let mut added =
        (!roads.is_empty()).then(|| roads::lay(play, &roads, rosters.is_empty())).transpose()?;
    if !rosters.is_empty() {
        let things = import::add_rosters(&rosters, play)?;
        roster::describe(play, &things);
        added = Some(added.unwrap_or(0) + things.ids.len());
    }
    if charts.is_empty() {
        return Ok(Imported { added, ..Imported::default() });
    }
    let (taken, refused) = take_charts(play, charts, asked)?;
    if taken.is_empty() && added.is_none() {
        let hint = refused.iter().find_map(|fault| fault.hint.clone());
        let fault = error!("none of its tables could be taken\n{}", join(&refused, "\n"));
        return Err(Error { hint, ..fault });
    }
    // What a roster has added leads the answer.
    let tell = if added.is_some() { report } else { announce };
    Ok(Imported { added, ..tell(play, &taken, &refused) })
}

/// Takes the good charts of a file that has many tables, and says why the others are not taken.
fn take_charts(
    play: &mut Play,
    charts: Vec<(&Table, Option<String>)>,
    asked: &Asked,
) -> Result<(Vec<Id>, Vec<Error>)> {
    let (mut taken, mut refused): (Vec<Id>, Vec<Error>) = Default::default();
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
            _ if table.roster(&play.game).is_some() => {
                Err(error!("it is a roster, which needs a page without charts"))
            }
            // Among many tables, the dice given are for those that do not name their own.
            Ok(found) if found.source != DiceSource::Span => Ok(found),
            guessed if asked.dice.is_none() => guessed,
            _ => table.chart(asked.dice.as_ref()),
        };
        match found.and_then(|found| keep(play, &name, found, asked)) {
            Ok(id) => taken.push(id),
            Err(fault) => refused.push(fault.at(name)),
        }
    }
    cut_dead_links(play, &taken);
    Ok((taken, refused))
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

fn announce(play: &mut Play, taken: &[Id], refused: &[Error]) -> Imported {
    lead!(play, "Imported {}.", count(taken.len(), "chart"));
    report(play, taken, refused)
}

fn report(play: &mut Play, taken: &[Id], refused: &[Error]) -> Imported {
    let names: Vec<String> =
        taken.iter().filter_map(|&id| play.game.thing(id)).map(|it| it.name.to_string()).collect();
    for reason in refused {
        alert!(play, "Not taken: {reason}");
    }
    if let Some(hint) = refused.iter().find_map(|fault| fault.hint.as_ref()) {
        tip!(play, "{}.", capital(hint));
    }
    if let Some(first) = names.first() {
        tip!(play, "`roll {0}` throws on it, and `chart {0}` prints it.", quote(first));
    }
    let refused = Vec::from_iter(refused.iter().map(Error::to_string));
    Imported { book: None, charts: Some(names), refused: Some(refused), added: None }
}

/// Stores a chart, or refuses it before anything is changed.
fn keep(play: &mut Play, name: &str, mut found: Found, asked: &Asked) -> Result<Id> {
    let name = Name::new(name).map_err(|fault| fault.hint("give it another, with `as NAME`"))?;
    if !found.flaws.is_empty() && !play.force {
        let flaws = found.flaws.iter().take(FLAWS_NAMED).map(|flaw| placed(flaw, &found));
        return Err(error!("{}", join(flaws, "; "))
            .hint("mend it, or `force import` to give those totals to a neighbouring row"));
    }
    let id = place_for(play, &name)?;
    found.chart.plain |= asked.plain;
    describe(play, id, &found);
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
    say!(play, "{}: {dice}, {source}{columns}{across}.", play.game.thing(id));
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
