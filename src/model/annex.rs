//! What the core keeps in a thing of any kind, like its orders. A part belongs to one kind.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::de::DeserializeOwned;

use super::data::Data;
use super::{Draft, Id, Thing};

/// One that is at its default is not kept.
pub trait Annex: Data + Clone + Default + PartialEq + DeserializeOwned {
    /// It is part of the journal's format.
    const KEY: &'static str;
}

pub(super) type Annexes = BTreeMap<&'static str, Rc<dyn Data>>;

impl Thing {
    pub fn annex<T: Annex>(&self) -> Option<&T> {
        self.annexes.get(T::KEY)?.as_type()
    }

    pub(super) fn set_annex<T: Annex>(&mut self, annex: T) {
        if annex == T::default() {
            self.annexes.remove(T::KEY);
        } else {
            self.annexes.insert(T::KEY, Rc::new(annex));
        }
    }
}

impl Draft<'_> {
    pub fn annex<T: Annex>(&self, id: Id) -> T {
        self.thing(id).and_then(Thing::annex).cloned().unwrap_or_default()
    }

    pub fn put_annex<T: Annex>(&mut self, id: Id, annex: T) {
        self.update_thing(id, |thing| thing.set_annex(annex));
    }
}
