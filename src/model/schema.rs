//! Which parts each kind has and which single records there are, for reading and writing them.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Result, Value};

use super::keyed::Keyed;
use super::thing::Loose;
use super::{
    Alliances, Annex, Calendar, Changes, Id, Kind, Name, Part, Record, Revealed, RevealedPasts,
    Rulings, Settings, Single, Thing,
};
use crate::base::is_default;
use crate::base::text::unraw;

/// [`Changes`] as the journal has them.
pub type StoredChanges = BTreeMap<Id, Box<RawValue>>;

#[derive(Debug, Clone)]
pub struct Schema {
    kinds: FxHashMap<Kind, KindSchema>,
    singles: BTreeMap<Id, SingleReader>,
    annexes: BTreeMap<&'static str, AnnexReader>,
}

type AnnexReader = fn(&mut Thing, &Value) -> Result<()>;

#[derive(Debug, Clone, Default)]
struct KindSchema {
    made_by: Option<&'static str>,
    parts: Vec<PartSchema>,
}

#[derive(Debug, Clone)]
struct PartSchema {
    of: TypeId,
    stored: &'static [&'static str],
    /// Gives a thing this part, from its stored fields.
    read: fn(&mut Thing, &Value) -> Result<()>,
    add_default: fn(&mut Thing),
}

type SingleReader = fn(&Value) -> Result<Option<Record>>;

/// A thing as the journal has it, under its kind.
#[derive(Serialize, Deserialize)]
struct StoredThing {
    id: Id,
    name: Name,
    #[serde(default, skip_serializing_if = "is_default")]
    side: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    secret: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    known_to: Vec<Id>,
    fields: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    own: Rc<Loose>,
    #[serde(default, skip_serializing_if = "is_default")]
    starts: Rc<Loose>,
    #[serde(default, skip_serializing_if = "is_default")]
    order: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    annexes: Loose,
    #[serde(default, skip_serializing_if = "is_default")]
    part_of: Option<Id>,
}

impl Default for Schema {
    fn default() -> Self {
        let (kinds, singles, annexes) = Default::default();
        let mut schema = Self { kinds, singles, annexes };
        schema.add_single::<Settings>();
        schema.add_single::<Calendar>();
        schema.add_single::<Rulings>();
        schema.add_single::<Revealed>();
        schema.add_single::<RevealedPasts>();
        schema.add_single::<Alliances>();
        schema
    }
}

impl Schema {
    pub fn add_part<T: Part>(&mut self) {
        let kind = self.kinds.entry(T::KIND).or_default();
        if kind.parts.iter().all(|part| part.of != TypeId::of::<T>()) {
            kind.made_by = kind.made_by.or(T::MADE_BY);
            kind.parts.push(PartSchema {
                of: TypeId::of::<T>(),
                stored: T::STORED,
                read: |thing, fields| T::deserialize(fields).map(|it| thing.set_part(it.into())),
                add_default: |thing| thing.set_part(Rc::<T>::default()),
            });
        }
    }

    pub fn add_single<T: Single>(&mut self) {
        self.singles.insert(T::ID, |stored| {
            let read = stored.get(T::KEY).map(T::deserialize).transpose()?;
            Ok(read.map(|single| Record::Single(T::KEY, Rc::new(single))))
        });
    }

    pub fn add_annex<T: Annex>(&mut self) {
        self.annexes.insert(T::KEY, |thing, stored| {
            T::deserialize(stored).map(|annex| thing.set_annex(annex))
        });
    }

    /// The command that makes a kind, if `add` does not.
    pub fn made_by(&self, kind: &Kind) -> Option<&'static str> {
        self.kinds.get(kind)?.made_by
    }

    /// A thing with every field at its default.
    pub(super) fn blank(&self, kind: Kind, id: Id, name: Name) -> Thing {
        let mut bare = Self::bare(kind, id, name);
        let parts = self.kinds.get(&bare.kind).map_or(&[][..], |kind| &kind.parts);
        parts.iter().for_each(|part| (part.add_default)(&mut bare));
        bare
    }

    fn bare(kind: Kind, id: Id, name: Name) -> Thing {
        let (own, starts, known_to, parts, annexes, unknown) = Default::default();
        Thing {
            id,
            kind,
            name,
            side: None,
            own,
            starts,
            order: None,
            secret: false,
            known_to,
            owner: None,
            link: None,
            parts,
            annexes,
            unknown,
        }
    }

    fn filled(&self, mut thing: Thing, fields: Value) -> Result<Thing> {
        let parts = self.kinds.get(&thing.kind).map_or(&[][..], |kind| &kind.parts);
        parts.iter().try_for_each(|part| (part.read)(&mut thing, &fields))?;
        if let Value::Object(mut unknown) = fields {
            let known = || parts.iter().flat_map(|part| part.stored);
            unknown.retain(|key, _| known().all(|own| unraw(own) != key));
            thing.unknown = unknown.into();
        }
        Ok(thing)
    }

    pub fn read(&self, id: Id, json: &str) -> Result<Option<Record>> {
        if id >= Id::NONE.next() {
            let Some(Keyed(kind, stored)) = serde_json::from_str(json)? else { return Ok(None) };
            let StoredThing {
                id,
                name,
                side,
                secret,
                known_to,
                fields,
                own,
                starts,
                order,
                annexes,
                part_of,
            } = stored;
            let mut thing =
                Thing { side, secret, known_to, own, starts, order, ..Self::bare(kind, id, name) };
            thing.owner = part_of;
            for (key, annex) in &annexes {
                self.annexes.get(key.as_str()).map(|read| read(&mut thing, annex)).transpose()?;
            }
            return Ok(Some(Record::Thing(self.filled(thing, fields)?.into())));
        }
        let Some(stored) = serde_json::from_str::<Option<Value>>(json)? else { return Ok(None) };
        let known = self.singles.get(&id).map(|read| read(&stored)).transpose()?.flatten();
        Ok(Some(known.unwrap_or_else(|| Record::Unknown(stored.into()))))
    }

    pub fn read_all(&self, stored: &StoredChanges) -> Result<Changes> {
        let mut changes = Changes::new();
        for (&id, json) in stored {
            changes.insert(id, self.read(id, json.get())?);
        }
        Ok(changes)
    }

    pub fn write_all(changes: &Changes) -> StoredChanges {
        // `collect` would sort them first.
        let mut stored = StoredChanges::new();
        stored.extend(changes.iter().map(|(&id, record)| (id, Self::write(record.as_ref()))));
        stored
    }

    pub fn write(record: Option<&Record>) -> Box<RawValue> {
        let written = match record {
            None => to_raw_value(&Value::Null),
            Some(Record::Unknown(stored)) => to_raw_value(stored),
            Some(Record::Single(key, data)) => (**data).to_json_under(key),
            Some(Record::Thing(thing)) => {
                let Thing {
                    id,
                    kind,
                    name,
                    side,
                    own,
                    starts,
                    order,
                    secret,
                    known_to,
                    parts,
                    annexes,
                    unknown,
                    ..
                } = Thing::clone(thing);
                let mut fields = Loose::new();
                for part in parts {
                    match (*part).to_json() {
                        Value::Object(first) if fields.is_empty() => fields = first,
                        Value::Object(more) => fields.extend(more),
                        _ => {}
                    }
                }
                fields.extend(Rc::unwrap_or_clone(unknown));
                let stored = StoredThing {
                    id,
                    name,
                    side,
                    secret,
                    known_to,
                    fields: fields.into(),
                    own,
                    starts,
                    order,
                    part_of: thing.owner.filter(|_| thing.is_component()),
                    annexes: annexes
                        .iter()
                        .map(|(&key, annex)| (key.into(), (**annex).to_json()))
                        .collect(),
                };
                to_raw_value(&Keyed(kind, stored))
            }
        };
        written.expect("a record's maps have plain keys")
    }
}
