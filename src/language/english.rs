//! The little English that the grammar knows.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::base::text::fold;

/// The only words that may go unused, since none of them can change a meaning.
pub const IDLE: [&str; 6] = ["a", "an", "the", "please", "now", "also"];

/// Words that carry a sentence's sense without naming anything. A signature may give one a place;
/// otherwise it is refused. None is ever taken for a new name, or for the beginning of one.
const GRAMMAR: &str = "about above across after again against all almost already although and \
    another any are as at away back be because been before behind below beside between both but \
    by called can cannot could did do does don't doesn't down during each earlier either else every except \
    fewer for from had half has have he her here hidden him his how i if in instead into is isn't it \
    its later less like may maybe might more most must my named near neither never new no none nor not nothing \
    of off on once only onto or other our out over own per same secret secretly shall she should since \
    so some still than that their them then there these they this those though through till to today tomorrow tonight too \
    toward towards twice under unless until up upon us v versus via vs was we were what when where \
    whether which while who whose why will with within without won't would yesterday yet you";

/// Good names for a sap, but after `detaches 2 cavalry` they say which way.
pub const DIRECTIONS: [&str; 8] =
    ["north", "south", "east", "west", "left", "right", "forward", "ahead"];

/// What a game's time is counted in.
pub const SPANS_OF_PLAY: [&str; 11] = [
    "turn",
    "move",
    "phase",
    "round",
    "bound",
    "half-bound",
    "day",
    "week",
    "month",
    "season",
    "year",
];

pub const POSSESSIVES: [&str; 4] = ["its", "his", "her", "their"];

pub const DENIALS: [&str; 3] = ["no longer", "no", "not"];

/// After a list of names, these go on to say who is meant, so they cannot begin free text.
pub const QUALIFIERS: [&str; 14] = [
    "and",
    "apart",
    "bar",
    "besides",
    "but",
    "except",
    "excepting",
    "excluding",
    "nor",
    "not",
    "only",
    "or",
    "plus",
    "save",
];

const IRREGULAR: [(&str, &str); 29] = [
    ("are", "is"),
    ("beaten", "beat"),
    ("blew", "blow"),
    ("blown", "blow"),
    ("broke", "break"),
    ("broken", "break"),
    ("built", "build"),
    ("dug", "dig"),
    ("fell", "fall"),
    ("fought", "fight"),
    ("gave", "give"),
    ("given", "give"),
    ("gone", "go"),
    ("got", "get"),
    ("have", "has"),
    ("held", "hold"),
    ("kept", "keep"),
    ("laid", "lay"),
    ("left", "leave"),
    ("lost", "lose"),
    ("sent", "send"),
    ("shot", "shoot"),
    ("taken", "take"),
    ("threw", "throw"),
    ("took", "take"),
    ("went", "go"),
    ("withdrawn", "withdraw"),
    ("withdrew", "withdraw"),
    ("won", "win"),
];

/// Words that say how dice are to be thrown or read.
pub fn is_about_dice(key: &str) -> bool {
    const WORDS: &str = "apiece each every twice thrice times plus minus needing ones twos threes fours \
        fives sixes doubles reroll rerolling";
    WORDS.split_whitespace().any(|word| word == key)
}

pub fn is_idle(key: &str) -> bool {
    IDLE.contains(&key)
}

pub fn is_grammar(key: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| GRAMMAR.split_whitespace().collect());
    is_idle(key) || WORDS.contains(key)
}

/// Whether a folded word is a form of a verb: `marches`, `dug`, `firing`, `resupplied`.
pub fn is_form_of(word: &str, verb: &str) -> bool {
    let ends_in = |stem: &str, endings: &[&str]| {
        word.strip_prefix(stem).is_some_and(|ending| endings.contains(&ending))
    };
    let doubles_its_end = || {
        let ending = word.strip_prefix(verb).zip(verb.chars().last());
        ending
            .and_then(|(ending, last)| ending.strip_prefix(last))
            .is_some_and(|ending| ["ed", "ing"].contains(&ending))
    };
    ends_in(verb, &["", "s", "es", "ed", "ing"])
        || doubles_its_end()
        || verb.strip_suffix('e').is_some_and(|stem| ends_in(stem, &["ed", "ing"]))
        || verb.strip_suffix('y').is_some_and(|stem| ends_in(stem, &["ies", "ied"]))
        || IRREGULAR.contains(&(word, verb))
}

/// Whether a folded word can follow `has`, as `lost` and `fired` can and `fires` cannot.
pub fn is_past(word: &str) -> bool {
    word.ends_with("ed") || IRREGULAR.iter().any(|(form, _)| *form == word)
}

/// A name that ends in a number, like `g12`, or is one, like `23rd`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Numbered {
    /// `None` for an ordinal.
    stem: Option<String>,
    number: u32,
}

impl Numbered {
    pub fn of(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if let Ok(number) = name[stem.len()..].parse() {
            let named = Self { stem: Some(stem.into()), number };
            return (stem.contains(char::is_alphabetic) && named.name(number) == name)
                .then_some(named);
        }
        let number = name.trim_end_matches(char::is_alphabetic).parse().ok()?;
        Some(Self { stem: None, number }).filter(|ordinal| ordinal.name(number) == fold(name))
    }

    pub fn is_ordinal(&self) -> bool {
        self.stem.is_none()
    }

    /// Every name from this one to a later one of the same series, but no more than one past `most`.
    pub fn up_to(&self, last: &Self, most: usize) -> Option<Vec<String>> {
        let is_of_the_series = self.stem.as_deref().map(fold) == last.stem.as_deref().map(fold);
        let names = (self.number..=last.number).take(most + 1).map(|number| self.name(number));
        (is_of_the_series && self.number < last.number).then(|| names.collect())
    }

    fn name(&self, number: u32) -> String {
        match (&self.stem, number % 100, number % 10) {
            (Some(stem), ..) => format!("{stem}{number}"),
            (None, 11..=13, _) | (None, _, 0 | 4..) => format!("{number}th"),
            (None, _, last) => format!("{number}{}", ["st", "nd", "rd"][last as usize - 1]),
        }
    }
}

/// What sides are often called. These only ever cause a refusal, and are never taken for a side.
const USUAL_SIDES: &str = "allied allies america american americans austria austrian austrians axis \
    bavaria bavarian blue britain british confederate dutch england english france french german \
    germans germany green hanoverian imperial jacobite ottoman persian prussia prussian prussians \
    rebel rebels red roman romans rome russia russian russians saxon saxony soviet spain spanish \
    sweden swedish turkish union";

pub fn is_a_usual_side(key: &str) -> bool {
    USUAL_SIDES.split(' ').any(|side| side == key)
}
