//! Which sides are allied. An ally's ally need not be a friend.

use serde::{Deserialize, Serialize};

use super::{Draft, Id, Readers, Record, Single, single};
use crate::base::is_default;

single!(Alliances = 8 "alliances");

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Alliances(pub Vec<Alliance>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Alliance {
    pub sides: [Id; 2],
    /// Only the two of them know of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_secret: bool,
}

impl Alliance {
    pub fn partner_of(&self, side: Id) -> Option<Id> {
        match self.sides {
            [own, other] | [other, own] if own == side => Some(other),
            _ => None,
        }
    }

    pub fn readers(&self) -> Readers {
        if self.is_secret { Readers::only(self.sides) } else { Readers::EVERYONE }
    }
}

impl Draft<'_> {
    fn alliances(&self) -> &[Alliance] {
        let all = self.record(Alliances::ID).and_then(Record::single::<Alliances>);
        all.map_or(&[], |all| &all.0)
    }

    fn sees_alliance(&self, alliance: &Alliance) -> bool {
        alliance.readers().include(self.audience()) || self.peeks()
    }

    pub fn allies_of(&self, side: Id) -> Vec<Id> {
        let own = self.alliances().iter().filter(|alliance| alliance.sides.contains(&side));
        let known = own.filter(|alliance| self.sees_alliance(alliance));
        let allies = known.filter_map(|alliance| self.thing(alliance.partner_of(side)));
        allies.map(|ally| ally.id).collect()
    }

    pub fn are_allies(&self, one: Option<Id>, other: Option<Id>) -> bool {
        let Some((one, other)) = one.zip(other) else { return false };
        let is_theirs = |alliance: &&Alliance| alliance.partner_of(one) == Some(other);
        self.alliances().iter().find(is_theirs).is_some_and(|theirs| self.sees_alliance(theirs))
    }

    /// Whether they are one side, or allies. What has no side is nobody's friend, or enemy.
    pub fn are_friends(&self, one: Option<Id>, other: Option<Id>) -> bool {
        one.is_some() && one == other || self.are_allies(one, other)
    }

    pub fn are_enemies(&self, one: Option<Id>, other: Option<Id>) -> bool {
        one.is_some() && other.is_some() && !self.are_friends(one, other)
    }
}
