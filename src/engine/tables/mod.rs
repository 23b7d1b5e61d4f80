//! The numbers that the rules read: a set's printed table, under house rules, under `rule` commands.

mod edits;
mod file;
mod overlay;
mod printed;

pub use edits::{HandEdits, Texts};
pub use file::TableFile;
pub use overlay::{InForce, file_fault, line_of};
pub use printed::{Printed, Setting};

/// A struct of a set's table: its keys have dashes, and an unknown one is a mistake.
macro_rules! table {
    ($($(#[$doc:meta])* pub struct $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $name { $(pub $field: $type),* }
    )*};
}
pub(crate) use table;
