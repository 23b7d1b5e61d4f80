//! Errors, limits, numbers, names and dates: what every other layer stands on.

pub mod calendar;
pub mod choice;
pub mod coordinate;
pub mod encoding;
pub mod error;
pub mod files;
pub mod fraction;
pub mod grid;
pub mod id;
pub mod interrupt;
pub mod limits;
pub mod markdown;
pub mod matching;
pub mod name;
pub mod number;
pub mod phrase;
pub mod text;
pub mod value;

/// For `skip_serializing_if`: the journal leaves out whatever is at its default.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
