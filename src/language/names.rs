//! The tracked things that some words name: one in full or by its beginning, a numbered run of
//! them, or all of a side and a kind.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::english::{Numbered, is_grammar};
use super::lexer::{Shape, Words};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::matching;
use crate::base::text::{fold, is_noun, keyword, plural, plurals, tidy};
use crate::engine::Game;
use crate::engine::jargon::{Jargon, sayings};
use crate::model::{Id, Kind, Thing};

/// The most words that a name may run to without quotes.
const LONGEST: usize = 10;
/// The most that a word for a kind may run to.
pub const LONGEST_KIND: usize = 4;

#[derive(Clone)]
pub struct Named<'a> {
    pub things: Vec<&'a Thing>,
    /// The places of its first word, and after its last.
    pub start: usize,
    pub end: usize,
    /// It was not named in full.
    pub is_inferred: bool,
    /// It is all of some sort, and not a list of names.
    pub is_a_class: bool,
}

/// `all`, `the French guns`, `the mine`.
pub struct Class<'a> {
    /// Those that the screen knows of, and that are still in the game.
    pub members: Vec<&'a Thing>,
    pub start: usize,
    pub end: usize,
    /// It speaks of just one.
    pub is_singular: bool,
}

pub struct Namer<'a> {
    pub game: &'a Game<'a>,
    jargons: &'a [&'a Jargon],
    /// The things whose names begin with each word that has been looked up.
    begun: RefCell<HashMap<String, Rc<[Id]>>>,
    kind_words: OnceCell<HashMap<String, String>>,
    has_met_a_secret: Cell<bool>,
}

impl<'a> Namer<'a> {
    pub fn new(game: &'a Game<'a>, jargons: &'a [&'a Jargon]) -> Self {
        Self {
            game,
            jargons,
            begun: RefCell::default(),
            kind_words: OnceCell::new(),
            has_met_a_secret: Cell::new(false),
        }
    }

    /// Whether any words have been the full name of something that the screen may not know.
    pub fn has_met_a_secret(&self) -> bool {
        self.has_met_a_secret.get()
    }

    pub fn called(&self, name: &str) -> Option<&'a Thing> {
        let is_short_enough = name.len() <= 4 * limits::NAME_LETTERS;
        let name = is_short_enough.then(|| tidy(name))?;
        // The Prussians have Prussian guns.
        let side = |other: String| self.game.answering_to(&other).filter(|thing| thing.is_side());
        let in_the_other_number =
            || side(name.strip_suffix('s').map_or_else(|| format!("{name}s"), Into::into));
        let thing = self.game.answering_to(&name).or_else(in_the_other_number)?;
        if self.game.thing(thing.id).is_none() && !thing.is_side() {
            self.has_met_a_secret.set(true);
        }
        Some(thing)
    }

    /// The longest full name that begins at a place, of a thing that passes.
    pub fn exact(
        &self,
        words: Words,
        at: usize,
        passes: &dyn Fn(&Thing) -> bool,
    ) -> Option<Named<'a>> {
        let named = |thing, length| Named {
            things: vec![thing],
            start: at,
            end: at + length,
            is_inferred: false,
            is_a_class: false,
        };
        let first = words.get(at)?;
        if first.shape == Shape::Quoted {
            return self
                .called(&first.text)
                .filter(|thing| passes(thing))
                .map(|thing| named(thing, 1));
        }
        // A name may end in a full stop, which the lexer has taken for the line's.
        let with_stop = |length: usize| {
            let end = words[at + length - 1].end;
            let has_stop = words.line[end..].starts_with(['.', '!', '?']);
            has_stop.then(|| self.called(&words.line[first.start..=end]))?
        };
        (1..=LONGEST.min(words.len() - at)).rev().find_map(|length| {
            let thing = self.called(words.typed(at, length)).or_else(|| with_stop(length));
            thing.filter(|thing| passes(thing)).map(|thing| named(thing, length))
        })
    }

    /// The same with its kind before or after it: `sap north`, `the Royal battery`.
    pub fn with_kind(
        &self,
        words: Words,
        at: usize,
        passes: &dyn Fn(&Thing) -> bool,
    ) -> Option<Named<'a>> {
        let before = self.mere_kind_at(words, at).and_then(|(kind, end)| {
            self.exact(words, end, &|thing| thing.kind == *kind && passes(thing))
        });
        before.map(|named| Named { start: at, ..named }).or_else(|| {
            let named = self.exact(words, at, passes)?;
            let (kind, end) = self.mere_kind_at(words, named.end)?;
            let is_singular = is_singular(words.key(end - 1), kind);
            (named.things[0].kind == *kind && is_singular).then_some(Named { end, ..named })
        })
    }

    /// The one name that begins with the words at a place.
    pub fn begun(
        &self,
        words: Words,
        at: usize,
        passes: &dyn Fn(&Thing) -> bool,
    ) -> Result<Option<Named<'a>>> {
        let Some(first) = words.get(at).filter(|first| first.is_word() && !is_grammar(&first.key))
        else {
            return Ok(None);
        };
        let candidates = self.beginning_with(fold(&first.text));
        let most = words.from(at).iter().take(LONGEST).take_while(|token| token.is_word()).count();
        for length in (1..=most).rev() {
            let typed = words.typed(at, length);
            let begun = fold(&tidy(typed));
            let fits = |thing: &&&Thing| is_begun_by(thing.name.key(), &begun) && passes(thing);
            let mut fitting = candidates.iter().filter(fits).collect_vec();
            // A component's name begins with that of its whole.
            if !fitting.iter().all(|thing| thing.is_component()) {
                fitting.retain(|thing| !thing.is_component());
            }
            match fitting[..] {
                [] => {}
                [&only] => {
                    return Ok(Some(Named {
                        things: vec![only],
                        start: at,
                        end: at + length,
                        is_inferred: true,
                        is_a_class: false,
                    }));
                }
                ref several => {
                    let names = several.iter().map(|thing| thing.name.to_string()).collect_vec();
                    return Err(matching::ambiguous(typed, &names));
                }
            }
        }
        Ok(None)
    }

    /// The components of a thing that are called so, without its name before theirs: `bolt rifles`.
    pub fn components(
        &self,
        words: Words,
        at: usize,
        whole: &Thing,
        passes: &dyn Fn(&Thing) -> bool,
    ) -> Option<Named<'a>> {
        let top = self.game.top_of(whole).name.key();
        let own_name = |part: &'a Thing| {
            let name = part.name.key();
            let own =
                name.strip_prefix(top).or(name.strip_prefix(whole.name.key())).unwrap_or(name);
            Some((part, keyword(own.trim()))).filter(|_| passes(part))
        };
        let parts = self.game.components(whole.id).into_iter();
        let parts = parts.filter_map(|id| own_name(self.game.thing(id)?)).collect_vec();
        let most = if parts.is_empty() { 0 } else { LONGEST.min(words.len().saturating_sub(at)) };
        (1..=most).rev().find_map(|length| {
            let said = keyword(&words[at..at + length].iter().map(|token| &token.text).join(" "));
            let is_meant = |own: &str| {
                let unnumbered = own.rsplit_once('-').filter(|(_, end)| end.parse::<u32>().is_ok());
                is_noun(&said, own) || unnumbered.is_some_and(|(own, _)| is_noun(&said, own))
            };
            let meant = parts.iter().filter(|(_, own)| is_meant(own)).map(|(part, _)| *part);
            let mut things = meant.collect_vec();
            if !things.iter().all(|part| self.game.is_out(part.id)) {
                things.retain(|part| !self.game.is_out(part.id));
            }
            // One `Tank` of several is the one that has just that name.
            let exact = parts.iter().find(|(_, own)| *own == said && said != plural(&said));
            if let (Some((only, _)), 2..) = (exact, things.len()) {
                things = vec![only];
            }
            let (start, end, is_found) = (at, at + length, !things.is_empty());
            is_found.then_some(Named { things, start, end, is_inferred: true, is_a_class: false })
        })
    }

    fn beginning_with(&self, word: String) -> Vec<&'a Thing> {
        let find = |word: &String| {
            let is_begun = |thing: &&Thing| thing.name.key().starts_with(word.as_str());
            let goes_by_it = |thing: &&Thing| {
                self.game.called(thing.name.as_str()).is_some_and(|own| own.id == thing.id)
            };
            self.game.things().filter(is_begun).filter(goes_by_it).map(|thing| thing.id).collect()
        };
        let ids = self.begun.borrow_mut().entry(word).or_insert_with_key(find).clone();
        ids.iter().filter_map(|&id| self.game.thing(id)).collect()
    }

    /// `g1 to g4` or `g1-g4`.
    pub fn run(
        &self,
        words: Words,
        at: usize,
        passes: &dyn Fn(&Thing) -> bool,
    ) -> Option<Named<'a>> {
        let (names, end) = numbered_run(words, at)?;
        let things = names.iter().map(|name| self.called(name).filter(|thing| passes(thing)));
        Some(Named {
            things: things.collect::<Option<_>>()?,
            start: at,
            end,
            is_inferred: true,
            is_a_class: false,
        })
    }

    /// `[all|both] [SIDE] KINDS`, `the [SIDE] KIND` or `SIDE KIND`.
    pub fn class(&self, words: Words, at: usize) -> Option<Class<'a>> {
        let quantifier = Some(words.key(at)).filter(|word| ["all", "both"].contains(word));
        let mut next = words.after_idle(at + usize::from(quantifier.is_some()));
        let side = self.exact(words, next, &Thing::is_side);
        next = side.as_ref().map_or(next, |side| side.end);
        let (kind, end) = self.mere_kind_at(words, next)?;
        let side = side.map(|side| side.things[0].id);
        let is_member = |thing: &&Thing| {
            side.is_none_or(|side| thing.side == Some(side)) && !self.game.is_out(thing.id)
        };
        let members = self.game.of_kind(kind).filter(is_member).collect_vec();
        let is_singular = quantifier.is_none() && is_singular(words.key(end - 1), kind);
        let is_definite = at > 0 && words.key(at - 1) == "the" || side.is_some();
        let is_a_class = match quantifier {
            Some("both") => members.len() == 2,
            Some(_) => true,
            None => is_definite,
        };
        is_a_class.then_some(Class { members, start: at, end, is_singular })
    }

    /// A kind in play, by its own word or another, and the place after that.
    pub fn kind_at(&self, words: Words, at: usize) -> Option<(&'a Kind, usize)> {
        let most =
            words.from(at).iter().take(LONGEST_KIND).take_while(|token| token.is_word()).count();
        let (word, end) = (1..=most).rev().find_map(|length| {
            let said = words[at..at + length].iter().map(|token| &token.key).join("-");
            let word = self.kind_words().get(&said)?;
            Some((word.as_str(), at + length))
        })?;
        Some((self.game.kinds_in_play().into_iter().find(|kind| kind.word() == word)?, end))
    }

    /// The same beside a name. If a thing of the kind is called so, the word is that thing.
    fn mere_kind_at(&self, words: Words, at: usize) -> Option<(&'a Kind, usize)> {
        self.kind_at(words, at).filter(|(kind, end)| {
            self.exact(words, at, &|thing| thing.kind == **kind).is_none_or(|it| it.end != *end)
        })
    }

    /// Each word for a kind, with the kind's own.
    fn kind_words(&self) -> &HashMap<String, String> {
        self.kind_words.get_or_init(|| {
            let rows = self.jargons.iter().flat_map(|jargon| &jargon.kinds);
            let synonyms = rows
                .filter(|(.., implied)| implied.is_empty())
                .flat_map(|&(row, kind, _)| sayings(row).map(move |said| (said, kind)));
            let own = self.game.rules.kinds().map(|kind| (kind.word(), kind.word()));
            let both_numbers = |(said, kind): (&str, &str)| {
                let words = plurals(&keyword(said)).chain([keyword(said)]).collect_vec();
                words.into_iter().map(|word| (word, kind.to_owned())).collect_vec()
            };
            own.chain(synonyms).flat_map(both_numbers).collect()
        })
    }
}

fn is_singular(said: &str, kind: &Kind) -> bool {
    said == kind.word() && plural(said) != said || !said.ends_with('s')
}

/// g1 is not the beginning of g12, but a name of its own.
fn is_begun_by(name: &str, begun: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    name.strip_prefix(begun)
        .is_some_and(|rest| !(begun.ends_with(is_digit) && rest.starts_with(is_digit)))
}

/// The names from `g1 to g4` or `g1-g4`, whether or not things have them, and the place after that.
pub fn numbered_run(words: Words, at: usize) -> Option<(Vec<String>, usize)> {
    let first = words.get(at).filter(|token| token.is_word())?;
    let between =
        |first: &str, last: &str| Numbered::of(first)?.up_to(&Numbered::of(last)?, limits::AT_ONCE);
    let spelt_out = words.get(at + 2).filter(|last| last.is_word() && words.key(at + 1) == "to");
    let spelt_out = spelt_out.and_then(|last| Some((between(&first.text, &last.text)?, at + 3)));
    spelt_out.or_else(|| {
        let (first, last) = first.text.split_once(['-', '–'])?;
        Some((between(first, last)?, at + 1))
    })
}

pub fn check_how_many(count: usize) -> Result<()> {
    if count > limits::AT_ONCE {
        return Err(error!("that is more than {} things at once", limits::AT_ONCE)
            .hint("split it into several lines"));
    }
    Ok(())
}
