//! What the check knows of a value before any rule runs.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::keywords::{self, Keyword};
use super::{ChartId, KindId, Number, Word};

#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Whole,
    /// A number that may have a fraction.
    Measure,
    Flag,
    Word(Words),
    Thing(KindId),
    /// What is drawn from a deck that has both things and words.
    Card(KindId, Words),
    /// `none`, which will do for a thing, a word or a score.
    None,
    List(Rc<Type>),
    /// A `several` input, which loses its things as they go out.
    Several(KindId),
    /// A number for each row of a chart.
    PerRow(ChartId, Rc<Type>),
    /// Bare dice, with their words if they have words for faces.
    Throw(Handful, Option<Words>),
    /// What `do` gave, whose parts have slots of their own.
    Result,
    /// One sort of value on one path and another on another. It can only be shown.
    Mixed,
    /// What comes of a mistake, of which nothing more need be said.
    Unknown,
}

/// How many dice there are, which decides whether they may be taken for their total unasked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Handful {
    One,
    Few,
    Many,
    Varying,
}

/// The words that a value can be.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Words {
    known: Rc<IndexSet<Word, FxBuildHasher>>,
    /// They are rows of this chart, whose columns can be read from them.
    pub rows_of: Option<ChartId>,
    /// It may be any other word too, as a name is.
    pub is_open: bool,
    /// It is whatever the referee has written.
    pub is_text: bool,
    /// It lists any number of them.
    pub is_list: bool,
    /// Those that it lists are rows of this chart.
    pub lists_rows_of: Option<ChartId>,
}

impl Type {
    pub fn number(is_whole: bool) -> Self {
        if is_whole { Self::Whole } else { Self::Measure }
    }

    pub fn of_number(number: Number) -> Self {
        Self::number(number.whole().is_some() || number.is_endless())
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Whole | Self::Measure | Self::Flag | Self::Throw(_, None))
    }

    /// What a value is that may be either.
    pub fn or(&self, other: &Self) -> Self {
        use Type::{Measure, Mixed, None, Thing, Throw, Unknown, Whole};
        match (self, other) {
            _ if self == other => self.clone(),
            (Unknown, _) | (_, Unknown) => Unknown,
            (Throw(one, words), Throw(two, same)) if words == same => {
                Throw(*one.max(two), words.clone())
            }
            (Throw(one, Some(words)), Throw(two, Some(more))) if *one.max(two) > Handful::One => {
                Throw(*one.max(two), Some(words.and(more)))
            }
            (Throw(Handful::One, Some(words)), other)
            | (other, Throw(Handful::One, Some(words))) => Self::Word(words.clone()).or(other),
            (Self::Word(one), Self::Word(two)) => Self::Word(one.and(two)),
            (Self::Word(words), None) | (None, Self::Word(words)) => Self::Word(Words {
                rows_of: words.rows_of,
                ..words.and(&Words::only(Word::none()))
            }),
            (Thing(kind), None) | (None, Thing(kind)) => Thing(*kind),
            (card @ Self::Card(..), None) | (None, card @ Self::Card(..)) => card.clone(),
            (Measure, other) | (other, Measure) if other.is_number() || *other == None => Measure,
            (None, other) | (other, None) if other.is_number() => Whole,
            _ if self.is_number() && other.is_number() => Whole,
            _ => match self.item().zip(other.item()).map(|(one, two)| one.or(&two)) {
                Some(item) if item != Mixed => Self::List(item.into()),
                _ => Mixed,
            },
        }
    }

    /// Of things, numbers or keywords.
    pub fn is_a_list(&self) -> bool {
        self.item().is_some() || matches!(self, Self::Word(words) if words.is_list)
    }

    /// What it is a list of.
    pub fn item(&self) -> Option<Self> {
        match self {
            Self::List(item) | Self::PerRow(_, item) => Some((**item).clone()),
            Self::Several(kind) => Some(Self::Thing(*kind)),
            _ => None,
        }
    }
}

impl Words {
    pub fn only(word: Word) -> Self {
        [word].into_iter().collect()
    }

    pub fn any() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    pub fn text() -> Self {
        Self { is_text: true, ..Self::any() }
    }

    /// Every keyword that they list.
    pub fn keywords(&self) -> impl Iterator<Item = Keyword> {
        self.iter().flat_map(keywords::in_list)
    }

    pub fn without(&self, is_left_out: impl Fn(&Word) -> bool) -> Self {
        let known = self.iter().filter(|word| !is_left_out(word)).cloned().collect();
        Self { known: Rc::new(known), ..self.clone() }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Word> + Clone {
        self.known.iter()
    }

    /// As it is spelt here.
    pub fn get(&self, word: &Word) -> Option<&Word> {
        self.known.get(word)
    }

    pub fn can_be(&self, word: &Word) -> bool {
        self.is_open || self.known.contains(word)
    }

    /// These, and each word that one of them lists: `drilled, storm`.
    pub fn with_parts(&self) -> Self {
        let parts = self.iter().filter(|word| word.key().contains(',')).flat_map(Word::parts);
        Self { is_open: self.is_open, ..self.iter().cloned().chain(parts).collect() }
    }

    pub fn and(&self, other: &Self) -> Self {
        let holds = |all: &Self, some: &Self| some.iter().all(|word| all.known.contains(word));
        // One row of a chart, named outright, is still a row of it.
        let rows_of = match (self.rows_of, other.rows_of) {
            (Some(chart), _) if holds(self, other) => Some(chart),
            (_, Some(chart)) if holds(other, self) => Some(chart),
            (one, two) => one.filter(|_| one == two),
        };
        let known = Rc::new(self.iter().chain(other.iter()).cloned().collect());
        let (is_open, is_list) = (self.is_open || other.is_open, self.is_list || other.is_list);
        let lists_rows_of = self.lists_rows_of.filter(|_| holds(self, other));
        let is_text = self.is_text && other.is_text;
        Self { known, rows_of, is_open, is_list, is_text, lists_rows_of }
    }

    /// What they are as numbers, if they all read as numbers.
    pub fn as_numbers(&self) -> Option<Type> {
        let mut types = self.iter().map(|word| Number::read(word.text()).map(Type::of_number));
        let first = types.next()?.filter(|_| !self.is_open)?;
        types.try_fold(first, |all, one| Some(all.or(&one?)))
    }
}

impl FromIterator<Word> for Words {
    fn from_iter<I: IntoIterator<Item = Word>>(words: I) -> Self {
        Self { known: Rc::new(words.into_iter().collect()), ..Self::default() }
    }
}
