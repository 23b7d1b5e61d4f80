//! Going into a rule that throws dice, and coming back. All the positions go in together, so that
//! they can merge there.

use super::layout::{CALLER, column_of};
use super::rows::{Cell, Wave, cell};
use super::{Course, Extent, Sweep};
use crate::base::error::Result;
use crate::engine::odds::effort;
use crate::rulebook::odds::flow::Slots;
use crate::rulebook::odds::script::Entry;
use crate::rulebook::program::Address;

impl<'a> Sweep<'a> {
    pub(super) fn enter(
        &mut self,
        course: &mut Course<'a>,
        at: Address,
        entry: &Entry,
        wave: &Wave,
    ) -> Result<()> {
        let (plan, first_spot) = (course.route.plan.clone(), self.layout.first_spot);
        let after = &plan.0[at + 1];
        let results = || entry.results.iter().filter(|(_, ours)| after.live[*ours]);
        let mut wanted = Slots::with_capacity(self.scripts.0[&entry.routine].slots);
        wanted.extend(results().map(|(theirs, _)| *theirs));
        let route = self.route(entry.routine, wanted);
        let is_repeated = course.is_repeated || plan.0[at].is_in_loop;
        let mut inner = self.course(route, Extent::Whole, is_repeated);
        for (position, chance) in wave.iter() {
            self.begin_row(position);
            let caller = self.put_caller_by(&after.mask);
            self.row[CALLER] = caller;
            for (theirs, &ours) in entry.inputs.iter().enumerate() {
                self.row[column_of(theirs)] = cell(position, column_of(ours));
            }
            self.arrive(&mut inner, 0, chance);
            self.pay()?;
        }

        self.machine.enter(0);
        let ends = self.run_to_end(inner)?;
        self.machine.leave(0);

        for (position, chance) in ends.iter() {
            self.begin_row(position);
            let caller = self.callers.get(cell(position, CALLER) as usize);
            self.row[..first_spot].copy_from_slice(caller);
            for &(theirs, ours) in results() {
                self.row[column_of(ours)] = cell(position, column_of(theirs));
            }
            self.arrive(course, at + 1, chance);
            self.pay()?;
        }
        self.put_by(ends);
        Ok(())
    }

    /// Takes the slots out of the position that is being made, and gives the number of those that
    /// will be wanted back.
    fn put_caller_by(&mut self, mask: &[Cell]) -> Cell {
        let own = &mut self.row[..self.layout.first_spot];
        own[column_of(0)..].iter_mut().zip(mask).for_each(|(cell, mask)| *cell &= mask);
        let before = self.callers.size();
        let number = self.callers.number(own);
        own.fill(0);
        self.held += self.callers.size() - before;
        self.unpaid += effort::ROW + effort::CELL * own.len() as u64;
        number as Cell
    }
}
