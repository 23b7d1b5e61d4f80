//! The ordinary English that a referee puts around the words that matter.

use crate::base::text::fold;

/// They may be left out of any line. No word that denies or compares belongs here.
const SMALL: &str = "a an the and then at on onto in into to towards toward with by from against \
    v vs versus within of for as upon is are was were has have been now again another more its \
    his her their all both each please up called named between behind that this it me what how many \
    much longer what's whats do does did need needs across every actually sorry oh okay ok if \
    just also still too there they them he she we our already immediately finally back taking";

/// They turn a line's sense round, so a guess that left one out would be worse than none.
pub const DENIALS: [&str; 9] =
    ["no", "not", "never", "without", "except", "avoiding", "don't", "doesn't", "hold"];

/// After one of these comes who is acted upon.
pub const BEFORE_TARGET: [&str; 5] = ["at", "on", "onto", "upon", "against"];
/// After one of these may come who acts.
pub const BEFORE_ACTOR: [&str; 3] = ["with", "by", "from"];

/// What two do to each other, so that `with` may name either of them.
pub const MUTUAL: [&str; 6] = ["battle", "engage", "fight", "firefight", "melee", "merge"];

const NUMBERS: &str = "one two three four five six seven eight nine ten eleven twelve";

const IRREGULAR: [(&str, &str); 19] = [
    ("are", "is"),
    ("blew", "blow"),
    ("blown", "blow"),
    ("broke", "break"),
    ("built", "build"),
    ("dug", "dig"),
    ("fell", "fall"),
    ("fought", "fight"),
    ("gave", "give"),
    ("got", "get"),
    ("laid", "lay"),
    ("lost", "lose"),
    ("sent", "send"),
    ("shot", "shoot"),
    ("took", "take"),
    ("was", "is"),
    ("were", "is"),
    ("went", "go"),
    ("won", "win"),
];

pub fn is_small(word: &str) -> bool {
    let word = fold(word);
    SMALL.split_whitespace().any(|small| small == word)
}

/// 2, for "two". With a capital it may be part of a name, like Ninety Six.
pub fn spelt_number(word: &str) -> Option<usize> {
    NUMBERS.split(' ').position(|number| number == word).map(|at| at + 1)
}

/// Whether two folded words name one nation or its people: `austria`, `austrian`, `austrians`.
pub fn is_same_nation(one: &str, other: &str) -> bool {
    const ENDINGS: [&str; 12] =
        ["ians", "ian", "ans", "an", "ish", "ese", "ia", "en", "es", "y", "a", "s"];
    const IRREGULAR: [[&str; 2]; 8] = [
        ["britain", "british"],
        ["denmark", "danish"],
        ["england", "english"],
        ["france", "french"],
        ["holland", "dutch"],
        ["poland", "polish"],
        ["scotland", "scottish"],
        ["spain", "spanish"],
    ];
    let stem = |word: &str| {
        let word = IRREGULAR.iter().find(|it| it[0] == word).map_or(word, |it| it[1]);
        let stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
        stems.min_by_key(|stem| stem.len()).filter(|stem| stem.len() > 3).unwrap_or(word).to_owned()
    };
    stem(one) == stem(other)
}

/// Whether a folded word is a form of a verb: `marches`, `dug`, `firing`, `resupplied`.
pub fn is_form_of(word: &str, verb: &str) -> bool {
    let ends_in = |stem: &str, endings: &[&str]| {
        word.strip_prefix(stem).is_some_and(|ending| endings.contains(&ending))
    };
    let doubled = verb.chars().chain(verb.chars().last()).collect::<String>();
    ends_in(verb, &["", "s", "es", "ed", "ing"])
        || ends_in(&doubled, &["ed", "ing"])
        || verb.strip_suffix('e').is_some_and(|stem| ends_in(stem, &["ed", "ing"]))
        || verb.strip_suffix('y').is_some_and(|stem| ends_in(stem, &["ies", "ied"]))
        || IRREGULAR.contains(&(word, verb))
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
            return stem
                .contains(char::is_alphabetic)
                .then(|| Self { stem: Some(stem.into()), number });
        }
        let number = name.trim_end_matches(char::is_alphabetic).parse().ok()?;
        Some(Self { stem: None, number }).filter(|it| it.name(number) == fold(name))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.stem.as_deref().map(fold) == other.stem.as_deref().map(fold)
    }

    /// Every name from this one to another, if that is a later one of the same series.
    pub fn up_to(&self, last: &Self) -> Option<impl Iterator<Item = String> + use<'_>> {
        let numbers = self.number..=last.number;
        (self.is_like(last) && self.number < last.number).then(|| numbers.map(|it| self.name(it)))
    }

    fn name(&self, number: u32) -> String {
        match (&self.stem, number % 100, number % 10) {
            (Some(stem), ..) => format!("{stem}{number}"),
            (None, 11..=13, _) | (None, _, 0 | 4..) => format!("{number}th"),
            (None, _, last) => format!("{number}{}", ["st", "nd", "rd"][last as usize - 1]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verb_is_known_in_all_its_forms() {
        let forms =
            ["marches march", "firing fire", "digging dig", "dug dig", "resupplied resupply"];
        for (word, verb) in forms.map(|pair| pair.split_once(' ').unwrap()) {
            assert!(is_form_of(word, verb), "{word}");
        }
        assert!(!is_form_of("firefight", "fire"));
    }

    #[test]
    fn a_nation_is_known_by_its_people() {
        for pair in ["austrian austrians", "swedish sweden", "french france", "russians russia"] {
            let (one, other) = pair.split_once(' ').unwrap();
            assert!(is_same_nation(one, other), "{pair}");
        }
        assert!(!is_same_nation("russian", "prussia"));
    }

    #[test]
    fn a_range_runs_through_one_series() {
        let range = |first, last| {
            Some(Vec::from_iter(Numbered::of(first)?.up_to(&Numbered::of(last)?)?).join(" "))
        };
        assert_eq!(range("g9", "G11").unwrap(), "g9 g10 g11");
        assert_eq!(range("1st", "4th").unwrap(), "1st 2nd 3rd 4th");
        assert_eq!([range("g1", "f4"), range("g4", "g1"), range("1", "4")], [None, None, None]);
    }
}
