//! Turns, phases, and whose go it is.

use super::{Host, Machine, Spot};
use crate::base::calendar::MONTHS;
use crate::base::error::Result;
use crate::rulebook::program::{Clock, KindId, Thing, Value, Word};

impl<H: Host> Machine<'_, H> {
    pub fn clock(&mut self, hand: Clock) -> Result<Value> {
        Ok(match hand {
            Clock::Turn => self.stored(Spot::Turn)?.index().max(1).into(),
            Clock::Phase => {
                let phase = self.program.phases.get(self.stored(Spot::Phase)?.index());
                phase.map_or(Value::None, |phase| phase.word.clone().into())
            }
            Clock::Playing => self.playing()?.map_or(Value::None, Value::Thing),
            Clock::MonthNumber => self.stored(Spot::Month)?,
            Clock::Month => {
                Word::new(MONTHS[self.stored(Spot::Month)?.index().clamp(1, 12) - 1]).into()
            }
            Clock::Season => self.stored(Spot::Season)?,
        })
    }

    /// Play begins with the first side, which may be added after play has begun.
    fn playing(&mut self) -> Result<Option<Thing>> {
        let phase = self.program.phases.get(self.stored(Spot::Phase)?.index());
        if !phase.is_some_and(|phase| phase.by_side) {
            return Ok(None);
        }
        match self.stored(Spot::Playing)?.thing() {
            Some(side) => Ok(Some(side)),
            None => self.side_after(None),
        }
    }

    /// The next side in play, or with no side the first.
    fn side_after(&mut self, side: Option<Thing>) -> Result<Option<Thing>> {
        let sides = self.all(KindId::SIDE)?;
        let after = sides.items().iter().position(|it| it.thing() == side).map_or(0, |at| at + 1);
        for side in sides.items()[after..].iter().filter_map(Value::thing) {
            if !self.is_out(side, KindId::SIDE)? {
                return Ok(Some(side));
            }
        }
        Ok(None)
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        self.is_in_phase = true;
        let phases = &self.program.phases;
        let by_side = |at: usize| phases.get(at).is_some_and(|phase| phase.by_side);
        let (now, playing) = (self.stored(Spot::Phase)?.index(), self.playing()?);
        let (mut next, mut side) = (now + 1, playing);
        if by_side(now) && !by_side(next) {
            side = if playing.is_some() { self.side_after(playing)? } else { None };
            if side.is_some() {
                next = (0..now).rfind(|&at| !by_side(at)).map_or(0, |before| before + 1);
            }
        }
        if next >= phases.len() {
            next = 0;
            let turn = self.clock(Clock::Turn)?.index();
            self.store(Spot::Turn, turn.saturating_add(1).into())?;
        }
        if by_side(next) && side.is_none() {
            side = self.side_after(None)?;
        }
        self.store(Spot::Phase, next.into())?;
        self.store(Spot::Playing, side.map_or(Value::None, Value::Thing))
    }
}
