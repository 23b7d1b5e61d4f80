//! `march 12 miles a day`, `distance(A, B)` and `advance 7 days`.

use super::scope::Scope;
use super::{Checked, Checker, Typed};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{
    Action, Arithmetic, Expr, FieldId, KindId, March, Op, Origin, Type,
};
use crate::rulebook::syntax::{self, Formula};

const TOWN: &str = "town";

impl Checker<'_> {
    /// Gives each kind that marches its `place` and its `bound`, before any formula reads them.
    pub(super) fn declare_places(&mut self) {
        for written in &self.tree.kinds {
            for (march, kind) in
                written.marches.iter().zip(std::iter::repeat(self.kind_called(&written.name.key)))
            {
                let _ = kind.map(|kind| self.declare_place(kind, march.pace.place));
            }
        }
    }

    fn declare_place(&mut self, kind: KindId, at: Place) -> Checked<()> {
        let town = self.kind_called(TOWN).filter(|town| !self.program[*town].is_own);
        let own = &self.program[kind];
        let (what, way_out) = match town {
            _ if own.march.is_some() => ("it has a pace already", "take one `march` out"),
            _ if own.part.is_some() => {
                ("a part goes where its whole goes", "put `march` under the whole")
            }
            _ if !own.is_own => {
                ("only the book's own kinds can be given a pace", "declare it with `kind`")
            }
            None => ("the map has towns of its own", "write `extend town` in place of `kind town`"),
            Some(town) => {
                let mut field = |name, can_be_set| {
                    let origin = Origin::Borrowed { can_be_set, is_derived: false };
                    self.add_field(kind, name, at, Type::Thing(town), origin)
                };
                let (place, bound) = (field("place", true)?, field("bound", false)?);
                self.program[kind].march =
                    Some(March { pace: Expr::constant(0i64, at), place, bound });
                return Ok(());
            }
        };
        Err(self.mistake(at, what, way_out))
    }

    pub(super) fn paces(&mut self) {
        for written in &self.tree.kinds {
            if let Some((march, kind)) =
                written.marches.first().zip(self.kind_called(&written.name.key))
            {
                let _ = self.pace(kind, march);
            }
        }
    }

    fn pace(&mut self, kind: KindId, written: &syntax::March) -> Checked<()> {
        let pace = self.miles(kind, &written.pace)?;
        if let Some(march) = &mut self.program[kind].march {
            march.pace = pace;
        }
        let Some(sighted) = &written.sighted else { return Ok(()) };
        let miles = self.miles(KindId::GAME, sighted)?;
        if self.program.sighting.replace(miles).is_some() {
            let what = "everything on the map is sighted at one distance";
            return Err(self.mistake(sighted.place, what, "say it for one kind only"));
        }
        Ok(())
    }

    fn miles(&mut self, kind: KindId, formula: &Formula) -> Checked<Expr> {
        self.within(Scope::of_kind(kind, ""), |checker| {
            let miles = checker.number(formula)?.expr;
            checker.without_dice(&miles).map(|()| miles)
        })
    }

    pub(super) fn distance(&mut self, parts: &[Formula], place: Place) -> Checked<Typed> {
        let (from, to) = (self.on_the_map(&parts[0]), self.on_the_map(&parts[1]));
        let ((from, here), (to, there)) = (from?, to?);
        Ok(Typed::new(Op::Distance([here, there]), [from, to], place, Type::Measure))
    }

    fn on_the_map(&mut self, formula: &Formula) -> Checked<(Expr, Option<FieldId>)> {
        let Typed { expr, holds } = self.plain(formula, None)?;
        if let Type::Thing(kind) = holds {
            let kind = &self.program[kind];
            if kind.march.is_some() || !kind.is_own && [TOWN, "army"].contains(&&*kind.name) {
                return Ok((expr, kind.march.as_ref().map(|march| march.place)));
            }
        }
        let what = format!("{} is not on the map", self.written(formula.place));
        let way_out = "name a town, or a thing whose kind has a line like `march 12 miles a day`";
        Err(self.mistake(formula.place, what, way_out))
    }

    pub(super) fn pass_time(
        &mut self,
        length: &Formula,
        unit: i64,
        is_months: bool,
    ) -> Checked<Action> {
        if self.scope.this.is_some() {
            let way_out = "move the date in a rule or a phase";
            return Err(self.mistake(length.place, "adding a thing takes no time", way_out));
        }
        let parts = [self.whole(length, "a span of time")?, Expr::constant(unit, length.place)];
        let length = Expr::new(Op::Arithmetic(Arithmetic::Multiply), parts, length.place);
        Ok(Action::PassTime { length, is_months })
    }
}
