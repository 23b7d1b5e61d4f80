//! A month of a large map, in the open and in the fog, with marches and with orders.

use std::fmt::Write;
use std::fs;

use crate::table::Table;
use crate::{Result, judge};

/// The towns are a grid, with roads to their neighbours.
const ROWS: u32 = 20;
const COLUMNS: u32 = 25;
const ARMIES: u32 = 100;
const ROUNDS: usize = 9;

pub fn run() -> Result {
    let mut table = Table::open()?;
    // In February, so that each army's supply has to be looked for.
    table.order("rules strategic")?;
    table.order("date 1 February 1781")?;
    let sheet = table.folder().join("roads.csv");
    fs::write(&sheet, roads()?)?;
    table.order(&format!("import \"{}\"", sheet.display()))?;
    for number in 0..ARMIES {
        // The sides keep to their halves, or a meeting would cut the month short.
        let (row, column) = (number % ROWS, number / ROWS);
        let side = if row < ROWS / 2 { "North" } else { "South" };
        let (from, to) = (town(row, column), town(row, COLUMNS - 1 - column));
        table.order(&format!("set {} side {side} magazine", town(row, 8 + column)))?;
        table
            .order(&format!("add army A{number} side {side} infantry 8 cavalry 2 place {from}"))?;
        table.order(&format!("march A{number} to {to}"))?;
    }
    for fog in ["off", "on"] {
        table.order(&format!("fog {fog}"))?;
        time_a_month(&mut table, &format!("marching, fog {fog}"))?;
    }
    table.order("screen private")?;
    for number in 0..ARMIES {
        let (row, column) = (number % ROWS, number / ROWS);
        let [near, far] = [4, 10].map(|ahead| town(row, column + ahead));
        let day = 1 + number % 5;
        table.order(&format!("halt A{number}"))?;
        table.order(&format!(
            "order A{number} march to {near} on {day} February then forage then wait 2 days \
            then march to {far} then entrench"
        ))?;
    }
    time_a_month(&mut table, "with orders of five steps, in the fog")?;
    table.order("rule scouting.miles 30")?;
    time_a_month(&mut table, "with those orders, scouting 30 miles")?;
    table.close()
}

fn time_a_month(table: &mut Table, armies: &str) -> Result {
    let (answer, _) = table.ask("next")?;
    if answer["result"]["date"] != "1781-03-01" {
        return Err(format!("the month did not end: {answer}").into());
    }
    table.order("undo")?;
    let taken = table.time("next", ROUNDS)?;
    println!("next, with {} towns and {ARMIES} armies {armies}", ROWS * COLUMNS);
    judge(&format!("{taken:.0} ms"), "under 100", taken < 100.0);
    Ok(())
}

fn town(row: u32, column: u32) -> String {
    format!("T{}", 1000 + row * COLUMNS + column)
}

fn roads() -> Result<String> {
    let mut sheet = String::from("from,to,miles\n");
    for (row, column) in (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))) {
        if column + 1 < COLUMNS {
            let miles = 12 + column % 7;
            writeln!(sheet, "{},{},{miles}", town(row, column), town(row, column + 1))?;
        }
        if row + 1 < ROWS {
            writeln!(sheet, "{},{},15", town(row, column), town(row + 1, column))?;
        }
    }
    Ok(sheet)
}
