//! The records that every campaign has one of, whatever rules it plays.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::calendar::Date;
use crate::choice::choice;
use crate::error::{Cause, Result, error};
use crate::rules::SetId;

choice! {
    /// Who throws when a command gives no dice.
    pub enum DiceMode: "dice" { Auto = "auto", Hand = "hand" }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub rules: SetId,
    pub dice: DiceMode,
}

/// What `rule` has changed: each full key with its value as typed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rulings(pub BTreeMap<String, String>);

/// The numbers of secret entries that have been made public.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Revealed(pub BTreeSet<u32>);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Calendar {
    pub date: Option<Date>,
    /// The day that month steps aim for, so that 31 January survives February.
    day: u32,
}

impl Calendar {
    pub fn on(date: Date) -> Self {
        Self { date: Some(date), day: date.day() }
    }

    pub fn today(self) -> Result<Date> {
        self.date.ok_or_else(|| {
            error!("that needs the campaign date, and none is set")
                .hint("set it first, like `date 20 June 1702`")
                .cause(Cause::WantsDate)
        })
    }

    pub fn plus_days(self, days: u64) -> Result<Self> {
        Ok(Self::on(self.today()?.plus_days(days)?))
    }

    pub fn plus_months(self, months: u32) -> Result<Self> {
        Ok(Self { date: Some(self.today()?.month().plus(months).day(self.day)?), ..self })
    }
}
