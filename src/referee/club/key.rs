//! What a seat is known by, and what a tap is.

use std::fmt;

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::base::error::{Error, Result, error};
use crate::dice::Random;

/// 128 random bits, in hexadecimal. Whoever has a seat's key has the seat.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    /// It comes from the system, and never from `--seed`.
    pub fn fresh() -> Result<Self> {
        Ok(Self(format!("{:016x}{:016x}", Random::fresh_seed()?, Random::fresh_seed()?)))
    }

    /// It takes as long for a near miss as for a wild one.
    pub fn is(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The id that a page makes up for each thing that it sends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct TapId(String);

impl TryFrom<String> for TapId {
    type Error = Error;

    fn try_from(id: String) -> Result<Self> {
        if (8..=40).contains(&id.len()) && id.bytes().all(|letter| letter.is_ascii_alphanumeric()) {
            return Ok(Self(id));
        }
        Err(error!("a tap's id is 8 to 40 letters and figures"))
    }
}

impl fmt::Display for TapId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
