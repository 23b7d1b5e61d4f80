//! What a line leaves out is filled from what is owed, or from the only thing that could be meant.

use std::cell::OnceCell;

use itertools::Itertools;

use super::Context;
use super::binder::Bound;
use super::names::{Class, Named};
use super::verbs::Verb;
use crate::base::error::{Result, error};
use crate::base::matching;
use crate::engine::Game;
use crate::engine::command::{Args, Invocation, Param, Stance};
use crate::engine::jargon::Voice;
use crate::model::Id;

pub struct Owing<'a> {
    game: &'a Game<'a>,
    context: &'a dyn Context,
    is_secret: bool,
    /// Worked out only for a line that leaves something out.
    commands: OnceCell<Vec<Invocation>>,
}

impl<'a> Owing<'a> {
    pub fn new(game: &'a Game<'a>, context: &'a dyn Context, is_secret: bool) -> Self {
        Self { game, context, is_secret, commands: OnceCell::new() }
    }

    /// Every command that is owed or open. A set with a mistake in its table owes nothing.
    pub fn commands(&self) -> &[Invocation] {
        self.commands.get_or_init(|| {
            let agendas = self
                .game
                .sets_in_play()
                .into_iter()
                .filter_map(|set| self.game.own_agenda(set).ok());
            agendas.flat_map(|agenda| agenda.into_commands()).collect()
        })
    }

    fn of(&self, verb: &Verb) -> impl Iterator<Item = &Args> {
        let is_it =
            |owed: &&Invocation| owed.verb == verb.signature.verb && owed.set == verb.set.name;
        self.commands().iter().filter(is_it).map(|owed| &owed.args).collect_vec().into_iter()
    }

    /// The things that owe a command, in the place of one of its parameters.
    pub fn things(&self, verb: &Verb, key: &str) -> Vec<Id> {
        self.of(verb)
            .flat_map(|args| args.all(key).filter_map(|arg| arg.id()).collect_vec())
            .unique()
            .collect()
    }

    /// The members of a class. `the mine` is the only one, or else the only one that owes this.
    pub fn members(&self, class: Class<'a>, verb: &Verb) -> Result<Named<'a>> {
        let Class { mut members, start, end, is_singular } = class;
        if is_singular && members.len() > 1 {
            let owing = self.of(verb).flat_map(Args::ids).collect_vec();
            let names = members.iter().map(|thing| thing.name.to_string()).collect_vec();
            let said = format!("the {}", members[0].kind);
            members.retain(|thing| owing.contains(&thing.id));
            if members.len() != 1 {
                return Err(matching::ambiguous(&said, &names).hint("name the one that you mean"));
            }
        }
        Ok(Named { things: members, start, end, is_inferred: true, is_a_class: !is_singular })
    }

    /// Refuses a reading that still lacks anything but a number, which can be asked for.
    pub fn fill(&self, mut bound: Bound, verb: &Verb) -> Result<Bound> {
        let params = &verb.signature.params;
        let lacking = |step: &Args| {
            params
                .iter()
                .find(|param| param.required && param.numbers().is_none() && !step.has(&param.key))
        };
        for step in &mut bound.steps {
            let given = step.clone();
            if verb.voice() == Voice::Retort {
                self.answer_back(step, verb)?;
            }
            // A book may owe a rule with its numbers.
            let lacks_a_number = verb.set.is_book && verb.signature.missing(step).is_some();
            if bound.is_as_owed || lacking(step).is_some() || lacks_a_number {
                self.fill_from_owed(step, verb)?;
            }
            while let Some(param) = lacking(step) {
                let only = self
                    .only_thing(param, step)
                    .filter(|_| verb.set.command(&verb.signature.verb).is_some());
                step.push(
                    param.key.clone(),
                    only.ok_or_else(|| error!("{} is missing", param.bare_usage()))?.into(),
                );
            }
            if *step != given {
                step.0.sort_by_key(|(key, _)| params.iter().position(|param| param.key == *key));
                bound.is_inferred = true;
            }
        }
        Ok(bound)
    }

    fn fill_from_owed(&self, step: &mut Args, verb: &Verb) -> Result<()> {
        let agrees = |owed: &&Args| {
            step.0.iter().all(|given| !owed.has(&given.0) || owed.0.contains(given))
                && !owed.0.is_empty()
        };
        match self.of(verb).filter(agrees).unique().collect_vec()[..] {
            [] => {}
            [only] => {
                let left_out =
                    only.0.iter().filter(|(key, _)| !step.has(key)).cloned().collect_vec();
                step.0.extend(left_out);
            }
            _ => {
                let verb = &verb.signature.verb;
                return Err(error!("more than one `{verb}` could be meant")
                    .hint("name who does it; `due` lists what is owed"));
            }
        }
        Ok(())
    }

    fn only_thing(&self, param: &Param, step: &Args) -> Option<Id> {
        let kinds =
            param.names().filter(|names| !names.or_new && names.stand_ins.is_empty())?.kinds.iter();
        let only = kinds.flat_map(|kind| self.game.of_kind(kind)).exactly_one().ok()?;
        Some(only.id).filter(|id| !step.ids().contains(id))
    }

    /// Gives a retort the target that last did the same to its actor, or checks the one it names.
    fn answer_back(&self, step: &mut Args, verb: &Verb) -> Result<()> {
        let params = &verb.signature.params;
        let actor = params.iter().find(|param| param.is_actor());
        let target = params.iter().find(|param| param.stance == Stance::Target);
        let Some((actor, target)) = actor.zip(target) else { return Ok(()) };
        let recent = self.context.recent(self.is_secret).filter(|earlier| earlier.stands);
        let alike = recent
            .map(|earlier| earlier.invocation)
            .filter(|earlier| earlier.verb == verb.signature.verb);
        let mut against_it = alike.flat_map(|earlier| earlier.args.steps()).filter(|earlier| {
            earlier.all(&target.key).any(|hit| step.all(&actor.key).contains(hit))
        });
        if let Some(named) = step.all(&target.key).next() {
            if against_it.any(|earlier| earlier.all(&actor.key).contains(named)) {
                return Ok(());
            }
            return Err(error!("that answers nothing that its target has just done")
                .hint(format!("say `{}` instead", verb.signature.verb)));
        }
        let enemy = against_it
            .next()
            .and_then(|earlier| earlier.all(&actor.key).exactly_one().ok().cloned());
        let enemy = enemy.ok_or_else(|| error!("back at whom?").hint("name the target"))?;
        step.push(target.key.clone(), enemy);
        Ok(())
    }
}
