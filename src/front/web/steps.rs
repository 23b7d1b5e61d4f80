//! The steps of an order, among the fields of its form. Each is a small form of its own, whose keys
//! begin with its number: `step2` is the verb of the second, and `step2.town` one of its values.

use itertools::Itertools;

use super::draft::{Draft, Filled, Offered, field_value, handle, offered_params, with_handle};
use crate::base::error::{Result, error};
use crate::engine::Game;
use crate::engine::command::Invocation;
use crate::engine::orders::{Step, Steps};
use crate::language;
use crate::model::Id;
use crate::model::geography::Place;

const STEM: &str = "step";
/// The key of a town that has just been tapped on the map.
const TAPPED: &str = "tapped";

/// A step as it has been filled in.
#[derive(Default)]
pub struct StepDraft {
    pub draft: Draft,
    /// Its date, as it was typed.
    pub on: String,
}

/// The keys of one step's fields.
pub struct Keys {
    pub verb: String,
    /// It stands before the key of each of the step's own parameters.
    pub prefix: String,
    pub date: String,
}

impl Keys {
    /// The first step's place is 0.
    pub fn of(place: usize) -> Self {
        let verb = format!("{STEM}{}", place + 1);
        Self { prefix: format!("{verb}."), date: format!("{verb}:on"), verb }
    }
}

impl Draft {
    /// Parts an order's own fields from those of its steps.
    pub(super) fn parted(&self) -> (Self, Vec<StepDraft>) {
        let is_a_verb =
            |key: &str| key.strip_prefix(STEM).is_some_and(|rest| rest.parse::<u8>().is_ok());
        let step = |(key, verb): &(String, String)| {
            let fields = self.fields.iter().filter_map(|(own, value)| {
                Some((own.strip_prefix(key)?.strip_prefix('.')?.to_owned(), value.clone()))
            });
            let draft = Self { fields: fields.collect(), ..Self::common(verb) };
            StepDraft { draft, on: self.values(&format!("{key}:on")).join(" ") }
        };
        let steps = self.fields.iter().filter(|(key, _)| is_a_verb(key)).map(step).collect();
        let mut own = self.clone();
        own.fields.retain(|(key, _)| !key.starts_with(STEM) && key != TAPPED);
        (own, steps)
    }

    pub(super) fn with_steps(mut self, steps: impl IntoIterator<Item = StepDraft>) -> Self {
        for (place, StepDraft { draft, on }) in steps.into_iter().enumerate() {
            let keys = Keys::of(place);
            self.fields.push((keys.verb, draft.verb));
            let own = draft.fields.into_iter();
            self.fields.extend(own.map(|(key, value)| (format!("{}{key}", keys.prefix), value)));
            self.fields.extend((!on.is_empty()).then_some((keys.date, on)));
        }
        self
    }

    /// Its steps, and then a march to each town that has been tapped.
    pub(super) fn steps_for(&self, force: Id, game: &Game) -> Result<Vec<StepDraft>> {
        let (_, mut steps) = self.parted();
        for tapped in self.values(TAPPED) {
            let town = with_handle(tapped, game)?;
            let march = game.march_to(force, town.id).filter(|_| town.is::<Place>());
            let march = march.and_then(|march| StepDraft::of(force, &march, game));
            steps.push(march.ok_or_else(|| error!("it cannot go there").hint("choose again"))?);
        }
        Ok(steps)
    }
}

impl StepDraft {
    /// `None` if it names something that the game's audience does not know.
    pub(super) fn of(force: Id, Step { command, on }: &Step, game: &Game) -> Option<Self> {
        let step = game.step_command(force, &command.verb)?;
        let mut draft = Draft::common(&command.verb);
        for (key, arg) in command.args.0.iter().filter(|(key, _)| *key != step.actor.key) {
            let is_by_handle = step.signature().param(key)?.names().is_some();
            draft = match arg.id() {
                Some(id) if is_by_handle => draft.with(key, handle(game.thing(id)?, game)),
                Some(id) => draft.with(key, &game.thing(id)?.name),
                None => draft.with(key, field_value(arg, game)?),
            };
        }
        Some(Self { draft, on: on.map(|date| date.spoken()).unwrap_or_default() })
    }

    fn fill(&self, order: &Offered, force: Id, game: &Game) -> Result<Filled> {
        let step = game.step_command(force, &self.draft.verb);
        let step = step.ok_or_else(|| error!("it cannot be ordered to").hint("choose again"))?;
        let mut params = offered_params(step.signature().params.clone(), game);
        params.retain(|param| param.key != step.actor.key);
        let signature = step.command.signature.clone();
        Ok(self.draft.filled(Offered { set: order.set.clone(), signature }, params, game))
    }
}

impl Filled {
    /// Gives an order its steps, once its force has been chosen.
    pub(super) fn take_steps(&mut self, draft: &Draft, game: &Game) -> Result<()> {
        let Some(force) = self.invocation.args.ids().next() else { return Ok(()) };
        let mut steps = Vec::<Step>::new();
        for step in draft.steps_for(force, game)? {
            let filled = step.fill(&self.command, force, game)?;
            let after = steps.iter().rev().find_map(|step| step.on).or(game.date());
            let on = (!step.on.is_empty()).then(|| language::date_after(step.on.trim(), after));
            let on = on.transpose();
            self.fault = self.fault.take().or(filled.fault.clone()).or(on.clone().err());
            let Invocation { verb, args, .. } = filled.invocation.clone();
            let command = Invocation { verb, args, ..Invocation::default() };
            steps.push(Step { command, on: on.unwrap_or_default() });
            self.steps.push((step, filled));
        }
        self.invocation.args = Steps(steps).for_force(force);
        Ok(())
    }
}
