//! The campaign as one audience may see it. All that prints, completes or exports is given a
//! [`View`] and nothing else, so it has no secret to let slip.

pub mod answer;
pub mod comparison;
mod news;
mod odds;
mod passage;
pub mod report;
pub mod roster;
pub mod rulings;
pub mod telling;

use itertools::Itertools;

pub use news::News;
pub use passage::Passage;

use crate::base::calendar::Time;
use crate::base::error::Result;
use crate::engine::history::{Changed, Step};
use crate::engine::tables::HandEdits;
use crate::engine::{Game, Rules};
use crate::journal::{Entry, Journal, Standing};
use crate::model::{Audience, Id, State};
use passage::Reader;

pub struct View<'a> {
    pub game: Game<'a>,
    /// The campaign's.
    pub name: String,
    pub now: Time,
    journal: &'a Journal,
}

impl<'a> View<'a> {
    pub fn new(
        journal: &'a Journal,
        rules: &'a Rules,
        audience: Audience,
        name: String,
        now: Time,
    ) -> Self {
        Self { game: Game::new(&journal.state, rules, audience), name, now, journal }
    }

    /// One side's view, which may be asked for on any screen; or else this one.
    pub fn for_side(&self, side: Option<Id>) -> Self {
        let audience = side.map_or(self.game.audience(), Audience::Side);
        Self::new(self.journal, self.game.rules, audience, self.name.clone(), self.now)
    }

    /// An entry in its latest version, even if it is undone or struck out.
    pub fn passage(&self, number: u32) -> Result<Option<Passage>> {
        let place = self.journal.places()[self.journal.position(number)?];
        Ok(self.read(&self.journal.cursor().latest(place)?))
    }

    pub fn read(&self, entry: &Entry) -> Option<Passage> {
        Reader::new(&self.game).read(entry)
    }

    /// The entries that stand, as they have been corrected, oldest first.
    pub fn story(&self) -> impl DoubleEndedIterator<Item = Result<Passage>> {
        let reader = Reader::new(&self.game);
        self.journal.story().filter_map(move |entry| entry.map(|it| reader.read(&it)).transpose())
    }

    /// The same, latest first.
    pub fn latest(&self) -> impl Iterator<Item = Result<Passage>> {
        self.story().rev()
    }

    /// What the story no longer has: entries that are undone, and what corrections have replaced.
    pub fn undone(&self) -> Result<Vec<Passage>> {
        let (journal, reader) = (self.journal, Reader::new(&self.game));
        let (mut cursor, mut passages) = (journal.cursor(), Vec::new());
        for &place in journal.places() {
            if journal.standing(place.number) == Some(Standing::Undone) && !place.is_inserted {
                passages.extend(reader.read(&cursor.latest(place)?));
            } else if journal.is_corrected(place) {
                let versions = cursor.versions(place)?.into_iter();
                let versions = versions.map(|entry| reader.read(&entry?));
                // A version may differ from the next only in what this reader does not know.
                let replaced = versions.tuple_windows().filter_map(|(old, new)| {
                    old.filter(|old| new.is_none_or(|new| !new.tells_as(old)))
                });
                passages.extend(replaced);
            }
        }
        Ok(passages)
    }

    /// Goes through the story, with the campaign as it stood before and after each passage. It does
    /// so for several views of one journal at once, and says by its place whose each passage is.
    pub fn replay(
        views: &[&Self],
        mut visit: impl FnMut(usize, Passage, Step) -> Result<()>,
    ) -> Result<()> {
        let Some(&Self { journal, game: Game { rules, .. }, .. }) = views.first().copied() else {
            return Ok(());
        };
        let follower = |view: &&'_ Self| (view.game.audience(), Changed::default());
        let mut followers = views.iter().map(follower).collect_vec();
        let readers = views.iter().map(|it| Reader::new(&it.game).for_lines()).collect_vec();
        let mut state = State::new(journal.state.schema.clone());
        for entry in journal.story() {
            let entry = entry?;
            let changes = journal.changes(&entry)?;
            for (at, (audience, changed)) in followers.iter_mut().enumerate() {
                changed.add(&changes, &state);
                let Some(passage) = readers[at].read(&entry) else { continue };
                let before = &Game::new(&state, rules, *audience);
                let (after, about) = (&before.with_changes(changes.clone()), passage.about.clone());
                let changed = Some(&std::mem::take(changed));
                visit(at, passage, Step { before, after, about: &about, changed })?;
            }
            state.apply(changes);
        }
        Ok(())
    }

    /// Whether a passage wrote a record.
    pub fn wrote(&self, passage: &Passage, id: Id) -> bool {
        self.journal.wrote(passage.number, id)
    }

    /// See [`Journal::hand_edits`]. House rules are never secret.
    pub fn hand_edits(&self) -> &[(u32, HandEdits)] {
        self.journal.hand_edits()
    }
}
