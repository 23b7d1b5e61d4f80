//! An army, and where and how it stands.

use itertools::Itertools;

use super::backlog::Stood;
use super::force::Force;
use super::supply::{self, Region, Supply};
use super::trails::Trodden;
use super::unit::{self, UnitType};
use super::{Town, history, map, siege};
use crate::base::calendar::{Date, Month, Season};
use crate::engine::prelude::*;
use crate::model::geography::{Location, March, Place, Position, Terrain};

impl Terrain {
    pub fn slows(self) -> bool {
        matches!(self, Self::Hills | Self::Swamp | Self::Wilderness | Self::Mountains)
    }

    /// Whether there is nothing to forage.
    pub fn is_barren(self, season: Option<Season>) -> bool {
        match self {
            Self::Wilderness | Self::Desert | Self::Arctic | Self::Mountains => true,
            Self::Steppe => season.is_some_and(|season| season != Season::Spring),
            Self::Open | Self::Hills | Self::Swamp | Self::Urban => false,
        }
    }

    pub fn is_rough(self) -> bool {
        self.slows() || self == Self::Urban
    }
}

choice! {
    pub enum Quality: "quality" { Usual = "usual", Better = "better", Poor = "poor" }
}

choice! {
    pub enum Supplied: "supply" { In = "in", Out = "out" }
}

fields! {
    pub struct Army: "army", found by place {
        /// brigades of infantry
        infantry: Option<u32>,
        /// brigades of light infantry
        light: Option<u32>,
        /// brigades of cavalry or lancers
        cavalry: Option<u32>,
        /// brigades of engineers
        engineers: Option<u32>,
        /// regiments of light infantry
        light_regiments: Option<u32>,
        /// regiments of cavalry
        cavalry_regiments: Option<u32>,
        /// its fresh men, made up with infantry
        men: Option<u32>,
        /// where it is, or the last town that it reached
        place: Option<Location> [Town],
        /// the ground there
        terrain: Terrain,
        /// the climate there
        region: Region,
        /// its generals and training
        quality: Quality,
        /// it has dug in
        entrenched: bool,
        /// it has encamped
        encamped: bool,
        /// its camps are far enough apart to escape attrition
        spread: bool,
        /// a magazine or friendly fortress is within reach
        magazine: bool,
        /// it relies on foraging
        foraging: bool,
        /// it is keeping its pace on a route already marched over
        stripped: bool,
        /// it has a water route to a port or city
        water_route: bool,
        /// the referee has marked the area as diseased
        diseased: bool,
        /// the date on which it was raised, if it is of native warriors
        native: Option<Date>,
        /// the referee's word on its supply, in place of the rules', until it is set to none
        supply: Option<Supplied>,
        /// it stands outside the town that it is at
        outside: bool,
    }
    bookkeeping {
        /// The month in which it dug in, which pins it for that season.
        dug_in: Option<Month>,
        /// Its march. The journal has always known that by this name.
        orders: Option<March>,
        /// The roads that it has stripped.
        trail: Vec<Trodden>,
        /// The last of the campaign's months in which it kept its pace on a stripped road.
        stripped_in: Option<Month>,
        /// For how many days of that month. An older journal has none, and means all of them.
        stripped_days: u32,
        /// How it stood in the months that `catch-up` has still to make up.
        skipped: Vec<Stood>,
    }
}

impl Army {
    fn is_on_a_road(&self) -> bool {
        self.orders.as_ref().is_some_and(March::is_on_a_road)
    }

    /// Only where and how it stands.
    pub fn without_its_past(&self) -> Self {
        let orders = self.orders.clone().and_then(|orders| orders.cut_to(1));
        Self { orders, trail: Vec::new(), skipped: Vec::new(), ..self.clone() }
    }

    pub fn is_at(&self, town: &Tracked<Town>) -> bool {
        !self.is_on_a_road() && self.place.as_ref().is_some_and(|it| it.is(town.id, &town.name))
    }
}

impl Tracked<Army> {
    /// Puts it at a place, with no march. If that is a hidden town, its side now knows of it.
    pub fn move_to(&mut self, place: Option<Location>, game: &mut Game) {
        let town = place.as_ref().and_then(|place| place.town(game));
        if let Some((town, side)) = town.zip(self.side) {
            game.make_known(town, side);
        }
        (self.place, self.orders) = (place, None);
    }

    /// It comes to a town by road.
    pub fn enter(&mut self, town: Id, game: &Game) {
        self.place = Some(Location::Town(town));
        self.terrain = game.get::<Place>(town).and_then(|town| town.terrain).unwrap_or_default();
        let is_shut = |town: Tracked<Town>| town.besieged.is_some() && self.holds(&town, game);
        self.outside = game.get(town).is_some_and(is_shut);
    }

    /// Its march, unless it has halted.
    pub fn marching(&self) -> Option<&March> {
        self.orders.as_ref().filter(|orders| !orders.is_halted)
    }

    pub fn halt(&mut self) {
        self.orders = self.orders.take().and_then(March::halted);
    }

    /// `None` if it is off the map, or at a hidden part of it.
    pub fn position(&self, game: &Game) -> Option<Position> {
        Position::of(self.place.as_ref(), self.orders.as_ref(), game)
    }

    /// The town that it is at, whether within or outside.
    pub fn town(&self, game: &Game) -> Option<Tracked<Town>> {
        game.get(self.position(game)?.town())
    }

    /// Whether it is at a town of its own side or an ally's, and is not besieging it.
    pub fn holds(&self, town: &Tracked<Town>, game: &Game) -> bool {
        self.is_at(town)
            && game.are_friends(self.side, town.side)
            && (town.besieged.is_none() || town.besieger != Some(self.id))
    }

    /// The armies that are in the same spot.
    pub fn others_at_hand(&self, game: &Game) -> Vec<Self> {
        let Some(here) = self.position(game) else { return Vec::new() };
        let towns = here.ends().into_iter().dedup().filter_map(|town| game.get::<Town>(town));
        let near = towns.flat_map(|town| town.armies(game)).filter_map(|id| game.get::<Army>(id));
        let is_there = |other: &Self| other.position(game).is_some_and(|there| there.is_with(here));
        near.filter(|other| other.id != self.id && is_there(other) && !other.is_wiped_out(game))
            .collect()
    }

    /// The armies of allied sides that would fight beside it: those that stand in the same spot,
    /// in the open, and are enemies of its foe.
    pub fn allies_against(&self, foe: Id, game: &Game) -> Vec<Self> {
        if self.side.is_none_or(|side| game.allies_of(side).is_empty()) {
            return Vec::new();
        }
        let foe = game.thing(foe).and_then(|foe| foe.side);
        let joins = |other: &Self| {
            game.are_allies(self.side, other.side)
                && game.are_enemies(other.side, foe)
                && other.marching().is_none()
                && (other.fortress(game).is_none() || self.fortress(game).is_some())
        };
        self.others_at_hand(game).into_iter().filter(joins).collect()
    }

    pub fn is_wiped_out(&self, game: &Game) -> bool {
        game.thing(self.id).is_some_and(|thing| history::is_extinct(thing, game))
    }

    /// "at Brill", "outside Brill" or "between Brill and Crewe".
    pub fn whereabouts(&self, game: &Game) -> Option<Phrase> {
        if self.is_on_a_road() {
            return Some(self.position(game)?.told(game));
        }
        let at = if self.outside { "outside" } else { "at" };
        Some(phrase!("{at} {}", self.place.as_ref()?.told(game)?))
    }

    pub fn friendly_town(&self, game: &Game) -> Option<Tracked<Town>> {
        self.town(game).filter(|town| self.holds(town, game))
    }

    pub fn is_within(&self, town: &Tracked<Town>, game: &Game) -> bool {
        self.stays_inside() && self.holds(town, game)
    }

    /// With orders to march it has left, though no day has gone by.
    pub fn stays_inside(&self) -> bool {
        !self.outside && self.marching().is_none()
    }

    /// The fortress that it is within, which an enemy must assault to come at it.
    pub fn fortress(&self, game: &Game) -> Option<Tracked<Town>> {
        self.town(game).filter(|town| self.is_within(town, game) && map::is_fortress(town.id, game))
    }

    pub fn dig_in(&mut self, game: &Game) {
        self.dug_in = self.dug_in.filter(|_| self.entrenched).or(game.date().map(Date::month));
        self.entrenched = true;
        self.halt();
    }

    /// Leaving the trenches lifts any siege that the army is keeping up.
    pub fn leave_trenches(&mut self, play: &mut Play) -> Result<()> {
        let seasons =
            self.dug_in.zip(play.game.date()).map(|(then, now)| now.month().seasons_since(then));
        if seasons == Some(0) {
            play.refuse(error!("{} dug in this season, and is pinned until the next", self.name))?;
        }
        (self.entrenched, self.dug_in) = (false, None);
        siege::lift_all(play, self.id, "has left its trenches")
    }
}

impl Tracked<Army> {
    /// The referee has said where it is.
    fn take_place(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        let was_on_a_road = self.is_on_a_road();
        self.outside &= edit.has("outside");
        self.move_to(self.place.clone(), &mut play.game);
        let town = play.game.get::<Place>(self.position(&play.game).and_then(Position::town));
        let ground = town.as_ref().and_then(|town| town.terrain);
        if let Some(ground) = ground.or(was_on_a_road.then_some(Terrain::Open))
            && !edit.has("terrain")
        {
            self.terrain = ground;
        }
        if let Some(Location::Named(name)) = &self.place
            && !play.game.network().is_empty()
        {
            tip!(play, "No town is called {name}, so the army is off the map.");
        }
        play.game.put(self);
        play.look_around(self.id)
    }
}

/// The armies within a town. Anything else has none.
pub fn within(town: impl Into<Option<Id>>, game: &Game) -> Vec<Tracked<Army>> {
    let Some(town) = game.get::<Town>(town) else { return Vec::new() };
    let there = town.armies(game).into_iter().filter_map(|id| game.get::<Army>(id));
    there.filter(|army| army.is_within(&town, game)).collect()
}

impl Behaviour for Tracked<Army> {
    const DERIVED: &'static [(&'static str, Derived)] = &[
        ("men", Derived::Whole),
        ("fresh", Derived::Whole),
        ("shattered", Derived::Whole),
        ("bound", Derived::Text),
        ("arrives", Derived::Text),
    ];
    const LOSES: Option<&'static str> = Some("infantry");

    fn summary(&self, game: &Game) -> Result<Phrase> {
        let force = Force::of(self.id, game)?;
        let supply = game.date().map(|date| supply::now(self, date, game)).transpose()?;
        let progress = game.progress(self.id, self.marching())?;
        let words = [
            Some(force.describe().into()),
            self.whereabouts(game),
            progress,
            self.entrenched.then(|| "entrenched".into()),
            self.encamped.then(|| "encamped".into()),
            supply.filter(|supply| *supply != Supply::Supplied).map(|supply| phrase!("{supply}")),
        ];
        Ok(Phrase::join(words, "; "))
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        // These numbers are not kept: the units that they raise are the record of them.
        for (r#type, wanted) in [
            (UnitType::Infantry, self.infantry.take()),
            (UnitType::Light, self.light.take()),
            (UnitType::Cavalry, self.cavalry.take()),
            (UnitType::Engineers, self.engineers.take()),
            (UnitType::LightRegiment, self.light_regiments.take()),
            (UnitType::CavalryRegiment, self.cavalry_regiments.take()),
        ] {
            if let Some(wanted) = wanted {
                unit::set_number(&mut play.game, self.id, r#type, wanted)?;
            }
        }
        if let Some(men) = self.men.take() {
            super::losses::set_men(play, self.id, men)?;
        }
        if edit.has("side") {
            unit::follow_side(&mut play.game, self.id, self.side);
            siege::end_if_joined(play, self)?;
        }
        if edit.has("stripped") {
            (self.stripped_in, self.stripped_days) = (None, 0);
            self.orders.iter_mut().for_each(|orders| orders.is_road_stripped = false);
        }
        if edit.has("encamped") && self.encamped {
            self.halt();
        }
        if edit.has("place") {
            self.take_place(edit, play)?;
        }
        match (edit.has("entrenched"), self.entrenched) {
            (true, true) => self.dig_in(&play.game),
            (true, false) => self.leave_trenches(play)?,
            (false, _) => {}
        }
        Ok(())
    }

    fn derived(&self, game: &Game) -> Result<Values> {
        let force = Force::of(self.id, game)?;
        Ok(game
            .values_of_march(self.id, self.marching())?
            .with("men", force.men())
            .with("fresh", force.fresh())
            .with("shattered", force.shattered())
            .with("infantry", force.of_type(UnitType::Infantry))
            .with("light", force.of_type(UnitType::Light))
            .with("cavalry", force.of_type(UnitType::Cavalry))
            .with("engineers", force.of_type(UnitType::Engineers))
            .with("light_regiments", force.of_type(UnitType::LightRegiment))
            .with("cavalry_regiments", force.of_type(UnitType::CavalryRegiment)))
    }
}
