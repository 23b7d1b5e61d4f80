//! The real binary, seen from outside: as a process, at a terminal, and under injury.
//!
//! These are modules of one target so that they are linked once.

#![allow(clippy::unwrap_used, reason = "a helper that panics fails its test, as it should")]

mod phone;
mod sandbox;
#[cfg(unix)]
mod terminal;

mod cases;
mod corrections;
mod crashes;
mod damage;
#[cfg(unix)]
mod disk;
mod exports;
mod limits;
mod options;
mod paths;
mod recaps;
mod scripts;
mod serving;
mod sharing;
mod syncing;

#[cfg(unix)]
mod editing;
#[cfg(unix)]
mod hosting;
#[cfg(unix)]
mod pasting;
#[cfg(unix)]
mod questions;
#[cfg(unix)]
mod screen;
#[cfg(target_os = "linux")]
mod window;
