//! What records are known by, and who may read what.

use serde::{Deserialize, Serialize};

/// A record's identity, which outlives renaming and is never used again.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Id(u32);

impl Id {
    /// Of a stand-in for something untracked. It is never stored.
    pub const NONE: Self = Self(0);
    /// Lower ids are kept for the records that a campaign has one of.
    const FIRST_THING: Self = Self(100);

    /// The gap in [`order`](Self::order) between one id and the next.
    pub const ROOM: u64 = 1 << 32;

    pub const fn single(number: u32) -> Self {
        assert!(number > Self::NONE.0 && number < Self::FIRST_THING.0);
        Self(number)
    }

    /// A thing's place among the others, with room for those that are inserted between them.
    pub fn order(self) -> u64 {
        u64::from(self.0) * Self::ROOM
    }

    /// The id for a new thing, when this is the highest so far.
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1)).max(Self::FIRST_THING)
    }
}

/// Whom an answer or a page is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// Anyone who can see the screen.
    Public,
    Side(Id),
    Referee,
}

/// Who may read something: everyone, or the referee and some sides.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Readers(Option<Vec<Id>>);

impl Readers {
    pub const EVERYONE: Self = Self(None);
    pub const REFEREE: Self = Self(Some(Vec::new()));

    pub fn only(sides: impl IntoIterator<Item = Id>) -> Self {
        let mut sides = Vec::from_iter(sides);
        sides.sort_unstable();
        sides.dedup();
        Self(Some(sides))
    }

    pub fn is_everyone(&self) -> bool {
        self.0.is_none()
    }

    pub fn sides(&self) -> &[Id] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn include(&self, audience: Audience) -> bool {
        match (&self.0, audience) {
            (None, _) | (_, Audience::Referee) => true,
            (Some(sides), Audience::Side(side)) => sides.contains(&side),
            (Some(_), Audience::Public) => false,
        }
    }

    /// These, and some sides more.
    pub fn with(&self, more: &[Id]) -> Self {
        self.0
            .as_ref()
            .map_or(Self::EVERYONE, |sides| Self::only(sides.iter().chain(more).copied()))
    }

    /// Those who are among both.
    pub fn and(&self, others: &Self) -> Self {
        let Some(sides) = &self.0 else { return others.clone() };
        Self::only(sides.iter().copied().filter(|&side| others.include(Audience::Side(side))))
    }
}
