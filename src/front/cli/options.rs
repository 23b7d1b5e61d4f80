//! The process's own options. The command after them is not clap's to read.

use std::ffi::OsString;

use clap::Parser;

use crate::dice::notation::looks_like_dice;

/// A wargame referee's assistant: dice, rules, odds and a dated campaign journal.
///
/// At a terminal, with no command, it resumes the last campaign. Given a command, it runs that.
/// Otherwise it runs the lines of standard input. `tableside serve` opens the prompt with the pages
/// for phones and a shared screen already served. `tableside help` lists the commands.
#[derive(Parser, Default)]
#[command(name = "tableside", version, after_help = AFTER_HELP)]
pub struct Options {
    /// The campaign, by its whole name or its folder's path; made if need be
    #[arg(short, long, value_name = "NAME|PATH")]
    pub campaign: Option<String>,
    /// Repeatable dice: the same for the same commands on the same journal
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// One JSON object a command, on one line
    #[arg(long)]
    pub json: bool,
    /// Go on with a script after a line is refused
    #[arg(long)]
    pub keep_going: bool,
    /// Print completions for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<clap_complete::Shell>,
    /// Print the manual page
    #[arg(long, exclusive = true)]
    pub man: bool,
    /// One command, like `roll 3d6` or `odds ladder`
    pub command: Vec<String>,
}

const AFTER_HELP: &str = "Campaigns are kept under $TABLESIDE_HOME, or else in the platform's \
    data folder. Exit status: 0 done, 1 refused or failed, 2 bad options.";

impl Options {
    /// Options may stand anywhere before a `--`. Left to itself, clap would either refuse the
    /// `-2` of `roll morale -2` or swallow the options that follow it.
    pub fn from_arguments(
        arguments: impl IntoIterator<Item = OsString>,
    ) -> Result<Self, clap::Error> {
        let mut arguments = arguments.into_iter();
        let mut options: Vec<OsString> = arguments.next().into_iter().collect();
        let mut words = Vec::new();
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy().into_owned();
            let is_short =
                text.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
                    && !looks_like_dice(&text);
            if text == "--" {
                words.extend(arguments.by_ref());
            } else if ["-c", "--campaign", "--seed", "--completions"].contains(&text.as_str()) {
                options.extend([argument].into_iter().chain(arguments.next()));
            } else if text.starts_with("--") || (is_short && (words.is_empty() || text.len() == 2))
            {
                options.push(argument);
            } else {
                words.push(argument);
            }
        }
        Self::try_parse_from(options.into_iter().chain(["--".into()]).chain(words))
    }
}
