//! What the name of a unit or a model tells.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::base::text::{fold, singular};

/// Folded, and in the singular.
pub fn words(name: &str) -> Vec<String> {
    let one = |word: &str| match word.strip_suffix("men") {
        Some(start) => format!("{start}man"),
        None => singular(word),
    };
    let name = fold(name);
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(one).collect()
}

pub fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

/// Who is meant, whatever their number and arms: `10 Spearmen w/ Shields` is `spearman`.
pub fn stem(name: &str) -> String {
    let name = counted(name).map_or(name, |(_, rest)| rest);
    let words = words(name.split(['(', '[']).next().unwrap_or_default());
    words.iter().take_while(|word| !["w", "with"].contains(&word.as_str())).join(" ")
}

/// Whether two names share a word or its beginning, as Pike Block and Pikeman do.
pub fn are_alike(one: &str, other: &str) -> bool {
    let beginnings = |name: &str| {
        let words = words(name).into_iter().filter(|word| word.chars().count() > 2);
        words.map(|word| word.chars().take(4).collect()).collect::<BTreeSet<String>>()
    };
    !beginnings(one).is_disjoint(&beginnings(other))
}

/// `10 Spearmen` or `10x Spearmen`, as its number and the rest.
pub fn counted(name: &str) -> Option<(u32, &str)> {
    let (number, rest) = name.split_once(' ')?;
    let number = number.trim_end_matches(['x', '×']);
    if !number.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    Some((number.parse().ok()?, rest.strip_prefix("x ").unwrap_or(rest)))
}
