//! Campaign dates and real times. This is the only module that names chrono.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, Datelike, FixedOffset, Local, NaiveDate, SecondsFormat, TimeDelta};

use crate::choice::{Choice, choice, stored_as_text};
use crate::error::{Error, Result, error};
use crate::text::{count, fold, shorten};

const MONTHS: [&str; 12] = [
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
const LAST_YEAR: i32 = 9999;

choice! {
    /// A calendar quarter.
    pub enum Season: "season" {
        Winter = "winter", Spring = "spring", Summer = "summer", Autumn = "autumn",
    }
}

/// A month of some year, counted from January of year 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Month(u32);

impl Month {
    /// January of a year that does not matter.
    pub const JANUARY: Self = Self(0);

    /// Reads "Sept" or "september" as that month of a year that does not matter.
    pub fn named(word: &str) -> Option<Self> {
        let word = fold(word.trim_end_matches('.'));
        let at = MONTHS.iter().position(|name| word.len() >= 3 && fold(name).starts_with(&word))?;
        Some(Self(at as u32))
    }

    pub fn name(self) -> &'static str {
        MONTHS[self.0 as usize % 12]
    }

    pub fn year(self) -> u32 {
        self.0 / 12
    }

    pub fn season(self) -> Season {
        Season::ALL[self.0 as usize % 12 / 3]
    }

    /// 0 in a season's first month, 2 in its last.
    pub fn of_season(self) -> u32 {
        self.0 % 3
    }

    pub fn plus(self, months: u32) -> Self {
        Self(self.0.saturating_add(months))
    }

    pub fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }

    /// How many times the season has changed since `earlier`.
    pub fn seasons_since(self, earlier: Self) -> u32 {
        (self.0 / 3).saturating_sub(earlier.0 / 3)
    }

    /// The given day of the month, or its last if it has too few.
    pub fn day(self, day: u32) -> Result<Date> {
        let year = i32::try_from(self.year()).unwrap_or(i32::MAX);
        let mut days = (1..=day.min(31)).rev();
        Date::within_calendar(
            days.find_map(|day| NaiveDate::from_ymd_opt(year, self.0 % 12 + 1, day)),
        )
    }

    pub fn spoken(self) -> String {
        format!("{} {}", self.name(), self.year())
    }
}

impl fmt::Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}", self.year(), self.0 % 12 + 1)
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
        date.filter(|date| (1..=LAST_YEAR).contains(&date.year())).map(Self).ok_or_else(|| {
            error!("that is off the calendar").hint(format!("years run from 1 to {LAST_YEAR}"))
        })
    }

    pub fn month(self) -> Month {
        Month(self.0.year().unsigned_abs() * 12 + self.0.month0())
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

    /// "17 June 1775".
    pub fn spoken(self) -> String {
        format!("{} {}", self.day(), self.month().spoken())
    }

    /// "17 Jun 1775".
    pub fn brief(self) -> String {
        format!("{} {} {}", self.day(), &self.month().name()[..3], self.0.year())
    }

    fn from_parts(year: &str, month: u32, day: u32) -> Result<Self> {
        if year.len() < 3 {
            return Err(error!("the year {year} is ambiguous").hint("write it in full, like 1775"));
        }
        if !(1..=12).contains(&month) {
            return Err(error!("there is no month {month}").hint("name it, like 17 June 1775"));
        }
        let year = year.parse().unwrap_or(i32::MAX);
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

impl FromStr for Date {
    type Err = Error;

    /// chrono's own parser would read "June 1815" as 18 June 15.
    fn from_str(text: &str) -> Result<Self> {
        let unreadable = || {
            error!("cannot read {} as a date", shorten(text, 40))
                .hint("write it like 17 June 1775, June 1775 or 1775-06-17")
        };
        let folded = fold(text);
        let mut months = Vec::new();
        let mut numbers = Vec::new();
        for word in folded.split(|c: char| !c.is_alphanumeric()) {
            let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
            let digits = digits.unwrap_or(word);
            match (Month::named(word), digits.parse::<u32>()) {
                (Some(month), _) => months.push(month.0 + 1),
                (_, Ok(number)) => numbers.push((digits, number)),
                _ if matches!(word, "" | "of" | "the") => {}
                _ => return Err(unreadable()),
            }
        }
        match (&months[..], &numbers[..]) {
            (&[month], &[(year, _)]) if year.len() >= 3 => Self::from_parts(year, month, 1),
            ([_], [_]) => Err(error!("{text} is ambiguous without a full year")
                .hint("write it like 17 June 1775")),
            (&[month], &[(year, _), (_, day)]) if year.len() >= 3 => {
                Self::from_parts(year, month, day)
            }
            (&[month], &[(_, day), (year, _)]) => Self::from_parts(year, month, day),
            ([], &[(year, _), (_, month)]) if year.len() >= 3 => Self::from_parts(year, month, 1),
            ([], &[(year, _), (_, month), (_, day)]) if year.len() >= 3 => {
                Self::from_parts(year, month, day)
            }
            ([], &[(_, first), (_, second), (year, _)]) => match (first, second) {
                (1..=12, 1..=12) if first != second => {
                    let reading = |day, month| format!("{day} {} {year}", Month(month - 1).name());
                    let hint =
                        format!("write {} or {}", reading(first, second), reading(second, first));
                    Err(error!("{text} is ambiguous").hint(hint))
                }
                (month @ 1..=12, day) => Self::from_parts(year, month, day),
                (day, month) => Self::from_parts(year, month, day),
            },
            _ => Err(unreadable()),
        }
    }
}

/// A real moment, with the offset of the place where the game was played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Time(DateTime<FixedOffset>);
stored_as_text!(Time);

impl Time {
    pub fn now() -> Self {
        Self(Local::now().fixed_offset())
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
    fn doubtful_dates_are_refused_with_the_reason() {
        for (form, reason) in [
            ("3/4/1702", "ambiguous"),
            ("17 June 75", "ambiguous"),
            ("June 17", "ambiguous"),
            ("29 February 1700", "Gregorian"),
            ("1 June 10000", "off the calendar"),
            ("13/13/1700", "no month"),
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
