//! A siege's monthly die, and a town that does not wait for it.

use super::clock::{self, Check};
use super::force::Force;
use super::table::D6;
use super::{Army, CAPITULATION, Table, Town, siege};
use crate::base::calendar::{Date, Month};
use crate::base::choice::Choice;
use crate::base::grid::Grid;
use crate::base::text::percent;
use crate::engine::prelude::*;
use crate::rules::common::Fall;

choice! {
    pub enum Verdict: "outcome" {
        Surrenders = "surrenders", Holds = "holds", BesiegerHit = "besieger-hit",
    }
}

arguments! {
    struct Surrender {
        /// the town that is besieged
        town: Option<Tracked<Town>> => target().marked_by(&["for", "of"]),
        /// how many changes of season there have been
        seasons: Option<u32> => marked_by(&["after"]).otherwise("as the town's siege has had"),
        /// the month that an untracked siege opens
        month: Option<String> => after("from"),
        /// its besieger
        army: Option<Id> [Army] => bystander().rare(),
    }
}
results! { struct Checked { outcome: Verdict } }

pub fn command() -> Command {
    Command::new("surrender", "a siege's monthly check", surrender)
        .about(
            "The monthly check, from the month that the siege opens: one d6. With each change of \
            season since then it needs less ({surrender.needs}), and after that no die at all; so \
            a siege opened in June is easier in July. On {surrender.besieger-hit} a besieging \
            unit takes a hit. An assault is a `battle` against the town.",
        )
        .examples(&["surrender 2 seasons = 4", "odds surrender", "odds until surrender from june"])
        .until("Fallen", "month")
        .chart("surrender")
}

fn surrender(play: &mut Play, args: Surrender) -> Result<Checked> {
    let town = args.town.unwrap_or_else(|| Tracked::stand_in("the town"));
    if let Some(army) = play.game.thing(args.army).filter(|army| town.besieger != Some(army.id)) {
        return Err(
            error!("{} is not besieging {}", army.name, town.name).hint("name the town alone")
        );
    }
    // The odds may be asked of a siege that has yet to open.
    if town.is_tracked() && args.month.is_some() && (town.besieged.is_some() || !play.is_for_odds())
    {
        return Err(error!("the siege of {} runs from its own date", town.name)
            .hint("leave out the month, or the town"));
    }
    let mut month = match &args.month {
        Some(word) => Month::named(word)
            .ok_or_else(|| error!("no month called {word}").hint("say `from june`"))?,
        None if town.is_tracked() => play.game.today()?.month(),
        None => play.game.date().map_or(Month::JANUARY, Date::month),
    };
    if town.is_tracked() && args.month.is_none() {
        if town.besieged.is_none() {
            let hint = format!("`besiege {}` first", town.name.typed());
            play.refuse_repeat(error!("{} is not besieged", town.name).hint(hint))?;
        }
        if clock::mark_done(&mut play.game, month, town.id, Check::Siege).is_none() {
            let refusal = error!("{} has had its check for {}", town.name, month.spoken());
            play.refuse_repeat(refusal.hint("`advance 1 month`"))?;
            // The odds are then of next month's check.
            month = month.plus(play.is_for_odds().into());
        }
    }
    play.acts(town.besieging_side(&play.game));
    let seasons = args.seasons.or(town.seasons_besieged(month)).unwrap_or(0);
    let outcome = check(play, &town, seasons)?;
    attempt!(play, "A month passes in the siege of {}.", town);
    let verdict = match outcome {
        Verdict::Surrenders => "SURRENDERS",
        Verdict::Holds => "HOLDS",
        Verdict::BesiegerHit => "HOLDS, and a besieging unit takes a hit",
    };
    lead!(play, "{} {verdict}.", town.loud());

    // Repeated, it is a bare check a month later: the odds are of a siege that is kept up.
    let (next, has_fallen) = (month.plus(1), outcome == Verdict::Surrenders);
    play.outcome.month = Some(month);
    play.outcome.major_if(has_fallen).won_if(has_fallen).repeat_with(&Surrender {
        town: None,
        seasons: Some(seasons.saturating_add(next.seasons_since(month))),
        month: Some(next.name().into()),
        army: None,
    });
    Ok(Checked { outcome })
}

/// The monthly die, and what it does to the town and its besieger.
pub fn check(play: &mut Play, town: &Tracked<Town>, seasons: u32) -> Result<Verdict> {
    let rule = &play.game.table::<Table>()?.surrender;
    play.thrown_by(town.besieging_side(&play.game));
    let verdict = match rule.needs.get(seasons as usize).map(|need| &need.0) {
        None => Verdict::Surrenders,
        Some(need) => {
            why!(play, "After {} it surrenders on {need}.", count(seasons, "season"));
            let meaning = |face| match face {
                _ if need.contains(face) => Verdict::Surrenders,
                _ if rule.besieger_hit.0.contains(face) => Verdict::BesiegerHit,
                _ => Verdict::Holds,
            };
            play.read(format_args!("siege of {}", town.name), D6, Verdict::ALL, meaning)?
        }
    };
    match (verdict, town.besieger) {
        (Verdict::Surrenders, _) if town.is_tracked() => {
            siege::fall(play, town, town.besieger, Fall::Surrendered)?
        }
        (Verdict::BesiegerHit, Some(army)) => {
            play.concerning(army, |play| hit_besieger(play, army))?;
        }
        _ => {}
    }
    Ok(verdict)
}

fn hit_besieger(play: &mut Play, army: Id) -> Result<()> {
    let Some(army) = play.game.get::<Army>(army) else { return Ok(()) };
    let mut force = Force::of(army.id, &play.game)?;
    force.take_hit(1, &mut Vec::new());
    force.save(&mut play.game);
    siege::lift_if_spent(play, &force)
}

arguments! {
    struct Capitulate {
        /// the besieged town that gives itself up
        town: Tracked<Town>,
    }
}

pub fn capitulate_command() -> Command {
    Command::new("capitulate", "a town gives itself up", capitulate)
        .about(
            "A besieged town gives itself up by its owner's choice, with no die. It falls just as \
            if it had surrendered at the monthly check.",
        )
        .examples(&["date 1 June 1702", "besiege Mons", "capitulate Mons"])
}

fn capitulate(play: &mut Play, Capitulate { town }: Capitulate) -> Result<()> {
    if town.besieged.is_none() {
        let hint = format!("`besiege {}` first", town.name.typed());
        play.refuse(error!("{} is not besieged", town.name).hint(hint))?;
    }
    play.assumes(CAPITULATION);
    lead!(play, "{} CAPITULATES.", town.loud());
    siege::fall(play, &town, town.besieger, Fall::Surrendered)?;
    play.outcome.weight = Weight::Major;
    Ok(())
}

pub fn chart(game: &Game) -> Result<Grid> {
    let needs = &game.table::<Table>()?.surrender.needs;
    let mut chart = Grid::new(["seasons", "surrenders on", "each month"]);
    for (seasons, need) in needs.iter().enumerate() {
        chart.row([seasons.to_string(), need.0.to_string(), percent(need.0.chance())]);
    }
    chart.row([format!("{} or more", needs.len()), "no die".into(), percent(1.0)]);
    Ok(chart)
}
