//! The commands of no rule set, and the sorts of thing that a command may do.

use std::rc::Rc;

use super::replies::Replies;
use super::{Call, Referee, commands};
use crate::base::error::Result;
use crate::engine::command::{Args, Arguments, Command, Rule, Signature, for_each_step};
use crate::engine::{RuleSet, Rules};
use crate::language::Common;
use crate::model::Audience;
use crate::view::View;
use crate::view::answer::Answer;

type Look = Rc<dyn Fn(&View, &RuleSet, &Args) -> Result<Answer>>;
type Work = Rc<dyn Fn(&mut Referee, &Call) -> Result<Answer>>;
type Talk = Rc<dyn Fn(&mut Referee, &Call, Option<&mut Replies>) -> Result<Answer>>;

#[derive(Clone)]
pub enum Action {
    /// Acts on a draft of the campaign, and leaves an entry in the journal.
    Rule(Rule),
    /// Shows something, and is given only what its audience may know.
    Look(Look),
    /// Works on the journal or on files.
    Work(Work),
    /// The same, after which the lines that follow are for another campaign.
    Switch(Work),
    /// Works on the journal, and may have questions for a referee at a terminal.
    Talk(Talk),
    /// Runs the last command over.
    Again,
}

impl From<Command> for Command<Action> {
    fn from(command: Command) -> Self {
        let action = Action::Rule(for_each_step(command.signature.clone(), command.action));
        Self { signature: command.signature, action }
    }
}

impl Command<Action> {
    pub fn look<A: Arguments>(
        verb: &'static str,
        summary: &'static str,
        look: fn(&View, &RuleSet, A) -> Result<Answer>,
    ) -> Self {
        let look: Look =
            Rc::new(move |view, set, args| look(view, set, A::from_args(args, &view.game)?));
        Self::taking::<A>(verb, summary, Action::Look(look)).only_shows()
    }

    pub fn work<A: Arguments>(
        verb: &'static str,
        summary: &'static str,
        work: fn(&mut Referee, &Call, A) -> Result<Answer>,
    ) -> Self {
        let work: Work = Rc::new(move |referee, call| {
            let arguments = A::from_args(&call.args, &referee.game(Audience::Referee))?;
            work(referee, call, arguments)
        });
        Self::taking::<A>(verb, summary, Action::Work(work))
    }

    pub fn talk<A: Arguments>(
        verb: &'static str,
        summary: &'static str,
        talk: impl Fn(&mut Referee, &Call, A, Option<&mut Replies>) -> Result<Answer> + 'static,
    ) -> Self {
        let talk: Talk = Rc::new(move |referee, call, replies| {
            let arguments = A::from_args(&call.args, &referee.game(Audience::Referee))?;
            talk(referee, call, arguments, replies)
        });
        Self::taking::<A>(verb, summary, Action::Talk(talk))
    }

    pub fn switching(self) -> Self {
        let action =
            if let Action::Work(work) = self.action { Action::Switch(work) } else { self.action };
        Self { action, signature: self.signature }.always_available()
    }
}

/// The commands of no rule set.
pub struct Verbs {
    pub own: Vec<Command<Action>>,
    pub common: Common,
}

impl Default for Verbs {
    fn default() -> Self {
        let own = commands::all();
        let signatures = own.iter().map(|command| command.signature.clone()).collect();
        Self { own, common: Common { signatures, jargon: commands::jargon() } }
    }
}

impl Verbs {
    pub fn called(&self, verb: &str) -> Option<&Command<Action>> {
        self.own.iter().find(|command| command.signature.verb == verb)
    }

    /// These and every set's, each with the rule set that it belongs to.
    pub fn all<'a>(
        &'a self,
        rules: &'a Rules,
    ) -> impl Iterator<Item = (Option<&'a Rc<RuleSet>>, &'a Signature)> {
        let of_set = |set: &'a Rc<RuleSet>| {
            set.commands.iter().map(move |command| (Some(set), &*command.signature))
        };
        self.own
            .iter()
            .map(|command| (None, &*command.signature))
            .chain(rules.shared_sets().flat_map(of_set))
    }
}
