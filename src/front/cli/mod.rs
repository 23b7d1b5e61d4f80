//! The process: one command, a script, or the terminal, all by way of the [`Referee`].

mod options;
mod script;
mod window;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::CommandFactory;
use itertools::Itertools;

use crate::base::error::{Result, error};
use crate::base::limits;
use crate::front::output::{self, Output};
use crate::front::repl;
use crate::referee::{Home, Referee, Verbs, is_comment};
use crate::view::answer::Then;
use options::Options;

/// Runs Tableside with the process's arguments, and gives its exit status.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    survive_file_size_limit();
    let options = Options::from_arguments(std::env::args_os()).unwrap_or_else(|fault| fault.exit());
    match run(&options) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => {}
        // Whoever closed the pipe has heard enough, and needs no complaint.
        Err(fault) if fault.kind() == io::ErrorKind::BrokenPipe => {}
        Err(fault) => output::complain(&(&error!("input or output failed: {fault}")).into()),
    }
    window::keep_open(&options);
    ExitCode::FAILURE
}

/// A write past `ulimit -f` then fails as on a full disk, instead of killing the process.
#[cfg(unix)]
fn survive_file_size_limit() {
    use nix::sys::signal::{SigSet, Signal};
    // Should this fail, such a write is a crash, which loses nothing that was answered.
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
}

/// Whether everything asked was done.
fn run(options: &Options) -> io::Result<bool> {
    if options.man || options.completions.is_some() {
        return describe(options).map(|()| true);
    }
    let output = Output { json: options.json };
    let mut referee = match open(options) {
        // All is on disk by the end, and the system frees a long campaign sooner than we could.
        Ok(referee) => ManuallyDrop::new(referee),
        Err(fault) => return output.answer(Err(fault), None).map(|()| false),
    };
    let done = match options.line(&referee) {
        Some(line) => {
            let can_ask = io::stdin().is_terminal() && io::stdout().is_terminal() && !options.json;
            let mut asker = repl::Questions::default();
            let answer = referee.answer(&line, can_ask.then_some(&mut asker));
            let done = answer.is_ok();
            output::warn(referee.notices());
            output.answer(answer, None).map(|()| done).inspect(|_| asker.drop_pasted())
        }
        None if io::stdin().is_terminal() && io::stdout().is_terminal() => {
            repl::run(&mut referee, output)
        }
        None => run_script(&mut referee, output, options.keep_going),
    };
    let mut warnings = referee.parting_notices();
    if referee.would_lose_something() {
        warnings.push(
            "Nothing was saved: this was a scratch table. `-c NAME` keeps a campaign.".into(),
        );
    }
    let has_warned = !warnings.is_empty();
    output::warn(warnings);
    // A failure keeps it open in any case.
    if has_warned && matches!(done, Ok(true)) {
        window::keep_open(options);
    }
    done
}

fn open(options: &Options) -> Result<Referee> {
    let mut referee = Referee::new(Home::find()?, options.seed)?;
    if let Some(campaign) = &options.campaign {
        let place = referee.home.find_or_make(campaign)?;
        if place.is_abbreviated_by(campaign) {
            output::warn(vec![format!("Playing in {}.", place.name())]);
        }
        referee.open(place)?;
    }
    Ok(referee)
}

fn run_script(referee: &mut Referee, output: Output, keep_going: bool) -> io::Result<bool> {
    let mut all_done = true;
    for (at, line) in script::lines(io::stdin().lock())?.enumerate() {
        let line = line?;
        // An overlong line has been cut short, so it may only seem to be blank.
        if line.len() <= limits::LINE_BYTES && is_comment(&line) {
            continue;
        }
        let answer = referee.answer(&line, None);
        let ends = answer.as_ref().map_or(!keep_going, |answer| answer.then == Some(Then::Quit));
        all_done &= answer.is_ok();
        output::warn(referee.notices());
        output.answer(answer, Some(at + 1))?;
        if ends {
            break;
        }
    }
    Ok(all_done)
}

/// Prints the completions or the manual page, with the verbs of the command table.
fn describe(options: &Options) -> io::Result<()> {
    let all = Verbs::built_in();
    let forms = all.all().map(|(_, form)| form).unique_by(|form| &form.verb);
    let verbs = forms.map(|form| {
        clap::builder::PossibleValue::new(form.verb.to_string()).help(form.summary.to_string())
    });
    let verbs = clap::builder::PossibleValuesParser::new(
        verbs.chain(["odds", "force", "secret"].map(Into::into)),
    );
    let mut command = Options::command().mut_arg("command", |words| words.value_parser(verbs));
    let mut text = Vec::new();
    match options.completions {
        Some(shell) => clap_complete::generate(shell, &mut command, "tableside", &mut text),
        None => clap_mangen::Man::new(command).render(&mut text)?,
    }
    output::print(&String::from_utf8_lossy(&text))
}
