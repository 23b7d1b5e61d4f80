//! Fleets and stations: their missions, and who may stop whom.

use super::supply::Region;
use super::town::Town;
use super::{EVADED, Nation, Ship, Table};
use crate::base::calendar::{Date, Month};
use crate::base::text::fold;
use crate::engine::prelude::*;
use crate::model::Calendar;

choice! {
    pub enum FleetType: "type" {
        Fleet = "fleet", Station = "station", Merchants = "merchants", Fishing = "fishing",
    }
}

choice! {
    pub enum Mission: "mission" {
        InBeing = "in-being", Patrol = "patrol", Blockade = "blockade", Escort = "escort",
        Passage = "passage", Evade = "evade", SeekBattle = "seek-battle",
    }
}

choice! {
    pub enum Waters: "waters" { Coastal = "coastal", Open = "open" }
}

impl Mission {
    fn is_open_to(self, sort: FleetType) -> bool {
        match sort {
            FleetType::Fleet => true,
            FleetType::Station => matches!(self, Self::InBeing | Self::Patrol | Self::Blockade),
            FleetType::Merchants | FleetType::Fishing => self == Self::Passage,
        }
    }

    fn intercepts(self) -> bool {
        matches!(self, Self::Patrol | Self::Blockade | Self::SeekBattle)
    }
}

fields! {
    pub struct Fleet: "fleet" {
        /// what it is
        r#type: FleetType,
        /// its mission for the season
        mission: Option<Mission>,
        /// the sea zone that it is in
        zone: Option<String>,
        /// the waters of that zone
        waters: Waters,
        /// the climate of that zone
        region: Region,
        /// the sea zone that its home port is on
        port: Option<String> [Town],
        /// the date on which it will have mobilised
        mobilised: Option<Date>,
    }
    bookkeeping {
        /// When it was given its mission.
        ordered: Option<Month>,
        /// It has slipped out of its zone, and has not been placed in another.
        evaded: bool,
    }
}

impl Fleet {
    pub fn is_at_sea(&self) -> bool {
        self.mission.is_some_and(|mission| mission != Mission::InBeing)
    }
}

impl Tracked<Fleet> {
    pub fn ships(&self, game: &Game) -> Vec<Tracked<Ship>> {
        game.select::<Ship>(|ship| ship.fleet == Some(self.id) && ship.is_afloat())
    }

    pub fn sailors(&self, game: &Game) -> u32 {
        self.ships(game).iter().map(|ship| ship.crew).fold(0, u32::saturating_add)
    }

    /// Refuses to bring to action a fleet that has got away.
    pub fn check_in_reach(&self, play: &mut Play) -> Result<()> {
        if !self.evaded {
            return Ok(());
        }
        play.refuse(
            error!("{} has evaded, and is clear of the zone", self.name)
                .hint(format!("`set {} zone NAME` says where it is now", self.name.typed())),
        )
    }

    fn record_flight(&self, play: &mut Play, evaded: bool) {
        play.game.update(self.id, |fleet: &mut Fleet| {
            fleet.evaded = evaded;
            fleet.zone.take_if(|_| evaded);
        });
        if evaded {
            play.assumes(EVADED);
            tip!(play, "`set {} zone NAME` says where it has gone.", self.name.typed());
        }
    }

    fn take_orders(&mut self, play: &mut Play) -> Result<()> {
        let at_peace = play.game.get::<Nation>(self.side).is_some_and(|side| side.peace);
        let sort = if at_peace && self.r#type == FleetType::Fleet {
            FleetType::Station
        } else {
            self.r#type
        };
        if let Some(mission) = self.mission.filter(|mission| !mission.is_open_to(sort)) {
            let peace =
                if sort == self.r#type { "" } else { "in peace all ships are on stations, and " };
            play.refuse(error!("{peace}{mission} is no mission for {sort}: see `help missions`"))?;
        }
        let today = play.game.date();
        if self.ordered.zip(today).is_some_and(|(then, now)| now.month().seasons_since(then) == 0) {
            play.refuse(error!(
                "missions change by the season, and {} has its orders for this one",
                self.name
            ))?;
        }
        self.ordered = today.map(Date::month);
        for mut ship in self.ships(&play.game) {
            if self.is_at_sea() {
                ship.sailed = ship.sailed.or(today);
            } else {
                ship.resupply(None);
            }
            play.game.put(&ship);
        }
        Ok(())
    }
}

impl Behaviour for Tracked<Fleet> {
    fn summary(&self, game: &Game) -> Result<Phrase> {
        let words = [
            (self.r#type != FleetType::Fleet).then(|| Phrase::of(&self.r#type)),
            Some(count(self.ships(game).len(), "ship").into()),
            self.mission.map(|mission| phrase!("{mission}")),
            game.mention(&self.zone).map(|zone| phrase!("in {} ({})", zone, self.waters)),
            self.evaded.then(|| "has evaded".into()),
            self.mobilised.map(|date| phrase!("mobilising until {}", date.brief())),
        ];
        Ok(Phrase::join(words, ", "))
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        if edit.has("zone") || edit.has("mission") {
            self.evaded = false;
        }
        if edit.has("mission") { self.take_orders(play) } else { Ok(()) }
    }
}

arguments! {
    struct Evade {
        /// where it is
        waters: Option<Waters> => marked_by(&["in"]).otherwise("the fleet's"),
        /// the fleet that slips away
        fleet: Option<Tracked<Fleet>>,
    }
    struct Intercept {
        /// the fleet or station that seeks battle
        hunter: Tracked<Fleet>,
        /// the fleet that it seeks
        quarry: Tracked<Fleet> => target(),
        /// where they are
        waters: Option<Waters> => marked_by(&["in"]).otherwise("the quarry's"),
    }
    struct Mobilise {
        /// the station that becomes a fleet
        station: Tracked<Fleet>,
    }
}
results! {
    struct Evaded { evaded: bool }
    struct Intercepted { intercepted: bool }
}

pub fn commands() -> [Command; 3] {
    [
        Command::new("evade", "slip past the enemy", evade)
            .about(
                "Evasion is certain in the open sea. In coastal waters it needs {sea.evade} on \
                d100. A fleet that evades has left the zone, and cannot be caught there.",
            )
            .examples(&["evade coastal = 20", "evade open"])
            .until("Evaded", "try"),
        Command::new("intercept", "bring a fleet to battle", intercept)
            .about(
                "A fleet or station may intercept in a zone that its home port is on, or where it \
                is on patrol, blockade or seeking battle. The quarry then tries to `evade`, \
                unless it has one of those three missions itself.",
            )
            .examples(&[
                "add station Rooke mission blockade zone Channel",
                "add fleet Forbin mission passage zone Channel",
                "intercept Rooke Forbin = 60",
            ]),
        Command::new("mobilise", "make a station a fleet", mobilise)
            .about(
                "In peace all ships are on stations. This makes a station a fleet, \
                {sea.mobilise-months} months from now.",
            )
            .examples(&["date 1 March 1702", "add station Channel", "mobilise Channel"]),
    ]
}

fn evades(play: &mut Play, waters: Waters) -> Result<bool> {
    Ok(waters == Waters::Open || play.test("to evade", play.game.table::<Table>()?.sea.evade)?)
}

fn evade(play: &mut Play, Evade { waters, fleet }: Evade) -> Result<Evaded> {
    let waters = waters.or(fleet.as_ref().map(|fleet| fleet.waters));
    let waters = waters.ok_or_else(|| error!("in what waters?").hint("add `open` or `coastal`"))?;
    let fleet = fleet.unwrap_or_else(|| Tracked::stand_in("Shipping"));
    fleet.check_in_reach(play)?;
    play.thrown_by(fleet.side);
    let evaded = evades(play, waters)?;
    if fleet.is_tracked() {
        fleet.record_flight(play, evaded);
    }
    attempt!(play, "{} runs for it in {waters} waters.", fleet);
    match evaded {
        true => lead!(play, "EVADED. It is clear of the zone."),
        false => lead!(play, "CAUGHT. It can be brought to battle."),
    }
    play.outcome.won_if(evaded);
    Ok(Evaded { evaded })
}

fn intercept(
    play: &mut Play,
    Intercept { hunter, quarry, waters }: Intercept,
) -> Result<Intercepted> {
    hunter.check_in_reach(play)?;
    quarry.check_in_reach(play)?;
    let is_there = |zone: &Option<String>| {
        quarry.zone.is_none() || zone.as_deref().map(fold) == quarry.zone.as_deref().map(fold)
    };
    let has_port = hunter.port.is_some() && is_there(&hunter.port);
    let is_hunting = hunter.mission.is_some_and(Mission::intercepts) && is_there(&hunter.zone);
    if !has_port && !is_hunting {
        let zone = play.game.mention(&quarry.zone).unwrap_or_else(|| "that zone".into());
        play.refuse(error!(
            "{} has no port on {zone}, and is not there to patrol, blockade or seek battle",
            hunter.name
        ))?;
    }
    if quarry.mission == Some(Mission::InBeing) {
        play.refuse(error!("{} is in port, as a fleet in being", quarry.name))?;
    }
    play.thrown_by(quarry.side);
    let is_willing = quarry.mission.is_some_and(Mission::intercepts);
    let intercepted = is_willing || !evades(play, waters.unwrap_or(quarry.waters))?;
    quarry.record_flight(play, !intercepted);
    attempt!(play, "{} looks for {}.", hunter, quarry);
    match intercepted {
        true => lead!(play, "INTERCEPTED. {} is brought to battle.", quarry),
        false => lead!(play, "EVADED. {} is clear of the zone.", quarry),
    }
    Ok(Intercepted { intercepted })
}

fn mobilise(play: &mut Play, Mobilise { mut station }: Mobilise) -> Result<()> {
    if station.r#type != FleetType::Station || station.mobilised.is_some() {
        play.refuse(error!("{} is not a station waiting to mobilise", station.name))?;
    }
    let months = play.game.table::<Table>()?.sea.mobilise_months;
    let ready = play.game.single::<Calendar>().plus_months(months)?.today()?;
    station.mobilised = Some(ready);
    play.game.put(&station);
    lead!(play, "{} mobilises, and is a fleet on {}.", station, ready.spoken());
    Ok(())
}
