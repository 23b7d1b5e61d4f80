//! Reading lines in a large game: ordinary ones, and the longest and most tangled that are allowed.
//!
//! Every line is refused or only asks, so nearly all of its time is the reading. The live reading
//! at the prompt does the same work for each key.

use std::fmt::Write;
use std::fs;

use crate::process::median;
use crate::table::Table;
use crate::{Result, judge};

const UNITS: u32 = 2_000;
const ROUNDS: usize = 9;
const LONGEST: usize = 60_000;

const ORDINARY: [&str; 6] = [
    "needs volley Regiment17 Regiment1801 range 2",
    "needs Regiment17 fires at Regiment1801 at 2 squares",
    "Regiment1 has 4 more men",
    "Regimant1999 loses 4",
    "lose Reg 4",
    "needs the British regiments charge",
];

/// The beginning of each long line, and what is then repeated.
const LONG: [(&str, &str); 9] = [
    ("", "Regiment17 "),
    ("", "Regiment17 and "),
    ("lose ", "Regiment17 "),
    ("lose ", "Regiment17 1, "),
    ("melee ", "Reg "),
    ("set Regiment17 ", "hill "),
    ("add regiments ", "Guards, "),
    ("tell ", "British and "),
    ("fix 3 ", "fix 3 "),
];

pub fn run() -> Result {
    let mut table = Table::open()?;
    table.order("rules brands-hill")?;
    let sheet = table.folder().join("roster.csv");
    fs::write(&sheet, roster()?)?;
    table.order(&format!("import \"{}\"", sheet.display()))?;
    let long = LONG.map(|(start, part)| start.to_owned() + &part.repeat(LONGEST / part.len()));
    let slowest = slowest_of(&mut table, &ORDINARY.map(String::from))?;
    judge(
        &format!("an ordinary line among {UNITS} units, {slowest:.1} ms"),
        "under 16",
        slowest < 16.0,
    );
    let slowest = slowest_of(&mut table, &long)?;
    judge(&format!("a line of 60 KB, {slowest:.1} ms"), "under 100", slowest < 100.0);
    table.close()
}

fn slowest_of(table: &mut Table, lines: &[String]) -> Result<f64> {
    let mut slowest = 0f64;
    for line in lines {
        let times = (0..ROUNDS).map(|_| Ok(table.ask(line)?.1)).collect::<Result<_>>()?;
        let taken = median(times);
        println!("{taken:6.1} ms  {}", &line[..line.len().min(60)]);
        slowest = slowest.max(taken);
    }
    Ok(slowest)
}

fn roster() -> Result<String> {
    let mut sheet = String::from("name,side,men\n");
    for number in 1..=UNITS {
        let side = if number <= UNITS / 2 { "British" } else { "American" };
        writeln!(sheet, "Regiment{number},{side},48")?;
    }
    Ok(sheet)
}
