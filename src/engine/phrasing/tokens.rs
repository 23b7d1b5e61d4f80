//! A line as names, numbers and terms, each of which may have been typed as several words.

use itertools::Itertools;

use super::jargon::Terms;
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::matching::Match;
use crate::base::number::is_number;
use crate::base::speech::{DENIALS, Numbered, is_same_nation, is_small, spelt_number};
use crate::base::text::{is_noun, join, keyword};
use crate::base::value::Value;
use crate::base::words::{Word, quote, words};
use crate::engine::Game;
use crate::model::{Kind, Thing};

/// In words.
const LONGEST_NAME: usize = 5;
const LONGEST_TERM: usize = 4;

#[derive(Debug, Clone)]
pub struct Token<'a> {
    /// As it must be typed.
    pub text: String,
    /// As a word of the language; empty if it was quoted.
    pub word: String,
    pub thing: Option<&'a Thing>,
    /// It follows a comma or an `and`.
    pub is_listed: bool,
}

impl<'a> Token<'a> {
    pub fn plain(text: &str) -> Self {
        Self { text: text.into(), word: keyword(text), thing: None, is_listed: false }
    }

    pub fn naming(thing: &'a Thing) -> Self {
        Self { thing: Some(thing), ..Self::plain(&thing.name.typed()) }
    }

    pub fn is_number(&self) -> bool {
        is_number(&self.word)
    }

    pub fn is_small(&self) -> bool {
        self.thing.is_none() && is_small(&self.word)
    }

    pub fn is_one_of(&self, words: &[&str]) -> bool {
        self.thing.is_none() && words.contains(&self.word.as_str())
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    /// Without its quotes.
    pub fn bare(&self) -> &str {
        if self.word.is_empty() { self.text.trim_matches('"') } else { &self.text }
    }

    /// Several words as one new name.
    pub fn joined(tokens: &[Self]) -> Self {
        let text = quote(&join(tokens.iter().map(Self::bare), " "));
        Self { text, word: String::new(), thing: None, is_listed: tokens[0].is_listed }
    }

    /// Whether both are things of one kind and one side, as those are that act together.
    pub fn is_fellow_of(&self, other: &Self) -> bool {
        let things = self.thing.zip(other.thing);
        things.is_some_and(|(one, other)| (&one.kind, one.side) == (&other.kind, other.side))
    }
}

/// Whether the beginning of a name will do. It will not where a word may be a new name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Whole,
    Begun,
}

pub fn tokens<'a>(
    text: &str,
    terms: &Terms,
    names: Names,
    game: &'a Game,
) -> Result<Vec<Token<'a>>> {
    let all: Vec<Word> = words(text).take(limits::AT_ONCE + 1).collect::<Result<_>>()?;
    let all = Vec::from_iter(all.into_iter().flat_map(|word| pieces(word, text, terms, game)));
    let (mut tokens, mut rest, mut is_listed) = (Vec::<Token>::new(), &all[..], false);
    while !rest.is_empty() && tokens.len() <= limits::AT_ONCE {
        let (token, length) = next(rest, terms, names, game);
        if token.is_one_of(&["and", "&", ",", ";"]) {
            is_listed = true;
        } else {
            tokens.push(Token { is_listed: std::mem::take(&mut is_listed), ..token });
        }
        rest = &rest[length..];
    }
    let tokens = with_ranges(tokens, game);
    if tokens.len() > limits::AT_ONCE {
        return Err(too_many());
    }
    Ok(tokens)
}

pub fn too_many() -> crate::base::error::Error {
    error!("that is more than {} at once", limits::AT_ONCE).hint("split it into several lines")
}

/// Parts a word from its punctuation, `24pdr` into a number and its unit, and `g1-g4` into a range.
fn pieces(word: Word, line: &str, terms: &Terms, game: &Game) -> Vec<Word> {
    let piece = |text: &str| Word { text: text.into(), ..word.clone() };
    let is_name = |text: &str| game.answering_to(text).is_some();
    let bare = word.text.trim_end_matches(['.', ';', ':', '!', '?']);
    let owner = ["'s", "’s", "'", "’"].iter().find_map(|ending| bare.strip_suffix(ending));
    let (number, unit) = bare.split_at(bare.find(char::is_alphabetic).unwrap_or(0));
    let number = number.trim_end_matches('-');
    let (letters, figures) = bare.split_at(bare.find(char::is_numeric).unwrap_or(0));
    let is_range = |(first, last): &(&str, &str)| range(first, last).is_some();
    let mut pieces = match owner {
        _ if word.quoted || is_name(&word.text) || word.text == "," => vec![word.clone()],
        _ if bare.is_empty() => Vec::new(),
        _ if is_name(bare) => vec![piece(bare)],
        Some(owner) if is_name(owner) || terms.knows(&keyword(owner)) && !is_small(bare) => {
            vec![piece(owner)]
        }
        _ if is_number(number) && terms.knows(&keyword(unit)) && !is_small_unit(unit, terms) => {
            vec![piece(number), piece(unit)]
        }
        // `TL3`, but `g1` and `gun1` are names.
        _ if letters.len() == 2
            && terms.term(&keyword(letters)).is_some()
            && is_number(figures) =>
        {
            vec![piece(letters), piece(figures)]
        }
        _ if let Some((first, last)) = bare.split_once(['-', '–']).filter(is_range) => {
            vec![piece(first), piece("to"), piece(last)]
        }
        _ if let Some((one, other)) = bare.split_once(['-', '–'])
            && is_name(one)
            && is_name(other) =>
        {
            vec![piece(one), piece(other)]
        }
        _ => vec![piece(bare)],
    };
    if line[..word.end].ends_with([',', ';']) {
        pieces.push(Word { quoted: false, ..piece(",") });
    }
    pieces
}

/// `12in` has a unit, but `1a` is a name.
fn is_small_unit(unit: &str, terms: &Terms) -> bool {
    is_small(unit) && terms.meanings(&keyword(unit)).is_empty()
}

/// The longest name or term that some words begin with, and how many of them it takes.
fn next<'a>(words: &[Word], terms: &Terms, names: Names, game: &'a Game) -> (Token<'a>, usize) {
    let first = &words[0];
    let begun = |length: usize, between| join(words[..length].iter().map(|it| &it.text), between);
    for length in (2..=words.len().min(LONGEST_NAME)).rev() {
        if let Some(thing) = game.answering_to(&begun(length, " ")) {
            return (Token { word: String::new(), ..Token::naming(thing) }, length);
        }
        let phrase = keyword(&begun(length, "-"));
        if ["half-a", "half-an"].contains(&&*phrase) {
            return (Token::plain("0.5"), length);
        }
        let is_bare = words[..length].iter().all(|word| !word.quoted);
        if length <= LONGEST_TERM && is_bare && terms.knows(&phrase) {
            return (Token::plain(&phrase), length);
        }
    }
    let thing = game.answering_to(&first.text);
    if first.quoted {
        let text = format!("\"{}\"", first.text);
        return (Token { text, word: String::new(), thing, is_listed: false }, 1);
    }
    let spelt = spelt_number(&first.text).filter(|_| thing.is_none());
    let token =
        Token { thing, ..Token::plain(&spelt.map_or(first.text.clone(), |it| it.to_string())) };
    let is_unknown = thing.is_none() && !token.is_number() && !terms.knows(&token.word);
    let is_kind = || game.rules.kinds().any(|kind| is_noun(&token.word, kind.word()));
    if !is_unknown || is_kind() || token.is_one_of(&DENIALS) {
        return (token, 1);
    }
    let may_be_begun = names == Names::Begun && !terms.all().any(|it| it.starts_with(&token.word));
    let thing = side_of_people(&token.word, game).or_else(|| match game.search(&token.text, &[]) {
        Match::One(thing) if may_be_begun => Some(thing),
        Match::Nothing if may_be_begun && token.is_capitalised() => surnamed(&token.word, game),
        _ => None,
    });
    (thing.map_or(token, Token::naming), 1)
}

/// The one thing whose name ends in a word: `Dragoons`, for the 17th Dragoons.
fn surnamed<'a>(word: &str, game: &'a Game) -> Option<&'a Thing> {
    let ends_in_it = |it: &&Thing| it.name.key().rsplit_once(' ').is_some_and(|it| it.1 == word);
    game.things().filter(ends_in_it).exactly_one().ok()
}

/// The one side whose people a word names: `Prussian`, `Swedes`.
fn side_of_people<'a>(word: &str, game: &'a Game) -> Option<&'a Thing> {
    let sides = game.ids_of(&Kind::SIDE).into_iter().filter_map(|id| game.thing(id));
    sides.filter(|side| is_same_nation(word, &keyword(side.name.as_str()))).exactly_one().ok()
}

fn range(first: &str, last: &str) -> Option<Vec<String>> {
    let first = Numbered::of(first)?;
    Some(first.up_to(&Numbered::of(last)?)?.take(limits::AT_ONCE + 1).collect())
}

/// Spells out `g1 to g4`. A range of tracked things has those that are there to be seen.
fn with_ranges<'a>(tokens: Vec<Token<'a>>, game: &'a Game) -> Vec<Token<'a>> {
    let (mut all, mut rest) = (Vec::new(), &tokens[..]);
    while let [first, later @ ..] = rest {
        all.push(first.clone());
        rest = later;
        if let [to, last, ..] = later
            && to.is_one_of(&["to", "through", "-"])
            && (first.is_fellow_of(last) || (first.thing.is_none() && last.thing.is_none()))
            && let Some(names) = range(first.bare(), last.bare())
        {
            let listed = |name: &String| Token {
                thing: game.called(name),
                is_listed: true,
                ..Token::plain(&quote(name))
            };
            let between = names[1..names.len() - 1].iter().map(listed);
            all.extend(between.filter(|token| first.thing.is_none() || token.is_fellow_of(first)));
            all.push(Token { is_listed: true, ..last.clone() });
            rest = &later[2..];
        }
    }
    all
}

/// In `sap north` and `Gates's army`, the name says it all.
pub fn without_kinds_of_names<'a>(mut tokens: Vec<Token<'a>>, terms: &Terms) -> Vec<Token<'a>> {
    for at in (0..tokens.len()).rev() {
        let (before, token) = (at.checked_sub(1).map(|at| &tokens[at]), &tokens[at]);
        let after = tokens.get(at + 1);
        let is_kind_of = |other: Option<&Token>| {
            other.and_then(|it| it.thing).is_some_and(|it| is_noun(&token.word, it.kind.word()))
        };
        let is_counted = [before, after].into_iter().flatten().any(Token::is_number)
            && terms.term(&token.word).is_some();
        let has_a_value = terms.needs_a_value(&token.word) && after.is_some_and(|it| !it.is_listed);
        let is_idle = token.thing.is_none() && !is_counted && !has_a_value;
        if is_idle && is_kind_of(after) {
            let is_listed = tokens.remove(at).is_listed;
            tokens[at].is_listed |= is_listed;
        } else if is_idle && !token.is_listed && is_kind_of(before) {
            tokens.remove(at);
        }
    }
    tokens
}

/// A loss is the same whatever its cause: `from Orange`, `to disease`, `in the explosion`.
pub fn without_the_cause<'a>(mut tokens: Vec<Token<'a>>, terms: &Terms) -> Vec<Token<'a>> {
    let Some(own) = tokens.first().and_then(|token| token.thing) else { return tokens };
    let is_mark = |at: &usize| {
        let is_before_the = tokens.get(at + 1).is_some_and(|next| next.word == "the");
        tokens[*at].is_one_of(&["from", "to", "by"])
            || is_before_the && tokens[*at].is_one_of(&["in", "during"])
    };
    // What a unit of its own side has to do with it may matter.
    let is_colour = |token: &&Token| match token.thing {
        Some(other) => own.side.zip(other.party()).is_some_and(|(own, other)| own != other),
        None if token.is_number() || token.is_listed => false,
        None => token.is_small() || terms.is_idle(&token.word) || !terms.knows(&token.word),
    };
    if let Some(start) = (0..tokens.len()).skip_while(|&at| !tokens[at].is_number()).find(is_mark) {
        let end = start + 1 + tokens[start + 1..].iter().take_while(is_colour).count();
        if tokens[end..].iter().all(|token| terms.term(&token.word).is_some()) {
            tokens.drain(start..end);
        }
    }
    tokens
}

/// `the defender` is the side that has that role. If none has, it stays a word; and with
/// `must_be_known`, one that may not be left out.
pub fn with_sides_for_roles<'a>(
    tokens: Vec<Token<'a>>,
    terms: &Terms,
    must_be_known: bool,
    game: &'a Game,
) -> Vec<Token<'a>> {
    let fields = game.fields_in_play(&Kind::SIDE);
    let roles = Terms::new(game).with_words(fields.iter().flat_map(|field| field.choices()));
    let resolved = |token: Token<'a>| {
        let is_own =
            |(meaning, _): &(&str, _)| !meaning.is_empty() && !meaning.starts_with("side ");
        let role = roles
            .term(&token.word)
            .or_else(|| roles.meanings(&token.word).into_iter().find(is_own));
        let is_spoken_for = token.thing.is_some()
            || terms.term(&token.word).is_some()
            || terms.meanings(&token.word).iter().any(is_own);
        let Some((role, _)) = role.filter(|_| !is_spoken_for) else { return token };
        let is_role = |(_, value): &(_, Value)| matches!(value, Value::Text(text) if text == role);
        let has_it = |side: &&Thing| {
            side.is_side() && game.values(side).is_ok_and(|it| it.0.iter().any(is_role))
        };
        match game.things().filter(has_it).collect::<Vec<_>>()[..] {
            [side] => Token { is_listed: token.is_listed, ..Token::naming(side) },
            _ if must_be_known => Token { word: String::new(), ..token },
            _ => token,
        }
    };
    tokens.into_iter().map(resolved).collect()
}

/// Makes one name of unknown words that each have a capital, like `New York` or `Gulf of Lions`.
pub fn with_long_names<'a>(mut tokens: Vec<Token<'a>>, terms: &Terms) -> Vec<Token<'a>> {
    let is_part = |it: &Token| {
        it.is_capitalised()
            && it.thing.is_none()
            && !it.is_small()
            && terms.term(&it.word).is_none()
    };
    for at in (0..tokens.len()).rev() {
        if let [first, of, last, ..] = &tokens[at..]
            && is_part(first)
            && of.word == "of"
            && last.is_capitalised()
            && !last.thing.is_some_and(Thing::is_side)
        {
            let name = Token::joined(&tokens[at..at + 3]);
            tokens.splice(at..at + 3, [name]);
        }
    }
    let runs = tokens.chunk_by(|one, next| is_part(one) && is_part(next) && !next.is_listed);
    runs.map(|run| if let [only] = run { only.clone() } else { Token::joined(run) }).collect()
}

/// Just the names and kinds in `me the French guns` or `the royal battery`, and any `for SIDE`.
pub fn without_idle_words(text: &str, game: &Game) -> Result<Vec<String>> {
    let terms = Terms::new(game).with_words(game.rules.kinds().map(|kind| kind.word()));
    let all = without_kinds_of_names(tokens(text, &terms, Names::Whole, game)?, &Terms::new(game));
    let kept = all.iter().filter(|token| !token.is_small() || token.word == "for").map(|token| {
        let meaning = terms.meanings(&token.word).into_iter().find_map(|it| it.0.split(' ').next());
        meaning
            .filter(|_| token.thing.is_none() && terms.term(&token.word).is_none())
            .unwrap_or(token.bare())
    });
    Ok(vec![join(kept, " ")])
}

/// The plain arguments of a command that takes a name and then free text, once for each name.
pub fn each_name(text: &str, game: &Game) -> Result<Vec<String>> {
    let all = tokens(text, &Terms::new(game), Names::Whole, game)?;
    let said = all.into_iter().filter(|token| !token.is_small());
    let (names, rest): (Vec<_>, Vec<_>) =
        said.partition(|token| token.thing.is_some_and(|thing| !thing.is_side()));
    let rest = join(rest.iter().filter(|it| it.thing.is_none()).map(|token| &token.text), " ");
    match names.is_empty() {
        true => Ok(vec![rest]),
        false => Ok(names.iter().map(|name| format!("{} {rest}", name.text)).collect()),
    }
}

/// The things whose whole names are among some words.
pub fn names_in<'a>(text: &str, game: &'a Game) -> Vec<&'a Thing> {
    let all = tokens(text, &Terms::new(game), Names::Whole, game).unwrap_or_default();
    all.iter().filter_map(|token| token.thing).collect()
}
