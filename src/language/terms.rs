//! The keywords of one command, and what each can be to it.

use std::collections::HashMap;

use super::english::{is_grammar, is_idle};
use super::lexer::Words;
use crate::base::text::{Text, keyword, plurals, singular};
use crate::engine::command::{Param, Takes, WordRole};
use crate::engine::jargon::{Jargon, sayings};

/// The most words that a keyword may run to.
const LONGEST: usize = 6;
/// What may bring in whoever acts.
const BEFORE_AN_ACTOR: [&str; 2] = ["with", "by"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sense {
    /// A flag, a modifier, or what a number counts.
    Noun,
    /// A flag with `un` before it.
    Opposite,
    /// What a number is measured in. It comes only after the number.
    Unit,
    Choice(Text),
    /// A rulebook's type, in the place of a tracked thing.
    StandIn(Text),
    /// The parameter's own name, before its value.
    Label,
    /// A preposition that the parameter declares.
    Marker,
    /// The name of the rows that follow.
    Group,
}

/// How a keyword was said.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelling {
    Own,
    /// The singular of a plural, or the plural of a singular.
    Inflected,
    Synonym,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Term {
    /// Its place in [`Terms::params`].
    pub param: usize,
    pub sense: Sense,
    pub spelling: Spelling,
}

pub struct Terms {
    pub params: Vec<Param>,
    by_key: HashMap<String, Vec<Term>>,
}

/// How a phrase is looked up: folded, with hyphens between its words.
fn key_of(phrase: &str) -> String {
    keyword(phrase).replace(",-", ",")
}

impl Terms {
    pub fn new(verb: &str, params: Vec<Param>, jargons: &[&Jargon]) -> Self {
        let mut terms = Self { params: Vec::new(), by_key: HashMap::new() };
        for (at, param) in params.iter().enumerate() {
            terms.add_own_words(at, param);
        }
        terms.params = params;
        jargons.iter().for_each(|jargon| terms.add_jargon(jargon, verb));
        terms
    }

    fn add_own_words(&mut self, at: usize, param: &Param) {
        let own = |sense| Term { param: at, sense, spelling: Spelling::Own };
        for marker in &param.markers {
            self.add(marker, own(Sense::Marker));
        }
        if let Some(group) = &param.group {
            self.add(group, own(Sense::Group));
        }
        match &param.takes {
            Takes::Number(_) | Takes::Flag | Takes::YesNo | Takes::Tally => {
                self.add_inflected(&param.noun, own(Sense::Noun));
            }
            Takes::Adjustment => {}
            _ if param.role == WordRole::Field => {
                self.add_inflected(&param.noun, own(Sense::Label))
            }
            Takes::Name(_) | Takes::Choice(_) if !param.is_marked() => {
                self.add(&param.label_word(), own(Sense::Label));
            }
            _ => {}
        }
        if param.takes == Takes::YesNo {
            self.add(
                &format!("un{}", param.noun),
                Term { spelling: Spelling::Synonym, ..own(Sense::Opposite) },
            );
        }
        if param.role == WordRole::Actor {
            BEFORE_AN_ACTOR.iter().for_each(|marker| self.add(marker, own(Sense::Marker)));
        }
        for word in param.choices() {
            let term = own(Sense::Choice(word.clone()));
            // The sign in a heading like `Winter %` is no word.
            if let Some(word) = word.strip_suffix('%').filter(|word| word.ends_with(' ')) {
                self.add(word.trim_end(), Term { spelling: Spelling::Inflected, ..term.clone() });
            }
            self.add_inflected(word, term);
        }
        for word in param.names().iter().flat_map(|names| &names.stand_ins) {
            self.add_inflected(word, own(Sense::StandIn(word.clone())));
        }
    }

    fn add_jargon(&mut self, jargon: &Jargon, verb: &str) {
        let of_the_verb = jargon.words_of_a_verb.iter().filter(|(own, ..)| *own == verb);
        let words = jargon.words.iter().map(|(said, meaning)| (*said, meaning.as_ref()));
        for (said, meaning) in words.chain(of_the_verb.map(|&(_, said, meaning)| (said, meaning))) {
            self.add_synonyms(said, self.own_terms(meaning));
        }
        for (said, noun) in &jargon.units {
            for term in self.own_terms(noun).into_iter().filter(|term| term.sense == Sense::Noun) {
                let unit = Term { sense: Sense::Unit, ..term };
                sayings(said).for_each(|saying| self.add_inflected(saying, unit.clone()));
            }
        }
        for (said, keyword) in &jargon.prepositions {
            // A command's own names have the prepositions that it declares, and no others.
            let is_a_party =
                |param: &Param| param.names().is_some() && param.role != WordRole::Field;
            let mut terms = self.own_terms(keyword);
            terms.retain(|term| !is_a_party(&self.params[term.param]));
            for term in terms {
                let marker = Term { sense: Sense::Marker, ..term };
                sayings(said).for_each(|saying| self.add(saying, marker.clone()));
            }
        }
    }

    /// A word that a verb's synonym brings with it may stand for a preposition too.
    pub fn add_word_of_a_synonym(&mut self, said: &str, meaning: &str) {
        self.add_synonyms(said, self.keyed(&key_of(meaning)).to_vec());
    }

    fn add_synonyms(&mut self, said: &str, meant: Vec<Term>) {
        for term in meant {
            let synonym = Term { spelling: Spelling::Synonym, ..term };
            sayings(said).for_each(|saying| self.add_inflected(saying, synonym.clone()));
        }
    }

    /// What a word is to the command by its own spelling, other than a preposition.
    pub fn own_terms(&self, word: &str) -> Vec<Term> {
        let is_own = |term: &&Term| term.spelling == Spelling::Own && term.sense != Sense::Marker;
        self.keyed(&key_of(word)).iter().filter(is_own).cloned().collect()
    }

    fn add(&mut self, phrase: &str, term: Term) {
        let terms = self.by_key.entry(key_of(phrase)).or_default();
        match terms
            .iter_mut()
            .find(|known| (known.param, &known.sense) == (term.param, &term.sense))
        {
            Some(known) => known.spelling = known.spelling.min(term.spelling),
            None => terms.push(term),
        }
    }

    fn add_inflected(&mut self, phrase: &str, term: Term) {
        let key = key_of(phrase);
        let inflected = Term { spelling: term.spelling.max(Spelling::Inflected), ..term.clone() };
        self.add(&key, term);
        // `in` is a choice of supply, but `ins` is not.
        if !is_grammar(&key) && key.ends_with(char::is_alphabetic) {
            for other in plurals(&key).chain([singular(&key)]).filter(|other| !is_grammar(other)) {
                self.add(&other, inflected.clone());
            }
        }
    }

    pub fn keyed(&self, key: &str) -> &[Term] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }

    /// The longest keyword that begins at a place, and how many tokens it takes.
    pub fn at(&self, words: Words, at: usize) -> Option<(&[Term], usize)> {
        let ahead = words.from(at).until(LONGEST);
        let (mut key, mut longest) = (String::new(), None);
        for (length, token) in (1..).zip(ahead.iter().take_while(|token| token.is_word())) {
            // `in the open` is `in-open`.
            if length > 1
                && is_idle(&token.key)
                && self.keyed(&format!("{key}-{}", token.key)).is_empty()
            {
                continue;
            }
            key = if length == 1 { token.key.clone() } else { format!("{key}-{}", token.key) };
            if let Some(terms) = self.by_key.get(&key) {
                longest = Some((terms.as_slice(), length));
            }
        }
        longest
    }

    /// The words that are worth offering or suggesting.
    pub fn own_words(&self) -> impl Iterator<Item = &str> {
        let is_usual = |term: &Term| {
            let param = &self.params[term.param];
            term.spelling == Spelling::Own
                && match term.sense {
                    Sense::Noun | Sense::Choice(_) | Sense::StandIn(_) => true,
                    Sense::Label => param.role == WordRole::Field,
                    Sense::Opposite | Sense::Marker | Sense::Unit | Sense::Group => false,
                }
        };
        let own = self.by_key.iter().filter(move |(_, terms)| terms.iter().any(is_usual));
        let marked = self.params.iter().filter(|param| param.is_marked());
        let mut words = Vec::from_iter(own.map(|(key, _)| key.as_str()));
        words.extend(marked.filter_map(|param| Some(param.markers.first()?.as_ref())));
        words.sort_unstable();
        words.into_iter()
    }
}
