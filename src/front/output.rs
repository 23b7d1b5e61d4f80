//! Where answers go: standard output and error, as text or JSON.

use std::io::{self, Write};

use super::exchange::Exchange;
use crate::view::answer::to_json;
use crate::view::report::{Report, Screen, Tone};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// `line` is the command's place in a script.
    pub fn answer(
        self,
        Exchange { answer, understood }: Exchange,
        line: Option<usize>,
    ) -> io::Result<()> {
        match answer {
            answer if self.json => print(&to_json(answer, understood.as_deref(), line)),
            Ok(answer) => show(&answer.report),
            Err(fault) => {
                let fault =
                    line.into_iter().fold(fault, |fault, line| fault.at(format!("line {line}")));
                complain(&Report::from(&fault));
                Ok(())
            }
        }
    }
}

/// An output stream as it is now: the window may have been resized since the last answer.
pub fn screen_of(stream: &impl anstream::stream::RawStream) -> Screen {
    let size = || terminal_size::terminal_size();
    let columns = || size().map_or(Screen::USUAL_WIDTH, |(width, _)| width.0.into());
    Screen {
        width: stream.is_terminal().then(|| columns().max(20)),
        colour: anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never,
    }
}

pub fn print(text: &str) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

pub fn show(report: &Report) -> io::Result<()> {
    print(&screen_of(&io::stdout()).render(report))
}

pub fn complain(report: &Report) {
    // There is nowhere left to report that this failed.
    let _ = anstream::stderr().write_all(screen_of(&io::stderr()).render(report).as_bytes());
}

pub fn warn(notices: Vec<String>) {
    notices.into_iter().for_each(|notice| complain(&Report::of(Tone::Warning, notice)));
}
