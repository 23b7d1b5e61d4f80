//! What rule sets tell a chronicle: which entries make up a battle or a siege, and how it stands.
//!
//! All of it is read from the campaign as its reader knew it, so it holds for any entry, however
//! old, and can give nothing away.

use std::collections::BTreeSet;

use super::{Game, Victories};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::model::{Changes, Id, Kind, Record, State, Thing};

/// One entry, as the change that it made.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub before: &'a Game<'a>,
    pub after: &'a Game<'a>,
    /// The things that it named or told of.
    pub about: &'a [Id],
    /// What has changed since the reader's last step. With none, anything may have.
    pub changed: Option<&'a Changed>,
}

/// What some entries have changed. A chronicle looks again only at that, or its cost would be the
/// number of entries times the number of things.
#[derive(Default)]
pub struct Changed {
    /// With the things that those records are or were parts of.
    pub records: BTreeSet<Id>,
    pub kinds: BTreeSet<Kind>,
}

impl Changed {
    /// Takes in some changes that are about to be made.
    pub fn add(&mut self, changes: &Changes, state: &State) {
        for (&id, record) in changes {
            self.records.insert(id);
            for thing in record.iter().filter_map(Record::thing).chain(state.thing(id)) {
                self.records.extend(thing.owner());
                self.kinds.insert(thing.kind.clone());
            }
        }
    }
}

/// Offered by a set that has battles or sieges: the one that an entry is part of, if any.
pub struct Engagements(pub fn(Step) -> Option<Engagement>);

/// Offered by a set whose sieges may be opened by orders, while the date moves: those that an entry
/// has opened so, each with its first day.
pub struct Openings(pub fn(Step) -> Vec<(Engagement, Date)>);

/// Offered by a set in which a thing can be finished though it has no fate, as an army can.
pub struct Extinct(pub fn(&Thing, &Game) -> bool);

/// A battle or a siege.
pub struct Engagement {
    pub title: String,
    /// The things that it is known by. There are none if it is the whole game on the table.
    pub parties: Vec<Id>,
    /// The calendar runs while it is fought, as in a siege.
    pub spans_days: bool,
    /// How it stands after a step, which need not be one of its own.
    pub follow: fn(&[Id], Step) -> Result<Situation>,
}

#[derive(Default)]
pub struct Situation {
    /// Who is in it, each with the things whose losses are its own. Any that have been given
    /// before may be left out.
    pub forces: Vec<(Id, Vec<Id>)>,
    pub unseen: Vec<Unseen>,
    /// A sentence; or nothing, if there is no more to say than was said before.
    pub result: String,
    pub is_over: bool,
}

/// An enemy that the reader has fought, but cannot look into.
pub struct Unseen {
    pub id: Id,
    pub name: String,
    /// As they were last judged.
    pub men: Option<u32>,
    /// Those that it has been seen to suffer.
    pub casualties: u32,
}

impl Engagement {
    pub fn is(&self, other: &Self) -> bool {
        self.parties == other.parties && (!self.parties.is_empty() || self.title == other.title)
    }
}

impl<'a> Step<'a> {
    /// A campaign at rest.
    pub fn still(game: &'a Game<'a>) -> Self {
        Self { before: game, after: game, about: &[], changed: None }
    }

    /// As the step left it, or as it was if the step removed it.
    pub fn thing(&self, id: impl Into<Option<Id>> + Copy) -> Option<&'a Thing> {
        self.after.thing(id).or_else(|| self.before.thing(id))
    }

    pub fn name(&self, id: impl Into<Option<Id>> + Copy) -> Option<&'a str> {
        self.thing(id).map(|thing| thing.name.as_str())
    }

    /// What it is about, other than sides.
    pub fn subjects(&self) -> impl Iterator<Item = &'a Thing> {
        self.about.iter().filter_map(|&id| self.thing(id)).filter(|thing| !thing.is_side())
    }

    /// Whether it is about nothing that the active set does not play with.
    pub fn is_within_the_game(&self) -> bool {
        self.subjects().all(|thing| self.before.active().plays_with(&thing.kind))
    }

    pub fn moves_the_date(&self) -> bool {
        self.before.date() != self.after.date()
    }

    /// The side whose victory it records, if it records one.
    pub fn victor(&self) -> Option<&'a Thing> {
        let victories = self.after.single::<Victories>();
        self.thing(victories.winner).filter(|_| victories != self.before.single())
    }

    /// The same step, for one who must look at everything afresh.
    pub fn in_full(self) -> Self {
        Self { changed: None, ..self }
    }

    /// Each side, with those of its own things that may have changed: the forces of a game on the
    /// table.
    pub fn sides(&self) -> Vec<(Id, Vec<Id>)> {
        let things: Vec<&Thing> = match self.changed {
            Some(changed) => {
                changed.records.iter().filter_map(|&id| self.after.thing(id)).collect()
            }
            None => self.after.things().collect(),
        };
        let own = |side| things.iter().filter(move |thing| thing.side == Some(side));
        let sides = self.after.of_kind(const { &Kind::SIDE });
        sides.map(|side| (side.id, own(side.id).map(|thing| thing.id).collect())).collect()
    }

    pub fn openings(self) -> Vec<(Engagement, Date)> {
        let offered = self.before.offered().filter(|_| self.moves_the_date());
        offered.flat_map(|Openings(of)| of(self)).collect()
    }

    /// A campaign's battle or siege comes before the game on the table that plays it.
    pub fn engagement(self) -> Option<Engagement> {
        let claims = self.before.offered().filter_map(|Engagements(of)| of(self));
        claims.min_by_key(|engagement| engagement.parties.is_empty())
    }
}

impl Game<'_> {
    /// Whether a thing is lost for good.
    pub fn is_extinct(&self, thing: &Thing) -> bool {
        self.is_out(thing.id) || self.offered().any(|Extinct(is_extinct)| is_extinct(thing, self))
    }
}
