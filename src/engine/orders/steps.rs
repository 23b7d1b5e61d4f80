//! Which commands can be steps, and how an order holds them among its arguments.

use super::Step;
use crate::engine::command::{
    Arg, Args, Argument, AsStep, Param, Reach, Signature, Style, Suggests, Takes,
};
use crate::engine::prelude::*;
use crate::model::Kind;

const VERB: &str = "steps";
/// It stands before the key of each of a step's own arguments.
const OWN: &str = "steps.";
const DATE: &str = "steps:on";

/// An order's steps as they are typed: with no set, and without the force's name.
#[derive(Debug, Clone, Default)]
pub struct Steps(pub Vec<Step>);

impl Steps {
    pub fn of(args: &Args) -> Result<Self> {
        let mut steps = Vec::<Step>::new();
        for (key, arg) in &args.0 {
            match (&**key, arg, steps.last_mut()) {
                (VERB, Arg::Text(verb), _) => steps.push(Step {
                    command: Invocation { verb: verb.clone(), ..Invocation::default() },
                    on: None,
                }),
                (DATE, Arg::Text(date), Some(step)) => step.on = Some(date.parse()?),
                (key, arg, Some(step)) if let Some(key) = key.strip_prefix(OWN) => {
                    step.command.args.push(key.to_owned(), arg.clone());
                }
                _ => {}
            }
        }
        Ok(Self(steps))
    }

    /// The arguments of the `order` that gives them to a force.
    pub fn for_force(&self, force: Id) -> Args {
        let mut args = Args(vec![("army".into(), force.into())]);
        self.write(VERB, &mut args);
        args
    }
}

impl Argument for Steps {
    fn param(_: &'static str) -> Param {
        Param::new(VERB, Takes::Steps).required()
    }

    fn read(_: &'static str, args: &Args, _: &Game) -> Result<Self> {
        Self::of(args)
    }

    fn write(&self, _: &'static str, args: &mut Args) {
        for Step { command, on } in &self.0 {
            args.push(VERB, Arg::Text(command.verb.clone()));
            for (key, arg) in &command.args.0 {
                args.push(format!("{OWN}{key}"), arg.clone());
            }
            args.0.extend(on.map(|date| (DATE.into(), date.spoken().as_str().into())));
        }
    }
}

/// Offered by a set with an order book: the commands that are steps and nothing else.
pub(super) struct OnlySteps(pub Vec<Command>);

/// A command that a force can be ordered to do.
#[derive(Clone, Copy)]
pub struct StepCommand<'a> {
    pub set: &'a RuleSet,
    pub command: &'a Command,
    /// The parameter that the force fills.
    pub actor: &'a Param,
}

impl<'a> StepCommand<'a> {
    pub fn signature(&self) -> &'a Signature {
        &self.command.signature
    }

    /// It begins or ends a march.
    pub fn moves(&self) -> bool {
        self.signature().as_step == AsStep::Move
    }

    /// The parameter that says where it takes the force, if it is a march.
    pub fn destination(&self) -> Option<&'a Param> {
        let mut params = self.signature().params.iter();
        params.find(|param| self.moves() && param.suggests == Suggests::Places)
    }
}

impl<'a> Game<'a> {
    /// All that a force of some kind can be ordered to do.
    pub fn step_commands(&self, kind: &Kind) -> Vec<StepCommand<'a>> {
        let Some((set, _)) = self.mover_of(kind) else { return Vec::new() };
        let only_steps = set.offered().flat_map(|OnlySteps(commands)| commands);
        let all = set.commands.iter().chain(only_steps);
        all.filter_map(|command| as_step(set, command, kind)).collect()
    }

    pub fn step_command(&self, force: Id, verb: &str) -> Option<StepCommand<'a>> {
        let kind = &self.named_thing(force)?.kind;
        let (set, _) = self.mover_of(kind)?;
        let mut only_steps = set.offered().flat_map(|OnlySteps(commands)| commands);
        let command =
            set.command(verb).or_else(|| only_steps.find(|own| own.signature.verb == verb));
        as_step(set, command?, kind)
    }

    /// "march to Cork".
    pub fn step_written(&self, force: Id, command: &Invocation, style: Style) -> Phrase {
        let arguments = self.step_command(force, &command.verb).map(|step| {
            step.signature().written_without(Some(&step.actor.key), &command.args, style, self)
        });
        Phrase::join([Some(Phrase::of(&command.verb)), arguments], " ")
    }

    /// "Rex march to Cork on 10 May 1758 then entrench".
    pub(in crate::engine) fn order_written(
        &self,
        order: &Signature,
        args: &Args,
        style: Style,
    ) -> Phrase {
        let Some(force) = args.ids().next() else { return Phrase::default() };
        // The name comes first, so it needs no label.
        let name =
            order.written_without(None, &Steps::default().for_force(force), Style::Plain, self);
        let steps =
            Steps::of(args).unwrap_or_default().0.into_iter().map(|Step { command, on }| {
                let on = on.map(|date| format!(" on {}", date.spoken()));
                phrase!("{}{}", self.step_written(force, &command, style), on)
            });
        Phrase::join([name, Phrase::join(steps, " then ")], " ")
    }
}

fn as_step<'a>(set: &'a RuleSet, command: &'a Command, kind: &Kind) -> Option<StepCommand<'a>> {
    let Signature { acts, reach, as_step, params, .. } = &*command.signature;
    let actor = params.iter().find(|param| param.is_actor() && param.accepts(kind))?;
    let is_a_step = *acts && *reach == Reach::Players && *as_step != AsStep::Never;
    is_a_step.then_some(StepCommand { set, command, actor })
}
