//! Completing a file's name, quoted as our own command line reads it.

use std::path::{MAIN_SEPARATOR, Path, is_separator};

use rustyline::completion::Pair;

use crate::base::files;
use crate::base::text::{fold, is_control};

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// What could take the place of a partly typed path.
pub fn complete(typed: &str) -> Vec<Pair> {
    let bare = typed.trim_matches(QUOTES);
    let (folder, begun) = bare.split_at(bare.rfind(is_separator).map_or(0, |at| at + 1));
    let place = Path::new(".").join(files::path(folder));
    let entries = place.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter_map(|entry| {
            let mut name = entry.file_name().into_string().ok()?;
            name.extend(entry.path().is_dir().then_some(MAIN_SEPARATOR));
            Some(name)
        })
        .filter(|name| fold(name).starts_with(&fold(begun)))
        .filter(|name| !name.starts_with('.') || begun.starts_with('.'))
        // These cannot be typed at all.
        .filter(|name| !name.contains(QUOTES) && !name.contains(is_control))
        .collect();
    names.sort();
    // All are quoted or none, so that what they have in common can be filled in.
    let needs_quotes = |text: &str| text.contains(|c: char| c.is_whitespace() || "=,".contains(c));
    let is_quoted = typed.starts_with(QUOTES)
        || needs_quotes(folder)
        || names.iter().any(|name| needs_quotes(name));
    let quote = if is_quoted { "\"" } else { "" };
    let pair = |name: String| {
        let end = if name.ends_with(MAIN_SEPARATOR) { String::new() } else { format!("{quote} ") };
        Pair { replacement: format!("{quote}{folder}{name}{end}"), display: name }
    };
    names.into_iter().map(pair).collect()
}
