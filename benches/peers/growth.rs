//! What ten times the size costs.

use std::fs::{self, File};

use crate::process::{self, median, tableside};
use crate::table::Table;
use crate::{Result, judge};

const SMALL: u32 = 100;
const ROUNDS: usize = 15;

/// Each army has a regiment from the table, and a town to besiege.
const ARMIES: &str = "rules strategic
date 1 June 1708
N * add army corps# side Allies infantry 6 cavalry 2
N * add regiment horse# cavalry army corps#
N * add town fort# side French
N * besiege fort# with corps#";

/// What is timed, and the scripts that come first, with `N` for the size.
const CASES: [(&str, &[&str]); 4] = [
    ("next", &[ARMIES]),
    ("catch-up", &[ARMIES, "advance 3 months"]),
    ("post British", &["N * add regiment foot# side British men 4#"]),
    ("odds roll events", &[]),
];

pub fn run() -> Result {
    for (line, scripts) in CASES {
        let mut tables = [laid(scripts, SMALL)?, laid(scripts, 10 * SMALL)?];
        compare(&format!("{line}, as a whole process"), &mut tables, |it| afresh(it, line))?;
        compare(&format!("{line}, in an open campaign"), &mut tables, |it| it.time(line, 1))?;
        tables.into_iter().try_for_each(Table::close)?;
    }
    Ok(())
}

/// The two sizes take turns, so that other work on the machine slows both alike.
fn compare(
    what: &str,
    tables: &mut [Table; 2],
    time: impl Fn(&mut Table) -> Result<f64>,
) -> Result {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (table, times) in tables.iter_mut().zip(&mut times) {
            times.push(time(table)?);
        }
    }
    let [small, large] = times.map(median);
    println!("{what}: {small:.2} ms at {SMALL}, {large:.2} ms at {}", 10 * SMALL);
    let growth = large / small;
    judge(&format!("{growth:.1} times as long"), "12 at most", growth <= 12.0);
    Ok(())
}

/// Times a line in a process of its own, and takes its entry off again.
fn afresh(table: &Table, line: &str) -> Result<f64> {
    let journal = table.folder().join("journal.jsonl");
    let length = journal.metadata()?.len();
    let taken = process::time(&mut tableside(table.home(), &["-c", "scene", "--seed", "1", line]))?;
    File::options().write(true).open(&journal)?.set_len(length)?;
    Ok(taken)
}

fn laid(scripts: &[&str], size: u32) -> Result<Table> {
    let mut table = Table::open()?;
    table.order("note The table is laid")?;
    let rows = (1..=size).map(|row| format!("{row} = \"Event {row}: lose d6 men\"\n"));
    let chart = format!("dice = \"d{size}\"\n[columns.Event]\n{}", rows.collect::<String>());
    fs::create_dir_all(table.folder().join("tables"))?;
    fs::write(table.folder().join("tables/events.toml"), chart)?;
    for line in scripts.iter().flat_map(|script| script.lines()) {
        table.set_up(&line.replace("N * ", &format!("{size} * ")))?;
    }
    Ok(table)
}
