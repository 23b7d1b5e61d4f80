//! Throwing on a chart.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::cell_dice::Placed;
use super::params::Asked;
use super::shelf::{check_links, find};
use super::{Chart, Column, Row, columns};
use crate::base::error::{Result, error};
use crate::base::phrase::{Phrase, Tell};
use crate::base::text::{capital, join};
use crate::engine::command::{Args, results};
use crate::engine::odds::effort;
use crate::engine::story::{attempt, lead, say, why};
use crate::engine::{Game, Play};

results! {
    /// What a throw on a chart came to.
    pub struct Thrown {
        total: i64,
        outcome: String,
        /// The column that was read, if there was a choice.
        column: Option<String>,
        /// What came of the charts that it led to, if it can lead on.
        then: Option<String>,
    }
}

/// Throws on a chart, with the arguments of its [`params`](super::params), and on any that it leads
/// to. `label` is what it is thrown for: a thing, or the referee's own words.
pub fn roll(play: &mut Play, name: &str, args: &Args, label: Option<impl Tell>) -> Result<Thrown> {
    let key = format!("{name} {args:?}");
    let order = play.once(&key, |play| Order::read(play, name, args, label).map(Rc::new))?;
    let Landed { total, text, detail, mut then } = throw(play, &order.first, order.modifier)?;
    lead!(play, "{}", capital(&text));
    if !detail.is_empty() {
        say!(play, "{detail}");
    }
    let column = match order.first.columns() {
        [only] if order.first.chart.columns.len() > 1 => Some(only.name.clone()),
        _ => None,
    };
    let mut sequel = Vec::new();
    while let Some(next) = then {
        let next = play.once(&next, |play| {
            let (told, chart) = find(&play.game, &next)?;
            Opened::at(play, told, chart, order.column.as_deref(), 0).map(Rc::new)
        })?;
        let landed = throw(play, &next, 0)?;
        say!(play, "Then {}: {}", next.told, landed.text);
        if !landed.detail.is_empty() {
            say!(play, "{}", landed.detail);
        }
        sequel.push(landed.text);
        then = landed.then;
    }
    let sequel = if sequel.is_empty() { "nothing".into() } else { sequel.join("; ") };
    Ok(Thrown { total, outcome: text, column, then: order.leads_on.then_some(sequel) })
}

/// A throw that has been asked for, and checked.
struct Order {
    first: Opened,
    modifier: i64,
    /// The column as it was typed, which serves for the charts that follow too.
    column: Option<String>,
    leads_on: bool,
}

impl Order {
    fn read(play: &mut Play, name: &str, args: &Args, label: Option<impl Tell>) -> Result<Self> {
        let (told, chart) = find(&play.game, name)?;
        let name = told.to_string();
        check_links(&play.game, &name)?;
        let Asked { column, shift, modifier } = Asked::of(&chart, args)?;
        let leads_on = chart.links().next().is_some();
        if column.is_some() && !leads_on && chart.columns.iter().all(|it| it.name.is_empty()) {
            return Err(error!("{name} has only one column").hint("leave `column` out"));
        }
        if shift != 0 && chart.columns.len() == 1 {
            return Err(error!("{name} has only one column").hint("leave `shift` out"));
        }
        let label = Phrase::of(&label);
        if label.mentions().next().is_none() {
            play.free_text(&label.to_string());
        }
        attempt!(play, "On the chart {}{}{}:", told, (!label.is_empty()).then_some(" for "), label);
        let first = Opened::at(play, told, chart, column.as_deref(), shift)?;
        Ok(Self { first, modifier, column, leads_on })
    }
}

/// A chart, and which of its columns are read.
struct Opened {
    told: Phrase,
    name: String,
    chart: Rc<Chart>,
    read: Range<usize>,
    has_codes: OnceCell<bool>,
    /// The dice in each row that has come up, since the odds come back to a row again and again.
    dice: RefCell<HashMap<*const Row, Rc<[Placed]>>>,
}

impl Opened {
    fn at(
        play: &mut Play,
        told: Phrase,
        chart: Rc<Chart>,
        column: Option<&str>,
        shift: i64,
    ) -> Result<Self> {
        let name = told.to_string();
        let read = columns::choose(play, &name, &chart, column, shift)?;
        // Every row is looked at, for links and for codes.
        play.game.note_effort(chart.rows().count() as u64 * effort::READING);
        let (has_codes, dice) = Default::default();
        Ok(Self { told, name, chart, read, has_codes, dice })
    }

    fn dice_in(&self, row: &Row, game: &Game) -> Rc<[Placed]> {
        let find = || {
            let found = self.chart.dice_in(row, &self.has_codes);
            let reading = row.text.len() as u64 * effort::READING;
            game.note_effort(reading + found.len() as u64 * effort::FINDING);
            found.into()
        };
        self.dice.borrow_mut().entry(row).or_insert_with(find).clone()
    }

    fn columns(&self) -> &[Column] {
        &self.chart.columns[self.read.clone()]
    }
}

/// What a throw on one chart came to.
struct Landed {
    total: i64,
    /// The result, with its own dice thrown.
    text: String,
    detail: String,
    then: Option<String>,
}

fn throw(play: &mut Play, opened: &Opened, modifier: i64) -> Result<Landed> {
    let (Opened { name, chart, .. }, columns) = (opened, opened.columns());
    let rolled = play.roll(name, &chart.dice)?.total;
    let total = modified(chart, rolled, modifier).ok_or_else(|| {
        error!("the total does not fit in 64 bits").hint("use a smaller modifier")
    })?;
    let rows: Vec<&Row> = columns.iter().filter_map(|column| column.row(total)).collect();
    let row = rows.first().ok_or_else(|| error!("{name} has no rows").hint("import it again"))?;
    why!(play, "{name}: {rolled} {modifier:+} is {total}, in the row {}.", row.range.to_string());
    if !row.range.contains(total) {
        say!(play, "{total} is off the chart, so it takes the row {}.", row.range.to_string());
    } else if modifier != 0 {
        say!(play, "{rolled} {modifier:+} is {total}.");
    }
    let mut parts = Vec::new();
    for (column, row) in columns.iter().zip(&rows) {
        let text = with_dice_thrown(play, opened, row)?;
        parts.push(if rows.len() == 1 { text } else { format!("{}: {text}", column.name) });
    }
    let details = rows.iter().map(|row| &row.detail).filter(|detail| !detail.is_empty());
    let then = rows.iter().find_map(|row| row.then.clone());
    Ok(Landed { total, text: parts.join(" · "), detail: join(details, " "), then })
}

/// On a d66 a modifier counts along the faces, so that 36 +1 is 41.
fn modified(chart: &Chart, rolled: i64, modifier: i64) -> Option<i64> {
    if !chart.dice.is_d66() {
        return rolled.checked_add(modifier);
    }
    let place = (rolled / 10 * 6 + rolled % 10 - 1).checked_add(modifier)?;
    place.div_euclid(6).checked_mul(10)?.checked_add(place.rem_euclid(6) + 1)
}

fn with_dice_thrown(play: &mut Play, opened: &Opened, row: &Row) -> Result<String> {
    let dice = opened.dice_in(row, &play.game);
    play.game.note_effort((3 + dice.len() as u64) * effort::RUN);
    play.game.note_passing(row.text.len() + row.detail.len());
    let (mut text, mut reached) = (String::new(), 0);
    for (place, dice) in dice.iter() {
        let thrown = play.roll(&format!("{dice} in the result"), dice)?.total;
        text.extend([&row.text[reached..place.start], &thrown.to_string()]);
        reached = place.end;
    }
    Ok(text + &row.text[reached..])
}
