//! What a page sends in. It is always a command and never state, and it is carried out once.

use serde::{Deserialize, Serialize};

use super::draft::{Draft, with_handle};
use super::pages;
use crate::base::error::{Result, error};
use crate::dice::Given;
use crate::engine::command::{Invocation, Mode};
use crate::model::Audience;
use crate::referee::club::{Pass, Seat, TapId};
use crate::referee::{Referee, Request};
use crate::view::answer::Answer;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tap {
    id: TapId,
    /// That of the referee's page when he tapped.
    #[serde(default)]
    revision: String,
    deed: Deed,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Deed {
    /// With no side, it is for the shared screen.
    Join {
        side: Option<String>,
        #[serde(default)]
        name: String,
    },
    Play {
        draft: Draft,
        dice: Option<Thrower>,
    },
    Line(String),
    /// The answer to a move's question, which is empty if the tool is to roll.
    Throw {
        of: TapId,
        step: usize,
        dice: String,
    },
    Withdraw(TapId),
    Write(String),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Thrower {
    Tool,
    Hand,
}

#[derive(Debug, Default, Serialize)]
pub struct Receipt {
    #[serde(rename = "done")]
    pub is_done: bool,
    /// What to tell whoever tapped. It is empty if his board will say it all.
    pub html: String,
    /// The page to go on to.
    pub go: Option<String>,
}

impl Receipt {
    fn of(outcome: Result<Option<Answer>>) -> Self {
        match outcome {
            Ok(answer) => Self {
                is_done: true,
                html: answer.as_ref().map(pages::answer).unwrap_or_default(),
                go: None,
            },
            Err(fault) => Self { html: pages::refusal(&fault), ..Self::default() },
        }
    }
}

/// A television has no camera, so it may ask to be the screen with no key at all.
pub fn at_the_door(referee: &mut Referee, tap: Tap) -> Receipt {
    match tap.deed {
        Deed::Join { side: None, .. } => carry_out(referee, Pass::Joining, tap),
        _ => Receipt::of(Err(error!("that needs a seat").hint("scan the referee's code to join"))),
    }
}

pub fn carry_out(referee: &mut Referee, pass: Pass, tap: Tap) -> Receipt {
    match (pass, &tap.deed) {
        (Pass::Joining, Deed::Join { side, name }) => {
            match join(referee, side.as_deref(), name, tap.id) {
                Ok(page) => Receipt { is_done: true, go: Some(page), ..Receipt::default() },
                Err(fault) => Receipt::of(Err(fault)),
            }
        }
        (Pass::Seated(seat), _) if seat != Seat::Screen => Receipt::of(once(referee, seat, tap)),
        _ => Receipt::of(Err(
            error!("this page only shows the game").hint("scan the referee's code to join")
        )),
    }
}

fn join(referee: &mut Referee, side: Option<&str>, name: &str, tap: TapId) -> Result<String> {
    let game = referee.game(Audience::Public);
    let side = side.map(|side| with_handle(side, &game)).transpose()?;
    if side.is_some_and(|side| !side.is_side()) {
        return Err(error!("that is not a side").hint("choose again"));
    }
    let side = side.map(|side| side.id);
    drop(game);
    referee.ask_to_join(side, name, tap).map(|key| format!("/{key}"))
}

fn once(referee: &mut Referee, seat: Seat, tap: Tap) -> Result<Option<Answer>> {
    referee.refresh().map_err(|fault| match seat {
        Seat::Referee => fault,
        _ => error!("the campaign cannot be read just now").hint("tell the referee"),
    })?;
    if referee.serving()?.has_carried_out(&tap.id) {
        return Ok(Some(Answer::says("That has been done already.")));
    }
    let id = tap.id.clone();
    let answer = do_deed(referee, seat, tap)?;
    referee.serving_mut()?.note_carried_out(id);
    Ok(answer)
}

fn do_deed(
    referee: &mut Referee,
    seat: Seat,
    Tap { id, revision, deed }: Tap,
) -> Result<Option<Answer>> {
    match (deed, seat) {
        (Deed::Play { draft, dice }, Seat::Side(side)) => {
            let invocation = invocation(referee, seat, &draft, dice)?;
            referee.send_in(id, side, invocation).map(|()| None)
        }
        (Deed::Play { draft, dice }, _) => {
            let mut invocation = invocation(referee, seat, &draft, dice)?;
            if let Some(number) = draft.proposal {
                let accept =
                    invocation_of(referee, &Draft::common("accept").with("proposal", number))?;
                invocation = Invocation { inner: Some(invocation.into()), ..accept };
            }
            let line = referee.line_of(&invocation);
            give(referee, id, &revision, Request::new(invocation, &line))
        }
        (Deed::Line(line), Seat::Referee) => {
            let reading = referee.read_from_the_page(&line)?;
            let answer = give(referee, id, &revision, Request::of(&reading, &line))?;
            Ok(answer.map(|answer| answer.read_as(&reading)))
        }
        (Deed::Throw { of, step, dice }, _) => referee.throw(seat, &of, step, &dice),
        (Deed::Withdraw(of), _) => referee.withdraw(seat, &of).map(|()| None),
        (Deed::Write(text), Seat::Side(side)) => {
            referee.write_to_the_referee(id, side, &text).map(|()| None)
        }
        _ => Err(error!("that cannot be done from this page").hint("ask the referee")),
    }
}

fn invocation_of(referee: &Referee, draft: &Draft) -> Result<Invocation> {
    invocation(referee, Seat::Referee, draft, None)
}

fn invocation(
    referee: &Referee,
    seat: Seat,
    draft: &Draft,
    thrower: Option<Thrower>,
) -> Result<Invocation> {
    let filled = draft.fill(referee, &referee.game(seat.audience()))?;
    let dice = thrower.map(|thrower| match thrower {
        Thrower::Tool => vec![Given::Roll],
        Thrower::Hand => Vec::new(),
    });
    filled.fault.map_or(Ok(Invocation { dice, ..filled.invocation }), Err)
}

/// A command that names nothing, like `next`, `undo` or `accept`, means the game as he saw it.
fn give(referee: &mut Referee, id: TapId, seen: &str, request: Request) -> Result<Option<Answer>> {
    let Invocation { verb, args, mode, .. } = &request.invocation;
    let only_shows = referee.verbs.called(verb).is_some_and(|command| !command.signature.acts);
    if *mode == Mode::Play
        && !only_shows
        && args.ids().next().is_none()
        && seen != referee.revision()
    {
        return Err(error!("the game has moved on since you looked")
            .hint("nothing was done; look again, and tap again"));
    }
    referee.give(id, request)
}
