//! Times the real binary beside its peers. `docs/performance.md` has the method and the figures.
//!
//! `cargo bench` runs every part, and `cargo bench -- journal` only that one.
//! `TABLESIDE_BINARY` names another build to time.

// The figures are this program's whole purpose, and a closed pipe may end it.
#![allow(clippy::print_stdout)]

mod books;
mod corrections;
mod dice;
mod everyday;
mod games;
mod growth;
mod icepool;
mod import;
mod journal;
mod marches;
mod odds;
mod page;
mod pages;
mod process;
mod reading;
mod rules;
mod table;

use std::env;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    // `cargo test --all-targets` runs benchmarks too, but without this flag.
    if !is_asked_for("--bench") {
        return Ok(());
    }
    process::install()?;
    let parts = [
        ("dice", dice::run as fn() -> Result),
        ("icepool", icepool::run),
        ("everyday", everyday::run),
        ("growth", growth::run),
        ("import", import::run),
        ("journal", journal::run),
        ("map", marches::run),
        ("odds", odds::run),
        ("pages", pages::run),
        ("corrections", corrections::run),
        ("reading", reading::run),
        ("rules", rules::run),
        ("books", books::run),
    ];
    let wants_all = env::args().skip(1).all(|word| word.starts_with('-'));
    for (name, run) in parts {
        if wants_all || is_asked_for(name) {
            println!("\n# {name}");
            run()?;
        }
    }
    Ok(())
}

fn is_asked_for(word: &str) -> bool {
    env::args().skip(1).any(|argument| argument == word)
}

/// Prints a figure beside its target.
fn judge(figure: &str, target: &str, is_met: bool) {
    println!("  => {figure}; target {target}: {}", if is_met { "met" } else { "MISSED" });
}

/// Prints a figure that has no target.
fn report(figure: &str) {
    println!("  => {figure}");
}
