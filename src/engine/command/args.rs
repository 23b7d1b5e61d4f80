//! A command's arguments as they were understood, which is how the journal keeps them.

use serde::{Deserialize, Serialize};

use super::{Signature, Stance};
use crate::base::number::Decimal;
use crate::base::text::Text;
use crate::model::Id;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Arg {
    Thing {
        id: Id,
    },
    Number(Decimal),
    /// A choice, a flag, a word, free text, or a name that is not yet tracked.
    Text(Text),
}

impl Arg {
    pub fn id(&self) -> Option<Id> {
        if let Self::Thing { id } = self { Some(*id) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl From<Id> for Arg {
    fn from(id: Id) -> Self {
        Self::Thing { id }
    }
}

impl From<u32> for Arg {
    fn from(count: u32) -> Self {
        Self::Number(count.into())
    }
}

impl From<&str> for Arg {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned().into())
    }
}

/// Each under its parameter's key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Args(pub Vec<(Text, Arg)>);

impl Args {
    pub fn push(&mut self, key: impl Into<Text>, arg: Arg) {
        self.0.push((key.into(), arg));
    }

    pub fn all<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Arg> {
        self.0.iter().filter(move |(own, _)| own == key).map(|(_, arg)| arg)
    }

    pub fn has(&self, key: &str) -> bool {
        self.all(key).next().is_some()
    }

    /// About how many records it would take as long to copy.
    pub fn size(&self) -> usize {
        let letters = |arg: &Arg| if let Arg::Text(text) = arg { text.len() } else { 0 };
        self.0.iter().map(|(_, arg)| 1 + letters(arg) / 256).sum()
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.0.iter().filter_map(|(_, arg)| arg.id())
    }

    /// Every thing that they name, in the order of a command's parameters.
    pub fn named<'a>(&'a self, signature: &'a Signature) -> impl Iterator<Item = (Stance, Id)> {
        signature.params.iter().flat_map(|param| {
            self.all(&param.key).filter_map(|arg| match arg {
                Arg::Thing { id } => Some((param.stance, *id)),
                _ => None,
            })
        })
    }
}
