//! Steps that are not taken when a writer may think, and so do not see what he expects.

use itertools::Itertools;

use super::Checker;
use super::lists::is_in_play;
use crate::rulebook::mistake::Mistake;
use crate::rulebook::program::{
    Action, Clock, Expr, FieldId, Instruction, Op, Origin, Phase, Target,
};
use crate::rulebook::program::{Program, Slot};
use crate::rulebook::syntax::{self, Step};

fn gives_a_go(action: &Action) -> bool {
    matches!(action, Action::GiveTurn(_) | Action::GiveGo(_))
}

/// In a side's own phase, `playing` is known throughout.
fn reads_whose_go(step: &Instruction, phase: &Phase) -> bool {
    let mut is_whose_go = |op: &Op| match op {
        Op::Clock(Clock::Playing) => !phase.by_side,
        _ => matches!(op, Op::Clock(Clock::Acting)),
    };
    step.action.formulas().into_iter().any(|formula| formula.any(&mut is_whose_go))
}

fn has_goes(phase: &Phase) -> bool {
    phase.alternating.is_some() || phase.actors.is_some()
}

impl Checker<'_> {
    /// It reads as if it ended the phase, but `next` waits for the steps below it.
    pub(super) fn warn_of_early_nexts(&mut self) {
        for phase in &self.tree.phases {
            let is_one = |step: &Step| {
                matches!(&step.action, syntax::Action::If(branches, _)
                    if matches!(branches[0].1[..], [Step { action: syntax::Action::Next(None), .. }]))
            };
            if let [step, _, ..] = &phase.steps[..]
                && is_one(step)
            {
                let way_out = format!("to pass them over, write `phase {} if TEST`", phase.word);
                let what = "the steps below are taken even if this goes on to the next phase";
                self.program.warnings.push(Mistake::new(step.place, what, way_out));
            }
        }
    }

    /// Outside a side's own phases, nobody is playing until a step says who is.
    pub(super) fn check_that_someone_is_playing(&mut self) {
        let program = &self.program;
        let may_be_chosen = program.actions().any(gives_a_go);
        let mut warnings = Vec::new();
        for (at, phase) in program.phases.iter().enumerate() {
            let steps = program[phase.routine].code.iter();
            let mut early = steps.take_while(|step| !gives_a_go(&step.action));
            let Some(step) = early.find(|step| reads_whose_go(step, phase)) else { continue };
            let with_goes = "put it under `at each go`, at the foot of the phase";
            if has_goes(phase) {
                let what = "this step is taken only once, before anyone has a go";
                self.mistakes.push(Mistake::new(step.place, what, with_goes));
            } else if phase.is_an_ending && has_goes(&program.phases[at - 1]) {
                let what = "this step is taken only once, when nobody has a go any more";
                self.mistakes.push(Mistake::new(step.place, what, with_goes));
            } else if !may_be_chosen && !phase.by_side {
                let way_out = "end the phase's line with `by side` or `in turn`";
                warnings.push(Mistake::new(
                    step.place,
                    "no side is playing in this phase",
                    way_out,
                ));
            }
        }
        self.program.warnings.extend(warnings);
    }

    /// A name for a list keeps the things that it had then, so a loop may pick one that it has put out.
    pub(super) fn warn_of_stale_lists(&mut self) {
        let program = &self.program;
        let picks = program.routines.iter().flat_map(|routine| stale_picks(program, &routine.code));
        let warn = |pick: &Expr| {
            let what = "this list was named before the loop, and keeps any that the loop puts out";
            Mistake::new(pick.place, what, "follow it with `where not out`")
        };
        let warnings = picks.unique_by(|pick| pick.place.start).map(warn).collect_vec();
        self.program.warnings.extend(warnings);
    }

    /// A default is worked out before the steps of `when added` are taken.
    pub(super) fn warn_of_early_defaults(&mut self) {
        let program = &self.program;
        let mut found = Vec::new();
        for kind in &program.kinds {
            let steps = kind.when_added.iter().flat_map(|&steps| &program[steps].code);
            let changed = Vec::from_iter(steps.filter_map(|step| own_field_set(&step.action)));
            for &id in kind.fields.iter().filter(|id| !changed.contains(id)) {
                let Origin::Start(start) = &program[id].origin else { continue };
                let is_read = |other: &&FieldId| {
                    start.any(&mut |op| matches!(op, Op::Field(read) if read == *other))
                };
                found.extend(changed.iter().find(is_read).map(|&other| {
                    let (name, other) = (&program[id].name, &program[other].name);
                    let what = format!("{name} is worked out before `when added` changes {other}");
                    Mistake::new(start.place, what, format!("set {name} there too"))
                }));
            }
        }
        self.program.warnings.extend(found);
    }
}

/// The field of the new thing that a step of `when added` changes.
fn own_field_set(action: &Action) -> Option<FieldId> {
    /// Those steps keep the new thing in their first slot.
    const THIS: usize = 0;
    let Action::Change(change) = action else { return None };
    match &change.target {
        Target::Field(Expr { op: Op::This | Op::Slot(THIS), .. }, field) => Some(*field),
        _ => None,
    }
}

/// Each list that a loop picks from, though it was named earlier and the loop can put things out.
fn stale_picks<'a>(program: &Program, code: &'a [Instruction]) -> Vec<&'a Expr> {
    let mut found = Vec::new();
    for (end, step) in code.iter().enumerate() {
        let Action::Again(top) = step.action else { continue };
        let (before, body) = (&code[..top], &code[top..end]);
        if !body.iter().any(|step| may_put_out(program, &step.action)) {
            continue;
        }
        let is_stale = |list: &&Expr| {
            let Op::Slot(slot) = list.op else { return false };
            values_set(slot, body).next().is_none() && values_set(slot, before).any(is_in_play)
        };
        let formulas = body.iter().flat_map(|step| step.action.formulas());
        found.extend(formulas.flat_map(lists_picked_from).filter(is_stale));
    }
    found
}

fn values_set(slot: Slot, steps: &[Instruction]) -> impl Iterator<Item = &Expr> {
    steps.iter().filter_map(move |step| match &step.action {
        Action::Set { slot: set, value, .. } if *set == slot => Some(value),
        _ => None,
    })
}

fn lists_picked_from(formula: &Expr) -> Vec<&Expr> {
    let is_a_pick = matches!(formula.op, Op::Nth(_) | Op::OneOf(_) | Op::Ask(_));
    let own = formula.parts.first().filter(|_| is_a_pick);
    formula.parts.iter().flat_map(lists_picked_from).chain(own).collect()
}

fn may_put_out(program: &Program, action: &Action) -> bool {
    let Action::Change(change) = action else { return false };
    let Target::Field(_, field) = &change.target else { return false };
    let out = program[program[*field].kind].out.and_then(|out| program[out].worked());
    out.is_some_and(|test| test.any(&mut |op| matches!(op, Op::Field(read) if read == field)))
}
