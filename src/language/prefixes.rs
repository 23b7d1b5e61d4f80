//! What may stand before a command: `secret`, `force`, `odds`, `needs`, or words that ask.

use super::Context;
use super::lexer::{Shape, Words};
use crate::engine::command::Mode;

pub const PREFIXES: [&str; 4] = ["secret", "force", "odds", "needs"];
const ASKING_THE_ODDS: [&str; 15] = [
    "can",
    "will",
    "could",
    "what are the odds of",
    "what are the odds that",
    "what are the odds if",
    "what are the chances if",
    "how likely is it that",
    "what are the odds",
    "what are the chances of",
    "what are the chances that",
    "what are the chances",
    "what is the chance of",
    "chances of",
    "chance of",
];
const ASKING_HOW_LONG: [&str; 4] =
    ["how long to", "how long will it take to", "how long does it take to", "how long until"];
/// These ask for `needs`, if [`NEED_TO`] follows the subject.
const ASKING_THE_NEED: [&str; 2] = ["what does", "what do"];
pub const NEED_TO: &str = "need to";

/// What stands before a line's verb or its subject.
#[derive(Clone, Copy, Default)]
pub struct Prefixes {
    pub secret: bool,
    pub force: bool,
    pub mode: Mode,
    /// The mode was asked for in a sentence, so `until` gives way where it has no meaning.
    pub is_asked: bool,
    /// The place after them.
    pub end: usize,
}

impl Prefixes {
    pub fn of(words: Words, context: &dyn Context) -> Self {
        let mut prefixes = Self::default();
        // A book that had a rule called `needs` keeps it.
        let is_a_rule =
            || context.game(false).sets_in_play().iter().any(|set| set.command("needs").is_some());
        loop {
            let at = prefixes.end;
            let is_playing = prefixes.mode == Mode::Play;
            match words.key(at) {
                _ if words.shape(at) != Some(Shape::Word) => break,
                "secret" if !prefixes.secret => prefixes.secret = true,
                "force" if !prefixes.force => prefixes.force = true,
                "odds" if is_playing => prefixes.mode = Mode::Odds,
                "until" if prefixes.mode == Mode::Odds => prefixes.mode = Mode::Until,
                "of" | "for" | "that" if at > 0 && words.key(at - 1) == "odds" => {}
                "needs" if is_playing && !is_a_rule() => prefixes.mode = Mode::Needs,
                "please" | "now" | "also" => {}
                _ => break,
            }
            prefixes.end += 1;
        }
        let has_a_need = (0..words.len()).any(|at| words.after_phrase(at, NEED_TO).is_some());
        let openers = [
            (&ASKING_THE_ODDS[..], Mode::Odds),
            (&ASKING_HOW_LONG[..], Mode::Until),
            (if has_a_need { &ASKING_THE_NEED[..] } else { &[] }, Mode::Needs),
        ];
        let asked = openers
            .iter()
            .find_map(|(said, mode)| Some((words.after_any(prefixes.end, said)?, *mode)));
        match asked.filter(|_| prefixes.mode == Mode::Play) {
            Some((end, mode)) => Self { mode, end, is_asked: true, ..prefixes },
            None => prefixes,
        }
    }
}
