//! What the language is told of the campaign: as it is, and as it was before an entry.

use std::rc::Rc;

use super::{Referee, Verbs, stored};
use crate::base::error::Result;
use crate::base::text::fold;
use crate::dice::{Given, Thrown};
use crate::engine::command::Invocation;
use crate::engine::{Game, Rules, Weight};
use crate::journal::Standing;
use crate::language::{Common, Context, Earlier};
use crate::model::{Audience, State};

/// How many commands a line can refer back to without their numbers.
const RECENT: usize = 30;

impl Context for Referee {
    fn was_last_line_refused(&self) -> bool {
        self.refused_after == Some(self.journal.len())
    }

    fn game(&self, is_secret: bool) -> Game<'_> {
        Referee::game(self, self.screen(is_secret))
    }

    fn common(&self) -> &Common {
        &self.verbs.common
    }

    fn recent(&self, is_secret: bool) -> Box<dyn Iterator<Item = Earlier> + '_> {
        let (journal, mut cursor) = (&self.journal, self.journal.cursor());
        let is_command = move |number| {
            journal.standing(number) != Some(Standing::Reversal) && !journal.is_correction(number)
        };
        let places = journal.places().iter().rev().filter(move |place| is_command(place.number));
        let entries = places.map_while(move |&place| cursor.latest(place).ok());
        let sees_secrets = self.screen(is_secret) == Audience::Referee;
        let entries = entries
            .filter(move |entry| entry.weight != Weight::Note && (sees_secrets || !entry.secret));
        // One that cannot be made out must not be passed over for an older one.
        Box::new(entries.take(RECENT).map_while(move |entry| {
            Some(Earlier {
                entry: entry.number,
                invocation: stored::invocation(&entry, &self.present(true)).ok()?,
                dice: open_dice(&entry.dice),
                stands: journal.standing(entry.number) != Some(Standing::Undone),
            })
        }))
    }

    fn command_of(&self, entry: u32) -> Option<Invocation> {
        let place = self.journal.places()[self.journal.position(entry).ok()?];
        stored::invocation(&self.journal.cursor().latest(place).ok()?, &self.present(true)).ok()
    }

    /// The last is kept, since a line is read again at every key.
    fn before_entry(&self, entry: u32) -> Result<Rc<dyn Context>> {
        let mut kept = self.past.borrow_mut();
        let key = (entry, self.journal.revision(), self.screen(false) == Audience::Referee);
        if let Some(past) = kept.as_ref().filter(|past| past.key == key) {
            return Ok(past.clone());
        }
        let position = self.journal.position(entry)?;
        let mut state = self.journal.state_after(position)?;
        // Things answer to their present names too.
        for present in self.journal.state.things() {
            if state.thing(present.id).is_some_and(|thing| thing.name != present.name) {
                state.recalled.names.insert(fold(present.name.as_str()), present.id);
            }
        }
        let then = self.journal.hand_edits_at(self.journal.written_at(position));
        let rules = self.rules_then(&state, then);
        Ok(kept.insert(Rc::new(Past { key, state, rules, verbs: self.verbs.clone() })).clone())
    }
}

impl Referee {
    fn present(&self, is_private: bool) -> Standpoint<'_> {
        Standpoint {
            state: &self.journal.state,
            rules: &self.rules,
            verbs: &self.verbs,
            is_private,
            plays_every_set: true,
        }
    }
}

/// The campaign just before one entry.
pub struct Past {
    /// That entry, the journal's revision, and whether the screen was private.
    key: (u32, (u32, u32), bool),
    state: State,
    rules: Rules,
    verbs: Rc<Verbs>,
}

/// The campaign at one moment, with no story behind it.
#[derive(Clone, Copy)]
pub struct Standpoint<'a> {
    pub state: &'a State,
    pub rules: &'a Rules,
    pub verbs: &'a Verbs,
    pub is_private: bool,
    /// For a line on record from a release in which every set was always in play.
    pub plays_every_set: bool,
}

impl<'a> Standpoint<'a> {
    fn game(self, is_secret: bool) -> Game<'a> {
        let audience =
            if is_secret || self.is_private { Audience::Referee } else { Audience::Public };
        let mut game = Game::new(self.state, self.rules, audience);
        game.plays_every_set = self.plays_every_set;
        game
    }
}

impl Context for Standpoint<'_> {
    fn game(&self, is_secret: bool) -> Game<'_> {
        Standpoint::game(*self, is_secret)
    }

    fn common(&self) -> &Common {
        &self.verbs.common
    }
}

impl Context for Past {
    fn game(&self, is_secret: bool) -> Game<'_> {
        let (state, rules, verbs) = (&self.state, &self.rules, &*self.verbs);
        Standpoint { state, rules, verbs, is_private: self.key.2, plays_every_set: false }
            .game(is_secret)
    }

    fn common(&self) -> &Common {
        &self.verbs.common
    }
}

/// As they would be typed.
fn open_dice(throws: &[Thrown]) -> Vec<Given> {
    let given = throws.iter().filter(|throw| !throw.secret).flat_map(Thrown::given);
    given.filter(|given| !matches!(given, Given::Earlier { .. })).collect()
}
