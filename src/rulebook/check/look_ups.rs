//! Look-ups: which cells each can reach, and so what it gives.

use super::charts::{Cells, Line};
use super::formulas::word_at;
use super::{Checked, Checker, Noted, Typed};
use crate::base::text::capital;
use crate::rulebook::mistake::{Mistake, Place, some_of};
use crate::rulebook::program::{Arithmetic, ChartId, Clock, Expr, KindId, Op, Type, Word, Words};
use crate::rulebook::syntax::{Field, Form, Formula, Name, Node};

/// What picks a row or a column, and those that it can pick.
type Key = (Expr, Vec<usize>);

/// No list is read by a throw.
fn is_a_throw(keys: &[Formula]) -> bool {
    matches!(keys, [Formula { node: Node::Dice { .. }, .. }])
}

impl Checker<'_> {
    /// Whether a field or a look-up can come upon dice.
    pub(super) fn has_dice_in_cells(&self, cell: &Expr) -> bool {
        match cell.op {
            Op::Field(field) => self.program[field].throws(),
            Op::LookUp { has_dice, .. } | Op::KeywordValue { has_dice, .. } => has_dice,
            _ => false,
        }
    }

    /// `OF[KEYS]`.
    pub(super) fn index(&mut self, of: &Formula, keys: &[Formula], place: Place) -> Checked<Typed> {
        if let Some(name) = of.as_name().filter(|name| self.is_meant_for_a_chart(&name.key, keys)) {
            let is_doubted =
                self.scope.local(&name.key).is_some_and(|(_, it)| it.holds == Type::Unknown);
            if is_doubted && self.chart_called(&name.key).is_none() {
                return Err(Noted);
            }
            let chart = self.chart(&name)?;
            self.warn_if_meant_for_modifiers(&name, chart);
            return self.look_up(chart, keys, place);
        }
        let of = self.plain(of, None)?;
        match (&of.holds, keys) {
            (Type::Word(_), _) if self.is_spelt_as_a_chart(of.expr.place) => {
                let written = self.written(of.expr.place);
                let what = format!("{written} is both a chart and a list of keywords");
                let way_out = format!(
                    "for the chart, write {written}[ROW, COLUMN]; for the list, write it in small letters"
                );
                Err(self.mistake(of.expr.place, what, way_out))
            }
            (Type::PerRow(chart, each), [key]) => {
                let (row, _) = self.key(*chart, Line::Row, key)?;
                Ok(Typed::new(Op::Row(*chart), [of.expr, row], place, (**each).clone()))
            }
            (Type::Word(words), [key]) => self.keyword_value(of.expr, words, key, place),
            (Type::List(item), [key]) if let Type::Word(words) = &**item => {
                let each = Expr::new(Op::Item(0), [], of.expr.place);
                let value = self
                    .of_each(&Type::None, None, |it| it.keyword_value(each, words, key, place))?;
                Ok(Typed::new(
                    Op::Map,
                    [of.expr, value.expr],
                    place,
                    Type::List(value.holds.into()),
                ))
            }
            (Type::List(item), [key])
                if let Type::Thing(kind) = **item
                    && let Some((chart, types)) = self.program[kind].types
                    && chart.0 < self.program.page.charts.len() =>
            {
                let (row, _) = self.key(chart, Line::Row, key)?;
                self.of_type(of.expr, types, row, place)
            }
            (Type::Thing(kind), [key]) => self.chosen_field(of.expr, *kind, key, place),
            (Type::PerRow(..), _) => {
                Err(self.mistake(place, "this needs one row", "name just one"))
            }
            (holds, _) => {
                let what = format!("{} is {}", self.written(of.expr.place), self.described(holds));
                let way_out = "square brackets go after a chart, a field with a number per row, a list of \
                               keywords, or a thing's parts";
                Err(self.mistake(place, what, way_out))
            }
        }
    }

    /// Whether a name has the capitals of a chart's title.
    fn is_spelt_as_a_chart(&self, name: Place) -> bool {
        let written = self.written(name);
        written.starts_with(char::is_uppercase)
            && self.program.page.charts.iter().any(|chart| chart.title == written)
    }

    /// Only the sum of an `any of` input is kept, so it cannot say which rows were typed.
    fn warn_if_meant_for_modifiers(&mut self, name: &Name, chart: ChartId) {
        let is_spelt_as_the_chart = self.written(name.place) == self.program[chart].title;
        let mut inputs = self.tree.rules.iter().flat_map(|rule| &rule.inputs);
        let is_it =
            |it: &Field| it.name.key == name.key && matches!(it.form, Form::Modifiers { .. });
        if self.scope.local(&name.key).is_some()
            && !is_spelt_as_the_chart
            && inputs.any(is_it)
            && self.program.warnings.iter().all(|it| it.place != name.place)
        {
            let way_out = "to know which rows were typed, make the input a `number per` that chart";
            let what = "this reads the chart, and not the input";
            self.program.warnings.push(Mistake::new(name.place, what, way_out));
        }
    }

    /// A list takes just one key, so with more its name is the chart's if one has it too.
    pub(super) fn is_meant_for_a_chart(&self, name: &str, keys: &[Formula]) -> bool {
        match self.chart_called(name) {
            Some(_) => keys.len() > 1 || !self.is_list(name) || is_a_throw(keys),
            None => !self.is_list(name) && !self.holds_a_word(name) && !self.holds_a_thing(name),
        }
    }

    fn look_up(&mut self, id: ChartId, keys: &[Formula], place: Place) -> Checked<Typed> {
        let chart = &self.program[id];
        let (title, rows, columns) = (chart.title.clone(), chart.rows.len(), chart.columns.len());
        let only = |line: Line| (Expr::constant(line.of(chart).cells[0].as_word(), place), vec![0]);
        let only =
            [(rows == 1).then(|| only(Line::Row)), (columns == 1).then(|| only(Line::Column))];
        let label = std::mem::replace(&mut self.scope.label, title.as_str().into());
        if let Some(row) = self.row_thrown(id, keys, place) {
            self.scope.label = label;
            return Ok(row);
        }
        let keys = match (keys, only) {
            ([row], [_, Some(column)]) => Some((self.key(id, Line::Row, row), Ok(column), None)),
            ([column], [Some(row), _]) if columns > 0 && !self.names_row(id, column) => {
                Some((Ok(row), self.key(id, Line::Column, column), None))
            }
            ([row, column, shift @ ..], _) if shift.len() <= 1 && columns > 0 => Some((
                self.key(id, Line::Row, row),
                self.key(id, Line::Column, column),
                shift.first().map(|shift| self.whole(shift, "a shift")),
            )),
            _ => None,
        };
        self.scope.label = label;
        let Some((row, column, shift)) = keys else { return Err(self.misread(id, place)) };
        self.cell(id, row?, column?, shift.transpose()?, place)
    }

    /// `Lands[d66]`, of a chart that has names first and throws in a column.
    fn row_thrown(&mut self, chart: ChartId, keys: &[Formula], place: Place) -> Option<Typed> {
        let (Some(_), [key], 2..) =
            (&self.program[chart].throws, keys, self.program[chart].rows.len())
        else {
            return None;
        };
        let known = self.scope.mistakes.len();
        match self.key(chart, Line::Row, key) {
            Ok((expr @ Expr { op: Op::RowThrown(_), .. }, _)) => {
                Some(Typed { expr: Expr { place, ..expr }, holds: Type::Word(self.rows_of(chart)) })
            }
            _ => {
                self.scope.mistakes.truncate(known);
                None
            }
        }
    }

    fn names_row(&self, chart: ChartId, key: &Formula) -> bool {
        key.as_name().is_some_and(|name| self.program[chart].rows.named(&name.key).is_some())
    }

    fn misread(&mut self, chart: ChartId, place: Place) -> Noted {
        let chart = &self.program[chart];
        let columns: Vec<&str> =
            (0..chart.columns.len()).map(|at| chart.columns.text(at)).collect();
        let (what, way_out) = match columns.is_empty() {
            true => ("has no column to read", "give it a second column".into()),
            false => (
                "needs a row and a column",
                format!(
                    "write {}[ROW, COLUMN]; its columns are {}",
                    capital(&chart.name),
                    some_of(&columns, "and")
                ),
            ),
        };
        self.mistake(place, format!("{} {what}", chart.title), way_out)
    }

    /// `CHART[ROW].COLUMN`.
    pub(super) fn column_of_row(
        &mut self,
        of: &Formula,
        name: &Name,
        place: Place,
    ) -> Option<Checked<Typed>> {
        let Node::Index(chart, keys) = &of.node else { return None };
        let (chart, [row]) = (chart.as_name().filter(|it| !self.is_list(&it.key))?, &keys[..])
        else {
            return None;
        };
        Some(self.chart(&chart).and_then(|chart| {
            let (row, column) = (self.key(chart, Line::Row, row), self.named_key(chart, name));
            self.cell(chart, row?, column?, None, place)
        }))
    }

    /// `ground.cover`.
    pub(super) fn cell_of_row(
        &mut self,
        chart: ChartId,
        row: Typed,
        name: &Name,
        place: Place,
    ) -> Checked<Typed> {
        let column = self.named_key(chart, name)?;
        self.cell(
            chart,
            (row.expr, (0..self.program[chart].rows.len()).collect()),
            column,
            None,
            place,
        )
    }

    /// `fighter.injuries.slows`: each row's number, times its cell in a column.
    pub(super) fn weighed_by_rows(
        &mut self,
        chart: ChartId,
        numbers: Typed,
        name: &Name,
        place: Place,
    ) -> Checked<Typed> {
        let (rows, row) = (self.rows(chart, place).expr, Expr::new(Op::Item(0), [], place));
        let holds = Type::Word(self.rows_of(chart));
        let cell = self.cell_of_row(chart, Typed { expr: row.clone(), holds }, name, place)?;
        let cell = self.as_number(cell)?;
        if cell.expr.throws || numbers.expr.throws || !self.scope.items.is_empty() {
            let way_out = "take the rows in turn, under `each`, outside any `where`";
            return Err(self.mistake(place, "these cannot be multiplied here", way_out));
        }
        let holds = Type::List(cell.holds.or(&numbers.holds.item().unwrap_or(Type::Whole)).into());
        let number = Expr::new(Op::Row(chart), [numbers.expr, row], place);
        let product = Expr::new(Op::Arithmetic(Arithmetic::Multiply), [number, cell.expr], place);
        Ok(Typed::new(Op::Map, [rows, product], place, holds))
    }

    fn named_key(&mut self, chart: ChartId, name: &Name) -> Checked<Key> {
        let column = self.column_called(chart, name)?;
        let word = self.program[chart].columns.cells[column].as_word();
        Ok((Expr::constant(word, name.place), vec![column]))
    }

    fn cell(
        &mut self,
        id: ChartId,
        row: Key,
        column: Key,
        shift: Option<Expr>,
        place: Place,
    ) -> Checked<Typed> {
        let size = (self.program[id].rows.len(), self.program[id].columns.len());
        let (rows, columns) =
            (row.1, if shift.is_some() { (0..size.1).collect() } else { column.1 });
        self.spend(place, 4 * size.0 * columns.len())?;
        let chart = &self.program[id];
        let cells = rows.iter().flat_map(|&row| columns.iter().map(move |&it| chart.cell(row, it)));
        let cells = Cells::of(cells, columns.iter().any(|&column| chart.has_scores(column)));
        let parts: Vec<Expr> = [row.0, column.0].into_iter().chain(shift).collect();
        let Cells { reading, has_dice, are_percentages: is_percentage, .. } = cells;
        let op = Op::LookUp { chart: id, reading, has_dice, is_percentage };
        let mut typed = Typed::new(op, parts, place, cells.holds);
        typed.expr.throws |= cells.has_dice;
        Ok(typed)
    }

    fn key(&mut self, chart: ChartId, line: Line, formula: &Formula) -> Checked<Key> {
        let (headings, place) = (line.of(&self.program[chart]), formula.place);
        let (are_numbers, all) = (headings.are_numbers(), (0..headings.len()).collect());
        let words = headings.words().collect::<Words>().with_parts();
        self.spend(place, 4 * words.iter().len())?;
        if let Some(name) = formula.as_name().filter(|name| words.can_be(&Word::new(&name.key)))
            && self.scope.local(&name.key).is_some_and(|(_, local)| local.holds == Type::Flag)
        {
            return Err(self.word_or_name(&name));
        }
        self.warn_if_meant_for_each_die(chart, line, formula);
        let is_number = matches!(formula.node, Node::Number(_) | Node::Dice { .. });
        let mut key = self.plain(formula, Some(&words).filter(|_| !(are_numbers && is_number)))?;
        if let Type::Word(keys) = &mut key.holds {
            let (left, headings) = (self.guarded(keys, place), line.of(&self.program[chart]));
            *keys = keys.without(|word| !left.can_be(word) && headings.of_word(word).is_none());
        }
        match &key.holds {
            Type::Flag if !are_numbers => {
                let both = Type::Word([true, false].map(Word::of_flag).into_iter().collect());
                key = Typed::new(Op::AsWord, [key.expr], place, both);
            }
            Type::Thing(KindId::SIDE) => {
                key = Typed::new(Op::NameOf, [key.expr], place, Type::Word(Words::any()));
            }
            Type::None => key = word_at(&Word::none(), None, place),
            Type::Word(words)
                if are_numbers
                    && (words.as_numbers().is_some()
                        || matches!(key.expr.op, Op::Clock(Clock::Month))) =>
            {
                key = self.as_number(key)?;
            }
            _ => {}
        }
        if let (Line::Row, Some(throws)) = (line, &self.program[chart].throws)
            && key.holds.is_number()
        {
            self.mistakes.extend(throws.gaps_and_overlaps(line.word()));
            return Ok((Expr::new(Op::RowThrown(chart), [key.expr], place), all));
        }
        let headings = line.of(&self.program[chart]);
        // Headings that could be names must fit together only if a number picks among them.
        if key.holds.is_number() && !headings.are_bare_numbers() {
            self.mistakes.extend(headings.gaps_and_overlaps(line.word()));
        }
        let reached = match (&key.holds, key.expr.as_constant()) {
            (Type::Word(words), _) if words.is_open => Some(all),
            (Type::Word(words), _) => words.iter().map(|word| headings.of_word(word)).collect(),
            (holds, _) if !holds.is_number() || !are_numbers => None,
            (_, Some(number)) => Some(vec![headings.of_number(number.number()).at()]),
            (_, None) => Some(all),
        };
        match reached {
            Some(reached) => Ok((key.expr, reached)),
            None => Err(self.no_heading(chart, line, &key, &words)),
        }
    }

    fn no_heading(&mut self, chart: ChartId, line: Line, key: &Typed, words: &Words) -> Noted {
        let (chart, place) = (&self.program[chart], key.expr.place);
        let (headings, title, line, written) =
            (line.of(chart), &chart.title, line.word(), self.written(place));
        if let Type::Word(keys) = &key.holds
            && let Some(stranger) = keys.iter().find(|word| headings.of_word(word).is_none())
        {
            return match key.expr.as_constant() {
                Some(_) => {
                    let way_out = self.choices(stranger, words);
                    self.mistake(place, format!("{title} has no {line} {stranger}"), way_out)
                }
                None if stranger.is_none() => self.mistake(
                    place,
                    format!("{written} can be none, and {title} has no such {line}"),
                    format!("test `{written} <> none` first, or add a {line} called none"),
                ),
                None => self.mistake(
                    place,
                    format!("{written} can be {stranger}, and {title} has no such {line}"),
                    match stranger.key() {
                        "any" => format!("add a {line} called any, or test for that word first"),
                        _ => format!(
                            "add a {line} called {stranger}, or one called `any` for all the rest"
                        ),
                    },
                ),
            };
        }
        if let Some(odd) = headings.odd_one_out().filter(|_| key.holds.is_number()) {
            let what = format!("{title} is read by number, and this {line} is not one");
            return self.mistake(
                odd.place,
                what,
                "write it like 4, 1-3, -6 to -4, 7+ or 2 or less; or among ratios, like 1:2",
            );
        }
        let is = self.described(&key.holds);
        let what = format!("{written} is {is}, which cannot pick a {line} of {title}");
        let way_out = match key.holds {
            Type::Thing(_) => format!("name one of its fields, as in {written}.type"),
            _ => format!(
                "the row comes first, then the column; here {}",
                self.choices(&Word::none(), words)
            ),
        };
        self.mistake(place, what, way_out)
    }
}
