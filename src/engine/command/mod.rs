//! Commands: what each takes, and one as it is given.

mod args;
mod arguments;
mod doer;
mod invocation;
mod param;
mod results;
mod several;
mod signature;
mod written;

use std::rc::Rc;

pub use args::{Arg, Args};
pub(crate) use arguments::arguments;
pub use arguments::{Argument, Arguments, EntryRange, Inner, More, NameOrNew};
pub use invocation::{Invocation, Mode};
pub use param::{Bare, Names, Numbers, Param, Stance, Suggests, Takes, Tie, WordRole};
pub(crate) use results::results;
pub use results::{ResultField, Results};
pub use several::for_each_step;
pub use signature::{AsStep, MoreParams, Reach, Signature};
pub use written::Style;

use super::Play;
use crate::base::error::Result;
use crate::base::value::Values;

pub type Rule = Rc<dyn Fn(&mut Play, &Args) -> Result<Values>>;

/// A verb, and what it does. A set's commands are rules; the referee has other sorts as well.
#[derive(Clone)]
pub struct Command<Action = Rule> {
    pub signature: Rc<Signature>,
    pub action: Action,
}

impl Command {
    /// Its parameters and its result fields follow from the rule's own types.
    pub fn new<A: Arguments, R: Results>(
        verb: &'static str,
        summary: &'static str,
        rule: fn(&mut Play, A) -> Result<R>,
    ) -> Self {
        let rule: Rule = Rc::new(move |play, args| {
            let arguments = A::from_args(args, &play.game)?;
            rule(play, arguments).map(R::into_values)
        });
        let gives = R::describe();
        Self::taking::<A>(verb, summary, rule).with(|signature| {
            (signature.has_odds, signature.gives) = (!gives.is_empty(), gives.into());
            // Free text would swallow the `;` between two steps.
            let is_open_ended = |param: &Param| {
                matches!(param.takes, Takes::Text { .. } | Takes::Title | Takes::Date)
            };
            signature.has_steps = !signature.params.iter().any(is_open_ended);
        })
    }
}

impl<Action> Command<Action> {
    pub fn taking<A: Arguments>(verb: &'static str, summary: &'static str, action: Action) -> Self {
        let (verb, summary, params) = (verb.into(), summary.into(), A::params());
        let signature = Signature { verb, summary, params, acts: true, ..Signature::default() };
        Self { signature: signature.into(), action }
    }

    fn with(mut self, change: impl FnOnce(&mut Signature)) -> Self {
        change(Rc::make_mut(&mut self.signature));
        self
    }

    pub fn about(self, about: &'static str) -> Self {
        self.with(|signature| signature.about = about.into())
    }

    pub fn examples(self, examples: &[&'static str]) -> Self {
        self.with(|signature| {
            signature.examples = examples.iter().map(|&line| line.into()).collect()
        })
    }

    /// Describes its results, where their type does not say enough.
    pub fn gives(self, gives: &'static str) -> Self {
        self.with(|signature| signature.gives = gives.into())
    }

    pub fn has_odds(self, has_odds: bool) -> Self {
        self.with(|signature| signature.has_odds = has_odds)
    }

    pub fn until(self, goal: &'static str, each_try: &'static str) -> Self {
        self.with(|signature| signature.goal = Some((goal.into(), each_try.into())))
    }

    pub fn chart(self, chart: &'static str) -> Self {
        self.with(|signature| signature.chart = Some(chart.into()))
    }

    pub fn more(self, more: MoreParams) -> Self {
        self.with(|signature| signature.more = Some(more))
    }

    pub fn tally(self, name: &'static str) -> Self {
        self.with(|signature| signature.tally = Some(name.into()))
    }

    pub fn one_against_one(self, instead: &'static str) -> Self {
        self.with(|signature| signature.if_outnumbered = Some(("is one against one", instead)))
    }

    /// Several may act together, but none against more than one.
    pub fn one_target(self, instead: &'static str) -> Self {
        self.with(|signature| signature.if_outnumbered = Some(("has only one target", instead)))
    }

    /// Several may act in one line, but each only once.
    pub fn once_each(self, instead: &'static str) -> Self {
        self.with(|signature| signature.if_repeated = Some(instead))
    }

    pub fn named_for_its_outcome(self) -> Self {
        self.with(|signature| signature.is_an_outcome = true)
    }

    /// One line runs it only once.
    pub fn without_steps(self) -> Self {
        self.with(|signature| signature.has_steps = false)
    }

    /// It changes nothing, so a question may run it.
    pub fn only_shows(self) -> Self {
        self.with(|signature| signature.acts = false)
    }

    /// For arguments that it shares with another command, one of which it takes in its own way.
    pub fn retyping(self, key: &str, takes: Takes) -> Self {
        self.with(|signature| {
            signature
                .params
                .iter_mut()
                .filter(|param| param.key == key)
                .for_each(|param| param.takes = takes.clone());
        })
    }

    pub fn reaching(self, reach: Reach) -> Self {
        self.with(|signature| signature.reach = reach)
    }

    /// No player may send it in, though it names a thing of his.
    pub fn for_the_referee(self) -> Self {
        self.reaching(Reach::Referee)
    }

    pub fn step(self, as_step: AsStep) -> Self {
        self.with(|signature| signature.as_step = as_step)
    }

    pub fn verbatim(self) -> Self {
        self.without_steps().with(|signature| signature.is_verbatim = true)
    }

    pub fn confidential(self) -> Self {
        self.with(|signature| signature.is_confidential = true)
    }

    pub fn always_available(self) -> Self {
        self.with(|signature| signature.is_always_available = true)
    }

    pub fn yielding_to_books(self) -> Self {
        self.with(|signature| signature.yields_to_books = true)
    }

    pub fn correction(self) -> Self {
        self.with(|signature| signature.is_a_correction = true)
    }

    pub fn repeating(self) -> Self {
        self.with(|signature| signature.repeats = true)
    }

    pub fn turning_point(self) -> Self {
        self.with(|signature| signature.is_a_turning_point = true)
    }

    pub fn shows_its_dice(self) -> Self {
        self.with(|signature| signature.shows_its_dice = true)
    }
}
