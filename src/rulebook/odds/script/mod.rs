//! A rule, rewritten as the steps that suit its odds. They give the same chances as the rule's own.
//!
//! An author writes what reads well, and need not know what is quick. So a line with several throws
//! is taken apart, dice that have been read are forgotten, and pairs are counted without a list of
//! every face.

mod pairs;
mod ranks;
mod slice;
mod throws;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

pub use pairs::Pairing;
pub use ranks::Blur;

use super::flow::{self, Effect, Slots};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Address, Expr, Instruction, Op, Program, Routine};
use crate::rulebook::program::{RoutineId, Slot};

#[derive(Clone)]
pub struct Script<'a> {
    pub routine: &'a Routine,
    pub steps: Vec<Step>,
    /// The routine's own, and then those for parts of its formulas.
    pub slots: usize,
    /// The slots that may hold dice.
    pub kept: Slots,
    /// The gifts whose odds are asked for.
    pub counted: Vec<usize>,
}

#[derive(Clone)]
pub enum Step {
    Nothing,
    /// The machine carries it out, with the whole of any rule that it calls.
    Do(Instruction),
    Jump(Address),
    /// The bottom of a loop that has so many passes.
    Again(Address),
    /// The bottom of `repeat until`.
    AgainUntil(Address, Place),
    /// A call of a rule that throws dice, and so has a script of its own.
    Enter(Entry),
    Blur(Blur),
    Pairs(Pairing),
}

#[derive(Clone)]
pub struct Entry {
    pub routine: RoutineId,
    pub inputs: Vec<Slot>,
    /// Each slot of the routine's that is wanted, and the caller's slot for it.
    pub results: Vec<(Slot, Slot)>,
}

/// What a question is about, as far as its scripts depend on it.
pub struct Aims<'a> {
    pub program: &'a Program,
    pub rule: RoutineId,
    /// The fields whose values may change while it is answered.
    pub changing: FixedBitSet,
    /// The tests of the rule that come out the same in every position.
    pub decided: FxHashMap<Address, bool>,
    /// It is for `odds until`, which wants the rule's goal and not its gifts.
    pub seeks_goal: bool,
}

/// Those of a rule, and of each rule with dice that it can run.
#[derive(Clone)]
pub struct Scripts<'a>(pub FxHashMap<RoutineId, Script<'a>>);

/// How the slots of a script are used, before anything is put between its steps.
struct Usage {
    effects: Vec<Effect>,
    live: Vec<Slots>,
}

impl<'a> Scripts<'a> {
    pub fn new(aims: &Aims<'a>) -> Self {
        let reached = aims.program.reached_from(aims.rule);
        let throwing = throwing(aims.program, &reached);
        let scripted = reached.into_iter().filter(|id| *id == aims.rule || throwing[id.0]);
        Self(scripted.map(|id| (id, Script::new(id, aims, &throwing))).collect())
    }
}

/// Those of some routines that throw dice, or run one that does.
fn throwing(program: &Program, routines: &[RoutineId]) -> FixedBitSet {
    let mut throwing = FixedBitSet::with_capacity(program.routines.len());
    loop {
        let throws = |Instruction { action, .. }: &Instruction| {
            action.formulas().iter().any(|formula| formula.throws)
                || matches!(action, Action::Call(call) if throwing[call.routine.0])
        };
        let is_new = |id: &&RoutineId| !throwing[id.0] && program[**id].code.iter().any(throws);
        let more: Vec<usize> = routines.iter().filter(is_new).map(|id| id.0).collect();
        if more.is_empty() {
            return throwing;
        }
        throwing.extend(more);
    }
}

impl<'a> Script<'a> {
    fn new(id: RoutineId, aims: &Aims<'a>, throwing: &FixedBitSet) -> Self {
        let (routine, is_asked) = (&aims.program[id], id == aims.rule);
        let steps: Vec<Step> = (0..routine.code.len()).map(|at| step(id, at, aims)).collect();
        let mut kept = Slots::with_capacity(routine.slots);
        kept.extend(steps.iter().filter_map(|step| match step.action()? {
            Action::Keep { slot, .. } => Some(*slot),
            _ => None,
        }));
        let gifts = if is_asked && !aims.seeks_goal { routine.gives.len() } else { 0 };
        let mut script =
            Self { routine, steps, slots: routine.slots, kept, counted: (0..gifts).collect() };

        let usage = script.usage();
        let blurs = script.blurs(&usage);
        let pairings = script.pairings(&usage, &aims.changing);
        let (first_spare, mut runs) = (script.slots, Vec::new());
        let steps = std::mem::take(&mut script.steps);
        for ((step, blurs), pairings) in steps.into_iter().zip(blurs).zip(pairings) {
            let blurs = blurs.into_iter().map(Step::Blur);
            let mut run: Vec<Step> = blurs.chain(pairings.into_iter().map(Step::Pairs)).collect();
            let mut spare = first_spare;
            run.extend(throws::apart(step, &script.kept, throwing, &mut spare));
            script.slots = script.slots.max(spare);
            runs.push(run);
        }
        script.steps = joined(runs);
        script.kept.grow(script.slots);
        script
    }

    fn usage(&self) -> Usage {
        let effects = Effect::of_each(&self.steps, self.slots);
        let mut at_end = Slots::with_capacity(self.slots);
        at_end.extend(self.routine.gives.iter().map(|gift| gift.slot).chain(self.routine.goal));
        Usage { live: flow::live(&effects, at_end), effects }
    }
}

/// The step that stands for one instruction.
fn step(id: RoutineId, at: Address, aims: &Aims) -> Step {
    let (code, is_asked) = (&aims.program[id].code, id == aims.rule);
    match code[at].action {
        Action::Unless(_, to) if is_asked && let Some(&holds) = aims.decided.get(&at) => {
            if holds {
                Step::Nothing
            } else {
                Step::Jump(to)
            }
        }
        Action::Say(_) | Action::Tell { .. } | Action::Victory(_) | Action::Pass(_) => {
            Step::Nothing
        }
        Action::Goal(..) if !(is_asked && aims.seeks_goal) => Step::Nothing,
        Action::Jump(to) => Step::Jump(to),
        Action::Again(top) => match own_pass(&code[top..at], top) {
            Some(place) => Step::AgainUntil(top, place),
            None => Step::Again(top),
        },
        _ => Step::Do(code[at].clone()),
    }
}

/// Where a loop counts its passes, which only `repeat until` does. Its `body` begins at `top`.
fn own_pass(body: &[Instruction], top: Address) -> Option<Place> {
    let pass = body.iter().position(|it| matches!(it.action, Action::Pass(_)))?;
    let is_inner_loops =
        |it: &Instruction| matches!(it.action, Action::Again(to) if to < top + pass);
    (!body[pass..].iter().any(is_inner_loops)).then_some(body[pass].place)
}

/// Puts the steps for each instruction one after another, and sends each jump to the first of them.
fn joined(runs: Vec<Vec<Step>>) -> Vec<Step> {
    let mut starts = vec![0];
    for run in &runs {
        starts.push(starts[starts.len() - 1] + run.len());
    }
    let mut steps: Vec<Step> = runs.into_iter().flatten().collect();
    for to in steps.iter_mut().filter_map(Step::jump) {
        *to = starts[*to];
    }
    steps
}

impl Step {
    pub fn action(&self) -> Option<&Action> {
        if let Self::Do(instruction) = self { Some(&instruction.action) } else { None }
    }

    pub fn formulas(&self) -> Vec<&Expr> {
        match self {
            Self::Do(instruction) => instruction.action.formulas(),
            Self::Blur(blur) => vec![&blur.rank],
            Self::Pairs(pairing) => pairing.formulas().collect(),
            _ => Vec::new(),
        }
    }

    fn jump(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump(to) | Self::Again(to) | Self::AgainUntil(to, _) => Some(to),
            Self::Do(instruction) => match &mut instruction.action {
                Action::Unless(_, to) | Action::CountDown(_, to) => Some(to),
                Action::Take { done, .. } => Some(done),
                _ => None,
            },
            _ => None,
        }
    }

    /// The formulas that may be taken apart, in the order in which they are worked out. Any that
    /// draws a card must stay as it is, since that changes what the rest of the step may read.
    fn loose_formulas(&mut self) -> Vec<&mut Expr> {
        if self.formulas().into_iter().any(flow::makes_changes) {
            return Vec::new();
        }
        let Self::Do(instruction) = self else { return Vec::new() };
        match &mut instruction.action {
            Action::Set { value, .. } | Action::Unless(value, _) => vec![value],
            Action::Change(change) => vec![&mut change.value],
            Action::Call(call) => call.inputs.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}

/// How many of a formula's parts are sure to be worked out, once each and in order. The rest may be
/// passed over, or worked out for every face or item.
fn sure_parts(formula: &Expr) -> usize {
    match formula.op {
        Op::Arithmetic(_) | Op::Compare(_) | Op::Not | Op::Abs | Op::Round(_) => {
            formula.parts.len()
        }
        Op::Sum | Op::Extreme(_) | Op::LookUp { .. } | Op::AsWord => formula.parts.len(),
        Op::And | Op::Or | Op::If => 1,
        _ => 0,
    }
}
