//! Who knows of what. These are for the engine and the referee: a rule has no need of them,
//! except to [`reveal`](Draft::reveal) something.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::index::Among;
use super::{Audience, Draft, Id, Kind, Readers, Thing};
use crate::base::text::{fold, tidy};

impl Draft<'_> {
    /// Whose knowledge it has. Naming a hidden thing makes that the referee's.
    pub fn audience(&self) -> Audience {
        if self.has_named_a_secret() { Audience::Referee } else { self.audience }
    }

    /// Gives it another audience, and returns the one before.
    pub fn replace_audience(&mut self, audience: Audience) -> Audience {
        std::mem::replace(&mut self.audience, audience)
    }

    /// From now on it has what an audience knows and no more, whatever it has named or seen.
    pub fn confine_to(&mut self, audience: Audience) {
        (self.audience, self.has_peeked) = (audience, None);
        self.secrets_named = Default::default();
    }

    /// From now on it finds hidden things too, though not by their names.
    pub fn see_everything(&mut self) {
        self.has_peeked = Some(Rc::default());
    }

    /// Whether it may look at something that its audience does not know of. It is taken to do so.
    pub fn peeks(&self) -> bool {
        self.has_peeked.as_ref().inspect(|has_peeked| has_peeked.set(true)).is_some()
    }

    pub fn has_peeked(&self) -> bool {
        self.has_peeked.as_ref().is_some_and(|has_peeked| has_peeked.get())
    }

    pub(super) fn sees(&self, thing: &Thing) -> bool {
        self.knows(thing) || self.peeks()
    }

    /// Whether its audience knows of a thing.
    pub(super) fn knows(&self, thing: &Thing) -> bool {
        !thing.secret || thing.readers().include(self.audience())
    }

    /// Who knows of a thing; or who knew, if this draft has removed it.
    pub fn readers(&self, id: Id) -> Readers {
        let drafted = self.changes.get(&id).and_then(Option::as_ref);
        let thing = drafted.or_else(|| self.state.records.get(&id)).and_then(|it| it.thing());
        thing.map_or(Readers::EVERYONE, |thing| thing.readers())
    }

    /// Every thing of a kind, hidden or not.
    pub fn ids_of(&self, kind: &Kind) -> Vec<Id> {
        self.listed(Among::Kind(kind)).map(|thing| thing.id).collect()
    }

    pub fn has_named_a_secret(&self) -> bool {
        !self.secrets_named.borrow().is_empty()
    }

    /// It has named a hidden thing, and has not since revealed it as firing a mine does.
    pub fn still_names_a_secret(&self) -> bool {
        self.secrets_named.borrow().iter().any(|&id| !self.readers(id).is_everyone())
    }

    pub fn is_in_secret(&self) -> bool {
        self.audience != Audience::Public || self.still_names_a_secret()
    }

    pub(super) fn is_hidden_name(&self, name: &str) -> bool {
        self.bearing(&fold(name)).any(|thing| !thing.is_side() && !self.knows(thing))
    }

    pub fn has_secrets(&self) -> bool {
        !self.state.secret_entries.is_empty()
    }

    pub fn is_secret_entry(&self, number: u32) -> bool {
        self.state.secret_entries.contains(&number)
    }

    pub fn last_secret_entry(&self) -> u32 {
        self.state.secret_entries.last().copied().unwrap_or(0)
    }

    /// Makes a thing public, with its parts and its side.
    pub fn reveal(&mut self, id: Id) {
        let side = self.any_thing(id).and_then(|thing| thing.side);
        for id in self.with_parts(id).into_iter().chain(side) {
            self.reveal_alone(id);
        }
    }

    pub fn reveal_alone(&mut self, id: Id) {
        self.update_thing(id, |thing| (thing.secret, thing.known_to) = (false, Vec::new()));
    }

    pub fn conceal(&mut self, id: Id) {
        self.update_thing(id, |thing| thing.secret = true);
    }

    /// Lets a side know of a secret thing that is not its own.
    pub fn make_known(&mut self, id: Id, side: Id) {
        if !self.readers(id).include(Audience::Side(side)) {
            self.update_thing(id, |thing| thing.known_to.push(side));
            self.components(id).into_iter().for_each(|part| self.make_known(part, side));
        }
    }

    /// The things that free text names, hidden or not. This is only a safety net for what the
    /// referee has written: what a rule says has its things as pieces.
    pub fn named_in(&self, text: &str) -> Vec<&Thing> {
        let (text, index) = (fold(&tidy(text)), &self.state.index);
        let lengths = index.list(Among::All).iter().map(|thing| thing.name.key().len());
        let longest_first = Vec::from_iter(BTreeSet::from_iter(lengths).into_iter().rev());
        let is_letter_before = |at: usize| text[..at].ends_with(char::is_alphanumeric);
        let (mut named, mut public_until) = (BTreeMap::new(), 0);
        for (start, _) in text.char_indices().filter(|&(at, _)| !is_letter_before(at)) {
            for end in longest_first.iter().map(|length| start + length) {
                let after =
                    text.get(end..).filter(|after| !after.starts_with(char::is_alphanumeric));
                let things = after.map_or(&[][..], |_| index.list(Among::Name(&text[start..end])));
                if things.iter().any(|thing| !thing.secret) {
                    public_until = public_until.max(end);
                }
                // A secret "North" is not named by the public "North Bastion", nor a sighting by its
                // force, if that is in plain sight.
                let is_named = |thing: &&Rc<Thing>| !thing.secret || end > public_until;
                named
                    .extend(things.iter().filter(is_named).map(|thing| (thing.id, thing.as_ref())));
            }
        }
        named.into_values().collect()
    }

    pub fn is_secret_named_in(&self, text: &str) -> bool {
        self.has_secrets() && self.named_in(text).iter().any(|it| self.is_secret_in_text(it.id))
    }

    /// The same, for only the things that this draft's audience does not know of.
    pub fn has_hidden_name_in(&self, text: &str) -> bool {
        self.has_secrets()
            && self.named_in(text).iter().any(|thing| !thing.is_side() && !self.knows(thing))
    }

    /// "The French" must not hide a note because their first unit was a secret one.
    pub fn is_secret_in_text(&self, id: Id) -> bool {
        let thing = self.state.records.get(&id).and_then(|record| record.thing());
        thing.is_some_and(|thing| thing.secret && !thing.is_side())
    }
}
