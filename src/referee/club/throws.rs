//! A move's question for real dice, and who is asked it.

use serde::{Deserialize, Serialize};

use super::{Move, Progress, Seat, TapId};
use crate::base::error::{Result, error};
use crate::base::phrase::Phrase;
use crate::base::text::{capital, keyword};
use crate::dice::{Picks, Wanted};
use crate::engine::Game;
use crate::engine::story::{Line, Role};
use crate::model::{Audience, Id, Readers};
use crate::referee::Referee;
use crate::referee::reply::{Answered, Question};
use crate::view::answer::Answer;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Asking {
    /// What the dice are for; or a question for a yes or a no.
    pub label: String,
    /// "3d6 for 4-6".
    pub dice: String,
    /// How many dice. There are none for a yes or a no.
    pub count: u32,
    pub picks: Picks,
    /// What has happened since the last question.
    lines: Vec<Line>,
    thrower: Option<Id>,
    key: String,
    entry: u32,
}

impl Asking {
    pub(super) fn for_dice(question: Question, wanted: Wanted) -> Self {
        let Question { key, entry, thrower, mut lines, .. } = question;
        lines.retain(|line| line.role != Role::Tip);
        lines.iter_mut().flat_map(|line| &mut line.cells).for_each(Phrase::make_recorded);
        let (label, dice) = (capital(&wanted.label), wanted.in_full());
        Self { label, dice, count: wanted.count, picks: wanted.picks, lines, thrower, key, entry }
    }

    pub(super) fn for_consent(Question { key, entry, news, .. }: Question, words: &str) -> Self {
        let lines = news
            .plain()
            .lines()
            .map(|line| Line::new(Role::Plain, line, Readers::REFEREE))
            .collect();
        let (label, dice, picks) = (words.into(), String::new(), Picks::default());
        Self { label, dice, count: 0, picks, lines, thrower: None, key, entry }
    }

    /// What a game's audience may know of what has happened since the last question.
    pub fn news(&self, game: &Game) -> Vec<Line> {
        let is_known = |line: &&Line| {
            line.readers.include(game.audience())
                && line.mentions().all(|thing| game.thing(thing.id).is_some())
        };
        self.lines.iter().filter(is_known).cloned().collect()
    }
}

impl Move {
    /// Counts its answers, so that one which is sent twice is not taken for the next.
    pub fn step(&self) -> usize {
        self.request.answered.len()
    }

    pub(in crate::referee) fn answer(&mut self, typed: &str) {
        let Some(Asking { key, entry, .. }) = self.asking().cloned() else { return };
        self.request.answered.push(Answered { key, typed: typed.into() });
        self.request.rolled_for.get_or_insert(entry);
    }
}

impl Referee {
    /// The side that is asked for a move's dice: the one whose throw it is, if that has a page and
    /// may know of the move, and otherwise its sender. The referee can always answer too.
    pub fn asked(&self, unfinished: &Move) -> Option<Id> {
        let asking = unfinished.asking().filter(|asking| asking.count > 0)?;
        let players = &self.club.as_ref()?.company().players;
        let is_seated = |side: &Id| {
            players.iter().any(|player| player.is_admitted && player.seat == Seat::Side(*side))
        };
        let thrower = asking.thrower.filter(is_seated).filter(|_| self.is_public(unfinished));
        let words = [&asking.label, &asking.dice].into_iter().chain(&asking.picks.faces);
        let words = Vec::from_iter(words.map(String::as_str)).join(" ");
        thrower
            .or(unfinished.side)
            .filter(|&side| !self.game(Audience::Side(side)).has_hidden_name_in(&words))
    }

    /// Answers the question that a move has stopped at. The answer is the referee's, if it is done.
    pub fn throw(
        &mut self,
        seat: Seat,
        tap: &TapId,
        step: usize,
        typed: &str,
    ) -> Result<Option<Answer>> {
        let is_asked = |unfinished: &&Move| {
            unfinished.tap == *tap
                && unfinished.step() == step
                && unfinished.asking().is_some()
                && (seat == Seat::Referee || self.asked(unfinished).map(Seat::Side) == Some(seat))
        };
        let mut unfinished =
            self.serving()?.company().moves.iter().find(is_asked).cloned().ok_or_else(|| {
                error!("that throw is no longer wanted").hint("someone else may have given it")
            })?;
        let is_a_choice = unfinished.asking().is_some_and(|asking| asking.picks.is_a_decision);
        let words = Vec::from_iter(typed.split_whitespace().filter(|_| !is_a_choice).map(keyword));
        if seat != Seat::Referee && words.iter().any(|word| word == "stop") {
            return Err(error!("only the referee can stop a fight part-way").hint("ask him"));
        }
        unfinished.threw.extend(seat.side().filter(|_| words.iter().any(|word| word != "roll")));
        unfinished.answer(typed);
        match self.advance_aloud(unfinished)? {
            Progress::Done(answer, _) if seat == Seat::Referee => Ok(Some(answer)),
            Progress::Refused(fault) if seat == Seat::Referee => Err(fault),
            _ => Ok(None),
        }
    }
}
