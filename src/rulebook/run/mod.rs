//! Running a book's rules. Play, sampling and the exact odds all use this one machine, each with
//! a [`Host`] of its own.

mod aims;
mod asking;
mod charts;
mod clock;
mod debts;
mod drawing;
mod fields;
mod formulas;
mod goes;
mod host;
mod keywords;
mod map;
mod position;
mod questions;
mod rerolls;
mod simultaneous;
mod steps;
mod things;
mod throws;
mod totals;
mod veils;

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use charts::{LookedUp, cell_value};
pub use host::{Campaign, CutShort, Delay, Event, Host, NewThing, Policy, Said, Wanted};
pub use position::{Position, Spot, Touch};
pub use steps::Flow;
pub use totals::TotalOf;
pub use veils::Veil;

use super::limits;
use super::mistake::Place;
use super::program::{
    Action, Address, Call, Expr, FieldId, KindId, Program, RoutineId, Slot, Thing, Value,
};
use crate::base::error::{Error, Result, error};
use crate::base::text::grouped;

pub struct Machine<'a, H> {
    pub program: &'a Program,
    pub host: H,
    pub position: Position,
    /// Where the slots of the rule that is running begin.
    pub frame: usize,
    /// `goal` lines are worked out only for `odds until`.
    pub seeks_goal: bool,
    /// Counted, so that no book can run for long.
    pub work: u64,
    pub most_work: u64,
    /// The fields that were typed for a new thing, which its steps leave as they are.
    pub typed: Vec<(Thing, FieldId)>,
    /// How many rules are waiting for the one that is running.
    callers: usize,
    /// What the campaign held when the command began.
    before: FxHashMap<Spot, Value>,
    things: FxHashMap<KindId, Value>,
    /// Fields that had no value, and took their defaults.
    defaulted: Vec<Spot>,
    /// The things that are new in this command, whose fields start as they are worked out.
    new: FxHashMap<Thing, KindId>,
    /// Their fields that have yet to start.
    unstarted: IndexSet<(Thing, FieldId), FxBuildHasher>,
    veils: veils::Veils,
    /// What the step that is being taken says that its dice are for.
    label: Option<Rc<str>>,
    has_put_off_a_count: bool,
    /// The name that the step is giving new dice to.
    replaced: Option<Slot>,
    /// It is working out whether a thing is out, as every list does for each thing in it.
    is_judging_out: bool,
    is_finding_actor: bool,
    /// The clock has moved in this command, and time passes for hidden things too.
    pub is_in_phase: bool,
    /// A step has gone to a phase by its name, which may leave the clock reading as it did.
    pub has_jumped: bool,
    secret: Option<Secret>,
    this: Option<Thing>,
    /// The item that each list being worked through is at.
    items: Vec<Value>,
    /// In a test of each die: the face, any that it is paired with, and what else the test needs.
    face: Value,
    paired_face: Value,
    held: Vec<Value>,
}

/// A pass of `each` for a hidden thing, which leaves no mark on a rule that may not peek.
struct Secret {
    /// The frame and the address of the loop's top.
    top: (usize, Address),
    slots: Vec<Value>,
}

impl<'a, H: Host> Machine<'a, H> {
    pub fn new(program: &'a Program, host: H) -> Self {
        Self {
            program,
            host,
            position: Position::default(),
            frame: 0,
            seeks_goal: false,
            work: 0,
            most_work: limits::WORK,
            typed: Vec::new(),
            callers: 0,
            before: FxHashMap::default(),
            things: FxHashMap::default(),
            defaulted: Vec::new(),
            new: FxHashMap::default(),
            unstarted: IndexSet::default(),
            veils: veils::Veils::default(),
            label: None,
            has_put_off_a_count: false,
            replaced: None,
            is_judging_out: false,
            is_finding_actor: false,
            is_in_phase: false,
            has_jumped: false,
            secret: None,
            this: None,
            items: Vec::new(),
            face: Value::Unset,
            paired_face: Value::Unset,
            held: Vec::new(),
        }
    }

    /// Runs a rule as a command, leaving its names and its changes in the position.
    pub fn run(&mut self, routine: RoutineId, inputs: &[Value]) -> Result<()> {
        self.position.begin(inputs, self.program[routine].slots);
        self.routine(routine)?;
        self.set_veil(Veil::Open)
    }

    fn routine(&mut self, routine: RoutineId) -> Result<()> {
        let (routine, mut at) = (&self.program[routine], 0);
        let (is_real, began) = (self.host.is_real(), self.work);
        let mut course = (is_real && self.program.has_secrets).then(|| self.veiled_course(routine));
        loop {
            // A `stop` that is for a hidden thing ends only its own pass.
            let is_over = |top| top == at || at >= routine.code.len();
            let frame = self.frame;
            if let Some(secret) = self.secret.take_if(|it| it.top.0 == frame && is_over(it.top.1)) {
                if !self.host.campaign().peeks() {
                    self.position.slots = secret.slots;
                }
                at = secret.top.1;
                self.host.tell(Event::Concerning(None))?;
            }
            let Some(instruction) = routine.code.get(at) else { return Ok(()) };
            course.as_mut().map(|course| self.veil_before(course, at)).transpose()?;
            let flow = if is_real {
                self.step_with_real_dice(routine, instruction, (began, at))?
            } else {
                self.step(routine, instruction)?
            };
            course.iter_mut().for_each(|course| self.veil_after(course, at));
            at = match flow {
                Flow::On => {
                    if let Action::Take { item, .. } = instruction.action {
                        self.conceal_if_hidden(item, at)?;
                    }
                    at + 1
                }
                Flow::To(address) => address,
                Flow::Into(call) => {
                    self.follow(call, routine.slots)?;
                    self.veil_results(call, routine.slots);
                    at + 1
                }
            };
        }
    }

    fn conceal_if_hidden(&mut self, item: usize, top: Address) -> Result<()> {
        let item = self.slot(item).clone();
        if !self.is_hidden(&item) {
            return Ok(());
        }
        self.secret = Some(Secret { top: (self.frame, top), slots: self.position.slots.clone() });
        self.host.tell(Event::Concerning(item.thing()))
    }

    /// Moves into the frame after one of so many slots.
    pub fn enter(&mut self, slots: usize) {
        (self.frame, self.callers) = (self.frame + slots, self.callers + 1);
    }

    pub fn leave(&mut self, slots: usize) {
        (self.frame, self.callers) = (self.frame - slots, self.callers - 1);
    }

    /// Runs a rule whose inputs are in place after a frame of so many slots, and takes its results.
    pub fn follow(&mut self, call: &Call, slots: usize) -> Result<()> {
        self.enter(slots);
        let ran = self.routine(call.routine);
        self.leave(slots);
        ran.map(|()| self.position.come_back(call, self.frame, slots))
    }

    /// Works out a formula of a kind for one thing.
    pub fn about(&mut self, thing: Thing, formula: &Expr) -> Result<Value> {
        let outer = self.this.replace(thing);
        let value = self.value(formula);
        self.this = outer;
        value
    }

    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work as u64;
        if self.work > self.most_work { Err(self.overworked()) } else { Ok(()) }
    }

    #[cold]
    fn overworked(&self) -> Error {
        error!("{} takes more than {} steps over that", self.program.file, grouped(limits::WORK))
            .hint("look for loops inside loops, and have one command do less")
    }

    #[cold]
    fn fault(&self, place: Place, what: impl Into<String>, way_out: &str) -> Error {
        self.program.fault(place, Error::new(what).hint(way_out))
    }

    fn written(&self, place: Place) -> &'a str {
        place.of(&self.program.text)
    }
}
