//! How lines are read, and the two properties of the grammar.

mod every_word;
mod readings;
mod round_trip;
mod typing;
