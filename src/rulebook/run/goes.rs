//! Phases in which each thing has a go.

use rustc_hash::FxHashSet;

use super::{Host, Machine, Spot};
use crate::base::error::Result;
use crate::rulebook::program::{Expr, Value};

impl<'a, H: Host> Machine<'a, H> {
    /// The list of the phase that it is now, if that is such a phase.
    pub(super) fn actors(&mut self) -> Result<Option<&'a Expr>> {
        let phase = self.program.phases.get(self.stored(Spot::Phase)?.index());
        Ok(phase.and_then(|phase| phase.actors.as_ref()))
    }

    /// Those that have had their go, and last the one that has it now. Play may begin in such a
    /// phase, before anything has been added.
    pub(super) fn acted(&mut self) -> Result<Vec<Value>> {
        let acted = self.stored(Spot::Acted)?;
        Ok(match (self.actors()?, acted.items()) {
            (None, _) => Vec::new(),
            (Some(_), []) => Vec::from_iter(self.next_to_act(&[])?),
            (Some(_), acted) => acted.to_vec(),
        })
    }

    /// Everyone can see whose go it is, so a hidden thing has none.
    fn next_to_act(&mut self, acted: &[Value]) -> Result<Option<Value>> {
        let Some(actors) = self.actors()? else { return Ok(None) };
        // The list may read `acting`, which is none until that has been settled.
        if std::mem::replace(&mut self.is_finding_actor, true) {
            return Ok(None);
        }
        let list = self.openly(|machine| machine.value(actors));
        self.is_finding_actor = false;
        let (list, acted) = (list?, FxHashSet::from_iter(acted.iter().filter_map(Value::thing)));
        let mut waiting =
            list.items().iter().filter_map(Value::thing).filter(|it| !acted.contains(it));
        Ok(waiting.find(|&thing| self.host.campaign().is_public(thing)).map(Value::Thing))
    }

    pub(super) fn side_that_acts(&mut self) -> Result<Value> {
        let side = self.program.acting_kind.and_then(|kind| self.program.field_of(kind, "side"));
        let acting = self.acted()?.last().and_then(Value::thing);
        acting.zip(side).map_or(Ok(Value::None), |(thing, side)| self.field(thing, side))
    }

    /// Says whether anything is left to have a go.
    pub(super) fn pass_the_go(&mut self, may_stay: bool) -> Result<bool> {
        let mut acted = self.acted()?;
        if !may_stay {
            let Some(next) = self.next_to_act(&acted)? else { return Ok(false) };
            acted.push(next);
        }
        let has_any = !acted.is_empty();
        if has_any {
            self.store(Spot::Acted, acted.into_iter().collect())?;
        }
        Ok(has_any)
    }

    /// The thing that had the go does not lose it, but has it later.
    pub(super) fn give_go(&mut self, formula: &Expr) -> Result<()> {
        let thing = self.thing(formula)?;
        if self.actors()?.is_none() || !self.host.campaign().is_public(thing) {
            let what = format!("{} cannot be given a go now", self.written(formula.place));
            return Err(self.fault(
                formula.place,
                what,
                "that is for a thing in sight, in a `for each` phase",
            ));
        }
        let (mut acted, thing) = (self.acted()?, Value::Thing(thing));
        acted.pop();
        acted.retain(|earlier| *earlier != thing);
        self.store(Spot::Acted, acted.into_iter().chain([thing]).collect())
    }
}
