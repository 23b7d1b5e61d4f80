//! What follows a dot: a field, a column, or something that a rule has given.

use super::names::meant;
use super::{Checked, Checker, Noted, Typed};
use crate::rulebook::mistake::{Place, some_of};
use crate::rulebook::program::{Expr, FieldId, KindId, Op, Type, Words, name_of};
use crate::rulebook::syntax::{Formula, Name, Node};

impl Checker<'_> {
    pub(super) fn lacks_its_chart(&self, kind: Option<KindId>) -> bool {
        let types = kind.and_then(|kind| self.program[kind].types);
        types.is_some_and(|(chart, _)| chart.0 >= self.program.page.charts.len())
    }

    /// `OF.NAME`.
    pub(super) fn field_of(&mut self, of: &Formula, name: &Name, place: Place) -> Checked<Typed> {
        if let Node::Function(rule, parts) = &of.node
            && let Some(gives) = self.inline_rule(rule).map(|rule| &self.program[rule].gives)
            && (gives.len() != 1 || gives[0].name == name.key)
        {
            return self.inline_call(rule, parts, Some(name), place);
        }
        if let Some(result) = of.as_name()
            && let Some((_, local)) = self.scope.local(&result.key)
            && local.holds == Type::Result
        {
            let (prefix, part) =
                (format!("{}.", result.key), format!("{}.{}", result.key, name.key));
            if self.scope.local(&part).is_some() {
                return self.local(&part, place);
            }
            let parts = self.scope.slots.iter().filter_map(|slot| slot.strip_prefix(&prefix));
            let parts: Vec<String> = parts.map(String::from).collect();
            let what = format!("that rule does not give {}", name.key);
            return Err(self.unknown(name, what, parts, &format!("add `give {}` to it", name.key)));
        }
        if let Some(cell) = self.column_of_row(of, name, place) {
            return cell;
        }
        let mut of = self.plain(of, None)?;
        if matches!(&of.holds, Type::Word(words) if words.lists_rows_of.is_some()) {
            of = self.as_keywords(of);
        }
        if let Type::PerRow(chart, _) = of.holds {
            return self.weighed_by_rows(chart, of, name, place);
        }
        self.of_one_or_each(of, place, |checker, one| checker.part(one, name, place))
    }

    /// Reads something of a value; or if that is a list, of each item.
    pub(super) fn of_one_or_each(
        &mut self,
        of: Typed,
        place: Place,
        read: impl FnOnce(&mut Self, Typed) -> Checked<Typed>,
    ) -> Checked<Typed> {
        let Some(item) = of.holds.item() else { return read(self, of) };
        let Typed { expr, holds } = read(self, Typed::item(item, of.expr.place))?;
        let each = Expr::new(Op::Map, [of.expr, expr], place);
        match holds.item() {
            None => Ok(Typed { expr: each, holds: Type::List(holds.into()) }),
            Some(Type::Thing(_)) => Ok(Typed::new(Op::Flatten, [each], place, holds)),
            Some(_) => {
                let way_out = "take them in turn, under `each`";
                Err(self.mistake(place, "this would be a list of lists", way_out))
            }
        }
    }

    /// A field of a thing, or a column of a row.
    pub(super) fn part(&mut self, of: Typed, name: &Name, place: Place) -> Checked<Typed> {
        let written = self.written(of.expr.place);
        let kind = match &of.holds {
            Type::Thing(kind) | Type::Card(kind, _) => *kind,
            Type::Word(words) if let Some(chart) = words.rows_of => {
                return self.cell_of_row(chart, of, name, place);
            }
            other => {
                let what =
                    format!("{written} is {}, and has no {}", self.described(other), name.key);
                let way_out = match other {
                    Type::Word(_) => {
                        format!("to read a chart, write CHART[{written}, {}]", name.key)
                    }
                    _ => "only a thing, or a row of a chart, can have a dot after it".into(),
                };
                return Err(self.mistake(name.place, what, way_out));
            }
        };
        match (self.program.field_of(kind, &name.key), name.key.as_str()) {
            (Some(field), _) => self.read_in_play(of.expr, field, place),
            (None, key) if let Some(way) = self.way_to(kind, key) => {
                way.into_iter().try_fold(of, |of, field| {
                    self.of_one_or_each(of, place, |it, one| {
                        it.read_in_play(one.expr, field, place)
                    })
                })
            }
            (None, "out") => Ok(Typed { expr: Expr::constant(false, place), holds: Type::Flag }),
            (None, "name") => {
                Ok(Typed::new(Op::NameOf, [of.expr], place, Type::Word(Words::any())))
            }
            _ if self.lacks_its_chart(Some(kind)) || self.tree.doubtful.contains(&name.key) => {
                Err(Noted)
            }
            (None, key) => {
                let (fields, kind) = (self.part_names(&of.holds), self.described(&of.holds));
                let halves =
                    key.split_once('-').filter(|(left, _)| fields.iter().any(|it| it == left));
                let way_out = match (halves, meant(key, fields.iter().map(|it| &**it))) {
                    _ if let Some(hint) = self.name_for_type(key, &of.holds) => hint,
                    (_, Some(near)) => format!("did you mean {near}?"),
                    (Some((left, right)), _) => {
                        format!("to subtract, put a space on each side: {left} - {right}")
                    }
                    _ if fields.is_empty() => {
                        format!("give it one under `extend {written}`: `{key}: 0`")
                    }
                    _ => format!(
                        "it has {}; add `{key}: 0` to its kind for another",
                        some_of(&fields, "and")
                    ),
                };
                Err(self.mistake(name.place, format!("{kind} has no {key}"), way_out))
            }
        }
    }

    /// The way out, if `type` has been written for a field that goes by another name.
    pub(super) fn name_for_type(&self, written: &str, of: &Type) -> Option<String> {
        let (&Type::Thing(kind), "type") = (of, written) else { return None };
        let (_, types) = self.program[kind].types.filter(|_| !self.lacks_its_chart(Some(kind)))?;
        Some(format!("its chart's first column calls that {}", self.program[types].name))
    }

    pub(super) fn part_names(&self, holds: &Type) -> Vec<String> {
        match holds {
            Type::Thing(kind) => {
                let names =
                    self.program[*kind].fields.iter().map(|&it| self.program[it].name.clone());
                names.filter(|name| name != super::WAS_OUT).collect()
            }
            Type::Word(words) if let Some(chart) = words.rows_of => {
                self.program[chart].columns.words().map(|word| name_of(word.text())).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn read_field(&mut self, of: Expr, field: FieldId, place: Place) -> Checked<Typed> {
        let depth = self.finished(field, place)?;
        let mut typed =
            Typed::new(Op::Field(field), [of], place, self.program[field].holds.clone());
        typed.expr.depth = typed.expr.depth.max(depth + 2);
        typed.expr.throws |= self.program[field].throws();
        Ok(typed)
    }
}
