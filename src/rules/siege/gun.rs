//! Guns.

use std::collections::BTreeMap;

use super::{Battery, Job, Wall, details, distance, summary};
use crate::engine::prelude::*;

choice! {
    pub enum Condition: "condition" {
        Ready = "ready", Dismounted = "dismounted", Spiked = "spiked", Scrapped = "scrapped",
    }
}

fields! {
    pub struct Gun: "gun" {
        /// its condition
        condition: Condition,
        /// the battery that it is in
        battery: Option<Id> [Battery],
        /// the wall that it stands on or in
        wall: Option<Id> [Wall],
        /// how far back it stands, if not in a battery
        range: Option<Decimal>,
        /// it is not in position
        exposed: bool,
        /// it has fired this turn
        fired: bool,
    }
    bookkeeping {
        last_target: Option<Id>,
        /// The ranges that the referee has given, by target.
        ranges: BTreeMap<Id, Decimal>,
        moved: bool,
        /// It holds its fire this turn.
        held: bool,
        /// It was put out this turn, or has had its repair throw.
        must_wait: bool,
        /// Someone has tried to spike it this move.
        tampered: bool,
    }
}

/// The referee has put a gun in this battery.
pub struct GunPlaced(pub Tracked<Battery>);

impl Gun {
    pub fn put_out(&mut self, condition: Condition) {
        (self.condition, self.must_wait) = (condition.max(self.condition), true);
    }

    /// Forgets what lasts only for a turn or a move.
    pub fn new_turn(&mut self) {
        (self.fired, self.held, self.moved, self.must_wait, self.tampered) = Default::default();
    }

    pub fn is_yet_to_fire(&self) -> bool {
        self.condition == Condition::Ready && !self.fired && !self.held
    }

    /// How far back it stands, if the referee has said.
    pub fn standing(&self, game: &Game) -> Option<Decimal> {
        self.range.or_else(|| game.get::<Battery>(self.battery)?.range)
    }

    /// The ranges at which it has fired, apart from those to hidden targets.
    pub fn known_ranges(&self, game: &Game) -> impl Iterator<Item = Decimal> {
        let is_known = |target| game.readers(target).include(game.audience()) || game.peeks();
        self.ranges.iter().filter(move |(target, _)| is_known(**target)).map(|(_, range)| *range)
    }
}

impl Tracked<Gun> {
    /// Whether an order to a gun, a battery or a side is meant for it.
    pub fn answers_to(&self, id: Id) -> bool {
        [Some(self.id), self.battery, self.side].contains(&Some(id))
    }
}

impl Behaviour for Tracked<Gun> {
    fn summary(&self, game: &Game) -> Result<Phrase> {
        let condition = match self.condition {
            Condition::Ready if self.fired => "has fired".into(),
            Condition::Ready if self.held => "holds its fire".into(),
            Condition::Ready => "ready".into(),
            out => out.to_string().to_uppercase(),
        };
        let place = game.thing(self.battery).or_else(|| game.thing(self.wall));
        Ok(summary![
            condition,
            details(self.id, game),
            self.exposed.then_some("exposed"),
            place.map(|place| phrase!("at {}", place)),
            self.range.map(|range| format!("{} back", distance(range, game))),
            Job::progress_at(self.id, game),
        ])
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        self.side = self.side.or_else(|| play.game.thing(self.battery.or(self.wall))?.side);
        if edit.has("condition") && !edit.is_new {
            self.must_wait = self.condition != Condition::Ready;
        }
        if edit.has("range") || edit.has("battery") {
            self.ranges.clear();
        }
        if let Some(battery) = play.game.get(self.battery).filter(|_| edit.has("battery")) {
            self.exposed &= edit.has("exposed");
            self.range = self.range.filter(|_| edit.has("range"));
            play.announce(&GunPlaced(battery))?;
        }
        Ok(())
    }

    fn measures(&self, _: &Game) -> Result<Vec<Measure>> {
        let is_ready = self.condition == Condition::Ready;
        Ok(vec![(Scale::count(2, "Guns ready", "gun"), is_ready.into())])
    }
}
