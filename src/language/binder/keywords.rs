//! Flags, choices, prepositions and the names of parameters.

use itertools::Itertools;

use super::{Introduced, Progress, Search};
use crate::base::error::error;
use crate::engine::command::{Arg, Bare, Param, Takes, Tie, WordRole};
use crate::engine::jargon::Voice;
use crate::language::english::is_grammar;
use crate::language::failure::Failure;
use crate::language::lexer::Shape;
use crate::language::terms::{Sense, Spelling, Term};

/// The argument of a flag or a modifier that is only named.
pub fn raised(param: &Param) -> Option<Arg> {
    match param.takes {
        Takes::Flag => Some(Arg::Text(param.noun.clone())),
        Takes::YesNo => Some("yes".into()),
        Takes::Tally => Some("1".into()),
        _ => None,
    }
}

impl Search<'_> {
    /// The senses of the keyword at a place that can still be meant, and the place after it.
    pub(super) fn senses(
        &self,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> Option<(Vec<Term>, usize)> {
        let clause = &progress.clause;
        let (all, length) = clause.terms.at(self.words, at)?;
        let param = |term: &Term| &clause.terms.params[term.param];
        let is_allowed = |term: &&Term| match introduced {
            Some(introduced) => {
                introduced.params.contains(&term.param) && term.sense != Sense::Marker
            }
            None => !param(term).is_marked() || term.sense == Sense::Marker,
        };
        let mut terms = all.iter().filter(is_allowed).cloned().collect_vec();
        // A row belongs to the group that was last named, if that has it.
        narrow(&mut terms, |term| {
            clause.focus.is_some() && param(term).group == clause.focus && term.sense == Sense::Noun
        });
        // Of two choices of one parameter, `light` and `lights`, it is the one that was spelt.
        let is_shadowed = |term: &Term| {
            let is_choice =
                |term: &Term| matches!(term.sense, Sense::Choice(_) | Sense::StandIn(_));
            let is_alike = |other: &Term| {
                is_choice(other) && is_choice(term) && other.param == term.param
                    || other.sense == term.sense && matches!(term.sense, Sense::Noun | Sense::Label)
            };
            all.iter().any(|other| {
                is_alike(other) && other.spelling == Spelling::Own && term.spelling != Spelling::Own
            })
        };
        terms.retain(|term| !is_shadowed(term));
        (!terms.is_empty()).then_some((terms, at + length))
    }

    /// Follows each sense of the keyword at a place. Says whether there is one.
    pub(super) fn keyword(
        &mut self,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> bool {
        let Some((terms, end)) = self.senses(at, progress, introduced) else { return false };
        let params = &progress.clause.terms.params;
        if introduced.is_none() && self.choice_in_order(&terms, (at, end), progress) {
            return true;
        }
        for (sense, is_by_marker) in [(Sense::Marker, true), (Sense::Label, false)] {
            let marked = terms.iter().filter(|term| term.sense == sense);
            let is_inferred = marked.clone().any(|term| term.spelling == Spelling::Synonym);
            let params = marked.map(|term| term.param).collect_vec();
            if !params.is_empty() {
                let progress = Progress {
                    is_inferred: progress.is_inferred || is_inferred,
                    ..progress.clone()
                };
                self.introduced(end, &progress, &Introduced { params, is_by_marker });
            }
        }
        // A word that is a type and something else is the type, until that is given.
        let is_usual = |term: &Term| {
            let param = &params[term.param];
            param.bare == Bare::Usual && param.numbers().is_none() && progress.clause.is_free(param)
        };
        let (usual, others): (Vec<_>, Vec<_>) = terms.iter().partition(|term| is_usual(term));
        let mut follow = |terms: &[&Term]| {
            self.arrives(|search| {
                terms.iter().for_each(|term| search.term(term, (at, end), progress, introduced))
            })
        };
        if !follow(&usual) {
            follow(&others);
        }
        true
    }

    /// A word that several parameters have among the same choices fills the first that is free, as in
    /// `plan Brown left left right`. Says whether it is such a word.
    fn choice_in_order(
        &mut self,
        terms: &[Term],
        place: (usize, usize),
        progress: &Progress,
    ) -> bool {
        let clause = &progress.clause;
        let param = |term: &Term| &clause.terms.params[term.param];
        let is_a_choice = |term: &Term| {
            matches!(term.sense, Sense::Choice(_)) && param(term).role != WordRole::Field
        };
        let are_alike = terms.len() > 1
            && terms.iter().all(is_a_choice)
            && terms.iter().map(|term| param(term).choices()).all_equal();
        let free = terms.iter().filter(|term| clause.is_free(param(term))).collect_vec();
        if !are_alike || free.len() < 2 {
            return false;
        }
        let mut progress = progress.clone();
        if progress.clause.in_order.is_empty() {
            progress.clause.in_order = free.iter().map(|term| term.param).collect();
        }
        self.term(free[0], place, &progress, None);
        true
    }

    /// Words in quotes that are nothing else may be a choice: `"Panzer IV"`. Says whether they are.
    pub(super) fn quoted_choice(
        &mut self,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> bool {
        if self.words.shape(at) != Some(Shape::Quoted) {
            return false;
        }
        let terms = &progress.clause.terms;
        let mut choices = terms.own_terms(&self.words[at].text);
        choices.retain(|term| {
            matches!(term.sense, Sense::Choice(_))
                && introduced.map_or(!terms.params[term.param].is_marked(), |introduced| {
                    introduced.params.contains(&term.param)
                })
        });
        choices.iter().for_each(|term| self.term(term, (at, at + 1), progress, introduced));
        !choices.is_empty()
    }

    fn term(
        &mut self,
        term: &Term,
        (at, end): (usize, usize),
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) {
        let param = &progress.clause.terms.params[term.param];
        let is_synonym = term.spelling == Spelling::Synonym;
        let progress =
            &Progress { is_inferred: progress.is_inferred || is_synonym, ..progress.clone() };
        let is_loose = is_synonym || introduced.is_some_and(|introduced| introduced.is_by_marker);
        match &term.sense {
            // `in` is a supply only after `supply`.
            Sense::Choice(word)
                if param.role == WordRole::Field
                    && is_grammar(word)
                    && introduced.is_none()
                    && !is_synonym =>
            {
                self.fail_with(Failure::spare(&self.words[at]));
            }
            Sense::Choice(word) => {
                self.modifier(param, Arg::Text(word.clone()), end, progress, is_loose)
            }
            Sense::StandIn(word) => self.stand_in(term.param, word, end, progress, introduced),
            Sense::Noun if param.numbers().is_some() => self.noun_first(term, (at, end), progress),
            Sense::Noun if self.is_adrift(param, at, progress, introduced) => {
                let error = error!("whose is {}?", param.noun);
                self.fail(
                    at,
                    error.hint("put the verb first, and each such word just after its own name"),
                );
            }
            Sense::Noun => self.flag(param, end, progress, is_loose),
            Sense::Group if self.is_first_of_its_group(term, progress) => {
                self.go_on(end, progress, |_, progress| {
                    progress.clause.focus = param.group.clone();
                    Ok(())
                });
            }
            Sense::Opposite => self.deny(term, end, progress),
            Sense::Unit => {
                self.fail(at, error!("{} needs a number", self.words.typed(at, end - at)))
            }
            Sense::Group | Sense::Label | Sense::Marker => {}
        }
    }

    /// Whether a word that either of two things could have is not plainly beside one of them. In
    /// `Greys fight the charging Levy` it stands between them. In `Greys fight Levy charging`, and
    /// after a comma, English gives it to the subject.
    fn is_adrift(
        &self,
        param: &Param,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> bool {
        let (Tie::After(owner), clause) = (&param.tie, &progress.clause) else { return false };
        let is_shared = clause
            .terms
            .params
            .iter()
            .any(|other| other.noun == param.noun && other.key != param.key);
        let follows_a_comma = clause
            .latest
            .as_ref()
            .is_some_and(|latest| self.words.shape(latest.end) == Some(Shape::Comma));
        let is_adrift = match &clause.subject {
            Some(subject) if subject == owner => true,
            Some(_) if self.verb.voice() == Voice::Passive => introduced.is_none(),
            Some(_) => {
                self.words.key(at).ends_with("ing") || follows_a_comma && introduced.is_none()
            }
            None => follows_a_comma && introduced.is_none(),
        };
        is_shared && is_adrift && clause.focus != param.group
    }

    /// Every row of a group answers to its name, and one of them is enough.
    fn is_first_of_its_group(&self, term: &Term, progress: &Progress) -> bool {
        let params = &progress.clause.terms.params;
        params.iter().position(|param| param.group == params[term.param].group) == Some(term.param)
    }

    pub(super) fn modifier(
        &mut self,
        param: &Param,
        arg: Arg,
        end: usize,
        progress: &Progress,
        is_loose: bool,
    ) {
        self.go_on(end, progress, |search, progress| {
            progress.clause.check_tie(param, is_loose)?;
            search.give(&mut progress.clause, param, arg)
        });
    }

    /// A flag or a modifier, with any yes, no or count after it.
    fn flag(&mut self, param: &Param, end: usize, progress: &Progress, is_loose: bool) {
        let Some(arg) = raised(param) else { return };
        self.modifier(param, arg, end, progress, is_loose);
        if param.takes == Takes::Tally {
            // In `flank 2 overlaps` the count is the next one's.
            let counts_the_next =
                self.counted(end + 1, progress).iter().any(|(next, _)| next.takes == Takes::Tally);
            if let Some(count) =
                self.words.numeral(end).filter(|count| !count.is_signed() && !counts_the_next)
            {
                self.give_number(param, &count, end + 1, progress);
            }
            return;
        }
        let said = end + usize::from(param.role == WordRole::Field && self.words.key(end) == "to");
        if let Some(arg) = self.yes_or_no(said, param) {
            self.modifier(param, arg, said + 1, progress, is_loose);
        }
    }

    pub(super) fn yes_or_no(&self, at: usize, param: &Param) -> Option<Arg> {
        let is_yes = crate::base::text::yes_or_no(self.words.key(at))?;
        match param.takes {
            Takes::YesNo => Some(if is_yes { "yes" } else { "no" }.into()),
            _ => raised(param).filter(|_| self.words.key(at) == "yes"),
        }
    }

    /// What follows `no` or `not`: a flag, perhaps with its preposition.
    pub(super) fn denial(&mut self, at: usize, progress: &Progress) {
        let Some((terms, end)) = self.senses(at, progress, None) else { return };
        let of_sense = |sense: Sense| terms.iter().filter(move |term| term.sense == sense);
        let marked = of_sense(Sense::Marker).map(|term| term.param).collect_vec();
        let marked = Introduced { params: marked, is_by_marker: true };
        let after_its_marker = self.senses(self.words.after_idle(end), progress, Some(&marked));
        let (terms, end) = after_its_marker.unwrap_or((terms, end));
        for term in terms.iter().filter(|term| term.sense == Sense::Noun) {
            self.deny(term, end, progress);
        }
    }

    /// What follows `off`, which denies a flag that `on` brings in.
    pub(super) fn off(&mut self, at: usize, progress: &Progress) {
        let after_on =
            progress.clause.terms.keyed("on").iter().filter(|term| term.sense == Sense::Marker);
        let params = after_on.map(|term| term.param).collect();
        let senses = self.senses(at, progress, Some(&Introduced { params, is_by_marker: true }));
        let Some((terms, end)) = senses else { return };
        for term in terms.iter().filter(|term| term.sense == Sense::Noun) {
            self.deny(term, end, progress);
        }
    }

    fn deny(&mut self, term: &Term, end: usize, progress: &Progress) {
        let param = &progress.clause.terms.params[term.param];
        if param.takes == Takes::YesNo {
            self.modifier(param, "no".into(), end, progress, false);
        }
    }

    /// `guns=2`, `target="north"`: the word before the `=` is always a parameter.
    pub(super) fn labelled(&mut self, at: usize, progress: &Progress) {
        let (words, terms) = (self.words, &progress.clause.terms);
        let label = words.key(at);
        let by_key = terms
            .params
            .iter()
            .positions(|param| crate::base::text::keyword(&param.label_word()) == label);
        let mut params = by_key.collect_vec();
        if params.is_empty() {
            if self.open_value(at, progress) || self.dice_value(at, progress) {
                return;
            }
            let is_a_name =
                |term: &&Term| matches!(term.sense, Sense::Noun | Sense::Label | Sense::Marker);
            params.extend(terms.keyed(label).iter().filter(is_a_name).map(|term| term.param));
        }
        if params.is_empty() && !self.new_field(at, progress, None) {
            self.fail_with(Failure::spare(&words[at]));
        }
        for param in params {
            self.value_of(param, at + 1, progress);
        }
    }
}

/// Keeps only those that pass, if any does.
pub fn narrow<T>(all: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if all.iter().any(&passes) {
        all.retain(passes);
    }
}
