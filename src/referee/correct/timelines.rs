//! The campaign at one point in its story, with a correction and without it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;

use super::merge::merge;
use crate::base::error::{Result, error};
use crate::engine::command::{Arg, Args, Names, Signature, Takes};
use crate::journal::Entry;
use crate::model::{Changes, Id, Kind, Name, Reads, Record, State, Thing};
use crate::referee::RULE_RECORDS;

pub struct Timelines {
    pub old: State,
    pub new: State,
    /// The records that are not the same in both.
    differing: BTreeSet<Id>,
    /// How many things of each kind are among those.
    differing_kinds: BTreeMap<Kind, isize>,
    /// Those of the things that are not in both under one name.
    strangers: BTreeSet<Id>,
}

impl Timelines {
    pub fn parting_at(state: State) -> Self {
        let (differing, differing_kinds, strangers) = Default::default();
        Self { old: state.clone(), new: state, differing, differing_kinds, strangers }
    }

    /// Moves each past its own version of an entry.
    pub fn advance(&mut self, old: Changes, new: Changes) {
        let written = old.keys().merge(new.keys()).dedup().copied().collect_vec();
        written.iter().for_each(|&id| self.count_kinds(id, -1));
        self.old.apply(old);
        self.new.apply(new);
        // What a rehearsal makes in the old must be able to have the same id in the new.
        self.old.spend_ids_of(&self.new);
        for id in written {
            let [old, new] = [&self.old, &self.new].map(|it| it.record(id));
            let [old_name, new_name] = [old, new].map(|it| Some(&it?.thing()?.name));
            put(&mut self.differing, id, old != new);
            put(&mut self.strangers, id, old_name != new_name);
            self.count_kinds(id, 1);
        }
    }

    fn count_kinds(&mut self, id: Id, more: isize) {
        if self.differing.contains(&id) {
            for thing in [&self.old, &self.new].into_iter().filter_map(|it| it.thing(id)) {
                match self.differing_kinds.get_mut(&thing.kind) {
                    Some(count) => *count += more,
                    None => drop(self.differing_kinds.insert(thing.kind.clone(), more)),
                }
            }
        }
    }

    pub fn differing(&self) -> impl Iterator<Item = Id> {
        self.differing.iter().copied()
    }

    pub fn are_one(&self) -> bool {
        self.differing.is_empty()
    }

    pub fn differ_in_rules(&self) -> bool {
        RULE_RECORDS.iter().any(|id| self.differing.contains(id))
    }

    /// Whether an entry that made these reads could now come out differently.
    pub fn touch(&self, entry: &Entry, reads: &Reads) -> bool {
        let written = entry.changes.keys().chain(&entry.about);
        let mut looked_at = reads.records.iter().chain(written).chain(&RULE_RECORDS);
        let mut found = [&self.old, &self.new].into_iter().flat_map(|it| it.found_by(reads));
        let is_listed = |kind: &Kind| reads.everything || reads.kinds.contains(kind);
        looked_at.any(|id| self.differing.contains(id))
            || self.differing_kinds.iter().any(|(kind, &count)| count > 0 && is_listed(kind))
            || found.any(|thing| self.differing.contains(&thing.id))
    }

    /// The things that an entry made, given what it wrote.
    pub fn made<'c>(&self, changes: &'c Changes) -> impl Iterator<Item = &'c Rc<Thing>> {
        let things = changes.values().flatten().filter_map(Record::thing);
        things.filter(|thing| self.old.thing(thing.id).is_none())
    }

    /// The things that there were, and now are not.
    pub fn lost(&self) -> impl Iterator<Item = &Rc<Thing>> {
        let lost = self.strangers.iter().filter(|&&id| self.new.thing(id).is_none());
        lost.filter_map(|&id| self.old.thing(id))
    }

    /// The old and the new name of each thing whose name differs.
    pub fn renamed(&self) -> impl Iterator<Item = (&Name, &Name)> {
        let both = |&id: &Id| self.old.thing(id).zip(self.new.thing(id));
        self.strangers.iter().filter_map(both).map(|(old, new)| (&old.name, &new.name))
    }

    /// The same thing if it is still there, or else one of its kind that has its name.
    pub fn counterpart(&self, id: Id) -> Option<Id> {
        let namesake = || {
            let old = self.old.thing(id)?;
            self.new.called(&old.name).filter(|new| new.kind == old.kind)
        };
        self.new.thing(id).or_else(namesake).map(|thing| thing.id)
    }

    /// Puts each thing's counterpart in its place among an entry's arguments.
    pub fn translate(&self, args: &mut Args, signature: &Signature) -> Result<()> {
        for (key, arg) in &mut args.0 {
            let may_be_new = signature.params.iter().find_map(|param| match &param.takes {
                Takes::Name(Names { kinds, or_new: true, .. }) if param.key == *key => Some(kinds),
                _ => None,
            });
            match (&*arg, may_be_new) {
                (&Arg::Thing { id }, _) => {
                    *arg = match (self.counterpart(id), self.old.thing(id)) {
                        (Some(id), _) => Arg::Thing { id },
                        // Naming a side is enough to make it.
                        (None, Some(old))
                            if may_be_new.is_some()
                                || old.is_side() && signature.param(key).is_none() =>
                        {
                            Arg::Text(old.name.to_string().into())
                        }
                        (None, Some(old)) => {
                            return Err(error!("there is no {} {}", old.kind, old.name));
                        }
                        (None, None) => return Err(error!("its {key} is not there")),
                    }
                }
                (Arg::Text(name), Some(kinds)) => {
                    let thing = self.new.called(&name.to_string().into());
                    if let Some(it) =
                        thing.filter(|it| kinds.is_empty() || kinds.contains(&it.kind))
                    {
                        *arg = Arg::Thing { id: it.id };
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What an entry that cannot be played again writes now: the same, if that still fits.
    pub fn carry_over(&self, entry: &Entry, written: &Changes) -> Result<Changes> {
        let unfit = |what: String| error!("it cannot be played again, and {what}");
        let mut carried = written.clone();
        for (&id, record) in written.iter().filter(|(id, _)| self.differing.contains(id)) {
            let thing = record.as_ref().and_then(Record::thing).or(self.old.thing(id));
            let [old, new] = [&self.old, &self.new].map(|it| it.record(id));
            let merged = merge(id, old, record.as_ref(), new, &self.new.schema)?;
            match thing {
                // An earlier entry now makes it.
                Some(side) if side.is_side() && old.is_none() => carried.remove(&id),
                _ if !merged.is_disputed => carried.insert(id, merged.record),
                Some(thing) => return Err(unfit(format!("{} is not as it was", thing.name))),
                None => return Err(unfit("what it changed is not as it was".into())),
            };
        }
        let named = entry.command.iter().flat_map(|command| command.named());
        let named = BTreeSet::from_iter(named.chain(entry.about.iter().copied()));
        for lost in self.lost().filter(|thing| named.contains(&thing.id)) {
            if !lost.is_side() {
                return Err(unfit(format!("there is no {} {}", lost.kind, lost.name)));
            }
            // Naming a side is enough to make it.
            carried.insert(lost.id, Some(Record::Thing(lost.clone())));
        }
        let things = carried.values().flatten().filter_map(Record::thing);
        let mut clashes =
            things.filter_map(|it| self.new.called(&it.name).filter(|other| other.id != it.id));
        match clashes.next() {
            Some(other) => Err(unfit(format!("there is a {} {} already", other.kind, other.name))),
            None => Ok(carried),
        }
    }
}

fn put(set: &mut BTreeSet<Id>, id: Id, belongs: bool) {
    match belongs {
        true => set.insert(id),
        false => set.remove(&id),
    };
}
