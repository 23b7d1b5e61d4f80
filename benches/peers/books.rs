//! What a long rulebook adds to every command.

use std::fs;
use std::path::Path;

use crate::process::{race, tableside, time, workshop};
use crate::{Result, judge};

/// One after another, these make a book of more than 500 lines.
const LONG_BOOK: [&str; 4] = ["muskets", "ancients", "skirmish", "chits"];

pub fn run() -> Result {
    let (home, project) =
        (tempfile::tempdir_in(workshop())?, Path::new(env!("CARGO_MANIFEST_DIR")));
    let line = |campaign: &str, line: &str| {
        let mut command = tableside(home.path(), &["-c", campaign]);
        command.args(line.split(' '));
        command
    };
    let import = |campaign, book: &Path| time(line(campaign, "import").arg(book));
    let (path, text) = (home.path().join("long.md"), long_book(&project.join("tables"))?);
    fs::write(&path, &text)?;
    import("with", &path)?;
    time(&mut line("without", "note No book here"))?;
    let [with, without] =
        race(101, [&mut line("with", "odds d6"), &mut line("without", "odds d6")])?;
    println!("a book of {} lines: {with:.2} ms, against {without:.2} ms", text.lines().count());
    judge(&format!("{:.2} ms more", with - without), "under 5", with - without < 5.0);
    Ok(())
}

/// Each book's names are marked with a letter, where it shares them with another.
fn long_book(tables: &Path) -> Result<String> {
    let mut long = String::new();
    for (book, mark) in LONG_BOOK.iter().zip('a'..) {
        let text = fs::read_to_string(tables.join(book).with_extension("md"))?;
        let shared = ["Troops", "shoot", "losses", "beaten"];
        long +=
            &shared.iter().fold(text, |text, name| text.replace(name, &format!("{name}{mark}")));
    }
    Ok(long)
}
