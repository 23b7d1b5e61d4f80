//! Carrying every position through a rule at once.

mod scores;
mod stretches;

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::branches::Branches;
use super::plan::{Aims, Plan, Slots, changing, fixed_tests};
use super::wave::Wave;
use super::{Odds, Question};
use crate::base::error::{Error, Result};
use crate::dice::Budget;
use crate::engine::odds::{self, effort};
use crate::rulebook::limits::WORK;
use crate::rulebook::program::{Action, Address, Call, Routine, RoutineId, Value};
use crate::rulebook::run::{Campaign, Flow, Machine, Position};

/// Where a loop is dropped: later than `odds until` stops, since a rule may have many loops.
const TAIL: f64 = odds::TAIL / 10.0;
/// Values held at once, which keeps memory within about 100 MB.
const ROOM: usize = 2_500_000;

pub struct Sweep<'a> {
    question: &'a Question<'a>,
    pub machine: Machine<'a, Branches<'a>>,
    pub odds: Odds,
    changing: FixedBitSet,
    /// The tests of the rule that come out the same in every position.
    decided: FxHashMap<Address, bool>,
    plans: FxHashMap<(RoutineId, Slots), Rc<Plan>>,
    known: FxHashMap<stretches::Entry, stretches::Outcomes>,
    /// Values held in waves that are waiting, and in what is remembered.
    held: usize,
}

/// One run through some of a routine's instructions.
struct Course<'a> {
    routine: &'a Routine,
    plan: Rc<Plan>,
    /// The positions that are waiting at each address.
    waves: Vec<Wave>,
    /// The address at which it is over.
    end: Address,
    /// It may be run again and again, so its stretches are worth remembering.
    is_repeated: bool,
    /// It is the course of one stretch, which neither counts gifts nor looks for stretches.
    is_stretch: bool,
}

impl<'a> Sweep<'a> {
    pub fn new(
        question: &'a Question,
        campaign: &'a mut dyn Campaign,
        seeks_goal: bool,
        budget: Budget,
    ) -> Self {
        let mut machine =
            Machine::new(question.program, Branches::new(campaign, question.force, budget));
        (machine.seeks_goal, machine.position) = (seeks_goal, question.start(Position::default()));
        let changing = changing(question.program, question.rule);
        // A test that fails here is left to fail when it is reached, if it ever is.
        let decided = fixed_tests(&question.program[question.rule], &changing)
            .filter_map(|(at, test)| Some((at, machine.value(test).ok()?.is_yes())))
            .collect();
        machine.most_work = u64::MAX;
        Self {
            question,
            machine,
            odds: Odds::new(question),
            changing,
            decided,
            plans: FxHashMap::default(),
            known: FxHashMap::default(),
            held: 0,
        }
    }

    /// Gives the positions that the rule can end in.
    pub fn rule(&mut self, wave: Wave) -> Result<Wave> {
        let (rule, seeks_goal) = (self.question.rule, self.machine.seeks_goal);
        let routine = &self.question.program[rule];
        let mut wanted = Slots::with_capacity(routine.slots);
        wanted.extend(routine.goal.filter(|_| seeks_goal));
        self.routine(rule, wanted, wave, seeks_goal)
    }

    fn routine(
        &mut self,
        id: RoutineId,
        wanted: Slots,
        wave: Wave,
        is_repeated: bool,
    ) -> Result<Wave> {
        let (program, is_asked) = (self.question.program, id == self.question.rule);
        let (routine, seeks_goal) = (&program[id], is_asked && self.machine.seeks_goal);
        let plan = self.plans.entry((id, wanted)).or_insert_with_key(|(_, wanted)| {
            let counts_gifts = is_asked && !seeks_goal;
            self.machine.work += (routine.code.len() * (routine.slots + 50)) as u64;
            let decided = is_asked.then_some(&self.decided);
            let aims = Aims { changing: &self.changing, decided, wanted, counts_gifts, seeks_goal };
            Plan::new(routine, &aims).into()
        });
        let mut course = Course::new(routine, plan.clone(), is_repeated);
        for (position, chance) in wave {
            self.machine.position = position;
            self.arrive(&mut course, 0, chance, false)?;
        }
        self.run(&mut course, 0)?;
        Ok(self.take(&mut course, routine.code.len()))
    }

    /// Always takes the earliest instruction that has positions waiting, so that all the ways to a
    /// step have arrived, and merged, before it is taken.
    fn run(&mut self, course: &mut Course<'a>, mut at: Address) -> Result<()> {
        self.machine.work += course.waves.len() as u64;
        while at < course.end {
            let wave = self.take(course, at);
            self.instruction(course, at, wave)?;
            at = match course.routine.code[at].action {
                Action::Again(top) if !course.waves[top].is_empty() => top,
                _ => at + 1,
            };
            self.machine.work += 1;
        }
        Ok(())
    }

    fn take(&mut self, course: &mut Course, at: Address) -> Wave {
        let wave = std::mem::take(&mut course.waves[at]);
        self.held -= wave.size();
        wave
    }

    fn instruction(&mut self, course: &mut Course<'a>, at: Address, wave: Wave) -> Result<()> {
        let (plan, frame) = (course.plan.clone(), self.machine.frame);
        let is_repeated = course.is_repeated || plan.0[at].is_in_loop;
        let slot = |position: &Position, slot: usize| position.slots[frame + slot].number();
        match (&course.routine.code[at].action, &plan.0[at].stretch) {
            _ if wave.is_empty() => Ok(()),
            (Action::Call(call), _) => self.call(course, at, call, wave, is_repeated),
            (Action::Pass(passes), _)
                if wave.chance() < TAIL
                    && wave.positions().all(|it| slot(it, *passes) > 1i64.into()) =>
            {
                Ok(())
            }
            // Those with fewer passes to go wait for the others, and merge with them then.
            (Action::CountDown(left, _), _) => {
                let most = wave.positions().map(|it| slot(it, *left)).max();
                for (position, chance) in wave {
                    let left = slot(&position, *left);
                    self.machine.position = position;
                    match Some(left) == most || left < 1i64.into() {
                        true => self.step(course, at, chance, false)?,
                        false => self.arrive(course, at, chance, false)?,
                    }
                }
                Ok(())
            }
            (_, Some(stretch))
                if is_repeated && !course.is_stretch && self.repays(course, at, stretch, &wave) =>
            {
                self.stretch(course, at, stretch, wave)
            }
            _ if let Some(slot) = plan.0[at].scored => self.scores(course, at, slot, wave),
            _ => wave.into_iter().try_for_each(|(it, chance)| self.branch(course, at, it, chance)),
        }
    }

    /// Takes one instruction from a position, in every way that it can go.
    fn branch(
        &mut self,
        course: &mut Course<'a>,
        at: Address,
        position: Position,
        chance: f64,
    ) -> Result<()> {
        self.each_branch(position, course.plan.0[at].branches, |sweep, is_lent| {
            sweep.step(course, at, chance, is_lent)
        })
    }

    /// Puts a position into the machine once for every way that a step can go.
    fn each_branch(
        &mut self,
        position: Position,
        branches: bool,
        mut step: impl FnMut(&mut Self, bool) -> Result<()>,
    ) -> Result<()> {
        if !branches {
            self.machine.position = position;
            return step(self, false);
        }
        loop {
            self.machine.position.clone_from(&position);
            step(self, true)?;
            if !self.machine.host.path.advance() {
                return Ok(());
            }
        }
    }

    /// Takes one instruction from the machine's position, and goes on.
    fn step(
        &mut self,
        course: &mut Course<'a>,
        at: Address,
        chance: f64,
        is_lent: bool,
    ) -> Result<()> {
        let next = self.next(course, at)?;
        self.go_on(course, next, chance, is_lent)
    }

    /// Takes the machine's position as far as the next place where it might merge with another.
    fn go_on(
        &mut self,
        course: &mut Course<'a>,
        mut at: Address,
        chance: f64,
        is_lent: bool,
    ) -> Result<()> {
        while at < course.end && course.plan.0[at].needs_no_wait {
            at = self.next(course, at)?;
        }
        self.arrive(course, at, chance * self.machine.host.path.chance(), is_lent)
    }

    /// Carries out an instruction, and says which follows it.
    fn next(&mut self, course: &Course<'a>, at: Address) -> Result<Address> {
        if let Some(next) = course.plan.0[at].always_to {
            return Ok(next);
        }
        self.machine.most_work = self.machine.work + WORK;
        Ok(match self.machine.step(course.routine, &course.routine.code[at])? {
            Flow::To(address) => address,
            Flow::On | Flow::Into(_) => at + 1,
        })
    }

    /// Adds the machine's position to those waiting at an address. If it `is_lent`, the machine
    /// keeps its room for the next branch.
    fn arrive(
        &mut self,
        course: &mut Course,
        at: Address,
        chance: f64,
        is_lent: bool,
    ) -> Result<()> {
        self.forget(course, at, chance);
        let position = &mut self.machine.position;
        let (wave, size) = (&mut course.waves[at], position.slots.len() + position.changes.len());
        let before = wave.size();
        if is_lent {
            wave.add_copy(position, chance)
        } else {
            wave.add(std::mem::take(position), chance)
        }
        self.held += wave.size() - before;
        self.machine.host.budget.spend(effort::MERGE)?;
        self.spend(size + wave.size() - before)
    }

    /// Clears from the machine's position what will not be read again, counting any gifts in it.
    fn forget(&mut self, course: &Course, at: Address, chance: f64) {
        let point = &course.plan.0[at];
        let slots = &mut self.machine.position.slots[self.machine.frame..];
        for &gift in point.settled.iter().filter(|_| !course.is_stretch) {
            let value = std::mem::take(&mut slots[course.routine.gives[gift].slot]);
            self.odds.count_gift(gift, value, chance);
        }
        // Most are clear already, and looking is quicker than dropping.
        for &slot in &point.dead {
            if !matches!(slots[slot], Value::Unset) {
                slots[slot] = Value::Unset;
            }
        }
    }

    /// Pays for some work, and for all that the machine and the tally have done.
    pub fn spend(&mut self, work: usize) -> Result<()> {
        let parts = work as u64 + std::mem::take(&mut self.machine.work);
        self.machine.host.budget.spend(parts * effort::PART + self.odds.take_effort())?;
        if self.held > ROOM { Err(Error::too_much_work()) } else { Ok(()) }
    }

    fn call(
        &mut self,
        course: &mut Course<'a>,
        at: Address,
        call: &Call,
        wave: Wave,
        is_repeated: bool,
    ) -> Result<()> {
        let (plan, frame, slots) = (course.plan.clone(), self.machine.frame, course.routine.slots);
        let mut entering = Wave::default();
        for (position, chance) in wave {
            self.each_branch(position, plan.0[at].branches, |sweep, _| {
                sweep.next(course, at)?;
                let position = &mut sweep.machine.position;
                plan.0[at + 1]
                    .dead
                    .iter()
                    .for_each(|slot| position.slots[frame + slot] = Value::Unset);
                entering.add_copy(position, chance * sweep.machine.host.path.chance());
                let size = position.size();
                if entering.size() > ROOM { Err(Error::too_much_work()) } else { sweep.spend(size) }
            })?;
        }
        let mut wanted = Slots::with_capacity(self.question.program[call.routine].slots);
        let results = call.results.iter().filter(|(_, ours)| plan.0[at + 1].live[*ours]);
        wanted.extend(results.map(|(theirs, _)| *theirs));
        self.machine.enter(slots);
        let ends = self.routine(call.routine, wanted, entering, is_repeated)?;
        self.machine.leave(slots);
        for (mut position, chance) in ends {
            position.come_back(call, frame, slots);
            self.machine.position = position;
            self.arrive(course, at + 1, chance, false)?;
        }
        Ok(())
    }
}

impl<'a> Course<'a> {
    fn new(routine: &'a Routine, plan: Rc<Plan>, is_repeated: bool) -> Self {
        let waves = std::iter::repeat_with(Wave::default).take(plan.0.len()).collect();
        Self { routine, plan, waves, end: routine.code.len(), is_repeated, is_stretch: false }
    }
}
