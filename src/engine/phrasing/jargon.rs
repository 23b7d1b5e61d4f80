//! The words that a game's players use, and the words of a command that they may stand for.

use crate::base::speech::is_small;
use crate::base::text::{Text, is_noun, keyword};
use crate::engine::command::{Form, Takes};
use crate::engine::{Game, RuleSet};
use crate::model::{Field, Input};

/// What players say, each with what it means. It is tried only on a line that is not understood
/// without it, so adding to it never changes what a line did.
#[derive(Debug, Clone, Default)]
pub struct Jargon(Vec<(&'static str, Text)>);

impl Jargon {
    /// Each row has some sayings, with hyphens in those of several words, and their meaning.
    pub fn extend(&mut self, rows: &[(&'static str, &'static str)]) {
        self.0.extend(rows.iter().map(|&(sayings, meaning)| (sayings, meaning.into())));
    }

    pub fn add(&mut self, said: &'static str, meaning: &str) {
        self.0.push((said, meaning.to_owned().into()));
    }

    /// The rows are split only now, since most lines never need them.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let rows = self.0.iter();
        rows.flat_map(|(sayings, meaning)| sayings.split(' ').map(move |said| (said, &**meaning)))
    }
}

/// Phrases that may be left out in any game.
const IDLE: &str = "this-turn this-move this-month for-good at-once straight-away as-well \
    once-more both-sides instead";

/// What goes with one of a command's own words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    Number,
    /// The next word: `side French`, `under curtain`.
    Value,
}

/// The words that one command, or one kind's fields, can be given.
pub struct Terms<'a> {
    own: Vec<(String, Needs)>,
    /// The set whose command it is.
    set: Option<&'a str>,
    game: &'a Game<'a>,
}

impl<'a> Terms<'a> {
    pub fn new(game: &'a Game<'a>) -> Self {
        Self { own: Vec::new(), set: None, game }
    }

    pub fn with_words(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.own.extend(words.into_iter().map(|word| (keyword(word.as_ref()), Needs::Nothing)));
        self
    }

    pub fn with_form(mut self, form: &Form) -> Self {
        let has_it = |set: &&RuleSet| set.commands.iter().any(|it| std::ptr::eq(&*it.form, form));
        self.set = self.game.sets().find(has_it).map(|set| set.name.as_ref());
        for param in &form.params {
            match (&param.after, &param.takes) {
                (Some(mark), takes) => {
                    self.own.push((mark.to_string(), Needs::Value));
                    if let Takes::Choice(words) = takes {
                        self = self.with_words(words);
                    }
                }
                (None, Takes::Number { .. }) => {
                    self.own.push((keyword(&param.noun), Needs::Number))
                }
                (None, _) => self = self.with_words(param.keywords()),
            }
        }
        self
    }

    pub fn with_fields(mut self, fields: &[Field]) -> Self {
        self.own.extend(fields.iter().map(|field| match field.input {
            Input::Number { .. } => (keyword(&field.word()), Needs::Number),
            Input::Flag => (field.word(), Needs::Nothing),
            _ => (keyword(&field.word()), Needs::Value),
        }));
        self.with_words(fields.iter().flat_map(Field::choices))
    }

    /// The term that a folded word is, singular or plural.
    pub fn term(&self, word: &str) -> Option<(&str, Needs)> {
        let exact = self.own.iter().find(|(term, _)| term == word);
        let counted = || self.own.iter().find(|(term, _)| is_noun(word, term) && !is_small(word));
        exact.or_else(counted).map(|(term, needs)| (term.as_str(), *needs))
    }

    /// What a folded word may mean here, in the first set that has a use for it. A word that
    /// means nothing may be left out, but only in a set that is in play.
    pub fn meanings(&self, word: &str) -> Vec<(&'a str, Needs)> {
        if IDLE.split(' ').any(|idle| idle == word) {
            return vec![("", Needs::Nothing)];
        }
        let fitting = |(said, meaning): (&str, &'a str)| {
            let is_said = said == word || (is_noun(word, said) && !is_small(word));
            match meaning.split_once(' ') {
                _ if !is_said => None,
                _ if meaning.is_empty() => Some(("", Needs::Nothing)),
                Some((first, _)) => self.term(first).map(|_| (meaning, Needs::Nothing)),
                None => self.term(meaning).map(|(_, needs)| (meaning, needs)),
            }
        };
        let mut of_sets = self.game.sets().map(|set| {
            let is_in_play = self.game.is_active(&set.name) || self.set == Some(&set.name);
            let synonyms = set.synonyms.iter().map(|(said, meaning)| (&**said, &**meaning));
            let all = synonyms.chain(set.jargon.iter());
            Vec::from_iter(all.filter(|it| is_in_play || !it.1.is_empty()).filter_map(fitting))
        });
        of_sets.find(|meanings| !meanings.is_empty()).unwrap_or_default()
    }

    /// The other terms that a word is the singular or plural of: `guns` may be the target `gun`.
    pub fn kindred(&self, word: &str) -> impl Iterator<Item = &str> {
        self.all().filter(move |term| *term != word && is_noun(word, term))
    }

    /// Whether a word means nothing here, and may be left out.
    pub fn is_idle(&self, word: &str) -> bool {
        self.term(word).is_none() && matches!(self.meanings(word)[..], [("", _)])
    }

    pub fn knows(&self, word: &str) -> bool {
        is_small(word) || self.term(word).is_some() || !self.meanings(word).is_empty()
    }

    /// Whether a word means something here or to another kind, and so is no name: `in reserve`.
    pub fn is_of_the_game(&self, word: &str) -> bool {
        let kinds = self.game.kinds_in_play().into_iter();
        self.knows(word)
            || kinds.flat_map(|kind| self.game.fields(kind)).any(|it| it.word() == word)
    }

    /// Whether a word says what a number counts or measures.
    pub fn needs_a_number(&self, word: &str) -> bool {
        self.needs(word, Needs::Number)
    }

    /// Whether the word after this one is its value.
    pub fn needs_a_value(&self, word: &str) -> bool {
        self.needs(word, Needs::Value)
    }

    fn needs(&self, word: &str, wanted: Needs) -> bool {
        self.term(word).into_iter().chain(self.meanings(word)).any(|(_, needs)| needs == wanted)
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.own.iter().map(|(term, _)| term.as_str())
    }
}
