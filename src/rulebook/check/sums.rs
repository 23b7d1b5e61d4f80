//! Sums that come to less than they seem to, since the list has fewer in it than a writer expects.

use itertools::Itertools;

use super::Checker;
use super::lists::is_in_play;
use crate::rulebook::mistake::Mistake;
use crate::rulebook::program::{Action, Expr, FieldId, KindId, Op, Origin, Program, Routine};
use crate::rulebook::program::{Target, Value};

/// Each `sum(LIST.field)` in a formula: the whole of it, its list and its field.
fn sums_in(formula: &Expr) -> Vec<(&Expr, &Expr, FieldId)> {
    let mut found = Vec::from_iter(formula.parts.iter().flat_map(sums_in));
    if let (Op::Sum, [Expr { op: Op::Map, parts, .. }]) = (&formula.op, &formula.parts[..])
        && let Op::Field(field) = parts[1].op
    {
        found.push((formula, &parts[0], field));
    }
    found
}

impl Checker<'_> {
    pub(super) fn warn_of_short_sums(&mut self) {
        let program = &self.program;
        let steps = program.routines.iter().flat_map(|routine| &routine.code);
        let formulas = steps.flat_map(|step| step.action.formulas());
        let formulas = formulas.chain(program.fields.iter().filter_map(|field| field.worked()));
        let uncounted = formulas.flat_map(sums_in).filter_map(|(sum, _, field)| {
            let (kind, name) = (program[field].kind, &program[field].name);
            let is_a_column = matches!(program[field].origin, Origin::Column { .. });
            (is_a_column && self.brought_in_numbers.contains(&kind)).then(|| {
                let what =
                    format!("this takes each {} once, whatever its count", program[kind].name);
                let way_out =
                    format!("give it a field like `all-{name} = count * {name}`, and sum that");
                Mistake::new(sum.place, what, way_out)
            })
        });
        let fallen = program.routines.iter().flat_map(|it| sums_without_the_fallen(program, it));
        let warnings = uncounted.chain(fallen).unique_by(|it| it.place.start).collect_vec();
        self.program.warnings.extend(warnings);
    }

    /// Notes whether one of a kind's parts may stand for several.
    pub(super) fn note_counts(&mut self, kind: KindId, brought: &Value) {
        let mut declared =
            self.tree.kinds.iter().filter(|it| it.name.key == self.program[kind].name);
        let has_several = |brought: Vec<(_, usize)>| brought.iter().any(|(_, count)| *count > 1);
        if !declared.any(|it| it.is_one_by_one)
            && self.program.brought(kind, brought).is_ok_and(has_several)
        {
            self.brought_in_numbers.insert(kind);
        }
    }
}

/// `sum(defenders.hits)`, after a step has given them the hits that may put some of them out.
fn sums_without_the_fallen(program: &Program, routine: &Routine) -> Vec<Mistake> {
    let (mut changed, mut found) = (Vec::new(), Vec::new());
    for step in &routine.code {
        for (sum, list, field) in step.action.formulas().into_iter().flat_map(sums_in) {
            let is_an_input = is_in_play(list)
                && matches!(list.parts[0].op, Op::Slot(slot) if slot < routine.inputs.len());
            if is_an_input && changed.contains(&field) && counts_up_to_out(program, field) {
                let what = "this leaves out any that the steps above have put out";
                found.push(Mistake::new(
                    sum.place,
                    what,
                    "to keep them, write sum((all of LIST).FIELD)",
                ));
            }
        }
        if let Action::Change(change) = &step.action
            && let Target::Field(_, field) = change.target
        {
            changed.push(field);
        }
    }
    found
}

fn counts_up_to_out(program: &Program, field: FieldId) -> bool {
    let out = program[program[field].kind].out.and_then(|out| program[out].worked());
    let reads_it = |test: &Expr| test.any(&mut |op| matches!(op, Op::Field(it) if *it == field));
    let starts_at_nought = matches!(&program[field].origin, Origin::Start(start)
        if start.as_constant() == Some(&0i64.into()));
    starts_at_nought && out.is_some_and(reads_it)
}
