//! The names, numbers, dice and signs of one line.

use unicode_normalization::char::is_combining_mark;

use crate::base::text::fold;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Number, is_fraction};

#[derive(Debug, Clone, PartialEq)]
pub struct Token {
    pub sort: Sort,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Sort {
    Name(String),
    Number(Number),
    Dice(String),
    /// Its place includes its quotes.
    Quoted,
    Sign(&'static str),
    /// A letter that means nothing in a formula, but may be part of a word: `King's`.
    Stray,
}

/// Each way of writing a sign, and what it means. The longer come first.
const SIGNS: [(&str, &str); 34] = [
    ("<=", "<="),
    (">=", ">="),
    ("<>", "<>"),
    ("+=", "+="),
    ("-=", "-="),
    ("−=", "-="),
    ("–=", "-="),
    ("==", "=="),
    ("!=", "!="),
    ("=>", "=>"),
    ("=<", "=<"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "<>"),
    ("×", "*"),
    ("÷", "/"),
    ("−", "-"),
    ("–", "-"),
    ("—", "-"),
    ("‑", "-"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("=", "="),
    ("<", "<"),
    (">", ">"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    (",", ","),
    (".", "."),
    (":", ":"),
];
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// The tokens of a part of the text, up to any comment.
pub fn tokens(text: &str, within: Place) -> Result<Vec<Token>, Mistake> {
    let mut tokens = Vec::new();
    let mut rest = within.of(text).trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let start = within.end - rest.len();
        let (sort, length) = token(rest).map_err(|(length, what, way_out)| {
            Mistake::new((start..start + length).into(), what, way_out)
        })?;
        tokens.push(Token { sort, place: (start..start + length).into() });
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The token that a text begins with, and its length.
fn token(text: &str) -> Result<(Sort, usize), (usize, &'static str, &'static str)> {
    let first = text.chars().next().unwrap_or(' ');
    if let Some(length) = dice(text) {
        Ok((Sort::Dice(fold(&text[..length])), length))
    } else if first.is_alphabetic() {
        let length = name(text);
        Ok((Sort::Name(fold(&text[..length])), length))
    } else if let length @ 1.. = number(text) {
        let too_large = (length, "this number is too long", "use a shorter one");
        Ok((Sort::Number(Number::read(&text[..length]).ok_or(too_large)?), length))
    } else if QUOTES.contains(&first) {
        let length = quoted(text).ok_or((
            text.trim_end().len(),
            "these words have no closing quote",
            "put \" at their end",
        ))?;
        Ok((Sort::Quoted, length))
    } else {
        let sign = SIGNS.iter().find(|(written, _)| text.starts_with(written));
        Ok(sign.map_or((Sort::Stray, first.len_utf8()), |(it, sign)| (Sort::Sign(sign), it.len())))
    }
}

/// Quotes between braces belong to the formula there: `"{if(hit, "hits", "misses")}"`.
fn quoted(text: &str) -> Option<usize> {
    let ends = |minds_braces: bool| {
        let mut is_braced = false;
        let (at, quote) = text.char_indices().skip(1).find(|&(_, letter)| {
            is_braced = minds_braces && letter != '}' && (is_braced || letter == '{');
            !is_braced && QUOTES.contains(&letter)
        })?;
        Some(at + quote.len_utf8())
    };
    ends(true).or_else(|| ends(false))
}

fn name(text: &str) -> usize {
    let is_letter = |letter: char| letter.is_alphabetic() || is_combining_mark(letter);
    let ends = text.char_indices().find(|&(at, letter)| match letter {
        '-' | '‑' => {
            let after = &text[at + letter.len_utf8()..];
            !(text[..at].ends_with(is_letter) && after.starts_with(is_letter))
        }
        _ => !(is_letter(letter) || letter.is_ascii_digit()),
    });
    ends.map_or(text.len(), |(at, _)| at)
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn number(text: &str) -> usize {
    let mut length = digits(text);
    if let Some(places @ 1..) = text[length..].strip_prefix('.').map(digits) {
        length += 1 + places;
    } else if let Some(part) = text[length..].chars().next().filter(|&it| is_fraction(it)) {
        length += part.len_utf8();
    }
    let unit = text[length..].chars().next().filter(|it| length > 0 && "%\"”″".contains(*it));
    length + unit.map_or(0, char::len_utf8)
}

/// The length of the notation that a text begins with: `d6`, `4d6kh3`, `d6ro<3`, `d{0,1,2}`.
fn dice(text: &str) -> Option<usize> {
    let mut rest = text[digits(text)..].strip_prefix(['d', 'D'])?;
    let skip = |rest: &str, words: &[&str]| {
        let begins = |word: &&&str| rest.get(..word.len()).is_some_and(|it| fold(it) == **word);
        words.iter().find(begins).map(|word| word.len())
    };
    rest = match digits(rest) {
        0 if rest.starts_with('{') => &rest[rest.find('}')? + 1..],
        0 => &rest[skip(rest, &["%", "f", "av"])?..],
        sides => &rest[sides..],
    };
    loop {
        if let Some(length) = skip(rest, &["!", "ro", "r"]) {
            rest = &rest[length..];
            let relation = skip(rest, &["<=", ">=", "≤", "≥", "<", ">", "="]);
            rest = &rest[relation.filter(|&length| digits(&rest[length..]) > 0).unwrap_or(0)..];
        } else if let Some(length) = skip(rest, &["kh", "kl", "k", "dh", "dl", "min", "max"]) {
            rest = &rest[length..];
        } else {
            let length = text.len() - rest.len();
            // `d6x` and `dav-table` are names.
            return (!rest.starts_with(char::is_alphanumeric) && name(text) <= length)
                .then_some(length);
        }
        rest = &rest[digits(rest)..];
    }
}
