//! The fog of war, and what shows through it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Place;
use crate::base::calendar::Date;
use crate::base::is_default;
use crate::model::index::Among;
use crate::model::{
    Audience, Draft, Id, Link, Name, Part, Record, Single, Thing, Tracked, fields, single,
};

single!(Fog = 6 "fog");

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Fog {
    pub is_on: bool,
    /// Things that were made secret on purpose, and so stay hidden when it lifts.
    #[serde(skip_serializing_if = "is_default")]
    pub kept: BTreeSet<Id>,
}

fields! {
    /// What a side believes of an enemy force, rightly or not. It is a secret of the side that
    /// believes it, and has the force's name, so that in that side's view it stands for the force.
    /// It holds only copies: nothing that befalls the force can show through it.
    pub struct Sighting: "sighting", made by "sighting", found by force {
        /// the town where it was seen, or that it was coming from
        place: Option<Id> [Place],
        /// the town at the other end, if it was seen on a road
        towards: Option<Id> [Place],
        /// its strength, as it was judged
        men: u32,
        /// the date on which it was seen
        seen: Option<Date>,
    }
    bookkeeping {
        /// `None` if there never was one.
        force: Option<Id>,
        /// The side that it was seen to be of.
        enemy: Option<Id>,
    }
}

impl Draft<'_> {
    /// It is asked for every army, so it makes no copy of the list of what is kept.
    pub fn is_foggy(&self) -> bool {
        self.record(Fog::ID).and_then(Record::single::<Fog>).is_some_and(|fog| fog.is_on)
    }

    /// A sighting has its force's name only in a side's view. Elsewhere the name is the force's,
    /// or is free.
    pub(in crate::model) fn goes_by_its_name(&self, thing: &Thing) -> bool {
        !thing.is::<Sighting>() || matches!(self.audience(), Audience::Side(_))
    }

    /// What a side believes of a force, which it may know by an older name, or of a phantom.
    pub fn belief(&self, side: Id, force: Option<Id>, name: &Name) -> Option<Tracked<Sighting>> {
        let (link, kind) = (force.map(Link::To), const { &Sighting::KIND });
        let of_force = link.iter().flat_map(|link| self.listed(Among::Link(link, kind)));
        let found = of_force.chain(self.listed(Among::Name(name.key())));
        let of_the_side = found.filter(|it| it.side == Some(side) && self.sees(it));
        of_the_side.filter_map(Thing::part::<Sighting>).min_by_key(|it| it.id)
    }

    /// Takes the place of whatever the side believed of that force.
    pub fn believe(&mut self, side: Id, name: Name, belief: Sighting) -> Tracked<Sighting> {
        let id = match self.belief(side, belief.force, &name) {
            Some(old) => old.id,
            None => self.insert(Sighting::KIND, name.clone()),
        };
        self.update_thing(id, |thing| (thing.name, thing.secret) = (name.clone(), true));
        let sighting = Tracked { id, name, side: Some(side), fields: belief.into() };
        self.put(&sighting);
        sighting
    }
}
