//! Moving along the tokens of one line.

use super::Name;
use super::tokens::{Sort, Token};
use crate::rulebook::mistake::{Mistake, Place};

pub type Parsed<T> = Result<T, Mistake>;

pub struct Parser<'a> {
    pub text: &'a str,
    /// The names of the book's dice of words.
    pub dice: &'a [String],
    pub tokens: &'a [Token],
    pub at: usize,
    /// What the line has used of its limits.
    pub brackets: usize,
    pub operators: usize,
    /// The functions that it has met, any of which may be a rule.
    pub functions: Vec<Name>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, dice: &'a [String], tokens: &'a [Token]) -> Self {
        Self { text, dice, tokens, at: 0, brackets: 0, operators: 0, functions: Vec::new() }
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a Sort> {
        self.tokens.get(self.at + ahead).map(|token| &token.sort)
    }

    /// The name or sign so far ahead.
    pub fn word(&self, ahead: usize) -> Option<&'a str> {
        match self.peek(ahead)? {
            Sort::Name(word) => Some(word),
            Sort::Sign(sign) => Some(sign),
            _ => None,
        }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    /// Of the next token, or at the end of the line, of the last.
    pub fn here(&self) -> Place {
        self.tokens.get(self.at).or(self.tokens.last()).map(|it| it.place).unwrap_or_default()
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Place) -> Place {
        start.to(self.tokens.get(self.at.saturating_sub(1)).map_or(start, |token| token.place))
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let is_next = self.word(0) == Some(word);
        self.at += usize::from(is_next);
        is_next
    }

    /// Takes all of these words, or none.
    pub fn eat_all(&mut self, words: &[&str]) -> bool {
        let are_next = words.iter().enumerate().all(|(at, word)| self.word(at) == Some(word));
        self.at += if are_next { words.len() } else { 0 };
        are_next
    }

    /// The same, from the end of the line.
    pub fn eat_last(&mut self, words: &[&str]) -> bool {
        let Some(first) = (self.tokens.len() - self.at).checked_sub(words.len()) else {
            return false;
        };
        let are_last = (first..).zip(words).all(|(ahead, word)| self.word(ahead) == Some(word));
        if are_last {
            self.tokens = &self.tokens[..self.at + first];
        }
        are_last
    }

    pub fn expect(&mut self, word: &str, way_out: &str) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { Err(self.wanted(&format!("`{word}`"), way_out)) }
    }

    pub fn name(&mut self, of: &str, way_out: &str) -> Parsed<Name> {
        let place = self.here();
        match self.peek(0) {
            Some(Sort::Name(key)) => {
                self.at += 1;
                Ok(Name { key: key.clone(), place })
            }
            Some(Sort::Dice(_)) => Err(Mistake::new(
                place,
                format!("{} is dice, and cannot be the name of {of}", place.of(self.text)),
                "choose another name",
            )),
            _ => Err(self.wanted(&format!("the name of {of}"), way_out)),
        }
    }

    /// One or more, with commas between.
    pub fn names(&mut self, of: &str, way_out: &str) -> Parsed<Vec<Name>> {
        let mut names = vec![self.name(of, way_out)?];
        while self.eat(",") {
            names.push(self.name(of, way_out)?);
        }
        Ok(names)
    }

    pub fn wanted(&self, what: &str, way_out: &str) -> Mistake {
        let found = self.here().of(self.text);
        let what = match self.is_done() {
            true => format!("{what} is missing after `{found}`"),
            false => format!("{what} is needed here, not `{found}`"),
        };
        Mistake::new(self.here(), what, self.habit().unwrap_or_else(|| way_out.into()))
    }

    pub fn finish(&self, way_out: &str) -> Parsed<()> {
        if self.is_done() {
            return Ok(());
        }
        let what = format!("`{}` is not understood here", self.here().of(self.text));
        let is_name = |at: usize| matches!(self.tokens[at].sort, Sort::Name(_));
        let way_out = match self.at > 0 && is_name(self.at - 1) && is_name(self.at) {
            true if !way_out.contains("hyphen") => format!(
                "join the words of a name with hyphens, and put other words in quotes; or {way_out}"
            ),
            _ => way_out.into(),
        };
        Err(Mistake::new(self.here(), what, self.habit().unwrap_or(way_out)))
    }

    /// What to write instead, if the next token is a habit from elsewhere.
    fn habit(&self) -> Option<String> {
        let written = self.tokens.get(self.at)?.place.of(self.text).to_lowercase();
        let is_last = self.at + 1 == self.tokens.len();
        let way_out = match written.as_str() {
            _ if matches!(self.peek(0), Some(Sort::Number(_))) && self.word(1) == Some("+") => {
                return Some(format!("{written}+ is for charts; in a formula write >= {written}"));
            }
            "==" | "is" | "equals" => "to compare, write =, <>, <, <=, > or >=",
            "!=" => "write <> for \"is not\"",
            "=>" => "write >= for \"at least\"",
            "=<" => "write <= for \"at most\"",
            "then" => "leave it out, and put the steps on the lines below, indented",
            ":" | ";" | "." | "," | "{" | "}" if is_last => "leave it out",
            ";" => "put a comma between the parts of a function, and each step on its own line",
            "&" => "write `and`",
            "|" => "write `or`",
            "!" => "write `not`",
            "x" | "times" => "to multiply, write * with a space on each side",
            "plus" => "write +",
            "minus" | "less" => "write - with a space on each side",
            "_" => "join the words of a name with a hyphen, as in fire-power",
            "'" | "‘" | "’" => {
                "put words in double quotes; read a field with a dot: target.hits"
            }
            _ if self.at > 0 && self.tokens[self.at - 1].sort == Sort::Name("do".into()) => {
                "within a formula, leave out `do`: `2 + boost(unit)`, or `fire(unit).hits`"
            }
            "unless" => "write `if not`",
            "when" => "write `if`",
            "else" | "otherwise" => {
                "give `if` and `else` lines of their own, or use if(TEST, A, B)"
            }
            "dice" | "die" => "say which dice, as in `3 d6` or `figures d6`",
            _ => return None,
        };
        Some(way_out.into())
    }
}
