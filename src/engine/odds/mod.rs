//! The odds of any command, from the function that resolves it.
//!
//! The rule is run once for every way its throws can score, and positions that come out equal are
//! followed as one. If that would keep the table waiting, the rule is sampled instead.

mod chain;
pub mod effort;
mod exact;
mod own;
mod path;
mod shortcuts;
mod turns;
mod until;
mod walk;
mod wave;

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::base::text::Text;
use crate::base::value::{Value, Values};
use crate::dice::Budget;
use crate::engine::command::{Args, Rule};
use crate::engine::source::{DiceSource, Live};
use crate::engine::{Game, Play, RuleSet};
use crate::model::Changes;

pub use chain::{Chain, Go, Repeated};
pub use own::{OwnOdds, Remarked};
pub use path::Path;
pub(super) use shortcuts::Shortcuts;
pub use until::{Turn, Until};
pub use walk::Walk;
pub use wave::{TAIL, UNFELT, Wave};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Exact,
    Sampled(u32),
}

pub struct Question<'a> {
    pub game: Game<'a>,
    pub rule: &'a Rule,
    pub args: &'a Args,
    pub set: &'a RuleSet,
    pub force: bool,
    /// A player who is asked in the middle of the rule says no.
    pub declines: bool,
    pub seed: u64,
}

pub struct Odds {
    pub method: Method,
    /// The chance of each value of each result field.
    pub fields: Vec<(Text, BTreeMap<Value, f64>)>,
    /// The fields that are exact, though the rest are sampled.
    pub exact: Vec<Text>,
}

impl Odds {
    pub fn of(method: Method, fields: Vec<(Text, BTreeMap<Value, f64>)>) -> Self {
        Self { method, fields, exact: Vec::new() }.polished(1.0)
    }

    /// How one field was worked out.
    pub fn method_of(&self, field: &Text) -> Method {
        if self.exact.contains(field) { Method::Exact } else { self.method }
    }

    /// Counts one outcome, and gives the effort of that.
    fn add(&mut self, results: Values, chance: f64) -> u64 {
        let mut spent = 0;
        for (field, value) in
            results.0.into_iter().filter(|(_, value)| !matches!(value, Value::List(_)))
        {
            let at = self.fields.iter().position(|(name, _)| *name == field).unwrap_or_else(|| {
                self.fields.push((field.clone(), BTreeMap::new()));
                self.fields.len() - 1
            });
            spent += effort::FIELD;
            let letters = if let Value::Text(text) = &value { text.len() as u64 } else { 0 };
            *self.fields[at].1.entry(value).or_insert_with(|| {
                spent += effort::VALUE + letters * effort::LETTER;
                0.0
            }) += chance;
        }
        spent
    }

    /// Removes the rounding that would make a certainty 99.9…%, or a mere likelihood 100%.
    fn polished(mut self, whole: f64) -> Self {
        for (_, chances) in &mut self.fields {
            let is_alone = chances.len() == 1;
            for chance in chances.values_mut() {
                let share = *chance / whole;
                *chance = if is_alone && share > 1.0 - 1e-9 {
                    1.0
                } else {
                    share.min(1.0_f64.next_down())
                };
            }
        }
        self
    }
}

impl<'a> Question<'a> {
    pub fn odds(&self) -> Result<Odds> {
        let exact = effort::within(effort::EXACT, |budget| self.exact_odds(budget))?;
        exact.map_or_else(|| self.sampled_odds(), Ok)
    }

    fn exact_odds(&self, budget: Budget) -> Result<Odds> {
        let mut odds = Odds::of(Method::Exact, Vec::new());
        let mut walk = Walk::new(budget);
        let mut play = self.play(&mut walk);
        play.shortcuts.only_results = true;
        play.every_branch(
            &Changes::new(),
            |play| self.run(play, self.args),
            |play, results, chance| play.spend(odds.add(results, chance)),
        )?;
        Ok(odds.polished(1.0))
    }

    pub fn sampled_odds(&self) -> Result<Odds> {
        let mut odds = Odds::of(Method::Exact, Vec::new());
        let mut live = Live::for_sampling(self.seed);
        let mut play = self.play(&mut live);
        play.shortcuts.only_results = true;
        let mut counting = 0;
        let samples = effort::sample(|budget| {
            let results = self.try_once(&mut play, Changes::new(), self.args, budget)?;
            budget.spend(counting)?;
            counting = odds.add(results, 1.0);
            Ok(())
        })?;
        Ok(Odds { method: Method::Sampled(samples), ..odds.polished(samples.into()) })
    }

    fn play<'dice>(&self, dice: &'dice mut dyn DiceSource) -> Play<'a, 'dice> {
        let mut play = Play::new(self.game.before(), self.set, self.force, dice);
        play.is_for_odds = true;
        play
    }

    /// Runs the rule, with nothing left over from the run before.
    fn run(&self, play: &mut Play, args: &Args) -> Result<Values> {
        (play.story, play.outcome) = Default::default();
        play.game.note_effort(args.size() as u64 * effort::COPY);
        (self.rule)(play, args)
    }

    /// Runs it with random dice, and pays for that.
    fn try_once(
        &self,
        play: &mut Play,
        from: Changes,
        args: &Args,
        budget: &mut Budget,
    ) -> Result<Values> {
        play.game.replace_changes(from);
        let results = self.run(play, args)?;
        budget.spend(play.take_effort())?;
        Ok(results)
    }
}

impl Play<'_, '_> {
    /// What the run that has just ended cost.
    pub fn take_effort(&mut self) -> u64 {
        let copying = effort::COPY * self.game.changes().len() as u64;
        effort::RUN + self.game.take_effort() + effort::of_throwing(self.dice.restart()) + copying
    }
}
