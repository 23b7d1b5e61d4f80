//! A ship, and what damage and disease leave of her.

use super::supply::Region;
use super::table::ShipPenalty;
use super::{Fleet, Table};
use crate::base::calendar::Date;
use crate::engine::prelude::*;

choice! {
    pub enum Class: "type" {
        FirstRate = "first-rate", SecondRate = "second-rate", Frigate = "frigate", Brig = "brig",
    }
}

choice! {
    pub enum Fate: "fate" {
        Afloat = "afloat", Disabled = "disabled", Sunk = "sunk", Overwhelmed = "overwhelmed",
        Exploded = "exploded", Lost = "lost",
    }
}

fields! {
    pub struct Ship: "ship" {
        /// her rate, which gives her values
        r#type: Option<Class>,
        /// her attack value now
        attack: u32,
        /// her defence now
        defence: u32,
        /// her speed now
        speed: u32,
        /// her attack value when whole
        full_attack: u32,
        /// her defence when whole
        full_defence: u32,
        /// her speed when whole
        full_speed: u32,
        /// her sailors
        crew: u32,
        /// the fleet or station that she belongs to
        fleet: Option<Id> [Fleet],
        /// what has become of her
        fate: Fate,
        /// the date on which she last had fresh supplies, if she is at sea
        sailed: Option<Date>,
        /// the climate where she is, if not her fleet's
        region: Option<Region>,
        /// times that scurvy has disrupted her
        disruptions: u32,
    }
    bookkeeping {
        /// The attack and defence that disruption took, and resupply gives back.
        sick: (u32, u32),
    }
}

impl Ship {
    pub fn is_afloat(&self) -> bool {
        matches!(self.fate, Fate::Afloat | Fate::Disabled)
    }

    pub fn region_in(&self, game: &Game) -> Region {
        self.region.or_else(|| Some(game.get::<Fleet>(self.fleet)?.region)).unwrap_or_default()
    }

    /// Afloat, and not disabled.
    pub fn is_seaworthy(&self) -> bool {
        self.fate == Fate::Afloat
    }

    pub fn months_at_sea(&self, day: Date) -> Option<u32> {
        self.sailed.map(|sailed| day.months_since(sailed))
    }

    /// Takes one hit, and says whether it cost her attack and speed too.
    pub fn take_hit(&mut self, table: &Table) -> bool {
        self.defence = self.defence.saturating_sub(1);
        let damage =
            u64::from(self.full_defence.saturating_sub(self.defence.saturating_add(self.sick.1)));
        let cripples = match table.rulings.ship_penalty {
            ShipPenalty::AtHalf => 2 * damage >= self.full_defence.into(),
            ShipPenalty::OverHalf => 2 * damage > self.full_defence.into(),
        };
        let penalty = if cripples { table.sea.penalty.into() } else { 0 };
        (self.attack, self.speed) =
            (self.attack.saturating_sub(penalty), self.speed.saturating_sub(penalty));
        cripples
    }

    /// The first disruption halves her, rounding up; one too many ends her.
    pub fn disrupt(&mut self, table: &Table) {
        if self.disruptions == 0 {
            self.sick = (self.attack / 2, self.defence / 2);
            (self.attack, self.defence) = (self.attack - self.sick.0, self.defence - self.sick.1);
        }
        self.disruptions = self.disruptions.saturating_add(1);
        if self.disruptions > self.full_defence / u32::from(table.sea.defence_per_disruption.get())
        {
            self.fate = Fate::Lost;
        }
    }

    pub fn resupply(&mut self, sailed: Option<Date>) {
        let (attack, defence) = std::mem::take(&mut self.sick);
        (self.attack, self.defence) =
            (self.attack.saturating_add(attack), self.defence.saturating_add(defence));
        (self.disruptions, self.sailed) = (0, sailed);
    }

    pub fn repair(&mut self) {
        (self.attack, self.defence, self.speed, self.fate) =
            (self.full_attack, self.full_defence, self.full_speed, Fate::Afloat);
    }
}

impl Tracked<Ship> {
    pub fn check_afloat(&self, play: &mut Play) -> Result<()> {
        if self.is_afloat() {
            Ok(())
        } else {
            play.refuse(error!("{} is gone: {}", self.name, self.fate))
        }
    }
}

impl Behaviour for Tracked<Ship> {
    const DERIVED: &'static [(&'static str, Derived)] = &[("seasons_at_sea", Derived::Whole)];
    const TALLIES: &'static [&'static str] = &["disruptions"];

    const LOSES: Option<&'static str> = Some("defence");

    fn summary(&self, game: &Game) -> Result<Phrase> {
        if !self.is_afloat() {
            return Ok(Phrase::of(&self.fate).loud());
        }
        let at_sea = game.date().filter(|&today| self.sailed <= Some(today));
        let at_sea = at_sea.and_then(|today| self.months_at_sea(today));
        let factors = format!(
            "attack {}/{}, defence {}/{}",
            self.attack, self.full_attack, self.defence, self.full_defence
        );
        let words = [
            Some(Phrase::metered(&factors, self.defence, self.full_defence)),
            (self.fate == Fate::Disabled).then(|| "DISABLED".into()),
            (self.disruptions > 0).then(|| count(self.disruptions, "disruption").into()),
            at_sea.map(|months| phrase!("{} at sea", count(months, "month"))),
        ];
        Ok(Phrase::join(words, ", "))
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        if let Some(rate) = self.r#type.filter(|_| edit.has("type")) {
            let preset = &play.game.table::<Table>()?.ships[&rate];
            let ship = &mut **self;
            for (field, value, usual) in [
                ("attack", &mut ship.attack, preset.value),
                ("defence", &mut ship.defence, preset.value),
                ("speed", &mut ship.speed, preset.speed),
                ("crew", &mut ship.crew, preset.crew),
            ] {
                if !edit.has(field) {
                    *value = usual;
                }
            }
        }
        self.full_attack = self.full_attack.max(self.attack);
        self.full_defence = self.full_defence.max(self.defence);
        self.full_speed = self.full_speed.max(self.speed);
        if edit.has("defence")
            && !edit.has("fate")
            && self.full_defence > 0
            && (self.defence == 0) == self.is_afloat()
        {
            self.fate = if self.defence == 0 { Fate::Sunk } else { Fate::Afloat };
        }
        if let Some(fleet) = play.game.get::<Fleet>(self.fleet).filter(|_| edit.has("fleet")) {
            self.side = fleet.side.filter(|_| !edit.has("side")).or(self.side);
            self.sailed = self.sailed.or(play.game.date().filter(|_| fleet.is_at_sea()));
        }
        Ok(())
    }

    fn derived(&self, game: &Game) -> Result<Values> {
        let months = game.date().and_then(|today| self.months_at_sea(today));
        Ok(Values::default().with("seasons_at_sea", months.unwrap_or(0) / 3))
    }

    fn measures(&self, _: &Game) -> Result<Vec<Measure>> {
        Ok(vec![(Scale::count(3, "Ships afloat", "ship"), self.is_afloat().into())])
    }
}
