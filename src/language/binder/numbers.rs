//! A number belongs to its noun, and its unit must be that parameter's.

use itertools::Itertools;

use super::keywords::narrow;
use super::things::open_to_names;
use super::{Introduced, Progress, Search};
use crate::base::error::{Result, error};
use crate::base::number::Decimal;
use crate::base::text::singular;
use crate::dice::notation::looks_like_dice;
use crate::engine::command::{Arg, Bare, Param, Takes, Tie, WordRole};
use crate::language::lexer::Numeral;
use crate::language::terms::{Sense, Spelling, Term};
use crate::language::verbs::Form;
use crate::model::Thing;

/// A number as a parameter keeps it.
pub fn number_for(param: &Param, numeral: &Numeral) -> Result<Arg> {
    let Some(numbers) = param.numbers().filter(|numbers| !numbers.as_written) else {
        return Ok(numeral.text.as_str().into());
    };
    let number: Decimal = numeral.text.parse()?;
    if !numbers.fractions {
        number.count(&param.noun)?;
    }
    match (numbers.least, numbers.most) {
        (Some(least), Some(most)) if !(least..=most).contains(&number) => {
            Err(error!("{} cannot be {number}", param.noun).hint(format!("say {least} to {most}")))
        }
        _ => Ok(Arg::Number(number)),
    }
}

fn counts(param: &Param, term: &Term) -> bool {
    let takes_a_count = param.numbers().is_some() || param.takes == Takes::Tally;
    takes_a_count && matches!(term.sense, Sense::Noun | Sense::Unit)
        || param.takes == Takes::Value && term.sense == Sense::Label
}

impl Search<'_> {
    /// The parameters whose noun or unit stands at a place, each with the place after that.
    pub(super) fn counted<'p>(&self, at: usize, progress: &'p Progress) -> Vec<(&'p Param, usize)> {
        let params = &progress.clause.terms.params;
        let Some((terms, end)) = self.senses(at, progress, None) else { return Vec::new() };
        let counting = terms.iter().filter(|term| counts(&params[term.param], term));
        counting.map(|term| (&params[term.param], end)).collect()
    }

    pub(super) fn give_number(
        &mut self,
        param: &Param,
        numeral: &Numeral,
        end: usize,
        progress: &Progress,
    ) {
        self.go_on(end, progress, |search, progress| {
            progress.clause.check_tie(param, false)?;
            progress.clause.number_end = Some(end);
            search.give(&mut progress.clause, param, number_for(param, numeral)?)
        });
    }

    /// Follows each thing that a number at a place can belong to. Says whether there is a number.
    pub(super) fn number(
        &mut self,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> bool {
        let Some(numeral) = self.words.numeral(at) else { return false };
        let (terms, end) = (&progress.clause.terms, at + numeral.length);
        if introduced.is_none()
            && let Some(param) = terms.params.iter().find(|param| param.bare == Bare::Never)
        {
            let hint = format!("`{}` gives {}", param.bare_usage(), param.help);
            self.fail(
                at,
                error!("is {} the {}, or a change to it?", numeral.text, param.noun).hint(hint),
            );
            return true;
        }
        let is_allowed = |param: &Param| {
            introduced.is_none_or(|introduced| {
                introduced.params.iter().any(|&own| terms.params[own].key == param.key)
            })
        };
        if let Some(unit) = &numeral.unit {
            let measured =
                terms.keyed(unit).iter().filter(|term| counts(&terms.params[term.param], term));
            let measured = measured
                .map(|term| &terms.params[term.param])
                .filter(|param| is_allowed(param))
                .collect_vec();
            // `12"` may be a range or a length, so it waits to see which the line has not given.
            if measured.is_empty() && unit != "inch" {
                return false;
            } else if introduced.is_some() && !measured.is_empty() || unit != "inch" {
                measured.iter().for_each(|param| self.give_number(param, &numeral, end, progress));
                return true;
            }
        }
        let mut counted = self.counted(end, progress);
        counted.retain(|(param, _)| numeral.unit.is_none() && is_allowed(param));
        // A sap of `12 inches` may be so long, or so far off.
        let is_by_its_unit =
            |param: &Param| param.is_a_measure() && self.words.key(end) != param.noun;
        counted.retain(|(param, _)| {
            !(param.bare == Bare::Rare && introduced.is_none() && is_by_its_unit(param))
        });
        if self.arrives(|search| {
            search.without_a_noun(numeral.clone(), (at, end), progress, introduced)
        }) {
            // In `attack 2 value 7`, a noun that usually comes before its number keeps it.
            counted.retain(|&(param, after)| {
                let is_noun_first = param.is_a_measure();
                !is_noun_first || self.words.numeral(after).is_none()
            });
        }
        for (param, after) in counted {
            // In `Navarre storms scarp 2 units`, they may be the subject's.
            if let (Tie::Beside(_), Some(marker), Some(_), None) =
                (&param.tie, param.markers.first(), &progress.clause.subject, introduced)
            {
                let error = error!("whose are those {}?", param.noun);
                self.fail(
                    after,
                    error.hint(format!("if they are its target's, put `{marker}` before them")),
                );
                continue;
            }
            let is_synonym = !terms
                .own_terms(self.words.typed(end, after - end))
                .iter()
                .any(|term| terms.params[term.param].key == param.key)
                && singular(&param.noun) != self.words.key(end);
            if !(numeral.is_signed() && param.takes == Takes::Tally) {
                let progress = Progress {
                    is_inferred: progress.is_inferred || is_synonym,
                    ..progress.clone()
                };
                self.give_number(param, &numeral, after, &progress);
            }
        }
        true
    }

    fn without_a_noun(
        &mut self,
        numeral: Numeral,
        (at, end): (usize, usize),
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) {
        let clause = &progress.clause;
        let params = &clause.terms.params;
        if let Some(introduced) = introduced {
            let marked = introduced.params.iter().map(|&param| &params[param]);
            if numeral.unit.is_none() && self.may_count_what_follows(end, progress, introduced) {
                let error = error!("is {} how many, or how far?", numeral.text);
                return self
                    .fail(end, error.hint("leave out a number of targets, and say `range N`"));
            }
            // `at 12` is a range, but `with 12` is nothing.
            let stands_for_its_noun = |param: &&Param| {
                param.numbers().is_some()
                    && numeral.unit.is_none()
                    && !["with", "of"].contains(&self.words.key(at - 1))
            };
            marked
                .filter(stands_for_its_noun)
                .collect_vec()
                .into_iter()
                .for_each(|param| self.give_number(param, &numeral, end, progress));
            let error = error!("{} has no meaning here", self.words.typed(at, end - at));
            let way_out =
                "if that is not the game's own unit, convert it, and give the number alone";
            return self.fail(at, if numeral.unit.is_some() { error.hint(way_out) } else { error });
        }
        let latest = clause.latest.as_ref().map(|latest| Tie::After(latest.key.clone()));
        let takes_it = |param: &&Param| match param.takes {
            Takes::Adjustment => {
                numeral.is_signed()
                    && (param.tie == Tie::Nobody
                        || Some(&param.tie) == latest.as_ref()
                        || param.group == clause.focus)
            }
            Takes::Number(_) => Some(&param.tie) == latest.as_ref() && param.group.is_none(),
            _ => false,
        };
        let mut takers = params.iter().filter(takes_it).collect_vec();
        narrow(&mut takers, |param| clause.focus.is_some() && param.group == clause.focus);
        narrow(&mut takers, |param| param.tie != Tie::Nobody);
        if takers.is_empty() {
            // A synonym's last words may be its noun: `3 British brigades react`.
            let is_loose = self.verb.tail == 0
                && (clause.subject.is_some()
                    || self.verb.form != Form::Deed
                    || at > 0 && self.words[at - 1].is_separator());
            return self.go_on(end, progress, |_, progress| {
                progress.clause.is_loose |= is_loose;
                progress.clause.bare_numbers.push(numeral);
                progress.clause.number_end = Some(end);
                Ok(())
            });
        }
        let is_anothers = |param: &&Param| {
            let owner = param.tie.owner().filter(|_| param.takes == Takes::Adjustment);
            owner.zip(clause.subject.as_ref()).is_some_and(|(owner, subject)| owner != subject)
        };
        // In `Buffs charge Royals +2`, English gives it to the subject.
        if clause.focus.is_none() && takers.iter().any(is_anothers) {
            let error = error!("whose is {}?", numeral.text);
            return self
                .fail(at, error.hint("put the verb first, and this just after its own name"));
        }
        takers.iter().for_each(|param| self.give_number(param, &numeral, end, progress));
    }

    /// Whether what follows a number could be its noun, as in `fires at 2 guns`: something that the
    /// same preposition might bring in.
    fn may_count_what_follows(
        &self,
        at: usize,
        progress: &Progress,
        introduced: &Introduced,
    ) -> bool {
        let clause = &progress.clause;
        let is_a_thing = |term: &Term| {
            let is_a_sort = matches!(term.sense, Sense::Choice(_) | Sense::StandIn(_));
            let param = &clause.terms.params[term.param];
            (is_a_sort || param.takes == Takes::Flag) && clause.is_free(param)
        };
        let is_a_sort = self
            .senses(at, progress, Some(introduced))
            .is_some_and(|(terms, _)| terms.iter().any(is_a_thing));
        let wanted = open_to_names(progress, Some(introduced));
        let is_wanted = |thing: &Thing| {
            wanted.iter().any(|param| clause.is_free(param) && param.accepts(&thing.kind))
        };
        introduced.is_by_marker
            && (is_a_sort || self.namer.exact(self.words, at, &is_wanted).is_some())
    }

    /// `a` before a choice in the singular is one of it: `takes a pin`.
    pub(super) fn article_as_one(&mut self, at: usize, progress: &Progress) {
        let clause = &progress.clause;
        let mut params = clause.terms.params.iter();
        let Some(amount) = params.find(|param| param.is_an_amount()) else { return };
        let is_one_of_a_choice = self.senses(at + 1, progress, None).is_some_and(|(terms, end)| {
            !self.words.key(end - 1).ends_with('s')
                && terms.iter().any(|term| matches!(term.sense, Sense::Choice(_)))
        });
        if ["a", "an"].contains(&self.words.key(at)) && is_one_of_a_choice {
            let one = Numeral { text: "1".into(), unit: None, length: 1 };
            self.give_number(
                amount,
                &one,
                at + 1,
                &Progress { is_inferred: true, ..progress.clone() },
            );
        }
    }

    /// `range 6`, `range of 6 inches`, `men to 40`; or a count's noun in the singular, which is one.
    pub(super) fn noun_first(
        &mut self,
        term: &Term,
        (at, end): (usize, usize),
        progress: &Progress,
    ) {
        let (words, terms) = (self.words, &progress.clause.terms);
        let param = &terms.params[term.param];
        let has_link =
            words.key(end) == "of" || words.key(end) == "to" && param.role == WordRole::Field;
        let is_singular = term.spelling != Spelling::Own
            && !words.key(end - 1).ends_with('s')
            && param.numbers().is_some_and(|numbers| !numbers.noun_first)
            && param.role != WordRole::Field;
        // `turn 5` is the fifth, and not five of them.
        if !is_singular && self.number_of(term.param, end + usize::from(has_link), progress) {
            return;
        }
        let is_a_choice_too =
            terms.keyed(words.key(at)).iter().any(|term| matches!(term.sense, Sense::Choice(_)));
        let is_one = is_singular && !is_a_choice_too && !progress.clause.ends_in_a_number(at);
        if is_one {
            let one = Numeral { text: "1".into(), unit: None, length: 1 };
            return self.give_number(param, &one, end, progress);
        }
        let error = match words.get(end).filter(|_| param.role == WordRole::Field) {
            Some(value) => error!("{} is not a number", value.text)
                .hint(format!("write it in figures: `{} 12`", param.noun)),
            None => error!("{} needs a number", param.noun),
        };
        self.fail(at, error);
    }

    /// The number that a parameter has been named for, with any unit. Says whether one is there.
    pub(super) fn number_of(&mut self, place: usize, at: usize, progress: &Progress) -> bool {
        let (words, terms) = (self.words, &progress.clause.terms);
        let param = &terms.params[place];
        let is_its_unit = |term: &Term| term.param == place && term.sense == Sense::Unit;
        let Some(numeral) = words.numeral(at) else {
            // A rulebook's field may hold dice, and any field may be emptied.
            let is_as_written = param.numbers().is_some_and(|numbers| numbers.as_written);
            let is_a_value = words.key(at) == "none"
                || param.role == WordRole::Field
                    && (looks_like_dice(words.key(at)) || words.key(at) == "-");
            if is_as_written && is_a_value {
                self.modifier(param, words.key(at).into(), at + 1, progress, false);
            }
            return is_as_written && is_a_value;
        };
        let end = at + numeral.length;
        match &numeral.unit {
            Some(unit) if !terms.keyed(unit).iter().any(is_its_unit) => {
                self.fail(
                    at,
                    error!("{} is not measured in that unit", param.noun)
                        .hint("give the number alone"),
                );
            }
            Some(_) => self.give_number(param, &numeral, end, progress),
            None => {
                self.give_number(param, &numeral, end, progress);
                if let Some((_, length)) =
                    terms.at(words, end).filter(|(senses, _)| senses.iter().any(is_its_unit))
                {
                    self.give_number(param, &numeral, end + length, progress);
                }
            }
        }
        true
    }
}
