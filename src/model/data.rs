//! Structs that rule sets keep in a campaign, held without knowing their types.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};

use super::Id;
use super::keyed::Keyed;

/// Anything that can be compared, which the odds need, and stored, which the journal does.
pub trait Data: Any + Debug {
    fn equals(&self, other: &dyn Data) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
    fn to_json(&self) -> serde_json::Value;
    fn to_json_under(&self, key: &str) -> serde_json::Result<Box<RawValue>>;
}

impl<T: Any + Debug + Eq + Hash + Serialize> Data for T {
    fn equals(&self, other: &dyn Data) -> bool {
        other.as_type() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }

    fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("a record's maps have plain keys")
    }

    fn to_json_under(&self, key: &str) -> serde_json::Result<Box<RawValue>> {
        to_raw_value(&Keyed(key, self))
    }
}

impl dyn Data {
    pub fn as_type<T: Any>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

impl PartialEq for dyn Data {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

impl Eq for dyn Data {}

impl Hash for dyn Data {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.feed(hasher);
    }
}

/// A record that a campaign has one of, at its default until it is first changed.
pub trait Single: Data + Clone + Default + DeserializeOwned {
    const ID: Id;
    const KEY: &'static str;
}

/// Gives a [`Single`] its id and its key, which are part of the journal's format.
macro_rules! single {
    ($type:ty = $id:literal $key:literal) => {
        impl $crate::model::Single for $type {
            const ID: $crate::model::Id = $crate::model::Id::single($id);
            const KEY: &'static str = $key;
        }
    };
}
pub(crate) use single;
