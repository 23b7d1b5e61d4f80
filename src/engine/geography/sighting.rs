//! Telling a side what it has seen, or thinks that it has.

use itertools::Itertools;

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

/// How a force comes to be seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    New,
    /// It may have been in sight all along, so there is a report only if it has moved or changed.
    Kept,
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
    let is_forgotten = report.forget;
    if is_forgotten {
        if report.place.is_some() || report.men.is_some() || report.enemy.is_some() {
            return Err(error!("`forget` takes the whole sighting away")
                .hint("name only the side and the army"));
        }
        forget(play, side, &report.army)?;
    } else {
        let (name, belief) = belief(play, report)?;
        // A report that its allies did not share would be known for a false one.
        for reader in play.side_and_allies(side)? {
            let is_its_own = belief.enemy == Some(reader) && reader != side;
            if !is_its_own {
                play.believe(reader, name.clone(), belief.clone())?;
            }
        }
    }
    // The side is not shown the line that was typed, or it would know this report from the rest.
    play.keep_for([]);
    let others = if play.game.allies_of(side).is_empty() || is_forgotten {
        "alone"
    } else {
        "and its allies"
    };
    lead!(play, "Noted, for {} {others}.", whose);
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
        let own = self.all_forces().find(|forces| forces.behind(force, self).contains(&force.id));
        own.map_or(Ok(0), |forces| forces.judge(forces.strength(force, self)?, self))
    }
}

impl Play<'_, '_> {
    fn side_and_allies(&mut self, side: Id) -> Result<Vec<Id>> {
        self.as_referee(|game| Ok([vec![side], game.allies_of(side)].concat()))
    }

    /// A side sees a force that is hidden from it, and tells its allies. The force's own side is
    /// not told. Says whether any of them has had a report.
    pub(super) fn sight(
        &mut self,
        side: Id,
        force: Id,
        at: Position,
        on: Option<Date>,
        sight: Sight,
    ) -> Result<bool> {
        let readers = self.game.readers(force);
        if readers.include(Audience::Side(side)) || self.is_for_odds() {
            return Ok(false);
        }
        let seen = self.as_referee(|game| {
            let Some(force) = game.thing(force) else { return Ok(None) };
            Ok(Some((force.name.clone(), seen(Some(force), at, game.judged_strength(force)?, on))))
        })?;
        let Some((name, belief)) = seen else { return Ok(false) };
        let mut is_reported = false;
        for side in self.side_and_allies(side)? {
            let old = self.as_referee(|game| Ok(game.belief(side, belief.force, &name)))?;
            let is_as_before = |old: &Sighting| Sighting { seen: on, ..old.clone() } == belief;
            match old {
                _ if readers.include(Audience::Side(side)) => {}
                Some(old) if *old == belief => {}
                Some(old) if sight == Sight::Kept && is_as_before(&old) => {
                    self.game.update(old.id, |old: &mut Sighting| old.seen = on);
                }
                _ => {
                    self.believe(side, name.clone(), belief.clone())?;
                    is_reported = true;
                }
            }
        }
        Ok(is_reported)
    }

    /// A side tells a new ally whatever it has seen more lately.
    pub(super) fn share_sightings(&mut self, side: Id, ally: Id) -> Result<()> {
        let news = self.as_referee(|game| {
            Ok(game.select::<Sighting>(|sighting| {
                let is_news = || {
                    let own = game.belief(ally, sighting.force, &sighting.name);
                    own.is_none_or(|own| own.seen < sighting.seen)
                };
                sighting.side == Some(side) && sighting.enemy != Some(ally) && is_news()
            }))
        })?;
        news.into_iter()
            .try_for_each(|seen| self.believe(ally, seen.name.clone(), Sighting::clone(&seen)))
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
            let men = (sighting.men > 0).then(|| format!(", about {} men", grouped(sighting.men)));
            let whose = play.game.thing(side);
            say!(play, "Report to {}: {} is seen{}{}{}.", whose, sighting, place, on, men);
            Ok(())
        })?;
        Ok(())
    }
}
