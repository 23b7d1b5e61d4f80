//! Taking in charts and rosters as people have saved them.
//!
//! Each format is first read as sheets of plain cells; only then is a sheet understood.

mod cell;
mod chart;
mod delimited;
mod foundry;
mod layout;
mod markdown;
mod markup;
mod roster;
mod sheet;
mod split;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use chart::{Found, read_chart};
pub use delimited::guarded;
pub use roster::Roster;
use sheet::Line;
pub use sheet::Sheet;

use crate::error::Result;
use crate::files;

pub fn read(path: &Path) -> Result<Vec<Sheet>> {
    let text = files::read_text(path)?;
    sheets(&text, &files::extension(path)).map_err(|fault| fault.at(path.display()))
}

/// The text has a say in the format, since files are not always named for it.
fn sheets(text: &str, extension: &str) -> Result<Vec<Sheet>> {
    let text = markup::without_escapes(text);
    match extension {
        "md" | "markdown" => Ok(markdown::sheets(&text)),
        _ if extension == "json" || text.trim_start().starts_with('{') => foundry::sheets(&text),
        _ => match markdown::sheets(&text) {
            tables if tables.is_empty() => Ok(split::tables(delimited::sheet(&text)?)),
            tables => Ok(tables),
        },
    }
}
