//! Remembering how a stretch of steps comes out, for the next time that a loop reaches it.

use std::rc::Rc;

use super::{Course, Sweep};
use crate::base::error::Result;
use crate::rulebook::odds::plan::{Plan, Stretch};
use crate::rulebook::odds::wave::Wave;
use crate::rulebook::program::{Address, Value};
use crate::rulebook::run::Position;

/// The plan, where the stretch starts, and the names that go into it.
pub type Entry = (*const Plan, Address, Vec<Value>);
/// Where a stretch of steps can end, with its names as they are then, and the chance of that.
pub type Outcomes = Rc<[(Address, Vec<Value>, f64)]>;

impl<'a> Sweep<'a> {
    fn entry(&self, course: &Course, at: Address, stretch: &Stretch, position: &Position) -> Entry {
        let names =
            stretch.slots.iter().map(|slot| position.slots[self.machine.frame + slot].clone());
        (Rc::as_ptr(&course.plan), at, names.collect())
    }

    /// Positions that enter a stretch differently cannot merge within it, so it is taken as a whole
    /// only if few of them are new to it.
    pub(super) fn repays(
        &self,
        course: &Course,
        at: Address,
        stretch: &Stretch,
        wave: &Wave,
    ) -> bool {
        let keys = wave.positions().map(|position| self.entry(course, at, stretch, position));
        let new: rustc_hash::FxHashSet<_> =
            keys.filter(|key| !self.known.contains_key(key)).collect();
        new.len() <= 4.max(wave.positions().len() / 4)
    }

    pub(super) fn stretch(
        &mut self,
        course: &mut Course<'a>,
        at: Address,
        stretch: &Stretch,
        wave: Wave,
    ) -> Result<()> {
        for (position, chance) in wave {
            let key = self.entry(course, at, stretch, &position);
            let outcomes = match self.known.get(&key) {
                Some(outcomes) => outcomes.clone(),
                None => {
                    let outcomes = self.outcomes(course, at, stretch, &key.2)?;
                    self.held += (1 + outcomes.len()) * stretch.slots.len();
                    self.known.entry(key).or_insert(outcomes).clone()
                }
            };
            for (next, names, share) in outcomes.iter() {
                self.machine.position.clone_from(&position);
                for (slot, value) in stretch.slots.iter().zip(names) {
                    self.machine.position.slots[self.machine.frame + slot] = value.clone();
                }
                self.arrive(course, *next, chance * share, true)?;
            }
        }
        Ok(())
    }

    fn outcomes(
        &mut self,
        outer: &Course<'a>,
        at: Address,
        stretch: &Stretch,
        names: &[Value],
    ) -> Result<Outcomes> {
        let frame = self.machine.frame;
        let whole = Course::new(outer.routine, outer.plan.clone(), false);
        let mut course = Course { is_stretch: true, end: stretch.end, ..whole };
        let mut slots = vec![Value::Unset; frame + outer.routine.slots];
        stretch
            .slots
            .iter()
            .zip(names)
            .for_each(|(slot, value)| slots[frame + slot] = value.clone());
        self.machine.position = Position { slots, changes: Vec::new() };
        self.arrive(&mut course, at, 1.0, false)?;
        self.run(&mut course, at)?;
        let mut outcomes = Vec::new();
        for next in stretch.end..course.waves.len() {
            for (position, share) in self.take(&mut course, next) {
                let names = stretch.slots.iter().map(|slot| position.slots[frame + slot].clone());
                outcomes.push((next, names.collect(), share));
            }
        }
        Ok(outcomes.into())
    }
}
