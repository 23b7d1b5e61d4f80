//! What one cell of a chart holds.

use std::rc::Rc;

use crate::dice::notation::{Roll, looks_like_dice};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Number, Word};

#[derive(Debug, Clone)]
pub struct Cell {
    /// What it is among words.
    pub word: Word,
    /// What it is otherwise.
    pub content: Content,
    pub place: Place,
    /// It is a dash where a throw looks for the score that it needs.
    pub is_out_of_reach: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    /// Empty, or a dash.
    Blank,
    Number(Number),
    /// `4+`.
    Score(Number),
    /// `×2`.
    Factor(Number),
    Dice(Rc<Roll>),
    Flag(bool),
    Word,
}

impl Cell {
    pub fn new(text: &str, place: Place) -> Self {
        let word = Word::new(text);
        Self { content: Content::of(&word), word, place, is_out_of_reach: false }
    }

    pub fn is_word(&self) -> bool {
        self.content == Content::Word
    }

    /// Among words, a blank is `none`.
    pub fn as_word(&self) -> Word {
        if self.content == Content::Blank { Word::none() } else { self.word.clone() }
    }
}

impl Content {
    fn of(word: &Word) -> Self {
        let text = word.text();
        let score = || Number::read(text.strip_suffix('+')?).map(Self::Score);
        let factor = || Number::read(text.strip_prefix(['×', 'x', 'X', '*'])?).map(Self::Factor);
        let dice = || {
            let roll = looks_like_dice(word.key()).then(|| text.parse().ok())??;
            Some(Self::Dice(Rc::new(roll)))
        };
        match word.key() {
            "" | "-" | "--" | "---" => Self::Blank,
            "yes" => Self::Flag(true),
            "no" => Self::Flag(false),
            _ => (Number::read(text).map(Self::Number).or_else(score).or_else(factor))
                .or_else(dice)
                .unwrap_or(Self::Word),
        }
    }

    pub fn number(&self) -> Option<Number> {
        match *self {
            Self::Number(number) | Self::Score(number) | Self::Factor(number) => Some(number),
            Self::Flag(flag) => Some(i64::from(flag).into()),
            Self::Blank | Self::Dice(_) | Self::Word => None,
        }
    }
}
