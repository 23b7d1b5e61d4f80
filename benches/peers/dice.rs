//! A roll beside rolldice, and the odds of notation near its limits.

use std::process::Command;

use crate::process::{peak_memory, race, tableside, workshop};
use crate::{Result, judge, report};

/// Where Debian's `rolldice` package puts it.
const ROLLDICE: &str = "/usr/games/rolldice";
const GREAT_POOLS: [&str; 7] =
    ["4d6!kh3", "1000d6", "10000d6", "10000d20", "d100000", "d1000*d1000", "d1000000"];

pub fn run() -> Result {
    let home = tempfile::tempdir_in(workshop())?;
    let [ours, theirs] = race(
        501,
        [&mut tableside(home.path(), &["roll", "3d6"]), Command::new(ROLLDICE).arg("3d6")],
    )?;
    println!("roll 3d6: {ours:.2} ms; rolldice {theirs:.2} ms");
    report(&format!("{:.2} times its time", ours / theirs));

    let long_sum = ["d6"; 9_999].join("+");
    let named = GREAT_POOLS.map(|notation| (notation, notation));
    for (name, notation) in named.into_iter().chain([("of 9,999 added d6", &*long_sum)]) {
        let mut odds = tableside(home.path(), &["odds", "roll", notation]);
        let [time] = race(3, [&mut odds])?;
        println!("odds roll {name}: {time:.0} ms, {:.0} MB", peak_memory(&odds)?);
        judge(&format!("{time:.0} ms"), "under 1,000", time < 1_000.0);
    }
    Ok(())
}
