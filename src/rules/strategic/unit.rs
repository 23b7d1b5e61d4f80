//! The brigades, regiments and forts that armies and garrisons are made of.

use super::{Army, Table, Town};
use crate::base::limits;
use crate::base::text::grouped;
use crate::engine::prelude::*;
use crate::rules::common::{Arm, Regiment};

choice! {
    pub enum UnitType: "type" {
        Infantry = "infantry", Light = "light", Cavalry = "cavalry", Engineers = "engineers",
        LightRegiment = "light-regiment", CavalryRegiment = "cavalry-regiment", Fort = "fort",
    }
}

impl UnitType {
    pub fn of(regiment: &Regiment) -> Self {
        if regiment.arm == Arm::Cavalry { Self::CavalryRegiment } else { Self::LightRegiment }
    }

    pub fn is_regiment(self) -> bool {
        matches!(self, Self::LightRegiment | Self::CavalryRegiment)
    }

    pub fn is_brigade(self) -> bool {
        !self.is_regiment() && self != Self::Fort
    }

    pub fn is_horse(self) -> bool {
        matches!(self, Self::Cavalry | Self::CavalryRegiment)
    }

    /// It can live where nobody can forage.
    pub fn is_light(self) -> bool {
        matches!(self, Self::Light | Self::LightRegiment | Self::Fort)
    }

    /// How the names of units raised in bulk begin.
    pub fn stem(self) -> &'static str {
        ["inf", "light", "cav", "eng", "light-regt", "cav-regt", "fort"][self as usize]
    }
}

choice! {
    pub enum Condition: "state" {
        Fresh = "fresh", Shattered = "shattered", Destroyed = "destroyed",
    }
}

fields! {
    pub struct Unit: "unit", part of army {
        /// its type
        r#type: UnitType,
        /// the army or town that it serves with
        army: Option<Id> [Army | Town],
        /// its state
        state: Condition,
        /// it is a guards unit, until it is shattered
        guards: bool,
        /// it is held in reserve
        reserve: bool,
        /// its attack value, if not its type's
        value: Option<u32>,
        /// its men, if not its type's
        men: Option<u32>,
    }
}

impl Unit {
    pub fn is_a_fresh_brigade(&self) -> bool {
        self.state == Condition::Fresh && self.r#type.is_brigade()
    }

    pub fn is_alive(&self) -> bool {
        self.state != Condition::Destroyed
    }

    pub fn value_in(&self, table: &Table) -> u32 {
        self.value.unwrap_or(table.units[&self.r#type].value)
    }

    pub fn men_in(&self, table: &Table) -> u32 {
        self.men.unwrap_or(table.units[&self.r#type].men)
    }

    fn men_left(&self, table: &Table) -> u32 {
        let men = self.men_in(table);
        match self.state {
            Condition::Fresh => men,
            Condition::Shattered => {
                men.saturating_sub(table.battle.casualties.times(men).round_up())
            }
            Condition::Destroyed => 0,
        }
    }
}

/// Raises or disbands units until an army or a town has so many of a type.
pub fn set_number(game: &mut Game, owner: Id, r#type: UnitType, wanted: u32) -> Result<()> {
    let Some(thing) = game.thing(owner) else { return Ok(()) };
    let (name, side, wanted) = (thing.name.clone(), thing.side, wanted as usize);
    if wanted > limits::UNITS {
        let most = grouped(limits::UNITS as u64);
        return Err(error!("an army may have {most} units of a type at most").hint("split it"));
    }
    let ever = Vec::from_iter(game.owned_by::<Unit>(owner).filter(|unit| unit.r#type == r#type));
    let living = Vec::from_iter(ever.iter().filter(|unit| unit.state != Condition::Destroyed));
    living.iter().skip(wanted).for_each(|spare| game.remove(spare.id));
    for number in (ever.len() + 1..).take(wanted.saturating_sub(living.len())) {
        let unit = Unit { r#type, army: Some(owner), ..Unit::default() };
        game.make(&format!("{}{number}-{name}", r#type.stem()), side, unit);
    }
    Ok(())
}

/// Units are of their army's side.
pub fn follow_side(game: &mut Game, owner: Id, side: Option<Id>) {
    for unit in Vec::from_iter(game.owned_by::<Unit>(owner)) {
        game.update_thing(unit.id, |unit| unit.side = side);
    }
}

/// A town's forts pass to its new side. Its lost garrison stays on the old side's rolls.
pub fn hand_over_forts(game: &mut Game, town: Id, side: Option<Id>) {
    let forts =
        game.owned_by::<Unit>(town).filter(|unit| unit.r#type == UnitType::Fort && unit.is_alive());
    for fort in Vec::from_iter(forts) {
        game.update_thing(fort.id, |fort| fort.side = side);
    }
}

impl Behaviour for Tracked<Unit> {
    const DERIVED: &'static [(&'static str, Derived)] = &[("men", Derived::Whole)];

    fn summary(&self, game: &Game) -> Result<Phrase> {
        let words = [
            Some(format!("{} {}", self.r#type, self.value_in(game.table()?))),
            (self.state != Condition::Fresh).then(|| self.state.to_string().to_uppercase()),
            self.guards.then(|| "guards".into()),
            self.reserve.then(|| "in reserve".into()),
        ];
        Ok(Phrase::join(words, ", "))
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        if edit.has("army") && !edit.has("side") {
            self.side = play.game.thing(self.army).and_then(|army| army.side).or(self.side);
        }
        if self.r#type == UnitType::Fort && self.value.is_none() {
            return Err(error!("a fort takes the value that you give it").hint("add `value N`"));
        }
        Ok(())
    }

    fn derived(&self, game: &Game) -> Result<Values> {
        let table = game.table()?;
        Ok(Values::default().with("value", self.value_in(table)).with("men", self.men_left(table)))
    }

    fn measures(&self, game: &Game) -> Result<Vec<Measure>> {
        Ok(vec![(Scale::MEN, self.men_left(game.table_or_printed()?).into())])
    }
}
