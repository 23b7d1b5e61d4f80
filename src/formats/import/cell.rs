//! One cell: its text, and whether that is a range, a date, a heading for throws, or nothing.

use super::markup;
use crate::base::calendar::Month;
use crate::base::error::{Result, error};
use crate::base::number::with_decimal_point;
use crate::base::text::{fold, keyword, tidy};
use crate::dice::Span;
use crate::dice::notation::{Roll, looks_like_dice};
use crate::engine::charts::dice_in;

const ROLL_WORDS: [&str; 10] =
    ["roll", "die", "dice", "throw", "score", "range", "total", "%", "die-roll", "dice-roll"];
/// As spreadsheets set to other European languages shorten them.
const FOREIGN_MONTHS: [&str; 24] = [
    "janv", "fevr", "mars", "avr", "mai", "juin", "juil", "aout", "mrz", "okt", "dez", "mrt",
    "mei", "ene", "abr", "ago", "dic", "gen", "mag", "giu", "lug", "set", "ott", "fev",
];
/// A spreadsheet's day numbers from 1998 to 2064, which it shows once a date's format is lost.
const DAY_NUMBERS: std::ops::Range<u32> = 36_000..60_000;
/// What a spreadsheet takes for the start of a formula, and the apostrophe that stops it.
const FORMULA_MARKS: [char; 5] = ['=', '+', '-', '@', '\''];
/// Anything longer is prose.
const LONGEST_RANGE: usize = 60;

/// The dice that a header names: `2d6`, `Roll (d100)`, `D6 roll`. Of `d6/d12`, the rows must tell.
pub fn dice_of(header: &str) -> Option<Roll> {
    if header.split('/').filter(|part| looks_like_dice(part.trim())).count() > 1 {
        return None;
    }
    let whole = looks_like_dice(header).then(|| header.parse().ok()).flatten();
    whole.or_else(|| dice_in(header).next().map(|(_, dice)| dice))
}

/// Whether a header is that of a column of throws. `Effect (lasts 1d10 minutes)` is not.
pub fn heads_ranges(header: &str) -> bool {
    let header = fold(header);
    let is_rolling = |word: &str| looks_like_dice(word) || ROLL_WORDS.contains(&word);
    let words = || {
        let words = header.split([' ', '(', ')', ':']);
        words.filter(|word| word.contains(|c: char| c.is_alphabetic() || c == '%'))
    };
    words().any(is_rolling)
        && words().all(|word| is_rolling(word) || ["on", "result", "modified"].contains(&word))
}

/// What a spreadsheet makes of `1-3`: `01-Mar`, `3 Jan`, `1/3/2026`, `2026-03-01`, `46082`.
pub fn looks_like_date(cell: &str) -> bool {
    let parts: Vec<&str> =
        cell.split(['-', '/', '.', ' ', ':']).filter(|part| !part.is_empty()).collect();
    let numbers = parts.iter().filter(|part| part.parse::<u32>().is_ok()).count();
    let is_month =
        |part: &&str| Month::named(part).is_some() || FOREIGN_MONTHS.contains(&fold(part).as_str());
    match parts.len() {
        1 => cell.parse().is_ok_and(|day| DAY_NUMBERS.contains(&day)),
        2 if numbers == 2 => cell.contains('/') || (cell.ends_with('.') && !cell.contains('-')),
        2 | 3 if parts.iter().any(is_month) => numbers + 1 == parts.len(),
        length => numbers == length && length > 2 && Span::list(cell).is_err(),
    }
}

/// A date as a spreadsheet writes one, like `01-Feb` or `2026-02-01`, and not as a person does.
pub fn is_a_spreadsheets_date(cell: &str) -> bool {
    let numbers =
        || cell.split(|letter: char| !letter.is_ascii_digit()).filter(|part| !part.is_empty());
    let is_recent = numbers().any(|year| year.len() == 4 && year.starts_with("20"));
    let has_month = cell.contains(char::is_alphabetic) && numbers().all(|number| number.len() < 3);
    looks_like_date(cell) && cell.contains(['-', '/', '.']) && (is_recent || has_month)
}

/// What a spreadsheet shows for a formula that has gone wrong: `#REF!`, `#N/A`, `Err:502`.
pub fn is_an_error(cell: &str) -> bool {
    let is_named = |name: &str| {
        let is_shouted = name.contains(char::is_uppercase)
            && !name.contains([' '])
            && !name.contains(char::is_lowercase);
        is_shouted && (name.ends_with(['!', '?']) || ["N/A", "NV", "N/D", "N/B"].contains(&name))
    };
    cell.strip_prefix('#').is_some_and(is_named)
        || cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// A date counts, so that its column is still found and the date can be refused by name.
pub fn is_range(cell: &str) -> bool {
    cell.len() < LONGEST_RANGE
        && cell.contains(char::is_numeric)
        && (Span::list(cell).is_ok() || looks_like_date(cell))
}

/// A cell that says there is nothing here.
pub fn is_blank(cell: &str) -> bool {
    ["", "-", "--", "n/a"].contains(&fold(cell).as_str())
}

/// The same, in a column of numbers, where a cross can be nobody's name.
pub fn is_struck_out(cell: &str) -> bool {
    is_blank(cell) || cell.eq_ignore_ascii_case("x")
}

/// The word beside the sum at the foot of a column.
pub fn is_sum(cell: &str) -> bool {
    const SUMS: [&str; 5] = ["total", "totals", "sum", "subtotal", "grand-total"];
    SUMS.contains(&keyword(cell.trim_end_matches(':')).as_str())
}

/// Takes off what keeps a spreadsheet from reading a cell as a date or a formula.
pub fn plain(text: &str) -> String {
    let text = &narrowed(text.trim());
    match text.strip_prefix('\'') {
        Some(rest) if needs_guard(rest) || Span::list(rest).is_ok() => tidy(rest),
        _ => {
            let formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
            tidy(&markup::without_escapes(formula.unwrap_or(text)))
        }
    }
}

/// A number in the full-width digits of an East Asian keyboard, in plain ones.
fn narrowed(text: &str) -> String {
    let is_wide = text.chars().all(|letter| matches!(letter, '０'..='９' | '．' | '，' | '－'));
    if is_wide { fold(text) } else { text.into() }
}

/// Whether a spreadsheet would make a formula, a number, a date or a flag of text.
fn needs_guard(text: &str) -> bool {
    let figures = fold(text);
    let figures = ["am", "pm"].iter().fold(figures.as_str(), |it, end| it.trim_end_matches(end));
    text.starts_with(FORMULA_MARKS)
        || (figures.contains(char::is_numeric) && !figures.contains(char::is_alphabetic))
        || looks_like_date(text)
        || text.parse::<f64>().is_ok_and(f64::is_finite)
        || ["true", "false"].contains(&figures)
}

/// Text as a cell that a spreadsheet will not run, and that `import` will read back as it is.
pub fn guarded(text: &str) -> String {
    let text = tidy(text);
    if needs_guard(&text) { format!("'{text}") } else { text }
}

/// A number as a spreadsheet abroad writes it: `640,0`, `2,5` or `1.2E+03`.
/// `1.200` could be either of two.
pub fn figure(cell: &str) -> Result<String> {
    if cell.starts_with('=') {
        return Err(error!("the formula {cell} has no stored value")
            .hint("open the file in a spreadsheet, and save it again"));
    }
    if let Some(number) = cell.parse::<f64>().ok().filter(|_| cell.contains(['e', 'E'])) {
        return Ok(number.to_string());
    }
    let has_three_places =
        cell.rsplit_once('.').is_some_and(|(whole, places)| places.len() == 3 && whole != "0");
    if has_three_places && !cell.contains(',') && cell.parse::<f64>().is_ok() {
        return Err(error!("{cell} could be a fraction or thousands")
            .hint("write it without the point, or with fewer places"));
    }
    Ok(with_decimal_point(cell))
}

/// A number as a cell that `figure` will read back, less the dust of binary arithmetic.
pub fn of_number(number: f64) -> String {
    let text = format!("{number:.6}");
    unambiguous(text.trim_end_matches('0').trim_end_matches('.'))
}

/// A point before exactly three digits could be read back as thousands.
pub fn unambiguous(number: &str) -> String {
    if figure(number).is_ok() { number.into() } else { format!("{number}0") }
}

pub fn of_percentage(fraction: f64) -> String {
    of_number(100.0 * fraction) + "%"
}

pub fn of_flag(flag: bool) -> String {
    if flag { "yes" } else { "no" }.into()
}

pub fn of_iso_date(moment: &str) -> String {
    tidy(moment.split('T').next().unwrap_or_default())
}

/// A time. Odds typed as `3:1` become one, and `3:01` still reads as those odds.
pub fn of_minutes(minutes: u64) -> String {
    format!("{}:{:02}", minutes / 60, minutes % 60)
}
