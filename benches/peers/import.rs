//! Whether reading a file costs in proportion to its rows.

use std::fs;

use crate::process::{race, tableside};
use crate::{Result, judge};

const ROUNDS: usize = 7;
const MOST_GROWTH: f64 = 12.0;

/// A file of one form, which is its head, so many rows and its foot. `#` in the head is their number.
struct Form {
    name: &'static str,
    head: &'static str,
    row: fn(usize) -> String,
    foot: &'static str,
    rows: usize,
}

const FORMS: [Form; 6] = [
    // Names repeat, and two of the columns are the regiments' own.
    Form {
        name: "roster.csv",
        head: "Name,Nation,Men,Attacks,Commander\n",
        row: |at| format!("Line {},Side {},{at},{},Colonel {at}\n", at % 50, at % 7, at % 5),
        foot: "",
        rows: 200,
    },
    Form {
        name: "roads.csv",
        head: "From,To,Distance (km)\n",
        row: |at| format!("Town {at},Town {},{}\n", at + 1, 10 + at % 30),
        foot: "",
        rows: 200,
    },
    Form {
        name: "chart.md",
        head: "| d# | Event |\n|---|---|\n",
        row: |at| format!("| {at} | **Event** {at} |\n"),
        foot: "",
        rows: 100,
    },
    Form {
        name: "pasted.txt",
        head: "d# Event\n",
        row: |at| format!("{at} A rider comes from town {at}\n"),
        foot: "",
        rows: 100,
    },
    Form {
        name: "roster.fods",
        head: "<?xml version='1.0'?><document><spreadsheet><table><table-row>\
            <table-cell><p>Name</p></table-cell><table-cell><p>Men</p></table-cell></table-row>",
        row: |at| {
            format!(
                "<table-row><table-cell><p>Line {at}</p></table-cell>\
                <table-cell><p>{at}</p></table-cell></table-row>"
            )
        },
        foot: "</table></spreadsheet></document>",
        rows: 200,
    },
    Form {
        name: "list.ros",
        head: "<roster><forces><force catalogueName='Northmark'><selections>",
        row: |at| {
            format!(
                "<selection name='Pikes {at}' type='unit' number='1'><selections>\
                <selection name='Pikeman' type='model' number='20'/></selections></selection>"
            )
        },
        foot: "</selections></force></forces></roster>",
        rows: 20,
    },
];

pub fn run() -> Result {
    let home = tempfile::tempdir()?;
    for Form { name, head, row, foot, rows } in FORMS {
        // `check` does all that `import` does but the writing, so every round meets the same campaign.
        let check = |rows: usize| -> Result<_> {
            let path = home.path().join(format!("{rows}-{name}"));
            let head = head.replace('#', &rows.to_string());
            fs::write(&path, format!("{head}{}{foot}", (1..=rows).map(row).collect::<String>()))?;
            Ok(tableside(home.path(), &["check", &path.to_string_lossy()]))
        };
        let [few, many] = race(ROUNDS, [&mut check(rows)?, &mut check(10 * rows)?])?;
        println!("{name}: {few:.1} ms for {rows} rows, {many:.1} ms for ten times as many");
        let (growth, target) = (many / few, format!("at most {MOST_GROWTH}"));
        judge(&format!("{growth:.1} times"), &target, growth <= MOST_GROWTH);
    }
    Ok(())
}
