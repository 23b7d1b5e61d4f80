//! Adding things with their parts, moving parts, and removing things.

use super::{Host, Machine, NewThing, Spot, Touch};
use crate::base::error::{Result, error};
use crate::base::text::{capital, grouped};
use crate::rulebook::limits;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Addition, FieldId, KindId, Origin, Part, Thing, Value, Word};

impl<H: Host> Machine<'_, H> {
    pub fn is_new(&self, thing: Thing) -> bool {
        self.new.contains_key(&thing)
    }

    /// What the steps have added, in order, each with its kind.
    pub fn added(&mut self) -> Vec<(Thing, KindId)> {
        self.host.touch(Touch::Roster);
        let added = self.position.changed(Spot::Added).map_or(&[][..], Value::items);
        added.iter().filter_map(Value::thing).map(|thing| (thing, self.new[&thing])).collect()
    }

    pub fn is_removed(&mut self, thing: Thing) -> bool {
        self.host.touch(Touch::Roster);
        self.position.changed(Spot::Removed(thing)).is_some()
    }

    /// Starts the fields and the parts of a thing that the campaign has just been given, and takes
    /// its steps.
    pub fn begin(&mut self, thing: Thing, kind: KindId) -> Result<()> {
        self.note_new(thing, kind)?;
        self.start_all()?;
        let steps = self.program[kind].when_added;
        steps.map_or(Ok(()), |steps| self.run(steps, &[Value::Thing(thing)]))
    }

    /// The step `add`. Its kind's own steps are a call of their own.
    pub(super) fn add(&mut self, addition: &'_ Addition, name: String) -> Result<Thing> {
        let mut given = Vec::new();
        for (field, value) in &addition.given {
            let value = match self.program[*field].secrecy {
                Some(_) => self.apart(|machine| machine.value_to_keep(value, true))?,
                None => self.value(value)?,
            };
            given.push((*field, value));
        }
        let thing = self.make(addition.kind, name, &given)?;
        self.start_all()?;
        for (field, value) in given {
            // What a hidden field loses would tell of it.
            let bound = if self.program[field].secrecy.is_some() {
                Self::bounded
            } else {
                Self::cut_to_bounds
            };
            let bounded = self.openly(|machine| bound(machine, thing, field, value))?;
            if self.program[field].is_mutual {
                self.answer_in_kind(thing, field, &bounded)?;
            }
            self.store(Spot::Field(thing, field), bounded)?;
        }
        Ok(thing)
    }

    /// With no name, it is called after its type, and a part after its whole too.
    fn make(&mut self, kind: KindId, name: String, given: &[(FieldId, Value)]) -> Result<Thing> {
        let (program, added) = (self.program, self.stored(Spot::Added)?);
        if added.items().len() >= limits::ADDED {
            return Err(error!("that adds more than {} things", grouped(limits::ADDED as u64))
                .hint("add fewer at a time; one part can stand for many, with a count"));
        }
        let value_of = |field| given.iter().find(|(of, _)| *of == field).map(|(_, value)| value);
        let part = program[kind].part;
        let whole =
            part.map(|part| self.whole_given(part, value_of(part.link))).transpose()?.flatten();
        let its_type = program[kind]
            .types
            .and_then(|(_, field)| value_of(field).filter(|_| program[field].secrecy.is_none()));
        let mut called =
            its_type.map_or_else(|| capital(&program[kind].name), |it| it.word().to_string());
        if let Some((whole, part)) = whole.zip(part) {
            let top = self.top_of(whole, part.whole)?;
            called = format!("{} {called}", self.host.campaign().name(top));
            // What the campaign holds must be read before the new thing is in it.
            self.stored(Spot::Parts(whole, part.list))?;
        }
        self.all_and_hidden(kind)?;
        let name = if name.trim().is_empty() { called } else { name };
        let thing = self.host.campaign().add(&NewThing {
            kind,
            name,
            whole,
            serial: added.items().len(),
        })?;
        self.new.insert(thing, kind);
        self.store(Spot::Added, with(&added, thing))?;
        for (field, value) in given {
            self.store(Spot::Field(thing, *field), value.clone())?;
        }
        if let Some((whole, part)) = whole.zip(part) {
            self.join(thing, kind, part, whole)?;
        }
        self.note_new(thing, kind).map(|()| thing)
    }

    fn whole_given(&self, part: Part, given: Option<&Value>) -> Result<Option<Thing>> {
        let given = given.and_then(Value::thing);
        if given.is_some() || part.may_be_alone {
            return Ok(given);
        }
        let whole = &self.program[part.link];
        let what = format!("a part must have a {}, and this has none", whole.name);
        Err(self.fault(
            whole.place,
            what,
            "have the rule test for none first, or `remove` the part",
        ))
    }

    /// The thing that has it among its parts, or their parts; or itself.
    fn top_of(&mut self, thing: Thing, kind: KindId) -> Result<Thing> {
        Ok(self.wholes_of(thing, kind)?.last().map_or(thing, |(top, _)| *top))
    }

    /// What a thing is a part of, then what that is a part of, each with its kind.
    pub fn wholes_of(&mut self, mut thing: Thing, kind: KindId) -> Result<Vec<(Thing, KindId)>> {
        let mut wholes = Vec::new();
        for part in self.program.wholes_of(kind) {
            let Some(whole) = self.stored(Spot::Field(thing, part.link))?.thing() else { break };
            wholes.push((whole, part.whole));
            thing = whole;
        }
        Ok(wholes)
    }

    fn note_new(&mut self, thing: Thing, kind: KindId) -> Result<()> {
        self.new.insert(thing, kind);
        for &field in &self.program[kind].fields {
            let starts = match self.program[field].origin {
                Origin::Start(_) => self.stored(Spot::Field(thing, field))? == Value::Unset,
                ref origin => matches!(origin, Origin::Parts { .. }),
            };
            self.unstarted.extend(starts.then_some((thing, field)));
        }
        Ok(())
    }

    /// A field that another needs starts when it is read, so any order will do.
    fn start_all(&mut self) -> Result<()> {
        while let Some(&(thing, field)) = self.unstarted.first() {
            if let Err(fault) = self.start(thing, field) {
                self.unstarted.clear();
                return Err(fault);
            }
        }
        Ok(())
    }

    #[cold]
    pub(super) fn start(&mut self, thing: Thing, id: FieldId) -> Result<()> {
        if !self.unstarted.shift_remove(&(thing, id)) {
            return Ok(());
        }
        self.spend(self.unstarted.len() / 8)?;
        let items = std::mem::take(&mut self.items);
        let started = self.apart(|machine| match &machine.program[id].origin {
            Origin::Start(start) => {
                machine.may_use(thing, id)?;
                let value = machine.about(thing, start)?;
                let value = machine.bounded(thing, id, value)?;
                machine.store(Spot::Field(thing, id), value)
            }
            _ => machine.bring(thing, id),
        });
        self.items = items;
        started
    }

    /// Gives a new thing the parts of its type, unless it came with some; then those that were typed.
    fn bring(&mut self, whole: Thing, list: FieldId) -> Result<()> {
        let program = self.program;
        let Origin::Parts { kind, brings } = &program[list].origin else { return Ok(()) };
        let mut brought = Vec::new();
        if let (Some(brings), []) = (brings, self.stored(Spot::Parts(whole, list))?.items()) {
            brought = program.brought(*kind, &self.about(whole, brings)?).map_err(|stranger| {
                let what = format!("{stranger} is no type of {}", program[*kind].name);
                self.fault(brings.place, what, "add a row for it")
            })?;
        }
        let typed = self.typed_parts(whole, list)?;
        for (row, count) in brought {
            let typed = typed.iter().find(|(typed, _)| *typed == row);
            match typed {
                Some((_, count)) => self.count_parts(whole, list, &row, *count)?,
                None => self.make_part(whole, *kind, row, count)?,
            }
        }
        typed.iter().try_for_each(|(row, count)| self.count_parts(whole, list, row, *count))
    }

    /// The types of part that the referee has just given a number for.
    fn typed_parts(&mut self, whole: Thing, list: FieldId) -> Result<Vec<(Word, usize)>> {
        let typed = self.host.campaign().read(Spot::Field(whole, list))?.unwrap_or_default();
        let rows = typed.items().iter().filter_map(|row| row.items().split_first());
        Ok(rows.map(|(row, count)| (row.word(), count[0].index())).collect())
    }

    /// Gives a thing that is not new the parts that have been typed for it. Those that this adds
    /// take their steps.
    pub fn retype_parts(&mut self, whole: Thing, list: FieldId) -> Result<()> {
        let earlier = self.added().len();
        for (row, count) in self.typed_parts(whole, list)? {
            self.count_parts(whole, list, &row, count)?;
        }
        let added = self.added().split_off(earlier);
        self.start_all()?;
        for (part, kind) in added {
            if let Some(steps) = self.program[kind].when_added {
                self.run(steps, &[Value::Thing(part)])?;
            }
        }
        Ok(())
    }

    /// Brings a thing's parts of one type to a number in all. Losses come from the last of them.
    fn count_parts(
        &mut self,
        whole: Thing,
        list: FieldId,
        row: &Word,
        mut left: usize,
    ) -> Result<()> {
        let Origin::Parts { kind, .. } = self.program[list].origin else { return Ok(()) };
        let Some(((_, types), part)) = self.program[kind].types.zip(self.program[kind].part) else {
            return Ok(());
        };
        let mut alike = Vec::new();
        for thing in self.stored(Spot::Parts(whole, list))?.items().iter().filter_map(Value::thing)
        {
            alike.extend((self.stored(Spot::Field(thing, types))?.word() == *row).then_some(thing));
        }
        for (at, &thing) in alike.iter().enumerate() {
            let spot = Spot::Field(thing, part.count);
            let takes_the_rest = at + 1 == alike.len() && !part.is_one_by_one;
            let count = if takes_the_rest { left } else { left.min(self.stored(spot)?.index()) };
            left -= count;
            self.store(spot, count.into())?;
        }
        self.make_part(whole, kind, row.clone(), left)
    }

    fn make_part(&mut self, whole: Thing, kind: KindId, row: Word, count: usize) -> Result<()> {
        if let (Some((_, types)), Some(part), 1..) =
            (self.program[kind].types, self.program[kind].part, count)
        {
            let (things, each) = if part.is_one_by_one { (count, 1) } else { (1, count) };
            let given =
                [(types, row.into()), (part.count, each.into()), (part.link, Value::Thing(whole))];
            (0..things).try_for_each(|_| self.make(kind, String::new(), &given).map(drop))?;
        }
        Ok(())
    }

    /// Gives a part to another whole.
    pub(super) fn move_part(
        &mut self,
        thing: Thing,
        link: FieldId,
        to: &Value,
        place: Place,
    ) -> Result<()> {
        let kind = self.program[link].kind;
        let Some(part) = self.program[kind].part else { return Ok(()) };
        let whole = self.whole_given(part, Some(to)).map_err(|_| {
            self.fault(
                place,
                "a part cannot be a part of none",
                "`remove` it, or put `or none` after its whole's kind",
            )
        })?;
        self.part_from_whole(thing, kind)?;
        whole.map_or(Ok(()), |whole| self.join(thing, kind, part, whole))
    }

    fn join(&mut self, thing: Thing, kind: KindId, part: Part, whole: Thing) -> Result<()> {
        let parts = self.stored(Spot::Parts(whole, part.list))?;
        self.store(Spot::Parts(whole, part.list), with(&parts, thing))?;
        let side = self.program.field_of(part.whole, "side").map(|side| self.field(whole, side));
        let side = side.transpose()?.unwrap_or(Value::None);
        for (thing, kind) in self.with_parts(thing, kind)? {
            if let Some(field) = self.program.field_of(kind, "side") {
                self.store(Spot::Field(thing, field), side.clone())?;
            }
        }
        Ok(())
    }

    fn part_from_whole(&mut self, thing: Thing, kind: KindId) -> Result<()> {
        let Some((&(whole, _), part)) =
            self.wholes_of(thing, kind)?.first().zip(self.program[kind].part)
        else {
            return Ok(());
        };
        let parts = self.stored(Spot::Parts(whole, part.list))?;
        let others = parts.items().iter().filter(|other| other.thing() != Some(thing));
        self.store(Spot::Parts(whole, part.list), others.cloned().collect())
    }

    /// A thing, its parts and theirs, each with its kind.
    pub(super) fn with_parts(
        &mut self,
        thing: Thing,
        kind: KindId,
    ) -> Result<Vec<(Thing, KindId)>> {
        let (mut all, mut at) = (vec![(thing, kind)], 0);
        while let Some(&(whole, kind)) = all.get(at) {
            for (list, kind) in self.program.parts_of(kind) {
                let parts = self.stored(Spot::Parts(whole, list))?;
                all.extend(parts.items().iter().filter_map(Value::thing).map(|part| (part, kind)));
            }
            at += 1;
        }
        self.spend(all.len()).map(|()| all)
    }

    /// Those that come into a thing's mutual list, or go from it, gain or lose it in their own.
    pub(super) fn answer_in_kind(
        &mut self,
        thing: Thing,
        list: FieldId,
        new: &Value,
    ) -> Result<()> {
        let (old, this) = (self.stored(Spot::Field(thing, list))?, Value::Thing(thing));
        self.spend(old.items().len() * new.items().len())?;
        let gone = old.items().iter().filter(|other| !new.items().contains(other));
        for (other, is_in) in
            gone.map(|it| (it, false)).chain(new.items().iter().map(|it| (it, true)))
        {
            let Some(spot) = other.thing().map(|other| Spot::Field(other, list)) else { continue };
            let theirs = self.stored(spot)?;
            if theirs.items().contains(&this) != is_in {
                let others = theirs.items().iter().filter(|it| **it != this).cloned();
                self.store(spot, others.chain(is_in.then(|| this.clone())).collect())?;
            }
        }
        Ok(())
    }

    /// The step `remove`.
    pub(super) fn remove(&mut self, thing: Thing, kind: KindId) -> Result<()> {
        self.part_from_whole(thing, kind)?;
        for (thing, _) in self.with_parts(thing, kind)? {
            self.store(Spot::Removed(thing), true.into())?;
        }
        Ok(())
    }
}

/// A list with one more thing at its end.
fn with(list: &Value, thing: Thing) -> Value {
    list.items().iter().cloned().chain([Value::Thing(thing)]).collect()
}
