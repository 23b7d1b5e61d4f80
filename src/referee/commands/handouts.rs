//! A page and a report for each side.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::prelude::*;
use crate::base::files;
use crate::engine::command::Rule;
use crate::engine::kinds::Side;
use crate::formats::export;
use crate::journal::is_journal;
use crate::model::{Audience, Kind};

/// Either of these brings a side up to date, as far as its next report is concerned.
const REPORTING: [&str; 2] = ["handouts", "report"];

pub fn commands() -> Commands {
    vec![
        Command::work("handouts", "write a page for each side", handouts)
            .about(
                "Writes SIDE.html in the folder, for each side: its map, the letters and the news \
                that it has had since the last handouts, its own forces, and what it believes of \
                the enemy. Each holds only what that side knows, and has its `report` beside it as \
                SIDE.txt. `for SIDE` writes that side's alone, \
                and leaves the others' news for their next. `force` replaces pages that are \
                there. After `undo`, the next handouts have the same news again.",
            )
            .gives("`files`, the pages; `reports`")
            .examples(&["add regiment 50th side british", "handouts june"]),
        Command::work("report", "a side's news, as plain text", report)
            .about(
                "What that side has learnt since its last report or handout, with its forces, \
                their orders and its sightings, to paste into an email or a chat. It holds only \
                what that side knows. `force report` repeats the last, if nothing has happened \
                since; and after `undo`, the next has the same news again.",
            )
            .examples(&["add regiment 50th side british", "report british"])
            .yielding_to_books(),
    ]
}

arguments! {
    struct Handouts {
        /// where to write them
        folder: Option<String> => suggests(Suggests::Files).otherwise("for one side, the working folder"),
        /// the only side to have one
        side: Option<Tracked<Side>> => after("for").viewpoint().otherwise("every side"),
    }
    struct Reader {
        /// the side that it is for
        side: Tracked<Side> => viewpoint().marked_by(&["for", "to"]),
    }
}

fn handouts(referee: &mut Referee, call: &Call, args: Handouts) -> Result<Answer> {
    let Handouts { folder, side: only } = args;
    let folder = match (folder, &only) {
        (Some(folder), _) => files::path(&folder),
        (None, Some(_)) => std::env::current_dir().unwrap_or_else(|_| ".".into()),
        (None, None) => {
            return Err(error!("where are they to go?").hint("name a folder, like `handouts june`"));
        }
    };
    let everything = referee.game(Audience::Referee);
    let (mut taken, mut files, mut shown) = (BTreeSet::new(), Vec::new(), Vec::new());
    let (tellings, mut recipients) =
        (referee.view(Audience::Referee).tellings(&REPORTING)?, Vec::new());
    // A secret side has its page too, but must not change what the others' are called.
    for side in everything.of_kind(const { &Kind::SIDE }).sorted_by_key(|side| side.is_secret()) {
        let name = export::file_name(side.name.as_str(), &mut taken);
        if only.as_ref().is_some_and(|only| only.id != side.id) {
            continue;
        }
        let view = referee.view(Audience::Side(side.id));
        let news = view.news(&tellings, &[&call.signature.verb], call.force)?;
        let unreported = view.news(&tellings, &REPORTING, call.force)?;
        recipients.push(export::Recipient { side, view, news, unreported });
        files.push(folder.join(&name));
        shown.extend(side.readers().include(referee.screen(call.secret)).then_some(name));
    }
    let pages = files.into_iter().zip(export::handouts(&recipients)?);
    let pages =
        pages.flat_map(|(file, it)| [(file.with_extension("txt"), it.report), (file, it.page)]);
    let pages = pages.collect_vec();
    if shown.is_empty() {
        return Err(error!("there is no side to write for").hint("`add side NAME` tracks one"));
    } else if pages.iter().any(|(path, _)| is_journal(path)) {
        return Err(error!("a journal in {} would be written over", folder.display())
            .hint("choose another folder"));
    } else if !call.force && pages.iter().any(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(error!("{} has handouts already", folder.display())
            .hint("choose another folder, or put `force` first to replace them"));
    }
    files::make_folder(&folder)?;
    pages.iter().try_for_each(|(path, page)| files::write(path, page, call.force))?;

    mark_as_sent(referee, call, move |play| match &only {
        Some(side) => attempt!(play, "A handout is sent to {}.", side),
        None => attempt!(play, "Each side is sent its handout."),
    })?;
    let paths = |extension| {
        let paths = shown.iter().map(|name| folder.join(name).with_extension(extension));
        paths.map(|path| path.to_string_lossy().into_owned()).collect_vec()
    };
    let told = format!(
        "Wrote {} in {}, and a .txt report with each.",
        list(&shown, "and"),
        folder.display()
    );
    Ok(Answer::says(told).with("files", paths("html")).with("reports", paths("txt")))
}

fn report(referee: &mut Referee, call: &Call, Reader { side }: Reader) -> Result<Answer> {
    let view = referee.view(Audience::Side(side.id));
    let reader = super::things::the(side.id, &view.game)?;
    let news = view.news(&view.tellings(&REPORTING)?, &REPORTING, call.force)?;
    let text = export::report(&view, &reader, &news)?;
    mark_as_sent(referee, call, move |play| attempt!(play, "A report is sent to {}.", side))?;
    let mut report = Report::default();
    text.lines().for_each(|line| report.line(line));
    Ok(Answer::new(report))
}

/// Makes the entry that the next news is taken from. Its line is only the verb, since a folder is
/// no one's business.
fn mark_as_sent(
    referee: &mut Referee,
    call: &Call,
    tell: impl Fn(&mut Play) + 'static,
) -> Result<()> {
    let mark: Rule = Rc::new(move |play, _| {
        tell(play);
        play.outcome.weight = Weight::Clock;
        Ok(Values::default())
    });
    let call = Call { line: call.signature.verb.to_string(), ..call.clone() };
    referee.play(&call, &mark, None).map(drop)
}
