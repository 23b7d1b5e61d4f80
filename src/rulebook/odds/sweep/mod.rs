//! Carrying every position through a rule at once.
//!
//! A position is a row of numbers, and a step is a look-up in its [`Memo`]. The machine runs only
//! when a step meets values that it has not met before.

mod calls;
mod layout;
mod loops;
mod memo;
mod outcomes;
mod pairs;
mod rows;
mod turns;

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::layout::{Layout, column_of};
use self::memo::Memo;
use self::rows::{Cell, Rows, Wave, trimmed};
use super::branches::Branches;
use super::flow::Slots;
use super::plan::Plan;
use super::script::{Script, Scripts, Step};
use super::{Question, Tally};
use crate::base::error::{Error, Result};
use crate::engine::odds::{UNFELT, effort};
use crate::rulebook::program::{Action, Address, RoutineId};
use crate::rulebook::run::Machine;

/// Cells held at once, which keeps memory within about 100 MB.
const ROOM: usize = 16_000_000;

pub struct Sweep<'a> {
    question: &'a Question<'a>,
    scripts: &'a Scripts<'a>,
    pub machine: Machine<'a, Branches<'a>>,
    tally: Tally,
    layout: Layout,
    /// For each rule, by the slots that its caller reads.
    routes: FxHashMap<(RoutineId, Slots), Route<'a>>,
    memos: Vec<Memo>,
    /// The positions of rules that are waiting for one that they have called.
    callers: Rows,
    /// By the memo of its first step.
    loops: FxHashMap<usize, loops::Loop>,
    tops: pairs::Tops,
    /// The position that is being made.
    row: Vec<Cell>,
    /// Empty waves, which keep their room.
    spare: Vec<Wave>,
    spare_courses: Vec<Vec<Wave>>,
    /// Cells held in waves that are waiting, and in what is remembered.
    held: usize,
    /// Effort that has not yet been paid for.
    unpaid: u64,
}

/// A script, with all that is known and remembered of it.
#[derive(Clone)]
struct Route<'a> {
    script: &'a Script<'a>,
    plan: Rc<Plan>,
    /// Each address has two memos from this one on: its step's, and its stretch's.
    first_memo: usize,
}

/// One run through some of a script's steps.
struct Course<'a> {
    route: Route<'a>,
    /// The positions that are waiting at each address.
    waves: Vec<Wave>,
    extent: Extent,
    /// It may be run again and again, so its stretches are worth remembering.
    is_repeated: bool,
}

/// Only a whole course has the true chances of its positions, and counts their gifts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Whole,
    /// One pass of the loop that has this top.
    Pass(Address),
    Stretch,
}

impl Route<'_> {
    fn step_memo(&self, at: Address) -> usize {
        self.first_memo + 2 * at
    }

    fn stretch_memo(&self, at: Address) -> usize {
        self.step_memo(at) + 1
    }
}

impl<'a> Sweep<'a> {
    pub fn new(question: &'a Question, scripts: &'a Scripts, host: Branches<'a>) -> Self {
        let slots = scripts.0.values().map(|script| script.slots).max().unwrap_or(0);
        Self {
            question,
            scripts,
            machine: Machine::new(question.program, host),
            tally: Tally::new(question),
            layout: Layout::new(slots),
            routes: FxHashMap::default(),
            memos: Vec::new(),
            callers: Rows::default(),
            loops: FxHashMap::default(),
            tops: pairs::Tops::default(),
            row: Vec::new(),
            spare: Vec::new(),
            spare_courses: Vec::new(),
            held: 0,
            unpaid: 0,
        }
    }

    /// The odds of the rule, run once.
    pub fn odds(mut self) -> Result<Tally> {
        let start = self.start(&[]);
        for (position, chance) in self.rule(&start)?.iter() {
            self.layout.read_changes(position, &mut self.machine.position.changes);
            self.tally.count_changes(self.question, &mut self.machine, chance)?;
            self.machine.work += position.len() as u64;
            self.pay()?;
        }
        self.tally.owes |= self.machine.host.owes;
        self.tally.finished(&mut self.machine, 1.0)
    }

    /// The rule's first position, with the campaign as another has left it.
    fn start(&mut self, last: &[Cell]) -> Vec<Cell> {
        let mut row = vec![0; self.layout.first_spot];
        for (slot, input) in self.question.inputs.iter().enumerate() {
            row[column_of(slot)] = self.layout.slot_cell(input);
        }
        row.extend(last.iter().skip(self.layout.first_spot));
        trimmed(&row).to_vec()
    }

    /// Gives the positions that the rule can end in.
    fn rule(&mut self, start: &[Cell]) -> Result<Wave> {
        let (rule, seeks_goal) = (self.question.rule, self.machine.seeks_goal);
        let script = &self.scripts.0[&rule];
        let mut wanted = Slots::with_capacity(script.slots);
        wanted.extend(script.routine.goal.filter(|_| seeks_goal));
        let route = self.route(rule, wanted);
        let mut course = self.course(route, Extent::Whole, seeks_goal);
        self.begin_row(start);
        self.arrive(&mut course, 0, 1.0);
        self.run_to_end(course)
    }

    fn route(&mut self, id: RoutineId, wanted: Slots) -> Route<'a> {
        let script = &self.scripts.0[&id];
        let route = self.routes.entry((id, wanted)).or_insert_with_key(|(_, wanted)| {
            self.machine.work += (script.steps.len() * (script.slots + 50)) as u64;
            let (plan, first_memo) = (Plan::new(script, wanted), self.memos.len());
            for point in &plan.0 {
                let of_stretch = point.stretch.as_ref().map_or(&[][..], |it| &it.slots);
                self.memos.extend([Memo::new(&point.slots), Memo::new(of_stretch)]);
            }
            Route { script, plan: plan.into(), first_memo }
        });
        route.clone()
    }

    fn course(&mut self, route: Route<'a>, extent: Extent, is_repeated: bool) -> Course<'a> {
        let mut waves = self.spare_courses.pop().unwrap_or_default();
        waves.resize_with(waves.len().max(route.plan.0.len()), Wave::default);
        self.unpaid += effort::RUN + effort::CELL * 4 * waves.len() as u64;
        Course { route, waves, extent, is_repeated }
    }

    fn run_to_end(&mut self, mut course: Course<'a>) -> Result<Wave> {
        let end = course.route.script.steps.len();
        self.run(&mut course, 0..end)?;
        let ends = self.take(&mut course, end);
        self.spare_courses.push(course.waves);
        Ok(ends)
    }

    /// Runs some steps from one position, and visits each that they lead to, with its address.
    fn run_from(
        &mut self,
        position: &[Cell],
        mut course: Course<'a>,
        steps: Range<Address>,
        mut visit: impl FnMut(&mut Self, Address, &[Cell], f64),
    ) -> Result<()> {
        self.begin_row(position);
        self.arrive(&mut course, steps.start, 1.0);
        self.run(&mut course, steps)?;
        for at in 0..course.route.plan.0.len() {
            if !course.waves[at].is_empty() {
                let wave = self.take(&mut course, at);
                wave.iter().for_each(|(position, chance)| visit(self, at, position, chance));
                self.unpaid += wave.len() as u64 * effort::ROW;
                self.put_by(wave);
            }
        }
        self.spare_courses.push(course.waves);
        self.pay()
    }

    /// Always takes the earliest step that has positions waiting, so that all the ways to a step
    /// have arrived, and merged, before it is taken.
    fn run(&mut self, course: &mut Course<'a>, steps: Range<Address>) -> Result<()> {
        let mut at = steps.start;
        while at < steps.end {
            if !course.waves[at].is_empty() {
                let wave = self.take(course, at);
                self.step(course, at, &wave)?;
                self.put_by(wave);
            }
            at = match course.route.script.steps[at] {
                Step::Again(top) if !course.waves[top].is_empty() => top,
                _ => at + 1,
            };
            self.unpaid += effort::CELL * 2;
        }
        Ok(())
    }

    fn take(&mut self, course: &mut Course, at: Address) -> Wave {
        let wave = std::mem::replace(&mut course.waves[at], self.spare.pop().unwrap_or_default());
        self.held -= wave.size();
        self.unpaid += effort::ROW;
        wave
    }

    fn put_by(&mut self, mut wave: Wave) {
        wave.clear();
        self.spare.push(wave);
    }

    fn step(&mut self, course: &mut Course<'a>, at: Address, wave: &Wave) -> Result<()> {
        let route = course.route.clone();
        let point = &route.plan.0[at];
        let is_under_way = [Extent::Pass(at), Extent::Stretch].contains(&course.extent);
        match &route.script.steps[at] {
            _ if point.until.is_some() && !is_under_way => self.repeat_until(course, at, wave),
            Step::Enter(entry) => self.enter(course, at, entry, wave),
            step if let Some(Action::CountDown(left, _)) = step.action() => {
                self.count_down(course, at, *left, wave)
            }
            _ if point.stretch.is_some() && self.repays(course, at, wave) => {
                self.recall(course, route.stretch_memo(at), at, wave, Self::work_out_stretch)
            }
            _ => self.recall(course, route.step_memo(at), at, wave, Self::work_out_step),
        }
    }

    /// Positions that enter a stretch differently cannot merge within it, so it is taken as a whole
    /// only if few of them are new to it.
    fn repays(&mut self, course: &Course, at: Address, wave: &Wave) -> bool {
        let is_repeated = course.is_repeated || course.route.plan.0[at].is_in_loop;
        let most_new = (wave.len() / 4).max(if is_repeated { 4 } else { 0 });
        let memo = &mut self.memos[course.route.stretch_memo(at)];
        self.machine.work += memo.catch_up(&self.layout) as u64;
        course.extent != Extent::Stretch
            && (wave.len() <= most_new || !memo.has_more_new_than(most_new, wave))
    }

    /// Takes each position on in every way that a memo has for it. `work_out` adds what it lacks.
    fn recall(
        &mut self,
        course: &mut Course<'a>,
        memo: usize,
        at: Address,
        wave: &Wave,
        work_out: fn(&mut Self, &Route<'a>, Address, &[Cell]) -> Result<()>,
    ) -> Result<()> {
        self.machine.work += self.memos[memo].catch_up(&self.layout) as u64;
        let least = if course.route.plan.0[at].branches { UNFELT } else { 0.0 };
        for (position, reached) in wave.iter().filter(|(_, reached)| *reached >= least) {
            let outcomes = match self.memos[memo].find(position) {
                Some(outcomes) => outcomes,
                None => {
                    work_out(self, &course.route, at, position)?;
                    self.machine.work += self.memos[memo].catch_up(&self.layout) as u64;
                    let (outcomes, size) = self.memos[memo].keep(position);
                    self.held += size;
                    outcomes
                }
            };
            for number in outcomes {
                self.begin_row(position);
                let (outcome, chance) = self.memos[memo].outcome(number);
                for change in outcome[1..].chunks_exact(2) {
                    self.row[change[0] as usize] = change[1];
                }
                self.arrive(course, outcome[0] as Address, reached * chance);
            }
            self.unpaid += effort::ROW + effort::CELL * self.memos[memo].columns.len() as u64;
            self.pay()?;
        }
        Ok(())
    }

    #[inline]
    fn begin_row(&mut self, position: &[Cell]) {
        self.row.clear();
        self.row.extend_from_slice(position);
        self.row.resize(self.layout.columns(), 0);
    }

    /// Adds the position that has been made to those waiting at an address. It first forgets what
    /// will not be read again, and its gifts are counted.
    #[inline]
    fn arrive(&mut self, course: &mut Course, at: Address, chance: f64) {
        let Route { script, plan, .. } = &course.route;
        let at = plan.0[at].leads_to;
        let (point, slots) = (&plan.0[at], &mut self.row[column_of(0)..]);
        if course.extent == Extent::Whole {
            for &gift in &point.settled {
                let cell = std::mem::take(&mut slots[script.routine.gives[gift].slot]);
                if cell != 0 {
                    self.tally.count_gift(gift, self.layout.value(cell), chance);
                }
            }
        }
        slots.iter_mut().zip(&point.mask).for_each(|(cell, mask)| *cell &= mask);
        let wave = &mut course.waves[at];
        let before = wave.size();
        wave.add(trimmed(&self.row), chance);
        self.held += wave.size() - before;
        self.unpaid += effort::ROW + effort::CELL * (self.row.len() + wave.size() - before) as u64;
    }

    /// Pays for all that has been done, by the machine and the tally too.
    #[inline]
    fn pay(&mut self) -> Result<()> {
        let parts = std::mem::take(&mut self.machine.work) * effort::PART;
        let effort = std::mem::take(&mut self.unpaid) + parts + self.tally.take_effort();
        self.machine.host.walk.budget.spend(effort)?;
        if self.held + self.layout.size > ROOM { Err(Error::too_much_work()) } else { Ok(()) }
    }
}
