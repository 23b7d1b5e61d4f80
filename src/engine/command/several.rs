//! One line that is several commands with the same verb: `repair g3 g4`.

use std::rc::Rc;

use itertools::Itertools;

use super::{Arg, Args, Rule, Signature};
use crate::base::error::{Error, Result, error};
use crate::base::value::{Value, Values};
use crate::engine::{Outcome, Play, Weight};

/// The key that stands between one step's arguments and the next's. No parameter can have it.
const NEXT_STEP: &str = ";";

impl Args {
    pub fn of_steps<I: IntoIterator<Item = Self>>(steps: I) -> Self {
        let steps = Vec::from_iter(steps.into_iter().map(|args| args.0));
        Self(steps.join(&(NEXT_STEP.into(), Arg::Text("and".into()))))
    }

    pub fn is_several(&self) -> bool {
        self.has(NEXT_STEP)
    }

    pub fn steps(&self) -> Vec<Self> {
        self.0.split(|(key, _)| key == NEXT_STEP).map(|step| Self(step.into())).collect()
    }
}

/// A rule that runs once for each step of its arguments, so that no rule need know of lists.
pub fn for_each_step(signature: Rc<Signature>, rule: Rule) -> Rule {
    Rc::new(move |play, args| match args.is_several() {
        true => run_steps(&signature, &rule, play, &args.steps()),
        false => rule(play, args),
    })
}

fn run_steps(
    signature: &Signature,
    rule: &Rule,
    play: &mut Play,
    steps: &[Args],
) -> Result<Values> {
    if let Some((why, instead)) = signature.if_outnumbered
        && !steps.iter().flat_map(|step| step.ids().unique()).all_unique()
    {
        return Err(error!("`{}` {why}", signature.verb).hint(instead));
    }
    if let Some(instead) = signature.if_repeated
        && !steps.iter().filter_map(|step| step.ids().next()).all_unique()
    {
        return Err(error!("`{}` has only one target", signature.verb).hint(instead));
    }
    let (mut results, mut outcomes) = (Values::default(), Vec::new());
    for (place, step) in steps.iter().enumerate() {
        let subject = step.ids().next().and_then(|id| play.game.thing(id)).cloned();
        let earlier = std::mem::take(&mut play.story.lines);
        let acts_again = steps[..place].iter().any(|it| it.ids().next() == step.ids().next());
        let mut given = play.apart(|play| rule(play, step)).map_err(|fault| match &subject {
            Some(_) if acts_again && signature.has_a_target() => at_a_second_target(fault),
            _ => fault,
        })?;
        let throws = play.source().0.throws();
        play.story.follow(earlier, subject.as_ref(), throws);
        outcomes.push(std::mem::take(&mut play.outcome));
        for (name, value) in
            given.0.iter_mut().filter(|_| signature.has_odds && !signature.gives.is_empty())
        {
            if let (Value::Whole(sum), Some(Value::Whole(more))) = (value, results.get(name)) {
                *sum = sum.saturating_add(*more);
            }
        }
        results.overlay(given);
    }
    let weights = outcomes.iter().map(|outcome| outcome.weight);
    play.outcome = Outcome {
        weight: weights.min_by_key(|&it| (it != Weight::Major, it)).unwrap_or_default(),
        only_shows: outcomes.iter().all(|outcome| outcome.only_shows),
        ..Outcome::default()
    };
    Ok(signature.tally.clone().map_or(results, |tally| Values::default().with(tally, steps.len())))
}

/// The line is refused whole, so `b4 has fired this turn` would be untrue by itself.
fn at_a_second_target(fault: Error) -> Error {
    Error { message: format!("after its first target, {}", fault.message), ..fault }
}
