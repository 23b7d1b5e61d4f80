//! What one clause has said so far, and the steps that it comes to.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::numbers::number_for;
use crate::base::error::{Error, Result, error};
use crate::base::text::{Text, list};
use crate::engine::command::{Arg, Args, Bare, Param, Signature, Stance, Takes, Tie, WordRole};
use crate::language::lexer::Numeral;
use crate::language::terms::{Sense, Terms};
use crate::model::Kind;

#[derive(Clone)]
pub struct Clause {
    pub terms: Rc<Terms>,
    /// A parameter that takes one name may have a list here, until the clause is finished.
    pub args: Args,
    /// Numbers that stand without a noun.
    pub bare_numbers: Vec<Numeral>,
    /// One of them stands where a throw might be said.
    pub is_loose: bool,
    pub latest: Option<Latest>,
    /// The key of the parameter that a sentence's subject has filled.
    pub subject: Option<Text>,
    /// The group whose rows are being given.
    pub focus: Option<Text>,
    /// The place after the last number, or after its noun.
    pub number_end: Option<usize>,
    /// A name of this kind was put with the one before it, though no `and` said so.
    pub joined: Option<(Text, Kind)>,
    /// Parameters with the same choices, which are being filled in order, and so must all be.
    pub in_order: Vec<usize>,
    /// Modifiers that came before their owner was named, each with that owner's key.
    early: Vec<(Text, Text)>,
    /// The same for those that came before any name, and so stand beside the first.
    before_any_name: Vec<(Text, Text)>,
    says_each: bool,
}

/// The last name that was given.
#[derive(Clone)]
pub struct Latest {
    pub key: Text,
    pub kind: Option<Kind>,
    /// The place after it.
    pub end: usize,
}

impl Clause {
    pub fn new(terms: Rc<Terms>, args: Args) -> Self {
        Self {
            terms,
            args,
            bare_numbers: Vec::new(),
            is_loose: false,
            latest: None,
            subject: None,
            focus: None,
            number_end: None,
            joined: None,
            in_order: Vec::new(),
            early: Vec::new(),
            before_any_name: Vec::new(),
            says_each: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.args.0.is_empty() && self.bare_numbers.is_empty()
    }

    /// Whether a number stands alone that may be taken for a measure.
    pub fn lacks_a_noun(&self) -> bool {
        let numbers = || self.terms.params.iter().filter(|param| param.numbers().is_some());
        self.bare_numbers.iter().any(|numeral| numeral.unit.is_none())
            && numbers().any(Param::is_a_measure)
            && numbers().all(|param| param.bare != Bare::Usual)
    }

    pub fn is_free(&self, param: &Param) -> bool {
        !self.args.has(&param.key)
    }

    pub fn follows_a_name(&self, at: usize) -> bool {
        self.latest
            .as_ref()
            .is_some_and(|latest| latest.end == at && self.subject.as_ref() != Some(&latest.key))
    }

    pub fn ends_in_a_number(&self, at: usize) -> bool {
        self.number_end == Some(at)
    }

    pub fn has_more_than(&self, key: &str) -> bool {
        !self.bare_numbers.is_empty() || self.args.0.iter().any(|(own, _)| own != key)
    }

    pub fn has_only_its_head(&self, at: usize) -> bool {
        self.follows_a_name(at)
            && self
                .args
                .0
                .iter()
                .filter(|(_, arg)| arg.id().is_some())
                .map(|(key, _)| key)
                .all_equal()
    }

    /// Makes the names so far the subject, to which no more can be added.
    pub fn close_subject(&mut self) -> Result<()> {
        self.subject = self.latest.as_ref().map(|latest| latest.key.clone());
        Ok(())
    }

    pub fn say_each(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.says_each, true) {
            return Err(error!("each is given twice"));
        }
        Ok(())
    }

    /// Gives a parameter an argument. Only a name can be added to what it has, or a modifier.
    pub fn give(&mut self, param: &Param, arg: Arg) -> Result<()> {
        let adds_up = matches!(param.takes, Takes::Tally | Takes::Adjustment);
        if !self.is_free(param) && !adds_up && !param.many && param.names().is_none() {
            return Err(given_twice(param));
        }
        if arg.id().is_some() && self.args.all(&param.key).contains(&arg) {
            return Err(error!("the same thing is named twice"));
        }
        if param.is_only_for_commands && self.subject.is_some() {
            return Err(error!("that could be read the wrong way round")
                .hint("put the verb first: `gain` adds to a field, `lose` takes from it, and `set` changes it"));
        }
        if let Some((modifier, _)) = self.early.iter().find(|(_, owner)| *owner == param.key) {
            return Err(misplaced(modifier, &param.noun));
        }
        let is_its_owner = |(_, owner): &&(Text, Text)| *owner == param.key;
        if let Some((modifier, _)) = self.before_any_name.iter().find(is_its_owner)
            && self.latest.as_ref().is_some_and(|first| first.key != param.key)
        {
            return Err(misplaced(modifier, &param.noun));
        }
        self.args.push(param.key.clone(), arg);
        Ok(())
    }

    /// Checks that a modifier stands by its owner. `is_loose` if it is more than its bare keyword.
    pub fn check_tie(&mut self, param: &Param, is_loose: bool) -> Result<()> {
        let latest = self.latest.as_ref().map(|latest| &latest.key);
        let (owner, must_follow) = match &param.tie {
            _ if param.group.is_some() && self.focus == param.group => return Ok(()),
            Tie::Nobody => return Ok(()),
            Tie::Likely(_) if !is_loose => return Ok(()),
            Tie::Beside(owner) | Tie::Likely(owner) => (owner, false),
            Tie::After(owner) => (owner, true),
        };
        let is_named = self.args.has(owner);
        // A command's flags may all follow its names, as its usage has them. In a sentence, only one
        // like `attacker-supported` may, which says whose it is.
        let is_in_doubt = matches!(param.tie, Tie::Beside(_)) && !param.noun.starts_with(&**owner);
        let needs_its_place = is_loose || is_in_doubt && self.subject.is_some();
        if latest != Some(owner) && (must_follow || is_named && needs_its_place) {
            let owner = self.terms.params.iter().find(|other| other.key == *owner);
            return Err(misplaced(&param.noun, owner.map_or("", |owner| &owner.noun)));
        }
        if !is_named && !is_loose && latest.is_none() && matches!(param.tie, Tie::Beside(_)) {
            self.before_any_name.push((param.noun.clone(), owner.clone()));
        } else if !is_named && (is_loose || latest.is_some()) {
            self.early.push((param.noun.clone(), owner.clone()));
        }
        Ok(())
    }

    /// `first` is the line's first step, if this is a later clause.
    pub fn into_steps(mut self, signature: &Signature, first: Option<&Args>) -> Result<Vec<Args>> {
        self.place_bare_numbers(signature)?;
        self.check_joined()?;
        self.check_is_in_order()?;
        if let Some(first) = first {
            self.follow(first, signature)?;
        }
        let is_more = |(key, _): &(Text, Arg)| signature.param(key).is_none();
        if let Some(more) = signature.more.filter(|more| more.required)
            && !self.args.0.iter().any(is_more)
            && signature.missing(&self.args).is_none()
        {
            return Err(error!("{} is missing", more.noun));
        }
        let place = |key: &Text| self.terms.params.iter().position(|param| param.key == *key);
        self.args.0.sort_by_cached_key(|(key, _)| place(key).unwrap_or(usize::MAX));
        self.spread()
    }

    /// A number stands alone only where it can mean one thing.
    fn place_bare_numbers(&mut self, signature: &Signature) -> Result<()> {
        let (numerals, terms) = (std::mem::take(&mut self.bare_numbers), self.terms.clone());
        let is_named = self.args.ids().next().is_some();
        for numeral in &numerals {
            let may_take = |&(at, param): &(usize, &Param)| {
                let is_its_unit = |unit: &String| {
                    terms
                        .keyed(unit)
                        .iter()
                        .any(|term| term.param == at && term.sense == Sense::Unit)
                        && param.bare != Bare::Rare
                };
                let stands_bare = match param.bare {
                    Bare::Usual => true,
                    Bare::Possible => param.role != WordRole::Field && param.group.is_none(),
                    Bare::IfUntracked => !is_named,
                    Bare::Rare | Bare::Never => false,
                };
                let is_placed = param.tie == Tie::Nobody && !param.is_marked();
                param.numbers().is_some()
                    && self.is_free(param)
                    && numeral.unit.as_ref().map_or(stands_bare && is_placed, is_its_unit)
            };
            let mut takers = terms
                .params
                .iter()
                .enumerate()
                .filter(may_take)
                .map(|(_, param)| param)
                .collect_vec();
            let is_usual = |param: &&Param| param.required || param.bare == Bare::Usual;
            if numerals.len() == 1 && takers.iter().any(is_usual) {
                takers.retain(is_usual);
            }
            let text = &numeral.text;
            // In `38th fires at Reed 3`, or `roll to activate, 70`, it may be the throw.
            let is_in_doubt = |param: &Param| {
                let may_be_the_throw = signature.has_odds && param.bare != Bare::Usual;
                numeral.unit.is_none()
                    && (self.subject.is_some() && param.is_a_measure()
                        || self.is_loose && may_be_the_throw)
            };
            match takers[..] {
                [only] if is_in_doubt(only) => {
                    return Err(error!("{text} of what?").hint(format!(
                        "say `{}` if it is that; thrown dice go after =",
                        only.bare_usage().replace('N', text)
                    )));
                }
                [only] => self.give(only, number_for(only, numeral)?)?,
                [] if numeral.unit.is_some() => {
                    return Err(error!("cannot tell what is {text} inches").hint(
                        "put its word before it, like `range`, and use the game's own unit",
                    ));
                }
                [] => {
                    return Err(error!("{text} has no meaning here")
                        .hint("a number goes beside its noun, and thrown dice go after ="));
                }
                _ => {
                    let ways = takers
                        .iter()
                        .map(|param| format!("`{}`", param.bare_usage().replace('N', text)));
                    return Err(error!("{text} could be several things")
                        .hint(format!("say {}; thrown dice go after =", list(ways, "or"))));
                }
            }
        }
        Ok(())
    }

    /// Names side by side fill the parameters in order, so `fire b1 b2` is one gun at another.
    fn check_joined(&self) -> Result<()> {
        let Some((key, kind)) = &self.joined else { return Ok(()) };
        let later = self.terms.params.iter().skip_while(|param| param.key != *key).skip(1);
        let mut waiting = later.filter(|param| {
            !param.is_marked() && param.role != WordRole::Field && param.bare != Bare::Rare
        });
        match waiting.find(|param| param.accepts(kind) && self.is_free(param)) {
            Some(param) => Err(error!("{} is missing", param.bare_usage())),
            None => Ok(()),
        }
    }

    fn check_is_in_order(&self) -> Result<()> {
        let alike = || self.in_order.iter().map(|&at| &self.terms.params[at]);
        if alike().any(|param| self.is_free(param)) {
            let names = list(alike().map(|param| &param.noun), "and");
            return Err(error!("that can be read in two ways: {names} take the same words")
                .hint("give them all, in that order; or put each one's name before its word"));
        }
        Ok(())
    }

    /// In `Kent and Aigle fire`, neither is the target.
    pub fn check_has_a_target(&self, is_a_synonym: bool) -> Result<()> {
        let would_be_turned = |param: &Param| {
            let (others, named) = (param.is_target_without, self.args.all(&param.key).count());
            let acts = named > 1 && is_a_synonym || self.subject.as_ref() == Some(&param.key);
            acts && !others.is_empty() && !others.iter().any(|key| self.args.has(key))
        };
        if self.terms.params.iter().any(would_be_turned) {
            return Err(error!("the target is missing").hint("name it, after `at`"));
        }
        Ok(())
    }

    /// A later clause must say the same sorts of thing as the first, or a word at the end of the
    /// line might be meant for both. It keeps the first one's field: `loses 4 el, Reed 2`.
    fn follow(&mut self, first: &Args, signature: &Signature) -> Result<()> {
        let is_own = |key: &Text| signature.param(key).is_some();
        let keys = |args: &Args| {
            BTreeSet::from_iter(args.0.iter().map(|(key, _)| key.clone()).filter(is_own))
        };
        let differs = || {
            error!("the parts of that line do not match")
                .hint("say the same of each, or put ; between them")
        };
        if keys(first) != keys(&self.args) {
            return Err(differs());
        }
        let has_its_own = self.args.0.iter().any(|(key, _)| !is_own(key));
        let is_required = signature.more.is_some_and(|more| more.required);
        let mut carried = first.0.iter().filter(|(key, _)| !is_own(key)).peekable();
        if has_its_own && !is_required && carried.peek().is_none() {
            return Err(differs());
        }
        let terms = self.terms.clone();
        for (key, arg) in carried.filter(|_| !has_its_own && !is_required) {
            let is_it = |param: &&Param| {
                param.key == *key && param.choices().iter().any(|word| Some(&**word) == arg.text())
            };
            self.give(terms.params.iter().find(is_it).ok_or_else(differs)?, arg.clone())?;
        }
        Ok(())
    }

    /// One step for each member of a list that stands where one name is wanted. Two such lists go
    /// in pairs.
    fn spread(self) -> Result<Vec<Args>> {
        let count = |param: &Param| self.args.all(&param.key).count();
        let lists = self
            .terms
            .params
            .iter()
            .filter(|param| param.names().is_some() && count(param) > 1)
            .collect_vec();
        let Some(list) = lists.iter().find(|param| !param.many) else {
            if self.says_each {
                return Err(error!("each has no meaning here"));
            }
            return Ok(vec![self.args]);
        };
        if lists.iter().any(|other| count(other) != count(list) || other.many && !other.is_actor())
        {
            return Err(error!("cannot tell who goes with whom")
                .hint("give two lists of one length, or a line for each"));
        }
        if !self.args.ids().all_unique() {
            return Err(
                error!("the same thing is named twice").hint("give each command a line of its own")
            );
        }
        self.check_is_each(list)?;
        let step = |at: usize| {
            let is_listed = |key: &Text| lists.iter().any(|param| param.key == *key);
            let is_kept = |(key, arg): &&(Text, Arg)| {
                !is_listed(key) || self.args.all(key).nth(at) == Some(arg)
            };
            Args(self.args.0.iter().filter(is_kept).cloned().collect())
        };
        Ok((0..count(list)).map(step).collect())
    }

    /// Refuses a list whose members may be meant to act upon each other, or to share an amount.
    fn check_is_each(&self, list: &Param) -> Result<()> {
        let kinds = list.names().map_or(&[][..], |names| &names.kinds);
        let is_an_opponent = |param: &&Param| {
            let is_wanted = param.required || param.stance == Stance::Target;
            is_wanted && self.is_free(param) && kinds.iter().any(|kind| param.accepts(kind))
        };
        if let Some(param) = self.terms.params.iter().find(is_an_opponent) {
            return Err(error!("{} is missing", param.bare_usage())
                .hint("if one acts upon the other, leave out the `and`"));
        }
        let is_an_amount = |param: &&Param| {
            let counts = param.numbers().is_some_and(|numbers| !numbers.noun_first)
                || param.takes == Takes::Dice;
            counts && param.role != WordRole::Field && !self.is_free(param)
        };
        if self.terms.params.iter().any(|param| is_an_amount(&param)) && !self.says_each {
            return Err(error!("is that each, or between them?")
                .hint("add `each`, or give every name its own number"));
        }
        Ok(())
    }
}

pub fn given_twice(param: &Param) -> Error {
    let is_by_its_noun = param.role == WordRole::Field || !param.choices().is_empty();
    let what = if is_by_its_noun { param.noun.to_string() } else { param.bare_usage() };
    error!("{what} is given twice").hint("give it once")
}

fn misplaced(modifier: &str, owner: &str) -> Error {
    error!("whose is {modifier}?")
        .hint(format!("if it is the {owner}'s, put it just after that name"))
}
