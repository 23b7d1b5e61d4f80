//! Files in, and files out.

use crate::answer::Answer;
use crate::campaign::{Kind, Name, Tracked, Viewer};
use crate::charts::Chart;
use crate::error::{Result, error};
use crate::grammar::{Args, Command, Param, quote};
use crate::import::roster::Roster;
use crate::import::{self, Found, Sheet};
use crate::play::{Outcome, Play, alert, lead, say, tip};
use crate::referee::{Referee, Request};
use crate::text::{count, fold, join, list, shorten};
use crate::{export, files};

/// How many flaws of one chart are named.
const FLAWS_NAMED: usize = 6;
const FILE: Param = Param::word("file").required();

pub const IMPORT: Command = Command {
    about: "Takes in charts from CSV, TSV, Markdown or Foundry VTT JSON, or a roster from a sheet with a column headed `name`. \
        A gap, an overlap or a bad cell is refused, naming its row. `force import` accepts gaps and overlaps, and replaces \
        a chart of the same name. Of many tables in a file, the good ones are taken. One `undo` takes it all back.",
    params: &[FILE, Param::word("name").after("as")],
    examples: &["import weather.csv", "roll weather = 21"],
    ..Command::rule("import", "take in charts or a roster", import)
};

fn import(play: &mut Play, args: &Args) -> Result<Outcome> {
    let path = files::path(args.text("file").unwrap_or_default());
    let in_file = |fault: crate::error::Error| fault.at(path.display());
    if files::extension(&path) == "toml" {
        let found = Found {
            chart: Chart::read_file(&path)?,
            dice_from_header: true,
            flaws: Vec::new(),
            unit: "line",
        };
        let name = keep(play, args.text("name").unwrap_or(&files::stem(&path)), found)?;
        lead!(play, "Imported 1 chart.");
        return Ok(Outcome::clerical().with("charts", vec![name]));
    }
    let sheets = import::read(&path)?;
    match (&sheets[..], sheets.first().and_then(Roster::of)) {
        ([], _) => Err(in_file(
            error!("there is no table in it").hint("`help import` says what can be read"),
        )),
        ([_], Some(roster)) => take_roster(play, &roster).map_err(in_file),
        _ => take_charts(play, &sheets, args.text("name"), &files::stem(&path)).map_err(in_file),
    }
}

fn take_roster(play: &mut Play, roster: &Roster) -> Result<Outcome> {
    let added = roster.add_to(play)?;
    if added.is_empty() {
        return Err(
            error!("the roster has no rows").hint("put one unit on each row under the header")
        );
    }
    let names = list(added.iter().filter_map(|&id| play.game.name(id)), "and");
    lead!(play, "Added {}: {}", added.len(), shorten(&names, 200));
    if !roster.ignored().is_empty() {
        alert!(play, "Left out, as no field is so called: {}.", list(roster.ignored(), "and"));
    }
    Ok(Outcome::clerical().with("added", added.len()))
}

fn take_charts(
    play: &mut Play,
    sheets: &[Sheet],
    given: Option<&str>,
    stem: &str,
) -> Result<Outcome> {
    let (mut names, mut refused): (Vec<String>, Vec<String>) = Default::default();
    for (number, sheet) in (1..).zip(sheets) {
        let title = sheet
            .title
            .as_deref()
            .map(|title| shorten(title.trim_end_matches(['?', ':', '.']), 60).replace('"', ""));
        let name = match (given, title.filter(|title| Name::new(title).is_ok())) {
            (Some(given), _) if sheets.len() == 1 => given.into(),
            (None, Some(title)) if names.iter().all(|name| fold(name) != fold(&title)) => title,
            (None, None) if sheets.len() == 1 => stem.into(),
            (_, title) => format!("{} {number}", given.or(title.as_deref()).unwrap_or(stem)),
        };
        match import::read_chart(sheet).and_then(|found| keep(play, &name, found)) {
            Ok(name) => names.push(name),
            Err(fault) if sheets.len() == 1 => return Err(fault),
            Err(fault) => refused.push(format!("{name}: {}", fault.message)),
        }
    }
    let Some(first) = names.first() else {
        return Err(error!("none of its tables could be taken\n{}", refused.join("\n"))
            .hint("mend them, or put `force` first"));
    };
    lead!(play, "Imported {}.", count(names.len(), "chart"));
    for reason in &refused {
        alert!(play, "Not taken: {reason}");
    }
    tip!(play, "`roll {}` throws on it, and `chart` prints it.", quote(first));
    Ok(Outcome::clerical().with("charts", names).with("refused", refused))
}

fn keep(play: &mut Play, name: &str, found: Found) -> Result<String> {
    let name = Name::new(name).map_err(|fault| fault.hint("give it another, with `as NAME`"))?;
    let flaws = || {
        found
            .flaws
            .iter()
            .take(FLAWS_NAMED)
            .map(|flaw| (format!("{} {}: {}", found.unit, flaw.line, flaw.what), flaw.reading))
    };
    if !found.flaws.is_empty() && !play.force {
        return Err(error!("{}", join(flaws().map(|(flaw, _)| flaw), "; "))
            .hint("mend it, or `force import` to have it mended"));
    }
    if let Some(file) = play.game.tables.chart_files().find(|file| fold(&file.name) == name.key()) {
        let clash = error!("{} is a chart of that name", file.path.display())
            .hint("import it `as` another name, or delete that file");
        if file.is_own { return Err(clash) } else { play.refuse(clash)? }
    }
    let id = match play
        .game
        .called(name.as_str())
        .filter(|thing| thing.kind() == Kind::Chart)
        .map(|thing| thing.id())
    {
        Some(id) => play
            .refuse(
                error!("there is a chart called {name} already")
                    .hint("import it `as` another name"),
            )
            .map(|()| id)?,
        None => play
            .game
            .add(Kind::Chart, name.as_str())
            .map_err(|fault| fault.hint("import it `as` another name"))?,
    };
    let columns = list(found.chart.columns.iter().map(|column| &column.name), "and");
    let columns = if columns.is_empty() { columns } else { format!("; columns {columns}") };
    let source =
        if found.dice_from_header { "as its header says" } else { "from the span of its rows" };
    say!(play, "{name}: {}, {source}{columns}.", found.chart.dice);
    for (flaw, reading) in flaws() {
        alert!(play, "Forced at {flaw}; {reading}.");
    }
    if found.flaws.len() > FLAWS_NAMED {
        alert!(play, "And {} more, read likewise.", found.flaws.len() - FLAWS_NAMED);
    }
    play.game.update(id, |chart: &mut Chart| *chart = found.chart);
    Ok(play.game.get::<Chart>(id).map_or(name, |chart: &Tracked<Chart>| chart.name.clone()).into())
}

pub const EXPORT: Command = Command {
    about: "By the file's extension: .html and .md the chronicle, .csv the roster as `import` reads it, .json both. With `charts`, \
        .html or .md is a quick-reference sheet instead. It holds what is public; `for SIDE` adds that side's secrets, and \
        `secret export` has everything. `force` replaces a file, but never a journal.",
    params: &[FILE, Param::name("side", &[Kind::Side]).after("for"), Param::flag("charts")],
    gives: "`file`",
    examples: &[
        "add regiment 50th side british",
        "export chronicle.html",
        "export british.md for british",
        "export reference.html charts",
    ],
    ..Command::desk("export", "write a chronicle or roster", export)
};

fn export(referee: &mut Referee, request: &Request) -> Result<Answer> {
    let path = files::path(request.args.text("file").unwrap_or_default());
    let viewer = request.args.id("side").map_or(request.call.viewer(), Viewer::Side);
    if crate::journal::is_journal(&path) {
        return Err(error!("{} is a journal, and is never written over", path.display())
            .hint("choose another name"));
    }
    let text =
        export::render(referee, viewer, &files::extension(&path), request.args.has("charts"))?;
    files::write(&path, &text, request.call.force)?;
    let holds = match (viewer, referee.game(viewer).name(request.args.id("side"))) {
        (_, Some(side)) => format!("what {side} knows"),
        (Viewer::Referee, _) => "every secret".into(),
        _ => "only what is public".into(),
    };
    Ok(Answer::says(format!("Wrote {}, with {holds}.", path.display()))
        .with("file", path.to_string_lossy()))
}
