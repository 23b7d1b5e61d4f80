//! The steps of a rule.

use super::scope::Local;
use super::scope::Share;
use super::{Checked, Checker, Noted, Typed, all};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Arithmetic, Call, Duty, Expr, KindId, Op, Period};
use crate::rulebook::program::{Handful, Piece, Type, Value, name_of};
use crate::rulebook::syntax::{self, Delay, Formula, Name, Node, Step};

/// A rule may take one of these names for a value of its own, but that moves no clock.
pub(super) const CLOCK: [&str; 5] = ["turn", "phase", "playing", "month", "season"];

impl Checker<'_> {
    /// `rule` is what dice are called when no name is given to them.
    pub(super) fn steps(&mut self, steps: &[Step], rule: &str, depth: usize) {
        for step in steps {
            self.scope.label = rule.into();
            let start = self.scope.code.len();
            self.scope.purpose =
                step.label.as_ref().and_then(|label| self.label(label, false).ok());
            let spent = self.spend(step.place, 10 + self.scope.slots.len());
            let checked = spent.and_then(|()| self.step(step, rule, depth));
            let is_sound = checked.is_ok() && self.scope.mistakes.is_empty();
            if let Ok(Some(action)) = checked {
                self.scope.add(action, step.place);
            }
            self.scope.purpose = None;
            let is_idle = || self.scope.code[start..].iter().all(|it| it.label.is_none());
            if step.label.is_some() && is_sound && is_idle() {
                let way_out = "put it straight after the dice, on the line that throws them";
                self.mistake(step.place, "`for` has no dice to name here", way_out);
            }
        }
    }

    /// A player who is to decide must see each die, where a result gives their total.
    pub(super) fn label(
        &mut self,
        label: &[syntax::Piece],
        is_a_question: bool,
    ) -> Checked<Vec<Piece>> {
        let pieces = all(label.iter().map(|piece| match piece {
            syntax::Piece::Value(dice) if is_a_question && self.are_dice(dice) => {
                self.each_face(dice).map(|faces| vec![Piece::Value(faces.expr, faces.holds)])
            }
            _ => self.pieces(std::slice::from_ref(piece)),
        }))?
        .concat();
        Piece::formulas(&pieces).try_for_each(|formula| self.without_dice(formula))?;
        Ok(pieces)
    }

    fn delay(&mut self, delay: Option<&Delay>) -> Checked<Option<(Expr, Period)>> {
        Ok(match delay {
            Some(Delay::For(length, period)) => Some((self.whole(length, "a delay")?, *period)),
            Some(Delay::Until(phase, side)) => {
                let at = self.phase_awaited(phase)?;
                Some((self.whose_phase(at, side.as_ref(), phase.place)?, Period::Phase(at)))
            }
            None => None,
        })
    }

    fn owe(&mut self, call: &syntax::Call, delay: Option<&Delay>, duty: Duty) -> Checked<Action> {
        let (delay, rule) = (self.delay(delay), self.rule(&call.rule)?);
        let inputs = self.inputs(rule, call, duty != Duty::Automatic)?;
        if let Some(dice) = inputs.iter().find(|input| matches!(input.op, Op::Packed)) {
            return Err(self.mistake(
                dice.place,
                "dice cannot be kept for later",
                "hand on a count",
            ));
        }
        Ok(Action::Owe { rule, inputs, delay: delay?, duty })
    }

    /// A side, or the side of a thing.
    pub(super) fn side_of(&mut self, whose: &Formula) -> Checked<Expr> {
        match self.plain(whose, None)? {
            Typed { expr, holds: Type::Thing(KindId::SIDE) } => Ok(expr),
            Typed { expr, holds: Type::Thing(kind) }
                if let Some(side) = self.program.field_of(kind, "side") =>
            {
                Ok(self.read_field(expr, side, whose.place)?.expr)
            }
            other => Err(self.misfit(whose.place, &other.holds, &Type::Thing(KindId::SIDE))),
        }
    }

    fn kind_of_several(&mut self, things: &Formula) -> Checked<Option<KindId>> {
        if things.as_name().is_some_and(|name| !self.is_list(&name.key)) {
            return Ok(None);
        }
        Ok(match self.formula(things, None)?.holds.item() {
            Some(Type::Thing(kind)) => Some(kind),
            _ => None,
        })
    }

    fn lists_keywords(&self, kind: KindId, field: &Name) -> bool {
        let field = self.program.field_of(kind, &field.key).map(|field| &self.program[field].holds);
        matches!(field, Some(Type::Word(words)) if words.is_list)
    }

    /// Gives its last instruction, if that is still to be added.
    fn step(&mut self, step: &Step, rule: &str, depth: usize) -> Checked<Option<Action>> {
        use syntax::Action as Written;
        let place = step.place;
        Ok(Some(match &step.action {
            // An amount that is added or taken might be meant for each, or for them all together.
            Written::Set { target, change, value }
                if let Node::Field(things, field) = &target.node
                    && let Some(kind) = self.kind_of_several(things)?
                    && (change.is_none() || self.lists_keywords(kind, field)) =>
            {
                let (target, value) = (Formula::of_each_one(field.clone()), value.clone());
                let set = Step::new(
                    Written::Set { target, change: *change, value },
                    place,
                    step.label.clone(),
                );
                let action = Written::for_each_one((**things).clone(), vec![set]);
                self.block(&Step::new(action, place, None), rule, depth);
                return Ok(None);
            }
            Written::Set { target, change, value } => {
                if let Some(steps) = self.setting_chosen_field(step, (target, *change, value))? {
                    self.steps(&steps, rule, depth);
                    return Ok(None);
                }
                let set = self.set(target, *change, value, place);
                self.reassign(target, value);
                set?
            }
            Written::Do { result, call } => self.call(result.as_ref(), call)?,
            Written::Refuse(pieces) => Action::Refuse(self.pieces(pieces)?),
            Written::Say(pieces) => Action::Say(self.pieces(pieces)?),
            Written::Owe { call, delay, duty } => self.owe(call, delay.as_ref(), *duty)?,
            Written::Cancel(call) => {
                let rule = self.rule(&call.rule)?;
                Action::Cancel { rule, inputs: self.inputs(rule, call, true)? }
            }
            Written::Victory(winner) if winner.as_name().is_some_and(|it| it.key == "none") => {
                Action::Victory(Expr::constant(Value::None, winner.place))
            }
            Written::Victory(winner) => Action::Victory(self.side_of(winner)?),
            Written::Tell { delay: Some(Delay::Until(phase, _)), .. } => {
                let way_out = "write it like `in 2 turns`";
                return Err(self.mistake(phase.place, "a letter cannot wait for a phase", way_out));
            }
            Written::Tell { to, pieces, delay } => {
                let (side, pieces) = (self.side_of(to), self.pieces(pieces));
                Action::Tell { delay: self.delay(delay.as_ref())?, side: side?, pieces: pieces? }
            }
            Written::Add { result, addition } => return self.add(result.as_ref(), addition, place),
            Written::Reveal(thing) => self.reveal(thing)?,
            Written::Remove(thing) => self.remove(thing)?,
            Written::Advance { length, is_months, unit } => {
                self.pass_time(length, *unit, *is_months)?
            }
            Written::Discard(card, deck) => self.discard(card, deck)?,
            Written::Shuffle(deck) => Action::Shuffle(self.deck(deck)?),
            Written::NextPhase(name) => self.next_phase(name, place)?,
            Written::Next(skip) => match self.scope.goes_on {
                Some(_) if skip.is_some() => {
                    let what = "a phase's own steps cannot pass over other phases";
                    return Err(self.mistake(
                        place,
                        what,
                        "write `next` in each, or put this in a rule",
                    ));
                }
                Some(slot) => Action::Set { slot, value: Expr::constant(true, place), shown: None },
                None => {
                    if let Some(skip) = skip {
                        self.scope.add(Action::Skip(*skip), place);
                    }
                    let routine = self.program.next();
                    Action::Call(Call { routine, inputs: Vec::new(), results: Vec::new() })
                }
            },
            _ => {
                self.block(step, rule, depth);
                return Ok(None);
            }
        }))
    }

    pub(super) fn pieces(&mut self, pieces: &[syntax::Piece]) -> Checked<Vec<Piece>> {
        all(pieces.iter().map(|piece| match piece {
            syntax::Piece::Words(words) => Ok(Piece::Words(words.clone())),
            syntax::Piece::Value(dice) if self.worded_dice(dice) > Some(Handful::One) => {
                self.each_face(dice).map(|faces| Piece::Value(faces.expr, faces.holds))
            }
            syntax::Piece::Value(formula) => {
                let Typed { expr, holds } = self.formula(formula, None)?;
                Ok(Piece::Value(expr, self.as_one_value(holds, formula.place)?))
            }
        }))
    }

    fn call(&mut self, result: Option<&Name>, call: &syntax::Call) -> Checked<Action> {
        let routine = self.rule(&call.rule);
        let inputs =
            routine.as_ref().map_err(|_| Noted).and_then(|it| self.inputs(*it, call, false));
        let mut results = Vec::new();
        if let Some(result) = result {
            let prefix = format!("{}.", result.key);
            for slot in 0..self.scope.slots.len() {
                if self.scope.slots[slot].starts_with(&prefix) {
                    self.scope.path.put(slot, None);
                }
            }
            // A rule that runs itself has not been checked, so what it gives is not known.
            let called = routine.as_ref().ok().map(|&routine| &self.program[routine]);
            let gives = called.filter(|it| it.slots > 0).map(|it| it.gives.clone());
            let slot = self.scope.slot(&result.key);
            let is_known =
                gives.is_some() || self.mistakes.is_empty() && self.scope.mistakes.is_empty();
            self.scope.path.set(slot, if is_known { Type::Result } else { Type::Unknown });
            if let Some(dice) =
                gives.iter().flatten().find(|gift| matches!(gift.holds, Type::Throw(..)))
            {
                let (what, rule) = (format!("its {} is dice", dice.name), &call.rule.key);
                return Err(self.mistake(
                    call.rule.place,
                    what,
                    format!("leave out `do`: {} = {rule}(…)", result.key),
                ));
            }
            for gift in gives.unwrap_or_default() {
                let slot = self.scope.slot(&format!("{prefix}{}", gift.name));
                let local =
                    Local { holds: gift.holds, is_sure: gift.is_always_set, throws: Vec::new() };
                self.scope.path.put(slot, Some(local));
                results.push((gift.slot, slot));
            }
        }
        Ok(Action::Call(Call { routine: routine?, inputs: inputs?, results }))
    }

    fn set(
        &mut self,
        target: &Formula,
        by: Option<Arithmetic>,
        value: &Formula,
        place: Place,
    ) -> Checked<Action> {
        let Some(name) = target.as_name().filter(|name| !self.is_own_field(name)) else {
            return self.change(target, by, value);
        };
        // What is taken from the hits is not hits.
        let share;
        (self.scope.label, share) = match (by, self.scope.purpose.as_deref()) {
            (Some(Arithmetic::Subtract), Some([Piece::Words(what)])) => {
                (name_of(what).into(), Share::Labelled)
            }
            _ => (name.key.as_str().into(), Share::Whole),
        };
        if by.is_none() && self.gives_the_turn(&name) {
            return Ok(Action::GiveTurn(self.fitting(
                value,
                &Type::Thing(KindId::SIDE),
                "playing",
            )?));
        }
        if let Some(kind) =
            self.program.acting_kind.filter(|_| by.is_none() && self.gives_the_go(&name))
        {
            return Ok(Action::GiveGo(self.fitting(value, &Type::Thing(kind), "acting")?));
        }
        let was_set = self.scope.local(&name.key).is_some();
        let slot = self.scope.slot(&name.key);
        let checked = self.as_share(share, |it| it.new_value(&name, target, by, value, place));
        let Ok(Typed { expr, holds }) = checked else {
            if by.is_none() || self.scope.path.get(slot).is_none() {
                self.scope.path.set(slot, Type::Unknown);
            }
            return Err(Noted);
        };
        if expr.is_throw() {
            self.scope.path.put(slot, Some(Local { holds, is_sure: true, throws: vec![place] }));
            return Ok(Action::Keep { slot, throw: expr, counts: Vec::new(), aims: Vec::new() });
        }
        let holds = self.as_one_value(holds, value.place);
        self.scope.path.set(slot, holds.as_ref().map_or(Type::Unknown, Type::clone));
        // `why` need not show that `hits = 0` comes to 0, unless that undoes an earlier step.
        let shown = Some(holds?).filter(|_| was_set || expr.as_constant().is_none());
        Ok(Action::Set { slot, value: expr, shown })
    }

    /// In a kind's steps, its fields go by their bare names.
    pub(super) fn is_own_field(&self, name: &Name) -> bool {
        self.scope.this.is_some_and(|kind| self.program.field_of(kind, &name.key).is_some())
    }

    /// Whether a step that sets this name is `playing = SIDE`.
    pub(super) fn gives_the_turn(&self, name: &Name) -> bool {
        name.key == "playing"
            && self.scope.slot_of("playing").is_none()
            && self.tree.phases.iter().any(|phase| phase.by_side || phase.alternating.is_some())
    }

    /// The same for `acting = THING`.
    pub(super) fn gives_the_go(&self, name: &Name) -> bool {
        name.key == "acting"
            && self.scope.slot_of("acting").is_none()
            && self.program.acting_kind.is_some()
    }

    fn new_value(
        &mut self,
        name: &Name,
        target: &Formula,
        by: Option<Arithmetic>,
        value: &Formula,
        place: Place,
    ) -> Checked<Typed> {
        let local = self.scope.local(&name.key).map(|(_, local)| local.holds.clone());
        if local.is_none() && self.ruling_called(&name.key).is_some() {
            let way_out =
                format!("the referee types `rule {} VALUE`; here, use another name", name.key);
            return Err(self.mistake(name.place, "a step cannot change a ruling", way_out));
        }
        match (by, local) {
            (Some(_), None) if CLOCK.contains(&&*name.key) => Err(self.sets_the_clock(name)),
            (Some(by), _) => self.arithmetic(by, target, value, place),
            (None, Some(Type::Word(words))) => self.formula(value, Some(&words)),
            (None, _) => self.formula(value, None),
        }
    }

    pub(super) fn sets_the_clock(&mut self, name: &Name) -> Noted {
        let way_out = match &*name.key {
            "playing" => "give the book a phase `by side`, and write `playing = SIDE`",
            "month" | "season" => "the referee types `advance`; for a value, use another name",
            _ => "the step `next` moves the clock on; for a value, use another name",
        };
        self.mistake(name.place, format!("this would not change {}", name.key), way_out)
    }

    /// A name whose faces nobody reads needs only the total.
    pub(super) fn settle_throws(&mut self) {
        for instruction in &mut self.scope.code {
            let Action::Keep { slot, throw, counts, .. } = &mut instruction.action else {
                continue;
            };
            match self.scope.reads.remove(&instruction.place).filter(|reads| reads.needs_faces()) {
                Some(reads) if reads.is_ranked || reads.is_totalled => {}
                Some(reads) => *counts = reads.counts,
                None => {
                    let (slot, value) = (*slot, throw.clone());
                    instruction.action = Action::Set { slot, value, shown: None };
                }
            }
        }
    }
}
