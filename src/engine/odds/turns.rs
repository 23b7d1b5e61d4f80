//! The turns of a built-in rule, for `odds until`.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Go, Question, Repeated, Turn, Until, Walk, Wave, effort};
use crate::base::error::Result;
use crate::dice::Budget;
use crate::engine::command::Args;
use crate::engine::source::{DiceSource, Live};
use crate::engine::{Play, Progress};
use crate::model::Changes;

/// Where a turn starts from.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    changes: Changes,
    args: Args,
    /// A turn after the first, in which once-a-turn limits do not hold.
    is_repeat: bool,
}

impl Position {
    /// Where the turn that has just been played leaves the next.
    fn after(play: &mut Play, args: &Args) -> Self {
        let args = play.outcome.next_args.take().unwrap_or_else(|| args.clone());
        Self { changes: play.game.replace_changes(Changes::new()), args, is_repeat: true }
    }
}

struct Turns<'q, 'a> {
    question: &'q Question<'a>,
    walk: Walk,
    positions: IndexSet<Position, FxBuildHasher>,
}

impl Repeated for Turns<'_, '_> {
    type Ends = Turn;

    fn go_from(&mut self, position: usize) -> Result<Go<Turn>> {
        let Self { question, walk, positions } = self;
        let from = positions[position].clone();
        let (mut ends, mut open) = (Turn::default(), Wave::default());
        question.play_from(&from, walk).every_branch(
            &from.changes,
            |play| question.run(play, &from.args),
            |play, _, chance| {
                ends.month = play.outcome.month;
                ends.count(play.outcome.progress, chance);
                if play.outcome.progress != Progress::Open {
                    return Ok(());
                }
                let next = Position::after(play, &from.args);
                let size = next.changes.len() + next.args.size();
                let (next, is_new) = positions.insert_full(next);
                open.add(next, chance);
                play.spend(effort::of_merging(size, is_new))
            },
        )?;
        Ok(Go { ends, open: open.into_iter().collect() })
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.walk.budget
    }
}

impl<'a> Question<'a> {
    pub fn until(&self) -> Result<Until> {
        let exact = effort::within(effort::EXACT, |budget| self.exactly_until(budget))?;
        exact.map_or_else(|| self.sampled_until(), Ok)
    }

    fn start(&self) -> Position {
        Position { changes: Changes::new(), args: self.args.clone(), is_repeat: false }
    }

    fn play_from<'dice>(
        &self,
        from: &Position,
        dice: &'dice mut dyn DiceSource,
    ) -> Play<'a, 'dice> {
        let mut play = self.play(dice);
        play.force |= from.is_repeat;
        play
    }

    fn exactly_until(&self, budget: Budget) -> Result<Until> {
        let positions = IndexSet::from_iter([self.start()]);
        Until::exactly(&mut Turns { question: self, walk: Walk::new(budget), positions })
    }

    fn sampled_until(&self) -> Result<Until> {
        let (mut live, mut position) = (Live::for_sampling(self.seed), self.start());
        Until::sampled(|turns_before, budget| {
            if turns_before == 0 {
                position = self.start();
            }
            let mut play = self.play_from(&position, &mut live);
            let changes = std::mem::take(&mut position.changes);
            self.try_once(&mut play, changes, &position.args, budget)?;
            position = Position::after(&mut play, &position.args);
            Ok((play.outcome.progress, play.outcome.month))
        })
    }
}
