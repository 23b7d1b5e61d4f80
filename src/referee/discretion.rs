//! What may be told of a command that has looked at something hidden.
//!
//! A secret changes who is told, and never what happens. So the command that counts has seen
//! everything. Beside it stands the same command with the same dice, run blind to the hidden things.
//! Whatever the two have in common cannot have come from a secret, and only that is public.

use std::collections::BTreeSet;

use super::run::Ran;
use crate::engine::story::{Line, Role};
use crate::model::{Audience, Id, Readers, Thing};

impl<'a> Ran<'a> {
    /// `blind` is `None` if the command would have been refused without the hidden things.
    pub fn told_beside(mut self, blind: Option<Ran<'a>>, screen: Audience) -> Self {
        let Some(blind) = blind else { return Self { hinges_on_a_secret: true, ..self } };
        self.hide_throws_beyond(&blind);
        let true_results = self.results.clone();
        let letters =
            |ran: &Ran| ran.story.lines.iter().filter(|it| it.role == Role::Letter).count();
        let has_more_letters = letters(&self) > letters(&blind);
        let mut told = match self.differences(&blind) {
            ids if ids.is_empty() && !has_more_letters => {
                Self { dice: self.dice, reads: self.reads, ..blind }
            }
            ids if ids.iter().all(|&id| self.is_hidden(id) || self.looks_as_in(&blind, id)) => {
                self.with_the_open_story_of(blind)
            }
            _ => self.with_only_what_is_shared(&blind),
        };
        if screen == Audience::Referee {
            told.results = true_results;
        }
        told
    }

    /// For secrets that have changed nothing public, so that the public hears what it would have.
    fn with_the_open_story_of(mut self, mut blind: Self) -> Self {
        self.keep_back_what_differs(&blind);
        blind.story.lines.retain(|line| line.readers.is_everyone());
        self.story.lines.retain(|line| !line.readers.is_everyone());
        for line in &mut self.story.lines {
            if matches!(line.role, Role::Attempt | Role::Lead) {
                line.role = Role::Plain;
            }
        }
        self.story.lines.splice(..0, blind.story.lines);
        Self { results: blind.results, outcome: blind.outcome, ..self }
    }

    fn with_only_what_is_shared(mut self, blind: &Self) -> Self {
        if self.informed(blind).is_everyone() {
            return self;
        }
        self.keep_back_what_differs(blind);
        let is_kept_back = |line: &Line| {
            matches!(line.role, Role::Attempt | Role::Lead) && !line.readers.is_everyone()
        };
        self.hinges_on_a_secret = self.story.lines.iter().any(is_kept_back);
        self.results.0.retain(|(name, value)| blind.results.get(name) == Some(value));
        self
    }

    fn keep_back_what_differs(&mut self, blind: &Self) {
        let informed = self.informed(blind);
        let open = BTreeSet::from_iter(blind.story.lines.iter().map(Line::text));
        let lines = self.story.lines.iter_mut();
        for line in lines.filter(|line| !self.story.proclaimed.contains(&line.number)) {
            if line.readers.is_everyone() && !open.contains(&line.text()) {
                line.readers = informed.clone();
            }
        }
    }

    /// The records that the two leave differently.
    fn differences(&self, blind: &Self) -> BTreeSet<Id> {
        let (own, other) = (self.game.changes(), blind.game.changes());
        own.keys().chain(other.keys()).copied().filter(|id| own.get(id) != other.get(id)).collect()
    }

    fn is_hidden(&self, id: Id) -> bool {
        !self.game.readers(id).is_everyone()
    }

    /// Whether the two leave a thing the same, but for its hidden values.
    fn looks_as_in(&self, blind: &Self, id: Id) -> bool {
        let [own, other] =
            [self, blind].map(|ran| ran.game.thing(id).map(Thing::without_hidden_values));
        own.is_some() && own == other
    }

    /// Dice that were thrown only because of something hidden would tell of it.
    fn hide_throws_beyond(&mut self, blind: &Ran) {
        let mut open = Vec::from_iter(blind.dice.iter().map(|throw| &throw.label));
        for throw in &mut self.dice {
            match open.iter().position(|label| **label == throw.label) {
                Some(place) => drop(open.remove(place)),
                None => throw.secret = true,
            }
        }
    }

    /// Those who know of every hidden thing that has made a difference. If it cannot be told which
    /// those are, that is the referee alone.
    fn informed(&self, blind: &Self) -> Readers {
        let before = self.game.before();
        let in_the_open = self.story.lines.iter().filter(|line| line.readers.is_everyone());
        let told = in_the_open.flat_map(Line::mentions).map(|thing| thing.id);
        let involved = self.differences(blind).into_iter().chain(told);
        let hidden = involved.filter(|&id| self.is_hidden(id) || !before.readers(id).is_everyone());
        let readers = hidden.map(|id| self.game.readers(id));
        readers.reduce(|all, readers| all.and(&readers)).unwrap_or(Readers::REFEREE)
    }
}
