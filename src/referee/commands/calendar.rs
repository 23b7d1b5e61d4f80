//! The campaign date, and what is due.

use super::prelude::*;
use crate::base::calendar::{Date, Season};
use crate::base::text::capital;
use crate::engine::story::{Line, Role};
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
            .checked(check_date)
            .into(),
        Command::new("advance", "move the date on", advance)
            .about(
                "Moves the date on without throwing anything; `due` then lists what was skipped. \
                Armies march meanwhile, and it stops on the day that enemies meet. A season is \
                three months, and month steps do not drift at the ends of months.",
            )
            .written("N days|weeks|months|seasons|years | to DATE")
            .reworded(days_to)
            .examples(&[
                "date 31 January 1813",
                "advance 1 month",
                "advance 2 weeks",
                "advance to May",
            ])
            .into(),
        Command::look("due", "what is owed", due)
            .about(
                "The throws and jobs that are owed, what falls due next, and the order of the \
                turn. What is owed reminds, and never blocks. `secret due` adds what has lately \
                happened to hidden things, of which `next` says nothing.",
            )
            .gives("`owed`, `coming`; when secret, `unannounced`")
            .examples(&["due"]),
    ]
}

arguments! {
    struct Day { date: Option<String> => rest() }
    struct Span {
        days: Option<u32>,
        weeks: Option<u32>,
        months: Option<u32>,
        seasons: Option<u32>,
        years: Option<u32>,
    }
}

results! {
    struct Today { date: Option<Date>, season: Option<Season> }
}

fn check_date(args: &Args, game: &Game) -> Result<()> {
    Day::from_args(args, game)?.date.map_or(Ok(()), |text| text.parse::<Date>().map(drop))
}

fn date(play: &mut Play, Day { date }: Day) -> Result<Today> {
    match date {
        Some(text) => play.game.put_single(Calendar::on(text.parse()?)),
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
fn days_to(text: &str, game: &Game) -> Result<Vec<String>> {
    let Some(said) = text.trim().strip_prefix("to ") else { return Ok(Vec::new()) };
    let today = game.today()?;
    let years = [0, 1].map(|later| today.month().year() + later);
    let mut dates = years.into_iter().filter_map(|year| format!("{said} {year}").parse().ok());
    match dates.find(|date| *date > today).map_or_else(|| said.parse::<Date>(), Ok)? {
        date if date > today => Ok(vec![format!("{} days", date.days_since(today))]),
        date => Err(error!("{} is not to come", date.spoken()).hint("`date` sets any date")),
    }
}

fn advance(play: &mut Play, span: Span) -> Result<Today> {
    let steps = |count: Option<u32>| u64::from(count.unwrap_or(0));
    let months = steps(span.months) + 3 * steps(span.seasons) + 12 * steps(span.years);
    let days = steps(span.days) + 7 * steps(span.weeks);
    if months + days == 0 {
        return Err(error!("advance by how much?")
            .hint("say `advance 3 days`, or weeks, months or seasons"));
    }
    let calendar =
        play.game.single::<Calendar>().plus_months(months.try_into().unwrap_or(u32::MAX))?;
    let calendar = if days > 0 { calendar.plus_days(days)? } else { calendar };
    let stopped = play.pass_time(calendar, false)?;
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

fn due(view: &View, set: &RuleSet, (): ()) -> Result<Answer> {
    let agenda = view.game.agenda(set)?;
    let texts = |phrases: &[Phrase]| Vec::from_iter(phrases.iter().map(Phrase::to_string));
    let (owed, coming, unannounced) =
        (texts(&agenda.owed), texts(&agenda.coming), unannounced(view)?);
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
    let answer = Answer::new(report).with("owed", owed).with("coming", coming);
    Ok(if unannounced.is_empty() { answer } else { answer.with("unannounced", unannounced) })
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
