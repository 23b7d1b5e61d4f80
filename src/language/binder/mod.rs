//! Giving each word after the verb its place in that verb's signature.
//!
//! The words are read from left to right. Where one could be two things, both are followed, and
//! nearly always one of them soon comes to a word that it cannot place. Whatever reaches the end
//! of the line is a reading. There are no costs, and the few rules of precedence are named where
//! they are applied.

mod clause;
mod components;
mod inexact_names;
mod keywords;
mod numbers;
mod separators;
mod small_words;
mod things;
mod values;

use std::rc::Rc;

use clause::Clause;
use itertools::Itertools;
pub use values::lone_value;

use super::english::is_idle;
use super::failure::{Attempt, Failure, Unknown, keep_furthest};
use super::filling::Owing;
use super::lexer::{Shape, Words};
use super::names::{Named, Namer, check_how_many};
use super::terms::{Sense, Term, Terms};
use super::verbs::Verb;
use crate::base::error::{Error, Result, error};
use crate::base::matching;
use crate::base::text::{Text, list};
use crate::dice::Given;
use crate::engine::command::{Arg, Args, Param, Signature, Takes, WordRole};
use crate::engine::jargon::{Jargon, Voice};

/// More words than any command takes, free text aside.
pub const MOST_WORDS: usize = 400;
/// The most words that one reading may look at, counting each time that it does.
const MOST_WORK: usize = 4_000;
/// One way to read a command's words.
#[derive(Debug, Clone, PartialEq)]
pub struct Bound {
    pub steps: Vec<Args>,
    /// Dice that were said: `rolls 5`.
    pub dice: Option<Vec<Given>>,
    /// The place of the `;` that ended it, or else the end of the words.
    pub end: usize,
    /// It ends in free text, which has taken whatever punctuation followed.
    pub has_text: bool,
    /// It said `all`, so each step is to be just what is owed.
    pub is_as_owed: bool,
    pub is_inferred: bool,
}

/// How far one reading has got.
#[derive(Clone)]
struct Progress {
    /// The steps of the clauses that are finished.
    steps: Rc<Vec<Args>>,
    clause: Clause,
    /// The key of the first names in the first clause, which every later clause begins with.
    head: Option<Text>,
    has_text: bool,
    is_as_owed: bool,
    is_inferred: bool,
}

/// A word that has said which parameters the next may fill.
#[derive(Clone)]
struct Introduced {
    params: Vec<usize>,
    /// By a preposition, and not by the parameter's own name.
    is_by_marker: bool,
}

pub struct Binder<'a> {
    pub words: Words<'a>,
    pub verb: &'a Verb<'a>,
    pub namer: &'a Namer<'a>,
    pub jargons: &'a [&'a Jargon],
    pub owing: &'a Owing<'a>,
    pub is_forced: bool,
}

struct Search<'a> {
    binder: &'a Binder<'a>,
    found: Vec<Bound>,
    /// How often the end has been reached, even by a reading that was found already.
    arrivals: usize,
    failure: Option<Box<Failure>>,
    work: usize,
}

impl<'a> std::ops::Deref for Search<'a> {
    type Target = Binder<'a>;

    fn deref(&self) -> &Binder<'a> {
        self.binder
    }
}

impl<'a> Binder<'a> {
    fn signature(&self) -> &'a Signature {
        self.verb.signature
    }

    /// The keywords of the command, once it has these arguments.
    pub fn terms(&self, args: &Args) -> Result<Terms> {
        let signature = self.signature();
        let mut params = signature.params_for(args, self.namer.game)?;
        if let Some(passes) = self.verb.synonym.and_then(|synonym| synonym.only_params) {
            params.retain(|param| signature.param(&param.key).is_some() || passes(param));
        }
        let mut terms = Terms::new(&signature.verb, params, self.jargons);
        for (said, meaning) in self.verb.synonym.iter().flat_map(|synonym| synonym.words) {
            terms.add_word_of_a_synonym(said, meaning);
        }
        Ok(terms)
    }

    /// Every reading of the words from a place on, given the subject and any arguments so far.
    pub fn bind(
        &'a self,
        from: usize,
        subject: Option<&Named>,
        given: Args,
    ) -> Attempt<Vec<Bound>> {
        let mut search =
            Search { binder: self, found: Vec::new(), arrivals: 0, failure: None, work: 0 };
        match search.begin(subject, given) {
            Ok(progress) => search.read(from, progress),
            // It may be a sentence that is no command, like `Buffs advance 6 inches`.
            Err(error) => {
                let unknown = subject.map(|_| Unknown::Verb);
                search.fail_with(Box::new(Failure {
                    unknown,
                    ..*Failure::at(search.byte(from), error)
                }));
            }
        }
        if search.work > MOST_WORK {
            let error = error!("that line is too tangled to read").hint("split it into several");
            return Err(Failure::at(self.words.line.len(), error));
        }
        match search.failure {
            Some(failure) if search.found.is_empty() => {
                Err(failure.or_hint(format!("it goes: {}", self.signature().usage())))
            }
            _ => Ok(search.found),
        }
    }
}

impl<'a> Search<'a> {
    fn begin(&self, subject: Option<&Named>, given: Args) -> Result<Progress> {
        if let Some(fault) = &self.signature().fault {
            return Err(fault.clone());
        }
        let mut progress = Progress {
            steps: Rc::default(),
            clause: Clause::new(self.terms(&given)?.into(), given),
            head: None,
            has_text: false,
            is_as_owed: false,
            is_inferred: self.verb.synonym.is_some()
                || subject.is_some_and(|named| named.is_inferred),
        };
        if let Some(subject) = subject {
            self.take_subject(&mut progress, subject)?;
        }
        self.imply(&mut progress.clause)?;
        Ok(progress)
    }

    /// Gives the flags and choices that the verb's synonym stands for.
    fn imply(&self, clause: &mut Clause) -> Result<()> {
        for word in self.verb.synonym.iter().flat_map(|synonym| synonym.implies) {
            let terms = clause.terms.clone();
            let implied = terms.own_terms(word).into_iter().find_map(|term| {
                let param = &terms.params[term.param];
                match term.sense {
                    Sense::Choice(choice) => Some((param, Arg::Text(choice))),
                    Sense::Noun => Some((param, keywords::raised(param)?)),
                    _ => None,
                }
            });
            let (param, arg) =
                implied.ok_or_else(|| error!("`{}` has no {word}", self.signature().verb))?;
            clause.give(param, arg)?;
        }
        Ok(())
    }

    fn byte(&self, at: usize) -> usize {
        self.words.get(at).map_or(self.words.last().map_or(0, |last| last.end), |token| token.start)
    }

    fn fail(&mut self, at: usize, error: Error) {
        let failure = Failure::at(self.byte(at), error);
        keep_furthest(&mut self.failure, failure);
    }

    fn fail_with(&mut self, failure: Box<Failure>) {
        keep_furthest(&mut self.failure, failure);
    }

    /// Changes a copy of a reading, and goes on with that from `end`. A refusal is put down to
    /// the last word that was taken.
    fn go_on(
        &mut self,
        end: usize,
        progress: &Progress,
        change: impl FnOnce(&Self, &mut Progress) -> Result<()>,
    ) {
        let mut progress = progress.clone();
        match change(self, &mut progress) {
            Ok(()) => self.read(end, progress),
            Err(error) => self.fail(end.saturating_sub(1), error),
        }
    }

    /// Whether following some branches brought any reading to the end.
    fn arrives(&mut self, follow: impl FnOnce(&mut Self)) -> bool {
        let before = self.arrivals;
        follow(self);
        self.arrivals > before
    }

    /// Gives an argument, and takes up any parameters that follow from it.
    fn give(&self, clause: &mut Clause, param: &Param, arg: Arg) -> Result<()> {
        let leads = self.signature().more.is_some_and(|more| more.follow.contains(&&*param.key));
        let is_first = !clause.args.has(&param.key);
        clause.give(param, arg)?;
        if leads && is_first {
            clause.terms = self.terms(&clause.args)?.into();
        }
        Ok(())
    }

    fn read(&mut self, at: usize, progress: Progress) {
        self.work += 1;
        if self.work > MOST_WORK || self.found.len() > 1 || self.free_text(at, &progress) {
            return;
        }
        let words = self.words;
        match words.get(at) {
            None => self.finish(at, progress, None),
            Some(_) if at > MOST_WORDS => self.fail(
                at,
                error!("that is more than {MOST_WORDS} words").hint("split it into several lines"),
            ),
            Some(token) if token.shape == Shape::Semicolon => self.finish(at, progress, None),
            Some(token) if token.shape == Shape::Label => self.labelled(at, &progress),
            Some(_) if self.is_a_dash_between_towns(at, &progress) => self.read(at + 1, progress),
            Some(_) if self.open_value(at, &progress) => {}
            Some(token) if token.is_separator() => self.separator(at, progress),
            Some(token) if token.shape == Shape::Colon => self.after_colon(at + 1, progress),
            Some(_) => {
                self.argument(at, &progress, None);
                self.small_word(at, &progress);
                if at > 0 && progress.clause.ends_in_a_number(at) {
                    self.next_clause(at, &progress);
                }
            }
        }
    }

    /// Whatever can stand at a place: in the open, or after a word that has introduced it.
    fn argument(&mut self, at: usize, progress: &Progress, introduced: Option<&Introduced>) {
        let Some(token) = self.words.tokens.get(at) else { return };
        if self.tracked_things(at, progress, introduced) {
            return;
        }
        let arrivals = self.arrivals;
        let is_keyword = self.keyword(at, progress, introduced);
        let is_dice = introduced.is_none()
            && (self.dice_value(at, progress) || !is_keyword && self.ratio(at, progress));
        let is_number = self.number(at, progress, introduced);
        if introduced.is_none() {
            self.article_as_one(at, progress);
        }
        if self.arrivals > arrivals {
            return;
        }
        if is_idle(&token.key) {
            match introduced {
                Some(introduced) => self.introduced(at + 1, progress, introduced),
                None => self.read(at + 1, progress.clone()),
            }
        } else if self.is_only_a_label(at, progress, introduced) {
            self.inexact_name(at, progress, introduced);
        } else if !(is_keyword
            || is_number
            || is_dice
            || self.inexact_name(at, progress, introduced))
        {
            self.unknown(at, progress, introduced);
        }
    }

    /// A parameter's name with no value after it may begin a name: `reinforce foothold`.
    fn is_only_a_label(
        &self,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> bool {
        let is_a_label = |term: &Term| term.sense == Sense::Label;
        let senses = self.senses(at, progress, introduced);
        senses.is_some_and(|(terms, end)| end == self.words.len() && terms.iter().all(is_a_label))
            && matches!(self.namer.begun(self.words, at, &|_| true), Ok(Some(_)))
    }

    /// What follows a preposition or a parameter's name.
    fn introduced(&mut self, at: usize, progress: &Progress, introduced: &Introduced) {
        self.work += 1;
        let params = &progress.clause.terms.params;
        let takes_text = introduced
            .params
            .iter()
            .all(|&param| matches!(params[param].takes, Takes::Text { .. }));
        if self.words.get(at).is_none_or(|token| {
            !takes_text && (token.is_separator() || token.shape == Shape::Semicolon)
        }) {
            let word = self.words.typed(at - 1, 1);
            return self.fail(at - 1, error!("something must follow {word}"));
        }
        if !self.marked_value(at, progress, introduced) {
            self.argument(at, progress, Some(introduced));
        }
    }

    /// The steps so far, with those of the clause that is open.
    fn close_clause(&self, progress: &Progress) -> Result<Vec<Args>> {
        if self.verb.voice() != Voice::Retort {
            progress.clause.check_has_a_target(self.verb.synonym.is_some())?;
        }
        let mut steps = Vec::clone(&progress.steps);
        let own = progress.clause.clone().into_steps(self.signature(), steps.first())?;
        steps.extend(own);
        check_how_many(steps.len())?;
        Ok(steps)
    }

    fn finish(&mut self, end: usize, progress: Progress, dice: Option<Vec<Given>>) {
        let steps = match self.close_clause(&progress) {
            Ok(steps) => steps,
            Err(error) => return self.fail(end, error),
        };
        let Progress { has_text, is_as_owed, .. } = progress;
        // The number may have been meant for the throw.
        let is_inferred =
            progress.is_inferred || self.signature().has_odds && progress.clause.lacks_a_noun();
        let bound = Bound { steps, dice, end, has_text, is_as_owed, is_inferred };
        let bound = match self.owing.fill(bound, self.verb) {
            Ok(bound) => bound,
            Err(error) => return self.fail(end, error),
        };
        self.arrivals += 1;
        match self
            .found
            .iter_mut()
            .find(|known| (&known.steps, &known.dice) == (&bound.steps, &bound.dice))
        {
            Some(known) => known.is_inferred &= bound.is_inferred,
            None => self.found.push(bound),
        }
    }

    /// Says what is wrong with a word that is nothing to this command.
    fn unknown(&mut self, at: usize, progress: &Progress, introduced: Option<&Introduced>) {
        let (words, terms) = (self.words, &progress.clause.terms);
        let token = &words[at];
        if self.quoted_choice(at, progress, introduced) || self.new_field(at, progress, introduced)
        {
            return;
        }
        // In `with cover`, where cover is a keyword, it is `with` that has no place.
        if introduced.is_some() && self.senses(at, progress, None).is_some() {
            let before = (0..at).rfind(|&before| !is_idle(words.key(before))).unwrap_or(at);
            return self.fail_with(Box::new(Failure {
                reached: token.start,
                ..*Failure::spare(&words[before])
            }));
        }
        let sides = self.namer.game.things().filter(|thing| thing.is_side());
        let sides = sides.filter(|side| terms.params.iter().any(|param| param.accepts(&side.kind)));
        let keyword = matching::nearest(&token.key, terms.own_words())
            .or_else(|| matching::nearest(&token.text, sides.map(|side| &side.name)));
        let failure = match self.unknown_name(at, progress, introduced) {
            Some(failure) if keyword.is_none() || failure.meant.is_some() => failure,
            _ if let Some(failure) = self.unknown_field(at, progress) => failure.meaning(keyword),
            _ => Failure::spare(token).meaning(keyword),
        };
        self.fail_with(failure);
    }

    /// For a word among the fields of a thing.
    fn unknown_field(&self, at: usize, progress: &Progress) -> Option<Box<Failure>> {
        let is_a_field =
            |param: &&Param| param.role == WordRole::Field && param.takes != Takes::Adjustment;
        let fields = progress.clause.terms.params.iter().filter(is_a_field);
        let fields =
            Vec::from_iter(fields.map(|param| param.group.as_ref().unwrap_or(&param.noun)));
        let fields = list(fields.into_iter().dedup(), "or");
        let more = self.signature().more?;
        let is_narrowed = self.verb.synonym.is_some_and(|synonym| synonym.only_params.is_some());
        let making = match more.if_forced {
            Some(_) if is_narrowed => "; `set NAME FIELD VALUE` changes any other field",
            Some(_) => "; `force set` makes a new field",
            None => "",
        };
        (!fields.is_empty())
            .then(|| Failure::spare(&self.words[at]).or_hint(format!("it can be {fields}{making}")))
    }
}
