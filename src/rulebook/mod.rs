//! A referee's own rules: one Markdown file that reads as the club's rules and also runs.
//!
//! `read` takes the page apart, `syntax` reads its rules, and `check` makes a `program` of them or
//! says what is wrong. `run` plays that program and `odds` weighs it. None of those knows of the
//! campaign: `set` joins them to it, as a rule set like any other.

mod check;
mod examples;
mod limits;
mod mistake;
mod odds;
mod program;
mod read;
mod run;
mod set;
mod syntax;

pub use examples::Example;
pub use read::is_book;
pub use set::{Book, Imported, add_records};

macro_rules! shipped {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../tables/", $name, ".md")))),*]
    };
}

/// The books that come with the tool, each by its name. None is read until a campaign takes it in.
pub static SHIPPED: &[(&str, &str)] =
    shipped!["muskets", "ancients", "skirmish", "counters", "chits", "marches"];
