//! Remembering what a whole kind comes to, while nothing changes.
//!
//! A field like `count(all unit where side = this.side)` goes through every unit, and may be asked
//! of every unit. But it has only as many values as there are sides.

use super::{Host, Machine};
use crate::base::error::Result;
use crate::rulebook::program::{Expr, Op, Value};

/// A total's formula, which stays where it is while its program lasts, and what it reads of `this`.
pub type TotalOf = (*const Expr, Vec<Value>);

impl<H: Host> Machine<'_, H> {
    /// A count, a sum, a least or a greatest. `work_out` does that afresh.
    pub(super) fn total_of_list(
        &mut self,
        formula: &Expr,
        work_out: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let Some(key) = self.key_of(formula) else { return work_out(self) };
        if let Some(known) = self.host.recall(&key) {
            return Ok(known);
        }
        let total = work_out(self)?;
        self.host.remember(&key, &total);
        Ok(total)
    }

    /// Nothing, if it is not to be remembered.
    fn key_of(&mut self, formula: &Expr) -> Option<TotalOf> {
        let is_of_a_field = self.position.slots.is_empty() && self.position.changes.is_empty();
        // Whatever reads a hidden value must be veiled by it, every time.
        let may_be_kept = self.host.only_looks() && !self.program.has_secrets;
        if !(may_be_kept && is_of_a_field && formula.any(&mut is_a_kind)) {
            return None;
        }
        let mut given = Vec::new();
        self.add_given(formula, 0, &mut given).ok()?;
        Some((formula, given))
    }

    /// Adds the value of each greatest part that is the same for every item, but not for every
    /// thing. The formula is within so many of the total's own lists.
    fn add_given(&mut self, formula: &Expr, lists: usize, given: &mut Vec<Value>) -> Result<()> {
        let is_for_items = |at| at == 1 && formula.op.goes_through_a_list();
        for (at, part) in formula.parts.iter().enumerate() {
            let lists = lists + usize::from(is_for_items(at));
            match part.op {
                Op::Item(out) if out >= lists => {
                    given.push(self.items[self.items.len() - 1 - (out - lists)].clone());
                }
                _ if part.any(&mut |op| is_a_kind(op) || matches!(op, Op::Item(_))) => {
                    self.add_given(part, lists, given)?;
                }
                _ if part.any(&mut |op| matches!(op, Op::This)) => given.push(self.value(part)?),
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_a_kind(op: &Op) -> bool {
    matches!(op, Op::All(_))
}
