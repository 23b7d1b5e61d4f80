//! The fog of war. It is nothing but secrecy: each force becomes a secret of its own side.

use crate::engine::prelude::*;
use crate::model::Thing;
use crate::model::geography::{Fog, Place, Sighting};

choice! {
    enum Switch: "fog" { Off = "off", On = "on" }
}

arguments! {
    struct Weather {
        /// whether forces are hidden
        fog: Option<Switch> => otherwise("it says which it is"),
    }
}
results! { struct Fogged { fog: Switch } }

pub fn command() -> Command {
    Command::new("fog", "hide the sides' forces", fog)
        .about(
            "While it is on, an army or a fleet, and what it does, is known only to its own side. \
            Towns, roads and who holds them are public, and a battle is known to both sides. By \
            our assumption, a side sights an army that comes to one of its towns or armies. The \
            clock stops for a meeting, though it is hidden. `off` shows all but \
            what was secret for other reasons.",
        )
        .examples(&["add army Eugene side Allies infantry 8", "fog on", "show for Allies"])
        .has_odds(false)
}

fn fog(play: &mut Play, Weather { fog: wanted }: Weather) -> Result<Fogged> {
    let was = if play.game.is_foggy() { Switch::On } else { Switch::Off };
    let fog = wanted.unwrap_or(was);
    match fog {
        _ if fog == was => {
            lead!(play, "The fog of war is {fog}.");
            play.outcome.only_shows = true;
        }
        Switch::On => fall(play)?,
        Switch::Off => lift(play)?,
    }
    Ok(Fogged { fog })
}

fn fall(play: &mut Play) -> Result<()> {
    lead!(play, "THE FOG OF WAR FALLS. Each army and fleet is known only to its own side.");
    say!(play, "Earlier entries stay public, with all that they say of strengths and places.");
    tip!(play, "If the players cannot see this screen, `screen private` shows you everything.");
    why!(play, "What was secret already will stay so when the fog lifts.");
    play.as_referee(|game| {
        let mut fog = Fog { is_on: true, ..Fog::default() };
        for (thing, forces) in forces_and_their_things(game) {
            if thing.is_secret() {
                fog.kept.insert(thing.id);
            } else {
                game.hide_with(thing.id, &forces);
            }
        }
        game.put_single(fog);
        Ok(())
    })?;
    // Those who are face to face do not lose sight of each other.
    play.scout(play.game.date(), None)
}

fn lift(play: &mut Play) -> Result<()> {
    lead!(play, "THE FOG OF WAR LIFTS. Armies and fleets are in plain sight.");
    tip!(play, "What they did meanwhile stays secret; `reveal NAME all` tells it.");
    play.as_referee(|game| {
        let kept = game.single::<Fog>().kept;
        for (thing, forces) in forces_and_their_things(game) {
            if !forces.iter().chain([&thing.id]).any(|id| kept.contains(id)) {
                game.reveal_alone(thing.id);
            }
        }
        let is_stale =
            |it: &Tracked<Sighting>| game.thing(it.force).is_none_or(|it| !it.is_secret());
        game.select(is_stale).iter().for_each(|sighting| game.remove(sighting.id));
        game.put_single(Fog::default());
        Ok(())
    })
}

/// All that the fog hides, each with the forces that it is or belongs to.
fn forces_and_their_things(game: &Game) -> Vec<(Thing, Vec<Id>)> {
    let all = game.things().map(|thing| (thing, game.forces_behind(thing)));
    all.filter(|(_, forces)| !forces.is_empty()).map(|(it, forces)| (it.clone(), forces)).collect()
}

impl Game<'_> {
    /// Whether the fog is on, and a thing is a town or a garrison.
    pub fn shows_through_fog(&self, thing: &Thing) -> bool {
        let is_town = |thing: &Thing| thing.is::<Place>();
        (is_town(thing)
            || self.thing(thing.owner()).is_some_and(|it| is_town(it) && !it.is_secret()))
            && self.is_foggy()
    }

    pub(super) fn forces_behind(&self, thing: &Thing) -> Vec<Id> {
        self.all_forces().flat_map(|forces| forces.behind(thing, self)).collect()
    }

    /// Hides a thing from all but the sides of some forces.
    pub fn hide_with(&mut self, id: Id, forces: &[Id]) {
        let sides = Vec::from_iter(forces.iter().filter_map(|&force| self.thing(force)?.side));
        self.conceal(id);
        sides.into_iter().for_each(|side| self.make_known(id, side));
    }

    /// Hides a force that is raised in the fog, or a thing that joins a hidden one. The command
    /// is then as secret as if it had named it.
    pub fn draw_fog_over(&mut self, id: Id, is_new: bool) {
        let Some(thing) = self.thing(id).filter(|thing| !thing.is_secret()) else { return };
        let forces = self.forces_behind(thing);
        let is_hidden = |&force: &Id| (is_new && force == id) || !self.readers(force).is_everyone();
        if !(forces.iter().any(is_hidden) && self.is_foggy()) {
            return;
        }
        if self.is_in_secret() && !self.has_named_a_secret() && is_new && forces == [id] {
            let mut fog = self.single::<Fog>();
            fog.kept.insert(id);
            self.put_single(fog);
        }
        self.hide_with(id, &forces);
        self.note_argument(id);
    }
}
