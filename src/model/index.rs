//! Things by kind, by name, by owner and by link, so that no look-up has to pass over them all.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Id, Kind, Link, Thing};

/// In order of [rank](Thing::rank).
type List = Vec<Rc<Thing>>;

#[derive(Debug, Clone, Default)]
pub struct Index {
    all: List,
    by_kind: FxHashMap<Kind, List>,
    by_name: FxHashMap<String, List>,
    by_owner: FxHashMap<Id, List>,
    by_link: FxHashMap<Kind, FxHashMap<Link, List>>,
}

/// Which things are wanted.
#[derive(Clone, Copy)]
pub enum Among<'a> {
    All,
    Kind(&'a Kind),
    /// By its folded form.
    Name(&'a str),
    Owner(Id),
    Link(&'a Link, &'a Kind),
}

impl Among<'_> {
    pub fn holds(self, thing: &Thing) -> bool {
        match self {
            Self::All => true,
            Self::Kind(kind) => thing.kind == *kind,
            Self::Name(key) => thing.name.key() == key,
            Self::Owner(id) => thing.owner == Some(id),
            Self::Link(link, kind) => thing.kind == *kind && thing.link.as_ref() == Some(link),
        }
    }
}

impl Thing {
    /// Whether it is in just the same lists as another version of it.
    pub(super) fn is_filed_as(&self, other: &Self) -> bool {
        (&self.kind, &self.name, self.owner, &self.link, self.order)
            == (&other.kind, &other.name, other.owner, &other.link, other.order)
    }
}

impl Index {
    pub fn list(&self, among: Among) -> &[Rc<Thing>] {
        let list = match among {
            Among::All => Some(&self.all),
            Among::Kind(kind) => self.by_kind.get(kind),
            Among::Name(key) => self.by_name.get(key),
            Among::Owner(id) => self.by_owner.get(&id),
            Among::Link(link, kind) => self.by_link.get(kind).and_then(|lists| lists.get(link)),
        };
        list.map_or(&[], Vec::as_slice)
    }

    /// Follows the change of one record from `old` to `new`.
    pub fn replace(&mut self, old: Option<&Rc<Thing>>, new: Option<&Rc<Thing>>) {
        change(&mut self.all, old, new);
        refile(&mut self.by_kind, old, new, |thing| Some(&thing.kind));
        refile(&mut self.by_name, old, new, |thing| Some(thing.name.key()));
        refile(&mut self.by_owner, old, new, |thing| thing.owner.as_ref());
        if let Some(linked) = old.into_iter().chain(new).find(|thing| thing.link.is_some()) {
            let lists = self.by_link.entry(linked.kind.clone()).or_default();
            refile(lists, old, new, |thing| thing.link.as_ref());
        }
    }
}

fn refile<K: ?Sized + Eq + Hash + ToOwned<Owned: Eq + Hash>>(
    lists: &mut FxHashMap<K::Owned, List>,
    old: Option<&Rc<Thing>>,
    new: Option<&Rc<Thing>>,
    key: impl Fn(&Thing) -> Option<&K>,
) {
    let (from, to) = (old.and_then(|it| key(it)), new.and_then(|it| key(it)));
    if let Some(list) = from.filter(|_| from != to).and_then(|from| lists.get_mut(from)) {
        change(list, old, None);
    }
    if let Some(to) = to {
        match lists.get_mut(to) {
            Some(list) => change(list, old, new),
            None => drop(lists.insert(to.to_owned(), Vec::from_iter(new.cloned()))),
        }
    }
}

fn change(list: &mut List, old: Option<&Rc<Thing>>, new: Option<&Rc<Thing>>) {
    if old.zip(new).is_some_and(|(old, new)| old.order != new.order) {
        change(list, old, None);
    }
    let Some(rank) = new.or(old).map(|thing| thing.rank()) else { return };
    match (list.binary_search_by_key(&rank, |thing| thing.rank()), new) {
        (Ok(at), Some(new)) => list[at] = new.clone(),
        (Err(at), Some(new)) => list.insert(at, new.clone()),
        (Ok(at), None) => drop(list.remove(at)),
        (Err(_), None) => {}
    }
}
