//! What is told of a thing: `show` and `internal`.

use super::scope::Scope;
use super::{Checked, Checker, Typed};
use crate::rulebook::program::{Expr, FieldId, KindId, Type};
use crate::rulebook::syntax::{Formula, Name};

impl Checker<'_> {
    pub(super) fn record_sheets(&mut self) {
        for kind in &self.tree.kinds {
            let Some(id) = self.kind_called(&kind.name.key) else { continue };
            for (name, whole) in &kind.shown {
                let shown =
                    self.within(Scope::of_kind(id, ""), |it| it.shown(id, name, whole.as_ref()));
                self.program[id].shown.extend(shown);
            }
            self.program[id].is_internal |= kind.is_internal;
            for name in &kind.internal {
                if let Ok(field) = self.own_field(id, name) {
                    self.program[field].is_internal = true;
                }
            }
        }
    }

    fn shown(
        &mut self,
        kind: KindId,
        name: &Name,
        whole: Option<&Formula>,
    ) -> Checked<(FieldId, Option<Expr>)> {
        let field = self.own_field(kind, name)?;
        let Some(whole) = whole else { return Ok((field, None)) };
        if self.program[field].holds != Type::Whole {
            let what = format!("{} is not a whole number, and so has no bar", name.key);
            return Err(self.mistake(name.place, what, "leave out `of`"));
        }
        let whole = self.whole(whole, "the length of a bar")?;
        self.without_dice(&whole).map(|()| (field, Some(whole)))
    }

    /// One of a kind's fields, which a line names outright.
    pub(super) fn own_field(&mut self, kind: KindId, name: &Name) -> Checked<FieldId> {
        if let Some(field) = self.program.field_of(kind, &name.key) {
            return self.finished(field, name.place).map(|_| field);
        }
        self.part(Typed::item(Type::Thing(kind), name.place), name, name.place)?;
        let what =
            format!("{} is not one of the {}'s own fields", name.key, self.program[kind].name);
        Err(self.mistake(
            name.place,
            what,
            "name a column of its chart, or a field declared under it",
        ))
    }
}
