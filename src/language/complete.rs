//! What Tab offers, drawn from the same signatures and names that a line is read with.

use itertools::Itertools;

use super::Context;
use super::lexer::{Shape, Token, Words, tokens};
use super::names::Namer;
use super::parser::split_set;
use super::prefixes::{PREFIXES, Prefixes};
use super::terms::{Sense, Terms};
use super::verbs::{Verb, Verbs};
use crate::base::text::{fold, is_noun};
use crate::engine::command::{Args, Mode, Param, Suggests, Takes, WordRole};
use crate::engine::jargon::Voice;
use crate::engine::{Game, charts};
use crate::model::Thing;

#[derive(Debug, PartialEq)]
pub enum Completion {
    /// A path begins at this byte, and the front knows the files.
    File(usize),
    /// The word that begins at this byte could become any of these.
    Words(usize, Vec<String>),
}

/// `listed` gives the values that only the referee knows of, like campaigns, given the arguments.
pub fn complete(
    line: &str,
    context: &dyn Context,
    listed: &dyn Fn(Suggests, &[&str]) -> Vec<String>,
) -> Completion {
    let mut done = tokens(line);
    if let Some(open) = done.iter().position(|token| token.shape == Shape::Unclosed) {
        done.truncate(open + 1);
        done[open].end = line.len();
    }
    let is_being_typed = |last: &mut Token| {
        last.end == line.len()
            && matches!(last.shape, Shape::Word | Shape::Quoted | Shape::Unclosed | Shape::Stop)
    };
    let last_space = line.len() - line.rsplit(char::is_whitespace).next().unwrap_or_default().len();
    let start = done
        .pop_if(is_being_typed)
        .map_or(line.len(), |last| if last.shape == Shape::Stop { last_space } else { last.start });
    done.retain(|token| token.end <= start);
    let begun = fold(line[start..].trim_matches(['"', '“', '”']));

    let words = Words { line, tokens: &done };
    let prefixes = Prefixes::of(words, context);
    let words = words.from(prefixes.end);
    let mut game = context.game(prefixes.secret);
    let (guest, renamed) = split_set(words, &game).unwrap_or_default();
    game.guest = guest;
    let words = renamed.as_ref().map_or(words, |tokens| Words { tokens, ..words });
    let completer =
        Completer { words, game: &game, verbs: Verbs::new(&game, context.common()), listed };
    let offers = match completer.verb() {
        _ if words.is_empty() => completer.first_words(&begun, prefixes),
        Some((verb, _))
            if verb.end == words.len()
                && verb
                    .signature
                    .params
                    .first()
                    .is_some_and(|param| param.suggests == Suggests::Files) =>
        {
            return Completion::File(start);
        }
        Some((verb, _)) if words.iter().any(|token| token.shape == Shape::Equals) => {
            dice_words(&verb)
        }
        Some((verb, subject)) => completer.arguments(&verb, subject),
        None => completer.verbs_of_a_subject(),
    };
    let offers = offers.into_iter().filter(|offer| fold(offer).starts_with(&begun));
    Completion::Words(start, offers.sorted().dedup().collect())
}

fn owned<T: ToString>(words: impl IntoIterator<Item = T>) -> Vec<String> {
    words.into_iter().map(|word| word.to_string()).collect()
}

fn dice_words(verb: &Verb) -> Vec<String> {
    let own =
        verb.signature.dice_words.iter().flat_map(|words| words.faces.iter().chain(&words.counts));
    [owned(["hits", "total", "roll", "same", "stop"]), owned(own)].concat()
}

struct Completer<'a> {
    /// Those that are finished, after any prefixes.
    words: Words<'a>,
    game: &'a Game<'a>,
    verbs: Verbs<'a>,
    listed: &'a dyn Fn(Suggests, &[&str]) -> Vec<String>,
}

impl<'a> Completer<'a> {
    /// A thing that the screen knows of, at a place; and the place after it.
    fn thing_at(&self, at: usize) -> Option<(&'a Thing, usize)> {
        let (namer, is_known) =
            (Namer::new(self.game, &[]), |thing: &Thing| self.game.thing(thing.id).is_some());
        let named = namer
            .exact(self.words, at, &is_known)
            .or_else(|| namer.begun(self.words, at, &is_known).ok()?)?;
        Some((self.game.thing(named.things[0].id)?, named.end))
    }

    /// The line's verb, and its subject if it has one.
    fn verb(&self) -> Option<(Verb<'a>, Option<&'a Thing>)> {
        let first = |at, voice| self.verbs.at(self.words, at, voice).into_iter().flatten().next();
        first(0, Voice::Command).map(|verb| (verb, None)).or_else(|| {
            let (subject, end) = self.thing_at(0)?;
            Some((first(end, Voice::Sentence)?, Some(subject)))
        })
    }

    fn first_words(&self, begun: &str, prefixes: Prefixes) -> Vec<String> {
        let sets = || self.game.rules.sets();
        if begun.contains(':') {
            return owned(sets().flat_map(|set| {
                set.commands
                    .iter()
                    .map(|command| format!("{}:{}", set.name, command.signature.verb))
            }));
        }
        let until = (prefixes.mode == Mode::Odds).then_some("until");
        let verbs = owned(
            self.verbs
                .all()
                .map(|(signature, _)| signature.verb.as_ref())
                .chain(PREFIXES)
                .chain(until),
        );
        // Only as a last resort, or `bre` would stop at brands-hill: on its way to breach.
        if verbs.iter().any(|verb| verb.starts_with(begun)) {
            return verbs;
        }
        [owned(sets().map(|set| format!("{}:", set.name))), self.names(|_| true)].concat()
    }

    fn verbs_of_a_subject(&self) -> Vec<String> {
        let Some((subject, _)) = self.thing_at(0).filter(|(_, end)| *end == self.words.len())
        else {
            return Vec::new();
        };
        let can_act = |param: &Param| param.is_actor() && param.accepts(&subject.kind);
        let verbs = self.verbs.all().filter(|(signature, _)| signature.params.iter().any(can_act));
        owned(verbs.map(|(signature, _)| &signature.verb))
    }

    /// A job or the like is offered only where its own kind is wanted.
    fn names(&self, passes: impl Fn(&Thing) -> bool) -> Vec<String> {
        let is_incidental =
            |thing: &Thing| thing.owner().is_some() && self.game.made_by(&thing.kind).is_some();
        owned(
            self.game
                .things()
                .filter(|thing| passes(thing) && !is_incidental(thing))
                .map(|thing| &thing.name),
        )
    }

    /// The first argument, on which the rest of the parameters may depend.
    fn leading(&self, verb: &Verb, subject: Option<&Thing>) -> Args {
        let mut args = Args::default();
        let (said, params) = (self.words.key(verb.end), verb.signature.params.iter());
        for param in params.filter(|param| {
            verb.signature.more.is_some_and(|more| more.follow.contains(&&*param.key))
        }) {
            let arg = match param.takes {
                Takes::Kind => self
                    .game
                    .kinds_in_play()
                    .into_iter()
                    .find(|kind| is_noun(said, kind.word()))
                    .map(|kind| kind.stored_as().into()),
                Takes::Chart => charts::names(self.game)
                    .into_iter()
                    .find(|name| fold(name) == said)
                    .map(|name| name.as_str().into()),
                _ => subject
                    .or_else(|| Some(self.thing_at(verb.end)?.0))
                    .map(|thing| thing.id.into()),
            };
            args.0.extend(arg.map(|arg| (param.key.clone(), arg)));
        }
        args
    }

    fn arguments(&self, verb: &Verb<'a>, subject: Option<&Thing>) -> Vec<String> {
        let (words, leading) = (self.words, self.leading(verb, subject));
        let params = verb.signature.params_for(&leading, self.game).unwrap_or_default();
        let terms = Terms::new(&verb.signature.verb, params, &self.verbs.jargons(Some(verb)));
        let given = words.tokens[verb.end..].iter().map(|token| token.text.as_str()).collect_vec();
        let before = terms.keyed(words.key(words.len() - 1)).iter().filter(|_| !given.is_empty());
        let introduced =
            before.filter(|term| matches!(term.sense, Sense::Label | Sense::Marker)).collect_vec();
        if !introduced.is_empty() {
            return introduced
                .iter()
                .flat_map(|term| self.values(&terms.params[term.param], &given))
                .collect();
        }
        let is_next = |&(at, param): &(usize, &Param)| match param.takes {
            _ if param.is_marked() || param.role == WordRole::Field || leading.has(&param.key) => {
                false
            }
            Takes::Name(_) => true,
            Takes::Chart => given.is_empty(),
            Takes::Choice(_) => false,
            _ => at == given.len(),
        };
        let values = terms
            .params
            .iter()
            .enumerate()
            .filter(is_next)
            .flat_map(|(_, param)| self.values(param, &given));
        let has_text = verb.signature.is_verbatim && terms.params.len() <= given.len() + 1;
        let keywords =
            terms.own_words().filter(|word| !is_a_fields_choice(&terms, word)).map(String::from);
        let offers = values.chain(keywords).filter(|_| !has_text);
        offers.filter(|offer| !given.iter().any(|word| fold(word) == fold(offer))).collect()
    }

    fn values(&self, param: &Param, given: &[&str]) -> Vec<String> {
        match &param.takes {
            Takes::Name(names) if names.kinds.is_empty() => self.names(|_| true),
            Takes::Name(_) => owned(
                self.game
                    .things()
                    .filter(|thing| param.accepts(&thing.kind))
                    .map(|thing| &thing.name),
            ),
            Takes::Choice(words) => owned(words),
            Takes::Kind => owned(self.game.usual_kinds()),
            Takes::Chart => charts::names(self.game),
            _ => (self.listed)(param.suggests, given),
        }
    }
}

/// Those are offered after their field, so that the list of fields stays short.
fn is_a_fields_choice(terms: &Terms, word: &str) -> bool {
    let senses = terms.keyed(word);
    !senses.is_empty()
        && senses.iter().all(|term| {
            matches!(term.sense, Sense::Choice(_))
                && terms.params[term.param].role == WordRole::Field
        })
}
