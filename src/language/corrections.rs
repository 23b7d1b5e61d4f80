//! Lines that change an earlier entry.
//!
//! ```text
//! correction     = ("fix" | "insert") ["before"] ["entry"] NUMBER [":"] [line | "=" dice]
//!                | "accept" ["proposal"] NUMBER [":"] [line | "=" dice]
//! second-thought = ("sorry" | "oops" | "actually") ("that was" | "it was" | "I meant") (dice | NAME)
//!                | line "not" (NUMBER | NAME)
//! ```

use std::mem::discriminant;

use itertools::Itertools;

use super::english::is_idle;
use super::failure::{Attempt, Failure};
use super::lexer::{Shape, Words, tokens};
use super::names::Namer;
use super::parser::{Parsed, Parser, parse, parse_words};
use super::prefixes::Prefixes;
use super::{Context, Earlier, canonical};
use crate::base::error::{Error, Result, error};
use crate::dice::{Given, parse_given};
use crate::engine::command::{Arg, Args, Invocation, Mode};

const ENTRY: &str = "entry";
const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
const REGRETS: [&str; 4] = ["sorry", "oops", "actually", "no"];
/// These need no regret before them.
const AMENDMENTS: [&str; 5] =
    ["i meant", "make that", "that should be", "that should have been", "it should have been"];
const AMENDMENTS_AFTER_A_REGRET: [&str; 8] = [
    "that was",
    "it was",
    "those were",
    "they were",
    "dice were",
    "die was",
    "roll was",
    "throw was",
];

pub fn entry_of(args: &Args) -> Option<u32> {
    args.all(ENTRY)
        .find_map(|arg| if let Arg::Number(number) = arg { number.count(ENTRY).ok() } else { None })
}

/// Reads a line whose verb takes another command. `None` if it has no such verb.
pub fn correction(parser: &Parser, is_question: bool) -> Option<Attempt<Parsed>> {
    let words = parser.words;
    let (signature, set) =
        parser.verbs().called(words.key(0)).filter(|(signature, _)| signature.takes_a_command())?;
    if parser.verbs().is_left_to_a_book(signature, words, 1) {
        return None;
    }
    let mut at = 1;
    for optional in ["before", &signature.params[0].noun] {
        let is_its_own = optional == signature.params[0].noun
            || signature.params[0].markers.iter().any(|marker| marker == optional);
        at += usize::from(is_its_own && words.key(at) == optional);
    }
    let numbered = &signature.params[0].key;
    let Some(entry) = words.key(at).trim_start_matches('#').parse::<u32>().ok() else {
        // `accept terms` is a move in a siege.
        if numbered != ENTRY {
            return None;
        }
        let error = error!("`{}` needs the number of an entry", signature.verb)
            .hint(format!("it goes: {}; `journal` shows the numbers", signature.usage()));
        return Some(Err(Failure::at(words[0].end, error)));
    };
    let rest = words.from(at + 1 + usize::from(words.shape(at + 1) == Some(Shape::Colon)));
    let mut invocation = Invocation::bare(set.name.clone(), "");
    invocation.args.push(numbered.clone(), Arg::Number(entry.into()));
    let entry = entry_of(&invocation.args);
    (invocation.verb, invocation.mode) = (signature.verb.clone(), parser.prefixes.mode);
    Some(match rest.shape(0) {
        // A correction within a correction could go on for ever.
        _ if parser.outer.end > 0 => {
            Err(Failure::at(words[0].end, error!("`{}` adds nothing to the story", signature.verb)))
        }
        None | Some(Shape::Equals) => with_dice(parser, invocation, entry),
        Some(Shape::Question) if is_question => Err(Failure::spare(&rest[0])),
        Some(_) => with_command(parser, invocation, entry, rest),
    })
}

fn with_dice(parser: &Parser, correction: Invocation, entry: Option<u32>) -> Attempt<Parsed> {
    let command = entry.and_then(|entry| parser.context.command_of(entry));
    let signature = command.and_then(|command| parser.verbs().exactly(&command.set, &command.verb));
    let dice = parser.dice(signature.map(AsRef::as_ref))?;
    Ok(Parsed {
        invocation: Invocation { dice, ..correction },
        is_inferred: false,
        names_a_secret: false,
    })
}

fn with_command(
    parser: &Parser,
    correction: Invocation,
    entry: Option<u32>,
    words: Words,
) -> Attempt<Parsed> {
    let then = entry.map(|entry| parser.context.before_entry(entry)).transpose();
    let then = then.map_err(|error| Failure::at(words[0].start, error))?;
    let then = then.as_deref().unwrap_or(parser.context);
    let outer = Prefixes { end: words[0].start, ..parser.prefixes };
    let mut inner = parse_words(words, then, outer).map_err(|mut failure| {
        if let Some(entry) = entry {
            failure.error = failure.error.at(format!("at entry {entry}"));
        }
        (failure.unknown, failure.readings) = (None, Vec::new());
        failure
    })?;
    inner.names_a_secret |=
        !parser.is_secret() && parser.game.has_hidden_name_in(words.typed(0, words.len()));
    Ok(Parsed {
        invocation: Invocation { inner: Some(inner.invocation.into()), ..correction },
        ..inner
    })
}

/// Whether a line begins as a second thought does, however it goes on.
pub fn is_a_second_thought(line: &str) -> bool {
    let words = Words { line, tokens: &tokens(line) };
    REGRETS.contains(&words.key(0)) || words.after_any(0, &AMENDMENTS).is_some()
}

/// Reads a line that is no command as a change to a recent one. `None` if it is not that either.
pub fn second_thought(parser: &Parser) -> Option<Attempt<Parsed>> {
    let (words, is_question) = parser.head();
    if is_question
        || parser.prefixes.mode != Mode::Play
        || parser.outer.end > 0
        || words.len() + 1 < parser.words.len()
    {
        return None;
    }
    // `no undo` is not a wish to undo.
    let is_regretted = REGRETS.contains(&words.key(0))
        && (words.key(0) != "no" || words.shape(1) == Some(Shape::Comma));
    let at = usize::from(is_regretted)
        + usize::from(is_regretted && words.shape(1) == Some(Shape::Comma));
    let amendment = words.after_any(at, &AMENDMENTS_AFTER_A_REGRET).filter(|_| is_regretted);
    let undoing = || {
        let rest = words.typed(at, words.len().checked_sub(at)?);
        read_as(rest, parser.is_secret(), parser.context)
            .filter(|said| is_regretted && said.verb == "undo")
    };
    let amended = match amendment.or_else(|| words.after_any(at, &AMENDMENTS)) {
        Some(end) => amend_the_last(parser, words.from(end)),
        None if is_regretted && let Some(amended) = amend_one_die(parser, words.from(at)) => {
            amended
        }
        None if is_regretted && let Some(undoing) = undoing() => Ok(undoing),
        // One number alone might be anything in the last line.
        None if is_regretted && is_only_dice(words.from(at)) => {
            amend_the_last(parser, words.from(at))
        }
        None if is_regretted => instead_of(parser, words.from(at)).unwrap_or_else(|| {
            Err(error!("cannot tell what to put right")
                .hint("say `sorry, that was a 6`, or `undo` and type it again, or `fix N COMMAND`"))
        }),
        None => instead_of(parser, words.from(at))?,
    };
    let amended = amended.and_then(|invocation| match parser.context.was_last_line_refused() {
        true => Err(error!("the last line was refused, so this would change an earlier one").hint(
            format!("type that line again, or else `{}`", canonical(&invocation, parser.context)),
        )),
        false => Ok(invocation),
    });
    let end = words.line.len();
    let parsed = |invocation| Parsed { invocation, is_inferred: true, names_a_secret: false };
    Some(amended.map(parsed).map_err(|error| Failure::at(end, error)))
}

fn is_only_dice(words: Words) -> bool {
    words.len() > 1
        && words.numeral(0).is_some()
        && parse_given(words.typed(0, words.len())).is_ok()
}

fn fix(parser: &Parser, entry: u32) -> Invocation {
    Invocation::bare(parser.game.active().name.clone(), "fix")
        .with(ENTRY, Arg::Number(entry.into()))
}

fn nothing_to_correct() -> Error {
    error!("there is nothing to correct").hint("`journal` shows what has been played")
}

/// `the second die was a 3`. `None` if the words are not of that form.
fn amend_one_die(parser: &Parser, words: Words) -> Option<Result<Invocation>> {
    let at = words.after_idle(0);
    let which = ORDINALS.iter().position(|ordinal| *ordinal == words.key(at));
    let value = words.after_idle(words.after_phrase(at + 1, "die was")?);
    let face = words.key(value).parse().ok().filter(|_| value + 1 == words.len())?;
    if which.is_none() && words.key(at) != "last" {
        return None;
    }
    let Some(Earlier { entry, mut dice, .. }) = parser.context.recent(parser.is_secret()).next()
    else {
        return Some(Err(nothing_to_correct()));
    };
    let place = which.unwrap_or(dice.len().saturating_sub(1));
    // After `3 hits`, it cannot be told which die is the second.
    let counted = dice.get(if which.is_some() { 0 } else { place }..=place);
    if !counted.is_some_and(|counted| counted.iter().all(|die| matches!(die, Given::Face(_)))) {
        let error = error!("entry {entry} has no such die on record");
        return Some(Err(error.hint(format!("`fix {entry} = DICE` gives it all its dice afresh"))));
    }
    dice[place] = Given::Face(face);
    Some(Ok(Invocation { dice: Some(dice), ..fix(parser, entry) }))
}

/// The last entry with other dice, another name or another number, whichever it can only be.
fn amend_the_last(parser: &Parser, words: Words) -> Result<Invocation> {
    let last = parser.context.recent(parser.is_secret()).next();
    let Earlier { entry, mut invocation, dice, .. } = last.ok_or_else(nothing_to_correct)?;
    let unclear = || {
        error!("what was wrong with entry {entry}?").hint(format!(
            "`fix {entry} = DICE` gives it other dice, and `fix {entry} COMMAND` makes it that command"
        ))
    };
    let (game, at) = (parser.game, words.after_idle(0));
    let named = Namer::new(game, &[]).exact(words, at, &|thing| game.thing(thing.id).is_some());
    let right: Arg = match named.filter(|named| named.end == words.len()) {
        Some(named) => named.things[0].id.into(),
        None if !dice.is_empty() => {
            // `that was 4` may be a range as well as a die, but `that was a 4` is a die.
            let has_a_number =
                invocation.args.0.iter().any(|(_, arg)| matches!(arg, Arg::Number(_)));
            let dice = dice_in(words).filter(|_| words.len() > 1 || !has_a_number);
            return Ok(Invocation { dice: Some(dice.ok_or_else(unclear)?), ..fix(parser, entry) });
        }
        None => {
            let numeral =
                words.numeral(at).filter(|numeral| numeral.unit.is_none() && at + 1 == words.len());
            Arg::Number(numeral.ok_or_else(unclear)?.text.parse()?)
        }
    };
    let kind_of = |arg: &Arg| game.thing(arg.id()).map(|thing| &thing.kind);
    let is_alike = |arg: &&mut Arg| {
        discriminant(&**arg) == discriminant(&right) && kind_of(arg) == kind_of(&right)
    };
    let wrong = invocation.args.0.iter_mut().map(|(_, arg)| arg).filter(is_alike);
    *wrong.exactly_one().map_err(|_| unclear())? = right.clone();
    Ok(Invocation { inner: Some(invocation.into()), ..fix(parser, entry) })
}

/// `a 6 and a 5`.
fn dice_in(words: Words) -> Option<Vec<Given>> {
    let said = words.iter().filter(|token| !is_idle(&token.key));
    parse_given(&said.map(|token| &token.text).join(" ")).ok().filter(|dice| !dice.is_empty())
}

/// `Navarre lost 4 not 6`: the entry that the line would be with the 6 becomes the line with the 4.
fn instead_of(parser: &Parser, words: Words) -> Option<Result<Invocation>> {
    let not = words.iter().rposition(|token| token.key == "not")?;
    let said =
        words.until(not - usize::from(words.shape(not.checked_sub(1)?) == Some(Shape::Comma)));
    let (namer, tail) = (Namer::new(parser.game, &[]), words.from(not + 1));
    let span = |words: Words, at: usize| match tail.numeral(0) {
        Some(_) => words.numeral(at).map(|numeral| at..at + numeral.length),
        None => namer.exact(words, at, &|_| true).map(|named| at..named.end),
    };
    span(tail, 0).filter(|whole| whole.end == tail.len())?;
    let slip = (0..said.len()).rev().find_map(|at| span(said, at))?;
    let (start, end) = (said.first()?.start, said.last()?.end);
    let (before, after) =
        (&words.line[start..said[slip.start].start], &words.line[said[slip.end - 1].end..end]);
    let read = |line: &str| read_as(line, parser.is_secret(), parser.context);
    let right = read(&words.line[start..end])?;
    let wrong = read(&format!("{before}{}{after}", tail.typed(0, tail.len())))?;
    let is_it = |earlier: &Earlier| {
        (&earlier.invocation.verb, &earlier.invocation.args) == (&wrong.verb, &wrong.args)
    };
    Some(
        match parser
            .context
            .recent(parser.is_secret())
            .filter(|earlier| earlier.stands)
            .filter(is_it)
            .at_most_one()
        {
            Ok(Some(Earlier { entry, invocation, .. })) => {
                let inner =
                    Invocation { secret: invocation.secret, force: invocation.force, ..right };
                Ok(Invocation { inner: Some(inner.into()), ..fix(parser, entry) })
            }
            found => {
                let which =
                    if found.is_ok() { "no recent entry says" } else { "several entries say" };
                Err(error!("{which} {}", tail.typed(0, tail.len()))
                    .hint("`journal` shows their numbers, for `fix N COMMAND`"))
            }
        },
    )
}

fn read_as(line: &str, is_secret: bool, context: &dyn Context) -> Option<Invocation> {
    let line = if is_secret { format!("secret {line}") } else { line.into() };
    // Each `not` would double the work.
    let is_plain = !super::lexer::tokens(&line).iter().any(|token| token.key == "not");
    let parsed = is_plain.then(|| parse(&line, context).ok())??;
    (!parsed.names_a_secret).then_some(parsed.invocation)
}
