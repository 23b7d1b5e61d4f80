//! Reading a cell of a chart.

use super::{Event, Host, Machine};
use crate::base::error::{Result, error};
use crate::engine::charts::headings::{self, Found};
use crate::rulebook::program::{ChartId, Expr, Number, Reading, Value};
use crate::rulebook::read::{Cell, Chart, Content, Headings};

/// A look-up, for `why` and for the answer.
pub struct LookedUp<'a> {
    pub chart: &'a Chart,
    /// What was looked for, and what was found.
    pub row: (Value, Found),
    pub column: (Value, Found),
    pub shift: i64,
    /// The column after the shift.
    pub shifted: usize,
    pub is_for_a_field: bool,
}

/// Any dice in it are left unthrown.
pub fn cell_value(cell: &Cell, reading: Reading) -> Value {
    match (&cell.content, reading) {
        (_, Reading::Words) => cell.as_word().into(),
        (Content::Dice(roll), _) => Value::Roll(roll.clone()),
        (Content::Blank, Reading::Numbers) if !cell.is_out_of_reach => Number::ZERO.into(),
        (content, _) => content.number().map_or(Value::None, Value::from),
    }
}

impl<H: Host> Machine<'_, H> {
    pub(super) fn look_up(
        &mut self,
        id: ChartId,
        reading: Reading,
        keys: &[Expr],
    ) -> Result<Value> {
        let chart = &self.program[id];
        let row = self.heading(chart, &chart.rows, &keys[0])?;
        let column = self.heading(chart, &chart.columns, &keys[1])?;
        let shift = keys.get(2).map_or(Ok(0), |shift| self.whole(shift))?;
        let (shifted, _) = headings::shift(column.1.at(), shift, chart.columns.len());
        let cell = chart.cell(row.1.at(), shifted);
        // A field that adds up a list would fill `why` with a line for each item.
        let is_bookkeeping = self.is_judging_out || self.this.is_some() && !self.items.is_empty();
        if self.host.listens() && !is_bookkeeping {
            self.host.tell(Event::LookedUp(LookedUp {
                chart,
                row,
                column,
                shift,
                shifted,
                is_for_a_field: self.this.is_some(),
            }))?;
        }
        match cell_value(cell, reading) {
            Value::Roll(roll) => {
                Ok(self.host.roll(self.label.as_deref().unwrap_or(&chart.title), &roll)?.into())
            }
            value => Ok(value),
        }
    }

    /// The row that a word names.
    pub(super) fn row(&mut self, chart: ChartId, key: &Expr) -> Result<usize> {
        let chart = &self.program[chart];
        Ok(self.heading(chart, &chart.rows, key)?.1.at())
    }

    pub(super) fn row_thrown(&mut self, chart: ChartId, total: &Expr) -> Result<Value> {
        let chart = &self.program[chart];
        let (_, found) =
            self.heading(chart, chart.throws.as_ref().unwrap_or(&chart.rows), total)?;
        Ok(chart.rows.cells[found.at()].as_word().into())
    }

    fn heading(&mut self, chart: &Chart, among: &Headings, key: &Expr) -> Result<(Value, Found)> {
        let value = self.value(key)?;
        let by_word = || among.of_word(&value.word()).map(Found::At);
        let found = match &value {
            Value::Number(number) => Some(among.of_number(*number)),
            Value::None if among.are_numbers() => {
                by_word().or(Some(among.of_number(Number::ENDLESS)))
            }
            _ => by_word(),
        };
        let line = if std::ptr::eq(among, &chart.columns) { "column" } else { "row" };
        match found {
            Some(Found::Outside(nearest)) => {
                let refusal = error!("{} has no {line} for {}", chart.title, value.number())
                    .hint(format!("the nearest is {}", among.text(nearest)));
                self.host.refuse(refusal)?;
                Ok((value, Found::Outside(nearest)))
            }
            Some(found) => Ok((value, found)),
            None => {
                let what = format!("{} has no {line} called {}", chart.title, value.word());
                Err(self.fault(key.place, what, &format!("add one, or a {line} called `any`")))
            }
        }
    }
}
