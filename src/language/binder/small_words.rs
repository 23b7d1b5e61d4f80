//! Words of the grammar itself: `each`, denials, `who is`, and what brings in dice.

use itertools::Itertools;

use super::{Introduced, Progress, Search};
use crate::dice::{Given, parse_given};
use crate::engine::command::Param;
use crate::language::english::DENIALS;
use crate::language::lexer::Shape;
use crate::language::terms::{Sense, Term};
use crate::language::verbs::after_verb;
use crate::model::Part;
use crate::model::geography::Place;

const BEFORE_A_DESCRIPTION: [&str; 4] = ["who is", "who are", "which is", "which are"];
/// What brings in dice that are said and not put after `=`.
const BEFORE_DICE: [&str; 21] = [
    "i rolled",
    "i threw",
    "he rolled",
    "he threw",
    "they rolled",
    "they threw",
    "rolls",
    "rolled",
    "rolling",
    "roll",
    "throws",
    "threw",
    "throwing",
    "dice",
    "score",
    "scores",
    "scoring",
    "on a",
    "on an",
    "with a",
    "with an",
];

impl Search<'_> {
    /// Follows each such word that may stand at a place, or the verb said again.
    pub(super) fn small_word(&mut self, at: usize, progress: &Progress) {
        let (words, signature) = (self.words, self.signature());
        if words.key(at) == "each" {
            self.go_on(at + 1, progress, |_, progress| progress.clause.say_each());
        }
        if let Some(end) = words.after_any(at, &BEFORE_A_DESCRIPTION) {
            self.description(at, end, progress);
        }
        if words.key(at) == "off" {
            self.off(words.after_idle(at + 1), progress);
        }
        if let Some(end) = words.after_any(at, &DENIALS) {
            self.denial(words.after_idle(end), progress);
        }
        if !progress.steps.is_empty() && progress.clause.has_only_its_head(at) {
            let said = self.verb.synonym.map_or(&*signature.verb, |synonym| synonym.said);
            for end in said.split(", ").filter_map(|verb| after_verb(words, at, verb, true)) {
                self.go_on(end, progress, |_, progress| progress.clause.close_subject());
            }
        }
        if let Some(start) = words.after_any(at, &BEFORE_DICE) {
            self.said_dice(words.after_idle(start), progress, |first| {
                !matches!(first, Given::Word(_))
            });
        }
    }

    /// Takes the rest of the line for dice, if the first of them passes a test.
    pub(super) fn said_dice(
        &mut self,
        start: usize,
        progress: &Progress,
        passes: fn(&Given) -> bool,
    ) {
        let (words, signature) = (self.words, self.signature());
        let said = words.typed(start, words.len().saturating_sub(start));
        let own = signature.dice_words.as_ref();
        let dice = own.map_or_else(|| parse_given(said), |own| own.parse(said)).ok();
        if signature.has_odds && dice.as_ref().and_then(|dice| dice.first()).is_some_and(passes) {
            self.finish(words.len(), Progress { is_inferred: true, ..progress.clone() }, dice);
        }
    }

    /// What follows `who is` can only be a modifier of the name before it.
    fn description(&mut self, at: usize, end: usize, progress: &Progress) {
        let clause = &progress.clause;
        let name_end = at - usize::from(self.words.shape(at - 1) == Some(Shape::Comma));
        let Some(latest) = clause.latest.as_ref().filter(|_| clause.follows_a_name(name_end))
        else {
            return;
        };
        let is_its_own = |param: &Param| param.tie.owner() == Some(&latest.key);
        let params = clause.terms.params.iter().positions(is_its_own).collect_vec();
        // In `who is on the hill`, the preposition goes on from here.
        let is_a_marker = |term: &Term| term.sense == Sense::Marker && params.contains(&term.param);
        let start = match self.senses(end, progress, None) {
            Some((terms, after)) if terms.iter().any(is_a_marker) => after,
            _ => end,
        };
        self.introduced(start, progress, &Introduced { params, is_by_marker: true });
    }

    /// The dash of `road Glatz - Breslau`, which says no more than the order of the two does.
    pub(super) fn is_a_dash_between_towns(&self, at: usize, progress: &Progress) -> bool {
        let clause = &progress.clause;
        let is_for_a_town = |param: &&Param| {
            !param.is_marked() && param.names().is_some_and(|names| names.kinds == [Place::KIND])
        };
        let towns = || clause.terms.params.iter().filter(is_for_a_town);
        self.words[at].is_a_dash()
            && self.words.numeral(at).is_none()
            && clause.follows_a_name(at)
            && towns().map(|param| clause.is_free(param)).eq([false, true])
    }
}
