//! Transcripts: lines beginning `> `, each followed by its answer. Those in `tests/transcripts/`
//! and those in the manual run alike, and every line is also held to the journal's promises.

use std::fs;

use super::{Table, expect_file, project};
use crate::journal::Journal;

/// Runs one line, checking that `odds` and refusals write nothing, and that undo is exact.
fn checked(table: &mut Table, line: &str) -> String {
    let (place, entries, before) =
        (table.referee.place.clone(), table.referee.journal.len(), table.records());
    let answer = table.try_line(line);
    if table.referee.place != place {
        return table.show(&answer);
    }
    let journal = &table.referee.journal;
    if answer.is_err() || line.contains("odds ") && !line.starts_with("note") {
        assert_eq!((journal.len(), &table.records()), (entries, &before), "`{line}` wrote");
    }
    if journal.len() > entries {
        let reopened = Journal::open(&place.unwrap().0, journal.state.schema.clone()).unwrap();
        assert_eq!(reopened.state.records(), table.records(), "reopening after `{line}`");
        // On a copy, so that the transcript's own entries keep their numbers.
        let mut copy = table.referee.scratch_copy();
        copy.journal = reopened.in_memory().unwrap();
        if !["undo", "redo", "rewind"]
            .iter()
            .any(|verb| line.trim_start_matches("secret ").starts_with(verb))
        {
            copy.answer("undo").unwrap();
            assert_eq!(copy.journal.state.records(), before, "undoing `{line}`");
            copy.answer("redo").unwrap();
            assert_eq!(copy.journal.state.records(), table.records(), "redoing `{line}`");
        }
    }
    table.show(&answer)
}

/// The transcript as it would be now. Comments, and blank lines before them, are kept.
fn replay<'a>(table: &mut Table, transcript: impl Iterator<Item = &'a str>) -> String {
    let mut last = None;
    let line = |line: &'a str| match (last.replace(line), line.strip_prefix("> ")) {
        (_, Some(command)) => format!("{line}\n{}", checked(table, command)),
        (Some(""), _) if line.starts_with("# ") => format!("\n{line}\n"),
        _ if line.starts_with("# ") => format!("{line}\n"),
        _ => String::new(),
    };
    transcript.map(line).collect()
}

macro_rules! transcripts {
    ($($name:ident),* $(,)?) => {
        $(#[test]
        fn $name() {
            let path = project(concat!("tests/transcripts/", stringify!($name), ".txt"));
            let written = fs::read_to_string(&path).unwrap();
            expect_file(&path, &replay(&mut Table::new(), written.lines()));
        })*

        #[test]
        fn every_transcript_is_run() {
            let files = fs::read_dir(project("tests/transcripts")).unwrap().count();
            assert_eq!(files, [$(stringify!($name)),*].len());
        }
    };
}

transcripts! {
    headline,
    language,
    corrections,
    correcting_the_past,
    notation,
    dates,
    charts,
    charge_rules,
    charge_siege,
    kriegspiel_rules,
    kriegspiel_siege,
    brands_hill_article,
    brands_hill_bounds,
    strategic_rules,
    strategic_year,
    strategic_forces,
    strategic_tabletop,
    strategic_secrets,
    strategic_roads,
    strategic_fog,
    strategic_orders,
    chronicle,
    rulebooks,
}

/// Each page is one sitting: its `console` blocks run in order on one campaign.
#[test]
fn the_exchanges_in_the_manual_are_real() {
    let pages = fs::read_dir(project("docs")).unwrap().map(|page| page.unwrap().path());
    let mut exchanges = 0;
    for path in pages
        .chain([project("README.md")])
        .filter(|path| crate::base::files::extension(path) == "md")
    {
        let written = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let mut table = Table::new();
        let mut pieces = written.split("```console\n");
        let mut page = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (block, rest) = piece.split_once("```").unwrap();
            page += &format!("```console\n{}```{rest}", replay(&mut table, block.lines()));
            exchanges += 1;
        }
        expect_file(&path, &page);
    }
    assert!(exchanges > 0);
}
