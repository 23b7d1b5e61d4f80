//! Phases, who plays in them, and the routine that `next` runs.

use std::mem::take;

use super::scope::Scope;
use super::{Checked, Checker, Noted, Typed};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Call, Clock, Expr, KindId, Op, Phase, Relation};
use crate::rulebook::program::{FieldId, RoutineId, Skip, Slot, Snapshot, Value};
use crate::rulebook::syntax::{self, Formula, Name, Node};

/// The slot of a phase that says whether it went on to the next.
const GOES_ON: Slot = 0;

/// The kind after `for each`.
fn kind_of(actors: &Formula) -> Option<&Name> {
    match &actors.node {
        Node::Every { kind, .. } => Some(kind),
        Node::Where(parts) | Node::By(parts) => kind_of(&parts[0]),
        Node::As(list, _) => kind_of(list),
        _ => None,
    }
}

fn always_goes_on(phase: &syntax::Phase) -> bool {
    use syntax::Action::{Next, NextPhase};
    phase.is_an_ending || phase.steps.iter().any(|it| matches!(it.action, Next(_) | NextPhase(_)))
}

/// Gives the first go of a phase, and is true if it has goes and nobody to take them. Once a whole
/// turn has been passed over it is false, or an empty table would never stop the clock.
fn nobody_can_play(phases: &[Phase], passes: Slot, place: Place) -> Expr {
    let formula = |op, parts: Vec<Expr>| Expr::new(op, parts, place);
    let with_goes = phases.iter().filter(|it| it.alternating.is_some() || it.actors.is_some());
    let names = with_goes.map(|phase| Expr::constant(phase.word.clone(), place));
    let among = [formula(Op::Clock(Clock::Phase), vec![])].into_iter().chain(names).collect();
    let has_goes = formula(Op::In { ignores_values: false }, among);
    let is_idle = formula(Op::Not, vec![formula(Op::HandOver { may_stay: true }, vec![])]);
    let counts = vec![formula(Op::Slot(passes), vec![]), Expr::constant(phases.len(), place)];
    let is_early = formula(Op::Compare(Relation::Less), counts);
    formula(Op::And, vec![has_goes, formula(Op::And, vec![is_idle, is_early])])
}

impl Checker<'_> {
    pub(super) fn declare_phases(&mut self) {
        for (phase, at) in self.tree.phases.iter().zip(self.tree.rules.len()..) {
            let alternating = phase.alternating.as_ref().and_then(|test| self.can_play(test).ok());
            let actors = phase.actors.as_ref().and_then(|list| self.actors(list).ok());
            self.program.phases.push(Phase {
                word: phase.word.clone(),
                by_side: phase.by_side,
                stands_alone: phase.stands_alone,
                is_once: phase.is_once,
                is_an_ending: phase.is_an_ending,
                alternating,
                is_simultaneous: phase.is_simultaneous,
                actors,
                routine: RoutineId(at),
            });
        }
        self.order_of_play();
        self.warn_of_early_nexts();
    }

    /// What must be known of the phases before any field is checked.
    pub(super) fn foresee_phases(&mut self) {
        let phases = &self.tree.phases;
        let first = phases.iter().filter_map(|phase| kind_of(phase.actors.as_ref()?)).next();
        self.program.acting_kind = first.and_then(|kind| self.kind_called(&kind.key));
        self.program.spares = phases.iter().any(|phase| phase.is_simultaneous);
    }

    /// Makes a field keep what another had at the start of a phase. Until then, it has that one's
    /// first value, which is given.
    pub(super) fn snapshot(
        &mut self,
        field: FieldId,
        of: &Name,
        phase: Option<&Name>,
    ) -> Checked<Typed> {
        let kind = self.program[field].kind;
        let at = phase.map(|it| self.phase_called(it, "or write `each phase`")).transpose()?;
        let source = self.own_field(kind, of)?;
        let first = self.read_field(Expr::new(Op::This, [], of.place), source, of.place)?;
        if first.holds.item().is_some() || first.expr.throws {
            let what = format!("{} is not one value that can be kept", of.key);
            return Err(self.mistake(of.place, what, "name a number, a flag or a word"));
        }
        self.program[field].is_internal = true;
        self.program.snapshots.push(Snapshot { field, of: source, phase: at });
        Ok(first)
    }

    /// Its place in the turn.
    fn phase_called(&mut self, name: &Name, otherwise: &str) -> Checked<usize> {
        let phases = &self.tree.phases;
        phases.iter().position(|it| it.name.key == name.key).ok_or_else(|| {
            let what = format!("there is no phase called {}", self.written(name.place));
            self.unknown(name, what, phases.iter().map(|it| &it.name.key), otherwise)
        })
    }

    /// The same, for something that is to wait for it.
    pub(super) fn phase_awaited(&mut self, name: &Name) -> Checked<usize> {
        let at = self.phase_called(name, "")?;
        if always_goes_on(&self.tree.phases[at]) {
            let what = "play never rests in this phase, so nothing can wait for it";
            return Err(self.mistake(name.place, what, "take `next` out of it, or name another"));
        }
        Ok(at)
    }

    /// What follows `in phase NAME of`, or else none.
    pub(super) fn whose_phase(
        &mut self,
        at: usize,
        side: Option<&Formula>,
        place: Place,
    ) -> Checked<Expr> {
        let Some(side) = side else { return Ok(Expr::constant(Value::None, place)) };
        if !self.tree.phases[at].by_side {
            let way_out = "leave out `of`; or make it a `by side` or an `in turn` phase";
            return Err(self.mistake(place, "this phase is no one side's", way_out));
        }
        self.side_of(side)
    }

    /// `next phase NAME`. Like `next`, it waits for the rest of a phase's own steps.
    pub(super) fn next_phase(&mut self, name: &Name, place: Place) -> Checked<Action> {
        let phase = self.phase_called(name, "")?;
        self.scope.add(Action::Skip(Skip::To(phase)), place);
        let yes = Expr::constant(true, place);
        Ok(match self.scope.goes_on {
            Some(slot) => Action::Set { slot, value: yes, shown: None },
            None => {
                let routine = self.program.next();
                Action::Call(Call { routine, inputs: vec![yes], results: Vec::new() })
            }
        })
    }

    fn actors(&mut self, written: &Formula) -> Checked<Expr> {
        let list = self.within(Scope::default(), |checker| {
            let (list, _) = checker.list(written, None)?;
            checker.without_dice(&list).map(|()| list)
        })?;
        let kind = kind_of(written).and_then(|kind| self.kind_called(&kind.key));
        match (kind, self.program.acting_kind) {
            (Some(kind), Some(first)) if kind != first => {
                let what =
                    format!("in an earlier phase each {} has a go", self.program[first].name);
                Err(self.mistake(written.place, what, "make them types of one kind"))
            }
            (Some(KindId::SIDE | KindId::GAME) | None, _) => {
                let way_out =
                    "write it like `for each unit where ready by initiative`, or `in turn`";
                Err(self.mistake(written.place, "these cannot have a go each", way_out))
            }
            (_, None) => Err(Noted),
            _ => Ok(list),
        }
    }

    pub(super) fn check_that_the_turn_stops(&mut self) {
        let tree = self.tree;
        let goes_on = |it: &syntax::Phase| it.is_once || always_goes_on(it);
        if let Some(last) = tree.phases.last().filter(|_| tree.phases.iter().all(goes_on)) {
            let what = "every phase goes on to the next, so the turn would never stop";
            self.mistake(last.name.place, what, "take `next` out of one; the referee types it");
        }
    }

    fn order_of_play(&mut self) {
        for kind in &self.tree.kinds {
            for order in &kind.orders {
                let checked = self.within(Scope::of_kind(KindId::SIDE, ""), |checker| {
                    if kind.name.key != "side" || checker.program.order_of_play.is_some() {
                        let what = "only the sides have an order of play, and only one";
                        return Err(checker.mistake(
                            order.place,
                            what,
                            "put it under `extend side`",
                        ));
                    }
                    let order = checker.number(order)?.expr;
                    checker.without_dice(&order).map(|()| order)
                });
                if let Ok(order) = checked {
                    self.program.order_of_play = Some(order);
                }
            }
        }
    }

    /// The test of `alternating while`.
    fn can_play(&mut self, test: &Formula) -> Checked<Expr> {
        self.within(Scope::default(), |checker| {
            let test = checker.test(test)?;
            checker.without_dice(&test).map(|()| test)
        })
    }

    pub(super) fn begin_phase(&mut self, phase: &syntax::Phase) {
        let (slot, place) = (self.scope.hidden_slot("next", GOES_ON), phase.name.place);
        self.scope.goes_on = Some(slot);
        if phase.is_an_ending {
            self.go_on(place);
        }
        if phase.is_once {
            let turns = [Expr::new(Op::Clock(Clock::Turn), [], place), Expr::constant(1i64, place)];
            self.pass_over_if(Expr::new(Op::Compare(Relation::More), turns, place), false);
        }
        if let Some(Ok(test)) = phase.provided.as_ref().map(|test| self.test(test)) {
            // Everyone can see what phase it is.
            let test = Expr::new(Op::Reveal, [test], place);
            let has_an_ending = self.has_an_ending(phase);
            self.pass_over_if(Expr::new(Op::Not, [test], place), has_an_ending);
        }
    }

    fn go_on(&mut self, place: Place) {
        let value = Expr::constant(true, place);
        self.scope.add(Action::Set { slot: GOES_ON, value, shown: None }, place);
    }

    fn pass_over_if(&mut self, test: Expr, and_its_ending: bool) {
        let place = test.place;
        let is_played = self.scope.add(Action::Unless(test, 0), place);
        self.go_on(place);
        if and_its_ending {
            self.scope.add(Action::Advance, place);
        }
        let stop = self.scope.add(Action::Jump(0), place);
        self.scope.stops.push(stop);
        self.scope.land(is_played);
    }

    fn has_an_ending(&self, phase: &syntax::Phase) -> bool {
        let mut from_it = self.tree.phases.iter().skip_while(|it| !std::ptr::eq(*it, phase));
        from_it.nth(1).is_some_and(|next| next.is_an_ending)
    }

    /// Moves the clock and runs the phase that it comes to, for as long as phases go on. Given a yes,
    /// it passes over any goes that are left in this phase.
    pub(super) fn next(&mut self, id: RoutineId) {
        let place = self.tree.phases.first().map(|phase| phase.name.place).unwrap_or_default();
        let (goes_on, passes) = (0, 1);
        let set = |slot, value: i64| Action::Set {
            slot,
            value: Expr::constant(value, place),
            shown: None,
        };
        let scope = &mut self.scope;
        let alternates =
            self.tree.phases.iter().any(|it| it.alternating.is_some() || it.actors.is_some());
        let has_no_go_left =
            Expr::new(Op::Not, [Expr::new(Op::HandOver { may_stay: false }, [], place)], place);
        let is_over =
            Expr::new(Op::Or, [Expr::new(Op::Slot(goes_on), [], place), has_no_go_left], place);
        let stays = alternates.then(|| scope.add(Action::Unless(is_over, 0), place));
        scope.add(set(passes, 0), place);
        let top = scope.add(Action::Pass(passes), place);
        scope.add(set(goes_on, 0), place);
        scope.add(Action::Advance, place);
        // Last first, since a phase that is passed over moves the clock on to its own ending.
        for phase in
            self.program.phases.iter().rev().filter(|it| !self.program[it.routine].code.is_empty())
        {
            let now = Expr::new(Op::Clock(Clock::Phase), [], place);
            let parts = [now, Expr::constant(phase.word.clone(), place)];
            let skip = Action::Unless(Expr::new(Op::Compare(Relation::Equal), parts, place), 0);
            let skip = scope.add(skip, place);
            let results = vec![(GOES_ON, goes_on)];
            scope.add(
                Action::Call(Call { routine: phase.routine, inputs: Vec::new(), results }),
                place,
            );
            scope.land(skip);
        }
        if alternates {
            let rests = Expr::new(Op::Not, [Expr::new(Op::Slot(goes_on), [], place)], place);
            let skip = scope.add(Action::Unless(rests, 0), place);
            let value = nobody_can_play(&self.program.phases, passes, place);
            scope.add(Action::Set { slot: goes_on, value, shown: None }, place);
            scope.land(skip);
        }
        let done = scope.add(Action::Unless(Expr::new(Op::Slot(goes_on), [], place), 0), place);
        scope.add(Action::Again(top), place);
        scope.land(done);
        stays.into_iter().for_each(|stays| scope.land(stays));
        self.begin_the_go(place);
        (self.program[id].code, self.program[id].slots) = (take(&mut self.scope.code), 2);
    }

    /// Takes the steps of `at each go`, if `next` has handed one out.
    fn begin_the_go(&mut self, place: Place) {
        for phase in &self.tree.phases {
            let Some(routine) = phase.at_each_go.map(RoutineId) else { continue };
            let now = Expr::new(Op::Clock(Clock::Phase), [], place);
            let parts = [now, Expr::constant(phase.word.clone(), place)];
            let is_now = Expr::new(Op::Compare(Relation::Equal), parts, place);
            let has_a_go = Expr::new(Op::HandOver { may_stay: true }, [], place);
            let skip = Action::Unless(Expr::new(Op::And, [is_now, has_a_go], place), 0);
            let skip = self.scope.add(skip, place);
            let call = Call { routine, inputs: Vec::new(), results: Vec::new() };
            self.scope.add(Action::Call(call), place);
            self.scope.land(skip);
        }
    }
}
