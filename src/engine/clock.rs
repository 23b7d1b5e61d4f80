//! What the clocks of all the rule sets share.

use crate::base::limits;
use crate::base::text::grouped;
use crate::engine::prelude::*;

/// Checks the number after `next`, if there is one.
pub fn steps(asked: Option<u32>, noun: &str) -> Result<Option<u32>> {
    match asked {
        Some(steps) if !(1..=limits::TURNS).contains(&steps) => {
            Err(error!("the clock cannot run {steps} {noun} at once")
                .hint(format!("say 1 to {}", grouped(limits::TURNS))))
        }
        steps => Ok(steps),
    }
}

/// Takes up to `most` steps, stopping after one that needs the referee: one that raised an alert,
/// or that `step` says is the last. Only that step's routine is told. Gives how many it took.
pub fn run_on(
    play: &mut Play,
    most: u32,
    noun: &str,
    mut step: impl FnMut(&mut Play) -> Result<bool>,
) -> Result<u32> {
    let alerts = play.story.alerts;
    let mut taken = 0;
    let mut has_news = false;
    while taken < most && !has_news {
        play.story.forget_routine();
        taken += 1;
        let is_last = step(play)?;
        has_news = play.story.alerts > alerts;
        if is_last {
            break;
        } else if has_news && taken < most {
            tip!(play, "Stopped after {}.", count(taken, noun));
        }
    }
    play.outcome.weight = if has_news { Weight::Event } else { Weight::Clock };
    Ok(taken)
}
