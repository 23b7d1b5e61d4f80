//! Each side's strength and each wall's damage over the course of the campaign.

use std::collections::BTreeMap;

use super::census::Census;
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::base::text::{capital, grouped, join};
use crate::engine::Game;
use crate::engine::history::Changed;
use crate::engine::kinds::Scale;
use crate::model::{Audience, Id, Kind, Name};

/// The drawing's own units; the page scales it.
const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 150.0;

/// One thing's name, and each change in its value with the step at which it came.
type Series = (Name, Vec<(usize, u64)>);

/// By scale, and then by thing.
#[derive(Default)]
pub struct Readings {
    census: Census,
    series: BTreeMap<Scale, BTreeMap<Id, Series>>,
    /// The date of each step.
    steps: Vec<Option<Date>>,
    today: Option<Date>,
}

pub struct Plot {
    pub title: String,
    pub top: String,
    pub from: String,
    pub to: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub name: String,
    /// "480 to 312".
    pub change: String,
    /// For an SVG polyline.
    pub points: String,
}

impl Readings {
    /// It must be told of all that changes between readings. With none, anything may have.
    pub fn note(&mut self, changed: Option<&Changed>) {
        match changed {
            Some(changed) => self.census.note(changed),
            None => self.census.forget(),
        }
    }

    /// Takes a reading of everything that the viewer could see at this point.
    pub fn take(&mut self, game: &Game) -> Result<()> {
        let mut measured = self.census.update(game)?;
        for side in game.of_kind(const { &Kind::SIDE }) {
            // What shows of a side through the fog is not its strength.
            let is_reader = [Audience::Referee, Audience::Side(side.id)].contains(&game.audience());
            if is_reader || !game.is_foggy() {
                measured.push((side, self.census.strength(side.id)));
            } else {
                self.series.values_mut().for_each(|series| drop(series.remove(&side.id)));
            }
        }
        let mut has_news = false;
        for (thing, measures) in measured {
            for (scale, value) in measures {
                // A side's line begins when it first has something to count.
                let may_begin = value > 0 || scale.noun.is_none();
                let series = self.series.entry(scale).or_default().entry(thing.id);
                let (name, points) = series.or_insert_with(|| (thing.name.clone(), Vec::new()));
                *name = thing.name.clone();
                if points.last().map_or(may_begin, |last| last.1 != value) {
                    points.push((self.steps.len(), value));
                    has_news = true;
                }
            }
        }
        // A calendar that is put back does not send the lines backwards.
        self.today = self.today.max(game.date());
        self.steps.extend(has_news.then_some(self.today));
        Ok(())
    }

    pub fn plots(&self) -> Vec<Plot> {
        let places = self.places();
        self.series.iter().filter_map(|(scale, series)| self.plot(scale, series, &places)).collect()
    }

    fn first_day(&self) -> Option<Date> {
        self.steps.iter().find_map(|date| *date).or(self.today)
    }

    /// How far across each step falls, from 0 to 1. Every day is as wide as any other, and its
    /// steps share it evenly.
    fn places(&self) -> Vec<f64> {
        let day = |date: Option<Date>| {
            date.zip(self.first_day()).map_or(0, |(date, first)| date.days_since(first))
        };
        let days = (day(self.today) + 1) as f64;
        let steps = self.steps.chunk_by(|a, b| day(*a) == day(*b)).flat_map(|steps| {
            let share = move |step: usize| step as f64 / steps.len() as f64;
            (0..steps.len()).map(move |step| day(steps[0]) as f64 + share(step))
        });
        steps.map(|place| place / days).collect()
    }

    /// Men and percentages are always drawn; anything else only if something has happened to it,
    /// and it did not just come and go, as the regiments of one battle do.
    fn plot(&self, scale: &Scale, series: &BTreeMap<Id, Series>, places: &[f64]) -> Option<Plot> {
        let values = series.values().flat_map(|(_, points)| points).map(|(_, value)| *value);
        let most = values.max().filter(|&most| most > 0)?;
        let has_changed = series.values().any(|(_, points)| points.len() > 1);
        let is_passing = |points: &[(usize, u64)]| {
            points.first().is_none_or(|it| it.0 > 0) && points.last().is_none_or(|it| it.1 == 0)
        };
        let is_telling = has_changed && !series.values().all(|(_, points)| is_passing(points));
        let top = if scale.noun.is_none() { 100 } else { most };
        let label =
            |date: Option<Date>, otherwise: &str| date.map_or(otherwise.into(), Date::brief);
        let lines = series.values().filter(|(_, points)| !points.is_empty());
        (is_telling || *scale == Scale::MEN || scale.noun.is_none()).then(|| Plot {
            title: scale.title.to_string(),
            top: grouped(top),
            from: label(self.first_day(), "start"),
            to: label(self.today, "now"),
            lines: lines.map(|(name, points)| Self::line(name, points, top, places)).collect(),
        })
    }

    /// A line of steps: a value holds until it changes.
    fn line(name: &Name, points: &[(usize, u64)], top: u64, places: &[f64]) -> Line {
        let at = |step: usize, value: u64| {
            format!(
                "{:.1},{:.1}",
                WIDTH * places.get(step).unwrap_or(&1.0),
                HEIGHT * (1.0 - value as f64 / top as f64)
            )
        };
        let ends = points.iter().skip(1).map(|(step, _)| *step).chain([places.len()]);
        let corners = points
            .iter()
            .zip(ends)
            .flat_map(|(&(step, value), end)| [at(step, value), at(end, value)]);
        let value = |point: Option<&(usize, u64)>| grouped(point.map_or(0, |(_, value)| *value));
        let change = match points {
            [] | [_] => format!("{} throughout", value(points.first())),
            _ => format!("{} to {}", value(points.first()), value(points.last())),
        };
        Line { name: capital(name.as_str()), change, points: join(corners, " ") }
    }
}
