//! What a test has shown: after `if spot <> none`, `spot` is not none.
//!
//! This only ever excuses what would otherwise be a mistake, so it changes no formula's meaning.

use super::Checker;
use crate::base::text::{fold, places_of};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Relation, Word, Words, name_of};
use crate::rulebook::syntax::{Formula, Node};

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
            _ => {}
        }
    }

    /// The same for the `where` of a loop, in which a bare name is a field of the item.
    pub(super) fn assume_of(&mut self, item: &str, test: &Formula) {
        let known = self.scope.path.guards.len();
        self.assume(test, true);
        let guards = &mut self.scope.path.guards;
        let fields =
            guards[known..].iter().map(|(of, word)| (format!("{item}.{of}"), word.clone()));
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
        let guard = (self.spelling(value.place), word);
        self.scope.path.guards.push(guard);
    }

    fn spelling(&self, place: Place) -> String {
        fold(self.written(place).trim_matches(['(', ')'])).replace(' ', "")
    }

    fn ruled_out(&self, place: Place) -> Vec<Word> {
        let guards = &self.scope.path.guards;
        let spelling = if guards.is_empty() { String::new() } else { self.spelling(place) };
        guards.iter().filter(|(of, _)| *of == spelling).map(|(_, word)| word.clone()).collect()
    }

    /// `if(spot = none, hull, spot)` is not none either.
    fn ruled_out_of(&mut self, value: &Formula) -> Vec<Word> {
        let mut ruled_out = self.ruled_out(value.place);
        if let Node::Function(name, parts) = &value.node
            && let ("if", [test, yes, no]) = (&*name.key, &parts[..])
        {
            let mut is_never_none = |branch: &Formula, holds| {
                let is_a_word = self.word_in(branch).is_some_and(|word| !word.is_none());
                is_a_word
                    || self
                        .assuming(test, holds, |it| it.ruled_out_of(branch))
                        .iter()
                        .any(Word::is_none)
            };
            ruled_out
                .extend((is_never_none(yes, true) && is_never_none(no, false)).then(Word::none));
        }
        ruled_out
    }

    /// The words that a formula can still be.
    pub(super) fn guarded(&self, words: &Words, place: Place) -> Words {
        match &self.ruled_out(place)[..] {
            [] => words.clone(),
            ruled_out => words.without(|word| {
                ruled_out.iter().any(|out| out == word || out.key() == name_of(word.text()))
            }),
        }
    }

    /// A name or a field has a new value, of which only what is known of that value holds.
    pub(super) fn reassign(&mut self, target: &Formula, value: &Formula) {
        let (spelling, ruled_out) = (self.spelling(target.place), self.ruled_out_of(value));
        let name = spelling.rsplit('.').next().unwrap_or_default();
        let guards = &mut self.scope.path.guards;
        guards.retain(|(of, _)| places_of(name, of).next().is_none());
        guards.extend(ruled_out.into_iter().map(|word| (spelling.clone(), word)));
    }
}
