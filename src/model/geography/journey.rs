//! Where something is on the map, and the way that it has still to go.

use serde::{Deserialize, Serialize};

use super::Terrain;
use crate::base::is_default;
use crate::base::number::Decimal;
use crate::model::Id;

/// Two points of a road are one if they are within this share of its length.
const SAME_SPOT: f64 = 1e-4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Position {
    At(Id),
    /// On the road between two towns, with a share of it behind, between 0 and 1.
    Between {
        from: Id,
        to: Id,
        share: f64,
    },
}

impl Position {
    pub fn town(self) -> Option<Id> {
        if let Self::At(town) = self { Some(town) } else { None }
    }

    /// Its town, or those at the ends of its road.
    pub fn ends(self) -> [Id; 2] {
        match self {
            Self::At(town) => [town; 2],
            Self::Between { from, to, .. } => [from, to],
        }
    }

    /// How far it is along the road from one town to another, if it is on that road or at an end.
    pub fn along(self, start: Id, end: Id) -> Option<f64> {
        match self {
            Self::At(town) if town == start => Some(0.0),
            Self::At(town) if town == end => Some(1.0),
            Self::Between { from, to, share } if (from, to) == (start, end) => Some(share),
            Self::Between { from, to, share } if (to, from) == (start, end) => Some(1.0 - share),
            _ => None,
        }
    }

    pub fn is_with(self, other: Self) -> bool {
        match (self, other) {
            (Self::Between { from, to, share }, other)
            | (other, Self::Between { from, to, share }) => {
                other.along(from, to).is_some_and(|theirs| (theirs - share).abs() < SAME_SPOT)
            }
            (Self::At(town), Self::At(other)) => town == other,
        }
    }
}

/// One road of a journey, in the direction that it is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Leg {
    pub from: Id,
    pub to: Id,
    pub miles: Decimal,
    #[serde(default, skip_serializing_if = "is_default")]
    pub terrain: Terrain,
    /// What it takes to travel, in whatever the rules count.
    pub effort: Decimal,
}

/// The roads that lie ahead.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Journey {
    pub legs: Vec<Leg>,
    /// The effort already spent on the first of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spent: Decimal,
}

impl Journey {
    /// `None` once it is over.
    pub fn position(&self) -> Option<Position> {
        let &Leg { from, to, effort, .. } = self.legs.first()?;
        Some(match self.spent {
            Decimal::ZERO => Position::At(from),
            spent => Position::Between { from, to, share: spent.to_f64() / effort.to_f64() },
        })
    }

    pub fn destination(&self) -> Option<Id> {
        self.legs.last().map(|leg| leg.to)
    }

    /// The towns on the way.
    pub fn via(&self) -> impl Iterator<Item = Id> {
        self.legs.iter().skip(1).map(|leg| leg.from)
    }

    pub fn effort_left(&self) -> Decimal {
        self.legs.iter().fold(Decimal::ZERO, |sum, leg| sum + leg.effort) - self.spent
    }

    pub fn miles_left(&self) -> Decimal {
        let behind = self.legs.first().map(|leg| leg.miles.scaled(self.spent, leg.effort));
        self.legs.iter().fold(Decimal::ZERO, |sum, leg| sum + leg.miles)
            - behind.unwrap_or_default()
    }

    /// Goes on, and gives the legs that this has finished.
    pub fn travel(&mut self, effort: Decimal) -> Vec<Leg> {
        let mut finished = Vec::new();
        self.spent = self.spent + effort;
        while self.legs.first().is_some_and(|leg| leg.effort <= self.spent) {
            let leg = self.legs.remove(0);
            self.spent = self.spent - leg.effort;
            finished.push(leg);
        }
        finished
    }
}
