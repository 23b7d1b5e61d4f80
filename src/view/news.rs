//! What a reader has learnt since he was last told.

use std::collections::BTreeSet;

use memchr::memmem;

use super::passage::Reader;
use super::{Passage, View};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::engine::command::Arg;
use crate::engine::story::Line;
use crate::engine::{Game, Weight};
use crate::journal::{Entry, Standing, Understood};
use crate::model::geography::Sighting;
use crate::model::{Audience, Changes, Revealed, RevealedPasts, State};

#[derive(Default)]
pub struct News {
    pub entries: BTreeSet<u32>,
    pub corrections: Vec<Correction>,
    /// The campaign's date when he was last told.
    pub since: Option<Date>,
}

/// An entry that he was told of, and that has since been corrected or struck out. Each version has
/// only the lines that the other lacks.
pub struct Correction {
    pub was: Option<Passage>,
    pub now: Option<Passage>,
}

/// The times that readers have been sent their news, latest first.
pub struct Tellings(Vec<Telling>);

struct Telling {
    number: u32,
    date: Option<Date>,
    command: Understood,
    /// How many entries stand after it.
    later: usize,
}

impl Tellings {
    fn last(&self, verbs: &[&str], reader: Audience, is_repeat: bool) -> Option<&Telling> {
        let is_reader = |side: &Arg| side.id().map(Audience::Side) == Some(reader);
        let uses = self.0.iter().filter(|telling| verbs.contains(&&*telling.command.verb));
        let counted =
            uses.enumerate().filter(|(later_uses, it)| !is_repeat || it.later > *later_uses);
        counted.map(|(_, it)| it).find(|telling| telling.command.args.all("side").all(is_reader))
    }
}

impl View<'_> {
    /// What has happened, or been revealed or corrected, since one of some verbs was last used for
    /// this reader or for all. With `is_repeat`, a use that nothing has followed does not count.
    pub fn news(&self, tellings: &Tellings, verbs: &[&str], is_repeat: bool) -> Result<News> {
        let last = tellings.last(verbs, self.game.audience(), is_repeat);
        let (last, since) = last.map(|telling| (telling.number, telling.date)).unwrap_or_default();
        let numbers = self.journal.places().iter().map(|place| place.number);
        let mut news = News {
            entries: numbers.filter(|&number| number > last).collect(),
            since,
            ..News::default()
        };
        let has_a_new_past = news.entries.iter().any(|&number| self.journal.is_correction(number))
            || self.game.single::<Revealed>() != Revealed::default()
            || self.game.single::<RevealedPasts>() != RevealedPasts::default();
        if has_a_new_past && last > 0 {
            let mut state = State::new(self.journal.state.schema.clone());
            for entry in self.journal.story() {
                let entry = entry?;
                if entry.number <= last {
                    state.apply(self.journal.changes(&entry)?);
                }
            }
            self.look_back(
                last,
                &Game::new(&state, self.game.rules, self.game.audience()),
                &mut news,
            )?;
        }
        Ok(news)
    }

    /// Every use of some verbs that stands. They are the same for every reader.
    pub fn tellings(&self, verbs: &[&str]) -> Result<Tellings> {
        let (mut cursor, mut tellings) = (self.journal.cursor(), Vec::new());
        let finders = Vec::from_iter(verbs.iter().map(memmem::Finder::new));
        // Few entries have such a word in them, and to see that is far quicker than to read them.
        let has_a_verb = |json: &[u8]| finders.iter().any(|verb| verb.find(json).is_some());
        let places = self.journal.places().iter().rev();
        let standing =
            places.filter(|it| self.journal.standing(it.number) == Some(Standing::Stands));
        for (later, &place) in standing.enumerate() {
            if let Some(Entry { number, date, command: Some(command), .. }) =
                cursor.standing_if(place, has_a_verb)?
                && verbs.contains(&&*command.verb)
            {
                tellings.push(Telling { number, date, command, later });
            }
        }
        Ok(Tellings(tellings))
    }

    /// The passages of some entries, in the order of the story.
    pub fn passages(&self, numbers: &BTreeSet<u32>) -> Result<Vec<Passage>> {
        let (reader, mut cursor) = (Reader::new(&self.game).for_lines(), self.journal.cursor());
        let mut passages = Vec::new();
        for &place in self.journal.places().iter().filter(|place| numbers.contains(&place.number)) {
            if self.journal.standing(place.number) == Some(Standing::Stands) {
                passages.extend(cursor.standing(place)?.and_then(|entry| reader.read(&entry)));
            }
        }
        Ok(passages)
    }

    /// Finds what reads differently now among the entries up to `last`, which left things `then`.
    fn look_back(&self, last: u32, then: &Game, news: &mut News) -> Result<()> {
        let (journal, mut cursor) = (self.journal, self.journal.cursor());
        let (then, now) = (Reader::new(then), Reader::new(&self.game));
        let read = |reader: &Reader, entry: &Option<Entry>| reader.read(entry.as_ref()?);
        let text = |passage: &Option<Passage>| passage.as_ref().map(|passage| passage.text.clone());
        for &place in journal.places() {
            let number = place.number;
            let may_differ = self.game.is_secret_entry(number) || journal.is_corrected(place);
            if number > last || !may_differ || journal.standing(number) != Some(Standing::Stands) {
                continue;
            }
            let (old, new) = (cursor.as_of(place, last)?, cursor.standing(place)?);
            let (told, is_now) = (read(&then, &old), read(&now, &new));
            let is_corrected = text(&told) != text(&read(&then, &new));
            let is_changed = text(&told) != text(&is_now);
            match (told.filter(|_| is_corrected), is_now) {
                (Some(was), Some(now)) if was.weight != Weight::Note => {
                    let now_only = now.clone().less_what_is_in(&was);
                    let mut was = was;
                    if let Some((old, new)) = old.as_ref().zip(new.as_ref()) {
                        let versions = [journal.changes(old)?, journal.changes(new)?];
                        was.story.retain(|line| !is_still_seen(line, &versions));
                    }
                    let (was, now) = (was.less_what_is_in(&now), now_only);
                    news.corrections.push(Correction { was, now });
                }
                (was, _) => {
                    news.entries.extend(is_changed.then_some(number));
                    news.corrections
                        .extend(was.map(|was| Correction { was: Some(was), now: None }));
                }
            }
        }
        Ok(())
    }
}

/// Whether a line reports a sighting that both versions of its entry leave as it was reported. The
/// later may have no such line, since a force that has not changed is not reported again.
fn is_still_seen(line: &Line, [old, new]: &[Changes; 2]) -> bool {
    let sighting = |changes: &Changes, id| changes.get(id)?.as_ref()?.thing()?.part::<Sighting>();
    line.mentions().any(|thing| {
        sighting(old, &thing.id).is_some_and(|seen| {
            seen.seen == line.on && sighting(new, &thing.id).is_some_and(|still| *still == *seen)
        })
    })
}

impl Correction {
    /// Each version that has anything to tell, with the word that brings it in.
    pub fn versions(&self) -> impl Iterator<Item = (&'static str, &Passage)> {
        let words = if self.was.is_some() && self.now.is_some() {
            ["Was", "Now"]
        } else {
            ["Disregard", "Also"]
        };
        words
            .into_iter()
            .zip([&self.was, &self.now])
            .filter_map(|(word, passage)| Some((word, passage.as_ref()?)))
    }
}
