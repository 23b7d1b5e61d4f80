//! The campaign's date, and how it steps.

use serde::{Deserialize, Serialize};

use super::single;
use crate::base::calendar::{Date, Month};
use crate::base::error::{Cause, Result, error};

single!(Calendar = 2 "calendar");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Calendar {
    pub date: Option<Date>,
    /// The day that month steps aim for, so that 31 January survives February.
    day: u32,
    /// The day on which the campaign's months turn, if steps of days have left it behind.
    #[serde(skip_serializing_if = "Option::is_none")]
    turns_on: Option<u32>,
}

impl Calendar {
    pub fn on(date: Date) -> Self {
        Self { date: Some(date), day: date.day(), turns_on: None }
    }

    pub fn today(self) -> Result<Date> {
        self.date.ok_or_else(|| {
            error!("that needs the campaign date, and none is set")
                .hint("set it first, like `date 20 June 1702`")
                .cause(Cause::NoDate)
        })
    }

    pub fn plus_days(self, days: u64) -> Result<Self> {
        Ok(self.turned_to(self.today()?.plus_days(days)?))
    }

    /// On another date, with its months turning as before.
    pub fn turned_to(self, date: Date) -> Self {
        Self {
            turns_on: Some(self.turning_day()).filter(|&day| day != date.day()),
            ..Self::on(date)
        }
    }

    fn turning_day(self) -> u32 {
        self.turns_on.unwrap_or(self.day)
    }

    /// Months run from the date last set, and are called after the month that they begin in:
    /// from 20 June, 5 July is still in the campaign's June.
    pub fn month_of(self, date: Date) -> Month {
        let month = date.month();
        let has_turned = month.day(self.turning_day()).is_ok_and(|first| first <= date);
        if has_turned { month } else { month.previous() }
    }

    /// The campaign's month that is running.
    pub fn month(self) -> Result<Month> {
        Ok(self.month_of(self.today()?))
    }

    /// The day on which one of the campaign's months begins.
    pub fn first_day(self, month: Month) -> Result<Date> {
        month.day(self.turning_day())
    }

    /// What holds on this day holds for most of a month.
    pub fn middle_of(self, month: Month) -> Result<Date> {
        let first = self.first_day(month)?;
        Ok(first.plus_days(15).unwrap_or(first))
    }

    /// The first day of the campaign's next month.
    pub fn next_month(self) -> Result<Self> {
        let day = self.turning_day();
        Ok(Self { date: Some(self.month()?.plus(1).day(day)?), day, turns_on: None })
    }

    pub fn plus_months(self, months: u32) -> Result<Self> {
        Ok(Self { date: Some(self.today()?.month().plus(months).day(self.day)?), ..self })
    }
}
