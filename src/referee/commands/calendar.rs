//! The campaign date, and what is due.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::prelude::*;
use crate::base::calendar::{Date, Season};
use crate::base::text::capital;
use crate::engine::Stops;
use crate::engine::command::Arg;
use crate::engine::story::{Line, Role};
use crate::language;
use crate::model::{Audience, Calendar};
use crate::view::Passage;

/// How far back `secret due` looks for what happened unannounced, in entries; and how much it tells.
const REACH: usize = 200;
const UNANNOUNCED: usize = 8;

pub fn commands() -> Commands {
    vec![
        Command::new("date", "the campaign date", date)
            .about(
                "Shows or sets the campaign date, which every entry then carries. The calendar is \
                Gregorian, BC as well. A date that could be read two ways, like 3/4/1702, is \
                refused. The campaign's months run from the date last set.",
            )
            .examples(&["date 17 June 1775", "date Sept 1702", "date 2 August 216 BC", "date"])
            .into(),
        Command::new("advance", "move the date on", advance)
            .about(
                "Moves the date on without throwing anything; `due` then lists what was skipped. \
                Armies march and follow their orders meanwhile, and it stops on the day that enemies \
                meet or an order cannot go on. A season is three months, and month steps do not drift at the ends of months.",
            )
            .examples(&[
                "date 31 January 1813",
                "advance 1 month",
                "advance 2 weeks",
                "advance to May",
            ])
            .into(),
        Command::work("due", "what is owed", due).only_shows()
            .about(
                "The throws and jobs that are owed, what falls due next, and the order of the \
                turn. What is owed reminds, and never blocks. `secret due` adds what has lately \
                happened to hidden things, of which `next` says nothing.",
            )
            .gives("`owed`, `coming`; `commands`, which would settle what is owed; when secret, `unannounced`")
            .examples(&["due"]),
    ]
}

arguments! {
    struct Day {
        /// the new date
        date: Option<Date> => otherwise("it says what the date is"),
    }
    struct Span {
        /// so many days
        days: Option<u32> => marked_by(&["by"]),
        /// so many weeks
        weeks: Option<u32> => marked_by(&["by"]),
        /// so many months
        months: Option<u32> => marked_by(&["by"]),
        /// so many seasons
        seasons: Option<u32> => marked_by(&["by"]),
        /// so many years
        years: Option<u32> => marked_by(&["by"]),
        /// the date to reach; with no year, the next such
        to: Option<String> => title().called("date").after("to"),
    }
}

results! {
    struct Today { date: Option<Date>, season: Option<Season> }
}

fn date(play: &mut Play, Day { date }: Day) -> Result<Today> {
    match date {
        Some(date) => play.game.put_single(Calendar::on(date)),
        None => play.outcome.only_shows = true,
    }
    Ok(announce(play))
}

fn announce(play: &mut Play) -> Today {
    let date = play.game.date();
    match date {
        Some(date) => lead!(play, "{}, {}.", date.spoken(), date.season()),
        None => lead!(play, "No date is set. `date 17 June 1775` sets one."),
    }
    play.outcome.weight = Weight::Clock;
    Today { date, season: date.map(Date::season) }
}

/// `to 15 April` is so many days, to the next such date if it has no year.
fn days_to(said: &str, game: &Game) -> Result<u64> {
    let today = game.today()?;
    let years = [0, 1].map(|later| today.month().year() + later);
    let mut dates = years.into_iter().filter_map(|year| format!("{said} {year}").parse().ok());
    match dates.find(|date| *date > today).map_or_else(|| said.parse::<Date>(), Ok)? {
        date if date > today => Ok(date.days_since(today)),
        date => Err(error!("{} is not to come", date.spoken()).hint("`date` sets any date")),
    }
}

fn advance(play: &mut Play, span: Span) -> Result<Today> {
    let steps = |count: Option<u32>| u64::from(count.unwrap_or(0));
    let months = steps(span.months) + 3 * steps(span.seasons) + 12 * steps(span.years);
    let days = match (&span.to, steps(span.days) + 7 * steps(span.weeks)) {
        (None, days) => days,
        (Some(date), 0) if months == 0 => days_to(date, &play.game)?,
        _ => return Err(error!("that has both a date and a span of time").hint("give one of them")),
    };
    if months + days == 0 {
        return Err(error!("advance by how much?")
            .hint("say `advance 3 days`, or weeks, months or seasons"));
    }
    let calendar =
        play.game.single::<Calendar>().plus_months(months.try_into().unwrap_or(u32::MAX))?;
    let calendar = if days > 0 { calendar.plus_days(days)? } else { calendar };
    let stopped = play.pass_time(calendar, Stops::ForDecisions)?;
    play.game.put_single(stopped.unwrap_or(calendar));
    let today = announce(play);
    if play.story.alerts > 0 {
        play.outcome.weight = Weight::Event;
    }
    if stopped.is_some() {
        tip!(play, "Stopped short of {}.", calendar.today()?.spoken());
    }
    Ok(today)
}

fn due(referee: &mut Referee, call: &Call, (): ()) -> Result<Answer> {
    let (view, set) = (&referee.view(referee.screen(call.secret)), &*call.set);
    let agenda = view.game.agenda(set)?;
    let texts = |phrases: &[Phrase]| Vec::from_iter(phrases.iter().map(Phrase::to_string));
    let (owed, coming, unannounced) = (
        Vec::from_iter(agenda.owed.iter().map(|owed| owed.told.to_string())),
        texts(&agenda.coming),
        unannounced(view)?,
    );
    let now = view.game.clock(set).map_or(String::new(), |clock| format!("{}. ", capital(&clock)));
    let lead = if owed.is_empty() { "Nothing is owed." } else { "Owed:" };
    let mut report = Report::of(Tone::Lead, format!("{now}{lead}"));
    for (heading, lines) in
        [(None, &owed), (Some("Coming"), &coming), (Some("Lately, in secret"), &unannounced)]
    {
        heading.into_iter().filter(|_| !lines.is_empty()).for_each(|it| report.heading(it));
        lines.iter().for_each(|line| report.line(format!("  {line}")));
    }
    report.push(Tone::Faint, &agenda.order);
    let commands = agenda
        .owed
        .iter()
        .flat_map(|owed| &owed.commands)
        .map(|owed| described(owed, call.secret, referee));
    let answer = Answer::new(report)
        .with("owed", owed)
        .with("coming", coming)
        .with("commands", commands.collect_vec());
    Ok(if unannounced.is_empty() { answer } else { answer.with("unannounced", unannounced) })
}

/// An owed command for a program: as a line, and as its set, its verb and its arguments by name.
fn described(owed: &Invocation, secret: bool, referee: &Referee) -> Value {
    let game = referee.game(referee.screen(secret));
    let value = |arg: &Arg| {
        arg.id().map_or_else(|| json!(arg), |id| json!(game.thing(id).map(|thing| &thing.name)))
    };
    let args = Map::from_iter(
        owed.args
            .0
            .iter()
            .into_group_map_by(|(key, _)| key.to_string())
            .into_iter()
            .sorted_by(|one, next| one.0.cmp(&next.0))
            .map(|(key, given)| {
                let values = given.into_iter().map(|(_, arg)| value(arg)).collect_vec();
                (key, if let [only] = &values[..] { only.clone() } else { values.into() })
            }),
    );
    let line = language::plainly(&Invocation { secret, ..owed.clone() }, referee);
    json!({ "line": line, "set": owed.set, "verb": owed.verb, "args": args })
}

/// The alerts that public commands have kept off the screen, oldest first.
fn unannounced(view: &View) -> Result<Vec<String>> {
    if view.game.audience() != Audience::Referee || !view.game.has_secrets() {
        return Ok(Vec::new());
    }
    let recent: Vec<Passage> = view.latest().take(REACH).collect::<Result<_>>()?;
    let is_unannounced = |line: &&Line| line.role == Role::Alert && !line.is_public();
    let alerts = recent.iter().filter(|passage| !passage.secret).flat_map(|passage| {
        let lines = passage.story.iter().rev().filter(is_unannounced);
        lines.map(|line| format!("entry {}: {}", passage.number, line.text()))
    });
    let mut alerts = Vec::from_iter(alerts.take(UNANNOUNCED));
    alerts.reverse();
    Ok(alerts)
}
