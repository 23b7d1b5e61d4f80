//! What the names mean at one point of a rule, and which of them are sure to be set.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Action, Address, Expr, Instruction, KindId, Op, Piece, Slot, Type};

#[derive(Default)]
pub struct Scope {
    /// The tests, each with a slot of its own, that must hold if this part of a formula is worked out.
    pub conditions: Vec<Expr>,
    /// What has been taken out of a formula, to be done before its step.
    pub hoisted: Vec<Place>,
    /// The kind whose fields go by their bare names.
    pub this: Option<KindId>,
    /// In a kind's steps, the slot that has the thing itself.
    pub this_slot: Option<Slot>,
    /// The name of each slot. One that no formula may read begins with a space.
    pub slots: IndexSet<String, FxBuildHasher>,
    pub path: Path,
    /// The slots of the `each` loops that are open, by the name that each gives its item.
    pub each: Vec<(String, Slot)>,
    /// The item of each `where` or `by` that is open, with the names that it goes by.
    pub items: Vec<(Type, Vec<String>)>,
    /// The slots of the first of those, whose lists are gone through by loops.
    pub item_slots: Vec<Slot>,
    /// Within a test of each die: the dice that stand for one face, and what a face is.
    pub faces: Vec<(Counted, Type)>,
    /// What dice thrown here are called when they are asked for.
    pub label: Rc<str>,
    /// How a count that stands here goes into the step's value.
    pub share: Share,
    /// What the dice of this line are `for`, until an instruction that throws them takes it.
    pub purpose: Option<Vec<Piece>>,
    pub code: Vec<Instruction>,
    /// The jumps of `stop`, and what is known where they land.
    pub stops: Vec<Address>,
    pub stopped: Option<Path>,
    /// How each named throw is read, by the place of its step.
    pub reads: FxHashMap<Place, Reads>,
    /// What each name can be at the top of each loop. It grows from one check of a rule to the
    /// next, until it holds for every pass.
    pub loops: FxHashMap<Place, Path>,
    pub has_grown: bool,
    /// In a phase, the slot that `next` sets.
    pub goes_on: Option<Slot>,
    pub mistakes: Vec<Mistake>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Counted {
    Thrown(Place),
    Named(String),
}

/// What is known of the names, by whichever way a point was reached.
#[derive(Clone, Default, PartialEq)]
pub struct Path {
    locals: Vec<Option<Local>>,
    /// Formulas, as they are written, each with a word that a test has shown it not to be.
    pub guards: Vec<(String, super::guards::Guard)>,
    /// No way leads here.
    pub is_closed: bool,
}

#[derive(Clone, PartialEq)]
pub struct Local {
    pub holds: Type,
    pub is_sure: bool,
    /// The steps whose dice it may hold.
    pub throws: Vec<Place>,
}

#[derive(Default)]
pub struct Reads {
    pub counts: Vec<String>,
    pub is_ranked: bool,
    pub is_totalled: bool,
}

impl Scope {
    pub fn of_kind(kind: KindId, label: &str) -> Self {
        Self { this: Some(kind), label: label.into(), ..Self::default() }
    }

    /// Whether this part of a formula is worked out for each item of a list, all in one step.
    pub fn is_within_a_list(&self) -> bool {
        self.items.len() > self.item_slots.len()
    }

    /// How to read the item of the list that is so many further out.
    pub fn item(&self, out: usize) -> Op {
        self.item_slots.get(self.items.len() - 1 - out).map_or(Op::Item(out), |it| Op::Slot(*it))
    }

    pub fn slot(&mut self, name: &str) -> Slot {
        self.slot_of(name).unwrap_or_else(|| self.slots.insert_full(name.into()).0)
    }

    /// One for the machine's own use, which the loops of one depth can share.
    pub fn hidden_slot(&mut self, purpose: &str, depth: usize) -> Slot {
        self.slot(&format!(" {purpose} {depth}"))
    }

    pub fn slot_of(&self, name: &str) -> Option<Slot> {
        let each = self.each.iter().rev().find(|(item, _)| item == name);
        each.map(|(_, slot)| *slot).or_else(|| self.slots.get_index_of(name))
    }

    pub fn local(&self, name: &str) -> Option<(Slot, &Local)> {
        let slot = self.slot_of(name)?;
        Some((slot, self.path.get(slot)?))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.slots.iter().chain(self.each.iter().map(|(name, _)| name));
        names.map(String::as_str).filter(|name| !name.contains([' ', '.']))
    }

    pub fn add(&mut self, action: Action, place: Place) -> Address {
        let throws = || action.formulas().iter().any(|formula| formula.throws);
        let label = self.purpose.take_if(|_| throws());
        self.code.push(Instruction { action, place, label, repeats: None, score: None });
        self.code.len() - 1
    }

    /// Has an earlier jump land on the next instruction.
    pub fn land(&mut self, jump: Address) {
        self.land_at(jump, self.code.len());
    }

    pub fn land_on_the_last(&mut self, jump: Address) {
        self.land_at(jump, self.code.len() - 1);
    }

    fn land_at(&mut self, jump: Address, here: Address) {
        if let Action::Unless(_, to)
        | Action::Jump(to)
        | Action::CountDown(_, to)
        | Action::Take { done: to, .. } = &mut self.code[jump].action
        {
            *to = here;
        }
    }

    /// Notes how the dice in a slot are read.
    pub fn read_dice(&mut self, slot: Slot, how: impl Fn(&mut Reads)) {
        for throw in self.path.get(slot).map_or(&[][..], |local| &local.throws) {
            how(self.reads.entry(*throw).or_default());
        }
    }

    /// Begins a loop, knowing what its earlier passes may have left.
    pub fn enter_loop(&mut self, place: Place) {
        if let Some(again) = self.loops.get(&place) {
            self.path.widen(again);
        }
    }

    /// Ends a pass of a loop that began on this path, and leaves the loop.
    pub fn leave_loop(&mut self, place: Place, top: Path) {
        let mut again = top.clone();
        again.widen(&self.path);
        if again != top {
            self.has_grown = true;
            self.loops.insert(place, again);
        }
        self.path.join(&top);
    }
}

impl Path {
    pub fn get(&self, slot: Slot) -> Option<&Local> {
        self.locals.get(slot)?.as_ref()
    }

    pub fn put(&mut self, slot: Slot, local: Option<Local>) {
        if self.locals.len() <= slot {
            self.locals.resize(slot + 1, None);
        }
        self.locals[slot] = local;
    }

    pub fn set(&mut self, slot: Slot, holds: Type) {
        self.put(slot, Some(Local { holds, is_sure: true, throws: Vec::new() }));
    }

    /// Becomes what is known where this way and another meet.
    pub fn join(&mut self, other: &Self) {
        if self.is_closed || other.is_closed {
            return if self.is_closed {
                self.clone_from(other)
            };
        }
        self.guards.retain(|guard| other.guards.contains(guard));
        for slot in 0..self.locals.len().max(other.locals.len()) {
            let local = match (self.get(slot), other.get(slot)) {
                (Some(one), Some(two)) => Some(one.or(two)),
                (one, two) => one.or(two).map(|only| Local { is_sure: false, ..only.clone() }),
            };
            self.put(slot, local);
        }
    }

    /// Lets each name here also be what it is there. What came of a mistake is left out, since the
    /// mistake may go once more is known.
    fn widen(&mut self, other: &Self) {
        for (slot, local) in self.locals.iter_mut().enumerate() {
            let wider = other.get(slot).filter(|it| it.holds != Type::Unknown && !other.is_closed);
            if let (Some(local), Some(wider)) = (local, wider) {
                *local = local.or(wider);
            }
        }
    }
}

impl Local {
    fn or(&self, other: &Self) -> Self {
        let more = other.throws.iter().filter(|throw| !self.throws.contains(throw));
        Self {
            holds: self.holds.or(&other.holds),
            is_sure: self.is_sure && other.is_sure,
            throws: self.throws.iter().chain(more).copied().collect(),
        }
    }
}

impl Reads {
    pub fn needs_faces(&self) -> bool {
        self.is_ranked || !self.counts.is_empty()
    }
}

/// A count is typed by the name of its step only if it is that step's value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Share {
    #[default]
    Whole,
    /// It is added to, multiplied or divided.
    Part,
    TakenAway,
    /// It is taken away, but its step says what it is `for`.
    Labelled,
}
