//! One way through some throws, and the turn from it to the next.

use std::any::Any;
use std::rc::Rc;

use crate::base::error::{Error, Result};
use crate::dice::notation::Chances;

/// A chain of throws longer than this is taken to be endless.
const DEEPEST: usize = 400;

#[derive(Default)]
pub struct Path {
    forks: Vec<Fork>,
    /// How many of them the present run has passed.
    passed: usize,
}

/// A throw, or a whole loop, and which of its scores the path takes.
struct Fork {
    scores: Rc<Chances>,
    /// How a loop can end. Its scores are places in this list.
    ends: Option<Rc<dyn Any>>,
    taken: usize,
}

impl Path {
    pub fn chance(&self) -> f64 {
        self.forks.iter().map(|fork| fork.scores.0[fork.taken].1).product()
    }

    pub fn throws(&self) -> usize {
        self.forks.len()
    }

    /// Turns to the next way through, if there is one.
    pub fn advance(&mut self) -> bool {
        self.passed = 0;
        while let Some(fork) = self.forks.last_mut() {
            fork.taken += 1;
            if fork.taken < fork.scores.0.len() {
                return true;
            }
            self.forks.pop();
        }
        false
    }

    /// If the path has made just one throw, this ends it and gives that throw's scores.
    pub fn take_only_throw(&mut self) -> Option<Rc<Chances>> {
        if !matches!(self.forks[..], [Fork { taken: 0, .. }]) {
            return None;
        }
        self.passed = 0;
        self.forks.pop().map(|fork| fork.scores)
    }

    /// Whether the next throw is a new one, whose scores must be given to [`fork`](Self::fork).
    pub fn is_at_end(&self) -> bool {
        self.passed == self.forks.len()
    }

    pub fn fork(&mut self, scores: Rc<Chances>) -> Result<()> {
        self.push(Fork { scores, ends: None, taken: 0 })
    }

    /// The score that it gives the next throw.
    pub fn score(&mut self) -> i64 {
        let fork = &self.forks[self.passed];
        self.passed += 1;
        fork.scores.0[fork.taken].0
    }

    /// The same two, for a loop and the ways that it can end.
    pub(super) fn fork_on<E: 'static>(&mut self, ends: Vec<(E, f64)>) -> Result<()> {
        let (ends, chances): (Vec<E>, Vec<f64>) = ends.into_iter().unzip();
        let scores = Chances((0..).zip(chances).collect()).into();
        self.push(Fork { scores, ends: Some(Rc::new(ends)), taken: 0 })
    }

    pub(super) fn end<E: 'static>(&mut self) -> &E {
        let at = self.score() as usize;
        let ends = self.forks[self.passed - 1].ends.as_deref();
        let ends = ends.and_then(|ends| ends.downcast_ref::<Vec<E>>());
        &ends.expect("a rule takes the same way when its dice are the same")[at]
    }

    fn push(&mut self, fork: Fork) -> Result<()> {
        if self.forks.len() > DEEPEST || fork.scores.0.is_empty() {
            return Err(Error::too_much_work());
        }
        self.forks.push(fork);
        Ok(())
    }
}
