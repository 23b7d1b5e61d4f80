//! Reading what a referee says, where that is not how a command is written.
//!
//! Nothing here decides what a word means. It only rewords: each word has a few ways in which it
//! might be written plainly, and the plain reader judges the lines that they make. The line that
//! needs the least rewording wins, and if two that differ need the same, neither does.

mod arguments;
mod fields;
mod jargon;
mod new_things;
mod search;
mod tokens;

pub use fields::changes;
pub use jargon::Jargon;
pub use new_things::additions;
pub use search::two_readings;
pub use tokens::{each_name, names_in, without_idle_words};

use super::Game;
use super::command::{Args, Form, bind_unchecked};
use crate::base::error::Result;
use crate::base::speech::is_small;
use crate::base::words::words;

/// Reads arguments that will not do as they are written.
pub fn reread(form: &Form, text: &str, game: &Game) -> Result<Args> {
    let unchecked = |text: &str| bind_unchecked(form, text, game);
    let steps = form.reword.map_or(Ok(Vec::new()), |reword| reword(text, game))?;
    if !steps.is_empty() {
        let steps: Result<Vec<Args>> = steps.iter().map(|it| unchecked(it)).collect();
        return steps.map(Args::of_steps);
    } else if !form.ends_in_text() {
        return arguments::arguments(form, text, game);
    }
    // Free text is the referee's own, so only the small words in front of it can go.
    let first = words(text).flatten().find(|word| !is_small(&word.keyword()));
    unchecked(first.map_or("", |first| &text[first.start..]))
}
