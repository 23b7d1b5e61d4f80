//! Turns, phases, and whose go it is.

use std::rc::Rc;

use super::{Host, Machine, Spot};
use crate::base::calendar::MONTHS;
use crate::base::error::Result;
use crate::rulebook::program::{Clock, Expr, KindId, Skip, Thing, Value, Word};

impl<'a, H: Host> Machine<'a, H> {
    pub fn clock(&mut self, hand: Clock) -> Result<Value> {
        Ok(match hand {
            Clock::Turn => {
                let earlier = self.stored(Spot::EarlierTurns)?.index();
                self.turn_of_the_campaign()?.saturating_sub(earlier).max(1).into()
            }
            Clock::Phase => {
                let phase = self.program.phases.get(self.stored(Spot::Phase)?.index());
                phase.map_or(Value::None, |phase| phase.word.clone().into())
            }
            Clock::Playing if self.actors()?.is_some() && !self.is_by_side()? => {
                self.side_that_acts()?
            }
            Clock::Playing => self.playing()?.map_or(Value::None, Value::Thing),
            Clock::Acting => self.acted()?.pop().unwrap_or(Value::None),
            Clock::MonthNumber => self.stored(Spot::Month)?,
            Clock::Month => {
                Word::new(MONTHS[self.stored(Spot::Month)?.index().clamp(1, 12) - 1]).into()
            }
            Clock::Season => self.stored(Spot::Season)?,
        })
    }

    pub fn turn_of_the_campaign(&mut self) -> Result<usize> {
        Ok(self.stored(Spot::Turn)?.index().max(1))
    }

    pub fn is_by_side(&mut self) -> Result<bool> {
        let phase = self.program.phases.get(self.stored(Spot::Phase)?.index());
        Ok(phase.is_some_and(|phase| phase.by_side || phase.alternating.is_some()))
    }

    /// The test of the phase that it is now, if the sides alternate in that.
    fn alternating(&mut self) -> Result<Option<&'a Expr>> {
        let phase = self.program.phases.get(self.stored(Spot::Phase)?.index());
        Ok(phase.and_then(|phase| phase.alternating.as_ref()))
    }

    /// Everyone can see that, whatever it is worked out from.
    fn sides_in_order(&mut self) -> Result<Value> {
        let sides = self.all(KindId::SIDE)?;
        let Some(order) = &self.program.order_of_play else { return Ok(sides) };
        let mut ranked = Vec::new();
        for side in sides.items().iter().filter_map(Value::thing) {
            ranked.push((self.openly(|machine| machine.about(side, order))?.number(), side));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, side)| Value::Thing(side)).collect())
    }

    /// Whether a side that has had a phase goes straight on to the next.
    fn runs_on(&self, phase: usize) -> bool {
        matches!(self.program.phases.get(phase..), Some([one, next, ..]) if one.runs_into(next))
    }

    /// Gives the go to the next side that can play in an alternating phase, if there is one.
    pub(super) fn hand_over(&mut self, may_stay: bool) -> Result<bool> {
        let Some(can_play) = self.alternating()? else { return self.pass_the_go(may_stay) };
        let (was, playing) = (self.stored(Spot::Playing)?, self.playing()?);
        let mut sides =
            Vec::from_iter(self.sides_in_order()?.items().iter().filter_map(Value::thing));
        let at = sides.iter().position(|&side| Some(side) == playing);
        sides.rotate_left(at.map_or(0, |at| at + usize::from(!may_stay)));
        for side in sides {
            self.store(Spot::Playing, Value::Thing(side))?;
            // Everyone can see whose go it is.
            if !self.is_out(side, KindId::SIDE)? && self.revealed(can_play)?.is_yes() {
                return Ok(true);
            }
        }
        self.store(Spot::Playing, was).map(|()| false)
    }

    /// Play begins with the first side, which may be added after play has begun.
    fn playing(&mut self) -> Result<Option<Thing>> {
        let (side, is_ordered) = (self.stored(Spot::Playing)?.thing(), self.played()?.is_some());
        match (self.is_by_side()?, side) {
            (true, None) => self.side_after(None),
            (true, side) => Ok(side),
            (false, side) => Ok(side.filter(|_| is_ordered)),
        }
    }

    fn played(&mut self) -> Result<Option<Vec<Value>>> {
        Ok(match self.stored(Spot::Played)? {
            Value::List(sides) => Some(sides.to_vec()),
            _ => None,
        })
    }

    /// The next side that is in play and has yet to have its turn; or with no side, the first.
    fn side_after(&mut self, side: Option<Thing>) -> Result<Option<Thing>> {
        let (sides, played) = (self.sides_in_order()?, self.played()?);
        let after = sides.items().iter().position(|it| it.thing() == side).map_or(0, |at| at + 1);
        let (earlier, later) = sides.items().split_at(after);
        let has_played = |side: &&Value| played.as_deref().unwrap_or(earlier).contains(side);
        let waiting = later.iter().chain(earlier).filter(|side| !has_played(side));
        for side in waiting.filter_map(Value::thing) {
            if !self.is_out(side, KindId::SIDE)? {
                return Ok(Some(side));
            }
        }
        Ok(None)
    }

    /// No side loses its turn by this: those that have not finished theirs follow.
    pub(super) fn give_turn(&mut self, side: Thing) -> Result<()> {
        self.note_who_has_played()?;
        if !self.is_by_side()? {
            self.store(Spot::First, Value::Thing(side))?;
        }
        self.store(Spot::Playing, Value::Thing(side))
    }

    /// Until now, those are the sides that come before the one that is playing.
    fn note_who_has_played(&mut self) -> Result<()> {
        if self.played()?.is_none() {
            let (playing, sides) = (self.playing()?, self.sides_in_order()?);
            let at = sides.items().iter().position(|side| side.thing() == playing).unwrap_or(0);
            self.store(Spot::Played, sides.items()[..at].iter().cloned().collect())?;
        }
        Ok(())
    }

    /// Ends a side's turn, and gives the side that follows it.
    fn end_turn_of(&mut self, side: Thing) -> Result<Option<Thing>> {
        if let Some(mut played) = self.played()? {
            played.retain(|earlier| earlier.thing() != Some(side));
            self.store(Spot::Played, played.into_iter().chain([Value::Thing(side)]).collect())?;
        }
        let next = self.side_after(Some(side))?;
        if next.is_none() {
            self.store(Spot::Played, Value::None)?;
        }
        Ok(next)
    }

    /// Puts the clock just before the phase that is to be entered.
    pub(super) fn skip(&mut self, skip: Skip) -> Result<()> {
        let (phases, now) = (&self.program.phases, self.stored(Spot::Phase)?.index());
        let last = match skip {
            Skip::To(phase) => return self.store(Spot::NextPhase, phase.into()),
            Skip::Side => (now..phases.len()).find(|&at| !self.runs_on(at)).unwrap_or(now),
            Skip::Turn | Skip::Game => {
                if self.is_by_side()? {
                    self.store(Spot::Playing, Value::None)?;
                    self.store(Spot::Played, Value::None)?;
                }
                phases.len()
            }
        };
        if skip == Skip::Game {
            let turns = self.turn_of_the_campaign()?;
            self.store(Spot::EarlierTurns, turns.into())?;
        }
        self.store(Spot::Phase, last.into())
    }

    /// The side that was chosen to begin the last phase begins this too, if the sides' phases go on.
    fn first_again(&mut self, next: usize) -> Result<Option<Thing>> {
        let Some(first) = self.stored(Spot::First)?.thing() else { return Ok(None) };
        match self.program.phases.get(next) {
            Some(phase) if phase.by_side || phase.alternating.is_some() => {
                self.store(Spot::Played, Value::List(Rc::default()))?;
                Ok((!self.is_out(first, KindId::SIDE)?).then_some(first))
            }
            Some(phase) if phase.is_an_ending => Ok(None),
            _ => self.store(Spot::First, Value::None).map(|()| None),
        }
    }

    /// Within a run of one side's phases, that side plays on. Any other phase begins afresh.
    fn go_to_the_phase_asked_for(&mut self, now: usize, playing: Option<Thing>) -> Result<()> {
        let next = self.stored(Spot::NextPhase)?.index();
        self.store(Spot::NextPhase, Value::Unset)?;
        self.has_jumped = true;
        let phase = &self.program.phases[next];
        let is_in_the_run = (now.min(next)..now.max(next)).all(|at| self.runs_on(at));
        let mut side = playing.filter(|_| phase.by_side && is_in_the_run);
        if side.is_none() {
            self.store(Spot::Played, Value::None)?;
            side = self.first_again(next)?;
        }
        if phase.by_side && side.is_none() {
            side = self.side_after(None)?;
            self.note_that_none_has_played()?;
        }
        self.store(Spot::Phase, next.into())?;
        self.store(Spot::Playing, side.map_or(Value::None, Value::Thing))?;
        self.note_start_of(next)
    }

    /// The order may change before all have played, so it cannot tell who has.
    fn note_that_none_has_played(&mut self) -> Result<()> {
        if self.program.order_of_play.is_some() && self.played()?.is_none() {
            self.store(Spot::Played, Value::List(Rc::default()))?;
        }
        Ok(())
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        self.is_in_phase = true;
        if self.program.acting_kind.is_some() {
            self.store(Spot::Acted, Value::List(Rc::default()))?;
        }
        let phases = &self.program.phases;
        let by_side = |at: usize| phases.get(at).is_some_and(|phase| phase.by_side);
        let (now, mut playing) = (self.stored(Spot::Phase)?.index(), self.playing()?);
        let has_an_ending = phases.get(now + 1).is_some_and(|next| next.is_an_ending);
        if !has_an_ending && let Value::Number(_) = self.stored(Spot::NextPhase)? {
            return self.go_to_the_phase_asked_for(now, playing);
        }
        if self.alternating()?.is_some() {
            playing = None;
            self.store(Spot::Played, Value::None)?;
        }
        // Play may have begun in this phase, without entering it.
        if by_side(now) && playing.is_some() && self.program.order_of_play.is_some() {
            self.note_who_has_played()?;
        }
        let (mut next, mut side) = (now + 1, playing);
        if by_side(now) && !self.runs_on(now) {
            side = playing.map(|side| self.end_turn_of(side)).transpose()?.flatten();
            if side.is_some() {
                next = (0..now).rfind(|&at| !self.runs_on(at)).map_or(0, |before| before + 1);
            }
        }
        let is_the_same_phase = side.is_some() && by_side(now) && phases[now].stands_alone;
        if side.is_none() {
            side = self.first_again(next)?;
        }
        if next >= phases.len() {
            next = 0;
            let turn = self.turn_of_the_campaign()?;
            self.store(Spot::Turn, turn.saturating_add(1).into())?;
        }
        let begins = by_side(next) && !by_side(now);
        let is_out = side.filter(|_| begins).map(|side| self.is_out(side, KindId::SIDE));
        if by_side(next) && (side.is_none() || is_out.transpose()? == Some(true)) {
            side = self.side_after(side)?;
        }
        if by_side(next) {
            self.note_that_none_has_played()?;
        }
        self.store(Spot::Phase, next.into())?;
        self.store(Spot::Playing, side.map_or(Value::None, Value::Thing))?;
        if is_the_same_phase { Ok(()) } else { self.note_start_of(next) }
    }
}
