//! What a game's players say, beside the words of its commands and fields.
//!
//! Each row has some sayings, with commas between them, and the one thing that they all mean. A
//! saying belongs here only if it means exactly that, wherever it can stand.

use super::command::Param;
use crate::base::text::Text;

#[derive(Debug, Clone, Default)]
pub struct Jargon {
    pub verbs: Vec<VerbSynonym>,
    /// Other words for a flag, a choice or a noun: `grape` is `canister`.
    pub words: Vec<(&'static str, Text)>,
    /// The same for one verb alone, which comes first: to `lose`, casualties are men.
    pub words_of_a_verb: Vec<(&'static str, &'static str, &'static str)>,
    /// What may follow the number of a noun: `12 inches` is a `range`.
    pub units: Vec<(&'static str, Text)>,
    /// What may bring in a noun, a flag or a choice: `at 12`, `on the hill`.
    pub prepositions: Vec<(&'static str, Text)>,
    /// Other words for a kind, each with a flag or a choice that goes with it, or else "".
    pub kinds: Vec<(&'static str, &'static str, &'static str)>,
}

/// The sayings of a row.
pub fn sayings(row: &str) -> impl Iterator<Item = &str> {
    row.split(", ")
}

fn rows(rows: &[(&'static str, &'static str)]) -> impl Iterator<Item = (&'static str, Text)> {
    rows.iter().map(|&(said, meaning)| (said, meaning.into()))
}

impl Jargon {
    pub fn verbs(mut self, verbs: impl IntoIterator<Item = VerbSynonym>) -> Self {
        self.verbs.extend(verbs);
        self
    }

    pub fn words(mut self, words: &[(&'static str, &'static str)]) -> Self {
        self.words.extend(rows(words));
        self
    }

    pub fn word_of(
        mut self,
        verb: &'static str,
        said: &'static str,
        meaning: &'static str,
    ) -> Self {
        self.words_of_a_verb.push((verb, said, meaning));
        self
    }

    pub fn units(mut self, units: &[(&'static str, &'static str)]) -> Self {
        self.units.extend(rows(units));
        self
    }

    pub fn prepositions(mut self, prepositions: &[(&'static str, &'static str)]) -> Self {
        self.prepositions.extend(rows(prepositions));
        self
    }

    pub fn kinds(mut self, kinds: &[(&'static str, &'static str, &'static str)]) -> Self {
        self.kinds.extend(kinds);
        self
    }

    pub fn extend(&mut self, more: Self) {
        self.verbs.extend(more.verbs);
        self.words.extend(more.words);
        self.words_of_a_verb.extend(more.words_of_a_verb);
        self.units.extend(more.units);
        self.prepositions.extend(more.prepositions);
        self.kinds.extend(more.kinds);
    }
}

#[derive(Debug, Clone)]
pub struct VerbSynonym {
    /// What follows ` … ` in a saying stands at the end of the line: `get … back`. The word
    /// `one's` stands for `its`, `his`, `her` or `their`.
    pub said: &'static str,
    pub verb: Text,
    /// Flags or choices that it gives the command: `sortie` is `action sortie`.
    pub implies: &'static [&'static str],
    /// Other words for the command's own, after this saying alone: `takes 2 figures`.
    pub words: &'static [(&'static str, &'static str)],
    /// It means the verb only in a line that has one of these words: `takes 2 hits`.
    pub only_with: Option<&'static str>,
    /// The name of a rulebook's tally will do for one of those words: `takes 2 shock`.
    pub or_with_a_tally: bool,
    /// Of the parameters that follow from the first name, it takes only those that pass.
    pub only_params: Option<fn(&Param) -> bool>,
    pub voice: Voice,
}

/// Where a synonym may stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Any,
    /// Only after a subject.
    Sentence,
    /// Only at the start of a line.
    Command,
    /// Only where the odds are asked, since it is an outcome: `can Anna hit left?`.
    Question,
    /// Only after a subject, which is its target: `the ravelin is carried`.
    Passive,
    /// Only at the start of a line, which may end in a question mark: `how far is it to Cork?`.
    Enquiry,
    /// A question that is the name of a throw, and so cannot ask for its odds with a question mark.
    ThrowsName,
    /// Its target is whoever last did the same to the actor: `Reed fires back`.
    Retort,
}

/// Begins a row of verbs.
pub fn means(verb: impl Into<Text>, said: &'static str) -> VerbSynonym {
    VerbSynonym {
        said,
        verb: verb.into(),
        implies: &[],
        words: &[],
        only_with: None,
        or_with_a_tally: false,
        only_params: None,
        voice: Voice::Any,
    }
}

impl VerbSynonym {
    pub fn implying(self, implies: &'static [&'static str]) -> Self {
        Self { implies, ..self }
    }

    pub fn with_words(self, words: &'static [(&'static str, &'static str)]) -> Self {
        Self { words, ..self }
    }

    pub fn only_with(self, words: &'static str) -> Self {
        Self { only_with: Some(words), ..self }
    }

    pub fn or_with_a_tally(self) -> Self {
        Self { or_with_a_tally: true, ..self }
    }

    pub fn only_params(self, passes: fn(&Param) -> bool) -> Self {
        Self { only_params: Some(passes), ..self }
    }

    pub fn voice(self, voice: Voice) -> Self {
        Self { voice, ..self }
    }
}
