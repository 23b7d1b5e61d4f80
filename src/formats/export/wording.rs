//! Making what was said at the table fit to be read afterwards.
//!
//! The journal keeps each answer in the words that it was given in, and opening it runs no rule. So
//! this works on those words, from closed lists: what it does not know, it leaves as it is.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;
use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::phrase::Phrase;
use crate::base::text::places_of;
use crate::engine::Weight;
use crate::engine::history::Step;
use crate::engine::story::{Line, Role};
use crate::view::Passage;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tense {
    /// For news.
    AsTold,
    Past,
}

/// A sentence that begins with one of these is an instruction to the referee.
const INSTRUCTIONS: [&str; 13] = [
    "Clear",
    "Fight it",
    "Give",
    "Halve",
    "It may respond",
    "Open a",
    "Out of order",
    "Owed",
    "Still owed",
    "Take",
    "The referee sets",
    "This is the moment",
    "Try again",
];
/// Instructions that are the only record of what happened, each with the words that say so.
const DEEDS: [(&str, &str); 3] =
    [("Lay ", "The sappers laid "), ("Put ", "The stormers put "), ("Take up ", "The fire undid ")];

/// Words that can only be verbs, each with its past.
const VERBS: &str = "is was, are were, has had, have had, does did, can could, may could, will would, \
    becomes became, begins began, blows blew, brings brought, capitulates capitulated, \
    carries carried, comes came, commits committed, defeats defeated, destroys destroyed, \
    dismounts dismounted, ends ended, engages engaged, entrenches entrenched, finds found, \
    forages foraged, gives gave, goes went, halts halted, holds held, joins joined, keeps kept, \
    leaves left, lifts lifted, lives lived, looks looked, loses lost, makes made, meets met, \
    mobilises mobilised, needs needed, occupies occupied, opens opened, owes owed, passes passed, \
    reaches reached, regroups regrouped, responds responded, retreats retreated, returns returned, \
    runs ran, stays stayed, surrenders surrendered, takes took, transfers transferred, wins won, \
    withdraws withdrew";
/// The same for words that are nouns after a number or an article, or at the start of a sentence.
const VERBS_OR_NOUNS: &str = "advances advanced, attacks attacked, charges charged, counts counted, \
    falls fell, fights fought, fires fired, gains gained, hits hit, marches marched, misses missed, \
    moves moved, posts posted, scores scored, sets set, springs sprang, stands stood, \
    starts started, stops stopped, storms stormed";
const BEFORE_A_NOUN: &str =
    "a all an any by few for from her his in its many more no of on the their to with";
/// The verbs of plural subjects, which are known only by the words around them.
const PHRASES: [(&str, &str); 21] = [
    ("must start", "had to start"),
    ("must throw", "had to throw"),
    ("must go", "had to go"),
    ("cannot", "could not"),
    ("still stand", "still stood"),
    ("go to the table", "went to the table"),
    ("go home", "went home"),
    ("hold their fire", "held their fire"),
    ("men forage", "men foraged"),
    ("figures dig", "figures dug"),
    ("batter a", "battered a"),
    ("of infantry join", "of infantry joined"),
    ("engineers fire", "engineers fired"),
    ("sappers fire", "sappers fired"),
    ("gunners work", "gunners worked"),
    ("people fight", "people fought"),
    ("people die", "people died"),
    ("tenth escape", "tenth escaped"),
    ("few live", "few lived"),
    ("crew live", "crew lived"),
    ("destroy", "destroyed"),
];

/// Drops the instructions from a passage, and puts the rest in a tense.
pub fn retell(passage: &mut Passage, tense: Tense, step: Step) {
    if passage.weight == Weight::Note || passage.is_erratum || passage.verb == "roll" {
        return;
    }
    // A month's entry may have hundreds of lines and of names.
    let named = LazyCell::new(|| {
        let things = passage.about.iter().filter_map(|&id| step.thing(id));
        let forms = things.flat_map(|thing| forms_of(thing.name.as_str()));
        forms.into_group_map_by(|name| words_of(name).next().unwrap_or_default().to_owned())
    });
    for line in
        passage.story.iter_mut().filter(|line| !matches!(line.role, Role::Why | Role::Header))
    {
        let text = line.text();
        if tense == Tense::AsTold && !may_instruct(&text) {
            continue;
        }
        let mentioned = line.mentions().flat_map(|thing| forms_of(&thing.name));
        let likely = words_of(&text).filter_map(|word| named.get(word)).flatten().cloned();
        let names = Vec::from_iter(mentioned.chain(likely));
        let role = line.role;
        for cell in &mut line.cells {
            *cell = retold(&cell.to_string(), role, tense, &names).into();
        }
    }
    passage.story.retain(|line: &Line| {
        line.role == Role::Header || !line.cells.iter().all(Phrase::is_empty)
    });
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A name as it is, and in capitals.
pub fn forms_of(name: &str) -> [String; 2] {
    [name.into(), name.to_uppercase()]
}

/// Whether any sentence of a text could be an instruction, whatever names it has.
fn may_instruct(text: &str) -> bool {
    let starts = [0].into_iter().chain(text.match_indices('.').map(|(at, _)| at + 1));
    let mut sentences = starts.map(|start| text[start..].trim_start());
    let openings = || INSTRUCTIONS.into_iter().chain(DEEDS.map(|(order, _)| order));
    text.contains('`') || sentences.any(|it| openings().any(|opening| it.starts_with(opening)))
}

fn retold(text: &str, role: Role, tense: Tense, names: &[String]) -> String {
    let in_tense =
        |text: &str| if tense == Tense::Past { in_the_past(text, names) } else { text.into() };
    match (role, text.split_once(": ")) {
        // What follows is its writer's.
        (Role::Letter, Some((heading, letter))) => format!("{}: {letter}", in_tense(heading)),
        (role, _) if role == Role::Row || !may_instruct(text) => in_tense(text),
        _ => {
            let told = sentences(text, names)
                .into_iter()
                .filter_map(|sentence| as_a_fact(sentence, names));
            Vec::from_iter(told.map(|sentence| in_tense(&sentence))).join(" ")
        }
    }
}

fn places_of_names(text: &str, names: &[String]) -> Vec<Range<usize>> {
    names.iter().flat_map(|name| places_of(name, text)).collect()
}

fn sentences<'t>(text: &'t str, names: &[String]) -> Vec<&'t str> {
    let (names, mut start) = (places_of_names(text, names), 0);
    let stops = text.match_indices(". ").map(|(at, _)| at + 1);
    let ends = stops.filter(|end| !names.iter().any(|name| name.contains(end))).chain([text.len()]);
    ends.map(|end| text[std::mem::replace(&mut start, end)..end].trim()).collect()
}

/// `None` if a sentence only tells the referee what to do.
fn as_a_fact(sentence: &str, names: &[String]) -> Option<String> {
    if places_of_names(sentence, names).iter().any(|name| name.start == 0)
        && !sentence.contains('`')
    {
        return Some(sentence.into());
    }
    let deed = DEEDS
        .iter()
        .find_map(|(order, deed)| Some(format!("{deed}{}", sentence.strip_prefix(order)?)));
    let begins_with = |words| {
        sentence.strip_prefix(words).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    let is_an_instruction = sentence.contains('`') || INSTRUCTIONS.into_iter().any(begins_with);
    deed.or_else(|| (!is_an_instruction).then(|| sentence.into()))
}

pub fn in_the_past(text: &str, names: &[String]) -> String {
    let (names, mut past) = (places_of_names(text, names), String::with_capacity(2 * text.len()));
    let (mut before, mut at) = ("", 0);
    for piece in text.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '-') {
        let word =
            piece.trim_end_matches(|letter: char| !letter.is_alphanumeric() && letter != '-');
        let is_a_name = names.iter().any(|name| name.contains(&at));
        match past_of(word, before).filter(|_| !is_a_name) {
            Some(verb) => past.extend([&verb, &piece[word.len()..]]),
            None => past.push_str(piece),
        }
        before = match word {
            _ if piece.ends_with('.') => "",
            "" => before,
            _ if is_a_name => "it",
            word => word,
        };
        at += piece.len();
    }
    for (present, then) in PHRASES {
        for place in Vec::from_iter(places_of(present, &past)).into_iter().rev() {
            past.replace_range(place, then);
        }
    }
    past
}

/// A word with one capital is a name or a month, and no verb.
fn past_of(word: &str, before: &str) -> Option<String> {
    type Pasts = LazyLock<FxHashMap<&'static str, &'static str>>;
    fn pairs(list: &str) -> FxHashMap<&str, &str> {
        list.split(", ").filter_map(|pair| pair.split_once(' ')).collect()
    }
    static SURE: Pasts = LazyLock::new(|| pairs(VERBS));
    static DOUBTFUL: Pasts = LazyLock::new(|| pairs(VERBS_OR_NOUNS));

    let is_loud = word.starts_with(char::is_uppercase);
    if is_loud && word.contains(char::is_lowercase) {
        return None;
    }
    let small = if is_loud { Cow::from(word.to_lowercase()) } else { word.into() };
    let is_a_noun = || {
        before.chars().all(|letter| letter.is_ascii_digit())
            || BEFORE_A_NOUN.split(' ').any(|word| word.eq_ignore_ascii_case(before))
    };
    let past = *SURE.get(&*small).or_else(|| DOUBTFUL.get(&*small).filter(|_| !is_a_noun()))?;
    match word {
        // It may be the month.
        "MAY" => None,
        _ if !is_loud => Some(past.into()),
        _ => Some(past.to_uppercase()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(text: &str, names: &[&str]) -> String {
        retold(
            text,
            Role::Plain,
            Tense::Past,
            &Vec::from_iter(names.iter().flat_map(|name| forms_of(name))),
        )
    }

    #[test]
    fn verbs_go_into_the_past_and_nouns_and_names_do_not() {
        let melee = "Melee: 16th scores 2 hits, and falls back 3 moves. NO HITS on May.";
        let past = "Melee: 16th scored 2 hits, and fell back 3 moves. NO HITS on May.";
        assert_eq!(told(melee, &["16th"]), past);
        assert_eq!(
            told("Both still stand. Two are still standing.", &[]),
            "Both still stood. Two were still standing."
        );
        let names = ["he who stands", "Take Two"];
        assert_eq!(
            told("HE WHO STANDS WINS. Take Two is shut in.", &names),
            "HE WHO STANDS WON. Take Two was shut in."
        );
    }

    #[test]
    fn an_instruction_is_dropped_whole() {
        let loss = "St. Pol loses 9 men. Take St. Pol out of the front for good. It is `lost`.";
        assert_eq!(told(loss, &["St. Pol"]), "St. Pol lost 9 men.");
        assert_eq!(
            told("The referee sets men 0. Royal: DESTROYED.", &["Royal"]),
            "Royal: DESTROYED."
        );
    }
}
