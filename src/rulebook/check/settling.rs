//! For the odds: a copy of each rule that goes on to pay what it leaves owed.

use itertools::Itertools;

use super::scope::Scope;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{
    Action, Call, Duty, Expr, Op, Program, Relation, Routine, RoutineId,
};

pub fn add_settled_rules(program: &mut Program) {
    let by_steps =
        program.routines.iter().flat_map(|it| &it.code).filter_map(|it| match it.action {
            Action::Owe { rule, delay: None, duty, .. } if duty != Duty::Offered => Some(rule),
            _ => None,
        });
    let by_kinds = program.kinds.iter().flat_map(|kind| &kind.debts);
    let by_kinds = by_kinds
        .filter(|it| it.duty != Duty::Offered && it.phase.is_none())
        .map(|trigger| trigger.rule);
    let owed = by_steps.chain(by_kinds).unique().filter(|&rule| program.can_be_followed(rule));
    let owed = owed.collect_vec();
    if owed.is_empty() {
        return;
    }
    let (settling, routine) = (RoutineId(program.routines.len()), settling(program, &owed));
    program.routines.push(routine);
    let has_triggers = program.kinds.iter().any(|kind| !kind.debts.is_empty());
    let may_owe = |action: &Action| match action {
        Action::Owe { .. } => true,
        Action::Change(_) | Action::Add(_) | Action::Remove(..) => has_triggers,
        _ => false,
    };
    for rule in program.commands().chain([program.next()]).collect_vec() {
        if program.actions_from(rule).any(may_owe) {
            let mut scope = Scope { code: program[rule].code.clone(), ..Scope::default() };
            let call = Call { routine: settling, inputs: Vec::new(), results: Vec::new() };
            scope.add(Action::Call(call), program[rule].place);
            let settled = Routine { code: scope.code, ..program[rule].clone() };
            program[rule].settled = Some(RoutineId(program.routines.len()));
            program.routines.push(settled);
        }
    }
}

/// Runs the rule of each debt in turn, until none is left.
fn settling(program: &Program, owed: &[RoutineId]) -> Routine {
    let (debt, passes, place) = (0, 1, Place::default());
    let formula = |op, parts: Vec<Expr>| Expr::new(op, parts, place);
    let item = |at| formula(Op::Nth(at), vec![formula(Op::Slot(debt), vec![])]);
    let set = |slot, value| Action::Set { slot, value, shown: None };
    let mut scope = Scope::default();
    scope.add(set(passes, Expr::constant(0i64, place)), place);
    let top = scope.add(set(debt, formula(Op::NextDebt, vec![])), place);
    let any = formula(Op::Length, vec![formula(Op::Slot(debt), vec![])]);
    let done = scope.add(Action::Unless(any, 0), place);
    scope.add(Action::Pass(passes), place);
    for &routine in owed {
        let is_it =
            formula(Op::Compare(Relation::Equal), vec![item(0), Expr::constant(routine.0, place)]);
        let skip = scope.add(Action::Unless(is_it, 0), place);
        let inputs = (1..=program[routine].inputs.len()).map(item).collect();
        scope.add(Action::Call(Call { routine, inputs, results: Vec::new() }), place);
        scope.land(skip);
    }
    scope.add(Action::Again(top), place);
    scope.land(done);
    Routine { name: "what is owed".into(), code: scope.code, slots: 2, ..Routine::default() }
}
