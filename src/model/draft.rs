//! The campaign as a command sees it: the recorded state, under the changes that it has made.
//!
//! A draft has an audience, and what that audience does not know is not there: no look-up finds it.
//! Only the draft that a rule is really played on [sees everything](Draft::see_everything).

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::{Either, Itertools};
use serde::{Deserialize, Serialize};

use super::geography::{Graph, Place, Road};
use super::index::{Among, Index};
use super::memo::Memo;
use super::{
    Audience, Calendar, Changes, Id, Kind, Link, Name, Part, Record, Single, State, Thing, Tracked,
};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::base::is_default;

/// Efforts, in the unit of the odds' budget.
const PASSING_EFFORT: u64 = 8;
const LISTED_EFFORT: u64 = 60;
const PART_EFFORT: u64 = 100;
const READ_EFFORT: u64 = 150;
const WRITE_EFFORT: u64 = 1_000;
/// So few changes are quicker to search than to index.
const FEW_CHANGES: usize = 64;

/// Dropping a draft discards its changes, which is how a refused command changes nothing.
/// Only touched records are copied, which is what lets the odds run a rule thousands of times.
#[derive(Clone)]
pub struct Draft<'a> {
    pub(super) state: &'a State,
    pub(super) audience: Audience,
    pub(super) changes: Changes,
    /// The changed things that are not in the right lists of the state's own index.
    changed: OnceCell<Index>,
    inserted: Vec<Id>,
    pub(super) graph: OnceCell<Rc<Graph>>,
    pub(super) memo: Memo,
    /// The things that have been found by name, each with the word that found it.
    pub(super) named: RefCell<Vec<(String, Id)>>,
    /// The hidden things that the line has named, which make it the referee's own doing.
    pub(super) secrets_named: RefCell<Vec<Id>>,
    /// If it sees everything: whether it has seen anything that its audience does not know of.
    /// This and the next are shared with the drafts that are made from it.
    pub(super) has_peeked: Option<Rc<Cell<bool>>>,
    reads: Option<Rc<RefCell<Reads>>>,
    /// Records read and written, by which the odds keep to a budget without a clock.
    effort: Cell<u64>,
    /// While a trial is on: each record that it has written, as it was before.
    overwritten: Option<Vec<(Id, Option<Record>)>>,
}

/// Where a draft stood when a [trial](Draft::begin_trial) began.
pub struct Trial {
    inserted: usize,
    named: usize,
}

/// What a command has looked at. If none of it is different, neither would the command be.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reads {
    #[serde(skip_serializing_if = "is_default")]
    pub records: BTreeSet<Id>,
    /// It went through every thing of these kinds.
    #[serde(skip_serializing_if = "is_default")]
    pub kinds: BTreeSet<Kind>,
    /// It went through every thing that is part of these.
    #[serde(skip_serializing_if = "is_default")]
    pub parts_of: BTreeSet<Id>,
    /// It looked for things by these folded names.
    #[serde(skip_serializing_if = "is_default")]
    pub names: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub everything: bool,
}

/// Of a town, the graph of the roads holds only that it is there and who knows of it.
fn alters_roads(old: Option<&Thing>, new: Option<&Thing>) -> bool {
    let has_other_readers = || old.map(Thing::readers) != new.map(Thing::readers);
    new.or(old).is_some_and(|it| it.is::<Road>() || (it.is::<Place>() && has_other_readers()))
}

impl<'a> Draft<'a> {
    pub fn new(state: &'a State, audience: Audience) -> Self {
        let (changes, changed, graph, named, secrets_named, reads, effort) = Default::default();
        Self {
            inserted: Vec::new(),
            has_peeked: None,
            overwritten: None,
            memo: Memo::default(),
            state,
            audience,
            changes,
            changed,
            graph,
            named,
            secrets_named,
            reads,
            effort,
        }
    }

    /// The same campaign, for the same audience, under other changes.
    pub fn with_changes(&self, changes: Changes) -> Self {
        let (reads, has_peeked) = (self.reads.clone(), self.has_peeked.clone());
        Self { changes, reads, has_peeked, ..Self::new(self.state, self.audience()) }
    }

    /// As it was before this command.
    pub fn before(&self) -> Self {
        self.with_changes(Changes::new())
    }

    /// The campaign as it was before this command, with nothing in it that an audience does not know.
    pub fn as_known_to(&self, audience: Audience) -> Self {
        Self::new(self.state, audience)
    }

    /// Begins some changes that may yet be taken back, at a cost that is only in proportion to them.
    pub fn begin_trial(&mut self) -> Trial {
        self.overwritten = Some(Vec::new());
        Trial { inserted: self.inserted.len(), named: self.named.get_mut().len() }
    }

    /// What a trial has looked up by name does not count as named by the line.
    pub fn end_trial(&mut self, trial: Trial, is_kept: bool) {
        let overwritten = self.overwritten.take().unwrap_or_default();
        self.named.get_mut().truncate(trial.named);
        if !is_kept {
            overwritten.into_iter().rev().for_each(|(id, record)| self.write(id, record));
            self.inserted.truncate(trial.inserted);
        }
    }

    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// Gives it other changes, and returns those that it had.
    pub fn replace_changes(&mut self, changes: Changes) -> Changes {
        self.memo = Memo::default();
        self.changed.take();
        self.graph.take();
        std::mem::replace(&mut self.changes, changes)
    }

    /// The effort since this was last asked.
    pub fn take_effort(&mut self) -> u64 {
        self.effort.take()
    }

    /// Counts work that reads and writes no record.
    pub fn note_effort(&self, effort: u64) {
        self.effort.update(|spent| spent + effort);
    }

    /// The same, for passing over so many items of a list.
    pub fn note_passing(&self, items: usize) {
        self.note_effort(items as u64 * PASSING_EFFORT);
    }

    pub fn note_reads(&mut self) {
        (self.reads, self.memo) = (Some(Rc::default()), Memo::default());
    }

    pub fn take_reads(&mut self) -> Reads {
        let mut reads = self.reads.take().unwrap_or_default().take();
        // A kind that has been gone through stands for all its things.
        let is_listed = |thing: &Thing| reads.everything || reads.kinds.contains(&thing.kind);
        reads.records.retain(|&id| !self.peek(id).is_some_and(is_listed));
        reads
    }

    fn note(&self, effort: u64, read: impl FnOnce(&mut Reads)) {
        self.note_effort(effort);
        if let Some(reads) = &self.reads {
            read(&mut reads.borrow_mut());
        }
    }

    pub(super) fn record(&self, id: Id) -> Option<&Record> {
        if id == Id::NONE {
            return None;
        }
        self.note(READ_EFFORT, |reads| reads.records.extend([id]));
        self.changes.get(&id).map_or_else(|| self.state.records.get(&id), Option::as_ref)
    }

    /// In the order they were added, hidden or not.
    pub(super) fn listed<'s, 'k>(
        &'s self,
        among: Among<'k>,
    ) -> impl Iterator<Item = &'s Thing> + use<'a, 's, 'k> {
        let things = || self.changes.values().flatten().filter_map(Record::thing);
        let index = || {
            self.note_effort(self.changes.len() as u64 * WRITE_EFFORT);
            let mut index = Index::default();
            things().for_each(|thing| index.replace(None, self.state.if_refiled(thing)));
            index
        };
        let (drafted, passed) = if self.changes.len() <= FEW_CHANGES {
            let held = things().filter(move |thing| among.holds(thing));
            let refiled = held.filter_map(|thing| self.state.if_refiled(thing));
            (Either::Left(refiled.sorted_by_key(|thing| thing.rank())), self.changes.len())
        } else {
            (Either::Right(self.changed.get_or_init(index).list(among).iter()), 0)
        };
        let recorded = self.state.index.list(among);
        let effort = READ_EFFORT + 2 * PASSING_EFFORT * passed as u64;
        self.note(effort, |reads| match among {
            Among::All => reads.everything = true,
            Among::Kind(kind) | Among::Link(_, kind) => reads.kinds.extend([kind.clone()]),
            Among::Owner(id) => reads.parts_of.extend([id]),
            Among::Name(key) => reads.names.extend([key.into()]),
        });
        let recorded = recorded.iter().filter_map(|old| match self.changes.get(&old.id) {
            Some(new) => new.as_ref()?.thing().filter(|new| new.is_filed_as(old)),
            None => Some(old),
        });
        let all = recorded.merge_by(drafted, |old, new| old.rank() < new.rank());
        all.map(Rc::as_ref).inspect(|_| self.note_effort(LISTED_EFFORT))
    }

    fn part_of<T: Part>(&self, thing: &Thing) -> Option<Tracked<T>> {
        self.note_effort(PART_EFFORT);
        thing.part()
    }

    fn note_writing(&self, id: Id) {
        let indexing = if self.changed.get().is_some() { WRITE_EFFORT } else { 0 };
        self.note(WRITE_EFFORT + indexing, |reads| reads.records.extend([id]));
    }

    fn write(&mut self, id: Id, record: Option<Record>) {
        self.note_writing(id);
        self.memo = Memo::default();
        if let Some(overwritten) = &mut self.overwritten {
            let recorded = || self.state.records.get(&id).cloned();
            overwritten.push((id, self.changes.get(&id).cloned().unwrap_or_else(recorded)));
        }
        let thing = record.as_ref().and_then(Record::thing).map(Rc::as_ref);
        if self.graph.get().is_some() && alters_roads(self.peek(id), thing) {
            self.graph.take();
        }
        let (old, new) = if self.state.records.get(&id) == record.as_ref() {
            (self.changes.remove(&id), None)
        } else {
            (self.changes.insert(id, record.clone()), record)
        };
        if let Some(index) = self.changed.get_mut() {
            let old = old.flatten();
            let [old, new] = [&old, &new].map(|it| self.state.if_refiled(it.as_ref()?.thing()?));
            index.replace(old, new);
        }
    }

    pub fn single<T: Single>(&self) -> T {
        self.glance_at_single().cloned().unwrap_or_default()
    }

    /// The same only to read, if it has ever been written.
    pub fn glance_at_single<T: Single>(&self) -> Option<&T> {
        self.record(T::ID)?.single()
    }

    pub fn put_single<T: Single>(&mut self, single: T) {
        self.write(T::ID, Some(Record::Single(T::KEY, Rc::new(single))));
    }

    pub fn date(&self) -> Option<Date> {
        self.single::<Calendar>().date
    }

    pub fn has_changed_the_date(&self, from: Option<Date>) -> bool {
        self.changes.contains_key(&Calendar::ID) && self.date() != from
    }

    /// The date, for a rule that cannot do without one.
    pub fn today(&self) -> Result<Date> {
        self.single::<Calendar>().today()
    }

    /// Follows a link. There is nothing at the end of one to a thing that is removed or hidden.
    pub fn thing(&self, id: impl Into<Option<Id>>) -> Option<&Thing> {
        self.any_thing(id.into()?).filter(|thing| self.sees(thing))
    }

    pub(super) fn any_thing(&self, id: Id) -> Option<&Thing> {
        self.record(id)?.thing().map(Rc::as_ref)
    }

    /// The same without counting as a read, for what has already noted a whole kind.
    pub(super) fn peek(&self, id: Id) -> Option<&Thing> {
        let record =
            self.changes.get(&id).map_or_else(|| self.state.records.get(&id), Option::as_ref);
        record?.thing().map(Rc::as_ref)
    }

    /// In the order they were added.
    pub fn things(&self) -> impl Iterator<Item = &Thing> {
        self.listed(Among::All).filter(|thing| self.sees(thing))
    }

    pub fn of_kind<'s>(&'s self, kind: &'s Kind) -> impl Iterator<Item = &'s Thing> {
        self.listed(Among::Kind(kind)).filter(|thing| self.sees(thing))
    }

    /// The things that are part of one.
    pub fn parts_of(&self, owner: Id) -> impl Iterator<Item = &Thing> {
        self.listed(Among::Owner(owner)).filter(|thing| self.sees(thing))
    }

    pub fn get<T: Part>(&self, id: impl Into<Option<Id>>) -> Option<Tracked<T>> {
        self.part_of(self.thing(id)?)
    }

    /// Another part of the same thing. A stand-in has every part, at its default.
    pub fn also<T: Part, U: Part>(&self, thing: &Tracked<U>) -> Tracked<T> {
        self.get(thing.id).unwrap_or_else(|| Tracked::stand_in(thing.name.as_str()))
    }

    /// In the order they were added.
    pub fn all<T: Part>(&self) -> impl Iterator<Item = Tracked<T>> {
        self.of_kind(const { &T::KIND }).filter_map(|thing| self.part_of(thing))
    }

    /// Those that pass a test, to change and [`put`](Self::put) back.
    pub fn select<T: Part>(&self, test: impl Fn(&Tracked<T>) -> bool) -> Vec<Tracked<T>> {
        self.all().filter(test).collect()
    }

    /// Those of one kind that are part of a thing.
    pub fn owned_by<T: Part>(&self, owner: Id) -> impl Iterator<Item = Tracked<T>> {
        self.parts_of(owner).filter_map(|thing| self.part_of(thing))
    }

    /// The same only to read, which is quicker than taking a copy of each.
    pub fn glance_at_owned<T: Part>(&self, owner: Id) -> impl Iterator<Item = (Id, &T)> {
        self.parts_of(owner).filter_map(|thing| self.glance_at(thing))
    }

    /// As [`all`](Self::all), only to read.
    pub fn glance_at_all<T: Part>(&self) -> impl Iterator<Item = (Id, &T)> {
        self.of_kind(const { &T::KIND }).filter_map(|thing| self.glance_at(thing))
    }

    fn glance_at<'t, T: Part>(&self, thing: &'t Thing) -> Option<(Id, &'t T)> {
        self.note_effort(PART_EFFORT);
        Some((thing.id, thing.parts.iter().find_map(|part| part.as_type())?))
    }

    /// Those whose `found by` field has a thing or a name, without passing over the others.
    pub fn linked_to<T: Part>(&self, link: impl Into<Link>) -> Vec<Tracked<T>> {
        self.ids_linked_to::<T>(link).into_iter().filter_map(|id| self.get(id)).collect()
    }

    /// The same, hidden or not.
    pub fn ids_linked_to<T: Part>(&self, link: impl Into<Link>) -> Vec<Id> {
        let link = link.into();
        self.listed(Among::Link(&link, const { &T::KIND })).map(|thing| thing.id).collect()
    }

    /// Writes back a part, and the side. A stand-in is not written.
    pub fn put<T: Part>(&mut self, part: &Tracked<T>) {
        let Some(thing) = self.any_thing(part.id) else { return };
        // A clock puts back every thing of a kind, and most are as they were.
        if thing.is_as(part) {
            return self.note_writing(part.id);
        }
        let mut thing = Thing { side: part.side, ..thing.clone() };
        thing.set_part(part.fields.clone());
        self.write(part.id, Some(Record::Thing(thing.into())));
    }

    /// Changes a thing in place, if it is there. It may be hidden: nothing is learnt of it.
    pub fn update<T: Part>(&mut self, id: impl Into<Option<Id>>, change: impl FnOnce(&mut T)) {
        if let Some(mut part) = id.into().and_then(|id| self.any_thing(id)?.part::<T>()) {
            change(&mut part);
            self.put(&part);
        }
    }

    /// Changes every thing of a kind, the hidden ones too.
    pub fn update_all<T: Part>(&mut self, change: impl Fn(&mut T)) {
        for id in self.ids_of(&T::KIND) {
            self.update(id, &change);
        }
    }

    /// Changes a thing of any kind in place, if it is there.
    pub fn update_thing(&mut self, id: Id, change: impl FnOnce(&mut Thing)) {
        if let Some(mut thing) = self.any_thing(id).cloned() {
            change(&mut thing);
            self.write(id, Some(Record::Thing(thing.into())));
        }
    }

    /// A thing, followed by those that are part of it, hidden or not. Components may have their own.
    pub fn with_parts(&self, id: Id) -> Vec<Id> {
        let mut all = vec![id];
        for part in self.listed(Among::Owner(id)) {
            if part.is_component() {
                all.extend(self.with_parts(part.id))
            } else {
                all.push(part.id)
            }
        }
        all
    }

    /// The thing that has it among its components, or theirs; or itself.
    pub fn top_of<'t>(&'t self, thing: &'t Thing) -> &'t Thing {
        let whole = self.thing(thing.owner.filter(|_| thing.is_component()));
        whole.map_or(thing, |whole| self.top_of(whole))
    }

    /// The components of a thing of a rulebook's kind, and theirs, hidden or not.
    pub fn components(&self, id: Id) -> Vec<Id> {
        let is_of_a_book = self.peek(id).is_some_and(|thing| thing.parts.is_empty());
        if is_of_a_book { self.with_parts(id).split_off(1) } else { Vec::new() }
    }

    /// Removes a thing and its parts, and takes a side's things off it.
    pub fn remove(&mut self, id: Id) {
        if self.any_thing(id).is_some_and(Thing::is_side) {
            let members = self.listed(Among::All).filter(|thing| thing.side == Some(id));
            for member in members.map(|thing| thing.id).collect_vec() {
                self.update_thing(member, |thing| thing.side = None);
            }
        }
        self.with_parts(id).into_iter().for_each(|id| self.write(id, None));
    }

    pub(super) fn insert(&mut self, kind: Kind, name: Name) -> Id {
        let drafted = self.changes.keys().next_back().copied().unwrap_or_default();
        let is_free =
            |id: &Id| !self.state.records.contains_key(id) && !self.changes.contains_key(id);
        let namesakes =
            self.state.recalled.ids.iter().filter(|it| it.0 == kind && it.1.key() == name.key());
        let recalled = namesakes.map(|&(.., id)| id).find(is_free);
        let id = recalled.unwrap_or_else(|| self.state.last_id.max(drafted).next());
        self.write(id, Some(Record::Thing(self.state.schema.blank(kind, id, name).into())));
        self.inserted.push(id);
        id
    }

    /// Every id that it has given out, in turn. Unlike [`added`](Self::added), this costs nothing.
    pub fn inserted(&self) -> &[Id] {
        &self.inserted
    }

    /// The things that this draft has added.
    pub fn added(&self) -> impl Iterator<Item = &Thing> {
        let new = self.changes.iter().filter(|(id, _)| !self.state.records.contains_key(id));
        new.filter_map(|(_, record)| record.as_ref()?.thing().map(Rc::as_ref))
    }

    /// The command that makes a kind, if `add` does not.
    pub fn made_by(&self, kind: &Kind) -> Option<&'static str> {
        self.state.schema.made_by(kind)
    }
}
