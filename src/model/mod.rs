//! What a campaign is at one moment: its records, a draft of changes to them, and who knows what.

mod alliances;
mod annex;
mod calendar;
mod data;
mod draft;
mod field;
pub mod geography;
mod index;
mod keyed;
mod link;
mod memo;
mod names;
mod part;
mod record;
mod schema;
mod secrets;
mod settings;
mod state;
mod thing;

pub use alliances::{Alliance, Alliances};
pub use annex::Annex;
pub use calendar::Calendar;
pub use data::Single;
pub(crate) use data::single;
pub use draft::{Draft, Reads};
pub use field::{Field, FieldValue, Input};
pub use link::Link;
pub(crate) use part::fields;
pub use part::{Part, Tracked};
pub use record::{Changes, Record};
pub use schema::{Schema, StoredChanges};
pub use settings::{DiceMode, Revealed, RevealedPasts, Rulings, Settings};
pub use state::{Recalled, State};
pub use thing::{HIDDEN, Kind, Thing};

pub use crate::base::id::{Audience, Id, Readers};
pub use crate::base::name::Name;
