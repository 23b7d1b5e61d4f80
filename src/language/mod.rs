//! Text to [`Invocation`] and back. This is the only layer that reads a typed line.
//!
//! `parser` has the grammar, and finds the verb. `binder` gives every other word its place in that
//! verb's signature, whether it is a built-in rule's, a rulebook's or made of a kind's fields.
//! Nothing here runs a rule or changes anything.

mod additions;
mod arguments;
mod binder;
mod comparison;
mod complete;
mod corrections;
mod english;
mod failure;
mod filling;
mod lexer;
mod live;
mod names;
mod new_names;
mod orders;
mod parser;
mod prefixes;
mod printer;
mod statement;
mod suggestion;
mod terms;
#[cfg(test)]
mod tests;
mod verbs;

use std::rc::Rc;

pub use arguments::{first_verb, line_of_arguments};
pub use complete::{Completion, complete};
pub use corrections::{entry_of, is_a_second_thought};
pub use live::live_reading;
pub use orders::date_after;
pub use parser::is_comment;
pub use prefixes::PREFIXES;
pub use printer::{canonical, plainly};

use crate::base::error::{Result, error};
use crate::base::{limits, matching};
use crate::dice::Given;
use crate::engine::command::{Arg, Invocation, Param, Signature};
use crate::engine::jargon::Jargon;
use crate::engine::{Game, RuleSet};

/// What a line is read against.
pub trait Context {
    /// The game as the screen knows it, or as a line that begins with `secret` does.
    fn game(&self, is_secret: bool) -> Game<'_>;

    fn common(&self) -> &Common;

    /// The last few commands that such a line may know of, latest first.
    fn recent(&self, _is_secret: bool) -> Box<dyn Iterator<Item = Earlier> + '_> {
        Box::new(std::iter::empty())
    }

    /// If so, "that" may mean the refused line, and not the last that was played.
    fn was_last_line_refused(&self) -> bool {
        false
    }

    /// The command that an entry holds.
    fn command_of(&self, _entry: u32) -> Option<Invocation> {
        None
    }

    /// The campaign as it stood just before an entry.
    fn before_entry(&self, entry: u32) -> Result<Rc<dyn Context>> {
        Err(error!("entry {entry} cannot be corrected from here"))
    }
}

/// The commands and the words of no rule set.
pub struct Common {
    pub signatures: Vec<Rc<Signature>>,
    pub jargon: Jargon,
}

pub struct Earlier {
    pub entry: u32,
    pub invocation: Invocation,
    /// Its open dice.
    pub dice: Vec<Given>,
    /// It has not been undone.
    pub stands: bool,
}

/// A line that has been understood.
#[derive(Debug, Clone)]
pub struct Reading {
    pub invocation: Invocation,
    pub canonical: String,
    /// A synonym, a shortened name or something left out went into it.
    pub is_inferred: bool,
    /// It names something that the screen may not know.
    pub names_a_secret: bool,
}

/// Reads a line, or refuses it with a way on.
pub fn read(line: &str, context: &dyn Context) -> Result<Reading> {
    check_length(line)?;
    let parsed = parser::parse(line, context);
    let parsed = parsed.map_err(|failure| suggestion::refusal(*failure, line, context))?;
    let is_canonical = plainly(&parsed.invocation, context) == line;
    Ok(Reading {
        canonical: if is_canonical { line.into() } else { canonical(&parsed.invocation, context) },
        invocation: parsed.invocation,
        is_inferred: parsed.is_inferred && !is_canonical,
        names_a_secret: parsed.names_a_secret,
    })
}

/// The same without the work of a canonical line or a suggestion, for a line that is on record.
pub fn invocation_in(line: &str, context: &dyn Context) -> Result<Invocation> {
    check_length(line)?;
    parser::parse(line, context).map(|parsed| parsed.invocation).map_err(|failure| failure.error)
}

/// Every command in play, with the set that it is given to, in the order in which a verb finds them.
pub fn commands_in_play(game: &Game, common: &Common) -> Vec<(Rc<RuleSet>, Rc<Signature>)> {
    let verbs = verbs::Verbs::new(game, common);
    verbs.all().map(|(signature, set)| (set.clone(), signature.clone())).collect()
}

/// Reads the reply to a question about one parameter.
pub fn value(reply: &str, param: &Param) -> Result<Arg> {
    check_length(reply)?;
    binder::lone_value(reply, param)
}

/// Whether a line that could not be read may have been meant to be secret. A slip in the very word
/// that would have hidden it must not expose it.
pub fn may_be_confidential(line: &str, context: &dyn Context) -> bool {
    let game = context.game(false);
    let of_sets = game.rules.sets().flat_map(|set| &set.commands).map(|command| &command.signature);
    let confidential = context
        .common()
        .signatures
        .iter()
        .chain(of_sets)
        .filter(|signature| signature.is_confidential);
    let hiding =
        Vec::from_iter(confidential.map(|signature| signature.verb.as_ref()).chain(["secret"]));
    let tokens = lexer::tokens(line);
    let mut first_words = tokens.iter().take(4).flat_map(|token| token.key.split(':'));
    first_words.any(|word| matching::nearest(word, &hiding).is_some())
}

fn check_length(line: &str) -> Result<()> {
    if line.len() > limits::LINE_BYTES {
        return Err(
            error!("that line is longer than the limit of 64 KiB").hint("split it into several")
        );
    }
    Ok(())
}
