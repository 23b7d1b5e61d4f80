//! Beginning and ending a march, and saying how far it has got.

use super::{Route, Way};
use crate::base::calendar::Date;
use crate::engine::Changed;
use crate::engine::command::{AsStep, Names, Suggests, Takes};
use crate::engine::prelude::*;
use crate::model::Kind;
use crate::model::geography::{Leg, March, Place, Road, Station};

arguments! {
    struct SetOut {
        /// who marches
        army: Id,
        /// where it goes
        place: String => after("to").label().suggests(Suggests::Places),
        /// towns on its way
        via: Vec<Id> [Place] => called("town").after("via").bystander().marked_by(&["through"]),
        /// a town that it keeps away from
        avoided: Option<Id> [Place] => called("town").after("avoiding").bystander(),
        /// enemy fortresses that it goes by without halting
        past: Vec<Id> [Place] => called("town").after("past").bystander(),
    }
    struct Halt {
        /// the army that stops
        army: Id,
    }
}
results! { struct Timed { days: u32, arrives: Date } }

pub fn commands(kinds: &[Kind]) -> Vec<Command> {
    let march = Command::new("march", "set out by road", march)
        .about("It sets out by the quickest roads, and moves as the date does.")
        .has_odds(false)
        .step(AsStep::Move)
        .for_forces(kinds);
    vec![march, Command::halt(kinds)]
}

impl Command {
    /// Has its `army` be a force of one of these kinds.
    pub(in crate::engine) fn for_forces(self, kinds: &[Kind]) -> Self {
        self.retyping("army", Takes::Name(Names { kinds: kinds.into(), ..Names::default() }))
    }

    /// The command that stops a march.
    pub fn halt(kinds: &[Kind]) -> Self {
        Self::new("halt", "stop a march", halt)
            .about("It stands in its town, or on its road, until it has new orders.")
            .step(AsStep::Move)
            .for_forces(kinds)
    }
}

fn march(play: &mut Play, SetOut { army, place, via, avoided, past }: SetOut) -> Result<Timed> {
    let (game, town) = (&play.game, play.game.find(&place, &[Place::KIND])?.id);
    let way = Way { stops: [via, vec![town]].concat(), avoided, past };
    let (force, forces) = game.force(army).ok_or_else(|| error!("that cannot march"))?;
    if forces.is_lost(force, game) {
        return Err(error!("{} has been destroyed", force.name));
    }
    let route =
        game.route(army, &way, &|miles, terrain| forces.effort(force, miles, terrain, game))?;
    let march = game.march_by(army, &route, way)?;
    let (days, arrives) = play.set_out(army, march, &route)?;
    Ok(Timed { days, arrives })
}

fn halt(play: &mut Play, Halt { army }: Halt) -> Result<()> {
    let (mut station, name) = (play.game.station(army), Phrase::of(&play.game.thing(army)));
    if station.marching().is_none() {
        return Err(error!("{name} is not on the march").hint("`due` lists those that are"));
    }
    station.halt();
    let at = station.position(&play.game).map(|at| phrase!(" {}", at.told(&play.game)));
    play.game.put_station(army, station);
    lead!(play, "{} halts{}.", name, at);
    Ok(())
}

impl Game<'_> {
    /// A march that begins today.
    pub fn march_by(&self, force: Id, route: &Route, way: Way) -> Result<March> {
        if route.journey.legs.is_empty() {
            let name = self.thing(force).map(|force| force.name.typed()).unwrap_or_default();
            let [force, town] =
                [Some(force), way.stops.last().copied()].map(|id| Phrase::of(&self.thing(id)));
            return Err(error!("{force} is at {town} already")
                .hint(format!("`halt {name}` ends any march")));
        }
        Ok(March::new(route.journey.clone(), self.today()?, way.past))
    }

    /// "between Brill and Crewe; day 5 of 12 to Camden, arriving 13 May 1780".
    pub fn whereabouts(&self, force: Id) -> Result<Phrase> {
        let station = self.station(force);
        let at = match station.position(self) {
            Some(position) => Some(position.told(self)),
            None => {
                station.place.as_ref().and_then(|place| Some(phrase!("at {}", place.told(self)?)))
            }
        };
        Ok(Phrase::join([at, self.progress(force, station.marching())?], "; "))
    }

    /// "day 5 of 12 to Camden, arriving 13 May 1780".
    pub fn progress(&self, force: Id, march: Option<&March>) -> Result<Option<Phrase>> {
        let Some((march, town)) = march.zip(self.thing(march.and_then(March::bound))) else {
            return Ok(None);
        };
        let Some(pace) = self.pace_if_any(force)? else {
            return Ok(Some(phrase!("bound for {}, but unable to move", town)));
        };
        let (day, arrival) = (march.days_marched, march.arrival(pace)?.brief());
        let days = day.saturating_add(march.days_left(pace));
        Ok(Some(match day {
            0 => phrase!("sets out for {}, arriving {arrival}", town),
            _ => phrase!("day {day} of {days} to {}, arriving {arrival}", town),
        }))
    }

    /// Where a march is `bound`, and when it `arrives`.
    pub fn values_of_march(&self, force: Id, march: Option<&March>) -> Result<Values> {
        let Some((march, town)) = march.zip(self.thing(march.and_then(March::bound))) else {
            return Ok(Values::default());
        };
        let values = Values::default().with("bound", town.name.to_string());
        Ok(match self.pace_if_any(force)? {
            Some(pace) => values.with("arrives", march.arrival(pace)?),
            None => values,
        })
    }

    fn pace_if_any(&self, force: Id) -> Result<Option<Decimal>> {
        let pace = self.force(force).map(|(force, forces)| forces.pace(force, self)).transpose()?;
        Ok(pace.filter(|&pace| pace > Decimal::ZERO))
    }
}

impl Play<'_, '_> {
    /// Gives a force a march by a route, and tells of it. Gives its days, and the date of its end.
    pub fn set_out(&mut self, force: Id, march: March, route: &Route) -> Result<(u32, Date)> {
        let (game, journey, pace) = (&self.game, &march.journey, self.game.pace(force)?);
        let (days, arrives) = (march.days_left(pace), march.arrival(pace)?);
        let (miles, via) = (count(journey.miles_left().brief(), "mile"), journey.told_via(game));
        attempt!(self, "{} marches for {}.", game.thing(force), game.thing(march.bound()));
        let (time, on) = (count(days, "day").to_uppercase(), arrives.spoken());
        lead!(self, "{time} for {miles}{}, to {on}.", via);
        let station = Station { march: Some(march), ..self.game.station(force) };
        self.game.put_station(force, station);
        self.warn_of_fortresses(force, route);
        Ok((days, arrives))
    }
}

pub fn stop_short_of_lost_roads(play: &mut Play, _: &Changed) -> Result<()> {
    if play.game.changed::<Road>().iter().all(|road| play.game.thing(road.id).is_some()) {
        return Ok(());
    }
    let kinds = Vec::from_iter(play.game.all_forces().flat_map(|forces| forces.kinds()));
    for force in Vec::from_iter(kinds.into_iter().flat_map(|kind| play.game.ids_of(kind))) {
        play.concerning(force, |play| cut_short(play, force))?;
    }
    Ok(())
}

/// It may finish the road that it is on, if both its towns are still there.
fn cut_short(play: &mut Play, force: Id) -> Result<()> {
    let mut station = play.game.station(force);
    let Some(march) = station.march.take() else { return Ok(()) };
    let open = play.as_referee(|game| {
        let network = game.network();
        let is_open = |&(number, leg): &(usize, &Leg)| {
            if number == 0 && march.is_on_a_road() {
                return game.thing(leg.from).and(game.thing(leg.to)).is_some();
            }
            network.road(leg.from, leg.to).is_some()
        };
        Ok(march.journey.legs.iter().enumerate().take_while(is_open).count())
    })?;
    if open < march.journey.legs.len() {
        station.march = march.cut_to(open);
        let bound = station.marching().and_then(March::bound);
        play.game.put_station(force, station);
        let force = play.game.thing(force);
        match play.game.thing(bound) {
            Some(town) => alert!(play, "{} can now go no further than {}.", force, town),
            None => alert!(play, "{} has no road to go by, and needs new orders.", force),
        }
    }
    Ok(())
}
