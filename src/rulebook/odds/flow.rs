//! What a step reads and writes, and where it may lead.

use fixedbitset::FixedBitSet;

use super::script::Step;
use crate::rulebook::program::{Action, Address, Expr, FieldId, Op, Origin, Program};
use crate::rulebook::program::{Routine, RoutineId, Slot, Target};

pub type Slots = FixedBitSet;

/// What one step does to the slots. One that it alters in place is both read and written.
pub struct Effect {
    pub reads: Slots,
    pub writes: Slots,
    pub next: Vec<Address>,
}

impl Effect {
    pub fn of_each(steps: &[Step], slots: usize) -> Vec<Self> {
        steps.iter().enumerate().map(|(at, step)| Self::of(step, at, slots)).collect()
    }

    fn of(step: &Step, at: Address, slots: usize) -> Self {
        let none = || Slots::with_capacity(slots);
        let mut effect = Self { reads: none(), writes: none(), next: vec![at + 1] };
        match step {
            Step::Nothing => {}
            Step::Do(instruction) => effect.add(&instruction.action),
            Step::Jump(to) | Step::Again(to) | Step::AgainUntil(to, _) => effect.next = vec![*to],
            Step::Enter(entry) => {
                effect.reads.extend(entry.inputs.iter().copied());
                effect.writes.extend(entry.results.iter().map(|(_, ours)| *ours));
            }
            Step::Blur(blur) => effect.alter(blur.dice),
            Step::Pairs(pairing) => effect.writes.extend(pairing.counts.iter().map(|it| it.slot)),
        }
        effect.reads.extend(step.formulas().into_iter().flat_map(slots_read));
        effect
    }

    fn add(&mut self, action: &Action) {
        match action {
            Action::Set { slot, .. } | Action::Keep { slot, .. } | Action::Goal(slot, _) => {
                self.writes.insert(*slot);
            }
            Action::Change(change) => {
                if let Target::Slot(slot) = change.target {
                    self.alter(slot);
                }
            }
            Action::Bound(slot, _) | Action::Pass(slot) => self.alter(*slot),
            Action::Unless(_, to) => self.next.push(*to),
            Action::Jump(to) | Action::Again(to) => self.next = vec![*to],
            Action::CountDown(slot, done) => {
                self.alter(*slot);
                self.next.push(*done);
            }
            Action::Take { list, item, done } => {
                self.alter(*list);
                self.writes.insert(*item);
                self.next.push(*done);
            }
            Action::Add(addition) => self.writes.insert(addition.slot),
            Action::Call(call) => self.writes.extend(call.results.iter().map(|(_, ours)| *ours)),
            Action::Refuse(_) | Action::Say(_) | Action::Owe { .. } | Action::Shuffle(_) => {}
            Action::Advance | Action::Skip(_) | Action::PassTime { .. } | Action::GiveTurn(_) => {}
            Action::Cancel { .. } | Action::GiveGo(_) | Action::Reveal(_) => {}
            Action::Tell { .. } | Action::Victory(_) | Action::Remove(..) | Action::Discard(..) => {
            }
        }
    }

    fn alter(&mut self, slot: Slot) {
        self.reads.insert(slot);
        self.writes.insert(slot);
    }
}

pub fn slots_read(formula: &Expr) -> Vec<Slot> {
    let mut slots = Vec::new();
    formula.any(&mut |op| {
        if let Op::Slot(slot) | Op::Faces(slot) | Op::IsUnset(slot) = op {
            slots.push(*slot);
        }
        false
    });
    slots
}

/// At each step and at the end, the slots that may yet be read.
pub fn live(effects: &[Effect], at_end: Slots) -> Vec<Slots> {
    backwards(effects, at_end, |effect, mut after| {
        after.difference_with(&effect.writes);
        after.union_with(&effect.reads);
        after
    })
}

/// The same, for those that may yet be read or written.
pub fn touched(effects: &[Effect], at_end: Slots) -> Vec<Slots> {
    backwards(effects, at_end, |effect, mut after| {
        after.union_with(&effect.writes);
        after.union_with(&effect.reads);
        after
    })
}

/// Carries a set of slots from the end of a routine to each instruction, round loops until it holds.
fn backwards(
    effects: &[Effect],
    at_end: Slots,
    before: impl Fn(&Effect, Slots) -> Slots,
) -> Vec<Slots> {
    let none = Slots::with_capacity(at_end.len());
    let mut sets = vec![none.clone(); effects.len()];
    sets.push(at_end);
    loop {
        let mut has_grown = false;
        for (at, effect) in effects.iter().enumerate().rev() {
            let mut after = none.clone();
            effect.next.iter().for_each(|&next| after.union_with(&sets[next]));
            let set = before(effect, after);
            has_grown |= set != sets[at];
            sets[at] = set;
        }
        if !has_grown {
            return sets;
        }
    }
}

/// The addresses from one on, through which the present value of a slot is still wanted.
pub fn lifetime(effects: &[Effect], live: &[Slots], from: Address, slot: Slot) -> FixedBitSet {
    let (mut reached, mut waiting) = (FixedBitSet::with_capacity(live.len()), vec![from]);
    while let Some(at) = waiting.pop() {
        if !live[at][slot] || reached.put(at) {
            continue;
        }
        if let Some(effect) = effects.get(at).filter(|effect| !effect.writes[slot]) {
            waiting.extend(&effect.next);
        }
    }
    reached
}

pub fn reads_changes(formula: &Expr, changing: &FixedBitSet) -> bool {
    formula.any(&mut |op| match op {
        Op::Field(field) => changing[field.0],
        Op::All(_) | Op::Each(_) => changing.is_full(),
        Op::Distance(_) | Op::IsSpared | Op::Clock(_) | Op::CardsLeft(_) => true,
        op => is_a_change(op),
    })
}

/// Whether working a formula out is itself a change to the campaign, as drawing a card is.
pub fn makes_changes(formula: &Expr) -> bool {
    formula.any(&mut is_a_change)
}

fn is_a_change(op: &Op) -> bool {
    matches!(op, Op::Draw(_) | Op::HandOver { .. } | Op::NextDebt)
}

/// The fields that a rule can change, and those that are worked out from them. If things may come
/// and go, that is every field.
pub fn changing(program: &Program, rule: RoutineId) -> FixedBitSet {
    let mut changing = FixedBitSet::with_capacity(program.fields.len());
    for instruction in program.reached_from(rule).into_iter().flat_map(|it| &program[it].code) {
        if let Action::Change(change) = &instruction.action
            && let Target::Field(_, field) = change.target
        {
            changing.insert(field.0);
        }
        if let Action::Advance = instruction.action {
            changing.extend(program.snapshots.iter().map(|snapshot| snapshot.field.0));
        }
        if program.moves_things(&instruction.action) {
            changing.insert_range(..);
        }
    }
    with_derived(program, changing)
}

/// Some fields, and those that are worked out from them.
pub fn with_derived(program: &Program, mut changing: FixedBitSet) -> FixedBitSet {
    loop {
        let follows = |field: &usize| {
            let field = &program[FieldId(*field)];
            match &field.origin {
                Origin::Worked(formula) => reads_changes(formula, &changing),
                Origin::Column { .. } => {
                    program[field.kind].types.is_some_and(|(_, it)| changing[it.0])
                }
                _ => false,
            }
        };
        let more: Vec<usize> = changing.zeroes().filter(follows).collect();
        if more.is_empty() {
            return changing;
        }
        changing.extend(more);
    }
}

/// The tests of a rule that read only what it is given, and what it leaves as it is.
pub fn fixed_tests<'a>(
    rule: &'a Routine,
    changing: &'a FixedBitSet,
) -> impl Iterator<Item = (Address, &'a Expr)> {
    let mut fixed = Slots::with_capacity(rule.slots);
    fixed.insert_range(..rule.inputs.len());
    for slot in rule.code.iter().flat_map(|instruction| instruction.action.written()) {
        fixed.remove(slot);
    }
    let is_fixed = move |test: &Expr| {
        !test.throws
            && !reads_changes(test, changing)
            && slots_read(test).iter().all(|it| fixed[*it])
    };
    rule.code.iter().enumerate().filter_map(move |(at, it)| match &it.action {
        Action::Unless(test, _) if is_fixed(test) => Some((at, test)),
        _ => None,
    })
}
