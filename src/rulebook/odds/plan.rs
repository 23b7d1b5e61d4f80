//! What can be known of a script before it is run: what each step may forget, and which steps are
//! worth remembering together.

use super::flow::{self, Effect, Slots, slots_read};
use super::script::{Script, Step};
use crate::base::limits;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Address, Expr, Op, Shape, Slot};

/// One point for each step, and one for the end.
pub struct Plan(pub Vec<Point>);

#[derive(Default)]
pub struct Point {
    /// The slots that may yet be read.
    pub live: Slots,
    /// For each slot, all ones if it is live and otherwise nought.
    pub mask: Vec<u32>,
    /// The gifts that are final here, and can be counted and forgotten.
    pub settled: Vec<usize>,
    /// The slots that the step reads or writes.
    pub slots: Vec<Slot>,
    /// Where a position that comes here really waits, past any steps that only lead elsewhere.
    pub leads_to: Address,
    /// The step may go more than one way.
    pub branches: bool,
    /// It only names the score of one throw, in this slot.
    pub scored: Option<Slot>,
    pub is_in_loop: bool,
    /// It is the top of `repeat until`, whose bottom and place these are.
    pub until: Option<(Address, Place)>,
    /// It begins a stretch.
    pub stretch: Option<Stretch>,
    /// Where the stretch that it is in begins.
    pub part_of: Option<Address>,
}

/// Steps that make one piece of dice work, like a sum of counts, or hits and then wounds. Few values
/// go into such a piece and few come out, however many there are on the way.
pub struct Stretch {
    pub end: Address,
    pub slots: Vec<Slot>,
}

impl Plan {
    /// The `wanted` slots are read when the script has ended.
    pub fn new(script: &Script, wanted: &Slots) -> Self {
        let effects = Effect::of_each(&script.steps, script.slots);
        let gift_slot = |gift: &usize| script.routine.gives[*gift].slot;
        let mut at_end = wanted.clone();
        at_end.extend(script.counted.iter().map(gift_slot));
        let point = |(live, touched): (Slots, Slots)| Point {
            mask: (0..script.slots).map(|slot| if live[slot] { u32::MAX } else { 0 }).collect(),
            settled: script.counted.iter().copied().filter(|it| !touched[gift_slot(it)]).collect(),
            live,
            ..Point::default()
        };
        let (live, touched) =
            (flow::live(&effects, at_end), flow::touched(&effects, wanted.clone()));
        let mut plan = Self(live.into_iter().zip(touched).map(point).collect());
        for (at, (step, effect)) in script.steps.iter().zip(&effects).enumerate() {
            plan.0[at].slots = effect.reads.union(&effect.writes).collect();
            plan.0[at].branches = branches(step, effect, &script.kept);
            plan.0[at].scored = scored(step, script, &plan.0[at + 1].live);
        }
        plan.find_loops(script);
        plan.find_stretches(script, &effects);
        plan
    }

    fn find_loops(&mut self, script: &Script) {
        let mut tops = Slots::with_capacity(self.0.len());
        for (at, step) in script.steps.iter().enumerate() {
            if let Step::Again(top) | Step::AgainUntil(top, _) = *step {
                tops.insert(top);
                self.0[top..=at].iter_mut().for_each(|point| point.is_in_loop = true);
            }
            if let Step::AgainUntil(top, place) = *step {
                self.0[top].until = Some((at, place));
            }
        }
        for at in (0..self.0.len()).rev() {
            self.0[at].leads_to = match script.steps.get(at) {
                _ if tops[at] => at,
                Some(Step::Nothing) => self.0[at + 1].leads_to,
                Some(Step::Jump(to)) => self.0[*to].leads_to,
                Some(Step::Again(top) | Step::AgainUntil(top, _)) => *top,
                _ => at,
            };
        }
    }

    fn find_stretches(&mut self, script: &Script, effects: &[Effect]) {
        let mut at = 0;
        while at < effects.len() {
            let (start, mut slots) = (at, Slots::with_capacity(script.slots));
            let mut written = slots.clone();
            while at < effects.len()
                && goes_straight_on(&script.steps[at])
                && if at == start {
                    self.0[at].branches
                } else {
                    self.0[at].until.is_none() && self.carries_on(at, script, &slots, &written)
                }
            {
                slots.extend(self.0[at].slots.iter().copied());
                written.union_with(&effects[at].writes);
                at += 1;
            }
            if at > start + 1 {
                self.0[start..at].iter_mut().for_each(|point| point.part_of = Some(start));
                self.0[start].stretch = Some(Stretch { end: at, slots: slots.ones().collect() });
            }
            at = at.max(start + 1);
        }
    }

    /// A stretch goes on while it has dice or part of a formula in hand, or while each throw uses
    /// up the score of one before it.
    fn carries_on(&self, at: Address, script: &Script, slots: &Slots, written: &Slots) -> bool {
        let (point, live_after) = (&self.0[at], &self.0[at + 1].live);
        let is_in_hand = |slot| script.kept[slot] || slot >= script.routine.slots;
        let is_used_up = |slot: &Slot| written[*slot] && point.live[*slot] && !live_after[*slot];
        slots.intersection(&point.live).any(is_in_hand)
            || point.branches && point.slots.iter().any(is_used_up)
    }
}

/// It is no part of a loop's own working, and enters no other script.
fn goes_straight_on(step: &Step) -> bool {
    match step {
        Step::Do(it) => !matches!(it.action, Action::CountDown(..) | Action::Take { .. }),
        Step::Nothing | Step::Jump(_) | Step::Blur(_) | Step::Pairs(_) => true,
        Step::Again(_) | Step::AgainUntil(..) | Step::Enter(_) => false,
    }
}

/// Kept dice are not looked at until a step reads them.
fn branches(step: &Step, effect: &Effect, kept: &Slots) -> bool {
    !matches!(step.action(), Some(Action::Keep { .. }))
        && (step.formulas().iter().any(|formula| formula.throws) || !effect.reads.is_disjoint(kept))
}

/// The slot that a step sets to the total or the count of some dice, if it throws nothing else and
/// nothing more is asked of those dice.
fn scored(step: &Step, script: &Script, live_after: &Slots) -> Option<Slot> {
    let Action::Set { slot, value, .. } = step.action()? else { return None };
    let is_count = matches!(value.op, Op::Count(_));
    let (source, others) = if is_count { value.parts.split_first()? } else { (value, &[][..]) };
    let is_simple = |throw: &Expr| matches!(&throw.op, Op::Throw(dice, _) if dice.are_simple());
    let is_score = match &source.op {
        Op::Throw(..) if is_count => is_simple(source),
        Op::Throw(dice, _) => matches!(dice.shape, Shape::Numbered(_)),
        Op::Reroll => is_count && rerolls_all(source),
        Op::Faces(dice) if is_count && !live_after[*dice] => {
            script.steps.iter().all(|step| match step.action() {
                Some(Action::Keep { slot, throw, .. }) if slot == dice => {
                    is_simple(throw) || matches!(throw.op, Op::Reroll)
                }
                _ => true,
            })
        }
        _ => false,
    };
    let is_sure = |part: &Expr| !part.throws && slots_read(part).iter().all(|it| !script.kept[*it]);
    let is_rerolled = |at: usize| at == 0 && matches!(source.op, Op::Reroll);
    let of_source = source.parts.iter().enumerate().flat_map(|(at, part)| match is_rerolled(at) {
        true => &part.parts[..],
        false => std::slice::from_ref(part),
    });
    (is_score && of_source.chain(others).all(is_sure)).then_some(*slot)
}

/// With no limit, a reroll only changes the chances of a die's faces.
fn rerolls_all(reroll: &Expr) -> bool {
    reroll.parts[2].as_constant().is_some_and(|most| most.index() >= limits::DICE as usize)
}
