//! `hide`, and the rules whose typed line would give a hidden value away.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::scope::Scope;
use super::{Checked, Checker};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Expr, Op, Origin, Piece, Program, Secrecy, Target, Type};
use crate::rulebook::program::{Arithmetic, Field, Input, KindId, Routine, Slot, Snapshot};
use crate::rulebook::syntax::{Formula, Hidden};

impl Checker<'_> {
    pub(super) fn hide_fields(&mut self) {
        for kind in &self.tree.kinds {
            let Some(id) = self.kind_called(&kind.name.key) else { continue };
            for Hidden { name, secrecy, test } in &kind.hidden {
                let Ok(field) = self.own_field(id, name) else { continue };
                let way_out = match self.program[field].origin {
                    _ if name.key == "out" => "everyone can see what is out",
                    Origin::Borrowed { .. } => "a book may hide only the fields that it declares",
                    Origin::Parts { .. } | Origin::Whole => {
                        "hide the part's own fields; or `secret add` the whole"
                    }
                    _ => {
                        (self.program[field].secrecy, self.program.has_secrets) =
                            (Some(*secrecy), true);
                        self.program[field].hidden_while =
                            test.as_ref().and_then(|test| self.while_hidden(id, test).ok());
                        continue;
                    }
                };
                self.mistake(name.place, format!("{} cannot be hidden", name.key), way_out);
            }
        }
        if self.program.has_secrets {
            self.hide_snapshots();
            self.note_what_shows_through();
        }
    }

    fn while_hidden(&mut self, kind: KindId, test: &Formula) -> Checked<Expr> {
        self.within(Scope::of_kind(kind, ""), |checker| {
            let test = checker.test(test)?;
            checker.without_dice(&test).map(|()| test)
        })
    }

    /// Each is as hidden as anything that it is worked out from.
    fn hide_snapshots(&mut self) {
        for at in 0..self.program.snapshots.len() {
            let (program, Snapshot { field, of, .. }) =
                (&self.program, &self.program.snapshots[at]);
            let behind = program[*of].worked().into_iter().flat_map(|it| program.fields_behind(it));
            let secrecy = behind.chain([*of, *field]).filter_map(|it| program[it].secrecy).max();
            let field = *field;
            self.program[field].secrecy = secrecy;
        }
    }

    /// A thing's being out is public, and so is a field that is worked out with `reveal`.
    fn note_what_shows_through(&mut self) {
        let program = &self.program;
        let is_public = |field: &&Field| {
            let reveals = |formula: &Expr| formula.any(&mut |op| matches!(op, Op::Reveal));
            field.name == "out" || field.worked().is_some_and(reveals)
        };
        let public = program.fields.iter().filter(is_public).filter_map(Field::worked);
        let public = public.chain(program.fields.iter().flat_map(|field| &field.hidden_while));
        let together = Expr::new(Op::List, Vec::from_iter(public.cloned()), Place::default());
        for field in program.fields_behind(&together) {
            self.program[field].shows_through = self.program[field].secrecy.is_some();
        }
    }

    /// A rule is secret if it hides an input, or hands one on to something that is hidden.
    pub(super) fn hide_rules(&mut self) {
        let routines = &self.program.routines;
        let mut slots = Vec::from_iter(routines.iter().map(|routine| vec![None; routine.slots]));
        for (at, rule) in self.tree.rules.iter().enumerate() {
            for Hidden { name, secrecy, test } in &rule.hidden {
                if let Some(test) = test {
                    self.mistake(test.place, "an input is hidden for good", "leave out `while`");
                }
                let inputs = || rule.inputs.iter().map(|input| &input.name.key);
                match inputs().position(|input| *input == name.key) {
                    Some(slot) => slots[at][slot] = Some(*secrecy),
                    None => {
                        let what = format!("{} has no input {}", rule.name.key, name.key);
                        self.unknown(name, what, inputs(), "hide a field under its kind");
                    }
                }
            }
        }
        let size = self.program.routines.iter().map(|routine| routine.code.len()).sum();
        while spread(&self.program, &mut slots) && self.spend(Default::default(), size).is_ok() {}
        let cards = hidden_cards(&self.program, &slots);
        for ((routine, slots), cards) in self.program.routines.iter_mut().zip(slots).zip(cards) {
            let inputs = &slots[..routine.inputs.len().min(slots.len())];
            routine.hidden_cards = cards;
            routine.hidden_inputs = inputs.iter().positions(Option::is_some).collect();
            routine.secrecy = inputs.iter().copied().flatten().max();
        }
    }
}

/// For each routine, the names of cards and dice that are handed on to something hidden, or counted
/// in it: `hand[card] += 1`. A rule that gives them to such a name has them too.
fn hidden_cards(program: &Program, slots: &[Vec<Option<Secrecy>>]) -> Vec<Vec<Slot>> {
    let mut waiting = Vec::new();
    for (at, routine) in program.routines.iter().enumerate() {
        let rows = routine.code.iter().filter_map(|step| hidden_row(program, &step.action));
        waiting.extend(slots[at].iter().positions(Option::is_some).chain(rows).map(|it| (at, it)));
    }
    let (mut cards, mut seen) = (vec![Vec::new(); slots.len()], BTreeSet::new());
    while let Some((at, name)) = waiting.pop() {
        if !seen.insert((at, name)) {
            continue;
        }
        for step in &program.routines[at].code {
            match &step.action {
                Action::Set { slot, value, .. } | Action::Keep { slot, throw: value, .. }
                    if *slot == name =>
                {
                    cards[at].extend(value.throws.then_some(name));
                    waiting.extend(carried(value).into_iter().map(|from| (at, from)));
                }
                Action::Call(call) => {
                    let given = call.results.iter().filter(|(_, ours)| *ours == name);
                    waiting.extend(given.map(|(theirs, _)| (call.routine.0, *theirs)));
                }
                _ => {}
            }
        }
    }
    cards
}

fn hidden_row(program: &Program, action: &Action) -> Option<Slot> {
    let Action::Change(change) = action else { return None };
    match (&change.target, &change.row) {
        (Target::Field(_, field), Some((_, Expr { op: Op::Slot(slot), .. }))) => {
            program[*field].secrecy.map(|_| *slot)
        }
        _ => None,
    }
}

/// The names from which a value could be worked out by anyone who knew them.
fn carried(value: &Expr) -> Vec<Slot> {
    let is_plain = !value.any(&mut |op| matches!(op, Op::Field(_)));
    match value.op {
        Op::Slot(slot) => vec![slot],
        Op::Text(_) => {
            value.parts.iter().filter(|it| it.parts.is_empty()).flat_map(carried).collect()
        }
        Op::Arithmetic(_) | Op::Round(_) | Op::If if is_plain && !value.throws => {
            value.parts.iter().flat_map(carried).collect()
        }
        _ => Vec::new(),
    }
}

/// Hides each name that is handed on to something hidden. Says whether any was.
fn spread(program: &Program, slots: &mut [Vec<Option<Secrecy>>]) -> bool {
    let mut has_grown = false;
    for (at, routine) in program.routines.iter().enumerate() {
        for instruction in routine.code.iter().rev() {
            for (value, secrecy) in
                handed_on(program, routine, &instruction.action, (&slots[at], slots))
            {
                for slot in carried(value) {
                    has_grown |= secrecy > slots[at][slot];
                    slots[at][slot] = slots[at][slot].max(secrecy);
                }
            }
        }
    }
    has_grown
}

/// Each value that a step puts somewhere, with how hidden that is.
fn handed_on<'a>(
    program: &Program,
    routine: &Routine,
    action: &'a Action,
    (own, all): (&[Option<Secrecy>], &[Vec<Option<Secrecy>>]),
) -> Vec<(&'a Expr, Option<Secrecy>)> {
    match action {
        Action::Set { slot, value, .. } => vec![(value, own[*slot])],
        Action::Change(change) if let Target::Field(_, field) = change.target => {
            // A typed amount that is added may be a bid, but one that is thrown is mere damage.
            let is_typed = || carried(&change.value).iter().all(|it| *it < routine.inputs.len());
            let is_stored = change.by.is_none_or(|by| by == Arithmetic::Add && is_typed());
            vec![(&change.value, program[field].secrecy.filter(|_| is_stored))]
        }
        Action::Add(addition) => {
            addition.given.iter().map(|(field, value)| (value, program[*field].secrecy)).collect()
        }
        Action::Call(call) => {
            let for_results = call.results.iter().filter_map(|(_, ours)| own[*ours]).max();
            let inputs = call.inputs.iter().zip(&program[call.routine].inputs);
            let secrecy = |((value, input), its_own): ((_, &Input), &Option<_>)| {
                (value, (*its_own).max(for_results.filter(|_| input.names().is_none())))
            };
            inputs.zip(&all[call.routine.0]).map(secrecy).collect()
        }
        Action::Owe { rule, inputs, .. } => {
            inputs.iter().zip(all[rule.0].iter().copied()).collect()
        }
        Action::Tell { pieces, .. } => (pieces.iter())
            .filter_map(|piece| match piece {
                Piece::Value(value, Type::Word(_)) => Some((value, Some(Secrecy::Side))),
                _ => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}
