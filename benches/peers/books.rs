//! What a long rulebook adds to every command, and what its parts and its counts cost.

use std::fs;
use std::path::Path;

use crate::process::{race, tableside, time, workshop};
use crate::table::Table;
use crate::{Result, judge};

/// One after another, these make a book of more than 600 lines.
const LONG_BOOK: [&str; 4] = ["muskets", "skirmish", "chits", "marches"];
/// The roster that `show` is timed on: so many units, each with so many parts.
const UNITS: usize = 200;
const PARTS: usize = 10;
const WATCHED: [&str; 2] = ["lose \"Unit 1\" 1 men", "show"];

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

    for (file, text) in [("parts.md", book_of_parts()), ("units.csv", roster(UNITS))] {
        fs::write(home.path().join(file), text)?;
        import("parts", &home.path().join(file))?;
    }
    let [shown] = race(21, [&mut line("parts", "show")])?;
    println!("show, of {UNITS} units with {PARTS} parts each");
    judge(&format!("{shown:.1} ms"), "under 100", shown < 100.0);

    let (small, large) = (time_watchful(UNITS)?, time_watchful(10 * UNITS)?);
    for (line, (small, large)) in WATCHED.iter().zip(small.into_iter().zip(large)) {
        println!("{line}, where every unit counts the others: {small:.1} ms, and {large:.1} ms");
        let (growth, target) = (large / small, "under 100 ms and 15 times");
        judge(&format!("{growth:.1} times"), target, small < 100.0 && growth <= 15.0);
    }
    Ok(())
}

/// In a book where each unit owes a test when few of its side are left.
fn time_watchful(units: usize) -> Result<Vec<f64>> {
    let book = "```rules\nkind unit\n  men: 1\n  out when men = 0\n  \
        friends = count(every unit where side = this.side)\n  owe panic when friends < 3\n\
        rule panic\n  unit: unit\n```\n";
    let mut table = Table::open()?;
    for (file, text) in [("watchful.md", book), ("units.csv", &roster(units))] {
        let path = table.home().join(file);
        fs::write(&path, text)?;
        table.order(&format!("import \"{}\"", path.display()))?;
    }
    let taken = WATCHED.iter().map(|line| table.time(line, 7)).collect::<Result<_>>()?;
    table.close().map(|()| taken)
}

fn book_of_parts() -> String {
    let rows: String = (1..=PARTS).map(|part| format!("| Place {part} | 5 |\n")).collect();
    format!(
        "## Locations\n\n| Location | Boxes |\n|---|---|\n{rows}\n```rules\nkind unit\n  \
        locations: Locations\n  boxes = sum(locations.boxes)\n  out when boxes = 0\n\
        part location of unit from Locations\n  out when boxes = 0\n```\n"
    )
}

fn roster(units: usize) -> String {
    let row = |unit| format!("Unit {unit},{}\n", ["Red", "Blue"][unit % 2]);
    std::iter::once("name,side\n".into()).chain((0..units).map(row)).collect()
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
