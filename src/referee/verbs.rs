//! Every command there is, and which one a verb means.

use std::rc::Rc;

use super::{Asker, Call, Referee, commands};
use crate::base::batches::Batches;
use crate::base::error::{Error, Result, error};
use crate::base::matching::{self, nearest};
use crate::base::number::is_number;
use crate::base::text::{keyword, list, shorten};
use crate::engine::command::{Args, Arguments, Command, Form, Rule, for_each_step};
use crate::engine::{RuleSet, Rules};
use crate::model::Audience;
use crate::view::View;
use crate::view::answer::Answer;

type Look = Rc<dyn Fn(&View, &RuleSet, &Args) -> Result<Answer>>;
type Work = Rc<dyn Fn(&mut Referee, &Call, &Args) -> Result<Answer>>;
type Talk = Rc<dyn Fn(&mut Referee, &Call, &Args, Option<&mut (dyn Asker + '_)>) -> Result<Answer>>;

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
        let action = Action::Rule(for_each_step(command.form.clone(), command.action));
        Self { form: command.form, action }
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
        Self::taking::<A>(verb, summary, Action::Look(look))
    }

    pub fn work<A: Arguments>(
        verb: &'static str,
        summary: &'static str,
        work: fn(&mut Referee, &Call, A) -> Result<Answer>,
    ) -> Self {
        let work: Work = Rc::new(move |referee, call, args| {
            let arguments = A::from_args(args, &referee.game(Audience::Referee))?;
            work(referee, call, arguments)
        });
        Self::taking::<A>(verb, summary, Action::Work(work))
    }

    pub fn talk<A: Arguments>(
        verb: &'static str,
        summary: &'static str,
        talk: impl Fn(&mut Referee, &Call, A, Option<&mut (dyn Asker + '_)>) -> Result<Answer> + 'static,
    ) -> Self {
        let talk: Talk = Rc::new(move |referee, call, args, asker| {
            let arguments = A::from_args(args, &referee.game(Audience::Referee))?;
            talk(referee, call, arguments, asker)
        });
        Self::taking::<A>(verb, summary, Action::Talk(talk))
    }

    pub fn switching(self) -> Self {
        let action =
            if let Action::Work(work) = self.action { Action::Switch(work) } else { self.action };
        Self { action, form: self.form }.always_available()
    }
}

pub struct Verbs {
    /// Those of no rule set.
    pub own: Batches<Command<Action>>,
    pub sets: Vec<Rc<RuleSet>>,
}

/// What a verb means.
pub struct Found {
    pub command: Command<Action>,
    /// The set that it is given to.
    pub set: Rc<RuleSet>,
    /// Whether it is that set's own.
    pub is_of_a_set: bool,
}

impl Verbs {
    pub fn of(rules: &Rules) -> Self {
        Self { own: commands::all(), sets: rules.shared_sets().cloned().collect() }
    }

    pub fn built_in() -> Self {
        let sets = crate::rules::built_in().into_iter().map(Rc::new).collect();
        Self { own: commands::all(), sets }
    }

    /// Each with the rule set that it belongs to.
    pub fn all(&self) -> impl Iterator<Item = (Option<&Rc<RuleSet>>, &Form)> {
        let of_sets = self
            .sets
            .iter()
            .flat_map(|set| set.commands.iter().map(move |it| (Some(set), &*it.form)));
        self.own.iter().map(|command| (None, &*command.form)).chain(of_sets)
    }

    /// For `VERB`, the command of no set, else the active set's, else the first set's that has it.
    /// For `SET:VERB`, that set's comes first.
    pub fn find(&self, word: &str, active: &Rc<RuleSet>) -> Result<Found> {
        let word = keyword(word);
        let (chosen, verb) = match word.split_once(':') {
            Some((set, verb)) => (Some(self.set_called(set)?), verb),
            None => (None, word.as_str()),
        };
        let verb = match verb {
            "exit" => "quit",
            "?" => "help",
            verb => verb,
        };
        let of_set = |set: &Rc<RuleSet>| {
            let command = set.command(verb)?.clone().into();
            Some(Found { command, set: set.clone(), is_of_a_set: true })
        };
        let own = || {
            let command = self.own.iter().find(|command| command.form.verb == verb)?.clone();
            Some(Found { command, set: chosen.unwrap_or(active).clone(), is_of_a_set: false })
        };
        let found = match chosen {
            Some(set) => of_set(set).or_else(own),
            None => own().or_else(|| [active].into_iter().chain(&self.sets).find_map(of_set)),
        };
        found.ok_or_else(|| self.unknown(verb, chosen, active))
    }

    /// The command that an entry has on record.
    pub fn exactly(&self, set: &str, verb: &str, rules: &Rules) -> Option<Found> {
        let own = self.own.iter().find(|command| command.form.verb == verb);
        let set = rules.set(set).or(own.map(|_| rules.plain()))?.clone();
        let of_set = set.command(verb).map(|command| command.clone().into());
        let is_of_a_set = of_set.is_some();
        Some(Found { command: of_set.or_else(|| own.cloned())?, set, is_of_a_set })
    }

    /// Whether a line begins as a command does.
    pub fn begin(&self, line: &str) -> bool {
        Call::parse(line, self, &Rc::default()).is_ok()
    }

    fn set_called(&self, word: &str) -> Result<&Rc<RuleSet>> {
        let hint = || format!("it can be {}", list(self.sets.iter().map(|set| &set.name), "or"));
        let found = matching::find(word, self.sets.iter().map(|set| (&set.name, set)));
        found.or_error("set", word).map_err(|fault| fault.or_hint(hint()))
    }

    fn unknown(&self, verb: &str, chosen: Option<&Rc<RuleSet>>, active: &Rc<RuleSet>) -> Error {
        let is_offered = |set: &Rc<RuleSet>| chosen.unwrap_or(active).name == set.name;
        let verbs = || {
            let forms = self.all().filter(|(set, _)| set.is_none_or(is_offered));
            forms.map(|(_, form)| form.verb.as_ref()).chain(["odds", "force", "secret"])
        };
        let begun = || verbs().find(|own| verb.len() > 1 && own.starts_with(verb)).map(Into::into);
        let hint = match nearest(verb, verbs()).or_else(begun) {
            Some(near) => format!("did you mean {near}?"),
            None if is_number(verb) => "thrown dice follow their command, after =".into(),
            None => "`help` lists the commands".into(),
        };
        let of_set = chosen.map_or(String::new(), |set| format!(" in {}", set.name));
        error!("no command called {}{of_set}", shorten(verb, 40)).hint(hint)
    }
}
