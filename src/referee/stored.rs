//! The command that an entry holds.
//!
//! It is on record as it was understood. But the first release recorded only the line, and
//! release 0.1.0 kept some arguments as typed, like the fields of `add`. Those are read as a
//! canonical line, which a correction trusts only if it then does what the entry did.

use super::Call;
use super::context::Standpoint;
use crate::base::error::Result;
use crate::base::name::quoted;
use crate::base::text::{Text, join};
use crate::engine::Game;
use crate::engine::command::{Arg, Args, Invocation};
use crate::journal::{Entry, Understood};
use crate::language::{self, Context};

/// `None` unless it is on record with the arguments that its command now takes.
pub fn as_recorded(entry: &Entry, then: &Standpoint) -> Option<Invocation> {
    let Understood { set, verb, args, force, secret, .. } = entry.command.as_ref()?;
    let invocation = Invocation {
        secret: *secret,
        force: *force,
        ..Invocation::new(set.clone(), verb.clone(), args.clone())
    };
    let call = Call::of(invocation.clone(), "", then.verbs, then.rules).ok()?;
    call.signature.admits(args, &then.game(true)).then_some(invocation)
}

/// Without its dice.
pub fn invocation(entry: &Entry, then: &Standpoint) -> Result<Invocation> {
    if let Some(invocation) = as_recorded(entry, then) {
        return Ok(invocation);
    }
    let line = entry
        .command
        .as_ref()
        .map_or(entry.line.clone(), |command| line_of(command, &then.game(true)));
    Ok(Invocation { dice: None, ..language::invocation_in(&line, then)? })
}

fn line_of(command: &Understood, game: &Game) -> String {
    let word = |(key, arg): &(Text, Arg)| match arg {
        Arg::Thing { id } => {
            game.named_thing(*id).map_or("?".into(), |thing| quoted(thing.name.as_str()))
        }
        Arg::Text(name) if key == "name" => quoted(name),
        Arg::Text(text) => text.to_string(),
        Arg::Number(number) => number.to_string(),
    };
    let step = |args: &Args| format!("{} {}", command.verb, join(args.0.iter().map(word), " "));
    let prefixes = [("secret ", command.secret), ("force ", command.force)];
    let prefixes =
        join(prefixes.iter().filter(|(_, is_given)| *is_given).map(|(prefix, _)| prefix), "");
    prefixes + &join(command.args.steps().iter().map(step), "; ")
}
