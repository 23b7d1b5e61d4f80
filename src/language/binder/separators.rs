//! What a comma or `and` leads to: more of a list, another clause, or only the next argument.

use itertools::Itertools;

use super::clause::Clause;
use super::{Introduced, Progress, Search};
use crate::dice::Given;
use crate::engine::command::{Args, Param};
use crate::language::failure::Failure;
use crate::language::terms::{Sense, Term};

impl Search<'_> {
    pub(super) fn separator(&mut self, at: usize, progress: Progress) {
        let words = self.words;
        let is_and = words.key(at) == "and" || words.key(at + 1) == "and";
        let next = at + 1 + usize::from(words.key(at) != "and" && is_and);
        if is_and && (next >= words.len() || progress.clause.is_empty()) {
            return self.fail_with(Failure::spare(&words[next - 1]));
        }
        self.next_clause(next, &progress);
        self.next_amount(next, &progress);
        if !is_and && self.verb.set.command(&self.signature().verb).is_some() {
            self.said_dice(next, &progress, |first| {
                matches!(first, Given::Hits(_) | Given::Count(..))
            });
        }
        let takes_many = self.list_in_progress(at, &progress).is_some_and(|param| param.many);
        if is_and && !takes_many && words.until(at).iter().any(|token| token.key == "between") {
            return self.read(next, progress);
        }
        let is_a_list = progress.clause.follows_a_name(at) && self.more_of_a_list(next, &progress);
        // `A and B` is never two arguments, of which one acts upon the other.
        let joins_two_names =
            is_and && progress.clause.follows_a_name(at) && self.is_a_name(words.after_idle(next));
        if joins_two_names && !is_a_list {
            self.fail_with(Failure::spare(&words[next - 1]));
        } else if !is_a_list {
            self.read(next, progress);
        }
    }

    /// Ends a clause, and begins another with the same verb: `Royal loses 4, Talaru 2`.
    pub(super) fn next_clause(&mut self, at: usize, progress: &Progress) {
        let Some(head) = progress.head.clone() else { return };
        let is_whole = progress.clause.has_more_than(&head);
        if !(self.signature().has_steps && is_whole && self.is_a_name(self.words.after_idle(at))) {
            return;
        }
        let next = self.close_clause(progress).and_then(|steps| {
            let mut clause = Clause::new(self.terms(&Args::default())?.into(), Args::default());
            self.imply(&mut clause)?;
            Ok(Progress { steps: steps.into(), clause, ..progress.clone() })
        });
        // If it is no clause, the other readings of these words have more to say about them.
        if let Ok(next) = next {
            let params =
                Vec::from_iter(next.clause.terms.params.iter().position(|param| param.key == head));
            self.introduced(at, &next, &Introduced { params, is_by_marker: false });
        }
    }

    /// Begins another clause about the same thing: `Eugene loses 1 cavalry and 2 infantry`.
    fn next_amount(&mut self, at: usize, progress: &Progress) {
        let (Some(head), Some(numeral)) = (&progress.head, self.words.numeral(at)) else { return };
        let clause = &progress.clause;
        let is_a_named_field = |term: &Term| {
            let param = &clause.terms.params[term.param];
            matches!(term.sense, Sense::Choice(_)) && self.signature().param(&param.key).is_none()
        };
        let has_its_field =
            clause.args.0.iter().any(|(key, _)| self.signature().param(key).is_none());
        let names_a_field = self
            .senses(at + numeral.length, progress, None)
            .is_some_and(|(terms, _)| terms.iter().all(is_a_named_field));
        let is_of_amounts = self.signature().params.iter().any(Param::is_an_amount);
        let Ok(thing) = clause.args.all(head).exactly_one() else { return };
        if !(is_of_amounts && self.signature().has_steps && has_its_field && names_a_field) {
            return;
        }
        let Ok(steps) = self.close_clause(progress) else { return };
        let mut next = Clause::new(clause.terms.clone(), Args::default());
        next.args.push(head.clone(), thing.clone());
        next.subject = clause.subject.clone();
        self.read(at, Progress { steps: steps.into(), clause: next, ..progress.clone() });
    }
}
