//! A dash among the numbers that a throw is compared with, which no throw reaches.
//!
//! Anywhere else among numbers a dash is 0, unless it is tested for none. So this is settled once the whole book is checked.

use std::cmp::Ordering;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checked, Checker};
use crate::rulebook::limits;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Action, Arithmetic, ChartId, Expr, FieldId, Op, Origin, Program};
use crate::rulebook::program::{Field, Instruction, Reading, Relation, RoutineId, Slot, Value};
use crate::rulebook::read::{Chart, Content};

/// A formula, with what is needed to follow its names.
#[derive(Clone, Copy)]
struct Within<'a> {
    formula: &'a Expr,
    routine: RoutineId,
    /// In the test of a count, the values that it holds.
    held: &'a [Expr],
    /// Something is added to it or taken from it.
    is_in_a_sum: bool,
}

/// The formulas that each name of each rule may have its value from.
type Sources<'a> = FxHashMap<(RoutineId, Slot), Vec<Within<'a>>>;

/// The cells from which a throw takes the score that it needs.
struct Scores {
    chart: ChartId,
    cells: Vec<(usize, usize)>,
    field: Option<FieldId>,
    /// With the throw on its left.
    relation: Relation,
    test: Place,
}

impl Checker<'_> {
    pub(super) fn settle_dashes(&mut self) -> Checked<()> {
        let has_a_dash = |chart: &Chart| chart.cells().any(|cell| cell.content == Content::Blank);
        if !self.program.page.charts.iter().any(has_a_dash) {
            return Ok(());
        }
        let mut search = Search::of(&self.program);
        let (found, tested) = (search.scores(), search.tested_for_none());
        let (work, late) = (search.work, search.late_scores);
        self.spend(Place::default(), work)?;
        let what = "a dash counts as 0 here, since only the first term of a sum is the score";
        let way_out =
            "put this first, if no throw should reach a dash; or else write 0 in the chart";
        self.program.warnings.extend(late.into_iter().map(|it| Mistake::new(it, what, way_out)));
        found.into_iter().chain(tested).for_each(|scores| self.put_out_of_reach(scores));
        let what = "this also makes a score of a dash, which is more than any number";
        let way_out =
            "test each column with dashes that can come here, as in `stop if firer.aim = none`";
        let caps = Search::of(&self.program).caps_of_dashes();
        self.program.warnings.extend(caps.into_iter().map(|it| Mistake::new(it, what, way_out)));
        Ok(())
    }

    fn put_out_of_reach(&mut self, Scores { chart, cells, field, relation, test }: Scores) {
        match relation {
            Relation::AtMost => self.program.tests_under.push(test),
            Relation::Less => {
                let title = &self.program[chart].title;
                let what = format!("against a dash in {title}, this could mean always or never");
                let way_out = "test for success with >= or <=, or write the scores like 4+";
                self.mistake(test, what, way_out);
            }
            _ => {}
        }
        for (row, column) in cells {
            self.program[chart].cell_mut(row, column).is_out_of_reach = true;
        }
        if let Some(field) = field
            && let Origin::Column { reading, .. } = &mut self.program[field].origin
        {
            *reading = Reading::Scores;
        }
    }
}

struct Search<'a> {
    program: &'a Program,
    sources: Sources<'a>,
    /// The terms with dashes that look like scores, but come after a modifier.
    late_scores: Vec<Place>,
    work: usize,
}

impl<'a> Search<'a> {
    fn of(program: &'a Program) -> Self {
        let mut sources = Sources::default();
        for (routine, action) in actions(program) {
            let mut note = |name, formula| {
                sources.entry(name).or_default().push(Within::rule(routine, formula));
            };
            match action {
                Action::Set { slot, value, .. } | Action::Keep { slot, throw: value, .. } => {
                    note((routine, *slot), value);
                }
                Action::Call(call) => {
                    call.inputs
                        .iter()
                        .zip(0..)
                        .for_each(|(given, slot)| note((call.routine, slot), given));
                }
                Action::Owe { rule, inputs, .. } => {
                    inputs.iter().zip(0..).for_each(|(given, slot)| note((*rule, slot), given));
                }
                _ => {}
            }
        }
        Self { program, sources, late_scores: Vec::new(), work: 0 }
    }

    fn scores(&mut self) -> Vec<Scores> {
        let (mut waiting, mut found) = (self.formulas(), Vec::new());
        while let Some(mut within) = waiting.pop().filter(|_| self.has_time()) {
            let Expr { op, parts, place, .. } = within.formula;
            match op {
                Op::Count(_) => within.held = &parts[2..],
                Op::RankedAmong(_) => within.held = &parts[3..],
                // What is rerolled or paired is no score.
                Op::Reroll | Op::RerollKept(_) | Op::Turned | Op::Pairs => within.held = &[],
                Op::Compare(relation) => found.extend(self.compared(within, *relation, *place)),
                _ => {}
            }
            waiting.extend(parts.iter().map(|formula| Within { formula, ..within }));
        }
        found
    }

    /// A column that a book tests for none must have its dashes as that.
    fn tested_for_none(&mut self) -> Vec<Scores> {
        let worked = self.program.fields.iter().filter_map(Field::worked);
        let (mut waiting, mut found) = (self.formulas(), Vec::new());
        waiting.extend(worked.map(|formula| Within::rule(RoutineId(0), formula)));
        while let Some(within @ Within { formula, .. }) = waiting.pop().filter(|_| self.has_time())
        {
            waiting.extend(formula.parts.iter().map(|formula| Within { formula, ..within }));
            if let (Op::Compare(Relation::Equal | Relation::Unequal), [one, two]) =
                (&formula.op, &formula.parts[..])
                && [one, two].iter().any(|side| side.as_constant() == Some(&Value::None))
            {
                let tested = if one.as_constant().is_some() { two } else { one };
                let terms = self.terms(Within { formula: tested, ..within }, false);
                let alone = terms.into_iter().filter(|term| !term.is_in_a_sum);
                found.extend(
                    alone.filter_map(|term| self.dashes(term, Relation::Equal, formula.place)),
                );
            }
        }
        found
    }

    /// Steps like `need = 6 if need > 6` or `min(6, need)`, where the book never asks whether that is a dash.
    fn caps_of_dashes(&mut self) -> Vec<Place> {
        let (mut tested, mut caps) = (Vec::new(), Vec::new());
        let mut waiting = self.formulas();
        while let Some(within) = waiting.pop().filter(|_| self.has_time()) {
            let parts = within.formula.parts.iter().map(|formula| Within { formula, ..within });
            if parts.clone().any(|part| part.formula.as_constant() == Some(&Value::None)) {
                tested.extend(parts.clone().flat_map(|part| self.columns_with_dashes(part)));
            }
            if matches!(within.formula.op, Op::Extreme(Ordering::Less))
                && parts.clone().any(|part| part.formula.as_constant().is_some())
            {
                caps.push((within, within.formula.place));
            }
            waiting.extend(parts);
        }
        for (at, routine) in self.program.routines.iter().enumerate() {
            let steps = (0..routine.code.len()).filter_map(|it| cap(&routine.code, it));
            caps.extend(steps.map(|(score, place)| (Within::rule(RoutineId(at), score), place)));
        }
        caps.retain(|(score, _)| {
            self.columns_with_dashes(*score).iter().any(|it| !tested.contains(it))
        });
        caps.into_iter()
            .map(|(_, place)| place)
            .sorted_by_key(|place| place.start)
            .dedup()
            .collect()
    }

    /// The fields that a score may come from, and that are a dash for some type.
    fn columns_with_dashes(&mut self, score: Within<'a>) -> Vec<FieldId> {
        let program = self.program;
        let has_a_dash = |field: &FieldId| match (
            &program[*field].origin,
            program[program[*field].kind].types,
        ) {
            (&Origin::Column { column, reading: Reading::Scores, .. }, Some((chart, _))) => {
                let chart = &program[chart];
                (0..chart.rows.len()).any(|row| chart.cell(row, column).content == Content::Blank)
            }
            _ => false,
        };
        let terms = if self.has_time() { self.terms(score, false) } else { Vec::new() };
        let fields = terms.into_iter().filter_map(|term| match term.formula.op {
            Op::Field(field) => Some(field),
            _ => None,
        });
        fields.filter(has_a_dash).collect()
    }

    fn formulas(&self) -> Vec<Within<'a>> {
        let of_step = |(routine, action): (_, &'a Action)| {
            action.formulas().into_iter().map(move |formula| Within::rule(routine, formula))
        };
        actions(self.program).flat_map(of_step).collect()
    }

    fn has_time(&self) -> bool {
        self.work as u64 <= limits::CHECKING
    }

    fn compared(&mut self, within: Within<'a>, relation: Relation, test: Place) -> Vec<Scores> {
        let [left, right] =
            [0, 1].map(|at| Within { formula: &within.formula.parts[at], ..within });
        let (score, relation) = match (self.is_thrown(left), self.is_thrown(right)) {
            (true, false) => (right, relation),
            (false, true) => (left, relation.turned()),
            _ => return Vec::new(),
        };
        self.note_late_score(score, relation, test);
        let terms = self.terms(score, false);
        terms.into_iter().filter_map(|term| self.dashes(term, relation, test)).collect()
    }

    /// `unit.bonus + unit.nerve`, where the first starts at 0 and the second has a dash.
    fn note_late_score(&mut self, score: Within<'a>, relation: Relation, test: Place) {
        let (Op::Arithmetic(Arithmetic::Add), [first, second]) =
            (&score.formula.op, &score.formula.parts[..])
        else {
            return;
        };
        let starts_at_nought = matches!(first.op, Op::Field(field)
            if matches!(&self.program[field].origin, Origin::Start(start)
                if start.as_constant() == Some(&0i64.into())));
        let term = Within { formula: second, is_in_a_sum: true, ..score };
        if starts_at_nought && self.dashes(term, relation, test).is_some() {
            self.late_scores.push(second.place);
        }
    }

    fn is_thrown(&mut self, side: Within<'a>) -> bool {
        let is_dice = |Within { formula, .. }: &Within| {
            formula.is_throw()
                || matches!(formula.op, Op::Face | Op::Ranked(_) | Op::RankedAmong(_))
        };
        self.terms(side, true).iter().any(is_dice)
    }

    /// What a number is made of. Of a sum, the first term is the score and the rest are modifiers.
    fn terms(&mut self, whole: Within<'a>, with_modifiers: bool) -> Vec<Within<'a>> {
        let (mut waiting, mut terms) = (vec![whole], Vec::new());
        let (mut names, mut fields) = (FxHashSet::default(), FxHashSet::default());
        while let Some(mut within) = waiting.pop() {
            self.work += 1;
            let parts = &within.formula.parts[..];
            let inner = match &within.formula.op {
                Op::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => {
                    within.is_in_a_sum = true;
                    if with_modifiers { parts } else { &parts[..1] }
                }
                Op::Arithmetic(Arithmetic::Divide) | Op::Round(_) => &parts[..1],
                Op::Arithmetic(Arithmetic::Multiply) | Op::Extreme(_) => parts,
                Op::If => &parts[1..],
                Op::Held(at) => within.held.get(*at..=*at).unwrap_or_default(),
                Op::Slot(slot) => {
                    let name = (within.routine, *slot);
                    let sources = self.sources.get(&name).filter(|_| names.insert(name));
                    let is_in_a_sum = within.is_in_a_sum;
                    waiting.extend(
                        sources
                            .into_iter()
                            .flatten()
                            .map(|&source| Within { is_in_a_sum, ..source }),
                    );
                    &[]
                }
                Op::Field(field) => match &self.program[*field].origin {
                    Origin::Worked(formula) if fields.insert(*field) => {
                        std::slice::from_ref(formula)
                    }
                    _ => {
                        terms.push(within);
                        &[]
                    }
                },
                _ => {
                    terms.push(within);
                    &[]
                }
            };
            waiting.extend(inner.iter().map(|formula| Within { formula, ..within }));
        }
        terms
    }

    /// The dashes that a term can come upon, if it reads plain numbers of a chart.
    fn dashes(&mut self, term: Within, relation: Relation, test: Place) -> Option<Scores> {
        let (program, parts) = (self.program, &term.formula.parts);
        let (id, row, column, field) = match term.formula.op {
            Op::Field(field)
                if let Origin::Column { column, reading: Reading::Numbers, .. } =
                    program[field].origin =>
            {
                (program[program[field].kind].types?.0, None, Some(column), Some(field))
            }
            Op::LookUp { chart, reading: Reading::Numbers, .. } => {
                let Chart { rows, columns, .. } = &program[chart];
                let [row, column] =
                    [(rows, &parts[0]), (columns, &parts[1])].map(|(among, key)| {
                        match key.as_constant()? {
                            Value::Number(number) => Some(among.of_number(*number).at()),
                            word => among.of_word(&word.word()),
                        }
                    });
                (chart, row, column.filter(|_| parts.len() == 2), None)
            }
            _ => return None,
        };
        let chart = &program[id];
        let range = |only: Option<usize>, all| only.map_or(0..all, |at| at..at + 1);
        let cells =
            range(row, chart.rows.len()).cartesian_product(range(column, chart.columns.len()));
        self.work += chart.rows.len() * chart.columns.len();
        let is_a_modifier = |(row, column)| {
            let cell = chart.cell(row, column);
            let is_signed = cell.word.text().starts_with(['+', '-', '−', '–']);
            match cell.content {
                Content::Number(_) => is_signed && term.is_in_a_sum,
                Content::Flag(_) | Content::Factor(_) => true,
                _ => false,
            }
        };
        if cells.clone().any(is_a_modifier) {
            return None;
        }
        let is_a_dash = |&(row, column): &_| chart.cell(row, column).content == Content::Blank;
        let cells = cells.filter(is_a_dash).collect_vec();
        (!cells.is_empty()).then_some(Scores { chart: id, cells, field, relation, test })
    }
}

impl<'a> Within<'a> {
    fn rule(routine: RoutineId, formula: &'a Expr) -> Self {
        Self { formula, routine, held: &[], is_in_a_sum: false }
    }
}

/// A test that a name is over some number, under which it is brought down to that number or less.
fn cap(code: &[Instruction], at: usize) -> Option<(&Expr, Place)> {
    let Action::Unless(test, end) = &code[at].action else { return None };
    let (Op::Compare(Relation::More | Relation::AtLeast), [name, most]) =
        (&test.op, &test.parts[..])
    else {
        return None;
    };
    let (&Op::Slot(capped), most) = (&name.op, most.as_constant()?.number()) else { return None };
    let lowers = |step: &&Instruction| match &step.action {
        Action::Set { slot, value, .. } => {
            *slot == capped && value.as_constant().is_some_and(|it| it.number() <= most)
        }
        _ => false,
    };
    Some((name, code.get(at..*end)?.iter().find(lowers)?.place))
}

fn actions(program: &Program) -> impl Iterator<Item = (RoutineId, &Action)> {
    let routines = program.routines.iter().enumerate();
    routines.flat_map(|(at, routine)| {
        routine.code.iter().map(move |step| (RoutineId(at), &step.action))
    })
}
