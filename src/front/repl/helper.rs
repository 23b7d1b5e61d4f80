//! rustyline's side of completion and hints.

use std::borrow::Cow;

use rustyline::Context;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use unicode_width::UnicodeWidthStr;

use super::paths;
use crate::base::name::quote;
use crate::base::text::{harmless, shorten};
use crate::language::{self, Completion};
use crate::referee::Desk;
use crate::view::report::{Screen, Tone};

pub struct Helper {
    desk: Desk,
    /// The line that the last refusal offered, which Tab puts on an empty line.
    suggestion: Option<String>,
    screen: Screen,
    prompt_width: usize,
}

impl Helper {
    pub fn new(desk: Desk, screen: Screen, prompt: &str, suggestion: Option<String>) -> Self {
        Self { desk, suggestion, screen, prompt_width: prompt.width() }
    }
}

impl rustyline::Helper for Helper {}
impl Validator for Helper {}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        if let Some(suggestion) = self.suggestion.clone().filter(|_| line.is_empty()) {
            return Ok((0, vec![Pair { replacement: suggestion.clone(), display: suggestion }]));
        }
        let typed = line[..at].to_owned();
        let (start, words) = match self.desk.ask(move |referee| referee.complete(&typed)) {
            Completion::File(start) => return Ok((start, paths::complete(&line[start..at]))),
            Completion::Words(start, words) => (start, words),
        };
        let pair = |word: String| {
            let replacement = if word.ends_with(':') { word.clone() } else { quote(&word) + " " };
            Pair { replacement, display: word }
        };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

/// The live reading. It is there to be read, so the right arrow does not type it.
pub struct LiveReading(String);

impl Hint for LiveReading {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Helper {
    type Hint = LiveReading;

    fn hint(&self, line: &str, at: usize, _: &Context) -> Option<LiveReading> {
        let room = self.screen.width?.checked_sub(self.prompt_width + line.width() + 1)?;
        if at < line.len() || room < 6 {
            return None;
        }
        let typed = line.to_owned();
        let reading = match &self.suggestion {
            Some(suggestion) if line.is_empty() => format!("Tab: {suggestion}"),
            _ => self.desk.ask(move |referee| language::live_reading(&typed, referee))?,
        };
        Some(LiveReading(shorten(&harmless(&reading), room).into_owned()))
    }
}

impl Highlighter for Helper {
    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        self.screen.paint(Tone::Heading, prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        self.screen.paint(Tone::Faint, hint).into()
    }
}
