//! Kinds and their fields.

use super::scope::Scope;
use super::{Checked, Checker, Noted, Typed, all};
use crate::rulebook::limits;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Bounds, ChartId, Expr, Field, FieldId, Kind, KindId, Op};
use crate::rulebook::program::{Origin, Reading, Relation, Type, Word, Words, name_of};
use crate::rulebook::syntax::{self, Form, Formula, Name};

/// The fields of a kind that is not a book's, by its name.
pub type Lender<'a> = &'a dyn Fn(&str) -> Option<Vec<Borrowed>>;

/// The field of such a kind that says whether its own rules have put it out. No formula can name it.
pub const WAS_OUT: &str = "";

pub struct Borrowed {
    pub name: String,
    pub holds: Holds,
    pub can_be_set: bool,
    /// Its own set works it out from other fields.
    pub is_derived: bool,
    pub may_be_negative: bool,
}

pub enum Holds {
    Whole,
    Measure,
    Flag,
    Choice(Vec<String>),
    /// Any words, a date or a name.
    Text,
    /// A thing of that kind.
    Link(String),
}

/// Fields are checked as they are first needed, since they may be written in any order.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    Waiting(&'a syntax::Field),
    Begun,
    /// With how deep its formulas go.
    Done(usize),
}

impl<'a> Checker<'a> {
    pub(super) fn declare_kinds(&mut self) {
        let tree = self.tree;
        for name in ["side", "game"] {
            self.program.kinds.push(Kind { name: name.into(), ..Kind::default() });
        }
        let is_new = |kind: &&syntax::Kind| {
            !kind.is_extension && !["side", "game"].contains(&&*kind.name.key)
        };
        self.named_once("kind", tree.kinds.iter().filter(is_new).map(|kind| &kind.name));
        for syntax::Kind { name, .. } in tree.kinds.iter().filter(is_new) {
            self.add_kind(&name.key, true, name.place);
        }
        for kind in &tree.kinds {
            let Ok(id) = self.kind(&kind.name) else { continue };
            if let Some(chart) = &kind.chart {
                self.types(id, chart);
            }
        }
        self.declare_parts();
        self.declare_places();
        for kind in &tree.kinds {
            let Some(id) = self.kind_called(&kind.name.key) else { continue };
            for field in &kind.fields {
                if self.listed_by(id, &field.name.key).is_some() || self.widens_a_column(id, field)
                {
                    continue;
                }
                if let Some(column) = self.column_bounded_by(id, field) {
                    self.progress[column.0] = Progress::Waiting(field);
                    continue;
                }
                let origin = Origin::Borrowed { can_be_set: true, is_derived: false };
                let added =
                    self.add_field(id, &field.name.key, field.name.place, Type::Unknown, origin);
                if let Ok(added) = added {
                    self.progress[added.0] = Progress::Waiting(field);
                }
            }
        }
        // Where the book has a use for one of these names, its rules mean its own.
        for field in (self.lender)("side").unwrap_or_default() {
            if self.program.field_of(KindId::SIDE, &field.name).is_none()
                && tree.rulings.iter().all(|ruling| ruling.name.key != field.name)
            {
                self.borrow(KindId::SIDE, field);
            }
        }
    }

    /// `traits: list of stunned` lets a column list more words than its cells do, and
    /// `chassis: row of Chassis` makes its words the rows of a chart.
    fn widens_a_column(&mut self, kind: KindId, field: &syntax::Field) -> bool {
        let Some(id) = self.program.field_of(kind, &field.name.key) else { return false };
        let Field {
            origin: Origin::Column { reading: Reading::Words, .. },
            holds: Type::Word(cells),
            ..
        } = &self.program[id]
        else {
            return false;
        };
        let cells = cells.clone();
        let words = match &field.form {
            Form::List(more) => {
                let more = self.list_of(more);
                let mut words = cells.and(&more);
                words.lists_rows_of = more.lists_rows_of;
                words
            }
            Form::Row(chart) | Form::RowOrNone(chart) => {
                self.as_rows(&cells, chart, field.name.place).unwrap_or(cells)
            }
            _ => return false,
        };
        self.program[id].holds = Type::Word(words);
        true
    }

    /// `strength: strength from 1 to 8`.
    fn column_bounded_by(&self, kind: KindId, field: &syntax::Field) -> Option<FieldId> {
        let Form::Bounded { start: Some(start), .. } = &field.form else { return None };
        let id = self.program.field_of(kind, &start.as_name()?.key)?;
        let Field { name, holds, origin, .. } = &self.program[id];
        let is_a_column = holds.is_number() && matches!(origin, Origin::Column { .. });
        (is_a_column && *name == field.name.key).then_some(id)
    }

    fn as_rows(&mut self, cells: &Words, name: &Name, column: Place) -> Checked<Words> {
        let chart = self.chart_of_rows(name)?;
        let rows = self.rows_of(chart);
        if let Some(stranger) = cells.iter().find(|cell| !cell.is_none() && !rows.can_be(cell)) {
            let what = format!(
                "that column has {stranger}, which is no row of {}",
                self.written(name.place)
            );
            return Err(self.mistake(column, what, self.choices(stranger, &rows)));
        }
        let mut words = rows.and(cells);
        words.rows_of = Some(chart);
        Ok(words)
    }

    fn add_kind(&mut self, name: &str, is_own: bool, place: Place) -> KindId {
        let id = KindId(self.program.kinds.len());
        self.program.kinds.push(Kind { name: name.into(), is_own, ..Kind::default() });
        let origin = Origin::Borrowed { can_be_set: true, is_derived: false };
        let _ = self.add_field(id, "side", place, Type::Thing(KindId::SIDE), origin);
        id
    }

    pub(super) fn add_field(
        &mut self,
        kind: KindId,
        name: &str,
        place: Place,
        holds: Type,
        origin: Origin,
    ) -> Checked<FieldId> {
        let of = self.program[kind].name.clone();
        if self.program[kind].fields.len() >= limits::NAMES {
            let way_out = format!("a kind may have {}", limits::NAMES);
            return Err(self.mistake(place, format!("{of} has too many fields"), way_out));
        }
        self.spend(place, limits::NAMES)?;
        if let Some(earlier) = self.program.field_of(kind, name) {
            let way_out = match self.program[earlier].origin {
                _ if name == "side" => {
                    "every thing has one, for whose it is: take this out, or rename it"
                }
                Origin::Borrowed { .. } if self.program[kind].march.is_some() => {
                    "a thing that marches has one from the map: take this out, or rename it"
                }
                Origin::Whole => "a part has one, for what it is a part of: take this out",
                _ if name == "count" && self.program[kind].part.is_some() => {
                    "a part has one, for how many it stands for: take this out, or rename it"
                }
                Origin::Column { .. } if self.program[earlier].holds.is_number() => {
                    "its chart has that column: take one out, or rename it; or to give it bounds, \
                     write `NAME: NAME from 1 to 8`"
                }
                Origin::Column { .. } => "its chart has that column: take one out, or rename it",
                _ => "take one out, or give it another name",
            };
            return Err(self.mistake(place, format!("{of} has a field {name} already"), way_out));
        }
        let id = FieldId(self.program.fields.len());
        let (name, bounds) = (name.to_owned(), Bounds::Open);
        if name == "out" {
            self.program[kind].out = Some(id);
        }
        let (secrecy, hidden_while, shows_through, is_mutual, is_internal) = Default::default();
        let field = Field {
            name,
            kind,
            holds,
            origin,
            bounds,
            secrecy,
            hidden_while,
            shows_through,
            is_mutual,
            is_internal,
            place,
        };
        self.program.fields.push(field);
        self.progress.push(Progress::Done(0));
        self.program[kind].fields.push(id);
        Ok(id)
    }

    pub(super) fn kind_called(&mut self, name: &str) -> Option<KindId> {
        if let Some(at) = self.program.kinds.iter().position(|kind| kind.name == name) {
            return Some(KindId(at));
        }
        let fields = (self.lender)(name)?;
        let id = self.add_kind(name, false, Place::default());
        // Where the book has a field of the same name, its rules mean its own.
        let written = self.tree.kinds.iter().filter(|kind| kind.name.key == name);
        let own: Vec<&str> = written.flat_map(|it| &it.fields).map(|it| &*it.name.key).collect();
        let is_free = |it: &Borrowed| it.name != "side" && !own.contains(&&*it.name);
        fields.into_iter().filter(is_free).for_each(|field| self.borrow(id, field));
        if !own.contains(&"out") {
            self.borrowed_out(id);
        }
        Some(id)
    }

    fn borrow(&mut self, kind: KindId, field: Borrowed) {
        let Borrowed { name, holds, mut can_be_set, is_derived, may_be_negative } = field;
        let holds = match holds {
            Holds::Whole => Type::Whole,
            Holds::Measure => Type::Measure,
            Holds::Flag => Type::Flag,
            Holds::Choice(words) => Type::Word(words.iter().map(|word| Word::new(word)).collect()),
            Holds::Text => Type::Word(Words::any()),
            Holds::Link(linked) => match self.kind_called(&linked) {
                Some(linked) if !self.program[linked].is_own => Type::Thing(linked),
                // The book has taken that kind's name for one of its own.
                _ => {
                    can_be_set = false;
                    Type::Word(Words::any())
                }
            },
        };
        let origin = Origin::Borrowed { can_be_set, is_derived };
        if let Ok(field) = self.add_field(kind, &name, Place::default(), holds, origin)
            && !may_be_negative
        {
            self.program[field].bounds = Bounds::NotNegative;
        }
    }

    /// It is out if its own rules said so when the command began, or if it has since lost every man.
    fn borrowed_out(&mut self, kind: KindId) {
        let place = Place::default();
        let read = |field| Expr::new(Op::Field(field), [Expr::new(Op::This, [], place)], place);
        let origin = Origin::Borrowed { can_be_set: false, is_derived: false };
        let Ok(was_out) = self.add_field(kind, WAS_OUT, place, Type::Flag, origin) else { return };
        let mut out = read(was_out);
        // An army that has no brigades yet has lost nothing.
        let is_counted = |men: &FieldId| {
            let Field { holds, origin, .. } = &self.program[*men];
            *holds == Type::Whole && !matches!(origin, Origin::Borrowed { is_derived: true, .. })
        };
        if let Some(men) = self.program.field_of(kind, "men").filter(is_counted) {
            let parts = [read(men), Expr::constant(0i64, place)];
            out = Expr::new(
                Op::Or,
                [out, Expr::new(Op::Compare(Relation::Equal), parts, place)],
                place,
            );
        }
        let _ = self.add_field(kind, "out", place, Type::Flag, Origin::Worked(out));
    }

    pub(super) fn kind(&mut self, name: &Name) -> Checked<KindId> {
        self.kind_called(&name.key).ok_or_else(|| {
            let what = format!("there is no kind called {}", self.written(name.place));
            self.unknown(name, what, self.kind_names(), "")
        })
    }

    pub(super) fn kind_names(&self) -> Vec<String> {
        self.program.kinds.iter().rev().map(|kind| kind.name.clone()).collect()
    }

    /// `kind unit from Troops`.
    fn types(&mut self, kind: KindId, name: &Name) {
        let Ok(chart) = self.chart_of_rows(name) else {
            // Its columns are not known, so no field of it can be called unknown.
            self.program[kind].types = Some((ChartId(usize::MAX), FieldId(usize::MAX)));
            return;
        };
        let (corner, rows) = (self.program[chart].corner.clone(), self.rows_of(chart));
        if self.program[chart].rows.are_throws() {
            let what =
                "this chart begins with dice, so every thing has the fields of its first row";
            let way_out = "put the names first and the dice next; CHART[d6] is then a row";
            self.program.warnings.push(Mistake::new(name.place, what, way_out));
        }
        let first = rows.iter().next().cloned().unwrap_or_else(Word::none);
        let called = Some(name_of(corner.word.text())).filter(|name| !name.is_empty());
        let origin = Origin::Start(Expr::constant(first, corner.place));
        let called = called.unwrap_or("type".into());
        let Ok(field) = self.add_field(kind, &called, corner.place, Type::Word(rows), origin)
        else {
            return;
        };
        self.program[kind].types = Some((chart, field));
        for column in 0..self.program[chart].columns.len() {
            let heading = self.program[chart].columns.cells[column].clone();
            let (called, cells) = (name_of(heading.word.text()), self.column(chart, column));
            let origin =
                Origin::Column { column, reading: cells.reading, has_dice: cells.has_dice };
            if !called.is_empty()
                && self.listed_by(kind, &called).is_none()
                && let Ok(field) = self.add_field(kind, &called, heading.place, cells.holds, origin)
                && !cells.has_negatives
            {
                self.program[field].bounds = Bounds::NotNegative;
            }
        }
    }

    pub(super) fn fields(&mut self) {
        for field in (0..self.program.fields.len()).map(FieldId) {
            let _ = self.finished(field, self.program[field].place);
        }
    }

    /// Checks a field if that is still to do, and says how deep its formulas go.
    pub(super) fn finished(&mut self, id: FieldId, read_at: Place) -> Checked<usize> {
        let Field { kind, name, .. } = &self.program[id];
        let (scope, name) = (Scope::of_kind(*kind, name), name.clone());
        let written = match self.progress[id.0] {
            Progress::Done(_) if self.program[id].holds == Type::Unknown => return Err(Noted),
            Progress::Done(depth) => return Ok(depth),
            Progress::Waiting(written) => written,
            Progress::Begun => {
                let what = format!("{name} cannot be worked out, because it needs itself");
                return Err(self.mistake(read_at, what, "work it out from other fields only"));
            }
        };
        self.progress[id.0] = Progress::Begun;
        let depth = self.within(scope, |checker| checker.field(id, written));
        self.progress[id.0] = Progress::Done(*depth.as_ref().unwrap_or(&0));
        depth
    }

    fn field(&mut self, id: FieldId, written: &syntax::Field) -> Checked<usize> {
        if let Origin::Parts { kind, .. } = self.program[id].origin {
            let brings = self.brings(kind, written)?;
            let depth = brings.depth;
            self.program[id].origin = Origin::Parts { kind, brings: Some(brings) };
            return Ok(depth);
        }
        if let (Origin::Column { .. }, Form::Bounded { ends, .. }) =
            (&self.program[id].origin, &written.form)
        {
            return self.bound_column(id, ends);
        }
        let (typed, bounds, is_worked) = match &written.form {
            Form::Out(tests) => (self.any_of(tests, written.place)?, Bounds::Open, true),
            Form::Worked(formula) if written.name.key == "out" => {
                (self.any_of(std::slice::from_ref(formula), written.place)?, Bounds::Open, true)
            }
            Form::Worked(formula) => (self.plain(formula, None)?, Bounds::Open, true),
            Form::Snapshot { field, phase } => {
                (self.snapshot(id, field, phase.as_ref())?, Bounds::Open, false)
            }
            _ => self.field_form(written).map(|(start, bounds)| (start, bounds, false))?,
        };
        if is_worked {
            self.without_dice(&typed.expr)?;
        }
        if written.name.key == "out" && typed.holds != Type::Flag {
            let way_out = "write `out when TEST`, or give this another name";
            return Err(self.mistake(written.place, "`out` must be yes or no", way_out));
        }
        let ends = if let Bounds::Between(ends) = &bounds { &ends[..] } else { &[] };
        let depth = ends.iter().fold(typed.expr.depth, |depth, end| depth.max(end.depth));
        if let (Form::List(words), Some(Type::Thing(kind))) = (&written.form, typed.holds.item())
            && let Some((_, true)) = super::forms::listed_kind(words)
        {
            if kind != self.program[id].kind {
                let what = "a list can be mutual only among things of one kind";
                return Err(self.mistake(
                    written.place,
                    what,
                    "work the other's list out with `where`",
                ));
            }
            self.program[id].is_mutual = true;
        }
        let field = &mut self.program[id];
        field.origin =
            if is_worked { Origin::Worked(typed.expr) } else { Origin::Start(typed.expr) };
        (field.holds, field.bounds, field.place) = (typed.holds, bounds, written.place);
        Ok(depth)
    }

    fn any_of(&mut self, tests: &[Formula], place: Place) -> Checked<Typed> {
        if tests.len() > limits::NESTING {
            return Err(self.mistake(
                place,
                "there are too many `out when`",
                "join some with `or`",
            ));
        }
        let tests = all(tests.iter().map(|test| self.test(test)))?.into_iter();
        let any = |rest, test| Expr::new(Op::Or, [test, rest], place);
        let part = self.scope.this.and_then(|kind| self.program[kind].part);
        let last = part
            .map_or(Expr::constant(false, place), |it| super::parts::none_left(it.count, place));
        Ok(Typed { expr: tests.rfold(last, any), holds: Type::Flag })
    }

    pub(super) fn without_dice(&mut self, formula: &Expr) -> Checked<()> {
        let mut thrower = formula;
        while let Some(part) = thrower.parts.iter().find(|part| part.throws) {
            thrower = part;
        }
        if !formula.throws {
            return Ok(());
        }
        let what = "this is worked out whenever it is read, so it cannot throw dice";
        let way_out = "throw in a rule; or write `NAME: 2d6`, which is thrown once, on `add`";
        Err(self.mistake(thrower.place, what, way_out))
    }
}
