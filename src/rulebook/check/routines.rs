//! Rules and phases, each as a whole.

use std::collections::BTreeMap;
use std::mem::take;

use itertools::Itertools;

use super::scope::Scope;
use super::steps::CLOCK;
use super::{Checker, Noted, Typed};
use crate::base::text::fold;
use crate::rulebook::limits;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Call, Expr, Gift, Input, Op};
use crate::rulebook::program::{KindId, Routine, RoutineId, Slot, Type};
use crate::rulebook::syntax::{self, Field, Formula, Name, Node, Step};

/// Whose steps a routine has.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Rule(&'a [Field]),
    Phase(&'a syntax::Phase),
    /// Those of `when added`.
    Kind(KindId),
}

impl<'a> Checker<'a> {
    pub(super) fn routines(&mut self) {
        let tree = self.tree;
        let names = tree.rules.iter().map(|rule| &rule.name);
        let names = names.chain(tree.phases.iter().map(|phase| &phase.name));
        let named = |name: &Name| Routine {
            name: name.key.clone(),
            place: name.place,
            ..Routine::default()
        };
        let next = Routine { name: "next".into(), ..Routine::default() };
        self.program.routines = names.map(named).chain([next]).collect();
        self.program.rule_count = tree.rules.len();
        for (routine, rule) in self.program.routines.iter_mut().zip(&tree.rules) {
            routine.is_internal = rule.is_internal;
        }
        self.declare_phases();
        self.note_inline_calls();
        let kinds = self.kinds_with_steps();
        for &kind in &kinds {
            self.program[kind].when_added = Some(RoutineId(self.program.routines.len()));
            let name = format!("a new {}", self.program[kind].name);
            self.program.routines.push(Routine { name, ..Routine::default() });
        }
        // A rule may owe one that is checked after it, so all inputs come first.
        for (at, rule) in tree.rules.iter().enumerate() {
            self.named_once("input", rule.inputs.iter().map(|input| &input.name));
            let inputs = self.within(Scope::default(), |checker| checker.begin(&rule.inputs));
            let dice = rule.inputs.iter().find(|input| matches!(input.form, syntax::Form::Dice(_)));
            if let Some(dice) = dice.filter(|_| !rule.is_internal) {
                self.mistake(
                    dice.place,
                    "dice can come only from another rule",
                    "end the rule's first line with `, internal`",
                );
            }
            self.program.routines[at].inputs = inputs;
        }
        let next = self.program.next();
        for id in self.order() {
            self.within(Scope::default(), |checker| match id.0.checked_sub(tree.rules.len()) {
                None => {
                    let rule = &tree.rules[id.0];
                    checker.routine(id, Owner::Rule(&rule.inputs), &[&rule.steps]);
                }
                Some(at) if id < next => {
                    checker.routine(id, Owner::Phase(&tree.phases[at]), &[&tree.phases[at].steps])
                }
                _ if id == next => checker.next(id),
                _ => {
                    let kind = kinds[id.0 - next.0 - 1];
                    checker.routine(id, Owner::Kind(kind), &Vec::from_iter(checker.steps_of(kind)));
                }
            });
        }
        self.check_that_the_turn_stops();
        self.check_that_someone_is_playing();
        self.warn_of_early_defaults();
    }

    /// The steps of each `when added` of a kind.
    pub(super) fn steps_of(&self, kind: KindId) -> impl Iterator<Item = &'a [Step]> + use<'a> {
        let name = self.program[kind].name.clone();
        let written = self.tree.kinds.iter().filter(move |it| it.name.key == name);
        written.map(|kind| &kind.when_added[..]).filter(|steps| !steps.is_empty())
    }

    /// Those that have steps to take when one is added, or whose parts have.
    pub(super) fn kinds_with_steps(&self) -> Vec<KindId> {
        let kinds = (0..self.program.kinds.len()).map(KindId);
        let with_own = kinds.filter(|&kind| self.steps_of(kind).next().is_some());
        let with_wholes = |kind| self.program.wholes_of(kind).map(|part| part.whole).chain([kind]);
        with_own.flat_map(with_wholes).sorted().dedup().collect()
    }

    /// The new thing goes by `this` and by its kind's name. Its parts take their steps first.
    fn begin_kind(&mut self, kind: KindId) {
        let this = self.scope.slot(&self.program[kind].name);
        (self.scope.this, self.scope.this_slot) = (Some(kind), Some(this));
        self.scope.path.set(this, Type::Thing(kind));
        let (list, item) = (self.scope.hidden_slot("loop", 0), self.scope.hidden_slot("item", 0));
        for (field, part) in self.program.parts_of(kind) {
            let (Some(routine), place) = (self.program[part].when_added, self.program[field].place)
            else {
                continue;
            };
            let slot = |slot| Expr::new(Op::Slot(slot), [], place);
            let value = Expr::new(Op::Field(field), [slot(this)], place);
            self.scope.add(Action::Set { slot: list, value, shown: None }, place);
            let top = self.scope.add(Action::Take { list, item, done: 0 }, place);
            let call = Call { routine, inputs: vec![slot(item)], results: Vec::new() };
            self.scope.add(Action::Call(call), place);
            self.scope.add(Action::Again(top), place);
            self.scope.land(top);
        }
    }

    fn begin(&mut self, fields: &[Field]) -> Vec<Input> {
        let fields = &fields[..fields.len().min(limits::NAMES + 1)];
        for (at, field) in fields.iter().enumerate() {
            if self.scope.slot(&field.name.key) != at {
                self.scope.hidden_slot("repeated", at);
            }
        }
        let mut inputs = Vec::new();
        for field in fields {
            inputs.push(self.input(field, &inputs));
        }
        inputs
    }

    fn routine(&mut self, id: RoutineId, owner: Owner, blocks: &[&[Step]]) {
        let (name, place) = (self.program[id].name.clone(), self.program[id].place);
        loop {
            self.scope = Scope { loops: take(&mut self.scope.loops), ..Scope::default() };
            match owner {
                Owner::Rule(inputs) => drop(self.begin(inputs)),
                Owner::Phase(phase) => self.begin_phase(phase),
                Owner::Kind(kind) => self.begin_kind(kind),
            }
            blocks.iter().for_each(|steps| self.give_slots(steps));
            if self.scope.names().count() > limits::NAMES {
                let way_out =
                    format!("a rule may have {}; make part a rule of its own", limits::NAMES);
                self.mistake(place, format!("{name} has too many names"), way_out);
                return;
            }
            blocks.iter().for_each(|steps| self.steps(steps, &name, 0));
            if !self.scope.has_grown || self.spend(place, 1).is_err() {
                break;
            }
        }
        for stop in take(&mut self.scope.stops) {
            self.scope.land(stop);
        }
        if let Some(stopped) = self.scope.stopped.take() {
            self.scope.path.join(&stopped);
        }
        let steps = blocks.first().copied().unwrap_or_default();
        let (goal, gives) = (self.goal(steps), self.gives(steps, self.program[id].is_internal));
        self.check_clock_names(steps, &gives);
        self.settle_throws();
        super::asking::look_ahead(&mut self.scope.code);
        let (code, slots) = (take(&mut self.scope.code), self.scope.slots.len());
        let routine = &mut self.program[id];
        (routine.goal, routine.gives, routine.code, routine.slots) = (goal, gives, code, slots);
    }

    /// Gives a slot to each name that some step sets.
    fn give_slots(&mut self, steps: &[Step]) {
        Step::each(steps, &mut |step| match &step.action {
            syntax::Action::Set { target, .. } => {
                let is_local = |name: &Name| {
                    !self.gives_the_turn(name)
                        && !self.gives_the_go(name)
                        && !self.is_own_field(name)
                };
                target.as_name().filter(is_local).map(|name| self.scope.slot(&name.key));
            }
            syntax::Action::Do { result: Some(name), .. }
            | syntax::Action::Add { result: Some(name), .. } => drop(self.scope.slot(&name.key)),
            _ => {}
        });
    }

    /// `turn = 3`, of which the rule makes no more use, was meant for the clock.
    fn check_clock_names(&mut self, steps: &[Step], gives: &[Gift]) {
        if !self.scope.mistakes.is_empty() {
            return;
        }
        let is_used = |slot: Slot| {
            let mut formulas = self.scope.code.iter().flat_map(|step| step.action.formulas());
            let mut reads =
                |op: &Op| matches!(op, Op::Slot(read) | Op::Faces(read) if *read == slot);
            gives.iter().any(|gift| gift.slot == slot) || formulas.any(|part| part.any(&mut reads))
        };
        let is_idle = |name: &&str| self.scope.slot_of(name).is_some_and(|slot| !is_used(slot));
        let idle: Vec<&str> = CLOCK.into_iter().filter(is_idle).collect();
        Step::each(steps, &mut |step| {
            if let syntax::Action::Set { target, .. } = &step.action
                && let Some(name) = target.as_name().filter(|name| idle.contains(&&*name.key))
            {
                self.sets_the_clock(&name);
            }
        });
    }

    /// It is tested when the rule has ended, wherever it stands.
    fn goal(&mut self, steps: &[Step]) -> Option<Slot> {
        let mut slot = None;
        Step::each(steps, &mut |step| {
            let syntax::Action::Goal(goal) = &step.action else { return };
            if slot.is_some() {
                self.mistake(step.place, "this rule has a goal already", "join the two with `or`");
            }
            let slot = *slot.insert(self.scope.hidden_slot("goal", 0));
            if let Ok(goal) = self.test(goal) {
                self.scope.add(Action::Goal(slot, goal), step.place);
            }
        });
        slot
    }

    fn gives(&mut self, steps: &[Step], is_internal: bool) -> Vec<Gift> {
        if let Some(dice) = self.dice_given(steps).filter(|_| is_internal) {
            return Vec::from_iter(self.gift_of_dice(dice));
        }
        let (mut gives, mut sources) = (Vec::<Gift>::new(), BTreeMap::new());
        Step::each(steps, &mut |step| {
            let syntax::Action::Give(gifts) = &step.action else { return };
            for (name, value) in gifts {
                let source = fold(self.written(value.place));
                if *sources.entry(name.key.clone()).or_insert_with(|| source.clone()) != source {
                    let what = format!("this rule gives another {} already", name.key);
                    self.mistake(value.place, what, "first give one of them a name of its own");
                }
                if !gives.iter().any(|gift| gift.name == name.key) && gives.len() <= limits::NAMES {
                    gives.push(self.gift(name, value).unwrap_or_else(|Noted| Gift {
                        name: name.key.clone(),
                        slot: 0,
                        holds: Type::Unknown,
                        is_always_set: true,
                    }));
                }
            }
        });
        gives
    }

    /// The one thing that a rule gives, if that is dice.
    fn dice_given<'s>(&self, steps: &'s [Step]) -> Option<&'s (Name, Formula)> {
        let mut gifts = Vec::new();
        Step::each(steps, &mut |step| {
            if let syntax::Action::Give(more) = &step.action {
                gifts.extend(more);
            }
        });
        gifts.into_iter().exactly_one().ok().filter(|(_, value)| self.are_dice(value))
    }

    /// They keep their faces, for the rule that has run this one.
    fn gift_of_dice(&mut self, (name, dice): &(Name, Formula)) -> Result<Gift, Noted> {
        let Typed { expr, holds } = self.every_face(dice)?;
        let (slot, value) =
            (self.scope.hidden_slot("dice", 0), Expr::new(Op::Packed, [expr], name.place));
        self.scope.add(Action::Set { slot, value, shown: None }, name.place);
        Ok(Gift { name: name.key.clone(), slot, holds, is_always_set: true })
    }

    fn gift(&mut self, name: &Name, value: &Formula) -> Result<Gift, Noted> {
        let local = match &value.node {
            Node::Field(of, _) => of.as_name().map(|of| format!("{}.{}", of.key, name.key)),
            _ => Some(name.key.clone()),
        };
        let Some((slot, local)) = local.and_then(|local| self.scope.local(&local)) else {
            // `give turn`, a ruling or a field: a value that the rule has not named.
            let typed = self.plain(value, None)?;
            self.without_dice(&typed.expr)?;
            let slot = self.scope.slot(&format!(" give {}", name.key));
            self.scope.add(Action::Set { slot, value: typed.expr, shown: None }, name.place);
            return Ok(Gift {
                name: name.key.clone(),
                slot,
                holds: typed.holds,
                is_always_set: true,
            });
        };
        let (is_always_set, has_dice) = (local.is_sure, !local.throws.is_empty());
        let holds = self.as_one_value(local.holds.clone(), name.place)?;
        let keeps_faces =
            |place: &Place| self.scope.reads.get(place).is_some_and(|it| it.needs_faces());
        if has_dice && self.scope.path.get(slot).is_some_and(|it| it.throws.iter().any(keeps_faces))
        {
            self.scope.read_dice(slot, |reads| reads.is_totalled = true);
            let value = Expr::new(Op::Slot(slot), [], name.place);
            self.scope.add(Action::Set { slot, value, shown: None }, name.place);
        }
        Ok(Gift { name: name.key.clone(), slot, holds, is_always_set })
    }
}
