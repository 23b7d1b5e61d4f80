//! Options, scripts, the prompt and the served pages.

mod announcer;
pub mod cli;
mod exchange;
mod output;
mod repl;
pub mod web;
