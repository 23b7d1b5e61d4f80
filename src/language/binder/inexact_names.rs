//! Names that are only begun, are new, or are of nothing.

use super::things::open_to_names;
use super::{Introduced, Progress, Search};
use crate::base::error::{Error, error};
use crate::base::matching::Match;
use crate::base::name::{quote, quoted};
use crate::base::text::list;
use crate::engine::command::{Bare, Param, WordRole};
use crate::language::english::is_grammar;
use crate::language::failure::Failure;
use crate::language::lexer::Shape;
use crate::language::new_names::{Extent, NewNames};
use crate::language::terms::Sense;
use crate::model::{Kind, Thing};
use itertools::Itertools;

impl Search<'_> {
    /// The beginning of a name, or a new one. Says whether the word was taken for either.
    pub(super) fn inexact_name(
        &mut self,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> bool {
        let (namer, words) = (self.namer, self.words);
        let mut open = open_to_names(progress, introduced);
        // A stray word among a thing's fields is not taken for a link, nor for a new side.
        open.retain(|param| {
            introduced.is_some() || param.role != WordRole::Field && param.bare != Bare::Rare
        });
        let takes_new = |param: &&&Param| {
            let has_room = progress.clause.is_free(param) || param.many && introduced.is_some();
            has_room && param.names().is_some_and(|names| names.or_new)
        };
        // `side Norris` makes a side, but in `to Norris` he may be anything.
        let is_in_doubt = |param: &&Param| {
            let is_its_side = param.role == WordRole::Field && param.accepts(&Kind::SIDE);
            introduced.is_some_and(|introduced| introduced.is_by_marker)
                && (is_its_side || words.key(at.saturating_sub(1)) == "for")
        };
        let new = open.iter().find(takes_new).copied().filter(|param| !is_in_doubt(param));
        if namer.exact(words, at, &|_| true).is_some() && new.is_none() {
            return false;
        }
        let passes = |thing: &Thing| open.iter().any(|param| param.accepts(&thing.kind));
        match (namer.begun(words, at, &passes), new) {
            (Err(error), _) => self.fail_with(Failure::in_word(&words[at], error)),
            (Ok(Some(named)), Some(param)) if !named.things[0].is_side() => {
                self.fail_with(self.new_or_tracked(at, named.things[0].name.as_str(), param));
            }
            (Ok(Some(named)), _) => self.place(&named, progress, introduced),
            (Ok(None), Some(param)) => return self.new_name(at, param, progress, introduced),
            (Ok(None), None) => return false,
        }
        true
    }

    /// A word in small letters is a new name only where one is expected. It is none after `a`, or
    /// among the details: `dig a mine under curtain quickly`.
    fn is_a_stray(&self, at: usize, progress: &Progress, introduced: Option<&Introduced>) -> bool {
        let (token, clause) = (&self.words[at], &progress.clause);
        let is_plain = token.shape == Shape::Word && token.text.chars().all(char::is_lowercase);
        let Some(before) = at.checked_sub(1).filter(|_| is_plain && introduced.is_none()) else {
            return false;
        };
        let follows_its_type = (clause.terms.keyed(self.words.key(before)).iter())
            .any(|term| matches!(term.sense, Sense::Choice(_)));
        let is_a_detail = |param: &Param| {
            !clause.is_free(param) && (param.role == WordRole::Marked || param.numbers().is_some())
        };
        let has_details =
            !clause.bare_numbers.is_empty() || clause.terms.params.iter().any(is_a_detail);
        let follows_a = ["a", "an"].contains(&self.words[before].text.as_str());
        follows_a || has_details && !follows_its_type
    }

    fn new_name(
        &mut self,
        at: usize,
        param: &Param,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> bool {
        let (words, clause) = (self.words, &progress.clause);
        let new_names = NewNames { words, terms: &clause.terms, namer: self.namer };
        if !new_names.may_begin(at) || self.is_a_stray(at, progress, introduced) {
            return false;
        }
        let takes_new = |other: &&Param| {
            clause.is_free(other) && other.names().is_some_and(|names| names.or_new)
        };
        let is_one_of_several = clause.terms.params.iter().filter(takes_new).count() > 1;
        let is_before_text = self.signature().is_verbatim;
        let extent =
            if is_one_of_several || is_before_text { Extent::OneWord } else { Extent::Capitals };
        let (name, end) = match new_names.at(at, extent) {
            Ok(found) => found,
            Err(failure) => {
                self.fail_with(failure);
                return true;
            }
        };
        let kinds = param.names().map_or(&[][..], |names| &names.kinds);
        match self.namer.game.search(&name, kinds).or_numbered_anew(&name) {
            Match::Near(near)
                if words[at].shape != Shape::Quoted && param.role != WordRole::Field =>
            {
                self.fail_with(self.new_or_tracked(at, &near, param));
            }
            _ => self.go_on(end, progress, |search, progress| {
                search.give(&mut progress.clause, param, name.as_str().into())?;
                progress.note_name(param, kinds.first().cloned(), end);
                Ok(())
            }),
        }
        true
    }

    /// For a word that may be a new name, or else short for a tracked one or a slip for it.
    fn new_or_tracked(&self, at: usize, tracked: &str, param: &Param) -> Box<Failure> {
        let token = &self.words[at];
        let error = error!("no {} called {}", param.noun, token.text);
        let mut failure = Failure::in_word(token, error).meaning(Some(quote(tracked)));
        failure.error.hint = Some(format!(
            "did you mean {tracked}? If it is new, put {} in quotes",
            quoted(&token.text)
        ));
        failure
    }

    /// Why a word is no name that would do, if one is wanted.
    pub(super) fn unknown_name(
        &self,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> Option<Box<Failure>> {
        let (game, token) = (self.namer.game, &self.words[at]);
        let is_wanted = |param: &&Param| {
            let is_usual =
                introduced.is_some() || param.role != WordRole::Field && param.bare != Bare::Rare;
            is_usual && progress.clause.is_free(param)
        };
        let wanted =
            open_to_names(progress, introduced).into_iter().filter(is_wanted).collect_vec();
        let kinds: Vec<Kind> = wanted
            .iter()
            .filter_map(|param| param.names())
            .flat_map(|names| names.kinds.clone())
            .unique()
            .collect();
        if let Some(other) =
            self.namer.exact(self.words, at, &|_| true).map(|named| named.things[0])
        {
            let takes_it =
                |param: &&Param| param.names().is_some_and(|it| it.kinds.contains(&other.kind));
            let params =
                progress.clause.terms.params.iter().filter(|it| progress.clause.is_free(it));
            if let Some(param) = params
                .filter(takes_it)
                .find(|it| !it.markers.is_empty() && !kinds.contains(&other.kind))
                .filter(|_| introduced.is_none())
            {
                let error = error!("{} needs a word before it", other.name);
                let way_out = format!("say `{} {}`", param.markers[0], other.name);
                return Some(Failure::in_word(token, error.hint(way_out)));
            }
            let error = error!("{} will not do here: it is of the kind {}", other.name, other.kind);
            let hint = (!kinds.is_empty()).then(|| format!("this takes: {}", list(&kinds, "or")));
            return Some(Failure::in_word(token, Error { hint, ..error }));
        }
        let may_be_a_name =
            matches!(token.shape, Shape::Word | Shape::Quoted) && !is_grammar(&token.key);
        if wanted.is_empty() || !may_be_a_name {
            return None;
        }
        let (error, near) =
            match (game.look_up(&token.text, &kinds), game.search(&token.text, &kinds)) {
                (Err(error), Match::Near(near)) => (error, Some(quote(&near))),
                (Err(error), _) => (error, None),
                (Ok(longer), _) => {
                    (error!("nothing is called {}", token.text), Some(longer.name.typed()))
                }
            };
        Some(Failure::in_word(token, error).meaning(near))
    }
}
