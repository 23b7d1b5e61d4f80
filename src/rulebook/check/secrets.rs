//! `hide`, and the rules whose typed line would give a hidden value away.

use std::collections::BTreeSet;

use super::scope::Scope;
use super::{Checked, Checker};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Expr, Op, Origin, Piece, Program, Secrecy, Target, Type};
use crate::rulebook::program::{Field, KindId, Routine, Slot, Snapshot};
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
        let routines = self.program.routines.iter().zip(&slots);
        let cards =
            Vec::from_iter(routines.map(|(it, slots)| hidden_cards(&self.program, it, slots)));
        for ((routine, slots), cards) in self.program.routines.iter_mut().zip(slots).zip(cards) {
            routine.hidden_cards = cards;
            routine.secrecy = slots.into_iter().take(routine.inputs.len()).flatten().max();
        }
    }
}

/// The names of cards that are handed on to something hidden, or counted in it: `hand[card] += 1`.
fn hidden_cards(program: &Program, routine: &Routine, slots: &[Option<Secrecy>]) -> Vec<Slot> {
    let actions = || routine.code.iter().map(|step| &step.action);
    let hidden_row = |action: &Action| match action {
        Action::Change(change)
            if let (Target::Field(_, field), Some((_, row))) = (&change.target, &change.row)
                && let Op::Slot(slot) = row.op =>
        {
            program[*field].secrecy.map(|_| slot)
        }
        _ => None,
    };
    let rows = BTreeSet::from_iter(actions().filter_map(hidden_row));
    let drawn = actions().filter_map(|action| match action {
        Action::Set { slot, value, .. }
            if matches!(value.op, Op::Draw(_) | Op::OneOf(_) | Op::Ask(_)) =>
        {
            Some(*slot)
        }
        _ => None,
    });
    drawn.filter(|slot| slots[*slot].is_some() || rows.contains(slot)).collect()
}

/// Hides each name that is handed on, just as it is, to something hidden. Says whether any was.
fn spread(program: &Program, slots: &mut [Vec<Option<Secrecy>>]) -> bool {
    let mut has_grown = false;
    for (at, routine) in program.routines.iter().enumerate() {
        for instruction in routine.code.iter().rev() {
            for (value, secrecy) in handed_on(program, &instruction.action, &slots[at], slots) {
                if let Op::Slot(slot) = value.op
                    && secrecy > slots[at][slot]
                {
                    (slots[at][slot], has_grown) = (secrecy, true);
                }
            }
        }
    }
    has_grown
}

/// Each value that a step puts somewhere, with how hidden that is.
fn handed_on<'a>(
    program: &Program,
    action: &'a Action,
    own: &[Option<Secrecy>],
    all: &[Vec<Option<Secrecy>>],
) -> Vec<(&'a Expr, Option<Secrecy>)> {
    match action {
        Action::Set { slot, value, .. } => vec![(value, own[*slot])],
        Action::Change(change)
            if let (Target::Field(_, field), None) = (&change.target, change.by) =>
        {
            vec![(&change.value, program[*field].secrecy)]
        }
        Action::Add(addition) => {
            addition.given.iter().map(|(field, value)| (value, program[*field].secrecy)).collect()
        }
        Action::Call(call) => call.inputs.iter().zip(all[call.routine.0].iter().copied()).collect(),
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
