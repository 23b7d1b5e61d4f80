//! Distances on the map, and the passing of time.

use super::{Host, Machine, Spot, Touch};
use crate::base::error::Result;
use crate::rulebook::limits;
use crate::rulebook::program::{Expr, FieldId, Value};

/// Finding a way is the work of so many parts of a formula.
const ROUTING: usize = 50;

impl<H: Host> Machine<'_, H> {
    /// It is none if either is off the map, or no road joins them.
    pub(super) fn distance(
        &mut self,
        places: [Option<FieldId>; 2],
        parts: &[Expr],
    ) -> Result<Value> {
        let mut ends = Vec::new();
        for (place, part) in places.into_iter().zip(parts) {
            let thing = self.value(part)?.thing();
            let spot = thing.zip(place).map(|(thing, place)| Spot::Field(thing, place));
            spot.into_iter().for_each(|spot| self.host.touch(Touch::Spot(spot)));
            let moved = spot.and_then(|spot| self.position.changed(spot));
            ends.extend(moved.map_or(thing, Value::thing));
        }
        self.spend(ROUTING)?;
        let [from, to] = ends[..] else { return Ok(Value::None) };
        self.stored(Spot::Distance(from, to))
    }

    pub(super) fn pass_time(&mut self, length: &Expr, is_months: bool) -> Result<()> {
        let spot = Spot::TimeToPass { is_months };
        let all = self.stored(spot)?.index().saturating_add(self.value(length)?.index());
        if all.saturating_mul(if is_months { 30 } else { 1 }) > limits::DAYS {
            let what = "one command cannot move the date by more than a hundred years";
            return Err(self.fault(length.place, what, "advance by less"));
        }
        self.store(spot, all.into())
    }
}
