//! The terminal: the prompt, its history, and asking for dice.

mod helper;
mod keyboard;
mod paths;
mod questions;

use std::io::{self, Write};

use rustyline::error::ReadlineError;

use crate::base::error::{Cause, Result};
use crate::base::grid::Grid;
use crate::base::interrupt;
use crate::base::text::{join, shorten};
use crate::front::announcer::Announcer;
use crate::front::exchange::exchange;
use crate::front::output::{self, Output};
use crate::model::Audience;
use crate::referee::{Desk, Referee, commands};
use crate::view::answer::{Answer, Then};
use crate::view::report::{Report, Screen, Tone};
use helper::Helper;
use questions::LineEditor;
pub use questions::Questions;

const FIRST_CAMPAIGN: &str = "My campaign";

/// `first` is a line to begin with, as if it had been typed.
pub fn run(
    desk: &Desk,
    output: Output,
    announcer: Announcer,
    mut first: Option<String>,
) -> io::Result<bool> {
    // Without the handler Ctrl-C ends the process, which loses nothing that was answered.
    let _ = ctrlc::set_handler(interrupt::press);
    let mut questions = Questions::new(desk.clone());
    let home = desk.ask(|referee| referee.home.clone());
    let history = home.history();
    // History is a convenience, so no fault in it is allowed to matter.
    let _ = crate::base::files::make_folder(&home.0);
    let loaded = questions.editor().map_err(io::Error::other)?.load_history(&history);
    if loaded.as_ref().is_err_and(is_not_utf8) {
        // Loading stops at a bad byte, so nothing added after it would ever be recalled.
        let _ = std::fs::remove_file(&history);
    }
    let greeting = desk.ask(begin);
    output::warn(desk.ask(Referee::notices));
    output.answer(greeting.into(), None)?;
    let mut suggestion = None;

    loop {
        if desk.ask(|referee| referee.club.is_some()) {
            questions.make_room_for(&announcer);
        }
        let editor = questions.editor().map_err(io::Error::other)?;
        let screen = output::screen_of(&io::stdout());
        let prompt = desk.ask(move |referee| {
            let _ = referee.refresh();
            prompt(referee, screen)
        });
        output::warn(desk.ask(Referee::notices));
        editor.set_helper(Some(Helper::new(desk.clone(), screen, &prompt, suggestion.take())));
        let pasted = match first.take().map_or_else(|| editor.readline(&prompt), Ok) {
            Ok(pasted) => pasted,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(true),
            Err(fault) if is_not_utf8(&fault) => {
                output::warn(vec!["That was not UTF-8 text; type it again.".into()]);
                continue;
            }
            Err(fault) => return Err(io::Error::other(fault)),
        };
        questions.queue(&pasted);
        interrupt::forget();
        while let Some(line) = &questions.next_pasted() {
            let about = |test: fn(&Referee, &str) -> bool| {
                let line = line.clone();
                desk.ask(move |referee| test(referee, &line))
            };
            let (was_public, is_switch) =
                (about(Referee::may_be_recalled), about(Referee::switches));
            let exchange = exchange(desk, line, Some(&mut questions));
            let editor = questions.editor().map_err(io::Error::other)?;
            let is_secret = exchange.answer.as_ref().is_ok_and(|answer| answer.is_secret);
            if was_public && !is_secret && about(Referee::may_be_recalled) {
                let _ = editor.add_history_entry(line);
                // A refused line can be called back and mended, but who knows what it was meant for?
                if exchange.answer.is_ok() {
                    let _ = questions::keep_in_history(&history, line);
                }
            }
            let then = exchange.answer.as_ref().ok().and_then(|answer| answer.then);
            let fault = exchange.answer.as_ref().err();
            let refusal = fault.map(|fault| fault.cause.clone());
            suggestion = fault.and_then(|fault| fault.suggestion.as_deref().map(String::from));
            output::warn(desk.ask(Referee::notices));
            output.answer(exchange, None)?;
            match then {
                Some(Then::Quit) => return Ok(true),
                Some(Then::Clear) => clear(editor)?,
                Some(Then::Wipe) => {
                    editor.set_helper(None);
                    // However the wait ends, the code is to go.
                    let _ = editor.readline("Enter wipes the screen. ");
                    clear(editor)?;
                }
                None => {}
            }
            if refusal.is_some() || interrupt::check().is_err() {
                questions.drop_pasted();
            }
            if refusal.is_some() && is_switch {
                questions.drop_typed_ahead().map_err(io::Error::other)?;
                let still = format!(
                    "Still in {}. Anything typed ahead is dropped.",
                    desk.ask(|referee| referee.name())
                );
                output::warn(vec![still]);
            } else if refusal == Some(Cause::Abandoned) || interrupt::check().is_err() {
                questions.drop_typed_ahead().map_err(io::Error::other)?;
            }
        }
    }
}

fn is_not_utf8(fault: &ReadlineError) -> bool {
    matches!(fault, ReadlineError::Io(fault) if fault.kind() == io::ErrorKind::InvalidData)
}

/// Clears the screen, and the scrollback, where a secret would otherwise linger.
fn clear(editor: &mut LineEditor) -> io::Result<()> {
    if std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        // It knows no escapes, so the best that can be done is to scroll.
        return output::print(&"\n".repeat(100));
    }
    editor.clear_screen().map_err(io::Error::other)?;
    // Not by way of `output`, which drops every escape under NO_COLOR.
    let mut out = anstream::AutoStream::always(io::stdout());
    out.write_all(b"\x1b[3J").and_then(|()| out.flush())
}

/// Resumes the last campaign, or starts the first, so that nothing typed is lost.
fn begin(referee: &mut Referee) -> Result<Answer> {
    let place = match referee.place.clone().or_else(|| referee.home.last()) {
        Some(place) => place,
        None => referee.home.unused(FIRST_CAMPAIGN)?,
    };
    referee.home.note_last(&place.0);
    if referee.place.is_none() {
        referee.open(place).map_err(|fault| {
            let hint = fault.hint.clone().unwrap_or_default();
            fault.hint(format!("{hint}. Until you `open` or `new` a campaign, nothing is saved"))
        })?;
    }
    if referee.journal.len() > 0 {
        return commands::recap(&referee.view(Audience::Public));
    }
    let mut report =
        Report::of(Tone::Lead, format!("Tableside. All you type is saved in {}.", referee.name()));
    report.line("Three things to try:");
    let mut tries = Grid::default();
    tries.row(["odds 6d6>=5", "the chances of any dice, or of any rule"]);
    tries.row(["2d6 for morale = 4 5", "your own dice; without the =, the tool rolls"]);
    tries.row(["new club from the-ford", "a small battle, ready to play"]);
    report.table(tries);
    report.line("It plays your own rules too, of any period: `help rulebooks`.");
    report.push(
        Tone::Faint,
        "`help` lists the rest. Tab completes, `undo` takes back, Ctrl-D leaves.",
    );
    Ok(Answer::new(report))
}

/// "Fort St Philip · 3 Jun 1756 · turn 9 > ", less the name where the screen is narrow.
/// A mark, the same for any secret, reminds the referee of `secret due`.
fn prompt(referee: &Referee, screen: Screen) -> String {
    let game = referee.game(Audience::Public);
    let has_room = screen.width.is_none_or(|width| width >= 60) || game.date().is_none();
    let name = has_room.then(|| shorten(&referee.name(), 20).into_owned());
    let parts = [name, game.date().map(|date| date.brief()), game.clock(game.active())];
    let mark = match referee.screen(false) {
        Audience::Referee => " (private)",
        _ if game.has_secrets() => " *",
        _ => "",
    };
    format!("{}{mark} > ", join(parts.into_iter().flatten(), " · "))
}
