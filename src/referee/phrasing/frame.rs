//! What stands round the command in a spoken line: a question before it, and dice after it.

use std::rc::Rc;

use itertools::Itertools;

use crate::base::number::is_number;
use crate::base::speech::{is_form_of, is_small};
use crate::base::text::{is_noun, join};
use crate::base::words::{Word, words};
use crate::engine::RuleSet;
use crate::referee::call::split_dice;
use crate::referee::{Call, Mode, Verbs, strip_prefixes};

/// A line that begins with one of these asks how things stand.
const OF_FACTS: &str = "who whose which where where's is are has have did";
/// With one of these, it may be asking what will happen.
const OF_CHANCES: &str = "what what's whats when how does can could will would should";
/// After one of these, the numbers that end a line are dice: `rolls 4 and 5`.
const THROWS: &str = "roll throw threw dice";
/// They say that something is to be thrown, but not what: `morale check`.
pub const TESTS: &str = "roll throw check test";
/// After nothing but small words, one of these is `odds`.
const ODDS: [&str; 5] = ["odds", "chance", "chances", "probability", "likely"];
/// After `how long`, one of these is `odds until`.
const UNTIL: [&str; 4] = ["to", "until", "till", "before"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Order,
    Question,
    HowLong,
}

pub struct Frame<'a> {
    /// The line as it was typed, less its dice.
    head: &'a str,
    /// `secret`, `force` and `odds`.
    prefixes: String,
    pub mood: Mood,
    /// What lies between the prefixes and the dice.
    pub text: &'a str,
    pub words: Vec<Word>,
    /// The dice, from their `=` on.
    pub tail: String,
}

impl<'a> Frame<'a> {
    pub fn of(line: &'a str) -> Self {
        let (given, mut rest) = strip_prefixes(line);
        let mut prefixes = line[..line.len() - rest.len()].to_owned();
        let said = words(rest).map_while(Result::ok).take(8).collect_vec();
        let is_asked = said.first().is_some_and(|first| is_asking(&bare(first)))
            || rest.trim_end().ends_with('?');
        let mut mood = Mood::Order;
        let first = said.iter().find(|word| !is_small(&bare(word)));
        if let Some(odds) = first.filter(|word| ODDS.contains(&bare(word).as_str())) {
            (prefixes, rest) = (format!("{prefixes}odds "), &rest[odds.end..]);
        } else if let [how, long, until, ..] = &said[..]
            && [bare(how), bare(long)] == ["how", "long"]
            && UNTIL.contains(&bare(until).as_str())
        {
            (prefixes, rest) = (format!("{prefixes}odds until "), &rest[until.end..]);
            mood = Mood::HowLong;
        } else if is_asked && given.mode == Mode::Play && split_dice(rest).1.is_none() {
            mood = Mood::Question;
        }
        let mut text = split_dice(rest).0;
        let mut tail = rest[text.len()..].trim().to_owned();
        let mut words = words(text).map_while(Result::ok).collect_vec();
        if let Some(at) = last_before_numbers(&words)
            && at > 0
            && tail.is_empty()
            && is_any(&words[at], THROWS)
        {
            text = &text[..words[at].start];
            tail = format!("= {}", numbers(&words.split_off(at)));
        }
        let head = line[..line.len() - rest.len() + text.len()].trim();
        Self { head, prefixes, mood, text, words, tail }
    }

    /// The line with an `=` before the numbers that end it; and whether it had marked them off in
    /// some other way: `left: 5, 1`, `on a 5`, `2 hits`.
    pub fn with_dice(&self) -> Option<(String, bool)> {
        if let [.., last, count, hits] = &self.words[..]
            && is_noun(&bare(hits), "hit")
            && self.tail.is_empty()
        {
            let (text, dice) = (&self.text[..last.end], &self.text[count.start..]);
            return Some((format!("{}{text} = {dice}", self.prefixes), true));
        }
        let at = last_before_numbers(&self.words).filter(|_| self.tail.is_empty())?;
        let (last, after) = (&self.words[at], &self.words[at + 1..]);
        let text = self.text[..last.end].trim_end_matches(':');
        let is_marked = last.text.ends_with(':') || after.iter().any(|it| bare(it) == "a");
        Some((format!("{}{text} = {}", self.prefixes, numbers(after)), is_marked))
    }

    pub fn asks_the_odds(&self) -> bool {
        strip_prefixes(&self.prefixes).0.mode != Mode::Play
    }

    /// Whether it asks how things stand, of which the odds would say nothing.
    pub fn asks_a_fact(&self) -> bool {
        self.words.first().is_some_and(|first| OF_FACTS.split(' ').any(|it| it == bare(first)))
    }

    /// The call that a plain line makes, under the line as it was typed.
    pub fn call(&self, plain: &str, verbs: &Verbs, set: &Rc<RuleSet>) -> Option<Call> {
        let line = format!("{}{} {}", self.prefixes, plain.trim(), self.tail);
        let call = Call::parse(&line, verbs, set).ok()?;
        let tail = if call.form.is_verbatim { &self.tail } else { "" };
        // `how long to march 120 miles` has nothing to keep trying.
        let has_no_goal = call.form.goal.is_none() && self.mood == Mood::HowLong;
        let mode = if has_no_goal { Mode::Odds } else { call.mode };
        Some(Call { head: format!("{} {tail}", self.head).trim_end().into(), mode, ..call })
    }
}

pub fn is_asking(word: &str) -> bool {
    OF_FACTS.split(' ').chain(OF_CHANCES.split(' ')).any(|own| own == word)
}

/// Where the last word is that matters, if nothing but numbers and small words follow it.
fn last_before_numbers(words: &[Word]) -> Option<usize> {
    words.last().filter(|last| is_number(&last.text))?;
    words.iter().rposition(|word| !is_number(&word.text) && !is_small(&word.text))
}

fn numbers(words: &[Word]) -> String {
    join(words.iter().map(|word| &word.text).filter(|word| is_number(word)), " ")
}

/// As a word of the language, without its punctuation.
pub fn bare(word: &Word) -> String {
    word.keyword().trim_end_matches(['.', ':', ';', '!', '?']).into()
}

/// Whether a word is a form of any of some verbs.
pub fn is_any(word: &Word, verbs: &str) -> bool {
    verbs.split_whitespace().any(|verb| is_form_of(&bare(word), verb))
}
