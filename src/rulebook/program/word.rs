//! Words and names, in which case and accents never matter.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use crate::base::text::{fold, tidy};

/// It shows as it was written, and is equal to any other spelling of itself.
#[derive(Debug, Clone)]
pub struct Word(Rc<Spelt>);

#[derive(Debug)]
struct Spelt {
    text: String,
    key: String,
    /// Of the key. The odds compare words far more often than they make them.
    hash: u64,
}

impl Word {
    pub fn new(text: &str) -> Self {
        let text = tidy(text);
        let mut key = fold(&text);
        if key.contains(' ') {
            key = key.replace(", ", ",").replace(" ,", ",").replace(' ', "-");
        }
        Self(Rc::new(Spelt { text, hash: FxBuildHasher.hash_one(&key), key }))
    }

    pub fn none() -> Self {
        Self::new("none")
    }

    pub fn of_flag(flag: bool) -> Self {
        Self::new(if flag { "yes" } else { "no" })
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The form in which it is compared and typed: `heavy-cavalry`.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    pub fn is_none(&self) -> bool {
        self.key() == "none"
    }

    /// Whether it is that word, or a list that has it: `drilled, storm`.
    pub fn lists(&self, word: &Self) -> bool {
        self == word || self.key().split(',').any(|part| part == word.key())
    }

    pub fn parts(&self) -> impl Iterator<Item = Self> {
        self.text().split(',').filter(|part| !part.trim().is_empty()).map(Self::new)
    }
}

impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        self.0.hash == other.0.hash && self.key() == other.key()
    }
}

impl Eq for Word {}

impl Hash for Word {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash.hash(state);
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

/// The name that a formula has for a heading: "Combat results" is `combat-results`. Only letters
/// are joined by a hyphen, so "Tiger 2" is `tiger2`.
pub fn name_of(heading: &str) -> String {
    let heading = fold(heading).replace('\'', "");
    let mut name = String::new();
    for part in heading.split(|letter: char| !letter.is_alphanumeric()) {
        if name.ends_with(char::is_alphabetic) && part.starts_with(char::is_alphabetic) {
            name.push('-');
        }
        name.push_str(part);
    }
    name
}
