//! A word matches exactly or by a unique beginning. A near miss is only ever a suggestion.

use crate::base::error::{Error, Result, error};
use crate::base::text::{fold, keyword, list, shorten};

/// How many candidates an error names.
const NAMED: usize = 8;

pub enum Match<T> {
    One(T),
    Several(Vec<String>),
    Near(String),
    Nothing,
}

/// Finds `word` among candidates, each a name and what it stands for.
pub fn find<N: AsRef<str>, T>(word: &str, among: impl IntoIterator<Item = (N, T)>) -> Match<T> {
    let word = fold(word);
    let mut begun = Vec::new();
    let mut others = Vec::new();
    for (name, value) in among {
        let key = fold(name.as_ref());
        if key == word {
            return Match::One(value);
        } else if !word.is_empty() && key.starts_with(&word) {
            begun.push((name, value));
        } else {
            others.push(name);
        }
    }
    if begun.len() > 1 {
        return Match::Several(begun.iter().map(|(name, _)| name.as_ref().into()).collect());
    }
    match begun.pop() {
        Some((_, value)) => Match::One(value),
        None => nearest(&word, others).map_or(Match::Nothing, Match::Near),
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<N: AsRef<str>>(word: &str, among: impl IntoIterator<Item = N>) -> Option<String> {
    let word = fold(word);
    let letters = word.chars().count();
    let slips = match letters {
        0..=1 => 0,
        2..=5 => 1,
        _ => 2,
    };
    among
        .into_iter()
        .filter_map(|name| {
            let key = fold(name.as_ref());
            // Two letters can make the opposite: unsupported is no slip for supported.
            let denies = |long: &str, short: &str| long.strip_prefix("un") == Some(short);
            let comparable = key.chars().count().abs_diff(letters) <= slips
                && !denies(&word, &key)
                && !denies(&key, &word);
            comparable.then(|| (strsim::osa_distance(&word, &key), name))
        })
        .filter(|(distance, _)| *distance <= slips)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name.as_ref().to_owned())
}

impl<T> Match<T> {
    /// For a word that may name something new: b2 and p1 are neighbours of b1, not slips for it.
    pub fn or_numbered_anew(self, word: &str) -> Self {
        let letters = |name: &str| fold(name).replace(|c: char| c.is_ascii_digit(), "");
        match self {
            Self::Near(name) if letters(&name) == letters(word) || letters(word).len() < 2 => {
                Self::Nothing
            }
            found => found,
        }
    }

    /// The match, or an error saying that there is no `what` called `word`.
    pub fn or_error(self, what: &str, word: &str) -> Result<T> {
        let missing = || error!("no {what} called {}", shorten(word, 60));
        match self {
            Self::One(value) => Ok(value),
            Self::Several(names) => Err(ambiguous(word, &names)),
            Self::Near(name) => Err(missing().hint(format!("did you mean {name}?"))),
            Self::Nothing => Err(missing()),
        }
    }
}

pub fn ambiguous(word: &str, names: &[String]) -> Error {
    let more = (names.len() > NAMED).then(|| format!("{} more", names.len() - NAMED));
    let names = names.iter().take(NAMED).cloned().chain(more);
    error!("{word} could be {}", list(names, "or")).hint("type more of it")
}

/// One of a fixed list of the language's own words.
pub fn choose<'a, W: AsRef<str>>(what: &str, word: &str, words: &'a [W]) -> Result<&'a W> {
    let hint = || format!("it can be {}", list(words.iter().map(W::as_ref), "or"));
    find(&keyword(word), words.iter().map(|word| (word, word)))
        .or_error(what, word)
        .map_err(|fault| fault.or_hint(hint()))
}
