//! Working out how a step or a stretch can come out, from values that are new to it.

use std::rc::Rc;

use super::layout::column_of;
use super::rows::{Cell, cell};
use super::{Extent, Route, Sweep};
use crate::base::error::Result;
use crate::engine::odds::effort;
use crate::rulebook::limits::WORK;
use crate::rulebook::odds::script::{Blur, Step};
use crate::rulebook::program::{Address, Slot, Value};
use crate::rulebook::run::{Flow, Host, Touch};

impl<'a> Sweep<'a> {
    pub(super) fn work_out_stretch(
        &mut self,
        route: &Route<'a>,
        at: Address,
        from: &[Cell],
    ) -> Result<()> {
        let end = route.plan.0[at].stretch.as_ref().map_or(at, |stretch| stretch.end);
        let course = self.course(route.clone(), Extent::Stretch, false);
        let mut outcome = Vec::new();
        self.run_from(from, course, at..end, |sweep, next, position, chance| {
            let memo = &mut sweep.memos[route.stretch_memo(at)];
            memo.catch_up(&sweep.layout);
            outcome.clear();
            outcome.push(next as Cell);
            for &column in memo.columns.iter().filter(|it| cell(position, **it) != cell(from, **it))
            {
                outcome.extend([column as Cell, cell(position, column)]);
            }
            memo.add(&outcome, chance);
        })
    }

    /// Runs the machine once for every way that the step's throws can score.
    pub(super) fn work_out_step(
        &mut self,
        route: &Route<'a>,
        at: Address,
        from: &[Cell],
    ) -> Result<()> {
        let mut outcomes = self.spare.pop().unwrap_or_default();
        loop {
            self.load(route, at, from);
            if let Step::Pairs(pairing) = &route.script.steps[at] {
                self.add_pairs(pairing, at, &mut outcomes)?;
            } else {
                let next = self.carry_out(route, at)?;
                if let Some(slot) = route.plan.0[at].scored
                    && self.add_scores(route, at, slot)
                {
                    break;
                }
                self.write_outcome(route, at, next, from);
                outcomes.add(&self.row, self.machine.host.walk.path.chance());
            }
            self.note_touched(route, at);
            self.pay()?;
            if !self.machine.host.walk.path.advance() {
                break;
            }
        }
        self.note_touched(route, at);
        let memo = &mut self.memos[route.step_memo(at)];
        outcomes.iter().for_each(|(outcome, chance)| memo.add(outcome, chance));
        self.put_by(outcomes);
        Ok(())
    }

    /// Gives the machine as much of a position as one step can see.
    fn load(&mut self, route: &Route, at: Address, from: &[Cell]) {
        let (position, slots) = (&mut self.machine.position, &route.plan.0[at].slots);
        position.slots.resize(route.script.slots, Value::Unset);
        for &slot in slots {
            position.slots[slot] = self.layout.slot(from, slot);
        }
        self.layout.read_changes(from, &mut position.changes);
        self.machine.host.touched.clear();
        self.machine.work +=
            (2 * slots.len() + self.layout.columns() - self.layout.first_spot) as u64;
        self.machine.most_work = self.machine.work + WORK;
        self.unpaid += effort::RUN;
    }

    /// Says which step follows it.
    fn carry_out(&mut self, route: &Route<'a>, at: Address) -> Result<Address> {
        let script = route.script;
        match &script.steps[at] {
            Step::Do(instruction) => match self.machine.step(script.routine, instruction)? {
                Flow::On => {}
                Flow::To(address) => return Ok(address),
                Flow::Into(call) => self.machine.follow(call, script.slots)?,
            },
            Step::Jump(to) => return Ok(*to),
            Step::Blur(blur) => self.blur(blur)?,
            _ => {}
        }
        Ok(at + 1)
    }

    fn blur(&mut self, Blur { dice, end, rank }: &Blur) -> Result<()> {
        let machine = &mut self.machine;
        let before = machine.value(rank)?.index().saturating_sub(1);
        if let Value::Faces(faces) = &mut machine.position.slots[*dice] {
            machine.work += (faces.sorting() * before.min(faces.sorting())) as u64;
            let split = &mut |dice, chance| machine.host.successes(dice, chance);
            Rc::make_mut(faces).blur_end(*end, before, split)?;
        }
        Ok(())
    }

    /// A step that only names the score of a throw need not be run for each score, since the first
    /// run has found them all. Says whether it was such a run.
    fn add_scores(&mut self, route: &Route, at: Address, slot: Slot) -> bool {
        let Some(first) = self.machine.position.slots[slot].number().whole() else { return false };
        let Some(scores) = self.machine.host.walk.path.take_only_throw() else { return false };
        // Of dice that were counted before, some may be known to count again.
        let certain = first - scores.0[0].0;
        let memo = &mut self.memos[route.step_memo(at)];
        for &(score, chance) in &scores.0 {
            let score = self.layout.cell(&(certain + score).into());
            memo.add(&[at as Cell + 1, column_of(slot) as Cell, score], chance);
        }
        self.unpaid += scores.0.len() as u64 * effort::SCORE;
        true
    }

    /// Makes the row of what the machine has just changed.
    fn write_outcome(&mut self, route: &Route, at: Address, next: Address, from: &[Cell]) {
        let Self { row, layout, machine, .. } = self;
        row.clear();
        row.push(next as Cell);
        let mut write = |column: usize, now: Cell| {
            if now != cell(from, column) {
                row.extend([column as Cell, now]);
            }
        };
        for &slot in route.plan.0[at].slots.iter().filter(|it| route.plan.0[next].live[**it]) {
            let value = &machine.position.slots[slot];
            machine.work += value.items().len() as u64;
            write(column_of(slot), layout.slot_cell(value));
        }
        machine.host.touched.sort_unstable();
        machine.host.touched.dedup();
        for &touch in &machine.host.touched {
            let Touch::Spot(spot) = touch else { continue };
            match (machine.position.changed(spot), layout.column(spot)) {
                (Some(value), _) => write(layout.add_column(spot), layout.cell(value)),
                (None, Some(column)) => write(column, 0),
                (None, None) => {}
            }
        }
    }

    fn note_touched(&mut self, route: &Route, at: Address) {
        let touched = &self.machine.host.touched;
        self.machine.work += 2 * touched.len() as u64;
        self.memos[route.step_memo(at)].note(touched);
        if let Some(start) = route.plan.0[at].part_of {
            self.memos[route.stretch_memo(start)].note(touched);
        }
    }
}
