//! Files in, and files out.

use crate::answer::Answer;
use crate::campaign::{Id, Kind, Name, Viewer};
use crate::charts::{Chart, Flaw};
use crate::error::{Result, error};
use crate::grammar::{Args, Command, Param, quote};
use crate::import::{self, Found, Roster, Sheet};
use crate::play::{Outcome, Play, alert, lead, say, tip};
use crate::referee::{Referee, Request};
use crate::text::{count, fold, join, list, shorten};
use crate::{export, files};

/// How many flaws of one chart are named.
const FLAWS_NAMED: usize = 6;
const FILE: Param = Param::word("file").required();

pub const IMPORT: Command = Command {
    about: "Takes in charts from CSV, TSV, Markdown or Foundry VTT JSON, or a roster from a \
        sheet with a column headed `name`. A gap, an overlap or a bad cell is refused, naming \
        its row. `force import` accepts gaps and overlaps, and replaces a chart of the same \
        name. Of many tables in a file, the good ones are taken. One `undo` takes it all back.",
    params: &[FILE, Param::word("name").after("as")],
    examples: &["import weather.csv", "roll weather = 21"],
    ..Command::rule("import", "take in charts or a roster", import)
};

fn import(play: &mut Play, args: &Args) -> Result<Outcome> {
    let path = files::path(args.text("file").unwrap_or_default());
    let (given, stem) = (args.text("name"), files::stem(&path));
    if files::extension(&path) == "toml" {
        let name = keep(play, given.unwrap_or(&stem), Chart::read_file(&path)?.into())?;
        return Ok(announce(play, vec![name], Vec::new()));
    }
    let sheets = import::read(&path)?;
    let taken = match sheets.iter().map(Roster::of).collect::<Option<Vec<_>>>() {
        _ if sheets.iter().all(|sheet| sheet.lines.is_empty()) => {
            Err(error!("there is no table in it").hint("`help import` says what can be read"))
        }
        Some(rosters) => take_rosters(play, &rosters),
        None => take_charts(play, &sheets, given, &stem),
    };
    taken.map_err(|fault| fault.at(path.display()))
}

fn take_rosters(play: &mut Play, rosters: &[Roster]) -> Result<Outcome> {
    let mut added = Vec::new();
    for roster in rosters {
        added.extend(roster.add_to(play)?);
    }
    if added.is_empty() {
        return Err(
            error!("the roster has no rows").hint("put one unit on each row under the header")
        );
    }
    let names = list(added.iter().filter_map(|&id| play.game.name(id)), "and");
    lead!(play, "Added {}: {}", added.len(), shorten(&format!("{names}."), 200));
    for ignored in rosters.iter().map(Roster::ignored).filter(|ignored| !ignored.is_empty()) {
        alert!(play, "Left out, as no field is so called: {}.", list(ignored, "and"));
    }
    Ok(Outcome::clerical().with("added", added.len()))
}

fn take_charts(
    play: &mut Play,
    sheets: &[Sheet],
    given: Option<&str>,
    stem: &str,
) -> Result<Outcome> {
    if let [only] = sheets {
        let title = title_of(only);
        let name = given.or(title.as_deref()).unwrap_or(stem);
        let name = keep(play, name, import::read_chart(only)?)?;
        return Ok(announce(play, vec![name], Vec::new()));
    }
    let (mut names, mut refused): (Vec<String>, Vec<String>) = Default::default();
    for (number, sheet) in (1..).zip(sheets) {
        let name = match (given, title_of(sheet)) {
            (None, Some(title)) if names.iter().all(|name| fold(name) != fold(&title)) => title,
            (_, title) => format!("{} {number}", given.or(title.as_deref()).unwrap_or(stem)),
        };
        let found = match Roster::of(sheet) {
            Some(_) => Err(error!("it is a roster, which needs a file without charts")),
            None => import::read_chart(sheet),
        };
        match found.and_then(|found| keep(play, &name, found)) {
            Ok(name) => names.push(name),
            Err(fault) => refused.push(format!("{name}: {}", fault.message)),
        }
    }
    if names.is_empty() {
        return Err(error!("none of its tables could be taken\n{}", refused.join("\n"))
            .hint("mend them, or put `force` first"));
    }
    Ok(announce(play, names, refused))
}

/// A sheet's title, if it will do for a name.
fn title_of(sheet: &Sheet) -> Option<String> {
    let title = sheet.title.as_deref()?.trim_end_matches(['?', ':', '.']);
    Some(shorten(title, 60).replace('"', "")).filter(|title| Name::new(title).is_ok())
}

fn announce(play: &mut Play, names: Vec<String>, refused: Vec<String>) -> Outcome {
    lead!(play, "Imported {}.", count(names.len(), "chart"));
    for reason in &refused {
        alert!(play, "Not taken: {reason}");
    }
    if let Some(first) = names.first() {
        tip!(play, "`roll {0}` throws on it, and `chart {0}` prints it.", quote(first));
    }
    Outcome::clerical().with("charts", names).with("refused", refused)
}

/// Stores a chart, or refuses it before anything is changed. Gives its name.
fn keep(play: &mut Play, name: &str, found: Found) -> Result<String> {
    let name = Name::new(name).map_err(|fault| fault.hint("give it another, with `as NAME`"))?;
    if !found.flaws.is_empty() && !play.force {
        let flaws = found.flaws.iter().take(FLAWS_NAMED).map(|flaw| placed(flaw, &found));
        return Err(error!("{}", join(flaws, "; "))
            .hint("mend it, or `force import` to give those totals to a neighbouring row"));
    }
    let id = place_for(play, &name)?;
    describe(play, &name, &found);
    play.game.update(id, |chart: &mut Chart| *chart = found.chart);
    Ok(play.game.name(id).unwrap_or(name).into())
}

fn placed(flaw: &Flaw, found: &Found) -> String {
    format!("{} {}: {}", found.unit, flaw.line, flaw.what)
}

/// A new record, or under `force` that of the chart to be replaced.
fn place_for(play: &mut Play, name: &Name) -> Result<Id> {
    const RENAME: &str = "import it `as` another name";
    if let Some(file) = play.game.tables.chart_files().find(|file| fold(&file.name) == name.key()) {
        let clash = error!("{} is a chart of that name", file.path.display())
            .hint(format!("{RENAME}, or delete that file"));
        // The campaign's own file would hide the import, so forcing would be no use.
        if file.is_own { return Err(clash) } else { play.refuse(clash)? }
    }
    let old = play.game.called(name.as_str()).filter(|thing| thing.kind() == Kind::Chart);
    let Some(id) = old.map(|chart| chart.id()) else {
        return play.game.add(Kind::Chart, name.as_str()).map_err(|fault| fault.hint(RENAME));
    };
    play.refuse(error!("there is a chart called {name} already").hint(RENAME))?;
    Ok(id)
}

/// Says how a chart has been read, so that a wrong guess is seen at once.
fn describe(play: &mut Play, name: &Name, found: &Found) {
    let columns = list(found.chart.columns.iter().map(|column| &column.name), "and");
    let columns = if columns.is_empty() { columns } else { format!("; columns {columns}") };
    let source =
        if found.dice_from_header { "as its header says" } else { "from the span of its rows" };
    say!(play, "{name}: {}, {source}{columns}.", found.chart.dice);
    if !found.ignored.is_empty() {
        say!(play, "Left out, as notes rather than results: {}.", list(&found.ignored, "and"));
    }
    for flaw in found.flaws.iter().take(FLAWS_NAMED) {
        let (unit, read_as) = (found.unit, flaw.read_as);
        alert!(play, "Forced at {}; it takes the result of {unit} {read_as}.", placed(flaw, found));
    }
    if found.flaws.len() > FLAWS_NAMED {
        alert!(play, "And {} more, read likewise.", found.flaws.len() - FLAWS_NAMED);
    }
}

pub const EXPORT: Command = Command {
    about: "By the file's extension: .html and .md the chronicle, .csv the roster as `import` \
        reads it, .json both. With `charts`, .html or .md is a quick-reference sheet instead. \
        It holds what is public; `for SIDE` adds that side's secrets, and `secret export` has \
        everything. `force` replaces a file, but never a journal.",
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
