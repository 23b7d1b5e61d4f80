//! Reading and changing the campaign.

use super::{CutShort, Event, Host, Machine, Spot, Touch, cell_value};
use crate::base::error::{Result, error};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{
    Arithmetic, Bounds, Change, Expr, Field, FieldId, KindId, Number, Origin,
};
use crate::rulebook::program::{Target, Thing, Type, Value};

/// Changing a field is the work of so many parts of a formula.
const STORING: usize = 4;

impl<H: Host> Machine<'_, H> {
    /// What is there now, or [`Value::Unset`] if it has never been given a value.
    pub fn stored(&mut self, spot: Spot) -> Result<Value> {
        self.host.touch(Touch::Spot(spot));
        match self.position.changed(spot) {
            Some(value) => Ok(value.clone()),
            None => self.stored_before(spot),
        }
    }

    fn stored_before(&mut self, spot: Spot) -> Result<Value> {
        if let Some(value) = self.before.get(&spot) {
            return Ok(value.clone());
        }
        let value = match (self.host.campaign().read(spot)?, spot) {
            (Some(value), _) => value,
            (None, Spot::Field(thing, field)) if !self.is_new(thing) => {
                self.default(thing, field)?
            }
            (None, _) => Value::Unset,
        };
        self.before.insert(spot, value.clone());
        Ok(value)
    }

    /// It is worked out from the campaign as it was, so that it is the same whenever it is read.
    fn default(&mut self, thing: Thing, id: FieldId) -> Result<Value> {
        let field = &self.program[id];
        let Origin::Start(start) = &field.origin else { return Ok(Value::Unset) };
        if start.throws && !self.host.is_real() {
            let name = self.host.campaign().name(thing);
            return Err(error!("{name} has not yet thrown for its {}", field.name)
                .hint(format!("`add` one, or `set` its {}", field.name)));
        }
        self.defaulted.push(Spot::Field(thing, id));
        self.as_before(|this| this.about(thing, start).and_then(|it| this.bounded(thing, id, it)))
    }

    /// Gives a thing every default that it lacks.
    pub fn fill(&mut self, thing: Thing, kind: KindId) -> Result<()> {
        for &field in &self.program[kind].fields {
            if matches!(self.program[field].origin, Origin::Start(_)) {
                self.stored_before(Spot::Field(thing, field))?;
            }
        }
        Ok(())
    }

    /// The defaults that have been taken, which must be stored if they are to stay as they are.
    pub fn defaults(&self) -> impl Iterator<Item = (Spot, &Value)> {
        self.defaulted.iter().filter_map(|spot| Some((*spot, self.before.get(spot)?)))
    }

    pub fn store(&mut self, spot: Spot, value: Value) -> Result<()> {
        self.spend(STORING)?;
        self.host.touch(Touch::Spot(spot));
        let is_as_before = self.stored_before(spot)? == value;
        self.position.change(spot, (!is_as_before).then_some(value));
        Ok(())
    }

    /// Any dice in it are left unthrown.
    pub fn field(&mut self, thing: Thing, id: FieldId) -> Result<Value> {
        let field = &self.program[id];
        if !self.unstarted.is_empty() {
            self.start(thing, id)?;
        }
        if field.secrecy.is_some() {
            self.check_is_known(thing, id)?;
        }
        match &field.origin {
            Origin::Worked(formula) if self.program[field.kind].out == Some(id) => {
                let was_judging = std::mem::replace(&mut self.is_judging_out, true);
                let is_out = self.openly(|machine| machine.about(thing, formula));
                self.is_judging_out = was_judging;
                return is_out;
            }
            Origin::Worked(formula) => return self.about(thing, formula),
            Origin::Parts { .. } => return self.parts(thing, id),
            _ => {}
        }
        match self.stored(Spot::Field(thing, id))? {
            Value::Unset => self.of_its_type(thing, id),
            stored => Ok(stored),
        }
    }

    /// The same, less any things in its list that have left play.
    pub fn as_listed(&mut self, thing: Thing, id: FieldId) -> Result<Value> {
        let value = self.field(thing, id)?;
        let Some(Type::Thing(kind)) =
            self.program[id].holds.item().filter(|_| self.program[id].can_be_set())
        else {
            return Ok(value);
        };
        let mut left = Vec::new();
        for listed in value.items().iter().filter_map(Value::thing) {
            left.extend((!self.has_left_play(listed, kind)?).then_some(Value::Thing(listed)));
        }
        Ok(left.into_iter().collect())
    }

    fn parts(&mut self, whole: Thing, list: FieldId) -> Result<Value> {
        let parts = self.stored(Spot::Parts(whole, list))?;
        self.spend(parts.items().len())?;
        let is_hidden = self.is_hidden(&Value::Thing(whole));
        Ok(parts
            .items()
            .iter()
            .filter(|part| is_hidden || !self.is_out_of_sight(part))
            .cloned()
            .collect())
    }

    /// What a thing's type gives it in a field, which is none unless that is a column of its chart.
    pub fn of_its_type(&mut self, thing: Thing, id: FieldId) -> Result<Value> {
        let (program, field) = (self.program, &self.program[id]);
        let (&Origin::Column { column, reading, .. }, Some((chart, type_field))) =
            (&field.origin, program[field.kind].types)
        else {
            return Ok(Value::None);
        };
        let word = self.field(thing, type_field)?.word();
        if let [Value::Word(began_as), start] = self.stored_before(Spot::Start(thing, id))?.items()
            && *began_as == word
        {
            return Ok(start.clone());
        }
        let chart = &program[chart];
        let row = chart.rows.position(&word).ok_or_else(|| {
            let name = self.host.campaign().name(thing);
            error!("{name} is {word}, which is not in the chart {}", chart.title)
                .hint(format!("put the row back, or `set` its {}", program[type_field].name))
        })?;
        Ok(cell_value(chart.cell(row, column), reading))
    }

    /// As a formula reads it.
    pub(super) fn thrown_field(&mut self, thing: Thing, field: FieldId) -> Result<Value> {
        if let Origin::Borrowed { is_derived: true, .. } = self.program[field].origin {
            self.check_up_to_date(thing, field)?;
        }
        match self.field(thing, field)? {
            Value::Roll(roll) => {
                let label = self.label.as_deref().unwrap_or(&self.program[field].name);
                Ok(self.host.roll(label, &roll)?.into())
            }
            Value::Thing(linked) if self.is_removed(linked) && !self.is_removed(thing) => {
                Ok(Value::None)
            }
            Value::List(things)
                if matches!(
                    self.program[field],
                    Field { origin: Origin::Start(_), holds: Type::List(ref item), .. } if !item.is_number()
                ) =>
            {
                self.spend(things.len())?;
                let sees_all = self.is_hidden(&Value::Thing(thing));
                let is_there = |it: &&Value| {
                    it.thing().is_some_and(|it| !self.is_removed(it))
                        && (sees_all || !self.is_out_of_sight(it))
                };
                Ok(things.iter().filter(is_there).cloned().collect())
            }
            link if self.is_out_of_sight(&link) && !self.is_hidden(&Value::Thing(thing)) => {
                Ok(Value::None)
            }
            value => Ok(value),
        }
    }

    /// A built-in set works out its fields only when the command is over.
    fn check_up_to_date(&mut self, thing: Thing, id: FieldId) -> Result<()> {
        let (program, field) = (self.program, &self.program[id]);
        let bears_on_it = |(spot, _): &(Spot, Value)| match *spot {
            Spot::Field(of, changed) if changed != id => {
                let changed = &program[changed];
                let is_built_in = matches!(changed.origin, Origin::Borrowed { .. });
                if field.kind == KindId::SIDE {
                    changed.kind != KindId::SIDE && (is_built_in || changed.name == field.name)
                } else {
                    of == thing && is_built_in && changed.name != "side"
                }
            }
            _ => false,
        };
        self.host.touch(Touch::Everything);
        if !self.position.changes.iter().any(bears_on_it) {
            return Ok(());
        }
        let name = self.host.campaign().name(thing);
        Err(error!(
            "{name}'s {} is worked out from fields that this rule has just changed",
            field.name
        )
        .hint("have the rule read it before it changes them"))
    }

    /// Reads the campaign as it was when the command began.
    pub fn as_before<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let changes = std::mem::take(&mut self.position.changes);
        let value = read(self);
        self.position.changes = changes;
        value
    }

    /// A part is out with its whole.
    pub fn is_out(&mut self, thing: Thing, kind: KindId) -> Result<bool> {
        let wholes = self.wholes_of(thing, kind)?;
        for (thing, kind) in [(thing, kind)].into_iter().chain(wholes) {
            let out = self.program[kind].out.map(|out| self.field(thing, out)).transpose()?;
            if self.is_removed(thing) || out.is_some_and(|out| out.is_yes()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn all(&mut self, kind: KindId) -> Result<Value> {
        let all = self.all_and_hidden(kind)?;
        self.spend(all.items().len())?;
        Ok(all.items().iter().filter(|thing| !self.is_out_of_sight(thing)).cloned().collect())
    }

    fn is_out_of_sight(&mut self, value: &Value) -> bool {
        self.is_hidden(value) && !self.host.campaign().peeks()
    }

    pub(super) fn is_hidden(&mut self, value: &Value) -> bool {
        matches!(value, Value::Thing(it) if self.secret.is_none() && self.host.campaign().is_hidden(*it))
    }

    pub(super) fn all_and_hidden(&mut self, kind: KindId) -> Result<Value> {
        if !self.things.contains_key(&kind) {
            let things = self.host.campaign().things(kind)?;
            self.things.insert(kind, things.into_iter().map(Value::Thing).collect());
        }
        let things = self.things[&kind].clone();
        self.host.touch(Touch::Roster);
        let is_added_or_removed =
            |(spot, _): &(Spot, _)| matches!(spot, Spot::Added | Spot::Removed(_));
        if !self
            .position
            .changes
            .iter()
            .rev()
            .take_while(|(spot, _)| *spot >= Spot::Added)
            .any(is_added_or_removed)
        {
            return Ok(things);
        }
        let added = self.added().into_iter().filter(|(_, of)| *of == kind).map(|(thing, _)| thing);
        let things = things.items().iter().filter_map(Value::thing).chain(added);
        Ok(things.filter(|&thing| !self.is_removed(thing)).map(Value::Thing).collect())
    }

    /// The least and the most that a field of a thing may be.
    pub fn ends_of(&mut self, thing: Thing, field: FieldId) -> Result<[Number; 2]> {
        let outer = self.this.replace(thing);
        let ends = self.ends(&self.program[field].bounds);
        self.this = outer;
        ends
    }

    pub(super) fn ends(&mut self, bounds: &Bounds) -> Result<[Number; 2]> {
        Ok(match bounds {
            Bounds::Open => [Number::LEAST, Number::ENDLESS],
            Bounds::NotNegative => [Number::ZERO, Number::ENDLESS],
            Bounds::Between(ends) => {
                let (one, two) = (self.number(&ends[0])?, self.number(&ends[1])?);
                [one.min(two), one.max(two)]
            }
        })
    }

    pub(super) fn bounded(&mut self, thing: Thing, field: FieldId, value: Value) -> Result<Value> {
        let Value::Number(number) = value else { return Ok(value) };
        let [least, most] = self.ends_of(thing, field)?;
        Ok(number.clamp(least, most).into())
    }

    /// The same, telling of what is lost by it.
    pub(super) fn cut_to_bounds(
        &mut self,
        thing: Thing,
        field: FieldId,
        value: Value,
    ) -> Result<Value> {
        let (asked, value) = (value.number(), self.bounded(thing, field, value)?);
        let end = value.number();
        if let Some(excess) = asked.minus(end).filter(|_| asked != end && self.host.listens()) {
            self.host.tell(Event::CutShort(CutShort { thing, field, end, excess }))?;
        }
        Ok(value)
    }

    /// The thing that a formula comes to, which must not be `none`.
    pub(super) fn thing(&mut self, formula: &Expr) -> Result<Thing> {
        let value = self.value(formula)?;
        value.thing().ok_or_else(|| {
            let (written, word) = (self.written(formula.place), value.word());
            let setting = if word.is_none() { "`set` it; or " } else { "" };
            let way_out = format!("{setting}in the book, test `{written} <> {}` first", word.key());
            self.fault(formula.place, format!("{written} is {word}"), &way_out)
        })
    }

    /// A built-in number that was never given can be added to, as by `gain`, but not taken from.
    fn in_place_of_none(&mut self, thing: Thing, id: FieldId, by: Arithmetic) -> Result<Value> {
        let field = &self.program[id];
        if !matches!(field.origin, Origin::Borrowed { .. }) {
            return Ok(Value::None);
        } else if by == Arithmetic::Add {
            return Ok(Number::ZERO.into());
        }
        let (name, field) = (self.host.campaign().name(thing), &field.name);
        let refusal = error!("{name} has no number of {field} to lose");
        self.host.refuse(refusal.hint(format!("`set` its {field}")))?;
        Ok(Value::None)
    }

    pub(super) fn change(&mut self, change: &Change, place: Place) -> Result<()> {
        let (spot, before) = match &change.target {
            Target::Slot(slot) => (None, self.position.slots[self.frame + slot].clone()),
            Target::Field(thing, field) => {
                let thing = self.thing(thing)?;
                if self.typed.contains(&(thing, *field)) {
                    return Ok(());
                }
                // Whoever may not know a value does not learn what becomes of it.
                if self.program[*field].shows_through {
                    self.check_is_known(thing, *field)?;
                } else if !self.may_use(thing, *field)? {
                    return Ok(());
                }
                let is_read = change.by.is_some() || change.row.is_some();
                let before = if is_read { self.thrown_field(thing, *field)? } else { Value::Unset };
                (Some((thing, *field)), before)
            }
        };
        let row = change.row.as_ref().map(|(chart, row)| self.row(*chart, row)).transpose()?;
        let mut value = self.value(&change.value)?;
        if let Some(by) = change.by {
            let mut was = row.map_or(&before, |row| &before.items()[row]).clone();
            if let (Value::None, Some((thing, field))) = (&was, spot) {
                was = self.in_place_of_none(thing, field, by)?;
            }
            value = self.arithmetic(by, was.number(), value.number(), place)?.into();
        }
        if let Some((thing, field)) = spot {
            value = self.cut_to_bounds(thing, field, value)?;
            if change.by.is_some() && value == Value::None && self.host.listens() {
                self.host.tell(Event::StillNone(thing, field))?;
            }
            let holds = &self.program[field].holds;
            if let (Type::Word(words), Value::Word(word)) = (holds, &value) {
                value = words.get(word).unwrap_or(word).clone().into();
            }
            if self.host.listens() && (change.by.is_some() || change.value.as_constant().is_none())
            {
                self.host.tell(Event::Worked(place, &value, holds, Some(thing)))?;
            }
        }
        if let Some(row) = row {
            let mut rows = before.items().to_vec();
            self.spend(rows.len())?;
            rows[row] = value;
            value = Value::List(rows.into());
        }
        match (spot, &change.target) {
            (Some((thing, field)), _) => {
                if matches!(self.program[field].origin, Origin::Whole) {
                    self.move_part(thing, field, &value, place)?;
                }
                if self.program[field].is_mutual {
                    self.answer_in_kind(thing, field, &value)?;
                }
                self.store(Spot::Field(thing, field), value)?;
            }
            (None, Target::Slot(slot)) => self.position.slots[self.frame + slot] = value,
            (None, Target::Field(..)) => {}
        }
        Ok(())
    }
}
