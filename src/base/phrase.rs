//! Text in pieces, so that nobody has to search it to learn what it speaks of.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::calendar::Date;
use super::id::{Id, Readers};
use super::number::Decimal;
use super::text::{self, Text};

const GAUGE_WIDTH: u32 = 20;
/// Words come a few at a time, and to grow for each would be slow.
const ROOM_FOR_WORDS: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phrase(Vec<Piece>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Piece {
    Words(String),
    Thing(Mention),
    /// A bar, for the screen alone.
    #[serde(skip)]
    Gauge {
        part: u32,
        whole: u32,
    },
    /// How much of a thing is left. A page draws that; the terminal and paper have these words.
    #[serde(skip)]
    Meter {
        part: u32,
        whole: u32,
        words: String,
    },
    /// What to type next, for the screen alone.
    #[serde(skip)]
    Advice(String),
}

/// A tracked thing, under the name that it had at the time.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    pub id: Id,
    pub name: String,
    /// Who knew of it.
    #[serde(rename = "for", default, skip_serializing_if = "Readers::is_everyone")]
    pub readers: Readers,
}

/// What can stand for a `{}` in [`phrase!`].
pub trait Tell {
    fn tell(&self, phrase: &mut Phrase);
}

/// Like `format!`, but each `{}` keeps the pieces of its argument: a thing stays a thing.
/// What is named inside the braces becomes plain words.
macro_rules! phrase {
    ($format:literal $(, $told:expr)* $(,)?) => {{
        let phrase = $crate::base::phrase::Builder::default();
        phrase.write(format_args!($format $(, phrase.slot(&$told))*));
        phrase.finish()
    }};
}

/// A suggestion of what to type, which the journal leaves out.
macro_rules! advice {
    ($($format:tt)*) => {
        $crate::base::phrase::Phrase::from($crate::base::phrase::Piece::Advice(format!($($format)*)))
    };
}
pub(crate) use {advice, phrase};

impl Phrase {
    pub fn thing(id: Id, name: &str) -> Self {
        match id {
            Id::NONE => name.into(),
            id => {
                Piece::Thing(Mention { id, name: name.into(), readers: Readers::EVERYONE }).into()
            }
        }
    }

    /// "23/30  ███████████████░░░░░".
    pub fn gauge(part: u32, whole: u32) -> Self {
        phrase!("{part}/{whole}{}", Self::from(Piece::Gauge { part, whole }))
    }

    /// Words that are the same everywhere, with a gauge for a page to draw beside them.
    pub fn metered(words: &str, part: u32, whole: u32) -> Self {
        phrase!("{words}{}", Piece::Meter { part, whole, words: String::new() })
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// Those of the items that say something, with `between` between them.
    pub fn join<T: Tell>(items: impl IntoIterator<Item = T>, between: &str) -> Self {
        Self::joined(items, between, between)
    }

    /// "a, b or c", where `last` is "or".
    pub fn list<T: Tell>(items: impl IntoIterator<Item = T>, last: &str) -> Self {
        Self::joined(items, ", ", &format!(" {last} "))
    }

    fn joined<T: Tell>(items: impl IntoIterator<Item = T>, between: &str, last: &str) -> Self {
        let items = items.into_iter().map(|item| Self::of(&item)).filter(|item| !item.is_empty());
        let mut items = items.peekable();
        let mut whole = items.next().unwrap_or_default();
        while let Some(item) = items.next() {
            whole.add_words(if items.peek().is_none() { last } else { between });
            item.tell(&mut whole);
        }
        whole
    }

    pub fn of(told: &(impl Tell + ?Sized)) -> Self {
        let mut phrase = Self::default();
        told.tell(&mut phrase);
        phrase
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_words(&mut self, more: &str) {
        match self.0.last_mut() {
            Some(Piece::Words(words)) => words.push_str(more),
            _ if more.is_empty() => {}
            _ => self.0.push(Piece::Words(String::with_capacity(ROOM_FOR_WORDS) + more)),
        }
    }

    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.0.iter().filter_map(|piece| if let Piece::Thing(it) = piece { Some(it) } else { None })
    }

    pub fn mentions_mut(&mut self) -> impl Iterator<Item = &mut Mention> {
        let pieces = self.0.iter_mut();
        pieces.filter_map(|piece| if let Piece::Thing(it) = piece { Some(it) } else { None })
    }

    /// With each piece exchanged for whatever `change` gives.
    pub fn map(&self, mut change: impl FnMut(&Piece) -> Option<Piece>) -> Self {
        let mut changed = Self::default();
        self.0.iter().filter_map(&mut change).for_each(|piece| piece.tell(&mut changed));
        changed
    }

    /// With a capital at its start.
    pub fn capital(mut self) -> Self {
        if let Some(Piece::Words(words) | Piece::Thing(Mention { name: words, .. })) =
            self.0.first_mut()
        {
            *words = text::capital(words);
        }
        self
    }

    /// All in capitals, to lead an answer.
    pub fn loud(mut self) -> Self {
        for piece in &mut self.0 {
            if let Piece::Words(words) | Piece::Thing(Mention { name: words, .. }) = piece {
                *words = words.to_uppercase();
            }
        }
        self
    }

    /// With a full stop, unless it ends in a bar.
    pub fn with_stop(mut self) -> Self {
        if !matches!(self.0.last(), Some(Piece::Gauge { .. })) {
            self.add_words(".");
        }
        self
    }

    /// Less what is for the screen alone.
    pub fn for_paper(&self) -> Self {
        self.map(|piece| match piece {
            Piece::Meter { words, .. } => Some(Piece::Words(words.clone())),
            _ if piece.is_for_the_screen() => None,
            _ => Some(piece.clone()),
        })
    }

    /// The same in place for a whole line, which needs a full stop if it has lost its end.
    pub fn make_recorded(&mut self) {
        let needs_a_stop = self.0.last().is_some_and(Piece::is_for_the_screen);
        if self.0.iter().any(|piece| !matches!(piece, Piece::Words(_) | Piece::Thing(_))) {
            *self = self.for_paper();
        }
        if needs_a_stop {
            self.add_words(".");
        }
    }

    /// Adds it to the end of a text. This is several times quicker than formatting it.
    pub fn write_to(&self, text: &mut String) {
        self.0.iter().for_each(|piece| text.push_str(&piece.words()));
    }
}

impl Piece {
    fn is_for_the_screen(&self) -> bool {
        matches!(self, Self::Gauge { .. } | Self::Advice(_))
    }

    fn words(&self) -> Cow<'_, str> {
        match self {
            Self::Words(words) | Self::Advice(words) | Self::Meter { words, .. } => words.into(),
            Self::Thing(thing) => (&thing.name).into(),
            Self::Gauge { part, whole } => {
                format!("  {}", text::gauge(*part, *whole, GAUGE_WIDTH)).into()
            }
        }
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| f.write_str(&piece.words()))
    }
}

impl From<Piece> for Phrase {
    fn from(piece: Piece) -> Self {
        Self::of(&piece)
    }
}

impl From<&str> for Phrase {
    fn from(words: &str) -> Self {
        Self::of(words)
    }
}

impl From<&String> for Phrase {
    fn from(words: &String) -> Self {
        Self::of(words)
    }
}

impl From<Text> for Phrase {
    fn from(words: Text) -> Self {
        Self::of(&words)
    }
}

impl From<String> for Phrase {
    fn from(words: String) -> Self {
        Self(Vec::from_iter((!words.is_empty()).then_some(Piece::Words(words))))
    }
}

impl Tell for Piece {
    fn tell(&self, phrase: &mut Phrase) {
        match self {
            Self::Words(words) => phrase.add_words(words),
            other => phrase.0.push(other.clone()),
        }
    }
}

impl Tell for Phrase {
    fn tell(&self, phrase: &mut Phrase) {
        self.0.iter().for_each(|piece| piece.tell(phrase));
    }
}

impl<T: Tell + ?Sized> Tell for &T {
    fn tell(&self, phrase: &mut Phrase) {
        (**self).tell(phrase);
    }
}

impl<T: Tell + ?Sized> Tell for &mut T {
    fn tell(&self, phrase: &mut Phrase) {
        (**self).tell(phrase);
    }
}

/// `None` says nothing.
impl<T: Tell> Tell for Option<T> {
    fn tell(&self, phrase: &mut Phrase) {
        self.iter().for_each(|told| told.tell(phrase));
    }
}

/// Has a type told as it is displayed. A `Name` is left out on purpose: tell the thing itself.
macro_rules! told_as_words {
    ($($type:ty),*) => {$(
        impl $crate::base::phrase::Tell for $type {
            fn tell(&self, phrase: &mut $crate::base::phrase::Phrase) {
                // Writing to memory cannot fail.
                let _ = std::fmt::write(phrase, format_args!("{self}"));
            }
        }
    )*};
}
pub(crate) use told_as_words;

told_as_words!(str, String, Text, u8, u16, u32, u64, usize, i32, i64, Decimal, Date);
told_as_words!(std::num::NonZeroU8, std::num::NonZeroU16, std::num::NonZeroU32);

/// Gathers the pieces of a [`phrase!`] in the order that its format string has them.
#[derive(Default)]
pub struct Builder(RefCell<Phrase>);

impl Builder {
    pub fn slot<'a>(&'a self, told: &'a (impl Tell + ?Sized)) -> impl fmt::Display + 'a {
        fmt::from_fn(move |_| {
            told.tell(&mut self.0.borrow_mut());
            Ok(())
        })
    }

    pub fn write(mut self: &Self, text: fmt::Arguments) {
        // Writing to memory cannot fail.
        let _ = fmt::write(&mut self, text);
    }

    pub fn finish(self) -> Phrase {
        self.0.into_inner()
    }
}

impl fmt::Write for Phrase {
    fn write_str(&mut self, words: &str) -> fmt::Result {
        self.add_words(words);
        Ok(())
    }
}

impl fmt::Write for &Builder {
    fn write_str(&mut self, words: &str) -> fmt::Result {
        self.0.borrow_mut().write_str(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_keeps_its_things_and_drops_the_screens_pieces_on_paper() {
        let (wall, guns) = (Phrase::thing(Id::NONE.next(), "curtain"), 2);
        let mut line = phrase!("{guns} guns: {} {}", wall.loud(), Phrase::gauge(30, 30));
        assert_eq!(line.to_string(), "2 guns: CURTAIN 30/30  ████████████████████");
        line.make_recorded();
        assert_eq!(line.to_string(), "2 guns: CURTAIN 30/30.");
        assert_eq!(Vec::from_iter(line.mentions().map(|thing| thing.id)), [Id::NONE.next()]);
    }
}
