//! Telling a side what it has seen, or thinks that it has.

use itertools::Itertools;

use super::Forces;
use crate::base::calendar::Date;
use crate::base::text::grouped;
use crate::engine::command::Suggests;
use crate::engine::kinds::Side;
use crate::engine::prelude::*;
use crate::model::geography::{Place, Position, Sighting};
use crate::model::{Audience, Name, Readers, Thing};

arguments! {
    struct Report {
        /// the side that believes it
        side: Id [Side] => bystander().actor(),
        /// the army that it believes it has seen
        army: String => label().suggests(Suggests::Forces),
        /// where
        place: Option<Id> [Place] => after("at").bystander().marked_by(&["in"]),
        /// the number is rough, as every sighting's is
        about: bool,
        /// how strong
        men: Option<u32> => usual().otherwise("as its scouts would judge"),
        /// whose an army that does not exist is
        enemy: Option<Id> [Side] => called("side").after("of").bystander(),
        /// it believes nothing of that army
        forget: bool,
    }
}

pub fn command() -> Command {
    Command::new("sighting", "what a side believes", sighting)
        .for_the_referee()
        .about(
            "What that side now believes, true or false, in the words of any other sighting. \
            Without a number, the army is judged as its scouts would judge it. `force` reports an \
            army that does not exist, `of` some side. `show ARMY for SIDE` gives the belief alone.",
        )
        .examples(&[
            "add town Ghent side Allies",
            "add army Vendome side French infantry 8",
            "fog on",
            "sighting Allies Vendome at Ghent about 30000",
            "show Vendome for Allies",
        ])
        .confidential()
}

fn sighting(play: &mut Play, report: Report) -> Result<()> {
    let (side, whose) = (report.side, Phrase::of(&play.game.thing(report.side)));
    if report.forget {
        if report.place.is_some() || report.men.is_some() || report.enemy.is_some() {
            return Err(error!("`forget` takes the whole sighting away")
                .hint("name only the side and the army"));
        }
        forget(play, side, &report.army)?;
    } else {
        let (name, belief) = belief(play, report)?;
        play.believe(side, name, belief)?;
    }
    // The side is not shown the line that was typed, or it would know this report from the rest.
    play.keep_for([]);
    lead!(play, "Noted, for {} alone.", whose);
    Ok(())
}

fn forget(play: &mut Play, side: Id, army: &str) -> Result<()> {
    let (name, force) = (Name::new(army)?, play.game.find(army, &[]).ok().map(|it| it.id));
    let old = play.as_referee(|game| Ok(game.belief(side, force, &name)))?;
    let old = old.ok_or_else(|| {
        error!("that side has no sighting of {army}").hint("`show sightings for SIDE` lists them")
    })?;
    play.game.remove(old.id);
    Ok(())
}

fn belief(play: &mut Play, report: Report) -> Result<(Name, Sighting)> {
    let Report { side, army, place, men, enemy, .. } = report;
    let place = place.ok_or_else(|| error!("seen where?").hint("say `at` and a town"))?;
    let (at, today) = (Position::At(place), play.game.date());
    match play.game.find(&army, &[]).cloned() {
        Ok(force) if !play.game.forces_behind(&force).contains(&force.id) => {
            Err(error!("{} is a {}", force.name, force.kind).hint("name an army or a fleet"))
        }
        Ok(force) if force.side == Some(side) => {
            Err(error!("{} is that side's own", force.name).hint("name an enemy"))
        }
        Ok(force) => {
            if !force.is_secret() {
                tip!(play, "{} is in plain sight until `fog on`.", force);
            }
            let men = men.map_or_else(|| play.game.judged_strength(&force), Ok)?;
            let belief = seen(Some(&force), at, men, today);
            Ok((force.name, Sighting { enemy: enemy.or(belief.enemy), ..belief }))
        }
        Err(unknown) => {
            play.refuse(Error { message: format!("no army is called {army}"), ..unknown })?;
            let men = men.ok_or_else(|| Error::missing("men"))?;
            let others = play.game.all::<Side>().map(|it| it.id).filter(|&other| other != side);
            let enemy = enemy.or(others.exactly_one().ok());
            let enemy = enemy.ok_or_else(|| error!("whose is it?").hint("add `of` and a side"))?;
            Ok((Name::new(&army)?, Sighting { enemy: Some(enemy), ..seen(None, at, men, today) }))
        }
    }
}

fn seen(force: Option<&Thing>, position: Position, men: u32, seen: Option<Date>) -> Sighting {
    let (place, towards) = match position {
        Position::At(town) => (Some(town), None),
        Position::Between { from, to, .. } => (Some(from), Some(to)),
    };
    let (force, enemy) = (force.map(|it| it.id), force.and_then(|it| it.side));
    Sighting { place, towards, men, seen, force, enemy }
}

impl Game<'_> {
    fn judged_strength(&self, force: &Thing) -> Result<u32> {
        let mut sets = self.offered::<Forces>();
        let set = sets.find(|set| (set.behind)(force, self).contains(&force.id));
        set.map_or(Ok(0), |set| (set.judge)((set.men)(force, self)?, self))
    }
}

impl Play<'_, '_> {
    /// In the fog, a side sees a force that is hidden from it. The force's own side is not told.
    pub fn sight(&mut self, side: Id, force: Id, at: Position, on: Option<Date>) -> Result<()> {
        let is_known = self.game.readers(force).include(Audience::Side(side));
        if is_known || self.is_for_odds() || !self.game.is_foggy() {
            return Ok(());
        }
        self.only_for(Readers::only([side]), |play| {
            let Some(force) = play.game.thing(force).cloned() else { return Ok(()) };
            let men = play.game.judged_strength(&force)?;
            let belief = seen(Some(&force), at, men, on);
            let old = play.game.belief(side, belief.force, &force.name);
            if old.is_none_or(|old| *old != belief) {
                play.believe(side, force.name, belief)?;
            }
            Ok(())
        })?;
        Ok(())
    }

    /// The one wording of every sighting, true or false.
    fn believe(&mut self, side: Id, name: Name, belief: Sighting) -> Result<()> {
        self.only_for(Readers::only([side]), |play| {
            let sighting = play.game.believe(side, name, belief);
            for town in [sighting.place, sighting.towards].into_iter().flatten() {
                play.game.make_known(town, side);
            }
            let place = sighting.position(&play.game).map(|it| phrase!(" {}", it.told(&play.game)));
            let on = sighting.seen.map(|date| format!(" on {}", date.spoken()));
            let (whose, men) = (play.game.thing(side), grouped(sighting.men));
            say!(
                play,
                "Report to {}: {} is seen{}{}, about {men} men.",
                whose,
                sighting,
                place,
                on
            );
            Ok(())
        })?;
        Ok(())
    }
}
