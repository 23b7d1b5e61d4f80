//! An invocation with the command that it is for.

use std::rc::Rc;

use super::verbs::{Action, Verbs};
use crate::base::error::{Result, error};
use crate::dice::Given;
use crate::engine::command::{Args, Invocation, Mode, Signature};
use crate::engine::{Game, RuleSet, Rules};
use crate::view::report::Report;

#[derive(Clone)]
pub struct Call {
    /// What the journal is to say was typed.
    pub line: String,
    pub secret: bool,
    pub force: bool,
    pub mode: Mode,
    /// The set that it is given to.
    pub set: Rc<RuleSet>,
    /// Whether the verb is that set's own.
    pub is_of_a_set: bool,
    pub signature: Rc<Signature>,
    pub action: Action,
    pub args: Args,
    pub inner: Option<Box<Invocation>>,
    pub dice: Option<Vec<Given>>,
}

impl Call {
    pub fn of(invocation: Invocation, line: &str, verbs: &Verbs, rules: &Rules) -> Result<Self> {
        let Invocation { set, verb, args, inner, dice, secret, force, mode } = invocation;
        let of_set = rules
            .set(&set)
            .and_then(|set| set.command(&verb))
            .map(|command| command.clone().into());
        let is_of_a_set = of_set.is_some();
        let command = of_set.or_else(|| verbs.called(&verb).cloned());
        let command = command
            .ok_or_else(|| error!("{set} has no `{verb}`").hint("`help` lists the commands"))?;
        let set = rules.set(&set).unwrap_or(rules.plain()).clone();
        let (signature, action) = (command.signature, command.action);
        Ok(Self {
            line: line.into(),
            secret,
            force,
            mode,
            set,
            is_of_a_set,
            signature,
            action,
            args,
            inner,
            dice,
        })
    }

    pub fn invocation(&self) -> Invocation {
        let Self { secret, force, mode, .. } = *self;
        let (set, verb) = (self.set.name.clone(), self.signature.verb.clone());
        let (args, inner, dice) = (self.args.clone(), self.inner.clone(), self.dice.clone());
        Invocation { set, verb, args, inner, dice, secret, force, mode }
    }

    /// The same verb of the same set, as that was under other rules.
    pub fn under(self, verbs: &Verbs, rules: &Rules) -> Result<Self> {
        Self::of(self.invocation(), &self.line, verbs, rules).map_err(|_| {
            error!("there was no `{}:{}` then", self.set.name, self.signature.verb)
                .hint("`journal` shows when it came")
        })
    }

    /// An answer from a rule set that is not the active one names it.
    pub fn name_the_set(&self, report: &mut Report, game: &Game) {
        if self.is_of_a_set && !game.is_active(&self.set.name) {
            report.tag(&format!("[{}]", self.set.name));
        }
    }
}
