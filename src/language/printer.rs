//! An invocation as its one canonical line, which reads back as itself.

use itertools::Itertools;

use super::verbs::Verbs;
use super::{Context, parser};
use crate::base::text::join;
use crate::engine::command::{Invocation, Mode, Style};

/// The plain form, unless some name in the game would make that read otherwise.
pub fn canonical(invocation: &Invocation, context: &dyn Context) -> String {
    let forms = [
        (Style::Plain, false),
        (Style::Explicit, false),
        (Style::Plain, true),
        (Style::Explicit, true),
    ];
    let mut lines = forms
        .iter()
        .map(|&(style, names_its_set)| printed(invocation, style, names_its_set, context));
    let reads_back = |line: &String| {
        parser::parse(line, context).is_ok_and(|parsed| parsed.invocation == *invocation)
    };
    lines.find(reads_back).unwrap_or_else(|| plainly(invocation, context))
}

/// For a command that may lack an argument, as what is owed does, so that no form reads back.
pub fn plainly(invocation: &Invocation, context: &dyn Context) -> String {
    printed(invocation, Style::Plain, false, context)
}

/// One form of it, which has not been read back.
fn printed(
    invocation: &Invocation,
    style: Style,
    names_its_set: bool,
    context: &dyn Context,
) -> String {
    let Invocation { set, verb, args, inner, dice, secret, force, mode } = invocation;
    let mut game = context.game(*secret);
    let is_meant_anyway =
        Verbs::new(&game, context.common()).called(verb).is_some_and(|(_, own)| own.name == *set);
    game.guest = game.rules.set(set).filter(|_| names_its_set || !is_meant_anyway);
    let signature = Verbs::new(&game, context.common()).exactly(set, verb);
    let step = |step| {
        let arguments =
            signature.map(|signature| signature.written(&step, style, &game).to_string());
        format!("{verb} {}", arguments.unwrap_or_default()).trim_end().to_owned()
    };
    let of_set = game.guest.map_or(String::new(), |set| format!("{}:", set.name));
    let mode = match mode {
        Mode::Play => None,
        Mode::Odds => Some("odds"),
        Mode::Until => Some("odds until"),
        Mode::Needs => Some("needs"),
    };
    let prefixes =
        [secret.then_some("secret"), force.then_some("force"), mode].into_iter().flatten();
    let command = of_set + &join(args.steps().into_iter().map(step), "; ");
    let inner = inner.as_ref().map(|inner| {
        if signature.is_none_or(|signature| signature.takes_a_command()) {
            return inner_line(invocation, inner, style, context);
        }
        let compared = Invocation { mode: Mode::Play, ..Invocation::clone(inner) };
        format!("or {}", printed(&compared, style, false, context))
    });
    let dice = dice.as_ref().map(|dice| format!("= {}", join(dice, " ")).trim_end().to_owned());
    prefixes.map(String::from).chain([command]).chain(inner).chain(dice).join(" ")
}

/// A correction's command is written for the campaign as it then stood.
fn inner_line(
    correction: &Invocation,
    inner: &Invocation,
    style: Style,
    context: &dyn Context,
) -> String {
    let then = super::corrections::entry_of(&correction.args)
        .and_then(|entry| context.before_entry(entry).ok());
    printed(inner, style, false, then.as_deref().unwrap_or(context))
}
