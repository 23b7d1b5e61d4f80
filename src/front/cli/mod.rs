//! The process: one command, a script, or the terminal, all by way of the [`Referee`].

mod options;
mod script;
mod window;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::CommandFactory;
use itertools::Itertools;

use crate::base::error::{Result, error};
use crate::base::limits;
use crate::front::announcer::Announcer;
use crate::front::exchange::exchange;
use crate::front::output::{self, Output};
use crate::front::{repl, web};
use crate::language::{self, is_comment};
use crate::referee::{Desk, Home, Referee};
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
    let (campaign, seed) = (options.campaign.clone(), options.seed);
    let desk = match Desk::open(move || open(campaign.as_deref(), seed)) {
        Ok(desk) => desk,
        Err(fault) => return output.answer(Err(fault).into(), None).map(|()| false),
    };
    let is_at_a_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    let (announcer, arguments) = (Announcer::default(), options.command.clone());
    web::offer(&desk, &announcer);
    let line = (!arguments.is_empty())
        .then(|| desk.ask(move |referee| language::line_of_arguments(&arguments, referee)));
    // A server that ended with its command would be of no use.
    let is_single = line.as_ref().is_some_and(|line| !serves(&desk, line.clone()));
    let done = match line {
        Some(line) if is_single => {
            run_command(&desk, output, &line, is_at_a_terminal && !options.json)
        }
        first if is_at_a_terminal => repl::run(&desk, output, announcer, first),
        Some(first) if !run_command(&desk, output, &first, false)? => Ok(false),
        _ => run_script(&desk, output, options.keep_going),
    };
    let (mut warnings, would_lose) =
        desk.ask(|referee| (referee.parting_notices(), referee.would_lose_something()));
    // All is on disk, and the system frees a long campaign sooner than the referee's thread could.
    std::mem::forget(desk);
    if would_lose && !is_single {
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

fn open(campaign: Option<&str>, seed: Option<u64>) -> Result<Referee> {
    let mut referee = Referee::new(Home::find()?, seed)?;
    if let Some(campaign) = campaign {
        let place = referee.home.find_or_make(campaign)?;
        let is_new = !place.journal().exists();
        referee.open(place)?;
        if is_new {
            output::warn(vec![format!("Started a new campaign, {}.", referee.name())]);
        }
    }
    Ok(referee)
}

fn serves(desk: &Desk, line: String) -> bool {
    desk.ask(move |referee| {
        language::first_verb(&line, referee).is_some_and(|signature| signature.verb == "serve")
    })
}

fn run_command(desk: &Desk, output: Output, line: &str, may_ask: bool) -> io::Result<bool> {
    let mut questions = repl::Questions::new(desk.clone());
    let mut exchange = exchange(desk, line, may_ask.then_some(&mut questions));
    // Only running it shows whether it leaves anything, and a scratch table comes to no harm.
    exchange.answer = exchange.answer.and_then(|answer| desk.ask(check_is_kept).map(|()| answer));
    let done = exchange.answer.is_ok();
    output::warn(desk.ask(Referee::notices));
    output.answer(exchange, None).map(|()| done).inspect(|_| questions.drop_pasted())
}

fn check_is_kept(referee: &mut Referee) -> Result<()> {
    if !referee.would_lose_something() {
        return Ok(());
    }
    let hint = match referee.home.last() {
        Some(last) => format!(
            "add `-c {}` for the campaign last played, or name another",
            referee.home.way_to(&last)
        ),
        None => "add `-c NAME`, which starts a campaign".into(),
    };
    Err(error!("that would not be kept, since no campaign is named").hint(hint))
}

fn run_script(desk: &Desk, output: Output, keep_going: bool) -> io::Result<bool> {
    let mut all_done = true;
    for (at, line) in script::lines(io::stdin().lock())?.enumerate() {
        let exchange = match line? {
            // An overlong line has been cut short, so it may only seem to be blank.
            Ok(line) if line.len() <= limits::LINE_BYTES && is_comment(&line) => continue,
            Ok(line) => exchange(desk, &line, None),
            Err(fault) => Err(fault).into(),
        };
        let ends =
            exchange.answer.as_ref().map_or(!keep_going, |answer| answer.then == Some(Then::Quit));
        all_done &= exchange.answer.is_ok();
        output::warn(desk.ask(Referee::notices));
        output.answer(exchange, Some(at + 1))?;
        if ends {
            break;
        }
    }
    Ok(all_done)
}

/// Prints the completions or the manual page, with the verbs of the command table.
fn describe(options: &Options) -> io::Result<()> {
    let referee = Referee::new(Home(Default::default()), Some(0)).map_err(io::Error::other)?;
    let signatures =
        referee.commands().map(|(_, signature)| signature).unique_by(|signature| &signature.verb);
    let verbs = signatures.map(|signature| {
        clap::builder::PossibleValue::new(signature.verb.to_string())
            .help(signature.summary.to_string())
    });
    let verbs =
        clap::builder::PossibleValuesParser::new(verbs.chain(language::PREFIXES.map(Into::into)));
    let mut command = Options::command().mut_arg("command", |words| words.value_parser(verbs));
    let mut text = Vec::new();
    match options.completions {
        Some(shell) => clap_complete::generate(shell, &mut command, "tableside", &mut text),
        None => clap_mangen::Man::new(command).render(&mut text)?,
    }
    output::print(&String::from_utf8_lossy(&text))
}
