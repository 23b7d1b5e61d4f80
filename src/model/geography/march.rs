//! A force's march, and where that leaves it.

use serde::{Deserialize, Serialize};

use super::{Journey, Leg, Location, Position};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::base::is_default;
use crate::base::number::Decimal;
use crate::model::{Annex, Draft, Id};

/// A force that has halted between two towns keeps this, for it says where it is.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct March {
    pub journey: Journey,
    /// The day up to which it has been moved.
    pub as_of: Date,
    #[serde(default, skip_serializing_if = "is_default")]
    pub days_marched: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_halted: bool,
    /// The road that it is on had been marched over when it came to it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_road_stripped: bool,
    /// It spreads out to forage, and so can live on a stripped road.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_slow: bool,
    /// The enemy fortresses that it has been ordered past.
    #[serde(default, skip_serializing_if = "is_default")]
    pub past: Vec<Id>,
}

impl March {
    pub fn new(journey: Journey, as_of: Date, past: Vec<Id>) -> Self {
        let (days_marched, is_halted, is_road_stripped, is_slow) = Default::default();
        Self { journey, as_of, days_marched, is_halted, is_road_stripped, is_slow, past }
    }

    /// What is left of it once the force stops, which in a town is nothing.
    pub fn halted(mut self) -> Option<Self> {
        self.journey.legs.truncate(1);
        self.is_on_a_road().then_some(Self { is_halted: true, past: Vec::new(), ..self })
    }

    /// With only the first so many of its roads.
    pub fn cut_to(mut self, legs: usize) -> Option<Self> {
        self.journey.legs.truncate(legs);
        (legs > 0).then_some(self)
    }

    pub fn is_on_a_road(&self) -> bool {
        matches!(self.journey.position(), Some(Position::Between { .. }))
    }

    pub fn bound(&self) -> Option<Id> {
        self.journey.destination().filter(|_| !self.is_halted)
    }

    /// `pace` is the effort of one day.
    pub fn days_left(&self, pace: Decimal) -> u32 {
        self.journey.effort_left().scaled(1u32, pace).round_up()
    }

    pub fn arrival(&self, pace: Decimal) -> Result<Date> {
        self.as_of.plus_days(self.days_left(pace).into())
    }
}

/// Where a force is, and where it is going.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Station {
    /// Where it is, or the last town that it reached.
    #[serde(skip_serializing_if = "is_default")]
    pub place: Option<Location>,
    #[serde(skip_serializing_if = "is_default")]
    pub march: Option<March>,
}

impl Annex for Station {
    const KEY: &'static str = "station";
}

impl Station {
    /// Its march, unless it has halted.
    pub fn marching(&self) -> Option<&March> {
        self.march.as_ref().filter(|march| !march.is_halted)
    }

    pub fn halt(&mut self) {
        self.march = self.march.take().and_then(March::halted);
    }

    pub fn position(&self, draft: &Draft) -> Option<Position> {
        Position::of(self.place.as_ref(), self.march.as_ref(), draft)
    }

    /// Spends some effort on its march, up to a date. Gives the roads that this has finished.
    pub fn travel(&mut self, effort: Decimal, until: Date) -> Vec<Leg> {
        let Some(march) = &mut self.march else { return Vec::new() };
        let finished = march.journey.travel(effort);
        let days = u32::try_from(until.days_since(march.as_of)).unwrap_or(u32::MAX);
        (march.as_of, march.days_marched) = (until, march.days_marched.saturating_add(days));
        self.march.take_if(|march| march.journey.legs.is_empty());
        if let Some(last) = finished.last() {
            self.place = Some(Location::Town(last.to));
        }
        finished
    }
}

impl Position {
    /// `None` if it is off the map, or at a hidden part of it.
    pub fn of(place: Option<&Location>, march: Option<&March>, draft: &Draft) -> Option<Self> {
        match march.and_then(|march| march.journey.position()) {
            Some(on_road @ Self::Between { from, to, .. }) => {
                draft.thing(from).and(draft.thing(to)).map(|_| on_road)
            }
            _ => place?.town(draft).map(Self::At),
        }
    }
}
