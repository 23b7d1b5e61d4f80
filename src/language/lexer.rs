//! Splitting a line into words and punctuation. An apostrophe is a letter, and only double quotes
//! group. Nothing is refused here, since free text need not be well formed.

use std::ops::Deref;

use super::english::is_idle;
use crate::base::number::{is_number, spelt_number};
use crate::base::text::keyword;
use crate::dice::notation::looks_like_dice;

const QUOTES: [char; 4] = ['"', '“', '”', '„'];
const DASHES: [char; 4] = ['-', '–', '—', '−'];
const INCH_MARKS: [char; 3] = ['"', '”', '″'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Word,
    /// A word that is joined to its value by `=`, as in `guns=2`.
    Label,
    /// A name or a value, and never a word of the language.
    Quoted,
    /// A word that begins with a quotation mark which nothing closes.
    Unclosed,
    Comma,
    Semicolon,
    Colon,
    /// `.` or `!`, at the end of the line or before its dice.
    Stop,
    Question,
    /// The `=` that comes before dice.
    Equals,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub shape: Shape,
    /// Without its quotes.
    pub text: String,
    /// As a word of the language. It is empty unless it is a word or a label.
    pub key: String,
    /// Where it begins and ends in the line, in bytes.
    pub start: usize,
    pub end: usize,
}

impl Token {
    fn new(shape: Shape, text: &str, start: usize, end: usize) -> Self {
        let is_a_word = matches!(shape, Shape::Word | Shape::Label);
        let key = if is_a_word { keyword(text) } else { String::new() };
        Self { shape, text: text.into(), key, start, end }
    }

    pub fn is_word(&self) -> bool {
        self.shape == Shape::Word
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn begins_with_a_dash(&self) -> bool {
        self.is_word() && self.text.starts_with(DASHES)
    }

    pub fn is_a_dash(&self) -> bool {
        self.is_word() && self.text.trim_start_matches(DASHES).is_empty()
    }

    /// A comma or `and`.
    pub fn is_separator(&self) -> bool {
        self.shape == Shape::Comma || self.key == "and"
    }
}

pub fn tokens(line: &str) -> Vec<Token> {
    let (mut tokens, mut at) = (Vec::<Token>::new(), 0);
    loop {
        let rest = line[at..].trim_start();
        let start = line.len() - rest.len();
        let Some(first) = rest.chars().next() else { return tokens };
        let label = tokens.last_mut().filter(|last| last.end == start && last.is_word());
        at = match (first, label) {
            ('=', Some(label)) if !is_number(&label.text) => {
                label.shape = Shape::Label;
                start + 1
            }
            ('=', _) => {
                tokens.push(Token::new(Shape::Equals, "=", start, start + 1));
                start + 1
            }
            _ if QUOTES.contains(&first) => push_quoted(&mut tokens, line, start, first),
            _ => push_word(&mut tokens, line, start),
        };
    }
}

/// Gives where it ends.
fn push_quoted(tokens: &mut Vec<Token>, line: &str, start: usize, quote: char) -> usize {
    let token = match line[start + quote.len_utf8()..].split_once(QUOTES) {
        Some((text, after)) => Token::new(Shape::Quoted, text, start, line.len() - after.len()),
        None => Token::new(
            Shape::Unclosed,
            &line[start..start + quote.len_utf8()],
            start,
            start + quote.len_utf8(),
        ),
    };
    tokens.push_mut(token).end
}

/// Adds a word with the punctuation that ends it, and gives where that ends.
fn push_word(tokens: &mut Vec<Token>, line: &str, start: usize) -> usize {
    let end = start + word_length(&line[start..]);
    let (whole, after) = (&line[start..end], line[end..].trim_start());
    let is_last = after.is_empty() || after.starts_with('=');
    // `..` is a folder, and a `?` alone is `help`.
    let is_all_marks = whole.chars().all(|letter| ".?".contains(letter));
    let stands_alone = tokens.last().is_none_or(|last| last.end < start);
    let word = if is_all_marks && stands_alone && (tokens.is_empty() || whole.starts_with('.')) {
        whole
    } else if !is_last {
        whole.trim_end_matches([',', ';', ':'])
    } else if looks_like_dice(whole) {
        whole.trim_end_matches([',', ';', ':', '.', '?'])
    } else {
        whole.trim_end_matches([',', ';', ':', '.', '?', '!'])
    };
    if !word.is_empty() {
        tokens.push(Token::new(Shape::Word, word, start, start + word.len()));
    }
    for at in start + word.len()..end {
        let shape = match &line[at..=at] {
            "," => Shape::Comma,
            ";" => Shape::Semicolon,
            ":" => Shape::Colon,
            "?" => Shape::Question,
            _ => Shape::Stop,
        };
        tokens.push(Token::new(shape, &line[at..=at], at, at + 1));
    }
    end
}

/// A word ends at a space or `=`, or with a comma that is not inside a number.
fn word_length(text: &str) -> usize {
    let is_digit = |letter: char| letter.is_ascii_digit();
    for (at, letter) in text.char_indices() {
        if letter.is_whitespace() || letter == '=' {
            return at;
        }
        if letter == ','
            && !(text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
        {
            return at + 1;
        }
    }
    text.len()
}

/// Some of a line's tokens, with the text that they were cut from.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub line: &'a str,
    pub tokens: &'a [Token],
}

impl Deref for Words<'_> {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        self.tokens
    }
}

/// A number as it was typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Numeral {
    pub text: String,
    /// What was joined to it, like the `pdr` of `24pdr`. An inch mark is "inch".
    pub unit: Option<String>,
    /// How many tokens it takes: two for `+ 1`.
    pub length: usize,
}

impl Numeral {
    pub fn is_signed(&self) -> bool {
        self.text.starts_with(['+', '-'])
    }
}

impl<'a> Words<'a> {
    pub fn from(self, at: usize) -> Self {
        Self { tokens: &self.tokens[at.min(self.len())..], ..self }
    }

    pub fn until(self, at: usize) -> Self {
        Self { tokens: &self.tokens[..at.min(self.len())], ..self }
    }

    /// Empty past the end, and for anything but a word.
    pub fn key(self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &token.key)
    }

    pub fn shape(self, at: usize) -> Option<Shape> {
        self.get(at).map(|token| token.shape)
    }

    /// So many tokens just as they were typed.
    pub fn typed(self, at: usize, length: usize) -> &'a str {
        match (self.tokens.get(at), self.tokens.get(at + length.max(1) - 1)) {
            (Some(first), Some(last)) => &self.line[first.start..last.end],
            _ => "",
        }
    }

    /// The first place from here that has no idle word.
    pub fn after_idle(self, at: usize) -> usize {
        (at..).find(|&at| !is_idle(self.key(at))).unwrap_or(at)
    }

    /// Where a phrase ends, if it comes next. Idle words may stand within it.
    pub fn after_phrase(self, at: usize, phrase: &str) -> Option<usize> {
        phrase.split(' ').try_fold(at, |at, word| {
            let at = if is_idle(word) { at } else { self.after_idle(at) };
            (self.key(at) == word).then_some(at + 1)
        })
    }

    /// The same for the first of some phrases that does.
    pub fn after_any(self, at: usize, phrases: &[&str]) -> Option<usize> {
        phrases.iter().find_map(|phrase| self.after_phrase(at, phrase))
    }

    pub fn numeral(self, at: usize) -> Option<Numeral> {
        let word = &self.get(at).filter(|token| token.is_word())?.text;
        let word = word.strip_prefix('#').unwrap_or(word).replace(['−', '–'], "-");
        let plain = |text: String| Some(Numeral { text, unit: None, length: 1 });
        if word == "+" || word == "-" {
            let size = self
                .get(at + 1)
                .filter(|next| next.text.starts_with(|letter: char| letter.is_ascii_digit()));
            let size = size.and_then(|_| self.numeral(at + 1))?;
            return Some(Numeral { text: word + &size.text, length: 2, ..size });
        } else if let Some(number) = spelt_number(&word) {
            return plain(number.to_string());
        } else if let Some(number) =
            word.strip_suffix(INCH_MARKS).filter(|number| is_number(number))
        {
            return Some(Numeral { text: number.into(), unit: Some("inch".into()), length: 1 });
        } else if is_number(word.strip_suffix('+').unwrap_or(&word)) {
            return plain(word);
        }
        let number = word.trim_end_matches(char::is_alphabetic);
        let unit = keyword(word[number.len()..].trim_start_matches('-'));
        let number = number.trim_end_matches('-');
        let is_an_ordinal = ["st", "nd", "rd", "th"].contains(&unit.as_str());
        (is_number(number) && !unit.is_empty() && !is_an_ordinal).then(|| Numeral {
            text: number.into(),
            unit: Some(unit),
            length: 1,
        })
    }
}
