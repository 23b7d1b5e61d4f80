//! Reading `rules` blocks into a tree, which says what was written and not yet what it means.

mod declarations;
mod forms;
mod formulas;
mod outline;
mod parser;
mod phases;
mod questions;
mod steps;
mod tokens;
mod tree;

pub use declarations::parse;
pub use tree::*;
