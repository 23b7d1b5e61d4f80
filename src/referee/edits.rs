//! What has been edited in `tables/` since the last entry, and what that does to the table.
//!
//! An edit counts at once, and the next entry keeps it. But one that would undo something that has
//! happened in play waits, and the book stays as the journal has it until the referee accepts.

use std::rc::Rc;

use itertools::Itertools;

use super::correct::table;
use super::{Call, Referee};
use crate::base::error::{Result, error};
use crate::base::text::join;
use crate::engine::tables::{HandEdits, TableFile};
use crate::engine::{Game, RuleSet, Rules, Weight};
use crate::journal::{Entry, Journal};
use crate::model::{Audience, Thing};
use crate::rulebook::Imported;
use crate::view::answer::Answer;

type Files = Vec<Rc<TableFile>>;

#[derive(Default)]
pub struct Edits {
    /// How many records of the files the journal had when these were worked out.
    records: Option<usize>,
    /// What the next command is to announce.
    news: Vec<String>,
    waiting: Vec<Waiting>,
}

/// An edit to a book, which is not yet in force.
struct Waiting {
    book: String,
    /// The book's files as they now are.
    files: Files,
    /// What it would do, as far as the public may know.
    upsets: String,
}

impl Edits {
    pub fn are_up_to_date(&self, journal: &Journal) -> bool {
        self.records == Some(journal.hand_edits().len())
    }

    /// Looks over the files, and puts back each book whose edit must wait.
    pub fn among(files: &mut Files, referee: &Referee) -> Self {
        let recorded = referee.journal.hand_edits();
        let mut edits = Self { records: Some(recorded.len()), ..Self::default() };
        let Some((_, last)) = recorded.last() else { return edits };
        let now = HandEdits::of(files, |_| None);
        let is_edited = |book: &&String| last.books.get(*book) != now.books.get(*book);
        for book in last.books.keys().merge(now.books.keys()).dedup().filter(is_edited) {
            edits.take_in(book, files, referee);
        }
        let has_house_rules = files.iter().any(|file| file.set.is_some());
        if now.charts != last.charts || has_house_rules || !last.rules.is_empty() {
            edits.news.extend(of_tables(files, last, referee));
        }
        edits
    }

    fn take_in(&mut self, book: &str, files: &mut Files, referee: &Referee) {
        let state = &referee.journal.state;
        let after = referee.rules_of(files.clone(), state);
        let Some(set) = after.set(book) else {
            return self.news.push(format!("Book {book} is gone. Its things are kept."));
        };
        if is_broken(set) {
            return self.news.push(format!("Book {book} has a mistake: `check {book}`."));
        }
        let Some(before) = last_sound(book, files, referee) else {
            return self.news.push(format!("Book {book} is new, or has changed."));
        };
        if text_of(book, &before, referee) == text_of(book, &after, referee) {
            return;
        }
        let games = |audience| [&before, &after].map(|rules| Game::new(state, rules, audience));
        let ([was, is], [all_was, all_is]) = (games(Audience::Public), games(Audience::Referee));
        if upsets(book, &all_was, &all_is).is_empty() {
            let changes = table::after_an_edit(&was, &is).plain();
            return self.news.push(format!("Book {book} has changed.\n{}", changes.trim_end()));
        }
        let upsets = match upsets(book, &was, &is) {
            open if open.is_empty() => "change something that is secret".into(),
            open => join(open, "; "),
        };
        let own = files.iter().filter(|file| is_book(file, book)).cloned().collect();
        self.waiting.push(Waiting { book: book.into(), files: own, upsets });
        *files = before.files().to_vec();
    }

    /// The text of a book's file, if an edit to that is waiting.
    pub fn waiting_text(&self, book: &str) -> Option<&str> {
        self.waiting.iter().find(|edit| edit.book == book)?.files.last()?.text().ok()
    }
}

/// News of the house rules and the charts.
fn of_tables(files: &Files, last: &HandEdits, referee: &Referee) -> Option<String> {
    let state = &referee.journal.state;
    let after = referee.rules_of(files.clone(), state);
    let now = HandEdits { books: last.books.clone(), ..after.hand_edits().clone() };
    let changes = now.changes_from(last);
    if changes.is_empty() {
        return None;
    }
    let mut news = format!("Edited in tables/: {}.", join(changes, "; "));
    if now.rules != last.rules && !now.has_mistake {
        let before = after.with_hand_edits(last);
        let [was, is] = [&before, &after].map(|rules| Game::new(state, rules, Audience::Public));
        news = format!("{news}\n{}", table::after_an_edit(&was, &is).plain().trim_end());
    }
    Some(news)
}

fn is_book(file: &TableFile, book: &str) -> bool {
    file.is_book() && file.name == book
}

fn is_broken(set: &RuleSet) -> bool {
    set.commands.iter().any(|command| command.signature.fault.is_some())
}

/// The same files, with others for one book.
fn with_book(files: &[Rc<TableFile>], book: &str, others: &[Rc<TableFile>]) -> Files {
    let rest = files.iter().filter(|file| !is_book(file, book));
    rest.chain(others.iter().filter(|file| is_book(file, book))).cloned().collect()
}

fn text_of(book: &str, rules: &Rules, referee: &Referee) -> Option<Rc<str>> {
    let file = rules.book_files().filter(|file| file.name == book).last();
    let imported = referee.journal.state.single::<Imported>().0.remove(book);
    match file.filter(|file| file.is_own || imported.is_none()) {
        Some(file) => file.text.clone().ok(),
        None => imported,
    }
}

/// The rules with a book as it last was when it had no mistake, if the journal has that.
fn last_sound(book: &str, files: &Files, referee: &Referee) -> Option<Rules> {
    let journal = &referee.journal;
    let recorded = journal.hand_edits().iter().rev().map(|(_, edits)| edits);
    for then in recorded.unique_by(|edits| edits.books.get(book)) {
        if then.books.get(book).is_some_and(|sum| !journal.texts().contains_key(sum)) {
            return None;
        }
        let files = with_book(files, book, &then.files(journal.texts()));
        let rules = referee.rules_of(files, &journal.state);
        if rules.set(book).is_some_and(|set| !is_broken(set)) {
            return Some(rules);
        }
    }
    None
}

/// What an edit would undo, or do, that only play should.
fn upsets(book: &str, before: &Game, after: &Game) -> Vec<String> {
    let clock = |game: &Game| game.clock(game.rules.set(book)?);
    let is_in_play = before.sets_in_play().iter().any(|set| set.name == book);
    let moved = clock(before).filter(|was| is_in_play && Some(was) != clock(after).as_ref());
    let moved = moved.map(|was| {
        format!("move the clock from {was} to {}", clock(after).unwrap_or("turn 1".into()))
    });
    let things = before.things().filter_map(|thing| upset(thing, before, after));
    let mut upsets = moved.into_iter().chain(things).collect_vec();
    if upsets.len() > table::NAMED {
        upsets.truncate(table::NAMED);
        upsets.push("and more".into());
    }
    upsets
}

fn upset(thing: &Thing, before: &Game, after: &Game) -> Option<String> {
    // A kind that the book no longer has is kept as it is, and returns with it.
    if [before, after].iter().any(|game| game.rules.field_sets(&thing.kind).is_empty()) {
        return None;
    }
    match (before.is_out(thing.id), after.is_out(thing.id)) {
        (true, false) => return Some(format!("bring back {}", thing.name)),
        (false, true) => return Some(format!("put {} out", thing.name)),
        _ => {}
    }
    // Only a thing that an earlier release added has not kept its starting strength.
    let (was, is) = (before.measures(thing).ok()?, after.measures(thing).ok()?);
    was.iter().cartesian_product(&is).find_map(|((scale, was), (same, is))| {
        let title = scale.title.to_lowercase();
        (scale == same && was != is).then(|| format!("give {} {is} {title}, not {was}", thing.name))
    })
}

impl Referee {
    /// An edit is announced once. One that waits is named at every command, since play goes on
    /// under rules that are not those in the file.
    pub(super) fn announce_edits(&mut self, call: &Call) {
        let is_accepting = call.signature.verb == "edit" && call.args.has("accept");
        let waiting = self.edits.waiting.iter().filter(|_| !is_accepting).map(|edit| {
            let Waiting { book, upsets, .. } = edit;
            format!(
                "The edit to {book} is not in force, since it would {upsets}. \
                `edit {book} accept` agrees to that."
            )
        });
        for notice in self.edits.news.drain(..).chain(waiting) {
            if !self.journal.notices.contains(&notice) {
                self.journal.notices.push(notice);
            }
        }
    }

    /// Puts in force an edit that is waiting.
    pub(super) fn accept_edit(&mut self, book: &str, call: &Call) -> Result<Answer> {
        let Some(edit) = self.edits.waiting.iter().find(|edit| edit.book == book) else {
            return Err(error!("no edit to {book} is waiting").hint("leave out `accept`"));
        };
        let files = with_book(self.rules.files(), book, &edit.files);
        let rules = self.rules_of(files, &self.journal.state);
        let before = self.game(self.screen(call.secret));
        let after = Game::new(&self.journal.state, &rules, before.audience());
        let told = format!("The edit to {book} is accepted.");
        let mut answer = Answer::says(told.clone());
        answer.report.append(table::after_an_edit(&before, &after));
        let mut entry = Entry::new((self.now)(), after.date(), &call.line, told);
        (entry.weight, entry.accepts) = (Weight::Note, true);
        entry.keep_files(&rules);
        self.journal.append(|_| Ok((Some(entry), answer)))
    }
}
