//! An entry of the journal, less whatever its reader may not know.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::telling;
use crate::base::calendar::{Date, Time};
use crate::base::phrase::Mention;
use crate::base::text::{Text, list};
use crate::dice::Thrown;
use crate::engine::story::{Line, Role};
use crate::engine::{Game, Weight};
use crate::journal::Entry;
use crate::model::{Audience, Id, Revealed, RevealedPasts};

#[derive(Debug, Clone, Serialize)]
pub struct Passage {
    #[serde(rename = "entry")]
    pub number: u32,
    pub at: Time,
    pub date: Option<Date>,
    pub text: String,
    /// As it was typed. It is empty if the reader may know only a part of the entry.
    pub line: String,
    pub weight: Weight,
    pub secret: bool,
    pub forced: bool,
    pub dice: Vec<Thrown>,
    /// The side that sent it in from its page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent_by: Option<String>,
    /// The referee played it otherwise than it was sent.
    pub was_changed: bool,
    /// The sides that gave its dice from theirs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub thrown_by: Vec<String>,
    #[serde(skip)]
    pub story: Vec<Line>,
    #[serde(skip)]
    pub about: Vec<Id>,
    /// Its command's verb, if that is on record.
    #[serde(skip)]
    pub verb: Text,
    /// Its rule is one that may decide a siege.
    #[serde(skip)]
    pub is_a_turning_point: bool,
    /// It only tells of a correction.
    #[serde(rename = "erratum", skip_serializing_if = "std::ops::Not::not")]
    pub is_erratum: bool,
}

impl Passage {
    /// The entry on one line, unless it holds a table.
    pub fn prose(&self) -> String {
        if self.weight == Weight::Note || self.story.iter().any(|line| line.role == Role::Row) {
            self.text.clone()
        } else {
            self.text.replace('\n', " ")
        }
    }

    /// Whether it is something that happened in the game, rather than keeping the record of it.
    pub fn is_play(&self) -> bool {
        !self.is_erratum && matches!(self.weight, Weight::Event | Weight::Major | Weight::Miss)
    }

    /// Whether another version of it has the same command, dice and outcome.
    pub fn tells_as(&self, other: &Self) -> bool {
        let dice = |passage: &Self| Vec::from_iter(passage.dice.iter().map(Thrown::typed));
        (&self.line, &self.text, dice(self)) == (&other.line, &other.text, dice(other))
    }

    /// "sent in by Blue, with dice thrown by Blue and Red".
    pub fn origin(&self) -> Option<String> {
        let changed = if self.was_changed { " and changed by the referee" } else { "" };
        let sender = self.sent_by.as_ref().map(|side| format!("sent in by {side}{changed}"));
        let throwers = list(&self.thrown_by, "and");
        match sender {
            _ if throwers.is_empty() => sender,
            Some(sender) => Some(format!("{sender}, with dice thrown by {throwers}")),
            None => Some(format!("dice thrown by {throwers}")),
        }
    }

    /// Takes out the letters that it brings. A secret note that a side can read is one.
    pub fn take_letters(&mut self) -> Vec<Line> {
        let is_one = self.weight == Weight::Note && self.secret;
        self.story.extract_if(.., |line| is_one || line.role == Role::Letter).collect()
    }

    /// With only the lines that another version of it lacks, unless that leaves nothing to tell.
    pub fn less_what_is_in(mut self, other: &Self) -> Option<Self> {
        let theirs = BTreeSet::from_iter(other.story.iter().map(Line::text));
        self.story.retain(|line| line.role == Role::Header || !theirs.contains(&line.text()));
        self.text = telling::text(&self.story);
        (!self.text.is_empty()).then_some(self)
    }

    /// Its lines under the days that they tell of, less any that only gives the date.
    pub fn days(&self) -> BTreeMap<Option<Date>, Vec<&Line>> {
        let mut days = BTreeMap::<_, Vec<_>>::new();
        for line in self.story.iter().filter(|line| !line.is_the_clocks()) {
            days.entry(line.on.or(self.date)).or_default().push(line);
        }
        days
    }

    /// What the referee has overruled is no news for a player.
    pub fn drop_what_was_overruled(&mut self) {
        self.story.retain(|line| line.role != Role::Forced);
    }

    pub fn working(&self) -> Vec<String> {
        self.story.iter().filter(|line| line.role == Role::Why).map(Line::text).collect()
    }
}

pub(super) struct Reader<'a> {
    game: &'a Game<'a>,
    revealed: Revealed,
    pasts: RevealedPasts,
    is_full: bool,
}

impl<'a> Reader<'a> {
    pub fn new(game: &'a Game<'a>) -> Self {
        Self { game, revealed: game.single(), pasts: game.single(), is_full: true }
    }

    /// For a chronicle, which is made from a passage's lines. It may lack the working and the text.
    pub fn for_lines(self) -> Self {
        Self { is_full: false, ..self }
    }

    fn knows_past(&self, id: Id, entry: &Entry) -> bool {
        self.pasts.0.get(&id).is_some_and(|&last| entry.number <= last)
    }

    /// By its number, or with the past of a thing, if it holds nothing that is still a secret.
    fn is_revealed(&self, entry: &Entry) -> bool {
        let is_letter = entry.weight == Weight::Note && entry.side.is_some();
        let is_known = |&id: &Id| self.game.thing(id).is_some_and(|thing| !thing.is_secret());
        let is_in_a_past = entry.about.iter().any(|&id| self.knows_past(id, entry));
        self.revealed.0.contains(&entry.number)
            || (is_in_a_past
                && entry.asides.is_empty()
                && !is_letter
                && entry.about.iter().all(is_known))
    }

    pub fn read(&self, entry: &Entry) -> Option<Passage> {
        let audience = self.game.audience();
        let is_revealed = self.is_revealed(entry);
        let is_open = is_revealed || audience == Audience::Referee;
        let is_whole = is_open || !entry.secret || entry.side.map(Audience::Side) == Some(audience);
        let has_pieces = !entry.story.is_empty();
        let mut story = entry.lines(self.is_full);
        if !is_open {
            let is_past = |thing: &Mention| self.knows_past(thing.id, entry);
            let knows = |thing: &Mention| thing.readers.include(audience) || is_past(thing);
            story.retain(|line| line.readers.include(audience) || line.mentions().any(is_past));
            story = story.into_iter().filter_map(|line| line.without_unknown(knows)).collect();
        }
        let is_just_its_text = !has_pieces && entry.asides.is_empty() && entry.command.is_some();
        let text = match is_whole {
            true if !self.is_full && entry.corrects.is_empty() => String::new(),
            true if is_just_its_text => entry.text.clone(),
            _ => telling::text(&story),
        };
        if !is_whole && text.is_empty() {
            return None;
        }
        let about = if has_pieces && !is_open {
            let typed = entry.command.iter().filter(|_| is_whole).flat_map(|it| it.named());
            let told = story.iter().flat_map(Line::mentions).map(|thing| thing.id);
            typed.chain(told).collect()
        } else {
            entry.about.clone()
        };
        let dice = entry.dice.iter().filter(|throw| is_open || (is_whole && !throw.secret));
        // News that only this reader has is not a quiet tick of the clock to him.
        let has_news = story.iter().any(|line| !line.is_public() && line.role != Role::Why);
        let is_quiet = entry.weight == Weight::Clock;
        let sent = entry.sent.clone().filter(|_| is_whole).unwrap_or_default();
        let name = |side: Id| Some(self.game.thing(side)?.name.to_string());
        let rule = entry
            .command
            .as_ref()
            .and_then(|command| self.game.rules.set(&command.set)?.command(&command.verb));
        Some(Passage {
            is_a_turning_point: rule.is_some_and(|rule| rule.signature.is_a_turning_point),
            verb: entry.command.as_ref().map(|command| command.verb.clone()).unwrap_or_default(),
            was_changed: sent.changed,
            sent_by: sent.side.and_then(name),
            thrown_by: sent.threw.into_iter().filter_map(name).collect(),
            number: entry.number,
            at: entry.at,
            date: entry.date,
            text,
            line: if is_whole { entry.line.clone() } else { String::new() },
            weight: if is_quiet && has_news && !(entry.secret && is_whole) {
                Weight::Event
            } else {
                entry.weight
            },
            secret: entry.secret
                && !is_revealed
                && (is_whole || !story.iter().all(Line::is_public)),
            forced: entry.forced && is_whole,
            dice: dice.cloned().collect(),
            story,
            about,
            is_erratum: !entry.corrects.is_empty(),
        })
    }
}
