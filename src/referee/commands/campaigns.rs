//! Starting, switching and leaving campaigns.

use std::path::Path;

use serde_json::json;

use super::prelude::*;
use super::recap;
use crate::base::files;
use crate::base::matching;
use crate::base::name::quote;
use crate::base::text::shorten;
use crate::journal::{Journal, Recovered};
use crate::referee::Place;
use crate::view::answer::Then;

/// A campaign that ships with the tool, as the script that sets it up.
pub struct Example {
    pub name: &'static str,
    pub script: &'static str,
}

macro_rules! examples {
    ($($name:literal),*) => {
        &[$(Example {
            name: $name,
            script: include_str!(concat!("../../../campaigns/", $name, ".txt")),
        }),*]
    };
}

pub static EXAMPLES: &[Example] = examples![
    "st-philip",
    "vauban",
    "brands-hill",
    "flanders",
    "the-ford",
    "two-hills",
    "farmhouse",
    "bridgehead",
    "border-raid",
    "two-crowns"
];

impl Example {
    /// The script's first line, which is a comment.
    pub fn summary(&self) -> &'static str {
        self.script.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// Its last line, a comment that suggests how to begin.
    fn opening(&self) -> &'static str {
        self.script.lines().next_back().unwrap_or_default().trim_start_matches("# ")
    }
}

pub fn commands() -> Commands {
    vec![
        Command::work("campaigns", "list campaigns and examples", campaigns)
            .about("Your campaigns, and the examples that `new NAME from EXAMPLE` starts from.")
            .gives("`campaigns`, `examples`")
            .examples(&["campaigns"]).only_shows()
            .always_available(),
        Command::work("open", "switch to another campaign", open)
            .about("Switches to a campaign, by name or by the path of its folder, and gives its recap.")
            .examples(&["new Flanders", "new Minorca", "open flan"])
            .switching(),
        Command::work("new", "start a campaign", new)
            .about("Starts a campaign, empty or from one of the examples that `campaigns` lists.")
            .examples(&["new Fort St Philip from st-philip"])
            .switching(),
        Command::work("recover", "salvage a damaged journal", recover)
            .about(
                "Copies every entry that can be read from a damaged campaign, with its tables, \
                into a new one, and names those that are lost. The damaged journal is not touched. \
                If a merge has left two histories in it, each becomes a campaign. It also takes \
                the path of a conflicted copy.",
            )
            .gives(
                "`kept`, a count, and `lost`, the entries' numbers; `histories`, each with those \
                and its `campaign`",
            )
            .examples(&["new Flanders", "note All is well", "recover Flanders as Brabant"])
            .switching(),
        Command::work("save", "say where everything is saved", save)
            .about("There is never a need to: every entry is on disk before its answer is shown.")
            .examples(&["save"]),
        Command::work("clear", "clear the screen", |_, _, ()| Ok(Then::Clear.into()))
            .about("Clears the screen and what has scrolled off it: use it after `secret`.")
            .examples(&["clear"])
            .always_available(),
        Command::work("quit", "leave", |_, _, ()| Ok(Then::Quit.into()))
            .about("Leaves, as Ctrl-D does. Everything is saved already.")
            .examples(&["quit"])
            .always_available(),
    ]
}

arguments! {
    struct Existing {
        /// its name, or the path of its folder
        campaign: String => title().suggests(Suggests::Campaigns),
    }
    struct Damaged {
        /// a campaign, or a copy of its journal
        campaign: String => title().suggests(Suggests::Campaigns),
        /// what the new campaign is to be called
        name: Option<String> => title().after("as").otherwise("the same, with \"recovered\""),
    }
    struct New {
        /// what it is to be called
        name: String => title().outside_the_game(),
        /// the example to start from
        example: Option<String> => title().after("from").suggests(Suggests::Examples),
    }
}

fn campaigns(referee: &mut Referee, _: &Call, (): ()) -> Result<Answer> {
    let places = referee.home.campaigns();
    let mut report =
        Report::of(Tone::Heading, if places.is_empty() { "No campaigns yet" } else { "Campaigns" });
    for place in &places {
        report.line(format!(
            "{}{}",
            place.name(),
            if referee.place.as_ref() == Some(place) { "  (open)" } else { "" }
        ));
    }
    report.heading("Examples, for `new NAME from EXAMPLE`");
    let mut table = Grid::default();
    EXAMPLES.iter().for_each(|example| table.row([example.name, example.summary()]));
    report.table(table);
    Ok(Answer::new(report)
        .with("campaigns", places.iter().map(Place::name).collect::<Vec<_>>())
        .with("examples", EXAMPLES.iter().map(|example| example.name).collect::<Vec<_>>()))
}

fn switch(referee: &mut Referee, place: Place, call: &Call) -> Result<Answer> {
    referee.open(place.clone())?;
    referee.home.note_last(&place.0);
    recap(&referee.view(referee.screen(call.secret)))
}

/// Made whole at a scratch table first, so that a failure leaves no half of a campaign.
fn save_new(journal: &Journal, place: &Place) -> Result<()> {
    files::make_folder(&place.0)?;
    journal.save_as(&place.0).map(drop)
}

fn open(referee: &mut Referee, call: &Call, Existing { campaign }: Existing) -> Result<Answer> {
    switch(referee, referee.home.existing(&campaign)?, call)
}

fn new(referee: &mut Referee, call: &Call, New { name, example }: New) -> Result<Answer> {
    let place = referee.home.unused(&name)?;
    let mut scratch = referee.scratch_copy();
    let mut opening = None;
    if let Some(word) = example {
        let example = matching::find(&word, EXAMPLES.iter().map(|example| (example.name, example)));
        let names = list(EXAMPLES.iter().map(|example| example.name), "and");
        let example = example
            .or_error("example", &word)
            .map_err(|fault| fault.or_hint(format!("they are {names}")))?;
        example.script.lines().try_for_each(|line| scratch.answer(line).map(drop))?;
        opening = Some(example.opening());
    }
    save_new(&scratch.journal, &place)?;
    let mut answer = switch(referee, place, call)?;
    opening.into_iter().for_each(|opening| answer.report.push(Tone::Faint, opening));
    Ok(answer)
}

fn recover(
    referee: &mut Referee,
    call: &Call,
    Damaged { campaign: name, name: new_name }: Damaged,
) -> Result<Answer> {
    let typed = files::path(&name);
    let (damaged, file) = match typed.parent() {
        Some(folder) if typed.is_file() && referee.home.existing(&name).is_err() => {
            (Place(Path::new(".").join(folder)), typed)
        }
        _ => referee.home.existing(&name).map(|place| (place.clone(), place.journal()))?,
    };
    let histories = referee.journal.recover(&file)?;
    if file != damaged.journal() && histories.iter().all(|history| history.kept == 0) {
        return Err(error!("there are no entries in {}", file.display())
            .hint("name a campaign, or a copy of its journal"));
    }
    // A name that was asked for is refused if it is taken.
    new_name.iter().try_for_each(|name| referee.home.unused(name).map(drop))?;
    let new_name = new_name.unwrap_or_else(|| format!("{} recovered", damaged.name()));
    let places: Vec<Place> =
        referee.home.unused_like(&new_name).take(histories.len()).collect::<Result<_>>()?;

    let mut report = Report::default();
    if histories.len() > 1 {
        let told = format!("It holds {} histories; each is now a campaign.", histories.len());
        report.push(Tone::Warning, told);
    }
    let mut results = Vec::new();
    for (Recovered { journal, kept, lost }, place) in histories.iter().zip(&places) {
        copy_tables(&damaged, place)?;
        save_new(journal, place)?;
        let name = place.name();
        report.push(Tone::Lead, format!("Recovered {} into {name}.", count(kept, "entry")));
        if !lost.is_empty() {
            let lost = shorten(&list(lost, "and"), 200).into_owned();
            let told = format!("Lost: entry {lost}. Check what it changed with `show`.");
            report.push(Tone::Warning, told);
        }
        if !results.is_empty() {
            report.push(Tone::Faint, format!("`open {}` switches to it.", quote(&name)));
        }
        results.push(json!({ "campaign": name, "kept": kept, "lost": lost }));
    }
    report.append(switch(referee, places[0].clone(), call)?.report);
    Ok(Answer::new(report)
        .with("kept", histories[0].kept)
        .with("lost", &histories[0].lost)
        .with("histories", results))
}

fn copy_tables(from: &Place, to: &Place) -> Result<()> {
    for file in files::in_folder(&from.tables()) {
        files::make_folder(&to.tables())?;
        std::fs::copy(&file, to.tables().join(file.file_name().unwrap_or_default()))
            .map_err(|fault| Error::file("copy", &file, &fault))?;
    }
    Ok(())
}

fn save(referee: &mut Referee, _: &Call, (): ()) -> Result<Answer> {
    let Some(path) = referee.journal.path() else {
        return Ok(Answer::says(
            "This is a scratch table, and is not saved. `new NAME` starts a campaign that is.",
        ));
    };
    referee.journal.expect_saved()?;
    let mut answer = Answer::says(match referee.journal.kept.as_slice() {
        [] => format!("Everything is saved already, in {}", path.display()),
        _ => format!("The campaign as it now stands is saved in {}", path.display()),
    });
    for kept in &referee.journal.kept {
        let told = format!("Entries that another program took out are in {}", kept.display());
        answer.report.push(Tone::Warning, told);
    }
    Ok(answer.with("file", path.to_string_lossy()))
}
