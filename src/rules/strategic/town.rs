//! A town: its worth, its siege, and what war has done to it.

use super::force::Force;
use super::sack::Sack;
use super::unit::{self, UnitType};
use super::{Army, Table, Unit, siege};
use crate::base::calendar::{Date, Month};
use crate::base::text::keyword;
use crate::engine::prelude::*;
use crate::model::geography::Place;
use crate::rules::common::{Fall, Side};

fields! {
    pub struct Town: "town", found by besieger {
        /// its worth in points, if not a city's or a capital's
        value: Option<Decimal>,
        /// it is a capital
        capital: bool,
        /// it has a magazine, which supplies its side's armies
        magazine: bool,
        /// the attack value of its fort
        fort: Option<u32>,
        /// brigades of infantry in its garrison
        infantry: Option<u32>,
        /// the date on which its siege opened
        besieged: Option<Date>,
        /// the army that besieges it, or that took it
        besieger: Option<Id> [Army],
        /// it refused terms at the breach
        refused: bool,
        /// how it last fell
        fall: Option<Fall>,
        /// the side that it was taken from
        taken_from: Option<Id> [Side],
        /// how it was sacked
        sack: Option<Sack>,
        /// the date of that sack
        sacked: Option<Date>,
        /// the date on which its income returns
        income: Option<Date>,
        /// resource points that foragers have cost its land this year
        ravaged: Decimal,
    }
    bookkeeping {
        /// When its land was last foraged, and last scorched.
        foraged: Option<Month>,
        scorched: Option<Month>,
    }
}

impl Tracked<Town> {
    /// What there is to loot now.
    pub fn worth(&self, game: &Game) -> Result<Decimal> {
        let Table { sack, cities, .. } = game.table()?;
        let famous = cities.get(&keyword(self.name.as_str())).copied();
        let full =
            self.value.or(famous).unwrap_or(if self.capital { sack.capital } else { sack.city });
        let years =
            self.sacked.zip(game.date()).map_or(0, |(then, now)| now.months_since(then) / 12);
        Ok(match self.sack {
            None => full,
            Some(Sack::Plain | Sack::Deliberate) if self.capital || famous.is_some() => {
                full.min(sack.recovery.times(years))
            }
            Some(Sack::Plain | Sack::Deliberate)
                if self.income.is_none() && self.sacked.is_some() =>
            {
                full
            }
            Some(_) => Decimal::ZERO,
        })
    }

    /// Those whose `place` it is, hidden or not. Some may have left it by road.
    pub fn armies(&self, game: &Game) -> Vec<Id> {
        game.ids_located_at::<Army>(self.id, &self.name)
    }

    pub fn seasons_besieged(&self, month: Month) -> Option<u32> {
        self.besieged.map(|opened| month.seasons_since(opened.month()))
    }

    pub fn besieging_side(&self, game: &Game) -> Option<Id> {
        game.thing(self.besieger)?.side
    }

    fn is_besiegers_own(&self, game: &Game) -> bool {
        game.are_friends(self.side, self.besieging_side(game))
    }

    pub fn may_be_sacked(&self) -> bool {
        self.refused || self.fall != Some(Fall::Surrendered)
    }
}

impl Behaviour for Tracked<Town> {
    const DERIVED: &'static [(&'static str, Derived)] = &[("seasons", Derived::Whole)];
    const VERDICTS: &'static [&'static str] = &["fall", "sack", "refused"];

    fn summary(&self, game: &Game) -> Result<Phrase> {
        let siege = self.besieged.map(|opened| {
            let by = game.thing(self.besieger).map(|army| phrase!(" by {}", army));
            let seasons =
                game.date().and_then(|now| self.seasons_besieged(now.month())).unwrap_or(0);
            phrase!("BESIEGED{} since {}, {}", by, opened.brief(), count(seasons, "season"))
        });
        let garrison = Force::of(self.id, game)?;
        let words = [
            Some(phrase!("worth {}", self.worth(game)?)),
            (!garrison.members.is_empty()).then(|| garrison.describe().into()),
            self.magazine.then(|| "magazine".into()),
            siege,
            self.fall.map(|fall| phrase!("{fall}")),
            self.sack.map(|sack| {
                if sack == Sack::Raze { "RAZED to an outpost" } else { "sacked" }.into()
            }),
            self.income.map(|date| phrase!("no income until {}", date.brief())),
            (self.ravaged > Decimal::ZERO)
                .then(|| phrase!("land down {} this year", self.ravaged.brief())),
        ];
        Ok(Phrase::join(words, "; "))
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        let game = &mut play.game;
        if let Some(brigades) = self.infantry.take() {
            unit::set_number(game, self.id, UnitType::Infantry, brigades)?;
        }
        if let Some(value) = self.fort.take() {
            unit::set_number(game, self.id, UnitType::Fort, 1)?;
            let forts = game.owned_by::<Unit>(self.id).filter(|unit| unit.r#type == UnitType::Fort);
            for fort in Vec::from_iter(forts) {
                game.update(fort.id, |fort: &mut Unit| fort.value = Some(value));
            }
        }
        if edit.has("side") {
            unit::follow_side(game, self.id, self.side);
        }
        if edit.has("terrain") {
            let ground = game.also::<Place, _>(self).terrain.unwrap_or_default();
            for army in self.armies(game) {
                game.update(army, |army: &mut Army| {
                    army.terrain = if army.is_at(self) { ground } else { army.terrain };
                });
            }
        }
        let is_given = edit.has("side") || edit.has("besieger");
        if is_given && self.besieged.is_some() && self.is_besiegers_own(game) {
            siege::end(play, self)?;
            play.openly(self.id, |play| {
                alert!(play, "The siege of {} is OVER: it is now of its besieger's side.", self);
            });
        }
        let has_changed_hands =
            play.game.before().thing(self.id).is_some_and(|was| was.side != self.side);
        if has_changed_hands && play.is_secret() && play.game.readers(self.id).is_everyone() {
            let holder = play.game.thing(self.side).map_or("nobody".into(), Phrase::of);
            play.openly(self.id, |play| say!(play, "{} is now held by {}.", self, holder));
        }
        Ok(())
    }

    fn derived(&self, game: &Game) -> Result<Values> {
        let seasons = game.date().and_then(|now| self.seasons_besieged(now.month()));
        let values = Values::default().with("value", self.worth(game)?);
        Ok(seasons.into_iter().fold(values, |values, seasons| values.with("seasons", seasons)))
    }
}
