//! The outline of a line: `[secret] [force] [odds [until]] [SET:]VERB ARGUMENT… [= DICE]`.

use std::rc::Rc;

use super::verbs::{Action, Found, Verbs};
use crate::base::error::{Result, error};
use crate::base::text::{keyword, tidy};
use crate::dice::notation::looks_like_dice;
use crate::dice::{Given, parse_given};
use crate::engine::command::Form;
use crate::engine::{Game, RuleSet, Rules};
use crate::view::report::Report;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Play,
    Odds,
    Until,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Prefixes {
    pub secret: bool,
    pub force: bool,
    pub mode: Mode,
}

#[derive(Clone)]
pub struct Call {
    /// The line up to its dice.
    pub head: String,
    /// The rest of the line, from its `=` on.
    pub tail: String,
    pub secret: bool,
    pub force: bool,
    pub mode: Mode,
    /// The set that it is given to.
    pub set: Rc<RuleSet>,
    /// Whether the verb is that set's own.
    pub is_of_a_set: bool,
    /// Whether it was typed as `SET:VERB`.
    pub names_its_set: bool,
    pub form: Rc<Form>,
    pub action: Action,
    pub arguments: String,
    /// What follows `=`, if there is one.
    pub dice: Option<Vec<Given>>,
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

pub fn strip_prefixes(mut line: &str) -> (Prefixes, &str) {
    let mut prefixes = Prefixes::default();
    loop {
        let (word, rest) = first_word(line);
        match keyword(word).as_str() {
            "secret" => prefixes.secret = true,
            "force" => prefixes.force = true,
            "odds" => prefixes.mode = Mode::Odds,
            "until" if prefixes.mode == Mode::Odds => prefixes.mode = Mode::Until,
            _ => return (prefixes, line.trim_start()),
        }
        line = rest;
    }
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with('#')
}

/// Splits off what follows the first word that starts with `=`, outside quotes.
pub(super) fn split_dice(text: &str) -> (&str, Option<&str>) {
    let (mut quoted, mut starts_word) = (false, true);
    for (at, letter) in text.char_indices() {
        match letter {
            '=' if starts_word && !quoted => return (&text[..at], Some(&text[at + 1..])),
            '"' | '“' | '”' | '„' => {
                quoted = !quoted && (starts_word || text[..at].ends_with('='))
            }
            _ => {}
        }
        starts_word = letter.is_whitespace();
    }
    (text, None)
}

fn parse_dice(text: &str, form: &Form) -> Result<Vec<Given>> {
    form.dice_words.as_ref().map_or_else(|| parse_given(text), |words| words.parse(text))
}

impl Call {
    pub fn parse(line: &str, verbs: &Verbs, active: &Rc<RuleSet>) -> Result<Self> {
        let (Prefixes { secret, force, mode }, rest) = strip_prefixes(line);
        if rest.is_empty() {
            return Err(error!("a command must follow").hint("like `odds 2d6`; `help` lists them"));
        }
        let (verb, arguments) =
            if looks_like_dice(rest) { ("roll", rest) } else { first_word(rest) };
        let Found { command, set, is_of_a_set } = verbs.find(verb, active)?;
        let (arguments, dice) =
            if command.form.is_verbatim { (arguments, None) } else { split_dice(arguments) };
        let head = &line[..line.len() - dice.map_or(0, |dice| dice.len() + 1)];
        let dice = dice.map(|dice| parse_dice(dice, &command.form));
        Ok(Self {
            head: head.trim().into(),
            tail: line[head.len()..].trim().into(),
            secret,
            force,
            mode,
            set,
            is_of_a_set,
            names_its_set: verb.contains(':'),
            form: match command.form.check_if_forced.filter(|_| force) {
                None => command.form,
                check => Form { check, ..Form::clone(&command.form) }.into(),
            },
            action: command.action,
            arguments: arguments.trim().into(),
            dice: dice.transpose()?,
        })
    }

    /// Its verb and arguments, in the order that they are written.
    pub fn plainly(&self) -> String {
        tidy(&format!("{} {}", self.form.verb, self.arguments))
    }

    /// For a line whose arguments are understood already.
    pub fn of(Found { command, set, is_of_a_set }: Found, line: &str) -> Self {
        let head = if command.form.is_verbatim { line } else { split_dice(line).0 };
        Self {
            head: head.trim().into(),
            tail: line[head.len()..].trim().into(),
            secret: false,
            force: false,
            mode: Mode::Play,
            set,
            is_of_a_set,
            names_its_set: false,
            form: command.form,
            action: command.action,
            arguments: String::new(),
            dice: None,
        }
    }

    /// The same with what follows another `=`, or with the dice that it had.
    pub fn with_dice(self, dice: Option<&str>) -> Result<Self> {
        let Some(dice) = dice else { return Ok(Self { dice: None, ..self }) };
        let (tail, dice) = (format!("= {}", dice.trim()), parse_dice(dice, &self.form)?);
        Ok(Self { tail, dice: Some(dice), ..self })
    }

    /// The same verb of the same set, as that was under other rules.
    pub fn under(self, verbs: &Verbs, rules: &Rules) -> Result<Self> {
        let found = verbs.exactly(&self.set.name, &self.form.verb, rules).ok_or_else(|| {
            error!("there was no `{}` then", self.full_verb()).hint("`journal` shows when it came")
        })?;
        Ok(Self { set: found.set, form: found.command.form, action: found.command.action, ..self })
    }

    pub fn full_verb(&self) -> String {
        format!("{}:{}", self.set.name, self.form.verb)
    }

    /// An answer from a rule set that is not the active one names it.
    pub fn name_the_set(&self, report: &mut Report, game: &Game) {
        if self.is_of_a_set && !game.is_active(&self.set.name) {
            report.tag(&format!("[{}]", self.set.name));
        }
    }
}
