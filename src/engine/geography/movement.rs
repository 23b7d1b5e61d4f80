//! A day's marches, and who is told what of them.

use super::Matter;
use super::columns::{self, Meeting, Stride};
use crate::base::calendar::Date;
use crate::engine::Stops;
use crate::engine::prelude::*;
use crate::model::Thing;
use crate::model::geography::Position;

/// Announced when the forces have made one day's march, before anything is told of it.
pub struct Marched {
    /// The day on which they set out.
    pub day: Date,
    pub strides: Vec<Stride>,
}

/// Announced, for those who know of it, when a force has come to the end of its march.
pub struct Arrived {
    pub force: Id,
}

impl Play<'_, '_> {
    /// Says whether anyone has marched.
    pub(in crate::engine) fn march_for_a_day(&mut self, day: Date) -> Result<bool> {
        let (strides, meetings) = self.as_referee(|game| columns::march(day, game))?;
        if strides.is_empty() {
            return Ok(false);
        }
        let (marched, date) = (Marched { day, strides }, day.plus_days(1)?);
        self.story.day = Some(date);
        self.announce(&marched)?;
        for stride in &marched.strides {
            for (number, road) in (1..).zip(&stride.finished) {
                self.reach(stride, road.to, number == stride.finished.len(), date)?;
            }
        }
        meetings.iter().try_for_each(|meeting| self.meet(meeting, date))?;
        self.scout_afar(date)?;
        Ok(true)
    }

    /// `is_last` if it is the last town that the force comes to today.
    fn reach(&mut self, stride: &Stride, town: Id, is_last: bool, date: Date) -> Result<()> {
        let force = stride.force;
        let side = self.as_referee(|game| {
            game.note_passed(force, town);
            Ok(game.thing(force).and_then(|force| force.side))
        })?;
        // A side learns of a hidden town that its force comes to.
        side.into_iter().for_each(|side| self.game.make_known(town, side));
        let readers = self.game.readers(force);
        let (has_arrived, is_barred) = (is_last && stride.has_arrived, is_last && stride.is_barred);
        self.concerning(force, |play| {
            let [Some(own), Some(town)] = [force, town].map(|id| play.game.thing(id).cloned())
            else {
                return Ok(());
            };
            if has_arrived {
                play.tell_of_arrival(&own, &town, date);
                return play.announce(&Arrived { force });
            } else if is_barred {
                play.tell_of_fortress(&own, &town, date);
            } else if let Some(holder) = play.game.enemy_holder(&own, &town) {
                say!(
                    play,
                    "{} comes to {} on {}. It is held by {}.",
                    own,
                    town,
                    date.spoken(),
                    holder
                );
            }
            Ok(())
        })?;
        if has_arrived || is_barred {
            self.call_for(if is_barred { Stops::ForDecisions } else { Stops::ForNews }, &readers);
        }
        self.sees(town, force, Position::At(town), Some(date))
    }

    fn tell_of_arrival(&mut self, force: &Thing, town: &Thing, date: Date) {
        let on = date.spoken();
        let Some(holder) = self.game.enemy_holder(force, town) else {
            return alert!(self, "{} reaches {} on {on}.", force, town);
        };
        let forces = self.game.force(force.id).filter(|_| !self.game.has_steps_to_come(force.id));
        let choices = forces.and_then(|(_, forces)| forces.choices_at(force, town, &self.game));
        let end = choices.map_or(".".into(), |choices| advice!(": {choices}."));
        alert!(self, "{} reaches {} on {on}. It is held by {}{}", force, town, holder, end);
    }

    fn tell_of_fortress(&mut self, force: &Thing, town: &Thing, date: Date) {
        self.assumes_of(force.id, Matter::Fortress);
        let choices = self
            .game
            .force(force.id)
            .and_then(|(_, forces)| forces.choices_at(force, town, &self.game));
        let others = choices.map(|choices| format!("; or {choices}")).unwrap_or_default();
        let choices = advice!(". Another `march` takes it past{others}.");
        let on = date.spoken();
        alert!(self, "{} is HALTED by the fortress of {} on {on}{}", force, town, choices);
    }

    fn meet(&mut self, meeting: &Meeting, date: Date) -> Result<()> {
        let (forces @ [one, other], at) = (meeting.parties.map(|party| party.force), meeting.at);
        let (both, on) = (self.game.readers(one).and(&self.game.readers(other)), date.spoken());
        let facing = self.as_referee(|game| {
            let is_in_the_open = |id| {
                game.force(id).is_some_and(|(force, forces)| !forces.is_sheltered(force, game))
            };
            let pairs = [(one, other), (other, one)].into_iter();
            Ok(Vec::from_iter(
                pairs.filter(|&(_, enemy)| is_in_the_open(enemy)).map(|(own, _)| own),
            ))
        })?;
        self.only_for(both.clone(), |play| {
            play.assumes_of(one, Matter::Meeting);
            let game = &play.game;
            let Some(((one, forces), other)) = game.force(one).zip(game.thing(other)) else {
                return Ok(());
            };
            let end = if !facing.contains(&one.id) && game.has_steps_to_come(one.id) {
                ".".into()
            } else {
                advice!(". Decide: {}.", forces.choices([one, other], game).0)
            };
            alert!(play, "{} MEETS {} {} on {on}{}", one, other, at.told(game), end);
            Ok(())
        })?;
        for party in meeting.parties.iter().filter(|party| party.is_halted) {
            // Its own side cannot read of the meeting, which names the enemy.
            if self.game.readers(party.force) != both {
                self.concerning(party.force, |play| {
                    let (force, at) = (play.game.thing(party.force), at.told(&play.game));
                    say!(play, "{} halts {} on {on}, before the enemy.", force, at);
                    Ok(())
                })?;
            }
        }
        self.see_each_other(forces, at, Some(date))?;
        let [first, second] = meeting.parties;
        for (own, enemy) in [(first, second), (second, first)] {
            if facing.contains(&own.force) {
                self.days.met.push(own.force);
                self.fall_back_if_weaker(
                    [own.force, enemy.force],
                    [own.came_from, enemy.came_from],
                    date,
                )?;
            }
        }
        self.call_for(Stops::ForDecisions, &both);
        Ok(())
    }
}

impl Game<'_> {
    fn enemy_holder(&self, force: &Thing, town: &Thing) -> Option<Phrase> {
        let holder = self.thing(town.side)?;
        (!self.are_friends(force.side, town.side)).then(|| Phrase::of(holder))
    }
}
