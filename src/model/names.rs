//! Finding things by name, and naming new ones.

use itertools::Either;

use super::index::Among;
use super::{Audience, Draft, Id, Kind, Name, Part, Thing, Tracked};
use crate::base::error::{Result, error};
use crate::base::matching::{self, Match};
use crate::base::name::quote;
use crate::base::phrase::Phrase;
use crate::base::text::{fold, list};

impl Draft<'_> {
    /// The things with a folded name, hidden or not.
    pub(super) fn bearing(&self, key: &str) -> impl Iterator<Item = &Thing> {
        self.listed(Among::Name(key)).filter(|thing| self.goes_by_its_name(thing))
    }

    /// The thing with exactly this name.
    pub fn called(&self, name: &str) -> Option<&Thing> {
        self.bearing(&fold(name)).find(|thing| self.knows(thing))
    }

    /// The same, for a word that the referee has typed: a hidden thing answers to its full name
    /// and to nothing less. In a side's view, it does not answer at all.
    pub fn answering_to(&self, name: &str) -> Option<&Thing> {
        let is_referee_typing = !matches!(self.audience(), Audience::Side(_));
        let key = fold(name);
        let recalled = self.state.recalled.names.get(&key).and_then(|&id| self.any_thing(id));
        let mut answering = recalled.into_iter().chain(self.bearing(&key));
        answering.find(|thing| is_referee_typing || self.knows(thing))
    }

    /// A thing that a line has named, which may be a hidden one.
    pub fn named_thing(&self, id: Id) -> Option<&Thing> {
        self.any_thing(id)
    }

    /// Records that the line has named a thing. If that is hidden, all that follows is secret.
    pub fn note_found(&self, word: &str, id: Id) {
        self.note_argument(id);
        self.named.borrow_mut().push((word.into(), id));
    }

    /// The same for one of the command's arguments, which are on record already.
    pub fn note_argument(&self, id: Id) {
        if !self.readers(id).include(self.audience) {
            self.secrets_named.borrow_mut().push(id);
        }
    }

    /// The same, if a word is the full name of a thing of some kinds, or of any but a side.
    pub fn note_named(&self, word: &str, kinds: &[Kind]) -> Option<&Thing> {
        let fits = |thing: &&Thing| match kinds {
            [] => !thing.is_side(),
            kinds => kinds.contains(&thing.kind),
        };
        self.answering_to(word).filter(fits).inspect(|thing| self.note_found(word, thing.id))
    }

    /// Tells a field of text, which may be a thing's name: as that thing, or not at all if it is
    /// hidden.
    pub fn mention(&self, text: &Option<String>) -> Option<Phrase> {
        let text = text.as_deref().filter(|text| !self.is_hidden_name(text))?;
        Some(self.called(text).map_or_else(|| text.into(), Phrase::of))
    }

    /// The things that the line has named, each with the word that found it.
    pub fn named(&self) -> Vec<(String, Id)> {
        self.named.borrow().clone()
    }

    /// Looks a word up among some kinds of thing, or among all if `kinds` is empty.
    pub fn search<'s>(&'s self, word: &str, kinds: &[Kind]) -> Match<&'s Thing> {
        let fits = |thing: &&Thing| kinds.is_empty() || kinds.contains(&thing.kind);
        if let Some(thing) = self.answering_to(word).filter(fits) {
            return Match::One(thing);
        }
        let among = match kinds {
            [] => Either::Left(self.listed(Among::All)),
            kinds => Either::Right(kinds.iter().flat_map(|kind| self.listed(Among::Kind(kind)))),
        };
        let among = among.filter(|thing| self.knows(thing) && self.goes_by_its_name(thing));
        // A component's name begins with that of its whole, and must not make that ambiguous.
        let (components, wholes): (Vec<_>, Vec<_>) = among.partition(|thing| thing.is_component());
        let find = |things: Vec<&'s Thing>| {
            matching::find(word, things.into_iter().map(|thing| (&thing.name, thing)))
        };
        match (find(wholes), find(components)) {
            (Match::Nothing, found) | (Match::Near(_), found @ Match::One(_)) => found,
            (found, _) => found,
        }
    }

    /// The thing that a typed word means.
    pub fn find(&self, word: &str, kinds: &[Kind]) -> Result<&Thing> {
        self.look_up(word, kinds).inspect(|thing| self.note_found(word, thing.id))
    }

    /// The same, without counting as having named it.
    pub fn look_up(&self, word: &str, kinds: &[Kind]) -> Result<&Thing> {
        let what =
            if (1..=3).contains(&kinds.len()) { list(kinds, "or") } else { "tracked thing".into() };
        self.search(word, kinds).or_error(&what, word).map_err(|fault| {
            match (self.called(word), kinds) {
                (Some(other), _) => {
                    error!("{} will not do here: it is of the kind {}", other.name, other.kind)
                        .hint(format!("this takes: {}", list(kinds, "or")))
                }
                (None, [kind, ..])
                    if self.made_by(kind).is_none() && self.may_be_new(word, kind) =>
                {
                    fault.or_hint(format!("`add {kind} {}` tracks it", quote(word)))
                }
                _ => fault.or_hint("`show` lists what is tracked"),
            }
        })
    }

    /// A word of plain small letters is more likely a stray one, once there are things of its kind.
    fn may_be_new(&self, word: &str, kind: &Kind) -> bool {
        let is_plain = word.chars().all(char::is_lowercase);
        !is_plain || self.of_kind(kind).next().is_none()
    }

    /// Checks that a name is free for a new thing, or for `itself`.
    pub fn free_name(&self, typed: &str, itself: Option<Id>) -> Result<Name> {
        let name = Name::new(typed)?;
        let Some(other) = self.answering_to(name.as_str()).filter(|it| Some(it.id) != itself)
        else {
            return Ok(name);
        };
        self.note_found(typed, other.id);
        Err(error!("the {} {} has that name already", other.kind, other.name)
            .hint("choose another name, or change that one with `set`, `rename` or `remove`"))
    }

    /// Adds a blank thing under a name that the referee has chosen.
    pub fn add(&mut self, kind: Kind, name: &str) -> Result<Id> {
        Ok(self.insert(kind, self.free_name(name, None)?))
    }

    /// Adds a thing that a rule has made, numbering its name if that is taken. A part of a secret
    /// thing is secret too.
    pub fn make<T: Part>(&mut self, name: &str, side: Option<Id>, fields: T) -> Tracked<T> {
        let name = self.make_room_for(name);
        let made =
            Tracked { id: self.insert(T::KIND, name.clone()), name, side, fields: fields.into() };
        self.put(&made);
        if made.owner().is_some_and(|owner| !self.readers(owner).is_everyone()) {
            self.conceal(made.id);
        }
        made
    }

    /// The same for a blank thing of any kind.
    pub fn make_blank(&mut self, kind: Kind, name: &str) -> Result<Id> {
        let name = self.make_room_for(Name::new(name)?.as_str());
        Ok(self.insert(kind, name))
    }

    /// Gives the components that are called after a thing its new name.
    pub fn rename_components(&mut self, whole: Id, old: &str, new: &str) -> Result<()> {
        for id in self.components(whole) {
            let own = self.any_thing(id).and_then(|part| part.name.as_str().strip_prefix(old));
            if let Some(own) = own.filter(|own| own.starts_with(' ')) {
                let name = self.free_name(&format!("{new}{own}"), Some(id))?;
                self.update_thing(id, |part| part.name = name);
            }
        }
        Ok(())
    }

    /// Calls a component after the thing that has it now, if it was called after another.
    pub fn rename_moved(&mut self, id: Id, old: &str, new: &str) {
        let own = self.any_thing(id).and_then(|part| part.name.as_str().strip_prefix(old));
        if let Some(own) = own.filter(|own| own.starts_with(' ') && old != new)
            && let Ok(name) = Name::new(&format!("{new}{own}"))
        {
            let name = self.make_room_for(name.as_str());
            self.update_thing(id, |part| part.name = name);
        }
    }

    fn make_room_for(&mut self, name: &str) -> Name {
        let (name, hidden) = self.numbered(name, |thing| self.knows(thing));
        // A hidden thing gives way, or the gap in the numbers would tell of it.
        if let Some(hidden) = hidden {
            let (other, _) = self.numbered(name.as_str(), |_| true);
            self.update_thing(hidden, |thing| thing.name = other);
        }
        name
    }

    /// The first of `name`, `name-2`… that nothing in the way has, and any other thing that has it.
    fn numbered(&self, name: &str, is_in_the_way: impl Fn(&Thing) -> bool) -> (Name, Option<Id>) {
        let mut free = name.to_owned();
        let mut number = 1;
        loop {
            match self.bearing(&fold(&free)).next() {
                Some(holder) if is_in_the_way(holder) => number += 1,
                holder => return (free.into(), holder.map(|thing| thing.id)),
            }
            free = format!("{name}-{number}");
        }
    }

    /// The side of this name, made if it is new. Using a secret side openly makes it public.
    pub fn side_called(&mut self, word: &str) -> Result<Id> {
        let id = match self.search(word, &[Kind::SIDE]) {
            Match::One(side) => side.id,
            Match::Several(names) => return Err(matching::ambiguous(word, &names)),
            Match::Near(_) | Match::Nothing => self.add(Kind::SIDE, word)?,
        };
        if self.audience() == Audience::Public {
            self.reveal(id);
        }
        self.named.get_mut().push((word.into(), id));
        Ok(id)
    }
}
