//! Passing over the entries that cannot have some words, without the cost of parsing them.

use std::sync::LazyLock;

use memchr::memmem::Finder;

/// What lets an entry tell of a word that is not in its line as it stands: pieces, which are joined
/// or left out to suit the reader; an escaped letter; and a control character, which is never shown.
static REWORDINGS: LazyLock<[Finder; 5]> =
    LazyLock::new(|| [r#""story""#, r"\u", r"\b", r"\f", "\x7f"].map(Finder::new));

/// It lets through every entry that has all the words, and few others.
pub struct Sieve {
    /// The runs of plain letters and figures in the words, which neither JSON nor a table alters.
    runs: Vec<Finder<'static>>,
    lowered: Vec<u8>,
}

impl Sieve {
    /// The words are folded.
    pub fn new(words: &[String]) -> Self {
        let runs = words.iter().flat_map(|word| word.split(|c: char| !c.is_ascii_alphanumeric()));
        Self { runs: runs.map(|run| Finder::new(run).into_owned()).collect(), lowered: Vec::new() }
    }

    pub fn lets_through(&mut self, line: &[u8]) -> bool {
        line.clone_into(&mut self.lowered);
        self.lowered.make_ascii_lowercase();
        let is_there = |finder: &Finder| finder.find(&self.lowered).is_some();
        // A letter with an accent may fold to one without.
        !line.is_ascii() || self.runs.iter().all(is_there) || REWORDINGS.iter().any(is_there)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_line_without_the_words_is_held_back() {
        let mut sieve = Sieve::new(&["king's own".into(), "grele".into()]);
        for line in [
            r#"{"text":"GRELE\nmeets the King's Own"}"#,
            r#"{"text":"Grêle meets the King’s Own"}"#,
            r#"{"text":"Gr\u00eale meets the King's Own"}"#,
            r#"{"story":[{"cells":[["Gre","le meets the King's Own"]]}]}"#,
        ] {
            assert!(sieve.lets_through(line.as_bytes()), "{line}");
        }
        assert!(!sieve.lets_through(br#"{"text":"Saxe meets the King's Own"}"#));
    }
}
