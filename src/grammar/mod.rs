//! The command language. One table of commands drives parsing, help, completion and the reference.

mod args;
mod bind;
mod command;
mod line;
mod words;

pub use args::{Arg, Args};
pub use bind::bind;
pub use command::{Action, Command, Param, Takes};
pub use line::{Call, Mode, all_commands, lookup, strip_prefixes};
pub use words::{Word, quote, words};
