//! Attrition, and regrouping after it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::clock::{self, Check, Clock};
use super::force::Force;
use super::supply::{self, Region, Shortage, Supply};
use super::table::{AttritionDice, AttritionPeriod, OddRemnant};
use super::{
    Army, BRIGADES_ONLY, ELAPSED, MONSOON, SET, STRIPPED, Table, Town, WINTER, WITHIN, logistics,
    siege,
};
use crate::base::calendar::{Month, Season};
use crate::base::is_default;
use crate::dice::Need;
use crate::engine::command::AsStep;
use crate::engine::prelude::*;
use crate::model::{Audience, Calendar};

/// What an army has to bear in one month.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hardship {
    pub supply: Supply,
    pub disease: bool,
    /// If it was fed but for some days on stripped roads: those, and the days in the month.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hungry: Option<(u32, u32)>,
}

impl fmt::Display for Hardship {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.supply.fmt(f)?;
        let hungry = self.hungry.map(|(days, _)| count(days, "day"));
        hungry.map_or(Ok(()), |days| write!(f, " but for {days} on a stripped road"))
    }
}

impl Hardship {
    pub fn of(army: &Tracked<Army>, month: Month, game: &Game) -> Result<Self> {
        let disease = army.diseased || supply::is_sickly(army.side, army.region, month, game)?;
        let (supply, calendar) = (supply::of(army, month, game)?, game.single::<Calendar>());
        let mut hardship = Self { supply, disease, hungry: None };
        if army.stripped_in == Some(month) && army.supply.is_none() && !hardship.is_short() {
            let days =
                calendar.first_day(month.plus(1))?.days_since(calendar.first_day(month)?) as u32;
            hardship.hungry =
                Some((army.stripped_days.min(days), days)).filter(|&(hungry, _)| hungry > 0);
        }
        Ok(hardship)
    }

    fn is_short(self) -> bool {
        matches!(self.supply, Supply::Short(_))
    }

    /// Whether the army suffers attrition at all in this month.
    pub fn is_due(self, army: &Army, month: Month, table: &Table) -> bool {
        let ends_season = month.plus(1).of_season() == 0;
        match table.rulings.attrition_period {
            _ if army.encamped && army.spread && !self.is_short() && !self.disease => false,
            AttritionPeriod::Monthly => true,
            AttritionPeriod::Seasonal if self.is_short() || self.hungry.is_some() => true,
            AttritionPeriod::Seasonal if self.supply == Supply::Foraging || self.disease => {
                ends_season
            }
            AttritionPeriod::Seasonal => {
                ends_season && matches!(month.season(), Season::Spring | Season::Autumn)
            }
        }
    }

    fn rate(self, is_foraging: bool, table: &Table) -> u32 {
        let rule = &table.attrition;
        let multiplier = if self.disease || self.is_short() { rule.multiplier } else { 1 };
        let usual = u32::from(if is_foraging { rule.foraging } else { rule.usual });
        let extra = usual * u32::from(rule.multiplier.saturating_sub(multiplier));
        let share = self.hungry.map_or(0, |(days, of)| (extra * days + of / 2) / of);
        usual * u32::from(multiplier) + share
    }
}

/// How many of so many brigades are lost, at `rate` in every ten.
pub fn losses(play: &mut Play, army: &Tracked<Army>, brigades: u32, rate: u32) -> Result<u32> {
    let Table { attrition, rulings, .. } = play.game.table()?;
    let (out_of, label) = (attrition.out_of.0, format_args!("attrition of {}", army.name));
    play.rests_on(SET, "attrition-dice");
    why!(play, "{}: {rate} in {out_of} of {}.", army, count(brigades, "brigade"));
    if rulings.attrition_dice == AttritionDice::Each {
        return play.hits(label, brigades, Need::at_most(out_of, rate));
    }
    let parts = u64::from(brigades) * u64::from(rate.min(out_of));
    let (whole, left) = ((parts / u64::from(out_of)) as u32, (parts % u64::from(out_of)) as u32);
    Ok(whole + play.hits(label, (left > 0).into(), Need::at_most(out_of, left))?)
}

/// The ruling decides whether an army lasts a year, so a campaign's first attrition names it.
pub fn name_the_ruling(play: &mut Play) -> Result<()> {
    let clock = play.game.single::<Clock>();
    if clock.has_had_attrition {
        return Ok(());
    }
    let (now, other) = match play.game.table::<Table>()?.rulings.attrition_period {
        AttritionPeriod::Monthly => {
            ("monthly, which melts an army within a year or so", "seasonal")
        }
        AttritionPeriod::Seasonal => ("seasonal", "monthly"),
    };
    tip!(play, "Attrition is {now}. The article also allows `rule attrition-period {other}`.");
    // A look-up with nothing set up leaves nothing to be saved. Nor may a secret attrition show,
    // later, by the lack of this tip.
    let game = &mut play.game;
    let is_campaign = game.is_active(SET) || game.things().next().is_some();
    if is_campaign && game.audience() == Audience::Public {
        game.put_single(Clock { has_had_attrition: true, ..clock });
    }
    Ok(())
}

/// Wears a tracked army down, and says by how many brigades.
pub fn suffer(
    play: &mut Play,
    army: &Tracked<Army>,
    force: &mut Force,
    hardship: Hardship,
) -> Result<u32> {
    play.rests_on(SET, "attrition-period");
    play.assumes(BRIGADES_ONLY);
    if supply::is_fed_by_fortress(army, &play.game)? {
        play.assumes(WITHIN);
    }
    if hardship.supply == Supply::Short(Shortage::Winter) {
        play.assumes(WINTER);
    }
    if hardship.supply == Supply::Short(Shortage::Siege) {
        play.assumes(ELAPSED);
    }
    if hardship.hungry.is_some() {
        play.assumes(STRIPPED);
    }
    if army.region == Region::Monsoon {
        play.assumes(MONSOON);
    }
    play.thrown_by(army.side);
    let rate = hardship.rate(hardship.supply == Supply::Foraging, play.game.table()?);
    let shattered = losses(play, army, force.fresh_brigades(), rate)?;
    force.wear_down(shattered);
    Ok(shattered)
}

arguments! {
    struct Regroup {
        /// the army or garrison that regroups
        army: Option<Id> [Army | Town],
        /// how many untracked units are shattered
        shattered: Option<u32> => untracked(),
    }
    struct Attrition {
        /// the army that wastes
        army: Option<Tracked<Army>> => marked_by(&["for"]),
        /// how many an untracked army has
        brigades: Option<u32> => untracked().marked_by(&["for"]),
        /// it lives off the land
        foraging: bool,
        /// it is in diseased country
        disease: bool => marked_by(&["with"]),
        /// it is out of supply
        unsupplied: bool,
    }
}
results! {
    struct Regrouped { whole: u32, fresh: Option<u32> }
    struct Worn { shattered: u32 }
}

pub fn commands() -> [Command; 2] {
    [
        Command::new("regroup", "merge shattered units", regroup)
            .about(
                "After a battle or attrition, {battle.regroup} shattered units make one whole. An \
                odd brigade is {rulings.odd-remnant}, by the ruling odd-remnant, but an army's \
                last becomes a regiment; an odd regiment is destroyed. `break-off`, `pursue` and \
                `next` regroup by themselves.",
            )
            .examples(&["regroup 5 shattered"]),
        Command::new("attrition", "a month's wastage", attrition)
            .step(AsStep::Never)
            .about(
                "Each month {attrition.usual} in {attrition.out-of} brigades are shattered, or \
                {attrition.foraging} when foraging; times {attrition.multiplier}, once only, for \
                disease or want of supply. The whole part is certain, and a die at or under what \
                is left adds one. `next` does this for every tracked army, working out its \
                supply.",
            )
            .examples(&["attrition 12 brigades disease = 9"]),
    ]
}

impl Attrition {
    /// The referee's word stands over what the rules work out.
    fn overrule(&self, hardship: Hardship) -> Hardship {
        let supply = match hardship.supply {
            _ if self.unsupplied => Supply::Short(Shortage::Ruled),
            _ if self.foraging => Supply::Foraging,
            supply => supply,
        };
        let hungry = hardship.hungry.filter(|_| !self.unsupplied);
        Hardship { supply, disease: hardship.disease || self.disease, hungry }
    }
}

fn attrition(play: &mut Play, args: Attrition) -> Result<Worn> {
    let mut hardship = Hardship { supply: Supply::Supplied, disease: false, hungry: None };
    name_the_ruling(play)?;
    let Some(army) = &args.army else {
        let brigades = args.brigades.ok_or_else(|| Error::missing("brigades"))?;
        let rate = args.overrule(hardship).rate(args.foraging, play.game.table()?);
        let shattered = losses(play, &Tracked::stand_in("the army"), brigades, rate)?;
        attempt!(play, "Attrition.");
        lead!(play, "{shattered} of {} SHATTERED.", count(brigades, "brigade"));
        return Ok(Worn { shattered });
    };
    let mut force = Force::of(army.id, &play.game)?;
    logistics::refuse_own_number(args.brigades, "brigades", &force)?;
    if args.foraging && args.unsupplied {
        return Err(error!("an army that forages is in supply").hint("say one or the other"));
    }
    if let Some(month) = play.game.date().map(|date| date.month()) {
        let counted = clock::mark_done(&mut play.game, month, army.id, Check::Attrition);
        hardship = Hardship::of(army, counted.unwrap_or(month), &play.game)?;
        if counted.is_none() {
            let month = month.spoken();
            play.refuse_repeat(error!("{} has had its attrition for {month}", army.name))?;
        }
    }
    let hardship = args.overrule(hardship);
    let shattered = suffer(play, army, &mut force, hardship)?;
    force.save(&mut play.game);
    attempt!(play, "Attrition in {} ({}).", army, hardship.to_string());
    lead!(play, "{} SHATTERED. {} has {}.", count(shattered, "brigade"), army, force.describe());
    siege::lift_if_spent(play, &force)?;
    tip!(play, "`regroup {}` merges the shattered.", army.name.typed());
    Ok(Worn { shattered })
}

fn regroup(play: &mut Play, args: Regroup) -> Result<Regrouped> {
    let table = play.game.table::<Table>()?;
    if let Some(army) = args.army {
        let mut force = Force::of(army, &play.game)?;
        logistics::refuse_own_number(args.shattered, "shattered units", &force)?;
        let shattered = force.shattered();
        let whole = force.regroup(play)?;
        lead!(
            play,
            "{whole} WHOLE from {shattered} shattered. {} has {}.",
            force,
            force.describe()
        );
        return Ok(Regrouped { whole, fresh: Some(force.fresh()) });
    }
    let shattered = args.shattered.ok_or_else(|| Error::missing("shattered"))?;
    let size = u32::from(table.battle.regroup.get());
    let whole = shattered / size;
    lead!(play, "{whole} WHOLE from {shattered} shattered.");
    if !shattered.is_multiple_of(size) {
        play.rests_on(SET, "odd-remnant");
        match table.rulings.odd_remnant {
            OddRemnant::Regiment => say!(play, "What is left over becomes a regiment."),
            OddRemnant::WrittenOff => say!(play, "What is left over is written off."),
        }
    }
    play.outcome.weight = Weight::Clerical;
    Ok(Regrouped { whole, fresh: None })
}
