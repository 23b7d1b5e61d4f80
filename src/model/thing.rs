//! A tracked thing: a name and a side, around the parts that rule sets keep in it.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::annex::Annexes;
use super::data::Data;
use super::{Id, Link, Name, Part, Readers, Tracked};
use crate::base::phrase::{Phrase, Tell};
use crate::base::text::Text;

/// Values by name, as the journal has them.
pub type Loose = serde_json::Map<String, serde_json::Value>;

/// A rulebook's hidden value is stored under this, so that it stays unseen if its book is lost.
pub const HIDDEN: &str = "#hidden";

/// A sort of thing. One that is a rulebook's own is stored as `BOOK:KIND`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Kind(Text);

impl Kind {
    /// The one kind that the model knows, since secrets belong to sides.
    pub const SIDE: Self = Self::new("side");

    pub const fn new(word: &'static str) -> Self {
        Self(Text::Borrowed(word))
    }

    pub fn stored_as(&self) -> &str {
        &self.0
    }

    /// As it is typed and shown.
    pub fn word(&self) -> &str {
        self.0.rsplit_once(':').map_or(&self.0, |(_, word)| word)
    }
}

impl From<String> for Kind {
    fn from(stored_as: String) -> Self {
        Self(stored_as.into())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

crate::base::phrase::told_as_words!(Kind);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thing {
    pub id: Id,
    pub kind: Kind,
    pub name: Name,
    pub side: Option<Id>,
    /// The fields that the referee or a rulebook has given it.
    pub own: Rc<Loose>,
    /// The type that a rulebook first gave it, and the strengths that came with that.
    pub starts: Rc<Loose>,
    /// Its place among the things, if a correction added it before some that have lower ids.
    pub order: Option<u64>,
    pub(super) secret: bool,
    /// The sides, other than its own, that know of it though it is secret.
    pub(super) known_to: Vec<Id>,
    /// The thing that it is part of, as one of its parts says.
    pub(super) owner: Option<Id>,
    /// What it can be found by, as one of its parts says.
    pub(super) link: Option<Link>,
    pub(super) parts: Vec<Rc<dyn Data>>,
    pub(super) annexes: Annexes,
    /// Stored fields that no part has claimed. They are written back as they were.
    pub(super) unknown: Rc<Loose>,
}

impl Thing {
    pub fn is<T: Part>(&self) -> bool {
        self.kind == T::KIND
    }

    /// Things are listed by this, which is in the order that the story added them.
    pub fn rank(&self) -> (u64, Id) {
        (self.order.unwrap_or(self.id.order()), self.id)
    }

    pub fn is_side(&self) -> bool {
        self.kind == Kind::SIDE
    }

    pub fn is_secret(&self) -> bool {
        self.secret
    }

    /// Whether it differs from what it was in more than who knows of it.
    pub fn has_changed_from(&self, was: &Self) -> bool {
        *self != Self { known_to: self.known_to.clone(), ..was.clone() }
    }

    /// What everybody may know of it, if it is no secret itself.
    pub fn without_hidden_values(&self) -> Self {
        let mut open = self.clone();
        Rc::make_mut(&mut open.own).retain(|_, value| value.get(HIDDEN).is_none());
        open
    }

    /// The side that it acts for: its own, or itself.
    pub fn party(&self) -> Option<Id> {
        if self.is_side() { Some(self.id) } else { self.side }
    }

    /// Who knows of it.
    pub fn readers(&self) -> Readers {
        if !self.secret {
            return Readers::EVERYONE;
        }
        Readers::only(self.party().into_iter().chain(self.known_to.iter().copied()))
    }

    /// The thing that this is part of, and is listed, revealed and removed with.
    pub fn owner(&self) -> Option<Id> {
        self.owner
    }

    /// Whether a rulebook has made it a part of another thing. It then has no fields to say so.
    pub fn is_component(&self) -> bool {
        self.owner.is_some() && self.parts.is_empty()
    }

    pub fn set_whole(&mut self, whole: impl Into<Option<Id>>) {
        self.owner = whole.into();
    }

    /// One of its parts, if it is of that part's kind.
    pub fn part<T: Part>(&self) -> Option<Tracked<T>> {
        let part = self.parts.iter().find(|part| part.as_type::<T>().is_some())?;
        let fields = (Rc::clone(part) as Rc<dyn Any>).downcast().ok()?;
        Some(Tracked { id: self.id, name: self.name.clone(), side: self.side, fields })
    }

    /// Whether it has just this part and side.
    pub(super) fn is_as<T: Part>(&self, part: &Tracked<T>) -> bool {
        self.side == part.side && self.parts.iter().any(|own| own.equals(&*part.fields))
    }

    pub(super) fn set_part<T: Part>(&mut self, fields: Rc<T>) {
        if T::HAS_OWNER {
            self.owner = fields.owner();
        }
        if T::HAS_LINK {
            self.link = fields.link();
        }
        match self.parts.iter_mut().find(|part| part.as_type::<T>().is_some()) {
            Some(part) => *part = fields,
            None => self.parts.push(fields),
        }
    }
}

/// Of what rules change, which is enough to tell the positions of the odds apart.
impl Hash for Thing {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.id, self.side, &self.parts, &self.annexes).hash(hasher);
        self.own.values().for_each(|value| value.hash(hasher));
    }
}

impl Tell for Thing {
    fn tell(&self, phrase: &mut Phrase) {
        Phrase::thing(self.id, self.name.as_str()).tell(phrase);
    }
}
