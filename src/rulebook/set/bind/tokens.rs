//! What each word of a line can be to a rule, and which number goes with it.

use itertools::Itertools;

use super::{Binder, Book, misplaced};
use crate::base::error::{Result, error};
use crate::base::matching::{self, Match};
use crate::base::speech::BEFORE_ACTOR;
use crate::base::text::{is_noun, join, shorten};
use crate::base::words::{self, quote};
use crate::model::Id;
use crate::rulebook::program::{Input, KindId, Number, Slot, Type, Word};

const MOST_WORDS: usize = 200;
/// The most words that a name or a row may run to without quotes.
const LONGEST: usize = 5;
/// Words that go on from one `several` input to the next.
const ONWARD: [&str; 7] = ["at", "v", "vs", "versus", "against", "on", "to"];
/// Words that are natural to type, and add nothing.
const IDLE: [&str; 11] =
    ["and", "the", "with", "in", "from", "within", "inch", "inches", "cm", "hexes", "paces"];

/// One thing that a word can be.
#[derive(Clone, PartialEq)]
pub enum Sense {
    Thing(Id, KindId),
    /// A type, or a kind's own name, standing for a fresh one.
    Fresh(Word, KindId),
    /// An input's name.
    Input(Slot),
    Choice(Slot, Word),
    Modifier(Slot, Word),
    Row(Slot, Word),
    Number,
    Denial,
    Onward,
}

pub struct Token {
    pub text: String,
    /// The likeliest first.
    pub senses: Vec<Sense>,
    /// The number that goes with it.
    pub number: Option<String>,
}

pub fn keywords(book: &Book, inputs: &[Input]) -> Vec<(String, Sense)> {
    let (program, mut all) = (&book.program, Vec::new());
    for (slot, input) in inputs.iter().enumerate() {
        all.push((input.name.clone(), Sense::Input(slot)));
        let mut add = |word: Word, sense: fn(Slot, Word) -> Sense| {
            all.push((word.key().into(), sense(slot, word)))
        };
        match (&input.holds, &input.modifiers) {
            (_, Some(it)) => {
                program[it.chart].rows.words().for_each(|row| add(row, Sense::Modifier))
            }
            (Type::PerRow(chart, _), _) => {
                program[*chart].rows.words().for_each(|row| add(row, Sense::Row))
            }
            (Type::Word(words), _) => {
                words.iter().for_each(|word| add(word.clone(), Sense::Choice))
            }
            _ => {}
        }
    }
    for kind in inputs.iter().filter_map(Input::names).unique().filter(|kind| program[*kind].is_own)
    {
        let types = program[kind].types.iter().flat_map(|(chart, _)| program[*chart].rows.words());
        let words = types.chain([Word::new(&program[kind].name)]);
        all.extend(words.map(|word| (word.key().into(), Sense::Fresh(word, kind))));
    }
    all
}

impl Token {
    pub fn is_number(&self) -> bool {
        self.senses.first() == Some(&Sense::Number)
    }

    pub fn is_signed(&self) -> bool {
        self.text.starts_with(['+', '-', '−', '–'])
    }

    fn is_modifier(&self) -> bool {
        self.senses.iter().any(|sense| matches!(sense, Sense::Modifier(..)))
    }

    /// Whether it can only be a thing, of this kind.
    pub fn is_surely(&self, kind: KindId) -> bool {
        let is_thing =
            |it: &Sense| matches!(it, Sense::Thing(_, of) | Sense::Fresh(_, of) if *of == kind);
        self.senses.iter().all(is_thing)
    }
}

impl Binder<'_> {
    /// `fire at Berry with Anhalt` must not be read from left to right. It is left to be reworded.
    pub(super) fn check_actor_is_first(&self, text: &str) -> Result<()> {
        let said = words::words(text).take(MOST_WORDS).flatten().collect_vec();
        let is_mark = |word: &words::Word| {
            BEFORE_ACTOR.contains(&&*word.keyword()) && self.senses(&word.text).is_empty()
        };
        let Some(at) = said.iter().position(is_mark) else { return Ok(()) };
        let things = |range: &[words::Word]| {
            let text = range
                .first()
                .zip(range.last())
                .map_or("", |(first, last)| &text[first.start..last.end]);
            let tokens = self.tokens(text).unwrap_or_default();
            tokens.iter().map(|it| matches!(it.senses[0], Sense::Thing(..))).collect_vec()
        };
        let (before, after) = (things(&said[..at]), things(&said[at + 1..]));
        match after.first() == Some(&true)
            && before.contains(&true)
            && !after.iter().skip_while(|&&it| it).any(|&it| it)
        {
            true => Err(error!("who acts comes first")),
            false => Ok(()),
        }
    }

    pub(super) fn tokens(&self, text: &str) -> Result<Vec<Token>> {
        let all: Vec<words::Word> = words::words(text).take(MOST_WORDS + 1).try_collect()?;
        if all.len() > MOST_WORDS {
            return Err(error!("that is more than {MOST_WORDS} words"));
        }
        let (mut tokens, mut rest) = (Vec::new(), &all[..]);
        while let Some(first) = rest.first() {
            let longest = (1..=rest.len().min(LONGEST)).rev().find_map(|length| {
                let text = join(rest[..length].iter().map(|word| &word.text), " ");
                Some((self.senses(&text), text, length)).filter(|(senses, ..)| !senses.is_empty())
            });
            let (senses, text, length) = match longest {
                Some(found) => found,
                None if IDLE.contains(&&*first.keyword()) => (Vec::new(), String::new(), 1),
                None => (self.begun(&first.text)?, first.text.clone(), 1),
            };
            tokens.extend((!senses.is_empty()).then_some(Token { text, senses, number: None }));
            rest = &rest[length..];
        }
        Ok(tokens)
    }

    fn kind_of(&self, thing: &crate::model::Thing) -> Option<KindId> {
        self.inputs
            .iter()
            .filter_map(Input::names)
            .find(|kind| self.book.kinds[kind.0] == thing.kind)
    }

    /// What some words are exactly.
    pub(super) fn senses(&self, text: &str) -> Vec<Sense> {
        let word = Word::new(text);
        let is_number = Number::read_exactly(text.strip_suffix('+').unwrap_or(text)).is_some()
            && !text.contains(' ');
        let thing = self
            .draft
            .answering_to(text)
            .and_then(|it| Some(Sense::Thing(it.id, self.kind_of(it)?)));
        let called = |fits: fn(&str, &str) -> bool| {
            let keywords = self.keywords.iter().filter(|(key, _)| fits(word.key(), key));
            keywords.map(|(_, sense)| sense.clone()).collect_vec()
        };
        let mut own = called(|typed, key| typed == key);
        if own.is_empty() && thing.is_none() {
            own = called(is_noun);
        }
        let mut senses =
            is_number.then_some(Sense::Number).into_iter().chain(thing).chain(own).collect_vec();
        match word.key() {
            "no" | "not" => senses.push(Sense::Denial),
            "yes" => senses.push(Sense::Onward),
            key if ONWARD.contains(&key) => senses.push(Sense::Onward),
            _ => {}
        }
        senses
    }

    /// What a word is the beginning of.
    fn begun(&self, text: &str) -> Result<Vec<Sense>> {
        let things = self.draft.things().filter(|thing| self.kind_of(thing).is_some());
        let things = things.map(|thing| thing.name.as_str()).collect_vec();
        let keywords = self.keywords.iter().map(|(key, _)| key.as_str());
        let among = || things.iter().copied().chain(keywords.clone()).unique_by(|it| Word::new(it));
        // A thing's name comes before the rule's own words, as `Skir` is likelier Skirmish-Line than a type.
        let found = match matching::find(text, things.iter().map(|name| (*name, *name))) {
            Match::Near(_) | Match::Nothing => {
                matching::find(text, among().map(|name| (name, name)))
            }
            found => found,
        };
        let kinds =
            self.inputs.iter().filter_map(Input::names).unique().map(|it| &self.book.kinds[it.0]);
        let kinds = kinds.collect_vec();
        match (found, self.draft.called(text)) {
            (_, Some(other)) => {
                Err(error!("{} will not do here: it is of the kind {}", other.name, other.kind))
            }
            (Match::One(name), _) => Ok(self.senses(name)),
            (Match::Several(names), _) => Err(matching::ambiguous(text, &names)),
            (Match::Near(near), _) => Err(misplaced(text).hint(format!("did you mean {near}?"))),
            (Match::Nothing, _)
                if let [kind] = kinds[..]
                    && things.len() < self.inputs.iter().filter_map(Input::names).count() =>
            {
                Err(error!("no {kind} called {}", shorten(text, 60))
                    .hint(format!("`add {kind} {}` tracks it", quote(text))))
            }
            (Match::Nothing, _) => Err(misplaced(text)),
        }
    }

    /// Whether a token must have a number beside it.
    fn is_noun(&self, token: &Token) -> bool {
        token.senses.iter().any(|sense| match sense {
            Sense::Input(slot) => self.takes_a_number(*slot),
            Sense::Row(..) => true,
            _ => false,
        })
    }

    pub(super) fn takes_a_number(&self, slot: Slot) -> bool {
        let input = &self.inputs[slot];
        matches!(input.holds, Type::Whole | Type::Measure) && input.modifiers.is_none()
    }

    /// In a run like `range 9 air 1` or `2 foot 1 tanks`, every noun takes the number on the same side.
    pub(super) fn paired(&self, mut tokens: Vec<Token>) -> Vec<Token> {
        let mut at = 0;
        while at < tokens.len() {
            let follows = |next: &usize| match tokens[next - 1].is_number() {
                true => self.is_noun(&tokens[*next]),
                false => self.is_noun(&tokens[next - 1]) && tokens[*next].is_number(),
            };
            let length = 1 + (at + 1..tokens.len()).take_while(follows).count();
            // With a number at each end, one is spare: the first, unless the last can be a count.
            let has_spare = length % 2 == 1 && length > 1 && tokens[at].is_number();
            let is_said_first = has_spare && matches!(tokens[at + 1].senses[0], Sense::Row(..));
            let last_counts =
                tokens.get(at + length).is_some_and(Token::is_modifier) && !tokens[at].is_signed();
            at += usize::from(has_spare && !is_said_first && !last_counts);
            for _ in 0..length / 2 {
                let number = tokens.remove(if tokens[at].is_number() { at } else { at + 1 });
                tokens[at].number = Some(number.text);
                at += 1;
            }
            at += usize::from(length == 1);
        }
        let is_count = |token: &Token| {
            token.is_number()
                && !token.is_signed()
                && token.text.bytes().all(|it| it.is_ascii_digit())
        };
        let has_place = (0..self.inputs.len()).any(|slot| {
            self.takes_a_number(slot)
                && !tokens
                    .iter()
                    .any(|it| it.number.is_some() && it.senses.contains(&Sense::Input(slot)))
        });
        for (number, modifier) in [(0, 1), (1, 0)].into_iter().take(if has_place { 1 } else { 2 }) {
            let is_pair = |two: &[Token]| {
                is_count(&two[number])
                    && two[modifier].is_modifier()
                    && two[modifier].number.is_none()
            };
            while let Some(at) = tokens.windows(2).position(is_pair) {
                tokens[at + modifier].number = Some(tokens[at + number].text.clone());
                tokens.remove(at + number);
            }
        }
        tokens
    }
}
