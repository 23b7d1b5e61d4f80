//! A command on its way from a page to the journal.
//!
//! It is kept here, and not on the phone, from the tap until its entry is written. So a reload
//! loses nothing, and nobody can drop a move once he has seen its first dice.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Asking, Origin, Seat, TapId};
use crate::base::error::{Error, Result, error};
use crate::base::text::{shorten, tidy};
use crate::engine::Play;
use crate::engine::command::{Invocation, Style};
use crate::journal::Sent;
use crate::language;
use crate::model::{Audience, Id};
use crate::referee::{Call, Lacking, Referee, Reply, Request};
use crate::view::answer::Answer;

/// Of one side, or of the referee.
const MOST_UNFINISHED: usize = 20;
const MESSAGE_LETTERS: usize = 1000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Move {
    /// What the referee calls it. The players are never shown it, since it counts secret moves too.
    pub number: u32,
    pub tap: TapId,
    /// `None` for one of the referee's own.
    pub side: Option<Id>,
    /// As its sender knows it.
    pub told: String,
    /// It is words for the referee, which become a secret note once he has read them.
    pub is_message: bool,
    /// The referee has put another command in its place.
    #[serde(default)]
    pub is_changed: bool,
    pub request: Request,
    pub stage: Stage,
    /// The sides that have given it dice.
    pub(super) threw: BTreeSet<Id>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// It waits for the referee.
    Proposed,
    /// The same, after a refusal that is for his eyes alone.
    Held(String),
    Asking(Box<Asking>),
}

/// What has come of running a move.
pub enum Progress {
    /// With the number of its entry, if it has made one.
    Done(Answer, Option<u32>),
    Asking,
    Refused(Error),
}

impl Move {
    pub fn sender(&self) -> Seat {
        self.side.map_or(Seat::Referee, Seat::Side)
    }

    pub fn asking(&self) -> Option<&Asking> {
        if let Stage::Asking(asking) = &self.stage { Some(asking) } else { None }
    }

    /// Its sender may take it back only while no die can have been seen.
    pub fn can_be_withdrawn(&self) -> bool {
        matches!(self.stage, Stage::Proposed)
    }
}

impl Referee {
    /// Whether everybody may read what a move is.
    pub fn is_public(&self, unfinished: &Move) -> bool {
        let (game, Request { invocation, line, .. }) =
            (self.game(Audience::Public), &unfinished.request);
        let is_open = |invocation: &Invocation| {
            !invocation.secret && invocation.args.ids().all(|id| game.thing(id).is_some())
        };
        let call = Call::of(invocation.clone(), line, &self.verbs, &self.rules);
        is_open(invocation)
            && unfinished.side.is_none_or(|side| game.thing(side).is_some())
            && call.is_ok_and(|call| !call.signature.is_confidential && call.inner.is_none())
            && !game.is_secret_named_in(line)
    }

    /// Reads a line from the referee's page, which is a private screen.
    pub fn read_from_the_page(&mut self, line: &str) -> Result<language::Reading> {
        self.on_behalf_of(Origin::Page, |referee| referee.read(line))
    }

    /// As the journal is to have it.
    pub fn line_of(&self, invocation: &Invocation) -> String {
        language::canonical(&Invocation { dice: None, ..invocation.clone() }, self)
    }

    /// Carries out a command from the referee's page. `None` if it has stopped for a question.
    pub fn give(&mut self, tap: TapId, request: Request) -> Result<Option<Answer>> {
        let told = request.line.clone();
        let given = self.new_move(tap, None, told, request)?;
        match self.advance_aloud(given)? {
            Progress::Done(answer, _) => Ok(Some(answer)),
            Progress::Asking => Ok(None),
            Progress::Refused(fault) => Err(fault),
        }
    }

    /// Takes in a side's move, which waits for the referee unless he trusts that side.
    pub fn send_in(&mut self, tap: TapId, side: Id, invocation: Invocation) -> Result<()> {
        if self.trial(Audience::Side(side), &invocation)?.only_shows {
            return Err(error!("that changes nothing").hint("its answer is on the form"));
        }
        let call = Call::of(invocation.clone(), "", &self.verbs, &self.rules)?;
        let arguments =
            call.signature.written(&call.args, Style::Plain, &self.game(Audience::Side(side)));
        let told = tidy(&format!(
            "{}{} {arguments}",
            if call.secret { "secret " } else { "" },
            invocation.verb
        ));
        let request = Request::new(invocation.clone(), &self.line_of(&invocation));
        let sent = self.new_move(tap, Some(side), told, request)?;
        let club = self.serving_mut()?;
        club.change(|company| company.replies.remove(&side))?;
        if club.company().trusted.contains(&side) {
            return self.advance_aloud(sent).map(drop);
        }
        self.keep(sent)
    }

    pub fn write_to_the_referee(&mut self, tap: TapId, side: Id, text: &str) -> Result<()> {
        let text = tidy(text);
        if text.is_empty() || text.chars().count() > MESSAGE_LETTERS {
            return Err(
                error!("a message has from 1 to {MESSAGE_LETTERS} letters").hint("write it again")
            );
        }
        let game = self.game(Audience::Referee);
        let signed = format!("From {}: {text}", Seat::Side(side).called(&game));
        let note = Invocation::bare(self.rules.plain().name.clone(), "note").with("text", &*signed);
        let request =
            Request::new(Invocation { secret: true, ..note }, &format!("secret note {signed}"));
        let message = self.new_move(tap, Some(side), text, request)?;
        self.keep(Move { is_message: true, ..message })
    }

    /// Drops a move: for its sender while nothing has come of it, and for the referee at any time.
    pub fn withdraw(&mut self, seat: Seat, tap: &TapId) -> Result<()> {
        let may_drop = |unfinished: &Move| {
            unfinished.tap == *tap
                && (seat == Seat::Referee
                    || unfinished.sender() == seat && unfinished.can_be_withdrawn())
        };
        let club = self.serving_mut()?;
        if !club.company().moves.iter().any(may_drop) {
            return Err(error!("that can no longer be taken back").hint("ask the referee"));
        }
        club.change(|company| company.moves.retain(|unfinished| !may_drop(unfinished)))
    }

    fn new_move(
        &mut self,
        tap: TapId,
        side: Option<Id>,
        told: String,
        request: Request,
    ) -> Result<Move> {
        let (seed, entries) = (self.seed, self.journal.len());
        let company = &mut self.serving_mut()?.seating.company;
        if side.is_some()
            && company.moves.iter().filter(|other| other.side == side).count() >= MOST_UNFINISHED
        {
            return Err(error!("{MOST_UNFINISHED} of your moves are waiting already")
                .hint("let the referee catch up"));
        }
        // Several moves may be waiting to be the next entry, and must not share its dice.
        let own = (u64::from(entries) << 32 | u64::from(company.last_move)) + 1;
        let request = Request { seed: Some(seed ^ own), ..request.attended() };
        let (stage, threw) = (Stage::Proposed, BTreeSet::new());
        Ok(Move {
            number: 0,
            tap,
            side,
            told,
            is_message: false,
            is_changed: false,
            request,
            stage,
            threw,
        })
    }

    /// Stores a move as it now stands, and tells the referee if it waits for him.
    fn keep(&mut self, mut unfinished: Move) -> Result<()> {
        let kept = self.serving_mut()?.change(|company| {
            match company.moves.iter_mut().find(|earlier| earlier.tap == unfinished.tap) {
                Some(earlier) => *earlier = unfinished.clone(),
                None => {
                    company.last_move += 1;
                    unfinished.number = company.last_move;
                    company.moves.push(unfinished.clone());
                }
            }
        });
        if unfinished.asking().is_none() {
            self.serving()?.listener.announce(self.announcement(&unfinished));
        }
        kept
    }

    fn announcement(&self, proposal: &Move) -> String {
        let (game, number) = (self.game(self.prompts_audience()), proposal.number);
        let sender = proposal.sender().called(&game);
        if !self.is_public(proposal) && game.audience() != Audience::Referee {
            return format!("Proposal {number} is secret: `secret proposals` shows it.");
        }
        let does = if proposal.is_message { "writes" } else { "proposes" };
        format!("{sender} {does}: {}  (`accept {number}`)", shorten(&proposal.told, 200))
    }

    fn prompts_audience(&self) -> Audience {
        if self.is_screen_private { Audience::Referee } else { Audience::Public }
    }

    /// Runs a move as far as its answers go, and keeps or drops it accordingly.
    pub(in crate::referee) fn advance(&mut self, mut unfinished: Move) -> Result<Progress> {
        let (reply, entry) = self.run_move(&unfinished);
        let asking = match reply {
            Reply::Done(answer) => {
                let read = unfinished
                    .is_message
                    .then(|| format!("The referee has read your message: {}", unfinished.told));
                self.finish(&unfinished, read)?;
                return Ok(Progress::Done(answer, entry));
            }
            Reply::NeedsDice(_, wanted) if let Some(fault) = wanted.fault.clone() => {
                return Err(fault);
            }
            Reply::NeedsDice(question, wanted) => Asking::for_dice(question, *wanted),
            Reply::NeedsValue(question, Lacking::Consent(words)) => {
                Asking::for_consent(question, words)
            }
            Reply::NeedsValue(_, Lacking::Argument(param)) => {
                return self.refused(unfinished, Error::missing(&param.noun));
            }
            Reply::NeedsValue(_, Lacking::Date) => {
                return self.refused(
                    unfinished,
                    error!("the campaign has no date").hint("`date` sets one"),
                );
            }
            Reply::Refused(fault) => return self.refused(unfinished, fault),
        };
        unfinished.stage = Stage::Asking(asking.into());
        self.keep(unfinished).map(|()| Progress::Asking)
    }

    fn run_move(&mut self, unfinished: &Move) -> (Reply, Option<u32>) {
        let Move { side, tap, threw, request, .. } = unfinished;
        let sent = Sent {
            side: *side,
            threw: threw.clone(),
            changed: unfinished.is_changed,
            tap: tap.to_string(),
        };
        let outer = self.journal.sender.replace(sent.clone());
        let origin = if side.is_some() { Origin::Player } else { Origin::Page };
        let reply = self.on_behalf_of(origin, |referee| referee.reply(request));
        self.journal.sender = outer;
        let last = self.journal.entry(self.journal.len()).ok();
        (reply, last.filter(|entry| entry.sent == Some(sent)).map(|entry| entry.number))
    }

    /// A player is told only a refusal that his own view gives. Any other goes to the referee.
    fn refused(&mut self, mut unfinished: Move, fault: Error) -> Result<Progress> {
        let Some(side) = unfinished.side else {
            return self.finish(&unfinished, None).map(|()| Progress::Refused(fault));
        };
        let has_thrown = !unfinished.request.answered.is_empty();
        match self.trial(Audience::Side(side), &unfinished.request.invocation) {
            Err(open) if !has_thrown => {
                self.finish(
                    &unfinished,
                    Some(format!("Not played: {}. {}", unfinished.told, sentence(&open))),
                )?;
            }
            _ => {
                unfinished.request.answered.clear();
                unfinished.stage = Stage::Held(fault.message.clone());
                self.keep(unfinished)?;
            }
        }
        Ok(Progress::Refused(fault))
    }

    /// A refusal of a move, as the prompt's screen may have it.
    pub(in crate::referee) fn refusal_for(
        &self,
        screen: Audience,
        refused: &Move,
        fault: Error,
    ) -> Error {
        if screen == Audience::Referee
            || !self.game(screen).has_secrets() && self.is_public(refused)
        {
            return fault;
        }
        let open =
            self.is_public(refused).then(|| self.trial(screen, &refused.request.invocation).err());
        open.flatten().unwrap_or_else(|| Play::secret_refusal(Error::new(fault.message)))
    }

    /// Forgets a move, and leaves a word for the side that sent it.
    pub(in crate::referee) fn finish(
        &mut self,
        finished: &Move,
        reply: Option<String>,
    ) -> Result<()> {
        self.serving_mut()?.change(|company| {
            company.moves.retain(|other| other.tap != finished.tap);
            company.replies.extend(finished.side.zip(reply));
        })
    }

    /// The same for a move that nobody at the prompt has asked for, so that he hears of its result.
    pub(super) fn advance_aloud(&mut self, unfinished: Move) -> Result<Progress> {
        let (before, is_a_players) = (self.journal.len(), unfinished.side.is_some());
        let progress = self.advance(unfinished)?;
        let (view, last) = (self.view(self.prompts_audience()), self.journal.len());
        if matches!(progress, Progress::Done(..)) && last > before {
            let listener = &self.serving()?.listener;
            match view.passage(last)? {
                Some(passage) => {
                    listener.announce(format!("{last}  {}", shorten(&passage.prose(), 300)))
                }
                None if is_a_players => listener
                    .announce("A secret move has been played: `secret why` shows it.".into()),
                None => {}
            }
        }
        Ok(progress)
    }
}

fn sentence(fault: &Error) -> String {
    crate::base::text::stopped(&crate::base::text::capital(&fault.message))
}
