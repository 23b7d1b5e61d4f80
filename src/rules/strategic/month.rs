//! Turning the month, and making up those that were passed over.

use super::clock::{self, Check, Clock, Due};
use super::upkeep::{self, Harm};
use super::{Army, Battle, MONTHS, agenda, backlog};
use crate::base::calendar::{Date, Season};
use crate::base::interrupt;
use crate::engine::Stops;
use crate::engine::clock::steps;
use crate::engine::prelude::*;
use crate::model::Calendar;

arguments! {
    struct Next {
        /// the most to run on
        months: Option<u32> => otherwise("1"),
        /// the first word of `until event`
        until: bool,
        /// it also stops for an arrival
        event: bool,
    }
    struct CatchUp {
        /// the checks are forgotten, and not made
        waive: bool,
    }
}
results! {
    struct Turned {
        surrendered: u32, shattered: u32, ships_harmed: u32, date: Date, season: Season,
    }
}

const GIVES: &str = "`surrendered`, `shattered`, `ships_harmed`, each a count; `date`, `season`";

pub fn commands() -> [Command; 2] {
    [
        Command::new("next", "turn the month", next)
            .about(
                "Ends the month that is running; months run from the date last set. Open battles \
                are broken off; then, in the order the things were added, come the siege checks, \
                each army's attrition and regrouping, and each ship's scurvy and wear, leaving \
                out any already thrown this month. Letters arrive, incomes return, and an army \
                about to run out of supply is warned. First the armies march and follow their \
                orders, and it stops on the day that enemies meet or an order cannot go on. `until event` also stops for an arrival, and runs on \
                from month to month while any army is on its way. `N months` runs on until \
                something needs the referee.",
            )
            .examples(&[
                "date 20 June 1702",
                "add army Eugene infantry 10",
                "besiege Mons with Eugene",
                "next = 3",
            ])
            .gives(GIVES),
        Command::new("catch-up", "throw for skipped months", catch_up)
            .about(
                "Makes the checks of months that `advance`, `date` or a siege on the table have \
                passed over, oldest first, and leaves the date alone. With `waive` they are \
                forgotten instead. Each month is judged by where and how the armies stood at its \
                end, so it comes out as `next` would have had it.",
            )
            .examples(&["date 20 June 1702", "besiege Mons", "advance 2 months", "catch-up = 3 4"])
            .gives(GIVES),
    ]
}

fn next(play: &mut Play, Next { until, event, months }: Next) -> Result<Turned> {
    let (stops_for_news, mut all) = (until || event, Harm::default());
    let stops = if stops_for_news { Stops::ForNews } else { Stops::ForDecisions };
    let most = steps(months, "months")?;
    let mut turned = 0;
    loop {
        turned += 1;
        let is_last = most.map_or(!stops_for_news, |most| turned == most);
        let (alerts, calendar) = (play.story.alerts, play.game.single::<Calendar>());
        if let Some(stopped) = play.pass_time(calendar.next_month()?, stops)? {
            play.game.put_single(stopped);
            lead!(play, "It is {}, {}.", stopped.today()?.spoken(), stopped.today()?.season());
            tip!(play, "{} has not ended: `next` goes on.", stopped.month()?.name());
            return Ok(Turned::on(stopped.today()?, all));
        }
        all += end_month(play, calendar, is_last)?;
        let today = calendar.next_month()?.today()?;
        if play.story.alerts > alerts
            && play.outcome.weight == Weight::Clock
            && !play.game.network().is_empty()
        {
            play.outcome.weight = Weight::Event;
        }
        let goes_on = !is_last
            && (most.is_some() || play.as_referee(|game| Ok(is_any_on_its_way(today, game)))?);
        if !goes_on || play.story.alerts > alerts {
            if let Some(most) = most.filter(|_| !is_last) {
                tip!(play, "Stopped for that news, after {turned} of {}.", count(most, "month"));
            }
            return Ok(Turned::on(today, all));
        }
        interrupt::check()?;
    }
}

/// Whether an army or a letter has still to arrive, and no letter does today.
fn is_any_on_its_way(today: Date, game: &Game) -> bool {
    let arrivals = game.arrivals_of_letters();
    !arrivals.contains(&today)
        && (game.is_any_force_astir() || arrivals.iter().any(|&day| day > today))
}

fn end_month(play: &mut Play, calendar: Calendar, is_last: bool) -> Result<Harm> {
    let month = calendar.month()?;
    if month != calendar.today()?.month() {
        play.assumes(MONTHS);
    }
    // The table of checks comes before the lines that follow from it.
    row!(play, header []);
    play.each(|play, battle: Tracked<Battle>| battle.close(play))?;
    play.each(upkeep::regroup)?;
    let checks = upkeep::outstanding(play, month)?;
    let harm = upkeep::make(play, &checks, false)?;
    harm.weigh(play)?;
    if is_last && play.wants_only_results() {
        return Ok(harm);
    }
    play.each(upkeep::regroup)?;

    // Nothing of this month is to count as skipped, though its checks have changed what is due.
    let mut clock = play.game.single::<Clock>();
    clock.done.extend(upkeep::outstanding(play, month)?);
    let armies = play.game.ids_of(&Army::KIND).into_iter();
    clock.done.extend(armies.map(|id| Due { month, check: Check::Attrition, id }));
    let has_skipped = clock.skipped.iter().any(|due| due.is_in_sight(&play.game));
    play.game.put_single(clock);
    play.game.put_single(calendar.next_month()?);
    let (ended, today) = (month.name().to_uppercase(), play.game.today()?);
    lead!(play, "{ended} ENDS. It is {}, {}.", today.spoken(), today.season());
    clock::send_warriors_home(play, today)?;
    for id in upkeep::subjects(&play.game) {
        play.concerning(id, |play| {
            if let Some(warning) = agenda::warning(id, today.month(), &play.game)? {
                alert!(play, "{}.", warning);
            }
            Ok(())
        })?;
    }
    if has_skipped {
        tip!(play, "Earlier months were skipped: see `due`.");
    }
    Ok(harm)
}

fn catch_up(play: &mut Play, CatchUp { waive }: CatchUp) -> Result<Turned> {
    let mut clock = play.game.single::<Clock>();
    let skipped = std::mem::take(&mut clock.skipped);
    if !skipped.iter().any(|due| due.is_in_sight(&play.game)) {
        return Err(error!("nothing has been skipped").hint("`next` turns this month"));
    }
    play.game.put_single(clock);
    match waive {
        true => lead!(play, "The skipped checks are waived."),
        false => lead!(play, "The skipped months are made up."),
    }
    row!(play, header []);
    let harm = if waive { Harm::default() } else { backlog::make_up(play, &skipped)? };
    harm.weigh(play)?;
    let (today, running) = (play.game.today()?, play.game.single::<Calendar>().month()?);
    backlog::tidy(&mut play.game, running);
    clock::send_warriors_home(play, today)?;
    Ok(Turned::on(today, harm))
}

impl Turned {
    fn on(date: Date, Harm { surrendered, shattered, ships_harmed, .. }: Harm) -> Self {
        Self { surrendered, shattered, ships_harmed, date, season: date.season() }
    }
}
