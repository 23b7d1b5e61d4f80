//! A whole command as data. Typed lines, corrections and what is owed are all this.

use serde::{Deserialize, Serialize};

use super::{Arg, Args};
use crate::base::is_default;
use crate::base::text::Text;
use crate::dice::Given;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Invocation {
    /// The rule set that it is given to, which need not be the one whose verb it is.
    pub set: Text,
    pub verb: Text,
    pub args: Args,
    /// The command that a correction puts into the story; or the one that odds are compared with.
    #[serde(skip_serializing_if = "is_default")]
    pub inner: Option<Box<Invocation>>,
    /// What follows `=`, if there is one.
    #[serde(skip_serializing_if = "is_default")]
    pub dice: Option<Vec<Given>>,
    #[serde(skip_serializing_if = "is_default")]
    pub secret: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub force: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub mode: Mode,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Play,
    Odds,
    /// The odds of trying until it is settled.
    Until,
    /// What its first throw is for, and the score that it needs.
    Needs,
}

impl Invocation {
    pub fn new(set: impl Into<Text>, verb: impl Into<Text>, args: Args) -> Self {
        Self { set: set.into(), verb: verb.into(), args, ..Self::default() }
    }

    /// A command that has nothing, or is yet to be given it.
    pub fn bare(set: impl Into<Text>, verb: &'static str) -> Self {
        Self::new(set, verb, Args::default())
    }

    /// With one more argument.
    pub fn with(mut self, key: &'static str, arg: impl Into<Arg>) -> Self {
        self.args.push(key, arg.into());
        self
    }
}
