//! The name of a tracked thing.

use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::number::is_number;
use crate::base::text::{fold, tidy};

/// A name as it was given, beside the folded key by which it is found. Cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Name(Rc<(String, String)>);

impl Name {
    /// Checks a name that a user has given.
    pub fn new(typed: &str) -> Result<Self> {
        let text = tidy(typed);
        if text.is_empty() {
            Err(error!("a name cannot be empty").hint("give it a word or two"))
        } else if is_number(&text) {
            Err(error!("a name cannot be a bare number: {text}")
                .hint("add letters, like 50th or g1"))
        } else if text.chars().count() > limits::NAME_LETTERS {
            let limit = limits::NAME_LETTERS;
            Err(error!("that name is too long").hint(format!("the limit is {limit} letters")))
        } else {
            Ok(text.into())
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0.0
    }

    pub fn key(&self) -> &str {
        &self.0.1
    }

    /// As it must be typed in a command.
    pub fn typed(&self) -> String {
        quote(self.as_str())
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        let key = fold(&text);
        Self(Rc::new((text, key)))
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.as_str().to_owned()
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Whether a name can be typed without quotes, and is then one word.
pub fn is_one_word(name: &str) -> bool {
    let is_a_break = |letter: char| letter.is_whitespace() || "=,;".contains(letter);
    !name.is_empty() && !name.contains(is_a_break) && !name.ends_with(['.', ':', '!', '?'])
}

pub fn quoted(name: &str) -> String {
    format!("\"{name}\"")
}

/// A name as it must be typed to be one word.
pub fn quote(name: &str) -> String {
    if is_one_word(name) { name.into() } else { quoted(name) }
}
