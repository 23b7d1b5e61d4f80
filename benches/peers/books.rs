//! What a long rulebook adds to every command.

use std::fs;
use std::path::Path;

use crate::process::{race, tableside, time, workshop};
use crate::{Result, judge};

/// One after another, these make a book of more than 600 lines.
const LONG_BOOK: [&str; 5] = ["muskets", "ancients", "skirmish", "chits", "marches"];
/// The roster that `show` is timed on: so many units, each with so many parts.
const UNITS: usize = 200;
const PARTS: usize = 10;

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

    for (file, text) in [("parts.md", book_of_parts()), ("units.csv", roster())] {
        fs::write(home.path().join(file), text)?;
        import("parts", &home.path().join(file))?;
    }
    let [shown] = race(21, [&mut line("parts", "show")])?;
    println!("show, of {UNITS} units with {PARTS} parts each");
    judge(&format!("{shown:.1} ms"), "under 100", shown < 100.0);
    Ok(())
}

fn book_of_parts() -> String {
    let rows: String = (1..=PARTS).map(|part| format!("| Place {part} | 5 |\n")).collect();
    format!(
        "## Locations\n\n| Location | Boxes |\n|---|---|\n{rows}\n```rules\nkind unit\n  \
        locations: Locations\n  boxes = sum(locations.boxes)\n  out when boxes = 0\n\
        part location of unit from Locations\n  out when boxes = 0\n```\n"
    )
}

fn roster() -> String {
    let row = |unit| format!("Unit {unit},{}\n", ["Red", "Blue"][unit % 2]);
    std::iter::once("name,side\n".into()).chain((0..UNITS).map(row)).collect()
}

/// Each book's names are marked with a letter, where it shares them with another.
fn long_book(tables: &Path) -> Result<String> {
    let mut long = String::new();
    for (book, mark) in LONG_BOOK.iter().zip('a'..) {
        let text = fs::read_to_string(tables.join(book).with_extension("md"))?;
        let shared = ["Troops", "shoot", "losses", "beaten", "battle"];
        long +=
            &shared.iter().fold(text, |text, name| text.replace(name, &format!("{name}{mark}")));
    }
    Ok(long)
}
