//! Blows that are struck at the same time, though they are typed one after another.

use itertools::Itertools;

use super::{Host, Machine, Spot};
use crate::base::error::Result;
use crate::rulebook::program::{KindId, Thing, Value};

impl<H: Host> Machine<'_, H> {
    /// Notes how things stand as a phase begins, hidden or not.
    pub(super) fn note_start_of(&mut self, phase: usize) -> Result<()> {
        let program = self.program;
        let is_an_ending = program.phases.get(phase).is_some_and(|it| it.is_an_ending);
        for snapshot in
            program.snapshots.iter().filter(|it| it.phase.map_or(!is_an_ending, |own| own == phase))
        {
            for thing in self.each_of(program[snapshot.field].kind)? {
                let value = self.openly(|machine| machine.field(thing, snapshot.of))?;
                self.openly(|machine| machine.store(Spot::Field(thing, snapshot.field), value))?;
            }
        }
        if !program.spares {
            return Ok(());
        }
        let mut fallen = Vec::new();
        let kinds =
            (0..program.kinds.len()).map(KindId).filter(|&kind| program[kind].out.is_some());
        for kind in kinds.filter(|_| program.phases[phase].is_simultaneous) {
            for thing in self.each_of(kind)? {
                fallen.extend(self.is_out(thing, kind)?.then_some(thing));
            }
        }
        self.store(Spot::Fallen, fallen.into_iter().sorted().map(Value::Thing).collect())
    }

    fn each_of(&mut self, kind: KindId) -> Result<Vec<Thing>> {
        Ok(self.all_and_hidden(kind)?.items().iter().filter_map(Value::thing).collect())
    }

    /// Whether it is a simultaneous phase, and a thing was in play when that began.
    pub fn is_spared(&mut self, thing: Thing) -> Result<bool> {
        if !self.program.spares {
            return Ok(false);
        }
        let phase = self.program.phases.get(self.stored(Spot::Phase)?.index());
        Ok(phase.is_some_and(|phase| phase.is_simultaneous)
            && self
                .stored(Spot::Fallen)?
                .items()
                .binary_search_by_key(&Some(thing), Value::thing)
                .is_err())
    }

    /// Whether it is out, and can do no more.
    pub fn has_left_play(&mut self, thing: Thing, kind: KindId) -> Result<bool> {
        Ok(self.is_out(thing, kind)? && (self.is_removed(thing) || !self.is_spared(thing)?))
    }
}
