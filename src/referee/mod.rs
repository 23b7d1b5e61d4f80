//! An invocation in, a reply out: run, record, report.

mod books;
mod call;
pub mod club;
pub mod commands;
mod context;
mod correct;
mod desk;
mod discretion;
mod edits;
mod folder;
mod home;
mod listed;
mod needs;
mod odds;
mod perform;
mod replies;
mod reply;
mod run;
mod stored;
mod verbs;
mod write_up;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::SystemTime;

pub use call::Call;
pub use desk::Desk;
pub use home::{Home, Place};
use replies::Replies;
pub use reply::{Lacking, Reply, Request};
pub use verbs::{Action, Verbs};

use crate::base::calendar::Time;
use crate::base::error::Result;
use crate::base::files;
use crate::dice::Random;
use crate::engine::command::{Invocation, Signature};
use crate::engine::tables::{HandEdits, TableFile};
use crate::engine::{Game, RuleSet, Rules, Weight};
use crate::journal::{Entry, Journal};
use crate::model::{Audience, Id, Rulings, Single, State};
use crate::view::View;
use crate::{language, rulebook};
use edits::Edits;
use folder::Listing;

/// The records that the rules in force are made from.
const RULE_RECORDS: [Id; 2] = [Rulings::ID, rulebook::Imported::ID];

pub struct Referee {
    pub home: Home,
    /// `None` at a scratch table.
    pub place: Option<Place>,
    pub journal: Journal,
    pub now: fn() -> Time,
    pub verbs: Rc<Verbs>,
    /// How to start listening, which only a front knows.
    pub listen: Option<club::Listen>,
    /// It is there only while the pages are being served.
    pub club: Option<club::Club>,
    /// Where the request in hand has come from.
    origin: club::Origin,
    rules: Rules,
    /// How often the rules have been made afresh from files.
    restockings: u32,
    /// The files that `rules` was made from.
    listing: Listing,
    shelf: books::Shelf,
    edits: Edits,
    seed: u64,
    /// The last command was refused for what its dice showed.
    has_spent_dice: bool,
    /// Nobody but the referee can see the screen, so every answer is given in full.
    is_screen_private: bool,
    /// How many entries there were when a typed line was last refused.
    refused_after: Option<u32>,
    past: RefCell<Option<Rc<context::Past>>>,
}

impl Referee {
    /// At a scratch table, with the built-in rule sets.
    pub fn new(home: Home, seed: Option<u64>) -> Result<Self> {
        Self::with_sets(home, seed, crate::rules::built_in())
    }

    pub fn with_sets(home: Home, seed: Option<u64>, sets: Vec<RuleSet>) -> Result<Self> {
        let seed = seed.map_or_else(Random::fresh_seed, Ok)?;
        Ok(Self::at_scratch(home, seed, sets.into_iter().map(Rc::new).collect()))
    }

    fn at_scratch(home: Home, seed: u64, sets: Vec<Rc<RuleSet>>) -> Self {
        let rules = Rules::new(sets, Vec::new(), Rulings::default());
        let mut schema = rules.schema();
        rulebook::add_records(&mut schema);
        Self {
            home,
            place: None,
            journal: Journal::scratch(schema.into()),
            now: || Time::local(SystemTime::now()),
            verbs: Rc::default(),
            listen: None,
            club: None,
            origin: club::Origin::Prompt,
            rules,
            restockings: 0,
            listing: Listing::default(),
            shelf: books::Shelf::default(),
            edits: Edits::default(),
            seed,
            has_spent_dice: false,
            is_screen_private: false,
            refused_after: None,
            past: RefCell::default(),
        }
    }

    /// Another referee like this one, at a scratch table.
    pub fn scratch_copy(&self) -> Self {
        Self { now: self.now, ..Self::at_scratch(self.home.clone(), self.seed, self.built_in()) }
    }

    fn built_in(&self) -> Vec<Rc<RuleSet>> {
        self.rules.shared_sets().filter(|set| !set.is_book).cloned().collect()
    }

    pub fn open(&mut self, place: Place) -> Result<()> {
        files::make_folder(&place.0)?;
        let mut journal = Journal::open(&place.0, self.journal.state.schema.clone())?;
        journal.notices.splice(..0, self.notices());
        journal.notices.extend(folder::conflicts(&[self.home.tables(), place.tables()]));
        (self.journal, self.place, self.past) = (journal, Some(place), RefCell::default());
        self.edits = Edits::default();
        self.seat_the_campaigns_players();
        self.refresh()
    }

    /// Takes in what other terminals and editors have written.
    pub fn refresh(&mut self) -> Result<()> {
        self.journal.catch_up()?;
        let listing = Listing::of(&self.home.tables(), self.place.as_ref().map(Place::tables));
        let rulings: Rulings = self.journal.state.single();
        let imported: rulebook::Imported = self.journal.state.single();
        let is_news = !self.edits.are_up_to_date(&self.journal);
        if listing != self.listing || imported != self.shelf.imported || is_news {
            let (mut sets, mut files) = (self.built_in(), listing.read(&self.rules));
            self.edits = Edits::among(&mut files, self);
            sets.extend(self.shelf.restock(imported, &files, &self.rules));
            self.rules = Rules::new(sets, files, rulings);
            (self.listing, self.past) = (listing, RefCell::default());
            self.restockings += 1;
        } else if rulings != *self.rules.rulings() {
            self.rules = self.rules.with_rulings(rulings);
        }
        Ok(())
    }

    /// The rules of the campaign as it was, under what the files then held, if that is on record.
    fn rules_then(&self, state: &State, then: Option<&HandEdits>) -> Rules {
        let now = self.rules.hand_edits();
        let then = then.unwrap_or(now);
        let has_the_same_files =
            (&then.charts, &then.books, &then.shared) == (&now.charts, &now.books, &now.shared);
        let rules = if !has_the_same_files {
            self.rules_of(self.files_then(then), state)
        } else if state.single::<rulebook::Imported>() != self.shelf.imported {
            self.rules_of(self.rules.files().to_vec(), state)
        } else {
            self.rules.with_rulings(state.single())
        };
        let is_as_now = then.has_mistake || !now.has_mistake && then.rules == now.rules;
        if is_as_now { rules } else { rules.with_hand_edits(then) }
    }

    /// An earlier release kept no texts, so for those the present files have to stand in.
    fn files_then(&self, then: &HandEdits) -> Vec<Rc<TableFile>> {
        let texts = self.journal.texts();
        let stands_in = |file: &&Rc<TableFile>| {
            let sums = if file.is_book() { &then.books } else { &then.charts };
            file.set.is_some() || sums.get(&file.name).is_some_and(|sum| !texts.contains_key(sum))
        };
        self.rules.files().iter().filter(stands_in).cloned().chain(then.files(texts)).collect()
    }

    fn rules_of(&self, files: Vec<Rc<TableFile>>, state: &State) -> Rules {
        let mut sets = self.built_in();
        sets.extend(self.shelf.clone().restock(state.single(), &files, &self.rules));
        Rules::new(sets, files, state.single())
    }

    /// Every command that is loaded, each with the rule set that it belongs to.
    pub fn commands(&self) -> impl Iterator<Item = (Option<&Rc<RuleSet>>, &Signature)> {
        self.verbs.all(&self.rules)
    }

    /// Whether the lines that follow a command are for another campaign.
    pub fn switches(&self, line: &str) -> bool {
        let command = language::first_verb(line, self)
            .and_then(|signature| self.verbs.called(&signature.verb));
        command.is_some_and(|command| matches!(command.action, Action::Switch(_)))
    }

    pub fn name(&self) -> String {
        self.place.as_ref().map_or("scratch table".into(), Place::name)
    }

    pub fn game(&self, audience: Audience) -> Game<'_> {
        Game::new(&self.journal.state, &self.rules, audience)
    }

    pub fn view(&self, audience: Audience) -> View<'_> {
        View::new(&self.journal, &self.rules, audience, self.name(), (self.now)())
    }

    /// Whom the answer to a line is for.
    pub fn screen(&self, is_secret: bool) -> Audience {
        let is_private = self.is_screen_private || self.origin != club::Origin::Prompt;
        if is_secret || is_private { Audience::Referee } else { Audience::Public }
    }

    /// What has happened to the journal's file since this was last asked.
    pub fn notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.journal.notices)
    }

    /// The same after a last look at the file, since what is remembered of it is about to go.
    pub fn parting_notices(&mut self) -> Vec<String> {
        let fault = self.journal.catch_up().err().filter(|_| !self.journal.notices.is_empty());
        self.notices().into_iter().chain(fault.map(|fault| fault.message)).collect()
    }

    /// Whether this is a scratch table with more on it than throws of the dice.
    pub fn would_lose_something(&self) -> bool {
        let is_note = |entry: Result<Entry>| entry.is_ok_and(|entry| entry.weight == Weight::Note);
        self.place.is_none()
            && (!self.journal.state.is_empty() || self.journal.entries().any(is_note))
    }

    /// Whether the up arrow may bring a line back in front of the players.
    pub fn may_be_recalled(&self, line: &str) -> bool {
        let is_open = |invocation: &Invocation| {
            let call = Call::of(invocation.clone(), line, &self.verbs, &self.rules);
            let game = self.game(Audience::Public);
            !invocation.secret
                && invocation.args.ids().all(|id| game.readers(id).is_everyone())
                && call.is_ok_and(|call| {
                    !call.signature.is_confidential && !self.corrects_a_secret(&call)
                })
        };
        let is_public = match language::invocation_in(line, self) {
            Ok(invocation) => {
                is_open(&invocation) && invocation.inner.as_deref().is_none_or(is_open)
            }
            Err(_) => !language::may_be_confidential(line, self),
        };
        is_public && !self.game(Audience::Public).is_secret_named_in(line)
    }
}
