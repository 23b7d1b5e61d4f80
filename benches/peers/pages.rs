//! How soon a change reaches twelve open pages, and what serving costs.

use std::fmt::Write as _;
use std::fs;
use std::time::Instant;

use serde_json::json;

use crate::page::Page;
use crate::process::{median, milliseconds_since};
use crate::table::Table;
use crate::{Result, judge, report};

const ROUNDS: usize = 21;
/// Two screens, two referees, and two phones for each of four sides.
const SEATS: [&str; 6] = ["screen", "referee", "Red", "Blue", "Green", "Gold"];
const EARLIER_ENTRIES: u32 = 500;

pub fn run() -> Result {
    [200, 2_000].into_iter().try_for_each(among)
}

fn among(units: usize) -> Result {
    let mut table = Table::open()?;
    table.order("rules brands-hill")?;
    let sheet = table.folder().join("roster.csv");
    fs::write(&sheet, roster(units)?)?;
    table.order(&format!("import \"{}\"", sheet.display()))?;
    table.set_up(&format!("{EARLIER_ENTRIES} * volley Regiment4 Regiment5 = 0 hits"))?;
    let unserved = table.resident_megabytes()?;
    table.order("serve on 127.0.0.1 port 0")?;
    let mut pages: Vec<Page> =
        SEATS.repeat(2).iter().map(|seat| Page::open(&mut table, seat)).collect::<Result<_>>()?;
    let (mut times, mut largest) = (Vec::new(), 0);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        table.order("volley Regiment0 Regiment1 = 1 hit")?;
        for page in &mut pages {
            largest = largest.max(page.next_board()?);
        }
        times.push(milliseconds_since(start));
    }
    let fields = [["firer", "@regiment/Red/Regiment0"], ["target", "@regiment/Blue/Regiment1"]];
    let form = json!({ "set": "brands-hill", "verb": "volley", "fields": fields });
    let form = median((0..ROUNDS).map(|_| pages[2].time_form(&form)).collect::<Result<_>>()?);
    let (reached, added) = (median(times), table.resident_megabytes()? - unserved);
    let figures = [
        (
            format!("{units} units: a change reaches twelve pages in {reached:.1} ms"),
            "under 100",
            reached < 100.0,
        ),
        (format!("a form with its odds, {form:.1} ms"), "under 100", form < 100.0),
        (format!("the largest board, {} KB", largest / 1000), "under 150", largest < 150_000),
        (format!("serving adds {added:.1} MB"), "under 20", added < 20.0),
    ];
    for (figure, target, is_met) in figures {
        if units <= 200 { judge(&figure, target, is_met) } else { report(&figure) }
    }
    table.close()
}

fn roster(units: usize) -> Result<String> {
    let mut sheet = String::from("name,side,men\n");
    for (number, side) in SEATS[2..].iter().cycle().take(units).enumerate() {
        writeln!(sheet, "Regiment{number},{side},48")?;
    }
    Ok(sheet)
}
