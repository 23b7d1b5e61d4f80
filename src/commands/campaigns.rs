//! Starting, switching and leaving campaigns.

use super::recap;
use crate::answer::{Answer, Then};
use crate::error::{Error, Result};
use crate::files;
use crate::grammar::{Command, Param, Word, words};
use crate::journal::Journal;
use crate::matching;
use crate::referee::{Place, Referee, Request};
use crate::report::{Report, Table, Tone};
use crate::text::{count, join, list, shorten};

/// A campaign that ships with the tool, as the script that sets it up.
pub struct Example {
    pub name: &'static str,
    pub script: &'static str,
}

macro_rules! examples {
    ($($name:literal),*) => {
        &[$(Example {
            name: $name,
            script: include_str!(concat!("../../campaigns/", $name, ".txt")),
        }),*]
    };
}

pub static EXAMPLES: &[Example] = examples!["st-philip", "vauban", "brands-hill", "flanders"];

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

pub const CAMPAIGNS: Command = Command {
    about: "Your campaigns, and the examples that `new NAME from EXAMPLE` starts from.",
    gives: "`campaigns`, `examples`",
    examples: &["campaigns"],
    rescues: true,
    ..Command::desk("campaigns", "list campaigns and examples", campaigns)
};

fn campaigns(referee: &mut Referee, _: &Request) -> Result<Answer> {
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
    let mut table = Table::default();
    EXAMPLES.iter().for_each(|example| table.row([example.name, example.summary()]));
    report.table(table);
    Ok(Answer::new(report)
        .with("campaigns", places.iter().map(Place::name).collect::<Vec<_>>())
        .with("examples", EXAMPLES.iter().map(|example| example.name).collect::<Vec<_>>()))
}

/// Splits `Fort St Philip from st-philip` at its last `mark`; a name needs no quotes here.
fn name_and(mark: &str, text: Option<&str>) -> Result<(String, Option<String>)> {
    let all = words(text.unwrap_or_default()).collect::<Result<Vec<_>>>()?;
    let text = |words: &[Word]| join(words.iter().map(|word| &word.text), " ");
    Ok(match all.iter().rposition(|word| word.keyword() == mark) {
        Some(at) => (text(&all[..at]), Some(text(&all[at + 1..]))),
        None => (text(&all), None),
    })
}

fn switch(referee: &mut Referee, place: Place, request: &Request) -> Result<Answer> {
    referee.open(place.clone())?;
    referee.home.note_last(&place.0);
    recap(referee, request.call.viewer())
}

/// Made whole at a scratch table first, so that a failure leaves no half of a campaign.
fn save_new(
    referee: &mut Referee,
    journal: &Journal,
    place: Place,
    request: &Request,
) -> Result<Answer> {
    files::make_folder(&place.0)?;
    journal.save_as(&place.0)?;
    switch(referee, place, request)
}

pub const OPEN: Command = Command {
    about: "Switches to a campaign, by name or by the path of its folder, and gives its recap.",
    params: &[Param::text("campaign").required()],
    examples: &["new Flanders", "new Minorca", "open flan"],
    rescues: true,
    ..Command::desk("open", "switch to another campaign", open)
};

fn open(referee: &mut Referee, request: &Request) -> Result<Answer> {
    let name = request.args.text("campaign").unwrap_or_default().trim_matches(['"', '“', '”']);
    switch(referee, referee.home.existing(name)?, request)
}

pub const NEW: Command = Command {
    about: "Starts a campaign, empty or from an example: st-philip (charge), vauban (kriegspiel), \
        brands-hill, or flanders (strategic).",
    params: &[Param::text("new campaign").required()],
    usage: Some("NAME [from EXAMPLE]"),
    examples: &["new Fort St Philip from st-philip"],
    rescues: true,
    ..Command::desk("new", "start a campaign", new)
};

fn new(referee: &mut Referee, request: &Request) -> Result<Answer> {
    let (name, example) = name_and("from", request.args.text("new campaign"))?;
    let place = referee.home.unused(&name)?;
    let mut understudy = referee.understudy()?;
    let mut opening = None;
    if let Some(word) = example {
        let example = matching::find(&word, EXAMPLES.iter().map(|example| (example.name, example)));
        let names = list(EXAMPLES.iter().map(|example| example.name), "and");
        let example = example
            .or_error("example", &word)
            .map_err(|fault| fault.or_hint(format!("they are {names}")))?;
        example.script.lines().try_for_each(|line| understudy.answer(line, None).map(drop))?;
        opening = Some(example.opening());
    }
    let mut answer = save_new(referee, &understudy.journal, place, request)?;
    opening.into_iter().for_each(|opening| answer.report.push(Tone::Faint, opening));
    Ok(answer)
}

pub const RECOVER: Command = Command {
    about: "Copies every entry that can be read from a damaged campaign, with its tables, into \
        a new one, and names those that are lost. The damaged journal is not touched.",
    params: &[Param::text("campaign").required()],
    usage: Some("CAMPAIGN [as NAME]"),
    gives: "`kept`, a count, and `lost`, the entries' numbers",
    examples: &["new Flanders", "note All is well", "recover Flanders as Brabant"],
    rescues: true,
    ..Command::desk("recover", "salvage a damaged journal", recover)
};

fn recover(referee: &mut Referee, request: &Request) -> Result<Answer> {
    let (name, new_name) = name_and("as", request.args.text("campaign"))?;
    let damaged = referee.home.existing(&name)?;
    let place = referee
        .home
        .unused(&new_name.unwrap_or_else(|| format!("{} recovered", damaged.name())))?;
    let mut journal = Journal::scratch();
    let recovered = journal.recover(&damaged.0)?;
    for file in damaged
        .tables()
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|file| file.path().is_file())
    {
        files::make_folder(&place.tables())?;
        std::fs::copy(file.path(), place.tables().join(file.file_name()))
            .map_err(|fault| Error::file("copy", &file.path(), &fault))?;
    }
    let mut report = Report::of(
        Tone::Lead,
        format!("Recovered {} into {}.", count(recovered.kept, "entry"), place.name()),
    );
    if !recovered.lost.is_empty() {
        let lost = list(&recovered.lost, "and");
        report.push(
            Tone::Warning,
            format!("Lost: entry {}. Check what it changed with `show`.", shorten(&lost, 200)),
        );
    }
    report.append(save_new(referee, &journal, place, request)?.report);
    Ok(Answer::new(report).with("kept", recovered.kept).with("lost", recovered.lost))
}

pub const SAVE: Command = Command {
    about: "There is never a need to: every entry is on disk before its answer is shown.",
    examples: &["save"],
    ..Command::desk("save", "say where everything is saved", save)
};

fn save(referee: &mut Referee, _: &Request) -> Result<Answer> {
    Ok(match referee.journal.path() {
        Some(path) => Answer::says(format!("Everything is saved already, in {}", path.display()))
            .with("file", path.to_string_lossy()),
        None => Answer::says(
            "This is a scratch table, and is not saved. `new NAME` starts a campaign that is.",
        ),
    })
}

pub const CLEAR: Command = Command {
    about: "Clears the screen and what has scrolled off it: use it after `secret`.",
    examples: &["clear"],
    rescues: true,
    ..Command::desk("clear", "clear the screen", |_, _| {
        Ok(Answer { then: Some(Then::Clear), ..Answer::default() })
    })
};

pub const QUIT: Command = Command {
    about: "Leaves, as Ctrl-D does. Everything is saved already.",
    examples: &["quit"],
    rescues: true,
    ..Command::desk("quit", "leave", |_, _| {
        Ok(Answer { then: Some(Then::Quit), ..Answer::default() })
    })
};
