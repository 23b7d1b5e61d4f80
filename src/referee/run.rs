//! Running a rule for real.

use super::club::Origin;
use super::replies::{DicePrompt, Replies};
use super::{Call, Referee};
use crate::base::error::{Cause, Result, error};
use crate::base::value::Values;
use crate::dice::{Given, Kept, Random, RealDice, Thrown};
use crate::engine::command::Rule;
use crate::engine::source::{Live, Prompt};
use crate::engine::story::{Story, tip};
use crate::engine::{Changed, Game, Outcome, Play, Rules};
use crate::journal::Journal;
use crate::model::{Audience, DiceMode, Reads, Settings, State};
use crate::view::answer::Answer;

/// A command that is ready to run.
pub struct Order<'a> {
    pub call: &'a Call,
    pub rule: &'a Rule,
    /// Whom its answer is for.
    pub screen: Audience,
    /// It has just been typed at a private screen, and is not being played again.
    pub is_private: bool,
}

/// A rule that has been run, and not yet recorded.
pub struct Ran<'a> {
    pub game: Game<'a>,
    pub story: Story,
    pub outcome: Outcome,
    pub results: Values,
    pub dice: Vec<Thrown>,
    pub has_stopped: bool,
    pub reads: Reads,
    /// Its result cannot be told without telling of something hidden.
    pub hinges_on_a_secret: bool,
}

impl<'a> Order<'a> {
    fn audience(&self) -> Audience {
        if self.call.secret { Audience::Referee } else { Audience::Public }
    }

    /// Runs the rule with everything in sight. If it has looked at anything hidden, it is run once
    /// more without, only to learn what can be told.
    pub fn run<'g>(&self, state: &'g State, rules: &'g Rules, live: &mut Live) -> Result<Ran<'g>>
    where
        'a: 'g,
    {
        let (blindfold, unthrown) =
            (Game::new(state, rules, self.audience()), live.dice.for_a_trial());
        let mut game = blindfold.clone();
        game.see_everything();
        let witness = game.clone();
        let ran = self.run_in(game, live);
        if !witness.has_peeked() {
            return ran;
        }
        match ran {
            Ok(ran) => {
                let mut same = RealDice::new(Random::for_sampling(0), Vec::new(), true);
                same.kept = Some(Kept::of(&ran.dice, ran.has_stopped));
                let blind = self.run_in(blindfold, &mut Live { dice: same, prompt: None });
                Ok(ran.told_beside(blind.ok(), self.screen))
            }
            Err(fault) if self.screen != Audience::Public || fault.cause != Cause::Refused => {
                Err(fault)
            }
            Err(fault) => {
                let mut again = Live { dice: unthrown, prompt: None };
                match self.run_in(blindfold, &mut again) {
                    Err(open) if live.dice.has_run_out || !again.dice.has_run_out => Err(open),
                    _ => Err(Play::secret_refusal(fault)),
                }
            }
        }
    }

    fn run_in<'g>(&self, game: Game<'g>, live: &mut Live) -> Result<Ran<'g>>
    where
        'a: 'g,
    {
        let Call { set, force, args, .. } = self.call;
        let mut play = Play::new(game, set, *force, live);
        (play.is_private, play.is_in_earnest) = (self.is_private, true);
        self.call.signature.note_named(args, &play.game);
        let from = play.game.date();
        play.game.note_reads();
        let results = (self.rule)(&mut play, args).and_then(|results| {
            if play.game.has_changed_the_date(from) {
                play.follow_the_date(from)?;
            }
            play.square_with_orders(&self.call.signature, args)?;
            if !play.outcome.only_shows && !play.game.changes().is_empty() {
                play.announce(&Changed)?;
            }
            // The dice decide what is asked, and a refusal now would let them be thrown again.
            let unused = play.with_real_dice(|dice, _| Ok(dice.unused_answers()))?;
            if !unused.is_empty() {
                tip!(play, "No question came up for `{}`, so that is not used.", unused.join(" "));
            }
            Ok(results)
        });
        let Play { mut game, story, outcome, .. } = play;
        let (reads, has_stopped) = (game.take_reads(), live.dice.has_stopped());
        match results.and_then(|results| Ok((results, live.dice.finish()?))) {
            Ok((results, dice)) => Ok(Ran {
                game,
                story,
                outcome,
                results,
                dice,
                has_stopped,
                reads,
                hinges_on_a_secret: false,
            }),
            Err(fault) if game.has_named_a_secret() && self.screen == Audience::Public => {
                Err(Play::secret_refusal(fault))
            }
            Err(fault) => Err(fault),
        }
    }
}

impl Referee {
    /// The rule runs unlocked. If another terminal has written meanwhile, it runs again under the
    /// lock, with the same dice.
    pub(super) fn play(
        &mut self,
        call: &Call,
        rule: &Rule,
        replies: Option<&mut Replies>,
    ) -> Result<Answer> {
        // Those dice stand if the refusal is overruled, but must not come up for another throw.
        if std::mem::take(&mut self.has_spent_dice) && !call.force {
            self.seed = self.seed.wrapping_add(1);
        }
        let screen = self.screen(call.secret);
        let is_private = screen == Audience::Referee && self.origin != Origin::Player;
        let order = Order { call, rule, screen, is_private };
        let (state, rules) = (&self.journal.state, &self.rules);
        let rolls = call.dice.is_none() && state.single::<Settings>().dice == DiceMode::Auto;
        let seed = replies.as_ref().and_then(|replies| replies.seed).unwrap_or(self.seed);
        let (seen, now) = (self.journal.revision(), self.now);
        let dice = |number, given, rolls_secrets| {
            let mut dice = RealDice::new(Random::for_entry(seed, number), given, rolls);
            dice.rolls_secrets = rolls_secrets;
            Live { dice, prompt: None }
        };

        let number = replies.as_ref().map_or(self.journal.len() + 1, |replies| replies.entry);
        let mut prompt = replies.map(|replies| DicePrompt { replies, screen, shown: Vec::new() });
        let mut live = Live {
            dice: dice(number, self.given(call)?, true).dice,
            prompt: prompt.as_mut().map(|prompt| prompt as &mut dyn Prompt),
        };
        let ran = match order.run(state, rules, &mut live) {
            // The dice that were left over may be the referee's own, for the hidden things.
            Err(fault) if live.dice.has_spares_and_secrets() => order
                .run(state, rules, &mut dice(number, self.given(call)?, false))
                .map_err(|_| fault),
            ran => ran,
        };
        self.has_spent_dice = ran.is_err() && live.dice.are_spent;
        let ran = ran?;
        prompt.iter().try_for_each(|prompt| prompt.replies.check_all_used())?;
        let shown = prompt.map(|prompt| prompt.shown).unwrap_or_default();
        let stop = (!rolls).then_some(Given::Stop);
        let same_dice = ran.dice.iter().flat_map(Thrown::given).chain(stop).collect();
        let (entry, answer) = ran.write_up(&order, now(), &shown)?;
        if entry.is_none() {
            return Ok(answer);
        }
        self.journal.append(|journal: &Journal| {
            if journal.revision() == seen {
                return Ok((entry, answer));
            }
            let rules = rules.with_rulings(journal.state.single());
            let ran =
                order.run(&journal.state, &rules, &mut dice(journal.len() + 1, same_dice, false));
            ran.map_err(|fault| fault.at("another terminal has just changed the campaign"))?
                .write_up(&order, now(), &shown)
        })
    }

    /// What follows `=`, with the dice just undone in the place of `same`.
    fn given(&self, call: &Call) -> Result<Vec<Given>> {
        let mut all = Vec::new();
        for given in call.dice.iter().flatten().cloned() {
            if given != Given::Same {
                all.push(given);
                continue;
            }
            let undone = self
                .journal
                .just_undone()
                .next()
                .map(|number| self.journal.entry(number))
                .transpose()?;
            if undone
                .as_ref()
                .is_some_and(|it| it.secret && self.screen(call.secret) == Audience::Public)
            {
                return Err(error!("those dice were secret").hint("put `secret` first"));
            }
            let mut dice = undone.map(|entry| entry.dice).unwrap_or_default();
            dice.retain(|throw| call.secret || !throw.secret);
            if dice.is_empty() {
                return Err(error!("no dice have just been undone")
                    .hint("`undo` the wrong command, then give the right one `= same`"));
            }
            all.extend(dice.iter().flat_map(Thrown::given));
        }
        Ok(all)
    }
}
