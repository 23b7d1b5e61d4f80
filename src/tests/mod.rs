//! Tests that play whole commands through a [`Referee`], with the clock and the seed pinned.

mod books;
mod catch_up;
mod charts;
mod corrections;
mod examples;
mod frozen;
mod layers;
pub mod lines;
mod manual;
mod odds;
mod open_core;
pub mod orders;
mod orders_in_the_fog;
pub mod properties;
mod secrets;
mod table_talk;
mod transcripts;
mod twins;
mod unveiled;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::base::error::Result;
use crate::language::{self, Completion};
use crate::model::{Audience, Record};
use crate::referee::club::Listener;
use crate::referee::{Call, Home, Referee};
use crate::view::answer::Answer;
use crate::view::report::{Block, Report, Screen};

/// A referee with a data folder of his own, at a campaign called Test.
pub struct Table {
    pub referee: Referee,
    pub home: TempDir,
}

/// In place of a server, so that no test here listens on anything.
struct Unheard(SocketAddr);

impl Listener for Unheard {
    fn address(&self) -> SocketAddr {
        self.0
    }

    fn changed(&self) {}

    fn announce(&self, _: String) {}
}

impl Table {
    pub fn new() -> Self {
        let mut table = Self::scratch();
        table.referee.open(table.referee.home.unused("Test").unwrap()).unwrap();
        table
    }

    /// For tests of many commands, which should not wait for the disk.
    pub fn scratch() -> Self {
        let home = TempDir::new().unwrap();
        let mut referee = Referee::new(Home(home.path().into()), Some(1775)).unwrap();
        referee.now = || "2026-03-06T20:15:00+00:00".parse().unwrap();
        referee.listen = Some(Box::new(|address| Ok(Box::new(Unheard(address)))));
        Self { referee, home }
    }

    /// Exports and handouts go into the data folder, and imports come from `tests/files`.
    pub fn try_line(&mut self, line: &str) -> Result<Answer> {
        let place = |verb: &str, folder: &Path| {
            let (before, after) = line.split_once(verb).filter(|(before, _)| {
                before.split_whitespace().all(|word| ["secret", "force"].contains(&word))
            })?;
            let (file, rest) = after.split_once(' ').unwrap_or((after, ""));
            Some(format!("{before}{verb}\"{}\" {rest}", folder.join(file).display()))
        };
        let placed = place("export ", self.home.path())
            .or_else(|| place("handouts ", self.home.path()))
            .or_else(|| place("import ", &project("tests/files")))
            .or_else(|| {
                place("check ", &project("tests/files"))
                    .filter(|_| line.ends_with(".md") && !line.contains(['/', '\\']))
            });
        self.referee.answer(placed.as_deref().unwrap_or(line))
    }

    #[track_caller]
    pub fn line(&mut self, line: &str) -> Answer {
        self.try_line(line).unwrap_or_else(|fault| panic!("`{line}` was refused: {fault}"))
    }

    #[track_caller]
    pub fn play(&mut self, script: &str) {
        script.lines().for_each(|line| drop(self.line(line)));
    }

    /// An answer or a refusal as an 80-column terminal shows it, with short paths.
    pub fn show(&self, answer: &Result<Answer>) -> String {
        let mut report = answer.as_ref().map_or_else(Report::from, |answer| answer.report.clone());
        for block in &mut report.blocks {
            if let Block::Line(_, text) = block {
                let short = text.to_string().replace(&*self.home.path().to_string_lossy(), "~");
                *text = short.replace(&format!("{}/", project("tests/files").display()), "").into();
            }
        }
        Screen { width: Some(80), colour: false }.render(&report)
    }

    /// Where the word that is being typed begins, and what Tab offers for it.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        match self.referee.complete(line) {
            Completion::Words(start, words) => (start, words),
            Completion::File(start) => (start, Vec::new()),
        }
    }

    pub fn records(&self) -> Vec<Record> {
        self.referee.journal.state.records()
    }
}

impl Referee {
    /// The command that a line is read as.
    pub fn parse(&self, line: &str) -> Result<Call> {
        let invocation = language::invocation_in(line, self)?;
        Call::of(invocation, line, &self.verbs, self.game(Audience::Public).rules)
    }
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Holds a file to what it should say; with `BLESS=1` in the environment, makes it say that.
#[track_caller]
pub fn expect_file(path: &Path, expected: &str) {
    let actual = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    if std::env::var_os("BLESS").is_some() && actual != expected {
        return std::fs::write(path, expected).unwrap();
    }
    for (number, (written, now)) in (1..).zip(actual.lines().zip(expected.lines())) {
        assert_eq!(written, now, "{}:{number} (BLESS=1 cargo test rewrites it)", path.display());
    }
    assert_eq!(actual.lines().count(), expected.lines().count(), "{}", path.display());
}
