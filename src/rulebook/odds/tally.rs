//! The answer, as it is gathered.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Question;
use crate::base::error::Result;
use crate::engine::odds::{Method, effort};
use crate::rulebook::program::{FieldId, Thing, Value};
use crate::rulebook::run::{Host, Machine, Spot};

pub type Chances = IndexMap<Value, f64, FxBuildHasher>;

pub struct Tally {
    /// Of each of the rule's gifts.
    pub gifts: Vec<Chances>,
    /// Of each field that the rule can change.
    pub fields: IndexMap<(Thing, FieldId), Chances, FxBuildHasher>,
    /// That each thing named ends up out.
    pub outs: Vec<f64>,
    /// It may leave a rule owed, which the odds do not settle.
    pub owes: bool,
    pub method: Method,
    effort: u64,
}

impl Tally {
    pub(super) fn new(question: &Question) -> Self {
        Self {
            gifts: vec![Chances::default(); question.program[question.rule].gives.len()],
            fields: IndexMap::default(),
            outs: vec![0.0; question.named.len()],
            owes: false,
            method: Method::Exact,
            effort: 0,
        }
    }

    /// That of the counting since this was last asked.
    pub(super) fn take_effort(&mut self) -> u64 {
        std::mem::take(&mut self.effort)
    }

    pub(super) fn count_gift(&mut self, gift: usize, value: Value, chance: f64) {
        if !matches!(value, Value::Unset) {
            self.effort += count(&mut self.gifts[gift], value, chance);
        }
    }

    /// Counts the position that the machine has ended in.
    pub(super) fn count_changes<H: Host>(
        &mut self,
        question: &Question,
        machine: &mut Machine<H>,
        chance: f64,
    ) -> Result<()> {
        for (spot, value) in &machine.position.changes {
            if let Spot::Field(thing, field) = *spot
                && !machine.is_new(thing)
            {
                let chances = self.fields.entry((thing, field)).or_default();
                self.effort += count(chances, value.clone(), chance);
            }
        }
        machine.most_work = machine.work + crate::rulebook::limits::WORK;
        for (&(thing, kind), out) in question.named.iter().zip(&mut self.outs) {
            *out += if machine.is_out(thing, kind)? { chance } else { 0.0 };
            self.owes = self.owes || machine.has_unnoticed_debt(thing, kind)?;
        }
        self.effort += std::mem::take(&mut machine.work) * effort::PART;
        Ok(())
    }

    /// Adds the chance that each field stays as it was, and makes counts into chances.
    pub(super) fn finished<H: Host>(
        mut self,
        machine: &mut Machine<H>,
        whole: f64,
    ) -> Result<Self> {
        for (&(thing, field), chances) in &mut self.fields {
            let before = machine.as_before(|machine| machine.field(thing, field))?;
            let unchanged = whole - chances.values().sum::<f64>();
            if unchanged > whole * 1e-11 {
                *chances.entry(before.clone()).or_default() += unchanged;
            }
            if chances.len() == 1 && chances.contains_key(&before) {
                chances.clear();
            }
        }
        self.fields.retain(|_, chances| !chances.is_empty());
        self.fields.sort_unstable_keys();
        let chances = self.gifts.iter_mut().chain(self.fields.values_mut());
        let chances = chances.flat_map(|chances| chances.values_mut()).chain(&mut self.outs);
        chances.for_each(|chance| *chance /= whole);
        Ok(self)
    }
}

/// Adds to the chance of a value, and gives the effort of that. A list is reported row by row.
fn count(chances: &mut Chances, value: Value, chance: f64) -> u64 {
    let (rows, known) = (value.items().len() as u64, chances.len());
    *chances.entry(value).or_default() += chance;
    let reporting = if chances.len() > known { effort::VALUE + rows * effort::FIELD } else { 0 };
    effort::FIELD + rows * effort::PART + reporting
}
