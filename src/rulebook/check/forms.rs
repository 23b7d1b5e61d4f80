//! What follows the colon of a field, an input or a ruling.

use std::rc::Rc;

use super::{Checked, Checker, Typed};
use crate::rulebook::mistake::{Place, suggest};
use crate::rulebook::program::{
    Bounds, Expr, FieldId, Handful, KindId, Number, Reading, Type, Value, Word,
};
use crate::rulebook::program::{Words, name_of};
use crate::rulebook::run::cell_value;
use crate::rulebook::syntax::{Field, Form, Formula, Name, Node};

/// What a form comes to.
pub struct Formed {
    pub holds: Type,
    /// Nothing, if an input of this form must be given.
    pub start: Option<Expr>,
    pub bounds: Bounds,
}

impl Checker<'_> {
    pub(super) fn form(&mut self, field: &Field) -> Checked<Formed> {
        let place = field.place;
        let needed = |holds| Formed { holds, start: None, bounds: Bounds::NotNegative };
        let starting = |holds, start: Value| Formed {
            start: Some(Expr::constant(start, place)),
            ..needed(holds)
        };
        let choice = |words: Words| {
            let first = words.iter().next().cloned().map_or(Value::None, Value::from);
            starting(Type::Word(words), first)
        };
        Ok(match &field.form {
            Form::Number => needed(Type::Whole),
            Form::Measure(_) => needed(Type::Measure),
            Form::Choice(words) if self.are_kinds(words.iter().map(Word::key)) => {
                return Err(self.several_kinds(place));
            }
            Form::Default(Formula { node: Node::Or(either), .. })
                if self.are_kinds(either.iter().map(|it| self.written(it.place))) =>
            {
                return Err(self.several_kinds(place));
            }
            Form::Default(Formula { node: Node::Or(either), .. })
                if let Some(kind) = self.optional_kind(either) =>
            {
                starting(Type::Thing(kind), Value::None)
            }
            Form::List(words)
                if let Some((only, _)) = listed_kind(words)
                    && let Some(kind) = self
                        .program
                        .kinds
                        .iter()
                        .position(|it| it.name == name_of(only.text())) =>
            {
                starting(Type::List(Type::Thing(KindId(kind)).into()), Value::List(Rc::default()))
            }
            Form::List(words) if matches!(&words[..], [only] if ["number", "numbers"].contains(&only.key())) => {
                starting(Type::List(Type::Whole.into()), Value::List(Rc::default()))
            }
            Form::List(words) => starting(Type::Word(self.list_of(words)), Value::None),
            Form::Some(things) => self.selection(things)?,
            Form::Choice(words) => choice(words.iter().cloned().collect()),
            Form::Row(chart) => choice(self.chart_of_rows(chart).map(|it| self.rows_of(it))?),
            Form::RowOrNone(chart) => {
                let rows = self.chart_of_rows(chart).map(|it| self.rows_of(it))?;
                starting(Type::Word(rows).or(&Type::None), Value::None)
            }
            Form::Several { kind, may_be_none: false } => needed(Type::Several(self.kind(kind)?)),
            Form::Several { kind, .. } => {
                starting(Type::Several(self.kind(kind)?), Value::List(Rc::default()))
            }
            Form::Default(formula) => match formula.as_name() {
                Some(name) if let Some(kind) = self.kind_called(&name.key) => {
                    needed(Type::Thing(kind))
                }
                Some(name) if name.key == "text" && !self.is_value("text") => {
                    needed(Type::Word(Words::text()))
                }
                _ => self.default(formula)?,
            },
            Form::Bounded { start, ends } => self.bounded(start.as_ref(), ends)?,
            Form::PerRow { start, chart } => self.per_row(start, chart, place)?,
            Form::Dice(None) => needed(Type::Throw(Handful::Varying, None)),
            Form::Dice(Some(die)) => match self.throw(None, die, place)?.holds {
                Type::Throw(_, words) => needed(Type::Throw(Handful::Varying, words)),
                other => needed(other),
            },
            Form::PartOf { .. } if self.scope.this.is_some() => {
                return Err(self.mistake(
                    place,
                    "only an input can say whose it is",
                    "name the kind alone",
                ));
            }
            Form::PartOf { kind, .. } => needed(Type::Thing(self.kind(kind)?)),
            Form::Snapshot { .. } => {
                let what = "only a field can keep a value from the start of a phase";
                return Err(self.mistake(place, what, "put this line under a kind"));
            }
            Form::Modifiers { .. } | Form::Worked(_) | Form::Out(_) => {
                let what = "only a rule's input can be `any of` a chart";
                return Err(self.mistake(place, what, "write `row of CHART` to hold one row"));
            }
        })
    }

    /// `leader or none`.
    fn optional_kind(&mut self, [kind, none]: &[Formula; 2]) -> Option<KindId> {
        none.as_name().filter(|none| none.key == "none")?;
        self.kind_called(&kind.as_name()?.key)
    }

    /// `some of firer.weapons`.
    fn selection(&mut self, things: &Formula) -> Checked<Formed> {
        let (list, Type::Thing(kind)) = self.list(things, None)? else {
            let way_out = "write it like `some of firer.weapons`; for modifiers, `any of CHART`";
            return Err(self.mistake(things.place, "`some of` is for a list of things", way_out));
        };
        self.without_dice(&list)?;
        Ok(Formed { holds: Type::Several(kind), start: Some(list), bounds: Bounds::Open })
    }

    fn are_kinds<'w>(&self, mut words: impl Iterator<Item = &'w str>) -> bool {
        words.all(|word| self.tree.kinds.iter().any(|kind| kind.name.key == name_of(word)))
    }

    fn several_kinds(&mut self, place: Place) -> super::Noted {
        let way_out = "to share a rule, make them rows of one chart, and so types of one kind; \
                       or write a rule for each";
        self.mistake(place, "this can hold things of one kind only", way_out)
    }

    fn default(&mut self, formula: &Formula) -> Checked<Formed> {
        if let Some(name) = formula.as_name().filter(|name| !self.is_value(&name.key)) {
            return Err(self.no_form(&name));
        }
        let Typed { expr, holds } = self.plain(formula, None)?;
        if matches!(holds, Type::List(_) | Type::Several(_) | Type::None | Type::Mixed)
            || matches!(formula.node, Node::Quoted(_))
        {
            let way_out = "write a number, `no`, a kind, or all its words with commas between";
            return Err(self.mistake(formula.place, "this does not say what it can hold", way_out));
        }
        let is_negative = expr.as_constant().is_some_and(|start| start.number() < Number::ZERO);
        let bounds = if is_negative { Bounds::Open } else { Bounds::NotNegative };
        Ok(Formed { holds, start: Some(expr), bounds })
    }

    fn no_form(&mut self, name: &Name) -> super::Noted {
        let written = self.written(name.place);
        let way_out = match name.key.as_str() {
            "true" | "false" | "flag" | "boolean" => {
                "write `no` for a flag that starts as no".into()
            }
            "dice" => {
                "only an `internal` rule's input can be dice; a field keeps them as a `list of numbers`".into()
            }
            "integer" | "int" | "whole" => "write `number`".into(),
            "inches" | "distance" | "decimal" => "write `measure`".into(),
            _ if self.chart_called(&name.key).is_some() => {
                format!("write `row of {written}` for one row, or `any of {written}` for modifiers")
            }
            _ if self.tree.doubtful.contains(&name.key) => return super::Noted,
            key => {
                let mut known = self.kind_names();
                known.extend(self.value_names());
                known.extend(["number", "measure"].map(String::from));
                suggest(key, &known).filter(|it| it.ends_with('?')).unwrap_or(format!(
                    "write a number, `0 to 6`, `no`, words with commas between, or a kind; \
                     `kind {written}` would make it one"
                ))
            }
        };
        self.mistake(name.place, format!("{written} is not a kind, nor a value"), way_out)
    }

    fn bounded(&mut self, start: Option<&Formula>, ends: &[Formula; 2]) -> Checked<Formed> {
        let start = start.map(|start| self.number(start));
        let (one, two) = (self.number(&ends[0]), self.number(&ends[1]));
        let (start, one, two) = (start.transpose()?, one?, two?);
        self.without_dice(&one.expr).and(self.without_dice(&two.expr))?;
        let start = start.unwrap_or_else(|| one.clone());
        if let [Some(first), Some(one), Some(two)] =
            [&start, &one, &two].map(|it| it.expr.as_constant().map(Value::number))
            && !(one.min(two)..=one.max(two)).contains(&first)
        {
            let what = format!("{first} is not from {one} to {two}");
            return Err(self.mistake(start.expr.place, what, "start it within its bounds"));
        }
        // `24 from 0 to start / 2` is meant to be whole, and so is asked which way it rounds.
        let is_measure = |it: &Typed| it.holds == Type::Measure;
        let has_fraction = |it: &Typed| is_measure(it) && it.expr.parts.len() < 2;
        if !is_measure(&start)
            && let Some(end) =
                [&one, &two].into_iter().find(|it| is_measure(it) && !has_fraction(it))
        {
            return Err(self.unrounded(end.expr.place, "a bound"));
        }
        let holds = Type::number(![&start, &one, &two].into_iter().any(is_measure));
        Ok(Formed {
            holds,
            start: Some(start.expr),
            bounds: Bounds::Between([one.expr, two.expr].into()),
        })
    }

    /// Gives a column bounds, and says how deep their formulas go.
    pub(super) fn bound_column(&mut self, id: FieldId, ends: &[Formula; 2]) -> Checked<usize> {
        let is_whole = self.program[id].holds == Type::Whole;
        let [one, two] = ends.each_ref().map(|end| {
            let end = if is_whole { self.whole(end, "a bound")? } else { self.number(end)?.expr };
            self.without_dice(&end).map(|()| end)
        });
        let ends = [one?, two?];
        let depth = ends[0].depth.max(ends[1].depth);
        self.program[id].bounds = Bounds::Between(ends.into());
        Ok(depth)
    }

    fn per_row(&mut self, start: &Name, chart: &Name, place: Place) -> Checked<Formed> {
        let chart = self.chart_of_rows(chart)?;
        let (holds, rows, bounds) = if ["number", "measure"].contains(&&*start.key)
            && self.program[chart].columns.named(&start.key).is_none()
        {
            let rows = (0..self.program[chart].rows.len()).map(|_| Number::ZERO.into());
            (Type::number(start.key == "number"), rows.collect(), Bounds::NotNegative)
        } else {
            let column = self.column_called(chart, start)?;
            let cells = self.column(chart, column);
            if cells.reading == Reading::Words || cells.has_dice {
                let what = format!("the column {} is not all numbers", self.written(start.place));
                return Err(self.mistake(start.place, what, "name one that is, or write `number`"));
            }
            let rows = self.program[chart].column(column).map(|it| cell_value(it, cells.reading));
            let bounds = if cells.has_negatives { Bounds::Open } else { Bounds::NotNegative };
            (cells.holds.or(&Type::Whole), rows.collect::<Value>(), bounds)
        };
        let holds = Type::PerRow(chart, holds.into());
        Ok(Formed { holds, start: Some(Expr::constant(rows, place)), bounds })
    }

    /// A field's first value, and its bounds.
    pub(super) fn field_form(&mut self, field: &Field) -> Checked<(Typed, Bounds)> {
        let Formed { holds, start, bounds } = self.form(field)?;
        let nothing = match holds {
            Type::Several(kind) => {
                let way_out = format!("write `list of {}`", self.program[kind].name);
                return Err(self.mistake(field.place, "only an input can be `several`", way_out));
            }
            Type::Throw(..) => {
                let way_out = "keep how many show each face, in a `number per` field";
                return Err(self.mistake(field.place, "a field cannot hold dice", way_out));
            }
            _ if field.takes_those_out => {
                let way_out = "leave that out, and read it with `all of`";
                return Err(self.mistake(field.place, "`even if out` is for an input", way_out));
            }
            Type::Thing(_) | Type::Word(_) => Value::None,
            _ => Number::ZERO.into(),
        };
        let expr = start.unwrap_or_else(|| Expr::constant(nothing, field.place));
        Ok((Typed { expr, holds }, bounds))
    }
}

/// The word after `list of`, which may be a kind's name; and whether `, mutual` follows.
pub(super) fn listed_kind(words: &[Word]) -> Option<(&Word, bool)> {
    match words {
        [only] => Some((only, false)),
        [kind, last] if last.key() == "mutual" => Some((kind, true)),
        _ => None,
    }
}
