//! The values that a referee can change in play.

use super::forms::Formed;
use super::scope::Scope;
use super::{Checked, Checker};
use crate::rulebook::program::{Bounds, Number, Ruling, Type, Value};
use crate::rulebook::syntax::Field;

impl Checker<'_> {
    pub(super) fn rulings(&mut self) {
        for field in &self.tree.rulings {
            let (name, place) = (field.name.key.clone(), field.place);
            let checked = self.within(Scope::default(), |checker| checker.ruling(field));
            let (holds, start, bounds) = checked.unwrap_or((Type::Unknown, Value::None, None));
            self.program.rulings.push(Ruling { name, holds, start, bounds, place });
        }
    }

    fn ruling(&mut self, field: &Field) -> Checked<(Type, Value, Option<[Number; 2]>)> {
        let Formed { holds, start, bounds } = self.form(field)?;
        let start = start.map_or(Some(Number::ZERO.into()), |start| start.as_constant().cloned());
        let ends = match bounds {
            Bounds::Between(ends) => (ends[0].as_constant().zip(ends[1].as_constant()))
                .map(|(one, two)| (one.number(), two.number()))
                .map(|(one, two)| Some([one.min(two), one.max(two)])),
            _ => Some(None),
        };
        match (start, ends) {
            (Some(start), Some(ends))
                if holds.is_number()
                    || matches!(&holds, Type::Word(it) if !it.is_open && !it.is_list) =>
            {
                Ok((holds, start, ends))
            }
            _ => {
                let way_out = "write a plain number, `yes`, `no`, or words with commas between";
                Err(self.mistake(field.place, "a ruling cannot hold this", way_out))
            }
        }
    }
}
