//! Rules that run or owe other rules.

use super::{Checked, Checker, Noted, Typed, all};
use crate::base::text::{count, join, list};
use crate::rulebook::limits;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{self, Duty, Expr, KindId, Op, RoutineId, Type};
use crate::rulebook::syntax::{Action, Call, Formula, Name, Step};

/// How far the search for circles has got with a routine.
#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Waiting,
    Open,
    /// With how deep the rules that it runs go.
    Done(usize),
}

struct Search {
    /// Whom each routine runs, and where.
    calls: Vec<Vec<(RoutineId, Place)>>,
    visits: Vec<Visit>,
    open: Vec<RoutineId>,
    order: Vec<RoutineId>,
}

impl Checker<'_> {
    /// The routines, each after all that it runs.
    pub(super) fn order(&mut self) -> Vec<RoutineId> {
        let (tree, next) = (self.tree, self.program.next());
        let rules = tree.rules.iter().map(|rule| self.calls(&rule.steps, Some(next)));
        // In a phase, `next` waits until the phase is over, so it runs nothing.
        let phases = tree.phases.iter().map(|phase| self.calls(&phase.steps, None));
        let entered = self.program.phases.iter().zip(&tree.phases);
        let entered = entered.map(|(phase, written)| (phase.routine, written.name.place));
        let goes = tree.phases.iter().filter_map(|phase| phase.at_each_go);
        let entered = entered.chain(goes.map(|at| (RoutineId(at), tree.rules[at].name.place)));
        let added = self.kinds_with_steps().into_iter().map(|kind| {
            let parts = self.program.parts_of(kind);
            let parts = parts.filter_map(|(list, kind)| {
                Some((self.program[kind].when_added?, self.program[list].place))
            });
            parts
                .chain(self.steps_of(kind).flat_map(|steps| self.calls(steps, Some(next))))
                .collect()
        });
        let calls: Vec<_> = rules.chain(phases).chain([entered.collect()]).chain(added).collect();
        let visits = vec![Visit::Waiting; calls.len()];
        let mut search = Search { calls, visits, open: Vec::new(), order: Vec::new() };
        for routine in (0..search.visits.len()).map(RoutineId) {
            self.visit(routine, Place::default(), &mut search);
        }
        search.order
    }

    fn calls(&self, steps: &[Step], next: Option<RoutineId>) -> Vec<(RoutineId, Place)> {
        let mut calls = Vec::new();
        Step::each(steps, &mut |step| {
            calls.extend(
                step.functions.iter().filter_map(|it| Some((self.inline_rule(it)?, it.place))),
            );
        });
        Step::each(steps, &mut |step| match &step.action {
            Action::Do { call, .. } => {
                calls.extend(self.rule_called(&call.rule.key).map(|rule| (rule, call.rule.place)));
            }
            Action::Add { addition, .. } => {
                let kind = self.program.kinds.iter().find(|kind| kind.name == addition.kind.key);
                calls.extend(
                    kind.and_then(|kind| kind.when_added).map(|it| (it, addition.kind.place)),
                );
            }
            Action::Next(_) | Action::NextPhase(_) => {
                calls.extend(next.map(|next| (next, step.place)))
            }
            _ => {}
        });
        calls
    }

    fn visit(&mut self, routine: RoutineId, from: Place, search: &mut Search) -> usize {
        match search.visits[routine.0] {
            Visit::Done(depth) => return depth,
            Visit::Open => {
                let circle = search.open.iter().skip_while(|open| **open != routine);
                let names: Vec<&str> = circle.map(|open| &*self.program[*open].name).collect();
                let through =
                    (names.len() > 1).then(|| format!(", through {}", join(&names[1..], ", ")));
                let what = format!("{} runs itself{}", names[0], through.unwrap_or_default());
                let way_out =
                    "use `repeat until`; or `do` it `afterwards`; or `owe` it, to be typed";
                self.mistake(from, what, way_out);
                return 0;
            }
            Visit::Waiting if search.open.len() > limits::NESTING => return self.too_deep(from),
            Visit::Waiting => {}
        }
        search.visits[routine.0] = Visit::Open;
        search.open.push(routine);
        let mut depth = 0;
        for (called, place) in std::mem::take(&mut search.calls[routine.0]) {
            let below = self.visit(called, place, search);
            depth =
                depth.max(if below < limits::NESTING { below + 1 } else { self.too_deep(place) });
        }
        search.open.pop();
        search.visits[routine.0] = Visit::Done(depth);
        search.order.push(routine);
        depth
    }

    fn too_deep(&mut self, place: Place) -> usize {
        let what = format!("rules may run rules only {} deep", limits::NESTING);
        self.mistake(place, what, "put some of them together");
        0
    }

    pub(super) fn rule_called(&self, name: &str) -> Option<RoutineId> {
        self.tree.rules.iter().position(|rule| rule.name.key == name).map(RoutineId)
    }

    pub(super) fn rule(&mut self, name: &Name) -> Checked<RoutineId> {
        self.rule_called(&name.key).ok_or_else(|| {
            let what = format!("there is no rule called {}", self.written(name.place));
            let rules = self.tree.rules.iter().map(|rule| &rule.name.key);
            self.unknown(name, what, rules, &format!("write one, beginning `rule {}`", name.key))
        })
    }

    /// The inputs of `do` or `owe`. A rule that is owed is typed later, with whatever it still needs.
    pub(super) fn inputs(
        &mut self,
        rule: RoutineId,
        call: &Call,
        is_owed: bool,
    ) -> Checked<Vec<Expr>> {
        let (name, inputs) = (&call.rule.key, self.program[rule].inputs.clone());
        if let Some(spare) = call.inputs.get(inputs.len()) {
            let what = format!("{name} has only {}", count(inputs.len(), "input"));
            let (is_doubted, form) = (!self.tree.doubtful.is_empty(), self.how_to_call(rule, call));
            return Err(if is_doubted { Noted } else { self.mistake(spare.place, what, form) });
        }
        if !is_owed {
            self.check_that_none_is_missing(rule, call, call.inputs.len());
        }
        all(call.inputs.iter().zip(&inputs).map(|(given, input)| match &input.holds {
            Type::Throw(_, words) => self.handed_dice(given, words.is_some()),
            holds => self.fitting(given, holds, &format!("the {} of {name}", input.name)),
        }))
    }

    /// Any input after those that are `given` must have a default.
    pub(super) fn check_that_none_is_missing(
        &mut self,
        rule: RoutineId,
        call: &Call,
        given: usize,
    ) {
        let missing = self.program[rule].inputs.iter().skip(given).filter(|it| it.is_needed);
        let missing: Vec<&str> = missing.map(|input| &*input.name).collect();
        if !missing.is_empty() {
            let what = format!("{} needs its {}", call.rule.key, list(missing, "and"));
            self.mistake(call.rule.place, what, self.how_to_call(rule, call));
        }
    }

    fn how_to_call(&self, rule: RoutineId, call: &Call) -> String {
        let inputs = self.program[rule].inputs.iter().map(|input| &input.name);
        format!("write it like {}({})", call.rule.key, join(inputs, ", "))
    }

    fn handed_dice(&mut self, given: &Formula, have_words: bool) -> Checked<Expr> {
        let Typed { expr, holds } = self.every_face(given)?;
        if matches!(holds, Type::Throw(_, Some(_))) != have_words || self.may_be_unusual(&expr) {
            let way_out = "`dice` takes plain dice with numbers, and `NAME dice` those with words";
            return Err(self.mistake(given.place, "that rule takes other dice", way_out));
        }
        Ok(Expr::new(Op::Packed, [expr], given.place))
    }

    /// Each rule that a step or a kind may leave to be played later.
    fn rules_left_for_later(&self) -> Vec<(RoutineId, Duty, Place)> {
        let code = self.program.routines.iter().flat_map(|routine| &routine.code);
        let by_steps = code.filter_map(|step| match step.action {
            program::Action::Owe { rule, duty, .. } => Some((rule, duty, step.place)),
            _ => None,
        });
        let by_kinds = self.program.kinds.iter().flat_map(|kind| &kind.debts);
        by_steps.chain(by_kinds.map(|it| (it.rule, it.duty, it.watched.place))).collect()
    }

    /// Nobody is there to overrule a rule that runs by itself, or to move the clock within it. And
    /// what cannot be typed could never be paid.
    pub(super) fn check_rules_left_for_later(&mut self) {
        for (rule, duty, place) in self.rules_left_for_later() {
            let name = &self.program[rule].name;
            if duty == Duty::Automatic && !self.program.can_be_followed(rule) {
                let what = format!(
                    "{name} cannot run by itself, since it may `refuse` or go on to the `next` phase"
                );
                let way_out = "have it `say` and `stop` instead; or `owe` it, to be typed";
                self.mistake(place, what, way_out);
            } else if duty != Duty::Automatic && self.program[rule].is_internal {
                let what = format!("{name} is internal, so nobody could pay this");
                self.mistake(place, what, "take `internal` off that rule, or run it with `do`");
            }
        }
    }

    /// A rule that is set off by a `when` runs before any step could take it back.
    pub(super) fn check_cancellations(&mut self) {
        let program = &self.program;
        let mut waiting = Vec::from_iter(self.rules_left_for_later().into_iter().map(|it| it.0));
        let triggers = program.kinds.iter().flat_map(|kind| &kind.debts);
        for at_once in triggers.filter(|it| it.is_automatic() && it.phase.is_none()) {
            waiting.iter().position(|rule| *rule == at_once.rule).map(|at| waiting.remove(at));
        }
        for step in program.routines.iter().flat_map(|routine| &routine.code) {
            if let program::Action::Cancel { rule, .. } = step.action
                && !waiting.contains(&rule)
            {
                let what = format!(
                    "{} is never owed or put off, so this does nothing",
                    program[rule].name
                );
                let way_out = "take this out; to stop a `do … when`, add a test to its `when`";
                self.mistakes.push(Mistake::new(step.place, what, way_out));
            }
        }
    }

    /// The rule that a kind owes, which must begin with a thing of that kind.
    pub(super) fn owed_by(&mut self, kind: KindId, name: &Name) -> Checked<RoutineId> {
        let rule = self.rule(name)?;
        let first = self.program[rule].inputs.first().map(|input| &input.holds);
        match first {
            Some(Type::Thing(of) | Type::Several(of)) if *of == kind => Ok(rule),
            None | Some(Type::Unknown) => Ok(rule),
            Some(_) => {
                let kind = &self.program[kind].name;
                let what =
                    format!("the first input of {} is not the {kind} that owes it", name.key);
                let way_out = format!("begin that rule with `{kind}: {kind}`");
                Err(self.mistake(name.place, what, way_out))
            }
        }
    }
}
