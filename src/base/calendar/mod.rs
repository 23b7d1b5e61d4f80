//! Campaign dates and real times. This is the only module that names chrono.

mod parse;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use chrono::{DateTime, Datelike, FixedOffset, Local, NaiveDate, SecondsFormat, TimeDelta};

use crate::base::choice::{Choice, choice, stored_as_text};
use crate::base::error::{Error, Result, error};
use crate::base::text::{count, fold};

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
/// Years are numbered as in ISO 8601: 0 is 1 BC, and -215 is 216 BC.
const YEARS: RangeInclusive<i32> = -9998..=9999;

choice! {
    /// A calendar quarter.
    pub enum Season: "season" {
        Winter = "winter", Spring = "spring", Summer = "summer", Autumn = "autumn",
    }
}

/// A month of some year, counted from January of year 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Month(i32);

impl Month {
    /// January of a year that does not matter.
    pub const JANUARY: Self = Self(0);

    /// Reads "Sept" or "september" as that month of a year that does not matter.
    pub fn named(word: &str) -> Option<Self> {
        let word = fold(word.trim_end_matches('.'));
        let at = MONTHS.iter().position(|name| word.len() >= 3 && fold(name).starts_with(&word))?;
        Some(Self(at as i32))
    }

    /// 1 for January.
    pub fn number(self) -> u32 {
        self.0.rem_euclid(12).unsigned_abs() + 1
    }

    pub fn name(self) -> &'static str {
        MONTHS[self.number() as usize - 1]
    }

    pub fn year(self) -> i32 {
        self.0.div_euclid(12)
    }

    pub fn season(self) -> Season {
        Season::ALL[(self.number() as usize - 1) / 3]
    }

    /// 0 in a season's first month, 2 in its last.
    pub fn of_season(self) -> u32 {
        (self.number() - 1) % 3
    }

    pub fn plus(self, months: u32) -> Self {
        Self(self.0.saturating_add_unsigned(months))
    }

    pub fn previous(self) -> Self {
        Self(self.0 - 1)
    }

    pub fn previous_year(self) -> Self {
        (0..12).fold(self, |month, _| month.previous())
    }

    /// "1758", or "216 BC".
    pub fn spoken_year(self) -> String {
        spoken_year(self.year())
    }

    pub fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0).try_into().unwrap_or(0)
    }

    /// How many times the season has changed since `earlier`.
    pub fn seasons_since(self, earlier: Self) -> u32 {
        (self.0.div_euclid(3) - earlier.0.div_euclid(3)).try_into().unwrap_or(0)
    }

    /// The given day of the month, or its last if it has too few.
    pub fn day(self, day: u32) -> Result<Date> {
        let mut days = (1..=day.min(31)).rev();
        Date::within_calendar(
            days.find_map(|day| NaiveDate::from_ymd_opt(self.year(), self.number(), day)),
        )
    }

    pub fn spoken(self) -> String {
        format!("{} {}", self.name(), spoken_year(self.year()))
    }
}

/// With its era, wherever it could not be read back without.
fn spoken_year(year: i32) -> String {
    match year {
        ..=0 => format!("{} BC", 1 - i64::from(year)),
        1..100 => format!("AD {year}"),
        _ => year.to_string(),
    }
}

impl fmt::Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.year() < 0 { "-" } else { "" };
        write!(f, "{sign}{:04}-{:02}", self.year().abs(), self.number())
    }
}

impl FromStr for Month {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(text.parse::<Date>()?.month())
    }
}
stored_as_text!(Month);

/// A day of the Gregorian calendar. It displays as ISO 8601.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(NaiveDate);
stored_as_text!(Date);

impl Date {
    fn within_calendar(date: Option<NaiveDate>) -> Result<Self> {
        date.filter(|date| YEARS.contains(&date.year())).map(Self).ok_or_else(|| {
            let [first, last] = [*YEARS.start(), *YEARS.end()].map(spoken_year);
            error!("that is off the calendar").hint(format!("years run from {first} to {last}"))
        })
    }

    pub fn month(self) -> Month {
        Month(self.0.year() * 12 + self.0.month0().cast_signed())
    }

    pub fn day(self) -> u32 {
        self.0.day()
    }

    pub fn season(self) -> Season {
        self.month().season()
    }

    pub fn plus_days(self, days: u64) -> Result<Self> {
        Self::within_calendar(self.0.checked_add_days(chrono::Days::new(days)))
    }

    pub fn days_since(self, earlier: Self) -> u64 {
        u64::try_from((self.0 - earlier.0).num_days()).unwrap_or(0)
    }

    /// Whole months: from 31 May, the first is complete on 30 June.
    pub fn months_since(self, earlier: Self) -> u32 {
        let is_short = self.month().day(earlier.day()).is_ok_and(|complete| self < complete);
        self.month().since(earlier.month()).saturating_sub(is_short.into())
    }

    /// "17 June 1775".
    pub fn spoken(self) -> String {
        [&self.day().to_string(), self.month().name(), &spoken_year(self.0.year())].join(" ")
    }

    /// "17 Jun 1775".
    pub fn brief(self) -> String {
        format!("{} {} {}", self.day(), &self.month().name()[..3], spoken_year(self.0.year()))
    }

    fn from_parts(year: i32, month: u32, day: u32) -> Result<Self> {
        if !(1..=12).contains(&month) {
            return Err(error!("there is no month {month}").hint("name it, like 17 June 1775"));
        }
        let first = Self::within_calendar(NaiveDate::from_ymd_opt(year, month, 1))?;
        first.0.with_day(day).map(Self).ok_or_else(|| {
            let days = first.0.num_days_in_month();
            error!("{} has no day {day} in the Gregorian calendar", first.month().spoken())
                .hint(format!("it has {days} days; Old Style dates need converting"))
        })
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:02}", self.month(), self.day())
    }
}

/// A real moment, with the offset of the place where the game was played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Time(DateTime<FixedOffset>);
stored_as_text!(Time);

impl Time {
    pub fn local(moment: std::time::SystemTime) -> Self {
        Self(DateTime::<Local>::from(moment).fixed_offset())
    }

    /// The game night that this moment belongs to: the small hours count with the evening before.
    pub fn night(self) -> Date {
        let local = self.0.naive_local();
        Date(local.checked_sub_signed(TimeDelta::hours(5)).unwrap_or(local).date())
    }

    /// "13 days ago".
    pub fn ago(self, now: Self) -> String {
        let gap = now.0 - self.0;
        match (gap.num_days(), gap.num_hours(), gap.num_minutes()) {
            (days @ 1.., ..) => format!("{} ago", count(days, "day")),
            (_, hours @ 1.., _) => format!("{} ago", count(hours, "hour")),
            (.., minutes @ 1..) => format!("{} ago", count(minutes, "minute")),
            _ => "just now".into(),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_rfc3339_opts(SecondsFormat::Secs, false))
    }
}

impl FromStr for Time {
    type Err = chrono::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        DateTime::parse_from_rfc3339(text).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_as_people_write_them() {
        for form in [
            "17 June 1775",
            "17th jun 1775",
            "June 17, 1775",
            "1775-06-17",
            "17/6/1775",
            "6/17/1775",
            "the 17th of June, 1775",
            "17.06.1775",
            "17-Jun-1775",
        ] {
            assert_eq!(form.parse::<Date>().unwrap().to_string(), "1775-06-17", "{form}");
        }
        assert_eq!("Sept 1702".parse::<Date>().unwrap().to_string(), "1702-09-01");
        assert_eq!("August 1702".parse::<Date>().unwrap().to_string(), "1702-08-01");
    }

    #[test]
    fn an_era_makes_any_year_plain() {
        for (form, iso) in [
            ("2 August 216 BC", "-0215-08-02"),
            ("August 2nd, 216 B.C.", "-0215-08-02"),
            ("2 aug 216bce", "-0215-08-02"),
            ("216-08-02 BC", "-0215-08-02"),
            ("−0215-08-02", "-0215-08-02"),
            ("216 BC", "-0215-01-01"),
            ("March 44 BC", "-0043-03-01"),
            ("15/3/44 BC", "-0043-03-15"),
            ("March 15, 44 BC", "-0043-03-15"),
            ("29 February 1 BC", "0000-02-29"),
            ("September 11 AD 9", "0009-09-11"),
            ("11 September 9 A.D.", "0009-09-11"),
            ("AD9 September 11", "0009-09-11"),
            ("14 October 1066 CE", "1066-10-14"),
        ] {
            assert_eq!(form.parse::<Date>().unwrap().to_string(), iso, "{form}");
        }
    }

    #[test]
    fn doubtful_dates_are_refused_with_the_reason() {
        for (form, reason) in [
            ("3/4/1702", "ambiguous"),
            ("17 June 75", "ambiguous"),
            ("June 17", "ambiguous"),
            ("29 February 1700", "Gregorian"),
            ("1 June 10000", "off the calendar"),
            ("13/13/1700", "no month"),
            ("-216-08-02", "ambiguous"),
            ("2 August -216", "ambiguous"),
            ("2/8/-216", "ambiguous"),
            ("-0215-08-02 BC", "ambiguous"),
            ("3/4/44 BC", "ambiguous"),
            ("1 May 0 BC", "no year 0"),
            ("1 May 44 BC AD", "cannot read"),
            ("1 June 10000 BC", "off the calendar"),
            ("soon", "cannot read"),
        ] {
            let message = form.parse::<Date>().unwrap_err().message;
            assert!(message.contains(reason), "{form}: {message}");
        }
    }

    #[test]
    fn a_game_night_runs_past_midnight() {
        let late: Time = "2026-03-07T01:30:00+01:00".parse().unwrap();
        assert_eq!(late.night().to_string(), "2026-03-06");
    }
}
