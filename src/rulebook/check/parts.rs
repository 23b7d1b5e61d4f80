//! `part weapon of unit from Weapons`, and how a unit and its weapons reach each other.

use super::kinds::Progress;
use super::lists::with_those_out;
use super::{Checked, Checker, Typed};
use crate::base::text::{is_noun, join, plural, plurals};
use crate::rulebook::limits;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::Question;
use crate::rulebook::program::{Action, Bounds, ChartId, Expr, FieldId, Input, KindId, Op, Origin};
use crate::rulebook::program::{Part, Piece, Reading, Relation, Slot, Type, Value, Word, name_of};
use crate::rulebook::syntax::{self, Form, Name};

/// The field that says how many a part stands for.
const COUNT: &str = "count";

impl<'a> Checker<'a> {
    /// The declaration of the parts that a column or a field of this name would list.
    pub(super) fn listed_by(&self, whole: KindId, name: &str) -> Option<&'a syntax::Kind> {
        let is_of_it = |of: &Name| of.key == self.program[whole].name;
        let mut parts = self.tree.kinds.iter().filter(|it| it.whole.as_ref().is_some_and(is_of_it));
        parts.find(|part| is_noun(name, &part.name.key))
    }

    /// Gives each part its whole and its count, and each whole a list of its parts.
    pub(super) fn declare_parts(&mut self) {
        for part in &self.tree.kinds {
            if let Some((whole, kind)) = part.whole.as_ref().zip(self.kind_called(&part.name.key)) {
                self.program[kind].part = self.declare_part(kind, part, whole).ok();
            }
        }
    }

    fn declare_part(&mut self, kind: KindId, written: &syntax::Kind, of: &Name) -> Checked<Part> {
        let (whole, place) = (self.kind(of)?, written.name.place);
        self.check_nesting(kind, whole, of)?;
        let link = self.add_field(kind, &of.key, of.place, Type::Thing(whole), Origin::Whole)?;
        let one = Origin::Start(Expr::constant(1i64, place));
        let count = self.add_field(kind, COUNT, place, Type::Whole, one)?;
        self.program[count].bounds = Bounds::NotNegative;
        let declared = self.tree.kinds.iter().filter(|it| it.name.key == written.name.key);
        if declared.flat_map(|it| &it.fields).all(|field| field.name.key != "out") {
            let out = Origin::Worked(none_left(count, place));
            self.add_field(kind, "out", place, Type::Flag, out)?;
        }
        Ok(Part {
            whole,
            link,
            count,
            list: self.list_parts(kind, whole, place)?,
            is_one_by_one: written.is_one_by_one,
            may_be_alone: written.may_be_alone,
        })
    }

    /// `gun: weapon of firer` refuses a part of anything else. Gives the slot of that earlier input.
    pub(super) fn keep_to_its_whole(
        &mut self,
        (slot, kind): (Slot, KindId),
        name: &Name,
        earlier: &[Input],
    ) -> Checked<Slot> {
        let (place, wholes) = (name.place, Vec::from_iter(self.program.wholes_of(kind)));
        let found = earlier.iter().position(|input| input.name == name.key).and_then(|at| {
            Some((at, wholes.iter().position(|part| earlier[at].holds == Type::Thing(part.whole))?))
        });
        let Some((whole, depth)) = found else {
            let what = format!("a {} cannot be a part of {}", self.program[kind].name, name.key);
            return Err(self.mistake(
                place,
                what,
                "name an input above, which can have such parts",
            ));
        };
        let read = |slot| Expr::new(Op::Slot(slot), [], place);
        let own = Typed { expr: read(whole), holds: earlier[whole].holds.clone() };
        let list = Name { key: self.program[wholes[0].list].name.clone(), place };
        let among = self.part(own, &list, place)?.expr;
        self.choose_if_left_out(slot, kind, among, place);
        let link = |of, part: &Part| Ok(self.read_field(of, part.link, place)?.expr);
        let its_own = wholes[..=depth].iter().try_fold(read(slot), link)?;
        let is_another = Expr::new(Op::Compare(Relation::Unequal), [its_own, read(whole)], place);
        let skip = self.scope.add(Action::Unless(is_another, 0), place);
        let [part, whole_named] = [slot, whole].map(|it| Piece::Value(read(it), Type::Mixed));
        let refusal = vec![part, Piece::Words(" is no part of ".into()), whole_named];
        self.scope.add(Action::Refuse(refusal), place);
        self.scope.land(skip);
        Ok(whole)
    }

    fn choose_if_left_out(&mut self, slot: Slot, kind: KindId, among: Expr, place: Place) {
        let text = vec![Piece::Words(format!("Which {}?", self.program[kind].name))];
        let question = Question { text, holds: Type::Thing(kind), is_for_several: false };
        let parts = [among, Expr::constant(Value::None, place)];
        self.default_step(slot, Expr::new(Op::Ask(question.into()), parts, place), place);
    }

    fn check_nesting(&mut self, kind: KindId, whole: KindId, of: &Name) -> Checked<()> {
        let mut above = vec![&self.program[kind].name, &of.key];
        while let Some(next) = self
            .tree
            .kinds
            .iter()
            .find(|it| it.name.key == *above[above.len() - 1] && it.whole.is_some())
            && above.len() <= limits::PARTS_DEEP + 1
        {
            above.extend(next.whole.as_ref().map(|whole| &whole.key));
        }
        let (what, way_out) = if !self.program[whole].is_own || !self.program[kind].is_own {
            ("only the book's own kinds have parts".into(), "name a kind that this book declares")
        } else if above[1..].contains(&above[0]) {
            (format!("{} would be a part of itself", above[0]), "declare one of them with `kind`")
        } else if above.len() > limits::PARTS_DEEP + 1 {
            (
                format!("parts may go only {} deep", limits::PARTS_DEEP),
                "make it a part of something higher",
            )
        } else {
            return Ok(());
        };
        Err(self.mistake(of.place, what, way_out))
    }

    /// The list goes by the name of the column or the field that fills it, if there is one.
    fn list_parts(&mut self, kind: KindId, whole: KindId, place: Place) -> Checked<FieldId> {
        let (noun, of) = (self.program[kind].name.clone(), &self.program[whole].name);
        let declared = self.tree.kinds.iter().filter(|kind| kind.name.key == *of);
        let field = declared.flat_map(|it| &it.fields).find(|it| is_noun(&it.name.key, &noun));
        let column = self.column_of_parts(whole, &noun);
        let (name, brings) = match (field, column) {
            (Some(field), Some(_)) => {
                let what = format!("a column says already which {} it brings", plural(&noun));
                return Err(self.mistake(field.name.place, what, "take out this, or that column"));
            }
            (Some(field), None) => (field.name.key.clone(), None),
            (None, Some((chart, column))) => self.brought_by_column(kind, whole, chart, column),
            (None, None) => {
                // Whichever the book writes, of `heroes` and `heros`.
                let written = plurals(&noun).find(|it| self.text.contains(it.as_str()));
                (written.unwrap_or_else(|| plural(&noun)), None)
            }
        };
        let holds = Type::List(Type::Thing(kind).into());
        let list = self.add_field(whole, &name, place, holds, Origin::Parts { kind, brings })?;
        if let Some(field) = field {
            self.progress[list.0] = Progress::Waiting(field);
        }
        Ok(list)
    }

    fn column_of_parts(&self, whole: KindId, noun: &str) -> Option<(ChartId, usize)> {
        let (chart, _) =
            self.program[whole].types.filter(|_| !self.lacks_its_chart(Some(whole)))?;
        let mut columns = self.program[chart].columns.words();
        Some((chart, columns.position(|word| is_noun(&name_of(word.text()), noun))?))
    }

    /// The column's name, and the formula that reads it.
    fn brought_by_column(
        &mut self,
        kind: KindId,
        whole: KindId,
        chart: ChartId,
        column: usize,
    ) -> (String, Option<Expr>) {
        let cells = self.program[chart].column(column).map(|cell| (cell.as_word(), cell.place));
        for (list, place) in Vec::from_iter(cells) {
            let _ = self.check_brought(kind, &list.into(), place);
        }
        let heading = &self.program[chart].columns.cells[column];
        let (place, reading) = (heading.place, Reading::Words);
        let brings = self.program[whole].types.map(|(_, types)| {
            let row = Expr::new(Op::Field(types), [Expr::new(Op::This, [], place)], place);
            let op = Op::LookUp { chart, reading, has_dice: false, is_percentage: false };
            Expr::new(op, [row, Expr::constant(heading.as_word(), place)], place)
        });
        (name_of(heading.word.text()), brings)
    }

    fn check_brought(&mut self, kind: KindId, list: &Value, place: Place) -> Checked<()> {
        let Some((chart, _)) =
            self.program[kind].types.filter(|_| !self.lacks_its_chart(Some(kind)))
        else {
            return Ok(());
        };
        self.spend(place, list.word().key().len() + self.program[chart].rows.len())?;
        self.note_counts(kind, list);
        let Err(stranger) = self.program.brought(kind, list) else { return Ok(()) };
        let what = format!("{} has no row {stranger}", self.program[chart].title);
        let row = stranger.text().trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ');
        let way_out = self.choices(&Word::new(row), &self.rows_of(chart));
        Err(self.mistake(place, what, way_out))
    }

    /// `locations: Locations`, `weapons: rifle, 2 grenades`, or a formula that gives such a list.
    pub(super) fn brings(&mut self, kind: KindId, field: &syntax::Field) -> Checked<Expr> {
        let place = field.place;
        let chart = self.program[kind].types.filter(|_| !self.lacks_its_chart(Some(kind)));
        let rows = chart.map(|(chart, _)| self.rows_of(chart));
        let typed = match &field.form {
            Form::Choice(entries) => {
                super::formulas::word_at(&Word::new(&join(entries, ", ")), None, place)
            }
            Form::Default(formula) => {
                match formula.as_name().and_then(|it| self.chart_called(&it.key)) {
                    Some(chart) => self.rows(chart, formula.place),
                    None => self.plain(formula, rows.as_ref())?,
                }
            }
            _ => Typed::item(Type::Mixed, place),
        };
        let Type::Word(lists) = typed.holds.item().unwrap_or(typed.holds) else {
            let way_out =
                "name a chart for one of each row, or list some rows: `rifle, 2 grenades`";
            return Err(self.mistake(place, "this does not say which parts it brings", way_out));
        };
        lists.iter().try_for_each(|list| {
            self.check_brought(kind, &list.clone().into(), typed.expr.place)
        })?;
        Ok(typed.expr)
    }

    /// The fields that lead from a kind to the parts of its parts, or to the whole of its whole.
    pub(super) fn way_to(&self, from: KindId, name: &str) -> Option<Vec<FieldId>> {
        let program = &self.program;
        if let Some(at) = program.wholes_of(from).position(|part| program[part.link].name == name) {
            return Some(program.wholes_of(from).take(at + 1).map(|part| part.link).collect());
        }
        program.parts_of(from).find_map(|(list, kind)| match program[list].name == name {
            true => Some(vec![list]),
            false => {
                let below = program.parts_of(kind).next().and_then(|_| self.way_to(kind, name))?;
                let leads_down = matches!(program[below[0]].origin, Origin::Parts { .. });
                leads_down.then(|| [vec![list], below].concat())
            }
        })
    }

    /// A field, less any of its parts that are out.
    pub(super) fn read_in_play(
        &mut self,
        of: Expr,
        field: FieldId,
        place: Place,
    ) -> Checked<Typed> {
        let Typed { expr, holds } = self.read_field(of, field, place)?;
        match (&self.program[field].origin, holds.item()) {
            (Origin::Parts { .. } | Origin::Start(_), Some(Type::Thing(kind))) => {
                Ok(Typed { expr: self.in_play(expr, kind)?, holds })
            }
            _ => Ok(Typed { expr, holds }),
        }
    }

    /// `target.locations[spot]`: the one of that type, out or not.
    pub(super) fn of_type(
        &mut self,
        things: Expr,
        types: FieldId,
        row: Expr,
        place: Place,
    ) -> Checked<Typed> {
        if row.throws || row.any(&mut |op| matches!(op, Op::Item(_))) {
            let way_out = "name the row first, as in `spot = Hits[2d6]`, and write [spot]";
            return Err(self.mistake(
                row.place,
                "this would be worked out again for each part",
                way_out,
            ));
        }
        let its_type = self.read_field(Expr::new(Op::Item(0), [], place), types, place)?.expr;
        let test = Expr::new(Op::Compare(Relation::Equal), [its_type, row], place);
        let those = Expr::new(Op::Where, [with_those_out(things), test], place);
        Ok(Typed::new(Op::TheOne, [those], place, Type::Thing(self.program[types].kind)))
    }
}

/// A part is out when its count is down to nothing.
pub(super) fn none_left(count: FieldId, place: Place) -> Expr {
    let count = Expr::new(Op::Field(count), [Expr::new(Op::This, [], place)], place);
    Expr::new(Op::Compare(Relation::Equal), [count, Expr::constant(0i64, place)], place)
}
