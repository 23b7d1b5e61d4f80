//! Small pieces of English, and the folding that makes case and accents not matter.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Text that is written in the source, or else read from a file at run time.
pub type Text = Cow<'static, str>;

/// Lower case, no accents, straight apostrophes: the form in which text is compared.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for letter in text.nfkd().flat_map(char::to_lowercase).filter(|&c| !is_combining_mark(c)) {
        match letter {
            '’' | '‘' | 'ʼ' => folded.push('\''),
            '‐' | '–' | '—' | '−' => folded.push('-'),
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            other => folded.push(other),
        }
    }
    folded
}

/// Folds one of the language's own words, which may also be spelt the American way.
pub fn keyword(word: &str) -> String {
    let word = fold(word);
    // Few words have anything to replace, and looking for each is slow.
    if !word.contains(['_', ' ']) && !word.contains("defense") && !word.contains("harbor") {
        return word;
    }
    word.replace(['_', ' '], "-").replace("defense", "defence").replace("harbor", "harbour")
}

/// The name of a struct's field as JSON has it: `r#type` is `type`.
pub fn unraw(identifier: &str) -> &str {
    identifier.strip_prefix("r#").unwrap_or(identifier)
}

pub fn yes_or_no(text: &str) -> Option<bool> {
    match fold(text).as_str() {
        "yes" | "y" | "true" | "on" | "1" | "x" | "✓" => Some(true),
        "no" | "n" | "false" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Where a folded name stands in folded text as whole words.
pub fn places_of<'a>(name: &'a str, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    // Most texts lack the name, and to learn that is far quicker than to prepare a search.
    let found = text.contains(name).then(|| text.match_indices(name));
    found.into_iter().flatten().map(|(start, name)| start..start + name.len()).filter(|place| {
        !text[..place.start].ends_with(char::is_alphanumeric)
            && !text[place.end..].starts_with(char::is_alphanumeric)
    })
}

/// Whether a folded word is `noun`, singular or plural.
pub fn is_noun(word: &str, noun: &str) -> bool {
    let plural_of = |one: &str, many: &str| plurals(one).any(|plural| plural == many);
    // Whole vocabularies are searched with this, and most of their words differ at once.
    word.bytes().next() == noun.bytes().next()
        && (word == noun || plural_of(word, noun) || plural_of(noun, word))
}

/// Each spelling of a plural that is taken, where the letters do not show which is right.
pub fn plurals(noun: &str) -> impl Iterator<Item = String> {
    let is_in_doubt = ["ch", "sh", "x", "o"].iter().any(|end| noun.ends_with(end));
    let is_in_doubt = is_in_doubt || noun.ends_with("man");
    let endings = if is_in_doubt { &["s", "es"][..] } else { &[] };
    std::iter::once(plural(noun)).chain(endings.iter().map(move |end| [noun, end].concat()))
}

pub fn plural(noun: &str) -> String {
    match noun {
        "man" => "men".into(),
        "foot" => "feet".into(),
        _ if let Some(stem) = noun.strip_suffix("man").filter(|stem| is_a_trade(stem)) => {
            [stem, "men"].concat()
        }
        _ if ["mech", "tech", "loch"].iter().any(|hard| noun.ends_with(hard)) => {
            [noun, "s"].concat()
        }
        _ if ["ch", "sh", "x"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        _ if noun.ends_with('s') => noun.into(),
        _ => match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o'])) {
            Some(stem) => format!("{stem}ies"),
            None => [noun, "s"].concat(),
        },
    }
}

/// Whether the word before `man` makes a rifleman, and not a German.
fn is_a_trade(stem: &str) -> bool {
    let others = ["ger", "ro", "hu", "nor", "otto", "sha", "talis", "sher"];
    !others.iter().any(|other| stem.to_lowercase().ends_with(other))
}

/// The other way, for the nouns of commands and fields.
pub fn singular(noun: &str) -> String {
    let stem = |ending| noun.strip_suffix(ending).filter(|stem| stem.len() > 1);
    match noun {
        "men" => "man".into(),
        "feet" => "foot".into(),
        _ if noun.ends_with("ss") || noun.ends_with("us") => noun.into(),
        _ if let Some(stem) = stem("ies") => format!("{stem}y"),
        _ if noun.ends_with("ches") || noun.ends_with("sses") => noun[..noun.len() - 2].into(),
        _ => stem("s").unwrap_or(noun).into(),
    }
}

/// "1 man", "3 men".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    if number == "1" { number + " " + noun } else { number + " " + &plural(noun) }
}

/// With a full stop, unless it ends in a stop of its own: "Charge!"
pub fn stopped(text: &str) -> String {
    if text.ends_with(['.', '!', '?']) { text.into() } else { format!("{text}.") }
}

/// "12,500".
pub fn grouped(number: impl Into<u64>) -> String {
    let mut digits = number.into().to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

pub fn join<T: Display>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items.into_iter().join(between)
}

/// "a, b or c", where `last` is "or".
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((end, start)) if !start.is_empty() => format!("{} {last} {end}", start.join(", ")),
        _ => items.concat(),
    }
}

pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// Cuts text to `most` letters, marking the cut.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => text.into(),
    }
}

/// Whether a character could steer a terminal, or reorder the text around it.
pub fn is_control(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// One line of text with single spaces and no control characters.
pub fn tidy(text: &str) -> String {
    let is_plain = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_graphic);
    if text.as_bytes().split(|&byte| byte == b' ').all(is_plain) {
        return text.into();
    }
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace().filter(|word| !word.chars().all(is_control)) {
        line.extend((!line.is_empty()).then_some(' '));
        line.extend(word.split(is_control));
    }
    line
}

/// Text that is safe to show: its lines are kept, and its control characters dropped.
pub fn harmless(text: &str) -> String {
    text.replace('\t', " ").replace(|letter| letter != '\n' && is_control(letter), "")
}

/// JSON lets some control characters stand bare, but it is often printed to a terminal.
pub fn escape_controls(json: String) -> String {
    let is_bare = |letter: char| letter != '\n' && is_control(letter);
    // Most lines are all printable ASCII, which `fold` finds out many bytes at a time.
    let is_plain = json.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'));
    if is_plain || !json.contains(is_bare) {
        return json;
    }
    let escape = |letter: char| {
        if is_bare(letter) { format!("\\u{:04x}", letter as u32) } else { letter.into() }
    };
    json.chars().map(escape).collect()
}

pub const FULL: char = '█';
const EMPTY: char = '░';

/// A bar that is full only when `part` is the whole, and empty only when it is nothing.
pub fn gauge(part: u32, whole: u32, width: u32) -> String {
    let full = match part {
        _ if part >= whole => width,
        0 => 0,
        _ => ((u64::from(part) * u64::from(width) / u64::from(whole)) as u32).max(1),
    };
    (0..width).map(|cell| if cell < full { FULL } else { EMPTY }).collect()
}

/// A chance as a percentage. Only `0.0` reads 0% and only `1.0` reads 100%.
pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        _ if chance <= 0.0 => "0%".into(),
        _ if chance >= 1.0 => "100%".into(),
        ..0.1 => "<0.1%".into(),
        hundredths if hundredths > 99.9 => ">99.9%".into(),
        hundredths @ 9.95..99.45 => format!("{hundredths:.0}%"),
        hundredths => format!("{hundredths:.1}%").replace(".0%", "%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_ignores_case_accents_and_curly_apostrophes() {
        assert_eq!(fold("KÖNIGSEGG King’s Großherzog"), "konigsegg king's grossherzog");
        assert_eq!(fold("Gre\u{302}le"), fold("Grêle"));
    }

    #[test]
    fn an_uncertain_chance_never_reads_as_certain() {
        let shown = [0.0, 1e-9, 0.05, 0.0833, 0.5833, 0.996, 1.0 - 1e-9, 1.0].map(percent);
        assert_eq!(shown, ["0%", "<0.1%", "5%", "8.3%", "58%", "99.6%", ">99.9%", "100%"]);
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([0u32, 999, 1250, 1_000_000].map(grouped), ["0", "999", "1,250", "1,000,000"]);
    }

    #[test]
    fn a_gauge_keeps_its_ends_for_none_and_all() {
        assert_eq!([0, 1, 29, 30].map(|part| gauge(part, 30, 4)), ["░░░░", "█░░░", "███░", "████"]);
    }
}
