//! Times the real binary beside its peers. `docs/performance.md` has the method and the figures.
//!
//! `cargo bench` runs every part, and `cargo bench -- journal` only that one.
//! `TABLESIDE_BINARY` names another build to time.

// The figures are this program's whole purpose, and a closed pipe may end it.
#![allow(clippy::print_stdout)]

mod books;
mod corrections;
mod dice;
mod growth;
mod import;
mod journal;
mod marches;
mod odds;
mod pages;
mod process;
mod reading;
mod rules;
mod table;

use std::env;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let (flags, wanted): (Vec<_>, Vec<_>) =
        env::args().skip(1).partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` runs benchmarks too, but without this flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    process::install()?;
    let parts = [
        ("dice", dice::run as fn() -> Result),
        ("growth", growth::run),
        ("import", import::run),
        ("journal", journal::run),
        ("marches", marches::run),
        ("odds", odds::run),
        ("pages", pages::run),
        ("corrections", corrections::run),
        ("reading", reading::run),
        ("rules", rules::run),
        ("books", books::run),
    ];
    for (name, run) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n# {name}");
            run()?;
        }
    }
    Ok(())
}

/// Prints a figure beside its target.
fn judge(figure: &str, target: &str, is_met: bool) {
    println!("  => {figure}; target {target}: {}", if is_met { "met" } else { "MISSED" });
}

/// Prints a figure that has no target.
fn report(figure: &str) {
    println!("  => {figure}");
}
