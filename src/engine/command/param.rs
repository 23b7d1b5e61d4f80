//! One thing that a command can be given.

use crate::base::text::Text;
use crate::model::Kind;

#[derive(Debug, Clone)]
pub struct Param {
    /// What the rule and the journal know it by.
    pub key: Text,
    /// As it is typed or shown: its noun, its flag or its placeholder.
    pub noun: Text,
    pub takes: Takes,
    pub required: bool,
    /// A word that must come before it: the `with` of `with ARMY`.
    pub after: Option<Text>,
    pub many: bool,
    /// It takes one name as a line is written; but given a list, they all act in the one command.
    pub together: bool,
    /// It describes something untracked, so a lone number is not for it once a name is given.
    pub untracked: bool,
    /// It is seldom given, so neither a lone number nor the beginning of a name is ever for it.
    pub rare: bool,
    /// It can be left out, but a lone number is for it as if it were required.
    pub usual: bool,
    pub stance: Stance,
    pub suggests: Suggests,
}

#[derive(Debug, Clone)]
pub enum Takes {
    /// A tracked thing of these kinds, or of any. With `or_new`, an unknown name will do.
    /// Names fill their parameters in order, so the actor comes before its target.
    Name {
        kinds: Vec<Kind>,
        or_new: bool,
    },
    Choice(Vec<Text>),
    /// `noun_first` is how it is usually said: `range 6`, but `2 guns`.
    Number {
        noun_first: bool,
    },
    Flag,
    /// Any one word.
    Word,
    /// The rest of the line. The parameters before it take one word each, in order.
    Text,
}

/// What a named thing is to a command, which decides who may read it when it is secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// The entry belongs to the side of the first of these.
    Acts,
    /// Its side reads what it could see.
    Target,
    /// Its side learns nothing, unless it is changed.
    Bystander,
    /// A side whose view is asked for. It may be a secret one.
    Viewpoint,
}

/// What Tab offers for a word or for text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Suggests {
    Nothing,
    Files,
    Kinds,
    /// The fields of the kind, or of the thing, that the line begins with.
    FieldsOfKind,
    FieldsOfThing,
    NamesAndKinds,
    OwnCharts,
    AllCharts,
    Sets,
    SetsAndOwnCharts,
    Campaigns,
    Examples,
    Topics,
    Keys,
    ValuesOfKey,
}

impl Param {
    pub fn new(key: impl Into<Text>, takes: Takes) -> Self {
        let key = key.into();
        Self {
            noun: if key.contains('_') { key.replace('_', "-").into() } else { key.clone() },
            key,
            takes,
            required: false,
            after: None,
            many: false,
            together: false,
            untracked: false,
            rare: false,
            usual: false,
            stance: Stance::Acts,
            suggests: Suggests::Nothing,
        }
    }

    pub fn called(self, noun: impl Into<Text>) -> Self {
        Self { noun: noun.into(), ..self }
    }

    /// Narrows a name to some kinds.
    pub fn of(mut self, narrower: Vec<Kind>) -> Self {
        if let Takes::Name { kinds, .. } = &mut self.takes {
            *kinds = narrower;
        }
        self
    }

    /// A number that follows its noun: `range 6`.
    pub fn measure(self) -> Self {
        Self { takes: Takes::Number { noun_first: true }, ..self }
    }

    /// The rest of the line, rather than one word.
    pub fn rest(self) -> Self {
        Self { takes: Takes::Text, ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub fn after(self, word: impl Into<Text>) -> Self {
        Self { after: Some(word.into()), ..self }
    }

    pub fn together(self) -> Self {
        Self { many: false, together: true, ..self }
    }

    pub fn untracked(self) -> Self {
        Self { untracked: true, ..self }
    }

    pub fn rare(self) -> Self {
        Self { rare: true, ..self }
    }

    pub fn usual(self) -> Self {
        Self { usual: true, ..self }
    }

    pub fn target(self) -> Self {
        Self { stance: Stance::Target, ..self }
    }

    pub fn bystander(self) -> Self {
        Self { stance: Stance::Bystander, ..self }
    }

    pub fn viewpoint(self) -> Self {
        Self { stance: Stance::Viewpoint, ..self }
    }

    pub fn suggests(self, suggests: Suggests) -> Self {
        Self { suggests, ..self }
    }

    pub fn bare_usage(&self) -> String {
        let noun = &self.noun;
        let usage = match &self.takes {
            Takes::Choice(words) => words.join("|"),
            Takes::Number { noun_first: true } => format!("{noun} N"),
            Takes::Number { noun_first: false } => format!("N {noun}"),
            Takes::Flag => noun.to_string(),
            Takes::Name { .. } | Takes::Word | Takes::Text => noun.to_uppercase(),
        };
        let after = self.after.as_ref().map_or(String::new(), |word| format!("{word} "));
        format!("{after}{usage}{}", if self.many || self.together { "…" } else { "" })
    }

    pub(super) fn usage(&self) -> String {
        if self.required { self.bare_usage() } else { format!("[{}]", self.bare_usage()) }
    }

    /// The words of the language that belong to it.
    pub fn keywords(&self) -> &[Text] {
        match (&self.after, &self.takes) {
            (Some(word), _) => std::slice::from_ref(word),
            (None, Takes::Choice(words)) => words,
            (None, Takes::Number { .. } | Takes::Flag) => std::slice::from_ref(&self.noun),
            _ => &[],
        }
    }

    pub fn takes_a_name(&self) -> bool {
        matches!(self.takes, Takes::Name { .. })
    }

    pub fn accepts(&self, kind: &Kind) -> bool {
        matches!(&self.takes, Takes::Name { kinds, .. } if kinds.is_empty() || kinds.contains(kind))
    }

    /// Whether it is for a kind in particular, and not for things of any.
    pub fn names(&self, kind: &Kind) -> bool {
        matches!(&self.takes, Takes::Name { kinds, .. } if kinds.contains(kind))
    }

    pub fn has_keyword(&self, word: &str) -> bool {
        self.keywords().iter().any(|own| own == word)
    }
}
