//! Options, scripts and the prompt.

pub mod cli;
mod exchange;
mod output;
mod repl;
