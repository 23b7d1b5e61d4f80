//! Running a rule for real.

use super::asking::{Asker, DicePrompt};
use super::{Call, Referee, borrowed};
use crate::base::error::{Result, error};
use crate::base::value::Values;
use crate::dice::{Given, Random, RealDice, Thrown};
use crate::engine::command::{Args, Rule, bind};
use crate::engine::source::{Live, Prompt};
use crate::engine::story::Story;
use crate::engine::{Changed, DateMoved, Game, Outcome, Play, Rules};
use crate::journal::Journal;
use crate::model::{Audience, DiceMode, Reads, Settings, State};
use crate::view::answer::Answer;

/// A command that is ready to run.
pub struct Order<'a> {
    pub call: &'a Call,
    pub rule: &'a Rule,
    /// Whom its answer is for.
    pub screen: Audience,
}

/// A rule that has been run, and not yet recorded.
pub struct Ran<'a> {
    pub game: Game<'a>,
    pub args: Args,
    pub story: Story,
    pub outcome: Outcome,
    pub results: Values,
    pub dice: Vec<Thrown>,
    pub has_stopped: bool,
    pub reads: Reads,
}

impl<'a> Order<'a> {
    /// A private screen changes what is shown, and never what happens.
    fn audience(&self) -> Audience {
        if self.call.secret { Audience::Referee } else { Audience::Public }
    }

    pub fn run<'g>(&self, state: &'g State, rules: &'g Rules, live: &mut Live) -> Result<Ran<'g>>
    where
        'a: 'g,
    {
        let args =
            bind(&self.call.form, &self.call.arguments, &Game::new(state, rules, self.screen))?;
        self.run_with(args, state, rules, live)
    }

    /// The same, with arguments that are understood already.
    pub fn run_with<'g>(
        &self,
        args: Args,
        state: &'g State,
        rules: &'g Rules,
        live: &mut Live,
    ) -> Result<Ran<'g>>
    where
        'a: 'g,
    {
        let Call { set, force, .. } = self.call;
        let mut play = Play::new(Game::new(state, rules, self.audience()), set, *force, live);
        self.call.form.note_named(&args, &play.game);
        let from = play.game.date();
        play.game.note_reads();
        let results = (self.rule)(&mut play, &args).and_then(|results| {
            if play.game.has_changed_the_date(from) {
                play.announce(&DateMoved { from })?;
            }
            if !play.outcome.only_shows && !play.game.changes().is_empty() {
                play.announce(&Changed)?;
            }
            Ok(results)
        });
        let Play { mut game, story, outcome, .. } = play;
        let (reads, has_stopped) = (game.take_reads(), live.dice.has_stopped());
        match results.and_then(|results| Ok((results, live.dice.finish()?))) {
            Ok((results, dice)) => {
                Ok(Ran { game, args, story, outcome, results, dice, has_stopped, reads })
            }
            Err(fault) if game.has_named_a_secret() && self.screen == Audience::Public => {
                Err(Play::secret_refusal(fault))
            }
            Err(fault) => Err(fault),
        }
    }
}

impl Referee {
    /// The rule runs unlocked, since it may wait for dice. If another terminal has written
    /// meanwhile, it runs again under the lock, with the same dice.
    pub(super) fn play(
        &mut self,
        call: &Call,
        rule: &Rule,
        mut asker: Option<&mut (dyn Asker + '_)>,
    ) -> Result<Answer> {
        let order = Order { call, rule, screen: self.screen(call.secret) };
        let (state, rules) = (&self.journal.state, &self.rules);
        let mut doubt = borrowed::Doubt::about(&order, state, rules, &self.borrowed);
        if let Some(asker) = &mut asker {
            self.borrowed.extend(doubt.settle_before(*asker)?);
        }
        let rolls = call.dice.is_none() && state.single::<Settings>().dice == DiceMode::Auto;
        let (seen, seed, now) = (self.journal.revision(), self.seed, self.now);
        let dice = |number, given, rolls_secrets| {
            let mut dice = RealDice::new(Random::for_entry(seed, number), given, rolls);
            dice.rolls_secrets = rolls_secrets;
            Live { dice, prompt: None }
        };

        let screen = order.screen;
        let mut prompt = asker.map(|asker| DicePrompt { asker, screen, shown: Vec::new() });
        let mut live = Live {
            dice: dice(self.journal.len() + 1, self.given(call)?, true).dice,
            prompt: prompt.as_mut().map(|prompt| prompt as &mut dyn Prompt),
        };
        let ran = match order.run(state, rules, &mut live) {
            // The dice that were left over may be the referee's own, for the hidden things.
            Err(fault) if live.dice.has_spares_and_secrets() => order
                .run(state, rules, &mut dice(self.journal.len() + 1, self.given(call)?, false))
                .map_err(|_| fault),
            ran => ran,
        }?;
        if let Some(prompt) = &mut prompt {
            self.borrowed.extend(doubt.settle_after(&ran, prompt.asker)?);
        }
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
