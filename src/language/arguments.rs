//! A line that has come as a process's arguments.

use std::rc::Rc;

use itertools::Itertools;

use super::Context;
use super::lexer::{Words, tokens};
use super::verbs::Verbs;
use crate::base::name::quoted;
use crate::dice::notation::looks_like_dice;
use crate::engine::command::{Signature, Takes};

use super::parser::split_set;
use super::prefixes::Prefixes;

/// The command that a line begins with, if it begins with a verb.
pub fn first_verb(line: &str, context: &dyn Context) -> Option<Rc<Signature>> {
    let tokens = tokens(line);
    let words = Words { line, tokens: &tokens };
    let words = words.from(Prefixes::of(words, context).end);
    let mut game = context.game(false);
    let (guest, renamed) = split_set(words, &game).ok()?;
    game.guest = guest;
    let verbs = Verbs::new(&game, context.common());
    let verb = renamed.as_ref().map_or(words.key(0), |tokens| &tokens[0].key);
    let verb = if looks_like_dice(words.typed(0, words.len())) { "roll" } else { verb };
    verbs.called(verb).map(|(signature, _)| signature.clone())
}

/// A process's arguments as a line, with the quotes that the shell took off its names put back.
pub fn line_of_arguments(arguments: &[String], context: &dyn Context) -> String {
    let whole = arguments.join(" ");
    let Some(signature) = first_verb(&whole, context) else { return whole };
    let ends_in_text = signature
        .params
        .iter()
        .any(|param| matches!(param.takes, Takes::Text { .. } | Takes::Command));
    let (mut has_verb, mut is_in_dice) = (false, false);
    let requoted = arguments.iter().enumerate().map(|(at, word)| {
        is_in_dice |= word.starts_with('=');
        let is_text = signature.is_verbatim && signature.params.len() == 1
            || ends_in_text && at + 1 == arguments.len();
        let is_a_name =
            has_verb && !is_in_dice && !is_text && !looks_like_dice(word) && !word.contains('"');
        has_verb |= first_verb(&arguments[..=at].join(" "), context).is_some();
        if is_a_name && word.contains(' ') { quoted(word) } else { word.clone() }
    });
    if arguments.iter().any(|word| word.contains(' ')) {
        requoted.collect_vec().join(" ")
    } else {
        whole
    }
}
