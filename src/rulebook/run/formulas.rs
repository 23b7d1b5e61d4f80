//! Working out a formula.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Event, Host, Machine, Spot};
use crate::base::error::{Error, Result};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Arithmetic, Expr, Number, Op, Relation, Rounding, RulingId};
use crate::rulebook::program::{Value, Word, keywords};

/// Bringing a fraction to its lowest terms is the work of so many parts of a formula.
const REDUCING: usize = 10;

impl<H: Host> Machine<'_, H> {
    pub fn value(&mut self, formula: &Expr) -> Result<Value> {
        self.spend(1)?;
        let parts = &formula.parts[..];
        Ok(match &formula.op {
            Op::Constant(value) => value.clone(),
            Op::Slot(slot) | Op::Faces(slot) => {
                match self.note_read(*slot).map(|()| self.slot(*slot))? {
                    Value::Uncounted(count) => {
                        let count = count.clone();
                        self.count_at_last(*slot, &count)?
                    }
                    Value::Faces(_) => {
                        self.total_of_faces(&Expr::new(Op::Faces(*slot), [], formula.place))?
                    }
                    value => value.clone(),
                }
            }
            Op::IsUnset(slot) => matches!(self.slot(*slot), Value::Unset).into(),
            Op::This => self.this.map_or(Value::None, Value::Thing),
            Op::Item(out) => self.items[self.items.len() - 1 - out].clone(),
            Op::Face => self.face.clone(),
            Op::Held(at) => self.held[*at].clone(),
            Op::Field(field) => {
                let thing = self.thing(&parts[0])?;
                self.thrown_field(thing, *field)?
            }
            Op::Arithmetic(_) | Op::Compare(_)
                if formula.throws
                    && self.host.listens()
                    && let Some(value) = self.aimed_value(formula)? =>
            {
                value
            }
            Op::Arithmetic(Arithmetic::Multiply)
                if self.has_put_off_a_count
                    && let Some(value) = self.product_unread(formula)? =>
            {
                value
            }
            Op::Arithmetic(sign) => {
                let (left, right) = (self.number(&parts[0])?, self.number(&parts[1])?);
                let result = self.arithmetic(*sign, left, right, formula.place)?;
                self.spend(if result.whole().is_some() { 0 } else { REDUCING })?;
                result.into()
            }
            Op::Compare(relation) => {
                let (left, right) = (self.value(&parts[0])?, self.value(&parts[1])?);
                self.compare(*relation, &left, &right, formula.place).into()
            }
            Op::Not => (!self.test(&parts[0])?).into(),
            Op::And => (self.test(&parts[0])? && self.test(&parts[1])?).into(),
            Op::Or => (self.test(&parts[0])? || self.test(&parts[1])?).into(),
            Op::If => {
                let branch = if self.test(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])?
            }
            _ => self.rarer_value(formula)?,
        })
    }

    pub(super) fn compare(
        &self,
        relation: Relation,
        left: &Value,
        right: &Value,
        test: Place,
    ) -> bool {
        let has_none = matches!(left, Value::None) || matches!(right, Value::None);
        relation.holds(left, right) && !(has_none && self.program.tests_under.contains(&test))
    }

    /// Kept apart so that the commonest formulas need little stack.
    #[inline(never)]
    fn rarer_value(&mut self, formula: &Expr) -> Result<Value> {
        let (parts, place) = (&formula.parts[..], formula.place);
        match &formula.op {
            Op::Ruling(ruling) => self.ruling(*ruling),
            Op::Clock(hand) => self.clock(*hand),
            Op::NameOf => Ok(self
                .value(&parts[0])?
                .thing()
                .map_or(Value::None, |thing| Word::new(&self.host.campaign().name(thing)).into())),
            Op::IsSpared => {
                let thing = self.thing(&parts[0])?;
                self.is_spared(thing).map(Value::from)
            }
            Op::Row(chart) => {
                let rows = self.value(&parts[0])?;
                Ok(rows.items()[self.row(*chart, &parts[1])?].clone())
            }
            Op::LookUp { chart, reading, .. } => self.look_up(*chart, *reading, parts),
            Op::RowThrown(chart) => self.row_thrown(*chart, &parts[0]),
            Op::Text(pieces) => Ok(Word::new(&self.text(pieces)?).into()),
            Op::AsNumber => {
                Ok(Number::read(self.value(&parts[0])?.word().text())
                    .map_or(Value::None, Value::from))
            }
            Op::Rung(words) => {
                let word = self.value(&parts[0])?.word();
                Ok(words.iter().position(|it| *it == word).map_or(Value::None, Value::from))
            }
            Op::AtRung(words) => {
                let rung = self.whole(&parts[0])?.clamp(0, words.len() as i64 - 1);
                Ok(words[rung as usize].clone().into())
            }
            Op::AsWord => Ok(Word::of_flag(self.test(&parts[0])?).into()),
            Op::Round(way) => self.round(*way, parts, place),
            Op::Abs => {
                let number = self.number(&parts[0])?;
                Ok(number.max(number.negated().ok_or_else(|| self.too_large(place))?).into())
            }
            Op::In { ignores_values } => self.is_among(parts, *ignores_values).map(Value::from),
            Op::KeywordValue { is_score, .. } => self.keyword_value(formula, *is_score),
            Op::Keywords => self.keywords(&parts[0]),
            Op::With | Op::Without => self.changed_keywords(formula),
            // In a field, it is public all the time, and not only once a step has been taken.
            Op::Reveal if self.this.is_some() => self.openly(|machine| machine.value(&parts[0])),
            Op::Reveal => self.revealed(&parts[0]),
            Op::Flatten | Op::Unique => self.rearranged(formula),
            Op::Nth(at) => {
                Ok(self.value(&parts[0])?.items().get(*at).cloned().unwrap_or(Value::None))
            }
            Op::TheOne => match self.value(&parts[0])?.items() {
                [_, _, ..] => {
                    let what = format!("there is more than one {}", self.written(formula.place));
                    let way_out = "pick among them, as in `first of LIST where TEST`";
                    Err(self.fault(formula.place, what, way_out))
                }
                one => Ok(one.first().cloned().unwrap_or(Value::None)),
            },
            Op::FromEnd => {
                let (list, after) = (self.value(&parts[0])?, self.value(&parts[1])?.index());
                Ok(list.items().iter().nth_back(after).cloned().unwrap_or(Value::None))
            }
            Op::AsThing => Ok(self.value(&parts[0])?.thing().map_or(Value::None, Value::Thing)),
            Op::HandOver { may_stay } => self.hand_over(*may_stay).map(Value::from),
            Op::NextDebt => self.next_debt(),
            Op::Sum | Op::Extreme(_) | Op::Length => {
                self.total_of_list(formula, |machine| machine.fresh_total(formula))
            }
            Op::All(kind) => self.all(*kind),
            Op::Each(kind) if self.is_in_phase => self.all_and_hidden(*kind),
            Op::Each(kind) => self.all(*kind),
            Op::List => parts.iter().map(|part| self.value(part)).collect(),
            Op::Where | Op::By | Op::Map => self.through(formula),
            Op::Best => self.best(parts, place),
            Op::OneOf(label) => self.one_of(label, parts),
            Op::Ask(question) => self.answer(question, parts),
            Op::Range => self.range(parts, place),
            Op::Draw(deck) => self.draw(*deck, place),
            Op::Distance(places) => self.distance(*places, parts),
            Op::CardsLeft(deck) => {
                Ok(i64::from(self.cards_left(*deck)?.iter().map(|(_, left)| left).sum::<u32>())
                    .into())
            }
            Op::Throw(..) => self.total(formula),
            _ if formula.is_throw() => self.total_of_faces(formula),
            Op::Packed => self.packed(&parts[0]),
            Op::EachFace => self.each_face(&parts[0]),
            Op::Pairs => self.pairs(parts),
            Op::PairedFace => Ok(self.paired_face.clone()),
            Op::RankedAmong(end) => self.ranked_among(*end, parts),
            Op::Count(name) => self.count(name, parts),
            Op::Ranked(end) => self.ranked(*end, parts),
            _ => self.value(formula),
        }
    }

    pub(super) fn number(&mut self, formula: &Expr) -> Result<Number> {
        Ok(self.value(formula)?.number())
    }

    pub(super) fn test(&mut self, formula: &Expr) -> Result<bool> {
        Ok(self.value(formula)?.is_yes())
    }

    pub(super) fn whole(&mut self, formula: &Expr) -> Result<i64> {
        self.number(formula)?.whole().ok_or_else(|| {
            let what = format!("{} is none, and a number is needed", self.written(formula.place));
            self.fault(formula.place, what, "test for none first")
        })
    }

    pub(super) fn arithmetic(
        &self,
        sign: Arithmetic,
        left: Number,
        right: Number,
        place: Place,
    ) -> Result<Number> {
        sign.apply(left, right).ok_or_else(|| match sign {
            Arithmetic::Divide | Arithmetic::Modulo if right == Number::ZERO => {
                let what = format!("{} divides by nothing", self.written(place));
                self.fault(place, what, "have the rule test for 0 first")
            }
            _ if left.is_endless() || right.is_endless() => {
                let what = format!("{} cannot be worked out with none", self.written(place));
                self.fault(place, what, "have the rule test for none first")
            }
            _ => self.too_large(place),
        })
    }

    pub(super) fn too_large(&self, place: Place) -> Error {
        let what = format!("{} comes to too long a number", self.written(place));
        self.fault(place, what, "round it sooner: each half of a fraction must fit in 64 bits")
    }

    fn round(&mut self, way: Rounding, parts: &[Expr], place: Place) -> Result<Value> {
        let (number, places) = (self.number(&parts[0])?, self.whole(&parts[1])?);
        number.rounded(way, places).map(Value::from).ok_or_else(|| self.too_large(place))
    }

    fn ruling(&mut self, ruling: RulingId) -> Result<Value> {
        self.host.tell(Event::RestedOn(ruling))?;
        Ok(match self.stored(Spot::Ruling(ruling))? {
            Value::Unset => self.program[ruling].start.clone(),
            value => value,
        })
    }

    fn rearranged(&mut self, formula: &Expr) -> Result<Value> {
        let list = self.value(&formula.parts[0])?;
        let items: Value = match formula.op {
            Op::Flatten => list.items().iter().flat_map(Value::items).cloned().collect(),
            _ => list.items().iter().unique().cloned().collect(),
        };
        self.spend(list.items().len() + items.items().len()).map(|()| items)
    }

    fn is_among(&mut self, parts: &[Expr], ignores_values: bool) -> Result<bool> {
        let value = self.value(&parts[0])?;
        for part in &parts[1..] {
            let part = self.value(part)?;
            self.spend(part.items().len())?;
            let has = |part: &Value| match (part, &value) {
                (Value::Word(words), Value::Word(word)) => {
                    words.lists(word) || ignores_values && keywords::find(words, word).is_some()
                }
                _ => *part == value,
            };
            if has(&part) || part.items().iter().any(has) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fresh_total(&mut self, formula: &Expr) -> Result<Value> {
        let (parts, place) = (&formula.parts[..], formula.place);
        match formula.op {
            Op::Sum => self.fold(parts, place, Number::plus),
            Op::Extreme(Ordering::Less) => self.fold(parts, place, |one, two| Some(one.min(two))),
            Op::Extreme(_) => self.fold(parts, place, |one, two| Some(one.max(two))),
            _ => Ok(self.value(&parts[0])?.items().len().into()),
        }
    }

    /// Of numbers and lists of numbers; 0 if there are none.
    fn fold(
        &mut self,
        parts: &[Expr],
        place: Place,
        both: impl Fn(Number, Number) -> Option<Number>,
    ) -> Result<Value> {
        let mut all = None;
        for part in parts {
            let value = self.value(part)?;
            let items = match &value {
                Value::List(items) => &items[..],
                one => std::slice::from_ref(one),
            };
            self.spend(items.len())?;
            for number in items.iter().map(Value::number) {
                let next = all.map_or(Some(number), |all| both(all, number));
                all = Some(next.ok_or_else(|| self.too_large(place))?);
            }
        }
        Ok(all.unwrap_or(Number::ZERO).into())
    }

    pub(super) fn of_item(&mut self, item: &Value, formula: &Expr) -> Result<Value> {
        self.items.push(item.clone());
        let value = self.value(formula);
        self.items.pop();
        value
    }

    /// Works out a formula for each item of a list.
    fn through(&mut self, formula: &Expr) -> Result<Value> {
        let list = self.value(&formula.parts[0])?;
        let mut pairs = Vec::with_capacity(list.items().len());
        for item in list.items() {
            pairs.push((item.clone(), self.of_item(item, &formula.parts[1])?));
        }
        match formula.op {
            Op::Where => pairs.retain(|(_, value)| value.is_yes()),
            Op::By => pairs.sort_by_key(|(_, value)| value.number()),
            _ => return Ok(pairs.into_iter().map(|(_, value)| value).collect()),
        }
        Ok(pairs.into_iter().map(|(item, _)| item).collect())
    }
}
