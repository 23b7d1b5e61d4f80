//! The one way on that a refusal offers: a whole line, which has been read and would be accepted.

use super::english::is_grammar;
use super::failure::{Failure, Unknown};
use super::lexer::{Token, Words, tokens};
use super::names::Namer;
use super::parser::parse;
use super::prefixes::Prefixes;
use super::{Context, canonical};
use crate::base::error::Error;
use crate::base::text::list;
use crate::engine::command::Mode;
use crate::model::Thing;

/// Nobody wants a pasted page put back on the line.
const LONGEST: usize = 400;

pub fn refusal(failure: Failure, line: &str, context: &dyn Context) -> Error {
    let tokens = tokens(line);
    let words = Words { line, tokens: &tokens };
    let prefixes = Prefixes::of(words, context);
    let game = context.game(prefixes.secret);
    let is_discreet = failure.names_a_secret || !prefixes.secret && game.has_hidden_name_in(line);
    if !failure.readings.is_empty() && !is_discreet {
        let ways =
            failure.readings.iter().map(|reading| format!("`{}`", canonical(reading, context)));
        return failure.error.hint(format!("say {}", list(ways, "or")));
    }
    if is_discreet || line.len() > LONGEST {
        return failure.error;
    }
    let (front, rest) =
        line.split_at(words.get(prefixes.end).map_or(line.len(), |first| first.start));
    let mended = failure.word.clone().zip(failure.meant.as_ref());
    let mended =
        mended.map(|(word, meant)| format!("{}{meant}{}", &line[..word.start], &line[word.end..]));
    let spare = tokens.iter().position(|token| Some(token.start..token.end) == failure.word);
    let without_colour = spare
        .map(|at| &tokens[at])
        .filter(|token| is_colour(token, failure.unknown))
        .map(|token| format!("{}{}", line[..token.start].trim_end(), &line[token.end..]));
    let is_no_command = failure.unknown == Some(Unknown::Verb);
    // `secret French Berwick is recalled` may be for the French, whom a note would not reach.
    let begins_with_a_side =
        || Namer::new(&game, &[]).exact(words, prefixes.end, &Thing::is_side).is_some();
    if is_no_command && prefixes.secret && begins_with_a_side() {
        return failure.error.hint(
            "`tell SIDE TEXT` is for that side to read, and `secret note TEXT` for you alone",
        );
    }
    let other_sets = game.rules.sets().filter(|_| failure.unknown == Some(Unknown::Elsewhere));
    let of_another_set = other_sets.map(|set| format!("{front}{}:{rest}", set.name));
    // A thing and its fields, with no verb, are most likely a change to it.
    let as_a_change = is_no_command.then(|| format!("{front}set {rest}"));
    let is_a_slip = failure.meant.is_some() && failure.reached == front.len();
    let is_a_sentence = is_no_command
        && !is_a_slip
        && words.len() > prefixes.end + 1
        && prefixes.mode == Mode::Play;
    let as_a_note = is_a_sentence
        .then(|| format!("{}note {rest}", if prefixes.secret { "secret " } else { "" }));
    let mut lines = mended
        .into_iter()
        .chain(without_colour)
        .chain(of_another_set)
        .chain(as_a_change)
        .chain(restated(words.from(prefixes.end)).into_iter().map(|rest| format!("{front}{rest}")))
        .chain(as_a_note);
    // A line that can be read only by `force` would make a new field of some stray word.
    let force = tokens.iter().take(prefixes.end).find(|token| token.key == "force");
    let is_accepted = |line: &String| {
        let unforced = force.map_or(line.clone(), |force| line.replacen(&*force.text, "", 1));
        parse(&unforced, context).is_ok_and(|parsed| !parsed.names_a_secret)
    };
    Error { suggestion: lines.find(is_accepted).map(Into::into), ..failure.error }
}

/// `is` and `has` take only some fields, so a sentence with one of them may need to be `set`.
fn restated(words: Words) -> Vec<String> {
    let is_a_link = |token: &Token| ["is", "are", "has", "have"].contains(&token.key.as_str());
    let Some(link) = words.iter().position(is_a_link) else { return Vec::new() };
    let rest = |from: usize| words.typed(from, words.len() - from);
    let subject = words.typed(0, link);
    let is_down_to = words.after_phrase(link + 1, "down to");
    let as_a_number = is_down_to.map(|end| format!("{subject} has {} left", rest(end)));
    as_a_number.into_iter().chain([format!("set {subject} {}", rest(link + 1))]).collect()
}

/// A word like `bravely`. Any other may change the meaning, as `downhill` does, and is never offered to
/// be dropped.
fn is_colour(token: &Token, unknown: Option<Unknown>) -> bool {
    let is_plain = token.is_word() && token.text.chars().all(char::is_lowercase);
    let is_no_name = unknown.is_none_or(|unknown| unknown == Unknown::Word);
    is_plain && is_no_name && token.key.ends_with("ly") && !is_grammar(&token.key)
}
