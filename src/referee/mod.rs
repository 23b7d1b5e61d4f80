//! One line in, one answer out: parse, run, record, report.

mod asking;
mod books;
mod borrowed;
mod call;
pub mod commands;
mod complete;
mod correct;
mod folder;
mod home;
mod odds;
mod phrasing;

mod run;
mod verbs;
mod write_up;

use std::rc::Rc;
use std::time::SystemTime;

pub use asking::Asker;
pub use call::{Call, Mode, is_comment, strip_prefixes};
pub use complete::Vocabulary;
pub use home::{Home, Place};
pub use verbs::{Action, Verbs};

use crate::base::calendar::Time;
use crate::base::error::{Cause, Error, Result, error};
use crate::base::matching::nearest;
use crate::base::text::shorten;
use crate::base::words::quote;
use crate::base::{files, limits};
use crate::dice::Random;
use crate::engine::command::bind;
use crate::engine::{Game, Play, RuleSet, Rules, Weight};
use crate::journal::{Entry, Journal, Standing};
use crate::model::{Audience, Id, Rulings, Single, State};
use crate::rulebook;
use crate::view::View;
use crate::view::answer::Answer;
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
    rules: Rules,
    /// The files that `rules` was made from.
    listing: Listing,
    shelf: books::Shelf,
    seed: u64,
    /// Nobody but the referee can see the screen, so every answer is given in full.
    is_screen_private: bool,
    /// The verbs of other games that the referee has agreed to use in this sitting.
    borrowed: Vec<String>,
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
            verbs: Verbs::of(&rules).into(),
            rules,
            listing: Listing::default(),
            shelf: books::Shelf::default(),
            seed,
            is_screen_private: false,
            borrowed: Vec::new(),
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
        (self.journal, self.place, self.borrowed) = (journal, Some(place), Vec::new());
        self.refresh()
    }

    /// Takes in what other terminals and editors have written.
    pub fn refresh(&mut self) -> Result<()> {
        self.journal.catch_up()?;
        let listing = Listing::of(&self.home.tables(), self.place.as_ref().map(Place::tables));
        let rulings: Rulings = self.journal.state.single();
        let imported: rulebook::Imported = self.journal.state.single();
        if listing != self.listing || imported != self.shelf.imported {
            let (mut sets, files) = (self.built_in(), listing.read(&self.rules));
            sets.extend(self.shelf.restock(imported, &files, &self.rules));
            self.rules = Rules::new(sets, files, rulings);
            (self.listing, self.verbs) = (listing, Verbs::of(&self.rules).into());
        } else if rulings != *self.rules.rulings() {
            self.rules = self.rules.with_rulings(rulings);
        }
        Ok(())
    }

    /// The rules in force in the campaign as it is, or as it was.
    fn rules_for(&self, state: &State) -> Rules {
        let imported: rulebook::Imported = state.single();
        if imported == self.shelf.imported {
            return self.rules.with_rulings(state.single());
        }
        let (mut sets, files) = (self.built_in(), self.listing.read(&self.rules));
        sets.extend(self.shelf.clone().restock(imported, &files, &self.rules));
        Rules::new(sets, files, state.single())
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
        if is_secret || self.is_screen_private { Audience::Referee } else { Audience::Public }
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
        let (prefixes, rest) = strip_prefixes(line);
        let is_confidential = self.parse(line).map_or_else(
            // A slip in the very word that would have hidden the line must not expose it.
            |_| {
                let forms = self.verbs.all().map(|(_, form)| form).filter(|it| it.is_confidential);
                let verbs = forms.map(|form| form.verb.as_ref()).chain(["secret"]);
                nearest(rest.split_whitespace().next().unwrap_or_default(), verbs).is_some()
            },
            |call| call.form.is_confidential || self.corrects_in_secret(&call),
        );
        !(prefixes.secret
            || is_confidential
            || self.game(Audience::Public).is_secret_named_in(line))
    }

    /// Runs a line. With an `asker`, what the line leaves out is asked for rather than refused.
    pub fn answer(
        &mut self,
        line: &str,
        mut asker: Option<&mut (dyn Asker + '_)>,
    ) -> Result<Answer> {
        if line.len() > limits::LINE_BYTES {
            return Err(error!("that line is longer than the limit of 64 KiB")
                .hint("split it into several"));
        }
        if is_comment(line) {
            return Ok(Answer::default());
        }
        let mut line = line.trim().to_owned();
        loop {
            if let Err(fault) = self.refresh()
                && !self.parse(&line).is_ok_and(|call| call.form.is_always_available)
            {
                return Err(fault);
            }
            let call = self.call(&line).map_err(|fault| self.discreetly(fault, &line))?;
            let fault = match self.perform(&call, asker.as_deref_mut()) {
                Ok(answer) => return Ok(answer),
                Err(fault) => fault,
            };
            match (&mut asker, &fault.cause) {
                (Some(asker), Cause::NoDate) => {
                    let date = asking::missing(*asker, "campaign date", None)?;
                    self.answer(&format!("date {date}"), None)?;
                }
                (Some(asker), Cause::Missing { noun, choices }) => {
                    let value = quote(&asking::missing(*asker, noun, choices.as_deref())?);
                    line = format!("{} {noun} {value} {}", call.head, call.tail).trim_end().into();
                }
                // A side's view refuses what it does not know exactly as what does not exist.
                _ if matches!(call.action, Action::Look(_)) => return Err(fault),
                _ => return Err(self.discreetly(fault, &call.head)),
            }
        }
    }

    /// A refusal may quote the line, which the referee has not meant to stay on the screen.
    fn discreetly(&self, fault: Error, line: &str) -> Error {
        let is_public = self.screen(strip_prefixes(line).0.secret) == Audience::Public;
        let game = self.game(Audience::Public);
        let is_quoted = game.is_secret_named_in(line) && game.is_secret_named_in(&fault.message);
        if is_public && is_quoted { Play::secret_refusal(fault) } else { fault }
    }

    /// Parses a line, putting the last command in the place of `again`.
    fn call(&self, line: &str) -> Result<Call> {
        let call = self.parse(line)?;
        if !matches!(call.action, Action::Again) {
            return Ok(call);
        }
        let screen = self.screen(call.secret);
        bind(&call.form, &call.arguments, &self.game(screen))?;
        let (journal, mut cursor) = (&self.journal, self.journal.cursor());
        let is_command = |number| {
            journal.standing(number) != Some(Standing::Reversal) && !journal.is_correction(number)
        };
        for &place in journal.places().iter().rev().filter(|place| is_command(place.number)) {
            let entry = cursor.latest(place)?;
            if entry.weight == Weight::Note || (entry.secret && screen == Audience::Public) {
                continue;
            }
            let prefixes = &call.head[..call.head.len() - strip_prefixes(&call.head).1.len()];
            let last = self.parse(&entry.line)?.head;
            return self.parse(&format!("{prefixes}{last} {}", call.tail));
        }
        Err(error!("there is no command to repeat")
            .hint("`again` repeats the last one with new dice"))
    }

    fn perform(&mut self, call: &Call, asker: Option<&mut (dyn Asker + '_)>) -> Result<Answer> {
        let view = self.view(self.screen(call.secret));
        let args = bind(&call.form, &call.arguments, &view.game)?;
        call.form.note_named(&args, &view.game);
        let answer = match (&call.action, call.mode) {
            (Action::Rule(rule), Mode::Play) => return self.play(call, rule, asker),
            _ if call.dice.is_some() => {
                let line = format!("{} {}", call.head, call.tail);
                Err(error!("{} takes no dice", shorten(&line, 40)).hint("leave out the ="))
            }
            _ if view.game.has_named_a_secret() => return Ok(write_up::withheld()),
            (Action::Rule(rule), _) => odds::answer(&view.game, call, rule, &args, self.seed),
            (Action::Look(look), Mode::Play) => look(&view, &call.set, &args),
            (Action::Work(work) | Action::Switch(work), Mode::Play) => {
                return work(self, call, &args);
            }
            (Action::Talk(talk), Mode::Play) => return talk(self, call, &args, asker),
            _ => Err(odds::none(call)),
        };
        match view.game.has_named_a_secret() {
            true => answer.map(|_| write_up::withheld()).map_err(Play::secret_refusal),
            false => answer,
        }
    }
}
