//! The plain lines that a spoken one might be, each with its verb put first.

mod clause;
mod verbless;

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use super::frame::{Frame, Mood, bare, is_any, is_asking};
use super::sayings::{Saying, Source};
use crate::base::speech::is_small;
use crate::base::text::{is_noun, join};
use crate::base::words::Word;
use crate::engine::{Game, RuleSet};
use crate::model::Id;
use crate::referee::{Call, Verbs};

/// In words.
const LONGEST_SUBJECT: usize = 24;
const LONGEST_NAME: usize = 5;

/// They add nothing in front of another verb: `roll for surrender`, `Anna tries to repair`.
const LEAD_INS: &str = "roll throw check test try attempt want will start begin go do make take \
    suffer launch call resolve continue order keep";

const BEFORE_NAMES: [&str; 8] = ["at", "by", "from", "in", "into", "on", "to", "with"];

pub struct Attempt {
    /// The earliest verb is the likeliest, then the longest, then that of the game being played.
    pub rank: (usize, Reverse<usize>, Source),
    /// Its verb is a word like `is`, which says little of what was meant.
    pub is_faint: bool,
    pub call: Call,
    /// The thing that is named before its verb, unless that verb is passive.
    pub actor: Option<Id>,
    /// The words that lead up to its verb.
    lead_in: Range<usize>,
}

pub struct Spoken<'a> {
    frame: &'a Frame<'a>,
    text: &'a str,
    words: &'a [Word],
    verbs: &'a Verbs,
    game: &'a Game<'a>,
}

impl<'a> Spoken<'a> {
    pub fn new(frame: &'a Frame, verbs: &'a Verbs, game: &'a Game<'a>) -> Self {
        Self { frame, text: frame.text, words: &frame.words, verbs, game }
    }

    /// Every way to take some of its words for a verb, the likeliest first.
    pub fn attempts(&self) -> Vec<Attempt> {
        let sayings = Saying::all(self.verbs, self.game);
        let (mut attempts, mut at) = (Vec::new(), 0);
        while at < self.words.len().min(LONGEST_SUBJECT) {
            let word = bare(&self.words[at]);
            let initial = word.rsplit(':').next().and_then(|verb| verb.chars().next());
            let alike = sayings.iter().filter(|saying| saying.words.chars().next() == initial);
            let alike = alike.filter(|_| !self.seems_a_name(at));
            attempts.extend(alike.filter_map(|saying| self.attempt(at, saying)));
            at += self.name_at(at).unwrap_or(1);
        }
        // In `roll for surrender`, `roll` is no verb.
        let lead_ins = attempts.iter().flat_map(|attempt| attempt.lead_in.clone()).collect_vec();
        attempts.retain(|it| it.is_faint || it.rank.1.0 > 1 || !lead_ins.contains(&it.lead_in.end));
        attempts.extend(match self.frame.mood {
            Mood::Question => self.look(),
            _ => self.verbless(),
        });
        attempts.sort_by_key(|attempt| attempt.rank);
        attempts
    }

    /// How many words there are in the name that begins here.
    fn name_at(&self, at: usize) -> Option<usize> {
        (1..=(self.words.len() - at).min(LONGEST_NAME)).rev().find(|&length| {
            let name = join(self.words[at..at + length].iter().map(|word| &word.text), " ");
            self.game.answering_to(name.trim_end_matches([':', '.', '?'])).is_some()
        })
    }

    /// `move g5 into Breaching` fires nothing, though no battery has that name.
    fn seems_a_name(&self, at: usize) -> bool {
        let is_capitalised = |at: usize| self.words[at].text.starts_with(char::is_uppercase);
        at > 0
            && is_capitalised(at)
            && !is_capitalised(at - 1)
            && BEFORE_NAMES.contains(&&*bare(&self.words[at - 1]))
    }

    /// Whether a word is there only to make the line a question.
    fn asks(&self, word: &Word) -> bool {
        self.frame.mood == Mood::Question && (is_asking(&bare(word)) || bare(word) == "long")
    }

    fn is_idle(&self, word: &Word) -> bool {
        (is_small(&bare(word)) || is_any(word, LEAD_INS) || self.asks(word))
            && self.game.called(&word.text).is_none()
    }

    /// Whether a word is one that the game's players put before a verb, like `defender`.
    fn is_role(&self, word: &Word) -> bool {
        let mut jargon = self.game.active().jargon.iter();
        self.is_idle(word)
            || jargon.any(|(said, meaning)| meaning.is_empty() && is_noun(&bare(word), said))
    }

    fn call(&self, plain: &str, set: Option<&Rc<RuleSet>>) -> Option<Call> {
        self.frame.call(plain, self.verbs, set.unwrap_or(self.game.active()))
    }
}
