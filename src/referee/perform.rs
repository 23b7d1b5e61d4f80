//! Carrying out a request.

use super::commands::import;
use super::replies::{Replies, overtaken};
use super::reply::{Lacking, Question, Reply, Request};
use super::{Action, Call, Referee, needs, odds, write_up};
use crate::base::error::{Cause, Error, Result, error};
use crate::base::text::shorten;
use crate::engine::Play;
use crate::engine::command::{Args, Invocation, Mode, Param, Takes};
use crate::language::{self, Context, Reading};
use crate::model::Audience;
use crate::view::answer::Answer;
use crate::view::comparison;
use crate::view::report::{Report, Tone};

impl Referee {
    /// Reads a line against the campaign as it now is.
    pub fn read(&mut self, line: &str) -> Result<Reading> {
        // A fault in the journal is told when the command runs, since a few can run even so.
        let refreshed = self.refresh();
        language::read(line, self).map_err(|fault| refreshed.err().unwrap_or(fault))
    }

    /// Reads a line and carries it out, with nobody to ask.
    pub fn answer(&mut self, line: &str) -> Result<Answer> {
        if language::is_comment(line) && line.len() <= crate::base::limits::LINE_BYTES {
            return Ok(Answer::default());
        }
        let reading = self.read(line)?;
        Ok(self.unattended(&Request::of(&reading, line))?.read_as(&reading))
    }

    /// A second thought that is refused is still about the same line.
    pub fn note_refusal_of(&mut self, line: &str) {
        if !language::is_a_second_thought(line) {
            self.refused_after = Some(self.journal.len());
        }
    }

    /// Carries out a request, refusing whatever would be a question.
    pub fn unattended(&mut self, request: &Request) -> Result<Answer> {
        self.carry_out(request, None)
    }

    pub fn reply(&mut self, request: &Request) -> Reply {
        // The next entry's number must be known before any dice are rolled for it.
        let _ = self.refresh();
        let mut replies = Replies::of(request, self.journal.len() + 1);
        let answer = self.carry_out(request, replies.as_mut());
        match (answer, replies.and_then(|replies| replies.unanswered)) {
            (Ok(answer), _) => Reply::Done(answer),
            (Err(_), Some(question)) => question,
            (Err(fault), None) if request.is_attended => self.question_or_refusal(request, fault),
            (Err(fault), None) => Reply::Refused(fault),
        }
    }

    /// Gives a request the value that it was lacking.
    pub fn supply(
        &mut self,
        request: &mut Request,
        question: &Question,
        lacking: &Lacking,
        typed: &str,
    ) -> Result<()> {
        let param = match lacking {
            Lacking::Consent(_) => {
                request.answer(question, typed);
                return Ok(());
            }
            _ if typed.trim().is_empty() => return Err(Error::abandoned()),
            Lacking::Date => {
                let date = language::value(typed, &Param::new("date", Takes::Date))?;
                let invocation =
                    Invocation::bare(Context::game(self, false).active().name.clone(), "date")
                        .with("date", date);
                let line = language::canonical(&invocation, self);
                return self.carry_out(&Request::new(invocation, &line), None).map(drop);
            }
            Lacking::Argument(param) => param,
        };
        let mut steps = request.invocation.args.steps();
        let lacks_it = steps.iter_mut().find(|step| !step.has(&param.key));
        lacks_it
            .ok_or_else(|| Error::missing(&param.noun))?
            .push(param.key.clone(), language::value(typed, param)?);
        request.invocation.args = Args::of_steps(steps);
        request.line = language::canonical(&request.invocation, self);
        Ok(())
    }

    /// A refusal for want of a number or a date becomes a question.
    fn question_or_refusal(&self, request: &Request, fault: Error) -> Reply {
        let (noun, choices, lacking) = match &fault.cause {
            Cause::NoDate => ("campaign date", None, Lacking::Date),
            Cause::Missing { noun, choices } => {
                match self.param_called(noun, &request.invocation) {
                    Some(param) => (&**noun, choices.as_ref(), Lacking::Argument(param.into())),
                    None => return Reply::Refused(fault),
                }
            }
            _ => return Reply::Refused(fault),
        };
        let news = choices
            .map(|choices| Report::of(Tone::Faint, format!("It can be {choices}.")))
            .unwrap_or_default();
        Reply::NeedsValue(
            Question {
                news,
                key: noun.into(),
                entry: self.journal.len() + 1,
                ..Question::default()
            },
            lacking,
        )
    }

    /// The parameter that a rule has asked for, if the command is one step that has yet to give it.
    fn param_called(&self, noun: &str, invocation: &Invocation) -> Option<Param> {
        let call = Call::of(invocation.clone(), "", &self.verbs, &self.rules)
            .ok()
            .filter(|call| !call.args.is_several())?;
        let params = call.signature.params_for(&call.args, &self.game(Audience::Referee)).ok()?;
        params.into_iter().find(|param| param.noun == noun && !call.args.has(&param.key))
    }

    fn carry_out(&mut self, request: &Request, replies: Option<&mut Replies>) -> Result<Answer> {
        let refreshed = self.refresh();
        let call = self.call(request)?;
        self.check_reach(&call)?;
        if !call.signature.is_always_available {
            refreshed?;
        }
        let is_an_import = call.signature.verb == import::VERB;
        let orders = is_an_import.then(|| self.orders_imported(&call)).transpose()?.flatten();
        let call = orders.unwrap_or(call);
        self.announce_edits(&call);
        match self.perform(&call, replies) {
            // A side's view refuses what it does not know exactly as what does not exist.
            Err(fault) if !matches!(call.action, Action::Look(_)) => {
                Err(self.discreetly(fault, &call))
            }
            answer => answer,
        }
    }

    /// A refusal may quote the line, which the referee has not meant to stay on the screen.
    fn discreetly(&self, fault: Error, call: &Call) -> Error {
        let is_public = self.screen(call.secret) == Audience::Public;
        let game = self.game(Audience::Public);
        let is_quoted =
            || game.is_secret_named_in(&fault.message) && game.is_secret_named_in(&call.line);
        if is_public && is_quoted() { Play::secret_refusal(fault) } else { fault }
    }

    /// The command of a request, with the last one in the place of `again`.
    fn call(&self, Request { invocation, line, .. }: &Request) -> Result<Call> {
        let call = Call::of(invocation.clone(), line, &self.verbs, &self.rules)?;
        if self.has_lost_a_thing(invocation) {
            return Err(overtaken());
        } else if !call.signature.repeats {
            return Ok(call);
        }
        let nothing = || {
            error!("there is no command to repeat")
                .hint("`again` repeats the last one with new dice")
        };
        let last = self.recent(call.secret).next().ok_or_else(nothing)?.invocation;
        let (secret, force) = (last.secret || call.secret, last.force || call.force);
        let again = Invocation { secret, force, mode: call.mode, dice: call.dice, ..last };
        if self.has_lost_a_thing(&again) {
            return Err(error!("what the last command named is no longer there")
                .hint("type the command afresh"));
        }
        let line = language::canonical(&again, self);
        Call::of(again, &line, &self.verbs, &self.rules)
    }

    /// A rule would take a thing that has gone for one that was never tracked.
    fn has_lost_a_thing(&self, invocation: &Invocation) -> bool {
        invocation.args.ids().any(|id| self.journal.state.thing(id).is_none())
    }

    /// `odds A or B`.
    fn compare(&mut self, call: &Call, other: &Invocation) -> Result<Answer> {
        let other = Invocation { secret: call.secret, force: call.force, ..other.clone() };
        let mut answers = Vec::new();
        for invocation in [Invocation { inner: None, ..call.invocation() }, other] {
            let answer = self.perform(
                &Call::of(invocation.clone(), &call.line, &self.verbs, &self.rules)?,
                None,
            )?;
            if answer.is_withheld {
                return Ok(answer);
            }
            let bare = Invocation { mode: Mode::Play, force: false, ..invocation };
            answers.push((language::plainly(&bare, self), answer.result.into()));
        }
        Ok(comparison::side_by_side(answers))
    }

    fn perform(&mut self, call: &Call, replies: Option<&mut Replies>) -> Result<Answer> {
        if let (Some(other), Mode::Odds | Mode::Until) = (&call.inner, call.mode)
            && !call.signature.takes_a_command()
        {
            return self.compare(call, other);
        }
        let view = self.view(self.screen(call.secret));
        call.signature.note_named(&call.args, &view.game);
        if let Some(fault) = &call.signature.fault {
            return Err(fault.clone());
        } else if let Some(param) = call.signature.missing(&call.args) {
            return Err(Error::missing(&param.noun));
        }
        let answer = match (&call.action, call.mode) {
            (Action::Rule(rule), Mode::Play) => return self.play(call, rule, replies),
            (Action::Talk(talk), Mode::Play) if call.signature.takes_a_command() => {
                return talk(self, call, replies);
            }
            _ if call.dice.is_some() && !call.supposes_answers() => {
                Err(error!("{} takes no dice", shorten(&call.line, 40)).hint("leave out the ="))
            }
            _ if view.game.has_named_a_secret() => return Ok(write_up::withheld()),
            (Action::Rule(rule), Mode::Needs) => needs::answer(&view.game, call, rule),
            (Action::Rule(rule), _) => odds::answer(&view.game, call, rule, self.seed),
            (Action::Look(look), Mode::Play) => look(&view, &call.set, &call.args),
            (Action::Work(work) | Action::Switch(work), Mode::Play) => return work(self, call),
            (Action::Talk(talk), Mode::Play) => return talk(self, call, replies),
            _ => Err(odds::none(call)),
        };
        match view.game.has_named_a_secret() {
            true => answer.map(|_| write_up::withheld()).map_err(Play::secret_refusal),
            false => answer,
        }
    }
}

impl Answer {
    /// Says how its line was understood, unless that would name a secret.
    pub fn read_as(mut self, reading: &Reading) -> Self {
        if self.is_withheld {
            return self;
        }
        if reading.is_inferred {
            self.report.push(Tone::Faint, format!("Read as: {}", shorten(&reading.canonical, 300)));
        }
        Self { understood: Some(reading.canonical.clone()), ..self }
    }
}
