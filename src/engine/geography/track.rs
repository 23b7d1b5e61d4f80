//! Where a force is through one day, and the moment at which two are in one spot.
//!
//! A moment is a share of the day, from 0 to 1.

use crate::base::number::Decimal;
use crate::model::Id;
use crate::model::geography::{Journey, Position};

/// Nearer than this share of a road, an army is in the town at its end.
const AT_THE_GATES: f64 = 1e-6;

/// Stretches that follow each other without a gap.
pub struct Track(Vec<Stretch>);

#[derive(Clone, Copy)]
struct Stretch {
    begins: f64,
    ends: f64,
    doing: Doing,
}

#[derive(Clone, Copy)]
enum Doing {
    Standing(Position),
    /// With the share of the road behind it as the stretch begins, and the share done in a day.
    Marching {
        from: Id,
        to: Id,
        share: f64,
        speed: f64,
    },
}

impl Stretch {
    fn at(&self, moment: f64) -> Position {
        match self.doing {
            Doing::Standing(position) => position,
            Doing::Marching { from, to, share, speed } => {
                match share + speed * (moment - self.begins) {
                    share if share < AT_THE_GATES => Position::At(from),
                    share if share > 1.0 - AT_THE_GATES => Position::At(to),
                    share => Position::Between { from, to, share },
                }
            }
        }
    }

    fn road(&self) -> Option<(Id, Id)> {
        if let Doing::Marching { from, to, .. } = self.doing { Some((from, to)) } else { None }
    }

    fn meets(&self, other: &Self, not_before: f64) -> Option<f64> {
        let (begins, ends) =
            (self.begins.max(other.begins).max(not_before), self.ends.min(other.ends));
        let together = |moment| self.at(moment).is_with(other.at(moment)).then_some(moment);
        let crossing = || {
            let (from, to) = self.road().or(other.road())?;
            let gap = |at| Some(self.at(at).along(from, to)? - other.at(at).along(from, to)?);
            let (before, after) = (gap(begins)?, gap(ends)?);
            (before * after < 0.0).then(|| begins + (ends - begins) * before / (before - after))
        };
        if begins > ends {
            return None;
        }
        together(begins).or_else(crossing).or_else(|| together(ends))
    }
}

impl Track {
    pub fn standing(position: Position) -> Self {
        Self(vec![Stretch { begins: 0.0, ends: 1.0, doing: Doing::Standing(position) }])
    }

    /// It spends `effort` of the `daily` that it could, and then stands.
    pub fn marching(journey: &Journey, effort: Decimal, daily: Decimal) -> Self {
        let (mut stretches, mut spent, mut done) = (Vec::new(), journey.spent, Decimal::ZERO);
        let moment = |done: Decimal| done.to_f64() / daily.to_f64();
        for leg in &journey.legs {
            let (whole, step) = (leg.effort.to_f64(), (leg.effort - spent).min(effort - done));
            let (share, speed) = (spent.to_f64() / whole, daily.to_f64() / whole);
            let doing = Doing::Marching { from: leg.from, to: leg.to, share, speed };
            stretches.push(Stretch { begins: moment(done), ends: moment(done + step), doing });
            (spent, done) = (Decimal::ZERO, done + step);
            if done == effort {
                break;
            }
        }
        let rest = stretches.last().map(|last| Stretch {
            begins: last.ends,
            ends: 1.0,
            doing: Doing::Standing(last.at(last.ends)),
        });
        Self(stretches.into_iter().chain(rest.filter(|rest| rest.begins < 1.0)).collect())
    }

    pub fn at(&self, moment: f64) -> Option<Position> {
        Some(self.0.iter().find(|stretch| moment <= stretch.ends)?.at(moment))
    }

    /// Those that it stands in, and those at the ends of its roads.
    pub fn towns(&self) -> impl Iterator<Item = Id> {
        self.0.iter().flat_map(|stretch| match stretch.doing {
            Doing::Standing(position) => position.ends(),
            Doing::Marching { from, to, .. } => [from, to],
        })
    }

    /// The town that it has last marched away from, by some moment.
    pub fn came_from(&self, moment: f64) -> Option<Id> {
        let begun = self.0.iter().rev().filter(|stretch| stretch.begins <= moment);
        let here = self.at(moment)?.town();
        begun.filter_map(|stretch| Some(stretch.road()?.0)).find(|&town| Some(town) != here)
    }

    /// When it comes to a stand, if it marches and does so today.
    pub fn stops(&self) -> Option<f64> {
        let last = self.0.last().filter(|last| last.road().is_none() && self.0.len() > 1)?;
        Some(last.begins)
    }

    /// The first moment at which the two are in one spot.
    pub fn meets(&self, other: &Self, not_before: f64) -> Option<f64> {
        let mut pairs =
            self.0.iter().flat_map(|own| other.0.iter().map(move |theirs| (own, theirs)));
        pairs.find_map(|(own, theirs)| own.meets(theirs, not_before))
    }
}

/// The effort spent by a moment of the day. It is exact if that brings the army to a town.
pub fn effort_until(journey: &Journey, moment: f64, daily: Decimal) -> Decimal {
    let effort = daily.share(moment);
    let mut to_town = Decimal::ZERO;
    for leg in &journey.legs {
        to_town = to_town + leg.effort;
        let exact = to_town - journey.spent;
        if (exact.to_f64() - effort.to_f64()).abs() <= leg.effort.to_f64() * AT_THE_GATES {
            return exact;
        }
    }
    effort
}
