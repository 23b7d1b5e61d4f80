//! Matching a line's words, in any order, to a command's parameters.
//!
//! What is surest is settled first: marked arguments, numbers beside their nouns, exact words,
//! and only then beginnings and lone numbers.

use super::{Arg, Args, Form, Param, Takes};
use crate::base::error::{Error, Result, error};
use crate::base::matching::{self, Match};
use crate::base::number::is_number;
use crate::base::text::{Text, is_noun, join, list, shorten};
use crate::base::words::{Word, quote, words};
use crate::engine::{Game, Play, phrasing};
use crate::model::{Audience, Draft, Kind};

/// More words than any command takes; it bounds the work that a pasted page can cause.
const MOST_WORDS: usize = 200;
/// Words that are natural to type, and add nothing.
const IDLE: [&str; 10] =
    ["at", "on", "to", "against", "v", "inch", "inches", "polygon", "polygons", "squares"];
/// The most words that a name may run to without quotes.
const LONGEST_NAME: usize = 5;

/// Reads arguments as they are written if that will do, and otherwise as they were meant.
pub fn bind(form: &Form, arguments: &str, game: &Game) -> Result<Args> {
    let as_meant = |_| {
        // What a hidden thing can and cannot be given would say what it is.
        let is_secret = game.audience() == Audience::Public && game.is_secret_named_in(arguments);
        let meant = phrasing::reread(form, arguments, game);
        meant.map_err(|fault| if is_secret { Play::secret_refusal(fault) } else { fault })
    };
    let bound = bind_exactly(form, arguments, game).or_else(as_meant);
    bound.map_err(|fault| fault.or_hint(format!("it goes: {}", form.usage())))
}

/// Reads them only as they are written.
pub fn bind_exactly(form: &Form, arguments: &str, game: &Game) -> Result<Args> {
    let args = bind_unchecked(form, arguments, game)?;
    form.check_args(&args, game)?;
    Ok(args)
}

/// The same, leaving to the rule any words that it reads for itself.
pub fn bind_unchecked(form: &Form, arguments: &str, game: &Game) -> Result<Args> {
    if let Some(own) = &form.binder {
        return own(arguments, game);
    }
    let mut binder =
        Binder { form, params: &form.params, game, args: Args::default(), words: Vec::new() };
    match form.ends_in_text() {
        true => binder.in_order(arguments)?,
        false => binder.in_any_order(arguments)?,
    }
    binder.check_required().map(|()| binder.args)
}

struct Binder<'a> {
    form: &'a Form,
    params: &'a [Param],
    game: &'a Draft<'a>,
    args: Args,
    /// `None` once a word has been used.
    words: Vec<Option<Word>>,
}

impl<'a> Binder<'a> {
    fn give(&mut self, param: &Param, arg: Arg) -> Result<()> {
        if !self.is_free(param) {
            return Err(error!("{} is given twice", param.bare_usage()));
        }
        self.args.0.push((param.key.clone(), arg));
        Ok(())
    }

    fn with_form(&self, fault: Error) -> Error {
        let hint = fault.hint.iter().cloned().chain([format!("it goes: {}", self.form.usage())]);
        let hint = join(hint, "; ");
        fault.hint(hint)
    }

    fn is_free(&self, param: &Param) -> bool {
        param.many || !self.args.has(&param.key)
    }

    /// Reads a word that is known to be for this parameter.
    fn read(&self, param: &Param, word: &str) -> Result<Arg> {
        Ok(match &param.takes {
            Takes::Name { kinds, or_new } => {
                match (self.game.search(word, kinds).or_numbered_anew(word), or_new) {
                    (Match::Nothing, true) => Arg::Text(word.to_owned().into()),
                    (Match::Near(near), true) => {
                        let kind =
                            if let [only] = &kinds[..] { only.to_string() } else { "KIND".into() };
                        let new = quote(word);
                        return Err(error!("no {} called {word}", param.noun).hint(format!(
                            "did you mean {near}? If it is new, `add {kind} {new}` first"
                        )));
                    }

                    // It may have been meant as something other than a name.
                    (Match::Nothing, false) => {
                        let found = self.game.look_up(word, kinds).map_err(|it| self.with_form(it));
                        Arg::Thing { id: found?.id }
                    }
                    _ => Arg::Thing { id: self.game.look_up(word, kinds)?.id },
                }
            }
            Takes::Choice(words) => Arg::Text(matching::choose(&param.noun, word, words)?.clone()),
            Takes::Number { .. } => Arg::Number(word.parse()?),
            Takes::Flag => Arg::Text(param.noun.clone()),
            Takes::Word | Takes::Text => Arg::Text(word.to_owned().into()),
        })
    }

    fn in_order(&mut self, mut rest: &str) -> Result<()> {
        for param in self.params {
            let (text, end) = match param.takes {
                Takes::Text => (rest.trim().to_owned(), rest.len()),
                _ => {
                    let ahead: Vec<Word> =
                        words(rest).take(LONGEST_NAME).map_while(Result::ok).collect();
                    let Some(first) = words(rest).next().transpose()? else { break };
                    match self.long_name(&ahead, std::slice::from_ref(param)) {
                        Some((name, length)) => (name, ahead[length - 1].end),
                        None => (first.text, first.end),
                    }
                }
            };
            if !text.is_empty() {
                self.give(param, self.read(param, &text)?)?;
            }
            rest = &rest[end..];
        }
        Ok(())
    }

    fn in_any_order(&mut self, arguments: &str) -> Result<()> {
        let mut all: Vec<Word> = words(arguments).take(MOST_WORDS + 1).collect::<Result<_>>()?;
        if all.len() > MOST_WORDS {
            return Err(error!("that is more than {MOST_WORDS} words"));
        }
        while !all.is_empty() {
            // `heavy howitzer` is `heavy-howitzer`.
            if let [first, second, ..] = &all[..] {
                let joined = format!("{}-{}", first.keyword(), second.keyword());
                if self.params.iter().any(|param| param.has_keyword(&joined)) {
                    all.remove(0);
                    all[0].text = joined;
                }
            }
            let long = self.long_name(&all, self.params);
            let mut word = all.drain(..long.as_ref().map_or(1, |(_, length)| *length)).next();
            if let (Some(word), Some((text, _))) = (&mut word, long) {
                (word.text, word.quoted) = (text, true);
            }
            self.words.push(word);
        }
        self.marked()?;
        self.numbers_with_nouns()?;
        self.names_and_keywords()?;
        self.lone_numbers()
    }

    /// The name of several words, typed without quotes, that `ahead` begins with.
    fn long_name(&self, ahead: &[Word], params: &[Param]) -> Option<(String, usize)> {
        (2..=ahead.len().min(LONGEST_NAME)).rev().find_map(|length| {
            let name = join(ahead[..length].iter().map(|word| &word.text), " ");
            let kind = &self.game.answering_to(&name)?.kind;
            params.iter().any(|param| param.accepts(kind)).then_some((name, length))
        })
    }

    fn keyword(&self, at: usize) -> Option<String> {
        Some(self.words.get(at)?.as_ref()?.keyword())
    }

    /// `with ARMY`, `from MONTH`, and a name after its own key: `side french`.
    fn marked(&mut self) -> Result<()> {
        for at in 0..self.words.len() {
            let Some(mark) = self.keyword(at) else { continue };
            let next = self.words.get(at + 1).and_then(Option::as_ref);
            let names_next = |param: &Param| match (&param.takes, next) {
                (Takes::Name { kinds, .. }, Some(next))
                    if param.noun == mark && self.game.called(&mark).is_none() =>
                {
                    matches!(self.game.search(&next.text, kinds), Match::One(_))
                }
                _ => false,
            };
            if let Some(param) = self
                .params
                .iter()
                .find(|param| param.after.as_deref() == Some(&mark) || names_next(param))
            {
                self.words[at] = None;
                let word = self.words.get_mut(at + 1).and_then(Option::take);
                let word = word.ok_or_else(|| error!("{} is not complete", param.bare_usage()))?;
                self.give(param, self.read(param, &word.text)?)?;
                if param.many && param.after.is_some() {
                    self.rest_of_list(param, at + 2)?;
                }
            }
        }
        Ok(())
    }

    /// The Crewe and Derby of `via Brill, Crewe and Derby`.
    fn rest_of_list(&mut self, param: &Param, from: usize) -> Result<()> {
        for at in from..self.words.len() {
            let Some(word) = self.words[at].clone() else { break };
            let keyword = word.keyword();
            let is_keyword = self.params.iter().any(|other| other.has_keyword(&keyword));
            if keyword != "and" {
                match self.read(param, &word.text) {
                    Ok(arg) if !is_keyword && !IDLE.contains(&keyword.as_str()) => {
                        self.give(param, arg)?
                    }
                    _ => break,
                }
            }
            self.words[at] = None;
        }
        Ok(())
    }

    fn is_number(&self, at: usize) -> bool {
        self.keyword(at).is_some_and(|word| is_number(&word))
    }

    /// In a run like `range 3 2 guns damage 11` each noun takes a neighbour. Where that can be
    /// done in more than one way, the way that reads most as it is usually said wins.
    fn numbers_with_nouns(&mut self) -> Result<()> {
        let mut nouns = Vec::new();
        for at in 0..self.words.len() {
            let Some(word) = self.keyword(at) else { continue };
            let beside_number = self.is_number(at + 1) || (at > 0 && self.is_number(at - 1));
            for param in
                self.params.iter().filter(|param| beside_number && is_noun(&word, &param.noun))
            {
                if let Takes::Number { noun_first } = param.takes {
                    // In `fire defender gun 2 guns`, the first gun is the target.
                    let is_choice_too = self.keyword_param(&word).is_some();
                    nouns.push(Noun { at, param, noun_first, is_choice_too });
                }
            }
        }
        if nouns.len() > self.params.len() {
            return Err(error!("a number is given twice"));
        }
        let (_, pairs) = self.best_pairs(&nouns, &[]).ok_or_else(|| {
            error!(
                "cannot tell which number goes with which of {}",
                list(nouns.iter().map(|n| &n.param.noun), "and")
            )
        })?;
        for (noun, number) in pairs {
            self.words[noun.at] = None;
            if let Some(number) = self.words[number].take() {
                self.give(noun.param, self.read(noun.param, &number.text)?)?;
            }
        }
        Ok(())
    }

    fn best_pairs(
        &self,
        nouns: &[Noun<'a>],
        chosen: &[(Noun<'a>, usize)],
    ) -> Option<(u32, Vec<(Noun<'a>, usize)>)> {
        let Some((&noun, later)) = nouns.split_first() else { return Some((0, chosen.to_vec())) };
        let neighbours =
            [(noun.at.checked_sub(1), !noun.noun_first), (Some(noun.at + 1), noun.noun_first)];
        let paired = neighbours.into_iter().filter_map(|(at, is_usual)| {
            let at = at.filter(|&at| self.is_number(at))?;
            if chosen.iter().any(|(other, taken)| *taken == at || other.param.key == noun.param.key)
            {
                return None;
            }
            let (score, pairs) = self.best_pairs(later, &[chosen, &[(noun, at)]].concat())?;
            Some((score + 1 + u32::from(is_usual), pairs))
        });
        let left_alone = noun.is_choice_too.then(|| self.best_pairs(later, chosen)).flatten();
        left_alone.into_iter().chain(paired).max_by_key(|(score, _)| *score)
    }

    fn keyword_param(&self, word: &str) -> Option<(&'a Param, &'a Text)> {
        let mut params =
            self.params.iter().filter(|param| is_keyword(param) && self.is_free(param));
        params.find_map(|param| Some((param, param.keywords().iter().find(|own| *own == word)?)))
    }

    fn name_params(&self) -> impl Iterator<Item = &'a Param> + use<'a> {
        self.params
            .iter()
            .filter(|param| param.after.is_none() && matches!(param.takes, Takes::Name { .. }))
    }

    fn name_param(&self, kind: &Kind) -> Option<&'a Param> {
        self.name_params().find(|param| self.is_free(param) && param.accepts(kind))
    }

    fn names_and_keywords(&mut self) -> Result<()> {
        let mut unused: Vec<Word> = Vec::new();
        for at in 0..self.words.len() {
            if !self.is_number(at) {
                unused.extend(self.words[at].take());
            }
        }
        unused.retain(|word| {
            !IDLE.contains(&word.keyword().as_str())
                || self.keyword_param(&word.keyword()).is_some()
                || self.game.called(&word.text).is_some()
        });
        // A word like Hill is the regiment only if the other words leave a regiment wanting.
        let plain_names =
            unused.iter().filter(|word| self.keyword_param(&word.keyword()).is_none()).count();
        let usual = || self.name_params().filter(|param| !param.rare);
        let mut room = usual().count().saturating_sub(plain_names);
        if usual().any(|param| param.many) {
            room += 1;
        }
        for word in unused {
            let named = self
                .game
                .answering_to(&word.text)
                .and_then(|thing| Some((self.name_param(&thing.kind)?, thing.id)));
            match (self.keyword_param(&word.keyword()), named) {
                (Some((param, keyword)), named)
                    if named.is_none_or(|it| it.0.rare) || room == 0 =>
                {
                    self.give(param, Arg::Text(keyword.clone()))?;
                }
                (keyword, Some((param, id))) => {
                    room -= usize::from(keyword.is_some());
                    self.give(param, Arg::Thing { id })?;
                }
                _ => self.inexact(&word)?,
            }
        }
        Ok(())
    }

    /// A word that is nothing exactly: the beginning of something, free text, or a slip.
    fn inexact(&mut self, word: &Word) -> Result<()> {
        let free =
            || self.params.iter().filter(|param| self.is_free(param) && param.after.is_none());
        let wants_name = self.name_params().any(|param| param.required && self.is_free(param));
        if let Some(param) = free().find(|param| matches!(param.takes, Takes::Word) && !wants_name)
        {
            return self.give(param, Arg::Text(word.text.clone().into()));
        }
        let keyword = word.keyword();
        // `next turn` is one turn.
        let counted = |param: &&Param| {
            matches!(param.takes, Takes::Number { noun_first: false })
                && param.noun != keyword
                && is_noun(&keyword, &param.noun)
        };
        if let Some(param) = free().find(counted) {
            return self.give(param, Arg::Number(1u32.into()));
        }
        if let Some(param) = self.params.iter().find(|param| param.has_keyword(&keyword)) {
            return Err(match param.takes {
                Takes::Number { .. } => error!("{} needs a number", param.noun),
                _ => error!("{} is given twice", param.bare_usage()),
            });
        }
        let new = free().find(|param| matches!(param.takes, Takes::Name { or_new: true, .. }));
        let names = self.game.things().filter_map(|thing| {
            let param = self.name_param(&thing.kind).filter(|param| !param.rare)?;
            Some((thing.name.as_str(), (param, Arg::Thing { id: thing.id })))
        });
        let keywords = free()
            .filter(|param| is_keyword(param) && !word.quoted && new.is_none())
            .flat_map(|param| {
                let keywords = param.keywords().iter();
                keywords.map(move |word| (word.as_ref(), (param, Arg::Text(word.clone()))))
            });
        let by_name = self.name_params().find(|param| self.is_free(param) && !param.rare);
        match (matching::find(&word.text, names.chain(keywords)), new) {
            (Match::One((param, arg)), _) => self.give(param, arg),
            (Match::Several(names), _) => Err(matching::ambiguous(&word.text, &names)),
            (_, Some(param)) => self.give(param, self.read(param, &word.text)?),
            (Match::Near(near), None) if self.game.called(&near).is_none() => {
                Err(misplaced(word, Some(near)))
            }
            (missed, None) => Err(match (by_name, missed) {
                (Some(param), _) => {
                    self.read(param, &word.text).err().unwrap_or_else(|| misplaced(word, None))
                }
                (None, _) => misplaced(
                    word,
                    matching::nearest(&keyword, self.params.iter().flat_map(Param::keywords)),
                ),
            }),
        }
    }

    fn lone_numbers(&mut self) -> Result<()> {
        let lone: Vec<Word> = std::mem::take(&mut self.words).into_iter().flatten().collect();
        for word in &lone {
            let is_named = self.args.ids().next().is_some();
            let mut readings: Vec<&Param> = (self.params.iter())
                .filter(|param| matches!(param.takes, Takes::Number { .. }) && self.is_free(param))
                .filter(|param| !(param.rare || (param.untracked && is_named)))
                .collect();
            if word.text.ends_with(['"', '”', '″']) {
                readings.retain(|param| param.noun == "range");
            } else if lone.len() == 1 && readings.iter().any(|it| it.required || it.usual) {
                readings.retain(|param| param.required || param.usual);
            }
            match readings[..] {
                [param] => self.give(param, self.read(param, &word.text)?)?,
                [] => {
                    return Err(
                        self.with_form(misplaced(word, None).hint("thrown dice go after ="))
                    );
                }
                _ => {
                    let ways = readings
                        .iter()
                        .map(|param| format!("`{}`", param.bare_usage().replace('N', &word.text)));
                    return Err(error!("{} could be several things", word.text)
                        .hint(format!("say {}; thrown dice go after =", list(ways, "or"))));
                }
            }
        }
        Ok(())
    }

    fn check_required(&self) -> Result<()> {
        match self.params.iter().find(|param| param.required && !self.args.has(&param.key)) {
            Some(Param { noun, takes: Takes::Number { .. }, .. }) => Err(Error::missing(noun)),
            Some(param) => Err(error!("{} is missing", param.bare_usage())),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Copy)]
struct Noun<'a> {
    at: usize,
    param: &'a Param,
    noun_first: bool,
    is_choice_too: bool,
}

fn is_keyword(param: &Param) -> bool {
    param.after.is_none() && matches!(param.takes, Takes::Choice(_) | Takes::Flag)
}

fn misplaced(word: &Word, near: Option<String>) -> Error {
    let fault = error!("{} has no meaning here", shorten(&word.text, 40));
    Error { hint: near.map(|near| format!("did you mean {near}?")), ..fault }
}
