//! Finding a chart by its name, and what its rows and columns hold.

use super::{Checked, Checker, Noted, Typed};
use crate::base::text::{capital, join};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{ChartId, Expr, Number, Reading, Type, Value, Words, name_of};
use crate::rulebook::read::{Cell, Chart, Content, Headings};
use crate::rulebook::syntax::Name;

/// What some cells come to.
pub struct Cells {
    pub holds: Type,
    pub reading: Reading,
    pub has_dice: bool,
    pub has_negatives: bool,
    pub are_percentages: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Row,
    Column,
}

impl Line {
    pub fn of(self, chart: &Chart) -> &Headings {
        if self == Self::Row { &chart.rows } else { &chart.columns }
    }

    pub fn word(self) -> &'static str {
        if self == Self::Row { "row" } else { "column" }
    }
}

impl Cells {
    pub fn of<'a>(cells: impl Iterator<Item = &'a Cell> + Clone, has_scores: bool) -> Self {
        let contents = || cells.clone().map(|cell| &cell.content);
        let numbers = || contents().filter_map(Content::number);
        let is_flag = |content: &Content| matches!(content, Content::Flag(_));
        let has_words = cells.clone().any(Cell::is_word);
        let (holds, reading) = if has_words {
            (Type::Word(cells.clone().map(Cell::as_word).collect()), Reading::Words)
        } else if contents().any(is_flag)
            && contents().all(|it| is_flag(it) || *it == Content::Blank)
        {
            (Type::Flag, Reading::Numbers)
        } else {
            let holds = Type::number(numbers().all(|number| number.whole().is_some()));
            (holds, if has_scores { Reading::Scores } else { Reading::Numbers })
        };
        Self {
            holds,
            reading,
            has_dice: !has_words && contents().any(|content| matches!(content, Content::Dice(_))),
            has_negatives: numbers().any(|number| number < Number::ZERO),
            are_percentages: !has_words && cells.clone().any(|it| it.word.text().ends_with('%')),
        }
    }
}

impl Checker<'_> {
    pub(super) fn chart_called(&self, name: &str) -> Option<ChartId> {
        let charts = || self.program.page.charts.iter();
        let by_heading = || charts().position(|chart| chart.heading_name == name);
        charts().position(|chart| chart.name == name).or_else(by_heading).map(ChartId)
    }

    /// A chart is checked when it is first read, since one that no rule reads is only prose.
    pub(super) fn chart(&mut self, name: &Name) -> Checked<ChartId> {
        self.spend(name.place, self.program.page.charts.len())?;
        let Some(id) = self.chart_called(&name.key) else { return Err(self.no_such_chart(name)) };
        let (charts, chart) = (&self.program.page.charts, &self.program[id]);
        if let Some(twin) = charts[id.0 + 1..].iter().find(|twin| twin.name == name.key) {
            let lines = [chart, twin].map(|chart| chart.corner.place.line(self.text));
            let what = format!(
                "the tables at lines {} are both called {}",
                join(lines, " and "),
                chart.title
            );
            let way_out = "put a bold caption of its own above each, like **Ranges**";
            return Err(self.mistake(name.place, what, way_out));
        }
        if chart.rows.len() == 0 {
            let what = format!("{} has no rows", chart.title);
            return Err(self.mistake(name.place, what, "add some under its line of dashes"));
        }
        self.note_read(id);
        Ok(id)
    }

    fn note_read(&mut self, id: ChartId) {
        if self.program.charts_read.contains(&id) {
            return;
        }
        self.program.charts_read.push(id);
        for line in [Line::Row, Line::Column] {
            let headings = line.of(&self.program[id]);
            if headings.are_bare_numbers() {
                self.mistakes.extend(headings.gaps_and_overlaps(line.word()));
            }
            self.mistakes.extend(headings.repeats(line.word()));
        }
    }

    fn no_such_chart(&mut self, name: &Name) -> Noted {
        let (page, written) = (&self.program.page, self.written(name.place));
        if let Some((_, place)) = page.broken_tables.iter().find(|(it, _)| name_of(it) == name.key)
        {
            let way_out =
                "under its headings put a line like |---|---|, with a part for each column";
            return self.mistake(*place, format!("{written} is not laid out as a table"), way_out);
        }
        let charts = page.charts.iter().map(|chart| capital(&chart.name));
        let charts: Vec<String> = charts.filter(|name| !name.is_empty()).collect();
        let way_out = format!("put a table under the heading `## {written}`");
        self.unknown(name, format!("there is no chart called {written}"), charts, &way_out)
    }

    /// One whose rows are things to choose among.
    pub(super) fn chart_of_rows(&mut self, name: &Name) -> Checked<ChartId> {
        let chart = self.chart(name)?;
        let size = self.program[chart].rows.len() * (1 + self.program[chart].columns.len());
        self.spend(name.place, size).map(|()| chart)
    }

    pub(super) fn rows_of(&self, chart: ChartId) -> Words {
        let mut words: Words = self.program[chart].rows.words().collect();
        words.rows_of = Some(chart);
        words
    }

    /// A chart as a list.
    pub(super) fn rows(&mut self, chart: ChartId, place: Place) -> Typed {
        self.note_read(chart);
        let words = self.rows_of(chart);
        let _ = self.spend(place, words.iter().len());
        let rows: Value = words.iter().cloned().map(Value::from).collect();
        Typed { expr: Expr::constant(rows, place), holds: Type::List(Type::Word(words).into()) }
    }

    pub(super) fn column(&self, chart: ChartId, column: usize) -> Cells {
        let chart = &self.program[chart];
        Cells::of(chart.column(column), chart.has_scores(column))
    }

    pub(super) fn column_called(&mut self, chart: ChartId, name: &Name) -> Checked<usize> {
        let Chart { title, columns, .. } = &self.program[chart];
        let (found, what) =
            (columns.named(&name.key), format!("{title} has no column {}", name.key));
        let columns: Vec<String> = columns.words().map(|word| name_of(word.text())).collect();
        found.ok_or_else(|| self.unknown(name, what, columns, "add one"))
    }
}
