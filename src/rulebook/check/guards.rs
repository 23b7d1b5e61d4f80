//! What a test has shown: after `if spot <> none`, `spot` is not none.
//!
//! This only ever excuses what would otherwise be a mistake, so it changes no formula's meaning.

use super::Checker;
use crate::base::text::{fold, places_of};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Relation, Word, Words, name_of};
use crate::rulebook::syntax::{Formula, Node};

/// What is known of a value.
#[derive(Clone, PartialEq)]
pub enum Guard {
    Not(Word),
    Among(Vec<Word>),
}

impl Guard {
    fn allows(&self, word: &Word) -> bool {
        let is_it = |other: &Word| other == word || other.key() == name_of(word.text());
        match self {
            Self::Not(other) => !is_it(other),
            Self::Among(words) => words.iter().any(is_it),
        }
    }
}

impl Checker<'_> {
    /// Takes it from here on that a test has come out one way.
    pub(super) fn assume(&mut self, test: &Formula, holds: bool) {
        match (&test.node, holds) {
            (Node::Not(test), _) => self.assume(test, !holds),
            (Node::And(tests), true) | (Node::Or(tests), false) => {
                tests.iter().for_each(|test| self.assume(test, holds));
            }
            (Node::Compare(Relation::Unequal, sides), true)
            | (Node::Compare(Relation::Equal, sides), false) => {
                self.rule_out(&sides[0], &sides[1]);
                self.rule_out(&sides[1], &sides[0]);
            }
            (Node::In(value, words), false) => {
                words.iter().for_each(|word| self.rule_out(value, word))
            }
            (Node::Compare(Relation::Equal, sides), true)
            | (Node::Compare(Relation::Unequal, sides), false) => {
                self.narrow(&sides[0], &sides[1..]);
                self.narrow(&sides[1], &sides[..1]);
            }
            (Node::In(value, words), true) => self.narrow(value, words),
            _ => {}
        }
    }

    /// The same for the `where` of a loop, in which a bare name is a field of the item.
    pub(super) fn assume_of(&mut self, item: &str, test: &Formula) {
        let known = self.scope.path.guards.len();
        self.assume(test, true);
        let guards = &mut self.scope.path.guards;
        let fields =
            guards[known..].iter().map(|(of, guard)| (format!("{item}.{of}"), guard.clone()));
        guards.extend(Vec::from_iter(fields));
    }

    /// The same, for only one part of a formula.
    pub(super) fn assuming<T>(
        &mut self,
        test: &Formula,
        holds: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let known = self.scope.path.guards.len();
        self.assume(test, holds);
        let checked = check(self);
        self.scope.path.guards.truncate(known);
        checked
    }

    fn word_in(&self, formula: &Formula) -> Option<Word> {
        match &formula.node {
            Node::Quoted(word) => Some(word.clone()),
            Node::Name(name) if name == "none" || !self.is_value(name) => Some(Word::new(name)),
            _ => None,
        }
    }

    fn rule_out(&mut self, value: &Formula, word: &Formula) {
        let Some(word) = self.word_in(word) else { return };
        let guard = (self.spelling(value.place), Guard::Not(word));
        self.scope.path.guards.push(guard);
    }

    fn narrow(&mut self, value: &Formula, words: &[Formula]) {
        // Dice and cards that are spelt alike come out differently each time.
        let is_steady = matches!(value.node, Node::Name(_) | Node::Field(..));
        let words: Option<Vec<Word>> = words.iter().map(|word| self.word_in(word)).collect();
        if let Some(words) = words.filter(|_| is_steady && self.word_in(value).is_none()) {
            let guard = (self.spelling(value.place), Guard::Among(words));
            self.scope.path.guards.push(guard);
        }
    }

    fn spelling(&self, place: Place) -> String {
        fold(self.written(place).trim_matches(['(', ')'])).replace(' ', "")
    }

    fn known_of(&self, place: Place) -> Vec<Guard> {
        let guards = &self.scope.path.guards;
        let spelling = if guards.is_empty() { String::new() } else { self.spelling(place) };
        guards.iter().filter(|(of, _)| *of == spelling).map(|(_, guard)| guard.clone()).collect()
    }

    /// `if(spot = none, hull, spot)` is not none either.
    fn known_of_result(&mut self, value: &Formula) -> Vec<Guard> {
        let mut known = self.known_of(value.place);
        if let Node::Function(name, parts) = &value.node
            && let ("if", [test, yes, no]) = (&*name.key, &parts[..])
        {
            let mut is_never_none = |branch: &Formula, holds| {
                let is_a_word = self.word_in(branch).is_some_and(|word| !word.is_none());
                is_a_word
                    || self
                        .assuming(test, holds, |it| it.known_of_result(branch))
                        .iter()
                        .any(|guard| !guard.allows(&Word::none()))
            };
            let is_never_none = is_never_none(yes, true) && is_never_none(no, false);
            known.extend(is_never_none.then(|| Guard::Not(Word::none())));
        }
        known
    }

    /// The words that a formula can still be.
    pub(super) fn guarded(&self, words: &Words, place: Place) -> Words {
        match &self.known_of(place)[..] {
            [] => words.clone(),
            known => words.without(|word| known.iter().any(|guard| !guard.allows(word))),
        }
    }

    /// A name or a field has a new value, of which only what is known of that value holds.
    pub(super) fn reassign(&mut self, target: &Formula, value: &Formula) {
        let (spelling, known) = (self.spelling(target.place), self.known_of_result(value));
        let name = spelling.rsplit('.').next().unwrap_or_default();
        let guards = &mut self.scope.path.guards;
        guards.retain(|(of, _)| places_of(name, of).next().is_none());
        guards.extend(known.into_iter().map(|guard| (spelling.clone(), guard)));
    }
}
