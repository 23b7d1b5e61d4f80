//! Sacking a town, and what it does to both sides.

use super::force::{Force, Member};
use super::table::SackTerms;
use super::unit::{self, UnitType};
use super::{Army, LOST_YEARS, Nation, Table, Town, attrition, map, siege};
use crate::base::text::keyword;
use crate::engine::prelude::*;
use crate::model::Calendar;

choice! {
    pub enum Sack: "sack" { Plain = "plain", Deliberate = "deliberate", Raze = "raze" }
}

arguments! {
    struct Sacking {
        /// the town that is sacked
        town: Option<NameOrNew> [Town] => target(),
        /// an untracked town's worth
        value: Option<Decimal> => measure().untracked(),
        /// how thoroughly
        how: Option<Sack> => otherwise("plain"),
        /// the army that sacks it
        by: Option<Id> [Army] => called("army").after("by").marked_by(&["with"]),
        /// how long its income is lost
        years: Option<u32> => rare().marked_by(&["for"]).seldom(),
    }
}
results! { struct Sacked { loot: Decimal, prestige: i32, collapse: bool, enraged: bool } }

pub fn command() -> Command {
    Command::new("sack", "sack a town", sack)
        .about(
            "Allowed after an assault or a refusal at the breach, not after a surrender. A city is \
            worth {sack.city} and a capital {sack.capital}; `chart cities` has the greatest. A \
            plain sack yields its value. A `deliberate` one yields {sack.deliberate.loot} times \
            that, kills half the people, and throws d100 for the enemy's collapse and again for \
            his rage. To `raze` yields {sack.raze.loot} times, and one d100 gives collapse or \
            else rage. Then a tracked sacker throws for its losses. `years` is how long the \
            income is lost.",
        )
        .examples(&["sack value 10 deliberate = 43 68"])
}

fn sack(play: &mut Play, args: Sacking) -> Result<Sacked> {
    let rule = &play.game.table::<Table>()?.sack;
    let how = args.how.unwrap_or_default();
    let terms = match how {
        Sack::Plain => &rule.plain,
        Sack::Deliberate => &rule.deliberate,
        Sack::Raze => &rule.raze,
    };

    if how == Sack::Raze && args.years.is_some() {
        return Err(error!("a razed town's income never returns").hint("leave out the years"));
    }
    let (town, value) = town_and_value(&args, &play.game)?;
    if town.besieged.is_some() || (town.side.is_some() && town.fall.is_none()) {
        play.refuse(error!("{} has not fallen", town.name))?;
    } else if !town.may_be_sacked() {
        play.refuse(error!("{} surrendered, and the laws of war forbid its sack", town.name))?;
    }
    let army = play.game.get::<Army>(args.by.or(town.besieger));
    if let Some(refusal) = army.as_ref().and_then(|army| map::apart(army.id, town.id, &play.game)) {
        play.refuse(refusal)?;
    }
    let sacker = army.as_ref().and_then(|army| army.side);
    let victim = town.taken_from.or(town.side).filter(|&side| Some(side) != sacker);

    play.acts(sacker);
    play.thrown_by(sacker);
    let collapse = how != Sack::Plain && play.test("the enemy collapses", rule.collapse)?;
    let enraged = match how {
        Sack::Plain => false,
        Sack::Deliberate => play.test("the enemy is enraged", rule.enraged)?,
        Sack::Raze => !collapse,
    };
    let loot = value.times(terms.loot);
    let has_paid = how == Sack::Deliberate
        && play.game.get::<Nation>(sacker).is_some_and(|side| side.has_sacked);
    let prestige = if has_paid { 0 } else { i32::from(terms.prestige) };
    play.game.update(sacker, |side: &mut Nation| {
        (side.loot, side.prestige) = (side.loot + loot, side.prestige.saturating_add(prestige));
        side.has_sacked |= how == Sack::Deliberate;
    });

    tell_of(play, &town, |play| attempt!(play, "The sack of {}.", town));
    lead!(play, "LOOT {loot}, prestige {prestige}. It takes {}.", count(terms.days, "day"));
    if args.years.is_none() && how != Sack::Raze {
        play.assumes(LOST_YEARS);
    }
    ruin(play, town, how, args.years.unwrap_or(terms.years.into()))?;
    if let Some(army) = army.filter(|_| terms.losses > 0) {
        let mut force = Force::of(army.id, &play.game)?;
        let lost = attrition::losses(play, &army, force.fresh_brigades(), terms.losses.into())?;
        force.wear_down(lost);
        force.regroup(play)?;
        let left = force.describe();
        say!(play, "The people fight back: {} has {lost} shattered, and regroups as {left}.", army);
    }
    if collapse {
        collapse_of(play, victim, how)?;
    }
    if enraged {
        rage_of(play, victim, sacker, how, terms)?;
    }
    play.outcome.weight = Weight::Major;
    Ok(Sacked { loot, prestige, collapse, enraged })
}

/// The town may be a tracked one, one of the article's great cities, or just a value.
fn town_and_value(args: &Sacking, game: &Game) -> Result<(Tracked<Town>, Decimal)> {
    let cities = &game.table::<Table>()?.cities;
    let town = match &args.town {
        None => None,
        Some(NameOrNew::Tracked(id)) => game.get::<Town>(*id),
        Some(NameOrNew::New(name)) if cities.contains_key(&keyword(name)) => {
            Some(Tracked::stand_in(name))
        }
        Some(NameOrNew::New(name)) => {
            return Err(error!("no town called {name}")
                .hint("`add town` tracks one; or give only `value N`"));
        }
    };
    let worth = town.as_ref().map(|town| town.worth(game)).transpose()?;
    let value = args.value.or(worth).ok_or_else(|| Error::missing("value"))?;
    Ok((town.unwrap_or_else(|| Tracked::stand_in("the town")), value))
}

fn ruin(play: &mut Play, mut town: Tracked<Town>, how: Sack, years: u32) -> Result<()> {
    let calendar = play.game.single::<Calendar>();
    (town.sack, town.sacked) = (Some(how), calendar.date);
    town.income = match calendar.date {
        Some(_) if how != Sack::Raze => calendar.plus_months(years.saturating_mul(12))?.date,
        _ => None,
    };
    play.game.put(&town);
    let years = count(years, "year");
    tell_of(play, &town, |play| match how {
        Sack::Plain => say!(play, "No income for {years}."),
        Sack::Deliberate => say!(play, "Half the people die; no income for {years}."),
        Sack::Raze => say!(play, "A tenth escape; the city starts again as an outpost."),
    });
    Ok(())
}

/// What a sack does to a tracked town is there for all to see.
fn tell_of(play: &mut Play, town: &Tracked<Town>, tell: impl FnOnce(&mut Play)) {
    if town.is_tracked() { play.openly(town.id, tell) } else { tell(play) }
}

/// A side's armies, or its garrisons.
fn forces_of<T: Part>(side: Option<Id>, game: &Game) -> Result<Vec<Force>> {
    let owners = game.all::<T>().filter(|owner| side.is_some() && owner.side == side);
    owners.map(|owner| Force::of(owner.id, game)).collect()
}

fn collapse_of(play: &mut Play, victim: Option<Id>, how: Sack) -> Result<()> {
    let garrisons = forces_of::<Town>(victim, &play.game)?;
    for mut force in forces_of::<Army>(victim, &play.game)?.into_iter().chain(garrisons) {
        force.members.iter_mut().filter(|member| member.is_fresh()).for_each(Member::hit);
        if how == Sack::Raze {
            force.members.iter_mut().for_each(Member::hit);
        }
        force.save(&mut play.game);
        siege::lift_if_spent(play, &force)?;
    }
    let fate = if how == Sack::Raze { "dissolves" } else { "is shattered" };
    alert!(play, "COLLAPSE. Every enemy unit {fate}.");
    Ok(())
}

/// The replacements join the victim's largest army.
fn rage_of(
    play: &mut Play,
    victim: Option<Id>,
    sacker: Option<Id>,
    how: Sack,
    terms: &SackTerms,
) -> Result<()> {
    let (gained, out_of) = (terms.replacements, play.game.table::<Table>()?.attrition.out_of.0);
    let armies = forces_of::<Army>(victim, &play.game)?;
    let garrisons = forces_of::<Town>(victim, &play.game)?;
    let brigades: u32 = armies.iter().chain(&garrisons).map(Force::brigades).sum();
    let raised = brigades * u32::from(gained) / out_of;
    if how == Sack::Raze {
        play.game.update(victim, |side: &mut Nation| side.enraged_by.extend(sacker));
    }
    let elite = if how == Sack::Raze { ", and all are elite against this foe" } else { "" };
    alert!(play, "ENRAGED. The enemy gains {gained} brigades for every {out_of}{elite}.");
    if let Some(army) = armies.iter().max_by_key(|army| army.brigades()).filter(|_| raised > 0) {
        let infantry = army.of_type(UnitType::Infantry) + raised;
        unit::set_number(&mut play.game, army.id, UnitType::Infantry, infantry)?;
        say!(play, "{} of infantry join {}.", count(raised, "brigade"), army);
    }
    Ok(())
}
