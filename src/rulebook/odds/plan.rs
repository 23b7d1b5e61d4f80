//! What can be known of a rule before it is run: what each step may forget, and which steps
//! depend on nothing but the rule's own names.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::rulebook::program::{Action, Address, Expr, FieldId, Op, Origin, Program, Routine};
use crate::rulebook::program::{Instruction, RoutineId, Shape, Slot, Target};

pub type Slots = FixedBitSet;

/// One entry for each instruction, and one for the end.
pub struct Plan(pub Vec<Point>);

#[derive(Default)]
pub struct Point {
    /// The slots that may yet be read.
    pub live: Slots,
    /// Those that may not.
    pub dead: Vec<Slot>,
    /// The gifts that are final here, and can be counted and forgotten.
    pub settled: Vec<usize>,
    /// The instruction may go more than one way.
    pub branches: bool,
    /// It is a test that always comes out the same, and leads here.
    pub always_to: Option<Address>,
    /// It only names the score of one throw, in this slot.
    pub scored: Option<Slot>,
    /// It goes one way, and no two positions can have become equal on their way to it.
    pub needs_no_wait: bool,
    pub is_in_loop: bool,
    /// Steps from here that are worth remembering the outcome of.
    pub stretch: Option<Stretch>,
}

/// Steps that throw dice, but read nothing that the rule changes in the campaign. Whatever else
/// differs between two positions, the same names going in give the same chances coming out.
pub struct Stretch {
    pub end: Address,
    pub slots: Vec<Slot>,
}

/// What a question is about, as far as a plan depends on it.
pub struct Aims<'a> {
    /// The fields whose values may change while it is answered.
    pub changing: &'a FixedBitSet,
    /// How some of its tests come out, if it is the rule that was asked about.
    pub decided: Option<&'a FxHashMap<Address, bool>>,
    /// The slots that are read when the routine has ended.
    pub wanted: &'a Slots,
    /// Whether the odds of its gifts are asked for.
    pub counts_gifts: bool,
    pub seeks_goal: bool,
}

/// What one instruction does to the slots.
struct Effect {
    reads: Slots,
    writes: Slots,
    next: Vec<Address>,
}

impl Plan {
    pub fn new(routine: &Routine, aims: &Aims) -> Self {
        let effects: Vec<Effect> =
            (0..routine.code.len()).map(|at| effect(routine, at, aims)).collect();
        let mut wanted = aims.wanted.clone();
        wanted.extend(routine.gives.iter().filter(|_| aims.counts_gifts).map(|gift| gift.slot));
        let live = backwards(&effects, wanted, |effect, mut after| {
            after.difference_with(&effect.writes);
            after.union_with(&effect.reads);
            after
        });
        let touched = backwards(&effects, aims.wanted.clone(), |effect, mut after| {
            after.union_with(&effect.writes);
            after.union_with(&effect.reads);
            after
        });
        let point = |(live, touched): (Slots, Slots)| {
            let gifts = routine.gives.iter().enumerate().filter(|_| aims.counts_gifts);
            let settled = gifts.filter(|(_, gift)| !touched[gift.slot]).map(|(at, _)| at).collect();
            Point { dead: live.zeroes().collect(), live, settled, ..Point::default() }
        };
        let mut points: Vec<Point> = live.into_iter().zip(touched).map(point).collect();
        let mut kept = Slots::with_capacity(routine.slots);
        for (at, instruction) in routine.code.iter().enumerate() {
            match instruction.action {
                Action::Keep { slot, .. } => kept.insert(slot),
                Action::Again(top) => {
                    points[top..=at].iter_mut().for_each(|it| it.is_in_loop = true)
                }
                _ => {}
            }
        }
        for (at, Instruction { action, .. }) in routine.code.iter().enumerate() {
            let throws = action.formulas().iter().any(|formula| formula.throws);
            let rereads = matches!(action, Action::Change(it) if it.by.is_some());
            let branches = throws || rereads || !effects[at].reads.is_disjoint(&kept);
            let scored = scored(action, routine, &kept, &points[at + 1].live);
            let (point, always_to) = (&mut points[at], always_to(action, at, aims));
            (point.branches, point.scored, point.always_to) = (branches, scored, always_to);
            point.needs_no_wait = !branches && is_plain(action);
        }
        for (at, effect) in effects.iter().enumerate() {
            for &next in effect.next.iter().filter(|_| points[at].scored.is_none()).collect_vec() {
                let (before, after) = (&points[at].live, &points[next].live);
                points[next].needs_no_wait &= is_plain(&routine.code[at].action)
                    && before.is_disjoint(&effect.writes)
                    && before.union(&effect.writes).all(|slot| after[slot]);
            }
        }
        let mut at = 0;
        while at < effects.len() {
            let is_apart = |at: &usize| stands_apart(&routine.code[*at].action, aims);
            let length =
                (at..effects.len()).take_while(|it| points[at].branches && is_apart(it)).count();
            let mut slots = Slots::with_capacity(routine.slots);
            for effect in &effects[at..at + length] {
                slots.extend(effect.reads.union(&effect.writes));
            }
            points[at].stretch =
                (length > 0).then(|| Stretch { end: at + length, slots: slots.ones().collect() });
            at += length.max(1);
        }
        Self(points)
    }
}

fn effect(routine: &Routine, at: Address, aims: &Aims) -> Effect {
    let action = &routine.code[at].action;
    let none = || Slots::with_capacity(routine.slots);
    let mut effect = Effect { reads: none(), writes: none(), next: vec![at + 1] };
    match action {
        _ if let Some(to) = always_to(action, at, aims) => {
            return Effect { next: vec![to], ..effect };
        }
        Action::Say(_) => return effect,
        Action::Goal(..) if !aims.seeks_goal => return effect,
        Action::Set { slot, .. } | Action::Keep { slot, .. } | Action::Goal(slot, _) => {
            effect.writes.insert(*slot);
        }
        Action::Change(change) => {
            if let Target::Slot(slot) = change.target {
                effect.reads.insert(slot);
            }
        }
        Action::Bound(slot, _) | Action::Pass(slot) => effect.reads.insert(*slot),
        Action::Unless(_, to) => effect.next.push(*to),
        Action::Jump(to) | Action::Again(to) => effect.next = vec![*to],
        Action::CountDown(slot, done) => {
            effect.reads.insert(*slot);
            effect.next.push(*done);
        }
        Action::Take { list, item, done } => {
            effect.reads.insert(*list);
            effect.writes.insert(*item);
            effect.next.push(*done);
        }
        Action::Call(call) => effect.writes.extend(call.results.iter().map(|(_, ours)| *ours)),
        Action::Refuse(_) | Action::Owe { .. } | Action::Shuffle(_) => {}
        Action::Advance | Action::GiveTurn(_) => {}
    }
    effect.reads.extend(action.formulas().into_iter().flat_map(slots_read));
    effect
}

fn slots_read(formula: &Expr) -> Vec<Slot> {
    let mut slots = Vec::new();
    formula.any(&mut |op| {
        if let Op::Slot(slot) | Op::Faces(slot) | Op::IsUnset(slot) = op {
            slots.push(*slot);
        }
        false
    });
    slots
}

fn always_to(action: &Action, at: Address, aims: &Aims) -> Option<Address> {
    let Action::Unless(_, to) = action else { return None };
    aims.decided?.get(&at).map(|&holds| if holds { at + 1 } else { *to })
}

/// The tests of a rule that read only what it is given, and what it leaves as it is.
pub fn fixed_tests<'a>(
    rule: &'a Routine,
    changing: &'a FixedBitSet,
) -> impl Iterator<Item = (Address, &'a Expr)> {
    let mut fixed = Slots::with_capacity(rule.slots);
    fixed.insert_range(..rule.inputs.len());
    for instruction in &rule.code {
        match &instruction.action {
            Action::Set { slot, .. } | Action::Keep { slot, .. } => fixed.remove(*slot),
            Action::Take { list, item, .. } => {
                [list, item].iter().for_each(|it| fixed.remove(**it))
            }
            Action::Change(change) if let Target::Slot(slot) = change.target => fixed.remove(slot),
            Action::Call(call) => call.results.iter().for_each(|(_, ours)| fixed.remove(*ours)),
            _ => {}
        }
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

/// The slot that a step sets to the total or the count of some dice, if it throws nothing else and
/// nothing more is asked of those dice.
fn scored(action: &Action, routine: &Routine, kept: &Slots, live_after: &Slots) -> Option<Slot> {
    let Action::Set { slot, value, .. } = action else { return None };
    let is_count = matches!(value.op, Op::Count(_));
    let (source, others) = if is_count { value.parts.split_first()? } else { (value, &[][..]) };
    let is_simple = |throw: &Expr| match &throw.op {
        Op::Throw(dice, _) => dice.are_simple(),
        op => matches!(op, Op::Reroll),
    };
    let is_score = match &source.op {
        Op::Throw(..) if is_count => is_simple(source),
        Op::Throw(dice, _) => matches!(dice.shape, Shape::Numbered(_)),
        Op::Faces(dice) if is_count && !live_after[*dice] => routine.code.iter().all(|it| {
            !matches!(&it.action, Action::Keep { slot, throw, .. } if slot == dice && !is_simple(throw))
        }),
        _ => false,
    };
    let is_sure = |part: &Expr| !part.throws && slots_read(part).iter().all(|it| !kept[*it]);
    (is_score && source.parts.iter().chain(others).all(is_sure)).then_some(*slot)
}

/// It does no more than name a value or choose the next step.
fn is_plain(action: &Action) -> bool {
    matches!(
        action,
        Action::Set { .. }
            | Action::Keep { .. }
            | Action::Unless(..)
            | Action::Jump(_)
            | Action::Say(_)
    )
}

fn stands_apart(action: &Action, aims: &Aims) -> bool {
    let changes = |formula: &&Expr| reads_changes(formula, aims.changing);
    is_plain(action) && (matches!(action, Action::Say(_)) || !action.formulas().iter().any(changes))
}

fn reads_changes(formula: &Expr, changing: &FixedBitSet) -> bool {
    formula.any(&mut |op| match op {
        Op::Field(field) => changing[field.0],
        Op::Clock(_) | Op::Draw(_) | Op::CardsLeft(_) => true,
        _ => false,
    })
}

/// The fields that a rule can change, and those that are worked out from them.
pub fn changing(program: &Program, rule: RoutineId) -> FixedBitSet {
    let mut changing = FixedBitSet::with_capacity(program.fields.len());
    for instruction in program.reached_from(rule).into_iter().flat_map(|it| &program[it].code) {
        if let Action::Change(change) = &instruction.action
            && let Target::Field(_, field) = change.target
        {
            changing.insert(field.0);
        }
    }
    loop {
        let follows = |field: &usize| {
            let field = &program[FieldId(*field)];
            match &field.origin {
                Origin::Worked(formula) => reads_changes(formula, &changing),
                Origin::Column { .. } => {
                    program[field.kind].types.is_some_and(|(_, it)| changing[it.0])
                }
                Origin::Start(_) | Origin::Borrowed { .. } => false,
            }
        };
        let more: Vec<usize> = changing.zeroes().filter(follows).collect();
        if more.is_empty() {
            return changing;
        }
        changing.extend(more);
    }
}
