//! The verbs in play, and which of them some words may be.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;

use super::Common;
use super::english::{POSSESSIVES, is_form_of, is_idle, is_past};
use super::lexer::Words;
use crate::base::text::is_noun;
use crate::engine::command::Signature;
use crate::engine::jargon::{Jargon, VerbSynonym, Voice, sayings};
use crate::engine::{Game, RuleSet};

/// In a saying, it stands for any of [`POSSESSIVES`].
const POSSESSIVE: &str = "one's";
const BEFORE_A_THROW: [&str; 11] = [
    "roll to",
    "roll for",
    "roll",
    "throw to",
    "throw for",
    "throw",
    "try to",
    "try",
    "attempt to",
    "test for",
    "check for",
];
/// After these, a rule's verb still means that it is done now: `keeps firing`, `begins to repair`.
const BEFORE_A_DEED: [&str; 8] =
    ["start to", "begin to", "continue to", "start", "begin", "continue", "keep", "go on"];
/// These need one of [`AFTER_A_THROW`] too: `takes a rally test`.
const BEFORE_A_NAMED_THROW: [&str; 4] = ["take one's", "make one's", "take", "make"];
const AFTER_A_THROW: [&str; 4] = ["check", "test", "throw", "roll"];

/// One thing that the words at some place may mean.
#[derive(Clone)]
pub struct Verb<'a> {
    pub signature: &'a Rc<Signature>,
    /// The set that it is given to.
    pub set: &'a Rc<RuleSet>,
    pub synonym: Option<&'a VerbSynonym>,
    /// The place after its last word.
    pub end: usize,
    /// How many words of it stand at the end of the line.
    pub tail: usize,
    pub form: Form,
    /// Among synonyms, that of the set which says so.
    rank: usize,
}

/// How a rule is spoken of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Deed,
    /// `Greys try to rally`.
    Attempt,
    /// `Cuneo surrender check`, where what comes before need not be the actor.
    Noun,
}

pub struct Verbs<'a> {
    game: &'a Game<'a>,
    common: &'a Common,
    in_play: Vec<&'a Rc<RuleSet>>,
}

impl<'a> Verbs<'a> {
    pub fn new(game: &'a Game<'a>, common: &'a Common) -> Self {
        Self { game, common, in_play: game.sets_in_play() }
    }

    /// The set that a command of no set is given to, unless that has a rule of the same name.
    fn host(&self, verb: &str) -> &'a Rc<RuleSet> {
        let host = self
            .game
            .guest
            .unwrap_or(self.in_play.first().copied().unwrap_or(self.game.rules.plain()));
        if host.command(verb).is_some() { self.game.rules.plain() } else { host }
    }

    /// Every command in play, in the order in which they are offered a verb.
    pub fn all(&self) -> impl Iterator<Item = (&'a Rc<Signature>, &'a Rc<RuleSet>)> {
        let of_set = |set: &'a Rc<RuleSet>| {
            set.commands.iter().map(move |command| (&command.signature, set))
        };
        let common = move |yields| {
            let signatures = self.common.signatures.iter();
            signatures
                .filter(move |signature| signature.yields_to_books == yields)
                .map(move |signature| (signature, self.host(&signature.verb)))
        };
        let of_guest = self.game.guest.into_iter().flat_map(of_set);
        let of_sets = self.in_play.iter().copied().flat_map(of_set);
        of_guest.chain(common(false)).chain(of_sets).chain(common(true))
    }

    pub fn called(&self, verb: &str) -> Option<(&'a Rc<Signature>, &'a Rc<RuleSet>)> {
        self.all().find(|(signature, _)| signature.verb == verb)
    }

    /// The command of a set, or of none, that an invocation is for.
    pub fn exactly(&self, set: &str, verb: &str) -> Option<&'a Rc<Signature>> {
        let of_set = self.game.rules.set(set).and_then(|set| set.command(verb));
        let common = || self.common.signatures.iter().find(|signature| signature.verb == verb);
        of_set.map(|command| &command.signature).or_else(common)
    }

    /// The words that a command's line may use: its own set's, or for a command of none, those of
    /// every set in play. A set that was picked before the active one lends none, since the two may
    /// mean different things by a word.
    pub fn jargons(&self, verb: Option<&Verb<'a>>) -> Vec<&'a Jargon> {
        let own = verb.filter(|verb| verb.set.command(&verb.signature.verb).is_some());
        let sets = match own {
            Some(verb) => vec![verb.set],
            None if self.game.has_picked_rules() && !self.game.plays_every_set => {
                self.game.current_sets()
            }
            None => self.in_play.clone(),
        };
        sets.into_iter().map(|set| &set.jargon).chain([&self.common.jargon]).collect()
    }

    /// What the words at a place may mean, in tiers. A longer phrase comes before a shorter, and a
    /// verb before another's synonym. A later tier is only for a line that no earlier one can read.
    pub fn at(&self, words: Words, at: usize, voice: Voice) -> Vec<Vec<Verb<'a>>> {
        let is_sentence = voice != Voice::Command;
        let has_helper = is_sentence
            && is_form_of(words.key(at), "has")
            && is_past(words.key(words.after_idle(at + 1)));
        let starts = [Some(at), has_helper.then(|| words.after_idle(at + 1))];
        let mut found = Vec::new();
        for at in starts.into_iter().flatten() {
            found.extend(self.own_verbs(words, at, is_sentence));
            found.extend(self.synonyms(words, at, is_sentence));
        }
        found.extend(self.ongoing(words, at, is_sentence));
        let tier = |verb: &Verb| (Reverse(verb.end + verb.tail), verb.synonym.is_some(), verb.rank);
        found.sort_by_key(tier);
        let tiers = found.chunk_by(|one, next| tier(one) == tier(next)).map(<[_]>::to_vec);
        let throws = self.throws(words, at, is_sentence).into_iter().map(|verb| vec![verb]);
        // `roll` itself would take `for` and any words after it, and then lack its dice.
        if words.after_phrase(at, "roll for").is_some() {
            return throws.chain(tiers).collect();
        }
        tiers.chain(throws).collect()
    }

    /// A rule that is begun or kept up.
    fn ongoing(&self, words: Words, at: usize, is_sentence: bool) -> Vec<Verb<'a>> {
        let starts =
            BEFORE_A_DEED.iter().filter_map(|said| after_verb(words, at, said, is_sentence));
        let is_a_verb = |&at: &usize| words.key(at - 1) == "to" || words.key(at).ends_with("ing");
        let Some(start) = starts.into_iter().find(is_a_verb) else { return Vec::new() };
        let mut found = self.own_verbs(words, start, true);
        found.extend(self.synonyms(words, start, true));
        found.retain(|verb| {
            verb.set.command(&verb.signature.verb).is_some() && verb.voice() == Voice::Any
        });
        found
    }

    /// A rule that is spoken of as a throw: `roll to repair`, `tries to rally`, `scurvy check for`.
    fn throws(&self, words: Words, at: usize, is_sentence: bool) -> Vec<Verb<'a>> {
        let after_any = |at: usize, phrases: &[&str]| {
            phrases
                .iter()
                .find_map(|phrase| after_verb(words, words.after_idle(at), phrase, is_sentence))
        };
        let has_no_second_article = |&end: &usize| {
            !POSSESSIVES.contains(&words.key(end - 1)) || words.after_idle(end) == end
        };
        let taken = after_any(at, &BEFORE_A_NAMED_THROW).filter(has_no_second_article);
        let start =
            after_any(at, &BEFORE_A_THROW).or(taken).map_or(at, |end| words.after_idle(end));
        let mut found = self.own_verbs(words, start, false);
        found.extend(self.synonyms(words, start, false));
        let as_a_throw = |verb: Verb<'a>| {
            // In `repair roll 5`, the last two words are its dice.
            let named = after_any(verb.end, &AFTER_A_THROW).filter(|&end| {
                words.key(end - 1) != "roll" || words.numeral(words.after_idle(end)).is_none()
            });
            if taken.is_some() && named.is_none() {
                return None;
            }
            let end = named.unwrap_or(verb.end);
            let end = end + usize::from(!is_sentence && ["for", "of"].contains(&words.key(end)));
            let is_a_rule =
                verb.set.command(&verb.signature.verb).is_some() && verb.signature.has_odds;
            let is_a_noun =
                named.is_some() && start == at || start > at && words.key(start - 1) == "for";
            let form = if is_a_noun { Form::Noun } else { Form::Attempt };
            (is_a_rule && (start > at || is_a_noun)).then_some(Verb { end, form, ..verb })
        };
        found.into_iter().filter_map(as_a_throw).collect()
    }

    fn own_verbs(&self, words: Words, at: usize, is_inflected: bool) -> Vec<Verb<'a>> {
        let said = self.all().filter_map(|(signature, set)| {
            let end = after_verb(words, at, &signature.verb, is_inflected)?;
            (!self.is_left_to_a_book(signature, words, end))
                .then(|| Verb::unsaid((signature, set), end))
        });
        said.unique_by(|verb| &verb.signature.verb).collect()
    }

    /// A book may have a `strike` or a `fix`. With no entry after it, that is the one meant.
    pub fn is_left_to_a_book(&self, signature: &Signature, words: Words, end: usize) -> bool {
        let is_an_entry = |word: &str| {
            let is_numbers = word.chars().all(|it| it.is_ascii_digit() || "#-–,".contains(it));
            is_numbers && !word.is_empty() || is_noun(word, "entry") || word == "before"
        };
        signature.is_a_correction
            && self.all().any(|(other, _)| other.verb == signature.verb && !other.is_a_correction)
            && !is_an_entry(words.key(end))
    }

    /// Only the sets that the campaign has chosen lend their synonyms.
    fn synonyms(&self, words: Words, at: usize, is_sentence: bool) -> Vec<Verb<'a>> {
        let sets = self.game.chosen_sets().into_iter().map(|set| (&set.jargon, Some(set)));
        let mut found = Vec::new();
        for (rank, (jargon, set)) in sets.chain([(&self.common.jargon, None)]).enumerate() {
            for synonym in jargon.verbs.iter().filter(|synonym| may_stand(synonym, is_sentence)) {
                let places =
                    sayings(synonym.said).filter_map(|said| around(words, at, said, is_sentence));
                let Some((end, tail)) = places.max() else { continue };
                if !self.has_its_word(synonym, words, end) {
                    continue;
                }
                let of_set =
                    set.and_then(|set| Some((&set.command(&synonym.verb)?.signature, set)));
                let common =
                    self.common.signatures.iter().find(|signature| signature.verb == synonym.verb);
                let meant =
                    of_set.or(common.map(|signature| (signature, self.host(&signature.verb))));
                let meant = meant.or_else(|| self.called(&synonym.verb));
                found.extend(meant.map(|meant| Verb {
                    synonym: Some(synonym),
                    tail,
                    rank,
                    ..Verb::unsaid(meant, end)
                }));
            }
        }
        found
    }

    /// Whether some synonym in play begins with a word, though it may need others too.
    pub fn begins_a_saying(&self, word: &str) -> bool {
        let jargons = self.game.chosen_sets().into_iter().map(|set| &set.jargon);
        let synonyms = jargons.chain([&self.common.jargon]).flat_map(|jargon| &jargon.verbs);
        let mut firsts =
            synonyms.flat_map(|it| sayings(it.said)).filter_map(|it| it.split(' ').next());
        firsts.any(|first| is_form_of(word, first))
    }

    /// Whether a line has any word that a synonym needs. `end` is the place after the synonym.
    fn has_its_word(&self, synonym: &VerbSynonym, words: Words, end: usize) -> bool {
        let has_one_of = |row| sayings(row).any(|word| words.iter().any(|token| token.key == word));
        synonym.only_with.is_none_or(has_one_of)
            || synonym.or_with_a_tally && self.names_a_tally(words.from(end))
    }

    fn names_a_tally(&self, words: Words) -> bool {
        let books = self.in_play.iter().filter(|set| set.is_book);
        let mut tallies = books
            .flat_map(|book| &book.field_sets)
            .flat_map(|set| set.fields().iter().filter(|field| set.is_a_tally(field)));
        tallies.any(|tally| {
            let name = tally.word();
            (0..words.len()).any(|at| {
                is_noun(words.key(at), &name) || after_verb(words, at, &name, false).is_some()
            })
        })
    }
}

impl<'a> Verb<'a> {
    /// A command that is meant though its verb was not said.
    pub fn unsaid((signature, set): (&'a Rc<Signature>, &'a Rc<RuleSet>), end: usize) -> Self {
        Self { signature, set, synonym: None, end, tail: 0, form: Form::Deed, rank: 0 }
    }

    /// Whether, with nothing after it, it may say how a throw came out.
    pub fn may_be_a_result(&self, word: &str) -> bool {
        match self.synonym {
            _ if self.form != Form::Deed => false,
            Some(synonym) => self.signature.is_an_outcome && synonym.voice == Voice::Sentence,
            None => self.signature.is_an_outcome || is_past(word),
        }
    }

    pub fn voice(&self) -> Voice {
        self.synonym.map_or(Voice::Any, |synonym| synonym.voice)
    }
}

fn may_stand(synonym: &VerbSynonym, is_sentence: bool) -> bool {
    match synonym.voice {
        Voice::Sentence | Voice::Passive | Voice::Retort => is_sentence,
        Voice::Command | Voice::Enquiry | Voice::ThrowsName => !is_sentence,
        Voice::Any | Voice::Question => true,
    }
}

/// The place after a saying, and how many words of it end the line.
fn around(words: Words, at: usize, saying: &str, is_inflected: bool) -> Option<(usize, usize)> {
    let Some((verb, tail)) = saying.split_once("… ") else {
        return Some((after_verb(words, at, saying, is_inflected)?, 0));
    };
    let end = match verb.trim_end() {
        "" => at,
        verb => after_verb(words, at, verb, is_inflected)?,
    };
    let length = tail.split(' ').count();
    let start = words.len().checked_sub(length).filter(|&start| start >= end)?;
    (words.after_phrase(start, tail) == Some(words.len())).then_some((end, length))
}

/// The place after a verb of one or more words, if it stands here with spaces or with hyphens.
pub fn after_verb(words: Words, at: usize, verb: &str, is_inflected: bool) -> Option<usize> {
    // In `Reed checks their casualties`, they are someone else's.
    let is_singular =
        || words.key(at).ends_with('s') && verb.split(' ').next() != Some(words.key(at));
    let is_said = |said: &str, word: &str| match word {
        POSSESSIVE => POSSESSIVES.contains(&said) && !(said == "their" && is_singular()),
        _ => said == word || is_inflected && is_form_of(said, word),
    };
    let mut wanted = verb.split([' ', '-']).peekable();
    let mut next = at;
    while let Some(&word) = wanted.peek() {
        if next > at && !is_idle(word) && word != POSSESSIVE {
            next = words.after_idle(next);
        }
        let token = words.get(next).filter(|token| token.is_word())?;
        for said in token.key.split('-') {
            wanted.next_if(|word| is_said(said, word))?;
        }
        next += 1;
    }
    Some(next)
}
