//! What is shown after the cursor while a line is being typed. It changes nothing.

use super::arguments::first_verb;
use super::parser::{is_comment, parse};
use super::{Context, canonical, check_length};
use crate::base::text::{shorten, tidy};

/// A verb's usage; or else the canonical line, or the word that is not understood.
pub fn live_reading(line: &str, context: &dyn Context) -> Option<String> {
    if is_comment(line) || check_length(line).is_err() {
        return None;
    }
    let signature = first_verb(line, context);
    let last_word = line.split_whitespace().next_back().unwrap_or_default();
    if let Some(signature) =
        signature.as_ref().filter(|signature| is_only(last_word, &signature.verb, line))
    {
        let space = if line.ends_with(' ') { "" } else { " " };
        return Some(format!("{space}{}", signature.takes()));
    }
    let told = match parse(line, context) {
        // It names nothing that the screen may not know, and does not repeat a letter.
        Ok(parsed)
            if parsed.names_a_secret
                || signature.is_some_and(|signature| signature.is_verbatim) =>
        {
            return None;
        }
        Ok(parsed) => Some(canonical(&parsed.invocation, context))
            .filter(|canonical| *canonical != tidy(line))
            .map(|canonical| format!("→ {canonical}"))?,
        Err(failure) if failure.names_a_secret => return None,
        Err(failure) => match failure.word.clone() {
            // The word that is being typed is not wrong yet.
            Some(word) if word.end == line.len() && word.start == 0 => return None,
            Some(word) => format!("? {}", shorten(&line[word], 30)),
            None => format!("? {}", failure.error.message.lines().next()?),
        },
    };
    Some(format!("  {told}"))
}

/// Whether the line has come just as far as its verb.
fn is_only(last_word: &str, verb: &str, line: &str) -> bool {
    let is_the_verb =
        |word: &str| word.rsplit(':').next().is_some_and(|word| word.eq_ignore_ascii_case(verb));
    is_the_verb(last_word) && line.split_whitespace().filter(|word| is_the_verb(word)).count() == 1
}
