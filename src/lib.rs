//! Tableside, a wargame referee's assistant.
//!
//! The product is the command line, its JSON and its files. This library exports only the entry
//! point, so that everything inside stays free to change; `docs/architecture.md` is its map.

mod base;
mod dice;
mod engine;
mod formats;
mod front;
mod journal;
mod language;
mod model;
mod referee;
mod rulebook;
mod rules;
#[cfg(test)]
mod tests;
mod view;

pub use front::cli::main;
