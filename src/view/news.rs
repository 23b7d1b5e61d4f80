//! What a reader has learnt since he was last told.

use std::collections::BTreeSet;

use super::passage::Reader;
use super::{Passage, View};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::engine::Game;
use crate::engine::command::Arg;
use crate::journal::{Entry, Standing};
use crate::model::{Audience, State};

#[derive(Default)]
pub struct News {
    pub entries: BTreeSet<u32>,
    /// What he was told, that has since been corrected or struck out.
    pub withdrawn: Vec<Passage>,
    /// The campaign's date when he was last told.
    pub since: Option<Date>,
}

impl View<'_> {
    /// What has happened, or been revealed or corrected, since a verb was last used for this reader
    /// or for all. With `is_repeat`, a use that nothing has followed does not count.
    pub fn news(&self, verb: &str, is_repeat: bool) -> Result<News> {
        let (mut told, mut pending) = (None, None);
        for entry in self.journal.story() {
            let entry = entry?;
            let is_reader =
                |side: &Arg| side.id().map(Audience::Side) == Some(self.game.audience());
            match entry.command.filter(|command| command.verb == verb) {
                Some(command) if command.args.all("side").all(is_reader) => {
                    pending = Some((entry.number, entry.date));
                }
                Some(_) => {}
                None => told = pending.take().or(told),
            }
        }
        let (last, since) = pending.filter(|_| !is_repeat).or(told).unwrap_or_default();

        let mut news = News { since, ..News::default() };
        let mut state = State::new(self.journal.state.schema.clone());
        for entry in self.journal.story() {
            let entry = entry?;
            if entry.number > last {
                news.entries.insert(entry.number);
            } else {
                state.apply(self.journal.changes(&entry)?);
            }
        }
        self.look_back(last, &Game::new(&state, self.game.rules, self.game.audience()), &mut news)?;
        Ok(news)
    }

    /// Finds what reads differently now among the entries up to `last`, which left things `then`.
    fn look_back(&self, last: u32, then: &Game, news: &mut News) -> Result<()> {
        let (journal, mut cursor) = (self.journal, self.journal.cursor());
        let (then, now) = (Reader::new(then), Reader::new(&self.game));
        let text = |reader: &Reader, entry: &Option<Entry>| Some(reader.read(entry.clone()?)?.text);
        for &place in journal.places() {
            let number = place.number;
            let may_differ = self.game.is_secret_entry(number) || journal.is_corrected(place);
            if number > last || !may_differ || journal.standing(number) != Some(Standing::Stands) {
                continue;
            }
            let (old, new) = (cursor.as_of(place, last)?, cursor.standing(place)?);
            let told = text(&then, &old);
            news.entries.extend((told != text(&now, &new)).then_some(number));
            if told != text(&then, &new) {
                news.withdrawn.extend(old.and_then(|old| then.read(old)));
            }
        }
        Ok(())
    }
}
