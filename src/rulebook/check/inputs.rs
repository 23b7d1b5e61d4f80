//! A rule's inputs, and the steps that give them their defaults.

use super::forms::Formed;
use super::scope::Local;
use super::{Checked, Checker};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Bounds, Expr, Input, Modifiers, Number, Op};
use crate::rulebook::program::{Piece, Slot, Type};
use crate::rulebook::read::Content;
use crate::rulebook::syntax::{Field, Form, Formula, Name, Node};

impl Checker<'_> {
    /// Checks an input, and adds the steps that give it its default.
    pub(super) fn input(&mut self, field: &Field, earlier: &[Input]) -> Input {
        let (name, place) = (field.name.key.clone(), field.place);
        let slot = earlier.len();
        self.scope.label = name.as_str().into();
        let modifiers = match &field.form {
            Form::Modifiers { chart, after } => {
                Some(self.modifiers(chart, after.as_ref(), earlier))
            }
            _ => None,
        };
        let (formed, modifiers) = match modifiers {
            Some(Ok((modifiers, holds))) => {
                let start = Some(Expr::constant(modifiers.multiply, place));
                (Ok(Formed { holds, start, bounds: Bounds::Open }), Some(modifiers))
            }
            Some(Err(noted)) => (Err(noted), None),
            None if matches!(field.form, Form::List(_)) => {
                let way_out = "write `any of CHART` for modifiers, or a flag for each word";
                (Err(self.mistake(place, "only a field can be a list", way_out)), None)
            }
            None => (self.form(field), None),
        };
        let Formed { holds, start, bounds } =
            formed.unwrap_or(Formed { holds: Type::Unknown, start: None, bounds: Bounds::Open });
        let is_needed =
            start.is_none() && holds != Type::Unknown && !matches!(field.form, Form::PartOf { .. });
        let constant = start.as_ref().and_then(Expr::as_constant).cloned();
        let is_selection = matches!(field.form, Form::Some(_));
        if let Some(value) = start {
            let allowed = is_selection.then(|| value.clone());
            self.default_step(slot, value, place);
            allowed.into_iter().for_each(|allowed| self.keep_among(slot, allowed, &holds, place));
        }
        if matches!(bounds, Bounds::Between(_)) {
            self.scope.add(Action::Bound(slot, bounds), place);
        }
        let whole = match (&field.form, &holds) {
            (Form::PartOf { whole, .. }, Type::Thing(kind)) => {
                self.keep_to_its_whole((slot, *kind), whole, earlier).ok()
            }
            (Form::Some(things), _) => first_name_in(things).and_then(|name| {
                earlier
                    .iter()
                    .position(|it| it.name == name.key && matches!(it.holds, Type::Thing(_)))
            }),
            _ => None,
        };
        self.begin_with(slot, &holds, field);
        let is_row = matches!(field.form, Form::Row(_));
        let unit = if let Form::Measure(unit) = field.form { unit } else { None };
        let input = Input {
            name,
            holds,
            is_needed,
            start: constant,
            modifiers,
            is_selection,
            whole,
            takes_those_out: field.takes_those_out,
            is_row,
            unit,
        };
        if input.is_text() && input.is_needed && earlier.iter().any(Input::is_text) {
            let way_out = "a text runs to the end of the line that is typed, so keep just one";
            self.mistake(place, "this rule has a text already", way_out);
        }
        input
    }

    /// Refuses things that are named for an input, but are not among those that it may have.
    fn keep_among(&mut self, slot: Slot, allowed: Expr, holds: &Type, place: Place) {
        let formula = |op, parts: Vec<Expr>| Expr::new(op, parts, place);
        let words = format!(" is not among {}", self.written(allowed.place));
        let is_allowed =
            formula(Op::In { ignores_values: false }, vec![formula(Op::Item(0), vec![]), allowed]);
        let given = formula(Op::Slot(slot), vec![]);
        let strangers = formula(Op::Where, vec![given, formula(Op::Not, vec![is_allowed])]);
        let skip =
            self.scope.add(Action::Unless(formula(Op::Length, vec![strangers.clone()]), 0), place);
        let first =
            Piece::Value(formula(Op::Nth(0), vec![strangers]), holds.item().unwrap_or(Type::Mixed));
        self.scope.add(Action::Refuse(vec![first, Piece::Words(words)]), place);
        self.scope.land(skip);
    }

    /// Gives an input's name what it holds as the rule begins.
    fn begin_with(&mut self, slot: Slot, holds: &Type, field: &Field) {
        let place = field.place;
        match (holds, field.takes_those_out) {
            (Type::Several(kind), true) => {
                self.scope.path.set(slot, Type::List(Type::Thing(*kind).into()))
            }
            (Type::Throw(..), false) => {
                let throw = Expr::new(Op::Unpacked, [Expr::new(Op::Slot(slot), [], place)], place);
                self.scope
                    .add(Action::Keep { slot, throw, counts: Vec::new(), aims: Vec::new() }, place);
                self.scope.path.put(
                    slot,
                    Some(Local { holds: holds.clone(), is_sure: true, throws: vec![place] }),
                );
            }
            (Type::Thing(_) | Type::Unknown, true) | (_, false) => {
                self.scope.path.set(slot, holds.clone())
            }
            (_, true) => {
                self.mistake(place, "only a thing can be out", "leave out `even if out`");
                self.scope.path.set(slot, holds.clone());
            }
        }
    }

    pub(super) fn default_step(&mut self, slot: Slot, value: Expr, place: Place) {
        let skip =
            self.scope.add(Action::Unless(Expr::new(Op::IsUnset(slot), [], place), 0), place);
        self.scope.add(Action::Set { slot, value, shown: None }, place);
        self.scope.land(skip);
    }

    fn modifiers(
        &mut self,
        name: &Name,
        after: Option<&Name>,
        earlier: &[Input],
    ) -> Checked<(Modifiers, Type)> {
        let chart = self.chart_of_rows(name)?;
        let things = || {
            earlier
                .iter()
                .filter(|it| matches!(it.holds, Type::Thing(_) | Type::Several(_) | Type::Unknown))
        };
        let after = after.map(|after| match things().any(|input| input.name == after.key) {
            true => Ok(earlier.iter().position(|input| input.name == after.key).unwrap_or(0)),
            false => {
                let what = format!("no input above this is a thing called {}", after.key);
                self.unknown(after, what, things().map(|it| &it.name), "leave out `after`");
                Err(super::Noted)
            }
        });
        // Any other columns are remarks.
        let table = &self.program[chart];
        let has_number =
            |column: &usize| table.column(*column).any(|it| it.content.number().is_some());
        let columns: Vec<usize> = (0..table.columns.len()).filter(has_number).collect();
        let [column] = columns[..] else {
            let what =
                format!("{} must have just one column of numbers, to be modifiers", table.title);
            let way_out = "give it a column of names, and one of numbers like +1 or ×2";
            return Err(self.mistake(name.place, what, way_out));
        };
        let multiply = table.column(column).any(|cell| matches!(cell.content, Content::Factor(_)));
        let value = |content: &Content| match *content {
            Content::Factor(number) => Some(number),
            Content::Number(number) if !multiply => Some(number),
            Content::Blank if !multiply => Some(Number::ZERO),
            _ => None,
        };
        let odd = table.column(column).find(|cell| value(&cell.content).is_none());
        if let Some(place) = odd.map(|cell| cell.place) {
            let like = if multiply { "×2" } else { "+1" };
            let way_out = format!("write every one like {like}; others need a chart of their own");
            return Err(self.mistake(place, "this modifier is not like the others", way_out));
        }
        let values: Vec<Number> =
            table.column(column).filter_map(|it| value(&it.content)).collect();
        let holds = Type::number(values.iter().all(|value| value.whole().is_some()));
        Ok((Modifiers { chart, values, multiply, after: after.transpose()? }, holds))
    }
}

/// `firer`, in `firer.weapons where ready`.
fn first_name_in(list: &Formula) -> Option<Name> {
    match &list.node {
        Node::Field(of, _) => of.as_name(),
        Node::Where(parts) | Node::By(parts) => first_name_in(&parts[0]),
        _ => None,
    }
}
