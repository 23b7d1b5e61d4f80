//! Which things a command can have made a test true of.
//!
//! A shot that fells two figures need not look at every unit to see who must now rally, nor count
//! them all to see whether a side is beaten. So its entry does not depend on them either, and a
//! correction need not play it again.

use std::collections::{BTreeMap, BTreeSet};

use super::Book;
use super::campaign::Looking;
use crate::base::error::Result;
use crate::engine::Game;
use crate::model::{Changes, Id, Record};
use crate::rulebook::program::{Expr, FieldId, KindId, Op, Origin, Program, Value};
use crate::rulebook::run::Machine;

/// All that some tests depend on. Each field is a private one: its value follows from what is
/// stored in its own thing.
struct Grounds<'a> {
    program: &'a Program,
    /// Each with whether it is read of any thing but the one that is tested.
    fields: BTreeMap<FieldId, bool>,
    /// The parts that read the clock, a deck or a ruling.
    shared: Vec<&'a Expr>,
    goes_through_lists: bool,
    /// They read something that cannot be followed.
    is_open: bool,
    seen: BTreeSet<(FieldId, bool)>,
    private: BTreeMap<FieldId, bool>,
}

/// The things of a kind for which any of these tests may have changed, hidden or not, since some of
/// the command's changes were `seen`.
pub fn concerned(
    book: &Book,
    kind: KindId,
    tests: &[&Expr],
    seen: &Changes,
    game: &Game,
) -> Vec<Id> {
    let mut grounds = Grounds::new(&book.program);
    tests.iter().for_each(|test| grounds.add(test, true));
    grounds
        .only_concerned(book, kind, &game.with_changes(seen.clone()), game)
        .unwrap_or_else(|| game.ids_of(&book.kinds[kind.0]))
}

impl<'a> Grounds<'a> {
    fn new(program: &'a Program) -> Self {
        let (fields, shared, seen, private) = Default::default();
        Self { program, fields, shared, goes_through_lists: false, is_open: false, seen, private }
    }

    /// `is_own` if `this`, in the formula, is the thing that is tested.
    fn add(&mut self, formula: &'a Expr, is_own: bool) {
        formula.parts.iter().for_each(|part| self.add(part, is_own));
        match formula.op {
            Op::Field(field) => {
                self.add_field(field, is_own && matches!(formula.parts[0].op, Op::This));
            }
            Op::Clock(_) | Op::Ruling(_) | Op::CardsLeft(_) => self.shared.push(formula),
            Op::All(_) => self.goes_through_lists = true,
            ref op => self.is_open |= !is_pure(op),
        }
    }

    fn add_field(&mut self, field: FieldId, is_own: bool) {
        if self.is_private(field) {
            *self.fields.entry(field).or_default() |= !is_own;
        } else if let Origin::Worked(formula) = &self.program[field].origin
            && self.program[field].secrecy.is_none()
        {
            if self.seen.insert((field, is_own)) {
                self.add(formula, is_own);
            }
        } else {
            self.is_open = true;
        }
    }

    fn is_private(&mut self, field: FieldId) -> bool {
        if let Some(known) = self.private.get(&field) {
            return *known;
        }
        self.private.insert(field, false);
        let is_private = match &self.program[field].origin {
            _ if self.program[field].secrecy.is_some() => false,
            Origin::Worked(formula) | Origin::Start(formula) => self.reads_only_this(formula),
            Origin::Borrowed { is_derived, .. } => !is_derived,
            origin => matches!(origin, Origin::Column { .. }),
        };
        self.private.insert(field, is_private);
        is_private
    }

    fn reads_only_this(&mut self, formula: &Expr) -> bool {
        match formula.op {
            Op::Field(field) => matches!(formula.parts[0].op, Op::This) && self.is_private(field),
            // A field's start may throw dice, which are then stored.
            ref op => {
                (is_pure(op) || matches!(op, Op::Throw(..)))
                    && formula.parts.iter().all(|part| self.reads_only_this(part))
            }
        }
    }

    /// Nothing, if any thing of the kind may be concerned.
    fn only_concerned(
        &self,
        book: &Book,
        kind: KindId,
        before: &Game,
        game: &Game,
    ) -> Option<Vec<Id>> {
        if self.is_open {
            return None;
        }
        let [mut now, mut then] = [game, before].map(|game| Looking::machine(book, game));
        // One reader goes to and fro, so that both give a thing the same number.
        let mut differs = |read: &dyn Fn(&mut Machine<Looking>) -> Result<Value>| {
            let is = read(&mut now);
            std::mem::swap(&mut now.host.reader, &mut then.host.reader);
            let was = read(&mut then);
            std::mem::swap(&mut now.host.reader, &mut then.host.reader);
            !is.is_ok_and(|is| was.is_ok_and(|was| is == was))
        };
        if self.shared.iter().any(|formula| differs(&|machine| machine.value(formula))) {
            return None;
        }
        let mut concerned = Vec::new();
        // What has been put back as it was is no longer among the command's changes.
        let put_back = before.changes().iter().filter(|(id, _)| !game.changes().contains_key(id));
        for (&id, record) in game.changes().iter().chain(put_back) {
            // A link to a thing that is removed or hidden is none.
            let Record::Thing(thing) = record.as_ref()? else { continue };
            if !(game.readers(id).is_everyone() && before.readers(id).is_everyone()) {
                return None;
            }
            let Some(its_kind) = book.kinds.iter().position(|it| *it == thing.kind).map(KindId)
            else {
                continue;
            };
            let is_new = before.thing(id).is_none();
            if is_new && (self.goes_through_lists || its_kind == KindId::GAME) {
                return None;
            }
            let mut is_concerned = is_new;
            for (&field, &is_shared) in &self.fields {
                let read = |machine: &mut Machine<Looking>| {
                    let thing = machine.host.reader.of_kind(id, its_kind);
                    machine.field(thing, field)
                };
                if !is_new && self.program[field].kind == its_kind && differs(&read) {
                    if is_shared {
                        return None;
                    }
                    is_concerned = true;
                }
            }
            if is_concerned && its_kind == kind {
                concerned.push(id);
            }
        }
        Some(concerned)
    }
}

/// It reads nothing but its parts and the book.
fn is_pure(op: &Op) -> bool {
    matches!(
        op,
        Op::Constant(_)
            | Op::This
            | Op::Item(_)
            | Op::Row(_)
            | Op::LookUp { .. }
            | Op::RowThrown(_)
            | Op::AsNumber
            | Op::AsWord
            | Op::Rung(_)
            | Op::AtRung(_)
            | Op::Arithmetic(_)
            | Op::Round(_)
            | Op::Abs
            | Op::Compare(_)
            | Op::In { .. }
            | Op::KeywordValue { .. }
            | Op::Keywords
            | Op::With
            | Op::Without
            | Op::Flatten
            | Op::Unique
            | Op::Not
            | Op::And
            | Op::Or
            | Op::If
            | Op::Sum
            | Op::Extreme(_)
            | Op::List
            | Op::Where
            | Op::By
            | Op::Map
            | Op::Length
    )
}
