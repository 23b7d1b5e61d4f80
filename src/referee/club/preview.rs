//! What a command would need and what its chances are, worked out from one audience's view alone.

use super::may_send;
use crate::base::error::{Cause, Result, error};
use crate::dice::{Random, RealDice};
use crate::engine::command::{Invocation, Mode, Rule};
use crate::engine::source::Live;
use crate::engine::story::Role;
use crate::engine::{Game, Play};
use crate::model::Audience;
use crate::referee::needs::FirstThrow;
use crate::referee::{Action, Call, Referee, needs, odds};
use crate::view::report::Report;
use crate::view::telling;

#[derive(Debug, Default)]
pub struct Preview {
    pub throws: bool,
    /// It changes nothing, so that `told` is its whole answer.
    pub only_shows: bool,
    /// The score that its first throw needs; or with no dice, what it would do.
    pub told: Report,
    pub odds: Report,
}

impl Referee {
    pub fn preview(&self, audience: Audience, invocation: &Invocation) -> Result<Preview> {
        let mut preview = self.trial(audience, invocation)?;
        let call = Call {
            mode: Mode::Odds,
            ..Call::of(invocation.clone(), "", &self.verbs, &self.rules)?
        };
        if let (Action::Rule(rule), true) = (&call.action, preview.throws) {
            let game = self.game(audience);
            preview.told = needs::answer(&game, &call, rule)?.report;
            // A rule that has no odds can still be played.
            let odds = odds::answer(&game, &call, rule, self.seed);
            preview.odds = odds.map(|odds| odds.report).unwrap_or_default();
        }
        Ok(preview)
    }

    /// Runs a command as far as its first throw, and refuses what that audience can see is wrong.
    pub(super) fn trial(&self, audience: Audience, invocation: &Invocation) -> Result<Preview> {
        self.trial_in(self.game(audience), invocation)
    }

    pub(in crate::referee) fn trial_in(
        &self,
        game: Game,
        invocation: &Invocation,
    ) -> Result<Preview> {
        let call = Call::of(invocation.clone(), "", &self.verbs, &self.rules)?;
        if let Some(fault) = &call.signature.fault {
            return Err(fault.clone());
        } else if let Some(param) = call.signature.missing(&call.args) {
            return Err(crate::base::error::Error::missing(&param.noun));
        } else if let Audience::Side(side) = game.audience() {
            may_send(side, invocation, &call.signature, &game)?;
        }
        match &call.action {
            Action::Rule(rule) => Self::up_to_the_dice(game, &call, rule),
            _ => Ok(Preview::default()),
        }
    }

    fn up_to_the_dice(game: Game, call: &Call, rule: &Rule) -> Result<Preview> {
        let audience = game.audience();
        let mut first = FirstThrow::default();
        let mut dice = RealDice::new(Random::for_sampling(0), Vec::new(), false);
        dice.rolls_secrets = false;
        let mut live = Live { dice, prompt: Some(&mut first) };
        let mut play = Play::new(game, &call.set, call.force, &mut live);
        let ran = rule(&mut play, &call.args);
        let Play { story, outcome, .. } = play;
        if let (Audience::Side(side), Some(actor)) = (audience, story.actor)
            && actor != side
        {
            return Err(
                error!("that is for the other side to do").hint("write to the referee instead")
            );
        }
        if first.0.is_some() {
            return Ok(Preview { throws: true, ..Preview::default() });
        }
        if ran.as_ref().is_err_and(|fault| fault.cause == Cause::Secret) {
            return Ok(Preview::default());
        }
        ran?;
        let lines = story
            .lines
            .into_iter()
            .filter(|line| line.role != Role::Tip && line.readers.include(audience));
        let told = telling::report(&Vec::from_iter(lines));
        Ok(Preview { only_shows: outcome.only_shows, told, ..Preview::default() })
    }
}
