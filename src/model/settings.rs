//! The records that every campaign has one of, whatever rules it plays.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Id, single};
use crate::base::choice::choice;

single!(Settings = 1 "settings");
single!(Rulings = 3 "rulings");
single!(Revealed = 4 "revealed");
single!(RevealedPasts = 5 "revealed-pasts");

choice! {
    /// Who throws when a command gives no dice.
    pub enum DiceMode: "dice" { Auto = "auto", Hand = "hand" }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The name of the active rule set. Until one is picked, it is the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    /// Those that were picked before it, and are still in play.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_rules: Vec<String>,
    pub dice: DiceMode,
}

/// What `rule` has changed: each full key with its value as typed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rulings(pub BTreeMap<String, String>);

/// The numbers of secret entries that have been made public.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Revealed(pub BTreeSet<u32>);

/// The things whose entries have been made public, each up to an entry's number.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RevealedPasts(pub BTreeMap<Id, u32>);
