//! The order book. An order is some [`Invocation`]s that wait: each is run, by its own rule, when
//! its day comes.

mod book;
mod commands;
mod follow;
mod forecast;
mod standing;
mod steps;
mod trial;

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

pub use book::Sheet;
pub use standing::Standing;
pub use steps::{StepCommand, Steps};

use super::command::Invocation;
use crate::base::calendar::Date;
use crate::base::is_default;
use crate::model::{Annex, Audience, Id, Readers, Thing};

/// What a force has still to do.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Orders {
    #[serde(skip_serializing_if = "is_default")]
    steps: Vec<Step>,
    /// The date of its last order, which is kept when that has been carried out.
    given: Option<Date>,
    /// It was given in secret, so that not even `orders` shows it on a shared screen.
    #[serde(skip_serializing_if = "is_default")]
    is_secret: bool,
    /// What the first step is waiting for, once it has begun.
    #[serde(skip_serializing_if = "is_default")]
    begun: Option<Begun>,
    /// Why the first step cannot go on.
    #[serde(skip_serializing_if = "is_default")]
    hold: Option<Hold>,
}

impl Annex for Orders {
    const KEY: &'static str = "orders";
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub command: Invocation,
    /// It begins no sooner than this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Option<Date>,
}

impl Hash for Step {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.command.verb, &self.command.args, self.on).hash(hasher);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Begun {
    MarchingTo(Id),
    Until(Date),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Hold {
    /// Its rule refuses it, with these words. It is tried again as the days go by.
    Refused(String),
    /// Its march has been stopped or turned aside.
    Interrupted,
    /// It needs dice, or it concerns another side's force.
    ForTheReferee,
}

impl Orders {
    fn finish_step(&mut self) {
        self.steps.drain(..self.steps.len().min(1));
        (self.begun, self.hold) = (None, None);
    }
}

/// Who has a record of what a force is told.
fn own_side(force: &Thing) -> Readers {
    Readers::only(force.side)
}

/// Whether an audience may be shown a force's orders. A shared screen is the referee's own: he has
/// typed them there, unless he did so in secret.
fn may_be_shown(force: &Thing, is_secret: bool, audience: Audience) -> bool {
    match audience {
        Audience::Public => !is_secret && !force.is_secret(),
        audience => own_side(force).include(audience),
    }
}
