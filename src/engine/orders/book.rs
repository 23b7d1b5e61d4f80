//! Every force's orders, as a game's audience may see them.

use itertools::Itertools;

use super::forecast::Expected;
use super::{Orders, Standing, may_be_shown};
use crate::base::calendar::Date;
use crate::engine::prelude::*;
use crate::model::{Audience, Kind, Name, Thing};

/// One force's orders.
pub struct Sheet {
    pub force: Id,
    pub name: Name,
    pub side: Option<Id>,
    /// Each with its date, or "now". There are none if the force has no orders.
    pub steps: Vec<(String, String)>,
    pub falls_back: bool,
    /// Why they cannot go on, and what the referee may do about it.
    pub held: Option<(String, String)>,
    given: Option<Date>,
}

impl Expected {
    pub(super) fn told(&self) -> String {
        let doubt = self.refusal.as_ref().map(|refusal| format!(", but {}", refusal.message));
        format!("{}{}{}", self.step, self.remarks, doubt.unwrap_or_default())
    }
}

impl Game<'_> {
    /// A side has only its own forces in it.
    pub fn order_book(&self) -> Result<Vec<Sheet>> {
        let is_listed = |force: &Thing| match self.audience() {
            Audience::Side(side) => force.side == Some(side),
            _ => true,
        };
        let forces = self.living_forces().into_iter().map(|(force, _)| force);
        forces.filter(|force| is_listed(force)).map(|force| self.sheet_of(force)).collect()
    }

    pub fn sheet_of(&self, force: &Thing) -> Result<Sheet> {
        let is_shown = |is_secret| may_be_shown(force, is_secret, self.audience());
        let orders = force.annex::<Orders>().filter(|orders| is_shown(orders.is_secret));
        let standing = force.annex::<Standing>().filter(|standing| is_shown(standing.is_secret));
        let (mut steps, station) = (Vec::new(), self.station(force.id));
        // It may have been set on the march by hand.
        if let Some(march) = station.marching()
            && orders.is_none_or(|orders| orders.begun.is_none() || orders.hold.is_some())
            && let Some(town) = self.thing(march.bound())
        {
            let arrival =
                self.arrival(force.id, march).map(|date| format!(", arriving {}", date.spoken()));
            steps.push((
                "now".into(),
                format!("march to {}{}", town.name, arrival.unwrap_or_default()),
            ));
        }
        if let Some(orders) = orders.filter(|orders| !orders.steps.is_empty()) {
            for (number, expected) in self.forecast(force.id, orders)?.iter().enumerate() {
                let when = match expected.begins {
                    Some(date) => date.spoken(),
                    None if number > 0 => "then".into(),
                    None if orders.hold.is_some() => "held".into(),
                    None => "now".into(),
                };
                steps.push((when, expected.told()));
            }
        }
        Ok(Sheet {
            force: force.id,
            name: force.name.clone(),
            side: force.side,
            steps,
            falls_back: standing.is_some_and(|standing| standing.falls_back),
            held: orders.and_then(|orders| {
                Some((self.why_held(force.id, orders)?, self.ways_on(force, orders)))
            }),
            given: orders.and_then(|orders| orders.given),
        })
    }

    /// The sides in a book that have given no order today, each with the date of its last.
    pub fn awaited_sides(&self, book: &[Sheet]) -> Vec<(&Thing, Option<Date>)> {
        let given = book.iter().map(|sheet| (sheet.side, sheet.given)).into_grouping_map().max();
        let sides = self.of_kind(const { &Kind::SIDE });
        let last = sides.filter_map(|side| Some((side, *given.get(&Some(side.id))?)));
        last.filter(|(_, last)| last.is_none() || *last < self.date()).collect()
    }
}

impl Sheet {
    pub const FALLS_BACK: &str = "fall back if outnumbered";

    /// Its steps and its standing order, each with when it applies.
    pub fn rows(&self) -> Vec<(String, String)> {
        let standing = self.falls_back.then(|| ("always".into(), Self::FALLS_BACK.into()));
        self.steps.iter().cloned().chain(standing).collect()
    }

    /// "Blue has sent no orders since 1 May 1758."
    pub fn awaited((side, last): &(&Thing, Option<Date>)) -> String {
        let since = last.map(|date| format!(" since {}", date.spoken()));
        format!("{} has sent no orders{}.", side.name, since.unwrap_or_default())
    }
}
