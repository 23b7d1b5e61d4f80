//! What the players have sent in.

use serde_json::json;

use super::prelude::*;
use crate::base::text::join;
use crate::dice::Thrown;
use crate::engine::command::Inner;
use crate::model::Audience;
use crate::referee::club::{Move, Progress, Seat, Stage};
use crate::referee::{Replies, Reply, Request, write_up};
use crate::view::report::Block;
use crate::view::telling;

pub fn commands() -> Commands {
    let commands = [
        Command::work("proposals", "what the players have sent in", proposals)
            .about(
                "The moves and messages that wait for you, and those that wait for dice. Only \
                `secret proposals` has the words of the secret ones.",
            )
            .gives("`proposals`, each with `number`, `side`, `line` and `waits_for`")
            .examples(&["serve on 127.0.0.1", "proposals"])
            .only_shows(),
        Command::talk("accept", "play a proposal", accept)
            .about(
                "Plays proposal N, or the command that follows in its place. Nothing is rolled \
                before then. If its sender has real dice, his page asks for them; or give them \
                after =. A message becomes a secret note.",
            )
            .gives("`entry`, if it has made one")
            .examples(&["serve on 127.0.0.1", "help accept"])
            .verbatim(),
        Command::work("decline", "turn a proposal down", decline)
            .about("Drops a proposal, even between two of its throws, and tells its sender why.")
            .examples(&["serve on 127.0.0.1", "help decline"])
            .confidential()
            .verbatim(),
    ];
    commands.map(Command::yielding_to_books).into()
}

arguments! {
    struct Accept {
        /// the number that `proposals` shows
        proposal: u32 => alone(),
        /// what is played instead
        command: Inner => called("command").otherwise("what was sent"),
    }
    struct Decline {
        /// the number that `proposals` shows
        proposal: u32 => alone(),
        /// what its sender is told
        reason: Option<String> => text().after("because"),
    }
}

fn proposals(referee: &mut Referee, call: &Call, (): ()) -> Result<Answer> {
    let game = referee.game(referee.screen(call.secret));
    let sees_all = game.audience() == Audience::Referee;
    let (mut report, mut listed) = (Report::default(), Vec::new());
    for proposal in &referee.serving()?.company().moves {
        let is_shown = sees_all || referee.is_public(proposal);
        let side = is_shown.then(|| proposal.sender().called(&game));
        let line = is_shown.then_some(&proposal.told);
        let note = match &proposal.stage {
            Stage::Held(why) if sees_all => format!(" (refused: {why})"),
            Stage::Held(_) => " (refused: `secret proposals` says why)".into(),
            Stage::Asking(_) => format!(" ({} to throw)", thrower(referee, proposal, &game)),
            Stage::Proposed => String::new(),
        };
        let text = side
            .as_ref()
            .zip(line)
            .map_or("secret".into(), |(side, line)| format!("{side}: {line}{note}"));
        report.blocks.push(Block::Item(Tone::Plain, format!("{}  ", proposal.number), text));
        let waits_for = if proposal.asking().is_some() { "dice" } else { "referee" };
        listed.push(json!({ "number": proposal.number, "side": side, "line": line, "waits_for": waits_for }));
    }
    match listed.is_empty() {
        true => report.line("Nothing has been sent in."),
        false => report.push(
            Tone::Faint,
            "Say `accept N`, `accept N COMMAND` to change it, or `decline N because …`.",
        ),
    }
    Ok(Answer::new(report).with("proposals", listed))
}

fn thrower(referee: &Referee, proposal: &Move, game: &Game) -> String {
    referee.asked(proposal).map_or(Seat::Referee, Seat::Side).called(game)
}

fn numbered(referee: &Referee, number: u32) -> Result<Move> {
    let found =
        referee.serving()?.company().moves.iter().find(|proposal| proposal.number == number);
    found.cloned().ok_or_else(|| {
        error!("no proposal {number} is waiting").hint("`proposals` lists those that are")
    })
}

fn accept(
    referee: &mut Referee,
    call: &Call,
    args: Accept,
    _: Option<&mut Replies>,
) -> Result<Answer> {
    let (mut proposal, screen) = (numbered(referee, args.proposal)?, referee.screen(call.secret));
    match (call.inner.as_deref(), &call.dice) {
        (Some(answer), _) if proposal.is_message => {
            return answer_message(referee, proposal, answer);
        }
        (Some(instead), _) => change(referee, &mut proposal, instead)?,
        (None, Some(dice)) if proposal.asking().is_some() => proposal.answer(&join(dice, " ")),
        (None, Some(dice)) => proposal.request.invocation.dice = Some(dice.clone()),
        (None, None) => {}
    }
    proposal.request.invocation.force |= call.force;
    let is_public = screen == Audience::Referee || referee.is_public(&proposal);
    match referee.advance(proposal.clone()) {
        Ok(Progress::Done(answer, entry)) if screen == Audience::Referee => {
            Ok(answer.with("entry", entry))
        }
        Ok(Progress::Done(_, entry)) => Ok(in_public(referee, entry)?.with("entry", entry)),
        Ok(Progress::Asking) if is_public => {
            let (number, game) = (args.proposal, referee.game(screen));
            let thrower = thrower(referee, &numbered(referee, number)?, &game);
            Ok(Answer::says(format!(
                "Accepted. It waits for dice from {thrower}, or `accept {number} = DICE`."
            )))
        }
        Ok(Progress::Asking) => Ok(Answer::says("Accepted, in secret. It waits for dice.")),
        Ok(Progress::Refused(fault)) | Err(fault) => {
            Err(referee.refusal_for(screen, &proposal, fault))
        }
    }
}

/// Files a side's message, and sends it a letter in return.
fn answer_message(referee: &mut Referee, message: Move, answer: &Invocation) -> Result<Answer> {
    if answer.verb != "tell" {
        return Err(
            error!("a message is answered with `tell`").hint("`accept` it, and type the command")
        );
    }
    if let Progress::Refused(fault) = referee.advance(message)? {
        return Err(fault);
    }
    match referee.reply(&Request::new(answer.clone(), &referee.line_of(answer))) {
        Reply::Done(told) => Ok(told),
        Reply::Refused(fault) => Err(fault),
        _ => Err(error!("the answer is not whole").hint("`tell` the side what you have to say")),
    }
}

/// It is as secret as it was, and has its sender's choice of dice unless it brings its own.
fn change(referee: &Referee, proposal: &mut Move, instead: &Invocation) -> Result<()> {
    let call = Call::of(instead.clone(), "", &referee.verbs, &referee.rules)?;
    if !matches!(call.action, Action::Rule(_)) {
        return Err(error!("`{}` cannot stand in its place", instead.verb)
            .hint("`decline` it, and type the command"));
    }
    let sent = &proposal.request.invocation;
    let dice = instead.dice.clone().or_else(|| sent.dice.clone());
    let changed = Invocation { secret: instead.secret || sent.secret, dice, ..instead.clone() };
    proposal.is_changed |= (&changed.verb, &changed.args) != (&sent.verb, &sent.args);
    let seed = proposal.request.seed;
    proposal.request =
        Request { seed, ..Request::new(changed.clone(), &referee.line_of(&changed)).attended() };
    let is_public = referee.is_public(proposal);
    proposal.told = if is_public {
        proposal.request.line.clone()
    } else {
        format!("{} (changed)", proposal.told)
    };
    Ok(())
}

/// The entry as anyone may read it.
fn in_public(referee: &Referee, entry: Option<u32>) -> Result<Answer> {
    let view = referee.view(Audience::Public);
    let Some(passage) = entry.map(|entry| view.passage(entry)).transpose()?.flatten() else {
        return Ok(write_up::done_in_secret());
    };
    let mut report = telling::account(&passage.story);
    if !passage.dice.is_empty() {
        report.tag(&format!("({})", join(passage.dice.iter().map(Thrown::typed), " · ")));
    }
    Ok(Answer { dice: passage.dice, ..Answer::new(report) })
}

fn decline(
    referee: &mut Referee,
    _: &Call,
    Decline { proposal, reason }: Decline,
) -> Result<Answer> {
    let declined = numbered(referee, proposal)?;
    let why = reason.map(|reason| format!(", because {reason}")).unwrap_or_default();
    referee
        .finish(&declined, Some(format!("The referee has declined “{}”{why}.", declined.told)))?;
    Ok(Answer::says(format!("Proposal {proposal} is declined, and only its sender is told.")))
}
