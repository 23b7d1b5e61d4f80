//! The campaign as its journal leaves it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::geography::Sighting;
use super::index::{Among, Index};
use super::{Changes, Id, Kind, Name, Reads, Record, Schema, Single, Thing};

#[derive(Debug, Clone)]
pub struct State {
    pub schema: Rc<Schema>,
    /// The numbers of the entries that are secret, or have secret lines.
    pub secret_entries: BTreeSet<u32>,
    pub recalled: Recalled,
    pub(super) records: FxHashMap<Id, Record>,
    /// The highest id ever used, gone or not.
    pub(super) last_id: Id,
    pub(super) index: Index,
}

/// What lets an entry that is played again mean the same things. Otherwise it is empty.
#[derive(Debug, Clone, Default)]
pub struct Recalled {
    /// The thing that each folded word means, whatever that is called.
    pub names: BTreeMap<String, Id>,
    /// A new thing of one of these kinds and names takes that id, which later entries know it by.
    pub ids: Vec<(Kind, Name, Id)>,
}

impl State {
    pub fn new(schema: Rc<Schema>) -> Self {
        let (secret_entries, recalled, records, last_id, index) = Default::default();
        Self { schema, secret_entries, recalled, records, last_id, index }
    }

    /// With nothing in it, but with the same ids spent.
    pub fn emptied(&self) -> Self {
        Self { last_id: self.last_id, ..Self::new(self.schema.clone()) }
    }

    /// Has it give no new thing an id that another state has given out.
    pub fn spend_ids_of(&mut self, other: &Self) {
        self.last_id = self.last_id.max(other.last_id);
    }

    pub fn has_spent(&self, id: Id) -> bool {
        id <= self.last_id
    }

    pub fn thing(&self, id: Id) -> Option<&Rc<Thing>> {
        self.records.get(&id)?.thing()
    }

    /// A version of a thing, unless the index has the recorded one in just the same lists.
    pub(super) fn if_refiled<'t>(&self, thing: &'t Rc<Thing>) -> Option<&'t Rc<Thing>> {
        self.thing(thing.id).is_none_or(|old| !old.is_filed_as(thing)).then_some(thing)
    }

    /// The thing with this name, hidden or not.
    pub fn called(&self, name: &Name) -> Option<&Rc<Thing>> {
        self.index.list(Among::Name(name.key())).iter().find(|thing| !thing.is::<Sighting>())
    }

    /// Hidden or not.
    pub fn sides(&self) -> &[Rc<Thing>] {
        self.index.list(Among::Kind(&Kind::SIDE))
    }

    /// The things that a command's searches by name and by owner would come upon.
    pub fn found_by<'a>(&'a self, reads: &'a Reads) -> impl Iterator<Item = &'a Rc<Thing>> {
        let named = reads.names.iter().map(|key| Among::Name(key));
        let searches = named.chain(reads.parts_of.iter().copied().map(Among::Owner));
        searches.flat_map(|among| self.index.list(among))
    }

    pub fn apply(&mut self, changes: Changes) {
        for (id, record) in changes {
            self.last_id = self.last_id.max(id);
            let old = match record.clone() {
                Some(record) => self.records.insert(id, record),
                None => self.records.remove(&id),
            };
            let [old, new] = [&old, &record].map(|record| record.as_ref().and_then(Record::thing));
            self.index.replace(old, new);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub fn record(&self, id: Id) -> Option<&Record> {
        self.records.get(&id)
    }

    /// In the order they were added, hidden or not.
    pub fn things(&self) -> &[Rc<Thing>] {
        self.index.list(Among::All)
    }

    /// In order of id.
    #[cfg(test)]
    pub fn records(&self) -> Vec<Record> {
        BTreeMap::from_iter(self.records.clone()).into_values().collect()
    }

    pub fn single<T: Single>(&self) -> T {
        self.records.get(&T::ID).and_then(Record::single).cloned().unwrap_or_default()
    }
}
